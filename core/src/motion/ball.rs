//! Balls in flight.
//!
//! In each substep a ball is swept to the next surface, impulses turn it away, and it is swept on for the time that is
//! left. Contacts with the level come only from sweeps, so a ball can neither tunnel nor feel a seam. A few balls meet
//! each other in the same way, and a [`pile`] of many is relaxed a fixed number of times.

mod crowd;
mod flying;
mod impulse;
mod look;
mod pile;
mod ramp;
mod report;
mod substep;

use alloc::vec::Vec;

use self::crowd::Crowds;
use self::flying::{Flying, Trails};
use self::pile::Pile;
use self::substep::{Buffers, Flier, Substep};
use super::neighbours::Neighbours;
use super::{CornerPool, Paths, Sweeper};
use crate::Settings;
use crate::body::{Bodies, Marks};
use crate::broad::{RowsScratch, SimdLevel};
use crate::buffer::bytes;
use crate::events::{Flags, Hit};
use crate::limits::MAX_COORDINATE;
use crate::math::{Pose, Rect, Vec2, wrap_degrees};
use crate::scene::Scene;

/// The memory of the ball phase.
#[derive(Debug, Default)]
pub(crate) struct Flight {
    /// By slot.
    balls: Vec<Flying>,
    /// The indices of those that hit other balls.
    colliding: Vec<u32>,
    trails: Trails,
    crowds: Crowds,
    pile: Pile,
    buffers: Buffers,
    pool: CornerPool,
}

impl Flight {
    /// Flies every ball for one step, and gives their number. [`land`](Self::land) writes the outcome.
    pub fn fly(
        &mut self,
        scene: &Scene<'_>,
        (settings, gravity): (&Settings, Vec2),
        solids: &Paths,
        (simd, scratch): (SimdLevel, &mut RowsScratch),
        hits: Option<&mut Vec<Hit>>,
    ) -> usize {
        let Self { balls, colliding, trails, crowds, pile, buffers, pool } = self;
        balls.clear();
        colliding.clear();
        trails.clear();
        buffers.reported.clear();
        let (count, seconds) = (f64::from(settings.substeps), 1.0 / f64::from(settings.rate));
        for slot in Marks::BALL.slots(&scene.bodies.marks).filter(|&slot| !scene.bodies.get(slot).extra().ball.held) {
            balls.push(Flying::new(scene, slot, gravity.wide(), seconds / count));
        }

        if balls.is_empty() {
            return 0;
        }

        let spans = (0..settings.substeps).map(|index| (f64::from(index) / count, f64::from(index + 1) / count));
        let has_ramps = scene.effects().refilters_balls;
        let moves = |slot: u32| scene.bodies.has(slot, Marks::SWEPT);
        let has_moving_solids = scene.bodies.has_solids() && Marks::SOLID.slots(&scene.bodies.marks).any(moves);
        let mut substep = Substep {
            scene,
            solids,
            seconds,
            has_ramps,
            has_moving_solids,
            span: (0.0, 0.0),
            balls,
            trails,
            buffers,
            hits,
        };
        for index in 0..substep.balls.len() {
            substep.span = (0.0, 0.0);
            substep.with_sweeper(index, pool, |substep, sweeper| {
                substep.take_off(index, sweeper);
                if substep.balls[index].hits_balls {
                    return colliding.push(index as u32);
                }
                // The places around it hold all of a flight that nothing turns aside.
                let is_in_the_open = substep.balls[index].is_in_the_open();
                for span in spans.clone() {
                    substep.span = span;
                    substep.fall(index);
                    match is_in_the_open {
                        true => substep.drift(index, span),
                        false => substep.fly_alone(index, sweeper),
                    }
                }
                match is_in_the_open {
                    true => substep.balls[index].rest_in_the_open(),
                    false => substep.come_to_rest(index, sweeper),
                }
            });
        }

        crowds.forget();
        for span in spans.filter(|_| !colliding.is_empty()) {
            substep.span = span;
            colliding.iter().for_each(|&index| substep.fall(index as usize));
            crowds.update(scene.bodies, (substep.balls, colliding), substep.duration(), simd, scratch);
            for crowd in crowds.iter() {
                match crowd.members {
                    &[only] => substep.fly_apart(only as usize, pool, |_, _| {}),
                    _ if substep.is_a_pile(&crowd) => pile.fly(&mut substep, &crowd, pool),
                    _ => substep.fly_together(&crowd),
                }
            }
        }
        substep.span = (1.0, 1.0);
        for index in colliding.iter().map(|&index| index as usize) {
            match substep.balls[index].is_in_the_open() {
                true => substep.balls[index].rest_in_the_open(),
                false => substep.with_sweeper(index, pool, |substep, sweeper| substep.come_to_rest(index, sweeper)),
            }
        }
        balls.len()
    }

