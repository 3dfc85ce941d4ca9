//! A recording that can be wound to any step. Steps count its ticks from 1, even where a restore makes them repeat.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs::File;
use std::path::Path;

use carom_core::{Events, Handle, Level, QueryFilter, World};
use carom_proto::Stage;
use carom_proto::wire::{
    self, Attachment, Batch, BodyInfo, CastHit, ChunkNews, Description, Footing, LevelHash, Section, State, Stats,
    Switch,
};
use carom_room::{Bookmark, Replay, ReplayError, open_contacts, phase_names};
use serde::Serialize;

use super::history::{History, Sequel};

/// The steps between bookmarks, until they are thinned.
const FIRST_SPACING: u64 = 240;
/// Bookmarks are thinned to stay within this, so a long recording costs time to seek in rather than memory.
const MAX_BOOKMARKS: usize = 32;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// One step, in the protocol's own types so that the page can read it as it reads a live room.
#[derive(Serialize)]
pub(super) struct Frame {
    /// Changes when the level does.
    level: u32,
    /// Every body, edit and contact, and the step's hits.
    state: Batch,
    /// What completes the bodies' definitions.
    sections: Vec<Section>,
    /// Of each body that is against something.
    footing: Vec<(wire::Handle, Footing)>,
    history: Sequel,
    stats: Stats,
    /// Every chunk, with its edits. The page fetches their levels when it lacks one.
    chunks: ChunkNews,
}

pub(super) struct Player {
    replay: Replay<File>,
    /// How many steps there are, and why the recording was not read further.
    pub steps: u64,
    pub problem: Option<ReplayError>,
    /// Whether the file ends partway through a tick.
    pub is_cut_short: bool,
    /// The first tick that did not come out as it was recorded.
    pub first_difference: Option<u64>,
    /// Up to the step that `replay` has reached.
    history: History,
    /// One for each multiple of `spacing`.
    bookmarks: Vec<(Bookmark, History)>,
    spacing: u64,
}

impl Player {
    pub fn open(path: &Path, mut progress: impl FnMut(u64)) -> Result<Self, ReplayError> {
        let mut replay = crate::Replay::open(path)?.0;
        let (mut history, mut bookmarks, mut spacing) = (History::default(), Vec::new(), FIRST_SPACING);
        let problem = loop {
            if history.steps % spacing == 0 {
                if bookmarks.len() == MAX_BOOKMARKS {
                    (bookmarks, spacing) = (bookmarks.into_iter().step_by(2).collect(), 2 * spacing);
                }
                bookmarks.push((replay.bookmark()?, history.clone()));
                progress(history.steps);
            }
            match replay.next_tick() {
                Ok(Some(events)) => history.add(&events, replay.stage().hash(), replay.world().settings().rate),
                end => break end.err(),
            }
        };
        let (steps, is_cut_short, first_difference) = (history.steps, replay.is_cut_short(), replay.first_difference());
        replay.go_to(&bookmarks[0].0)?;
        let history = History::default();
        Ok(Self { replay, steps, problem, is_cut_short, first_difference, history, bookmarks, spacing })
    }

    pub fn room(&self) -> &str {
        self.replay.room()
    }

    pub fn describe(&mut self, step: u64) -> Outcome<Description> {
        self.seek(step)?;
        Ok(self.replay.stage().describe())
    }

    /// The levels that a frame's chunks name.
    pub fn describe_chunks(&mut self, step: u64) -> Outcome<Vec<(LevelHash, Description)>> {
        self.seek(step)?;
        let world = self.replay.world();
        let stages = world.chunks().map(Stage::of_chunk).chain(lattice(world).map(Stage::from));
        let distinct: BTreeMap<_, _> = stages.map(|stage| (name_of(stage.level()), stage)).collect();
        Ok(distinct.into_iter().map(|(name, stage)| (name, stage.describe())).collect())
    }

    pub fn ray(&mut self, step: u64, [from, to]: [wire::Vec2; 2], triggers: bool) -> Outcome<Option<CastHit>> {
        self.seek(step)?;
        Ok(self.replay.world().query(QueryFilter::default().triggers(triggers))?.ray(from, to)?.map(Into::into))
    }

