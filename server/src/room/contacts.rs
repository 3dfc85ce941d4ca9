//! A tick's contacts by body, and the ones that one viewer has been told of.

use std::collections::{BTreeMap, BTreeSet};

use carom_core::{Contact, Events, Handle};
use carom_proto::wire::{self, Batch, Pair};

/// The one or two bodies in a contact.
pub(super) fn bodies_of(contact: &Contact) -> impl Iterator<Item = Handle> {
    [contact.a, contact.b.body].into_iter().filter(|&body| body != Handle::NONE)
}

/// The pairs that overlapped at the end of a tick.
pub(crate) fn open(events: Option<&Events>) -> impl Iterator<Item = &Contact> {
    let pair = |contact: &Contact| wire::Contact::from(*contact).pair();
    events.into_iter().flat_map(move |events| {
        let exited: BTreeSet<Pair> = events.exited().iter().map(pair).collect();
        events.entered().iter().filter(move |contact| !exited.contains(&pair(contact))).chain(events.stayed())
    })
}

/// Finds the records of a tick that concern some bodies, without reading them all for each viewer.
pub(super) struct Index<'a> {
    events: &'a Events,
    /// Each body with its place among the entered, stayed and exited contacts, counted in that order.
    contacts: Vec<(Handle, usize)>,
    hits: Vec<(Handle, usize)>,
}

impl<'a> Index<'a> {
    pub fn new(events: &'a Events) -> Self {
        let all = events.entered().iter().chain(events.stayed()).chain(events.exited()).enumerate();
        let mut contacts: Vec<_> =
            all.flat_map(|(at, contact)| bodies_of(contact).map(move |body| (body, at))).collect();
        let mut hits: Vec<_> = events.hits().iter().enumerate().map(|(at, hit)| (hit.a, at)).collect();
        contacts.sort_unstable();
        hits.sort_unstable();
        Self { events, contacts, hits }
    }

    /// The contacts of `bodies` in the core's order, each with whether it is an exit.
    pub fn contacts(&self, bodies: &[Handle]) -> impl Iterator<Item = (&'a Contact, bool)> + use<'a> {
        let (entered, stayed, exited) = (self.events.entered(), self.events.stayed(), self.events.exited());
        places(&self.contacts, bodies).into_iter().map(move |at| match at.checked_sub(entered.len() + stayed.len()) {
            Some(at) => (&exited[at], true),
            None => (entered.get(at).unwrap_or_else(|| &stayed[at - entered.len()]), false),
        })
    }

    pub fn hits(&self, bodies: &[Handle]) -> Vec<wire::Hit> {
        places(&self.hits, bodies).into_iter().map(|at| self.events.hits()[at].into()).collect()
    }
}

fn places(index: &[(Handle, usize)], bodies: &[Handle]) -> Vec<usize> {
    let of = |&body: &Handle| {
        let first = index.partition_point(|&(other, _)| other < body);
        index[first..].iter().take_while(move |&&(other, _)| other == body).map(|&(_, at)| at)
    };
    let mut places: Vec<_> = bodies.iter().flat_map(of).collect();
    places.sort_unstable();
    places.dedup();
    places
}

/// The contacts that a viewer has had an enter for and no exit, each with whether it was seen in this tick.
#[derive(Default)]
pub(super) struct Told(BTreeMap<Pair, (wire::Contact, bool)>);

impl Told {
    /// Puts in `batch` what brings the viewer up to date with the contacts that it can now see.
    ///
    /// Whatever is new to the viewer is an enter, and whatever it no longer sees an exit, so they always balance.
    pub fn advance<'a>(&mut self, seen: impl Iterator<Item = (&'a Contact, bool)>, batch: &mut Batch) {
        for (&contact, is_exit) in seen {
            let contact = wire::Contact::from(contact);
            if is_exit {
                batch.exited.extend(self.0.remove(&contact.pair()).map(|_| contact));
            } else if self.0.insert(contact.pair(), (contact, true)).is_none() {
                batch.entered.push(contact);
            }
        }
        let unseen = self.0.extract_if(.., |_, (_, is_seen)| !std::mem::take(is_seen));
        batch.exited.extend(unseen.map(|(_, (contact, _))| contact));
        if batch.resync {
            // A contact that began and ended in the last tick may have been told already, on an earlier connection.
            batch.entered.retain(|contact| self.0.contains_key(&contact.pair()));
            batch.exited.clear();
        }
    }
}
