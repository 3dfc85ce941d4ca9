//! Costs that must not grow faster than the job. Each is measured at one size and at ten times that.
//!
//! A contender is made for a `scale` of 1 or 10. Where the job itself grows with the scale, its cost is divided by it,
//! so a ratio of 1 always means that the cost follows the job.

use std::f32::consts::TAU;

use carom_core::{
    BodyDef, Handle, Level, LevelBuilder, Move, Pose, QueryFilter, Response, Settings, Shape, Snapshot, StaticDef,
    TileGrid, TileKind, Vec2, World,
};
use workloads::{Checksum, Contender};

use crate::scene::{Race, Scene, Unit};

type Growth = (&'static str, Unit, fn(usize) -> Contender);

const GROWTHS: [Growth; 9] = [
    ("growth-pool", Unit::US, step_beside_a_pool),
    ("growth-turn", Unit::US, turn_many_times),
    ("growth-thin", Unit::US, turn_thin_ellipses),
    ("growth-diagonal", Unit::NS, move_diagonally),
    ("growth-solids", Unit::NS, place_solids_and_query),
    ("growth-rewind", Unit::NS, cast_into_the_past),
    ("growth-spiral", Unit::MS, split_a_spiral),
    ("growth-comb", Unit::US, walk_on_a_comb),
    ("growth-hash", Unit::NS, hash_with_edits),
];

pub fn scenes() -> Vec<Scene> {
    let race = |(name, unit, at_scale): Growth| {
        Race::new(name, unit, move || at_scale(10)).baseline("Carom, at a tenth of the size", move || at_scale(1))
    };
    let bytes = Race::new("snapshot-bytes", Unit::BYTES, || weigh_snapshot(Snapshot::to_bytes))
        .baseline("the first format", || weigh_snapshot(|snapshot| snapshot.to_first_format().unwrap()));
    GROWTHS.map(race).into_iter().chain([bytes]).map(Scene::from).collect()
}

/// A checksum without results agrees with nothing, so a turn fails even if it goes wrong at both sizes.
fn expect(checksum: &mut Checksum, went_right: bool) {
    if went_right {
        checksum.exact(1);
    }
}

/// Points 64 apart, in rows of 50.
fn lattice(index: usize) -> Vec2 {
    Vec2::new((index % 50) as f32, (index / 50) as f32) * 64.0
}

fn add_on_lattice(world: &mut World, count: usize, def: impl Fn(Vec2) -> BodyDef) -> Vec<Handle> {
    world.add_many(&(0..count).map(lattice).map(def).collect::<Vec<_>>()).unwrap()
}

fn tiled_world(side: u32, is_solid: impl Fn(i32, i32) -> bool) -> World {
    let mut grid = TileGrid::new(side, side, [16.0; 2], [0.0; 2], TileKind::defaults()).unwrap();
    let cells = (0..side as i32).flat_map(|row| (0..side as i32).map(move |column| [column, row]));
    cells.filter(|&[column, row]| is_solid(column, row)).for_each(|cell| grid.set(cell, TileKind::SOLID).unwrap());
    World::new(grid, Settings::default()).unwrap()
}

fn level_of(outline: &[Vec2]) -> Level {
    let mut level = LevelBuilder::new();
    level.add_static(StaticDef::new(Shape::polygon(outline).unwrap(), [0.0, 0.0])).unwrap();
    level.build()
}

/// Rooms of 3 by 3 tiles, with one at each point of the lattice once that is moved by [`ROOM_CENTRE`].
fn rooms() -> World {
    tiled_world(40, |column, row| column % 4 == 0 || row % 4 == 0)
}

const ROOM_CENTRE: Vec2 = Vec2::new(40.0, 40.0);

fn step_beside_a_pool(scale: usize) -> Contender {
    const STEPS: usize = 100;
    let mut world = World::default();
    let movers = add_on_lattice(&mut world, 500, |at| BodyDef::new(Shape::rect(12.0, 12.0), at));
    let parked = BodyDef::new(Shape::circle(4.0), [0.0, 0.0]).layer(0).mask(0);
    world.add_many(&vec![parked; 6000 * scale]).unwrap();
    Box::new(move |meter, checksum| {
        let step = |step: usize| {
            let by = [if step.is_multiple_of(2) { 1.0 } else { -1.0 }, 0.0];
            movers.iter().for_each(|&body| world.move_by(body, by).unwrap());
            let events = world.step();
            !events.saturated() && events.entered().is_empty()
        };
        expect(checksum, meter.time(STEPS, || (0..STEPS).all(step)));
    })
}

fn turn_many_times(scale: usize) -> Contender {
    let (mut world, mut hits) = (rooms(), Vec::new());
    let body = world.add(&BodyDef::new(Shape::rect(40.0, 4.0), ROOM_CENTRE)).unwrap();
    Box::new(move |meter, checksum| {
        meter.time(1, || world.try_move(body, Move::default().turn(1e5 * scale as f32), &mut hits).unwrap());
        expect(checksum, hits.is_empty());
    })
}

fn ellipse(size: Vec2) -> Shape {
    let corner = |corner: u8| (TAU * f32::from(corner) / 16.0).sin_cos();
    let corners = (0..16).map(corner).map(|(sine, cosine)| Vec2::new(size.x * cosine, size.y * sine) * 0.5);
    Shape::polygon(&corners.collect::<Vec<_>>()).unwrap()
}

/// Some are near enough to a wall that they must shoulder themselves away from it.
fn turn_thin_ellipses(scale: usize) -> Contender {
    const STEPS: usize = 12;
    let (mut world, shape) = (rooms(), ellipse(Vec2::new(40.0, 0.1 / scale as f32)));
    let start = |index: usize| Pose::new(lattice(index) + ROOM_CENTRE + Vec2::new(0.0, 0.75 * index as f32), 0.0);
    let bodies = add_on_lattice(&mut world, 8, |at| BodyDef::new(shape.clone(), at));
    Box::new(move |meter, checksum| {
        bodies.iter().enumerate().for_each(|(index, &body)| world.place_pose(body, start(index)).unwrap());
        meter.time(STEPS, || {
            for _ in 0..STEPS {
                world.move_many(&bodies, &[Move::default().turn(59.0); 8]).unwrap();
                world.step();
            }
        });
        expect(checksum, world.pose(bodies[7]).unwrap().at.y < start(7).at.y);
    })
}

/// Along a corridor through solid tiles.
fn move_diagonally(scale: usize) -> Contender {
    const MOVES: usize = 200;
    let (mut world, mut hits) = (tiled_world(48, |column, row| column.abs_diff(row) > 2), Vec::new());
    let body = world.add(&BodyDef::new(Shape::capsule([0.0, -6.0], [0.0, 6.0], 6.0), [64.0, 64.0])).unwrap();
    let by = Vec2::new(50.0, 50.0) * scale as f32;
    Box::new(move |meter, checksum| {
        let arrives = |_| world.try_move(body, by, &mut hits).unwrap().at == Vec2::new(64.0, 64.0) + by;
        expect(checksum, meter.time(MOVES * scale, || (0..MOVES).all(arrives)));
    })
}

/// Between two steps, one lift is placed and a ray is cast at every lift.
fn place_solids_and_query(scale: usize) -> Contender {
    let mut world = World::default();
    let lift = |at| BodyDef::new(Shape::rect(48.0, 8.0), at).response(Response::Solid);
    let lifts = add_on_lattice(&mut world, 3000 * scale, lift);
    Box::new(move |meter, checksum| {
        world.step();
        let all_hit = meter.time(lifts.len(), || {
            world.place(lifts[0], [1.0, 0.0]).unwrap();
            let (query, reach) = (world.query(QueryFilter::default().bodies(false)).unwrap(), Vec2::new(0.0, 20.0));
            (0..lifts.len()).map(lattice).all(|at| query.ray(at - reach, at + reach).unwrap().is_some())
        });
        expect(checksum, all_hit);
    })
}

/// Every body moves in every step, and one in ten is shot at, as it was up to four ticks ago.
fn cast_into_the_past(scale: usize) -> Contender {
    const STEPS: usize = 8;
    let mut world = World::new(Level::default(), Settings::default().history(STEPS as u32)).unwrap();
    let bodies = add_on_lattice(&mut world, 1000 * scale, |at| BodyDef::new(Shape::circle(8.0), at));
    (0..STEPS).for_each(|_| _ = world.step());
    Box::new(move |meter, checksum| {
        for by in [[1.0, 0.0], [-1.0, 0.0]].repeat(STEPS / 2) {
            bodies.iter().for_each(|&body| world.move_by(body, by).unwrap());
            world.step();
            let hits = |shot: usize| {
                let (at, reach) = (lattice(10 * shot), Vec2::new(0.0, 100.0));
                let filter = QueryFilter::default().time(world.tick() as f64 - 0.5 - (shot % 4) as f64);
                world.query(filter).unwrap().ray(at - reach, at + reach).unwrap().is_some()
            };
            expect(checksum, meter.time(bodies.len() / 10, || (0..bodies.len() / 10).all(hits)));
        }
    })
}

fn split_a_spiral(scale: usize) -> Contender {
    let corner = |index: usize, width: f32| {
        let turns = index as f32 / 64.0;
        Pose::new([0.0, 0.0], 360.0 * turns.fract()).apply(Vec2::new(40.0 * (1.0 + turns) + width, 0.0))
    };
    let (outward, inward) = (0..3250 * scale, (0..3250 * scale).rev());
    let outline: Vec<_> =
        outward.map(|index| corner(index, 12.0)).chain(inward.map(|index| corner(index, 0.0))).collect();
    Box::new(move |meter, checksum| {
        let world = World::new(meter.time(scale, || level_of(&outline)), Settings::default()).unwrap();
        let holds = |width| world.query(QueryFilter::default()).unwrap().is_solid(corner(100, width)).unwrap();
        expect(checksum, holds(6.0) && !holds(18.0));
    })
}

fn walk_on_a_comb(scale: usize) -> Contender {
    const STEPS: usize = 100;
    const HEIGHT: f32 = 100.0;
    let teeth = 1625 * scale;
    let tooth = |x: f32| [[x, 0.0], [x + 2.0, 0.0], [x + 2.0, HEIGHT], [x + 4.0, HEIGHT]];
    let back = [[4.0 * teeth as f32, HEIGHT + 16.0], [0.0, HEIGHT + 16.0]];
    let outline: Vec<_> = (0..teeth).flat_map(|index| tooth(4.0 * index as f32)).chain(back).map(Vec2::from).collect();
    let mut world = World::new(level_of(&outline), Settings::default()).unwrap();
    let start = Vec2::new(2.0 * teeth as f32, -12.0);
    let walker = BodyDef::new(Shape::rect(12.0, 24.0), start).response(Response::Walk).snap(4.0).step_up(4.0);
    let walker = world.add(&walker).unwrap();
    Box::new(move |meter, checksum| {
        world.place(walker, start).unwrap();
        meter.time(STEPS, || {
            for _ in 0..STEPS {
                world.move_by(walker, [2.0, 1.0]).unwrap();
                world.step();
            }
        });
        expect(checksum, world.pose(walker).unwrap().at == start + Vec2::new(2.0 * STEPS as f32, 0.0));
    })
}

fn hash_with_edits(scale: usize) -> Contender {
    const HASHES: usize = 100;
    let mut world = tiled_world(1000, |_, _| false);
    let unedited = world.hash();
    for index in (0..10_000 * scale as i32).map(|edit| edit * 7) {
        world.set_tile([index % 1000, index / 1000], TileKind::SOLID).unwrap();
    }
    Box::new(move |meter, checksum| {
        expect(checksum, meter.time(HASHES, || (0..HASHES).all(|_| std::hint::black_box(&world).hash() != unedited)));
    })
}

/// 400 polygons that move in every step, with 20 ticks of history.
fn weigh_snapshot(write: fn(&Snapshot) -> Vec<u8>) -> Contender {
    let mut world = World::new(Level::default(), Settings::default().history(20)).unwrap();
    let bodies = add_on_lattice(&mut world, 400, |at| BodyDef::new(ellipse(Vec2::new(24.0, 12.0)), at));
    for _ in 0..=20 {
        bodies.iter().for_each(|&body| world.move_by(body, [1.0, 0.0]).unwrap());
        world.step();
    }
    Box::new(move |meter, checksum| {
        let bytes = write(&world.save());
        meter.charge(1, bytes.len() as f64);
        world.restore(&Snapshot::from_bytes(&bytes).unwrap()).unwrap();
        checksum.exact(world.hash());
    })
}
