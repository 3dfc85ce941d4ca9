//! The moves of attached bodies, which change their offsets.

use alloc::vec::Vec;
use core::ops::Range;

use super::path::{shortened, slices};
use super::travel::Schedule;
use super::{Keyframe, Path};
use crate::body::{Attachment, Bodies, MoveQueue};
use crate::buffer::bytes;
use crate::math::{Pose, wrap_degrees};

/// The paths that offsets take in this step, each in its parent's frame.
#[derive(Debug, Default)]
pub(crate) struct Swings {
    /// In order of slot.
    bodies: Vec<(u32, Range<usize>)>,
    keyframes: Vec<Keyframe>,
}

impl Swings {
    /// Takes the moves of attached bodies from a sorted queue, and gives those bodies the offsets that they end with.
    pub fn take_moves(&mut self, bodies: &mut Bodies, queue: &mut MoveQueue) {
        self.bodies.clear();
        self.keyframes.clear();
        if !bodies.has_families() {
            return;
        }
        for moves in queue.by_body(0..u32::MAX) {
            let (slot, first) = (moves[0].slot, self.keyframes.len());
            let Some(attachment) = bodies.attachment(slot) else { continue };
            let mut from = Keyframe::new(0.0, attachment.offset);
            self.keyframes.push(from);
            for (rank, motion) in moves.iter().map(|queued| queued.motion).enumerate() {
                let (time, turn) = (Schedule::of_move(rank, moves.len()).time(1.0), shortened(motion.turn));
                let to = Keyframe { time, at: (from.at + motion.by.wide()).limited(), angle: from.angle + turn };
                let count = slices(&bodies.get(slot).shape, 1.0, turn);
                self.keyframes.extend((1..=count).map(|slice| from.toward(&to, f64::from(slice) / f64::from(count))));
                from = to;
            }
            let offset = Pose::new(from.at.narrow(), wrap_degrees(from.angle));
            bodies.get_mut(slot).extra_mut().attachment = Some(Attachment { offset, ..attachment });
            self.bodies.push((slot, first..self.keyframes.len()));
        }
        if !self.bodies.is_empty() {
            queue.retain(|slot| !bodies.is_alive(slot) || bodies.attachment(slot).is_none());
        }
    }

    pub fn slot(&self, rank: usize) -> Option<u32> {
        self.bodies.get(rank).map(|&(slot, _)| slot)
    }

    #[inline]
    pub fn of(&self, slot: u32) -> Option<Path<'_>> {
        let rank = self.bodies.binary_search_by_key(&slot, |&(slot, _)| slot).ok()?;
        Some(Path(&self.keyframes[self.bodies[rank].1.clone()]))
    }

    pub fn memory(&self) -> usize {
        bytes(&self.bodies) + bytes(&self.keyframes)
    }
}
