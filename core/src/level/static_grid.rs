//! The uniform grid that finds statics: one contiguous index, built by counting and then filling.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::{ControlFlow, Range};

use super::Piece;
use crate::codec::{Reader, Sink};
use crate::error::{Error, Result};
use crate::math::{Aabb, DVec, Vec2, sqrt};

/// The index may hold this many entries for each piece, and a few thousand more. Cells grow until it does.
const ENTRIES_PER_PIECE: u64 = 8;
const SPARE_ENTRIES: u64 = 4096;
/// How many pieces decide the grid's layout.
const SAMPLES: usize = 256;
/// The most columns or rows, so that a cell's number along either axis fits 16 bits.
const MAX_SIDE: u32 = 1 << 15;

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
    fn column(&self, x: f32) -> u16 {
        (((x - self.origin.x) * self.cells_per_unit) as u16).min(self.columns as u16 - 1)
    }

    #[inline]
    fn row(&self, y: f32) -> u16 {
        (((y - self.origin.y) * self.cells_per_unit) as u16).min(self.rows as u16 - 1)
    }

    #[inline]
    fn span(&self, area: &Aabb) -> Span {
        let (left, right) = (self.column(area.min.x), self.column(area.max.x));
        Span { left, top: self.row(area.min.y), right, bottom: self.row(area.max.y) }
    }

    #[inline]
    fn cell(&self, column: u16, row: u16) -> usize {
        usize::from(row) * self.columns as usize + usize::from(column)
    }

    /// The cells of a span, as one range for each row.
    #[inline]
    fn runs(self, span: Span) -> impl Iterator<Item = Range<usize>> {
        (span.top..span.bottom + 1).map(move |row| self.cell(span.left, row)..self.cell(span.right, row) + 1)
    }

    fn cell_count(&self) -> usize {
        self.columns as usize * self.rows as usize
    }
}

/// Turns counts into the running totals that include them.
fn accumulate(counts: &mut [u32]) {
    let mut total = 0;
    for count in counts {
        total += *count;
        *count = total;
    }
}

impl StaticGrid {
    pub(super) fn new(unsorted: &[Piece]) -> Self {
        let mut coarseness = 1.0;
        let (layout, spans, entry_count) = loop {
            let layout = Layout::fit(unsorted, coarseness);
            let spans: Vec<Span> = unsorted.iter().map(|piece| layout.span(&piece.bounds)).collect();
            let cells = |span: &Span| u64::from(span.right - span.left + 1) * u64::from(span.bottom - span.top + 1);
            let entry_count: u64 = spans.iter().map(cells).sum();
            if entry_count <= ENTRIES_PER_PIECE * unsorted.len() as u64 + SPARE_ENTRIES {
                break (layout, spans, entry_count as usize);
            }
            coarseness *= 2.0;
        };

        // Both passes count, total the counts, and then fill from the back, which leaves each cell's start behind.
        let mut starts = vec![0; layout.cell_count() + 1];
        spans.iter().for_each(|span| starts[layout.cell(span.left, span.top)] += 1);
        accumulate(&mut starts);
        let mut order = vec![0u32; unsorted.len()];
        for (index, span) in spans.iter().enumerate().rev() {
            let start = &mut starts[layout.cell(span.left, span.top)];
            *start -= 1;
            order[*start as usize] = index as u32;
        }
        let spans: Vec<Span> = order.iter().map(|&index| spans[index as usize]).collect();

        starts.fill(0);
        for run in spans.iter().flat_map(|&span| layout.runs(span)) {
            starts[run].iter_mut().for_each(|count| *count += 1);
        }
        accumulate(&mut starts);
        let mut entries = vec![0; entry_count];
        for (index, &span) in spans.iter().enumerate().rev() {
            for run in layout.runs(span) {
                for start in &mut starts[run] {
                    *start -= 1;
                    entries[*start as usize] = index as u32;
                }
            }
        }
        Self { layout, pieces: order.iter().map(|&index| unsorted[index as usize]).collect(), starts, entries }
    }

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
                let cell = layout.cell(column, row);
                for &index in self.listed(cell..cell + 1) {
                    let piece = &self.pieces[index as usize];
                    // Of the cells that list the piece, only the top-left one within the area reports it.
                    if piece.bounds.meets(area)
                        && (column == span.left || column == layout.column(piece.bounds.min.x))
                        && (row == span.top || row == layout.row(piece.bounds.min.y))
                    {
                        visit(index, piece);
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
                for &index in self.listed(self.layout.cell(left.min(right), row)..self.layout.cell(right, row)) {
                    wanted = visit(index, &self.pieces[index as usize]);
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
        out.list(&self.entries, |out, &entry| out.u32(entry));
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
        if sound { Ok(Self { layout, pieces, starts, entries }) } else { Err(DAMAGED) }
    }
}
