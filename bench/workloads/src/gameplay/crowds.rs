//! Circles that get in each other's way: a horde that presses together, and walkers that patrol narrow floors.

use super::{Actor, Game, Order, Outcome, Role, Rules, Setting, distance, to_and_fro};
use crate::games::Figure;
use crate::random::Random;
use crate::tiles::{Map, TILE};
use crate::{Checksum, Point};

const RADIUS: f32 = 6.0;
const CIRCLE: Figure = Figure::Circle { radius: RADIUS };
/// At a scale of 1.
const COUNT: usize = 2000;
const STEPS: usize = 30;

/// Circles that start almost packed, and are all steered at a point that goes round among them.
pub fn horde(role: Role, scale: usize) -> Game {
    let (columns, mut random) = ((COUNT * scale).isqrt() + 1, Random::new(20));
    let circle = |index: usize| Actor {
        figure: CIRCLE,
        role,
        at: [index % columns, index / columns]
            .map(|along| (along as f32 - (columns / 2) as f32) * (2.0 * RADIUS + 2.0) + random.between(-0.9, 0.9)),
    };
    let actors = (0..COUNT * scale).map(circle).collect();
    Game {
        setting: Setting { actors, ..Setting::default() },
        rules: Box::new(Horde { least_gap: RADIUS / scale as f32 }),
        steps: STEPS,
    }
}

/// How much circles jostle in a crowd is up to the solver, so the checksum is their distance from the prey. That is too
/// small if they sink into each other, and too large if they do not follow.
struct Horde {
    /// Between two centres. The middle of a larger horde is pressed harder.
    least_gap: f32,
}

impl Rules for Horde {
    fn play(&mut self, tick: usize, outcomes: &[Outcome], orders: &mut [Order], checksum: &mut Checksum) {
        const SPEED: f32 = 1.0;
        let (sine, cosine) = (tick as f32 / 100.0).sin_cos();
        let prey = [200.0 * cosine, 200.0 * sine];
        for (&Outcome { at, .. }, order) in outcomes.iter().zip(orders) {
            let gap = distance(at, prey);
            checksum.measured(gap);
            let scale = SPEED / gap.max(SPEED);
            *order = Order::Go([scale * (prey[0] - at[0]), scale * (prey[1] - at[1])]);
        }
    }

    fn is_astray(&self, actor: usize, outcomes: &[Outcome]) -> bool {
        gaps(actor, outcomes).any(|gap| gap < self.least_gap)
    }
}

/// From an actor's centre to that of each before it.
fn gaps(actor: usize, outcomes: &[Outcome]) -> impl Iterator<Item = f32> {
    outcomes[..actor].iter().map(move |other| distance(other.at, outcomes[actor].at))
}

/// The mean depth of the pairs that overlap, in radii.
pub fn mean_overlap(outcomes: &[Outcome]) -> f64 {
    let depths = (0..outcomes.len()).flat_map(|actor| gaps(actor, outcomes)).map(|gap| 2.0 - f64::from(gap / RADIUS));
    let depths: Vec<_> = depths.filter(|&depth| depth > 0.0).collect();
    depths.iter().sum::<f64>() / depths.len().max(1) as f64
}

/// Walkers two diameters apart on tiled floors. Each turns back when a wall or another walker holds it up.
pub fn patrols(scale: usize) -> Game {
    const STOREY: usize = 3;
    let floors = (COUNT * scale / 2).isqrt() + 1;
    let (side, mut random) = (STOREY * floors + 1, Random::new(21));
    let mut map = Map::new(side, 0);
    (STOREY..side).step_by(STOREY).for_each(|floor| map.fill([0, floor, side, floor + 1], true));
    let per_floor = (COUNT * scale).div_ceil(floors);
    let spacing = (side - 2) as f32 * TILE / per_floor as f32;
    let walker = |index: usize| {
        let x = TILE + spacing * ((index % per_floor) as f32 + 0.5) + random.between(-4.0, 4.0);
        Actor {
            figure: CIRCLE,
            role: Role::Blocker,
            at: [x, (STOREY * (index / per_floor + 1)) as f32 * TILE - RADIUS],
        }
    };
    let actors: Vec<_> = (0..COUNT * scale).map(walker).collect();
    let patrol = |(index, actor): (usize, &Actor)| Patrol { last: actor.at, heading: to_and_fro(index, 3) };
    let rules = Patrols { patrols: actors.iter().enumerate().map(patrol).collect(), per_floor };
    Game { setting: Setting { map: Some(map), actors, ..Setting::default() }, rules: Box::new(rules), steps: STEPS }
}

struct Patrol {
    last: Point,
    heading: f32,
}

struct Patrols {
    patrols: Vec<Patrol>,
    per_floor: usize,
}

impl Rules for Patrols {
    fn play(&mut self, tick: usize, outcomes: &[Outcome], orders: &mut [Order], checksum: &mut Checksum) {
        const PACE: f32 = 0.75;
        const FALL: f32 = 0.25;
        for ((patrol, outcome), order) in self.patrols.iter_mut().zip(outcomes).zip(orders) {
            let progress = (outcome.at[0] - patrol.last[0]) * patrol.heading;
            checksum.measured(progress.abs());
            if tick > 0 && progress < 0.9 * PACE {
                patrol.heading = -patrol.heading;
            }
            patrol.last = outcome.at;
            *order = Order::Go([PACE * patrol.heading, FALL]);
        }
    }

    /// Each stays beside the walker that began on its left, and to the right of it.
    fn is_astray(&self, actor: usize, outcomes: &[Outcome]) -> bool {
        !actor.is_multiple_of(self.per_floor) && {
            let (own, left) = (outcomes[actor].at, outcomes[actor - 1].at);
            own[0] - left[0] < RADIUS || (own[1] - left[1]).abs() > RADIUS
        }
    }
}
