//! Carom on two threads beside Carom on one, by the wall clock.

use carom_core::Report;
use workloads::movers::Crowd;
use workloads::swarm::{Plan, Swarm};
use workloads::{Contender, by_the_wall_clock};

use super::{games, movers, rays, swarm};
use crate::scene::{Race, Scene, Unit};

const BODIES: usize = 100_000;

pub fn scenes() -> Vec<Scene> {
    let races = [
        race("threads-everything", Unit::MS, |threads| games::everything(large_swarm(), threads)),
        race("threads-movers", Unit::MS, |threads| movers::on_threads(Crowd::large(BODIES), Report::ALL, threads)),
        race("threads-swarm", Unit::MS, |threads| swarm::placed(large_swarm(), threads)),
        race("threads-rays", Unit::NS, rays::among_polygons),
    ];
    races.map(Scene::from).into()
}

fn large_swarm() -> Swarm {
    Swarm::new(Plan::even("threads", BODIES))
}

fn race(name: &str, unit: Unit, on: fn(usize) -> Contender) -> Race {
    Race::new(name, unit, move || by_the_wall_clock(on(2)))
        .baseline("Carom on one thread", move || by_the_wall_clock(on(1)))
        .on_all_cores()
}
