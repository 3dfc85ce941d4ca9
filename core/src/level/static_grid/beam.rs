//! A quick test of a ray against rectangles.

use crate::math::{Aabb, DVec};

/// A ray with some thickness.
pub(crate) struct Beam {
    pub(super) from: DVec,
    pub(super) by: DVec,
    pub(super) margin: f64,
    inverse: DVec,
}

impl Beam {
    #[inline]
    pub fn new(from: DVec, by: DVec, touch: f64) -> Self {
        let inverse = |length: f64| if length.abs() > 1e-30 { 1.0 / length } else { 1e30 };
        // Bounds were rounded to the nearest `f32`, so they may fall short by half a step.
        let margin = 2.0 * touch + by.longest() * 1e-6;
        Self { from, by, margin, inverse: DVec::new(inverse(by.x), inverse(by.y)) }
    }

    /// Whether the ray may meet a rectangle within the fraction `wanted`. It may pass one that it misses, but never the
    /// reverse.
    #[inline]
    pub fn passes(&self, bounds: &Aabb, wanted: f64) -> bool {
        let times = |corner: DVec| {
            DVec::new((corner.x - self.from.x) * self.inverse.x, (corner.y - self.from.y) * self.inverse.y)
        };
        let (a, b) =
            (times(bounds.min.wide() - DVec::splat(self.margin)), times(bounds.max.wide() + DVec::splat(self.margin)));
        let (enter, exit) = (a.min(b).max(DVec::ZERO), a.max(b).min(DVec::splat(wanted)));
        (enter.x <= exit.x) & (enter.x <= exit.y) & (enter.y <= exit.x) & (enter.y <= exit.y)
    }
}
