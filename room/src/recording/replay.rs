//! Reruns a recording, checking the hash after every tick.

use std::io::{Read, Seek};

use carom_core::{Events, SIMULATION_VERSION, World};
use carom_proto::Stage;
use carom_proto::wire::WorldSettings;

use super::reader::Reader;
use super::{Entry, ReplayError};
use crate::{Simulation, Stopwatch};

/// A recording being rerun.
///
/// One that another simulation version made runs to its end like any other, but is not held to its hashes.
pub struct Replay<R> {
    reader: Reader<R>,
    stopwatch: Stopwatch,
    room: String,
    simulation_version: u32,
    first_difference: Option<u64>,
    stage: Stage,
    simulation: Simulation,
}

impl<R: Read + Seek> Replay<R> {
    /// Starts on a recording, with its world as it was before the first tick. `stopwatch` times its steps.
    ///
    /// # Errors
    /// If the file cannot be read, or is not a recording.
    pub fn new(file: R, stopwatch: Stopwatch) -> Result<Self, ReplayError> {
        let unreadable = |problem: &str| ReplayError::Unreadable(problem.into());
        let cut_short = || unreadable("the recording ends before its level does");
        let mut reader = Reader::new(file)?;
        let Entry::World { simulation: version, room, settings } = reader.entry()?.ok_or_else(cut_short)? else {
            return Err(unreadable("the recording does not start with a world"));
        };
        let (stage, simulation) = read_world(&mut reader, &settings, &stopwatch)?.ok_or_else(cut_short)?;
        Ok(Self {
            first_difference: None,
            reader,
            stopwatch,
            room: room.into(),
            simulation_version: version,
            stage,
            simulation,
        })
    }

    /// Notes the place between two ticks that the rerun has reached.
    ///
    /// # Errors
    /// If the file cannot say where it is.
    pub fn bookmark(&mut self) -> Result<Bookmark, ReplayError> {
        let offset = self.reader.offset()?;
        Ok(Bookmark { offset, stage: self.stage.clone(), simulation: self.simulation.fork()? })
    }

    /// Goes back or forth to a place that was noted.
    ///
    /// # Errors
    /// If the file cannot be wound there.
    pub fn go_to(&mut self, bookmark: &Bookmark) -> Result<(), ReplayError> {
        self.simulation = bookmark.simulation.fork()?.timed(self.stopwatch.clone());
        self.stage = bookmark.stage.clone();
        Ok(self.reader.go_to(bookmark.offset)?)
    }

    /// Runs the next tick, or gives `None` after the last whole one.
    ///
    /// # Errors
    /// If the file is damaged, or the tick has [diverged](ReplayError::Diverged). After the second, it can still go on.
    pub fn next_tick(&mut self) -> Result<Option<Events>, ReplayError> {
        // Nothing runs until its tick is known to be whole.
        let mut commands = Vec::new();
        let mut new_world = None;
        while let Some(entry) = self.reader.entry()? {
            match entry {
                Entry::World { settings, .. } => {
                    (new_world, commands) = (read_world(&mut self.reader, &settings, &self.stopwatch)?, Vec::new())
                }
                Entry::Command(command) => commands.push(command),
                Entry::Tick { tick, hash } => {
                    if let Some(world) = new_world {
                        (self.stage, self.simulation) = world;
                    }
                    let all_ran =
                        commands.iter().filter(|command| self.simulation.apply(command).is_err()).count() == 0;
                    let events = self.simulation.step();
                    let is_same = all_ran && events.tick() == tick && self.world().hash() == hash;
                    if !is_same {
                        self.first_difference.get_or_insert(tick);
                    }
                    let is_excused = self.simulation_version != SIMULATION_VERSION;
                    return if is_same || is_excused { Ok(Some(events)) } else { Err(ReplayError::Diverged(tick)) };
                }
            }
        }

        self.reader.is_cut_short |= !commands.is_empty();
        Ok(None)
    }

    /// The name of the room that was recorded.
    pub fn room(&self) -> &str {
        &self.room
    }

    /// Its level.
    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    /// Its world after the last tick that was run.
    pub fn world(&self) -> &World {
        self.simulation.world()
    }

    /// The [`SIMULATION_VERSION`] that made the recording.
    pub fn simulation_version(&self) -> u32 {
        self.simulation_version
    }

    /// The first tick so far that did not come out as it was recorded.
    pub fn first_difference(&self) -> Option<u64> {
        self.first_difference
    }

    /// Whether the file was found to end partway through a tick, as after a crash.
    pub fn is_cut_short(&self) -> bool {
        self.reader.is_cut_short
    }
}

/// A place in a recording, with the world as it was there.
pub struct Bookmark {
    offset: u64,
    stage: Stage,
    simulation: Simulation,
}

/// Makes the world of an [`Entry::World`], on the level that follows it.
fn read_world(
    reader: &mut Reader<impl Read + Seek>,
    settings: &WorldSettings,
    stopwatch: &Stopwatch,
) -> Result<Option<(Stage, Simulation)>, ReplayError> {
    let Some(stage) = reader.level()? else { return Ok(None) };
    let simulation = Simulation::new(stage.level().clone(), settings)?.timed(stopwatch.clone());
    Ok(Some((stage, simulation)))
}
