//! Finds bodies by area: all of them for queries, and the solid ones for moves.

use alloc::vec::Vec;

use crate::broad::lanes::{LANES, meet, meeting, ones};
use crate::broad::{Rows, RowsScratch};
use crate::buffer::bytes;
use crate::lazy::{FEW, LazyIndex};
use crate::math::{Aabb, Vec2};

/// Building the index costs about this many scans of all the bodies.
const SCANS_PER_BUILD: u32 = 16;
/// The margin that bodies are filed with, as a share of the average body.
const MARGIN: f32 = 0.5;
/// How many bodies a search gathers before it visits them.
const BATCH: usize = 16;

/// The bodies' bounds with a margin, so that a body that moves a little need not be filed again.
#[derive(Debug)]
struct Filed {
    rows: Rows,
    /// By slot.
    fat: Vec<Aabb>,
    /// How many bodies may stray before they are all filed again.
    most_strays: usize,
}

impl Filed {
    fn new(bounds: &[Aabb], slots: impl ExactSizeIterator<Item = u32> + Clone) -> Self {
        let sample = slots.clone().step_by((slots.len() / 64) | 1).map(|slot| bounds[slot as usize]);
        let sample = sample.filter(|bounds| !bounds.is_empty());
        let sizes = sample.clone().fold(Vec2::ZERO, |sum, bounds| sum + bounds.size());
        let margin = sizes * (MARGIN / sample.count().max(1) as f32);
        let mut fat = alloc::vec![Aabb::EMPTY; bounds.len()];
        slots.clone().for_each(|slot| fat[slot as usize] = bounds[slot as usize].grown(margin));
        // The square root balances scanning the strays against building again.
        let (mut rows, most_strays) = (Rows::default(), 4 * slots.len().isqrt());
        rows.build(&fat, slots, &mut RowsScratch::default());
        Self { rows, fat, most_strays }
    }
}

/// The bounds of the slots that have left their place in the rows, in blocks that are tested at once.
#[derive(Debug, Default)]
struct Strays {
    slots: Vec<u32>,
    /// The bits of the left, upper, right and lower edges.
    blocks: Vec<[[u32; LANES]; 4]>,
    /// By slot: one more than its place among the strays, or zero.
    places: Vec<u16>,
}

impl Strays {
    #[inline]
    fn place_of(&self, slot: u32) -> Option<usize> {
        usize::from(*self.places.get(slot as usize)?).checked_sub(1)
    }

    fn set(&mut self, slot: u32, bounds: &Aabb) {
        let place = self.place_of(slot).unwrap_or_else(|| self.add(slot));
        self.write(place, bounds);
    }

    fn add(&mut self, slot: u32) -> usize {
        if self.slots.len().is_multiple_of(LANES) {
            self.blocks.push(edges(&Aabb::EMPTY).map(|edge| [edge; LANES]));
        }
        self.slots.push(slot);
        self.places.resize(self.places.len().max(slot as usize + 1), 0);
        debug_assert!(self.slots.len() <= u16::MAX.into(), "strays are limited to a few square roots of the slots");
        self.places[slot as usize] = self.slots.len() as u16;
        self.slots.len() - 1
    }

    fn clear(&mut self) {
        self.slots.drain(..).for_each(|slot| self.places[slot as usize] = 0);
        self.blocks.clear();
    }

    fn write(&mut self, place: usize, bounds: &Aabb) {
        for (lanes, edge) in self.blocks[place / LANES].iter_mut().zip(edges(bounds)) {
            lanes[place % LANES] = edge;
        }
    }

    #[inline]
    fn visit(&self, area: &Aabb, mut visit: impl FnMut(u32)) {
        for ([left, upper, right, lower], slots) in self.blocks.iter().zip(self.slots.chunks(LANES)) {
            ones(meeting([left, upper, right, lower], area))
                .filter_map(|lane| slots.get(lane))
                .for_each(|&slot| visit(slot));
        }
    }
}

fn edges(area: &Aabb) -> [u32; 4] {
    [area.min.x, area.min.y, area.max.x, area.max.y].map(f32::to_bits)
}

/// An index that only queries pay for.
#[derive(Debug, Default)]
pub(super) struct QueryIndex {
    filed: LazyIndex<Filed>,
    strays: Strays,
}

impl QueryIndex {
    /// Notes a slot's new bounds.
    #[inline]
    pub fn touch(&mut self, slot: u32, bounds: &Aabb) {
        let Some(filed) = self.filed.get() else { return };
        if self.strays.place_of(slot).is_some() || filed.fat.get(slot as usize).is_none_or(|fat| !fat.holds(bounds)) {
            self.misfile(slot, bounds);
        }
    }

