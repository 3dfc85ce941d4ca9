//! Everything that a room is opened with.

use std::sync::Arc;

use carom_proto::{Fault, Stage};

use crate::{Bans, GameLogic, MemberLimits, Observer, RecordingSink, RoomSettings, SaveStore, Stopwatch};

/// Gives the level of a name.
pub type LevelFinder = Box<dyn Fn(&str) -> Result<Stage, Fault> + Send>;

/// What a [`Room`](crate::Room) runs, and who hears of it.
#[non_exhaustive]
pub struct Setup {
    /// The room's name, for logs and its recording.
    pub name: String,
    /// Its level.
    pub stage: Stage,
    /// How it runs.
    pub settings: RoomSettings,
    /// Bounds on what each member can make it hold and do.
    pub limits: MemberLimits,
    /// The rules of its game.
    pub logic: Option<Box<dyn GameLogic>>,
    /// Makes the room private: it belongs to one backend, which steps it and may replace its world, and it ends with
    /// that connection. This finds the levels that the backend names.
    pub private: Option<LevelFinder>,
    /// The names that it refuses.
    pub bans: Bans,
    /// Finds the levels that backends and game logic add as chunks by name.
    pub levels: Option<LevelFinder>,
    /// Receives its recording.
    pub recording: Option<Box<dyn RecordingSink>>,
    /// Keeps it between runs.
    pub store: Option<Box<dyn SaveStore>>,
    /// Receives measurements.
    pub observer: Arc<dyn Observer>,
    /// Times its ticks.
    pub stopwatch: Stopwatch,
    /// Makes the spots that it picks for spawning the same in every run.
    pub seed: Option<u64>,
}

impl Setup {
    /// A room with the default settings.
    pub fn new(name: impl Into<String>, stage: impl Into<Stage>) -> Self {
        Self {
            name: name.into(),
            stage: stage.into(),
            settings: RoomSettings::default(),
            limits: MemberLimits::default(),
            logic: None,
            private: None,
            bans: Bans::default(),
            levels: None,
            recording: None,
            store: None,
            observer: Arc::new(()),
            stopwatch: Stopwatch::default(),
            seed: None,
        }
    }
}
