//! Each role in the cheapest way that Box2D has: its mover for walkers, a ray for bullets, and bodies for the rest.

use workloads::gameplay::{Actor, Cost, GAMES, Game, OVERLAP, Order, Outcome, RATE, Role, Setting};
use workloads::games::Figure;
use workloads::tiles::TILE;
use workloads::{Contender, Entry, Point};

use crate::engines::box2d::dynamics::{Body, Build};
use crate::engines::box2d::{self, Shape, World, b2Capsule, vector};

/// The metres in a pixel, so that a character is of the size that Box2D is tuned for.
const METRES: f32 = 1.0 / 32.0;
const LEVEL: u64 = 1;
const CHARACTERS: u64 = 2;
/// With a friction of 1, the ball's own counts once it is squared.
const GROUND: Build = Build {
    kind: box2d::b2BodyType_b2_staticBody,
    category: LEVEL,
    mask: u64::MAX,
    restitution: 0.0,
    friction: 1.0,
    rotates: true,
};

pub fn peers(race: &str) -> Option<Vec<Entry>> {
    let (_, game) = GAMES.into_iter().chain([OVERLAP]).find(|(name, _)| *name == race)?;
    let cost = if race == OVERLAP.0 { Cost::Overlap } else { Cost::Time { scale: 1 } };
    Some(vec![Entry::new("Box2D", move || play(game(), cost))])
}

fn in_metres(pixels: Point) -> Point {
    pixels.map(|along| along * METRES)
}

fn world_for(setting: &Setting) -> World {
    // As in Carom, an impact slower than two steps of falling does not bounce.
    let gravity = setting.gravity * METRES;
    let mut world = World::with_gravity(gravity, 2.0 * gravity / RATE);
    let tiles = setting.map.iter().flat_map(|map| map.rectangles());
    let tiles = tiles.map(|edges| Shape::Polygon(box2d::rectangle(edges.map(|edge| edge * TILE * METRES))));
    let statics = setting.statics.iter().map(|(figure, at)| Shape::of(figure, *at, METRES));
    world.create(&tiles.chain(statics).collect::<Vec<_>>(), [0.0; 2], GROUND, 0);
    world.rebuild_static_tree();
    world
}

/// What stands for an actor.
enum Proxy {
    Mover(b2Capsule),
    Ray,
    /// A body that adds the velocity of the actor with this index to its own.
    Rider(Body, usize),
    Body(Body),
}

fn proxy(world: &mut World, actor: &Actor, index: usize) -> Proxy {
    let kinematic = Build { kind: box2d::b2BodyType_b2_kinematicBody, ..GROUND };
    let dynamic =
        Build { kind: box2d::b2BodyType_b2_dynamicBody, category: CHARACTERS, mask: LEVEL, friction: 0.0, ..GROUND };
    let mut body =
        |build| world.create(&[Shape::of(&actor.figure, [0.0; 2], METRES)], in_metres(actor.at), build, index);
    match actor.role {
        Role::Walker => Proxy::Mover(capsule_like(&actor.figure)),
        Role::Bullet => Proxy::Ray,
        Role::Rider { lift } => Proxy::Rider(body(Build { rotates: false, ..dynamic }), lift),
        Role::Slider | Role::Separator | Role::Blocker => {
            Proxy::Body(body(Build { rotates: false, mask: LEVEL | CHARACTERS, ..dynamic }))
        }
        Role::Enemy | Role::Solid => Proxy::Body(body(kinematic)),
        Role::Ball { bounce, friction, hits_balls } => {
            let mask = if hits_balls { LEVEL | CHARACTERS } else { LEVEL };
            Proxy::Body(body(Build { restitution: bounce, friction: friction * friction, mask, ..dynamic }))
        }
    }
}

/// Box2D's mover can only be a capsule.
fn capsule_like(figure: &Figure) -> b2Capsule {
    let [reach, radius] = in_metres(match *figure {
        Figure::Box { half_size: [x, y] } => [y - x, x],
        Figure::Capsule { reach, radius } => [reach, radius],
        Figure::Circle { .. } | Figure::Polygon(_) => panic!("a walker is a box or a capsule"),
    });
    b2Capsule { center1: vector([0.0, -reach]), center2: vector([0.0, reach]), radius }
}

fn play(game: Game, cost: Cost) -> Contender {
    let mut world = world_for(&game.setting);
    let proxies: Vec<_> =
        game.setting.actors.iter().enumerate().map(|(index, actor)| proxy(&mut world, actor, index)).collect();
    let needs_steps = proxies.iter().any(|proxy| matches!(proxy, Proxy::Body(_)));
    game.drive(cost, move |orders, outcomes| {
        for ((proxy, &order), outcome) in proxies.iter().zip(orders).zip(&mut *outcomes) {
            obey(&world, proxy, order, orders, outcome);
        }
        if needs_steps {
            world.step(RATE.recip(), |index, at| outcomes[index].at = at.map(|along| along / METRES));
        }
    })
}

fn obey(world: &World, proxy: &Proxy, order: Order, orders: &[Order], outcome: &mut Outcome) {
    let velocity = |by: Point| in_metres(by).map(|along| along * RATE);
    let sum = |a: Point, b: Point| [a[0] + b[0], a[1] + b[1]];
    if let Order::Launch { from, .. } = order {
        outcome.at = from;
    }
    match (proxy, order) {
        (_, Order::Coast) => {}
        (Proxy::Mover(capsule), Order::Go(by)) => {
            let (moved, grounded) = world.nudge(capsule, in_metres(outcome.at), in_metres(sum(outcome.at, by)));
            *outcome = Outcome { at: sum(outcome.at, moved.map(|along| along / METRES)), grounded, stopped: false };
        }
        (Proxy::Ray, Order::Go(by) | Order::Launch { by, .. }) => {
            let hit = world.cast_ray(in_metres(outcome.at), in_metres(by));
            outcome.at = sum(outcome.at, by.map(|along| along * hit.unwrap_or(1.0)));
            outcome.stopped = hit.is_some();
        }
        (&Proxy::Rider(body, lift), Order::Go(by)) => {
            let Order::Go(carried) = orders[lift] else { panic!("a lift only goes") };
            body.set_velocity(velocity(sum(by, carried)));
        }
        (Proxy::Body(body), Order::Go(by)) => body.set_velocity(velocity(by)),
        (Proxy::Body(body), Order::Turn(degrees)) => body.set_spin(degrees.to_radians() * RATE),
        (Proxy::Body(body), Order::Launch { from, by }) => {
            body.place(in_metres(from));
            body.set_velocity(velocity(by));
            body.set_spin(0.0);
        }
        _ => panic!("no game gives this order to this role"),
    }
}
