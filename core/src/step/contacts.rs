//! The overlaps that have been entered and not yet exited.
//!
//! They are kept sorted. A step merges them with what it finds, so every one either stays or exits: none can be lost.

use alloc::vec::Vec;

use super::body_contacts;
use super::level_contacts::{self, Finding, LevelContact};
use crate::Report;
use crate::body::{Bodies, Marks};
use crate::broad::Pair;
use crate::codec::{Reader, Sink};
use crate::error::{Error, Result};
use crate::events::{Contact, Records, Target};
use crate::level::Level;
use crate::math::{DVec, Vec2};
use crate::motion::Paths;
use crate::profile::bytes;
use crate::scene::Scene;

#[derive(Debug, Default)]
pub(crate) struct Contacts {
    with_level: Vec<LevelContact>,
    pairs: Vec<Pair>,
}

#[derive(Debug, Default)]
pub(super) struct ContactScratch {
    /// The lists that a step writes, and then trades for the old ones.
    next: Contacts,
    findings: Vec<Finding>,
}

impl ContactScratch {
    pub fn memory(&self) -> usize {
        self.next.memory() + bytes(&self.findings)
    }
}

impl Contacts {
    pub fn len(&self) -> usize {
        self.with_level.len() + self.pairs.len()
    }

    pub fn pairs(&self) -> &[Pair] {
        &self.pairs
    }

    pub(super) fn update(
        &mut self,
        scene: &Scene<'_>,
        paths: &Paths,
        near: &[Pair],
        scratch: &mut ContactScratch,
        ledger: &mut Ledger<'_>,
    ) {
        let ContactScratch { next, findings } = scratch;
        next.with_level.clear();
        next.pairs.clear();
        // Both lists get the room that either has needed, so that trading them does not allocate twice over.
        next.with_level.reserve_exact(self.with_level.capacity());
        next.pairs.reserve_exact(self.pairs.capacity());
        if scene.level.bounds().is_some() {
            level_contacts::update(scene, paths, &self.with_level, &mut next.with_level, findings, ledger);
        }
        body_contacts::update(scene, paths, near, &self.pairs, &mut next.pairs, ledger);
        core::mem::swap(self, next);
    }

    pub fn memory(&self) -> usize {
        bytes(&self.with_level) + bytes(&self.pairs)
    }

    pub fn write(&self, out: &mut impl Sink) {
        out.list(&self.with_level, |out, contact| {
            out.u32(contact.slot);
            out.u32(contact.with);
            out.cell(contact.cell);
        });
        out.list(&self.pairs, |out, pair| out.u64(pair.0));
    }

    pub fn read(from: &mut Reader<'_>, bodies: &Bodies, level: &Level) -> Result<Self> {
        let with_level =
            from.list(|from| Ok(LevelContact { slot: from.u32()?, with: from.u32()?, cell: from.cell()? }))?;
        let pairs = from.list(|from| from.u64().map(Pair))?;
        let known =
            |slot: u32| bodies.is_alive(slot) || bodies.marks.get(slot as usize).is_some_and(|m| m.any(Marks::GONE));
        let could_touch = |slot: u32| known(slot) && !bodies.has(slot, Marks::NEW);
        let sound = with_level.is_sorted_by(|a, b| (a.slot, a.with) < (b.slot, b.with))
            && with_level.iter().all(|contact| could_touch(contact.slot) && contact.fits(level))
            && pairs.is_sorted_by(|a, b| a < b)
            && pairs.iter().map(|pair| pair.slots()).all(|(a, b)| a < b && could_touch(a) && could_touch(b));
        if sound {
            Ok(Self { with_level, pairs })
        } else {
            Err(Error::BadData("the snapshot's contacts do not fit its bodies"))
        }
    }
}

/// How two things met in a step.
#[derive(Clone, Copy, Debug)]
pub(super) struct Meeting {
    pub normal: DVec,
    /// None if they no longer overlap at the end of the step.
    pub depth: Option<f64>,
    pub time: f64,
}

/// Writes the enters, stays and exits, and keeps to the contact limit.
pub(super) struct Ledger<'a> {
    pub records: &'a mut Records,
    pub report: Report,
    /// How many more contacts may begin.
    pub room: usize,
}

impl Ledger<'_> {
    /// Records what became of a pair that met, and says whether it is in contact afterwards.
    #[inline]
    pub fn met(&mut self, a: Target, b: Target, was_in_contact: bool, meeting: Meeting) -> bool {
        let mut contact = bare(a, b);
        if self.report.normals {
            (contact.normal, contact.depth) =
                (meeting.normal.narrow(), meeting.depth.unwrap_or(0.0).max(0.0) as f32 + 0.0);
        }
        if !was_in_contact {
            if self.room == 0 {
                self.records.saturated = true;
                return false;
            }
            self.room -= 1;
            self.records.entered.push(Contact { t: meeting.time.max(0.0) as f32 + 0.0, ..contact });
        } else if meeting.depth.is_some() && self.report.stays {
            self.records.stayed.push(contact);
        }
        if meeting.depth.is_none() {
            self.exit(a, b);
        }
        meeting.depth.is_some()
    }

    #[inline]
    pub fn exit(&mut self, a: Target, b: Target) {
        self.records.exited.push(bare(a, b));
    }
}

#[inline]
fn bare(a: Target, b: Target) -> Contact {
    Contact { a: a.body, a_user: a.user, b, normal: Vec2::ZERO, depth: 0.0, t: 0.0 }
}
