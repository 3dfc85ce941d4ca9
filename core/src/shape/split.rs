//! Splits a simple polygon into convex pieces: ear clipping, then merging neighbours (Hertel and Mehlhorn).

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec;
use alloc::vec::Vec;

use super::clean::{bounds, turn};
use crate::bvh::Bvh;
use crate::error::{Error, Result};
use crate::limits::MAX_BODY_POINTS;
use crate::math::{Aabb, Vec2};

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

/// Goes round the ring clipping ears. A level's hash covers its pieces, so which ears are clipped, and in what order,
/// must never change.
fn triangulate(points: &[Vec2]) -> Result<Vec<[u16; 3]>> {
    let count = points.len();
    let mut before: Vec<usize> = (0..count).map(|index| (index + count - 1) % count).collect();
    let mut after: Vec<usize> = (0..count).map(|index| (index + 1) % count).collect();
    let mut dents = Dents::new(points);
    // A corner that is no ear stays so until a neighbour is clipped, or the dent that spoils it is.
    let mut untried: BTreeSet<usize> = (0..count).collect();
    let mut spoiled_by: Vec<Vec<usize>> = vec![Vec::new(); count];
    let mut triangles = Vec::with_capacity(count - 2);
    let mut next = 0;
    while triangles.len() < count - 2 {
        let tip = untried.range(next..).next().or(untried.first()).copied();
        let tip = tip.ok_or(Error::BadShape("the polygon comes too close to touching itself"))?;
        untried.remove(&tip);
        let ear @ [a, _, c] = [before[tip], tip, after[tip]];
        let triangle = ear.map(|index| index as u16);
        next = c;
        // A sliver's three turns can round apart, and a stored piece is checked by all of them.
        if !is_convex(points, &triangle) {
            continue;
        }
        if let Some(dent) = dents.one_in(ear) {
            spoiled_by[dent].push(tip);
            continue;
        }
        triangles.push(triangle);
        (after[a], before[c]) = (c, a);
        dents.clipped[tip] = true;
        untried.extend(spoiled_by[tip].iter().filter(|&&corner| !dents.clipped[corner]).chain([&a, &c]));
        // Skipping a corner spreads the ears round the ring, which avoids a fan of long slivers.
        next = after[c];
    }
    Ok(triangles)
}

/// The concave corners, which are the only ones that can spoil an ear.
struct Dents<'a> {
    points: &'a [Vec2],
    tree: Bvh<Aabb>,
    clipped: Vec<bool>,
}

impl<'a> Dents<'a> {
    fn new(points: &'a [Vec2]) -> Self {
        let count = points.len();
        let is_dent = |&at: &usize| turn(points[(at + count - 1) % count], points[at], points[(at + 1) % count]) <= 0.0;
        let tree = Bvh::new((0..count).filter(is_dent).map(|dent| (bounds(&[points[dent]]), dent as u32)));
        Self { points, tree, clipped: vec![false; count] }
    }

    fn one_in(&self, ear: [usize; 3]) -> Option<usize> {
        let [a, b, c] = ear.map(|index| self.points[index]);
        let around = bounds(&[a, b, c]);
        let meets = |area: &Aabb| {
            area.meets(&around) && [[a, b], [b, c], [c, a]].into_iter().all(|side| reaches_inward(area, side))
        };
        let spoils = |dent: u32| !self.clipped[dent as usize] && !ear.contains(&(dent as usize));
        self.tree.find(meets, spoils).map(|dent| dent as usize)
    }
}

/// Whether any of a rectangle is on a triangle's side, or on the inner side of its line.
fn reaches_inward(Aabb { min, max }: &Aabb, [from, to]: [Vec2; 2]) -> bool {
    let innermost = Vec2::new(if to.y > from.y { min.x } else { max.x }, if to.x > from.x { max.y } else { min.y });
    turn(from, to, innermost) >= 0.0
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
