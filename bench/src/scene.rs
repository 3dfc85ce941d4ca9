//! How a scene is described.

use workloads::{Contender, Entry};

/// What a cost is shown in.
#[derive(Clone, Copy)]
pub struct Unit {
    pub name: &'static str,
    /// How many nanoseconds or bytes it is.
    pub size: f64,
}

impl Unit {
    pub const MS: Self = Self { name: "ms", size: 1e6 };
    pub const US: Self = Self { name: "us", size: 1e3 };
    pub const NS: Self = Self { name: "ns", size: 1.0 };
    pub const BYTES: Self = Self { name: "bytes", size: 1.0 };
}

/// One piece of work, done by Carom and by its rivals.
pub struct Race {
    pub name: String,
    pub unit: Unit,
    pub carom: Entry,
    /// Rivals in this process. If there are none, the rivals are those that `peers/` has under the race's name.
    pub baselines: Vec<Entry>,
    /// The share by which counts and measured sums may differ.
    pub tolerance: f64,
}

impl Race {
    pub fn new(name: &str, unit: Unit, carom: impl Fn() -> Contender + 'static) -> Self {
        Self { name: name.into(), unit, carom: Entry::new("Carom", carom), baselines: Vec::new(), tolerance: 0.0 }
    }

    pub fn baseline(mut self, name: &str, set_up: impl Fn() -> Contender + 'static) -> Self {
        self.baselines.push(Entry::new(name, set_up));
        self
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
