//! The `walk` response: slopes, steps and snapping to the ground.

use super::travel::{MAX_LEGS, Travel};
use super::{Block, Grade, Sweeper};
use crate::body::{Body, Response};
use crate::geometry::Corners;
use crate::math::{DVec, Frame};
use crate::shape::Shape;

/// A normal with less of `up` in it than this, either way, belongs to an upright wall.
const UPRIGHT: f64 = 0.02;

/// Whether a body can stand on a surface.
#[inline]
pub(super) fn is_ground(sweeper: &Sweeper<'_>, body: &Body, block: &Block) -> bool {
    is_ground_within(sweeper, body, block, body.extra().step_up.max(body.extra().snap))
}

/// Like [`is_ground`], where a step's edge counts if it is at most `step` above a round walker's feet.
#[inline]
fn is_ground_within(sweeper: &Sweeper<'_>, body: &Body, block: &Block, step: f32) -> bool {
    let upness = block.normal.dot(sweeper.scene.up);
    // A round walker on the edge of a low step leans on it steeply, but it is the step's top that it stands on.
    let on_a_step = || {
        body.response == Response::Walk
            && upness > UPRIGHT
            && block.rim.is_some_and(|rim| {
                let is_low = sweeper.hull.radius * (1.0 - upness) <= f64::from(step) + sweeper.tolerance.touch;
                rim.top >= body.flatness() && (is_low || is_a_stair(sweeper, body, rim.at, block.normal))
            })
    };
    block.grade != Grade::Graze && (upness >= body.flatness() || on_a_step())
}

/// Whether there is a tread within `step_up` below an edge. On stairs a round walker's feet hang below the tread that
/// it stands on, so the next edge is higher above them than it is above that tread.
fn is_a_stair(sweeper: &Sweeper<'_>, body: &Body, edge: DVec, normal: DVec) -> bool {
    let (up, seam, mut room) = (sweeper.scene.up, sweeper.tolerance.seam, Corners::new());
    let Some(outward) = normal.along(up).unit().filter(|_| body.extra().step_up > 0.0) else { return false };
    let from = edge + outward * (2.0 * seam);
    let probe = Sweeper::new(sweeper.scene, &Shape::Point, Frame::new(from, 0.0), sweeper.filter, &mut room);
    let tread = probe.among(sweeper.solids).cast(from, up * -(f64::from(body.extra().step_up) + seam));
    tread.is_some_and(|tread| tread.normal.dot(up) >= body.flatness())
}

impl Travel<'_, '_> {
    fn is_ground(&self, block: &Block) -> bool {
        is_ground(self.sweeper, self.body, block)
    }

    pub(super) fn walk(&mut self, by: DVec) {
        let (up, tolerance) = (self.sweeper.scene.up, self.sweeper.tolerance);
        let right = up.perp();
        // With a slanted `up`, a move meant to be level has a trace of it after rounding.
        let rise = Some(by.dot(up)).filter(|rise| rise.abs() > by.longest() * 1e-6).unwrap_or(0.0);
        let sideways = by.dot(right);
        let needs_footing = rise <= 0.0 && (self.body.extra().snap > 0.0 || self.body.extra().step_up > 0.0);
        let stood = needs_footing
            && self.sweeper.ground(self.at, self.body.flatness(), |block| self.is_ground(block)).is_some();

        let (mut velocity, mut share) = (by, 1.0);
        let (mut landed, mut climbed) = (false, 0.0);
        for _ in 0..MAX_LEGS {
            let Some(block) = self.advance(velocity, share) else {
                if self.left <= 0.0 {
                    break;
                }
                // The slope has ended, and the walker goes on as it meant to.
                (velocity, share) = (by, 1.0);
                continue;
            };
            let (normal, upness) = (block.normal, block.normal.dot(up));
            share = 1.0;
            if is_ground_within(self.sweeper, self.body, &block, self.body.extra().step_up) {
                self.report(&block);
                let along = sideways / normal.perp().dot(right);
                (velocity, landed, self.against) = (normal.perp() * along, true, Some(normal));
                if velocity.dot(up) > tolerance.touch {
                    // Keeping this course past the top would launch the walker.
                    let run = if along > 0.0 { block.run.1 } else { block.run.0 };
                    share = (run.max(0.0) + 2.0 * tolerance.seam) / along.abs();
                    climbed = velocity.dot(up) * share.min(self.left);
                }
                continue;
            }
            let in_the_way = upness > -UPRIGHT && normal.dot(right) * sideways < 0.0;
            if in_the_way && (stood || landed) && rise <= 0.0 && self.step_up(right * sideways) {
                (velocity, self.against) = (by, None);
                continue;
            }
            self.report(&block);
            velocity = velocity.along(normal);
            if upness > -UPRIGHT && velocity.dot(up) > rise.max(0.0) + tolerance.touch {
                // Steep ground gives no height: a jump keeps its own rise, and a fall goes on down.
                velocity = if rise > 0.0 { velocity * (rise / velocity.dot(up)) } else { (up * rise).along(normal) };
            }
            if self.is_wedged(velocity, normal) || (landed && rise <= 0.0 && velocity.dot(right) * sideways <= 0.0) {
                break;
            }
        }
        if rise <= 0.0 {
            self.snap_down(climbed + if stood { self.body.extra().snap.into() } else { 0.0 });
        }
    }

    fn snap_down(&mut self, reach: f64) {
        if reach > 0.0
            && let Some((at, _)) = self.landing(self.at, reach)
        {
            self.go_to(at);
        }
    }

    /// Where the walker would land on ground, within `reach` below `from`.
    fn landing(&self, from: DVec, reach: f64) -> Option<(DVec, Block)> {
        let by = self.sweeper.scene.up * -(reach + 2.0 * self.sweeper.tolerance.touch);
        self.sweeper.cast(from, by).filter(|block| self.is_ground(block)).map(|block| (from + by * block.t, block))
    }

    /// Tries to get onto a step: up, forward and down again.
    fn step_up(&mut self, velocity: DVec) -> bool {
        let (up, tolerance, height) =
            (self.sweeper.scene.up, self.sweeper.tolerance, f64::from(self.body.extra().step_up));
        let reached = |from: DVec, by: DVec| self.sweeper.cast(from, by).map_or(1.0, |block| block.t);
        if height == 0.0 {
            return false;
        }
        let height = height * reached(self.at, up * height);
        let raised = self.at + up * height;
        // First just onto the step, in case it is narrow. Then further, in case its side is slanted.
        for distance in [4.0 * tolerance.seam, height] {
            let share = (distance / velocity.length()).min(self.left);
            let share = share * reached(raised, velocity * share);
            let over = raised + velocity * share;
            let Some((at, ground)) = self.landing(over, height) else { continue };
            let step = (at - self.at).dot(up)
                + ground.rim.map_or(0.0, |_| self.sweeper.hull.radius * (1.0 - ground.normal.dot(up)));
            if step > tolerance.touch && step <= f64::from(self.body.extra().step_up) + tolerance.seam && share > 0.0 {
                self.go_to(raised);
                self.left -= share;
                self.go_to(over);
                self.go_to(at);
                return true;
            }
        }
        false
    }
}
