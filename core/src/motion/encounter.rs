//! When two shapes meet along their paths.

use super::{Keyframe, Path};
use crate::geometry::{Corners, Hull, circle_entry, first_impact};
use crate::math::{DVec, Frame};
use crate::shape::Shape;

/// Walks along a path, keyframe by keyframe.
struct Cursor<'a> {
    now: Keyframe,
    ahead: &'a [Keyframe],
}

impl Cursor<'_> {
    fn next_time(&self) -> f64 {
        self.ahead.first().map_or(f64::INFINITY, |keyframe| keyframe.time)
    }

    /// Goes to the next keyframe if it is at `time`, and otherwise part of the way there.
    fn advance(&mut self, time: f64) {
        match self.ahead {
            [next, rest @ ..] if next.time <= time => (self.now, self.ahead) = (*next, rest),
            [next, ..] if time > self.now.time => {
                self.now = self.now.toward(next, (time - self.now.time) / (next.time - self.now.time));
            }
            _ => {}
        }
    }
}

/// The time at which two moving shapes first overlap by more than `touch`, and the normal out of `b` then.
pub(crate) fn first_overlap(a: (&Shape, Path<'_>), b: (&Shape, Path<'_>), touch: f64) -> Option<(f64, DVec)> {
    if a.0.reach_of_circles(b.0).is_some_and(|reach| stay_apart([a.1, b.1], reach - 0.5 * touch.min(0.5 * reach))) {
        return None;
    }
    let [mut on_a, mut on_b] = [a.1, b.1].map(|path| Cursor { now: path.0[0], ahead: path.0 });
    let mut time = on_a.now.time.min(on_b.now.time);
    let mut is_first = true;
    loop {
        let until = on_a.next_time().min(on_b.next_time());
        if until == f64::INFINITY {
            return None;
        }
        let (from_a, from_b) = (on_a.now, on_b.now);
        on_a.advance(until);
        on_b.advance(until);
        let (leg_a, leg_b) =
            (Leg { shape: a.0, from: from_a, to: on_a.now }, Leg { shape: b.0, from: from_b, to: on_b.now });
        let is_last = on_a.ahead.is_empty() && on_b.ahead.is_empty();
        if leg_a.by() != leg_b.by() || leg_a.turn() != 0.0 || leg_b.turn() != 0.0 || (is_first && is_last) {
            is_first = false;
            if let Some((t, normal)) = meet(&leg_a, &leg_b, touch) {
                return Some((time + (until - time) * t, normal));
            }
        }
        time = until;
    }
}

/// Whether two paths whose keyframes come at the same times surely stay this far apart.
#[inline(always)]
fn stay_apart([Path(a), Path(b)]: [Path<'_>; 2], reach: f64) -> bool {
    let away = a[0].at - b[0].at;
    // Each leg stays beyond a line that touches the circle if both its ends do.
    let is_beyond = |ahead: f64| (ahead > 0.0) & (ahead * ahead >= reach * reach * away.dot(away));
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| (a.time == b.time) & is_beyond((a.at - b.at).dot(away)))
}

/// A shape between two keyframes.
#[derive(Clone, Copy)]
pub(crate) struct Leg<'a> {
    pub shape: &'a Shape,
    pub from: Keyframe,
    pub to: Keyframe,
}

impl Leg<'_> {
    #[inline]
    pub fn by(&self) -> DVec {
        self.to.at - self.from.at
    }

    /// The degrees by which it turns, if that changes its outline.
    #[inline]
    pub fn turn(&self) -> f64 {
        if self.shape.is_round() { 0.0 } else { self.to.angle - self.from.angle }
    }

    #[inline(always)]
    pub fn start<'a>(&'a self, room: &'a mut Corners) -> Hull<'a> {
        self.shape.hull(Frame::new(self.from.at, if self.shape.is_round() { 0.0 } else { self.from.angle }), room)
    }

    /// The furthest that its turn takes any point of the shape.
    #[inline]
    pub fn swing(&self) -> f64 {
        if self.turn() == 0.0 { 0.0 } else { self.shape.swing() * self.turn().abs().to_radians() }
    }

    /// The fraction of the leg at which the shape first overlaps something fixed, and the normal out of that. `start` is
    /// the shape at the [start](Self::start).
    #[inline]
    pub fn first_overlap(&self, start: &Hull<'_>, fixed: &Hull<'_>, touch: f64) -> Option<(f64, DVec)> {
        if self.turn() == 0.0 {
            return fixed.first_overlap(start, self.by(), touch);
        }
        first_impact([(self.by(), self.turn()), (DVec::ZERO, 0.0)], touch, |t, look| {
            look(&self.shape.hull(self.from.toward(&self.to, t).frame(), &mut Corners::new()), fixed);
        })
    }
}

/// The fraction of their legs at which two shapes first overlap, and the normal out of `b` then.
#[inline]
fn meet(a: &Leg<'_>, b: &Leg<'_>, touch: f64) -> Option<(f64, DVec)> {
    if let Some(reach) = a.shape.reach_of_circles(b.shape) {
        return circle_entry(a.from.at - b.from.at, a.by() - b.by(), reach, touch);
    }
    let (mut room_a, mut room_b) = (Corners::new(), Corners::new());
    if a.turn() != 0.0 || b.turn() != 0.0 {
        return first_impact([a, b].map(|leg| (leg.by(), leg.turn())), touch, |t, look| {
            let [frame_a, frame_b] = [a, b].map(|leg| leg.from.toward(&leg.to, t).frame());
            look(&a.shape.hull(frame_a, &mut room_a), &b.shape.hull(frame_b, &mut room_b));
        });
    }
    b.start(&mut room_b).first_overlap(&a.start(&mut room_a), a.by() - b.by(), touch)
}
