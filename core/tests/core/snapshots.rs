//! Snapshots.

use carom_core::*;
use fastrand::Rng;

use crate::determinism::play;
use crate::random;

#[test]
fn a_snapshot_replays_in_another_world_even_from_between_commands() {
    for (seed, mut rng) in random::seeds(12) {
        let mut world = random::world(&mut rng, Vec2::ZERO);
        play(&mut world, &mut rng, 15);
        random::commands(&mut world, &mut rng, Vec2::ZERO);
        let mut other = World::new(Level::from_bytes(&world.level().to_bytes()).unwrap(), *world.settings()).unwrap();
        other.restore(&Snapshot::from_bytes(&world.save().to_bytes()).unwrap()).unwrap();
        assert_eq!(other.hash(), world.hash(), "seed {seed}");
        assert_eq!(play(&mut other, &mut rng.clone(), 15), play(&mut world, &mut rng, 15), "seed {seed}");
    }
}

#[test]
fn a_body_takes_at_most_100_bytes_and_the_level_none() {
    let tiles = TileGrid::new(2000, 2000, [16.0, 16.0], [0.0, 0.0], TileKind::defaults()).unwrap();
    let square = BodyDef::new(Shape::rect(4.0, 4.0), [0.0, 0.0]);
    let door = square
        .clone()
        .response(Response::Solid)
        .open_side(Vec2::new(1.0, 0.0))
        .surface(Surface::default().bounce(1.0).friction(1.0));
    for def in [square, door, BodyDef::new(Shape::circle(2.0), [0.0, 0.0]).ball(Ball::default())] {
        let mut world = World::new(tiles.clone(), Settings::default()).unwrap();
        world.add_many(&vec![def; 1000]).unwrap();
        assert!(world.save().to_bytes().len() <= 100 * 1000);
    }
}

#[test]
fn a_snapshot_that_does_not_belong_is_refused() {
    let mut world = random::world(&mut Rng::with_seed(1), Vec2::ZERO);
    let (hash, bytes) = (world.hash(), world.save().to_bytes());
    let elsewhere = World::new(Level::default(), *world.settings()).unwrap();
    let otherwise = World::new(world.level().clone(), Settings::default()).unwrap();
    assert!(world.restore(&elsewhere.save()).unwrap_err().to_string().contains("another level"));
    assert!(world.restore(&otherwise.save()).unwrap_err().to_string().contains("gravity"));
    assert_eq!(world.hash(), hash);

    assert!((0..bytes.len()).all(|length| Snapshot::from_bytes(&bytes[..length]).is_err()));
    let newer = [&bytes[..8], &[3], &bytes[9..]].concat();
    assert_eq!(Snapshot::from_bytes(&newer).unwrap_err(), Error::UnknownVersion { found: 3, newest: 2 });
}

/// A snapshot's bytes after a change, with the checksum put right.
fn altered(bytes: &[u8], change: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut content = bytes[..bytes.len() - 8].to_vec();
    change(&mut content);
    content.extend(xxhash_rust::xxh64::xxh64(&content, 0).to_le_bytes());
    content
}

