//! The `walk` response: slopes, steps and snapping to the ground.

use super::block::Profile;
use super::ground::UPRIGHT;
use super::travel::{MAX_LEGS, Travel};
use super::{Block, Grade};
use crate::math::DVec;

/// With a slanted `up`, a move that was meant to be level has up to this share of it after rounding.
const LEVEL: f64 = 1e-6;
/// The most edges that a walker slips past on its way down to the ground.
const MAX_SLIPS: usize = 3;

/// How a walker has met the ground in this move.
#[derive(Clone, Copy, PartialEq)]
enum Footing {
    None,
    Landed,
    /// It has landed, and the rest of its move stays on that one flat face unless something blocks it.
    OnOneFace,
}

/// How far a move goes up.
#[inline(always)]
pub(super) fn rise_of(by: DVec, up: DVec) -> f64 {
    Some(by.dot(up)).filter(|rise| rise.abs() > by.longest() * LEVEL).unwrap_or(0.0)
}

impl Travel<'_, '_> {
    pub(super) fn walk(&mut self, by: DVec) {
        let (up, tolerance, start) = (self.sweeper.up, self.sweeper.tolerance, self.at);
        let right = up.perp();
        let (rise, sideways) = (rise_of(by, up), by.dot(right));

        let (mut velocity, mut share) = (by, 1.0);
        let (mut footing, mut climbed) = (Footing::None, 0.0);
        for _ in 0..MAX_LEGS {
            let Some(block) = self.advance(velocity, share) else {
                if self.remaining <= 0.0 {
                    break;
                }
                // The slope has ended, and the walker goes on as it meant to.
                (velocity, share) = (by, 1.0);
                continue;
            };
            let (normal, upness) = (block.normal, block.normal.dot(up));
            share = 1.0;
            if self.sweeper.is_ground_within(self.body, &block, self.body.extra().step_up) {
                self.report(&block);
                let along = sideways / normal.perp().dot(right);
                let run = if along > 0.0 { block.run.1 } else { block.run.0 };
                let stays_on =
                    matches!(block.profile, Profile::Flat) && along.abs() * self.remaining < run - tolerance.seam;
                footing = if stays_on { Footing::OnOneFace } else { Footing::Landed };
                velocity = normal.perp() * along;
                self.against = Some(normal);
                if velocity.dot(up) > tolerance.touch {
                    // Keeping this course past the top would launch the walker.
                    share = (run.max(0.0) + 2.0 * tolerance.seam) / along.abs();
                    climbed = velocity.dot(up) * share.min(self.remaining);
                }
                continue;
            }
            let has_landed = footing != Footing::None;
            footing = if has_landed { Footing::Landed } else { Footing::None };
            let is_in_the_way = upness > -UPRIGHT && normal.dot(right) * sideways < 0.0;
            let can_step = is_in_the_way && rise <= 0.0 && self.body.extra().step_up > 0.0;
            if can_step && (has_landed || self.had_footing(start)) && self.step_up(right * sideways) {
                (velocity, self.against) = (by, None);
                continue;
            }
            self.report(&block);
            velocity = velocity.along(normal);
            if upness > -UPRIGHT && velocity.dot(up) > rise.max(0.0) + tolerance.touch {
                // Steep ground gives no height: a jump keeps its own rise, and a fall goes on down.
                velocity = if rise > 0.0 { velocity * (rise / velocity.dot(up)) } else { (up * rise).along(normal) };
            }
            let is_turned_back = has_landed && rise <= 0.0 && velocity.dot(right) * sideways <= 0.0;
            if self.is_wedged(velocity, normal) || is_turned_back {
                break;
            }
        }
        if rise <= 0.0 && footing != Footing::OnOneFace {
            self.snap_down(start, climbed);
        }
    }

    /// Whether the walker stood at `start`, if only on the last hair of an edge.
    #[inline(never)]
    fn had_footing(&self, start: DVec) -> bool {
        let down = self.sweeper.up * -self.sweeper.ground_reach(self.body);
        let is_an_edge = |block: Block| match block.profile {
            Profile::Rim { top, .. } => top >= self.body.flatness() && block.normal.dot(self.sweeper.up) <= UPRIGHT,
            _ => block.grade == Grade::Graze,
        };
        self.sweeper.ground(self.body, start).is_some() || self.sweeper.cast(start, down).is_some_and(is_an_edge)
    }

    /// Brings the walker down by as much as it has `climbed`, and by its `snap` if it stood at `start`.
    #[inline(never)]
    fn snap_down(&mut self, start: DVec, climbed: f64) {
        let (snap, touch) = (f64::from(self.body.extra().snap), self.sweeper.tolerance.touch);
        if climbed + snap > 0.0
            && let Some((at, _)) = self.landing(self.at, climbed + snap)
            && (self.at - at).longest() > 2.0 * touch
            && ((self.at - at).dot(self.sweeper.up) <= climbed + 2.0 * touch || self.had_footing(start))
        {
            self.go_to(at);
        }
    }

    /// Where the walker would land on ground, within `reach` below `from`. An edge that it overhangs by a hair does not
    /// keep it from the ground below.
    fn landing(&self, from: DVec, reach: f64) -> Option<(DVec, Block)> {
        let (sweeper, up) = (self.sweeper, self.sweeper.up);
        let (mut at, mut by) = (from, up * -(reach + 2.0 * sweeper.tolerance.touch));
        for _ in 0..=MAX_SLIPS {
            let block = sweeper.cast(at, by)?;
            at += by * block.t;
            if sweeper.is_ground(self.body, &block) {
                return Some((at, block)).filter(|_| (at - from).cross(up).abs() <= sweeper.tolerance.ground);
            }
            by = by * (1.0 - block.t);
            at += match block.profile {
                _ if block.grade == Grade::Graze => block.normal * block.lift,
                Profile::Rim { .. } if block.normal.dot(up) <= UPRIGHT => {
                    let aside = block.normal.along(up) * (sweeper.hull.radius * UPRIGHT * UPRIGHT);
                    sweeper.cast(at, aside).is_none().then_some(aside)?
                }
                _ => return None,
            };
        }
        None
    }

    /// Tries to get onto a step: up, forward and down again.
    #[inline(never)]
    fn step_up(&mut self, velocity: DVec) -> bool {
        let (sweeper, most) = (self.sweeper, f64::from(self.body.extra().step_up));
        let (up, tolerance) = (sweeper.up, sweeper.tolerance);
        let reached = |from: DVec, by: DVec| sweeper.cast(from, by).map_or(1.0, |block| block.t);
        let height = most * reached(self.at, up * most);
        let raised = self.at + up * height;
        // First just onto the step, in case it is narrow. Then further, in case its side is slanted.
        for distance in [4.0 * tolerance.seam, height] {
            let share = (distance / velocity.length()).min(self.remaining);
            let share = share * reached(raised, velocity * share);
            if share <= 0.0 {
                continue;
            }
            let over = raised + velocity * share;
            let Some((at, ground)) = self.landing(over, height) else { continue };
            // On an edge, a round walker's feet hang below the step.
            let hang = match ground.profile {
                Profile::Rim { .. } => sweeper.hull.radius * (1.0 - ground.normal.dot(up)),
                _ => 0.0,
            };
            let step = (at - self.at).dot(up) + hang;
            if step > tolerance.touch && step <= most + tolerance.seam {
                self.go_to(raised);
                self.remaining -= share;
                self.go_to(over);
                self.go_to(at);
                return true;
            }
        }
        false
    }
}