    /// The frame at `step`, for a page that now shows the step `shown`.
    pub fn frame(&mut self, step: u64, shown: u64) -> Outcome<Frame> {
        self.seek(step.saturating_sub(1))?;
        let results = (step > 0).then(|| self.advance()).transpose()?;
        let (world, [a, b, c, d, ..]) = (self.replay.world(), self.replay.stage().hash());
        let state = whole_state(world, results.as_ref());
        Ok(Frame {
            level: u32::from_le_bytes([a, b, c, d]),
            sections: Section::of_bodies(world, state.appeared.iter().map(|info| info.state.body)),
            footing: world.handles().filter_map(|body| footing(world, body)).collect(),
            history: self.history.after(shown),
            stats: stats(world, state.entered.len()),
            chunks: whole_chunks(world),
            state,
        })
    }

    fn seek(&mut self, step: u64) -> Outcome<()> {
        let mark = step.min(self.steps) / self.spacing;
        if !(mark * self.spacing..=step).contains(&self.history.steps) {
            let (bookmark, history) = &self.bookmarks[mark as usize];
            self.replay.go_to(bookmark)?;
            self.history.clone_from(history);
        }
        while self.history.steps < step {
            self.advance()?;
        }
        Ok(())
    }

    fn advance(&mut self) -> Outcome<Events> {
        if self.history.steps == self.steps {
            return Err(format!("the recording has only {} steps", self.steps).into());
        }
        let events = self.replay.next_tick()?.ok_or("the recording has changed since it was opened")?;
        self.history.add(&events, self.replay.stage().hash(), self.replay.world().settings().rate);
        Ok(events)
    }
}

fn footing(world: &World, body: Handle) -> Option<(wire::Handle, Footing)> {
    let footing = Footing::of(world, body).ok()?;
    (footing.ground.is_some() || footing.wall_normal.is_some()).then(|| (body.into(), footing))
}

/// `results` are those of the step that led here.
fn whole_state(world: &World, results: Option<&Events>) -> Batch {
    Batch {
        tick: world.tick(),
        resync: true,
        tiles: world.tile_edits().map(|(cell, kind)| wire::TileEdit { cell, kind }).collect(),
        statics: world.statics_off().map(|id| Switch { id: id.0, on: false }).collect(),
        appeared: world.handles().filter_map(|body| info(world, body)).collect(),
        entered: results.into_iter().flat_map(open_contacts).map(|&contact| contact.into()).collect(),
        hits: results.into_iter().flat_map(Events::hits).map(|&hit| hit.into()).collect(),
        ..Batch::default()
    }
}

/// Stands in for a level's hash on the wire, which would be too slow to work out for every frame.
fn name_of(level: &Level) -> LevelHash {
    let hash = level.hash().to_le_bytes();
    std::array::from_fn(|index| hash[index % hash.len()])
}

fn lattice(world: &World) -> Option<Level> {
    world.lattice().cloned().map(Level::from)
}

fn whole_chunks(world: &World) -> ChunkNews {
    let mut news = ChunkNews { resync: true, lattice: lattice(world).as_ref().map(name_of), ..ChunkNews::default() };
    for chunk in world.chunks() {
        news.appeared.push((chunk.into(), name_of(chunk.level())));
        news.tiles.extend(world.tile_edits_of(chunk).map(|(cell, kind)| (chunk.id().0, wire::TileEdit { cell, kind })));
        news.statics.extend(world.statics_off_of(chunk).map(|id| Switch { id: id.0, on: false }));
    }
    news
}

/// A recording does not say who owned a body.
fn info(world: &World, body: Handle) -> Option<BodyInfo> {
    let attached = world.attachment(body).ok()?;
    Some(BodyInfo {
        state: State { body: body.into(), warps: 0, now: world.body(body).ok()?.into() },
        def: (&world.definition(body).ok()?).into(),
        owner: 0,
        attached: attached.map(|(parent, offset)| Attachment { parent: parent.into(), offset: offset.into() }),
    })
}

fn stats(world: &World, contacts: usize) -> Stats {
    let memory = world.memory();
    Stats {
        rate: world.settings().rate,
        paused: true,
        bodies: world.len() as u32,
        contacts: contacts as u32,
        memory_bytes: (memory.total() - memory.level) as u64,
        phases: phase_names().map(Into::into).collect(),
        ticks: Vec::new(),
        members: Vec::new(),
    }
}
