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
    /// The sum of its moves since the last one that went down, which may have landed it.
    leap: Vec2,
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
        Ascent { arc, tick, height: at.dot(self.up), risen: 0.0, sunk: 0.0, leap: Vec2::ZERO }
    }

    /// One of the body's moves, without the part of it that would rise above the arc.
    pub fn lower(&self, ascent: &mut Ascent, mut motion: Move) -> Move {
        let rise = motion.by.dot(self.up);
        if rise > 0.0 {
            let excess = self.excess(ascent, ascent.risen + rise).min(rise);
            ascent.risen += rise - excess;
            motion.by -= self.up * excess;
        } else {
            ascent.sunk -= rise;
        }
        ascent.leap = if rise < 0.0 { Vec2::ZERO } else { ascent.leap + motion.by };
        motion
    }

    /// The move that takes the body down to the arc, if its own moves leave it above.
    pub fn pull(&self, ascent: &mut Ascent) -> Option<Move> {
        let excess = self.excess(ascent, ascent.risen - ascent.sunk);
        (excess > 0.0).then(|| Move::new(self.up * -excess))
    }

    /// The body's arc once the world has been stepped.
    pub fn end(&self, ascent: Ascent, world: &World, body: Handle) -> FallArc {
        let Ascent { arc, tick, risen, .. } = ascent;
        let Ok(state) = world.body(body) else { return arc };
        let (height, rested) = (state.at.dot(self.up), FallArc { air_jumps: 0, ..arc });
        if state.flags.grounded() || (self.rule.wall_jumps && state.flags.wall()) || self.is_climbing(world, body) {
            return self.restarted(rested, height, tick);
        }
        if let Some(landing) = self.landing(ascent, world, body) {
            return self.restarted(rested, landing.dot(self.up), tick - 1);
        }
        // In the tick of a jump, a lift or a slope may have raised the body first.
        if arc.since + 1 == tick { FallArc { height: arc.height.max(height - risen), ..arc } } else { arc }
    }

    /// Several frames may fall in one tick, so a body can land and jump again with no state that shows it. The ground
    /// is then right below it, or back along its leap if that took it off a ledge or away from a slope.
    fn landing(&self, ascent: Ascent, world: &World, body: Handle) -> Option<Vec2> {
        if ascent.risen == 0.0 || ascent.sunk == 0.0 {
            return None;
        }
        let ways_back = [self.up * -ascent.risen, -ascent.leap];
        let mut ends = ways_back.into_iter().filter_map(|back| world.try_move(body, back, &mut Vec::new()).ok());
        ends.find(|end| end.flags.grounded()).map(|end| end.at)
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

#[cfg(test)]
mod tests {
    use carom_core::{BodyDef, Level, Response, Settings, Shape, TileGrid};

    use super::*;

    /// The arc that a body over a hill, long after its last support, has after making these moves in tick 100.
    fn arc_after(shape: &Shape, x: f32, moves: &[[f32; 2]]) -> FallArc {
        let rows = ["........", "........", "##\\..##.", "###..##."];
        let level = Level::from(TileGrid::from_rows(&rows, [16.0, 16.0], [0.0, 0.0]).unwrap());
        let mut world = World::new(level.clone(), Settings::default()).unwrap();
        let at = Vec2::new(x, 10.0);
        let body = world.add(&BodyDef::new(shape.clone(), at).response(Response::Walk)).unwrap();
        let rule = FallRule { gravity: 1200.0, jump_speed: 360.0, max_speed: 500.0, ..FallRule::default() };
        let fall = Fall::new(rule, Stage::from(level), &world);
        let mut ascent = fall.begin(fall.jump_from(at, 70), at, 100);
        for &by in moves {
            world.move_by(body, fall.lower(&mut ascent, Move::new(by))).unwrap();
        }
        world.step();
        fall.end(ascent, &world, body)
    }

    #[test]
    fn a_jump_in_the_tick_of_landing_starts_an_arc_wherever_it_heads() {
        let jumps: [&[[f32; 2]]; 3] =
            [&[[0.0, 20.0], [0.0, -2.0]], &[[0.0, 20.0], [8.0, -2.0]], &[[0.0, 20.0], [8.0, 0.0], [0.0, -2.0]]];
        for shape in [Shape::rect(12.0, 14.0), Shape::circle(7.0)] {
            for (place, x) in [("level ground", 12.0), ("a crest", 32.0), ("a slope", 39.0), ("a ledge", 112.0)] {
                for moves in jumps {
                    assert_eq!(arc_after(&shape, x, moves).since, 99, "{shape:?} on {place}: {moves:?}");
                }
            }
        }
    }

    #[test]
    fn a_jump_with_no_landing_starts_none() {
        for moves in [[[0.0, 5.0], [8.0, -2.0]], [[0.0, -2.0], [8.0, 5.0]]] {
            assert_eq!(arc_after(&Shape::rect(12.0, 14.0), 12.0, &moves).since, 70, "{moves:?}");
        }
    }
}
