//! How a bot chooses its moves.

use carom_core::{BodyDef, BodyState, Move, Response, Shape, Vec2};

// In pixels and seconds.
const SPEED: f32 = 140.0;
const GRAVITY: f32 = 1400.0;
const JUMP_SPEED: f32 = 460.0;
const FALL_SPEED: f32 = 700.0;
const WHIMS_A_SECOND: f32 = 0.7;

/// How bots move.
#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Gait {
    /// In any direction, as in a game seen from above
    Roam,
    /// Running and jumping, as in a platformer
    Walk,
}

/// One bot's mind.
pub struct Wanderer {
    gait: Gait,
    random: fastrand::Rng,
    velocity: Vec2,
    tick_seconds: f32,
    /// The size of a pixel in the level's units.
    unit: f32,
}

impl Wanderer {
    pub fn new(gait: Gait, seed: u64, rate: f32, unit: f32) -> Self {
        let mut wanderer =
            Self { gait, random: fastrand::Rng::with_seed(seed), velocity: Vec2::ZERO, tick_seconds: 1.0 / rate, unit };
        wanderer.turn();
        wanderer
    }

    pub fn body(&self, shape: Shape) -> BodyDef {
        let def = BodyDef::new(shape, Vec2::ZERO);
        match self.gait {
            Gait::Roam => def,
            Gait::Walk => def.response(Response::Walk).snap(4.0 * self.unit).step_up(4.0 * self.unit),
        }
    }

    /// Chooses the next move, given where the last one is predicted to have ended.
    pub fn next(&mut self, last: &BodyState) -> Move {
        let flags = last.flags;
        if self.has_whim()
            || (self.gait == Gait::Roam && flags.0 != 0)
            || (flags.wall() && flags.grounded() && self.random.u8(..8) == 0)
        {
            self.turn();
        }
        if self.gait == Gait::Walk {
            let is_stopped = (flags.grounded() && self.velocity.y > 0.0) || (flags.ceiling() && self.velocity.y < 0.0);
            let falling = if is_stopped { 0.0 } else { self.velocity.y };
            let jumps = flags.grounded() && (flags.wall() || self.has_whim());
            self.velocity.y = if jumps { -JUMP_SPEED } else { (falling + GRAVITY * self.tick_seconds).min(FALL_SPEED) };
        }
        Move::new(self.velocity * (self.tick_seconds * self.unit))
    }

    fn has_whim(&mut self) -> bool {
        self.random.f32() < WHIMS_A_SECOND * self.tick_seconds
    }

    fn turn(&mut self) {
        let (sin, cos) = (self.random.f32() * std::f32::consts::TAU).sin_cos();
        self.velocity = match self.gait {
            Gait::Roam => Vec2::new(cos, sin) * SPEED,
            Gait::Walk => Vec2::new(SPEED.copysign(cos), self.velocity.y),
        };
    }
}
