//! One row of rectangles, sorted roughly from left to right.
//!
//! A row is a run of words: all the left edges, then the upper, right and lower ones, the ids, and last the *reach* of
//! each block of [`LANES`] entries, which is the furthest right of that block and those before it.

use alloc::vec::Vec;

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, u32x4};

use super::lanes::{LANES, meeting, ones, whole};
use crate::buffer::{bytes, set_len};
use crate::math::Aabb;

/// Set in the id of each copy of a rectangle below its first row.
pub(super) const COPY: u32 = 1 << 31;
/// A row is sorted exactly if its entries share their column with more than this many, on average.
const CROWDED: usize = 32;

/// How many words a row of this many entries takes. At least [`LANES`] follow the ids, so a block can start at any entry.
#[inline]
pub(super) fn words_for(len: usize) -> usize {
    5 * len + len.div_ceil(LANES).max(LANES)
}

#[derive(Clone, Copy)]
pub(super) struct Row<'a> {
    pub len: usize,
    /// No entry starts further left than this of one before it.
    pub disorder: f32,

    pub words: &'a [u32],
}

impl<'a> Row<'a> {
    /// The left, upper, right and lower edges and the ids, each with [`LANES`] more that mean nothing.
    #[inline(always)]
    pub fn fields(&self) -> [&'a [u32]; 5] {
        let field = |rank: usize| &self.words[rank * self.len..][..self.len + LANES];
        [field(0), field(1), field(2), field(3), field(4)]
    }

    #[inline]
    pub fn get(&self, index: usize) -> (Aabb, u32) {
        let edge = |rank: usize| f32::from_bits(self.words[rank * self.len + index]);
        (Aabb::new([edge(0), edge(1)], [edge(2), edge(3)]), self.words[4 * self.len + index])
    }

    /// Visits the id of each entry that meets `area`.
    #[inline]
    pub fn visit(&self, area: &Aabb, mut visit: impl FnMut(u32)) {
        let [left, upper, right, lower, ids] = self.fields();
        let reaches = &self.words[5 * self.len..][..self.len.div_ceil(LANES)];
        let mut next = LANES * reaches.partition_point(|&reach| f32::from_bits(reach) < area.min.x);
        while next < self.len && f32::from_bits(left[next]) <= area.max.x + self.disorder {
            let within = u32::MAX >> (32 - (self.len - next).min(LANES));
            let met = meeting([&left[next..], &upper[next..], &right[next..], &lower[next..]], area);
            ones(met & within).for_each(|lane| visit(ids[next + lane]));
            next += LANES;
        }
    }
}

/// Sorts a row that has been dealt. One row fits in the nearest caches, as the whole world would not.
#[derive(Debug, Default)]
pub(super) struct RowSorter {
    /// The bits of each rectangle's edges, in order.
    areas: Vec<[u32; 4]>,
    ids: Vec<u32>,
    columns: Vec<u32>,
    starts: Vec<u32>,
}

impl RowSorter {
    /// `words` starts with `len` whole rectangles and then their ids. Makes a row of them, and gives its disorder.
    #[inline(always)]
    pub fn sort<S: Simd>(&mut self, simd: S, words: &mut [u32], len: usize) -> f32 {
        if self.ids.len() < len + 2 {
            let room = len + LANES;
            set_len(&mut self.areas, room);
            [&mut self.ids, &mut self.columns, &mut self.starts].into_iter().for_each(|list| set_len(list, room));
        }
        let (edges, rest) = words.split_at_mut(4 * len);
        let (ids, reaches) = rest.split_at_mut(len);
        let disorder = self.order(simd, edges.as_chunks().0, ids);
        ids.copy_from_slice(&self.ids[..len]);

        let (fours, odd) = self.areas[..len].as_chunks::<4>();
        for (rank, four) in fours.iter().enumerate() {
            for (field, lanes) in u32x4::load_four_interleaved(simd, four.as_flattened()).into_iter().enumerate() {
                lanes.store_slice(&mut edges[field * len + 4 * rank..][..4]);
            }
        }
        for (index, area) in (len - odd.len()..).zip(odd) {
            (0..4).for_each(|field| edges[field * len + index] = area[field]);
        }
        let mut furthest = f32x4::splat(simd, f32::NEG_INFINITY);
        for (block, reach) in self.areas[..len].chunks(LANES).zip(reaches) {
            furthest = block.iter().fold(furthest, |furthest, area| furthest.max(numbers(simd, area)));
            *reach = furthest[2].to_bits();
        }
        disorder
    }

    /// Counts the entries into as many columns as there are entries.
    #[inline(always)]
    fn order<S: Simd>(&mut self, simd: S, areas: &[[u32; 4]], ids: &[u32]) -> f32 {
        let len = areas.len();
        let (own_areas, own_ids) = (&mut self.areas[..len], &mut self.ids[..len]);
        if len <= LANES {
            own_areas.copy_from_slice(areas);
            own_ids.copy_from_slice(ids);
            return f32::INFINITY;
        }
        let (mut least, mut most) = (numbers(simd, &areas[0]), numbers(simd, &areas[0]));
        for area in areas {
            (least, most) = (least.min(numbers(simd, area)), most.max(numbers(simd, area)));
        }
        let width = ((most[0] - least[0]) / len as f32).max(1e-9);
        let (columns, starts, per_unit) = (&mut self.columns[..len], &mut self.starts[..len + 2], 1.0 / width);
        starts.fill(0);
        for (column, area) in columns.iter_mut().zip(areas) {
            *column = whole((numbers(simd, area) - least) * per_unit)[0];
            starts[*column as usize] += 1;
        }
        if starts.iter().map(|&count| u64::from(count).pow(2)).sum::<u64>() > (CROWDED * len) as u64 {
            self.order_exactly(areas, ids);
            return 0.0;
        }
        let mut total = 0;
        starts.iter_mut().for_each(|start| total += core::mem::replace(start, total));
        for ((&column, area), &id) in columns.iter().zip(areas).zip(ids) {
            let place = &mut starts[column as usize];
            (own_areas[*place as usize], own_ids[*place as usize]) = (*area, id);
            *place += 1;
        }
        // Rounding can put an entry a little outside its column.
        width * 1.01 + (least[0].abs() + most[0].abs()) * 1e-6
    }

    fn order_exactly(&mut self, areas: &[[u32; 4]], ids: &[u32]) {
        let order = &mut self.columns[..areas.len()];
        (0..).zip(order.iter_mut()).for_each(|(index, place)| *place = index);
        let left = |index: u32| f32::from_bits(areas[index as usize][0]);
        order.sort_unstable_by(|&a, &b| left(a).total_cmp(&left(b)).then(a.cmp(&b)));
        for (place, &index) in order.iter().enumerate() {
            (self.areas[place], self.ids[place]) = (areas[index as usize], ids[index as usize]);
        }
    }

    pub fn memory(&self) -> usize {
        bytes(&self.areas) + bytes(&self.ids) + bytes(&self.columns) + bytes(&self.starts)
    }
}

#[inline(always)]
fn numbers<S: Simd>(simd: S, bits: &[u32; 4]) -> f32x4<S> {
    u32x4::from_slice(simd, bits).bitcast()
}
