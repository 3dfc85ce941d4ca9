//! Rectangles filed in horizontal rows, each row sorted from left to right.
//!
//! Unlike a grid, rows cost nothing for empty space and do not mind crowds or mixed sizes.

use alloc::vec::Vec;
use core::ops::Range;

use super::radix::Radix;
use crate::math::{Aabb, Vec2};
use crate::profile::bytes;

/// How many entries the sweep tests at once. The arrays are padded by as many.
pub(super) const LANES: usize = 8;
/// Set in the id of each copy of a rectangle below its first row.
pub(super) const COPY: u32 = 1 << 31;
/// A row's height, in average rectangles. Lower rows hold more copies, and higher ones more strangers.
const ROW_HEIGHT: f32 = 4.0;

#[derive(Debug, Default)]
pub(crate) struct Rows {
    top: f32,
    rows_per_unit: f32,
    /// Rows are sorted only roughly: no entry starts further left than this of one before it.
    pub(super) disorder: f32,
    /// Where each row ends in the arrays below.
    ends: Vec<u32>,
    pub(super) left: Vec<f32>,
    pub(super) right: Vec<f32>,
    pub(super) upper: Vec<f32>,
    pub(super) lower: Vec<f32>,
    pub(super) ids: Vec<u32>,
    /// The furthest right of this entry and those before it in its row. It never falls, so it can be searched.
    reach: Vec<f32>,
}

/// Memory that building uses and can keep for the next time.
#[derive(Debug, Default)]
pub(crate) struct RowsScratch {
    keys: Vec<u64>,
    pub(super) radix: Radix,
}

impl RowsScratch {
    pub fn memory(&self) -> usize {
        bytes(&self.keys) + self.radix.memory()
    }
}

/// Sets a buffer's length. It grows by an eighth more than it must, so that a wavering length soon stops allocating.
pub(super) fn set_len<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) {
    if len > buffer.capacity() {
        buffer.reserve_exact(len + len / 8 + 64 - buffer.len());
    }
    buffer.resize(len, T::default());
}

impl Rows {
    /// Files `bounds[id]` for each id, in rising order. Empty rectangles are left out.
    pub fn build(&mut self, bounds: &[Aabb], ids: impl Iterator<Item = u32>, scratch: &mut RowsScratch) {
        let RowsScratch { keys, radix } = scratch;
        let (mut all, mut sizes) = (Aabb::EMPTY, Vec2::ZERO);
        keys.clear();
        keys.extend(ids.filter(|&id| !bounds[id as usize].is_empty()).map(|id| {
            all = all.union(&bounds[id as usize]);
            sizes += bounds[id as usize].size();
            u64::from(id)
        }));
        self.ends.clear();
        if keys.is_empty() {
            return;
        }
        let (count, span) = (keys.len() as f32, all.size());
        let column_width = (sizes.x / count * 0.25).max(span.x / (count * 64.0).min(4e6)).max(1e-9);
        let row_height = (sizes.y / count * ROW_HEIGHT).max(span.y / count).max(1e-9);
        (self.top, self.rows_per_unit) = (all.min.y, 1.0 / row_height);
        self.disorder = column_width * 1.01 + all.min.wide().longest().max(all.max.wide().longest()) as f32 * 1e-6;

        // Each row's count is kept as its difference from the row above, so that a tall rectangle costs no more.
        let row_count = self.row(all.max.y) + 1;
        set_len(&mut self.ends, row_count + 1);
        let columns_per_unit = 1.0 / column_width;
        let column = |x: f32| ((x - all.min.x) * columns_per_unit) as u32;
        for key in keys.iter_mut() {
            let area = &bounds[*key as usize];
            *key |= u64::from(column(area.min.x)) << 32;
            let (first, last) = (self.row(area.min.y), self.row(area.max.y));
            self.ends[first] = self.ends[first].wrapping_add(1);
            self.ends[last + 1] = self.ends[last + 1].wrapping_sub(1);
        }
        radix.sort(keys, 32..64 - column(all.max.x).leading_zeros());
        self.ends.pop();
        let (mut in_row, mut total) = (0u32, 0);
        for end in &mut self.ends {
            in_row = in_row.wrapping_add(core::mem::replace(end, total));
            total += in_row;
        }
        self.fill(bounds, keys, total as usize);
    }

    /// Files the sorted keys. Each row's entry in `ends` starts as its start.
    fn fill(&mut self, bounds: &[Aabb], keys: &[u64], total: usize) {
        set_len(&mut self.ids, total + LANES);
        for &key in keys {
            let area = &bounds[key as u32 as usize];
            let mut id = key as u32;
            let rows = self.row(area.min.y)..self.row(area.max.y) + 1;
            for end in &mut self.ends[rows] {
                self.ids[*end as usize] = id;
                (*end, id) = (*end + 1, id | COPY);
            }
        }
        for edges in [&mut self.left, &mut self.right, &mut self.upper, &mut self.lower, &mut self.reach] {
            set_len(edges, total + LANES);
        }
        let (ids, reach) = (&self.ids[..total], &mut self.reach[..total]);
        let (left, right) = (&mut self.left[..total], &mut self.right[..total]);
        let (upper, lower) = (&mut self.upper[..total], &mut self.lower[..total]);
        let mut start = 0;
        for &end in &self.ends {
            let mut furthest = f32::NEG_INFINITY;
            for entry in start..(end as usize).min(total) {
                let Aabb { min, max } = bounds[(ids[entry] & !COPY) as usize];
                furthest = if max.x > furthest { max.x } else { furthest };
                (left[entry], right[entry], upper[entry], lower[entry], reach[entry]) =
                    (min.x, max.x, min.y, max.y, furthest);
            }
            start = end as usize;
        }
    }

    #[inline]
    pub fn row_height(&self) -> f32 {
        1.0 / self.rows_per_unit
    }

    #[inline]
    fn row(&self, y: f32) -> usize {
        ((y - self.top) * self.rows_per_unit) as u32 as usize
    }

    #[inline]
    fn entries(&self, row: usize) -> Range<usize> {
        row.checked_sub(1).map_or(0, |above| self.ends[above] as usize)..self.ends[row] as usize
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.ends.len()).map(|row| self.entries(row))
    }

    /// Visits the id of each rectangle that meets `area`, once.
    #[inline]
    pub fn visit(&self, area: &Aabb, mut visit: impl FnMut(u32)) {
        let first = self.row(area.min.y);
        for row in first..(self.row(area.max.y) + 1).min(self.ends.len()) {
            let entries = self.entries(row);
            let start = entries.start + self.reach[entries.clone()].partition_point(|&reach| reach < area.min.x);
            // A copy was reported from the row above, unless the area starts in this one.
            let seen = if row == first { 0 } else { COPY };
            for entry in (start..entries.end).take_while(|&entry| self.left[entry] <= area.max.x + self.disorder) {
                let bounds = Aabb::new([self.left[entry], self.upper[entry]], [self.right[entry], self.lower[entry]]);
                if bounds.meets(area) & (self.ids[entry] & seen == 0) {
                    visit(self.ids[entry] & !COPY);
                }
            }
        }
    }

    pub fn memory(&self) -> usize {
        bytes(&self.ends) + bytes(&self.ids) + 5 * bytes(&self.left)
    }
}
