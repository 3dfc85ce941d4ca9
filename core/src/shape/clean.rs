//! Turns the points that a user drew into a simple ring, or says why they are none.

use alloc::vec::Vec;

use crate::error::{Error, Result};
use crate::math::{Aabb, Vec2};

/// Twice the signed area of a triangle: positive where `a`, `b`, `c` turn from +x toward +y.
pub(super) fn turn(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    (b.wide() - a.wide()).cross(c.wide() - a.wide())
}

pub(super) fn bounds(points: &[Vec2]) -> Aabb {
    points.iter().fold(Aabb::EMPTY, |all, &point| all.union(&Aabb::new(point, point)))
}

/// Drops repeated and collinear points, and winds the rest from +x toward +y. Doing it again changes nothing.
pub(super) fn ring(mut points: Vec<Vec2>) -> Result<Vec<Vec2>> {
    // Points meant to be in line seldom are once rounded, and the dent would make a convex polygon concave.
    let straight = (bounds(&points).size().wide().longest() * 1e-6).min(1e-3);
    drop_needless(&mut points, straight);
    if points.len() < 3 {
        return Err(Error::BadShape("the polygon has no area"));
    }
    if crosses_itself(&points) {
        return Err(Error::BadShape("the polygon crosses or touches itself"));
    }
    let area: f64 = points.windows(2).map(|edge| turn(points[0], edge[0], edge[1])).sum();
    if area < 0.0 {
        points.reverse();
    }
    Ok(points)
}

fn drop_needless(points: &mut Vec<Vec2>, straight: f64) {
    let needless = |a: Vec2, b: Vec2, c: Vec2| turn(a, b, c).abs() <= straight * (c.wide() - a.wide()).length();
    let mut kept: Vec<Vec2> = Vec::with_capacity(points.len());
    for &point in points.iter() {
        while matches!(kept[..], [.., a, b] if needless(a, b, point)) {
            kept.pop();
        }
        kept.push(point);
    }
    // The same again where the ring's two ends join.
    let mut ring = &kept[..];
    while let [first, second, .., last] = *ring {
        if needless(ring[ring.len() - 2], last, first) {
            ring = &ring[..ring.len() - 1];
        } else if needless(last, first, second) {
            ring = &ring[1..];
        } else {
            break;
        }
    }
    points.clear();
    points.extend_from_slice(ring);
}

/// Sweeps a line across the corners (Shamos and Hoey). Two edges that meet are side by side on it before they do.
fn crosses_itself(points: &[Vec2]) -> bool {
    let count = points.len();
    // Adding zero turns −0 into 0.
    let order = |a: Vec2, b: Vec2| (a.x + 0.0).total_cmp(&(b.x + 0.0)).then((a.y + 0.0).total_cmp(&(b.y + 0.0)));
    let ends = |edge: u16| [points[usize::from(edge)], points[(usize::from(edge) + 1) % count]];
    let is_before = |edge: u16, point: Vec2| match ends(edge) {
        [a, b] if order(a, b).is_lt() => turn(a, b, point) > 0.0,
        [a, b] => turn(b, a, point) > 0.0,
    };
    let meet = |a: u16, b: u16| {
        let neighbours = [1, count - 1].contains(&usize::from(a.abs_diff(b)));
        let (a, b) = (ends(a), ends(b));
        !neighbours && bounds(&a).meets(&bounds(&b)) && straddles(a, b) && straddles(b, a)
    };
    let mut corners: Vec<usize> = (0..count).collect();
    corners.sort_unstable_by(|&a, &b| order(points[a], points[b]));
    if corners.windows(2).any(|pair| points[pair[0]] == points[pair[1]]) {
        return true;
    }

    // The edges that the line cuts, in their order along it.
    let mut cut: Vec<u16> = Vec::new();
    corners.into_iter().any(|corner| {
        let (at, previous) = (points[corner], (corner + count - 1) % count);
        let mut sides = [(previous as u16, points[previous]), (corner as u16, points[(corner + 1) % count])];
        if turn(at, sides[0].1, sides[1].1) > 0.0 {
            sides.reverse();
        }
        let mut place = cut.partition_point(|&edge| is_before(edge, at));
        for (ending, _) in sides.into_iter().filter(|&(_, far)| order(far, at).is_lt()) {
            // It is at `place` or next to it, unless rounding has misled the search.
            if let Some(found) = (place..cut.len()).chain((0..place).rev()).find(|&index| cut[index] == ending) {
                cut.remove(found);
                place = found;
            }
        }
        let kept = cut.len();
        for (starting, _) in sides.into_iter().filter(|&(_, far)| order(far, at).is_gt()) {
            cut.insert(place, starting);
        }
        let changed = place.saturating_sub(1)..cut.len().min(place + cut.len() - kept + 1);
        cut[changed].windows(2).any(|pair| meet(pair[0], pair[1]))
    })
}

/// Whether the second segment reaches the line through the first.
fn straddles([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> bool {
    turn(a, b, c) * turn(a, b, d) <= 0.0
}
