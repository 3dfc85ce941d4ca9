//! The paths that bodies really took in a step, in time.
//!
//! A step takes from time 0 to time 1. Being carried or pushed is worked out first, from −1 to 0, and then laid over
//! the body's own moves.

use alloc::vec::Vec;
use core::ops::Range;

use super::Known;
use crate::body::{Attachment, Bodies, Marks};
use crate::buffer::bytes;
use crate::geometry::Corners;
use crate::math::{Aabb, DVec, Frame, Pose};
use crate::prefetch::prefetch;
use crate::shape::Shape;

/// The most slices that one turn is cut into.
const MAX_SLICES: f64 = 256.0;
/// Within a slice, arcs are taken for straight lines.
const MAX_SLICE_DEGREES: f64 = 5.0;

/// Where a body was at one time. Between two knots it went straight.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Knot {
    pub time: f64,
    pub at: DVec,
    /// Not wrapped, so that the way round is known.
    pub angle: f64,
}

impl Knot {
    #[inline]
    pub fn new(time: f64, pose: Pose) -> Self {
        Self { time, at: pose.at.wide(), angle: pose.angle.into() }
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

/// Into how many slices a turn must be cut so that nothing fits between one slice of the shape and the next. `arm` is
/// the distance from the pivot to the shape's origin.
pub(crate) fn slices(shape: &Shape, arm: f64, degrees: f64) -> u32 {
    if degrees == 0.0 {
        return 1;
    }
    let arc = (arm + shape.swing()) * degrees.abs().to_radians();
    let by_angle = if arc > 0.0 { degrees.abs() / MAX_SLICE_DEGREES } else { 0.0 };
    (arc / (shape.thickness() * 0.5)).max(by_angle).min(MAX_SLICES - 1.0) as u32 + 1
}

/// One body's knots, in order of time. There is at least one, and the body waits before the first and after the last.
#[derive(Clone, Copy)]
pub(crate) struct Path<'a>(pub &'a [Knot]);

impl Path<'_> {
    pub fn at(&self, time: f64) -> Knot {
        let reached = self.0.partition_point(|knot| knot.time <= time);
        let knot = match (reached.checked_sub(1).map(|last| self.0[last]), self.0.get(reached)) {
            (Some(last), Some(next)) => last.toward(next, (time - last.time) / (next.time - last.time)),
            (Some(last), None) => last,
            (None, _) => self.0[0],
        };
        Knot { time, ..knot }
    }

    /// The time of the first knot after `time`, or 1.
    pub fn next_time(&self, time: f64) -> f64 {
        self.0.get(self.0.partition_point(|knot| knot.time <= time)).map_or(1.0, |knot| knot.time)
    }

    #[inline]
    fn bounds(&self, shape: &Shape, extent: Aabb) -> Aabb {
        let (first, mut turns) = (self.0[0], false);
        let (mut min, mut max) = (first.at, first.at);
        for knot in &self.0[1..] {
            (min, max, turns) = (min.min(knot.at), max.max(knot.at), turns | (knot.angle != first.angle));
        }
        if !turns {
            return Aabb::rounded(min + extent.min.wide(), max + extent.max.wide());
        }
        let reach = DVec::splat(turning_reach(shape));
        Aabb::rounded(min - reach, max + reach)
    }
}

/// How far a shape reaches from its origin, at any angle.
#[inline(never)]
fn turning_reach(shape: &Shape) -> f64 {
    shape.swing() + shape.hull(Frame::new(DVec::ZERO, 0.0), &mut Corners::new()).radius
}

/// Adds the knots of a path on which a body is `pushed` and makes its `own` moves at once, as a rider does.
pub(crate) fn overlay(pushed: Path<'_>, own: Path<'_>, knots: &mut Vec<Knot>) {
    let (mut pushes, mut moves) = (pushed.0.iter().peekable(), own.0.iter().peekable());
    let still_to_come = |push: &Knot| own.0[0].at - push.at;
    loop {
        let next_move = moves.peek().map_or(f64::INFINITY, |knot| knot.time);
        let (knot, push) = match pushes.next_if(|push| push.time + 1.0 < next_move) {
            Some(&push) => (own.at(push.time + 1.0), push),
            None => match moves.next() {
                Some(&knot) => (knot, pushed.at(knot.time - 1.0)),
                None => return,
            },
        };
        knots.push(Knot { at: knot.at - still_to_come(&push), ..knot });
    }
}

/// Where one body's knots are.
#[derive(Clone, Copy, Debug, Default)]
struct Span {
    start: u32,
    end: u32,
    known: Known,
}

/// The paths of all the bodies that are [`Marks::SWEPT`].
#[derive(Debug, Default)]
pub(crate) struct Paths {
    /// A new path is made by pushing its knots here and calling [`Paths::finish`].
    pub knots: Vec<Knot>,
    /// By slot.
    spans: Vec<Span>,
    finished: usize,
}

