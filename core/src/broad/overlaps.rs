//! Keeps the sorted list of bodies whose bounds meet.
//!
//! Bodies that [rest](Rest) are set aside. Most of the others move little in a step, so each gets a [fat](Fat)
//! rectangle, and only the pairs of those are tested again. A body that leaves its rectangle is looked up on its own
//! until the next rebuild. When too many do, every step sweeps all that are awake.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::fat::Fat;
use super::pair::{merge, sort};
use super::rest::Rest;
use super::search::{Search, within};
use super::{Pair, Rows};
use crate::buffer::bytes;
use crate::math::Aabb;

/// Up to this many slots, testing every pair is quickest.
const HANDFUL: usize = 12;
/// Up to this many slots, sweeping is quicker than keeping anything.
const FEW: usize = 24;
/// How many steps to sweep before asking again whether bodies have slowed down.
const PATIENCE: u32 = 32;
/// A rebuild costs about as much for this many bodies as looking up one that is loose.
const LOOKUP_COST: usize = 4;

#[derive(Clone, Copy, Debug)]
enum Mode {
    /// Sweeping, for this many more steps.
    Sweep(u32),
    /// The last step's bounds are remembered, to build fat rectangles from.
    Rebuild,
    /// The fat rectangles are planned to last `life` more steps. `debt` counts lookups beyond the `fast` bodies'.
    Cached { life: u32, fast: usize, debt: usize },
}

#[derive(Debug)]
pub(super) struct Overlaps {
    pub search: Search,
    mode: Mode,
    /// After an [`update`](Self::update), every pair whose bounds meet and of which one has changed, and maybe others.
    pub pairs: Vec<Pair>,
    rest: Rest,
    fat: Fat,
    fat_pairs: Vec<Pair>,
    /// The fat rectangles while they are in use, and otherwise the bounds of the bodies that are awake.
    rows: Rows,
    loose: Vec<u32>,
    loose_rows: Rows,
    loose_pairs: Vec<Pair>,
}

impl Overlaps {
    pub fn new() -> Self {
        let (search, pairs, rest, fat, fat_pairs, rows, loose, loose_rows, loose_pairs) = Default::default();
        Self { search, mode: Mode::Sweep(0), pairs, rest, fat, fat_pairs, rows, loose, loose_rows, loose_pairs }
    }

    /// Forgets all that it knew of the bodies.
    pub fn reset(&mut self) {
        self.mode = Mode::Sweep(0);
        self.pairs.clear();
        self.rest.clear();
    }

    /// Whether the list includes the pairs in which neither has changed.
    pub fn is_whole(&self) -> bool {
        self.rest.is_empty() && !self.pairs.is_empty()
    }

    /// No fewer than the pairs that meet, changed or not.
    pub fn count(&self) -> usize {
        self.pairs.len() + self.rest.pair_count()
    }

    /// Brings the list up to date, given whether each slot has changed. Breaks if the [`count`](Self::count) is over
    /// `budget`, and must then be [`reset`](Self::reset).
    pub fn update(
        &mut self,
        bounds: &[Aabb],
        changed: impl ExactSizeIterator<Item = bool>,
        budget: usize,
    ) -> ControlFlow<()> {
        if bounds.len() <= HANDFUL {
            self.pairs.clear();
            let all = (0..bounds.len()).flat_map(|a| (a + 1..bounds.len()).map(move |b| (a, b)));
            let met = all.filter(|&(a, b)| bounds[a].meets(&bounds[b]));
            self.pairs.extend(met.map(|(a, b)| Pair::new(a as u32, b as u32)));
            return within(budget, &self.pairs);
        }
        if self.rest.note(changed) {
            self.rest.file(bounds, &mut self.search, &mut self.pairs, budget / 2);
            self.mode = Mode::Sweep(0);
        }
        budget.checked_sub(self.rest.pair_count()).map_or(ControlFlow::Break(()), |left| self.find(bounds, left))
    }

