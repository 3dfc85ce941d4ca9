//! Keeps the sorted list of the pairs that may meet: those that the sweep finds, and those of the [piles](Piles).

use core::ops::ControlFlow;

use super::overlaps::Overlaps;
use super::pair::merge;
use super::piles::Piles;
use super::proxy::{Proxies, Proxy};
use super::{Pair, RowsScratch, SimdLevel};
use crate::bvh::Bvh;
use crate::crew::Crew;

/// A sweep that finds twice the last one's pairs, and this many more for each slot, has probably come upon a pile.
const SURGE: usize = 32;

#[derive(Debug)]
pub(crate) struct PairFinder {
    overlaps: Overlaps,
    piles: Piles,
    /// How many pairs met in the last sweep.
    usual: usize,
    /// Every body, while there are more pairs than the budget.
    crowd: Bvh<Proxy>,
}

impl PairFinder {
    pub fn new() -> Self {
        Self { overlaps: Overlaps::new(), piles: Piles::default(), usual: 0, crowd: Bvh::default() }
    }

    pub fn simd(&self) -> SimdLevel {
        self.overlaps.search.simd
    }

    pub fn set_simd(&mut self, simd: SimdLevel) {
        self.overlaps.search.simd = simd;
    }

    pub fn scratch(&mut self) -> &mut RowsScratch {
        &mut self.overlaps.search.scratch
    }

    /// Forgets all that it knew of the bodies.
    pub fn reset(&mut self) {
        self.overlaps.reset();
        self.piles.clear();
    }

    /// After an [`update`](Self::update), every pair whose [proxies](Proxy) meet and of which one has changed, and maybe
    /// others whose bounds are near.
    pub fn pairs(&self) -> &[Pair] {
        &self.overlaps.pairs
    }

    /// Whether the [`pairs`](Self::pairs) include every contact in which neither has changed.
    pub fn is_whole(&self) -> bool {
        self.overlaps.is_whole()
    }

    /// For a step in which no slot has changed.
    pub fn skip(&mut self) {
        self.overlaps.pairs.clear();
    }

    /// Brings the list up to date, and answers true. But exactly when the proxies of more than `budget` pairs meet,
    /// changed or not, it lists the lowest `budget` of those and the `known` contacts, and answers false.
    pub fn update(&mut self, crew: Crew, bodies: &impl Proxies, known: &[Pair], budget: usize) -> bool {
        self.overlaps.search.crew = crew;
        if self.carry_on(bodies, budget).is_break() && self.start_afresh(bodies, budget).is_break() {
            return self.list_crowd(bodies, known, budget);
        }
        self.usual = self.overlaps.count();
        if !self.piles.is_empty() {
            merge(&mut self.overlaps.pairs, self.piles.pairs());
        }
        true
    }

    /// Breaks if the piles should be filed again.
    fn carry_on(&mut self, bodies: &impl Proxies, budget: usize) -> ControlFlow<()> {
        self.piles.update(bodies, budget)?;
        let expected = 2 * self.usual + SURGE * bodies.bounds().len();
        self.sweep(bodies, expected.min(budget - self.piles.pairs().len()))?;
        if self.piles.note(bodies, &self.overlaps.pairs) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn start_afresh(&mut self, bodies: &impl Proxies, budget: usize) -> ControlFlow<()> {
        self.overlaps.reset();
        self.piles.file(bodies, budget)?;
        self.sweep(bodies, budget - self.piles.pairs().len())
    }

    fn sweep(&mut self, bodies: &impl Proxies, budget: usize) -> ControlFlow<()> {
        if self.piles.is_empty() {
            return self.overlaps.update(bodies.bounds(), bodies.changes(), budget);
        }
        let (bounds, changes) = self.piles.unpiled();
        self.overlaps.update(bounds, changes, budget)
    }

    /// The other ways count some pairs that cannot meet, and which ones depends on earlier steps. This one counts none.
    fn list_crowd(&mut self, bodies: &impl Proxies, known: &[Pair], budget: usize) -> bool {
        self.reset();
        self.crowd.rebuild(bodies.proxies());
        let pairs = &mut self.overlaps.pairs;
        for (proxy, slot) in bodies.proxies() {
            let start = pairs.len();
            let add = |other| pairs.extend((slot < other).then(|| Pair::new(slot, other)));
            self.crowd.visit(|near| near.meets(&proxy), add);
            pairs[start..].sort_unstable();
            if pairs.len() > budget {
                break;
            }
        }
        let is_complete = pairs.len() <= budget;
        pairs.truncate(budget);
        merge(pairs, known);
        is_complete
    }

    pub fn memory(&self) -> usize {
        self.overlaps.memory() + self.piles.memory() + self.crowd.memory()
    }
}
