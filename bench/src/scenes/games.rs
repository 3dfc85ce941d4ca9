//! Ways in which games use a swarm that a fast path could miss.

use carom_core::{BodyDef, Handle, QueryFilter, Report, Shape, Vec2, Want};
use workloads::Contender;
use workloads::games::{self, Figure, SIGHT, churn};
use workloads::swarm::Swarm;

use super::swarm::{Boxes, definition, empty_world, read};
use crate::scene::{Race, Scene, Unit};

pub fn scenes() -> Vec<Scene> {
    let races = [
        Race::new("swarm-everything", Unit::MS, || everything(games::swarm(), 1)).tolerance(0.02),
        Race::new("place-query", Unit::MS, place_and_query),
        Race::new("churn", Unit::MS, add_and_remove),
    ];
    races.map(Scene::from).into()
}

/// Four sorts of shape, swept moves, and every result switched on.
pub fn everything(swarm: Swarm, threads: usize) -> Contender {
    let mut world = empty_world(Report::ALL);
    world.set_threads(threads);
    let defs: Vec<BodyDef> = games::figures(&swarm).map(|(figure, at)| BodyDef::new(shape(&figure), at)).collect();
    let bodies = world.add_many(&defs).unwrap();
    swarm.drive(move |swarm, checksum| {
        world.move_many(&bodies, &swarm.velocities).unwrap();
        let events = world.step();
        let overlapping = events.entered().iter().chain(events.stayed()).filter(|contact| contact.depth > 0.0);
        overlapping.for_each(|contact| checksum.contact(contact.normal.x, contact.depth));
    })
}

pub fn shape(figure: &Figure) -> Shape {
    match *figure {
        Figure::Box { half_size: [x, y] } => Shape::rect(2.0 * x, 2.0 * y),
        Figure::Circle { radius } => Shape::circle(radius),
        Figure::Capsule { reach, radius } => Shape::capsule([0.0, -reach], [0.0, reach], radius),
        Figure::Polygon(ref points) => Shape::polygon(points).unwrap(),
    }
}

/// Each body in turn is placed and looks around, with no step between.
fn place_and_query() -> Contender {
    let swarm = games::swarm();
    let Boxes { mut world, bodies, .. } = Boxes::new(&swarm, Report::MINIMAL);
    let (sight, mut found) = (Shape::rect(2.0 * SIGHT, 2.0 * SIGHT), Default::default());
    swarm.drive(move |swarm, checksum| {
        for ((&body, &at), index) in bodies.iter().zip(&swarm.centres).zip(0..) {
            world.place(body, at).unwrap();
            let query = world.query(QueryFilter::default()).unwrap();
            query.overlaps(&[(sight.clone(), at.into())], Want::All, &mut found).unwrap();
            found.items().iter().for_each(|seen| checksum.event(index, seen.b.user as u32, true));
        }
    })
}

/// One body in twenty is replaced at every step.
fn add_and_remove() -> Contender {
    let (pool, mut world) = (churn::pool(), empty_world(Report::MINIMAL));
    let mut handles = vec![Handle::NONE; churn::POOL];
    churn::living(0).for_each(|body| handles[body] = world.add(&definition(&pool, body)).unwrap());
    let mut batch: (Vec<Handle>, Vec<Vec2>) = Default::default();
    pool.drive(move |pool, checksum| {
        churn::dead(pool.steps).for_each(|body| world.remove(handles[body]).unwrap());
        churn::born(pool.steps).for_each(|body| handles[body] = world.add(&definition(pool, body)).unwrap());
        batch.0.clear();
        batch.1.clear();
        batch.extend(churn::living(pool.steps).map(|body| (handles[body], Vec2::from(pool.centres[body]))));
        world.place_many(&batch.0, &batch.1).unwrap();
        read(&world.step(), checksum);
    })
}
