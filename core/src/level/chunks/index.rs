//! Finds chunks by their bounds, at a cost that does not depend on how many there are elsewhere.
//!
//! It is a hierarchical grid: each chunk is listed in the up to four cells that it meets, in the finest tier whose cells
//! are no smaller than it.

use alloc::vec::Vec;

use super::page::places;
use super::sparse::{Span, SparseGrid};
use crate::level::{Beam, Chunk};
use crate::math::{Aabb, DVec, floor};

/// The side of the finest tier's cells, which keeps their numbers within 32 bits, and how much coarser each next is.
const FINEST: f64 = 1.0 / 64.0;
const COARSER: f64 = 4.0;

#[derive(Debug, Default)]
pub(super) struct ChunkIndex {
    /// Those that list anything, finest first.
    tiers: Vec<Tier>,
}

#[derive(Debug)]
struct Tier {
    cell_size: f64,
    cells_per_unit: f64,
    cells: SparseGrid<Vec<(Aabb, Chunk)>>,
}

impl Tier {
    #[inline]
    fn span(&self, area: &Aabb) -> Span {
        const FARTHEST: f64 = (1 << 30) as f64;
        let cell = |along: f32| floor((f64::from(along) * self.cells_per_unit).clamp(-FARTHEST, FARTHEST)) as i32;
        [area.min, area.max].map(|corner| [cell(corner.x), cell(corner.y)])
    }

    #[inline]
    fn visit<'a>(&'a self, area: &Aabb, mut visit: impl FnMut(&Aabb, &'a Chunk)) {
        let span = self.span(area);
        self.cells.visit(span, |cell, listed| {
            for (bounds, chunk) in listed.iter().filter(|(bounds, _)| bounds.meets(area)) {
                // Of the cells that list a chunk, only the top-left one within the area reports it.
                let is_first = |axis: usize| cell[axis] == span[0][axis] || cell[axis] == self.span(bounds)[0][axis];
                if is_first(0) && is_first(1) {
                    visit(bounds, chunk);
                }
            }
        });
    }
}

impl ChunkIndex {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.tiers.is_empty()
    }

    /// The side of the finest cells in use.
    #[inline]
    pub fn grain(&self) -> f64 {
        self.tiers.first().map_or(f64::INFINITY, |tier| tier.cell_size)
    }

    /// The place of the tier for these bounds, which is made if need be.
    fn tier_for(&mut self, bounds: &Aabb) -> usize {
        let mut cell_size = FINEST;
        while cell_size < bounds.size().wide().longest() {
            cell_size *= COARSER;
        }
        let place = self.tiers.partition_point(|tier| tier.cell_size < cell_size);
        if self.tiers.get(place).is_none_or(|tier| tier.cell_size != cell_size) {
            self.tiers.insert(place, Tier { cell_size, cells_per_unit: 1.0 / cell_size, cells: SparseGrid::default() });
        }
        place
    }

    pub fn insert(&mut self, bounds: Aabb, chunk: &Chunk) {
        let place = self.tier_for(&bounds);
        let tier = &mut self.tiers[place];
        for cell in places(tier.span(&bounds)) {
            match tier.cells.get_mut(cell) {
                Some(listed) => listed.push((bounds, chunk.clone())),
                None => tier.cells.insert(cell, alloc::vec![(bounds, chunk.clone())]),
            }
        }
    }

    /// `bounds` are those that it was inserted with.
    pub fn remove(&mut self, bounds: Aabb, chunk: &Chunk) {
        let place = self.tier_for(&bounds);
        let tier = &mut self.tiers[place];
        for cell in places(tier.span(&bounds)) {
            let listed = tier.cells.get_mut(cell).expect("the chunk was inserted");
            listed.retain(|(_, other)| !other.is(chunk));
            if listed.is_empty() {
                tier.cells.remove(cell);
            }
        }
        if tier.cells.is_empty() {
            self.tiers.remove(place);
        }
    }

    /// Visits each chunk whose bounds meet `area`, once, in no fixed order.
    #[inline]
    pub fn visit<'a>(&'a self, area: &Aabb, mut visit: impl FnMut(&'a Chunk)) {
        self.tiers.iter().for_each(|tier| tier.visit(area, |_, chunk| visit(chunk)));
    }

    /// Visits each chunk near a ray once, with the fraction at which the ray comes to it. `visit` answers with the
    /// fraction that is still of interest, which starts as `wanted`.
    pub fn visit_along<'a>(
        &'a self,
        (from, by, touch): (DVec, DVec, f64),
        mut wanted: f64,
        mut visit: impl FnMut(&'a Chunk, f64) -> f64,
    ) {
        let (beam, margin) = (Beam::new(from, by, touch), DVec::splat(Beam::margin(by, touch)));
        for tier in &self.tiers {
            let legs = (by.longest() / tier.cell_size).min(tier.cells.len() as f64) as u32 + 1;
            // With more legs than cells in use, it is quicker to look at them all.
            let legs = if legs as usize > tier.cells.len() { 1 } else { legs };
            let mut last_area = Aabb::EMPTY;
            for leg in 0..legs {
                let [start, end] = [leg, leg + 1].map(|leg| f64::from(leg) / f64::from(legs));
                if start > wanted {
                    break;
                }
                let (start, end) = (from + by * start, from + by * end);
                let area = Aabb::rounded(start.min(end) - margin, start.max(end) + margin);
                tier.visit(&area, |bounds, chunk| {
                    if !bounds.meets(&last_area)
                        && let Some(time) = beam.reaches(bounds, wanted)
                    {
                        wanted = visit(chunk, time);
                    }
                });
                last_area = area;
            }
        }
    }

    pub fn memory(&self) -> usize {
        let lists = |tier: &Tier| tier.cells.values().map(crate::buffer::bytes).sum::<usize>();
        self.tiers.iter().map(|tier| tier.cells.memory() + lists(tier)).sum()
    }
}
