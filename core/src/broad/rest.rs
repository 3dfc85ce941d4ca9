//! Sets aside the bodies that have not changed for a while, so that the cost of a step follows what moves.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::search::{Search, within};
use super::{Pair, Rows};
use crate::buffer::{bytes, set_len};
use crate::math::Aabb;

/// After this many steps without a change, a body may be set aside.
const DROWSY: u8 = 3;
/// In place of a count of steps: the body is in the rows, and has not changed since.
const RESTING: u8 = u8::MAX;
/// Setting bodies aside costs about as much as this many steps with all of them awake.
const FILING_COST: usize = 6;
/// Fewer than one in this many of those awake would not repay searching other rows for the rest.
const LEAST_SHARE: usize = 4;
/// A body that has left its entry behind in the rows costs a step this many times less than a drowsy one.
const STALE_DISCOUNT: usize = 8;

#[derive(Debug, Default)]
pub(super) struct Rest {
    /// By slot: for how many steps it has not changed.
    idle: Vec<u8>,
    /// The slots that are not resting, in order.
    awake: Vec<u32>,
    rows: Rows,
    /// How many slots were set aside, and how many pairs met among them.
    filed: (usize, usize),
    /// The work that setting bodies aside again would have saved so far.
    waste: usize,
}

impl Rest {
    /// Counts a step, given whether each slot has changed. Says whether it is time to [`file`](Self::file).
    #[inline]
    pub fn note(&mut self, changed: impl ExactSizeIterator<Item = bool>) -> bool {
        set_len(&mut self.idle, changed.len());
        for (idle, changed) in self.idle.iter_mut().zip(changed) {
            *idle = if changed { 0 } else { *idle + u8::from(*idle < DROWSY) };
        }
        let (drowsy, resting) = (count(&self.idle, DROWSY), count(&self.idle, RESTING));
        if self.awake.len() + resting != self.idle.len() {
            self.list_awake(resting);
        }
        let avoidable = if drowsy * LEAST_SHARE >= self.awake.len() { drowsy } else { 0 };
        self.waste += avoidable + (self.filed.0 - resting) / STALE_DISCOUNT;
        self.waste > FILING_COST * self.idle.len()
    }

    /// Sets aside every body that is drowsy, unless more than `budget` pairs meet among them.
    pub fn file(&mut self, bounds: &[Aabb], search: &mut Search, spare: &mut Vec<Pair>, budget: usize) {
        let slots = (0..).zip(&self.idle).filter(|(_, idle)| **idle >= DROWSY).map(|(slot, _)| slot);
        spare.clear();
        if search.sweep(&mut self.rows, (bounds, slots), spare, budget).is_break() {
            return self.wake_all();
        }
        self.idle.iter_mut().for_each(|idle| *idle = if *idle >= DROWSY { RESTING } else { *idle });
        (self.filed, self.waste) = ((count(&self.idle, RESTING), spare.len()), 0);
        self.list_awake(self.filed.0);
    }

    fn wake_all(&mut self) {
        self.idle.fill(0);
        (self.filed, self.waste) = ((0, 0), 0);
        self.list_awake(0);
    }

    /// Forgets every slot, until the next [`note`](Self::note).
    pub fn clear(&mut self) {
        self.idle.clear();
        self.wake_all();
    }

    fn list_awake(&mut self, resting: usize) {
        set_len(&mut self.awake, self.idle.len() - resting + 1);
        let mut count = 0;
        for (slot, &idle) in (0..).zip(&self.idle) {
            self.awake[count] = slot;
            count += usize::from(idle != RESTING);
        }
        self.awake.pop();
    }

    #[inline]
    pub fn awake(&self) -> impl ExactSizeIterator<Item = u32> + Clone {
        self.awake.iter().copied()
    }

    pub fn is_empty(&self) -> bool {
        self.filed.0 == 0
    }

    /// No fewer than the pairs that meet among the resting bodies.
    pub fn pair_count(&self) -> usize {
        self.filed.1
    }

    /// Adds to `pairs` each resting body that meets one in `others`.
    pub fn meet(&self, others: &Rows, pairs: &mut Vec<Pair>, budget: usize) -> ControlFlow<()> {
        if self.is_empty() {
            return ControlFlow::Continue(());
        }
        others.entries().try_for_each(|(area, other)| {
            self.rows.visit(&area, |slot| {
                if self.idle[slot as usize] == RESTING {
                    pairs.push(Pair::new(slot, other));
                }
            });
            within(budget, pairs)
        })
    }

    pub fn memory(&self) -> usize {
        bytes(&self.idle) + bytes(&self.awake) + self.rows.memory()
    }
}

/// Sums that fit in a byte take sixteen or more slots at a time.
fn count(idle: &[u8], wanted: u8) -> usize {
    idle.chunks(224).map(|run| usize::from(run.iter().map(|&idle| u8::from(idle == wanted)).sum::<u8>())).sum()
}
