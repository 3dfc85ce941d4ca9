//! A level's tiles as one world sees them, with that world's edits.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::blocks::Blocks;
use super::{Pages, TileGrid, TileKind};
use crate::codec::{Sink, hash_of};
use crate::error::Result;
use crate::geometry::Hull;
use crate::math::DVec;

const PAGE_WORDS: usize = 64;

/// Copies of the pages of a shared [`TileGrid`] that one world has changed. Snapshots share them in turn.
#[derive(Clone, Debug, Default)]
pub(crate) struct TileEdits {
    /// Reaches only as far as the last edited page.
    pages: Vec<Option<Arc<[u64; PAGE_WORDS]>>>,
    /// Where a tile has ever been put.
    blocks: Blocks,
    /// How many cells differ from the level, and the sum of a hash of each.
    count: usize,
    digest: u64,
}

impl TileEdits {
    pub fn set(&mut self, grid: &TileGrid, cell: [i32; 2], kind: u8) -> Result<()> {
        let address = grid.check_edit(cell, kind)?;
        let page = address.word / PAGE_WORDS;
        if self.pages.len() <= page {
            self.pages.resize(page + 1, None);
        }
        let original = |word: usize| grid.words().get(page * PAGE_WORDS + word).copied().unwrap_or(0);
        let copy = self.pages[page].get_or_insert_with(|| Arc::new(core::array::from_fn(original)));
        let word = &mut Arc::make_mut(copy)[address.word % PAGE_WORDS];
        let (unedited, old) = (grid.get(cell), address.get(*word));
        address.set(word, kind);
        let share = |kind: u8| if kind == unedited { 0 } else { hash_of(|out| write_edit(out, (cell, kind))) };
        self.digest = self.digest.wrapping_sub(share(old)).wrapping_add(share(kind));
        self.count = self.count + usize::from(kind != unedited) - usize::from(old != unedited);
        if kind != TileKind::EMPTY {
            self.blocks.mark(grid, cell);
        }
        Ok(())
    }

    pub fn is_unchanged(&self) -> bool {
        self.count == 0
    }

    /// Writes each cell that differs from the level.
    pub fn write(&self, grid: Option<&TileGrid>, out: &mut impl Sink) {
        out.count(self.count);
        grid.into_iter().flat_map(|grid| Tiles::of_grid(grid, self).changes()).for_each(|edit| write_edit(out, edit));
    }

    /// Writes what stands for them in a hash, in a time that does not depend on how many they are.
    pub fn write_digest(&self, out: &mut impl Sink) {
        out.count(self.count);
        if self.count > 0 {
            out.u64(self.digest);
        }
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.pages.is_empty()
    }

    #[inline]
    pub(super) fn blocks(&self) -> &Blocks {
        &self.blocks
    }

    pub fn memory(&self) -> usize {
        let copies = self.pages.iter().flatten().count() * size_of::<[u64; PAGE_WORDS]>();
        size_of_val(&self.pages[..]) + copies + self.blocks.memory()
    }
}

fn write_edit(out: &mut impl Sink, (cell, kind): ([i32; 2], u8)) {
    out.cell(cell);
    out.u8(kind);
}

/// A level's grid under its edits, and under the world's chunks.
#[derive(Clone, Copy)]
pub(crate) struct Tiles<'a> {
    pub grid: &'a TileGrid,
    pub edits: &'a TileEdits,
    /// Has the kinds: the grid's, and those that chunks have brought.
    pub palette: &'a TileGrid,
    pub pages: Option<&'a Pages>,
}

impl<'a> Tiles<'a> {
    pub fn of_grid(grid: &'a TileGrid, edits: &'a TileEdits) -> Self {
        Self { grid, edits, palette: grid, pages: None }
    }

