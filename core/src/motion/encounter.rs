//! When two shapes meet along their paths.

use super::{Knot, Path};
use crate::geometry::{Corners, Sweep};
use crate::math::{DVec, Frame};
use crate::shape::Shape;

/// Walks along a path, knot by knot.
struct Cursor<'a> {
    now: Knot,
    ahead: &'a [Knot],
}

impl Cursor<'_> {
    fn next_time(&self) -> f64 {
        self.ahead.first().map_or(f64::INFINITY, |knot| knot.time)
    }

    /// Goes to the next knot if it is at `time`, and otherwise part of the way there.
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
    let [mut on_a, mut on_b] = [a.1, b.1].map(|path| Cursor { now: path.0[0], ahead: path.0 });
    let mut time = on_a.now.time.min(on_b.now.time);
    let (mut room_a, mut room_b) = (Corners::new(), Corners::new());
    let mut first = true;
    loop {
        let until = on_a.next_time().min(on_b.next_time());
        if until == f64::INFINITY {
            return None;
        }
        let (from_a, from_b) = (on_a.now, on_b.now);
        on_a.advance(until);
        on_b.advance(until);
        let by = (on_a.now.at - from_a.at) - (on_b.now.at - from_b.at);
        let turned = on_a.now.angle != from_a.angle || on_b.now.angle != from_b.angle;
        let is_last = on_a.ahead.is_empty() && on_b.ahead.is_empty();
        if by != DVec::ZERO || turned || (first && is_last) {
            first = false;
            let hull_a = a.0.hull(Frame::new(from_a.at, on_a.now.angle), &mut room_a);
            let hull_b = b.0.hull(Frame::new(from_b.at, on_b.now.angle), &mut room_b);
            match hull_b.sweep_hull(&hull_a, by, touch) {
                Sweep::Misses => {}
                Sweep::Enters(entry) => return Some((time + (until - time) * entry.t, entry.normal)),
                Sweep::StartsInside => return Some((time, hull_b.separation(&hull_a).normal)),
            }
        }
        time = until;
    }
}
