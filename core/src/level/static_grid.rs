//! The uniform grid that finds statics: one contiguous index, built by counting and then filling.

mod beam;
mod build;
mod layout;
mod reach;
mod shortlist;

use alloc::vec::Vec;
use core::ops::{ControlFlow, Range};

pub(crate) use beam::Beam;
use layout::{Footprint, LEAST_CELL, Layout, MAX_SIDE, Span};
pub(crate) use reach::{AreaReach, RayReach};
pub(crate) use shortlist::{Candidates, Shortlist};

use super::Piece;
use crate::bvh::Bvh;
use crate::codec::{Reader, Sink};
use crate::error::{Error, Result};
use crate::limits::MAX_COORDINATE;
use crate::math::{Aabb, DVec, Vec2};

/// How many entries a [`Shortlist`] tests at once.
const LANES: usize = 8;

/// A cell that lists more pieces than this has a tree of them. Cells cannot be made finer than the pieces are long, so
/// many slivers side by side, such as the teeth of a comb, share one.
const MOST_SCANNED: usize = 64;

/// An entry is a piece's index, and flags for a cell past the piece's first column or row. They let a search of several
/// cells report each piece once.
const PIECE: u32 = LATER_ROW - 1;
const LATER_COLUMN: u32 = 1 << 31;
const LATER_ROW: u32 = 1 << 30;

/// The index of a level's statics. Its outermost cells reach to infinity, so a few distant shapes cannot stretch it.
#[derive(Clone, Debug)]
pub struct StaticGrid {
    layout: Layout,
    /// In the order of adding.
    pieces: Vec<Piece>,
    /// Where each cell's part of `entries` starts, and one more for the end.
    starts: Vec<u32>,
    /// For each cell in turn, the pieces that meet it. Then [`LANES`] spare ones, so that no read runs off the end.
    entries: Vec<u32>,
    /// That of each entry's piece, so that a search need not fetch the pieces that it passes by.
    footprints: Vec<Footprint>,
    /// The cells that list more than [`MOST_SCANNED`], in order, each with a tree of its entries.
    overloaded: Vec<(usize, Bvh<Aabb>)>,
}

impl Span {
    /// The flags of one of its cells.
    #[inline]
    fn flags(&self, column: u32, row: u32) -> u32 {
        (u32::from(column > self.left) * LATER_COLUMN) | (u32::from(row > self.top) * LATER_ROW)
    }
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

    /// Visits the entries of a cell that is overloaded whose pieces' bounds meet `area`.
    #[cold]
    fn visit_overloaded(&self, cell: usize, area: &Aabb, visit: &mut dyn FnMut(u32)) {
        self.tree(cell).visit(|bounds| bounds.meets(area), visit);
    }

