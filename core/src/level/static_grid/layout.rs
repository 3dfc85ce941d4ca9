//! Where the cells lie, and which of them a rectangle meets.

use alloc::vec::Vec;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x4, i32x4};

use crate::level::Piece;
use crate::math::{Aabb, Vec2, sqrt};

/// How many pieces decide the layout.
const SAMPLES: usize = 256;
/// The most columns or rows, and the most steps along either axis, so that each fits 15 bits.
pub(super) const MAX_SIDE: u32 = 1 << 15;
pub(super) const LEAST_CELL: f32 = 1e-6;
/// Finer steps than these would sort out few more pieces.
const MAX_FINENESS: u32 = 6;

/// Square cells, each cut into finer *steps*. The outermost ones reach to infinity.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub origin: Vec2,
    pub cells_per_unit: f32,
    pub columns: u32,
    pub rows: u32,
    /// A cell's side is `1 << fineness` steps.
    pub fineness: u32,
    pub steps_per_unit: f32,
    /// The last step along each axis.
    pub last_step: Vec2,
}

/// The steps that hold a rectangle's top-left and bottom-right corners, each with x in its low half and y in its high.
pub(super) type Footprint = [u32; 2];

/// The first and last columns and rows that a rectangle meets.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub left: u32,
    pub top: u32,
    pub right: u32,
    pub bottom: u32,
}

impl Layout {
    /// The columns and rows must each be from 1 to [`MAX_SIDE`].
    pub fn new(origin: Vec2, cells_per_unit: f32, columns: u32, rows: u32) -> Self {
        let fineness = (MAX_SIDE / columns.max(rows)).ilog2().min(MAX_FINENESS);
        let last_step = [columns, rows].map(|cells| ((cells << fineness) - 1) as f32).into();
        let steps_per_unit = cells_per_unit * (1 << fineness) as f32;
        Self { origin, cells_per_unit, columns, rows, fineness, steps_per_unit, last_step }
    }

    /// About one piece to a cell over the area where nearly all of them are, with cells no smaller than most pieces.
    pub fn fit(pieces: &[Piece], coarseness: f32) -> Self {
        let sample = || pieces.iter().step_by(pieces.len().div_ceil(SAMPLES).max(1)).map(|piece| piece.bounds);
        let ranked = |percent: usize, measure: fn(Aabb) -> f32| {
            let mut values: Vec<f32> = sample().map(measure).collect();
            let rank = (values.len().saturating_sub(1) * percent + 50) / 100;
            if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(rank, f32::total_cmp).1 }
        };
        let usual = Aabb::new(
            [ranked(4, |b| b.min.x), ranked(4, |b| b.min.y)],
            [ranked(96, |b| b.max.x), ranked(96, |b| b.max.y)],
        );
        let area = usual.grown(usual.size() * 0.06);
        let (size, count) = (area.size().wide(), pieces.len().max(1) as f64);
        let piece_size = ranked(50, |b| b.size().x.max(b.size().y));
        let thinnest = size.longest() / count.min(f64::from(MAX_SIDE - 1));
        let cell = (sqrt(size.x * size.y / count).max(thinnest) as f32).max(piece_size).max(LEAST_CELL) * coarseness;
        let cells = |length: f64| ((length / f64::from(cell)) as u32).min(MAX_SIDE - 1) + 1;
        Self::new(area.min, 1.0 / cell, cells(size.x), cells(size.y))
    }

    #[inline(always)]
    pub fn in_steps(&self, point: Vec2) -> Vec2 {
        (point - self.origin) * self.steps_per_unit
    }

    #[inline(always)]
    pub fn footprint(&self, area: &Aabb) -> Footprint {
        let twice = |both: Vec2| [both.x, both.y, both.x, both.y];
        // Casts would take each edge in turn, and pay for numbers that do not fit.
        dispatch!(fearless_simd::Level::baseline(), simd => {
            let edges = f32x4::load_array(simd, [area.min.x, area.min.y, area.max.x, area.max.y]);
            let steps = (edges - f32x4::load_array(simd, twice(self.origin))) * self.steps_per_unit;
            let steps = steps.simd_gt(0.0).select(steps, f32x4::splat(simd, 0.0));
            let whole: i32x4<_> = steps.min(f32x4::load_array(simd, twice(self.last_step))).to_int();
            let packed = whole.cast_unsigned() | whole.cast_unsigned().rotate_elements_left::<1>() << 16;
            [packed[0], packed[2]]
        })
    }

    #[inline(always)]
    pub fn span_of(&self, [min, max]: Footprint) -> Span {
        let cell = |step: u32| (step & 0xffff) >> self.fineness;
        Span { left: cell(min), top: cell(min >> 16), right: cell(max), bottom: cell(max >> 16) }
    }

    #[inline]
    pub fn span(&self, area: &Aabb) -> Span {
        self.span_of(self.footprint(area))
    }

    #[inline(always)]
    pub fn cell(&self, column: u32, row: u32) -> usize {
        (row * self.columns + column) as usize
    }

    pub fn cell_count(&self) -> usize {
        self.columns as usize * self.rows as usize
    }
}
