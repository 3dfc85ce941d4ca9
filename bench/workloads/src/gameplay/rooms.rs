//! Games seen from above, in square rooms of tiles with a door in each wall.

use super::{Actor, Game, Order, Outcome, Role, Rules, Setting, distance, positions, to_and_fro};
use crate::games::Figure;
use crate::random::Random;
use crate::tiles::{Map, TILE};
use crate::{Checksum, Point};

/// The rooms along each side of the map, and the tiles from one wall to the next.
const ROOMS: usize = 20;
const ROOM: usize = 16;
const STEPS: usize = 60;

fn rooms() -> Map {
    let side = ROOMS * ROOM + 1;
    let mut map = Map::new(side, 0);
    for wall in (ROOM..side - 1).step_by(ROOM) {
        for along in (0..side).filter(|along| !(7..10).contains(&(along % ROOM))) {
            map.fill([wall, along, wall + 1, along + 1], true);
            map.fill([along, wall, along + 1, wall + 1], true);
        }
    }
    map
}

/// A point in any room, within these ranges of tiles from its top left corner.
fn in_a_room(random: &mut Random, ranges: [[f32; 2]; 2]) -> Point {
    ranges.map(|[low, high]| TILE * ((ROOM * random.among(0..=ROOMS - 1)) as f32 + random.between(low, high)))
}

/// Circles that wander at 2 pixels a step.
pub fn top_down() -> Game {
    let (map, mut random) = (rooms(), Random::new(15));
    let slider = |_| Actor {
        figure: Figure::Circle { radius: 6.0 },
        role: Role::Slider,
        at: in_a_room(&mut random, [[1.5, 15.5]; 2]),
    };
    let actors: Vec<_> = (0..5000).map(slider).collect();
    let rules = Wanderers { map: map.clone(), random, last: positions(&actors) };
    Game { setting: Setting { map: Some(map), actors, ..Setting::default() }, rules: Box::new(rules), steps: STEPS }
}

struct Wanderers {
    map: Map,
    random: Random,
    last: Vec<Point>,
}

impl Rules for Wanderers {
    fn play(&mut self, tick: usize, outcomes: &[Outcome], orders: &mut [Order], checksum: &mut Checksum) {
        const STEPS_BETWEEN_TURNS: usize = 90;
        for (((last, outcome), order), phase) in self.last.iter_mut().zip(outcomes).zip(orders).zip(tick..) {
            checksum.measured(distance(*last, outcome.at));
            *last = outcome.at;
            if tick == 0 || phase % STEPS_BETWEEN_TURNS == 0 {
                *order = Order::Go(self.random.vector(2.0, 2.0));
            }
        }
    }

    fn is_astray(&self, actor: usize, outcomes: &[Outcome]) -> bool {
        self.map.holds_pixel(outcomes[actor].at)
    }
}

const ENEMIES: usize = 500;

/// Bullets that fly 10 pixels a step, and are fired again when they hit. The enemies come first among the actors.
///
/// Enemies patrol below the guns, since libraries differ on a bullet that starts inside one.
pub fn bullets() -> Game {
    let (map, mut random) = (rooms(), Random::new(16));
    let mut actor =
        |role, radius, ranges| Actor { figure: Figure::Circle { radius }, role, at: in_a_room(&mut random, ranges) };
    let mut actors: Vec<_> = (0..ENEMIES).map(|_| actor(Role::Enemy, 10.0, [[6.0, 11.0], [6.0, 14.0]])).collect();
    actors.extend((0..5000).map(|_| actor(Role::Bullet, 0.0, [[2.0, 15.0], [2.0, 5.0]])));
    let guns = actors[ENEMIES..].iter().map(|bullet| (bullet.at, random.vector(10.0, 10.0))).collect();
    let rules = Gunfire { map: map.clone(), guns };
    Game { setting: Setting { map: Some(map), actors, ..Setting::default() }, rules: Box::new(rules), steps: STEPS }
}

struct Gunfire {
    map: Map,
    /// Where each bullet starts, and its move.
    guns: Vec<(Point, Point)>,
}

impl Rules for Gunfire {
    /// Only bullets that hit are counted, so the checksum has the number of hits too.
    fn play(&mut self, tick: usize, outcomes: &[Outcome], orders: &mut [Order], checksum: &mut Checksum) {
        let (enemies, bullets) = orders.split_at_mut(ENEMIES);
        for (order, phase) in enemies.iter_mut().zip(tick..) {
            *order = Order::Go([to_and_fro(phase, 60), 0.0]);
        }
        for ((order, outcome), &(from, by)) in bullets.iter_mut().zip(&outcomes[ENEMIES..]).zip(&self.guns) {
            *order = Order::Go(by);
            if outcome.stopped {
                checksum.measured(distance(from, outcome.at));
                *order = Order::Launch { from, by };
            }
        }
    }

    fn is_astray(&self, actor: usize, outcomes: &[Outcome]) -> bool {
        // One that has just hit a wall is on its edge, which may count as in it.
        !outcomes[actor].stopped && {
            let [x, y] = outcomes[actor].at;
            [-0.5, 0.5].into_iter().all(|nudge| self.map.holds_pixel([x + nudge, y + nudge]))
        }
    }
}
