//! A tick's contacts and hits by body.

use std::borrow::Cow;
use std::collections::BTreeSet;

use carom_core::{Contact, Events, Handle, Hit};
use carom_proto::wire::{self, Pair};

/// The one or two bodies in a contact.
pub(crate) fn bodies_of(contact: &Contact) -> impl Iterator<Item = Handle> {
    [contact.a, contact.b.body].into_iter().filter(|&body| body != Handle::NONE)
}

/// The pairs that overlapped at the end of a tick that reported its stays.
pub fn open_contacts(events: &Events) -> impl Iterator<Item = &Contact> {
    let pair = |contact: &Contact| wire::Contact::from(*contact).pair();
    let exited: BTreeSet<Pair> = events.exited().iter().map(pair).collect();
    events.entered().iter().filter(move |contact| !exited.contains(&pair(contact))).chain(events.stayed())
}

/// Finds the records of a tick that concern some bodies, without reading them all for each viewer.
pub(crate) struct Index<'a> {
    /// The entered, stayed and exited contacts. Their places are counted in that order.
    contacts: (&'a [Contact], Cow<'a, [Contact]>, &'a [Contact]),
    contact_places: Places,
    hits: &'a [Hit],
    hit_places: Places,
}

impl<'a> Index<'a> {
    /// For a tick that reported its stays.
    pub fn of_tick(events: &'a Events) -> Self {
        Self::new((events.entered(), events.stayed().into(), events.exited()), events.hits())
    }

    /// For the time between ticks, when nothing happens.
    pub fn of_open(open: Vec<Contact>) -> Self {
        Self::new((&[], open.into(), &[]), &[])
    }

    fn new(contacts: (&'a [Contact], Cow<'a, [Contact]>, &'a [Contact]), hits: &'a [Hit]) -> Self {
        let (mut contact_places, mut hit_places) = (Places::default(), Places::default());
        for (at, contact) in contacts.0.iter().chain(&*contacts.1).chain(contacts.2).enumerate() {
            bodies_of(contact).for_each(|body| contact_places.add(body, at));
        }
        hits.iter().enumerate().for_each(|(at, hit)| hit_places.add(hit.a, at));
        Self { contacts, contact_places, hits, hit_places }
    }

    /// The contacts of `bodies` in the core's order, each with whether it is an exit.
    pub fn contacts(&self, bodies: &[Handle]) -> impl Iterator<Item = (&Contact, bool)> {
        let (entered, stayed, exited) = &self.contacts;
        self.contact_places.of(bodies).into_iter().map(|at| match at.checked_sub(entered.len() + stayed.len()) {
            Some(at) => (&exited[at], true),
            None => (entered.get(at).unwrap_or_else(|| &stayed[at - entered.len()]), false),
        })
    }

    pub fn hits(&self, bodies: &[Handle]) -> impl Iterator<Item = &Hit> {
        self.hit_places.of(bodies).into_iter().map(|at| &self.hits[at])
    }
}

/// The places of records by body, as a linked list for each slot. A link is one more than an index, or zero.
#[derive(Default)]
struct Places {
    first: Vec<u32>,
    /// A body, a place and the next link.
    links: Vec<(Handle, u32, u32)>,
}

impl Places {
    fn add(&mut self, body: Handle, place: usize) {
        let slot = body.slot() as usize;
        if slot >= self.first.len() {
            self.first.resize(slot + 1, 0);
        }
        self.links.push((body, place as u32, self.first[slot]));
        self.first[slot] = self.links.len() as u32;
    }

    fn of(&self, bodies: &[Handle]) -> Vec<usize> {
        let mut places = Vec::new();
        for &body in bodies {
            let mut link = self.first.get(body.slot() as usize).copied().unwrap_or(0);
            while let Some(index) = link.checked_sub(1) {
                let (owner, place, next) = self.links[index as usize];
                places.extend((owner == body).then_some(place as usize));
                link = next;
            }
        }
        places.sort_unstable();
        places.dedup();
        places
    }
}
