//! Reads a small square of cells into bits.

use alloc::vec::Vec;
use core::hint::select_unpredictable;

use super::{TileGrid, TileKind, Tiles};
use crate::limits::MAX_CHUNK_CELL;
use crate::math::{DVec, Vec2};
use crate::prefetch::prefetch;
use crate::surface::Role;

/// A window is at most this many cells each way.
pub(crate) const WINDOW_SIDE: i32 = 8;
/// Most windows have at most this many rows. Always reading so many leaves no branch to guess.
pub(super) const USUAL_ROWS: i32 = 3;

// What a cell is. Each flag leads a byte, so that shifting it names a column.
const FULL: u32 = 1;
const TRIGGER: u32 = 1 << 8;
const OTHER: u32 = 1 << 16;

fn flag(kind: &TileKind) -> u32 {
    match kind.role {
        _ if kind.layer == 0 => 0,
        Role::Trigger => TRIGGER,
        Role::Solid if kind.outline.is_none() => FULL,
        _ => OTHER,
    }
}

/// What the cells in one byte of a grid come to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Digest {
    layers: u32,
    flags: u32,
}

impl Digest {
    /// For every byte, where each cell has `width` bits.
    pub fn table(kinds: &[TileKind], width: u32) -> Vec<Self> {
        let of_byte = |byte: u8| {
            let cells = (0..8 / width).map(|column| (column, byte << (column * width) >> (8 - width)));
            let known = cells.filter_map(|(column, kind)| Some((column, kinds.get(usize::from(kind))?)));
            known.fold(Self::default(), |all, (column, kind)| Self {
                layers: all.layers | kind.layer,
                flags: all.flags | flag(kind) << column,
            })
        };
        (0..=u8::MAX).map(of_byte).collect()
    }
}

/// Where a grid's cells lie, ready for arithmetic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Lattice {
    pub origin: DVec,
    pub size: DVec,
    /// One over the size, rounded.
    pub cells_per_unit: DVec,
    first_middle: DVec,
}

