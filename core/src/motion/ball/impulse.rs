//! Sequential impulses: each contact is put right in turn, until none needs more.

use super::Flying;
use crate::math::DVec;
use crate::scene::Part;

/// The most passes over the contacts. At the bound, the sweep that follows still keeps the balls out of the level.
const MAX_PASSES: usize = 48;

/// What a ball touches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Other {
    /// A surface, and how fast it moves there.
    Surface(Part, DVec),
    Ball(usize),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Touch {
    pub ball: usize,
    pub other: Other,
    /// Out of the other.
    pub normal: DVec,
    /// The speed at which the two must part.
    pub parting: f64,
    pub friction: f64,
    pushed: f64,
    rubbed: f64,
}

impl Touch {
    pub fn new(ball: usize, other: Other, normal: DVec) -> Self {
        Self { ball, other, normal, parting: 0.0, friction: 0.0, pushed: 0.0, rubbed: 0.0 }
    }

    /// The velocity of the ball's surface against the other's.
    pub fn slip(&self, balls: &[Flying]) -> DVec {
        let rim = |ball: &Flying, side: f64| ball.velocity + self.normal.perp() * (side * ball.spin * ball.radius);
        rim(&balls[self.ball], -1.0)
            - match self.other {
                Other::Surface(_, velocity) => velocity,
                Other::Ball(other) => rim(&balls[other], 1.0),
            }
    }

    fn inverse_mass(&self, balls: &[Flying]) -> f64 {
        balls[self.ball].inverse_mass
            + if let Other::Ball(other) = self.other { balls[other].inverse_mass } else { 0.0 }
    }

    fn apply(&self, balls: &mut [Flying], push: f64, rub: f64) {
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
    }

    /// One visit of friction and then the push, which comes last because it matters more. Gives the change in speed.
    fn relax(&mut self, balls: &mut [Flying]) -> f64 {
        let inverse_mass = self.inverse_mass(balls);
        let grip = self.friction * self.pushed;
        let rubbed = (self.rubbed - self.slip(balls).dot(self.normal.perp()) / (3.0 * inverse_mass)).clamp(-grip, grip);
        let pushed = (self.pushed + (self.parting - self.slip(balls).dot(self.normal)) / inverse_mass).max(0.0);
        let (push, rub) = (pushed - self.pushed, rubbed - self.rubbed);
        self.apply(balls, push, rub);
        (self.pushed, self.rubbed) = (pushed, rubbed);
        (push.abs() + rub.abs()) * inverse_mass
    }
}

/// Changes velocities until every contact parts fast enough. Afterwards the contacts only keep the balls from closing,
/// so that one found later does not make them bounce again.
pub(super) fn solve(touches: &mut [Touch], balls: &mut [Flying]) {
    for _ in 0..MAX_PASSES {
        if touches.iter_mut().map(|touch| touch.relax(balls)).sum::<f64>() < 1e-9 {
            break;
        }
    }
    for touch in touches {
        if touch.parting > 0.0 {
            (touch.parting, touch.pushed, touch.rubbed) = (0.0, 0.0, 0.0);
        }
        balls[touch.ball].velocity = balls[touch.ball].velocity.limited();
    }
}
