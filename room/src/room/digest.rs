//! Several ticks' results as if they were one tick's, for a backend that asks less often than the room ticks.

use std::collections::{BTreeMap, BTreeSet};

use carom_core::{Events, Handle};
use carom_proto::wire::{Contact, Hit, Moved, Pair, Report, Step};

use crate::game::Game;
use crate::open_contacts;

/// Beyond this many of each, hits, moved records and contacts that both began and ended are left out.
const KEPT: usize = 1 << 17;

#[derive(Default)]
pub(super) struct Digest {
    episodes: BTreeMap<Pair, Episode>,
    /// How many episodes have both an enter and an exit.
    complete: usize,
    hits: Vec<Hit>,
    moved: BTreeMap<Handle, Moved>,
    saturated: bool,
    /// The pairs that overlapped at the start were unknown, and must be read from the first tick.
    is_unseeded: bool,
}

#[derive(Default)]
struct Episode {
    entered: Option<Contact>,
    exited: Option<Contact>,
}

impl Digest {
    /// Starts with the pairs that overlap now as enters, so that the first report leaves no exit unmatched.
    pub fn new(game: &Game) -> Self {
        let mut digest = Self { is_unseeded: !game.knows_contacts(), ..Self::default() };
        game.open_contacts().into_iter().for_each(|contact| digest.enter(contact.into()));
        digest
    }

    pub fn add(&mut self, events: &Events) {
        if std::mem::take(&mut self.is_unseeded) {
            self.seed(events);
        }
        events.entered().iter().for_each(|&contact| self.enter(contact.into()));
        events.exited().iter().for_each(|&contact| self.exit(contact.into()));
        self.hits.extend(events.hits().iter().take(KEPT - self.hits.len()).map(|&hit| Hit::from(hit)));
        for &moved in events.moved() {
            if self.moved.len() < KEPT || self.moved.contains_key(&moved.body) {
                self.moved.insert(moved.body, moved.into());
            }
        }
        self.saturated |= events.saturated() || self.hits.len() == KEPT || self.moved.len() == KEPT;
    }

    /// After a restore: ends the contacts that were `open`. The next tick enters those of the new timeline, so the
    /// reports stay balanced, and a pair that is in both has stayed. Hits and places so far may never have been.
    pub fn rewind(&mut self, open: &[carom_core::Contact]) {
        for &contact in open {
            self.exit(Contact { normal: [0.0; 2], depth: 0.0, t: 0.0, ..contact.into() });
        }
        self.hits.clear();
        self.moved.clear();
        self.is_unseeded = true;
    }

    /// Enters the pairs that overlapped before a tick that reported its stays.
    fn seed(&mut self, events: &Events) {
        let new: BTreeSet<Pair> = events.entered().iter().map(|&contact| Contact::from(contact).pair()).collect();
        let seen = events.stayed().iter().chain(events.exited()).map(|&contact| Contact::from(contact));
        seen.filter(|contact| !new.contains(&contact.pair())).for_each(|contact| self.enter(contact));
    }

    /// As within one step, leaving and coming back is a stay.
    fn enter(&mut self, contact: Contact) {
        let episode = self.episodes.entry(contact.pair()).or_default();
        match (episode.exited.take(), episode.entered) {
            (None, _) => episode.entered = Some(contact),
            (Some(_), Some(_)) => self.complete -= 1,
            (Some(_), None) => drop(self.episodes.remove(&contact.pair())),
        }
    }

    fn exit(&mut self, contact: Contact) {
        let episode = self.episodes.entry(contact.pair()).or_default();
        let completes = episode.exited.replace(contact).is_none() && episode.entered.is_some();
        if completes && self.complete == KEPT {
            self.episodes.remove(&contact.pair());
            self.saturated = true;
        } else {
            self.complete += usize::from(completes);
        }
    }

    /// Empties the digest into a report. `last` is the tick that was added last.
    pub fn take(&mut self, last: &Events, step: Step) -> Report {
        let Self { episodes, hits, moved, saturated, .. } = std::mem::take(self);
        let open =
            step.stayed.then(|| open_contacts(last)).into_iter().flatten().map(|&contact| Contact::from(contact));
        Report {
            tick: last.tick(),
            entered: episodes.values().filter_map(|episode| episode.entered).collect(),
            stayed: open.filter(|contact| !episodes.contains_key(&contact.pair())).collect(),
            exited: episodes.values().filter_map(|episode| episode.exited).collect(),
            hits,
            moved: moved.into_values().filter(|_| step.moved).collect(),
            saturated,
        }
    }
}
