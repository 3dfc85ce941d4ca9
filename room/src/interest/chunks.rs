//! Which chunks one connection has been told of, and which of their levels it holds.

use std::collections::{BTreeMap, VecDeque};

use bytes::Bytes;
use carom_core::{Aabb, ChunkId, Level, StaticId};
use carom_proto::wire::{Area, ChunkNews, LevelHash, ServerMessage, Switch, TileEdit};
use carom_proto::{Code, Fault, Stage, Version, frame};

use super::Viewer;
use crate::game::Game;

/// A player keeps a chunk until it is this many times its range away, so that pacing at the edge sends nothing.
const KEPT_RANGES: f32 = 2.0;
/// A client holds this much of the levels that it has no chunk of, in case they come near again.
const SPARE_BYTES: usize = 8 << 20;
/// What a held level counts as at least, since it takes more memory than its bytes.
const LEAST_BYTES: usize = 4096;

pub(crate) struct ChunkView {
    version: Version,
    known: BTreeMap<ChunkId, LevelHash>,
    /// How many kinds the lattice had that the client was last sent, or zero.
    kinds_told: usize,
    /// Whether the client may have chunks from before, as on resuming.
    may_have_stale: bool,
    /// The revision of the chunks and the area for which an observer's `known` is right.
    looked: Option<(u64, Option<Area>)>,
    levels: HeldLevels,
}

impl ChunkView {
    /// A client that does not have the core is sent levels in plain types.
    pub fn new(version: Version, has_core: bool, is_resuming: bool) -> Self {
        let levels = HeldLevels { is_plain: !has_core, ..HeldLevels::default() };
        Self { version, known: BTreeMap::new(), kinds_told: 0, may_have_stale: is_resuming, looked: None, levels }
    }

    /// Hands `send` the framed messages that bring the client up to date, and takes it as told.
    ///
    /// # Errors
    /// If the client's protocol cannot say what the level now is.
    pub fn advance(
        &mut self,
        game: &Game,
        viewer: &Viewer,
        area: Option<Area>,
        resync: bool,
        mut send: impl FnMut(Bytes),
    ) -> Result<(), Fault> {
        let world = game.world();
        let kinds = world.lattice().map_or(0, |lattice| lattice.kinds().len());
        let has_more_kinds = kinds > world.level().tiles().map_or(0, |grid| grid.kinds().len());
        let has_chunks = world.chunks().len() > 0;
        if self.version == Version::FIRST {
            let has_unknown_kind = || {
                world
                    .tile_edits()
                    .any(|(_, kind)| world.level().tiles().is_none_or(|grid| usize::from(kind) >= grid.kinds().len()))
            };
            if has_chunks || (has_more_kinds && has_unknown_kind()) {
                let reason = "the room's level has chunks or added statics, which need protocol version 2";
                return Err(Fault::new(Code::Version, reason));
            }
            return Ok(());
        }

        let mut news = ChunkNews::default();
        if resync {
            news.resync = std::mem::take(&mut self.may_have_stale) || self.kinds_told > 0 || !self.known.is_empty();
            std::mem::take(&mut self.known).values().for_each(|hash| self.levels.release(hash));
            (self.kinds_told, self.looked) = (0, None);
        }
        if let Some(lattice) = world.lattice().filter(|_| (has_chunks || has_more_kinds) && kinds != self.kinds_told) {
            let hash = self.levels.hold(&Level::from(lattice.clone()).into(), &mut send);
            self.levels.release(&hash);
            (news.lattice, self.kinds_told) = (Some(hash), kinds);
        }
        if has_chunks || !self.known.is_empty() {
            let appeared = self.look(game, viewer, area, &mut news.gone);
            // Those that appear are told of whole, so they are not yet known.
            self.tell_changes(game, &mut news);
            appeared.into_iter().for_each(|id| self.introduce(game, id, &mut news, &mut send));
        }
        news.forgotten = self.levels.trim();
        if is_worth_sending(&news) {
            send(frame::framed(&ServerMessage::Chunks(news)));
        }
        Ok(())
    }

