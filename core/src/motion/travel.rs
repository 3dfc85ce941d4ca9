//! One straight move of a blocked body, leg by leg.

use super::{Block, Grade, Knot, Log, Sweeper};
use crate::body::{Body, Response};
use crate::events::{Flags, Hit};
use crate::geometry::{Corners, contact_point};
use crate::math::DVec;

/// The most surfaces that one move follows. At the bound the body stops where it is.
pub(super) const MAX_LEGS: usize = 256;

/// The part of a move and of the step that a travel fills, each as a start and a length.
#[derive(Clone, Copy)]
pub(super) struct Schedule {
    pub of_move: (f64, f64),
    pub of_step: (f64, f64),
}

pub(super) struct Travel<'a, 'log> {
    pub sweeper: &'a Sweeper<'a>,
    pub body: &'a Body,
    pub log: &'a mut Log<'log>,
    pub schedule: Schedule,
    pub angle: f64,
    pub at: DVec,
    /// For a body that is sunk in the level, `at` is a stand-in on the surface, and this leads back to the body.
    pub sunk_by: DVec,
    /// The fraction of the travel that remains.
    pub left: f64,
    /// The normal of the surface last hit, while the body has not gone on from it.
    pub against: Option<DVec>,
}

impl Schedule {
    pub fn instant(time: f64) -> Self {
        Self { of_move: (0.0, 1.0), of_step: (time, 0.0) }
    }
}

impl<'a, 'log> Travel<'a, 'log> {
    #[inline]
    pub fn new(
        sweeper: &'a Sweeper<'a>,
        body: &'a Body,
        log: &'a mut Log<'log>,
        schedule: Schedule,
        at: DVec,
        angle: f64,
    ) -> Self {
        Self { sweeper, body, log, schedule, angle, at, sunk_by: DVec::ZERO, left: 1.0, against: None }
    }

    /// Travels by the body's own response. Says whether the move may go on afterwards.
    pub fn run(&mut self, by: DVec) -> bool {
        match self.body.response {
            Response::Stop => return self.advance(by, 1.0).map(|block| self.report(&block)).is_none(),
            Response::Walk => self.walk(by),
            _ => self.slide(by, true),
        }
        true
    }

    pub fn slide(&mut self, by: DVec, reported: bool) {
        let mut velocity = by;
        for _ in 0..MAX_LEGS {
            let Some(block) = self.advance(velocity, 1.0) else { return };
            if reported {
                self.report(&block);
            }
            velocity = velocity.along(block.normal);
            if self.is_wedged(velocity, block.normal) || velocity.dot(by) <= 0.0 {
                return;
            }
        }
    }

    /// Notes a new surface, and says whether going on with `velocity` would press into the last one.
    pub fn is_wedged(&mut self, velocity: DVec, normal: DVec) -> bool {
        let last = self.against.replace(normal);
        last.is_some_and(|last| velocity.dot(last) * self.left < -self.sweeper.tolerance.touch)
    }

    /// Goes on at `velocity`, in units per whole travel, for at most `share` of the travel. Gives what blocked it.
    pub fn advance(&mut self, velocity: DVec, share: f64) -> Option<Block> {
        let mut share = share.min(self.left);
        for _ in 0..MAX_LEGS {
            let by = velocity * share;
            let block = self.sweeper.cast(self.at, by);
            let t = block.map_or(1.0, |block| block.t);
            if by.longest() * t > self.sweeper.tolerance.seam {
                self.against = None;
            }
            (self.left, share) = (self.left - share * t, share * (1.0 - t));
            self.go_to(self.at + by * t);
            let block = block?;
            self.lift(&block);
            if block.grade != Grade::Graze {
                return Some(block);
            }
        }
        self.left = 0.0;
        None
    }

    /// Lifts the body onto a seam, unless that would put it into something else.
    fn lift(&mut self, block: &Block) {
        let by = block.normal * block.lift;
        if block.grade == Grade::Graze || self.sweeper.cast(self.at, by).is_none() {
            self.go_to(self.at + by);
        }
    }

    pub fn go_to(&mut self, at: DVec) {
        if at != self.at {
            self.at = at;
            self.log.knots.push(Knot { time: self.time(), at: at + self.sunk_by, angle: self.angle });
        }
    }

    fn time(&self) -> f64 {
        self.schedule.of_step.0 + self.schedule.of_step.1 * (1.0 - self.left)
    }

    /// Sets the flags for a surface that has blocked the body, and records the hit.
    pub fn report(&mut self, block: &Block) {
        let scene = self.sweeper.scene;
        self.log.flags.0 |= surface_flags(block.normal.dot(scene.up), self.body).0;
        let time = self.time();
        let Some(hits) = &mut self.log.hits else { return };
        let (a, b, normal) = (scene.bodies.handle(self.body.slot), scene.target(block.part), block.normal.narrow());
        // A slope of many cells is one surface, however often this move comes down on it.
        let move_start =
            self.schedule.of_step.0 - self.schedule.of_move.0 * self.schedule.of_step.1 / self.schedule.of_move.1;
        let mut earlier = hits.latest().take(4).take_while(|(time, other)| other.a == a && *time >= move_start);
        if earlier.any(|(_, other)| other.b.is_same_as(&b) && other.normal.dot(normal) > 0.9999) {
            return;
        }
        drop(earlier);
        let mut room = Corners::new();
        let Some(hull) = scene.hull(block.part, &mut room) else { return };
        let (own, tolerance) = (self.sweeper.hull.placed(self.at), self.sweeper.tolerance);
        let mut point = contact_point(&own, &hull, block.normal, tolerance.touch);
        // Of two faces that are nearly in line, the normal may be that of the one further off.
        if block.grade == Grade::Edge && own.nearest(point).gap > 2.0 * tolerance.seam {
            point = contact_point(&own, &hull, hull.separation(&own).normal, tolerance.touch);
        }
        let t = (self.schedule.of_move.0 + self.schedule.of_move.1 * (1.0 - self.left)) as f32;
        let hit =
            Hit { a, a_user: scene.bodies.tag(self.body.slot).user, b, point: point.narrow(), normal, t, speed: 0.0 };
        hits.push(time, hit);
    }
}

/// The flag for hitting a surface whose normal has this much of `up` in it.
pub(super) fn surface_flags(upness: f64, body: &Body) -> Flags {
    match upness {
        _ if upness >= body.flatness() => Flags::default(),
        _ if upness <= -body.flatness() => Flags::CEILING,
        _ => Flags::WALL,
    }
}
