//! The uniform grid that finds statics: one contiguous index, built by counting and then filling.

mod beam;
mod build;
mod shortlist;

use alloc::vec::Vec;
use core::ops::{ControlFlow, Range};

pub(crate) use beam::Beam;
pub(crate) use shortlist::{Reach, Shortlist};

use super::Piece;
use crate::codec::{Reader, Sink};
use crate::error::{Error, Result};
use crate::math::{Aabb, DVec, Vec2, sqrt};

/// How many pieces decide the grid's layout.
const SAMPLES: usize = 256;
/// The most columns or rows, so that a cell's number along either axis fits 16 bits.
const MAX_SIDE: u32 = 1 << 15;

/// An entry is a piece's index, and flags for a cell past the piece's first column or row. They let a search of several
/// cells report each piece once.
const PIECE: u32 = LATER_ROW - 1;
const LATER_COLUMN: u32 = 1 << 31;
const LATER_ROW: u32 = 1 << 30;

/// The index of a level's statics. Its outermost cells reach to infinity, so a few distant shapes cannot stretch it.
#[derive(Clone, Debug)]
pub struct StaticGrid {
    layout: Layout,
    /// Sorted by the cell of their top-left corner, so that neighbours in the world are neighbours in memory.
    pieces: Vec<Piece>,
    /// Where each cell's part of `entries` starts, and one more for the end.
    starts: Vec<u32>,
    /// For each cell in turn, the pieces that meet it.
    entries: Vec<u32>,
}

#[derive(Clone, Copy, Debug)]
struct Layout {
    origin: Vec2,
    cells_per_unit: f32,
    columns: u32,
    rows: u32,
}

/// The first and last columns and rows that a rectangle meets.
#[derive(Clone, Copy)]
struct Span {
    left: u16,
    top: u16,
    right: u16,
    bottom: u16,
}

impl Span {
    /// The flags of one of its cells.
    #[inline]
    fn flags(&self, column: u16, row: u16) -> u32 {
        (u32::from(column > self.left) * LATER_COLUMN) | (u32::from(row > self.top) * LATER_ROW)
    }
}

impl Layout {
    /// About one piece to a cell over the area where nearly all of them are, with cells no smaller than most pieces.
    fn fit(pieces: &[Piece], coarseness: f32) -> Self {
        let sample = || pieces.iter().step_by(pieces.len().div_ceil(SAMPLES).max(1)).map(|piece| piece.bounds);
        let ranked = |percent: usize, measure: fn(Aabb) -> f32| {
            let mut values: Vec<f32> = sample().map(measure).collect();
            let rank = (values.len().saturating_sub(1) * percent + 50) / 100;
            if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(rank, f32::total_cmp).1 }
        };
        let usual = Aabb::new(
            [ranked(4, |b| b.min.x), ranked(4, |b| b.min.y)],
            [ranked(96, |b| b.max.x), ranked(96, |b| b.max.y)],
        );
        let area = usual.grown(usual.size() * 0.06);
        let (size, count) = (area.size().wide(), pieces.len().max(1) as f64);
        let piece_size = ranked(50, |b| b.size().x.max(b.size().y));
        let thinnest = size.longest() / count.min(f64::from(MAX_SIDE - 1));
        let cell = (sqrt(size.x * size.y / count).max(thinnest) as f32).max(piece_size).max(1e-6) * coarseness;
        let cells = |length: f64| ((length / f64::from(cell)) as u32 + 1).min(MAX_SIDE);
        Self { origin: area.min, cells_per_unit: 1.0 / cell, columns: cells(size.x), rows: cells(size.y) }
    }

    #[inline]
    fn span(&self, area: &Aabb) -> Span {
        let (origin, last) = (self.origin, [self.columns, self.rows].map(|count| (count - 1) as f32));
        let edges = [area.min.x - origin.x, area.min.y - origin.y, area.max.x - origin.x, area.max.y - origin.y];
        let [left, top, right, bottom] =
            core::array::from_fn(|edge| whole(edges[edge] * self.cells_per_unit, last[edge % 2]));
        Span { left, top, right, bottom }
    }

    #[inline]
    fn cell(&self, column: u16, row: u16) -> usize {
        usize::from(row) * self.columns as usize + usize::from(column)
    }

    fn cell_count(&self) -> usize {
        self.columns as usize * self.rows as usize
    }
}

/// Rounds down to a whole number from 0 to `last`. Unlike a cast, this fills the lanes that every processor has.
#[inline]
fn whole(value: f32, last: f32) -> u16 {
    /// Adding this leaves the nearest whole number in the low bits.
    const WHOLE: f32 = (1 << 23) as f32;
    let value = if value > 0.0 { value } else { 0.0 };
    let value = if value < last { value } else { last };
    let nearest = value + WHOLE;
    (nearest.to_bits() - u32::from(nearest - WHOLE > value)) as u16
}

impl StaticGrid {
    /// The top-left corner of the first cell.
    pub fn origin(&self) -> Vec2 {
        self.layout.origin
    }

    /// The side of a cell.
    pub fn cell_size(&self) -> f32 {
        1.0 / self.layout.cells_per_unit
    }

    /// The number of columns.
    pub fn columns(&self) -> u32 {
        self.layout.columns
    }

    /// The number of rows.
    pub fn rows(&self) -> u32 {
        self.layout.rows
    }

    /// How many convex pieces each cell lists, row by row.
    pub fn loads(&self) -> impl ExactSizeIterator<Item = u32> {
        self.starts.windows(2).map(|cell| cell[1] - cell[0])
    }

