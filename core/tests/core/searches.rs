//! The short cuts that searches take: skipping empty tiles, and finding the statics of many queries together.

use carom_core::*;
use fastrand::Rng;

use crate::random::{self, between, seeds};

/// The fractions of a ray at which it enters and leaves a cell.
fn within_cell(grid: &TileGrid, cell: [i32; 2], [from, to]: [Vec2; 2]) -> (f64, f64) {
    let [from, to, origin, size] = [from, to, grid.origin(), grid.cell_size()].map(|v| [v.x, v.y].map(f64::from));
    (0..2).fold((0.0, 1.0), |(enter, leave), axis| {
        let edges = [cell[axis], cell[axis] + 1].map(|edge| origin[axis] + f64::from(edge) * size[axis]);
        let [a, b] = edges.map(|edge| (edge - from[axis]) / (to[axis] - from[axis]));
        (f64::max(enter, a.min(b)), f64::min(leave, a.max(b)))
    })
}

#[test]
fn long_rays_meet_every_tile_on_their_way_edited_ones_too() {
    let mut met = 0;
    for (seed, mut rng) in seeds(24) {
        let (columns, rows) = (rng.i32(1..300), rng.i32(1..300));
        let kinds = vec![TileKind::new("solid", Role::Solid); [1, 3, 9, 40][seed as usize % 4]];
        let size = [[16.0, 16.0], [10.0, 7.0], [0.5, 8.0]][seed as usize % 3];
        let mut grid = TileGrid::new(columns as u32, rows as u32, size, [-90.0, 31.0], kinds).unwrap();
        let cells: Vec<[i32; 2]> = (0..120).map(|_| [rng.i32(0..columns), rng.i32(0..rows)]).collect();
        cells[..60].iter().for_each(|&cell| grid.set(cell, 1).unwrap());
        let mut world = World::new(grid.clone(), Settings::default()).unwrap();
        cells[..10].iter().for_each(|&cell| world.set_tile(cell, TileKind::EMPTY).unwrap());
        cells[60..].iter().for_each(|&cell| world.set_tile(cell, 1).unwrap());

        let Aabb { min, max } = grid.bounds();
        for _ in 0..100 {
            let mut point = || {
                Vec2::new(between(&mut rng, min.x - 99.0, max.x + 99.0), between(&mut rng, min.y - 99.0, max.y + 99.0))
            };
            let [a, b] = [point(), point()];
            let ray =
                [a, [b, b, Vec2::new(a.x, b.y), Vec2::new(b.x, a.y), Vec2::new(b.x, a.y.next_up())][rng.usize(..5)]];
            let crossed = |&(cell, (enter, leave)): &([i32; 2], (f64, f64))| world.tile(cell) == 1 && enter < leave;
            let mut expected: Vec<_> =
                cells.iter().map(|&cell| (cell, within_cell(&grid, cell, ray))).filter(crossed).collect();
            expected.sort_by(|a, b| a.1.0.total_cmp(&b.1.0));
            expected.dedup();

            let query = world.query(QueryFilter::default()).unwrap();
            let hits = query.ray_all(ray[0], ray[1]).unwrap();
            assert!(hits.iter().map(|hit| hit.b.cell).eq(expected.iter().map(|(cell, _)| *cell)), "{seed}: {ray:?}");
            assert_eq!(query.ray(ray[0], ray[1]).unwrap().as_ref(), hits.first(), "{seed}: {ray:?}");
            met += hits.len();
        }
    }
    assert!(met > 1000, "{met}");
}

/// Statics scattered thinly, in a heap, far away and across everything.
fn crowded_level(rng: &mut Rng, origin: Vec2) -> Level {
    let mut level = random::level(rng, origin);
    for user in 0..500 {
        let (size, spread) = match user % 100 {
            0 => (900.0, 500.0),
            1 => (40.0, 9000.0),
            2..20 => (24.0, 8.0),
            _ => (40.0, 600.0),
        };
        let pose = Pose::new(origin + random::vector(rng, -spread, spread), random::angle(rng));
        level.add_static(StaticDef::new(random::static_shape(rng, size), pose).user(user)).unwrap();
    }
    level.build()
}

/// Small statics of every sort, spread evenly. Many lie on a lattice, so that rays graze them and follow seams.
fn even_level(rng: &mut Rng, origin: Vec2) -> Level {
    let mut level = random::level(rng, origin);
    for user in 0..1500 {
        let pose = Pose::new(origin + random::vector(rng, -900.0, 900.0), random::angle(rng));
        let role = [Role::OneWay, Role::Trigger].get(rng.usize(..12)).copied().unwrap_or(Role::Solid);
        let def = StaticDef::new(random::static_shape(rng, 48.0), pose);
        level.add_static(def.role(role).layer(rng.u32(1..4)).user(user)).unwrap();
    }
    level.build()
}

