//! Takes one body through its moves: the character controller.

use super::neighbours::{CornerPool, Regions};
use super::path::{shortened, slices};
use super::penetration::Penetration;
use super::slider::Unsure;
use super::sweeper::{Blockers, Solids};
use super::travel::{Progress, Schedule, Travel};
use super::turn::Twist;
use super::{Block, Keyframe, Known, Log, Paths, Sweeper};
use crate::body::{Body, Filter, Move, Response};
use crate::geometry::Corners;
use crate::math::{DVec, Frame, Pose, Rect, Vec2, floor, wrap_degrees};
use crate::scene::Scene;

/// The most twists that are tried in one slice of a turn. At the bound the turn stops.
const MAX_TWISTS: usize = 32;
/// A turn stops once there is no room for its corners to swing by this share of a seam's height.
const LEAST_SWING: f64 = 0.25;

pub(crate) struct Mover<'a, 'log> {
    pub(super) scene: &'a Scene<'a>,
    pub(super) body: &'a Body,
    pub(super) filter: Filter,
    pub(super) solids: Solids<'a>,
    pub(super) response: Response,
    pub(super) up: DVec,
    /// The layers of the bodies, besides solid ones, that block it where they are.
    pub blocked_by: u32,
    pub log: Log<'log>,
    pub pose: Pose,
    pub known: Known,
    /// The angle without wrapping.
    pub(super) angle: f64,
}

/// How one slice of a turn ended.
enum Turn {
    Whole,
    Stopped(Option<Block>),
}

impl<'a, 'log> Mover<'a, 'log> {
    #[inline(always)]
    pub fn new(scene: &'a Scene<'a>, slot: u32, log: Log<'log>) -> Self {
        let (body, pose) = (scene.bodies.get(slot), scene.bodies.pose(slot));
        Self {
            scene,
            body,
            filter: scene.bodies.filter(slot),
            solids: Solids::All,
            response: body.response,
            up: body.up(scene.up),
            blocked_by: 0,
            log,
            pose,
            known: Known { grounded: None, clear: true },
            angle: pose.angle.into(),
        }
    }

    #[inline(always)]
    pub(super) fn keyframe(&mut self, time: f64, at: DVec) {
        self.log.keyframes.push(Keyframe { time, at, angle: self.angle });
    }

    /// Makes the moves in turn, each in an equal part of the step.
    #[inline(always)]
    pub fn run(&mut self, moves: impl ExactSizeIterator<Item = Move>, pool: &mut CornerPool) {
        let count = moves.len();
        for (rank, motion) in moves.enumerate() {
            self.make(motion, Schedule::of_move(rank, count), pool);
        }
    }

    /// Makes the moves that are left of a body that was at `start` before the `solids` took their paths.
    pub fn resume(
        &mut self,
        moves: &[Move],
        rest: Schedule,
        (solids, start): (&'a Paths, DVec),
        pool: &mut CornerPool,
    ) {
        self.solids = Solids::Moved { paths: solids, start };
        for (rank, &motion) in moves.iter().enumerate() {
            self.make_in_full(motion, if moves.len() == 1 { rest } else { Schedule::of_move(rank, moves.len()) }, pool);
        }
    }

    /// Moves the body as another body does: a walker walks, and any other slides, even one that passes through things.
    pub fn displace(&mut self, by: DVec, schedule: Schedule, pool: &mut CornerPool) {
        if self.response != Response::Walk {
            self.response = Response::Slide;
        }
        self.make_in_full(Move::new(by.limited().narrow()), schedule, pool);
    }

    /// One copy of [`make`](Self::make), for all callers but the main one.
    #[inline(never)]
    fn make_in_full(&mut self, motion: Move, schedule: Schedule, pool: &mut CornerPool) {
        self.make(motion, schedule, pool);
    }

    #[inline(always)]
    pub(super) fn is_blocked(&self) -> bool {
        !matches!(self.response, Response::Pass | Response::Solid)
    }

    #[inline(always)]
    pub(super) fn sweeper<'s>(&self, frame: Frame, room: &'s mut Corners) -> Sweeper<'s>
    where
        'a: 's,
    {
        let blockers = Blockers::still(self.body.slot, self.blocked_by);
        Sweeper { up: self.up, blockers, ..Sweeper::new(self.scene, &self.body.shape, frame, self.filter, room) }
    }

    #[inline(always)]
    pub(super) fn make(&mut self, motion: Move, schedule: Schedule, pool: &mut CornerPool) {
        let by = self.displacement(motion);
        match if motion.turn == 0.0 { self.short_cut(motion, by, schedule) } else { Err(Unsure) } {
            Ok(known) => self.known = self.known.then(known),
            Err(Unsure) if !self.is_blocked() => self.glide(by, shortened(motion.turn), schedule),
            Err(Unsure) if motion.turn == 0.0 => self.translate(motion, schedule, pool),
            Err(Unsure) => self.translate_and_turn(motion, schedule, pool),
        }
    }

