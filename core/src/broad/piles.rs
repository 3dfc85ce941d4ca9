//! Keeps piles of bodies that cannot meet each other, such as an object pool, out of the sweep.
//!
//! The sweep knows only bounds, so it would list every pair of a pile. Once it has wasted enough on such pairs, each
//! body that could not meet its own twin is filed in a tree that knows filters too, and stays there until it changes.
//! That takes in every pile but for 32 bodies, since those that would meet their twins need a layer each to stay apart.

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
    /// By slot: whether it has changed in this step, and is not filed.
    is_stirring: Vec<bool>,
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
        for &(proxy, slot) in self.tree.items() {
            (self.is_filed[slot as usize], self.filed[slot as usize]) = (true, proxy);
        }
        self.find_pairs(bodies.proxies(), budget)
    }

    /// Lets go of the bodies that have changed, and brings the pairs up to date. Breaks if they are more than `budget`.
    pub fn update(&mut self, bodies: &impl Proxies, budget: usize) -> ControlFlow<()> {
        if self.is_empty() {
            return ControlFlow::Continue(());
        }
        let mut is_stirring = core::mem::take(&mut self.is_stirring);
        is_stirring.clear();
        is_stirring.extend(bodies.changes());
        set_len(&mut self.is_filed, is_stirring.len());
        for (slot, (is_stirring, is_filed)) in (0..).zip(is_stirring.iter_mut().zip(&mut self.is_filed)) {
            if *is_stirring & *is_filed {
                *is_filed = bodies.proxy(slot) == Some(self.filed[slot as usize]);
                *is_stirring = !*is_filed;
                self.filed_count -= usize::from(*is_stirring);
            }
        }
        let holds = |(a, b): (u32, u32)| !is_stirring[a as usize] && !is_stirring[b as usize];
        self.pairs.retain(|pair| holds(pair.slots()));
        // A body that has left the tree may meet others that never were in it, but those pairs are the sweep's now.
        let stirring = (0..).zip(&is_stirring).filter(|(_, is_stirring)| **is_stirring);
        let outcome = self.find_pairs(stirring.filter_map(|(slot, _)| Some((bodies.proxy(slot)?, slot))), budget);
        self.is_stirring = is_stirring;
        outcome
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

    /// Copies `bounds`, with those of the filed bodies made empty.
    pub fn hide(&self, bounds: &[Aabb], rest: &mut Vec<Aabb>) {
        rest.clear();
        rest.extend(
            bounds.iter().zip(&self.is_filed).map(|(&own, &is_filed)| if is_filed { Aabb::EMPTY } else { own }),
        );
    }

    /// Whether each slot has changed, as the sweep sees them.
    pub fn hide_changes(&self, changes: impl ExactSizeIterator<Item = bool>) -> impl ExactSizeIterator<Item = bool> {
        changes.zip(&self.is_filed).map(|(changed, &is_filed)| changed & !is_filed)
    }

    pub fn memory(&self) -> usize {
        let by_slot = bytes(&self.is_filed) + bytes(&self.filed) + bytes(&self.is_stirring);
        self.tree.memory() + by_slot + bytes(&self.pairs) + bytes(&self.found)
    }
}
