//! Takes one body through its moves.

use super::path::slices;
use super::slider::Unsure;
use super::sweeper::Solids;
use super::travel::{Schedule, Travel};
use super::walk::is_ground;
use super::{Block, Knot, Known, Log, Sweeper};
use crate::body::{Body, Filter, Move, Response};
use crate::geometry::Corners;
use crate::math::{DVec, Frame, Pose, floor, wrap_degrees};
use crate::scene::{Part, Scene};
use crate::surface::Role;

/// The most parts of one slice of a turn near something blocking. At the bound the turn stops.
const MAX_TWISTS: usize = 32;

pub(crate) struct Mover<'a, 'log> {
    pub(super) scene: &'a Scene<'a>,
    pub(super) body: &'a Body,
    pub(super) filter: Filter,
    pub log: Log<'log>,
    pub pose: Pose,
    pub known: Known,
    /// The angle without wrapping.
    pub(super) angle: f64,
}

impl<'a, 'log> Mover<'a, 'log> {
    #[inline(always)]
    pub fn new(scene: &'a Scene<'a>, slot: u32, pose: Pose, log: Log<'log>) -> Self {
        Self {
            scene,
            body: scene.bodies.get(slot),
            filter: scene.bodies.filter(slot),
            log,
            pose,
            known: Known { grounded: None, clear: true },
            angle: pose.angle.into(),
        }
    }

