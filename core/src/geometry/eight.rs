//! A small polygon's corners in eight lanes. A loop over them would end at a branch that is often guessed wrongly.

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, mask64x8};

use super::Corner;
use crate::math::DVec;

/// The first four and the last four of three to eight corners, so that some come twice.
#[derive(Clone, Copy)]
pub(super) struct Eight<'a>(&'a [Corner]);

/// A vector in each lane.
#[derive(Clone, Copy)]
pub(super) struct Vectors<S: Simd> {
    pub x: f64x8<S>,
    pub y: f64x8<S>,
}

impl<'a> Eight<'a> {
    #[inline(always)]
    pub fn of(corners: &'a [Corner]) -> Option<Self> {
        (3..=8).contains(&corners.len()).then_some(Self(corners))
    }

    #[inline(always)]
    pub fn load<S: Simd>(self, simd: S, part: impl Fn(&Corner) -> DVec) -> Vectors<S> {
        let (all, count) = (self.0, self.0.len());
        let [a, b, c, d] = [part(&all[0]), part(&all[1]), part(&all[2]), part(&all[3.min(count - 1)])];
        let [e, f, g, h] =
            [part(&all[count.max(4) - 4]), part(&all[count - 3]), part(&all[count - 2]), part(&all[count - 1])];
        let low = f64x8::load_array(simd, [a.x, a.y, b.x, b.y, c.x, c.y, d.x, d.y]);
        let (x, y) = low.deinterleave(f64x8::load_array(simd, [e.x, e.y, f.x, f.y, g.x, g.y, h.x, h.y]));
        Vectors { x, y }
    }

    /// A bit for each corner, the first lowest.
    #[inline(always)]
    pub fn bits<S: Simd>(self, lanes: mask64x8<S>) -> u32 {
        let (lanes, count) = (lanes.to_bitmask() as u32, self.0.len());
        (lanes & 0xf | (lanes & 0xf0) >> (8 - count)) & ((1 << count) - 1)
    }
}

impl<S: Simd> Vectors<S> {
    #[inline(always)]
    pub fn minus(self, other: DVec) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }

    #[inline(always)]
    pub fn dot(self, other: DVec) -> f64x8<S> {
        self.x * other.x + self.y * other.y
    }

    /// By the turn that takes +x to this unit vector.
    #[inline(always)]
    pub fn turned(self, DVec { x: cos, y: sin }: DVec) -> Self {
        Self { x: self.x * cos - self.y * sin, y: self.x * sin + self.y * cos }
    }

    /// How far a point is from each of these, along the normal in its lane.
    #[inline(always)]
    pub fn heights(self, normals: Self, point: DVec) -> f64x8<S> {
        let simd = self.x.simd;
        (f64x8::splat(simd, point.x) - self.x) * normals.x + (f64x8::splat(simd, point.y) - self.y) * normals.y
    }
}

/// The lanes that are highest, and their value.
#[inline(always)]
pub(super) fn highest<S: Simd>(values: f64x8<S>) -> (mask64x8<S>, f64) {
    let most = values.reduce_max();
    // Adding zero hides which of 0 and −0 a SIMD level takes to be higher.
    (values.simd_eq(most), most + 0.0)
}
