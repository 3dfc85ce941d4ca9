//! Keeps the sorted list of bodies whose bounds meet.
//!
//! Most bodies move little in a step. So each gets a *fat* rectangle with room for several steps at its own speed, and
//! only the pairs of fat rectangles are tested again. A body that leaves its rectangle is *loose*, and is looked up on
//! its own until the next rebuild. When too many are loose, every step sweeps them all. The list that results depends on
//! the bounds alone, never on which way it was found.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::rows::set_len;
use super::{Rows, RowsScratch, SimdLevel};
use crate::math::{Aabb, Vec2};
use crate::profile::bytes;

/// Up to this many slots, sweeping is quicker than keeping anything.
const FEW: usize = 48;
/// The average margin of a fat rectangle, as a share of the average body.
const MARGIN: f32 = 0.3;
/// The fewest steps for which fat rectangles are worth building, and the most that they plan for.
const MIN_LIFE: u32 = 3;
const MAX_LIFE: u32 = 32;
/// How many steps to sweep before asking again whether bodies have slowed down.
const PATIENCE: u32 = 32;
/// A rebuild costs about as much for this many bodies as looking up one that is loose.
const LOOKUP_COST: usize = 4;
/// In a crowd, how many pairs may be looked at for each that may be kept.
const CROWD_EFFORT: usize = 16;

/// Two slots, the lower first. Pairs sort by that one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub(crate) struct Pair(pub u64);

impl Pair {
    #[inline]
    pub fn slots(self) -> (u32, u32) {
        ((self.0 >> 32) as u32, self.0 as u32)
    }
}

#[derive(Clone, Copy, Debug)]
enum Mode {
    /// Sweeping, for this many more steps.
    Sweep(u32),
    /// `fat` holds the last step's bounds, from which this step learns the speeds.
    Rebuild,
    /// The fat rectangles are planned to last `life` more steps. `debt` counts lookups beyond the `fast` bodies'.
    Cached { life: u32, fast: usize, debt: usize },
}

/// Collects pairs as keys of as few bits as the slots need, and sorts them.
#[derive(Debug, Default)]
struct Sorter {
    keys: Vec<u64>,
    bits: u32,
    scratch: RowsScratch,
}

impl Sorter {
    fn start(&mut self, slots: usize) {
        self.keys.clear();
        self.bits = usize::BITS - slots.leading_zeros();
    }

    #[inline]
    fn key(bits: u32, a: u32, b: u32) -> u64 {
        u64::from(a.min(b)) << bits | u64::from(a.max(b))
    }

    /// Adds the pairs within `rows`, unless that makes more than `budget`.
    fn add(&mut self, rows: &Rows, simd: SimdLevel, budget: usize) -> ControlFlow<()> {
        let Self { keys, bits, .. } = self;
        let bits = *bits;
        rows.pairs(simd, &mut |firsts, seconds| {
            keys.extend(firsts.iter().zip(seconds).map(|(&a, &b)| Self::key(bits, a, b)));
            if keys.len() > budget { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })
    }

    fn sorted(&mut self) -> impl DoubleEndedIterator<Item = Pair> {
        let bits = self.bits;
        self.scratch.radix.sort(&mut self.keys, 0..2 * bits);
        self.keys.iter().map(move |key| Pair(key >> bits << 32 | key & ((1 << bits) - 1)))
    }
}

#[derive(Debug)]
pub(crate) struct PairFinder {
    pub simd: SimdLevel,
    mode: Mode,
    pairs: Vec<Pair>,
    /// By slot.
    fat: Vec<Aabb>,
    fat_pairs: Vec<Pair>,
    /// The fat rectangles while they are in use, and otherwise all the bounds.
    rows: Rows,
    loose: Vec<u32>,
    loose_rows: Rows,
    sorter: Sorter,
}

impl PairFinder {
    pub fn new() -> Self {
        Self {
            simd: SimdLevel::default(),
            mode: Mode::Sweep(0),
            pairs: Vec::new(),
            fat: Vec::new(),
            fat_pairs: Vec::new(),
            rows: Rows::default(),
            loose: Vec::new(),
            loose_rows: Rows::default(),
            sorter: Sorter::default(),
        }
    }

    /// Forgets all that it knew of the bodies.
    pub fn reset(&mut self) {
        self.mode = Mode::Sweep(0);
        self.pairs.clear();
    }

