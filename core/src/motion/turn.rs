//! Turns a blocked body as far as there is room.
//!
//! A turn goes in twists. Each keeps the shape on its own side of the line that separates it from each obstacle, so no
//! twist passes through anything, and the number of twists does not depend on how thin the shape is.

use arrayvec::ArrayVec;

use super::rounding::HOLDS_UP;
use super::{Block, Sweeper};
use crate::geometry::{Placement, Separator};
use crate::math::{DVec, Rotation};
use crate::surface::Role;

/// The most different lines that limit one twist. A shape among more has no room.
const MAX_LIMITS: usize = 32;
/// The most pushes that shoulder a shape away in one twist.
const MAX_PUSHES: usize = 6;
/// A shape is shouldered at most this many times as far as its corners swing.
const MAX_SHOULDERING: f64 = 1.5;

/// What comes of trying a twist.
pub(super) enum Twist {
    /// There is room, once the shape has been shouldered this far.
    Fits(DVec),
    /// Something is in the way, probably after this share of it.
    Blocked { share: f64, block: Option<Block> },
}

/// A line that the shape must not cross.
#[derive(Clone, Copy)]
struct Limit {
    block: Block,
    /// How far the shape may come toward it, before the twist and after.
    slack: (f64, f64),
    leans_on_it: bool,
}

impl Limit {
    fn slack_after(&self, push: DVec) -> f64 {
        self.slack.1 + push.dot(self.block.normal)
    }
}

impl Sweeper<'_> {
    /// Tries to turn the shape where it lies by a few degrees, which take its corners as far as `arc`.
    pub(super) fn twist(&self, degrees: f64, arc: f64, may_shoulder: bool) -> Twist {
        let Some(limits) = self.limits(degrees, arc) else { return Twist::Blocked { share: 0.5, block: None } };
        let tightest = |push: DVec, leaning_only: bool| {
            let crossed = |limit: &&Limit| limit.slack_after(push) < -0.5 * self.tolerance.touch;
            let rank = |limit: &Limit| (limit.slack_after(push), limit.block.part);
            let considered = limits.iter().filter(|limit| limit.leans_on_it || !leaning_only);
            considered.filter(crossed).reduce(|a, b| if rank(b) < rank(a) { b } else { a })
        };
        let mut push = DVec::ZERO;
        for _ in 0..if may_shoulder { MAX_PUSHES } else { 0 } {
            let Some(limit) = tightest(push, true) else { break };
            push -= limit.block.normal * limit.slack_after(push);
        }
        match tightest(push, false) {
            None if push.length() <= MAX_SHOULDERING * arc + self.tolerance.seam => Twist::Fits(push),
            None => Twist::Blocked { share: 0.5, block: None },
            Some(limit) => {
                let (before, after) = (limit.slack.0, limit.slack_after(push));
                let share =
                    if limit.leans_on_it && may_shoulder { 0.5 } else { before.max(0.0) / (before.max(0.0) - after) };
                Twist::Blocked { share, block: Some(limit.block) }
            }
        }
    }

    fn limits(&self, degrees: f64, arc: f64) -> Option<ArrayVec<Limit, MAX_LIMITS>> {
        let (at, tolerance) = (self.hull.at, self.tolerance);
        let turned = Placement { by: DVec::ZERO, turn: Rotation::from_degrees(degrees) };
        let reach = (1.0 + MAX_SHOULDERING) * arc + tolerance.seam;
        let mut limits = Some(ArrayVec::<Limit, MAX_LIMITS>::new());
        self.visit(at, reach, |region| {
            let (obstacle, near) = (&region.obstacle, region.hull.nearest(at));
            let holds_it_up = near.gap >= -tolerance.seam && near.normal.dot(obstacle.open) > HOLDS_UP;
            if near.gap > reach || (obstacle.role == Role::OneWay && !holds_it_up) {
                return;
            }
            let line = Separator { a: &self.hull, b: &obstacle.hull, normal: near.normal };
            let (gap, normal) = line.gap(turned, Placement::STILL);
            // A shape that is inside already may stay as deep as it is.
            let allowed = if near.gap < -tolerance.touch { near.gap } else { 0.0 };
            let limit = Limit {
                block: Block::new(obstacle.part, 0.0, normal),
                slack: (near.gap - allowed, gap - allowed),
                leans_on_it: near.gap <= tolerance.seam,
            };
            if limit.slack.1 <= MAX_SHOULDERING * arc + tolerance.seam {
                limits = limits.take().and_then(|limits| with_limit(limits, limit));
            }
        });
        limits
    }
}

/// Of the lines with one normal, as the cells of a floor have, only the tightest is kept.
fn with_limit(mut limits: ArrayVec<Limit, MAX_LIMITS>, new: Limit) -> Option<ArrayVec<Limit, MAX_LIMITS>> {
    let is_alike = |old: &&mut Limit| old.block.normal == new.block.normal && old.leans_on_it == new.leans_on_it;
    match limits.iter_mut().find(is_alike) {
        Some(old) if (new.slack.1, new.block.part) < (old.slack.1, old.block.part) => *old = new,
        Some(_) => {}
        None => limits.try_push(new).ok()?,
    }
    Some(limits)
}
