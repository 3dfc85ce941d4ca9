//! The closest points of two hulls, by the algorithm of Gilbert, Johnson and Keerthi.

use super::Hull;
use crate::math::DVec;

/// A point of the Minkowski difference, and the point of `b` that it came from.
#[derive(Clone, Copy)]
struct Support {
    difference: DVec,
    on_b: DVec,
}

/// The closest points of `a` and `b`, radii aside. Gives nothing if those cores meet.
pub(crate) fn closest_points(a: &Hull<'_>, b: &Hull<'_>) -> Option<(DVec, DVec)> {
    let support = |direction: DVec| {
        let on_a = a.corner(a.best(|corner| corner.at.dot(direction)).0);
        let on_b = b.corner(b.best(|corner| -corner.at.dot(direction)).0);
        Support { difference: on_a - on_b, on_b }
    };
    let first = support(b.at - a.at);
    let (mut edge, mut closest) = ([first; 2], first);
    // Each round brings in a new corner of the difference. At the bound, the answer is the best so far.
    for _ in 0..a.corners.len() + b.corners.len() + 2 {
        let distance_squared = closest.difference.dot(closest.difference);
        if distance_squared == 0.0 {
            return None;
        }
        let next = support(-closest.difference);
        if distance_squared - next.difference.dot(closest.difference) <= distance_squared * 1e-12 {
            break;
        }
        if surround_origin(edge[0].difference, edge[1].difference, next.difference) {
            return None;
        }
        let [left, right] = edge.map(|end| closest_on(end, next));
        let (kept, nearer) = if left.difference.dot(left.difference) <= right.difference.dot(right.difference) {
            (edge[0], left)
        } else {
            (edge[1], right)
        };
        // With the origin on the edge, rounding can lead away from it.
        if nearer.difference.dot(nearer.difference) >= distance_squared {
            break;
        }
        (edge, closest) = ([kept, next], nearer);
    }
    Some((closest.on_b + closest.difference, closest.on_b))
}

fn closest_on(from: Support, to: Support) -> Support {
    let edge = to.difference - from.difference;
    let share = -from.difference.dot(edge) / edge.dot(edge);
    let share = if share > 0.0 { share.min(1.0) } else { 0.0 };
    Support { difference: from.difference + edge * share, on_b: from.on_b + (to.on_b - from.on_b) * share }
}

fn surround_origin(a: DVec, b: DVec, c: DVec) -> bool {
    let turns = [a.cross(b), b.cross(c), c.cross(a)];
    turns.iter().all(|&turn| turn > 0.0) || turns.iter().all(|&turn| turn < 0.0)
}
