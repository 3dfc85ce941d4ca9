//! The tile grid, polygons and the static grid.

use carom_core::limits::*;
use carom_core::*;
use fastrand::Rng;

use crate::random::{self, between};

fn kinds(count: usize) -> Vec<TileKind> {
    (0..count).map(|n| TileKind::new(format!("kind {n}"), Role::Trigger)).collect()
}

#[test]
fn cells_are_packed_with_the_first_in_the_high_bits() {
    let grid = TileGrid::from_rows(&[".#=", "^.#"], [16.0, 16.0], [0.0, 0.0]).unwrap();
    assert_eq!((grid.bits_per_cell(), grid.packed().collect()), (2, vec![0b00_01_10_11, 0b00_01_00_00]));
}

#[test]
fn locators_find_their_cells_at_every_width_and_simd_level() {
    let mut rng = Rng::with_seed(1);
    for (count, bits) in [(1, 1), (3, 2), (4, 4), (255, 8)] {
        let mut grid = TileGrid::new(77, 90, [12.0, 5.0], [-300.0, -40.0], kinds(count)).unwrap();
        let mut cells: Vec<u8> = (0..77 * 90).map(|_| rng.u8(..=count as u8)).collect();
        (0..).zip(cells.chunks(77)).for_each(|(row, kinds)| grid.set_row([0, row], kinds).unwrap());
        assert_eq!(grid.bits_per_cell(), bits);
        let mut world =
            World::new(Level::from_bytes(&Level::from(grid).to_bytes()).unwrap(), Settings::default()).unwrap();
        for index in (0..50).map(|n| n * 131) {
            cells[index] = u8::from(cells[index] == 0);
            world.set_tile([index as i32 % 77, index as i32 / 77], cells[index]).unwrap();
        }
        assert_eq!(world.tile_edits().count(), 50);

        let points: Vec<Vec2> =
            (0..2000).map(|_| random::vector(&mut rng, -350.0, 700.0)).chain([Vec2::new(f32::NAN, 0.0)]).collect();
        let truth =
            points.iter().map(|p| (((f64::from(p.x) + 300.0) / 12.0).floor(), ((f64::from(p.y) + 40.0) / 5.0).floor()));
        let truth: Vec<u8> =
            truth
                .map(|(x, y)| {
                    if (0.0..77.0).contains(&x) && (0.0..90.0).contains(&y) {
                        cells[(y * 77.0 + x) as usize]
                    } else {
                        0
                    }
                })
                .collect();
        for simd in SimdLevel::available() {
            let mut found = vec![0; points.len()];
            world.set_simd(simd);
            world.tiles_at(&points, &mut found).unwrap();
            assert!(found == truth, "{bits} bits on {}", simd.name());
        }
        let query = world.query(QueryFilter::default()).unwrap();
        assert!(
            points[..2000].iter().zip(truth).all(|(&at, kind)| query
                .point(at)
                .unwrap()
                .first()
                .map_or(0, |found| found.b.index)
                == u32::from(kind))
        );
    }
}

#[test]
fn worlds_on_one_level_keep_their_own_edits() {
    let level = Level::from(TileGrid::from_rows(&["#"], [16.0, 16.0], [0.0, 0.0]).unwrap());
    let [mut edited, other] = [(); 2].map(|()| World::new(level.clone(), Settings::default()).unwrap());
    edited.set_tile([0, 0], TileKind::HAZARD).unwrap();
    assert!(
        edited.tile([0, 0]) == TileKind::HAZARD
            && other.tile([0, 0]) == TileKind::SOLID
            && edited.hash() != other.hash()
    );
    edited.set_tile([0, 0], TileKind::SOLID).unwrap();
    assert_eq!(edited.hash(), other.hash());
}

#[test]
fn level_limits_hold_just_below_and_refuse_just_above() {
    let grid = |columns, rows, count| TileGrid::new(columns, rows, [1.0, 1.0], [0.0, 0.0], kinds(count)).is_ok();
    assert!(grid(1 << 15, 1 << 15, 1) && !grid(1 << 15, (1 << 15) + 1, 1) && !grid(u32::MAX, u32::MAX, 1));
    assert!(grid(1, 1, MAX_TILE_KINDS - 1) && !grid(1, 1, MAX_TILE_KINDS) && !grid(1 << 21, 1, 1));

    let ring = |count: usize, dent: f32| {
        let corner = |n: usize| {
            Pose::new([0.0, 0.0], n as f32 * 360.0 / count as f32).apply(Vec2::new(1e4 - dent * (n % 2) as f32, 0.0))
        };
        Shape::polygon(&(0..count).map(corner).collect::<Vec<_>>())
    };
    let as_body = |count| World::default().add(&BodyDef::new(ring(count, 0.0).unwrap(), [0.0, 0.0])).is_ok();
    assert!(as_body(MAX_BODY_POINTS) && !as_body(MAX_BODY_POINTS + 1) && ring(MAX_STATIC_POINTS + 1, 20.0).is_err());
    let mut level = LevelBuilder::new();
    level.add_static(StaticDef::new(ring(MAX_STATIC_POINTS, 20.0).unwrap(), [0.0, 0.0])).unwrap();
    let world = World::new(level.build(), Settings::default()).unwrap();
    assert_eq!(
        [0.0, 9970.0, 10_001.0].map(|x| world.query(QueryFilter::default()).unwrap().is_solid([x, 3.0]).unwrap()),
        [true, true, false]
    );
}

