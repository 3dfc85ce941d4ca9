//! Shares a player's budget of bytes among the other bodies that it sees moving.
//!
//! Each body gathers priority while it waits, faster if it is near or has changed course, and those with the most are
//! sent. A state depends on no earlier one, so a lost datagram costs nothing but the wait.

use carom_core::{Vec2, ones};
use carom_proto::wire::{Rounded, RoundedStates};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16, i16x32, mask16x32};

use super::known::{Known, KnownBlock};
use super::scene::Scene;
use super::sightings::{Block, Sightings};
use super::slots::{BLOCK, slot_at};

/// About what the exact state of a body takes, unless it is a ball.
const EXACT_BYTES: usize = 18;
/// So many leave room in a datagram for the player's own bodies.
const STATES_PER_DATAGRAM: usize = 64;
/// Within these many pixels a body gathers priority four times and twice as fast.
const NEAR: f32 = 128.0;
const MIDWAY: f32 = 320.0;
/// This leaves room for a tick's gain.
const MOST_PRIORITY: i16 = 32_000;

/// One viewer's choice in one tick. The next is made in the same memory.
#[derive(Default)]
pub(super) struct Crowd {
    /// For each known block, the bodies that take turns.
    members: Vec<u64>,
    /// Those whose turn it is, in order, each as the rank of its known block and its place there.
    chosen: Vec<(usize, usize)>,
}

impl Crowd {
    /// Chooses the most urgent bodies that fit the budget and so many datagrams, and at least one. There is no crowd
    /// if there is no budget, or it has room for all of them exactly.
    pub fn choose(&mut self, known: &mut Known, scene: &Scene, budget: Option<usize>, datagrams: usize) {
        let Scene { own, eyes, sightings, .. } = scene;
        let others =
            |known: &KnownBlock| known.moving & sightings.block(known.index).may_round & !own.bits(known.index);
        self.chosen.clear();
        self.members.clear();
        self.members.extend(known.blocks.iter().map(others));
        let exact_bytes = count(self.members.iter().copied()) * EXACT_BYTES;
        let Some(budget) = budget.filter(|&budget| budget < exact_bytes && !eyes.is_empty()) else {
            return self.members.fill(0);
        };
        dispatch!(Level::new(), simd => {
            let highest = self.raise_priorities(simd, known, scene);
            let turned = known.blocks.iter().map(|known| sightings.block(known.index).turned);
            let all = count(self.members.iter().copied());
            let bytes = Rounded::size_of(all, count(turned.zip(&self.members).map(|(turned, bits)| turned & bits)));
            let wanted = (budget * all / bytes.max(1)).clamp(1, datagrams * STATES_PER_DATAGRAM);
            self.take_most_urgent(simd, known, wanted, highest);
        });
    }

    /// The bodies of the known block of this rank whose states do not go exactly.
    pub fn members(&self, rank: usize) -> u64 {
        self.members[rank]
    }

    pub fn is_empty(&self) -> bool {
        self.chosen.is_empty()
    }

    /// Packs one datagram's share of the chosen, whose wait then starts again.
    pub fn pack(&mut self, known: &mut Known, scene: &Scene) -> Option<RoundedStates> {
        let Scene { eyes, sightings, .. } = scene;
        let (centre, count) = (*eyes.first()?, self.chosen.len().min(STATES_PER_DATAGRAM));
        let states = self.chosen.drain(..count).map(|(rank, place)| {
            let known = &mut known.blocks[rank];
            known.priorities[place] = 0;
            sightings.block(known.index).rounded[place]
        });
        (count > 0).then(|| RoundedStates::new(centre.into(), sightings.step(), states))
    }

