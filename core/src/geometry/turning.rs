//! Two hulls of which one or both turn.
//!
//! While some line separates them they cannot have met, however thin they are. The line found at the start is kept
//! fixed, or turns with one of the two, so a few looks along it stand for a whole turn.

use super::Hull;
use crate::math::{DVec, Rotation};

/// The most separating lines that are tried in one search. At the bound the hulls count as missing each other.
const MAX_LINES: usize = 24;
/// The most refinements of the time at which one line stops separating.
const MAX_REFINEMENTS: usize = 32;

/// Where a hull has gone: how far its origin has moved, and how far it has turned about that.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    pub by: DVec,
    pub turn: Rotation,
}

impl Placement {
    pub const STILL: Self = Self { by: DVec::ZERO, turn: Rotation::NONE };

    #[inline]
    fn reach(&self, hull: &Hull<'_>, direction: DVec) -> f64 {
        let local = self.turn.undo(direction);
        (hull.at + self.by).dot(direction) + hull.best(|corner| corner.at.dot(local)).1 + hull.radius
    }
}

/// The line between two hulls, with its normal out of `b`.
#[derive(Clone, Copy)]
pub(crate) struct Separator<'a> {
    pub a: &'a Hull<'a>,
    pub b: &'a Hull<'a>,
    pub normal: DVec,
}

impl Separator<'_> {
    /// The widest gap that the line leaves once the two have moved, and its normal then.
    pub fn gap(&self, a: Placement, b: Placement) -> (f64, DVec) {
        let gap = |normal: DVec| (-a.reach(self.a, -normal) - b.reach(self.b, normal), normal);
        let turned = [a.turn, b.turn].into_iter().filter(|&turn| turn != Rotation::NONE);
        turned
            .map(|turn| gap(turn.apply(self.normal)))
            .fold(gap(self.normal), |widest, next| if next.0 > widest.0 { next } else { widest })
    }

    /// The time at which the gap has fallen to between `touch` and twice that below zero, given the gaps at 0 and 1.
    fn closing_time(&self, gaps: [f64; 2], touch: f64, places: impl Fn(f64) -> [Placement; 2]) -> f64 {
        let goal = -1.5 * touch;
        let [mut early, mut late] = [(0.0, gaps[0]), (1.0, gaps[1])];
        for round in 0..MAX_REFINEMENTS {
            if late.1 >= -2.0 * touch {
                break;
            }
            // The secant is quick, and halving is sure.
            let share = if round % 2 == 0 { (early.1 - goal) / (early.1 - late.1) } else { 0.5 };
            let time = early.0 + (late.0 - early.0) * share;
            let [a, b] = places(time);
            let gap = self.gap(a, b).0;
            *(if gap < -touch { &mut late } else { &mut early }) = (time, gap);
        }
        late.0
    }
}

/// The fraction of a motion at which two hulls first overlap by more than `touch`, and the normal out of `b` then.
///
/// `moves` are each one's displacement and degrees of turn, which must be few. `look` builds both hulls at a fraction
/// of the motion, and shows them to its callback.
pub(crate) fn first_impact(
    moves: [(DVec, f64); 2],
    touch: f64,
    mut look: impl FnMut(f64, &mut dyn FnMut(&Hull<'_>, &Hull<'_>)),
) -> Option<(f64, DVec)> {
    let (mut time, mut outcome) = (0.0, None);
    for _ in 0..MAX_LINES {
        let (now, remaining) = (time, 1.0 - time);
        let places = |share: f64| {
            let share = share * remaining;
            moves.map(|(by, degrees)| Placement { by: by * share, turn: Rotation::from_degrees(degrees * share) })
        };
        look(now, &mut |a, b| {
            let near = b.separation(a);
            if near.gap < -touch {
                outcome = Some(Some((now, near.normal)));
                return;
            }
            let (line, [end_a, end_b]) = (Separator { a, b, normal: near.normal }, places(1.0));
            match line.gap(end_a, end_b).0 {
                gap if gap >= -touch => outcome = Some(None),
                gap => time += remaining * line.closing_time([near.gap, gap], touch, places),
            }
        });
        if outcome.is_some() {
            break;
        }
    }
    outcome.flatten()
}
