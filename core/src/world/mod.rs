//! The [`World`]: every command, and the step that resolves them.

mod batch;
mod bodies;
mod chunks;
mod draw;
mod ground;
mod level;
mod migrate;
mod paths;
mod snapshot;

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::fmt;

pub use draw::{Circle, Drawing, Line, Style};
pub use ground::Ground;
pub use migrate::Migration;
pub use snapshot::Snapshot;

use crate::crew::Crew;
use crate::error::Result;
use crate::profile::{Clock, Memory};
use crate::query::{Query, QueryFilter};
use crate::scene::Scene;
use crate::state::{Fixed, State};
use crate::step::{Scratch, Step};
use crate::{Events, Level, Report, Settings, SimdLevel, Vec2};

/// With fewer bodies than this for each thread, waking it costs more than it saves.
const LEAST_BODIES_EACH: usize = 1024;

/// A level, and the bodies in it.
///
/// Commands take effect at once, apart from moves, which wait for [`step`](Self::step). A command that fails changes
/// nothing. Between steps any number of threads may [`query`](Self::query) it.
pub struct World {
    fixed: Fixed,
    state: State,
    scratch: Box<Scratch>,
    /// The last step's results, and those before. Having two lets a caller hold one across a step without an allocation.
    events: [Events; 2],
    clock: Option<Box<Clock>>,
    crew: Crew,
}

impl World {
    /// A world with no bodies.
    pub fn new(level: impl Into<Level>, settings: Settings) -> Result<Self> {
        settings.check()?;
        Ok(Self::with_checked(level.into(), settings))
    }

    fn with_checked(level: Level, settings: Settings) -> Self {
        let fixed = Fixed { level, settings, up: settings.up.wide().unit().unwrap_or_default() };
        Self {
            fixed,
            state: State::default(),
            scratch: Box::new(Scratch::new()),
            events: Default::default(),
            clock: None,
            crew: Crew::ALONE,
        }
    }

    /// Resolves the waiting moves, flies the balls, and reports what happened since the last step.
    pub fn step(&mut self) -> Events {
        let is_free = |events: &Events| Arc::strong_count(&events.0) == 1;
        if !is_free(&self.events[0]) {
            self.events.swap(0, 1);
        }
        if !is_free(&self.events[0]) {
            self.events[0] = Events::default();
        }
        let records = Arc::make_mut(&mut self.events[0].0);
        let (crew, clock) = (self.crew.sized_for(self.state.bodies.len(), LEAST_BODIES_EACH), self.clock.as_deref());
        let step = Step { fixed: &self.fixed, state: &mut self.state, scratch: &mut self.scratch, records, crew };
        crew.lead(|| step.run(clock));
        self.events[0].clone()
    }

    /// A way to ask what is where, among what `filter` lets through.
    ///
    /// # Errors
    /// If the filter names a time outside the history.
    #[inline]
    pub fn query(&self, filter: QueryFilter) -> Result<Query<'_>> {
        let past = filter.time.map(|time| self.state.history.moment(time, self.state.tick)).transpose()?;
        Ok(Query::new(self.scene(), filter, past, self.scratch.finder.simd(), self.crew))
    }

    /// Trades all that has to do with bodies with another world. Each keeps its level, as edited, and its settings.
    ///
    /// It lets Carom's client step a few bodies on its mirror's level, and may change in any release.
    #[doc(hidden)]
    pub fn swap_bodies(&mut self, other: &mut Self) {
        use core::mem::swap;
        swap(&mut self.state.bodies, &mut other.state.bodies);
        swap(&mut self.state.moves, &mut other.state.moves);
        swap(&mut self.state.followers, &mut other.state.followers);
        swap(&mut self.state.data, &mut other.state.data);
        swap(&mut self.state.contacts, &mut other.state.contacts);
        swap(&mut self.scratch, &mut other.scratch);
    }

    /// How many steps have been done.
    pub fn tick(&self) -> u64 {
        self.state.tick
    }

    /// A hash of all that has changed since the world was made, apart from its history. Worlds on one level, with the
    /// same settings and the same hash, have the same future.
    pub fn hash(&self) -> u64 {
        self.state.hash(&self.fixed)
    }

    /// The acceleration of balls: that of the settings, until it is [changed](Self::set_gravity).
    pub fn gravity(&self) -> Vec2 {
        self.state.gravity.unwrap_or(self.fixed.settings.gravity)
    }

    /// Changes the acceleration of balls. The change is part of snapshots, and the settings stay as they were.
    pub fn set_gravity(&mut self, gravity: impl Into<Vec2>) -> Result<()> {
        let gravity = gravity.into();
        gravity.check("gravity")?;
        self.state.gravity = Some(gravity).filter(|&gravity| gravity != self.fixed.settings.gravity);
        Ok(())
    }

    /// The settings that it was made with.
    pub fn settings(&self) -> &Settings {
        &self.fixed.settings
    }

    /// Chooses which results the steps from now on work out.
    pub fn set_report(&mut self, report: Report) {
        self.fixed.settings.report = report;
    }

    /// Gives the steps a clock to time their [phases](crate::Profile) with. It counts nanoseconds from any start.
    pub fn set_clock(&mut self, clock: impl Fn() -> u64 + Send + Sync + 'static) {
        self.clock = Some(Box::new(clock));
    }

    /// Chooses the SIMD instructions to use. The default is the best that the CPU has; results are the same with any.
    pub fn set_simd(&mut self, level: SimdLevel) {
        self.scratch.finder.set_simd(level);
    }

    /// Lets large steps and batches of queries use up to this many threads of the [`rayon`] pool that they are called in,
    /// or of the global one. The default is 1, and 0 means all. Results are the same with any number.
    #[cfg(feature = "rayon")]
    pub fn set_threads(&mut self, threads: usize) {
        self.crew = Crew::of(threads);
    }

    /// The memory in use.
    pub fn memory(&self) -> Memory {
        let State { bodies, moves, followers, data, edits, contacts, history, .. } = &self.state;
        Memory {
            level: self.fixed.level.memory() + edits.chunks.shared_memory(),
            bodies: bodies.memory() + moves.memory() + followers.memory() + data.memory() + edits.memory(),
            contacts: contacts.memory() + self.events.iter().map(Events::memory).sum::<usize>(),
            history: history.memory(),
            scratch: self.scratch.memory() + bodies.index_memory(),
        }
    }

    #[inline]
    fn scene(&self) -> Scene<'_> {
        self.state.scene(&self.fixed)
    }
}

impl Default for World {
    /// A world with an empty level and the default settings.
    fn default() -> Self {
        Self::with_checked(Level::default(), Settings::default())
    }
}

impl fmt::Debug for World {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("World").field("tick", &self.tick()).field("bodies", &self.len()).finish_non_exhaustive()
    }
}
