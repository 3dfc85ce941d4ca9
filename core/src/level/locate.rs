//! Finds the tiles of many points at once.

use fearless_simd::{Simd, dispatch};

use super::{TileKind, Tiles};
use crate::SimdLevel;
use crate::math::Vec2;

/// How many points have their cells worked out together.
const RUN: usize = 64;
const OUTSIDE: u32 = u32::MAX;

impl Tiles<'_> {
    pub fn locate_many(&self, points: &[Vec2], kinds: &mut [u8], simd: SimdLevel) {
        match simd.level {
            Some(level) => dispatch!(level, simd => self.locate_runs(simd, points, kinds)),
            None => points.iter().zip(kinds).for_each(|(&point, kind)| *kind = self.locate_one(point)),
        }
    }

    fn locate_one(&self, point: Vec2) -> u8 {
        if point.x.is_finite() && point.y.is_finite() {
            self.get(self.grid.locate(point.wide()))
        } else {
            TileKind::EMPTY
        }
    }

    /// The arithmetic of a run has no branch, so it fills the lanes of whichever level it is compiled for.
    #[inline(always)]
    fn locate_runs<S: Simd>(&self, _: S, points: &[Vec2], kinds: &mut [u8]) {
        // Adding 2^52 leaves a whole number in the low bits, which is a conversion that every level can do in lanes.
        const WHOLE: f64 = (1u64 << 52) as f64;
        let (columns, rows) = (f64::from(self.grid.columns()), f64::from(self.grid.rows()));
        let down = |along: f64| {
            let nearest = along + WHOLE - WHOLE;
            if nearest > along { nearest - 1.0 } else { nearest }
        };
        for (points, kinds) in points.chunks(RUN).zip(kinds.chunks_mut(RUN)) {
            let mut indices = [OUTSIDE; RUN];
            for (index, point) in indices.iter_mut().zip(points) {
                let cell = self.grid.in_cells(point.wide());
                let inside = (cell.x >= 0.0) & (cell.x < columns) & (cell.y >= 0.0) & (cell.y < rows);
                *index =
                    if inside { (down(cell.y) * columns + down(cell.x) + WHOLE).to_bits() as u32 } else { OUTSIDE };
            }
            for (kind, index) in kinds.iter_mut().zip(indices) {
                *kind = if index == OUTSIDE { TileKind::EMPTY } else { self.at_index(index.into()) };
            }
        }
    }
}
