//! Finds the pieces near many queries at once.
//!
//! One query waits for memory three times in a row: for its cells, for their pieces and for those pieces' corners.
//! Taking a group of queries through each stage together lets the waits overlap. For that, no branch in a stage, and no
//! address that it writes to, may depend on what it is waiting for.

use arrayvec::ArrayVec;

use super::{Beam, LATER_COLUMN, LATER_ROW, PIECE, StaticGrid};
use crate::geometry::Corner;
use crate::level::Level;
use crate::level::line::Line;
use crate::math::Aabb;

/// The most entries for one group.
const CAPACITY: usize = 1024;
/// A query that reaches across more cells than this, or has more entries in one row, does better alone.
const MOST_CELLS: u16 = 8;
const MOST_ENTRIES: usize = 64;
/// Entries are copied this many at a time, wanted or not, which saves guessing where each run ends.
const STRIDE: usize = 8;

/// Where a query looks.
pub(crate) trait Reach {
    /// Gives each row's first and last column, with the flags of entries that an earlier row has had. It may instead
    /// refuse, if they are too many.
    fn rows(&self, grid: &StaticGrid, visit: impl FnMut(u16, [u16; 2], u32)) -> bool;

    /// May pass bounds that the query misses, but never the reverse.
    fn may_meet(&self, bounds: &Aabb) -> bool;
}

impl Reach for Aabb {
    #[inline]
    fn rows(&self, grid: &StaticGrid, mut visit: impl FnMut(u16, [u16; 2], u32)) -> bool {
        let span = grid.layout.span(self);
        let small = (span.right - span.left).max(span.bottom - span.top) <= MOST_CELLS;
        if small {
            (span.top..span.bottom + 1).for_each(|row| visit(row, [span.left, span.right], span.flags(span.left, row)));
        }
        small
    }

    #[inline]
    fn may_meet(&self, bounds: &Aabb) -> bool {
        self.meets(bounds)
    }
}

impl Reach for Beam {
    #[inline]
    fn rows(&self, grid: &StaticGrid, mut visit: impl FnMut(u16, [u16; 2], u32)) -> bool {
        /// Covers the rounding with which the pieces' cells were found, in `f32`.
        const ROUNDING: f64 = 1.0 / 64.0;
        let (layout, scale) = (&grid.layout, f64::from(grid.layout.cells_per_unit));
        let (start, margin) = ((self.from - layout.origin.wide()) * scale, self.margin * scale + ROUNDING);
        let line = Line::new(start, self.by * scale, margin, [layout.columns, layout.rows]);
        let short = line.extent() <= MOST_CELLS.into();
        if short {
            for row in line.rows() {
                // The outermost rows reach to infinity.
                let outermost = row == 0 || row as u32 == layout.rows - 1;
                let [left, right] = if outermost { line.all_columns() } else { line.columns(row) };
                visit(row as u16, [left as u16, right as u16], 0);
            }
        }
        short
    }

    #[inline]
    fn may_meet(&self, bounds: &Aabb) -> bool {
        self.passes(bounds, 1.0)
    }
}

/// The entries of neighbouring cells in one row.
#[derive(Clone, Copy)]
struct Run {
    query: u8,
    /// The first cell, the second, and the one after the last. Later, where the entries of those cells start.
    marks: [u32; 3],
    /// The flags of the entries that an earlier row has had.
    repeats: u32,
}

pub(crate) struct Shortlist {
    runs: ArrayVec<Run, { Self::GROUP * (MOST_CELLS as usize + 2) }>,
    /// Entries, and in the end the indices of pieces.
    pieces: [u32; CAPACITY + STRIDE],
    /// Whose each entry is.
    queries: [u8; CAPACITY + STRIDE],
    /// How many pieces each query has, if it was listed.
    counts: [u16; Self::GROUP],
    listed: [bool; Self::GROUP],
}

impl Shortlist {
    /// The most queries in one group.
    pub const GROUP: usize = 32;

    pub fn new() -> Self {
        let (pieces, queries) = ([0; CAPACITY + STRIDE], [0; CAPACITY + STRIDE]);
        Self { runs: ArrayVec::new(), pieces, queries, counts: [0; Self::GROUP], listed: [false; Self::GROUP] }
    }