#[test]
fn untidy_polygons_are_cleaned_and_impossible_ones_refused() {
    let untidy = [[0.0, 0.0], [0.0, 10.0], [10.0, 10.0], [10.0, 10.0], [10.0, 0.0], [5.0, 0.0], [0.0, 0.0]];
    assert_eq!(Polygon::new(&untidy).unwrap().points().len(), 4);
    let impossible: [&[[f32; 2]]; 5] = [
        &[],
        &[[0.0, 0.0], [5.0, 5.0], [10.0, 10.0]],
        &[[0.0, 0.0], [10.0, 10.0], [10.0, 0.0], [0.0, 20.0]],
        &[[0.0, 0.0], [10.0, 0.0], [10.0, 9.0], [5.0, 0.0], [0.0, 9.0]],
        &[[0.0, -10.0], [6.0, 8.0], [-9.0, -3.0], [9.0, -3.0], [-6.0, 8.0]],
    ];
    assert!(impossible.iter().all(|points| Polygon::new(points).unwrap_err().code() == ErrorCode::BadShape));
}

#[test]
fn a_split_polygon_covers_just_what_was_drawn() {
    let mut checked = 0;
    for (seed, mut rng) in random::seeds(1500) {
        // On a small grid many corners are in line, and many points lie on the cuts between pieces.
        let mut points: Vec<[i32; 2]> = (0..rng.u8(4..24)).map(|_| [rng.i32(-6..7) * 2, rng.i32(-6..7) * 2]).collect();
        points.sort_by(|a, b| {
            f64::from(a[1]).atan2(f64::from(a[0]) + 0.3).total_cmp(&f64::from(b[1]).atan2(f64::from(b[0]) + 0.3))
        });
        let polygon = match Polygon::new(&points.iter().map(|p| p.map(|n| n as f32)).collect::<Vec<_>>()) {
            Ok(polygon) => polygon,
            Err(error) => {
                assert!(!error.to_string().contains("too close"), "seed {seed}");
                continue;
            }
        };
        let (ring, shape) = (polygon.points().to_vec(), Shape::Polygon(polygon));
        for p in (0..40).map(|_| Vec2::new(rng.i8(-12..13).into(), rng.i8(-12..13).into())) {
            let edges = || ring.iter().zip(ring.iter().cycle().skip(1)).map(|(&a, &b)| (a - p, b - p));
            let on_edge = edges().any(|(a, b)| a.x * b.y == a.y * b.x && a.dot(b) <= 0.0);
            let crossings =
                edges().filter(|(a, b)| (a.y > 0.0) != (b.y > 0.0) && (a.x * b.y > a.y * b.x) == (b.y > a.y)).count();
            assert_eq!(
                pair::overlap(&Shape::Point, p, &shape, [0.0, 0.0]).unwrap(),
                !on_edge && crossings % 2 == 1,
                "seed {seed}: {p:?}"
            );
            checked += 1;
        }
    }
    assert!(checked > 30_000);
}

#[test]
fn one_huge_or_distant_static_does_not_spoil_the_grid() {
    let (mut rng, mut level) = (Rng::with_seed(4), LevelBuilder::new());
    for _ in 0..5000 {
        level
            .add_static(StaticDef::new(
                Shape::rect(10.0, 10.0),
                [between(&mut rng, 0.0, 2000.0), between(&mut rng, 0.0, 2000.0)],
            ))
            .unwrap();
    }
    let huge = level.add_static(StaticDef::new(Shape::rect(1e6, 1e6), [0.0, 0.0]).role(Role::Trigger)).unwrap();
    let distant = level.add_static(StaticDef::new(Shape::circle(5.0), [-9e5, 9e5])).unwrap();
    let world = World::new(level.build(), Settings::default()).unwrap();
    let (grid, query) = (world.level().static_grid(), world.query(QueryFilter::default()).unwrap());
    assert!(grid.loads().max().unwrap() < 20 && grid.loads().sum::<u32>() < 25_000);
    assert_eq!(query.point([-4e5, 4e5]).unwrap()[0].b.as_static(), Some(huge));
    assert_eq!(query.ray([-8e5, 8e5], [-1e6, 1e6]).unwrap().unwrap().b.as_static(), Some(distant));
    assert_eq!(query.overlap(&Shape::rect(5000.0, 5000.0), [1000.0, 1000.0], Want::All).unwrap().len(), 5001);
}

#[test]
fn a_long_ray_finds_a_tiny_static() {
    let mut level = LevelBuilder::new();
    level.add_static(StaticDef::new(Shape::circle(1e-5), [0.0, 0.0])).unwrap();
    let world = World::new(Level::from_bytes(&level.build().to_bytes()).unwrap(), Settings::default()).unwrap();
    let hit = world.query(QueryFilter::default()).unwrap().ray([-1.0, 0.0], [1e6, 0.0]).unwrap();
    assert_eq!(hit.map(|hit| hit.b.as_static()), Some(Some(StaticId(0))));
}

#[test]
fn damaged_level_bytes_are_refused_or_harmless() {
    let bytes = random::level(&mut Rng::with_seed(1), Vec2::ZERO).build().to_bytes();
    assert!((0..bytes.len()).all(|length| Level::from_bytes(&bytes[..length]).is_err()));
    for (_, mut rng) in random::seeds(600) {
        let mut damaged = bytes.clone();
        damaged[rng.usize(..bytes.len())] ^= 1 << rng.u8(..8);
        if let Ok(level) = Level::from_bytes(&damaged) {
            let mut world = World::new(level, Settings::default()).unwrap();
            world.add_many(&(0..10).map(|_| random::body(&mut rng, Vec2::ZERO)).collect::<Vec<_>>()).unwrap();
            crate::determinism::play(&mut world, &mut rng, 2);
        }
    }
}