    fn find(&mut self, bounds: &[Aabb], budget: usize) -> ControlFlow<()> {
        let awake = self.rest.awake().len();
        if matches!(self.mode, Mode::Rebuild) {
            self.mode = self.rebuild(bounds, budget).unwrap_or(Mode::Sweep(PATIENCE));
        } else if matches!(self.mode, Mode::Cached { .. }) {
            self.fat.find_loose(bounds, self.rest.awake(), &mut self.loose);
        }
        if let Mode::Cached { life, fast, debt } = self.mode {
            if self.loose.len() * LOOKUP_COST <= awake && self.retest(bounds, budget).is_continue() {
                let debt = debt + self.loose.len().saturating_sub(fast);
                self.mode = Mode::Cached { life: life - 1, fast, debt };
                if life == 1 || debt * LOOKUP_COST > awake {
                    self.plan_rebuild(bounds);
                }
                return ControlFlow::Continue(());
            }
            self.mode = Mode::Sweep(0);
        }
        match self.mode {
            Mode::Sweep(0) if bounds.len() > FEW => self.plan_rebuild(bounds),
            Mode::Sweep(steps) => self.mode = Mode::Sweep(steps.saturating_sub(1)),
            _ => {}
        }
        self.sweep(bounds, budget)
    }

    fn sweep(&mut self, bounds: &[Aabb], budget: usize) -> ControlFlow<()> {
        self.pairs.clear();
        self.search.sweep(&mut self.rows, (bounds, self.rest.awake()), &mut self.pairs, budget)?;
        self.rest.meet(&self.rows, &mut self.pairs, budget)?;
        sort(&mut self.pairs, &mut self.fat_pairs, bounds.len());
        ControlFlow::Continue(())
    }

    fn plan_rebuild(&mut self, bounds: &[Aabb]) {
        self.fat.remember(bounds, self.rest.awake());
        self.mode = Mode::Rebuild;
    }

    fn rebuild(&mut self, bounds: &[Aabb], budget: usize) -> Option<Mode> {
        let life = self.fat.grow(bounds, self.rest.awake())?;
        self.fat.find_loose(bounds, self.rest.awake(), &mut self.loose);
        if self.loose.len() * LOOKUP_COST > self.rest.awake().len() {
            return None;
        }
        let fat_pairs = &mut self.fat_pairs;
        fat_pairs.clear();
        self.search.sweep(&mut self.rows, (&self.fat.0, self.rest.awake()), fat_pairs, budget).continue_value()?;
        self.rest.meet(&self.rows, fat_pairs, budget).continue_value()?;
        sort(fat_pairs, &mut self.pairs, bounds.len());
        Some(Mode::Cached { life: life + 1, fast: self.loose.len(), debt: 0 })
    }

    fn retest(&mut self, bounds: &[Aabb], budget: usize) -> ControlFlow<()> {
        self.loose_pairs.clear();
        if !self.loose.is_empty() {
            self.look_up_loose(bounds, budget)?;
        }
        self.pairs.clear();
        self.search.retest(bounds, &self.fat_pairs, &mut self.pairs);
        merge(&mut self.pairs, &self.loose_pairs);
        within(budget, &self.pairs)
    }

    fn look_up_loose(&mut self, bounds: &[Aabb], budget: usize) -> ControlFlow<()> {
        let pairs = &mut self.loose_pairs;
        self.search.sweep(&mut self.loose_rows, (bounds, self.loose.iter().copied()), pairs, budget)?;
        self.rest.meet(&self.loose_rows, pairs, budget)?;
        for (own, slot) in self.loose_rows.entries() {
            self.rows.visit(&own, |other| {
                if other != slot && bounds[other as usize].meets(&own) {
                    pairs.push(Pair::new(slot, other));
                }
            });
            within(budget, pairs)?;
        }
        sort(pairs, &mut self.pairs, bounds.len());
        ControlFlow::Continue(())
    }

    pub fn memory(&self) -> usize {
        let lists = bytes(&self.pairs) + bytes(&self.fat_pairs) + bytes(&self.loose) + bytes(&self.loose_pairs);
        let rows = self.rows.memory() + self.loose_rows.memory();
        lists + rows + self.rest.memory() + self.fat.memory() + self.search.memory()
    }
}
