//! How a scene is described.

use workloads::{Contender, Entry};

use crate::worker::Program;

/// What a cost is shown in.
#[derive(Clone, Copy)]
pub struct Unit {
    pub name: &'static str,
    /// How many nanoseconds, bytes or radii it is.
    pub size: f64,
}

impl Unit {
    pub const MS: Self = Self { name: "ms", size: 1e6 };
    pub const US: Self = Self { name: "us", size: 1e3 };
    pub const NS: Self = Self { name: "ns", size: 1.0 };
    pub const BYTES: Self = Self { name: "bytes", size: 1.0 };
    pub const RADII: Self = Self { name: "radii", size: 1.0 };
}

/// One piece of work, done by Carom and by its rivals.
pub struct Race {
    pub name: String,
    pub unit: Unit,
    /// The contenders in this process, and then the program that has the rest. The first of them all is Carom.
    pub here: Vec<Entry>,
    pub elsewhere: Option<Program>,
    /// The share by which counts and measured sums may differ.
    pub tolerance: f64,
    /// Whether the contenders use threads. If not, they take their turns on one core.
    pub on_all_cores: bool,
}

impl Race {
    /// A race against the peers that `peers/` has under this name.
    pub fn new(name: &str, unit: Unit, carom: impl Fn() -> Contender + 'static) -> Self {
        Self { here: vec![Entry::new("Carom", carom)], ..Self::within(Program::Peers, name, unit) }
    }

    /// A race whose contenders are all in another program.
    pub fn within(program: Program, name: &str, unit: Unit) -> Self {
        Self {
            name: name.into(),
            unit,
            here: Vec::new(),
            elsewhere: Some(program),
            tolerance: 0.0,
            on_all_cores: false,
        }
    }

    /// Adds a rival in this process, in place of the peers.
    pub fn baseline(mut self, name: &str, set_up: impl Fn() -> Contender + 'static) -> Self {
        self.here.push(Entry::new(name, set_up));
        Self { elsewhere: None, ..self }
    }

    pub fn on_all_cores(self) -> Self {
        Self { on_all_cores: true, ..self }
    }

    pub fn tolerance(self, tolerance: f64) -> Self {
        Self { tolerance, ..self }
    }
}

/// One race, or several of which the worst counts.
pub struct Scene {
    pub name: String,
    pub races: Vec<Race>,
}

impl From<Race> for Scene {
    fn from(race: Race) -> Self {
        Self { name: race.name.clone(), races: vec![race] }
    }
}
