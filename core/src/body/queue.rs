//! The moves that wait for the next step.

use alloc::vec::Vec;
use core::ops::Range;

use super::Move;
use crate::buffer::bytes;
use crate::error::{Result, check_count};
use crate::math::Vec2;

/// Bounds the memory of a caller that never steps.
const MAX_WAITING: usize = 1 << 24;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Queued {
    pub slot: u32,
    order: u32,
    pub motion: Move,
    /// Not a move, but the end of this slot's earlier ones.
    cancels: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct MoveQueue(Vec<Queued>);

impl MoveQueue {
    pub fn check_room(&self, more: usize) -> Result<()> {
        check_count("moves in one step", self.0.len() + more, MAX_WAITING)
    }

    #[inline]
    pub fn push(&mut self, slot: u32, motion: Move) {
        self.0.push(Queued { slot, order: self.0.len() as u32, motion, cancels: false });
    }

    /// Drops the moves that a slot has so far. Leaving a note is quicker than finding them.
    pub fn cancel(&mut self, slot: u32) {
        self.0.push(Queued { slot, order: self.0.len() as u32, motion: Move::default(), cancels: true });
    }

    /// Puts each body's moves together, by slot, so that the order of calls between bodies is forgotten.
    pub fn sort(&mut self) {
        self.0.sort_unstable_by_key(|queued| (queued.slot, queued.order));
    }

    /// The moves of each body with one of these slots, in turn. The queue must be sorted.
    #[inline]
    pub fn by_body(&self, slots: Range<u32>) -> impl Iterator<Item = &[Queued]> {
        let [start, end] = [slots.start, slots.end].map(|slot| self.0.partition_point(|queued| queued.slot < slot));
        let bodies = self.0[start..end].chunk_by(|a, b| a.slot == b.slot);
        bodies.filter_map(|moves| moves.rsplit(|queued| queued.cancels).next().filter(|kept| !kept.is_empty()))
    }

    /// The moves of one body. The queue must be sorted.
    pub fn of(&self, slot: u32) -> &[Queued] {
        self.by_body(slot..slot + 1).next().unwrap_or_default()
    }

    /// Changes the first move of each of some bodies, or gives it one. The queue must be sorted, and stays so.
    pub fn amend(&mut self, changes: impl Iterator<Item = (u32, Vec2)>) {
        let sorted = self.0.len();
        for (slot, by) in changes {
            let end = self.0[..sorted].partition_point(|queued| queued.slot <= slot);
            match self.0[..end].iter_mut().rev().take_while(|queued| queued.slot == slot && !queued.cancels).last() {
                Some(first) => first.motion.by += by,
                None => self.0.push(Queued { slot, order: u32::MAX, motion: Move::new(by), cancels: false }),
            }
        }
        self.sort();
    }

    pub fn retain(&mut self, keep: impl Fn(u32) -> bool) {
        self.0.retain(|queued| keep(queued.slot));
    }

    /// The slot of each move, from the first that has this slot or a later one. The queue must be sorted.
    pub fn slots_from(&self, slot: u32) -> impl Iterator<Item = u32> {
        self.0[self.0.partition_point(|queued| queued.slot < slot)..].iter().map(|queued| queued.slot)
    }

    pub fn slot_at(&self, index: usize) -> Option<u32> {
        self.0.get(index).map(|queued| queued.slot)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn clear(&mut self) {
        self.0.clear();
    }

    pub fn memory(&self) -> usize {
        bytes(&self.0)
    }
}
