//! What queries find, and how the finds are chosen among.

use alloc::vec::Vec;

use crate::events::Target;
use crate::math::{DVec, Vec2};

/// How much of an answer a query needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

/// Leaves, of the results from `start` on, the best for each target, best first. Lower ranks are better.
pub(super) fn keep_best<T: Copy, R: PartialOrd>(
    results: &mut Vec<T>,
    start: usize,
    target: fn(&T) -> Target,
    rank: fn(&T) -> R,
) {
    let by_rank = |a: &T, b: &T| rank(a).partial_cmp(&rank(b)).unwrap_or(core::cmp::Ordering::Equal);
    results[start..].sort_unstable_by(|a, b| target(a).cmp(&target(b)).then_with(|| by_rank(a, b)));
    let mut kept = start;
    for index in start..results.len() {
        if kept == start || target(&results[kept - 1]) != target(&results[index]) {
            results[kept] = results[index];
            kept += 1;
        }
    }
    results.truncate(kept);
    results[start..].sort_unstable_by(|a, b| by_rank(a, b).then_with(|| target(a).cmp(&target(b))));
}

/// Puts the hits from `start` on in order of time, one for each target.
pub(super) fn order_hits(hits: &mut Vec<CastHit>, start: usize) {
    keep_best(
        hits,
        start,
        |hit| hit.b,
        |hit| (hit.t, !hit.is_inside(), hit.normal.x, hit.normal.y, hit.point.x, hit.point.y),
    );
}