    pub fn pairs(&self) -> &[Pair] {
        &self.pairs
    }

    pub fn scratch(&mut self) -> &mut RowsScratch {
        &mut self.sorter.scratch
    }

    /// Brings the list up to date. `changed` must name every slot whose bounds are new. Gives up, and answers false,
    /// exactly when more than `budget` pairs meet.
    pub fn update(&mut self, bounds: &[Aabb], changed: impl Iterator<Item = u32>, budget: usize) -> bool {
        if matches!(self.mode, Mode::Rebuild) {
            self.mode = self.rebuild(bounds, budget);
        } else if matches!(self.mode, Mode::Cached { .. }) {
            self.find_loose(bounds, changed);
        }
        if let Mode::Cached { life, fast, debt } = self.mode {
            if self.loose.len() * LOOKUP_COST <= bounds.len() && self.retest(bounds, budget).is_continue() {
                let debt = debt + self.loose.len().saturating_sub(fast);
                self.mode = Mode::Cached { life: life.saturating_sub(1), fast, debt };
                if life == 1 || debt * LOOKUP_COST > bounds.len() {
                    self.plan_rebuild(bounds);
                }
                return true;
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

    /// For when [`update`](Self::update) gave up: lists the `known` pairs, and the first `budget` that `wanted` accepts.
    /// Answers whether those were all.
    pub fn update_crowd(
        &mut self,
        slots: usize,
        known: &[Pair],
        budget: usize,
        wanted: impl Fn(u32, u32) -> bool,
    ) -> bool {
        self.sorter.start(slots);
        let (keys, bits) = (&mut self.sorter.keys, self.sorter.bits);
        let mut effort = budget * CROWD_EFFORT;
        let sweep = self.rows.pairs(self.simd, &mut |firsts, seconds| {
            firsts.iter().zip(seconds).try_for_each(|(&a, &b)| {
                effort -= 1;
                if wanted(a, b) {
                    keys.push(Sorter::key(bits, a, b));
                }
                if effort == 0 || keys.len() > budget { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })
        });
        self.pairs.clear();
        self.pairs.extend_from_slice(known);
        merge_into(&mut self.pairs, &mut self.sorter);
        sweep.is_continue()
    }

    fn sweep(&mut self, bounds: &[Aabb], budget: usize) -> bool {
        self.rows.build(bounds, 0..bounds.len() as u32, &mut self.sorter.scratch);
        self.sorter.start(bounds.len());
        self.pairs.clear();
        let complete = self.sorter.add(&self.rows, self.simd, budget).is_continue();
        if complete {
            self.pairs.extend(self.sorter.sorted());
        }
        complete
    }

    fn plan_rebuild(&mut self, bounds: &[Aabb]) {
        set_len(&mut self.fat, bounds.len());
        self.fat.copy_from_slice(bounds);
        self.mode = Mode::Rebuild;
    }

    fn rebuild(&mut self, bounds: &[Aabb], budget: usize) -> Mode {
        self.fat.resize(bounds.len(), Aabb::EMPTY);
        let Some((life, size, movers)) = plan(&self.fat, bounds) else { return Mode::Sweep(PATIENCE) };
        self.loose.clear();
        for (slot, (fat, now)) in (0..).zip(self.fat.iter_mut().zip(bounds)) {
            let margin = speed(fat, now) * life as f32 + Vec2::new(size, size) * 0.02;
            *fat = now.grown(margin);
            if margin.x + margin.y > 8.0 * size {
                *fat = Aabb::EMPTY;
                self.loose.push(slot);
            }
        }
        self.rows.build(&self.fat, 0..bounds.len() as u32, &mut self.sorter.scratch);
        self.sorter.start(bounds.len());
        if self.loose.len() * LOOKUP_COST > bounds.len() || self.sorter.add(&self.rows, self.simd, budget).is_break() {
            return Mode::Sweep(PATIENCE);
        }
        self.fat_pairs.clear();
        self.fat_pairs.extend(self.sorter.sorted());
        // A few movers are cheaper to let loose than to rebuild for on time.
        let on_time = movers * LOOKUP_COST * life as usize > bounds.len();
        Mode::Cached { life: if on_time { life + 1 } else { 0 }, fast: self.loose.len(), debt: 0 }
    }

    fn find_loose(&mut self, bounds: &[Aabb], changed: impl Iterator<Item = u32>) {
        self.fat.resize(bounds.len(), Aabb::EMPTY);
        let (fat, before) = (&self.fat[..bounds.len()], self.loose.len());
        self.loose.extend(changed.filter(|&slot| !fat[slot as usize].holds(&bounds[slot as usize])));
        if self.loose.len() > before {
            self.loose.sort_unstable();
            self.loose.dedup();
        }
    }

    fn retest(&mut self, bounds: &[Aabb], budget: usize) -> ControlFlow<()> {
        set_len(&mut self.pairs, self.fat_pairs.len() + 1);
        let mut count = 0;
        for &pair in &self.fat_pairs {
            let (a, b) = pair.slots();
            self.pairs[count] = pair;
            count += usize::from(bounds[a as usize].meets(&bounds[b as usize]));
        }
        self.pairs.truncate(count);
        if self.loose.is_empty() {
            return ControlFlow::Continue(());
        }

        self.loose_rows.build(bounds, self.loose.iter().copied(), &mut self.sorter.scratch);
        self.sorter.start(bounds.len());
        self.sorter.add(&self.loose_rows, self.simd, budget)?;
        let (keys, bits) = (&mut self.sorter.keys, self.sorter.bits);
        for &slot in &self.loose {
            let own = &bounds[slot as usize];
            self.rows.visit(own, |other| {
                if other != slot && bounds[other as usize].meets(own) {
                    keys.push(Sorter::key(bits, slot, other));
                }
            });
            if count + keys.len() > budget {
                return ControlFlow::Break(());
            }
        }
        merge_into(&mut self.pairs, &mut self.sorter);
        ControlFlow::Continue(())
    }

    pub fn memory(&self) -> usize {
        let lists = bytes(&self.pairs) + bytes(&self.fat) + bytes(&self.fat_pairs) + bytes(&self.loose);
        lists + self.rows.memory() + self.loose_rows.memory() + bytes(&self.sorter.keys) + self.sorter.scratch.memory()
    }
}

/// How far a rectangle's edges went along each axis. Zero for one that has just come or gone.
#[inline]
fn speed(before: &Aabb, now: &Aabb) -> Vec2 {
    let (min, max) = (now.min - before.min, now.max - before.max);
    let larger = |a: f32, b: f32| if a.abs() > b.abs() { a.abs() } else { b.abs() };
    let speed = Vec2::new(larger(min.x, max.x), larger(min.y, max.y));
    if speed.x.is_finite() { speed } else { Vec2::ZERO }
}

/// From a sample of the bodies: how many steps fat rectangles should last, the usual size, and how many bodies move.
fn plan(before: &[Aabb], now: &[Aabb]) -> Option<(u32, f32, usize)> {
    // An odd stride, since games like to add bodies in twos and fours.
    let stride = (now.len() / 512) | 1;
    let sample = || before.iter().zip(now).step_by(stride).filter(|(_, now)| !now.is_empty());
    let count = sample().count().max(1) as f32;
    let size = sample().map(|(_, now)| now.size().x + now.size().y).sum::<f32>() / (2.0 * count);
    let speeds = || sample().map(|(before, now)| speed(before, now)).map(|speed| (speed.x + speed.y) * 0.5);
    let usual_speed = speeds().map(|speed| speed.min(size * 0.5)).sum::<f32>() / count;
    let life = ((MARGIN * size / usual_speed) as u32).min(MAX_LIFE);
    (life >= MIN_LIFE).then(|| (life, size, speeds().filter(|&speed| speed > 0.0).count() * stride))
}

/// Merges the sorter's pairs into a sorted list, from the back so that it needs no other room, and drops repeats.
fn merge_into(pairs: &mut Vec<Pair>, sorter: &mut Sorter) {
    let (mut own, mut free) = (pairs.len(), pairs.len() + sorter.keys.len());
    set_len(pairs, free);
    for pair in sorter.sorted().rev() {
        while own > 0 && pairs[own - 1] >= pair {
            (own, free) = (own - 1, free - 1);
            pairs[free] = pairs[own];
        }
        if pairs.get(free) != Some(&pair) {
            free -= 1;
            pairs[free] = pair;
        }
    }
    pairs.drain(own..free);
}
