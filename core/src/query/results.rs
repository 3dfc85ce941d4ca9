//! What queries find, and how the finds are chosen among.

use alloc::vec::Vec;
use core::cmp::Ordering;

use crate::events::Target;
use crate::math::{DVec, Vec2};
use crate::surface::Role;

/// How much of an answer a query needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Want {
    /// The earliest hit, or the deepest overlap.
    First,
    /// One at most, whichever is cheapest to be sure of. It is the same one every time.
    Any,
    /// Everything: each cell, static and body once.
    All,
}

/// Where a ray or a cast shape meets something.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct CastHit {
    /// What it meets.
    pub b: Target,
    /// Where they touch.
    pub point: Vec2,
    /// Out of `b`. Zero if it starts inside.
    pub normal: Vec2,
    /// The fraction of the way.
    pub t: f32,
    /// 1 if it starts inside, and otherwise 0. It is as wide as the room left, so that the record has no padding.
    pub inside: u32,
}

impl CastHit {
    /// Whether it starts inside.
    pub fn is_inside(&self) -> bool {
        self.inside != 0
    }

    #[inline]
    pub(super) fn new(b: Target, point: DVec, normal: DVec, t: f64) -> Self {
        Self {
            b,
            point: point.narrow(),
            normal: normal.narrow(),
            t: t as f32 + 0.0,
            inside: (normal == DVec::ZERO).into(),
        }
    }
}

/// Something that a point or a shape overlaps.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Overlap {
    /// What it overlaps.
    pub b: Target,
    /// Out of `b`.
    pub normal: Vec2,
    /// How far along the normal the shape would have to go to be out.
    pub depth: f32,
    /// 1 if `b` blocks from all sides, and otherwise 0.
    pub solid: u32,
}

impl Overlap {
    /// Whether `b` blocks from all sides.
    pub fn is_solid(&self) -> bool {
        self.solid != 0
    }

    #[inline]
    pub(super) fn new(b: Target, role: Role, normal: DVec, gap: f64) -> Self {
        let depth = if -gap > 0.0 { -gap } else { 0.0 } as f32;
        Self { b, normal: normal.narrow(), depth, solid: (role == Role::Solid).into() }
    }
}

/// The nearest thing to a point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Closest {
    /// What it is.
    pub b: Target,
    /// Its nearest point. That is the point asked about, if it is inside.
    pub point: Vec2,
    /// Out of `b`, toward the point asked about. Zero if that is inside.
    pub normal: Vec2,
    /// The distance between the two points.
    pub distance: f32,
    /// 1 if the point asked about is inside, and otherwise 0.
    pub inside: u32,
}

/// A result that has a place among others. Lower ranks are better.
pub(super) trait Ranked: Copy {
    type Rank: PartialOrd;

    fn target(&self) -> Target;

    fn rank(&self) -> Self::Rank;
}

impl Ranked for CastHit {
    type Rank = (f32, bool, f32, f32, f32, f32);

    fn target(&self) -> Target {
        self.b
    }

    fn rank(&self) -> Self::Rank {
        (self.t, !self.is_inside(), self.normal.x, self.normal.y, self.point.x, self.point.y)
    }
}

impl Ranked for Overlap {
    type Rank = (f32, f32, f32);

    fn target(&self) -> Target {
        self.b
    }

    fn rank(&self) -> Self::Rank {
        (-self.depth, self.normal.x, self.normal.y)
    }
}

fn by_rank<T: Ranked>(a: &T, b: &T) -> Ordering {
    a.rank().partial_cmp(&b.rank()).unwrap_or(Ordering::Equal)
}

/// Leaves, of the results from `start` on, the best for each target.
#[inline]
pub(super) fn keep_best<T: Ranked>(results: &mut Vec<T>, start: usize) {
    let count = best_of_each(&mut results[start..]);
    results.truncate(start + count);
}

/// Puts the best result for each target first, and says how many those are.
#[inline]
pub(super) fn best_of_each<T: Ranked>(results: &mut [T]) -> usize {
    match results {
        [] | [_] => return results.len(),
        [a, b] if a.target() != b.target() => return 2,
        _ => results.sort_unstable_by(|a, b| a.target().cmp(&b.target()).then_with(|| by_rank(a, b))),
    }
    let mut kept = 1;
    for index in 1..results.len() {
        if results[kept - 1].target() != results[index].target() {
            results[kept] = results[index];
            kept += 1;
        }
    }
    kept
}

/// Puts the best first.
#[inline]
pub(super) fn order<T: Ranked>(results: &mut [T]) {
    let compare = |a: &T, b: &T| by_rank(a, b).then_with(|| a.target().cmp(&b.target()));
    match results {
        [a, b] if compare(a, b).is_gt() => core::mem::swap(a, b),
        [] | [_] | [_, _] => {}
        _ => results.sort_unstable_by(compare),
    }
}

/// Puts the hits from `start` on in order of time, one for each target.
pub(super) fn order_hits(hits: &mut Vec<CastHit>, start: usize) {
    keep_best(hits, start);
    order(&mut hits[start..]);
}
