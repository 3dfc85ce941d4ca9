//! What a page that had watched a recording from its start would hold at some step: its log and its profiles.
//!
//! The limits and the rule for repeated hits are those of the live page, in `clients/web/inspector`.

use std::collections::{BTreeMap, VecDeque};

use carom_core::Events;
use carom_proto::wire::{Batch, Contact, Handle, Hit, LevelHash, Target, TickProfile};
use carom_room::phases_of;
use serde::Serialize;

const KEPT_OF_A_KIND: usize = 4000;
const KEPT_PROFILES: usize = 3600;
/// A hit that comes again within this many ticks is not listed again.
const PRESSING_TICKS: u64 = 15;

/// What a page must add to its history.
#[derive(Serialize)]
pub(super) struct Sequel {
    /// Whether this replaces all that the page has.
    is_whole: bool,
    /// Each tick that had any events.
    events: Vec<Batch>,
    profiles: Vec<TickProfile>,
}

/// A body, what it hit, and the bits of the normal.
type Press = (Handle, Target, [u32; 2]);

#[derive(Clone, Default)]
pub(super) struct History {
    /// How many steps it has been given, and how many of the last of those had consecutive ticks on one level.
    pub steps: u64,
    unbroken_steps: u64,
    tick: u64,
    level: LevelHash,
    entered: Latest<Contact>,
    exited: Latest<Contact>,
    hits: Latest<Hit>,
    /// The tick of each recent hit.
    pressing: BTreeMap<Press, u64>,
    profiles: VecDeque<TickProfile>,
}

impl History {
    pub fn add(&mut self, events: &Events, level: LevelHash, rate: f32) {
        let tick = events.tick();
        let is_new_level = level != self.level;
        if tick <= self.tick || is_new_level {
            self.start_over(tick);
        }
        self.unbroken_steps = if tick == self.tick + 1 && !is_new_level { self.unbroken_steps + 1 } else { 1 };
        self.steps += 1;
        (self.tick, self.level) = (tick, level);

        self.entered.extend(tick, events.entered().iter().map(|&contact| contact.into()));
        self.exited.extend(tick, events.exited().iter().map(|&contact| contact.into()));
        self.pressing.retain(|_, last| *last + PRESSING_TICKS >= tick);
        let hits = events.hits().iter().map(|&hit| Hit::from(hit));
        self.hits.extend(tick, hits.filter(|hit| is_fresh(&mut self.pressing, hit, tick)));

        if self.profiles.len() == KEPT_PROFILES {
            self.profiles.pop_front();
        }
        let start_us = (self.steps as f64 * 1e6 / f64::from(rate)) as u64;
        self.profiles.push_back(TickProfile { tick, start_us, phases: phases_of(events).into() });
    }

    /// For a page that now shows the step `shown`.
    pub fn after(&self, shown: u64) -> Sequel {
        let missed = self.steps.checked_sub(shown).filter(|&missed| missed < self.unbroken_steps);
        let known = missed.map_or(0, |missed| self.tick - missed);
        let mut batches = BTreeMap::new();
        self.entered.deal(known, &mut batches, |batch| &mut batch.entered);
        self.exited.deal(known, &mut batches, |batch| &mut batch.exited);
        self.hits.deal(known, &mut batches, |batch| &mut batch.hits);
        Sequel {
            is_whole: missed.is_none(),
            events: batches.into_values().collect(),
            profiles: self.profiles.iter().filter(|profile| profile.tick > known).cloned().collect(),
        }
    }

    /// A restore has abandoned `tick` and those after it, or a new level has numbered the statics and kinds anew.
    fn start_over(&mut self, tick: u64) {
        (self.entered, self.exited, self.hits, self.pressing) = Default::default();
        self.profiles.retain(|profile| profile.tick < tick);
    }
}

/// Notes a hit, and says whether it is news. One that slides on to the next cell of the same wall is not.
fn is_fresh(pressing: &mut BTreeMap<Press, u64>, hit: &Hit, tick: u64) -> bool {
    let [x, y] = hit.normal;
    let press = |along: i32| {
        let target = match hit.b {
            Target::Tile { kind, cell: [column, row] } => {
                let cell = if x.abs() > y.abs() { [column, row + along] } else { [column + along, row] };
                Target::Tile { kind, cell }
            }
            Target::Body { body, .. } => Target::Body { body, user: 0 },
            other => other,
        };
        // Adding zero makes the two zeros one.
        (hit.a, target, [(x + 0.0).to_bits(), (y + 0.0).to_bits()])
    };
    let is_repeat = (-1..=1).any(|along| pressing.contains_key(&press(along)));
    pressing.insert(press(0), tick);
    !is_repeat
}

/// The latest events of one kind, each with its tick.
#[derive(Clone)]
struct Latest<T>(VecDeque<(u64, T)>);

impl<T> Default for Latest<T> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T: Copy> Latest<T> {
    fn extend(&mut self, tick: u64, events: impl Iterator<Item = T>) {
        for event in events {
            if self.0.len() == KEPT_OF_A_KIND {
                self.0.pop_front();
            }
            self.0.push_back((tick, event));
        }
    }

    /// Puts each event after the tick `known` in a `list` of its tick's batch.
    fn deal(&self, known: u64, batches: &mut BTreeMap<u64, Batch>, list: fn(&mut Batch) -> &mut Vec<T>) {
        for &(tick, event) in self.0.iter().filter(|(tick, _)| *tick > known) {
            list(batches.entry(tick).or_insert_with(|| Batch { tick, ..Batch::default() })).push(event);
        }
    }
}