    fn tree(&self, overloaded_cell: usize) -> &Bvh<Aabb> {
        &self.overloaded[self.overloaded.partition_point(|(cell, _)| *cell < overloaded_cell)].1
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
                let listed = self.listed(cell..cell + 1);
                if listed.len() > MOST_SCANNED {
                    self.visit_overloaded(cell, area, &mut |entry| {
                        if entry & repeats == 0 {
                            visit(entry & PIECE, &self.pieces[(entry & PIECE) as usize]);
                        }
                    });
                    continue;
                }
                for &entry in listed {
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
        let most_legs = f64::from(self.layout.columns + self.layout.rows - 1);
        let legs = (by.longest() * f64::from(self.layout.cells_per_unit)).min(most_legs) as u32 + 1;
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
                let cells = self.layout.cell(left.min(right), row)..self.layout.cell(right, row);
                if self.listed(cells.clone()).len() > MOST_SCANNED {
                    self.visit_ray_in_crowd(cells, &Beam::new(from, by, margin.x), &mut wanted, &mut visit);
                    continue;
                }
                for &entry in self.listed(cells) {
                    wanted = visit(entry & PIECE, &self.pieces[(entry & PIECE) as usize]);
                }
            }
            seen = span;
            if wanted < t + step { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
    }

    /// Part of [`visit_ray`](Self::visit_ray), for a run of cells of which some may be overloaded.
    #[cold]
    fn visit_ray_in_crowd(
        &self,
        cells: Range<usize>,
        beam: &Beam,
        wanted: &mut f64,
        visit: &mut dyn FnMut(u32, &Piece) -> f64,
    ) {
        let mut visit = |entry: u32| visit(entry & PIECE, &self.pieces[(entry & PIECE) as usize]);
        for cell in cells {
            match self.listed(cell..cell + 1) {
                listed if listed.len() <= MOST_SCANNED => listed.iter().for_each(|&entry| *wanted = visit(entry)),
                _ => self.tree(cell).visit_along(wanted, |bounds| beam.reaches(bounds, 1.0), &mut visit),
            }
        }
    }

    /// Gives each overloaded cell its tree.
    fn with_trees(mut self) -> Self {
        let item = |&entry: &u32| (self.pieces[(entry & PIECE) as usize].bounds, entry);
        let cells = self.loads().enumerate().filter(|&(_, load)| load as usize > MOST_SCANNED);
        self.overloaded =
            cells.map(|(cell, _)| (cell, Bvh::new(self.listed(cell..cell + 1).iter().map(item)))).collect();
        self
    }

    pub(super) fn memory(&self) -> usize {
        self.overloaded.iter().map(|(_, tree)| tree.memory()).sum::<usize>()
            + size_of_val(&self.pieces[..])
            + size_of_val(&self.starts[..])
            + size_of_val(&self.entries[..])
            + size_of_val(&self.footprints[..])
    }

    pub(super) fn write(&self, out: &mut impl Sink) {
        out.vec2(self.layout.origin);
        out.f32(self.layout.cells_per_unit);
        out.u32(self.layout.columns);
        out.u32(self.layout.rows);
        out.list(&self.starts, |out, &start| out.u32(start));
        out.list(&self.entries[..self.entries.len() - LANES], |out, &entry| out.u32(entry & PIECE));
    }

    pub(super) fn read(from: &mut Reader<'_>, mut pieces: Vec<Piece>) -> Result<Self> {
        const DAMAGED: Error = Error::BadData("the index of the statics is damaged");
        let (origin, cells_per_unit, columns, rows) = (from.vec2()?, from.f32()?, from.u32()?, from.u32()?);
        let (starts, entries) = (from.u32_list()?, from.u32_list()?);
        let sound = [origin.x, origin.y].iter().all(|along| along.abs() <= 16.0 * MAX_COORDINATE)
            && cells_per_unit > 0.0
            && cells_per_unit <= 1.0 / LEAST_CELL
            && [columns, rows].iter().all(|side| (1..=MAX_SIDE).contains(side))
            && starts.len() == columns as usize * rows as usize + 1
            && starts.is_sorted()
            && starts.last() == Some(&(entries.len() as u32))
            && entries.iter().all(|&entry| (entry as usize) < pieces.len());
        if !sound {
            return Err(DAMAGED);
        }
        pieces.shrink_to_fit();
        Ok(Self::restored(Layout::new(origin, cells_per_unit, columns, rows), pieces, starts, entries))
    }

    /// Puts back what is not stored: the entries' flags and footprints, the spare entries and the trees.
    fn restored(layout: Layout, pieces: Vec<Piece>, starts: Vec<u32>, mut entries: Vec<u32>) -> Self {
        let mut footprints = alloc::vec![[0; 2]; entries.len() + LANES];
        for (cell, listed) in (0..).zip(starts.windows(2)) {
            for place in listed[0] as usize..listed[1] as usize {
                footprints[place] = layout.footprint(&pieces[entries[place] as usize].bounds);
                entries[place] |= layout.span_of(footprints[place]).flags(cell % layout.columns, cell / layout.columns);
            }
        }
        entries.reserve_exact(LANES);
        entries.extend([0; LANES]);
        Self { layout, pieces, starts, entries, footprints, overloaded: Vec::new() }.with_trees()
    }
}
