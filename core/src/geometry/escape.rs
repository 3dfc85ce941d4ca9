//! The shortest way out of a union of convex regions.
//!
//! Rays find ways out. Each is then drawn tight, by sliding its end back toward the start, so that it ends square to a
//! face or in the very corner between two.

use super::{Hull, Sweep, Tolerance};
use crate::math::{DVec, Rect};

/// A ray at 45° to the shortest way is this much longer, with a little to spare.
const DETOUR: f64 = 1.5;
/// The most regions that one ray leaves.
const MAX_STRIDES: usize = 64;
/// The most slides that draw one way tight.
const MAX_SLIDES: usize = 8;

/// Convex regions that may overlap each other.
pub(crate) trait Union {
    /// Visits those that may reach into a rectangle.
    fn visit(&self, places: Rect, visit: &mut dyn FnMut(&Hull<'_>));

    /// How far a point can go in a unit direction and surely stay inside, looking no further than `limit`.
    fn surely_inside(&self, _from: DVec, _direction: DVec, _limit: f64) -> f64 {
        0.0
    }

    /// Whether a way out may be taken.
    fn allows(&self, _from: DVec, _by: DVec) -> bool {
        true
    }
}

/// The search from one point.
pub(crate) struct Escape<'a, U> {
    pub union: &'a U,
    pub from: DVec,
    pub tolerance: Tolerance,
}

impl<U: Union> Escape<'_, U> {
    /// Whether a displacement ends outside every region.
    pub fn frees(&self, by: DVec) -> bool {
        self.stride(self.from + by, DVec::new(1.0, 0.0)).is_none()
    }

    /// The shortest displacement that frees the point, if one is found within `limit`. `guess` is a direction to try.
    pub fn shortest(&self, guess: DVec, up: DVec, limit: f64) -> Option<DVec> {
        let (mut best, mut length) = (None, limit);
        for direction in compass(guess, up) {
            let Some(distance) = self.distance_out(direction, (length * DETOUR).min(limit)) else { continue };
            let by = self.tighten(direction * distance);
            if (best.is_none() || by.length() < length - self.tolerance.touch) && self.union.allows(self.from, by) {
                (best, length) = (Some(by), by.length());
            }
        }
        best
    }

    fn distance_out(&self, direction: DVec, limit: f64) -> Option<f64> {
        let mut distance = 0.0;
        for _ in 0..MAX_STRIDES {
            distance += self.union.surely_inside(self.from + direction * distance, direction, limit - distance);
            if distance > limit {
                break;
            }
            match self.stride(self.from + direction * distance, direction) {
                Some(stride) => distance += stride,
                None => return Some(distance),
            }
        }
        None
    }

    /// How far a point must go to leave all the regions that it is in, if it is in any.
    fn stride(&self, at: DVec, direction: DVec) -> Option<f64> {
        let mut longest = None::<f64>;
        self.union.visit(Rect::point(at), &mut |region| {
            if region.nearest(at).gap < -self.tolerance.touch {
                longest = Some(region.exit(at, direction).max(longest.unwrap_or(0.0)));
            }
        });
        longest
    }

    fn tighten(&self, mut by: DVec) -> DVec {
        for _ in 0..MAX_SLIDES {
            let Some((t, normal)) = self.cast(by, -by) else { break };
            let touching = by * (1.0 - t);
            let along = normal * touching.dot(normal) - touching;
            let slid = touching + along * self.cast(touching, along).map_or(1.0, |(t, _)| t);
            if (slid - by).longest() <= self.tolerance.touch {
                break;
            }
            by = slid;
        }
        by
    }

    /// Where a move from the end of a displacement first enters a region, and the normal there.
    fn cast(&self, start: DVec, by: DVec) -> Option<(f64, DVec)> {
        let (from, mut first) = (self.from + start, None::<(f64, DVec)>);
        let rank = |(t, normal): (f64, DVec)| (t, normal.dot(by), normal.x, normal.y);
        self.union.visit(Rect::between(from, from + by), &mut |region| {
            if let Sweep::Enters(entry) = region.sweep(from, by, self.tolerance.touch)
                && first.is_none_or(|first| rank((entry.t, entry.normal)) < rank(first))
            {
                first = Some((entry.t, entry.normal));
            }
        });
        first
    }
}

/// The directions in which a way out is sought: a `guess`, and the eight points of the compass.
pub(crate) fn compass(guess: DVec, up: DVec) -> [DVec; 9] {
    let right = up.perp();
    let [rising, falling] = [right + up, right - up].map(|way| way * core::f64::consts::FRAC_1_SQRT_2);
    [up, guess, -up, right, -right, rising, -falling, falling, -rising]
}
