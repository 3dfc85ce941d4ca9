//! Where a query looks, in the grid's own steps, and which footprints lie there. It is worked out eight at a time.
//!
//! These tests are rough. They may pass a piece that the query misses, but never the reverse.

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f32x8, i32x4, i32x8, mask32x8, u32x8};

use super::layout::{Footprint, Layout};
use super::{Beam, LANES, LATER_ROW, StaticGrid};
use crate::math::{Aabb, DVec, Vec2};

pub(crate) trait Reach {
    /// Whether its pieces have times, and are wanted in order of them.
    const TIMED: bool;

    /// Nothing if the query does better alone.
    fn rows<S: Simd>(&self, simd: S, layout: &Layout) -> Option<Rows<S>>;

    /// Which of a row's entries it may meet and did not have in the row above, and no earlier than what fraction of
    /// its way. `above` is what it put in [`Rows`].
    fn sift<S: Simd>(&self, entries: Entries<S>, above: [u32; 2]) -> (mask32x8<S>, f32x8<S>);
}

/// Up to eight rows of cells, one to a lane.
pub(crate) struct Rows<S: Simd> {
    pub(super) count: usize,
    /// Each row's first cell, and the one after its last.
    pub(super) cells: [u32x8<S>; 2],
    /// What the query needs to know of the row above each.
    pub(super) above: [u32x8<S>; 2],
}

/// Eight entries of the grid, and the corners of their [`Footprint`]s.
#[derive(Clone, Copy)]
pub(crate) struct Entries<S: Simd> {
    pub(super) entries: u32x8<S>,
    min: u32x8<S>,
    max: u32x8<S>,
}

impl<S: Simd> Entries<S> {
    #[inline(always)]
    pub(super) fn load(simd: S, entries: &[u32], footprints: &[Footprint]) -> Self {
        let (low, high) = footprints.as_flattened().split_at(LANES);
        let (min, max) = u32x8::from_slice(simd, low).deinterleave(u32x8::from_slice(simd, high));
        Self { entries: u32x8::from_slice(simd, entries), min, max }
    }
}

#[inline(always)]
pub(super) fn lanes<S: Simd>(simd: S) -> u32x8<S> {
    u32x8::load_array(simd, [0, 1, 2, 3, 4, 5, 6, 7])
}

/// The reach of a shape that stands still.
pub(crate) struct AreaReach(Footprint);

impl AreaReach {
    #[inline(always)]
    pub fn new(grid: &StaticGrid, area: &Aabb) -> Self {
        Self(grid.layout.footprint(area))
    }
}

impl Reach for AreaReach {
    const TIMED: bool = false;

    #[inline(always)]
    fn rows<S: Simd>(&self, simd: S, layout: &Layout) -> Option<Rows<S>> {
        let span = layout.span_of(self.0);
        let (count, rows) = ((span.bottom - span.top + 1) as usize, lanes(simd) * layout.columns);
        let first = layout.cell(span.left, span.top) as u32;
        let repeats = lanes(simd).min(1) * LATER_ROW;
        let cells = [rows + first, rows + (first + span.right - span.left + 1)];
        (count <= LANES).then_some(Rows { count, cells, above: [repeats; 2] })
    }

    #[inline(always)]
    fn sift<S: Simd>(
        &self,
        Entries { entries, min, max }: Entries<S>,
        [repeats, _]: [u32; 2],
    ) -> (mask32x8<S>, f32x8<S>) {
        /// Subtracting a larger step borrows the spare bit above it, so x and y are compared at once.
        const SPARE: u32 = 0x8000_8000;
        let (simd, [own_min, own_max]) = (min.simd, self.0);
        let kept = ((u32x8::splat(simd, own_max) | SPARE) - min) & ((max | SPARE) - own_min) & SPARE;
        ((kept | (entries & repeats)).simd_eq(SPARE), f32x8::splat(simd, 0.0))
    }
}

/// The reach of a ray, in steps.
pub(crate) struct RayReach {
    from: Vec2,
    to: Vec2,
    inverse: Vec2,
    /// What to take from a footprint's first and last steps, to grow it by the margin and measure it from `from`.
    offsets: [Vec2; 2],
    margin: f32,
}

impl RayReach {
    /// How near in steps a ray within the grid must come to a footprint. `touch` gives that tolerance at a point.
    pub fn margin(grid: &StaticGrid, touch: impl Fn(DVec) -> f64) -> f32 {
        /// Many times the rounding of `f32` among 2^15 steps.
        const ROUNDING: f32 = 1.0 / 16.0;
        let Layout { origin, last_step, steps_per_unit, .. } = grid.layout;
        let size = last_step.wide() * (1.0 / f64::from(steps_per_unit));
        Beam::margin(size, touch(origin.wide()).max(touch(origin.wide() + size))) as f32 * steps_per_unit + ROUNDING
    }

