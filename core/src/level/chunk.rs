//! A level that was added to a running world.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::Range;

use super::{Level, StaticDef, TileGrid};
use crate::codec::{Sink, hash_of};
use crate::error::{Error, Result};
use crate::limits::{ADDED_STATIC_IDS, MAX_CHUNK_CELL};
use crate::math::{Aabb, DVec, Vec2};

/// Names a chunk within its world. They count up from 1 in the order of adding, and none is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct ChunkId(pub u32);

impl ChunkId {
    /// Stands for the world's own level, where that is told from its chunks.
    pub const LEVEL: Self = Self(0);
}

/// All that a world decided when it was given a chunk. With it, another world can take the chunk up in the same way.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct Placement {
    pub id: ChunkId,
    pub level: Level,
    pub at: Vec2,
    pub data: Arc<[u8]>,
    pub first_static: u32,
    /// The world's number for each of the level's tile kinds.
    pub kinds: Vec<u8>,
    pub is_static: bool,
}

/// A [`Level`] at an offset in a world. It never changes, and worlds and snapshots share it.
#[derive(Clone, Debug)]
pub struct Chunk(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    placement: Placement,
    first_cell: [i32; 2],
    digest: u64,
}

impl Chunk {
    /// Checks a placement against the `palette` of its world.
    pub(super) fn new(placement: Placement, palette: Option<&TileGrid>) -> Result<Self> {
        let Placement { id, ref level, at, ref data, first_static, ref kinds, is_static } = placement;
        at.check("a chunk's offset")?;
        level.statics().iter().try_for_each(|def| (def.pose.at + at).check("the position of a chunk's static"))?;
        let first_cell = match level.tiles() {
            Some(grid) => first_cell(grid, at, palette.ok_or(DAMAGED)?)?,
            None => [0; 2],
        };
        let known_kinds = palette.map_or(0, |palette| palette.kinds().len());
        let is_sound = id != ChunkId::LEVEL
            && kinds.len() == level.tiles().map_or(0, |grid| grid.kinds().len())
            && kinds
                .iter()
                .enumerate()
                .all(|(own, &kind)| (own == 0) == (kind == 0) && usize::from(kind) < known_kinds)
            && ADDED_STATIC_IDS.contains(&first_static)
            && level.statics().len() <= (ADDED_STATIC_IDS.end - first_static) as usize;
        if !is_sound {
            return Err(DAMAGED);
        }
        let digest = hash_of(|out| {
            out.u32(id.0);
            out.u64(level.hash());
            out.vec2(at);
            out.u32(first_static);
            out.u8(is_static.into());
            out.bytes(kinds);
            out.bytes(data);
        });
        Ok(Self(Arc::new(Shared { placement, first_cell, digest })))
    }

    /// Its id.
    #[inline]
    pub fn id(&self) -> ChunkId {
        self.0.placement.id
    }

    /// Its tiles and statics, in their own coordinates and without the world's edits.
    #[inline]
    pub fn level(&self) -> &Level {
        &self.0.placement.level
    }

    /// Where the origin of those coordinates is in the world.
    #[inline]
    pub fn at(&self) -> Vec2 {
        self.0.placement.at
    }

    /// What it was [added with](crate::World::add_chunk_with_data).
    pub fn data(&self) -> &Arc<[u8]> {
        &self.0.placement.data
    }

    /// Whether [`add_static`](crate::World::add_static) made it, to hold that static alone.
    pub fn is_static(&self) -> bool {
        self.0.placement.is_static
    }

    /// The world's cell in which its own cell `[0, 0]` lies, if it has tiles.
    pub fn first_cell(&self) -> Option<[i32; 2]> {
        self.level().tiles().map(|_| self.0.first_cell)
    }

    /// The world's ids for its statics, in the order of its level's.
    #[inline]
    pub fn static_ids(&self) -> Range<u32> {
        let first = self.0.placement.first_static;
        first..first + self.level().statics().len() as u32
    }

    /// The rectangle around its tile grid and statics in the world, if it has any.
    pub fn bounds(&self) -> Option<Aabb> {
        self.level().bounds().map(|bounds| bounds.shifted(self.at()))
    }

    #[doc(hidden)]
    pub fn placement(&self) -> &Placement {
        &self.0.placement
    }

    /// Whether both are clones of one chunk.
    #[doc(hidden)]
    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub(super) fn digest(&self) -> u64 {
        self.0.digest
    }

    /// The first and last of the world's cells that its grid covers, if it covers any.
    pub(crate) fn cells(&self) -> Option<[[i32; 2]; 2]> {
        let grid = self.level().tiles().filter(|grid| grid.columns() > 0 && grid.rows() > 0)?;
        let [column, row] = self.0.first_cell;
        Some([[column, row], [column + grid.columns() as i32 - 1, row + grid.rows() as i32 - 1]])
    }

    /// The kind that it has for one of the world's cells, if it covers that.
    pub(super) fn tile(&self, [column, row]: [i32; 2]) -> Option<u8> {
        let ([first, last], grid) = (self.cells()?, self.level().tiles()?);
        let is_covered = (first[0]..=last[0]).contains(&column) && (first[1]..=last[1]).contains(&row);
        is_covered.then(|| self.0.placement.kinds[usize::from(grid.get([column - first[0], row - first[1]]))])
    }

    /// The definition of one of its statics, in its own coordinates.
    #[inline]
    pub(crate) fn static_def(&self, id: u32) -> &StaticDef {
        &self.level().statics()[(id - self.0.placement.first_static) as usize]
    }

    /// A rectangle of its own in the world, made no smaller by rounding.
    #[inline]
    pub(crate) fn place(&self, bounds: &Aabb) -> Aabb {
        shifted_outward(bounds, self.at())
    }

    /// The reverse of [`place`](Self::place).
    #[inline]
    pub(super) fn localize(&self, area: &Aabb) -> Aabb {
        shifted_outward(area, -self.at())
    }
}

pub(super) const DAMAGED: Error = Error::BadData("a chunk does not fit its world");

/// Bounds are rounded in the frame that they were made in, where an `f32` may be coarser than in the new one.
#[inline]
fn shifted_outward(bounds: &Aabb, by: Vec2) -> Aabb {
    let (min, max) = (bounds.min.wide(), bounds.max.wide());
    let slack = DVec::splat(min.longest().max(max.longest()) * f64::from(f32::EPSILON));
    Aabb::rounded(min + by.wide() - slack, max + by.wide() + slack)
}

/// The cell of `palette`'s lattice in which a grid at an offset starts.
fn first_cell(grid: &TileGrid, at: Vec2, palette: &TileGrid) -> Result<[i32; 2]> {
    if grid.cell_size() != palette.cell_size() {
        return Err(Error::ChunkCellSize { found: grid.cell_size(), wanted: palette.cell_size() });
    }
    let bounds = grid.bounds().shifted(at);
    bounds.min.check("the corner of a chunk")?;
    bounds.max.check("the far corner of a chunk")?;
    let corner = grid.origin().wide() + at.wide();
    let cell = palette.cell_with_corner(corner).ok_or(Error::ChunkOffset { at, cell_size: palette.cell_size() })?;
    let is_near = |first: i32, count: u32| first.unsigned_abs() + count <= MAX_CHUNK_CELL;
    if is_near(cell[0], grid.columns()) && is_near(cell[1], grid.rows()) {
        Ok(cell)
    } else {
        Err(Error::TooMany { what: "cells from the tile grid's origin to a chunk", limit: MAX_CHUNK_CELL.into() })
    }
}
