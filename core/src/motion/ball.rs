//! Balls in flight.
//!
//! In each substep a ball is swept to the next surface, impulses turn it away, and it is swept on for the time that is
//! left. Contacts come only from sweeps, so a ball can neither tunnel nor feel a seam.

mod crowd;
mod impulse;
mod substep;

use alloc::vec::Vec;

use arrayvec::ArrayVec;

use self::crowd::Crowds;
use self::impulse::Touch;
use self::substep::Substep;
use super::sweeper::Solids;
use super::{Knot, Log, Mover, Paths, Sweeper};
use crate::Settings;
use crate::body::{Bodies, Marks};
use crate::broad::{RowsScratch, SimdLevel};
use crate::buffer::bytes;
use crate::events::{Flags, Hit, Target};
use crate::geometry::Corners;
use crate::limits::MAX_COORDINATE;
use crate::math::{DVec, Frame, Pose};
use crate::scene::Scene;
use crate::shape::Shape;

/// A ball while it flies.
#[derive(Clone, Debug)]
struct Flying {
    slot: u32,
    radius: f64,
    inverse_mass: f64,
    gravity: DVec,
    at: DVec,
    /// For a ball that is sunk in the level, `at` is a stand-in on the surface, and this leads back to the ball.
    sunk_by: DVec,
    velocity: DVec,
    degrees: f64,
    /// Radians a second.
    spin: f64,
    flags: Flags,
    /// The normal of the still surface last met in this substep.
    leans_on: Option<DVec>,
    /// The last few surfaces reported, so that resting on one gives one hit a step.
    reported: ArrayVec<(Target, DVec), 4>,
}

impl Flying {
    fn sweeper<'a>(&self, scene: &'a Scene<'a>, room: &'a mut Corners) -> Sweeper<'a> {
        let body = scene.bodies.get(self.slot);
        Sweeper::new(scene, &body.shape, Frame::new(self.at, 0.0), scene.bodies.filter(self.slot), room)
            .among(Solids::Still)
    }

    /// Stops a slow ball that has come down between two surfaces. Taking gravity a substep at a time, it would
    /// otherwise rock from one to the other for ever.
    fn lean_on(&mut self, normal: DVec, slow: bool) {
        let Some(other) = self.leans_on.replace(normal) else { return };
        let (before, after) = (other.cross(self.gravity), self.gravity.cross(normal));
        if slow && before * after > 0.0 && before * other.cross(normal) < 0.0 {
            (self.velocity, self.spin) = (DVec::ZERO, 0.0);
        }
    }

    fn knot(&self, time: f64) -> Knot {
        Knot { time, at: self.at + self.sunk_by, angle: self.degrees }
    }
}

/// The knots of all the balls, which arrive mixed.
#[derive(Debug, Default)]
struct Trails(Vec<(u32, u32, Knot)>);

impl Trails {
    fn push(&mut self, ball: &Flying, time: f64) {
        self.0.push((ball.slot, self.0.len() as u32, ball.knot(time)));
    }
}

/// The memory of the ball phase.
#[derive(Debug, Default)]
pub(crate) struct Flight {
    balls: Vec<Flying>,
    /// Where each ball ends, rounded.
    ends: Vec<Pose>,
    trails: Trails,
    touches: Vec<Touch>,
    crowds: Crowds,
    near: Vec<u32>,
    unused_knots: Vec<Knot>,
}

