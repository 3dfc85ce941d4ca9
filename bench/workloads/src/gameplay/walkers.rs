//! Platformers: characters that run and jump on tiles or hills, or pace about on lifts.

use std::f32::consts::TAU;

use super::{Actor, Game, Order, Outcome, Role, Rules, Setting, distance, positions, to_and_fro};
use crate::games::Figure;
use crate::movers::{Arrival, Character};
use crate::random::Random;
use crate::tiles::{Map, TILE};
use crate::{Checksum, Point};

const HALF_HEIGHT: f32 = 12.0;
pub const BOX: Figure = Figure::Box { half_size: [6.0, HALF_HEIGHT] };
pub const CAPSULE: Figure = Figure::Capsule { reach: 6.0, radius: 6.0 };
const WALKERS: usize = 5000;
const STEPS: usize = 60;

/// Floors eight tiles apart, with a block to jump on or turn back at every twenty tiles or so.
pub fn on_tiles(figure: Figure) -> Game {
    const SIDE: usize = 401;
    const STOREY: usize = 8;
    let (mut map, mut random) = (Map::new(SIDE, 0), Random::new(11));
    for floor in (STOREY..SIDE).step_by(STOREY) {
        map.fill([0, floor, SIDE, floor + 1], true);
        for _ in 0..SIDE / 20 {
            let left = random.among(1..=SIDE - 4);
            map.fill([left, floor - random.among(1..=2), left + random.among(1..=3), floor], true);
        }
    }
    let anywhere = std::iter::repeat_with(|| {
        let (column, floor) = (random.among(1..=SIDE - 2), STOREY * random.among(1..=SIDE / STOREY));
        [(column as f32 + 0.5) * TILE, floor as f32 * TILE - HALF_HEIGHT - 1.0]
    });
    let starts = anywhere.filter(|&at| !map.holds_pixel(at)).take(WALKERS).collect();
    runners(Setting { map: Some(map.clone()), ..Setting::default() }, &figure, starts, move |at| map.holds_pixel(at))
}

/// Ranges of abutting quadrilaterals, whose tops slope by up to 23 degrees, each between two cliffs.
pub fn on_hills(figure: Figure) -> Game {
    const HILLS: usize = 5000;
    const RANGES: usize = 50;
    const LENGTH: usize = HILLS / RANGES;
    const WIDTH: f32 = 48.0;
    const STOREY: f32 = 400.0;
    const RELIEF: f32 = 60.0;
    let (mut random, mut statics, mut tops) = (Random::new(12), Vec::new(), Vec::new());
    for range in 0..RANGES {
        let (middle, mut height) = (STOREY * (range as f32 + 0.5), 0.0);
        for hill in 0..LENGTH {
            let next = (height + random.between(-20.0, 20.0).round()).clamp(-RELIEF, RELIEF);
            let corners = vec![[0.0, height], [WIDTH, next], [WIDTH, 2.0 * RELIEF], [0.0, 2.0 * RELIEF]];
            statics.push((Figure::Polygon(corners), [hill as f32 * WIDTH, middle]));
            tops.push([middle + height, middle + next]);
            height = next;
        }
        for x in [-8.0, LENGTH as f32 * WIDTH + 8.0] {
            statics.push((Figure::Box { half_size: [8.0, STOREY / 2.0] }, [x, middle]));
        }
    }
    let start = |_| {
        let hill = random.among(0..=HILLS - 1);
        let x = (hill % LENGTH) as f32 * WIDTH + random.between(8.0, WIDTH - 8.0);
        [x, tops[hill][0].min(tops[hill][1]) - HALF_HEIGHT - 1.0]
    };
    let starts = (0..WALKERS).map(start).collect();
    let is_buried = move |[x, y]: Point| {
        let (range, along) = ((y / STOREY) as usize, x / WIDTH);
        let inside = range < RANGES && (0.0..LENGTH as f32).contains(&along);
        !inside || {
            let [left, right] = tops[range * LENGTH + along as usize];
            y > left + (right - left) * along.fract()
        }
    };
    runners(Setting { statics, ..Setting::default() }, &figure, starts, is_buried)
}

