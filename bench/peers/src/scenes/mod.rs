mod swarm;

use workloads::Entry;

/// The peers in the race of this name.
pub fn peers(race: &str) -> Option<Vec<Entry>> {
    let families = [swarm::peers];
    families.into_iter().find_map(|family| family(race))
}
