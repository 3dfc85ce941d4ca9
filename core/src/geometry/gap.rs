//! How a point lies to a small polygon, whose faces are all tried at once.

use core::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x2};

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

    /// For a hull at the origin, and nothing if it is not a small polygon. A branch between a face and a corner would
    /// often be guessed wrongly, and be settled late, so this works out both.
    #[inline(always)]
    pub fn gap_in_lanes<S: Simd>(&self, simd: S, point: DVec) -> Option<Gap> {
        let (corners, eight) = (self.corners, Eight::of(self.corners)?);
        let (points, normals) = (eight.load(simd, |corner| corner.at), eight.load(simd, |corner| corner.normal));
        let (faces, height) = highest(points.heights(normals, point));
        let (face, last) = (eight.bits(faces).trailing_zeros() as usize, corners.len() - 1);
        let (previous, next) = (face.wrapping_sub(1).min(last), select_unpredictable(face == last, 0, face + 1));

        let both = |a: f64, b: f64| f64x2::load_array(simd, [a, b]);
        let Corner { at: start, normal } = corners[face];
        let from_start = (point - start).dot(normal.perp());
        let past = both(from_start, (corners[next].at - point).dot(normal.perp())).simd_lt(0.0);
        let at_corner = (past | past.reverse()) & both(height, height).simd_gt(0.0);

        let away = point - corners[select_unpredictable(from_start < 0.0, face, next)].at;
        let beyond = corners[select_unpredictable(from_start < 0.0, previous, next)].normal;
        let (distance, onward) = (away.length(), away.dot(beyond.perp()) * 1f64.copysign(from_start));
        let [gap, doubt] = at_corner.select(both(distance, onward), both(height, 0.0)).to_array();
        let [x, y] = at_corner.select(both(away.x, away.y) * (1.0 / distance), both(normal.x, normal.y)).to_array();
        (doubt <= 0.0).then_some(Gap { gap: gap - self.radius, normal: DVec::new(x, y) })
    }
}

impl Octagon {
    /// A lone test has no others to overlap with, so here a guess does better. A gap that is no overlap may come out too
    /// small, but never negative.
    #[inline(always)]
    pub fn gap(&self, point: DVec, radius: f64) -> Option<Gap> {
        let (face, height) =
            dispatch!(Level::baseline(), simd => first_highest(self.points(simd).heights(self.normals(simd), point)));
        let (Corner { at: start, normal }, end) = (self.corner(face), self.corner(face + 1));
        let on_face = Some(Gap { gap: height - radius, normal });
        if (height <= 0.0) | (height >= radius) {
            return on_face;
        }
        let (away, beyond) = if (point - start).dot(normal.perp()) < 0.0 {
            (point - start, -self.corner(self.previous(face)).normal)
        } else if (end.at - point).dot(normal.perp()) < 0.0 {
            (point - end.at, end.normal)
        } else {
            return on_face;
        };
        let distance = away.length();
        (away.dot(beyond.perp()) <= 0.0).then_some(Gap { gap: distance - radius, normal: away * (1.0 / distance) })
    }
}
