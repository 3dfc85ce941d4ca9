//! A world's chunks joined into one grid and one index, which are as quick to search as a level that was loaded whole.
//!
//! Searches make these once they have spent as much among the separate chunks, and any change drops them. They only
//! find things, so no result depends on whether they are there.

use alloc::vec::Vec;

use super::page::{SIDE, cells_of};
use super::{Chunks, Pages};
use crate::geometry::{Corner, Hull};
use crate::level::{Level, LevelBuilder, Piece, StaticGrid, TileEdits, TileGrid, Tiles};
use crate::math::{DVec, Vec2};

const PAGE_CELLS: u64 = (SIDE * SIDE) as u64;
/// Joining a page costs about what this many searches then save.
const SEARCHES_PER_PAGE: u64 = 128;
/// Chunks that leave more of their bounds empty than all but one part in this many stay apart.
const MOST_SPREAD: u64 = 4;
/// Bounds the pause and the memory.
const MOST_CELLS: u64 = 1 << 24;
const MOST_PIECES: usize = 1 << 18;
/// A ray saves about what joining this many pieces costs.
const PIECES_PER_RAY: usize = 8;

#[derive(Debug)]
pub(in crate::level) struct JoinedTiles {
    grid: TileGrid,
    unedited: TileEdits,
    /// The world's cell in which its first lies.
    pub first: [i32; 2],
}

impl JoinedTiles {
    fn of(tiles: &Tiles<'_>, pages: &Pages) -> Option<Self> {
        let own = [[0, 0], [tiles.grid.columns() as i32 - 1, tiles.grid.rows() as i32 - 1]];
        let spans = pages.grid.places().map(cells_of).chain(Some(own).filter(|_| tiles.grid.columns() > 0));
        let corners = spans.flatten();
        let first = corners.clone().reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])])?;
        let last = corners.reduce(|a, b| [a[0].max(b[0]), a[1].max(b[1])])?;
        let counts = [0, 1].map(|axis| last[axis].abs_diff(first[axis]) + 1);
        if u64::from(counts[0]) * u64::from(counts[1]) > (MOST_SPREAD * cells_in_use(tiles, pages)).min(MOST_CELLS) {
            return None;
        }
        let mut grid = tiles.palette.empty_part(first, counts).ok()?;
        tiles.visit_cells(first, last, |[column, row], kind| _ = grid.set([column - first[0], row - first[1]], kind));
        Some(Self { grid, unedited: TileEdits::default(), first })
    }

    #[inline(always)]
    pub fn tiles(&self) -> Tiles<'_> {
        Tiles::of_grid(&self.grid, &self.unedited)
    }

    pub(super) fn memory(&self) -> usize {
        self.grid.memory()
    }
}

fn cells_in_use(tiles: &Tiles<'_>, pages: &Pages) -> u64 {
    pages.grid.len() as u64 * PAGE_CELLS + u64::from(tiles.grid.columns()) * u64::from(tiles.grid.rows())
}

impl Pages {
    #[inline(always)]
    pub(in crate::level) fn joined(&self) -> Option<&JoinedTiles> {
        self.joined.get()?.as_ref()
    }

    /// Counts a search that was made among the separate pages.
    #[inline]
    pub(super) fn note_search(&self, tiles: &Tiles<'_>) {
        let due = cells_in_use(tiles, self) / PAGE_CELLS * SEARCHES_PER_PAGE;
        self.joined.after_work(1, due as usize, || JoinedTiles::of(tiles, self));
    }
}

/// The pieces of the level's statics, and then of the chunks' that are on.
#[derive(Debug)]
pub(crate) struct JoinedStatics {
    /// Its pieces have the world's ids and bounds, and their corners stay in their chunks' coordinates. One more corner
    /// follows those of each, where it is fetched with them, and has that chunk's place.
    pub level: Level,
    /// Each piece's index in its own chunk.
    pub own_indices: Vec<u32>,
}

impl JoinedStatics {
    fn of(chunks: &Chunks, base: &Level) -> Self {
        let (mut joined, mut pieces, mut own_indices) = (LevelBuilder::new(), Vec::new(), Vec::new());
        let mut add = |level: &Level, piece: Piece, at: Vec2, index| {
            pieces.push(Piece { first_corner: joined.corners.len() as u32, ..piece });
            joined.corners.extend_from_slice(level.hull(&piece).corners);
            joined.corners.push(Corner { at: at.wide(), normal: DVec::ZERO });
            own_indices.push(index);
        };
        (0..).zip(base.static_grid().pieces()).for_each(|(index, &piece)| add(base, piece, Vec2::ZERO, index));
        for chunk in chunks.by_static.values() {
            for (index, piece) in (0..).zip(chunk.level().static_grid().pieces()) {
                let (owner, bounds) = (chunk.static_ids().start + piece.owner, chunk.place(&piece.bounds));
                if !chunks.list.off.contains(&owner) {
                    add(chunk.level(), Piece { owner, bounds, ..*piece }, chunk.at(), index);
                }
            }
        }
        Self { level: joined.finish(StaticGrid::new(pieces)), own_indices }
    }

    #[inline(always)]
    pub fn hull(&self, piece: &Piece) -> Hull<'_> {
        let place = self.level.0.corners[piece.first_corner as usize + usize::from(piece.corner_count)];
        self.level.hull(piece).placed(place.at)
    }

    pub(super) fn memory(&self) -> usize {
        self.level.memory() + size_of_val(&self.own_indices[..])
    }
}

impl Chunks {
    /// The joined statics for so many rays, if enough have been cast since the last change. `base` is the world's level.
    pub fn joined_statics(&self, base: &Level, rays: usize) -> Option<&JoinedStatics> {
        let pieces = self.piece_count + base.static_grid().piece_count();
        let build = || JoinedStatics::of(self, base);
        let is_worth_it = self.has_statics() && pieces <= MOST_PIECES;
        is_worth_it.then(|| self.joined_statics.after_work(rays, pieces / PIECES_PER_RAY, build))?
    }

    /// For any change.
    pub(super) fn forget_joined(&mut self) {
        self.pages.joined = Default::default();
        self.joined_statics = Default::default();
    }
}
