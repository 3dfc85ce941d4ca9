//! The Minkowski difference of two hulls, by merging their faces in order of angle.

use arrayvec::ArrayVec;

use super::{Corner, Hull};
use crate::limits::MAX_BODY_POINTS;
use crate::math::DVec;

/// Room on the stack for the corners of two shapes together.
pub(crate) type SumCorners = ArrayVec<Corner, { 2 * MAX_BODY_POINTS }>;

/// Faces whose normals differ by less than this many radians become one.
const PARALLEL: f64 = 1e-12;

impl<'a> Hull<'a> {
    /// The places of `mover`'s origin at which it would overlap this hull.
    #[inline]
    pub fn grown_by<'b>(&self, mover: &Hull<'_>, room: &'b mut SumCorners) -> Hull<'b>
    where
        'a: 'b,
    {
        if let [only] = mover.corners {
            return self.grown_by_round(only.at, mover.radius);
        }
        room.clear();
        self.sum_corners(mover, |corner| room.push(corner));
        Hull::new(room, self.at, self.radius + mover.radius)
    }

    /// [`grown_by`](Self::grown_by) a circle or a point, which adds no corners.
    #[inline]
    pub fn grown_by_round(&self, centre: DVec, radius: f64) -> Self {
        Hull::new(self.corners, self.at - centre, self.radius + radius)
    }

    /// Gives the corners of [`grown_by`](Self::grown_by) in turn. They are no more than the two hulls have together.
    #[inline]
    pub fn sum_corners(&self, mover: &Hull<'_>, mut add: impl FnMut(Corner)) {
        match (self.corners, mover.corners) {
            ([only], _) => mover.corners.iter().for_each(|c| add(Corner { at: only.at - c.at, normal: -c.normal })),
            ([a, b, c, d], [e, f, g, h])
                if [a.normal, b.normal, c.normal, d.normal] == [-g.normal, -h.normal, -e.normal, -f.normal] =>
            {
                // Two boxes turned alike, which is most pairs in most games.
                for (own, other) in [(a, g), (b, h), (c, e), (d, f)] {
                    add(Corner { at: own.at - other.at, normal: own.normal });
                }
            }
            _ => merge_faces(self, mover, add),
        }
    }
}

/// Whether a direction is in the second half of a turn that starts at +x.
#[inline]
fn is_late(normal: DVec) -> bool {
    normal.y < 0.0 || (normal.y == 0.0 && normal.x < 0.0)
}

/// The face whose normal, times `sign`, comes first in a turn that starts at +x.
#[inline]
fn first_face(hull: &Hull<'_>, sign: f64) -> usize {
    let late = |face: usize| is_late(hull.corners[face].normal * sign);
    (0..hull.corners.len()).find(|&face| !late(face) && late(hull.previous(face))).unwrap_or(0)
}

#[inline]
fn merge_faces(fixed: &Hull<'_>, mover: &Hull<'_>, mut add: impl FnMut(Corner)) {
    let (mut i, mut j) = (first_face(fixed, 1.0), first_face(mover, -1.0));
    let (mut fixed_left, mut mover_left) = (fixed.corners.len(), mover.corners.len());
    while fixed_left + mover_left > 0 {
        let (a, b) = (fixed.corners[i].normal, -mover.corners[j].normal);
        let (take_fixed, take_mover) = if fixed_left == 0 || mover_left == 0 {
            (fixed_left > 0, mover_left > 0)
        } else if is_late(a) != is_late(b) {
            (is_late(b), is_late(a))
        } else if a.cross(b).abs() < PARALLEL && a.dot(b) > 0.0 {
            (true, true)
        } else {
            (a.cross(b) > 0.0, a.cross(b) <= 0.0)
        };
        add(Corner { at: fixed.corners[i].at - mover.corners[j].at, normal: if take_fixed { a } else { b } });
        if take_fixed {
            (i, fixed_left) = (fixed.next(i), fixed_left - 1);
        }
        if take_mover {
            (j, mover_left) = (mover.next(j), mover_left - 1);
        }
    }
}
