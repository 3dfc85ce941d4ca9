//! The cells round a move, read once into a bitmask of 64.

use crate::level::WINDOW_SIDE;
use crate::math::{Aabb, DVec};
use crate::scene::Scene;
use crate::surface::Role;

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
    /// Gives nothing if the area is too large, or holds anything blocking on these layers but full solid tiles.
    #[inline(always)]
    pub fn read(scene: &Scene<'_>, min: DVec, max: DVec, layers: u32, meets_solids: bool) -> Option<Self> {
        let (mut mask, mut plain) = (Self::default(), true);
        if let Some(tiles) = scene.tiles {
            let (window, lattice) = (tiles.window(min, max, layers)?, tiles.grid.lattice());
            (mask.solid, mask.has_triggers, plain) = (window.full, window.has_triggers(), !window.has_others());
            (mask.first_cell, mask.corner) = (window.first_cell, tiles.grid.corner_of(window.first_cell));
            [mask.cell, mask.cells_per_unit] = [lattice.size, lattice.cells_per_unit].map(|both| [both.x, both.y]);
        }
        if scene.has_statics() || (meets_solids && scene.bodies.has_solids()) {
            let role = firmest(scene, &Aabb::rounded(min, max), layers, meets_solids);
            (mask.has_triggers, plain) = (mask.has_triggers | role.is_some(), plain & (role != Some(Role::Solid)));
        }
        plain.then_some(mask)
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
            0 => (u64::from(u8::MAX << first & u8::MAX >> (7 - last))) * 0x0101_0101_0101_0101,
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

/// Among the statics and solid bodies that may be in an area: `Solid` if any can block, or else `Trigger` if there are any.
#[inline(never)]
fn firmest(scene: &Scene<'_>, area: &Aabb, layers: u32, meets_solids: bool) -> Option<Role> {
    let (mut any, mut blocks) = (false, false);
    scene.visit_statics(area, layers, |piece| (any, blocks) = (true, blocks | (piece.role != Role::Trigger)));
    if meets_solids {
        scene.bodies.visit_solids(area, |_| blocks = true);
    }
    if blocks { Some(Role::Solid) } else { any.then_some(Role::Trigger) }
}
