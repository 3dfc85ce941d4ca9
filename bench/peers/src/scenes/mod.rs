mod gameplay;
mod games;
mod memory;
mod movers;
mod pairs;
mod rays;
mod statics;
mod swarm;
mod tiles;

use workloads::Entry;

/// The peers in the race of this name.
pub fn peers(race: &str) -> Option<Vec<Entry>> {
    let families = [
        gameplay::peers,
        games::peers,
        memory::peers,
        movers::peers,
        pairs::peers,
        rays::peers,
        statics::peers,
        swarm::peers,
        tiles::peers,
    ];
    families.into_iter().find_map(|family| family(race))
}
