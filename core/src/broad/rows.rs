//! Rectangles filed in horizontal rows.
//!
//! Unlike a grid, rows cost nothing for empty space and do not mind crowds or mixed sizes.

use alloc::vec::Vec;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4, u32x4};

use super::lanes::{LANES, edges, whole};
use super::row::{COPY, Row, RowSorter, words_for};
use crate::buffer::{bytes, set_len};
use crate::crew::Crew;
use crate::math::Aabb;

/// A row's height, in average rectangles. Lower rows hold more copies, and higher ones more strangers.
const ROW_HEIGHT: f32 = 5.0;
/// Rows are made high enough to hold this many on average, since each has a cost of its own.
const LEAST_IN_ROW: f32 = 6.0;

/// Where a row is.
#[derive(Clone, Copy, Debug, Default)]
struct Shelf {
    start: u32,
    len: u32,
    disorder: f32,
}

#[derive(Debug, Default)]
pub(crate) struct Rows {
    top: f32,
    bottom: f32,
    rows_per_unit: f32,
    shelves: Vec<Shelf>,
    words: Vec<u32>,
}

/// Memory that building uses and can keep for the next time.
#[derive(Debug, Default)]
pub(crate) struct RowsScratch {
    /// For each row: first how many rectangles start in it and how many have ended above it, and then where its next
    /// rectangle and its next id go.
    cursors: Vec<[u32; 2]>,
    sorters: Vec<RowSorter>,
}

impl RowsScratch {
    pub fn memory(&self) -> usize {
        bytes(&self.cursors) + self.sorters.iter().map(RowSorter::memory).sum::<usize>()
    }
}

impl Rows {
    /// Files `bounds[id]` for each id. Empty rectangles are left out.
    pub fn build(&mut self, bounds: &[Aabb], ids: impl Iterator<Item = u32> + Clone, scratch: &mut RowsScratch) {
        self.build_with(Crew::ALONE, bounds, ids, scratch);
    }

    pub fn build_with(
        &mut self,
        crew: Crew,
        bounds: &[Aabb],
        ids: impl Iterator<Item = u32> + Clone,
        RowsScratch { cursors, sorters }: &mut RowsScratch,
    ) {
        self.shelves.clear();
        let items = ids.map(|id| (&bounds[id as usize], id));
        dispatch!(Level::baseline(), simd => {
            let rows = self.choose_rows(simd, items.clone());
            let items = items.filter(|(area, _)| !area.is_empty());
            self.make_room(simd, items.clone(), rows, cursors);
            self.deal(simd, items, cursors);
        });
        self.sort(crew, sorters);
    }

