//! Of the peers, only a whole engine keeps what Carom does: handles, filters, shapes and contacts.

use workloads::Entry;
use workloads::swarm::weigh;

use super::swarm::Sensors;

pub fn peers(race: &str) -> Option<Vec<Entry>> {
    (race == "memory-bodies").then(|| vec![Entry::new("rapier sensors", || weigh(Sensors::new, Sensors::step))])
}