    /// One grid that has all the tiles but for the level's edits, if there is one.
    #[inline(always)]
    pub(super) fn only_grid(&self) -> Option<&'a TileGrid> {
        self.pages.map_or(Some(self.grid), |pages| Some(pages.joined()?.tiles().grid))
    }

    #[inline]
    pub(super) fn word(&self, index: usize) -> u64 {
        match self.edits.pages.get(index / PAGE_WORDS) {
            Some(Some(page)) => page[index % PAGE_WORDS],
            _ => self.grid.words()[index],
        }
    }

    #[inline]
    pub fn get(&self, cell: [i32; 2]) -> u8 {
        if let Some(kind) = self.pages.and_then(|pages| pages.get(cell)) {
            return kind;
        }
        self.grid.address(cell).map_or(TileKind::EMPTY, |address| address.get(self.word(address.word)))
    }

    #[inline]
    pub fn kind(&self, kind: u8) -> &'a TileKind {
        &self.palette.kinds()[usize::from(kind)]
    }

    #[inline]
    pub fn hull(&self, cell: [i32; 2], kind: u8) -> Hull<'a> {
        self.palette.hull(cell, kind)
    }

    /// Visits the cells that are not empty and hold any part of a rectangle.
    #[inline]
    pub fn visit(&self, min: DVec, max: DVec, visit: impl FnMut([i32; 2], u8)) {
        self.visit_cells(self.grid.locate(min), self.grid.locate(max), visit);
    }

    /// Visits the cells that are not empty from `first` to `last`.
    #[inline]
    pub fn visit_cells(&self, first: [i32; 2], last: [i32; 2], mut visit: impl FnMut([i32; 2], u8)) {
        match self.pages {
            None => self.visit_grid(first, last, visit),
            Some(pages) => self.visit_with_chunks(pages, [first, last], &mut visit),
        }
    }

    /// The same for the level's grid alone, row by row. It skips empty cells a word at a time.
    #[inline]
    pub(super) fn visit_grid(&self, first: [i32; 2], last: [i32; 2], mut visit: impl FnMut([i32; 2], u8)) {
        let (left, right) = (first[0].max(0), last[0].min(self.grid.columns() as i32 - 1));
        let (shift, width) = (self.grid.shift(), self.grid.bits_per_cell());
        if left > right {
            return;
        }
        for row in first[1].max(0)..last[1].min(self.grid.rows() as i32 - 1) + 1 {
            let row_start = self.grid.index_of([0, row]);
            let (mut bit, end) = ((row_start + left as u64) << shift, (row_start + right as u64 + 1) << shift);
            while bit < end {
                let rest = self.word((bit / 64) as usize) << (bit % 64);
                if rest == 0 {
                    bit = (bit | 63) + 1;
                    continue;
                }
                let skipped = rest.leading_zeros() & !(width - 1);
                bit += u64::from(skipped);
                if bit < end {
                    visit([((bit >> shift) - row_start) as i32, row], (rest << skipped >> (64 - width)) as u8);
                }
                bit += u64::from(width);
            }
        }
    }

    /// The cells that differ from the level, row by row.
    pub fn changes(self) -> impl Iterator<Item = ([i32; 2], u8)> + 'a {
        let grid = self.grid;
        let (shift, columns) = (grid.shift(), u64::from(grid.columns()));
        let edited = self.edits.pages.iter().enumerate().filter_map(|(page, words)| Some((page, words.as_ref()?)));
        let words = edited.flat_map(move |(page, words)| {
            let first = page * PAGE_WORDS;
            (first as u64..).zip(words.iter().zip(&grid.words()[first..]).map(|(edited, original)| edited ^ original))
        });
        let indices = words.flat_map(move |(word, mut differences)| {
            core::iter::from_fn(move || {
                let place = (differences != 0).then(|| differences.leading_zeros() >> shift)?;
                differences &= u64::MAX.checked_shr((place + 1) << shift).unwrap_or(0);
                Some(word * (64 >> shift) + u64::from(place))
            })
        });
        let cells = indices.map(move |index| [(index % columns) as i32, (index / columns) as i32]);
        cells.map(move |cell| (cell, self.get(cell)))
    }
}
