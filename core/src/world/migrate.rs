//! Opening a snapshot on another level than it was saved on.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::codec::{Reader, Sink};
use crate::error::Result;
use crate::level::{ChunkId, ChunkList, Chunks, Level, LevelEdits, StaticId, TileGrid};
use crate::state::{SavedEdits, State};

/// What [`World::migrate`](crate::World::migrate) could not keep, by the numbers that it had in the snapshot.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Migration {
    /// Whether the snapshot was saved on another level.
    pub level_changed: bool,
    /// Whether it was saved with another `up`, `gravity`, `rate`, `substeps` or `unit`.
    pub settings_changed: bool,
    /// The edited cells that are no longer in a grid, or whose kind is no more.
    pub dropped_tiles: Vec<[i32; 2]>,
    /// The statics that were off or removed, and that the level no longer has.
    pub dropped_statics: Vec<StaticId>,
    /// The chunks that no longer fit the tile grid. Their edits go with them.
    pub dropped_chunks: Vec<ChunkId>,
}

/// What the numbers in a snapshot's edits stood for, by which to find the same things in a patched level.
#[derive(Clone, Debug, Default)]
pub(super) struct Legend {
    /// The level's, if any of its cells is edited.
    palette: Option<Arc<TileGrid>>,
    /// The level's statics that are off, or that a body is in contact with.
    statics: BTreeMap<u32, Identity>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Identity {
    user: u64,
    /// A hash of the rest of its definition.
    fingerprint: u64,
}

impl Identity {
    fn in_level(level: &Level, id: u32) -> Option<Self> {
        level.statics().get(id as usize).map(|def| Self { user: def.user, fingerprint: def.fingerprint() })
    }
}

/// A snapshot's legend. Most are never needed, so saving only notes what it would be made from.
#[derive(Clone, Debug)]
pub(super) enum LazyLegend {
    Noted { level: Level, has_tile_edits: bool, statics: Vec<u32> },
    Read(Legend),
}

impl LazyLegend {
    pub fn of(level: &Level, state: &State) -> Self {
        let statics = match level.statics() {
            [] => Vec::new(),
            _ => state.edits.switches.off().chain(state.contacts.statics()).collect(),
        };
        Self::Noted { level: level.clone(), has_tile_edits: !state.edits.tiles.is_unchanged(), statics }
    }

    pub fn get(&self) -> Legend {
        match self {
            Self::Read(legend) => legend.clone(),
            Self::Noted { level, has_tile_edits, statics } => {
                let ids: BTreeSet<u32> = statics.iter().copied().collect();
                let statics = ids.into_iter().filter_map(|id| Some((id, Identity::in_level(level, id)?))).collect();
                Legend { palette: level.palette().filter(|_| *has_tile_edits).cloned(), statics }
            }
        }
    }
}

impl Legend {
    pub fn is_empty(&self) -> bool {
        self.palette.is_none() && self.statics.is_empty()
    }

    /// The user data that a static had.
    pub fn user(&self, id: u32) -> Option<u64> {
        self.statics.get(&id).map(|identity| identity.user)
    }

    pub fn write(&self, out: &mut impl Sink) {
        out.option(self.palette.as_ref(), |out, palette| palette.write(out));
        out.count(self.statics.len());
        for (&id, identity) in &self.statics {
            out.u32(id);
            out.u64(identity.user);
            out.u64(identity.fingerprint);
        }
    }

    pub fn read(from: &mut Reader<'_>) -> Result<Self> {
        let palette = from.option(TileGrid::read)?.map(Arc::new);
        let statics = from.list(|from| Ok((from.u32()?, Identity { user: from.u64()?, fingerprint: from.u64()? })))?;
        Ok(Self { palette, statics: statics.into_iter().collect() })
    }

