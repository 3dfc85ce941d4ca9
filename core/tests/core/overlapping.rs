//! Bodies that start inside something, and how deep they are.

use carom_core::*;

use crate::random::{self, between};
use crate::stage::*;

const BLOCKED: [Response; 4] = [Response::Stop, Response::Slide, Response::Walk, Response::Ball];

/// The floor's top is at y = 64.
#[test]
fn a_body_in_the_roof_is_still_held_by_the_floor() {
    each_floor(Settings::default(), |stage| {
        for (seed, mut rng) in random::seeds(20) {
            let response = BLOCKED[seed as usize % 4];
            let (shape, height) = match (response, seed % 5) {
                (Response::Ball, _) => (Shape::circle(6.0), 12.0),
                (_, sort) => (characters()[sort as usize].clone(), if sort == 2 { 16.0 } else { 12.0 }),
            };
            let (x, overlap) = (random::number(&mut rng, 120.0, 280.0), [0.02, 1.0, 3.0][seed as usize % 3]);
            let roof = BodyDef::new(Shape::rect(400.0, 20.0), [160.0, 54.0 - height + overlap]);
            let roof = stage.add(roof.response(Response::Solid));
            let body = stage.add(BodyDef::new(shape, [x, 57.995]).response(response));
            for _ in 0..4 {
                stage.go(body, [between(&mut rng, -3.0, 3.0), between(&mut rng, 1.0, 30.0)]);
                stage.check(stage.at(body)[1] < 58.05, (seed, stage.at(body)));
            }
            [body, roof].into_iter().for_each(|body| stage.world.remove(body).unwrap());
        }
    });
}

#[test]
fn a_body_in_one_wall_of_a_shaft_runs_along_it_and_never_through_the_other() {
    let walls = [slab(64.0, 0.0, 80.0, 96.0), slab(96.0, 0.0, 96.5, 96.0)];
    each_stage(&["#.#"; 6], &walls, |stage| {
        for (seed, mut rng) in random::seeds(30) {
            let (left, overlap) = ([16.0, 80.0][seed as usize % 2], between(&mut rng, 0.02, 3.0));
            let half = 8.0 + overlap / 2.0;
            let shape = match seed % 3 {
                0 => Shape::rect(2.0 * half, 10.0),
                1 => Shape::circle(half),
                _ => Shape::polygon(&[[-half, 0.0], [0.0, -7.0], [half, 0.0], [0.0, 7.0]]).unwrap(),
            };
            let start = [left + 16.0 - half, random::number(&mut rng, 16.0, 40.0)];
            let body = stage.add(BodyDef::new(shape, start));
            stage.go(body, [between(&mut rng, 1.0, 60.0), 30.0]);
            stage.is_at(body, [start[0], start[1] + 30.0]);
            stage.world.remove(body).unwrap();
        }
    });
}

#[test]
fn a_body_that_starts_inside_some_things_enters_no_other() {
    let mut tried = 0;
    for (seed, mut rng) in random::seeds(60) {
        let origin = random::origin(seed % 3);
        let mut level = LevelBuilder::new();
        for _ in 0..25 {
            let pose = Pose::new(origin + random::vector(&mut rng, 0.0, 200.0), random::angle(&mut rng));
            level.add_static(StaticDef::new(random::convex(&mut rng, 40.0), pose)).unwrap();
        }
        let mut world = World::new(level.build(), Settings::default()).unwrap();
        let gaps = |world: &World, body: Handle| -> Vec<f32> {
            let def = world.definition(body).unwrap();
            let gap = |other: &StaticDef| pair::distance(&def.shape, def.pose, &other.shape, other.pose).unwrap();
            world.level().statics().iter().map(|other| gap(other).distance).collect()
        };
        for _ in 0..40 {
            let def = BodyDef::new(random::convex(&mut rng, 24.0), origin + random::vector(&mut rng, 0.0, 200.0));
            let def = def.response(BLOCKED[rng.usize(..3)]);
            let body = world.add(&def).unwrap();
            let (before, by) = (gaps(&world, body), random::motion(&mut rng, 30.0).by);
            world.move_by(body, by).unwrap();
            let events = world.step();
            let was_inside = before.iter().any(|&gap| gap <= 0.0);
            // What overlaps the things that it is in may carry their surface on.
            let is_apart = |id: usize| {
                let statics = world.level().statics();
                let gap =
                    |other: &StaticDef| pair::distance(&statics[id].shape, statics[id].pose, &other.shape, other.pose);
                statics.iter().zip(&before).all(|(other, &own)| own > 0.0 || gap(other).unwrap().distance > 0.05)
            };
            for id in events.entered().iter().filter_map(|contact| contact.b.as_static()) {
                assert!(!is_apart(id.0 as usize), "seed {seed}: {def:?} by {by:?} went into {id:?}");
            }
            tried += usize::from(was_inside);
            world.remove(body).unwrap();
            world.step();
        }
    }
    assert!(tried > 500);
}