#[test]
fn a_section_of_a_later_release_is_skipped_unless_it_is_essential() {
    let bytes = random::world(&mut Rng::with_seed(3), Vec2::ZERO).save().to_bytes();
    let with_section = |tag: u16, length: u64| {
        let section = [&tag.to_le_bytes()[..], &length.to_le_bytes(), b"new"].concat();
        Snapshot::from_bytes(&altered(&bytes, |content| content.extend(section)))
    };
    assert_eq!(with_section(0x0777, 3).unwrap().to_bytes(), bytes);
    for (tag, length, cause) in [(0x8777, 3, "later release"), (0x8002, 3, "twice"), (0x0777, u64::MAX, "cut short")] {
        assert!(with_section(tag, length).unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn a_tick_of_history_takes_only_what_changed_in_it() {
    const BODIES: usize = 200;
    const TICKS: usize = 20;
    for (seed, mut rng) in random::seeds(4) {
        let mut world = World::new(Level::default(), Settings::default().history(TICKS as u32)).unwrap();
        let def = |_| BodyDef::new(random::body_shape(&mut rng, 24.0), random::vector(&mut rng, 0.0, 900.0)).mask(0);
        let bodies = world.add_many(&(0..BODIES).map(def).collect::<Vec<_>>()).unwrap();
        world.step();
        let (first, moving) = (world.save().to_bytes().len(), rng.usize(..=BODIES));
        for _ in 0..TICKS {
            world.move_many(&bodies[..moving], &vec![[1.0, 2.0]; moving]).unwrap();
            world.step();
        }
        assert!(world.save().to_bytes().len() - first <= TICKS * (4 + BODIES + 8 * moving), "seed {seed}");
    }
}

#[test]
fn the_hash_follows_the_tiles_as_they_are_and_not_the_edits_that_led_there() {
    for (seed, mut rng) in random::seeds(12) {
        let kinds = vec![TileKind::new("solid", Role::Solid); [1, 3, 9, 40][seed as usize % 4]];
        let (last_kind, side) = (kinds.len() as u8, rng.i32(1..90));
        let mut grid = TileGrid::new(side as u32, side as u32, [8.0, 8.0], [0.0, 0.0], kinds).unwrap();
        let mut edit = || ([rng.i32(0..side), rng.i32(0..side)], rng.u8(..=last_kind));
        (0..300).map(|_| edit()).for_each(|(cell, kind)| grid.set(cell, kind).unwrap());
        let [mut world, mut direct] = [(); 2].map(|()| World::new(grid.clone(), Settings::default()).unwrap());
        let unedited = world.hash();
        for (cell, kind) in (0..300).map(|_| edit()) {
            let (before, is_change) = (world.hash(), world.tile(cell) != kind);
            world.set_tile(cell, kind).unwrap();
            assert_eq!(world.hash() != before, is_change, "seed {seed}");
        }
        let cells = (0..side).flat_map(|row| (0..side).map(move |column| [column, row]));
        let edits: Vec<_> =
            cells.map(|cell| (cell, world.tile(cell))).filter(|&(cell, kind)| grid.get(cell) != kind).collect();
        assert_eq!(world.tile_edits().collect::<Vec<_>>(), edits, "seed {seed}");
        edits.iter().rev().for_each(|&(cell, kind)| direct.set_tile(cell, kind).unwrap());
        assert_eq!(direct.hash(), world.hash(), "seed {seed}");
        edits.iter().for_each(|&(cell, _)| world.set_tile(cell, grid.get(cell)).unwrap());
        assert_eq!(world.hash(), unedited, "seed {seed}");
    }
}

#[test]
fn a_history_with_a_slot_that_the_world_lacks_is_refused() {
    const USER: u64 = 0x1122_3344_5566_7788;
    let mut settings = Settings::default();
    settings.history = 4;
    let mut world = World::new(Level::default(), settings).unwrap();
    let bodies = [0, 1].map(|n| world.add(&BodyDef::new(Shape::circle(4.0), [0.0, 0.0]).user(USER + n)).unwrap());
    world.step();
    let bytes = world.save().to_bytes();
    for (body, user) in bodies.into_iter().zip(USER..) {
        let record = [body.to_bits().to_le_bytes(), user.to_le_bytes()].concat();
        let at = bytes.windows(16).rposition(|window| window == record).unwrap();
        let far = (body.to_bits() + (1 << 20)).to_le_bytes();
        let damaged = altered(&bytes, |content| content[at..at + 8].copy_from_slice(&far));
        let error = Snapshot::from_bytes(&damaged).and_then(|snapshot| world.restore(&snapshot)).unwrap_err();
        assert!(error.to_string().contains("history"), "{error}");
    }
}

#[test]
fn damage_under_a_good_checksum_is_refused_or_harmless() {
    let mut rng = Rng::with_seed(2);
    let mut world = random::world(&mut rng, Vec2::ZERO);
    play(&mut world, &mut rng, 1);
    random::commands(&mut world, &mut rng, Vec2::ZERO);
    let (bytes, mut refused) = (world.save().to_bytes(), 0);
    for (_, mut rng) in random::seeds(600) {
        let damaged = altered(&bytes, |content| content[rng.usize(..bytes.len() - 8)] ^= 1 << rng.u8(..8));
        match Snapshot::from_bytes(&damaged).and_then(|snapshot| world.restore(&snapshot)) {
            Ok(()) => _ = play(&mut world, &mut rng, 1),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 50);
}

/// Cells of 16.1 have edges that no `f32` is on. A point has no margin, so the nearest one may be inside.
#[test]
fn a_point_at_a_one_way_edge_has_the_contacts_that_a_query_and_a_restored_copy_find() {
    for (row, down, drop) in (1..40).flat_map(|row| [(row, 1.0, true), (row, -1.0, true), (row, -1.0, false)]) {
        let mut rows = ["..."; 41];
        rows[row] = "===";
        let level = Level::from(TileGrid::from_rows(&rows, [15.7, 16.1], [0.0, 0.0]).unwrap());
        let mut settings = Settings::default();
        settings.up = Vec2::new(0.0, if drop { -down } else { down });
        let [mut world, mut copy] = [0; 2].map(|_| World::new(level.clone(), settings).unwrap());
        // It drops onto the open side, or ends its move at the closed one.
        let edge = 16.1 * (row as f32 + if down < 0.0 { 1.0 } else { 0.0 });
        let point = world.add(&BodyDef::new(Shape::Point, [20.0, edge - 8.0 * down]).response(Response::Stop)).unwrap();
        world.step();
        let mut motion = Move::new([0.0, down * if drop { 12.0 } else { 8.0 }]);
        motion.drop = drop;
        world.move_by(point, motion).unwrap();
        let entered = world.step().entered().len();
        let query = world.query(QueryFilter::default().bodies(false)).unwrap();
        let found = query.overlap(&Shape::Point, world.pose(point).unwrap(), Want::All).unwrap().len();
        assert_eq!(entered, found, "row {row}, {motion:?}");
        assert!(!drop || found == 0, "it landed inside row {row}");
        copy.restore(&world.save()).unwrap();
        assert_eq!(copy.step().entered(), world.step().entered(), "row {row}, {motion:?}");
    }
}
