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
    let newer = [&bytes[..8], &[2], &bytes[9..]].concat();
    assert_eq!(Snapshot::from_bytes(&newer).unwrap_err(), Error::UnknownVersion { found: 2, newest: 1 });
}

#[test]
fn damage_under_a_good_checksum_is_refused_or_harmless() {
    let mut rng = Rng::with_seed(2);
    let mut world = random::world(&mut rng, Vec2::ZERO);
    play(&mut world, &mut rng, 1);
    random::commands(&mut world, &mut rng, Vec2::ZERO);
    let (bytes, mut refused) = (world.save().to_bytes(), 0);
    for (_, mut rng) in random::seeds(600) {
        let mut damaged = bytes[..bytes.len() - 8].to_vec();
        damaged[rng.usize(..bytes.len() - 8)] ^= 1 << rng.u8(..8);
        damaged.extend(xxhash_rust::xxh64::xxh64(&damaged, 0).to_le_bytes());
        match Snapshot::from_bytes(&damaged).and_then(|snapshot| world.restore(&snapshot)) {
            Ok(()) => _ = play(&mut world, &mut rng, 1),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 50);
}
