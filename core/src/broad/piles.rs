//! Keeps piles of bodies that cannot meet each other, such as an object pool, out of the sweep.
//!
//! The sweep knows only bounds, so it would list every pair of a pile. Once it has wasted enough on such pairs, each
//! body that could not meet its own twin is filed in a tree that knows filters too, and stays there until it changes.
//! That takes in every pile but for 32 bodies, since those that would meet their twins need a layer each to stay apart.

use alloc::borrow::ToOwned;
use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::Pair;
use super::pair::merge;
use super::proxy::{Proxies, Proxy};
use super::search::within;
use crate::buffer::{bytes, set_len};
use crate::bvh::Bvh;
use crate::math::Aabb;

/// Filing the piles costs less than listing this many pairs for each slot.
const FILING_COST: usize = 64;
/// How many of the sweep's pairs show what share of them are wasted.
const SAMPLES: usize = 16;

#[derive(Debug, Default)]
pub(super) struct Piles {
    tree: Bvh<Proxy>,
    /// By slot: whether its item in the tree still holds, and what that item is.
    is_filed: Vec<bool>,
    filed: Vec<Proxy>,
    filed_count: usize,
    /// Every pair that meets and of which either is filed, sorted.
    pairs: Vec<Pair>,
    /// The slots that have changed in this step and are not filed, and by slot whether it is one of them.
    stirring: Vec<u32>,
    is_stirring: Vec<bool>,
    /// By slot: its bounds, which are empty if it is filed.
    unpiled: Vec<Aabb>,
    found: Vec<Pair>,
    /// How many pairs the sweep has listed in vain since the last filing.
    waste: usize,
}

impl Piles {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.filed_count == 0
    }

    pub fn clear(&mut self) {
        self.filed_count = 0;
        self.pairs.clear();
    }

    pub fn pairs(&self) -> &[Pair] {
        &self.pairs
    }

    /// Counts the waste among the pairs that the sweep has listed, and says whether it is time to [`file`](Self::file).
    #[inline]
    pub fn note(&mut self, bodies: &impl Proxies, swept: &[Pair]) -> bool {
        let slots = bodies.bounds().len();
        if swept.len() > slots + SAMPLES * SAMPLES {
            let stride = swept.len() / SAMPLES;
            let meets = |(a, b)| bodies.proxy(a).zip(bodies.proxy(b)).is_some_and(|(a, b)| a.meets(&b));
            self.waste += stride * swept.iter().step_by(stride).filter(|pair| !meets(pair.slots())).count();
        }
        self.waste > FILING_COST * slots
    }

    /// Files every body that may be part of a pile. Breaks if they have more than `budget` pairs.
    pub fn file(&mut self, bodies: &impl Proxies, budget: usize) -> ControlFlow<()> {
        self.clear();
        self.tree.rebuild(bodies.proxies().filter(|(proxy, _)| !proxy.meets(proxy)));
        (self.filed_count, self.waste) = (self.tree.items().len(), 0);
        if self.is_empty() {
            return ControlFlow::Continue(());
        }
        self.is_filed.clear();
        set_len(&mut self.is_filed, bodies.bounds().len());
        set_len(&mut self.filed, bodies.bounds().len());
        bodies.bounds().clone_into(&mut self.unpiled);
        for &(proxy, slot) in self.tree.items() {
            (self.is_filed[slot as usize], self.filed[slot as usize]) = (true, proxy);
            self.unpiled[slot as usize] = Aabb::EMPTY;
        }
        self.stirring.clear();
        self.is_stirring.clear();
        self.note_changes(bodies);
        self.find_pairs(bodies.proxies(), budget)
    }

    /// Lets go of the bodies that have changed, and brings the pairs up to date. Breaks if they are more than `budget`.
    pub fn update(&mut self, bodies: &impl Proxies, budget: usize) -> ControlFlow<()> {
        if self.is_empty() {
            return ControlFlow::Continue(());
        }
        self.note_changes(bodies);
        let holds = |(a, b): (u32, u32)| !self.is_stirring[a as usize] && !self.is_stirring[b as usize];
        self.pairs.retain(|pair| holds(pair.slots()));
        // A body that has left the tree may meet others that never were in it, but those pairs are the sweep's now.
        let stirring = core::mem::take(&mut self.stirring);
        let outcome = self.find_pairs(stirring.iter().filter_map(|&slot| Some((bodies.proxy(slot)?, slot))), budget);
        self.stirring = stirring;
        outcome
    }

    /// Looks only at slots that have changed, so that a pile at rest costs nothing.
    fn note_changes(&mut self, bodies: &impl Proxies) {
        let bounds = bodies.bounds();
        set_len(&mut self.is_filed, bounds.len());
        set_len(&mut self.is_stirring, bounds.len());
        self.unpiled.resize(bounds.len(), Aabb::EMPTY);
        // The bounds of a body that moved took in its whole path, and have shrunk since.
        for slot in self.stirring.drain(..).map(|slot| slot as usize) {
            (self.is_stirring[slot], self.unpiled[slot]) = (false, bounds[slot]);
        }
        for slot in bodies.changed() {
            let index = slot as usize;
            if self.is_filed[index] && bodies.proxy(slot) == Some(self.filed[index]) {
                continue;
            }
            self.filed_count -= usize::from(core::mem::take(&mut self.is_filed[index]));
            (self.is_stirring[index], self.unpiled[index]) = (true, bounds[index]);
            self.stirring.push(slot);
        }
    }

    /// Adds the pairs that these bodies make with the filed ones.
    fn find_pairs(&mut self, bodies: impl Iterator<Item = (Proxy, u32)>, budget: usize) -> ControlFlow<()> {
        let Self { tree, is_filed, found, pairs, .. } = self;
        found.clear();
        for (proxy, slot) in bodies {
            let is_new = |other: u32| is_filed[other as usize] && (!is_filed[slot as usize] || slot < other);
            tree.visit(|near| near.meets(&proxy), |other| found.extend(is_new(other).then(|| Pair::new(slot, other))));
            within(budget, found)?;
        }
        found.sort_unstable();
        merge(pairs, found);
        within(budget, pairs)
    }

    /// By slot, as the sweep should see them: the bounds, and whether it has changed.
    pub fn unpiled(&self) -> (&[Aabb], impl ExactSizeIterator<Item = bool>) {
        (&self.unpiled, self.is_stirring.iter().copied())
    }

    pub fn memory(&self) -> usize {
        let by_slot = bytes(&self.is_filed) + bytes(&self.filed) + bytes(&self.is_stirring) + bytes(&self.unpiled);
        self.tree.memory() + by_slot + bytes(&self.pairs) + bytes(&self.found) + bytes(&self.stirring)
    }
}
