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
