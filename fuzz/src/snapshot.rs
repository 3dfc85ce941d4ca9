//! The snapshot reader. A restore that fails changes nothing, and one that succeeds leaves a world that works.

use std::sync::LazyLock;

use carom_core::{Level, Settings, Snapshot, World};
use carom_room::Simulation;
use xxhash_rust::xxh64::xxh64;

use crate::dice::Dice;
use crate::{exercise, world};

static LEVEL: LazyLock<Level> = LazyLock::new(|| {
    let mut random = fastrand::Rng::with_seed(1);
    let bytes: Vec<u8> = (0..1024).map(|_| random.u8(..240) | 7).collect();
    world::level(&mut Dice::new(&bytes))
});

fn settings() -> Settings {
    Settings::default().gravity([0.0, 600.0]).history(2)
}

/// Takes a snapshot without its checksum.
pub fn check(bytes: &[u8]) {
    let Ok(snapshot) = Snapshot::from_bytes(&[bytes, &xxh64(bytes, 0).to_le_bytes()].concat()) else { return };
    let mut world = World::new(LEVEL.clone(), settings()).unwrap();
    let before = world.hash();
    match world.restore(&snapshot) {
        Ok(()) => exercise::world(&mut world),
        Err(_) => assert_eq!(world.hash(), before),
    }
}

/// An input for [`check`], from a game that any bytes play.
pub fn sample(bytes: &[u8]) -> Vec<u8> {
    let game = world::play(Simulation::new(LEVEL.clone(), &settings().into()).unwrap(), &mut Dice::new(bytes));
    let mut snapshot = game.simulation.world().save().to_bytes();
    snapshot.truncate(snapshot.len() - size_of::<u64>());
    snapshot
}