    /// From now on the slot is found by these bounds, and not by its place in the rows.
    #[cold]
    fn misfile(&mut self, slot: u32, bounds: &Aabb) {
        match self.filed.get() {
            Some(filed) if self.strays.slots.len() < filed.most_strays => self.strays.set(slot, bounds),
            _ => self.forget(),
        }
    }

    pub fn forget(&mut self) {
        self.strays.clear();
        self.filed.forget();
    }

    #[inline]
    pub fn is_built(&self) -> bool {
        self.filed.get().is_some()
    }

    #[inline]
    pub fn grain(&self) -> Option<f64> {
        self.filed.get().map(|filed| filed.rows.grain())
    }

    pub fn forget_scans(&mut self) {
        self.filed.forget_scans();
    }

    /// Visits each of `slots` whose bounds meet `area`, once, in no fixed order.
    pub fn visit(
        &self,
        bounds: &[Aabb],
        slots: impl ExactSizeIterator<Item = u32> + Clone,
        area: &Aabb,
        mut visit: impl FnMut(u32),
    ) {
        let meets = |&slot: &u32| meet(&bounds[slot as usize], area);
        let Some(filed) = self.filed.for_search(slots.len(), SCANS_PER_BUILD, || Filed::new(bounds, slots.clone()))
        else {
            return slots.filter(meets).for_each(visit);
        };
        // Whether one that is near really meets the area would often be guessed wrongly, so they are sifted in batches.
        let (mut found, mut count) = ([0; BATCH], 0);
        filed.rows.visit(area, |slot| {
            found[count % BATCH] = slot;
            count += usize::from(meets(&slot) & self.strays.place_of(slot).is_none());
            if count == BATCH {
                found.into_iter().for_each(&mut visit);
                count = 0;
            }
        });
        found[..count].iter().for_each(|&slot| visit(slot));
        self.strays.visit(area, |slot| {
            // A body that moved has shrunk since, from its path to its place.
            if meets(&slot) {
                visit(slot);
            }
        });
    }

    pub fn memory(&self) -> usize {
        let Strays { slots, blocks, places } = &self.strays;
        let filed = self.filed.get().map_or(0, |filed| filed.rows.memory() + bytes(&filed.fat));
        filed + bytes(slots) + bytes(blocks) + bytes(places)
    }
}

/// Some solid bodies. A step indexes them in memory that it keeps; after a change, queries make an index of their own.
#[derive(Debug, Default)]
pub(super) struct SolidIndex {
    /// In order.
    slots: Vec<u32>,
    rows: Rows,
    /// Whether the rows have every solid where it is.
    fresh: bool,
    for_queries: QueryIndex,
}

impl SolidIndex {
    /// Adds a slot with these bounds, or takes it away.
    pub fn set_member(&mut self, slot: u32, is_member: bool, bounds: &Aabb) {
        match (self.slots.binary_search(&slot), is_member) {
            (Err(place), true) => self.slots.insert(place, slot),
            (Ok(place), false) => _ = self.slots.remove(place),
            _ => return,
        }
        self.fresh = false;
        self.for_queries.misfile(slot, if is_member { bounds } else { &Aabb::EMPTY });
    }

    /// Notes a solid's new bounds.
    #[inline]
    pub fn touch(&mut self, slot: u32, bounds: &Aabb) {
        self.fresh = false;
        if self.for_queries.is_built() && self.slots.binary_search(&slot).is_ok() {
            self.for_queries.touch(slot, bounds);
        }
    }

    /// For when any of them may have new bounds.
    pub fn forget(&mut self) {
        self.fresh = false;
        self.for_queries.forget();
        self.for_queries.forget_scans();
    }

    pub fn refresh(&mut self, bounds: &[Aabb], scratch: &mut RowsScratch) {
        if !self.fresh && self.slots.len() > FEW {
            self.forget();
            self.rows.build(bounds, self.slots.iter().copied(), scratch);
            self.fresh = true;
        }
    }

    /// Visits each solid whose bounds meet `area`, once, in no fixed order.
    #[inline]
    pub fn visit(&self, bounds: &[Aabb], area: &Aabb, visit: impl FnMut(u32)) {
        if self.fresh {
            self.rows.visit(area, visit);
        } else if self.slots.len() <= FEW {
            self.slots.iter().copied().filter(|&slot| bounds[slot as usize].meets(area)).for_each(visit);
        } else {
            self.for_queries.visit(bounds, self.slots.iter().copied(), area, visit);
        }
    }

    pub fn memory(&self) -> usize {
        bytes(&self.slots) + self.rows.memory() + self.for_queries.memory()
    }
}
