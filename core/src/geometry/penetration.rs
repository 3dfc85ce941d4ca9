//! How deep two hulls overlap, and where. Small polygons need no Minkowski difference for that.

use super::Hull;
use super::clip::{Points, clip_to_face, contact_points, on_face};
use crate::math::DVec;

/// The separating axis test takes every face with every corner. Past this many of those, the difference is quicker.
const MOST_COMBINATIONS: usize = 100;
/// Of two faces whose gaps differ by less than this, that of `b` is the reference.
const SAME_GAP: f64 = 1e-9;

/// The normal out of `b`, the gap along it and the contact points, if the two overlap by more than `touch`.
#[inline]
pub(crate) fn penetration(a: &Hull<'_>, b: &Hull<'_>, touch: f64) -> Option<(DVec, f64, Points)> {
    let (m, n) = (a.corners.len(), b.corners.len());
    if a.radius + b.radius == 0.0 && m.min(n) >= 3 && m * n <= MOST_COMBINATIONS {
        let (face_b, gap_b) = shallowest_face(b, a, touch)?;
        let (face_a, gap_a) = shallowest_face(a, b, touch)?;
        return Some(if gap_a > gap_b + SAME_GAP {
            (-a.corners[face_a].normal, gap_a, clip_to_face(a, face_a, b))
        } else {
            (b.corners[face_b].normal, gap_b, on_face(b, face_b, a))
        });
    }
    let near = b.overlap(a, touch)?;
    Some((near.normal, near.gap, contact_points(a, b, near.normal)))
}

/// The face of `own` that `other` is least far behind, and the gap, unless some face has a gap of `-touch` or more.
#[inline]
fn shallowest_face(own: &Hull<'_>, other: &Hull<'_>, touch: f64) -> Option<(usize, f64)> {
    let (offset, mut best) = (other.at - own.at, (0, f64::NEG_INFINITY));
    // Two faces at a time fill the lanes that every processor has.
    for face in (0..own.corners.len()).step_by(2) {
        let faces = [face, (face + 1).min(own.corners.len() - 1)];
        let [first, second] = faces.map(|face| &own.corners[face]);
        let mut gaps = DVec::splat(f64::INFINITY);
        for corner in other.corners {
            gaps = gaps.min(DVec::new(corner.at.dot(first.normal), corner.at.dot(second.normal)));
        }
        gaps += DVec::new((offset - first.at).dot(first.normal), (offset - second.at).dot(second.normal));
        for (face, gap) in faces.into_iter().zip([gaps.x, gaps.y]) {
            best = core::hint::select_unpredictable(gap > best.1, (face, gap), best);
        }
    }
    (best.1 < -touch).then_some(best)
}
