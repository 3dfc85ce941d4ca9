//! The pairs that a client knows to overlap, from which it derives stays and keeps a resync balanced.

use std::collections::{BTreeMap, BTreeSet};

use super::Tick;
use crate::wire::{Batch, Contact, Pair};

#[derive(Debug, Default)]
pub(super) struct OpenContacts(BTreeMap<Pair, Contact>);

impl OpenContacts {
    /// Fills the tick's `entered`, `stayed` and `exited` from a batch.
    pub fn apply(&mut self, batch: &Batch, tick: &mut Tick) {
        if batch.resync {
            let current: BTreeSet<Pair> = batch.entered.iter().map(Contact::pair).collect();
            let ended = self.0.extract_if(.., |pair, _| !current.contains(pair));
            tick.exited.extend(ended.map(|(_, contact)| carom_core::Contact::from(contact)));
        }
        let exits: BTreeSet<Pair> = batch.exited.iter().map(Contact::pair).collect();
        let staying = self.0.iter().filter(|(pair, _)| !exits.contains(pair));
        tick.stayed.extend(staying.map(|(_, &contact)| carom_core::Contact::from(contact)));
        for &contact in &batch.entered {
            // Only a resync may repeat an enter. Any other repeat is passed on, so that it cannot hide.
            if self.0.insert(contact.pair(), contact).is_none() || !batch.resync {
                tick.entered.push(contact.into());
            }
        }
        for &contact in &batch.exited {
            self.0.remove(&contact.pair());
            tick.exited.push(contact.into());
        }
    }
}
