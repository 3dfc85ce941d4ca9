//! Reruns a recording, checking the hash after every tick.

use std::fmt;
use std::io::{self, BufReader, Read, Seek, SeekFrom};

use carom_core::{Events, SIMULATION_VERSION, World};
use carom_proto::wire::{ServerMessage, WorldSettings};
use carom_proto::{Fault, Stage, frame};

use super::{Entry, FORMAT_VERSION, MAGIC};
use crate::{Simulation, Stopwatch};

/// Why a recording cannot be rerun.
#[derive(Debug)]
#[non_exhaustive]
pub enum ReplayError {
    /// The file cannot be read.
    Io(io::Error),
    /// The file is not a recording, is damaged, or is of a later format.
    Unreadable(String),
    /// This tick did not come out as it was recorded, though the simulation version is the same.
    Diverged(u64),
}

impl fmt::Display for ReplayError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) => error.fmt(f),
            Self::Unreadable(problem) => f.write_str(problem),
            Self::Diverged(tick) => write!(f, "tick {tick} does not have the recorded hash"),
        }
    }
}

impl std::error::Error for ReplayError {}

impl From<io::Error> for ReplayError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<Fault> for ReplayError {
    fn from(fault: Fault) -> Self {
        Self::Unreadable(format!("the recording is damaged: {}", fault.message))
    }
}

/// A recording being rerun.
///
/// One that another simulation version made runs to its end like any other, but is not held to its hashes.
pub struct Replay<R> {
    frames: Frames<R>,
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
        let mut frames = Frames { file: BufReader::new(file), is_cut_short: false };
        let Some(Ok(version)) = frames.read(12)?.strip_prefix(MAGIC).map(<[u8; 4]>::try_from) else {
            return Err(unreadable("this is not a Carom recording"));
        };
        let version = u32::from_le_bytes(version);
        if version != FORMAT_VERSION {
            let problem = format!("the recording is in format {version}, and this release reads {FORMAT_VERSION}");
            return Err(unreadable(&problem));
        }
        let Entry::World { simulation: version, room, settings } =
            frame::decode(&frames.next()?.ok_or_else(cut_short)?)?
        else {
            return Err(unreadable("the recording does not start with a world"));
        };
        let (stage, simulation) = frames.world(&settings, &stopwatch)?.ok_or_else(cut_short)?;
        Ok(Self {
            first_difference: None,
            frames,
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
        let offset = self.frames.file.stream_position()?;
        Ok(Bookmark { offset, stage: self.stage.clone(), simulation: self.simulation.fork()? })
    }

    /// Goes back or forth to a place that was noted.
    ///
    /// # Errors
    /// If the file cannot be wound there.
    pub fn go_to(&mut self, bookmark: &Bookmark) -> Result<(), ReplayError> {
        self.simulation = bookmark.simulation.fork()?.timed(self.stopwatch.clone());
        self.stage = bookmark.stage.clone();
        self.frames.file.seek(SeekFrom::Start(bookmark.offset))?;
        self.frames.is_cut_short = false;
        Ok(())
    }

    /// Runs the next tick, or gives `None` after the last whole one.
    ///
    /// # Errors
    /// If the file is damaged, or the tick has [diverged](ReplayError::Diverged). After the second, it can still go on.
    pub fn next_tick(&mut self) -> Result<Option<Events>, ReplayError> {
        // Nothing runs until its tick is known to be whole.
        let mut commands = Vec::new();
        let mut new_world = None;
        while let Some(bytes) = self.frames.next()? {
            match frame::decode(&bytes)? {
                Entry::World { settings, .. } => {
                    (new_world, commands) = (self.frames.world(&settings, &self.stopwatch)?, Vec::new())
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

        self.frames.is_cut_short |= !commands.is_empty();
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
        self.frames.is_cut_short
    }
}

/// A place in a recording, with the world as it was there.
pub struct Bookmark {
    offset: u64,
    stage: Stage,
    simulation: Simulation,
}

struct Frames<R> {
    file: BufReader<R>,
    is_cut_short: bool,
}

impl<R: Read> Frames<R> {
    /// Reads up to `count` bytes. Memory follows the file, not the count, which may be damaged.
    fn read(&mut self, count: u32) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.file.by_ref().take(count.into()).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    fn next(&mut self) -> io::Result<Option<Vec<u8>>> {
        let header = self.read(frame::HEADER as u32)?;
        if header.is_empty() || self.is_cut_short {
            return Ok(None);
        }
        // A crash can also leave zeros where a file had grown but was not yet written.
        let length = header.try_into().map_or(0, u32::from_le_bytes);
        let bytes = self.read(length)?;
        self.is_cut_short = length == 0 || bytes.len() < length as usize;
        Ok((!self.is_cut_short).then_some(bytes))
    }

    /// Reads the level that follows a world's entry.
    fn world(
        &mut self,
        settings: &WorldSettings,
        stopwatch: &Stopwatch,
    ) -> Result<Option<(Stage, Simulation)>, ReplayError> {
        let Some(bytes) = self.next()? else { return Ok(None) };
        let ServerMessage::Level(package) = frame::decode(&bytes)? else {
            return Err(ReplayError::Unreadable("a world in the recording has no level".into()));
        };
        let stage = Stage::from_package(package)?;
        let simulation = Simulation::new(stage.level().clone(), settings)?.timed(stopwatch.clone());
        Ok(Some((stage, simulation)))
    }
}
