//! A world for offline games. It takes the protocol's commands and queries, as a room does.

mod level;

use bytes::Bytes;
use carom_core::Events;
use carom_proto::wire::{Command, Description, Handle, LevelPackage, Move, Query, Reply, Vec2, WorldSettings};
use carom_proto::{Code, Fault, Stage};
use carom_room::Simulation;
use level::Level;

abi::export!(Game: settings, start, describe, package, command, query, move_many, place_many, step);

struct Game {
    stage: Stage,
    settings: WorldSettings,
    simulation: Simulation,
    /// The last step's records, which JavaScript copies from where they lie.
    events: Option<Events>,
}

/// The address of an array of records, and how many there are.
type Span = (usize, usize);

impl Game {
    fn open(level: Level) -> Result<Self, Fault> {
        let (stage, settings) = level.load()?;
        let simulation = Simulation::new(stage.level().clone(), &settings)?;
        Ok(Self { stage, settings, simulation, events: None })
    }

    fn settings(&mut self, (): ()) -> Result<WorldSettings, Fault> {
        Ok(self.settings)
    }

    /// Begins again with these settings, and the level's lifts.
    fn start(&mut self, settings: WorldSettings) -> Result<(), Fault> {
        self.simulation = Simulation::new(self.stage.level().clone(), &settings)?;
        self.settings = settings;
        carom_room::add_lifts(&self.stage, settings.rate, |command| self.simulation.apply(&command))
    }

    fn describe(&mut self, (): ()) -> Result<Description, Fault> {
        Ok(self.stage.describe())
    }

    fn package(&mut self, level: Level) -> Result<LevelPackage, Fault> {
        Ok(level.load()?.0.to_package())
    }

    fn command(&mut self, command: Command) -> Result<Reply, Fault> {
        self.simulation.apply(&command)
    }

    fn query(&mut self, query: Query) -> Result<Reply, Fault> {
        self.simulation.answer(&query)
    }

    fn move_many(&mut self, (bodies, by): (Bytes, Bytes)) -> Result<Reply, Fault> {
        let moves = paired(&bodies, &by)?.map(|(body, by)| (body, Move { by, ..Move::default() }));
        self.simulation.apply(&Command::Move(moves.collect()))
    }

    fn place_many(&mut self, (bodies, at): (Bytes, Bytes)) -> Result<Reply, Fault> {
        self.simulation.apply(&Command::Place(paired(&bodies, &at)?.collect()))
    }

    fn step(&mut self, (): ()) -> Result<(u64, bool, [Span; 5]), Fault> {
        fn span<T>(records: &[T]) -> Span {
            (records.as_ptr().expose_provenance(), records.len())
        }
        // The world reuses the memory of results that have been dropped.
        self.events = None;
        let events = self.events.insert(self.simulation.step());
        let [entered, stayed, exited] = [events.entered(), events.stayed(), events.exited()].map(span);
        Ok((events.tick(), events.saturated(), [entered, stayed, exited, span(events.hits()), span(events.moved())]))
    }
}

/// Reads the bytes of two typed arrays: a slot and a generation for each body, and an x and a y.
fn paired(bodies: &[u8], vectors: &[u8]) -> Result<impl Iterator<Item = (Handle, Vec2)>, Fault> {
    if bodies.len() != vectors.len() || !bodies.len().is_multiple_of(8) {
        let (handles, coordinates) = (bodies.len() / 4, vectors.len() / 4);
        let message = format!("each array needs two numbers a body, and they have {handles} and {coordinates}");
        return Err(Fault::new(Code::BadCommand, message));
    }
    let halves = |bytes: &[u8; 8]| {
        let both = u64::from_le_bytes(*bytes);
        [both as u32, (both >> 32) as u32]
    };
    Ok(bodies.as_chunks().0.iter().zip(vectors.as_chunks().0).map(move |(body, vector)| {
        let [slot, generation] = halves(body);
        (Handle { slot, generation }, carom_core::Vec2::from(halves(vector).map(f32::from_bits)).into())
    }))
}