    #[inline]
    pub(super) fn sweeper<'b>(&self, at: DVec, angle: f64, room: &'b mut Corners) -> Sweeper<'b>
    where
        'a: 'b,
    {
        Sweeper::new(self.scene, &self.body.shape, Frame::new(at, angle), self.filter, room)
    }

    #[inline(always)]
    pub(super) fn knot(&mut self, time: f64, at: DVec) {
        self.log.knots.push(Knot { time, at, angle: self.angle });
    }

    /// Makes the moves in turn, each in an equal part of the step.
    #[inline(always)]
    pub fn run(&mut self, moves: impl ExactSizeIterator<Item = Move>) {
        let length = 1.0 / moves.len() as f64;
        for (rank, motion) in moves.enumerate() {
            self.make(motion, rank as f64 * length, length);
        }
    }

    #[inline(always)]
    fn make(&mut self, motion: Move, start_time: f64, length: f64) {
        // The edge of the world shortens a move.
        let by = (self.pose.at.wide() + motion.by.wide()).limited() - self.pose.at.wide();
        match if motion.turn == 0.0 { self.short_cut(by, start_time, length) } else { Err(Unsure) } {
            Ok(known) => self.known = Known { clear: known.clear && self.known.clear, ..known },
            Err(Unsure) => self.sweep(motion, by, start_time, length),
        }
    }

    #[inline(never)]
    fn sweep(&mut self, motion: Move, by: DVec, start_time: f64, length: f64) {
        let (start, start_angle, turn) = (self.pose.at.wide(), self.angle, f64::from(motion.turn));
        self.known = Known::default();
        let count = slices(&self.body.shape, 0.0, turn);
        let share = 1.0 / f64::from(count);
        let dropping_from = motion.drop.then_some(start);
        // Only a body that was sunk from the start may end so. Seams can lift one a little way in between two slices.
        let (mut at, mut sunk, mut room) = (start, None, Corners::new());
        self.knot(start_time, start);
        for slice in 0..count {
            let (done, next) = (f64::from(slice) * share, f64::from(slice + 1) / f64::from(count));
            let schedule = Schedule { of_move: (done, share), of_step: (start_time + length * done, length * share) };
            if !self.body.is_blocked() {
                (at, self.angle) = (start + by * next, start_angle + turn * next);
                self.knot(start_time + length * next, at);
                continue;
            }
            if turn != 0.0 {
                // The turn takes no time, so that the path has no pose that was not checked.
                self.knot(schedule.of_step.0, at);
                let blocker;
                (at, blocker) = self.turn(at, turn * share);
                self.knot(schedule.of_step.0, at);
                if let Some(block) = blocker.filter(|_| self.body.response == Response::Stop) {
                    let sweeper = self.sweeper(at, self.angle, &mut room);
                    Travel::new(&sweeper, self.body, &mut self.log, schedule, at, self.angle).report(&block);
                    break;
                }
            }
            let mut sweeper = self.sweeper(at, self.angle, &mut room);
            sweeper.dropping_from = dropping_from;
            let mut goes_on = true;
            let (end, from_inside) =
                self.travel(&sweeper, at, by * share, schedule, |travel| goes_on = travel.run(by * share));
            (at, sunk) = (end, Some(from_inside && sunk != Some(false)));
            if !goes_on {
                break;
            }
        }
        let (before, anywhere) = (self.pose, sunk == Some(true) || !self.body.is_blocked());
        // Rounding leaves a body in a solid that it is well inside, which is right only for one that started so.
        if !self.settle(at, anywhere, Solids::All, dropping_from)
            || (!anywhere && self.is_in_a_solid(self.pose) && !self.is_in_a_solid(before))
        {
            (self.pose, self.angle) = (before, start_angle);
        }
        // The next move starts from the rounded pose, as it would in the next step. The path keeps whole turns.
        let whole_turns = (self.angle - f64::from(self.pose.angle)) / 360.0;
        self.angle = f64::from(self.pose.angle) + 360.0 * floor(whole_turns + 0.5) as f64;
    }

    fn is_in_a_solid(&self, pose: Pose) -> bool {
        let at = pose.at.wide();
        self.scene.bodies.has_solids() && self.sweeper(at, pose.angle.into(), &mut Corners::new()).is_in_a_solid(at)
    }

    /// Runs one travel from `from`. Gives its end, and whether the body was sunk in the level.
    ///
    /// A sunk body sends a stand-in from the nearest surface, which seams cannot catch, and copies its motion. So it
    /// can go along or out, and never deeper.
    #[inline]
    pub(super) fn travel(
        &mut self,
        sweeper: &Sweeper<'_>,
        from: DVec,
        by: DVec,
        schedule: Schedule,
        go: impl FnOnce(&mut Travel<'_, 'log>),
    ) -> (DVec, bool) {
        let sunk = sweeper.is_sunk(from);
        let Some(at) = (if sunk { sweeper.surface(from, by) } else { Some(from) }) else { return (from, true) };
        let sunk_by = from - at;
        let mut travel = Travel { sunk_by, ..Travel::new(sweeper, self.body, &mut self.log, schedule, at, self.angle) };
        go(&mut travel);
        let (stand_in, copy) = (travel.at, travel.at + sunk_by);
        // Where the stand-in was stopped on the way out, the body still has room to catch up with it.
        let leaving = by.dot(sunk_by) < 0.0;
        (if leaving { (from + by).max(stand_in.min(copy)).min(stand_in.max(copy)) } else { copy }, sunk)
    }

    /// Like [`settle`](Self::settle), but where there is no room for both, the level wins over moving solids.
    pub(super) fn settle_after_push(&mut self, at: DVec, anywhere: bool) {
        if !self.settle(at, anywhere, Solids::All, None) {
            self.settle(at, anywhere, Solids::Still, None);
        }
    }

    /// Rounds the body's place to `f32`, outside what blocks it unless `anywhere`. Says whether there was such a place.
    /// If not, the body stays at the one that is known to be safe, where it started.
    #[inline]
    fn settle(&mut self, at: DVec, anywhere: bool, solids: Solids<'_>, dropping_from: Option<DVec>) -> bool {
        let rounded = if anywhere {
            Some(Pose::new(at.limited().narrow(), wrap_degrees(self.angle)))
        } else {
            round(self.scene, self.body, (at, self.angle), solids, dropping_from)
        };
        self.pose = rounded.unwrap_or(self.pose);
        rounded.is_some()
    }

    /// Turns as far as there is room, shouldering the body away from what it leans on unless it is one that stops.
    /// Gives its new place, and what ended the turn early.
    fn turn(&mut self, mut at: DVec, degrees: f64) -> (DVec, Option<Block>) {
        let (swing, thickness) = (self.body.shape.swing().to_radians(), self.body.shape.thickness());
        if swing == 0.0 {
            self.angle += degrees;
            return (at, None);
        }
        let (mut left, mut daring, mut room) = (degrees, 0.25 * thickness, Corners::new());
        let crushed = self.sweeper(at, self.angle, &mut room).is_in_a_solid(at);
        let mut blocker = None;
        for _ in 0..MAX_TWISTS {
            let arc = left.abs() * swing;
            let before = self.sweeper(at, self.angle, &mut room);
            let (clearance, seam) = (before.clearance(at, arc), before.tolerance.seam);
            // No corner goes so far past a surface that the nearest way out would be the other side.
            let part = if arc <= clearance + daring { left } else { left * (clearance + daring) / arc };
            let after = self.sweeper(at, self.angle + part, &mut room);
            match after
                .push_clear(at, daring + seam, crushed)
                .filter(|&clear| clear == at || self.body.response != Response::Stop)
            {
                Some(clear) => (at, self.angle, left) = (clear, self.angle + part, left - part),
                None => (daring, blocker) = (daring * 0.5, after.overlap_as_block(at)),
            }
            if left == 0.0 || daring < 0.25 * seam.min(thickness * 0.1) {
                break;
            }
        }
        (at, blocker.filter(|_| left != 0.0))
    }
}

