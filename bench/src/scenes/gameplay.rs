//! Scenes shaped like games, at the default settings.

use carom_core::{Ball, BodyDef, LevelBuilder, Move, Response, Settings, Shape, StaticDef, Vec2, World};
use workloads::Contender;
use workloads::gameplay::{Actor, Cost, GAMES, Game, OVERLAP, Order, Outcome, RATE, Role, Setting, crowds};

use super::games::shape;
use super::movers::LIKE_DISTANCE;
use super::tiles::grid;
use crate::scene::{Race, Scene, Unit};

/// Tiles, statics and solid bodies.
const LEVEL: u32 = 1;
const CHARACTERS: u32 = 2;
const SHOTS: u32 = 4;

pub fn scenes() -> Vec<Scene> {
    let race = |(name, game): (_, fn() -> Game), unit, cost| {
        Race::new(name, unit, move || play(game(), cost)).tolerance(LIKE_DISTANCE)
    };
    let timed = GAMES.map(|title| race(title, Unit::US, Cost::Time { scale: 1 }));
    let others = [
        race(OVERLAP, Unit::RADII, Cost::Overlap),
        growth("growth-separating", |scale| crowds::horde(Role::Separator, scale)),
        growth("growth-blocking", crowds::patrols),
    ];
    timed.into_iter().chain(others).map(Scene::from).collect()
}

/// The distances travelled differ with the size, so the two agree as long as no actor goes astray.
fn growth(name: &str, game: fn(usize) -> Game) -> Race {
    let at_scale = move |scale| move || play(game(scale), Cost::Time { scale });
    Race::new(name, Unit::US, at_scale(10)).baseline("Carom, at a tenth of the size", at_scale(1)).tolerance(1.0)
}

fn world_for(setting: &Setting) -> World {
    let mut level = LevelBuilder::new();
    if let Some(map) = &setting.map {
        level.tiles(grid(map));
    }
    for (figure, at) in &setting.statics {
        level.add_static(StaticDef::new(shape(figure), *at)).unwrap();
    }
    World::new(level.build(), Settings::default().gravity([0.0, setting.gravity])).unwrap()
}

fn definition(actor: &Actor) -> BodyDef {
    let def = BodyDef::new(shape(&actor.figure), actor.at).layer(CHARACTERS).mask(LEVEL);
    match actor.role {
        Role::Walker | Role::Rider { .. } => def.response(Response::Walk).snap(4.0).step_up(4.0),
        Role::Slider => def.mask(LEVEL | CHARACTERS),
        Role::Separator => def.mask(LEVEL | CHARACTERS).separate_mask(CHARACTERS),
        Role::Blocker => def.mask(LEVEL | CHARACTERS).block_mask(CHARACTERS).response(Response::Walk).snap(4.0),
        Role::Enemy => def.mask(LEVEL | SHOTS),
        Role::Bullet => {
            let def = BodyDef::new(Shape::Point, actor.at).layer(SHOTS).mask(LEVEL | CHARACTERS);
            def.response(Response::Stop).stop_at(CHARACTERS)
        }
        Role::Solid => def.response(Response::Solid).layer(LEVEL).mask(CHARACTERS),
        Role::Ball { bounce, friction, hits_balls } => {
            let mask = if hits_balls { LEVEL | CHARACTERS } else { LEVEL };
            def.mask(mask).ball(Ball::default().bounce(bounce).friction(friction).hits_balls(hits_balls))
        }
    }
}

fn play(game: Game, cost: Cost) -> Contender {
    let (mut world, actors) = (world_for(&game.setting), &game.setting.actors);
    let defs: Vec<_> = actors.iter().zip(0..).map(|(actor, index)| definition(actor).user(index)).collect();
    let bodies = world.add_many(&defs).unwrap();
    let responses: Vec<_> = defs.iter().map(|def| def.response).collect();
    game.drive(cost, move |orders, outcomes| {
        for ((&order, &body), &response) in orders.iter().zip(&bodies).zip(&responses) {
            if let Order::Launch { from, .. } = order {
                world.place(body, from).unwrap();
            }
            match order {
                Order::Coast => {}
                Order::Turn(degrees) => world.move_by(body, Move::default().turn(degrees)).unwrap(),
                Order::Go(by) | Order::Launch { by, .. } if response == Response::Ball => {
                    world.set_velocity(body, Vec2::from(by) * RATE, 0.0).unwrap();
                }
                Order::Go(by) | Order::Launch { by, .. } => world.move_by(body, by).unwrap(),
            }
        }
        let events = world.step();
        for moved in events.moved() {
            outcomes[moved.user as usize] =
                Outcome { at: moved.at.into(), grounded: moved.flags.grounded(), stopped: false };
        }
        events.hits().iter().for_each(|hit| outcomes[hit.a_user as usize].stopped = true);
    })
}