#[test]
fn batches_among_many_statics_answer_as_single_queries_do_at_every_simd_level() {
    for (seed, mut rng) in seeds(8) {
        let origin = random::origin(seed);
        let level = if seed / 4 % 2 == 0 { crowded_level(&mut rng, origin) } else { even_level(&mut rng, origin) };
        let reloaded = Level::from_bytes(&level.to_bytes()).unwrap();
        let mut worlds = [level, reloaded].map(|level| World::new(level, Settings::default()).unwrap());
        let bodies: Vec<_> = (0..seed % 3 * 10).map(|_| random::body(&mut rng, origin)).collect();
        for world in &mut worlds {
            (0..500).step_by(7).for_each(|id| world.switch_static(StaticId(id), false).unwrap());
            world.add_many(&bodies).unwrap();
        }
        let (mut rays, mut shapes) = (Vec::new(), Vec::new());
        for index in 0..600 {
            let (at, reach) = (origin + random::vector(&mut rng, -800.0, 800.0), [30.0, 150.0, 900.0][index % 3]);
            rays.push([at, at + random::motion(&mut rng, reach).by]);
            shapes.push((random::body_shape(&mut rng, reach / 2.0), Pose::new(at, random::angle(&mut rng))));
        }

        let filter = QueryFilter::default().mask([3, 1][seed as usize % 2]).triggers(seed % 3 == 0);
        for want in [Want::First, Want::Any, Want::All] {
            let (mut hits, mut found) = (Batch::default(), Batch::default());
            let (mut expected_hits, mut expected_found) = (Vec::new(), Vec::new());
            for (ray, (shape, pose)) in rays.iter().zip(&shapes) {
                let singly = worlds[0].query(filter).unwrap();
                singly.rays(&[*ray], want, &mut hits).unwrap();
                expected_hits.push(hits.items().to_vec());
                expected_found.push(singly.overlap(shape, *pose, want).unwrap());
            }
            for (simd, world) in SimdLevel::available().zip([0, 1].into_iter().cycle()) {
                worlds[world].set_simd(simd);
                let together = worlds[world].query(filter).unwrap();
                together.rays(&rays, want, &mut hits).unwrap();
                together.overlaps(&shapes, want, &mut found).unwrap();
                for index in 0..rays.len() {
                    assert_eq!(hits.get(index).unwrap(), expected_hits[index], "{seed}: {index} on {}", simd.name());
                    assert_eq!(found.get(index).unwrap(), expected_found[index], "{seed}: {index} on {}", simd.name());
                }
            }
            assert!(hits.items().len() > 50 && found.items().len() > 50);
        }
    }
}

#[test]
fn a_batch_of_circles_among_statics_alone_answers_as_single_queries_do() {
    for (seed, mut rng) in seeds(6) {
        let (origin, mut level) = (random::origin(seed), LevelBuilder::new());
        for user in 0..900 {
            let pose = Pose::new(origin + random::vector(&mut rng, -600.0, 600.0), random::angle(&mut rng));
            let def = StaticDef::new(random::static_shape(&mut rng, 48.0), pose);
            level.add_static(def.layer(rng.u32(1..4)).user(user)).unwrap();
        }
        let mut world = World::new(level.build(), Settings::default()).unwrap();
        (0..900).step_by(7).for_each(|id| world.switch_static(StaticId(id), false).unwrap());
        world.add(&BodyDef::new(Shape::circle(300.0), origin)).unwrap();
        let mut circle = |index: usize| {
            let radius = if index == 200 { 500.0 } else { between(&mut rng, 1.0, 20.0) };
            (Shape::circle(radius), Pose::from(origin + random::vector(&mut rng, -700.0, 700.0)))
        };
        let (circles, mut found): (Vec<_>, _) = ((0..700).map(&mut circle).collect(), Batch::default());
        for simd in SimdLevel::available() {
            world.set_simd(simd);
            let query = world.query(QueryFilter::default().mask([3, 1][seed as usize % 2]).bodies(false)).unwrap();
            for want in [Want::First, Want::Any, Want::All] {
                query.overlaps(&circles, want, &mut found).unwrap();
                let singly = circles.iter().map(|(shape, pose)| query.overlap(shape, *pose, want).unwrap());
                assert!(found.iter().eq(singly), "{seed} on {}", simd.name());
            }
            assert!(found.iter().filter(|own| own.len() > 1).count() > 20);
        }
    }
}

#[test]
fn a_ray_past_a_sharp_body_has_one_answer_however_the_body_is_found() {
    let mut world = World::default();
    for index in 0..16 {
        world.add(&BodyDef::new(Shape::rect(1.0, 1.0), [3.0 * index as f32, -50.0])).unwrap();
    }
    let spike = Shape::polygon(&[[0.0, 0.0], [-1.0, -100.0], [1.0, -100.0]]).unwrap();
    world.add(&BodyDef::new(spike, [100.0, 0.0])).unwrap();
    // Queries scan the bodies until there have been enough of them to repay an index.
    let query = world.query(QueryFilter::default()).unwrap();
    let hits: Vec<_> = (0..40).map(|_| query.ray([0.0, 0.01], [1000.0, -0.01]).unwrap()).collect();
    assert!(hits.iter().all(|hit| *hit == hits[0]), "{hits:?}");
}

#[test]
fn a_ray_past_a_sharp_static_at_the_edge_of_a_cell_has_one_answer() {
    let mut level = LevelBuilder::new();
    for at in [[5.0, 5.0], [95.0, 95.0]] {
        level.add_static(StaticDef::new(Shape::rect(10.0, 10.0), at)).unwrap();
    }
    let spike = Shape::polygon(&[[40.0, 48.0], [58.6632, 50.0], [40.0, 52.0]]).unwrap();
    level.add_static(StaticDef::new(spike, [0.0, 0.0])).unwrap();
    let world = World::new(level.build(), Settings::default()).unwrap();
    let (query, mut hits) = (world.query(QueryFilter::default()).unwrap(), Batch::default());
    let rays: Vec<_> = (0..20).map(|step| [40.0, 60.0].map(|y| Vec2::new(58.663 + 4e-5 * step as f32, y))).collect();
    query.rays(&rays, Want::First, &mut hits).unwrap();
    assert!(hits.iter().eq(rays.iter().map(|&[from, to]| Vec::from_iter(query.ray(from, to).unwrap()))));
    assert!((1..rays.len()).contains(&hits.items().len()));
}
