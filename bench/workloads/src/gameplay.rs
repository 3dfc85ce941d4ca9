//! Scenes shaped like games. Each is a level, some actors, and rules that give every actor an order at each step.
//!
//! Lengths are in pixels, times in steps, and y points down. Paths differ between libraries, so the checksum is the
//! distance travelled, and which actors are where they could not have got to.

mod balls;
pub mod crowds;
mod rooms;
mod walkers;

use crate::games::Figure;
use crate::tiles::Map;
use crate::{Checksum, Contender, Point};

/// Steps a second.
pub const RATE: f32 = 60.0;

/// A scene's name, and what makes it.
pub type Title = (&'static str, fn() -> Game);

pub const GAMES: [Title; 12] = [
    ("boxes-on-tiles", || walkers::on_tiles(walkers::BOX)),
    ("capsules-on-tiles", || walkers::on_tiles(walkers::CAPSULE)),
    ("boxes-on-hills", || walkers::on_hills(walkers::BOX)),
    ("capsules-on-hills", || walkers::on_hills(walkers::CAPSULE)),
    ("top-down", rooms::top_down),
    ("bullets", rooms::bullets),
    ("lifts", || walkers::on_lifts(walkers::BOX)),
    ("pachinko", balls::pachinko),
    ("pinball", balls::pinball),
    ("horde", || crowds::horde(Role::Ball { bounce: 0.0, friction: 0.0, hits_balls: true }, 1)),
    ("separating", || crowds::horde(Role::Separator, 1)),
    ("blocking", || crowds::patrols(1)),
];

/// The scene `separating`, judged by how far its circles overlap.
pub const OVERLAP: Title = ("separating-overlap", || crowds::horde(Role::Separator, 1));

/// How an actor moves, and what it meets besides the level.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// A platformer's character.
    Walker,
    /// A walker that the actor with this index carries.
    Rider {
        lift: usize,
    },
    /// Slides along walls, and meets other sliders.
    Slider,
    /// Is kept apart from other separators.
    Separator,
    /// A walker that other blockers block.
    Blocker,
    /// A point that stops at walls and enemies. It has no use for its figure.
    Bullet,
    /// Meets bullets.
    Enemy,
    /// Is never blocked, and blocks riders and balls.
    Solid,
    Ball {
        bounce: f32,
        friction: f32,
        hits_balls: bool,
    },
}

/// What an actor does in the next step.
#[derive(Clone, Copy)]
pub enum Order {
    /// A ball flies on.
    Coast,
    /// A displacement, or for a ball a new velocity.
    Go(Point),
    /// Degrees.
    Turn(f32),
    /// Teleports, and then goes.
    Launch { from: Point, by: Point },
}

#[derive(Clone)]
pub struct Actor {
    pub figure: Figure,
    pub role: Role,
    pub at: Point,
}

/// Where an actor's step ended.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    pub at: Point,
    /// Only a walker's is read.
    pub grounded: bool,
    /// Whether it hit something. Only a bullet's is read.
    pub stopped: bool,
}

/// What an engine is set up from.
#[derive(Default)]
pub struct Setting {
    pub map: Option<Map>,
    pub statics: Vec<(Figure, Point)>,
    /// Downward, for balls, in pixels a second squared.
    pub gravity: f32,
    pub actors: Vec<Actor>,
}

/// The game's own code.
trait Rules {
    /// Reads how the last step ended, adds its distances to the checksum, and gives the orders for step `tick`.
    fn play(&mut self, tick: usize, outcomes: &[Outcome], orders: &mut [Order], checksum: &mut Checksum);

    /// Whether an engine must have gone wrong for this actor to be where it is.
    fn is_astray(&self, actor: usize, outcomes: &[Outcome]) -> bool;
}

pub struct Game {
    pub setting: Setting,
    rules: Box<dyn Rules>,
    /// The steps in a turn: enough that chance does not decide the distance travelled.
    steps: usize,
}

/// What a contender is charged for a turn.
#[derive(Clone, Copy)]
pub enum Cost {
    /// The time of a step, divided by this scale.
    Time { scale: usize },
    /// The [mean overlap](crowds::mean_overlap) at its end.
    Overlap,
}

impl Game {
    /// Runs `step`, which carries out each actor's order and brings its outcome up to date.
    pub fn drive(self, cost: Cost, mut step: impl FnMut(&[Order], &mut [Outcome]) + 'static) -> Contender {
        let Self { setting, mut rules, steps } = self;
        let mut outcomes: Vec<_> =
            setting.actors.iter().map(|actor| Outcome { at: actor.at, ..Outcome::default() }).collect();
        let (mut orders, mut tick) = (vec![Order::Coast; outcomes.len()], 0);
        Box::new(move |meter, checksum| {
            let mut turn = || {
                for _ in 0..steps {
                    rules.play(tick, &outcomes, &mut orders, checksum);
                    step(&orders, &mut outcomes);
                    tick += 1;
                }
            };
            match cost {
                Cost::Time { scale } => meter.time(steps * scale, turn),
                Cost::Overlap => {
                    turn();
                    meter.charge(1, crowds::mean_overlap(&outcomes));
                }
            }
            let astray = (0..outcomes.len()).filter(|&actor| rules.is_astray(actor, &outcomes));
            astray.for_each(|actor| checksum.exact(actor as u64));
        })
    }
}

fn distance(from: Point, to: Point) -> f32 {
    let [x, y] = [to[0] - from[0], to[1] - from[1]];
    (x * x + y * y).sqrt()
}

fn positions(actors: &[Actor]) -> Vec<Point> {
    actors.iter().map(|actor| actor.at).collect()
}

/// 1 for `half_period` steps and then -1 for as many, over and over.
fn to_and_fro(tick: usize, half_period: usize) -> f32 {
    if (tick / half_period).is_multiple_of(2) { 1.0 } else { -1.0 }
}