    /// Makes on a level those of a snapshot's edits and chunks that still apply, and reports the rest.
    pub fn carry_over(
        &self,
        saved: &SavedEdits,
        list: &ChunkList,
        level: &Level,
        report: &mut Migration,
    ) -> LevelEdits {
        // Chunks keep their lattice if the level has none to offer.
        let palette = list.palette.clone().filter(|_| level.tiles().is_none());
        let mut edits = LevelEdits { chunks: Chunks::after(list, palette), ..LevelEdits::default() };
        for chunk in list.chunks.values() {
            if edits.chunks.fit(level, chunk.placement().clone()).is_err() {
                report.dropped_chunks.push(chunk.id());
            }
        }

        let old = list.palette.as_ref().or(self.palette.as_ref());
        let own = saved.tiles.iter().map(|&(cell, kind)| (ChunkId::LEVEL, cell, kind));
        for (owner, cell, kind) in own.chain(list.edits.iter().map(|(key, &kind)| (key.owner, key.cell, kind))) {
            let now = match (old, edits.tiles(level)) {
                (Some(old), Some(new)) => same_tile(old, new.palette, cell, kind),
                // Release 1 saved no legend, so its numbers are all that there is to go by.
                _ => Some((cell, kind)),
            };
            let is_kept = now.is_some_and(|(cell, kind)| edits.set_tile(level, owner, cell, kind).is_ok());
            if !is_kept && report.dropped_chunks.binary_search(&owner).is_err() {
                report.dropped_tiles.push(cell);
            }
        }

        let finder = StaticFinder::new(level, !saved.off.is_empty());
        let mut switch_off = |old: u32, new: u32| {
            let is_off = edits.switch(level, new, false).is_ok();
            if is_off && list.removed.contains(&old) {
                edits.chunks.retire(new);
            }
            is_off
        };
        for &id in &saved.off {
            let now = self.statics.get(&id).map_or(Some(id), |&identity| finder.find(id, identity));
            if !now.is_some_and(|now| switch_off(id, now)) {
                report.dropped_statics.push(StaticId(id));
            }
        }
        list.off.iter().for_each(|&id| _ = switch_off(id, id));
        edits
    }
}

/// The cell of a new lattice that is in the same place as one of the old, and the same kind there.
fn same_tile(old: &TileGrid, new: &TileGrid, cell: [i32; 2], kind: u8) -> Option<([i32; 2], u8)> {
    let shift = new.cell_with_corner(old.origin().wide()).filter(|_| old.cell_size() == new.cell_size())?;
    Some(([cell[0].checked_add(shift[0])?, cell[1].checked_add(shift[1])?], new.number_for(old, kind)?))
}

/// Finds the statics of an earlier version of a level in it, though a patch may have moved or renumbered them.
struct StaticFinder<'a> {
    level: &'a Level,
    by_fingerprint: BTreeMap<(u64, u64), u32>,
    /// None where several statics have the same user data.
    by_user: BTreeMap<u64, Option<u32>>,
}

impl<'a> StaticFinder<'a> {
    fn new(level: &'a Level, is_needed: bool) -> Self {
        let (mut by_fingerprint, mut by_user) = (BTreeMap::new(), BTreeMap::new());
        for (id, def) in (0..).zip(level.statics()).take_while(|_| is_needed) {
            by_fingerprint.entry((def.fingerprint(), def.user)).or_insert(id);
            by_user.entry(def.user).and_modify(|only| *only = None).or_insert(Some(id));
        }
        Self { level, by_fingerprint, by_user }
    }

    /// The static with the same definition, or else the only one with the same user data: a map object's id.
    fn find(&self, id: u32, identity @ Identity { user, fingerprint }: Identity) -> Option<u32> {
        if Identity::in_level(self.level, id) == Some(identity) {
            return Some(id);
        }
        let same = self.by_fingerprint.get(&(fingerprint, user)).copied();
        same.or_else(|| *self.by_user.get(&user).filter(|_| user != 0)?)
    }
}
