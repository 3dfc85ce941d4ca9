//! Sequential impulses: each contact is put right in turn, until none needs more.
//!
//! A bounce is worked out from impulses and not from speeds, as Poisson did. Asking each of several contacts to part at
//! its own speed can need more energy than the balls have.

use super::flying::Flying;
use crate::math::{DVec, sqrt};
use crate::scene::Part;

/// The most passes over the contacts. At the bound, the sweep that follows still keeps the balls out of the level.
const MAX_PASSES: usize = 48;
/// Passes end once they change the speeds by less than this in all.
const SETTLED: f64 = 1e-9;
/// A solid disc's rim gives way three times as easily to a rub as its centre does to a push.
pub(super) const RIM_MOBILITY: f64 = 3.0;

/// What a ball touches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Other {
    /// A surface, and how fast it moves there.
    Surface(Part, DVec),
    Ball(usize),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Phase {
    /// It has yet to bounce or be kicked.
    Striking,
    Bounced,
    /// It only keeps the two from closing.
    Resting,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Touch {
    pub ball: usize,
    pub other: Other,
    /// Out of the other.
    pub normal: DVec,
    pub phase: Phase,
    pub bounce: f64,
    pub kick: f64,
    pub friction: f64,
    /// What the speed along the normal is short of the true one, since a substep's gravity comes all at its start.
    pub lag: f64,
    pushed: f64,
    rubbed: f64,
}

impl Touch {
    pub fn new(ball: usize, other: Other, normal: DVec) -> Self {
        let phase = Phase::Resting;
        Self { ball, other, normal, phase, bounce: 0.0, kick: 0.0, friction: 0.0, lag: 0.0, pushed: 0.0, rubbed: 0.0 }
    }

    /// The velocity of the ball's surface against the other's.
    #[inline]
    pub fn slip(&self, balls: &[Flying]) -> DVec {
        let rim = |ball: &Flying, side: f64| ball.velocity + self.normal.perp() * (side * ball.spin * ball.radius);
        rim(&balls[self.ball], -1.0)
            - match self.other {
                Other::Surface(_, velocity) => velocity,
                Other::Ball(other) => rim(&balls[other], 1.0),
            }
    }

    #[inline]
    fn parting_speed(&self, balls: &[Flying]) -> f64 {
        self.slip(balls).dot(self.normal) + self.lag
    }

    #[inline]
    fn inverse_mass(&self, balls: &[Flying]) -> f64 {
        balls[self.ball].inverse_mass
            + if let Other::Ball(other) = self.other { balls[other].inverse_mass } else { 0.0 }
    }

    #[inline]
    fn apply(&mut self, balls: &mut [Flying], push: f64, rub: f64) {
        let impulse = self.normal * push + self.normal.perp() * rub;
        let mut strike = |index: usize, sign: f64| {
            let ball = &mut balls[index];
            ball.velocity += impulse * (sign * ball.inverse_mass);
            // A ball is a solid disc, whose moment of inertia is m·r²/2.
            ball.spin -= 2.0 * rub * ball.inverse_mass / ball.radius;
        };
        strike(self.ball, 1.0);
        if let Other::Ball(other) = self.other {
            strike(other, -1.0);
        }
        self.pushed += push;
        self.rubbed += rub;
    }

    /// Stops the two from closing. Gives the change in speed.
    #[inline]
    fn push(&mut self, balls: &mut [Flying]) -> f64 {
        let inverse_mass = self.inverse_mass(balls);
        let push = (-self.parting_speed(balls) / inverse_mass).max(-self.pushed);
        self.apply(balls, push, 0.0);
        push.abs() * inverse_mass
    }

    /// Stops the two from slipping, as far as the push so far gives grip. Gives the change in speed.
    #[inline]
    fn rub(&mut self, balls: &mut [Flying]) -> f64 {
        if self.friction == 0.0 {
            return 0.0;
        }
        let (inverse_mass, grip) = (self.inverse_mass(balls), self.friction * self.pushed.max(0.0));
        let needed = -self.slip(balls).dot(self.normal.perp()) / (RIM_MOBILITY * inverse_mass);
        let rub = (self.rubbed + needed).clamp(-grip, grip) - self.rubbed;
        self.apply(balls, 0.0, rub);
        rub.abs() * inverse_mass
    }
}

/// Bounces the contacts that are striking, all at once, and then keeps those that rest from closing. A ball that bounces
/// into something else meets that in its turn.
pub(super) fn solve(touches: &mut [Touch], balls: &mut [Flying]) {
    bounce(touches, balls);
    relax(touches, Phase::Resting, |touch| touch.push(balls) + touch.rub(balls));
    if touches.len() > 1 {
        // The push comes last, because it matters more.
        in_phase(touches, Phase::Resting).for_each(|touch| _ = touch.push(balls));
    }
    touches.iter().for_each(|touch| balls[touch.ball].velocity = balls[touch.ball].velocity.limited());
}

fn in_phase(touches: &mut [Touch], phase: Phase) -> impl Iterator<Item = &mut Touch> {
    touches.iter_mut().filter(move |touch| touch.phase == phase)
}

#[inline]
fn relax(touches: &mut [Touch], phase: Phase, mut visit: impl FnMut(&mut Touch) -> f64) {
    // One contact alone is right after one visit.
    let passes = if in_phase(touches, phase).nth(1).is_some() { MAX_PASSES } else { 1 };
    for _ in 0..passes {
        if in_phase(touches, phase).map(&mut visit).sum::<f64>() < SETTLED {
            break;
        }
    }
}

fn bounce(touches: &mut [Touch], balls: &mut [Flying]) {
    // An impulse changes the energy by itself times the mean of the parting speeds before and after it.
    let mut energy = 0.0;
    let mut apply = |touch: &mut Touch, balls: &mut [Flying], push: f64| {
        let before = touch.parting_speed(balls);
        touch.apply(balls, push, 0.0);
        energy += push * 0.5 * (before + touch.parting_speed(balls));
        energy
    };
    let mut stored = 0.0;
    relax(touches, Phase::Striking, |touch| {
        let inverse_mass = touch.inverse_mass(balls);
        let push = (-touch.parting_speed(balls) / inverse_mass).max(-touch.pushed);
        stored = -apply(touch, balls, push);
        push.abs() * inverse_mass
    });
    let mut gained = 0.0;
    for touch in in_phase(touches, Phase::Striking) {
        gained = apply(touch, balls, touch.bounce * touch.pushed);
    }
    // Contacts with unlike bounces can give back more than they took. What they give goes with the square of the push.
    let excess = if gained > 0.0 && stored > 0.0 { 1.0 - sqrt(stored / (stored + gained)) } else { 0.0 };
    for touch in in_phase(touches, Phase::Striking) {
        let rebound = touch.pushed * touch.bounce / (1.0 + touch.bounce);
        touch.apply(balls, touch.kick / touch.inverse_mass(balls) - excess * rebound, 0.0);
    }
    relax(touches, Phase::Striking, |touch| touch.rub(balls));
    in_phase(touches, Phase::Striking).for_each(|touch| touch.phase = Phase::Bounced);
}
