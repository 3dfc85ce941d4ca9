//! What marks and bounds alone can tell of a pair of bodies. Most are as they were, and need no more than this.

use alloc::vec::Vec;

use super::evidence::Evidence;
use crate::body::Marks;
use crate::broad::lanes::overlap_well;
use crate::broad::{Pair, with_lookahead};
use crate::buffer::{bytes, set_len};
use crate::math::DVec;
use crate::prefetch::prefetch;

// A plan is a set of these. Keeping them in bits lets the merge run with no branch to guess wrongly.
/// The pair goes in the next contacts, unless a closer look says otherwise.
pub(super) const KEEP: u8 = 1;
/// It may have something to report.
pub(super) const LOOK: u8 = 2;
/// Its event needs no exact test: it has parted, or it enters if its filters meet and no normal is wanted.
pub(super) const PLAIN: u8 = 4;
pub(super) const WAS_IN_CONTACT: u8 = 8;

/// What to do with each pair, as far as marks and bounds tell.
#[derive(Debug, Default)]
pub(super) struct Plans {
    /// For each pair that is near: if it was not in contact, and if it was.
    pub near: Vec<[u8; 2]>,
    /// For each old contact, if it is not near.
    pub old: Vec<u8>,
}

impl Plans {
    #[inline(never)]
    pub fn make(&mut self, evidence: &Evidence<'_>, near: &[Pair], old: &[Pair]) {
        let (bounds, report) = (evidence.scene.bodies.bounds(), evidence.settings.report);
        let marks = &evidence.scene.bodies.marks[..bounds.len()];
        let least_depth = evidence.scene.tolerance(DVec::ZERO).seam as f32;
        let (stay, enter) = (if report.stays { LOOK } else { 0 }, if report.normals { 0 } else { PLAIN });
        let when = |condition: bool, plan: u8| u8::from(condition) * plan;
        set_len(&mut self.near, near.len());
        for (plans, (pair, later)) in self.near.iter_mut().zip(with_lookahead(near, 0..near.len())) {
            prefetch(bounds, later);
            prefetch(marks, later);
            let (a, b) = (pair.slots().0 as usize, pair.slots().1 as usize);
            let (either, both) = (marks[a] | marks[b], marks[a].only(marks[b]));
            let surely = both.any(Marks::BOX) & overlap_well(&bounds[a], &bounds[b], least_depth);
            let (changed, plainly) = (either.any(Marks::CHANGED), surely & !either.any(Marks::SWEPT));
            let doubtful = changed & (!surely | either.any(Marks::REFILTERED));
            *plans = [
                when(changed, KEEP | LOOK) | when(plainly, enter),
                WAS_IN_CONTACT | KEEP | stay | when(doubtful, LOOK),
            ];
        }
        // The broad phase may leave out a pair in which neither body has changed. Any other has parted.
        let [parted, resting] = [LOOK | PLAIN, KEEP | stay].map(|plan| plan | WAS_IN_CONTACT);
        set_len(&mut self.old, old.len());
        if evidence.near_is_whole {
            return self.old.fill(parted);
        }
        for (plan, (a, b)) in self.old.iter_mut().zip(old.iter().map(|pair| pair.slots())) {
            *plan = if (marks[a as usize] | marks[b as usize]).any(Marks::CHANGED) { parted } else { resting };
        }
    }

    pub fn memory(&self) -> usize {
        bytes(&self.near) + bytes(&self.old)
    }
}
