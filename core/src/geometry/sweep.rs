//! Where a moving point first meets a hull.

use super::{Feature, Hull, SumCorners};
use crate::math::{DVec, sqrt};

/// Where a path reaches a hull's outline.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Entry {
    /// The fraction of the path.
    pub t: f64,
    pub normal: DVec,
    pub feature: Feature,
}

/// What becomes of a path.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Sweep {
    Misses,
    Enters(Entry),
    StartsInside,
}

impl Hull<'_> {
    /// Sweeps another hull against this one; see [`Hull::sweep`].
    #[inline]
    pub fn sweep_hull(&self, mover: &Hull<'_>, by: DVec, touch: f64) -> Sweep {
        self.grown_by(mover, &mut SumCorners::new()).sweep(mover.at, by, touch)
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
            let t = self.clip(from, by, 0.0).and_then(|entry| entry).map_or(0.0, |(t, _)| t);
            return Entry { t, ..deep };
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
        let Some(entry) = self.clip(from, by, radius) else { return Sweep::Misses };
        if self.radius > 0.0 {
            // Clipping took the corners to be mitred. A path that misses the arc inside a mitre misses everything.
            let point = from + by * entry.map_or(0.0, |(t, _)| t);
            match self.nearest(point).feature {
                Feature::Corner(corner) => return self.enter_arc(corner, radius, from, by),
                Feature::Face(_) => {}
            }
        }
        match entry {
            Some((t, face)) => {
                Sweep::Enters(Entry { t, normal: self.corners[face].normal, feature: Feature::Face(face) })
            }
            None => Sweep::StartsInside,
        }
    }

    /// Clips the path to the faces moved out by `offset`. Gives nothing for a miss, and otherwise the time and face of
    /// entry, if the path starts outside.
    #[inline]
    fn clip(&self, from: DVec, by: DVec, offset: f64) -> Option<Option<(f64, usize)>> {
        let local = from - self.at;
        let (mut entry, mut exit): (Option<(f64, usize)>, f64) = (None, 1.0);
        for (face, corner) in self.corners.iter().enumerate() {
            let start = (local - corner.at).dot(corner.normal) - offset;
            let change = by.dot(corner.normal);
            if start >= 0.0 {
                if start + change >= 0.0 {
                    return None;
                }
                let t = start / -change;
                if entry.is_none_or(|(latest, _)| t > latest) {
                    entry = Some((t, face));
                }
            } else if start + change > 0.0 && -start < exit * change {
                exit = -start / change;
            }
        }
        entry.is_none_or(|(t, _)| t < exit).then_some(entry)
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
