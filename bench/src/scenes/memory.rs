//! The bytes that are allocated, as the allocator counts them.

use carom_core::Report;
use workloads::swarm::{Swarm, weigh};
use workloads::tiles::Map;
use workloads::{Checksum, Contender};

use super::statics::world_on;
use super::swarm::Boxes;
use super::tiles::grid;
use crate::scene::{Race, Scene, Unit};

pub fn scenes() -> Vec<Scene> {
    let bodies = || weigh(|swarm| Boxes::new(swarm, Report::ALL), step);
    let world = || tiles(|map| world_on(grid(map)), |world| world.level().tiles().unwrap().packed().collect());
    let races = [
        Race::new("memory-bodies", Unit::BYTES, bodies),
        Race::new("memory-tiles", Unit::BYTES, world).baseline("the packed bits", || tiles(Map::packed, Vec::clone)),
    ];
    races.map(Scene::from).into()
}

/// The caller's handles are weighed, as they are for the peers, but not its list of positions.
fn step(boxes: &mut Boxes, swarm: &Swarm, checksum: &mut Checksum) {
    boxes.step(swarm, checksum);
    boxes.positions = Vec::new();
}

/// Weighs whatever `keep` makes of a million cells, from which `packed` must give them back.
fn tiles<T: 'static>(keep: fn(&Map) -> T, packed: fn(&T) -> Vec<u8>) -> Contender {
    let map = Map::dense();
    Box::new(move |meter, checksum| {
        let kept = meter.weigh(1, || keep(&map));
        packed(&kept).into_iter().zip(0u64..).for_each(|(byte, index)| checksum.exact(index << 8 | u64::from(byte)));
    })
}
