//! Rectangles filed in horizontal rows.
//!
//! Unlike a grid, rows cost nothing for empty space and do not mind crowds or mixed sizes.

use alloc::vec::Vec;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4, u32x4};

use super::lanes::{edges, whole};
use super::row::{COPY, Row, RowSorter, words_for};
use crate::buffer::{bytes, set_len};
use crate::crew::Crew;
use crate::math::Aabb;
use crate::prefetch::prefetch;

/// A row's height, in average rectangles. Lower rows hold more copies, and higher ones more strangers.
const ROW_HEIGHT: f32 = 6.0;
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
        self.deal(Crew::ALONE, bounds, ids, scratch).flatten().for_each(drop);
    }

    /// The first half of [`build`](Self::build). Gives each thread a run of rows, which are sorted as they are taken.
    /// All of them must be taken.
    pub(super) fn deal<'a>(
        &'a mut self,
        crew: Crew,
        bounds: &[Aabb],
        ids: impl Iterator<Item = u32> + Clone,
        RowsScratch { cursors, sorters }: &'a mut RowsScratch,
    ) -> impl Iterator<Item = Unsorted<'a>> + Send {
        let items = ids.map(|id| (&bounds[id as usize], id));
        let rows = self.choose_rows(items.clone().map(|(area, _)| area));
        dispatch!(Level::baseline(), simd => {
            let items = items.filter(|(area, _)| !area.is_empty());
            self.make_room(simd, items.clone(), rows, cursors);
            self.fill(simd, items, cursors);
        });
        let runs = crew.runs(rows);
        sorters.resize_with(sorters.len().max(runs.len()), RowSorter::default);
        let (mut shelves, mut words) = (&mut self.shelves[..], &mut self.words[..]);
        runs.zip(sorters).map_while(move |(run, sorter)| {
            let shelves = shelves.split_off_mut(..run.len())?;
            let words = words.split_off_mut(..shelves.iter().map(|shelf| words_for(shelf.len as usize)).sum())?;
            Some(Unsorted { shelves, words, sorter })
        })
    }

    /// Gives their number.
    #[inline]
    fn choose_rows<'a>(&mut self, areas: impl Iterator<Item = &'a Aabb>) -> usize {
        let (mut top, mut bottom, mut heights, mut count) = (f32::INFINITY, f32::NEG_INFINITY, 0.0, 0u32);
        // Unlike `f32::max`, which also pays for NaN, these are one instruction each.
        let (lower, higher) = (|a: f32, b: f32| if a < b { a } else { b }, |a: f32, b: f32| if a > b { a } else { b });
        for Aabb { min, max } in areas {
            (top, bottom, count) = (lower(top, min.y), higher(bottom, max.y), count + u32::from(min.y <= max.y));
            heights += higher(max.y - min.y, 0.0);
        }
        let height = ((heights * ROW_HEIGHT).max((bottom - top) * LEAST_IN_ROW) / count.max(1) as f32).max(1e-9);
        (self.top, self.bottom, self.rows_per_unit) = (top, bottom, 1.0 / height);
        if top > bottom { 0 } else { self.rows_of(&Aabb::EVERYWHERE).1 + 1 }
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
        set_len(&mut self.words, start as usize);
    }

    #[inline(always)]
    fn fill<'a, S: Simd>(&mut self, simd: S, items: impl Iterator<Item = (&'a Aabb, u32)>, cursors: &mut [[u32; 2]]) {
        let (rows_of, words) = (self.row_finder(simd), &mut self.words[..]);
        for (area, mut id) in items {
            let edges = edges(simd, area);
            let (mut row, last) = rows_of(edges);
            loop {
                let [next_area, next_id] = cursors[row];
                cursors[row] = [next_area + 4, next_id + 1];
                edges.bitcast::<u32x4<S>>().store_slice(&mut words[next_area as usize..next_area as usize + 4]);
                words[next_id as usize] = id;
                // There are more rows than streams that a processor follows by itself.
                prefetch(words, next_area as usize + 32);
                prefetch(words, next_id as usize + 16);
                if row >= last {
                    break;
                }
                (row, id) = (row + 1, id | COPY);
            }
        }
    }

    /// The side of a square that is cheap to [`visit`](Self::visit).
    #[inline]
    pub fn grain(&self) -> f64 {
        2.0 * f64::from(1.0 / self.rows_per_unit)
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

    /// The first and last rows of a rectangle that reaches into the rows.
    #[inline]
    fn rows_of(&self, area: &Aabb) -> (usize, usize) {
        dispatch!(Level::baseline(), simd => self.row_finder(simd)(edges(simd, area).max(self.top).min(self.bottom)))
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = Row<'_>> {
        (0..self.shelves.len()).map(|index| self.row(index))
    }

    #[inline]
    fn row(&self, index: usize) -> Row<'_> {
        let Shelf { start, len, disorder } = self.shelves[index];
        Row { len: len as usize, disorder, words: &self.words[start as usize..] }
    }

    /// Each rectangle once, with its id. Neighbours come together, which makes searching for each in turn quicker.
    pub(super) fn entries(&self) -> impl Iterator<Item = (Aabb, u32)> {
        self.rows().flat_map(|row| (0..row.len).map(move |index| row.get(index))).filter(|(_, id)| id & COPY == 0)
    }

    /// Visits the id of each rectangle that meets `area`, once.
    #[inline]
    pub fn visit(&self, area: &Aabb, mut visit: impl FnMut(u32)) {
        if area.max.y < self.top || area.min.y > self.bottom || self.shelves.is_empty() {
            return;
        }
        let (first, last) = self.rows_of(area);
        for index in first..last + 1 {
            // A copy was reported from the row above, unless the area starts in this one.
            self.row(index).visit(area, index == first, &mut visit);
        }
    }

    pub fn memory(&self) -> usize {
        bytes(&self.shelves) + bytes(&self.words)
    }
}

/// A run of rows that have been dealt.
pub(super) struct Unsorted<'a> {
    shelves: &'a mut [Shelf],
    words: &'a mut [u32],
    sorter: &'a mut RowSorter,
}

impl<'a> Iterator for Unsorted<'a> {
    type Item = Row<'a>;

    fn next(&mut self) -> Option<Row<'a>> {
        let shelf = self.shelves.split_off_first_mut()?;
        let len = shelf.len as usize;
        let words = self.words.split_off_mut(..words_for(len))?;
        shelf.disorder = dispatch!(Level::baseline(), simd => self.sorter.sort(simd, words, len));
        Some(Row { len, disorder: shelf.disorder, words })
    }
}
