//! The fall rule's arithmetic, which the server and the predicting client both run.

use carom_core::{Handle, Move, Overlap, StaticId, Vec2, World};

use crate::wire::{FallArc, FallRule};
use crate::{Stage, triggers_of};

/// A controller that moves before it accelerates gains half a frame of gravity. This is that, at 30 frames a second.
const HALF_FRAME_SECONDS: f32 = 1.0 / 60.0;
/// How long a launch may take to reach the player's controller, and its moves to come back.
const LAUNCH_SECONDS: f32 = 0.5;

/// The fall rule of one world.
#[derive(Clone, Debug)]
pub struct Fall {
    rule: FallRule,
    stage: Stage,
    up: Vec2,
    rate: f32,
}

/// One body's way through one tick.
#[derive(Clone, Copy, Debug)]
pub struct Ascent {
    /// The arc, as the tick has left it so far.
    pub arc: FallArc,
    tick: u64,
    /// Where the body began, and how far its moves have asked to go up and down. A move down may be blocked, so it
    /// earns no move up.
    height: f32,
    risen: f32,
    sunk: f32,
}

impl Fall {
    /// The rule as it applies to a world on this stage.
    pub fn new(rule: FallRule, stage: Stage, world: &World) -> Self {
        let settings = world.settings();
        Self { rule, stage, up: settings.up * (1.0 / settings.up.length()), rate: settings.rate }
    }

    /// Its settings.
    pub fn rule(&self) -> &FallRule {
        &self.rule
    }

    /// The arc of a body that may jump from `at` after `tick`.
    pub fn jump_from(&self, at: Vec2, tick: u64) -> FallArc {
        self.restarted(FallArc::default(), at.dot(self.up), tick)
    }

    /// The arc of a body at `at` that is granted a launch after `tick`.
    pub fn launch_from(&self, arc: FallArc, at: Vec2, tick: u64, speed: f32) -> FallArc {
        let launch = Some((speed, tick + (LAUNCH_SECONDS * self.rate).ceil() as u64));
        self.restarted(FallArc { launch, ..arc }, at.dot(self.up), tick)
    }

    /// Starts `tick` for a body at `at`.
    pub fn begin(&self, arc: FallArc, at: Vec2, tick: u64) -> Ascent {
        Ascent { arc, tick, height: at.dot(self.up), risen: 0.0, sunk: 0.0 }
    }

    /// One of the body's moves, without the part of it that would rise above the arc.
    pub fn lower(&self, ascent: &mut Ascent, mut motion: Move) -> Move {
        let rise = motion.by.dot(self.up);
        if rise <= 0.0 {
            ascent.sunk -= rise;
            return motion;
        }
        let excess = self.excess(ascent, ascent.risen + rise).min(rise);
        ascent.risen += rise - excess;
        motion.by -= self.up * excess;
        motion
    }

    /// The move that takes the body down to the arc, if its own moves leave it above.
    pub fn pull(&self, ascent: &mut Ascent) -> Option<Move> {
        let excess = self.excess(ascent, ascent.risen - ascent.sunk);
        (excess > 0.0).then(|| Move::new(self.up * -excess))
    }

    /// The body's arc once the world has been stepped.
    pub fn end(&self, ascent: Ascent, world: &World, body: Handle) -> FallArc {
        let Ascent { arc, tick, risen, sunk, .. } = ascent;
        let Ok(state) = world.body(body) else { return arc };
        let (height, rested) = (state.at.dot(self.up), FallArc { air_jumps: 0, ..arc });
        if state.flags.grounded() || (self.rule.wall_jumps && state.flags.wall()) || self.is_climbing(world, body) {
            return self.restarted(rested, height, tick);
        }
        // Several frames may fall in one tick, so a body can land and jump again with no state that shows it.
        if risen > 0.0
            && sunk > 0.0
            && let Ok(below) = world.try_move(body, self.up * -risen, &mut Vec::new())
            && below.flags.grounded()
        {
            return self.restarted(rested, below.at.dot(self.up), tick - 1);
        }
        // In the tick of a jump, a lift or a slope may have raised the body first.
        if arc.since + 1 == tick { FallArc { height: arc.height.max(height - risen), ..arc } } else { arc }
    }

    /// How far above the arc the body would be after rising so far. An air jump is spent when nothing else explains it.
    fn excess(&self, ascent: &mut Ascent, rise: f32) -> f32 {
        let Ascent { arc, tick, height, .. } = *ascent;
        if height + rise > self.ceiling(arc, tick) && arc.air_jumps < self.rule.air_jumps {
            ascent.arc = self.restarted(FallArc { air_jumps: arc.air_jumps + 1, ..arc }, height, tick - 1);
        }
        (height + rise - self.ceiling(ascent.arc, tick)).max(0.0)
    }

    fn restarted(&self, arc: FallArc, height: f32, since: u64) -> FallArc {
        let launch = arc.launch.filter(|&(_, until)| since <= until);
        let speed = launch.map_or(0.0, |(speed, _)| speed).max(self.rule.jump_speed);
        FallArc { since, height, speed, launch, ..arc }
    }

    /// The highest that the arc is within the grace around the end of `tick`.
    fn ceiling(&self, arc: FallArc, tick: u64) -> f32 {
        let FallRule { gravity, max_speed, grace_ms, .. } = self.rule;
        let (seconds, grace) = (tick.saturating_sub(arc.since) as f32 / self.rate, grace_ms as f32 / 1000.0);
        let lateness = if arc.launch.is_some() { grace + LAUNCH_SECONDS } else { grace };
        let speed = arc.speed + gravity * HALF_FRAME_SECONDS;
        let time = (speed / gravity).min(seconds + grace).max(seconds - lateness);
        let accelerating = time.min((speed + max_speed) / gravity);
        arc.height + (speed - gravity * accelerating / 2.0) * accelerating - max_speed * (time - accelerating)
    }

    fn is_climbing(&self, world: &World, body: Handle) -> bool {
        let is_listed = |name: &str| self.rule.climbable.iter().any(|listed| listed.eq_ignore_ascii_case(name));
        let is_climbable = |trigger: &Overlap| match trigger.b.as_tile() {
            Some(kind) => world
                .lattice()
                .and_then(|tiles| tiles.kinds().get(usize::from(kind)))
                .is_some_and(|kind| is_listed(&kind.name)),
            None => {
                let chunk = world.chunk_of_static(StaticId(trigger.b.index));
                let stage = chunk.map_or_else(|| self.stage.clone(), Stage::of_chunk);
                let label = stage.labels().get(trigger.b.index - chunk.map_or(0, |chunk| chunk.static_ids().start));
                label.is_some_and(|label| {
                    [&label.kind, &label.name, &label.class].into_iter().any(|name| is_listed(name))
                })
            }
        };
        !self.rule.climbable.is_empty() && triggers_of(world, body).is_ok_and(|found| found.iter().any(is_climbable))
    }
}
