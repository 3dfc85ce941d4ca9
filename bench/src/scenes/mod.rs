//! Carom's side of every scene, one family to a file. It uses only the public API.
//!
//! A workload that Carom refuses is a fault in the benchmark, so these files unwrap.

mod c_api;
mod chunks;
mod crowds;
mod gameplay;
mod games;
mod growth;
mod levels;
mod memory;
mod movers;
mod pairs;
mod rays;
mod server;
mod statics;
mod swarm;
mod threads;
mod tiles;

use crate::scene::Scene;

pub fn all() -> Vec<Scene> {
    let families = [
        swarm::scenes,
        statics::scenes,
        rays::scenes,
        movers::scenes,
        pairs::scenes,
        tiles::scenes,
        games::scenes,
        gameplay::scenes,
        growth::scenes,
        threads::scenes,
        levels::scenes,
        chunks::scenes,
        memory::scenes,
        c_api::scenes,
        server::scenes,
        crowds::scenes,
    ];
    families.into_iter().flat_map(|family| family()).collect()
}