impl Paths {
    pub fn clear(&mut self) {
        self.knots.clear();
        self.finished = 0;
    }

    /// The path of a body that has one.
    #[inline]
    pub fn of(&self, slot: u32) -> Path<'_> {
        let Span { start, end, .. } = self.spans[slot as usize];
        Path(&self.knots[start as usize..end as usize])
    }

    #[inline]
    pub fn prefetch_span(&self, slot: u32) {
        prefetch(&self.spans, slot as usize);
    }

    #[inline]
    pub fn prefetch_knots(&self, slot: u32) {
        let Span { start, end, .. } = self.spans.get(slot as usize).copied().unwrap_or_default();
        prefetch(&self.knots, start as usize);
        prefetch(&self.knots, end as usize);
    }

    /// What is known of a body from its moves in this step.
    #[inline]
    pub fn known(&self, bodies: &Bodies, slot: u32) -> Known {
        if bodies.has(slot, Marks::SWEPT) { self.spans[slot as usize].known } else { Known::default() }
    }

    /// The path of any body. That of one that stood still is made in `room`.
    #[inline]
    pub fn of_any<'a>(&'a self, bodies: &Bodies, slot: u32, room: &'a mut Option<Knot>) -> Path<'a> {
        if bodies.has(slot, Marks::SWEPT) {
            return self.of(slot);
        }
        Path(core::slice::from_ref(room.insert(Knot::new(0.0, bodies.pose(slot)))))
    }

    /// Starts a new path with the first `count` knots of a body's present one, and gives them.
    pub fn repeat(&mut self, slot: u32, count: usize) -> &mut [Knot] {
        let start = self.spans[slot as usize].start as usize;
        self.knots.extend_from_within(start..start + count);
        &mut self.knots[self.finished..]
    }

    /// Hands over the knots to be added to, and keeps a copy of them to be read meanwhile.
    pub fn lend_knots(&mut self, borrower: &mut Vec<Knot>) {
        borrower.clone_from(&self.knots);
        core::mem::swap(&mut self.knots, borrower);
    }

    pub fn return_knots(&mut self, borrower: &mut Vec<Knot>) {
        core::mem::swap(&mut self.knots, borrower);
    }

    /// Takes the knots that belong to no path yet.
    #[inline]
    pub fn claim(&mut self) -> Range<u32> {
        core::mem::replace(&mut self.finished, self.knots.len()) as u32..self.knots.len() as u32
    }

    /// Gives the new knots to a body, puts it at `end`, and takes along whatever is attached to it.
    pub fn finish(&mut self, bodies: &mut Bodies, slot: u32, end: Pose) {
        let knots = self.claim();
        self.finish_with(bodies, slot, end, knots, Known::default());
    }

    /// [`finish`](Self::finish) with knots that have been [claimed](Self::claim).
    #[inline(always)]
    pub fn finish_with(&mut self, bodies: &mut Bodies, slot: u32, end: Pose, knots: Range<u32>, known: Known) {
        self.finish_one(bodies, slot, end, Span { start: knots.start, end: knots.end, known });
        if bodies.has(slot, Marks::PARENT) {
            bodies.descend(slot, &mut |bodies, child, attachment| {
                self.follow(&bodies.get(child).shape, attachment);
                let (Range { start, end }, pose) = (self.claim(), attachment.pose(bodies.pose(attachment.parent)));
                self.finish_one(bodies, child, pose, Span { start, end, known: Known::default() });
            });
        }
    }

    #[inline(always)]
    fn finish_one(&mut self, bodies: &mut Bodies, slot: u32, end: Pose, span: Span) {
        if self.spans.len() < bodies.marks.len() {
            self.spans.resize(bodies.marks.len(), Span::default());
        }
        self.spans[slot as usize] = span;
        let knots = &mut self.knots[span.start as usize..span.end as usize];
        // The path ends where the body does, after rounding.
        if let Some(last) = knots.last_mut() {
            last.at = end.at.wide();
        }
        bodies.sweep_to(slot, end, |shape, extent| Path(knots).bounds(shape, extent));
    }

    /// Pushes the knots of a child, from its parent's.
    fn follow(&mut self, shape: &Shape, Attachment { parent, offset }: Attachment) {
        let carried = |knot: Knot| Knot {
            time: knot.time,
            at: knot.frame().apply(offset.at.wide()),
            angle: knot.angle + f64::from(offset.angle),
        };
        let Span { start, end, .. } = self.spans[parent as usize];
        self.knots.push(carried(self.knots[start as usize]));
        for index in start as usize + 1..end as usize {
            let (from, to) = (self.knots[index - 1], self.knots[index]);
            let count = slices(shape, offset.at.wide().length(), to.angle - from.angle);
            self.knots.extend((1..=count).map(|slice| carried(from.toward(&to, f64::from(slice) / f64::from(count)))));
        }
    }

    pub fn memory(&self) -> usize {
        bytes(&self.knots) + bytes(&self.spans)
    }
}
