//! A small polygon that is kept ready for lanes.

use fearless_simd::f64x8;
use fearless_simd::prelude::*;

use super::Corner;
use super::eight::{Vectors, highest};
use crate::math::DVec;

/// Three to eight corners. The first is repeated to fill the lanes, so a corner's next is always in the next lane.
#[derive(Clone, PartialEq)]
pub(crate) struct Octagon {
    points: [[f64; 8]; 2],
    normals: [[f64; 8]; 2],
    count: usize,
}

impl Octagon {
    #[inline]
    pub fn new(corners: &[Corner]) -> Option<Self> {
        let lanes =
            |part: fn(&Corner) -> f64| core::array::from_fn(|lane| part(corners.get(lane).unwrap_or(&corners[0])));
        (3..=8).contains(&corners.len()).then(|| Self {
            points: [lanes(|corner| corner.at.x), lanes(|corner| corner.at.y)],
            normals: [lanes(|corner| corner.normal.x), lanes(|corner| corner.normal.y)],
            count: corners.len(),
        })
    }

    /// The index may be one past the last.
    #[inline(always)]
    pub(super) fn corner(&self, index: usize) -> Corner {
        let vector = |[x, y]: &[[f64; 8]; 2]| DVec::new(x[index % 8], y[index % 8]);
        Corner { at: vector(&self.points), normal: vector(&self.normals) }
    }

    #[inline(always)]
    pub(super) fn previous(&self, index: usize) -> usize {
        index.wrapping_sub(1).min(self.count - 1)
    }

    #[inline(always)]
    pub(super) fn points<S: Simd>(&self, simd: S) -> Vectors<S> {
        Vectors { x: f64x8::load_array_ref(simd, &self.points[0]), y: f64x8::load_array_ref(simd, &self.points[1]) }
    }

    #[inline(always)]
    pub(super) fn normals<S: Simd>(&self, simd: S) -> Vectors<S> {
        Vectors { x: f64x8::load_array_ref(simd, &self.normals[0]), y: f64x8::load_array_ref(simd, &self.normals[1]) }
    }
}

/// The first of an octagon's corners that scores highest, and its score.
#[inline(always)]
pub(super) fn first_highest<S: Simd>(scores: f64x8<S>) -> (usize, f64) {
    let (lanes, most) = highest(scores);
    (lanes.to_bitmask().trailing_zeros() as usize % 8, most)
}
