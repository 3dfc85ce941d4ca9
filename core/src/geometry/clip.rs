//! Where two hulls touch, given the normal between them: one's nearest face clipped to the other's.

use arrayvec::ArrayVec;

use super::Hull;
use crate::math::DVec;

/// A face is the one that a normal came from if their cosine is at least this.
const SAME_DIRECTION: f64 = 1.0 - 1e-12;

/// One or two points on the surface of `b`, each with its gap to `a`. `normal` points out of `b`.
pub(crate) fn contact_points(a: &Hull<'_>, b: &Hull<'_>, normal: DVec) -> ArrayVec<(DVec, f64), 2> {
    let (face_a, fit_a) = a.best(|corner| -corner.normal.dot(normal));
    let (face_b, fit_b) = b.best(|corner| corner.normal.dot(normal));
    let mut points = ArrayVec::new();
    if fit_b >= SAME_DIRECTION && fit_b >= fit_a {
        let onto_b = |(point, gap): (DVec, f64)| {
            let (from_start, from_end) = b.margins(face_b, point);
            (point - normal * gap + normal.perp() * (from_end.min(0.0) - from_start.min(0.0)), gap)
        };
        points.extend(clip_to_face(b, face_b, a).map(onto_b));
    } else if fit_a >= SAME_DIRECTION {
        points.extend(clip_to_face(a, face_a, b));
    } else {
        let corner = b.best(|corner| corner.at.dot(normal)).0;
        points.push((b.corner(corner) + normal * b.radius, -a.reach(-normal) - b.reach(normal)));
    }
    points
}

/// The middle of where the two touch, on the surface of `b`.
pub(crate) fn contact_point(a: &Hull<'_>, b: &Hull<'_>, normal: DVec, touch: f64) -> DVec {
    match contact_points(a, b, normal)[..] {
        [(p, p_gap), (q, q_gap)] if (p_gap - q_gap).abs() <= touch => (p + q) * 0.5,
        [(_, p_gap), (q, q_gap)] if q_gap < p_gap => q,
        [(p, _), ..] => p,
        [] => b.at,
    }
}

/// The ends of the part of `other`'s surface that lies over a face, each with its height above that face.
fn clip_to_face(reference: &Hull<'_>, face: usize, other: &Hull<'_>) -> impl Iterator<Item = (DVec, f64)> + use<> {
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
    let ends = [clamped(p_along), clamped(q_along)];
    let count = if ends[0].0 == ends[1].0 { 1 } else { 2 };
    ends.into_iter().take(count)
}