    /// Gives the balls their paths, places and velocities.
    pub fn land(&mut self, bodies: &mut Bodies, paths: &mut Paths) {
        for ball in &self.balls {
            let mut known = ball.known;
            // A move that the ball was asked to make comes before its flight.
            if bodies.has(ball.slot, Marks::SWEPT) {
                known = paths.known(bodies, ball.slot).then(known);
                let count = paths.of(ball.slot).0.len();
                paths.repeat(ball.slot, count).iter_mut().for_each(|keyframe| keyframe.time -= 1.0);
            }
            self.trails.copy(ball, &mut paths.keyframes);
            let span = paths.claim(known);
            paths.finish_with(bodies, ball.slot, Pose::new(ball.at.narrow(), wrap_degrees(ball.degrees)), span);
            bodies.mark(ball.slot, Marks(ball.flags.0 as u16));
            if ball.flags.wall() {
                bodies.last_step.note_wall(ball.slot, ball.wall);
            }
            if ball.filter != bodies.filter(ball.slot) {
                bodies.set_filter(ball.slot, ball.filter);
            }
            let def = &mut bodies.get_mut(ball.slot).extra_mut().ball;
            def.velocity = ball.velocity.limited().narrow();
            def.spin = (ball.spin.to_degrees() as f32).clamp(-MAX_COORDINATE, MAX_COORDINATE) + 0.0;
        }
    }

    pub fn memory(&self) -> usize {
        let Self { balls, colliding, trails, crowds, pile, buffers, pool } = self;
        bytes(balls)
            + bytes(colliding)
            + trails.memory()
            + crowds.memory()
            + pile.memory()
            + buffers.memory()
            + pool.memory()
    }
}

impl Substep<'_> {
    fn take_off(&mut self, index: usize, sweeper: &mut Sweeper<'_>) {
        let ball = &mut self.balls[index];
        self.trails.push(ball, 0.0);
        if ball.is_in_the_open() {
            return ball.known.clear = true;
        }
        ball.penetration = sweeper.penetration_at(ball.at);
        sweeper.penetration = ball.penetration;
        ball.known.clear = sweeper.kept_clear([ball.at].into_iter());
        self.look_for_crushing((index, sweeper), 0.0);
    }

    /// Marks a ball that is in a moving solid at this time. Says whether any is near it.
    #[inline(always)]
    fn look_for_crushing(&mut self, (index, sweeper): Flier<'_>, time: f64) -> bool {
        if !self.may_meet_moving_solids(index) {
            return false;
        }
        let (ball, near) = (&mut self.balls[index], &mut self.buffers.near);
        sweeper.moving_solids(Rect::point(ball.at), near);
        if sweeper.is_in_any(near, (self.solids, time), ball.at) {
            ball.flags.set(Flags::CRUSHED, true);
        }
        !near.is_empty()
    }

    /// Rounds a ball's place. Where there is none to round to, it stays at the one that is known to be safe.
    fn come_to_rest(&mut self, index: usize, sweeper: &mut Sweeper<'_>) {
        let (ball, bodies) = (&mut self.balls[index], self.scene.bodies);
        if sweeper.filter != ball.filter {
            (sweeper.filter, sweeper.neighbours) = (ball.filter, Neighbours::UNKNOWN);
        }
        let rounded = match sweeper.suits(ball.at) {
            true => sweeper.round_after_push(ball.at),
            false => ball.sweeper(self.scene).round_after_push(ball.at),
        };
        ball.at = rounded.unwrap_or(bodies.at(ball.slot)).wide();
        // One solid, or another ball, may have left it in a second solid.
        if !self.look_for_crushing((index, sweeper), 1.0) {
            let ball = &mut self.balls[index];
            ball.known.grounded = sweeper.grounded_at_rest(bodies.get(ball.slot), ball.at);
        }
    }
}
