//! The indexes that are built only when they are needed find what a scan would.

use carom_core::*;
use fastrand::Rng;

use crate::random::{self, SIDE};

/// Everything on a ray and in a circle.
fn search(world: &World, filter: QueryFilter, [from, to]: [Vec2; 2]) -> (Vec<CastHit>, Vec<Overlap>) {
    let query = world.query(filter).unwrap();
    let hits = query.ray_all(from, to).unwrap();
    assert_eq!(query.ray(from, to).unwrap().map(|hit| hit.t), hits.first().map(|hit| hit.t));
    (hits, query.overlap(&Shape::circle(20.0), from, Want::All).unwrap())
}

/// A world that is just the same, but has been asked too little to have built any index.
fn unindexed(world: &World) -> World {
    let mut copy = World::new(world.level().clone(), *world.settings()).unwrap();
    copy.restore(&Snapshot::from_bytes(&world.save().to_bytes()).unwrap()).unwrap();
    copy
}

fn ends(rng: &mut Rng) -> [Vec2; 2] {
    [(); 2].map(|()| random::vector(rng, -20.0, SIDE + 20.0))
}

#[test]
fn solids_are_found_through_every_change_between_steps() {
    let (filter, mut found) = (QueryFilter::default().bodies(false), 0);
    for (seed, mut rng) in random::seeds(4) {
        let mut world = World::default();
        let solid = |rng: &mut Rng| BodyDef::new(random::convex(rng, 16.0), ends(rng)[0]).response(Response::Solid);
        (0..60).for_each(|_| _ = world.add(&solid(&mut rng)).unwrap());
        for turn in 0..200 {
            let body = rng.choice(world.handles().collect::<Vec<_>>()).unwrap();
            match rng.u8(..40) {
                0 => _ = world.step(),
                1..6 => world.remove(body).unwrap(),
                6..10 => _ = world.add(&solid(&mut rng)).unwrap(),
                10..13 => _ = world.add(&solid(&mut rng).response(Response::Slide)).unwrap(),
                13..20 => world.set_filter(body, rng.u32(..2), 1).unwrap(),
                _ => _ = random::command(&mut world, &mut rng, body, Vec2::ZERO),
            }
            let ends = ends(&mut rng);
            let results = search(&world, filter, ends);
            assert_eq!(results, search(&unindexed(&world), filter, ends), "seed {seed}, turn {turn}");
            found += results.0.len();
        }
    }
    assert!(found > 500, "{found}");
}

#[test]
fn the_past_is_found_through_its_index_on_either_side_of_a_rollback() {
    let mut found = 0;
    for (seed, mut rng) in random::seeds(3) {
        let mut world = random::world(&mut rng, Vec2::ZERO);
        let mut saved = world.save();
        for step in 0..24 {
            match step % 6 {
                2 => saved = world.save(),
                4 => world.restore(&saved).unwrap(),
                _ => {}
            }
            (0..3).for_each(|_| random::commands(&mut world, &mut rng, Vec2::ZERO));
            world.step();
            for _ in 0..8 {
                let time = (world.tick() as f64 - f64::from(rng.u8(..10)) / 4.0).max(1.0);
                let (filter, ends) = (QueryFilter::default().time(time), ends(&mut rng));
                let results = search(&world, filter, ends);
                assert_eq!(results, search(&unindexed(&world), filter, ends), "seed {seed}, step {step}");
                found += results.0.iter().filter(|hit| hit.b.as_body().is_some()).count();
            }
        }
    }
    assert!(found > 300, "{found}");
}

#[test]
fn slivers_that_overload_a_cell_are_found_as_if_each_were_alone() {
    let mut found = 0;
    for (seed, mut rng) in random::seeds(4) {
        let sliver = |user: u64| {
            let size = [random::between(&mut rng, 0.05, 0.5), random::between(&mut rng, 100.0, 200.0)];
            let pose = Pose::new(ends(&mut rng)[0], [0.0, 90.0, 2.0, 45.0][seed as usize % 4]);
            StaticDef::new(Shape::Box { size: size.into() }, pose).user(user)
        };
        let slivers: Vec<_> = (0..400).map(sliver).collect();
        let world_of = |statics: &[StaticDef]| {
            let mut level = LevelBuilder::new();
            statics.iter().for_each(|def| _ = level.add_static(def.clone()).unwrap());
            World::new(Level::from_bytes(&level.build().to_bytes()).unwrap(), Settings::default()).unwrap()
        };
        let (whole, parts) = (world_of(&slivers), slivers.chunks(20).map(world_of).collect::<Vec<_>>());
        assert!(whole.level().static_grid().loads().any(|load| load > 100));
        for _ in 0..40 {
            let ends = ends(&mut rng);
            let users = |worlds: &[World]| {
                let results: Vec<_> = worlds.iter().map(|world| search(world, QueryFilter::default(), ends)).collect();
                let hits = results.iter().flat_map(|(hits, _)| hits).map(|hit| (hit.b.user, hit.t.to_bits()));
                let overlaps = results.iter().flat_map(|(_, overlaps)| overlaps).map(|near| (near.b.user, u32::MAX));
                let mut users: Vec<_> = hits.chain(overlaps).collect();
                users.sort_unstable();
                users
            };
            let expected = users(&parts);
            assert_eq!(users(std::slice::from_ref(&whole)), expected, "seed {seed}");
            found += expected.len();
        }
    }
    assert!(found > 3000, "{found}");
}
