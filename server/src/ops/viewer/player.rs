//! A recording that can be wound to any step. Steps count its ticks from 1, even where a restore makes them repeat.

use std::collections::BTreeMap;
use std::error::Error;
use std::fs::File;
use std::path::Path;

use carom_core::{Events, Handle, Level, QueryFilter, World};
use carom_proto::Stage;
use carom_proto::wire::{
    self, Attachment, Batch, BodyInfo, CastHit, ChunkNews, Description, LevelHash, State, Stats, Switch, TickProfile,
};
use carom_room::{Bookmark, Replay, ReplayError, open_contacts, phase_names, phases_of};
use serde::Serialize;

/// How many steps before a frame have their events and profiles sent with it, at most.
const LEAD_IN: u64 = 240;
/// Bookmarks are thinned to stay within this, so a long recording costs time to seek in rather than memory.
const MAX_BOOKMARKS: usize = 32;

type Outcome<T> = Result<T, Box<dyn Error>>;

/// One step, in the protocol's own types so that the page can read it as it reads a live room.
#[derive(Serialize)]
pub(super) struct Frame {
    /// Changes when the level does.
    level: u32,
    /// Every body, edit and contact.
    state: Batch,
    /// The events of the steps that led here.
    events: Vec<Batch>,
    stats: Stats,
    /// Every chunk, with its edits. The page fetches their levels when it lacks one.
    chunks: ChunkNews,
}

pub(super) struct Player {
    replay: Replay<File>,
    /// How many steps there are, and why the recording was not read further.
    pub steps: u64,
    pub problem: Option<ReplayError>,
    /// The step that `replay` has reached.
    at: u64,
    /// One for each multiple of `spacing`.
    bookmarks: Vec<Bookmark>,
    spacing: u64,
}

impl Player {
    pub fn open(path: &Path, mut progress: impl FnMut(u64)) -> Result<Self, ReplayError> {
        let mut replay = crate::Replay::open(path)?.0;
        let (mut steps, mut bookmarks, mut spacing) = (0, Vec::new(), LEAD_IN);
        let problem = loop {
            if steps % spacing == 0 {
                if bookmarks.len() == MAX_BOOKMARKS {
                    (bookmarks, spacing) = (bookmarks.into_iter().step_by(2).collect(), 2 * spacing);
                }
                bookmarks.push(replay.bookmark()?);
                progress(steps);
            }
            match replay.next_tick() {
                Ok(Some(_)) => steps += 1,
                end => break end.err(),
            }
        };
        replay.go_to(&bookmarks[0])?;
        Ok(Self { replay, steps, problem, at: 0, bookmarks, spacing })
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

    pub fn ray(&mut self, step: u64, from: wire::Vec2, to: wire::Vec2) -> Outcome<Option<CastHit>> {
        self.seek(step)?;
        Ok(self.replay.world().query(QueryFilter::default())?.ray(from, to)?.map(Into::into))
    }

    /// The frame at `step`, for a page that now shows the step `shown`.
    pub fn frame(&mut self, step: u64, shown: u64) -> Outcome<Frame> {
        let earliest = step.saturating_sub(LEAD_IN);
        self.seek(if shown < step { shown.max(earliest) } else { earliest })?;
        let (mut events, mut ticks, mut open) = (Vec::new(), Vec::new(), Vec::new());
        while self.at < step {
            let results = self.advance()?;
            let (tick, rate) = (results.tick(), self.replay.world().settings().rate);
            let start_us = (self.at as f64 * 1e6 / f64::from(rate)) as u64;
            ticks.push(TickProfile { tick, start_us, phases: phases_of(&results).into() });
            let (entered, exited, hits) = (wired(results.entered()), wired(results.exited()), wired(results.hits()));
            events.push(Batch { tick, entered, exited, hits, ..Batch::default() });
            if self.at == step {
                open = open_contacts(&results).map(|&contact| contact.into()).collect();
            }
        }
        let (world, [a, b, c, d, ..]) = (self.replay.world(), self.replay.stage().hash());
        let stats = stats(world, open.len(), ticks);
        Ok(Frame {
            level: u32::from_le_bytes([a, b, c, d]),
            state: whole_state(world, open),
            events,
            stats,
            chunks: whole_chunks(world),
        })
    }

    fn seek(&mut self, step: u64) -> Outcome<()> {
        let mark = step.min(self.steps) / self.spacing;
        if !(mark * self.spacing..=step).contains(&self.at) {
            self.replay.go_to(&self.bookmarks[mark as usize])?;
            self.at = mark * self.spacing;
        }
        while self.at < step {
            self.advance()?;
        }
        Ok(())
    }

    fn advance(&mut self) -> Outcome<Events> {
        if self.at == self.steps {
            return Err(format!("the recording has only {} steps", self.steps).into());
        }
        self.at += 1;
        Ok(self.replay.next_tick()?.ok_or("the recording has changed since it was opened")?)
    }
}

fn wired<T: Copy + Into<U>, U>(records: &[T]) -> Vec<U> {
    records.iter().map(|&record| record.into()).collect()
}

fn whole_state(world: &World, contacts: Vec<wire::Contact>) -> Batch {
    Batch {
        tick: world.tick(),
        resync: true,
        tiles: world.tile_edits().map(|(cell, kind)| wire::TileEdit { cell, kind }).collect(),
        statics: world.statics_off().map(|id| Switch { id: id.0, on: false }).collect(),
        appeared: world.handles().filter_map(|body| info(world, body)).collect(),
        entered: contacts,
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

fn stats(world: &World, contacts: usize, ticks: Vec<TickProfile>) -> Stats {
    let memory = world.memory();
    Stats {
        rate: world.settings().rate,
        paused: true,
        bodies: world.len() as u32,
        contacts: contacts as u32,
        memory_bytes: (memory.total() - memory.level) as u64,
        phases: phase_names().map(Into::into).collect(),
        ticks,
        members: Vec::new(),
    }
}
