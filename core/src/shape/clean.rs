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

/// Sweeps the edges along the axis on which fewer of them overlap.
fn crosses_itself(points: &[Vec2]) -> bool {
    let count = points.len();
    let ends = |edge: usize| [points[edge], points[(edge + 1) % count]];
    let mut edges: Vec<(Aabb, usize)> = (0..count).map(|edge| (bounds(&ends(edge)), edge)).collect();
    let travel = edges.iter().fold(Vec2::ZERO, |sum, (bounds, _)| sum + bounds.size());
    let size = bounds(points).size();
    let along_x = travel.x * size.y <= travel.y * size.x;
    let axis = |point: Vec2| if along_x { point.x } else { point.y };
    edges.sort_unstable_by(|a, b| axis(a.0.min).total_cmp(&axis(b.0.min)));

    edges.iter().enumerate().any(|(rank, &(bounds, edge))| {
        edges[rank + 1..].iter().take_while(|other| axis(other.0.min) <= axis(bounds.max)).any(|&(near, other)| {
            let neighbours = edge.abs_diff(other) == 1 || edge.abs_diff(other) == count - 1;
            bounds.meets(&near)
                && !neighbours
                && straddles(ends(edge), ends(other))
                && straddles(ends(other), ends(edge))
        })
    })
}

/// Whether the second segment reaches the line through the first.
fn straddles([a, b]: [Vec2; 2], [c, d]: [Vec2; 2]) -> bool {
    turn(a, b, c) * turn(a, b, d) <= 0.0
}