/// Whether a body at `pose` stands on something that would block it from below.
pub(crate) fn is_grounded(scene: &Scene<'_>, body: &Body, pose: Pose) -> bool {
    if body.role() != Role::Trigger {
        return false;
    }
    let (mut at, mut room) = (pose.at.wide(), Corners::new());
    let sweeper = Sweeper::new(scene, &body.shape, pose.into(), scene.bodies.filter(body.slot), &mut room);
    let ground = |at: DVec| sweeper.ground(at, body.flatness(), |block| is_ground(&sweeper, body, block));
    if sweeper.is_sunk(at) {
        let near = at + scene.up * sweeper.tolerance.ground;
        match body.is_blocked().then(|| sweeper.surface(at, scene.up)) {
            Some(Some(surface)) => at = surface,
            None if !sweeper.is_sunk(near) => at = near,
            _ => return false,
        }
    }
    ground(at)
        .is_some_and(|block| body.is_blocked() || !block.starts_inside || !matches!(block.part, Part::Body { .. }))
}

/// Whether a body is well inside a solid body.
pub(crate) fn is_inside_a_solid(scene: &Scene<'_>, slot: u32) -> bool {
    let (body, pose, mut room) = (scene.bodies.get(slot), scene.bodies.pose(slot), Corners::new());
    Sweeper::new(scene, &body.shape, pose.into(), scene.bodies.filter(body.slot), &mut room)
        .is_in_a_solid(pose.at.wide())
}

/// The pose of a body at a knot of its own path, rounded to outside what blocks it where that can be done.
pub(crate) fn rounded(scene: &Scene<'_>, slot: u32, knot: Knot) -> Pose {
    round(scene, scene.bodies.get(slot), (knot.at, knot.angle), Solids::All, None)
        .unwrap_or(Pose::new(knot.at.narrow(), wrap_degrees(knot.angle)))
}

/// The pose in `f32` near a place and angle that is outside what blocks the body, if there is one.
#[inline]
fn round(
    scene: &Scene<'_>,
    body: &Body,
    (at, angle): (DVec, f64),
    solids: Solids<'_>,
    dropping_from: Option<DVec>,
) -> Option<Pose> {
    let (angle, filter, mut room) = (wrap_degrees(angle), scene.bodies.filter(body.slot), Corners::new());
    let sweeper = Sweeper::new(scene, &body.shape, Frame::new(at, angle.into()), filter, &mut room);
    Sweeper { solids, dropping_from, ..sweeper }.round(at).map(|at| Pose::new(at, angle))
}
