//! Balls: many among pegs, a few on a table, and a crowd that presses together.

use std::f32::consts::TAU;

use super::{Actor, Game, Order, Outcome, Role, Rules, Setting, distance, positions, to_and_fro};
use crate::games::Figure;
use crate::random::Random;
use crate::{Checksum, Point};

const PEG_SPACING: f32 = 32.0;
const PEG_RADIUS: f32 = 5.0;
const GRAVITY: f32 = 600.0;

/// A board of staggered circles and pentagons between two walls, open at the bottom. Gives its size too.
fn board(columns: usize, rows: usize, below: f32) -> (Vec<(Figure, Point)>, Point) {
    let mut random = Random::new(17);
    let peg = |index: usize| {
        let (column, row, tilt) = (index % columns, index / columns, random.between(0.0, TAU));
        let corner = |corner: u8| tilt + TAU * f32::from(corner) / 5.0;
        let figure = match index % 2 {
            0 => Figure::Circle { radius: PEG_RADIUS },
            _ => Figure::Polygon((0..5).map(corner).map(|at| [PEG_RADIUS * at.cos(), PEG_RADIUS * at.sin()]).collect()),
        };
        (figure, [column as f32 + 0.75 + 0.5 * (row % 2) as f32, row as f32 + 1.0].map(|along| along * PEG_SPACING))
    };
    let [width, height] = [(columns + 1) as f32 * PEG_SPACING, (rows + 1) as f32 * PEG_SPACING + below];
    let walls = [-16.0, width + 16.0].map(|x| (Figure::Box { half_size: [16.0, height] }, [x, 0.0]));
    ((0..columns * rows).map(peg).chain(walls).collect(), [width, height])
}

/// A ball in the gap above a random row of pegs.
fn ball_on_board(random: &mut Random, width: f32, rows: usize) -> Actor {
    Actor {
        figure: Figure::Circle { radius: 5.0 },
        role: Role::Ball { bounce: 0.5, friction: 0.1, hits_balls: false },
        at: [random.between(8.0, width - 8.0), (random.among(0..=rows - 1) as f32 + 0.5) * PEG_SPACING],
    }
}

pub fn pachinko() -> Game {
    let ((statics, size), mut random) = (board(100, 50, 0.0), Random::new(18));
    let actors: Vec<_> = (0..5000).map(|_| ball_on_board(&mut random, size[0], 50)).collect();
    let rules = Table { size, random, last: positions(&actors) };
    Game { setting: Setting { statics, gravity: GRAVITY, actors, map: None }, rules: Box::new(rules), steps: 60 }
}

pub fn pinball() -> Game {
    let ((mut statics, size @ [width, height]), mut random) = (board(15, 20, 200.0), Random::new(19));
    let mut actors: Vec<_> = (0..3).map(|_| ball_on_board(&mut random, width, 20)).collect();
    let rules = Table { size, random, last: positions(&actors) };
    for side in [1.0, -1.0] {
        let mirrored = |corners: [Point; 4]| Figure::Polygon(corners.map(|[x, y]| [side * x, y]).into());
        let pivot = [width / 2.0 - side * 76.0, height - 60.0];
        let reach = 76.0 - width / 2.0;
        statics.push((mirrored([[reach, -100.0], [0.0, -8.0], [0.0, 8.0], [reach, 8.0]]), pivot));
        let figure = mirrored([[0.0, -7.0], [62.0, 24.0], [60.0, 30.0], [-4.0, 7.0]]);
        actors.push(Actor { figure, role: Role::Solid, at: pivot });
    }
    Game { setting: Setting { statics, gravity: GRAVITY, actors, map: None }, rules: Box::new(rules), steps: 12_000 }
}

/// Drops each ball again once it has left by the bottom, and flaps the flippers that follow the balls among the actors.
struct Table {
    size: Point,
    random: Random,
    last: Vec<Point>,
}

impl Rules for Table {
    fn play(&mut self, tick: usize, outcomes: &[Outcome], orders: &mut [Order], checksum: &mut Checksum) {
        /// So that one ball that comes to rest does not decide the distance.
        const LONGEST_GAME: usize = 1200;
        const FLAP: usize = 6;
        let (balls, flippers) = orders.split_at_mut(self.last.len());
        for (((last, outcome), order), phase) in self.last.iter_mut().zip(outcomes).zip(balls).zip(tick + 1..) {
            checksum.measured(distance(*last, outcome.at));
            (*last, *order) = (outcome.at, Order::Coast);
            if outcome.at[1] > self.size[1] || phase % LONGEST_GAME == 0 {
                *last = [self.random.between(8.0, self.size[0] - 8.0), 0.0];
                *order = Order::Launch { from: *last, by: self.random.vector(0.0, 2.0) };
            }
        }
        let turn = if tick % (8 * FLAP) < 2 * FLAP { 9.0 * to_and_fro(tick, FLAP) } else { 0.0 };
        flippers.iter_mut().zip([-turn, turn]).for_each(|(order, turn)| *order = Order::Turn(turn));
    }

    fn is_astray(&self, actor: usize, outcomes: &[Outcome]) -> bool {
        let [x, y] = outcomes[actor].at;
        y < self.size[1] && !(0.0..self.size[0]).contains(&x)
    }
}