fn runners(level: Setting, figure: &Figure, starts: Vec<Point>, is_buried: impl Fn(Point) -> bool + 'static) -> Game {
    let mut random = Random::new(13);
    let characters = starts.iter().map(|&at| Character::new(in_tiles(at), &mut random)).collect();
    let actors = starts.into_iter().map(|at| Actor { figure: figure.clone(), role: Role::Walker, at }).collect();
    Game { setting: Setting { actors, ..level }, rules: Box::new(Runners { characters, is_buried }), steps: STEPS }
}

fn in_tiles(pixels: Point) -> Point {
    pixels.map(|along| along / TILE)
}

struct Runners<F> {
    characters: Vec<Character>,
    is_buried: F,
}

impl<F: Fn(Point) -> bool> Rules for Runners<F> {
    fn play(&mut self, tick: usize, outcomes: &[Outcome], orders: &mut [Order], checksum: &mut Checksum) {
        const STEPS_BETWEEN_JUMPS: usize = 120;
        for (((character, outcome), order), phase) in self.characters.iter_mut().zip(outcomes).zip(orders).zip(tick..) {
            let arrival = Arrival { at: in_tiles(outcome.at), grounded: outcome.grounded };
            checksum.measured((arrival.at[0] - character.at[0]).abs());
            if tick > 0 {
                character.arrive(arrival, phase % STEPS_BETWEEN_JUMPS == 0);
            }
            *order = Order::Go(character.velocity.map(|along| along * TILE));
        }
    }

    fn is_astray(&self, actor: usize, outcomes: &[Outcome]) -> bool {
        (self.is_buried)(outcomes[actor].at)
    }
}

const LIFTS: usize = 500;
const LIFT_HALF_SIZE: Point = [48.0, 8.0];
/// From a lift's centre up to that of a walker on it.
const RIDE_HEIGHT: f32 = LIFT_HALF_SIZE[1] + HALF_HEIGHT;

/// Lifts that go to and fro in every direction, each with two walkers. The lifts come first among the actors.
pub fn on_lifts(figure: Figure) -> Game {
    let lift = |index: usize| Actor {
        figure: Figure::Box { half_size: LIFT_HALF_SIZE },
        role: Role::Solid,
        at: [(index % 25) as f32 * 320.0, (index / 25) as f32 * 320.0],
    };
    let rider = |index: usize| {
        let ([x, y], side) = (lift(index / 2).at, to_and_fro(index, 1));
        Actor { figure: figure.clone(), role: Role::Rider { lift: index / 2 }, at: [x + 12.0 * side, y - RIDE_HEIGHT] }
    };
    let actors: Vec<_> = (0..LIFTS).map(lift).chain((0..2 * LIFTS).map(rider)).collect();
    let mut random = Random::new(14);
    let rules = Lifts { top_speeds: (0..LIFTS).map(|_| random.vector(0.5, 2.0)).collect(), last: positions(&actors) };
    Game { setting: Setting { actors, ..Setting::default() }, rules: Box::new(rules), steps: 2 * STEPS }
}

struct Lifts {
    top_speeds: Vec<Point>,
    last: Vec<Point>,
}

impl Rules for Lifts {
    fn play(&mut self, tick: usize, outcomes: &[Outcome], orders: &mut [Order], checksum: &mut Checksum) {
        const PERIOD: usize = 180;
        const PACE: f32 = 0.75;
        const FALL: f32 = 0.25;
        let swing = (TAU * (tick % PERIOD) as f32 / PERIOD as f32).cos();
        for (order, top_speed) in orders.iter_mut().zip(&self.top_speeds) {
            *order = Order::Go(top_speed.map(|along| along * swing));
        }
        for rider in LIFTS..orders.len() {
            checksum.measured(distance(self.last[rider], outcomes[rider].at));
            self.last[rider] = outcomes[rider].at;
            orders[rider] = Order::Go([PACE * to_and_fro(tick + rider, 30), FALL]);
        }
    }

    fn is_astray(&self, actor: usize, outcomes: &[Outcome]) -> bool {
        actor.checked_sub(LIFTS).is_some_and(|rider| {
            let ([x, y], lift) = (outcomes[actor].at, outcomes[rider / 2].at);
            (x - lift[0]).abs() > LIFT_HALF_SIZE[0] || (lift[1] - y - RIDE_HEIGHT).abs() > 1.0
        })
    }
}
