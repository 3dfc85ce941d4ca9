//! The separating axes of two small polygons, all at once in lanes.
//!
//! They are the faces of the Minkowski difference, in no order. Depth, distance and time of impact need no order, so
//! this spares them the merging of faces, whose every branch is a guess.

use core::hint::select_unpredictable;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};

use super::clip::{Points, clip_to_face, on_face};
use super::octagon::first_highest;
use super::{Corner, Entry, Hull, Octagon, Sweep};
use crate::math::{DVec, Frame, NOISE};

/// A polygon with no radius, and the frame that puts it in the world.
pub(crate) struct Placed<'a> {
    pub polygon: &'a Octagon,
    pub frame: Frame,
}

pub(crate) struct Axes<'a> {
    pub a: Placed<'a>,
    pub b: Placed<'a>,
    pub simd: Level,
}

/// A face of one of the two, the other's corner that is least far outside its line, and how far that is.
#[derive(Clone, Copy)]
struct Axis {
    of_a: bool,
    face: usize,
    tip: usize,
    gap: f64,
}

/// What becomes of `a` as it moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Approach {
    Misses,
    Meets { t: f64, normal: DVec },
    StartsInside,
}

impl From<Sweep> for Approach {
    fn from(sweep: Sweep) -> Self {
        match sweep {
            Sweep::Misses => Self::Misses,
            Sweep::Enters(Entry { t, normal, .. }) => Self::Meets { t, normal },
            Sweep::StartsInside => Self::StartsInside,
        }
    }
}

impl Axes<'_> {
    /// What [`penetration`](super::penetration) gives.
    #[inline(always)]
    pub fn penetration(&self, touch: f64) -> Option<(DVec, f64, Points)> {
        let Axis { of_a, face, tip, gap } = dispatch!(self.simd, simd => self.widest(simd));
        if gap >= -touch {
            return None;
        }
        // Clipping needs only the face, and the corners about the tip.
        let (own, other) = self.sides(of_a);
        let face = [own.turned(face), own.turned(face + 1)];
        let tip = [other.turned(tip), other.turned(tip + 1), other.turned(other.polygon.previous(tip))];
        let (own, other) = (Hull::new(&face, own.frame.at, 0.0), Hull::new(&tip, other.frame.at, 0.0));
        Some(if of_a {
            (-face[0].normal, gap, clip_to_face(&own, 0, &other))
        } else {
            (face[0].normal, gap, on_face(&own, 0, &other))
        })
    }

    /// The closest points of `a` and `b`, if the two are apart and no other pair of points is as close.
    #[inline(always)]
    pub fn closest_points(&self) -> Option<[DVec; 2]> {
        dispatch!(self.simd, simd => self.closest_points_on(self.widest(simd)))
    }

    /// [`Hull::sweep_hull`], with `a` as the mover.
    #[inline]
    pub fn sweep(&self, by: DVec, touch: f64) -> Approach {
        dispatch!(self.simd, simd => self.clip(simd, by, touch))
    }

    /// The polygon that owns an axis, and the other.
    #[inline(always)]
    fn sides(&self, of_a: bool) -> (&Placed<'_>, &Placed<'_>) {
        (select_unpredictable(of_a, &self.a, &self.b), select_unpredictable(of_a, &self.b, &self.a))
    }

    /// The axis with the widest gap, which is the shallowest overlap if it is negative.
    #[inline(always)]
    fn widest<S: Simd>(&self, simd: S) -> Axis {
        let Self { a, b, .. } = self;
        let ((face_a, gap_a), (face_b, gap_b)) = (first_highest(a.gaps(simd, b)), first_highest(b.gaps(simd, a)));
        // Of two that are the same but for rounding, that of `b` counts.
        let of_a = gap_a > gap_b + NOISE;
        let (face, (own, other)) = (select_unpredictable(of_a, face_a, face_b), self.sides(of_a));
        Axis {
            of_a,
            face,
            tip: other.tip(simd, own.turned(face).normal),
            gap: if gap_a > gap_b { gap_a } else { gap_b },
        }
    }

    /// They are the tip of the widest axis, and the nearest point to it on that face.
    #[inline(always)]
    fn closest_points_on(&self, Axis { of_a, face, tip, gap }: Axis) -> Option<[DVec; 2]> {
        let (own, other) = self.sides(of_a);
        let (start, end, on_other) = (own.corner(face), own.corner(face + 1), other.corner(tip));
        let forward = own.turned(face).normal.perp();
        let along = DVec::splat((on_other - start).dot(forward)).min(DVec::splat((end - start).dot(forward)));
        let on_own = start + forward * along.max(DVec::ZERO).x;

        let (away, at) = (other.frame.rotation.undo(on_other - on_own), |index| other.polygon.corner(index).at);
        let recedes = |corner: usize| (at(corner) - at(tip)).dot(away) > 1000.0 * NOISE;
        let mut points = [on_other; 2];
        points[usize::from(!of_a)] = on_own;
        (gap > NOISE && recedes(tip + 1) && recedes(other.polygon.previous(tip))).then_some(points)
    }

    #[inline(always)]
    fn clip<S: Simd>(&self, simd: S, by: DVec, touch: f64) -> Approach {
        let Self { a, b, .. } = self;
        let (gaps_a, gaps_b, falls_a, falls_b) =
            (a.gaps(simd, b), b.gaps(simd, a), a.facing(simd, by), b.facing(simd, -by));
        let (deep_a, deep_b) = (Crossings::of(gaps_a + touch, falls_a), Crossings::of(gaps_b + touch, falls_b));
        let exit = deep_a.exits.min(deep_b.exits).reduce_min();
        let ((face_a, t_a), (face_b, t_b)) = (first_highest(deep_a.entries), first_highest(deep_b.entries));
        if (t_a >= exit) | (t_b >= exit) {
            return Approach::Misses;
        }
        if (t_a < 0.0) & (t_b < 0.0) {
            return Approach::StartsInside;
        }
        let entries = Crossings::of(gaps_a, falls_a).entries.max(Crossings::of(gaps_b, falls_b).entries);
        let normal = if t_a > t_b { -a.turned(face_a).normal } else { b.turned(face_b).normal };
        Approach::Meets { t: entries.reduce_max().max(0.0), normal }
    }
}

