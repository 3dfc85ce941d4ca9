//! Where a moving point first meets a hull.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::eight::Eight;
use super::{Feature, Hull, SumCorners};
use crate::math::{DVec, Rect, sqrt};

/// Where a path reaches a hull's outline.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Entry {
    /// The fraction of the path.
    pub t: f64,
    pub normal: DVec,
    pub feature: Feature,
}

/// What becomes of a path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Sweep {
    Misses,
    Enters(Entry),
    StartsInside,
}

/// What is left of a path that is clipped to a hull's faces.
#[derive(Clone, Copy)]
enum Clipped {
    Nothing,
    /// It starts within them all.
    FromStart,
    From {
        t: f64,
        face: usize,
    },
}

impl Clipped {
    /// The fraction at which what is left begins, or else zero.
    fn start(self) -> f64 {
        if let Self::From { t, .. } = self { t } else { 0.0 }
    }
}

/// A line that passes no corner within this many times `touch` meets a polygon, or misses it, beyond doubt.
const CLEAR: f64 = 256.0;

impl Hull<'_> {
    /// Sweeps another hull against this one; see [`Hull::sweep`].
    #[inline]
    pub fn sweep_hull(&self, mover: &Hull<'_>, by: DVec, touch: f64) -> Sweep {
        self.grown_by(mover, &mut SumCorners::new()).sweep(mover.at, by, touch)
    }

    /// The fraction of its move at which another hull first overlaps this one, and the normal out of this one then.
    #[inline]
    pub fn first_overlap(&self, mover: &Hull<'_>, by: DVec, touch: f64) -> Option<(f64, DVec)> {
        let mut room = SumCorners::new();
        let region = self.grown_by(mover, &mut room);
        match region.sweep(mover.at, by, touch) {
            Sweep::Misses => None,
            Sweep::Enters(entry) => Some((entry.t, entry.normal)),
            Sweep::StartsInside => Some((0.0, region.nearest(mover.at).normal)),
        }
    }

    /// False if a shape that covers `extent` about its origin surely misses this hull by the fraction `wanted` of a move.
    #[inline]
    pub fn may_be_crossed(&self, extent: Rect, from: DVec, by: DVec, wanted: f64) -> bool {
        let places = Rect::from(self.extent()).shifted(self.at).plus(Rect { min: -extent.max, max: -extent.min });
        let (middle, half) = ((places.min + places.max) * 0.5 - from, places.size() * 0.5);
        let (across, along) = (middle.cross(by).abs(), middle.dot(by));
        across <= half.x * by.y.abs() + half.y * by.x.abs()
            && along - half.x * by.x.abs() - half.y * by.y.abs() <= wanted * by.dot(by)
    }

    /// Sweeps a point as a move does: a path that gets no deeper than `touch` misses.
    #[inline]
    pub fn sweep(&self, from: DVec, by: DVec, touch: f64) -> Sweep {
        if self.radius == 0.0 && self.corners.len() <= 2 {
            // A segment has no inside, but crossing it must count.
            return match self.ray(from, by, 0.0) {
                Sweep::Enters(entry) if entry.normal.dot(by) < 0.0 && self.corners.len() == 2 => Sweep::Enters(entry),
                _ => Sweep::Misses,
            };
        }
        // A shape thinner than the tolerance must still have an inside.
        let touch = if self.radius > 0.0 { touch.min(self.radius * 0.5) } else { touch };
        match self.enter(from, by, -touch) {
            Sweep::Enters(deep) => Sweep::Enters(self.back_to_outline(deep, from, by)),
            other => other,
        }
    }

    /// Sweeps a point as a ray does: touching counts, so that no ray slips between shapes that abut. A ray that starts
    /// on the outline and leads away misses.
    #[inline]
    pub fn ray(&self, from: DVec, by: DVec, touch: f64) -> Sweep {
        let clear = dispatch!(Level::baseline(), simd => self.clear_ray(simd, from, by, touch));
        clear.unwrap_or_else(|| self.any_ray(from, by, touch))
    }

    /// What [`any_ray`](Self::any_ray) gives, for a ray that starts clear of a small polygon and grazes no corner.
    /// The side on which each corner lies picks the one face that matters, with no branch to guess.
    #[inline(always)]
    pub fn clear_ray<S: Simd>(&self, simd: S, from: DVec, by: DVec, touch: f64) -> Option<Sweep> {
        let (eight, local) = (Eight::of(self.corners).filter(|_| self.radius == 0.0)?, from - self.at);
        let sides = eight.load(simd, |corner| corner.at).minus(local).dot(by.perp());
        if sides.abs().simd_le(CLEAR * touch * by.longest()).any_true() {
            return None;
        }
        let sides = eight.bits(sides.simd_lt(0.0));
        let entered = !sides & (sides >> 1 | (sides & 1) << (self.corners.len() - 1));

        let face = entered.trailing_zeros() as usize;
        let Some(corner) = self.corners.get(face) else { return Some(Sweep::Misses) };
        let (start, change) = ((local - corner.at).dot(corner.normal), by.dot(corner.normal));
        if start >= touch && start + change < 0.0 {
            return Some(self.enter_face(face, start / -change));
        }
        (start >= touch && start - touch + change >= 0.0).then_some(Sweep::Misses)
    }

    pub(super) fn any_ray(&self, from: DVec, by: DVec, touch: f64) -> Sweep {
        if self.radius == 0.0 && self.corners.len() == 2 {
            return self.ray_at_segment(from, by, touch);
        }
        match self.enter(from, by, touch) {
            Sweep::Misses => Sweep::Misses,
            Sweep::Enters(near) => match self.enter(from, by, 0.0) {
                Sweep::Enters(exact) => Sweep::Enters(exact),
                _ => Sweep::Enters(near),
            },
            Sweep::StartsInside => {
                let start = self.nearest(from);
                if start.gap < -touch {
                    Sweep::StartsInside
                } else if start.normal.dot(by) > 0.0 || by == DVec::ZERO {
                    Sweep::Misses
                } else {
                    Sweep::Enters(Entry { t: 0.0, normal: start.normal, feature: start.feature })
                }
            }
        }
    }

    fn ray_at_segment(&self, from: DVec, by: DVec, touch: f64) -> Sweep {
        let face = usize::from(self.corners[0].normal.dot(by) > 0.0);
        let normal = self.corners[face].normal;
        let (height, fall) = (self.height(face, from), -normal.dot(by));
        // A segment has two sides, so a ray that starts on it is leaving.
        if height <= touch || height > fall {
            return Sweep::Misses;
        }
        let t = height / fall;
        let (from_start, from_end) = self.margins(face, from + by * t);
        if from_start.min(from_end) < -touch {
            return Sweep::Misses;
        }
        Sweep::Enters(Entry { t, normal, feature: Feature::Face(face) })
    }

    /// Moves an entry that was found below the outline back to where the path crossed it.
    #[inline]
    fn back_to_outline(&self, deep: Entry, from: DVec, by: DVec) -> Entry {
        if self.radius == 0.0 {
            // The face stays the deep one: near a corner, the path may cross another that it only touches.
            return Entry { t: self.clip(from, by, 0.0).start(), ..deep };
        }
        match self.enter(from, by, 0.0) {
            Sweep::Enters(entry) => entry,
            _ => {
                let start = self.nearest(from);
                let starts_at_it = start.gap <= 0.0 && start.normal.dot(by) < 0.0;
                if starts_at_it { Entry { t: 0.0, normal: start.normal, feature: start.feature } } else { deep }
            }
        }
    }

    /// Where the path enters the hull with its radius changed by `grow`.
    #[inline]
    fn enter(&self, from: DVec, by: DVec, grow: f64) -> Sweep {
        let radius = self.radius + grow;
        if self.corners.len() == 1 {
            return self.enter_arc(0, radius, from, by);
        }
        let clipped = self.clip(from, by, radius);
        // Clipping took the corners to be mitred. A path that misses the arc inside a mitre misses everything.
        if self.radius > 0.0
            && !matches!(clipped, Clipped::Nothing)
            && let Feature::Corner(corner) = self.nearest(from + by * clipped.start()).feature
        {
            return self.enter_arc(corner, radius, from, by);
        }
        match clipped {
            Clipped::Nothing => Sweep::Misses,
            Clipped::FromStart => Sweep::StartsInside,
            Clipped::From { t, face } => self.enter_face(face, t),
        }
    }

    #[inline]
    fn enter_face(&self, face: usize, t: f64) -> Sweep {
        Sweep::Enters(Entry { t, normal: self.corners[face].normal, feature: Feature::Face(face) })
    }

    /// Clips the path to the faces moved out by `offset`.
    #[inline]
    fn clip(&self, from: DVec, by: DVec, offset: f64) -> Clipped {
        let local = from - self.at;
        let (mut entry, mut exit): (Option<(f64, usize)>, f64) = (None, 1.0);
        for (face, corner) in self.corners.iter().enumerate() {
            let start = (local - corner.at).dot(corner.normal) - offset;
            let change = by.dot(corner.normal);
            if start >= 0.0 {
                if start + change >= 0.0 {
                    return Clipped::Nothing;
                }
                let t = start / -change;
                if entry.is_none_or(|(latest, _)| t > latest) {
                    entry = Some((t, face));
                }
            } else if start + change > 0.0 && -start < exit * change {
                exit = -start / change;
            }
        }
        match entry {
            None => Clipped::FromStart,
            Some((t, face)) if t < exit => Clipped::From { t, face },
            Some(_) => Clipped::Nothing,
        }
    }

    #[inline]
    fn enter_arc(&self, corner: usize, radius: f64, from: DVec, by: DVec) -> Sweep {
        let away = from - self.corner(corner);
        if away.dot(away) < radius * radius {
            return Sweep::StartsInside;
        }
        // Working from the closest approach avoids the cancellation in the quadratic formula.
        let (speed_squared, closing) = (by.dot(by), -away.dot(by));
        if closing <= 0.0 || speed_squared == 0.0 {
            return Sweep::Misses;
        }
        let closest = closing / speed_squared;
        let miss = away + by * closest;
        let room = radius * radius - miss.dot(miss);
        if room <= 0.0 {
            return Sweep::Misses;
        }
        let t = (closest - sqrt(room / speed_squared)).max(0.0);
        match (away + by * t).unit() {
            Some(normal) if t < 1.0 => Sweep::Enters(Entry { t, normal, feature: Feature::Corner(corner) }),
            _ => Sweep::Misses,
        }
    }
}