#[test]
fn depth_in_tiles_is_the_way_out_of_them_all() {
    let pool = ["", ".######", ".######", ".######...", ".#########", ".#########", ".#########"];
    each_stage(&pool, &[], |stage| {
        for (shape, half) in [(Shape::Point, 0.0), (Shape::rect(12.0, 12.0), 6.0), (Shape::circle(6.0), 6.0)] {
            for (at, way_out) in [
                ([64.0, 48.0], [0.0, -32.0 - half]),
                ([32.0, 64.0], [-16.0 - half, 0.0]),
                ([70.0, 100.0], [0.0, 12.0 + half]),
                ([109.0, 68.0], [3.0 + half, -4.0 - half]),
            ] {
                let body = stage.add(BodyDef::new(shape.clone(), at).response(Response::Pass));
                let contact = stage.world.step().entered()[0];
                let query = stage.world.query(QueryFilter::default().bodies(false)).unwrap();
                let found = query.overlap(&shape, stage.view.point(at), Want::First).unwrap()[0];
                stage.near(stage.view.plain_way(contact.normal * contact.depth), way_out, 0.05);
                stage.near(stage.view.plain_way(found.normal * found.depth), way_out, 0.05);
                stage.world.remove(body).unwrap();
            }
        }
    });
}

#[test]
fn going_the_depth_along_the_normal_frees_any_shape_from_any_tiles() {
    let mut deep = 0;
    for (seed, mut rng) in random::seeds(100) {
        let symbol = ['#', '#', '/'][seed as usize % 3];
        let row = |_| (0..12).map(|_| if rng.u8(..4) == 0 { '.' } else { symbol }).collect::<String>();
        let tiles = TileGrid::from_rows(&(0..12).map(row).collect::<Vec<_>>(), [16.0, 16.0], [0.0, 0.0]).unwrap();
        let world = World::new(tiles, Settings::default()).unwrap();
        let query = world.query(QueryFilter::default()).unwrap();
        for _ in 0..30 {
            let (shape, at) = (random::convex(&mut rng, 30.0), random::vector(&mut rng, 0.0, 192.0));
            let Some(&found) = query.overlap(&shape, at, Want::First).unwrap().first() else { continue };
            let left = query.overlap(&shape, at + found.normal * found.depth, Want::All).unwrap();
            assert!(left.iter().all(|left| left.depth < 0.01), "seed {seed}: {shape:?} at {at:?}: {found:?}, {left:?}");
            deep += usize::from(found.depth > 16.0);
        }
    }
    assert!(deep > 300);
}

#[test]
fn past_sixteen_cells_the_way_out_is_up() {
    let tiles = TileGrid::from_rows(&vec!["#".repeat(50); 50], [8.0, 8.0], [0.0, 0.0]).unwrap();
    let world = World::new(tiles, Settings::default()).unwrap();
    let found = world.query(QueryFilter::default()).unwrap().point([200.0, 240.0]).unwrap()[0];
    assert_eq!((found.normal, found.depth), (Vec2::new(0.0, -1.0), 128.0));
}
