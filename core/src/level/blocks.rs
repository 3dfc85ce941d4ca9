//! Which square blocks of a tile grid hold anything, so that long lines can skip empty space.

use alloc::boxed::Box;
use alloc::vec::Vec;

use once_cell::race::OnceBox;

use super::TileGrid;
use super::bits::first_set;

/// The cells along a block's side.
pub(super) const SIDE: u32 = 8;

/// A bit for each block, row by row, as far as the last that is set.
#[derive(Clone, Debug, Default)]
pub(super) struct Blocks(Vec<u64>);

impl Blocks {
    /// How many columns and rows of blocks a grid has.
    #[inline]
    pub fn counts(grid: &TileGrid) -> [u32; 2] {
        [grid.columns().div_ceil(SIDE), grid.rows().div_ceil(SIDE)]
    }

    #[inline]
    pub fn bit(grid: &TileGrid, [column, row]: [i32; 2]) -> u64 {
        row as u64 * u64::from(Self::counts(grid)[0]) + column as u64
    }

    #[inline]
    pub fn word(&self, index: usize) -> u64 {
        self.0.get(index).copied().unwrap_or(0)
    }

    /// Marks the block that holds a cell of the grid.
    pub fn mark(&mut self, grid: &TileGrid, cell: [i32; 2]) {
        let bit = Self::bit(grid, cell.map(|along| along / SIDE as i32));
        let word = (bit / 64) as usize;
        if self.0.len() <= word {
            self.0.resize(word + 1, 0);
        }
        self.0[word] |= 1 << 63 >> (bit % 64);
    }

    pub fn memory(&self) -> usize {
        size_of_val(&self.0[..])
    }

    fn of(grid: &TileGrid) -> Self {
        let mut blocks = Self::default();
        for row in 0..grid.rows() as i32 {
            let (mut left, last) = (0, grid.columns() as i32 - 1);
            while left <= last
                && let Some(bit) = first_set(|word| grid.words()[word], grid.bits(row, [left, last]))
            {
                let column = grid.column_of(row, bit);
                blocks.mark(grid, [column, row]);
                left = (column | (SIDE as i32 - 1)) + 1;
            }
        }
        blocks
    }
}

/// A grid's [`Blocks`], worked out for the first long line so that loading a level need not look at its cells.
///
/// Only a level's grid is traced, and that never changes. A copy may, so it starts afresh.
#[derive(Debug, Default)]
pub(super) struct LazyBlocks(OnceBox<Blocks>);

impl LazyBlocks {
    #[inline]
    pub fn get(&self, grid: &TileGrid) -> &Blocks {
        self.0.get_or_init(|| Box::new(Blocks::of(grid)))
    }

    pub fn memory(&self) -> usize {
        self.0.get().map_or(0, Blocks::memory)
    }
}

impl Clone for LazyBlocks {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for LazyBlocks {
    /// They follow from the cells, so they never tell two grids apart.
    fn eq(&self, _: &Self) -> bool {
        true
    }
}
