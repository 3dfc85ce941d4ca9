//! Builds the index by counting and then filling, with as few branches as it can: they would be guessed wrongly.

use alloc::vec;
use alloc::vec::Vec;

use super::{LATER_COLUMN, LATER_ROW, Layout, Span, StaticGrid};
use crate::level::Piece;

/// The index may hold this many entries for each piece, and a few thousand more. Cells grow until it does.
const ENTRIES_PER_PIECE: u64 = 8;
const SPARE_ENTRIES: u64 = 4096;

impl StaticGrid {
    pub(in crate::level) fn new(unsorted: &[Piece]) -> Self {
        let (layout, spans, entry_count) = choose_layout(unsorted);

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

        starts.fill(0);
        for &span in &spans {
            layout.visit_cells(span, |cell, _, counts| starts[cell] += u32::from(counts));
        }
        accumulate(&mut starts);
        let mut entries = vec![0; entry_count + 1];
        for (index, &original) in order.iter().enumerate().rev() {
            layout.visit_cells(spans[original as usize], |cell, flags, counts| {
                starts[cell] -= u32::from(counts);
                entries[if counts { starts[cell] as usize } else { entry_count }] = index as u32 | flags;
            });
        }
        entries.pop();
        Self { layout, pieces: order.iter().map(|&index| unsorted[index as usize]).collect(), starts, entries }
    }
}

/// The finest layout whose index is not too large, each piece's cells in it, and how many those are in all.
fn choose_layout(pieces: &[Piece]) -> (Layout, Vec<Span>, usize) {
    let mut coarseness = 1.0;
    loop {
        let layout = Layout::fit(pieces, coarseness);
        let spans: Vec<Span> = pieces.iter().map(|piece| layout.span(&piece.bounds)).collect();
        let cells = |span: &Span| u64::from(span.right - span.left + 1) * u64::from(span.bottom - span.top + 1);
        let entry_count: u64 = spans.iter().map(cells).sum();
        if entry_count <= ENTRIES_PER_PIECE * pieces.len() as u64 + SPARE_ENTRIES {
            return (layout, spans, entry_count as usize);
        }
        coarseness *= 2.0;
    }
}

impl Layout {
    /// Visits each cell of a span with its flags and `true`. So that spans of up to two by two cells all take one path,
    /// their cells may be visited again with `false`.
    #[inline]
    fn visit_cells(&self, span: Span, mut visit: impl FnMut(usize, u32, bool)) {
        let Span { left, top, right, bottom } = span;
        if (right - left) | (bottom - top) <= 1 {
            let (wide, tall) = (right > left, bottom > top);
            visit(self.cell(left, top), 0, true);
            visit(self.cell(right, top), LATER_COLUMN, wide);
            visit(self.cell(left, bottom), LATER_ROW, tall);
            return visit(self.cell(right, bottom), LATER_COLUMN | LATER_ROW, wide & tall);
        }
        for row in top..bottom + 1 {
            (left..right + 1).for_each(|column| visit(self.cell(column, row), span.flags(column, row), true));
        }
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
