//! The rough search for the tiles near a line: by rows of blocks, then by rows, then along a row.

use core::hint::select_unpredictable;

use super::Tiles;
use super::bits::pair_at;
use super::blocks::Bands;
use super::line::{Line, Packing, Rows};
use super::trace::SAME_TIME;
use crate::math::DVec;

/// How far from a line, in cells, a cell may be that the exact test finds it to cross.
#[inline(always)]
pub(super) fn margin(start: DVec, by: DVec) -> f64 {
    10.0 * SAME_TIME * (1.0 + start.longest() + by.longest())
}

/// Gives each cell that is not empty and that a line may touch, with its kind, in order.
pub(super) struct NearLine<'a> {
    tiles: Tiles<'a>,
    line: Line,
    leftward: bool,
    bands: Bands<'a>,
    /// What is left of the present band, and of the present row in it.
    rows: Rows,
    row: i32,
    columns: [i32; 2],
}

impl<'a> NearLine<'a> {
    /// The line is in units of cells.
    #[inline(always)]
    pub fn new(&tiles: &Tiles<'a>, start: DVec, by: DVec) -> Self {
        let line = Line::new(start, by, margin(start, by), [tiles.grid.columns(), tiles.grid.rows()]);
        let (bands, rows) = Bands::along(&line, &tiles);
        Self { tiles, line, leftward: by.x < 0.0, bands, rows, row: 0, columns: [1, 0] }
    }

    #[inline(always)]
    pub fn next(&mut self) -> Option<([i32; 2], u8)> {
        loop {
            while self.columns[0] > self.columns[1] {
                match self.next_row() {
                    Some(row) => (self.row, self.columns) = (row, self.line.columns(row)),
                    None => self.rows = self.line.rows(self.bands.next()?),
                }
            }
            if let Some(found) = self.take_from_row() {
                return Some(found);
            }
        }
    }

    #[inline(always)]
    fn next_row(&mut self) -> Option<i32> {
        let Self { tiles, line, rows, .. } = self;
        let (words, packing) =
            (tiles.grid.words(), Packing { columns: tiles.grid.columns(), shift: tiles.grid.shift() });
        if tiles.edits.is_empty() {
            line.scan(rows, packing, |index| pair_at(words, index))
        } else {
            line.scan(rows, packing, |index| pair_at(words, index).map(|_| [tiles.word(index), tiles.word(index + 1)]))
        }
    }

    /// Takes columns from the near end of the row: a word's worth, or as far as the first that is not empty.
    #[inline(always)]
    fn take_from_row(&mut self) -> Option<([i32; 2], u8)> {
        let (grid, [left, right], leftward) = (self.tiles.grid, self.columns, self.leftward);
        let (shift, count) = (grid.shift(), (right - left + 1).min(64 >> grid.shift()));
        let first = select_unpredictable(leftward, right - count + 1, left);
        let cells = self.tiles.bits_from(grid.index_of([first, self.row]) << shift, (count as u32) << shift);
        if cells == 0 {
            self.columns = if leftward { [left, right - count] } else { [left + count, right] };
            return None;
        }
        let skipped = select_unpredictable(leftward, 63 - cells.trailing_zeros(), cells.leading_zeros()) >> shift;
        let column = first + skipped as i32;
        self.columns =
            [select_unpredictable(leftward, left, column + 1), select_unpredictable(leftward, column - 1, right)];
        Some(([column, self.row], (cells << (skipped << shift) >> (64 - grid.bits_per_cell())) as u8))
    }
}
