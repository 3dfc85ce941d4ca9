//! Finds the pieces near many queries at once.
//!
//! One query waits for memory four times in a row: for its cells, their entries, those entries' pieces and the pieces'
//! corners. Taking a group of queries through each stage together lets the waits overlap. Within a stage, hardly any
//! branch depends on the data.

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::reach::{Entries, Reach, Rows, lanes, to_whole};
use super::{LANES, LATER_COLUMN, PIECE, StaticGrid};
use crate::level::{Level, Piece};
use crate::prefetch::{prefetch, prefetch_both_ends};

const GROUP: usize = 64;
/// A run is a query's neighbouring cells within one row.
const RUNS: usize = GROUP * LANES;
/// A query with more entries than this in one run does better alone.
const MOST_ENTRIES: usize = 64;
/// The most pieces for one group.
const CAPACITY: usize = 1024;

/// Entries are asked for this many runs ahead, and corners for this many queries at a time. Asking for all at once
/// would itself wait.
const AHEAD: usize = 16;

/// A key is a query's number above a time, in which this is the whole way.
const WHOLE_WAY: u32 = 1 << 24;

pub(crate) struct Shortlist<'l> {
    /// Where the present group was looked for.
    level: Option<&'l Level>,
    runs: Runs,
    /// The indices of the pieces that passed, query by query, and a key for each.
    pieces: [u32; CAPACITY],
    keys: [u32; CAPACITY],
    /// For rays, each key above its piece, sorted.
    ranked: [u64; CAPACITY],
    /// Where each query's pieces start, and one more for the end.
    starts: [u16; GROUP + 1],
    listed: [bool; GROUP],
}

struct Runs {
    count: usize,
    queries: [u8; RUNS],
    /// The first cell, and later where its entries start.
    starts: [u32; RUNS],
    /// Where the second cell's entries start.
    seconds: [u32; RUNS],
    /// The cell after the last, and later where its entries start.
    ends: [u32; RUNS],

    /// See [`Rows::above`].
    above: [[u32; RUNS]; 2],
}

/// The pieces that one query may meet, each once.
#[derive(Clone, Copy)]
pub(crate) struct Candidates<'a> {
    pieces: &'a [u32],
    ranked: &'a [u64],
}

impl Candidates<'_> {
    /// Their indices.
    #[inline]
    pub fn pieces(&self) -> &[u32] {
        self.pieces
    }

    /// For a ray, each index with a fraction before which that piece is not met. The fractions never fall.
    #[inline]
    pub fn in_order(&self) -> impl Iterator<Item = (u32, f64)> {
        let time = |key: u32| f64::from(key % (2 * WHOLE_WAY)) / f64::from(WHOLE_WAY);
        self.ranked.iter().map(move |&ranked| (ranked as u32, time((ranked >> 32) as u32)))
    }
}

impl<'l> Shortlist<'l> {
    /// The most queries in one group.
    pub const GROUP: usize = GROUP;

    pub fn new() -> Self {
        let zeros = [0; RUNS];
        let runs = Runs { count: 0, queries: [0; RUNS], starts: zeros, seconds: zeros, ends: zeros, above: [zeros; 2] };
        Self {
            level: None,
            runs,
            pieces: [0; CAPACITY],
            keys: [0; CAPACITY],
            ranked: [0; CAPACITY],
            starts: [0; GROUP + 1],
            listed: [false; GROUP],
        }
    }

    /// Finds the [candidates](Self::candidates) of a group.
    #[inline(always)]
    pub fn find<S: Simd, R: Reach>(&mut self, simd: S, level: &'l Level, group: &[R]) {
        let grid = level.static_grid();
        self.find_runs(simd, grid, group);
        (0..AHEAD).for_each(|run| self.runs.find_entries(grid, run));
        let count = self.sift(simd, grid, group);

        self.pieces[..count].iter().for_each(|&index| prefetch_both_ends(&grid.pieces, index as usize));
        if R::TIMED {
            for ((ranked, &key), &piece) in self.ranked[..count].iter_mut().zip(&self.keys).zip(&self.pieces) {
                *ranked = u64::from(key) << 32 | u64::from(piece);
            }
            sort_nearly_sorted(&mut self.ranked[..count]);
        }
        self.starts[group.len() + 1..].fill(count as u16);
        self.level = Some(level);
    }

    /// For [`AHEAD`] queries from this one on.
    #[inline(always)]
    fn prefetch_corners(&self, query: usize) {
        let (Some(level), Some(&end)) = (self.level, self.starts.get(query + AHEAD)) else { return };
        for &index in &self.pieces[self.starts[query].into()..end.into()] {
            level.prefetch(&level.static_grid().pieces[index as usize]);
        }
    }

    /// Whether no query of the group must search for itself.
    #[inline(always)]
    pub fn lists_all(&self, queries: usize) -> bool {
        self.listed[..queries].iter().fold(true, |all, listed| all & listed)
    }

    /// How many candidates the group has.
    #[inline(always)]
    pub fn len(&self) -> usize {
        self.starts[GROUP].into()
    }

