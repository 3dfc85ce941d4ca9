//! The names that a room refuses.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use carom_proto::{Code, Fault};

/// A room's bans. Clones share them, so a host that keeps one can have them outlast the room.
#[derive(Clone, Debug, Default)]
pub struct Bans(Arc<Mutex<BTreeMap<String, Ban>>>);

#[derive(Debug)]
struct Ban {
    until: Instant,
    reason: String,
}

impl Bans {
    /// Whether every ban has run out.
    pub fn is_empty(&self, now: Instant) -> bool {
        self.in_force(now).is_empty()
    }

    pub(crate) fn set(&self, name: String, until: Instant, reason: String, now: Instant) {
        self.in_force(now).insert(name, Ban { until, reason });
    }

    pub(crate) fn check(&self, name: &str, now: Instant) -> Result<(), Fault> {
        self.in_force(now).get(name).map_or(Ok(()), |Ban { until, reason }| {
            let seconds = (*until - now).as_secs_f64().ceil();
            Err(Fault::new(Code::Forbidden, format!("banned for {seconds} s more: {reason}")))
        })
    }

    fn in_force(&self, now: Instant) -> MutexGuard<'_, BTreeMap<String, Ban>> {
        let mut bans = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        bans.retain(|_, ban| ban.until > now);
        bans
    }
}
