//! The overlaps that have been entered and not yet exited.
//!
//! They are kept sorted. A step merges them with what it finds, so every one either stays or exits: none can be lost.

use alloc::vec::Vec;
use core::mem::swap;
use core::ops::Range;

use super::body_contacts;
use super::event_writer::EventWriter;
use super::evidence::Evidence;
use super::level_contacts::{self, Finding, LevelContact};
use super::plans::Plans;
use crate::body::{Bodies, Marks};
use crate::broad::Pair;
use crate::buffer::bytes;
use crate::codec::{Reader, Sink};
use crate::crew::{Crew, Output};
use crate::error::{Error, Result};
use crate::events::Records;

#[derive(Debug, Default)]
pub(crate) struct Contacts {
    with_level: Vec<LevelContact>,
    pairs: Vec<Pair>,
}

/// The fewest slots that are worth a thread.
const LEAST_EACH: usize = 1024;

/// What one thread writes.
#[derive(Debug, Default)]
struct Sheet {
    records: Records,
    next: Contacts,
    findings: Vec<Finding>,
    plans: Plans,
}

impl Output for Sheet {
    fn join(&mut self, other: &mut Self) {
        self.records.entered.join(&mut other.records.entered);
        self.records.stayed.join(&mut other.records.stayed);
        self.records.exited.join(&mut other.records.exited);
        self.records.saturated |= core::mem::take(&mut other.records.saturated);
        self.next.with_level.join(&mut other.next.with_level);
        self.next.pairs.join(&mut other.next.pairs);
    }
}

#[derive(Debug, Default)]
pub(super) struct ContactScratch {
    /// Its lists are traded for the old ones at the end of each step.
    sheet: Sheet,
    spares: Vec<Sheet>,
}

impl ContactScratch {
    pub fn memory(&self) -> usize {
        let memory = |sheet: &Sheet| {
            sheet.records.memory() + sheet.next.memory() + bytes(&sheet.findings) + sheet.plans.memory()
        };
        self.spares.iter().chain([&self.sheet]).map(memory).sum()
    }
}

impl Contacts {
    pub fn len(&self) -> usize {
        self.with_level.len() + self.pairs.len()
    }

    pub fn pairs(&self) -> &[Pair] {
        &self.pairs
    }

    /// The statics that bodies are in contact with, some more than once.
    pub fn statics(&self) -> impl Iterator<Item = u32> {
        self.with_level.iter().filter_map(LevelContact::static_id)
    }

    /// Before a change of level: has each exit from a static give the `user` data that its enter did.
    pub fn keep_users(&mut self, user: impl Fn(u32) -> Option<u64>) {
        for contact in &mut self.with_level {
            if let Some(user) = contact.static_id().and_then(&user) {
                contact.keep_user(user);
            }
        }
    }

    pub(super) fn update(
        &mut self,
        crew: Crew,
        evidence: &Evidence<'_>,
        scratch: &mut ContactScratch,
        records: &mut Records,
    ) {
        let room = (evidence.settings.max_contacts as usize).saturating_sub(self.len());
        let crew = crew.sized_for(evidence.scene.bodies.marks.len(), LEAST_EACH);
        let saturated = core::mem::take(&mut records.saturated);
        swap(records, &mut scratch.sheet.records);
        self.write_sheet(crew, evidence, room, scratch);
        // Which enters wait depends on all those before them, which only one thread alone can know.
        let written = &scratch.sheet.records;
        if !crew.is_alone() && (written.saturated || written.entered.len() > room) {
            scratch.sheet.records.clear_contacts();
            self.write_sheet(Crew::ALONE, evidence, room, scratch);
        }
        swap(records, &mut scratch.sheet.records);
        records.saturated |= saturated;
        swap(self, &mut scratch.sheet.next);
    }

    fn write_sheet(&self, crew: Crew, evidence: &Evidence<'_>, room: usize, scratch: &mut ContactScratch) {
        let (Evidence { scene, paths, near, settings, .. }, ContactScratch { sheet, spares }) = (evidence, scratch);
        let report = settings.report;
        sheet.next.with_level.clear();
        sheet.next.pairs.clear();
        // Both lists get the room that either has needed, so that trading them does not allocate twice over.
        sheet.next.with_level.reserve_exact(self.with_level.capacity());
        sheet.next.pairs.reserve_exact(self.pairs.capacity());
        if scene.has_level() || !self.with_level.is_empty() {
            crew.gather(scene.bodies.marks.len(), sheet, spares, |slots, Sheet { records, next, findings, .. }| {
                let old = between(&self.with_level, slots.clone(), |contact| contact.slot as usize);
                let events = &mut EventWriter { records, report, room };
                level_contacts::update(scene, paths, slots, old, &mut next.with_level, findings, events);
            });
        }
        // Each thread takes an equal part of the longer list.
        let longer = if near.len() > self.pairs.len() { near } else { &self.pairs[..] };
        let key = |index: usize| if index == 0 { 0 } else { longer.get(index).map_or(u64::MAX, |pair| pair.0) };
        if !longer.is_empty() {
            crew.gather(longer.len(), sheet, spares, |run, Sheet { records, next, plans, .. }| {
                let lists =
                    [near, &self.pairs[..]].map(|pairs| between(pairs, key(run.start)..key(run.end), |pair| pair.0));
                body_contacts::update(
                    evidence,
                    lists,
                    &mut next.pairs,
                    plans,
                    &mut EventWriter { records, report, room },
                );
            });
        }
    }

    pub fn memory(&self) -> usize {
        bytes(&self.with_level) + bytes(&self.pairs)
    }

    pub fn write(&self, out: &mut impl Sink) {
        out.list(&self.with_level, |out, contact| {
            out.u32(contact.slot);
            out.u32(contact.with);
            out.cell(contact.detail);
        });
        out.list(&self.pairs, |out, pair| out.u64(pair.0));
    }

    pub fn read(from: &mut Reader<'_>, bodies: &Bodies) -> Result<Self> {
        let with_level =
            from.list(|from| Ok(LevelContact { slot: from.u32()?, with: from.u32()?, detail: from.cell()? }))?;
        let pairs = from.list(|from| from.u64().map(Pair))?;
        let known =
            |slot: u32| bodies.is_alive(slot) || bodies.marks.get(slot as usize).is_some_and(|m| m.any(Marks::GONE));
        let could_touch = |slot: u32| known(slot) && !bodies.has(slot, Marks::NEW);
        let sound = with_level.is_sorted_by(|a, b| (a.slot, a.with) < (b.slot, b.with))
            && with_level.iter().all(|contact| could_touch(contact.slot))
            && pairs.is_sorted_by(|a, b| a < b)
            && pairs.iter().map(|pair| pair.slots()).all(|(a, b)| a < b && could_touch(a) && could_touch(b));
        if sound {
            Ok(Self { with_level, pairs })
        } else {
            Err(Error::BadData("the snapshot's contacts do not fit its bodies"))
        }
    }
}

/// The part of a sorted list whose keys are in a range.
fn between<T, K: Ord>(list: &[T], keys: Range<K>, key: impl Fn(&T) -> K) -> &[T] {
    &list[list.partition_point(|item| key(item) < keys.start)..list.partition_point(|item| key(item) < keys.end)]
}