    /// Also drops the members whose states must be exact. Gives the highest priority.
    #[inline(always)]
    fn raise_priorities<S: Simd>(&mut self, simd: S, known: &mut Known, scene: &Scene) -> i16 {
        let Scene { own, eyes, sightings, .. } = scene;
        let blocking = own.iter().fold(0, |all, slot| all | sightings.of(slot).blocked_by);
        let mut highest = i16x32::splat(simd, 0);
        for (known, members) in known.blocks.iter_mut().zip(&mut self.members).filter(|(_, members)| **members != 0) {
            let block = sightings.block(known.index);
            let [near, midway, in_reach] = rings(simd, block, eyes, sightings);
            *members &= in_reach;
            // What blocks the viewer is part of its prediction.
            for place in ones(if blocking == 0 { 0 } else { *members & near }) {
                *members &= !(u64::from(sightings.of(slot_at(known.index, place)).layer & blocking != 0) << place);
            }
            for lanes in [0..32, 32..BLOCK] {
                let mut gain = i16x32::from_slice(simd, &block.urgencies[lanes.clone()]);
                for ring in [midway, near] {
                    gain = mask16x32::from_bitmask(simd, ring >> lanes.start).select(gain + gain, gain);
                }
                let is_member = mask16x32::from_bitmask(simd, *members >> lanes.start);
                let priorities = &mut known.priorities[lanes];
                let raised = (i16x32::from_slice(simd, priorities) + gain).min(MOST_PRIORITY);
                let raised = is_member.select(raised, i16x32::splat(simd, 0));
                raised.store_slice(priorities);
                highest = highest.max(raised);
            }
        }
        highest.reduce_max()
    }

    #[inline(always)]
    fn take_most_urgent<S: Simd>(&mut self, simd: S, known: &Known, wanted: usize, highest: i16) {
        // At most `wanted` are above `high`, and the `spare` turns go to the first of those that are level with it.
        let (mut low, mut high, mut spare) = (0, highest, wanted);
        while spare > 0 && high - low > 1 {
            let (middle, mut found) = (low.midpoint(high), 0);
            for (known, members) in known.blocks.iter().zip(&self.members) {
                found += (members & above(simd, &known.priorities, middle)).count_ones() as usize;
            }
            match wanted.checked_sub(found) {
                Some(left) => (high, spare) = (middle, left),
                None => low = middle,
            }
        }
        for (rank, (known, members)) in known.blocks.iter().zip(&self.members).enumerate() {
            let mut chosen = members & above(simd, &known.priorities, high);
            for place in ones(members & above(simd, &known.priorities, low) & !chosen).take(spare) {
                chosen |= 1 << place;
                spare -= 1;
            }
            self.chosen.extend(ones(chosen).map(|place| (rank, place)));
        }
    }
}

#[inline(always)]
fn count(blocks: impl Iterator<Item = u64>) -> usize {
    blocks.map(|bits| bits.count_ones() as usize).sum()
}

/// The bodies of a block that are near an eye, that are within midway of one, and that can be sent about the first.
#[inline(always)]
fn rings<S: Simd>(simd: S, block: &Block, eyes: &[Vec2], sightings: &Sightings) -> [u64; 3] {
    let radii = [NEAR * sightings.unit, MIDWAY * sightings.unit, Rounded::reach(sightings.step())];
    let mut rings = [0; 3];
    for (rank, eye) in eyes.iter().enumerate() {
        for first in (0..BLOCK).step_by(16) {
            let across = f32x16::from_slice(simd, &block.x[first..][..16]) - eye.x;
            let down = f32x16::from_slice(simd, &block.y[first..][..16]) - eye.y;
            let apart = across.abs().max(down.abs());
            rings[0] |= apart.simd_lt(radii[0]).to_bitmask() << first;
            rings[1] |= apart.simd_lt(radii[1]).to_bitmask() << first;
            rings[2] |= if rank == 0 { apart.simd_le(radii[2]).to_bitmask() << first } else { 0 };
        }
    }
    rings
}

#[inline(always)]
fn above<S: Simd>(simd: S, priorities: &[i16; BLOCK], level: i16) -> u64 {
    let lower = i16x32::from_slice(simd, &priorities[..32]).simd_gt(level);
    let upper = i16x32::from_slice(simd, &priorities[32..]).simd_gt(level);
    lower.to_bitmask() | upper.to_bitmask() << 32
}
