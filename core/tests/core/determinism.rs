//! The same commands give the same bits.

use carom_core::*;
use fastrand::Rng;
use xxhash_rust::xxh64::Xxh64;

use crate::bits::Bits;
use crate::random::{self, SIDE};

/// The digest of the scene below. It changes only with `SIMULATION_VERSION`.
const PINNED: (u32, u64) = (2, 921_135_754_613_611_497);

/// Plays every sort of command, and gives a digest of every result and state hash, and of some queries.
pub fn play(world: &mut World, rng: &mut Rng, steps: u32) -> u64 {
    let mut digest = Xxh64::new(0);
    for _ in 0..steps {
        random::commands(world, rng, Vec2::ZERO);
        let events = world.step();
        let [from, to] = [(); 2].map(|()| random::vector(rng, 0.0, SIDE));
        let past = world
            .query(QueryFilter::default().time(world.tick() as f64 - 2.5))
            .and_then(|query| query.ray_all(from, to));
        digest.update(&events.bits());
        digest.update(&past.unwrap_or_default().bits());
        digest.update(&world.hash().bits());
    }
    digest.digest()
}

/// Panics unless the scene gives its pinned digest, and gives that. `platforms/scene` runs it on other machines too.
pub fn check_pinned_scene(simd: SimdLevel) -> u64 {
    let mut rng = Rng::with_seed(7);
    let mut world = random::world(&mut rng, Vec2::ZERO);
    world.set_simd(simd);
    let opening = play(&mut world, &mut rng, 100);
    let snapshot = world.save();
    let mut digest = 0;
    for _ in 0..2 {
        digest = opening ^ play(&mut world, &mut rng.clone(), 100);
        assert_eq!((SIMULATION_VERSION, digest), PINNED, "on {}", simd.name());
        world.restore(&snapshot).unwrap();
    }
    digest
}

#[test]
fn one_scene_has_one_hash_at_every_simd_level_and_after_a_restore() {
    for simd in SimdLevel::available() {
        check_pinned_scene(simd);
    }
}

#[test]
fn the_order_of_calls_between_bodies_does_not_matter() {
    for (seed, rng) in random::seeds(12) {
        let [forward, shuffled] = [false, true].map(|shuffle| {
            let origin = random::origin(seed);
            let (mut world, mut shuffler) = (random::world(&mut rng.clone(), origin), Rng::with_seed(seed));
            let step = |step: u64| {
                // Each body has its own stream of commands, and calls take turns from the streams in any order.
                let mut streams: Vec<_> =
                    world.handles().map(|body| (body, Rng::with_seed(step << 32 ^ body.to_bits()))).collect();
                let mut turns: Vec<usize> = (0..streams.len() * 2).map(|turn| turn / 2).collect();
                if shuffle {
                    shuffler.shuffle(&mut turns);
                }
                for turn in turns {
                    let (body, stream) = &mut streams[turn];
                    let _refused = random::command(&mut world, stream, *body, origin);
                }
                (world.hash(), world.step().bits(), world.hash())
            };
            (0..20).map(step).collect::<Vec<_>>()
        });
        assert!(forward == shuffled, "seed {seed}");
    }
}