    /// How many convex pieces the statics were split into.
    pub fn piece_count(&self) -> usize {
        self.pieces.len()
    }

    #[inline]
    pub(crate) fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    #[inline]
    fn listed(&self, cells: Range<usize>) -> &[u32] {
        &self.entries[self.starts[cells.start] as usize..self.starts[cells.end] as usize]
    }

    /// Visits each piece whose bounds meet `area`, once.
    #[inline]
    pub(crate) fn visit(&self, area: &Aabb, mut visit: impl FnMut(u32, &Piece)) {
        if self.pieces.is_empty() {
            return;
        }
        let (layout, span) = (&self.layout, self.layout.span(area));
        for row in span.top..span.bottom + 1 {
            for column in span.left..span.right + 1 {
                // Of the cells that list a piece, only the top-left one within the area reports it.
                let (cell, repeats) = (layout.cell(column, row), span.flags(column, row));
                for &entry in self.listed(cell..cell + 1) {
                    let piece = &self.pieces[(entry & PIECE) as usize];
                    if (entry & repeats == 0) & piece.bounds.meets(area) {
                        visit(entry & PIECE, piece);
                    }
                }
            }
        }
    }

    /// Visits the pieces near a ray, some more than once, roughly nearest first. `visit` answers with the fraction of
    /// the ray that is still of interest.
    #[inline]
    pub(crate) fn visit_ray(&self, from: DVec, by: DVec, margin: f64, mut visit: impl FnMut(u32, &Piece) -> f64) {
        if self.pieces.is_empty() {
            return;
        }
        // The ray is cut into legs of about a cell, so that an early hit ends the search.
        let legs = (by.longest() * f64::from(self.layout.cells_per_unit)) as u32 + 1;
        let legs = legs.min(self.layout.columns + self.layout.rows);
        let (step, margin) = (1.0 / f64::from(legs), DVec::splat(margin));
        let mut wanted = 1.0f64;
        let mut seen = Span { left: 1, top: 1, right: 0, bottom: 0 };
        let _ = (0..legs).try_for_each(|leg| {
            let t = f64::from(leg) * step;
            let (start, end) = (from + by * t, from + by * (t + step));
            let span = self.layout.span(&Aabb::rounded(start.min(end) - margin, start.max(end) + margin));
            for row in span.top..span.bottom + 1 {
                let (mut left, mut right) = (span.left, span.right + 1);
                if (seen.top..=seen.bottom).contains(&row) {
                    (left, right) =
                        if by.x >= 0.0 { (left.max(seen.right + 1), right) } else { (left, right.min(seen.left)) };
                }
                for &entry in self.listed(self.layout.cell(left.min(right), row)..self.layout.cell(right, row)) {
                    wanted = visit(entry & PIECE, &self.pieces[(entry & PIECE) as usize]);
                }
            }
            seen = span;
            if wanted < t + step { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
    }

    pub(super) fn memory(&self) -> usize {
        size_of_val(&self.pieces[..]) + size_of_val(&self.starts[..]) + size_of_val(&self.entries[..])
    }

    pub(super) fn write(&self, out: &mut impl Sink) {
        out.vec2(self.layout.origin);
        out.f32(self.layout.cells_per_unit);
        out.u32(self.layout.columns);
        out.u32(self.layout.rows);
        // A piece is known by its first corner, which rises in the order of adding.
        out.list(&self.pieces, |out, piece| out.u32(piece.first_corner));
        out.list(&self.starts, |out, &start| out.u32(start));
        out.list(&self.entries, |out, &entry| out.u32(entry & PIECE));
    }

    pub(super) fn read(from: &mut Reader<'_>, unsorted: &[Piece]) -> Result<Self> {
        const DAMAGED: Error = Error::BadData("the index of the statics is damaged");
        let layout =
            Layout { origin: from.vec2()?, cells_per_unit: from.f32()?, columns: from.u32()?, rows: from.u32()? };
        let find = |first_corner: u32| {
            let index = unsorted.binary_search_by_key(&first_corner, |piece| piece.first_corner);
            index.map(|index| unsorted[index]).map_err(|_| DAMAGED)
        };
        let pieces = from.list(|from| find(from.u32()?))?;
        let (starts, entries) = (from.u32_list()?, from.u32_list()?);
        let sound = layout.origin.length().is_finite()
            && layout.cells_per_unit > 0.0
            && layout.cells_per_unit.is_finite()
            && [layout.columns, layout.rows].iter().all(|side| (1..=MAX_SIDE).contains(side))
            && pieces.len() == unsorted.len()
            && starts.len() == layout.cell_count() + 1
            && starts.is_sorted()
            && starts.last() == Some(&(entries.len() as u32))
            && entries.iter().all(|&entry| (entry as usize) < pieces.len());
        if sound { Ok(Self { layout, pieces, starts, entries }.flagged()) } else { Err(DAMAGED) }
    }

    /// Puts back the entries' flags, which are not stored.
    fn flagged(mut self) -> Self {
        let spans: Vec<Span> = self.pieces.iter().map(|piece| self.layout.span(&piece.bounds)).collect();
        for row in 0..self.layout.rows as u16 {
            for column in 0..self.layout.columns as u16 {
                let cell = self.layout.cell(column, row);
                for entry in &mut self.entries[self.starts[cell] as usize..self.starts[cell + 1] as usize] {
                    *entry |= spans[*entry as usize].flags(column, row);
                }
            }
        }
        self
    }
}