    /// Gives their number.
    #[inline(always)]
    fn choose_rows<'a, S: Simd>(&mut self, simd: S, items: impl Iterator<Item = (&'a Aabb, u32)>) -> usize {
        let zero = f32x4::splat(simd, 0.0);
        let (mut least, mut most, mut sizes, mut count) = (zero + f32::INFINITY, zero - f32::INFINITY, zero, 0u32);
        for edges in items.map(|(area, _)| edges(simd, area)) {
            (least, most, count) = (least.min(edges), most.max(edges), count + 1);
            sizes += (edges.rotate_elements_left::<2>() - edges).max(zero);
        }
        let (top, bottom) = (least[1], most[3]);
        if top > bottom {
            return 0;
        }
        let height = ((sizes[1] * ROW_HEIGHT).max((bottom - top) * LEAST_IN_ROW) / count as f32).max(1e-9);
        (self.top, self.bottom, self.rows_per_unit) = (top, bottom, 1.0 / height);
        self.row_finder(simd)(most).1 + 1
    }

    #[inline(always)]
    fn make_room<'a, S: Simd>(
        &mut self,
        simd: S,
        items: impl Iterator<Item = (&'a Aabb, u32)>,
        rows: usize,
        cursors: &mut Vec<[u32; 2]>,
    ) {
        cursors.clear();
        set_len(cursors, rows + 1);
        // Counting only where a rectangle starts and ends makes a tall one cost no more.
        let (rows_of, cursors) = (self.row_finder(simd), &mut cursors[..]);
        for (first, last) in items.map(|(area, _)| rows_of(edges(simd, area))) {
            cursors[last + 1][1] += 1;
            cursors[first][0] += 1;
        }
        set_len(&mut self.shelves, rows);
        let (mut len, mut start) = (0, 0);
        for (shelf, cursor) in self.shelves.iter_mut().zip(cursors) {
            len = len + cursor[0] - cursor[1];
            (shelf.start, shelf.len, *cursor) = (start, len, [start, start + 4 * len]);
            start += words_for(len as usize) as u32;
        }
        set_len(&mut self.words, start as usize + LANES);
    }

    #[inline(always)]
    fn deal<'a, S: Simd>(&mut self, simd: S, items: impl Iterator<Item = (&'a Aabb, u32)>, cursors: &mut [[u32; 2]]) {
        let (rows_of, words) = (self.row_finder(simd), &mut self.words[..]);
        for (area, mut id) in items {
            let edges = edges(simd, area);
            let (mut row, last) = rows_of(edges);
            loop {
                let [next_area, next_id] = cursors[row];
                cursors[row] = [next_area + 4, next_id + 1];
                edges.bitcast::<u32x4<S>>().store_slice(&mut words[next_area as usize..next_area as usize + 4]);
                words[next_id as usize] = id;
                if row >= last {
                    break;
                }
                (row, id) = (row + 1, id | COPY);
            }
        }
    }

    fn sort(&mut self, crew: Crew, sorters: &mut Vec<RowSorter>) {
        let runs = crew.runs(self.shelves.len());
        sorters.resize_with(sorters.len().max(runs.len()), RowSorter::default);
        let (mut shelves, mut words) = (&mut self.shelves[..], &mut self.words[..]);
        let parts = runs.zip(sorters).filter_map(move |(run, sorter)| {
            let own = shelves.split_off_mut(..run.len())?;
            let (first, last) = (*own.first()?, *own.last()?);
            let size = (last.start - first.start) as usize + words_for(last.len as usize);
            Some((own, words.split_off_mut(..size)?, first.start, sorter))
        });
        crew.each(parts, &|(shelves, words, offset, sorter): (&mut [Shelf], &mut [u32], u32, &mut RowSorter)| {
            dispatch!(Level::baseline(), simd => for shelf in shelves {
                shelf.disorder = sorter.sort(simd, &mut words[(shelf.start - offset) as usize..], shelf.len as usize);
            });
        });
    }

    #[inline]
    pub fn row_height(&self) -> f32 {
        1.0 / self.rows_per_unit
    }

    /// Gives the first and last rows of a rectangle that is within the rows.
    #[inline(always)]
    fn row_finder<S: Simd>(&self, simd: S) -> impl Fn(f32x4<S>) -> (usize, usize) + use<S> {
        let (top, rows_per_unit) = (f32x4::splat(simd, self.top), self.rows_per_unit);
        move |edges| {
            let rows = whole((edges - top) * rows_per_unit);
            (rows[1] as usize, rows[3] as usize)
        }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.shelves.len()
    }

    #[inline]
    pub(super) fn row(&self, index: usize) -> Row<'_> {
        let Shelf { start, len, disorder } = self.shelves[index];
        Row { len: len as usize, disorder, words: &self.words[start as usize..] }
    }

    /// Each rectangle once, with its id. Neighbours come together, which makes searching for each in turn quicker.
    pub(super) fn entries(&self) -> impl Iterator<Item = (Aabb, u32)> {
        let rows = (0..self.len()).map(|index| self.row(index));
        rows.flat_map(|row| (0..row.len).map(move |index| row.get(index))).filter(|(_, id)| id & COPY == 0)
    }

    /// Visits the id of each rectangle that meets `area`, once.
    #[inline]
    pub fn visit(&self, area: &Aabb, mut visit: impl FnMut(u32)) {
        if area.max.y < self.top || area.min.y > self.bottom || self.shelves.is_empty() {
            return;
        }
        let (first, last) = dispatch!(Level::baseline(), simd => {
            self.row_finder(simd)(edges(simd, area).max(self.top).min(self.bottom))
        });
        for index in first..last + 1 {
            // A copy was reported from the row above, unless the area starts in this one.
            let seen = if index == first { 0 } else { COPY };
            self.row(index).visit(area, |id| {
                if id & seen == 0 {
                    visit(id & !COPY);
                }
            });
        }
    }

    pub fn memory(&self) -> usize {
        bytes(&self.shelves) + bytes(&self.words)
    }
}