impl Lattice {
    pub(super) fn new(origin: DVec, size: Vec2) -> Self {
        let size = size.wide();
        Self { origin, size, cells_per_unit: DVec::new(1.0 / size.x, 1.0 / size.y), first_middle: origin + size * 0.5 }
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Window {
    pub first_cell: [i32; 2],
    /// The cells that are solid and full. One byte for each row, with the first column in its lowest bit.
    pub full: u64,
    flags: u32,
}

impl Window {
    #[inline]
    pub(super) fn at(first_cell: [i32; 2]) -> Self {
        Self { first_cell, ..Self::default() }
    }

    /// Adds the columns of a row whose cells are full and solid, are triggers, and are anything else.
    #[inline]
    pub(super) fn add_masks(&mut self, row: i32, [full, triggers, others]: [u8; 3]) {
        self.add(row, (u32::from(full) * FULL) | (u32::from(triggers) * TRIGGER) | (u32::from(others) * OTHER));
    }

    #[inline]
    pub fn has_triggers(&self) -> bool {
        self.flags & (TRIGGER * 0xff) != 0
    }

    /// Whether any cell blocks and is not full and solid.
    #[inline]
    pub fn has_others(&self) -> bool {
        self.flags >= OTHER
    }

    #[inline]
    fn add(&mut self, row: i32, flags: u32) {
        self.full |= u64::from(flags as u8) << (row * WINDOW_SIDE);
        self.flags |= flags;
    }
}

impl TileGrid {
    /// The cell that holds a point, if that is in the grid. On the very edge of a cell it may be the neighbour.
    #[inline(always)]
    fn near(&self, point: DVec) -> Option<[i32; 2]> {
        let [column, row] = self.near_wrapping(point);
        (column < self.columns().into() && row < self.rows().into()).then_some([column as i32, row as i32])
    }

    /// The same among all the cells in which a chunk may lie.
    #[inline(always)]
    pub(super) fn near_any(&self, point: DVec) -> Option<[i32; 2]> {
        let ([column, row], reach) = (self.near_wrapping(point), u64::from(MAX_CHUNK_CELL));
        (column.wrapping_add(reach) | row.wrapping_add(reach) < 2 * reach).then_some([column as i32, row as i32])
    }

    #[inline(always)]
    fn near_wrapping(&self, point: DVec) -> [u64; 2] {
        // Adding this leaves the nearest whole number in the low bits, which is quicker than a cast.
        const SHIFT: f64 = (3u64 << 51) as f64;
        let (offset, scale) = (point - self.lattice().first_middle, self.lattice().cells_per_unit);
        let cells = DVec::new(offset.x * scale.x, offset.y * scale.y) + DVec::splat(SHIFT);
        let whole = |shifted: f64| shifted.to_bits().wrapping_sub(SHIFT.to_bits());
        [whole(cells.x), whole(cells.y)]
    }
}

impl Tiles<'_> {
    /// The cells on these layers that reach into a rectangle, unless they are too many.
    #[inline(always)]
    pub fn window(&self, min: DVec, max: DVec, mask: u32) -> Option<Window> {
        let Some(pages) = self.pages else { return self.grid_window(min, max, mask) };
        if let Some(joined) = pages.joined()
            && let (tiles, [left, top]) = (joined.tiles(), joined.first)
            && let (Some(first), Some(last)) = (tiles.grid.near(min), tiles.grid.near(max))
            && let Some(window) = tiles.read_bytes(first, last, mask)
        {
            return Some(Window { first_cell: [first[0] + left, first[1] + top], ..window });
        }
        self.window_with_chunks(pages, min, max, mask)
    }

    /// The same where no chunk is.
    #[inline(always)]
    pub(super) fn grid_window(&self, min: DVec, max: DVec, mask: u32) -> Option<Window> {
        if let (Some(first), Some(last)) = (self.grid.near(min), self.grid.near(max))
            && let Some(window) = self.read_bytes(first, last, mask)
        {
            return Some(window);
        }
        self.read_cells(min, max, mask)
    }

    /// Whether they are so few that [fetching](Self::prefetch_window) any early would be wasted.
    #[inline]
    pub fn fit_in_cache(&self) -> bool {
        self.only_grid().is_none_or(|grid| size_of_val(grid.words()) <= 32 << 10)
    }

    /// Starts to fetch the window whose top-left corner is at a point.
    #[inline(always)]
    pub fn prefetch_window(&self, min: DVec) {
        let Some(grid) = self.only_grid() else { return };
        let Some([column, row]) = grid.near(min) else { return };
        let (first, stride) = (grid.index_of([column, row]) << grid.shift(), grid.index_of([0, 1]) << grid.shift());
        (0..USUAL_ROWS as u64).for_each(|row| prefetch(grid.words(), ((first + row * stride) / 64) as usize));
    }

    /// Reads a byte of cells at a time. That cannot tell their layers apart, so the mask must have them all.
    #[inline(always)]
    fn read_bytes(&self, first: [i32; 2], last: [i32; 2], mask: u32) -> Option<Window> {
        let (columns, rows) = (last[0] - first[0] + 1, last[1] - first[1] + 1);
        let (digests, shift) = (self.grid.digests().first_chunk::<256>()?, self.grid.shift());
        let (start, stride) = (self.grid.index_of(first) << shift, self.grid.index_of([0, 1]) << shift);
        let (mut window, mut layers) = (Window::at(first), 0);
        let mut add = |row: i32, column: i32, byte: u8| {
            let digest = digests[usize::from(byte)];
            layers |= digest.layers;
            window.add(row, digest.flags << column);
        };
        let (bits, per_byte) = ((columns as u32) << shift, 8 >> shift);
        let has_room = (start + (USUAL_ROWS as u64 - 1) * stride) / 64 + 1 < self.grid.words().len() as u64;
        if (bits <= 8) & (rows <= USUAL_ROWS) & has_room {
            let wanted = (0xff00u32 >> bits) as u8;
            for row in 0..USUAL_ROWS {
                // A row past the last is read as empty.
                let byte = self.byte_from(start + row as u64 * stride);
                add(row, 0, byte & select_unpredictable(row < rows, wanted, 0));
            }
        } else if columns.max(rows) <= WINDOW_SIDE {
            for row in 0..rows {
                let (mut cells, mut column) = (self.bits_from(start + row as u64 * stride, bits), 0);
                while column < columns {
                    add(row, column, (cells >> 56) as u8);
                    (cells, column) = (cells << 8, column + per_byte);
                }
            }
        } else {
            return None;
        }
        (layers & !mask == 0).then_some(window)
    }

    /// Eight bits of the grid, which must start before its last word.
    #[inline(always)]
    fn byte_from(&self, start: u64) -> u8 {
        let (word, offset) = ((start / 64) as usize, start % 64);
        let (mut second, mut first) = (self.grid.words()[word + 1], self.grid.words()[word]);
        if !self.edits.is_empty() {
            (first, second) = (self.word(word), self.word(word + 1));
        }
        // A branch on whether they reach the second word would often be guessed wrongly.
        ((first << offset | second >> 1 >> (63 - offset)) >> 56) as u8
    }

    /// From 1 to 64 bits of the grid, at the top of a word.
    #[inline(always)]
    pub(super) fn bits_from(&self, start: u64, count: u32) -> u64 {
        let (word, offset) = ((start / 64) as usize, (start % 64) as u32);
        let mut bits = self.word(word) << offset;
        if offset + count > 64 {
            bits |= self.word(word + 1) >> (64 - offset);
        }
        bits & u64::MAX << (64 - count)
    }

    #[inline(never)]
    pub(super) fn read_cells(&self, min: DVec, max: DVec, mask: u32) -> Option<Window> {
        let (first, last) = (self.grid.locate(min), self.grid.locate(max));
        if last[0].saturating_sub(first[0]) >= WINDOW_SIDE || last[1].saturating_sub(first[1]) >= WINDOW_SIDE {
            return None;
        }
        let mut window = Window::at(first);
        self.visit_cells(first, last, |[column, row], kind| {
            if self.kind(kind).layer & mask != 0 {
                window.add(row - first[1], flag(self.kind(kind)) << (column - first[0]));
            }
        });
        Some(window)
    }
}
