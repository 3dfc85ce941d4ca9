//! Which square blocks of a tile grid hold anything, so that long lines can skip empty space.

use alloc::boxed::Box;
use alloc::vec::Vec;

use once_cell::race::OnceBox;

use super::bits::{first_set, pair_at};
use super::line::{Line, Packing, Rows};
use super::{TileGrid, Tiles};

/// The cells along a block's side.
const SIDE: u32 = 8;
/// A line that spans more cells than this looks at blocks first.
const LONG: i32 = 24;
const ALL_ROWS: [i32; 2] = [0, i32::MAX];

/// A bit for each block, row by row. It may end after the last that is set.
#[derive(Clone, Debug, Default)]
pub(super) struct Blocks(Vec<u64>);

impl Blocks {
    /// How many columns and rows of blocks a grid has.
    #[inline]
    fn counts(grid: &TileGrid) -> [u32; 2] {
        [grid.columns().div_ceil(SIDE), grid.rows().div_ceil(SIDE)]
    }

    #[inline]
    fn bit(grid: &TileGrid, [column, row]: [i32; 2]) -> u64 {
        row as u64 * u64::from(Self::counts(grid)[0]) + column as u64
    }

    #[inline]
    fn word(&self, index: usize) -> u64 {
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
        // A scan reads two words at a time, and must look into a row for which it finds none.
        let [columns, rows] = Self::counts(grid).map(u64::from);
        let mut blocks = Self(alloc::vec![0; (columns * rows / 64) as usize + 2]);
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

/// The rows of blocks in which a line passes one that holds something, in order, as top and bottom rows of cells.
pub(super) struct Bands<'a> {
    /// Among the blocks.
    line: Line,
    rows: Rows,
    tiles: Tiles<'a>,
}

impl<'a> Bands<'a> {
    /// A line too short to gain by skipping has no bands, and is given all its rows instead.
    #[inline(always)]
    pub fn along(line: &Line, &tiles: &Tiles<'a>) -> (Self, Rows) {
        if tiles.grid.words().is_empty() {
            (Self { line: *line, rows: Rows::NONE, tiles }, Rows::NONE)
        } else if line.extent() <= LONG {
            (Self { line: *line, rows: Rows::NONE, tiles }, line.rows(ALL_ROWS))
        } else {
            let line = line.coarse(SIDE.ilog2());
            (Self { line, rows: line.rows(ALL_ROWS), tiles }, Rows::NONE)
        }
    }

    #[inline(always)]
    pub fn next(&mut self) -> Option<[i32; 2]> {
        let Self { line, rows, tiles } = self;
        if rows.is_empty() {
            return None;
        }
        let (original, edited) = (&tiles.grid.blocks().0[..], tiles.edits.blocks());
        let packing = Packing { columns: Blocks::counts(tiles.grid)[0], shift: 0 };
        let with_edits = |index, [high, low]: [u64; 2]| [high | edited.word(index), low | edited.word(index + 1)];
        let band = if edited.0.is_empty() {
            line.scan(rows, packing, |index| pair_at(original, index))
        } else {
            line.scan(rows, packing, |index| pair_at(original, index).map(|words| with_edits(index, words)))
        };
        band.map(|band| [band * SIDE as i32, (band + 1) * SIDE as i32 - 1])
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
