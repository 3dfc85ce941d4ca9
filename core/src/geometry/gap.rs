//! How a point lies to a small polygon, with no branch between its faces and corners.
//!
//! Such a branch is often guessed wrongly, and is settled late. Working out both ways is quicker.

use core::hint::select_unpredictable;

use fearless_simd::f64x2;
use fearless_simd::prelude::*;

use super::eight::{Eight, highest};
use super::octagon::first_highest;
use super::{Corner, Hull, Octagon};
use crate::math::DVec;

/// Those parts of a [`Nearest`](super::Nearest), to the bit. The tests here give nothing where rounding leaves a doubt.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Gap {
    pub gap: f64,
    pub normal: DVec,
}

impl Hull<'_> {
    #[inline]
    pub fn gap(&self, point: DVec) -> Gap {
        let near = self.nearest(point);
        Gap { gap: near.gap, normal: near.normal }
    }

    /// Nothing, too, if it is not a small polygon. It must be at the origin.
    #[inline(always)]
    pub fn gap_in_lanes<S: Simd>(&self, simd: S, point: DVec) -> Option<Gap> {
        let eight = Eight::of(self.corners)?;
        let (points, normals) = (eight.load(simd, |corner| corner.at), eight.load(simd, |corner| corner.normal));
        let (faces, height) = highest(points.heights(normals, point));
        let (face, last) = (eight.bits(faces).trailing_zeros() as usize, self.corners.len() - 1);
        let around = [face.wrapping_sub(1).min(last), face, select_unpredictable(face == last, 0, face + 1)];
        gap_at(simd, |index| self.corners[index], around, height, point, self.radius)
    }
}

impl Octagon {
    #[inline(always)]
    pub fn gap<S: Simd>(&self, simd: S, point: DVec, radius: f64) -> Option<Gap> {
        let (face, height) = first_highest(self.points(simd).heights(self.normals(simd), point));
        gap_at(simd, |index| self.corner(index), [self.previous(face), face, face + 1], height, point, radius)
    }
}

/// `face` is the one whose line the point is farthest outside, by `height`.
#[inline(always)]
fn gap_at<S: Simd>(
    simd: S,
    corner: impl Fn(usize) -> Corner,
    [previous, face, next]: [usize; 3],
    height: f64,
    point: DVec,
    radius: f64,
) -> Option<Gap> {
    let both = |a: f64, b: f64| f64x2::load_array(simd, [a, b]);
    let Corner { at: start, normal } = corner(face);
    let from_start = (point - start).dot(normal.perp());
    let past = both(from_start, (corner(next).at - point).dot(normal.perp())).simd_lt(0.0);
    let at_corner = (past | past.reverse()) & both(height, height).simd_gt(0.0);

    let before = from_start < 0.0;
    let away = point - corner(select_unpredictable(before, face, next)).at;
    let onward =
        away.dot(corner(select_unpredictable(before, previous, next)).normal.perp()) * 1f64.copysign(from_start);
    let distance = away.length();
    let [gap, doubt] = at_corner.select(both(distance, onward), both(height, 0.0)).to_array();
    let [x, y] = at_corner.select(both(away.x, away.y) * (1.0 / distance), both(normal.x, normal.y)).to_array();
    (doubt <= 0.0).then_some(Gap { gap: gap - radius, normal: DVec::new(x, y) })
}
