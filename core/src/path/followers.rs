//! The solid bodies that are on paths, and how far each has come.

use alloc::collections::BTreeMap;

use super::{Path, whole_turns};
use crate::body::{Bodies, Marks, Move, MoveQueue};
use crate::codec::{Reader, Sink};
use crate::error::{Error, Result};
use crate::math::Pose;

/// Each path with the steps taken on it, by slot.
#[derive(Clone, Debug, Default)]
pub(crate) struct Followers(BTreeMap<u32, (Path, u64)>);

impl Followers {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    #[inline]
    pub fn get(&self, slot: u32) -> Option<(&Path, u64)> {
        self.0.get(&slot).map(|(path, ticks)| (path, *ticks))
    }

    pub fn start(&mut self, slot: u32, path: Path) {
        self.0.insert(slot, (path, 0));
    }

    #[cold]
    pub fn stop(&mut self, slot: u32) {
        self.0.remove(&slot);
    }

    /// Asks for each body's move in this step. It aims from where the body is, so rounding never adds up.
    pub fn advance(&mut self, bodies: &mut Bodies, moves: &mut MoveQueue) {
        self.0.retain(|&slot, (path, ticks)| {
            *ticks += 1;
            let (from, to) = (bodies.pose(slot), path.pose_at(*ticks as f64));
            let turn = f64::from(to.angle) - f64::from(from.angle);
            let motion = Move::new(to.at - from.at).turn((turn + whole_turns(path.turn_until(*ticks) - turn)) as f32);
            if motion != Move::default() {
                moves.push(slot, motion);
                bodies.mark(slot, Marks::ASKED);
            }
            path.repeats() || *ticks < path.ticks()
        });
    }

    pub fn memory(&self) -> usize {
        let bytes =
            |(path, _): &(Path, u64)| size_of::<(u32, Path, u64)>() + size_of_val::<[(u64, Pose)]>(&path.keyframes);
        self.0.values().map(bytes).sum()
    }

    pub fn write(&self, out: &mut impl Sink) {
        for (&slot, (path, ticks)) in &self.0 {
            out.u32(slot);
            out.u64(*ticks);
            path.write(out);
        }
    }

    /// Reads to the end.
    pub fn read(from: &mut Reader<'_>, bodies: &Bodies) -> Result<Self> {
        let mut followers = Self::default();
        while !from.0.is_empty() {
            let (slot, ticks) = (from.u32()?, from.u64()?);
            let is_free_solid = || bodies.has(slot, Marks::SOLID) && bodies.attachment(slot).is_none();
            if ticks > 1 << 53 || !bodies.is_alive(slot) || !is_free_solid() || bodies.has(slot, Marks::ASKED) {
                return Err(Error::BadData("a path in the snapshot does not fit its body"));
            }
            followers.0.insert(slot, (Path::read(from)?, ticks));
        }
        Ok(followers)
    }
}
