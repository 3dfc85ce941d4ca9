//! A quick test of a ray against rectangles.

use crate::math::{Aabb, DVec};

/// A ray with some thickness.
pub(crate) struct Beam {
    from: DVec,
    margin: f64,
    inverse: DVec,
}

impl Beam {
    #[inline]
    pub fn new(from: DVec, by: DVec, touch: f64) -> Self {
        let inverse = |length: f64| if length.abs() > 1e-30 { 1.0 / length } else { 1e30 };
        Self { from, margin: Self::margin(by, touch), inverse: DVec::new(inverse(by.x), inverse(by.y)) }
    }

    /// Bounds were rounded to the nearest `f32`, so they may fall short by half a step.
    #[inline]
    pub fn margin(by: DVec, touch: f64) -> f64 {
        2.0 * touch + by.longest() * 1e-6
    }

    /// The fraction at which the ray comes to a rectangle, if that is within `wanted`. It errs on the early side.
    #[inline]
    pub fn reaches(&self, bounds: &Aabb, wanted: f64) -> Option<f64> {
        let times = |corner: DVec| {
            DVec::new((corner.x - self.from.x) * self.inverse.x, (corner.y - self.from.y) * self.inverse.y)
        };
        let (a, b) =
            (times(bounds.min.wide() - DVec::splat(self.margin)), times(bounds.max.wide() + DVec::splat(self.margin)));
        let (enter, exit) = (a.min(b).max(DVec::ZERO).longest(), a.max(b).min(DVec::splat(wanted)));
        ((enter <= exit.x) & (enter <= exit.y)).then_some(enter)
    }
}