    /// Visits them all, each with its query's place. It looks ahead by itself.
    #[inline(always)]
    pub fn visit_all(&self, mut visit: impl FnMut(usize, &'l Piece)) {
        let Some(level) = self.level else { return };
        let (indices, pieces) = (&self.pieces[..self.len()], level.static_grid().pieces());
        for &index in indices {
            level.prefetch(&pieces[index as usize]);
        }
        for (&index, key) in indices.iter().zip(&self.keys) {
            visit((key / (2 * WHOLE_WAY)) as usize % GROUP, &pieces[index as usize]);
        }
    }

    /// Those of the query at this place in the group, or nothing if it must search for itself. Asking in order
    /// fetches the corners ahead of need.
    #[inline(always)]
    pub fn candidates(&self, query: usize) -> Option<Candidates<'_>> {
        if query.is_multiple_of(AHEAD) {
            if query == 0 {
                self.prefetch_corners(0);
            }
            self.prefetch_corners(query + AHEAD);
        }
        let own = usize::from(self.starts[query])..usize::from(self.starts[query + 1]);
        self.listed[query].then(|| Candidates { pieces: &self.pieces[own.clone()], ranked: &self.ranked[own] })
    }

    #[inline(always)]
    fn find_runs<S: Simd>(&mut self, simd: S, grid: &StaticGrid, group: &[impl Reach]) {
        // A copy of the layout stays in registers.
        let (runs, layout, mut at) = (&mut self.runs, grid.layout, 0);
        for ((reach, listed), query) in group.iter().zip(&mut self.listed).zip(0u8..) {
            let rows = reach.rows(simd, &layout);
            *listed = rows.is_some();
            // One that is not listed gets a run all the same, so that the next one's pieces have a start.
            let none = [u32x8::splat(simd, 0); 2];
            let Rows { count, cells, above } = rows.unwrap_or(Rows { count: 1, cells: none, above: none });
            runs.queries[at..at + LANES].fill(query);
            cells[0].store_slice(&mut runs.starts[at..at + LANES]);
            cells[1].store_slice(&mut runs.ends[at..at + LANES]);
            above[0].store_slice(&mut runs.above[0][at..at + LANES]);
            above[1].store_slice(&mut runs.above[1][at..at + LANES]);
            at += count;
        }
        runs.count = at;
        runs.starts[..at].iter().for_each(|&cell| prefetch(&grid.starts, cell as usize));
    }

    /// Gives how many pieces passed.
    #[inline(always)]
    fn sift<S: Simd, R: Reach>(&mut self, simd: S, grid: &StaticGrid, group: &[R]) -> usize {
        let (runs, mut count) = (&mut self.runs, 0);
        // Slices of one length share one bounds check.
        let (all_entries, all_footprints) = (&grid.entries[..], &grid.footprints[..grid.entries.len()]);

        for run in 0..runs.count.min(RUNS) {
            runs.find_entries(grid, run + AHEAD);
            let (query, mut start, end) = (usize::from(runs.queries[run]) % GROUP, runs.starts[run], runs.ends[run]);
            if (end - start) as usize > MOST_ENTRIES || count > CAPACITY - MOST_ENTRIES {
                (self.listed[query], self.starts[query + 1]) = (false, count as u16);
                continue;
            }
            loop {
                let (at, places) = (start as usize, (lanes(simd) + start).cast_signed());
                let entries = Entries::load(simd, &all_entries[at..at + LANES], &all_footprints[at..at + LANES]);
                let (near, times) = group[query].sift(entries, [runs.above[0][run], runs.above[1][run]]);
                let entries = entries.entries;
                let new_here = (entries & LATER_COLUMN).simd_eq(0) | places.simd_lt(runs.seconds[run] as i32);
                let passed = near & new_here & places.simd_lt(end as i32);

                let untimed = u32x8::splat(simd, query as u32 * 2 * WHOLE_WAY);
                let keys =
                    if R::TIMED { (to_whole(times * WHOLE_WAY as f32) | untimed).compress(passed) } else { untimed };
                keys.store_slice(&mut self.keys[count..count + LANES]);
                (entries & PIECE).compress(passed).store_slice(&mut self.pieces[count..count + LANES]);
                count += passed.to_bitmask().count_ones() as usize;
                start += LANES as u32;
                if start >= end {
                    break;
                }
            }
            self.starts[query + 1] = count as u16;
        }
        count
    }
}

impl Runs {
    /// Turns a run's cells into its entries, if there is such a run.
    #[inline(always)]
    fn find_entries(&mut self, grid: &StaticGrid, run: usize) {
        if run < self.count.min(RUNS) {
            let (first, after) = (self.starts[run] as usize, self.ends[run] as usize);
            let start = grid.starts[first];
            (self.starts[run], self.seconds[run], self.ends[run]) = (start, grid.starts[first + 1], grid.starts[after]);
            for entry in [start as usize, start as usize + LANES - 1] {
                prefetch(&grid.entries, entry);
                prefetch(&grid.footprints, entry);
            }
        }
    }
}

/// Only the few pieces of each query are out of order among themselves.
fn sort_nearly_sorted(ranked: &mut [u64]) {
    // Two passes with no branch sort up to three, and leave little to guess about.
    let Some(mut carried) = ranked.first().copied() else { return };
    for place in 1..ranked.len() {
        (ranked[place - 1], carried) = (carried.min(ranked[place]), carried.max(ranked[place]));
    }
    for place in (1..ranked.len()).rev() {
        (ranked[place], carried) = (carried.max(ranked[place - 1]), carried.min(ranked[place - 1]));
    }
    ranked[0] = carried;
    for next in 1..ranked.len() {
        let mut place = next;
        while place > 0 && ranked[place - 1] > ranked[place] {
            ranked.swap(place - 1, place);
            place -= 1;
        }
    }
}
