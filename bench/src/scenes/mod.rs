//! Carom's side of every scene, one family to a file. It uses only the public API.
//!
//! A workload that Carom refuses is a fault in the benchmark, so these files unwrap.

mod swarm;

use crate::scene::Scene;

pub fn all() -> Vec<Scene> {
    let families = [
        swarm::scenes,
        // One line for each family.
    ];
    families.into_iter().flat_map(|family| family()).collect()
}
