//! Where a step's work and a world's memory go.

/// A part of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Phase {
    /// Moving solid bodies. Counts those bodies.
    Solids,
    /// Carrying, pushing and moving the other bodies. Counts those bodies.
    Moves,
    /// Flying balls. Counts the balls.
    Balls,
    /// Finding bodies whose bounds meet. Counts those pairs, less those in which both have long been still.
    Pairs,
    /// Stopping bullets, and working out enters, stays and exits. Counts the contacts that remain.
    Contacts,
    /// Writing `moved` and the history. Counts the `moved` records.
    Report,
}

impl Phase {
    /// Every phase, in the order of a step.
    pub const ALL: &[Self] = &[Self::Solids, Self::Moves, Self::Balls, Self::Pairs, Self::Contacts, Self::Report];

    /// The name in lower case.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Solids => "solids",
            Self::Moves => "moves",
            Self::Balls => "balls",
            Self::Pairs => "pairs",
            Self::Contacts => "contacts",
            Self::Report => "report",
        }
    }
}

/// The counts and times of one step. They are no results: a world that has been restored may count differently.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Profile {
    counts: [u64; Phase::ALL.len()],
    nanos: [u64; Phase::ALL.len()],
}

impl Profile {
    /// How much work a phase had; see [`Phase`].
    pub fn count(&self, phase: Phase) -> u64 {
        self.counts[phase as usize]
    }

    /// How long a phase took. It is zero unless the world has a [clock](crate::World::set_clock).
    pub fn nanos(&self, phase: Phase) -> u64 {
        self.nanos[phase as usize]
    }

    /// How long the step took.
    pub fn total_nanos(&self) -> u64 {
        self.nanos.iter().sum()
    }
}

pub(crate) type Clock = dyn Fn() -> u64 + Send + Sync;

/// Times one phase after another.
pub(crate) struct Stopwatch<'a> {
    clock: Option<&'a Clock>,
    last: u64,
    pub profile: Profile,
}

impl<'a> Stopwatch<'a> {
    pub fn start(clock: Option<&'a Clock>) -> Self {
        Self { clock, last: clock.map_or(0, |clock| clock()), profile: Profile::default() }
    }

    pub fn lap(&mut self, phase: Phase, count: usize) {
        let now = self.clock.map_or(0, |clock| clock());
        self.profile.counts[phase as usize] = count as u64;
        self.profile.nanos[phase as usize] = now.saturating_sub(self.last);
        self.last = now;
    }
}

/// The bytes that a world holds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Memory {
    /// The level, which other worlds may share.
    pub level: usize,
    /// Bodies, waiting moves and tile edits.
    pub bodies: usize,
    /// Contacts and result arrays.
    pub contacts: usize,
    /// Past ticks.
    pub history: usize,
    /// Indexes, and buffers kept from step to step.
    pub scratch: usize,
}

impl Memory {
    /// All of it.
    pub fn total(&self) -> usize {
        self.level + self.bodies + self.contacts + self.history + self.scratch
    }
}
