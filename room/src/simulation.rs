//! A world that takes the protocol's commands and queries.
//!
//! Rooms, replays and `carom run` all go through this, which is why they give the same bytes.

use carom_core::{Batch, Drawing, Events, Handle, Level, Snapshot, World};
use carom_proto::wire::{self, Command, Found, Probe, Query, Reply, WorldSettings};
use carom_proto::{Code, Fault};

use crate::Stopwatch;

/// A world, with the one slot that it can be saved in.
#[derive(Debug)]
pub struct Simulation {
    world: World,
    saved: Option<Snapshot>,
}

impl Simulation {
    /// A world with no bodies.
    ///
    /// # Errors
    /// If a setting is out of range.
    pub fn new(level: Level, settings: &WorldSettings) -> Result<Self, Fault> {
        Ok(Self { world: World::new(level, (*settings).into())?, saved: None })
    }

    /// Has its steps time their phases.
    #[must_use]
    pub fn timed(mut self, stopwatch: Stopwatch) -> Self {
        self.world.set_clock(move || stopwatch.read().as_nanos() as u64);
        self
    }

    /// An untimed copy that goes on by itself.
    pub(crate) fn fork(&self) -> Result<Self, Fault> {
        let mut world = World::new(self.world.level().clone(), *self.world.settings())?;
        world.restore(&self.world.save())?;
        Ok(Self { world, saved: self.saved.clone() })
    }

    /// The world.
    pub fn world(&self) -> &World {
        &self.world
    }

    pub(crate) fn saved(&self) -> Option<&Snapshot> {
        self.saved.as_ref()
    }

    /// Steps the world.
    pub fn step(&mut self) -> Events {
        self.world.step()
    }

    /// Steps the world, with stays and moved records as `wanted`, whatever its settings were. No other result differs.
    pub(crate) fn step_for(&mut self, wanted: wire::Step) -> Events {
        let report = self.world.settings().report;
        self.world.set_report(report.stays(wanted.stayed).moved(wanted.moved));
        self.world.step()
    }

    /// A [`Command::Move`] of one body.
    pub(crate) fn move_by(&mut self, body: Handle, motion: carom_core::Move) -> Result<(), Fault> {
        Ok(self.world.move_by(body, motion)?)
    }

    /// Runs a command.
    ///
    /// # Errors
    /// If the core refuses it, in which case nothing has changed.
    pub fn apply(&mut self, command: &Command) -> Result<Reply, Fault> {
        command.run(&mut self.world, &mut self.saved)
    }

    /// Answers a query.
    ///
    /// # Errors
    /// If the core refuses it.
    pub fn answer(&self, query: &Query) -> Result<Reply, Fault> {
        let world = &self.world;
        Ok(match query {
            Query::States(bodies) => Reply::States(each(bodies, |&body| Ok(world.body(body.into())?.into()))?),
            Query::Definitions(bodies) => {
                Reply::Definitions(each(bodies, |&body| Ok((&world.definition(body.into())?).into()))?)
            }
            Query::Data(bodies) => Reply::Data(each(bodies, |&body| Ok(world.data(body.into())?.to_vec().into()))?),
            Query::Footing(bodies) => Reply::Footing(each(bodies, |&body| Ok(wire::Footing::of(world, body.into())?))?),
            Query::Bodies(None) => Reply::Bodies(world.handles().map(Into::into).collect()),
            Query::Bodies(Some(area)) => {
                let mut bodies = Vec::new();
                world.bodies_in(area.checked()?, &mut bodies);
                Reply::Bodies(converted(&bodies))
            }
            Query::Tiles(cells) => Reply::Tiles(cells.iter().map(|&cell| world.tile(cell)).collect()),
            Query::Probe(filter, probes) => {
                let query = world.query((*filter).into())?;
                Reply::Found(each(probes, |probe| search(&query, probe))?)
            }
            &Query::TryMove(body, motion) => {
                let mut hits = Vec::new();
                let end = world.try_move(body.into(), motion, &mut hits)?.into();
                Reply::Tried { end, hits: converted(&hits) }
            }
            Query::Lattice => Reply::Lattice(world.lattice().map(Into::into)),
            Query::Hash => Reply::Hash(world.hash()),
            Query::Snapshot => Reply::Snapshot(world.save().to_bytes().into()),
            Query::Draw(area) => {
                let mut drawing = Drawing::default();
                world.draw(area.checked()?, &mut drawing);
                Reply::Drawing((&drawing).into())
            }
            _ => return Err(unknown()),
        })
    }
}

fn search(query: &carom_core::Query, probe: &Probe) -> Result<Found, Fault> {
    let mut hits = Batch::default();
    match *probe {
        Probe::Point(at) => {
            return Ok(Found::Point { solid: query.is_solid(at)?, found: converted(&query.point(at)?) });
        }
        Probe::Overlap { ref shape, pose, want } => {
            return Ok(Found::Overlaps(converted(&query.overlap(&shape.try_into()?, pose, want.into())?)));
        }
        Probe::Closest { to, within } => return Ok(Found::Closest(query.closest(to, within)?.map(Into::into))),
        Probe::Ray { from, to, want } => query.rays(&[[from.into(), to.into()]], want.into(), &mut hits)?,
        Probe::Cast { ref shape, pose, by, want } => {
            query.casts(&[(shape.try_into()?, pose.into(), by.into())], want.into(), &mut hits)?;
        }
        _ => return Err(unknown()),
    }
    Ok(Found::Hits(converted(hits.items())))
}

fn each<T, U>(items: &[T], answer: impl Fn(&T) -> Result<U, Fault>) -> Result<Vec<U>, Fault> {
    items.iter().map(answer).collect()
}

fn converted<T: Copy + Into<U>, U>(items: &[T]) -> Vec<U> {
    items.iter().map(|&item| item.into()).collect()
}

pub(crate) fn unknown() -> Fault {
    Fault::new(Code::BadCommand, "this release does not know the request")
}
