//! Finds bodies by area: all of them for queries, and the solid ones for moves.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicU32, Ordering};

use once_cell::race::OnceBox;

use super::Marks;
use crate::broad::lanes::{LANES, meet, meeting, ones};
use crate::broad::{Rows, RowsScratch};
use crate::buffer::bytes;
use crate::math::{Aabb, Vec2};

/// Up to this many bodies, looking at each is quicker than any index.
const FEW: usize = 16;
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
}

impl Filed {
    fn new(bounds: &[Aabb]) -> Self {
        let sample = || bounds.iter().step_by((bounds.len() / 64) | 1).filter(|bounds| !bounds.is_empty());
        let margin =
            sample().fold(Vec2::ZERO, |sum, bounds| sum + bounds.size()) * (MARGIN / sample().count().max(1) as f32);
        let fat: Vec<Aabb> = bounds.iter().map(|bounds| bounds.grown(margin)).collect();
        let mut rows = Rows::default();
        rows.build(&fat, 0..fat.len() as u32, &mut RowsScratch::default());
        Self { rows, fat }
    }
}

/// The bounds of the slots that have left their place in the rows, in blocks that are tested at once.
#[derive(Debug, Default)]
struct Strays {
    slots: Vec<u32>,
    /// The bits of the left, upper, right and lower edges.
    blocks: Vec<[[u32; LANES]; 4]>,
}

impl Strays {
    fn add(&mut self, slot: u32, bounds: &Aabb) {
        if self.slots.len().is_multiple_of(LANES) {
            self.blocks.push(edges(&Aabb::EMPTY).map(|edge| [edge; LANES]));
        }
        self.slots.push(slot);
        self.write(self.slots.len() - 1, bounds);
    }

    fn update(&mut self, slot: u32, bounds: &Aabb) {
        if let Some(place) = self.slots.iter().rposition(|&stray| stray == slot) {
            self.write(place, bounds);
        }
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

/// An index that only queries pay for: they build it once they have scanned enough to wish that they had it.
#[derive(Debug, Default)]
pub(super) struct QueryIndex {
    filed: OnceBox<Filed>,
    strays: Strays,
    scans: AtomicU32,
}

impl QueryIndex {
    /// Notes a slot's new bounds.
    #[inline]
    pub fn touch(&mut self, slot: u32, bounds: &Aabb, marks: &mut [Marks]) {
        let Some(filed) = self.filed.get() else { return };
        if marks[slot as usize].any(Marks::MISFILED) {
            self.strays.update(slot, bounds);
        } else if filed.fat.get(slot as usize).is_none_or(|fat| !fat.holds(bounds)) {
            self.misfile(slot, bounds, marks);
        }
    }

    #[cold]
    fn misfile(&mut self, slot: u32, bounds: &Aabb, marks: &mut [Marks]) {
        marks[slot as usize].set(Marks::MISFILED, true);
        self.strays.add(slot, bounds);
        // The square root balances scanning this list against building again.
        if self.strays.slots.len() > 4 * marks.len().isqrt() {
            self.forget(marks);
        }
    }

    pub fn forget(&mut self, marks: &mut [Marks]) {
        self.strays.slots.drain(..).for_each(|slot| marks[slot as usize].set(Marks::MISFILED, false));
        self.strays.blocks.clear();
        self.filed = OnceBox::new();
    }

    #[inline]
    pub fn is_built(&self) -> bool {
        self.filed.get().is_some()
    }

    #[inline]
    pub fn grain(&self) -> Option<f64> {
        self.filed.get().map(|filed| 2.0 * f64::from(filed.rows.row_height()))
    }

    pub fn forget_scans(&mut self) {
        *self.scans.get_mut() = 0;
    }

    /// Visits each slot whose bounds meet `area`, once, in no fixed order.
    pub fn visit(&self, bounds: &[Aabb], marks: &[Marks], area: &Aabb, mut visit: impl FnMut(u32)) {
        let slots = 0..bounds.len() as u32;
        let meets = |&slot: &u32| meet(&bounds[slot as usize], area);
        if !self.is_built() && (bounds.len() <= FEW || self.scans.fetch_add(1, Ordering::Relaxed) < SCANS_PER_BUILD) {
            return slots.filter(meets).for_each(visit);
        }
        // Whether one that is near really meets the area would often be guessed wrongly, so they are sifted in batches.
        let (mut found, mut count) = ([0; BATCH], 0);
        self.filed.get_or_init(|| Box::new(Filed::new(bounds))).rows.visit(area, |slot| {
            found[count % BATCH] = slot;
            count += usize::from(meets(&slot) & !marks[slot as usize].any(Marks::MISFILED));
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
        self.filed.get().map_or(0, |filed| filed.rows.memory() + bytes(&filed.fat))
            + bytes(&self.strays.slots)
            + bytes(&self.strays.blocks)
    }
}

/// The solid bodies. A step indexes them in memory that it keeps; between steps a change falls back on the list.
#[derive(Debug, Default)]
pub(super) struct SolidIndex {
    slots: Vec<u32>,
    rows: Rows,
    fresh: bool,
}

impl SolidIndex {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    pub fn insert(&mut self, slot: u32) {
        self.slots.insert(self.slots.partition_point(|&other| other < slot), slot);
        self.touch();
    }

    pub fn remove(&mut self, slot: u32) {
        self.slots.remove(self.slots.partition_point(|&other| other < slot));
        self.touch();
    }

    #[inline]
    pub fn touch(&mut self) {
        self.fresh = false;
    }

    pub fn refresh(&mut self, bounds: &[Aabb], scratch: &mut RowsScratch) {
        if !self.fresh && self.slots.len() > FEW {
            self.rows.build(bounds, self.slots.iter().copied(), scratch);
            self.fresh = true;
        }
    }

    /// Visits each solid whose bounds meet `area`, once, in no fixed order.
    #[inline]
    pub fn visit(&self, bounds: &[Aabb], area: &Aabb, visit: impl FnMut(u32)) {
        if self.fresh {
            self.rows.visit(area, visit);
        } else {
            self.slots.iter().copied().filter(|&slot| bounds[slot as usize].meets(area)).for_each(visit);
        }
    }

    pub fn memory(&self) -> usize {
        bytes(&self.slots) + self.rows.memory()
    }
}