    /// The edge of the world shortens a move.
    #[inline(always)]
    pub(super) fn displacement(&self, motion: Move) -> DVec {
        (self.pose.at.wide() + motion.by.wide()).limited() - self.pose.at.wide()
    }

    /// Moves a body that nothing blocks.
    #[inline(never)]
    fn glide(&mut self, by: DVec, turn: f64, schedule: Schedule) {
        let (start, start_angle, count) = (self.pose.at.wide(), self.angle, slices(&self.body.shape, 0.0, turn));
        self.keyframe(schedule.time(0.0), start);
        for slice in 1..=count {
            let done = f64::from(slice) / f64::from(count);
            self.angle = start_angle + turn * done;
            self.keyframe(schedule.time(done), start + by * done);
        }
        self.end_at(Pose::new((start + by).without_noise().limited().narrow(), wrap_degrees(self.angle)));
        self.known = Known::default();
    }

    /// The places, relative to its start, that a move mostly stays within as it slides, climbs and looks for ground.
    #[inline(always)]
    pub(super) fn range(&self, by: DVec) -> Rect {
        let (up, straight) = (self.up, Rect::between(DVec::ZERO, by));
        match self.response {
            Response::Stop => straight,
            Response::Walk => {
                let (sideways, snap) = (by.cross(up).abs(), f64::from(self.body.extra().snap));
                let below = if by.dot(up) > 0.0 { 0.0 } else { snap };
                straight.plus(Rect::between(up * sideways, up * -below))
            }
            _ => straight.grown(0.5 * by.longest()),
        }
    }

