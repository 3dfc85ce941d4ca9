//! Splits a simple polygon into convex pieces: ear clipping, then merging neighbours (Hertel and Mehlhorn).

use alloc::collections::BTreeMap;
use alloc::vec;
use alloc::vec::Vec;

use super::clean::{bounds, turn};
use crate::error::{Error, Result};
use crate::limits::MAX_BODY_POINTS;
use crate::math::Vec2;

/// The most corners of a merged piece, so that its seams fit a byte.
const MAX_PIECE: usize = 8;

/// Convex rings, as indices into `points`, that together cover the polygon.
pub(super) fn into_convex(points: &[Vec2]) -> Result<Vec<Vec<u16>>> {
    let whole: Vec<u16> = (0..points.len()).map(|index| index as u16).collect();
    if whole.len() <= MAX_BODY_POINTS && is_convex(points, &whole) {
        return Ok(vec![whole]);
    }
    Ok(merge(points, &triangulate(points)?))
}

/// Whether every corner turns the same way, and the ring goes round just once.
pub(super) fn is_convex(points: &[Vec2], ring: &[u16]) -> bool {
    let point = |index: usize| points[usize::from(ring[index % ring.len()])];
    (0..ring.len()).all(|index| {
        let sweeps_on = index + 2 >= ring.len() || turn(point(0), point(index + 1), point(index + 2)) > 0.0;
        sweeps_on && turn(point(index), point(index + 1), point(index + 2)) > 0.0
    })
}

fn triangulate(points: &[Vec2]) -> Result<Vec<[u16; 3]>> {
    let count = points.len();
    let mut before: Vec<usize> = (0..count).map(|index| (index + count - 1) % count).collect();
    let mut after: Vec<usize> = (0..count).map(|index| (index + 1) % count).collect();
    let mut dents = Dents::new(points);
    let mut triangles = Vec::with_capacity(count - 2);
    let (mut tip, mut misses) = (0, 0);
    while triangles.len() < count - 2 {
        let ear = [before[tip], tip, after[tip]];
        let [a, b, c] = ear;
        let triangle = ear.map(|index| index as u16);
        // A sliver's three turns can round apart, and a stored piece is checked by all of them.
        if is_convex(points, &triangle) && !dents.any_in(ear) {
            triangles.push(triangle);
            (after[a], before[c]) = (c, a);
            dents.clipped[b] = true;
            // Skipping a corner spreads the ears round the ring, which avoids a fan of long slivers.
            (tip, misses) = (after[c], 0);
        } else if misses < count - triangles.len() {
            (tip, misses) = (c, misses + 1);
        } else {
            return Err(Error::BadShape("the polygon comes too close to touching itself"));
        }
    }
    Ok(triangles)
}

/// The concave corners, which are the only ones that can spoil an ear, sorted along each axis.
struct Dents<'a> {
    points: &'a [Vec2],
    by_x: Vec<usize>,
    by_y: Vec<usize>,
    clipped: Vec<bool>,
}

impl<'a> Dents<'a> {
    fn new(points: &'a [Vec2]) -> Self {
        let count = points.len();
        let is_dent = |&at: &usize| turn(points[(at + count - 1) % count], points[at], points[(at + 1) % count]) <= 0.0;
        let mut by_x: Vec<usize> = (0..count).filter(is_dent).collect();
        let mut by_y = by_x.clone();
        by_x.sort_unstable_by(|&a, &b| points[a].x.total_cmp(&points[b].x));
        by_y.sort_unstable_by(|&a, &b| points[a].y.total_cmp(&points[b].y));
        Self { points, by_x, by_y, clipped: vec![false; count] }
    }

    fn any_in(&self, ear: [usize; 3]) -> bool {
        let [a, b, c] = ear.map(|index| self.points[index]);
        let around = bounds(&[a, b, c]);
        let within = |sorted: &[usize], axis: fn(Vec2) -> f32| {
            sorted.partition_point(|&dent| axis(self.points[dent]) < axis(around.min))
                ..sorted.partition_point(|&dent| axis(self.points[dent]) <= axis(around.max))
        };
        let (by_x, by_y) = (&self.by_x[within(&self.by_x, |p| p.x)], &self.by_y[within(&self.by_y, |p| p.y)]);
        let near = if by_x.len() <= by_y.len() { by_x } else { by_y };
        near.iter().any(|&dent| {
            let p = self.points[dent];
            !self.clipped[dent]
                && !ear.contains(&dent)
                && turn(a, b, p) >= 0.0
                && turn(b, c, p) >= 0.0
                && turn(c, a, p) >= 0.0
        })
    }
}

/// Joins each ear to the pieces that were cut off its two sides, wherever the result is still convex.
fn merge(points: &[Vec2], ears: &[[u16; 3]]) -> Vec<Vec<u16>> {
    let mut done = Vec::new();
    // Pieces by the cut that parts them from the rest. Each ring runs from the cut's one end to its other.
    let mut open: BTreeMap<(u16, u16), Vec<u16>> = BTreeMap::new();
    for &[a, b, c] in ears {
        let mut ring = vec![a, b, c];
        for (place, side) in [(2, (b, c)), (1, (a, b))] {
            let Some(beyond) = open.remove(&side) else { continue };
            let joined = [&ring[..place], &beyond[1..beyond.len() - 1], &ring[place..]].concat();
            if joined.len() <= MAX_PIECE && is_convex(points, &joined) {
                ring = joined;
            } else {
                done.push(beyond);
            }
        }
        open.insert((a, c), ring);
    }
    done.extend(open.into_values());
    done
}
