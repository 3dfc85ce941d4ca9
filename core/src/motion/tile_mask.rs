//! The cells round a move, read once into a bitmask of 64.

use crate::level::WINDOW_SIDE;
use crate::math::{DVec, Rect};
use crate::scene::Scene;

const EVERY_ROW: u64 = 0x0101_0101_0101_0101;

/// Positions are relative to the mask's top-left corner, and axis 0 is x.
#[derive(Default)]
pub(super) struct TileMask {
    pub first_cell: [i32; 2],
    pub corner: DVec,
    pub cell: [f64; 2],
    cells_per_unit: [f64; 2],
    /// One byte for each row.
    pub solid: u64,
    pub has_triggers: bool,
}

impl TileMask {
    /// Gives nothing if the area is too large, or has any tile on these layers that blocks and is not full and solid.
    #[inline(always)]
    pub fn read(scene: &Scene<'_>, Rect { min, max }: Rect, layers: u32) -> Option<Self> {
        let Some(tiles) = scene.tiles else { return Some(Self::default()) };
        let (window, lattice) = (tiles.window(min, max, layers)?, tiles.grid.lattice());
        let [cell, cells_per_unit] = [lattice.size, lattice.cells_per_unit].map(|both| [both.x, both.y]);
        let (first_cell, solid, has_triggers) = (window.first_cell, window.full, window.has_triggers());
        let corner = tiles.grid.corner_of(first_cell);
        (!window.has_others()).then_some(Self { first_cell, corner, cell, cells_per_unit, solid, has_triggers })
    }

    /// Whether the solid cells in the area that was read are whole rows and columns of it, so that no corner sticks out.
    #[inline(always)]
    pub fn has_only_walls(&self, area: Rect) -> bool {
        let Rect { min, max } = area.shifted(-self.corner);
        let open = self.band(0, min.x, max.x) & self.band(1, min.y, max.y) & !self.solid;
        let (first_row, last_row) =
            (open.trailing_zeros() as i32 / WINDOW_SIDE, (63 - open.leading_zeros() as i32) / WINDOW_SIDE);
        let columns = (open >> (first_row * WINDOW_SIDE % 64) & 0xff) * EVERY_ROW;
        open == columns & Self::lines(1, first_row, last_row)
    }

    #[inline(always)]
    pub fn is_one_row(&self) -> bool {
        (self.solid.trailing_zeros() ^ (63 - self.solid.leading_zeros())) < WINDOW_SIDE as u32
    }

    #[inline]
    pub fn index(&self, axis: usize, along: f64) -> i32 {
        (along * self.cells_per_unit[axis]) as i32
    }

    /// The bits of the columns or rows from `first` to `last`.
    #[inline]
    pub fn lines(axis: usize, first: i32, last: i32) -> u64 {
        let (first, last) = (first as u32 % 8, last as u32 % 8);
        match axis {
            0 => (u64::from(u8::MAX << first & u8::MAX >> (7 - last))) * EVERY_ROW,
            _ => u64::MAX << (8 * first) & u64::MAX >> (56 - 8 * last),
        }
    }

    #[inline]
    pub fn band(&self, axis: usize, from: f64, to: f64) -> u64 {
        Self::lines(axis, self.index(axis, from), self.index(axis, to))
    }

    /// Of some `cells` along `axis`, the one whose middle is nearest to a place: its line, and its cell in the grid.
    pub fn nearest(&self, cells: u64, axis: usize, place: f64) -> Option<(i32, [i32; 2])> {
        let off_middle = |line: &i32| ((f64::from(*line) + 0.5) * self.cell[axis] - place).abs();
        let lines = (0..WINDOW_SIDE).filter(|&line| cells & Self::lines(axis, line, line) != 0);
        let line = lines.min_by(|a, b| off_middle(a).total_cmp(&off_middle(b)))?;
        let bit = (cells & Self::lines(axis, line, line)).trailing_zeros() as i32;
        Some((line, [self.first_cell[0] + bit % WINDOW_SIDE, self.first_cell[1] + bit / WINDOW_SIDE]))
    }
}
