//! What has been added to a world's level, without the indexes: all that a snapshot keeps of it.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use super::page::page_of;
use crate::codec::{Reader, Sink, hash_of};
use crate::error::{Result, check_count};
use crate::level::chunk::DAMAGED;
use crate::level::{Chunk, ChunkId, Level, Placement, TileGrid};
use crate::limits::{ADDED_STATIC_IDS, MAX_CHUNKS};

/// Names an edited cell. The order keeps together the edits of a chunk, and among them those of a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct EditKey {
    pub owner: ChunkId,
    pub(super) page: [i32; 2],
    pub cell: [i32; 2],
}

impl EditKey {
    pub fn new(owner: ChunkId, cell: [i32; 2]) -> Self {
        Self { owner, page: page_of(cell), cell }
    }

    /// Those of an owner, in one page or in all.
    pub(super) fn range(owner: ChunkId, page: Option<[i32; 2]>) -> RangeInclusive<Self> {
        let end = |far: [i32; 2]| Self { owner, page: page.unwrap_or(far), cell: far };
        end([i32::MIN; 2])..=end([i32::MAX; 2])
    }

    pub(super) fn digest(&self, kind: u8) -> u64 {
        hash_of(|out| self.write(kind, out))
    }

    fn write(&self, kind: u8, out: &mut impl Sink) {
        out.u32(self.owner.0);
        out.cell(self.cell);
        out.u8(kind);
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ChunkList {
    /// The level's lattice and kinds, with the kinds that chunks have brought. None until one has had tiles.
    pub palette: Option<Arc<TileGrid>>,
    pub last_id: u32,
    /// How far past the first id for added statics the next chunk's start.
    pub statics_issued: u32,
    pub chunks: BTreeMap<ChunkId, Chunk>,
    /// The edits of chunks, and those of the level that its own grid has no kind for.
    pub edits: BTreeMap<EditKey, u8>,
    /// The chunks' statics that are off.
    pub off: BTreeSet<u32>,
    /// The statics, of the level too, that are off for good.
    pub removed: BTreeSet<u32>,
}

impl ChunkList {
    /// Whether nothing was ever added or removed.
    pub fn is_untouched(&self) -> bool {
        self.last_id == 0 && self.palette.is_none() && self.removed.is_empty()
    }

    /// Writes all but the chunks and the edits.
    pub(super) fn write_head(&self, out: &mut impl Sink) {
        out.option(self.palette.as_ref(), |out, palette| palette.write(out));
        out.u32(self.last_id);
        out.u32(self.statics_issued);
        for ids in [&self.off, &self.removed] {
            out.count(ids.len());
            ids.iter().for_each(|&id| out.u32(id));
        }
    }

    /// A level that is in the world many times is written once.
    pub fn write(&self, out: &mut Vec<u8>) {
        self.write_head(out);
        let mut written = BTreeMap::new();
        out.count(self.chunks.len());
        for Placement { id, level, at, data, first_static, kinds, is_static } in
            self.chunks.values().map(Chunk::placement)
        {
            let count = written.len();
            let place = *written.entry((level.hash(), data)).or_insert(count);
            out.count(place);
            if place == count {
                write_bytes(out, &level.to_bytes());
                write_bytes(out, data);
            }
            out.u32(id.0);
            out.vec2(*at);
            out.u32(*first_static);
            write_bytes(out, kinds);
            out.u8((*is_static).into());
        }
        out.count(self.edits.len());
        self.edits.iter().for_each(|(key, &kind)| key.write(kind, out));
    }

    /// Checks all that can be checked without the level.
    pub fn read(from: &mut Reader<'_>) -> Result<Self> {
        let mut list = Self {
            palette: from.option(TileGrid::read)?.map(Arc::new),
            last_id: from.u32()?,
            statics_issued: from.u32()?,
            off: from.u32_list()?.into_iter().collect(),
            removed: from.u32_list()?.into_iter().collect(),
            ..Self::default()
        };
        let (mut contents, count) = (Vec::<(Level, Arc<[u8]>)>::new(), from.count()?);
        check_count("chunks and added statics", count, MAX_CHUNKS as usize)?;
        for _ in 0..count {
            let place = from.count()?;
            if place == contents.len() {
                contents.push((Level::from_bytes(read_bytes(from)?)?, read_bytes(from)?.into()));
            }
            let (level, data) = contents.get(place).ok_or(DAMAGED)?.clone();
            let (id, at, first_static) = (ChunkId(from.u32()?), from.vec2()?, from.u32()?);
            let (kinds, is_static) = (read_bytes(from)?.into(), from.bool()?);
            let placement = Placement { id, level, at, data, first_static, kinds, is_static };
            list.chunks.insert(id, Chunk::new(placement, list.palette.as_deref())?);
        }
        for _ in 0..from.count()? {
            list.edits.insert(EditKey::new(ChunkId(from.u32()?), from.cell()?), from.u8()?);
        }
        if list.is_sound() { Ok(list) } else { Err(DAMAGED) }
    }

    fn is_sound(&self) -> bool {
        let mut ids: Vec<_> = self.chunks.values().map(Chunk::static_ids).filter(|ids| !ids.is_empty()).collect();
        ids.sort_unstable_by_key(|ids| ids.start);
        let is_added =
            |id: &u32| ids.get(ids.partition_point(|ids| ids.end <= *id)).is_some_and(|ids| ids.contains(id));
        let kinds = self.palette.as_ref().map_or(0, |palette| palette.kinds().len());
        let is_covered = |key: &EditKey| self.chunks.get(&key.owner).and_then(|chunk| chunk.tile(key.cell)).is_some();
        self.palette.as_ref().is_none_or(|palette| palette.columns() == 0 && palette.rows() == 0)
            && self.chunks.keys().all(|id| id.0 <= self.last_id)
            && self.statics_issued as usize <= ADDED_STATIC_IDS.len()
            && ids.windows(2).all(|pair| pair[0].end <= pair[1].start)
            && self.off.iter().all(is_added)
            && self.removed.range(ADDED_STATIC_IDS.start..).all(|id| self.off.contains(id))
            && self.edits.values().all(|&kind| usize::from(kind) < kinds)
            && self.edits.keys().all(|key| key.owner == ChunkId::LEVEL || is_covered(key))
    }

    /// Whether it can be that of a world on this level.
    pub fn fits(&self, level: &Level) -> bool {
        let mut edits = self.edits.range(EditKey::range(ChunkId::LEVEL, None));
        self.palette.as_ref().zip(level.tiles()).is_none_or(|(palette, grid)| palette.extends(grid))
            && edits.all(|(key, _)| level.tiles().is_some_and(|grid| grid.address(key.cell).is_some()))
    }
}

fn write_bytes(out: &mut impl Sink, bytes: &[u8]) {
    out.u64(bytes.len() as u64);
    out.bytes(bytes);
}

fn read_bytes<'a>(from: &mut Reader<'a>) -> Result<&'a [u8]> {
    let length = from.u64()?;
    from.bytes(length.try_into().unwrap_or(usize::MAX))
}