    /// Lists the known chunks that are `gone`, and gives those that are newly in sight.
    fn look(&mut self, game: &Game, viewer: &Viewer, area: Option<Area>, gone: &mut Vec<u32>) -> Vec<ChunkId> {
        let now = Some((game.chunk_revision(), area));
        if viewer.range.is_none() && std::mem::replace(&mut self.looked, now) == now {
            return Vec::new();
        }
        let within = |ranges: f32| match (viewer.range, area) {
            // A player predicts with them, so what it chooses to watch has no say.
            (Some(range), _) => chunks_in(game, game.sights(viewer.member, range * ranges)),
            (None, Some(area)) => chunks_in(game, [area.into()]),
            (None, None) => game.world().chunks().map(|chunk| chunk.id()).collect(),
        };
        let kept = within(KEPT_RANGES);
        for (id, hash) in self.known.extract_if(.., |id, _| kept.binary_search(id).is_err()) {
            self.levels.release(&hash);
            gone.push(id.0);
        }
        let mut near = if kept.len() == self.known.len() { Vec::new() } else { within(1.0) };
        near.retain(|id| !self.known.contains_key(id));
        near
    }

    fn tell_changes(&self, game: &Game, news: &mut ChunkNews) {
        let edits = game.edits().filter(|(owner, _)| self.known.contains_key(owner));
        news.tiles.extend(edits.map(|(owner, edit)| (owner.0, edit)));
        let is_known = |switch: &Switch| {
            game.world().chunk_of_static(StaticId(switch.id)).is_some_and(|chunk| self.known.contains_key(&chunk.id()))
        };
        news.statics.extend(game.switches().filter(is_known));
    }

    fn introduce(&mut self, game: &Game, id: ChunkId, news: &mut ChunkNews, send: &mut impl FnMut(Bytes)) {
        let world = game.world();
        let Ok(chunk) = world.chunk(id) else { return };
        let hash = self.levels.hold(&game.stage_of(chunk), send);
        self.known.insert(id, hash);
        news.appeared.push((chunk.into(), hash));
        news.tiles.extend(world.tile_edits_of(chunk).map(|(cell, kind)| (id.0, TileEdit { cell, kind })));
        news.statics.extend(world.statics_off_of(chunk).map(|StaticId(id)| Switch { id, on: false }));
    }
}

/// Comparing with the default would call `memcmp` on empty lists, whose dangling addresses stall AVX-512's masked loads.
fn is_worth_sending(news: &ChunkNews) -> bool {
    let ChunkNews { resync, lattice, gone, appeared, tiles, statics, forgotten } = news;
    *resync || lattice.is_some() || gone.len() + appeared.len() + tiles.len() + statics.len() + forgotten.len() > 0
}

/// In order.
fn chunks_in(game: &Game, areas: impl IntoIterator<Item = Aabb>) -> Vec<ChunkId> {
    let (mut all, mut found) = (Vec::new(), Vec::new());
    for area in areas {
        game.world().chunks_in(area, &mut found);
        all.extend(&found);
    }
    all.sort_unstable();
    all.dedup();
    all
}

/// The chunks' levels that a client holds.
#[derive(Default)]
struct HeldLevels {
    is_plain: bool,
    held: BTreeMap<LevelHash, Held>,
    /// Those that no chunk uses, in the order that they ceased to be.
    spare: VecDeque<LevelHash>,
    spare_bytes: usize,
}

struct Held {
    chunks: u32,
    bytes: usize,
}

impl HeldLevels {
    /// Sends a level unless the client has it.
    fn hold(&mut self, stage: &Stage, send: &mut impl FnMut(Bytes)) -> LevelHash {
        let hash = stage.hash();
        match self.held.get_mut(&hash) {
            Some(held) if held.chunks > 0 => held.chunks += 1,
            Some(held) => {
                held.chunks = 1;
                self.spare_bytes -= held.bytes;
                self.spare.retain(|spare| *spare != hash);
            }
            None => {
                let message = stage.chunk_message(self.is_plain);
                self.held.insert(hash, Held { chunks: 1, bytes: message.len().max(LEAST_BYTES) });
                send(message);
            }
        }
        hash
    }

    fn release(&mut self, hash: &LevelHash) {
        let held = self.held.get_mut(hash).expect("only what is held is released");
        held.chunks -= 1;
        if held.chunks == 0 {
            self.spare.push_back(*hash);
            self.spare_bytes += held.bytes;
        }
    }

    /// Gives the spare levels that there is no room for.
    fn trim(&mut self) -> Vec<LevelHash> {
        let mut forgotten = Vec::new();
        while self.spare_bytes > SPARE_BYTES
            && let Some(hash) = self.spare.pop_front()
        {
            self.spare_bytes -= self.held.remove(&hash).map_or(0, |held| held.bytes);
            forgotten.push(hash);
        }
        forgotten
    }
}
