//! A body that starts outside everything blocking never ends inside or beyond it.

use carom_core::*;
use fastrand::Rng;

use crate::random::{self, SIDE};

/// The random level, parted by walls of no thickness into four triangular rooms.
pub fn rooms(rng: &mut Rng, origin: Vec2) -> World {
    let mut level = random::level(rng, origin);
    let [a, b, c, d] = [[0.0, 0.0], [SIDE, 0.0], [SIDE, SIDE], [0.0, SIDE]];
    for walls in [&[a, b, c, d, a, c][..], &[b, d]] {
        level.add_static(StaticDef::new(Shape::chain(walls).unwrap(), origin).layer(u32::MAX)).unwrap();
    }
    World::new(level.build(), Settings::default().gravity([0.0, 900.0])).unwrap()
}

/// Which side of each wall a body's middle is on.
pub fn room(def: &BodyDef, origin: Vec2) -> [bool; 6] {
    let middle = match &def.shape {
        Shape::Capsule { a, b, .. } => (*a + *b) * 0.5,
        Shape::Polygon(polygon) => {
            polygon.points().iter().fold(Vec2::ZERO, |sum, &p| sum + p) * (1.0 / polygon.points().len() as f32)
        }
        _ => Vec2::ZERO,
    };
    let Vec2 { x, y } = Pose::new(def.pose.at - origin, def.pose.angle).apply(middle);
    // A point may rest on a wall that is to its left or above it.
    [x >= 0.0, y >= 0.0, x > SIDE, y > SIDE, x > y, x + y >= SIDE]
}

pub fn solids_at(world: &World, shape: &Shape, def: &BodyDef, bodies_too: bool) -> Vec<Overlap> {
    let query = world.query(QueryFilter::default().mask(def.mask).ignore_group(def.group)).unwrap();
    let blocks = |found: &Overlap| match found.b.as_body() {
        Some(other) => bodies_too && world.definition(other).unwrap().mask & def.layer != 0,
        None => true,
    };
    query
        .overlap(shape, def.pose, Want::All)
        .unwrap()
        .into_iter()
        .filter(|found| found.is_solid() && blocks(found))
        .collect()
}

fn check(seed: u64, rng: &mut Rng, with_solids: bool) -> usize {
    let origin = random::origin(seed);
    let mut world = rooms(rng, origin);
    let (mut bodies, mut solids, mut hits) = (Vec::new(), Vec::new(), 0);
    while bodies.len() < 12 {
        let def = random::body(rng, origin);
        let room_needed = if def.shape == Shape::Point { Shape::circle(0.5) } else { def.shape.clone() };
        if def.response == Response::Solid && with_solids && bodies.is_empty() {
            solids.push(world.add(&def).unwrap());
        } else if !matches!(def.response, Response::Pass | Response::Solid)
            && room(&def, origin)[..4] == [true, true, false, false]
            && solids_at(&world, &room_needed, &def, true).is_empty()
        {
            bodies.push((world.add(&def).unwrap(), room(&def, origin)));
        } else if with_solids && solids.len() < 5 && bodies.is_empty() {
            let def = BodyDef::new(random::convex(rng, 60.0), def.pose).response(Response::Solid);
            solids.push(world.add(&def).unwrap());
        }
    }
    let mut crushed = Vec::new();
    for step in 0..60 {
        let before: Vec<_> = bodies.iter().map(|&(body, _)| world.definition(body).unwrap()).collect();
        let moves: Vec<_> =
            bodies.iter().map(|_| random::motion(rng, [2.0, 20.0, 200.0, 10_000.0][step % 4])).collect();
        for (&(body, _), &motion) in bodies.iter().zip(&moves) {
            if world.set_velocity(body, motion.by * 60.0, 0.0).is_err() {
                world.move_by(body, motion).unwrap();
            }
        }
        for &solid in &solids {
            let home = (origin + Vec2::new(SIDE, SIDE) * 0.5 - world.pose(solid).unwrap().at) * 0.1;
            let motion = random::motion(rng, 30.0);
            world.move_by(solid, Move::new(motion.by + home).turn(motion.turn)).unwrap();
        }
        hits += world.step().hits().len();
        for (((body, home), before), motion) in bodies.iter().zip(before).zip(moves) {
            let def = world.definition(*body).unwrap();
            if world.body(*body).unwrap().flags.crushed() {
                crushed.push(*body);
            }
            let mut inside = solids_at(&world, &def.shape, &def, !crushed.contains(body));
            inside.retain(|found| {
                found.b.as_body().is_none() || found.depth > 0.05f32.max(4.0 * random::float_step(origin))
            });
            let story = || format!("seed {seed}, step {step}: {before:?} by {motion:?} to {:?}", def.pose);
            assert!(inside.is_empty(), "{} is inside {inside:?}", story());
            assert_eq!(room(&def, origin), *home, "{} left its room", story());
        }
    }
    hits
}

#[test]
fn among_tiles_and_statics() {
    assert!(
        random::seeds(120)
            .chain(random::rare(&[446, 2559]))
            .map(|(seed, mut rng)| check(seed, &mut rng, false))
            .sum::<usize>()
            > 50_000
    );
}

#[test]
fn among_moving_solids_too() {
    assert!(
        random::seeds(120)
            .chain(random::rare(&[787, 1148, 1539, 2457]))
            .map(|(seed, mut rng)| check(seed, &mut rng, true))
            .sum::<usize>()
            > 50_000
    );
}

#[test]
fn a_stopped_body_is_at_the_surface_that_it_hit() {
    for (seed, mut rng) in random::seeds(100).chain(random::rare(&[408])) {
        let origin = random::origin(seed);
        let mut world = rooms(&mut rng, origin);
        for _ in 0..30 {
            let def = BodyDef::new(
                random::convex(&mut rng, 16.0),
                Pose::new(origin + random::vector(&mut rng, 0.0, SIDE), random::angle(&mut rng)),
            );
            if !solids_at(&world, &def.shape, &def, false).is_empty() {
                continue;
            }
            let body = world.add(&def.clone().response(Response::Stop)).unwrap();
            world.move_by(body, random::motion(&mut rng, 10_000.0).by).unwrap();
            let events = world.step();
            let (within, pose) = (0.05f32.max(4.0 * random::float_step(origin)), events.moved()[0].pose());
            for hit in events.hits() {
                let gap = pair::distance(&def.shape, pose, &Shape::Point, hit.point).unwrap().distance;
                let surface =
                    world.query(QueryFilter::default().bodies(false)).unwrap().closest(hit.point, within).unwrap();
                assert!(gap <= within && surface.is_some(), "seed {seed}: {def:?} ends {gap} from {hit:?}");
            }
        }
    }
}
