//! Several ticks' results as if they were one tick's, for a backend that asks less often than the room ticks.

use std::collections::{BTreeMap, BTreeSet};

use carom_core::{Events, Handle};
use carom_proto::Balancer;
use carom_proto::wire::{Contact, Hit, Moved, Pair, Report, Step};

use crate::game::Game;
use crate::open_contacts;

/// Beyond this many of each, hits, moved records and contacts that both began and ended are left out.
const KEPT: usize = 1 << 17;

#[derive(Default)]
pub(super) struct Digest {
    contacts: Balancer,
    /// The game's timeline that `contacts` is in step with, if it is.
    timeline: Option<u32>,
    /// How many contacts it held when it last forgot any, or was taken.
    held_before: usize,
    hits: Vec<Hit>,
    moved: BTreeMap<Handle, Moved>,
    saturated: bool,
}

impl Digest {
    /// Starts with the pairs that overlap now as enters, so that the first report leaves no exit unmatched.
    pub fn new(game: &Game) -> Self {
        let mut digest = Self { timeline: game.knows_contacts().then(|| game.timeline()), ..Self::default() };
        digest.contacts.add(&game.open_contacts(), &[]);
        digest
    }

    /// Adds the tick that `game` has just run.
    pub fn add(&mut self, events: &Events, game: &Game) {
        if self.timeline.replace(game.timeline()) == Some(game.timeline()) {
            self.contacts.add(events.entered(), events.exited());
        } else {
            self.start_timeline(events);
        }
        if self.contacts.held() > self.held_before.max(game.contact_count()) + KEPT {
            self.contacts.forget_crossings();
            self.held_before = self.contacts.held();
            self.saturated = true;
        }
        self.hits.extend(events.hits().iter().take(KEPT - self.hits.len()).map(|&hit| Hit::from(hit)));
        for &moved in events.moved() {
            if self.moved.len() < KEPT || self.moved.contains_key(&moved.body) {
                self.moved.insert(moved.body, moved.into());
            }
        }
        self.saturated |= events.saturated() || self.hits.len() == KEPT || self.moved.len() == KEPT;
    }

    /// The first tick after a restore reports its stays. The hits and places before it may never have been.
    fn start_timeline(&mut self, events: &Events) {
        self.contacts.replace(|contacts| {
            // What exits in this tick was open when it began, unless it is among the enters.
            let open = events.entered().iter().chain(events.stayed()).chain(events.exited());
            open.for_each(|&contact| contacts.enter(contact));
            events.exited().iter().for_each(|&contact| contacts.exit(contact));
        });
        self.hits.clear();
        self.moved.clear();
    }

    /// Empties the digest into a report. `last` is the tick that was added last, whose stays are the freshest.
    pub fn take(&mut self, last: &Events, step: Step) -> Report {
        let mut changes = self.contacts.take();
        changes.entered.sort_unstable_by_key(Contact::pair);
        changes.exited.sort_unstable_by_key(Contact::pair);
        self.held_before = self.contacts.held();
        let mut stayed = Vec::new();
        if step.stayed {
            let new: BTreeSet<Pair> = changes.entered.iter().map(Contact::pair).collect();
            let open = open_contacts(last).map(|&contact| Contact::from(contact));
            stayed.extend(open.filter(|contact| !new.contains(&contact.pair())));
        }
        Report {
            tick: last.tick(),
            entered: changes.entered,
            stayed,
            exited: changes.exited,
            hits: std::mem::take(&mut self.hits),
            moved: std::mem::take(&mut self.moved).into_values().filter(|_| step.moved).collect(),
            saturated: std::mem::take(&mut self.saturated),
        }
    }
}