impl Placed<'_> {
    /// A corner as it is turned in the world, but not yet moved there.
    #[inline(always)]
    fn turned(&self, index: usize) -> Corner {
        let (Corner { at, normal }, rotation) = (self.polygon.corner(index), self.frame.rotation);
        Corner { at: rotation.apply(at), normal: rotation.apply(normal) }
    }

    #[inline(always)]
    fn corner(&self, index: usize) -> DVec {
        self.frame.at + self.turned(index).at
    }

    /// The corner that is farthest against a direction of the world.
    #[inline(always)]
    fn tip<S: Simd>(&self, simd: S, direction: DVec) -> usize {
        first_highest(self.polygon.points(simd).dot(-self.frame.rotation.undo(direction))).0
    }

    /// How much of a vector of the world lies along each face's normal.
    #[inline(always)]
    fn facing<S: Simd>(&self, simd: S, vector: DVec) -> f64x8<S> {
        self.polygon.normals(simd).dot(self.frame.rotation.undo(vector))
    }

    /// How far the other polygon is outside each face. Turning the normals into its frame spares turning any corner.
    #[inline(always)]
    fn gaps<S: Simd>(&self, simd: S, other: &Self) -> f64x8<S> {
        let (points, normals) = (self.polygon.points(simd), self.polygon.normals(simd));
        let turned = normals.turned(other.frame.rotation.undo(self.frame.rotation.apply(DVec::new(1.0, 0.0))));
        let mut lowest = turned.dot(other.polygon.corner(0).at);
        for corner in 1..8 {
            lowest = lowest.min(turned.dot(other.polygon.corner(corner).at));
        }

        lowest + points.heights(normals, self.frame.undo(other.frame.at))
    }
}

/// The fractions of a move at which it crosses the lines of faces.
struct Crossings<S: Simd> {
    /// −1 where it starts inside, and 1 where it never gets in.
    entries: f64x8<S>,
    /// At most 1.
    exits: f64x8<S>,
}

impl<S: Simd> Crossings<S> {
    /// `falls` are how much the whole move takes from the `gaps`.
    #[inline(always)]
    fn of(gaps: f64x8<S>, falls: f64x8<S>) -> Self {
        let (outside, times, one) = (gaps.simd_ge(0.0), gaps / falls, f64x8::splat(gaps.simd, 1.0));
        let entries = outside.select(gaps.simd_ge(falls).select(one, times), -one);
        Self { entries, exits: (gaps.simd_gt(falls) & !outside).select(times, one) }
    }
}
