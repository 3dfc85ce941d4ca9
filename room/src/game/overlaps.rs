//! The pairs that overlap, kept from enters and exits so that a tick need not report its stays.

use std::collections::HashMap;

use carom_core::{Contact, Events};
use carom_proto::wire::{self, Pair};
use foldhash::fast::RandomState;

use crate::open_contacts;

/// Each pair with the contact of its enter. It is `None` after a restore, until a tick has listed the stays.
pub(super) struct Overlaps(Option<HashMap<Pair, wire::Contact, RandomState>>);

impl Overlaps {
    pub fn new() -> Self {
        Self(Some(HashMap::default()))
    }

    pub fn forget(&mut self) {
        self.0 = None;
    }

    /// Whether the next tick must report its stays.
    pub fn needs_stays(&self) -> bool {
        self.0.is_none()
    }

    pub fn update(&mut self, events: &Events) {
        let keyed = |&contact: &Contact| (wire::Contact::from(contact).pair(), contact.into());
        let Some(open) = &mut self.0 else {
            self.0 = Some(open_contacts(events).map(keyed).collect());
            return;
        };
        for (pair, contact) in events.entered().iter().map(keyed) {
            open.insert(pair, contact);
        }
        for (pair, _) in events.exited().iter().map(keyed) {
            open.remove(&pair);
        }
    }

    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, HashMap::len)
    }

    /// The contacts, in the order of their pairs.
    pub fn sorted(&self) -> Vec<Contact> {
        let mut open: Vec<_> = self.0.iter().flatten().collect();
        open.sort_unstable_by_key(|&(&pair, _)| pair);
        open.into_iter().map(|(_, &contact)| contact.into()).collect()
    }
}
