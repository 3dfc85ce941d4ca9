//! Finds the tiles of many points at once.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f64x4};

use super::{TileGrid, TileKind, Tiles};
use crate::SimdLevel;
use crate::math::{DVec, Vec2};

/// How many points have their cells worked out before any is looked up.
const RUN: usize = 16;
const LANES: usize = 4;
/// Adding this leaves a whole number in the low bits, which is a conversion that every level can do in lanes.
const WHOLE: f64 = (1u64 << 52) as f64;
/// A bit past the end of any grid.
const OUTSIDE: f64 = (1u64 << 36) as f64;

impl Tiles<'_> {
    pub fn locate_many(&self, points: &[Vec2], kinds: &mut [u8], simd: SimdLevel) {
        let mut done = 0;
        if let (Some(level), None) = (simd.level, self.pages) {
            let (points, kinds) = (points.as_chunks().0, kinds.as_chunks_mut().0);
            dispatch!(level, simd => self.locate_runs(simd, points, kinds));
            done = RUN * points.len();
        }
        points[done..].iter().zip(&mut kinds[done..]).for_each(|(&point, kind)| *kind = self.locate_one(point));
    }

    fn locate_one(&self, point: Vec2) -> u8 {
        if point.x.is_finite() && point.y.is_finite() {
            self.get(self.grid.locate(point.wide()))
        } else {
            TileKind::EMPTY
        }
    }

    #[inline(always)]
    fn locate_runs<S: Simd>(&self, simd: S, points: &[[Vec2; RUN]], kinds: &mut [[u8; RUN]]) {
        let (words, unused) = (self.grid.words(), 64 - self.grid.bits_per_cell());
        let (layout, mut bits) = (Layout::of(self.grid), [0; RUN]);
        for (points, kinds) in points.iter().zip(kinds) {
            for (bits, points) in bits.as_chunks_mut().0.iter_mut().zip(points.as_chunks().0) {
                *bits = layout.first_bits(simd, points);
            }
            let kind = |word: u64, bit: u64| (word << (bit % 64) >> unused) as u8;
            let lookups = kinds.iter_mut().zip(bits).map(|(kind, bit)| (kind, bit, (bit / 64) as usize));
            if self.edits.is_empty() {
                lookups.for_each(|(found, bit, word)| *found = kind(words.get(word).copied().unwrap_or(0), bit));
            } else {
                let edited = |word| if word < words.len() { self.word(word) } else { 0 };
                lookups.for_each(|(found, bit, word)| *found = kind(edited(word), bit));
            }
        }
    }
}

/// A grid's measurements, copied out so that they stay in registers.
struct Layout {
    origin: DVec,
    cell_size: DVec,
    cells_per_unit: Option<DVec>,
    counts: DVec,
    bits_per_cell: f64,
}

impl Layout {
    #[inline(always)]
    fn of(grid: &TileGrid) -> Self {
        Self {
            origin: grid.origin().wide(),
            cell_size: grid.cell_size().wide(),
            cells_per_unit: grid.cells_per_unit(),
            counts: DVec::new(grid.columns().into(), grid.rows().into()),
            bits_per_cell: grid.bits_per_cell().into(),
        }
    }

    /// Where each point's cell starts among the grid's bits. It is the arithmetic of [`TileGrid::locate`], in lanes.
    #[inline(always)]
    fn first_bits<S: Simd>(&self, simd: S, [a, b, c, d]: &[Vec2; LANES]) -> [u64; LANES] {
        let low = f64x4::load_array(simd, [a.x, a.y, b.x, b.y].map(f64::from));
        let high = f64x4::load_array(simd, [c.x, c.y, d.x, d.y].map(f64::from));
        let (x, y) = (low.unzip_low(high) - self.origin.x, low.unzip_high(high) - self.origin.y);
        let (x, y) = match self.cells_per_unit {
            Some(scale) => (x * scale.x, y * scale.y),
            None => (x / self.cell_size.x, y / self.cell_size.y),
        };
        let inside = x.simd_ge(0.0) & x.simd_lt(self.counts.x) & y.simd_ge(0.0) & y.simd_lt(self.counts.y);
        let bit = (y.floor() * self.counts.x + x.floor()) * self.bits_per_cell;
        ((inside.select(bit, f64x4::splat(simd, OUTSIDE)) + WHOLE).to_bits() ^ WHOLE.to_bits()).to_array()
    }
}
