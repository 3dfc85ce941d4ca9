//! Builds the index by counting and then filling, with as few branches as it can: they would be guessed wrongly.

use alloc::vec;
use alloc::vec::Vec;

use super::layout::{Footprint, Layout};
use super::{LANES, LATER_COLUMN, LATER_ROW, PIECE, StaticGrid};
use crate::level::Piece;

/// The index may hold this many entries for each piece, and a few thousand more. Cells grow until it does.
const ENTRIES_PER_PIECE: u64 = 8;
const SPARE_ENTRIES: u64 = 4096;

impl StaticGrid {
    pub(in crate::level) fn new(mut pieces: Vec<Piece>) -> Self {
        pieces.shrink_to_fit();
        let (layout, own_footprints, entry_count) = choose_layout(&pieces);

        // Filling from the back of each cell's total leaves its start behind.
        let mut starts = vec![0; layout.cell_count() + 1];
        for &footprint in &own_footprints {
            layout.visit_cells(footprint, |cell, _, new| starts[cell] += new);
        }
        accumulate(&mut starts);
        let mut entries = vec![0; entry_count + LANES];
        for (index, &footprint) in own_footprints.iter().enumerate().rev() {
            layout.visit_cells(footprint, |cell, flags, new| {
                let place = starts[cell] - new;
                (starts[cell], entries[place as usize]) = (place, index as u32 | flags);
            });
        }
        let footprint = |entry: &u32| own_footprints.get((entry & PIECE) as usize).copied().unwrap_or_default();
        let footprints = entries.iter().map(footprint).collect();
        Self { layout, pieces, starts, entries, footprints, overloaded: Vec::new() }.with_trees()
    }
}

/// The finest layout whose index is not too large, each piece's footprint in it, and how many cells those meet in all.
fn choose_layout(pieces: &[Piece]) -> (Layout, Vec<Footprint>, usize) {
    let mut coarseness = 1.0;
    loop {
        let layout = Layout::fit(pieces, coarseness);
        let footprints: Vec<Footprint> = pieces.iter().map(|piece| layout.footprint(&piece.bounds)).collect();
        let cells = |block: Block| u64::from((block.more_columns + 1) * (block.more_rows + 1));
        let entry_count: u64 = footprints.iter().map(|&footprint| cells(layout.block(footprint))).sum();
        if entry_count <= ENTRIES_PER_PIECE * pieces.len() as u64 + SPARE_ENTRIES {
            return (layout, footprints, entry_count as usize);
        }
        coarseness *= 2.0;
    }
}

/// The cells that a footprint meets.
struct Block {
    first: usize,
    more_columns: u32,
    more_rows: u32,
}

impl Layout {
    #[inline(always)]
    fn block(&self, footprint: Footprint) -> Block {
        // Both halves are shifted at once, and what crosses from one to the other is masked off.
        let [min, max] = footprint.map(|steps| steps >> self.fineness & (0xffff_0000 | 0x7fff >> self.fineness));
        Block {
            first: self.cell(min & 0xffff, min >> 16),
            more_columns: (max - min) & 0xffff,
            more_rows: (max - min) >> 16,
        }
    }

    /// Visits each cell of a footprint with its flags and 1. So that those of up to two by two cells all take one path,
    /// their cells may be visited again with the same flags and 0.
    #[inline(always)]
    fn visit_cells(&self, footprint: Footprint, mut visit: impl FnMut(usize, u32, u32)) {
        let Block { first, more_columns, more_rows } = self.block(footprint);
        let mut visit = |column: u32, row: u32, new| {
            visit(first + self.cell(column, row), column.min(1) * LATER_COLUMN + row.min(1) * LATER_ROW, new);
        };
        if more_columns | more_rows <= 1 {
            let (column, row) = (more_columns & 1, more_rows & 1);
            visit(0, 0, 1);
            visit(column, 0, column);
            visit(0, row, row);
            return visit(column, row, column & row);
        }
        (0..more_rows + 1).for_each(|row| (0..more_columns + 1).for_each(|column| visit(column, row, 1)));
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
