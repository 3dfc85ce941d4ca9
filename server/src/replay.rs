//! Reruns the files that a server records.

use std::fs::File;
use std::path::Path;

use carom_core::{Events, World};
use carom_proto::Stage;

use crate::ReplayError;

/// A recording being rerun from its file, with its steps timed.
///
/// One that another simulation version made runs to its end like any other, but is not held to its hashes.
pub struct Replay(pub(crate) carom_room::Replay<File>);

impl Replay {
    /// Opens a recording, with its world as it was before the first tick.
    ///
    /// # Errors
    /// If the file cannot be read, or is not a recording.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, ReplayError> {
        carom_room::Replay::new(File::open(path)?, crate::task::stopwatch()).map(Self)
    }

    /// Runs the next tick, or gives `None` after the last whole one.
    ///
    /// # Errors
    /// If the file is damaged, or the tick has [diverged](ReplayError::Diverged). After the second, it can still go on.
    pub fn next_tick(&mut self) -> Result<Option<Events>, ReplayError> {
        self.0.next_tick()
    }

    /// The name of the room that was recorded.
    pub fn room(&self) -> &str {
        self.0.room()
    }

    /// Its level.
    pub fn stage(&self) -> &Stage {
        self.0.stage()
    }

    /// Its world after the last tick that was run.
    pub fn world(&self) -> &World {
        self.0.world()
    }

    /// The [`SIMULATION_VERSION`](carom_core::SIMULATION_VERSION) that made the recording.
    pub fn simulation_version(&self) -> u32 {
        self.0.simulation_version()
    }

    /// The first tick so far that did not come out as it was recorded.
    pub fn first_difference(&self) -> Option<u64> {
        self.0.first_difference()
    }

    /// Whether the file was found to end partway through a tick, as after a crash.
    pub fn is_cut_short(&self) -> bool {
        self.0.is_cut_short()
    }
}