    /// Shows `sweep` the body at `at`, with what it can meet while it stays within `range` of there.
    #[inline(always)]
    pub(super) fn with_sweeper<T>(
        &mut self,
        (at, range): (DVec, Rect),
        pool: &mut CornerPool,
        sweep: impl FnOnce(&mut Self, &mut Sweeper<'_>) -> T,
    ) -> T {
        let (scene, mut room, mut regions) = (self.scene, Corners::new(), Regions::new());
        let mut sweeper = self.sweeper(Frame::new(at, self.angle), &mut room);
        let places = range.shifted(at).grown(sweeper.margin(self.body));
        sweeper.neighbours = sweeper.gather(scene, places, (&mut regions, pool));
        sweeper.solids = self.solids;
        sweep(self, &mut sweeper)
    }

    #[inline(never)]
    fn translate(&mut self, motion: Move, schedule: Schedule, pool: &mut CornerPool) {
        let (start, range) = (self.pose.at.wide(), self.range(self.displacement(motion)));
        self.with_sweeper((start, range), pool, |mover, sweeper| mover.translate_with(sweeper, motion, schedule));
    }

    /// Makes a move without a turn.
    #[inline(always)]
    pub(super) fn translate_with(&mut self, sweeper: &mut Sweeper<'_>, motion: Move, schedule: Schedule) {
        let (start, by, first) = (self.pose.at.wide(), self.displacement(motion), self.log.keyframes.len());
        sweeper.penetration = sweeper.penetration_at(start);
        sweeper.dropping_from = motion.drop.then_some(start);
        self.keyframe(schedule.time(0.0), start);
        let mut travel = Travel::new(sweeper, self.body, &mut self.log, schedule, start, self.angle);
        travel.run(self.response, by);
        let end = travel.at;
        let rounded = if sweeper.suits(end) { sweeper.round(end) } else { self.round_afresh(sweeper, end) };
        // Where there is no place to round to, the body stays at the one that is known to be safe.
        self.pose.at = rounded.unwrap_or(self.pose.at);
        self.known = self.known.then(self.learn(sweeper, first));
    }

    /// What a sweeper can tell of the body, which has come along the path from the keyframe `first`.
    #[inline(always)]
    pub(super) fn learn(&self, sweeper: &mut Sweeper<'_>, first: usize) -> Known {
        let (end, path) = (self.pose.at.wide(), &self.log.keyframes[first..]);
        let clear = sweeper.kept_clear(path.iter().map(|keyframe| keyframe.at));
        Known { grounded: sweeper.grounded_at_rest(self.body, end), clear }
    }

    /// Rounds with the tolerances and the angle that the body ends with.
    #[inline(never)]
    fn round_afresh(&self, old: &Sweeper<'_>, at: DVec) -> Option<Vec2> {
        self.round_with(old.penetration, old.dropping_from, at)
    }

    fn round_with(&self, penetration: Penetration, dropping_from: Option<DVec>, at: DVec) -> Option<Vec2> {
        let (frame, mut room) = (Frame::new(at, wrap_degrees(self.angle).into()), Corners::new());
        Sweeper { penetration, dropping_from, ..self.sweeper(frame, &mut room) }.round(at)
    }

    /// Turns and moves by turns, a slice of each at a time.
    #[inline(never)]
    fn translate_and_turn(&mut self, motion: Move, schedule: Schedule, pool: &mut CornerPool) {
        let (start, start_angle, turn) = (self.pose.at.wide(), self.angle, shortened(motion.turn));
        let count = slices(&self.body.shape, 0.0, turn);
        let by = self.displacement(motion) * (1.0 / f64::from(count));
        let dropping_from = motion.drop.then_some(start);
        let at_start =
            self.with_sweeper((start, Rect::point(DVec::ZERO)), pool, |_, sweeper| sweeper.penetration_at(start));
        let (mut at, first) = (start, self.log.keyframes.len());
        self.keyframe(schedule.time(0.0), start);
        for slice in 0..count {
            // The turn takes no time, so that the path has no pose that was not checked.
            let schedule = schedule.slice(slice, count);
            self.keyframe(schedule.time(0.0), at);
            let turned = self.turn(&mut at, turn / f64::from(count));
            self.keyframe(schedule.time(0.0), at);
            let progress = self.with_sweeper((at, self.range(by)), pool, |mover, sweeper| {
                // Only a body that began inside something is let through seams as one that is inside.
                sweeper.penetration = if at_start.any() { sweeper.penetration_at(at) } else { at_start };
                sweeper.dropping_from = dropping_from;
                let mut travel = Travel::new(sweeper, mover.body, &mut mover.log, schedule, at, mover.angle);
                let progress = match turned {
                    Turn::Stopped(Some(block)) if mover.body.response == Response::Stop => travel.stop_at(&block),
                    Turn::Stopped(_) if by == DVec::ZERO => Progress::Stopped,
                    _ => travel.run(mover.response, by),
                };
                at = travel.at;
                progress
            });
            if progress == Progress::Stopped {
                break;
            }
        }
        match self.round_with(at_start, dropping_from, at) {
            Some(end) => self.end_at(Pose::new(end, wrap_degrees(self.angle))),
            None => {
                self.angle = start_angle;
                self.log.keyframes.truncate(first + 1);
            }
        }
        self.known = Known::default();
    }

    /// The next move starts from the rounded pose, as it would in the next step. The path keeps whole turns.
    fn end_at(&mut self, pose: Pose) {
        let whole_turns = floor((self.angle - f64::from(pose.angle)) / 360.0 + 0.5);
        self.pose = pose;
        self.angle = f64::from(pose.angle) + 360.0 * whole_turns as f64;
    }

    /// Turns as far as there is room, shouldering the body away from what it leans on unless it is one that stops.
    fn turn(&mut self, at: &mut DVec, degrees: f64) -> Turn {
        let (swing, may_shoulder) = (self.body.shape.swing().to_radians(), self.body.response != Response::Stop);
        if swing == 0.0 {
            self.angle += degrees;
            return Turn::Whole;
        }
        let (mut remaining, mut part, mut blocker, mut room) = (degrees, degrees, None, Corners::new());
        for _ in 0..MAX_TWISTS {
            let sweeper = self.sweeper(Frame::new(*at, self.angle), &mut room);
            match sweeper.twist(part, part.abs() * swing, may_shoulder) {
                Twist::Fits(push) => {
                    *at += push;
                    self.angle += part;
                    remaining -= part;
                    if remaining == 0.0 {
                        return Turn::Whole;
                    }
                    part = remaining;
                }
                Twist::Blocked { share, block } => {
                    blocker = block.or(blocker);
                    part *= share;
                    if part.abs() * swing < LEAST_SWING * sweeper.tolerance.seam {
                        break;
                    }
                }
            }
        }
        Turn::Stopped(blocker)
    }
}

/// The pose of a body at a keyframe of its own path, rounded to outside what blocks it where that can be done.
pub(crate) fn rounded(scene: &Scene<'_>, slot: u32, keyframe: Keyframe) -> Pose {
    let (at, angle, mut room) = (keyframe.at, wrap_degrees(keyframe.angle), Corners::new());
    let (body, filter) = (scene.bodies.get(slot), scene.bodies.filter(slot));
    let sweeper = Sweeper {
        up: body.up(scene.up),
        ..Sweeper::new(scene, &body.shape, Frame::new(at, angle.into()), filter, &mut room)
    };
    let inside = || Sweeper { penetration: sweeper.penetration_at(at), ..sweeper };
    Pose::new(sweeper.round(at).or_else(|| inside().round(at)).unwrap_or(at.narrow()), angle)
}
