//! Reads a small square of cells into bits.

use super::{TileKind, Tiles};
use crate::surface::Role;

/// A window is at most this many cells each way.
pub(crate) const WINDOW_SIDE: i32 = 8;
/// Most windows are this small. Reading at least so much makes the loops' ends easy to predict.
const USUAL_SIDE: i32 = 3;

/// What a kind is to a [`Window`]. Each flag leads a byte, so that shifting it names a column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Class {
    layer: u32,
    flag: u32,
}

impl Class {
    const FULL: u32 = 1;
    const TRIGGER: u32 = 1 << 8;
    const OTHER: u32 = 1 << 16;

    pub fn of(kind: &TileKind) -> Self {
        let flag = match kind.role {
            Role::Trigger => Self::TRIGGER,
            Role::Solid if kind.outline.is_none() => Self::FULL,
            _ => Self::OTHER,
        };
        Self { layer: kind.layer, flag }
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Window {
    /// The cells that are solid and full. One byte for each row, with the first column in its lowest bit.
    pub full: u64,
    pub has_triggers: bool,
    /// Whether any cell blocks in another way.
    pub has_others: bool,
}

impl Tiles<'_> {
    /// The cells from `first` to `last` that are on these layers. They must fit in a window.
    #[inline]
    pub fn window(&self, first: [i32; 2], last: [i32; 2], mask: u32) -> Window {
        let (grid, [columns, rows]) = (self.grid, [last[0] - first[0] + 1, last[1] - first[1] + 1]);
        let flag = |kind: usize| {
            let Class { layer, flag } = grid.classes()[kind];
            if layer & mask == 0 { 0 } else { flag }
        };
        let (mut full, mut flags) = (0, 0);
        let mut add = |row: i32, row_flags: u32| {
            full |= u64::from(row_flags as u8) << (row * WINDOW_SIDE);
            flags |= row_flags;
        };
        if first[0] >= 0 && first[1] >= 0 && last[0] < grid.columns() as i32 && last[1] < grid.rows() as i32 {
            let width = grid.bits_per_cell();
            let kept = u64::MAX << (64 - columns as u32 * width);
            for row in 0..rows.max(USUAL_SIDE) {
                // A row past the last reads that again, and so adds nothing.
                let row = row.min(rows - 1);
                let (mut cells, mut row_flags) = (self.cells_from([first[0], first[1] + row]) & kept, 0);
                for column in 0..columns.max(USUAL_SIDE) {
                    row_flags |= flag((cells >> (64 - width)) as usize) << column;
                    cells <<= width;
                }
                add(row, row_flags);
            }
        } else {
            self.visit_cells(first, last, |[column, row], kind| {
                add(row - first[1], flag(kind.into()) << (column - first[0]))
            });
        }
        Window { full, has_triggers: flags & (Class::TRIGGER * 0xff) != 0, has_others: flags >= Class::OTHER }
    }

    /// The 64 bits that start with a cell of the grid.
    #[inline]
    fn cells_from(&self, cell: [i32; 2]) -> u64 {
        let bit = self.grid.index_of(cell) << self.grid.shift();
        let word = (bit / 64) as usize;
        let next = (word + 1).min(self.grid.words().len() - 1);
        ((u128::from(self.word(word)) << 64 | u128::from(self.word(next))) << (bit % 64) >> 64) as u64
    }
}