    #[inline(always)]
    pub fn new(grid: &StaticGrid, [from, to]: [Vec2; 2], margin: f32) -> Self {
        let (from, to) = (grid.layout.in_steps(from), grid.layout.in_steps(to));
        let inverse = |length: f32| 1.0 / if length.abs() > 1e-20 { length } else { 1e-20 };
        let offsets = [margin, -margin - 1.0].map(|shift| from + Vec2::new(shift, shift));
        Self { from, to, inverse: Vec2::new(inverse(to.x - from.x), inverse(to.y - from.y)), offsets, margin }
    }

    /// When the endless ray comes to, and leaves, some first and last steps along the axis that `along` picks.
    #[inline(always)]
    fn times<S: Simd>(&self, [first, last]: [u32x8<S>; 2], along: impl Fn(Vec2) -> f32) -> (f32x8<S>, f32x8<S>) {
        let a = (to_float(first) - along(self.offsets[0])) * along(self.inverse);
        let b = (to_float(last) - along(self.offsets[1])) * along(self.inverse);
        (a.min(b), a.max(b))
    }
}

impl Reach for RayReach {
    const TIMED: bool = true;

    #[inline(always)]
    fn rows<S: Simd>(&self, simd: S, layout: &Layout) -> Option<Rows<S>> {
        let &Self { from, to, margin, .. } = self;
        // Beyond the grid, footprints fall short of their pieces.
        let (ends, last) = (f32x4::load_array(simd, [from.x, from.y, to.x, to.y]), layout.last_step);
        let (low, high) =
            (ends.min(ends.rotate_elements_left::<2>()) - margin, ends.max(ends.rotate_elements_left::<2>()) + margin);
        if !(low.simd_ge(1.0) & high.simd_le(f32x4::load_array(simd, [last.x, last.y, last.x, last.y]))).all_true() {
            return None;
        }
        let [top, bottom] = [
            low.to_int::<i32x4<S>>()[1] as u32 >> layout.fineness,
            high.to_int::<i32x4<S>>()[1] as u32 >> layout.fineness,
        ];
        let (count, rows) = ((bottom - top + 1) as usize, lanes(simd) + top);
        let steps = [rows << layout.fineness, ((rows + 1) << layout.fineness) - 1];
        let (enter, leave) = self.times(steps, |both| both.y);
        let (a, b) = (enter.max(0.0).min(1.0) * (to.x - from.x), leave.max(0.0).min(1.0) * (to.x - from.x));
        let (left, right) = (to_whole(a.min(b) + (from.x - margin)), to_whole(a.max(b) + (from.x + margin)));
        let ([left, right], row_starts) =
            ([left >> layout.fineness, (right >> layout.fineness) + 1], rows * layout.columns);
        // The steps of those cells. Above the first row there are none.
        let above = [
            (left << layout.fineness).shift_elements_right::<1>(0),
            (right << layout.fineness).shift_elements_right::<1>(0),
        ];
        (count <= LANES).then_some(Rows { count, cells: [row_starts + left, row_starts + right], above })
    }

    #[inline(always)]
    fn sift<S: Simd>(
        &self,
        Entries { entries, min, max }: Entries<S>,
        [start, end]: [u32; 2],
    ) -> (mask32x8<S>, f32x8<S>) {
        let (left, right) = (min & 0xffff, max & 0xffff);
        let shares_a_column = left.cast_signed().simd_lt(end as i32) & right.cast_signed().simd_ge(start as i32);
        let had_above = shares_a_column & (entries << LATER_ROW.leading_zeros()).cast_signed().simd_lt(0);

        let (x_enter, x_leave) = self.times([left, right], |both| both.x);
        let (y_enter, y_leave) = self.times([min >> 16, max >> 16], |both| both.y);
        let enter = x_enter.max(y_enter).max(0.0);
        (enter.simd_le(x_leave.min(y_leave).min(1.0)) & !had_above, enter)
    }
}

// Small numbers convert sooner as signed ones.
#[inline(always)]
fn to_float<S: Simd>(small: u32x8<S>) -> f32x8<S> {
    small.cast_signed().to_float()
}

#[inline(always)]
pub(super) fn to_whole<S: Simd>(small: f32x8<S>) -> u32x8<S> {
    small.to_int::<i32x8<S>>().cast_unsigned()
}
