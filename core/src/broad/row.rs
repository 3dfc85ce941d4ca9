//! One row of rectangles, sorted roughly from left to right.
//!
//! A row is a run of words: all the left edges, then the upper, right and lower ones, and the ids. Last come two words for
//! each block of [`LANES`] entries: its *reach*, which is the furthest right of them, and how many blocks are left after
//! going back to the nearest that reaches further. A search can so pass over what lies under a wide rectangle.

use alloc::vec::Vec;

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, u32x4};

use super::lanes::{LANES, meeting, ones, top_bits, whole};
use crate::buffer::{bytes, set_len};
use crate::math::Aabb;

/// Set in the id of each copy of a rectangle below its first row. It is the bit that [`top_bits`] reads.
pub(super) const COPY: u32 = 1 << 31;
/// A row is sorted exactly if its entries share their column with more than this many, on average.
const CROWDED: usize = 32;

/// How many words a row of this many entries takes. At least [`LANES`] follow the ids, so a block can start at any entry.
#[inline]
pub(super) fn words_for(len: usize) -> usize {
    5 * len + (2 * len.div_ceil(LANES)).max(LANES)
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

    /// Visits the id of each entry that meets `area`, leaving out the copies unless `copies_too`.
    #[inline]
    pub fn visit(&self, area: &Aabb, copies_too: bool, mut visit: impl FnMut(u32)) {
        let [left, upper, right, lower, ids] = self.fields();
        let count = self.len.div_ceil(LANES);
        let (lefts, reaches) =
            (&left.as_chunks::<LANES>().0[..count], &self.words[5 * self.len..].as_chunks().0[..count]);
        // Nothing can meet the area from a block on that starts too far right. The order is too rough to halve exactly.
        let may_meet = |block: &[u32; LANES]| f32::from_bits(block[0]) <= area.max.x + self.disorder;
        let mut blocks = lefts.partition_point(may_meet);
        blocks += lefts[blocks..].iter().take_while(|block| may_meet(block)).count();
        while let Some(block) = blocks.checked_sub(1) {
            let ([reach, further], start) = (reaches[block], block * LANES);
            if f32::from_bits(reach) < area.min.x {
                blocks = further as usize;
                continue;
            }
            let within = u32::MAX >> (32 - (self.len - start).min(LANES));
            let met = meeting([&left[start..], &upper[start..], &right[start..], &lower[start..]], area);
            let unwanted = if copies_too { 0 } else { top_bits(&ids[start..]) };
            ones(met & within & !unwanted).for_each(|lane| visit(ids[start + lane] & !COPY));
            blocks = block;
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
        let reaches: &mut [[u32; 2]] = reaches.as_chunks_mut().0;
        for (index, block) in self.areas[..len].chunks(LANES).enumerate() {
            let reach = block.iter().map(|area| numbers(simd, area)).fold(numbers(simd, &block[0]), |a, b| a.max(b))[2];
            let mut further = index;
            while further > 0 && f32::from_bits(reaches[further - 1][0]) <= reach {
                further = reaches[further - 1][1] as usize;
            }
            reaches[index] = [reach.to_bits(), further as u32];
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
