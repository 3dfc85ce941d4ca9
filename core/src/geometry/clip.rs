//! Where two hulls touch, given the normal between them: one's nearest face clipped to the other's.

use arrayvec::ArrayVec;

use super::Hull;
use crate::math::{DVec, NOISE};

/// A face is the one that a normal came from if their cosine is at least this.
const SAME_DIRECTION: f64 = 1.0 - 1e-12;

/// One or two points on the surface of `b`, each with its gap to `a`.
pub(crate) type Points = ArrayVec<(DVec, f64), 2>;

/// Where the two touch. `normal` points out of `b`.
pub(crate) fn contact_points(a: &Hull<'_>, b: &Hull<'_>, normal: DVec) -> Points {
    let (face_a, fit_a) = a.best(|corner| -corner.normal.dot(normal));
    let (face_b, fit_b) = b.best(|corner| corner.normal.dot(normal));
    if fit_b >= SAME_DIRECTION && fit_b >= fit_a {
        on_face(b, face_b, a)
    } else if fit_a >= SAME_DIRECTION {
        clip_to_face(a, face_a, b)
    } else {
        let corner = b.best(|corner| corner.at.dot(normal)).0;
        [(b.corner(corner) + normal * b.radius, -a.reach(-normal) - b.reach(normal))].into_iter().collect()
    }
}

/// Like [`clip_to_face`], with each point brought onto the face.
#[inline]
pub(super) fn on_face(reference: &Hull<'_>, face: usize, other: &Hull<'_>) -> Points {
    let (normal, mut points) = (reference.corners[face].normal, clip_to_face(reference, face, other));
    for (point, gap) in &mut points {
        let (from_start, from_end) = reference.margins(face, *point);
        *point = *point - normal * *gap + normal.perp() * (from_end.min(0.0) - from_start.min(0.0));
    }
    points
}

/// The middle of where the two touch, on the surface of `b`.
#[inline]
pub(crate) fn contact_point(a: &Hull<'_>, b: &Hull<'_>, normal: DVec, touch: f64) -> DVec {
    let ((_, own), (surface, other)) = (a.support(-normal, NOISE), b.support(normal, NOISE));
    let (from, to) = (other.0.max(-own.1), other.1.min(-own.0));
    if from <= to + NOISE {
        normal * surface + normal.perp() * (0.5 * (from + to))
    } else {
        clipped_point(a, b, normal, touch)
    }
}

/// The same where the parts of the two that reach furthest toward each other do not meet.
fn clipped_point(a: &Hull<'_>, b: &Hull<'_>, normal: DVec, touch: f64) -> DVec {
    match contact_points(a, b, normal)[..] {
        [(p, p_gap), (q, q_gap)] if (p_gap - q_gap).abs() <= touch => (p + q) * 0.5,
        [(_, p_gap), (q, q_gap)] if q_gap < p_gap => q,
        [(p, _), ..] => p,
        [] => b.at,
    }
}

/// The ends of the part of `other`'s surface that lies over a face, each with its height above that face.
#[inline]
pub(super) fn clip_to_face(reference: &Hull<'_>, face: usize, other: &Hull<'_>) -> Points {
    let normal = reference.corners[face].normal;
    // The incident face is whichever of the two at the deepest corner looks more squarely back.
    let deepest = other.best(|corner| -corner.at.dot(normal)).0;
    let before = other.previous(deepest);
    let squarer = other.corners[before].normal.dot(normal) < other.corners[deepest].normal.dot(normal);
    let (p, q) = (other.corner(deepest), other.corner(if squarer { before } else { other.next(deepest) }));

    let ((p_along, p_left), (q_along, _)) = (reference.margins(face, p), reference.margins(face, q));
    let clamped = |along: f64| {
        let share = (along.clamp(0.0, (p_along + p_left).max(0.0)) - p_along) / (q_along - p_along);
        let core = if share > 0.0 { p + (q - p) * share.min(1.0) } else { p };
        let point = core - normal * other.radius;
        (point, reference.height(face, point))
    };
    let mut ends = Points::from([clamped(p_along), clamped(q_along)]);
    if ends[0].0 == ends[1].0 {
        ends.pop();
    }
    ends
}