impl Flight {
    /// Flies every ball for one step, and gives their number. [`land`](Self::land) writes the outcome.
    pub fn fly(
        &mut self,
        scene: &Scene<'_>,
        settings: &Settings,
        solids: &Paths,
        (simd, scratch): (SimdLevel, &mut RowsScratch),
        hits: Option<&mut Vec<Hit>>,
    ) -> usize {
        self.take_off(scene, solids, settings.gravity.wide());
        let Self { balls, ends, trails, touches, crowds, near, unused_knots } = self;
        if balls.is_empty() {
            return 0;
        }
        let (count, seconds) = (f64::from(settings.substeps), 1.0 / f64::from(settings.rate));
        let mut substep =
            Substep { scene, solids, seconds, span: (0.0, 0.0), balls, trails, touches, near, unused_knots, hits };
        for index in 0..settings.substeps {
            substep.span = (f64::from(index) / count, f64::from(index + 1) / count);
            for ball in substep.balls.iter_mut() {
                ball.velocity = (ball.velocity + ball.gravity * (seconds / count)).limited();
                ball.leans_on = None;
            }
            crowds.gather(scene.bodies, substep.balls, seconds / count, simd, scratch);
            crowds.for_each(substep.balls.len(), |members, pairs| substep.run(members, pairs));
        }
        ends.clear();
        ends.extend(balls.iter_mut().map(|ball| {
            let log = Log { knots: unused_knots, hits: None, flags: Flags::default() };
            let mut mover = Mover::new(scene, ball.slot, scene.bodies.pose(ball.slot), log);
            mover.angle = ball.degrees;
            mover.settle_after_push(ball.at + ball.sunk_by, ball.sunk_by != DVec::ZERO);
            // One solid, or another ball, may have left it in a second solid.
            if ball
                .sweeper(scene, &mut Corners::new())
                .among(Solids::MovingOnly(solids, 1.0))
                .is_in_a_solid(mover.pose.at.wide())
            {
                ball.flags.set(Flags::CRUSHED, true);
            }
            mover.pose
        }));
        balls.len()
    }

    fn take_off(&mut self, scene: &Scene<'_>, solids: &Paths, gravity: DVec) {
        self.balls.clear();
        self.trails.0.clear();
        for slot in Marks::BALL.slots(&scene.bodies.marks) {
            let (body, start) = (scene.bodies.get(slot), scene.bodies.at(slot).wide());
            let (Shape::Circle { radius }, def) = (&body.shape, body.extra().ball) else { continue };
            let mut ball = Flying {
                slot,
                radius: (*radius).into(),
                inverse_mass: 1.0 / f64::from(def.mass),
                gravity: gravity * def.gravity_scale.into(),
                at: start,
                sunk_by: DVec::ZERO,
                velocity: def.velocity.wide(),
                degrees: body.angle.into(),
                spin: f64::from(def.spin).to_radians(),
                flags: Flags::default(),
                leans_on: None,
                reported: ArrayVec::new(),
            };
            let mut room = Corners::new();
            let sweeper = ball.sweeper(scene, &mut room);
            ball.flags.set(Flags::CRUSHED, sweeper.among(Solids::MovingOnly(solids, 0.0)).is_in_a_solid(start));
            if sweeper.is_sunk(start) {
                let Some(surface) = sweeper.surface(start, ball.velocity) else { continue };
                (ball.at, ball.sunk_by) = (surface, start - surface);
            }
            self.trails.push(&ball, 0.0);
            self.balls.push(ball);
        }
    }

    /// Gives the balls their paths, places and velocities.
    pub fn land(&mut self, bodies: &mut Bodies, paths: &mut Paths) {
        self.trails.0.sort_unstable_by_key(|&(slot, order, _)| (slot, order));
        let trails = self.trails.0.chunk_by(|a, b| a.0 == b.0);
        for ((ball, trail), &end) in self.balls.iter().zip(trails).zip(&self.ends) {
            // A move that the ball was asked to make comes before its flight.
            if bodies.has(ball.slot, Marks::SWEPT) {
                let count = paths.of(ball.slot).0.len();
                paths.repeat(ball.slot, count).iter_mut().for_each(|knot| knot.time -= 1.0);
            }
            paths.knots.extend(trail.iter().map(|&(.., knot)| knot));
            paths.finish(bodies, ball.slot, end);
            bodies.mark(ball.slot, Marks(ball.flags.0 as u16));
            let def = &mut bodies.get_mut(ball.slot).extra_mut().ball;
            def.velocity = ball.velocity.limited().narrow();
            def.spin = (ball.spin.to_degrees() as f32).clamp(-MAX_COORDINATE, MAX_COORDINATE) + 0.0;
        }
    }

    pub fn memory(&self) -> usize {
        bytes(&self.balls) + bytes(&self.ends) + bytes(&self.trails.0) + bytes(&self.touches) + self.crowds.memory()
    }
}