    /// For each query in turn, the indices of the pieces that it may meet, or nothing if it must search for itself. A
    /// [`Beam`] may have a piece more than once.
    #[inline]
    pub fn find(&mut self, level: &Level, group: &[impl Reach]) -> impl Iterator<Item = Option<&[u32]>> {
        let grid = level.static_grid();
        self.find_runs(grid, group);
        prefetch(self.runs.iter().flat_map(|run| grid.entries.get(run.marks[0] as usize).copied()));
        let entries = self.copy_entries(grid);
        prefetch(
            self.pieces[..entries].iter().map(|entry| grid.pieces[(entry & PIECE) as usize].bounds.max.y.to_bits()),
        );
        let kept = self.sift(grid, group, entries);
        let pieces = || self.pieces[..kept].iter().map(|&index| &grid.pieces[index as usize]);
        prefetch(pieces().map(|piece| level.user(piece.owner) as u32));
        prefetch(pieces().map(|piece| sample(level.hull(piece).corners)));
        let mut rest = &self.pieces[..kept];
        self.counts
            .iter()
            .zip(self.listed)
            .map(move |(&count, listed)| rest.split_off(..count.into()).filter(|_| listed))
    }

    #[inline]
    fn find_runs(&mut self, grid: &StaticGrid, group: &[impl Reach]) {
        self.runs.clear();
        for (reach, query) in group.iter().zip(0u8..) {
            self.listed[usize::from(query)] = reach.rows(grid, |row, [left, right], repeats| {
                let [first, last] = [left, right].map(|column| grid.layout.cell(column, row) as u32);
                self.runs.push(Run { query, marks: [first, first + 1, last + 1], repeats });
            });
        }
        self.runs.iter_mut().for_each(|run| run.marks = run.marks.map(|cell| grid.starts[cell as usize]));
    }

    /// Leaves a flag on each entry that repeats an earlier one, and none on the rest.
    #[inline]
    fn copy_entries(&mut self, grid: &StaticGrid) -> usize {
        let mut count = 0;
        for &Run { query, marks: [mut start, second, end], repeats } in &self.runs {
            if (end - start) as usize > MOST_ENTRIES.min(CAPACITY - count) {
                self.listed[usize::from(query)] = false;
                continue;
            }
            loop {
                let rest = &grid.entries[start as usize..];
                let padded = || core::array::from_fn(|lane| rest.get(lane).copied().unwrap_or(0));
                let entries: [u32; STRIDE] = rest.first_chunk().copied().unwrap_or_else(padded);
                let in_first_cell = second as i32 - start as i32;
                for ((copy, entry), lane) in self.pieces[count..][..STRIDE].iter_mut().zip(entries).zip(0..) {
                    *copy = entry & (PIECE | repeats | if lane < in_first_cell { 0 } else { LATER_COLUMN });
                }
                self.queries[count..][..STRIDE].fill(query);
                count += STRIDE.min((end - start) as usize);
                start += STRIDE as u32;
                if start >= end {
                    break;
                }
            }
        }
        count
    }

    #[inline]
    fn sift(&mut self, grid: &StaticGrid, group: &[impl Reach], entries: usize) -> usize {
        self.counts.fill(0);
        let mut kept = 0;
        for first in (0..entries).step_by(64) {
            let mut passed = 0u64;
            for index in (first..entries.min(first + 64)).rev() {
                let (entry, reach) = (self.pieces[index], &group[usize::from(self.queries[index])]);
                let is_new = entry & (LATER_COLUMN | LATER_ROW) == 0;
                passed =
                    passed << 1 | u64::from(is_new & reach.may_meet(&grid.pieces[(entry & PIECE) as usize].bounds));
            }
            while passed != 0 {
                let index = first + passed.trailing_zeros() as usize;
                self.pieces[kept] = self.pieces[index];
                self.counts[usize::from(self.queries[index])] += 1;
                (kept, passed) = (kept + 1, passed & (passed - 1));
            }
        }
        kept
    }
}

/// Reads values only to bring them into the cache. So tight a loop has many reads under way at once.
#[inline]
fn prefetch(values: impl Iterator<Item = u32>) {
    core::hint::black_box(values.fold(0, |all, value| all ^ value));
}

/// Something from each cache line of up to eight corners.
#[inline]
fn sample(corners: &[Corner]) -> u32 {
    [0, 2, 4, 6, 7].iter().fold(0, |all, &corner| all ^ corners[corner.min(corners.len() - 1)].at.y.to_bits() as u32)
}
