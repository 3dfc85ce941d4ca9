//! The paths that bodies really took in a step, in time.
//!
//! A step takes from time 0 to time 1. Being carried or pushed is worked out first, from −1 to 0, and then laid over
//! the body's own moves.

use alloc::vec::Vec;

use crate::geometry::Corners;
use crate::math::{Aabb, DVec, Frame, Pose, Vec2, wrap_degrees};
use crate::shape::Shape;

/// The most degrees of one turn that are swept.
const MAX_TURN: f64 = 1080.0;
/// Within a slice, arcs are taken for straight lines.
const MAX_SLICE_DEGREES: f64 = 5.0;

/// Where a body was at one time. Between two keyframes it went straight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Keyframe {
    pub time: f64,
    pub at: DVec,
    /// Not wrapped, so that the way round is known.
    pub angle: f64,
}

impl Keyframe {
    #[inline]
    pub fn new(time: f64, pose: Pose) -> Self {
        Self { time, at: pose.at.wide(), angle: pose.angle.into() }
    }

    /// The nearest pose.
    #[inline]
    pub fn pose(&self) -> Pose {
        Pose::new(self.at.narrow(), wrap_degrees(self.angle))
    }

    #[inline]
    pub fn frame(&self) -> Frame {
        Frame::new(self.at, self.angle)
    }

    #[inline]
    pub fn toward(&self, next: &Self, share: f64) -> Self {
        let mix = |from: f64, to: f64| from + (to - from) * share;
        Self {
            time: mix(self.time, next.time),
            at: self.at + (next.at - self.at) * share,
            angle: mix(self.angle, next.angle),
        }
    }
}

/// A turn without its whole turns beyond the first few, in which the shape would pass nothing new.
pub(super) fn shortened(degrees: f32) -> f64 {
    let degrees = f64::from(degrees);
    if degrees.abs() > MAX_TURN { (MAX_TURN - 360.0).copysign(degrees) + degrees % 360.0 } else { degrees }
}

/// Into how many slices a turn must be cut. `arm` is the distance from the pivot to the shape's origin.
pub(super) fn slices(shape: &Shape, arm: f64, degrees: f64) -> u32 {
    if arm == 0.0 && shape.is_round() { 1 } else { (degrees.abs().min(MAX_TURN) / MAX_SLICE_DEGREES) as u32 + 1 }
}

/// One body's keyframes, in order of time. There is at least one, and the body waits before the first and after the last.
#[derive(Clone, Copy)]
pub(crate) struct Path<'a>(pub &'a [Keyframe]);

impl Path<'_> {
    #[inline]
    pub fn at(&self, time: f64) -> Keyframe {
        let reached = self.0.partition_point(|keyframe| keyframe.time <= time);
        let keyframe = match (reached.checked_sub(1).map(|last| self.0[last]), self.0.get(reached)) {
            (Some(last), Some(next)) => last.toward(next, (time - last.time) / (next.time - last.time)),
            (Some(last), None) => last,
            (None, _) => self.0[0],
        };
        Keyframe { time, ..keyframe }
    }

    #[inline]
    pub fn end(&self) -> Keyframe {
        self.0[self.0.len() - 1]
    }

    /// The time of the first keyframe after `time`, or 1.
    #[inline]
    pub fn next_time(&self, time: f64) -> f64 {
        self.0.get(self.0.partition_point(|keyframe| keyframe.time <= time)).map_or(1.0, |keyframe| keyframe.time)
    }
}

/// Makes a path end where its body does, after rounding. Gives bounds that cover the body all along it.
#[inline(always)]
pub(crate) fn end_path(keyframes: &mut [Keyframe], end: Vec2, shape: &Shape, extent: Aabb) -> Aabb {
    let (mut min, mut max, mut turns) = (end.wide(), end.wide(), false);
    if let Some((last, others)) = keyframes.split_last_mut() {
        last.at = end.wide();
        for keyframe in others {
            (min, max, turns) = (min.min(keyframe.at), max.max(keyframe.at), turns | (keyframe.angle != last.angle));
        }
    }
    if !turns {
        return Aabb::rounded(min + extent.min.wide(), max + extent.max.wide());
    }
    let reach = DVec::splat(turning_reach(shape));
    Aabb::rounded(min - reach, max + reach).union(&extent.shifted(end))
}

/// How far a shape reaches from its origin, at any angle.
#[inline(never)]
fn turning_reach(shape: &Shape) -> f64 {
    shape.swing() + shape.hull(Frame::new(DVec::ZERO, 0.0), &mut Corners::new()).radius
}

/// Adds the keyframes of a path on which a body is `pushed` and makes its `own` moves at once, as a rider does.
pub(crate) fn overlay(pushed: Path<'_>, own: Path<'_>, keyframes: &mut Vec<Keyframe>) {
    let (mut pushes, mut moves) = (pushed.0.iter().peekable(), own.0.iter().peekable());
    let still_to_come = |push: &Keyframe| own.0[0].at - push.at;
    loop {
        let next_move = moves.peek().map_or(f64::INFINITY, |keyframe| keyframe.time);
        let (keyframe, push) = match pushes.next_if(|push| push.time + 1.0 < next_move) {
            Some(&push) => (own.at(push.time + 1.0), push),
            None => match moves.next() {
                Some(&keyframe) => (keyframe, pushed.at(keyframe.time - 1.0)),
                None => return,
            },
        };
        keyframes.push(Keyframe { at: keyframe.at - still_to_come(&push), ..keyframe });
    }
}
