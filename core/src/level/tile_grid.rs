//! The bit-packed grid of tiles.

use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::TileKind;
use super::blocks::{Blocks, LazyBlocks};
use super::window::{Digest, Lattice};
use crate::codec::{Reader, Sink};
use crate::error::{Error, Result, check_count};
use crate::geometry::{Corner, Hull};
use crate::limits::{MAX_CELLS, MAX_TILE_KINDS};
use crate::math::{Aabb, DVec, Vec2, floor};
use crate::shape::Shape;
use crate::surface::Role;

/// Cells that each hold a kind in 1, 2, 4 or 8 bits: the fewest that its kinds need.
///
/// Cell `[column, row]` covers the half-open rectangle from `origin + (column, row) × cell_size`. Outside the grid
/// everything is empty.
#[derive(Clone, Debug, PartialEq)]
pub struct TileGrid {
    columns: u32,
    rows: u32,
    cell_size: Vec2,
    /// One over the size, if that is exact. Multiplying by it then gives the same bits as dividing, sooner.
    cells_per_unit: Option<DVec>,
    origin: Vec2,
    lattice: Lattice,
    /// By number, so the first is the empty kind.
    kinds: Vec<TileKind>,
    corners: Vec<Vec<Corner>>,
    digests: Vec<Digest>,
    /// A cell takes `1 << shift` bits.
    shift: u32,
    /// Row after row with no padding, the first cell in the high bits.
    words: Vec<u64>,
    blocks: LazyBlocks,
}

/// Where a cell's bits are.
#[derive(Clone, Copy)]
pub(super) struct Address {
    pub word: usize,
    low_bit: u32,
    mask: u64,
}

impl Address {
    #[inline]
    pub fn get(self, word: u64) -> u8 {
        (word >> self.low_bit & self.mask) as u8
    }

    #[inline]
    pub fn set(self, word: &mut u64, kind: u8) {
        *word = *word & !(self.mask << self.low_bit) | u64::from(kind) << self.low_bit;
    }
}

impl TileGrid {
    /// An empty grid. `kinds` are numbered from 1, since 0 is always `empty`.
    pub fn new(
        columns: u32,
        rows: u32,
        cell_size: impl Into<Vec2>,
        origin: impl Into<Vec2>,
        kinds: Vec<TileKind>,
    ) -> Result<Self> {
        let mut grid = Self::without_cells(columns, rows, cell_size.into(), origin.into(), kinds)?;
        grid.words = vec![0; grid.word_count()];
        Ok(grid)
    }

    /// An empty grid with the same kinds, for so many columns and rows of this one's lattice from the cell `first`.
    pub(super) fn empty_part(&self, first: [i32; 2], [columns, rows]: [u32; 2]) -> Result<Self> {
        let mut part = Self::new(columns, rows, self.cell_size, self.origin, self.kinds[1..].to_vec())?;
        // That corner may be no `f32`, and searches go by the lattice alone.
        part.lattice = Lattice::new(self.corner_of(first), self.cell_size);
        Ok(part)
    }

    fn without_cells(columns: u32, rows: u32, cell_size: Vec2, origin: Vec2, mut kinds: Vec<TileKind>) -> Result<Self> {
        if u64::from(columns.max(1)) * u64::from(rows.max(1)) > MAX_CELLS {
            return Err(Error::TooMany { what: "cells in a tile grid", limit: MAX_CELLS });
        }
        Shape::Box { size: cell_size }.check()?;
        origin.check("the tile grid's origin")?;
        kinds.insert(0, TileKind::new("empty", Role::Trigger).layer(0));
        check_count("tile kinds", kinds.len(), MAX_TILE_KINDS)?;
        kinds.iter().try_for_each(TileKind::check)?;
        let shift = (0..3).find(|&shift| kinds.len() <= 1 << (1 << shift)).unwrap_or(3);
        let corners = kinds.iter().map(|kind| kind.corners(cell_size.wide())).collect();
        let digests = Digest::table(&kinds, 1 << shift);
        let is_power_of_two = |side: f32| f64::from(side).to_bits() << 12 == 0;
        let cells_per_unit = (is_power_of_two(cell_size.x) && is_power_of_two(cell_size.y))
            .then(|| DVec::new(1.0 / f64::from(cell_size.x), 1.0 / f64::from(cell_size.y)));
        let (words, blocks) = Default::default();
        let lattice = Lattice::new(origin.wide(), cell_size);
        let grid = Self {
            columns,
            rows,
            cell_size,
            cells_per_unit,
            origin,
            lattice,
            kinds,
            corners,
            digests,
            shift,
            words,
            blocks,
        };
        grid.bounds().max.check("the tile grid's far corner")?;
        Ok(grid)
    }

    /// A grid of the [default kinds](TileKind::defaults) from rows of text: `.` is empty, `#` solid, `=` one-way and `^`
    /// a hazard. `/` and `\` are slopes, whose lower right and lower left are filled; they add the kinds `slope_up` and
    /// `slope_down`. Short rows end in empty cells.
    pub fn from_rows(rows: &[impl AsRef<str>], cell_size: impl Into<Vec2>, origin: impl Into<Vec2>) -> Result<Self> {
        const SYMBOLS: &[u8] = b".#=^/\\";
        let rows = || rows.iter().map(AsRef::as_ref);
        let mut kinds = TileKind::defaults();
        if rows().any(|row| row.contains(['/', '\\'])) {
            for (name, peak) in [("slope_up", 1.0), ("slope_down", 0.0)] {
                let outline = crate::Polygon::new(&[[peak, 0.0], [1.0, 1.0], [0.0, 1.0]])?;
                kinds.push(TileKind::new(name, Role::Solid).outline(outline));
            }
        }
        let count = |length: usize| u32::try_from(length).unwrap_or(u32::MAX);
        let columns = rows().map(str::len).max().unwrap_or(0);
        let mut grid = Self::new(count(columns), count(rows().len()), cell_size, origin, kinds)?;
        for (row, text) in (0..).zip(rows()) {
            for (column, symbol) in (0..).zip(text.bytes()) {
                let kind = SYMBOLS.iter().position(|&known| known == symbol);
                grid.set([column, row], kind.ok_or(Error::BadCommand(r"a row may hold only . # = ^ / and \"))? as u8)?;
            }
        }
        Ok(grid)
    }

    /// The number of columns.
    #[inline]
    pub fn columns(&self) -> u32 {
        self.columns
    }

    /// The number of rows.
    #[inline]
    pub fn rows(&self) -> u32 {
        self.rows
    }

    /// The width and height of a cell.
    #[inline]
    pub fn cell_size(&self) -> Vec2 {
        self.cell_size
    }

    /// The top-left corner of cell `[0, 0]`.
    #[inline]
    pub fn origin(&self) -> Vec2 {
        self.origin
    }

    /// The rectangle that the cells cover.
    pub fn bounds(&self) -> Aabb {
        Aabb::rounded(self.origin.wide(), self.corner_of([self.columns as i32, self.rows as i32]))
    }

    /// The bits that each cell takes.
    #[inline]
    pub fn bits_per_cell(&self) -> u32 {
        1 << self.shift
    }

    /// The kinds by number. The first is `empty`.
    #[inline]
    pub fn kinds(&self) -> &[TileKind] {
        &self.kinds
    }

    /// The number of the first kind with this name.
    pub fn kind_named(&self, name: &str) -> Option<u8> {
        self.kinds.iter().position(|kind| kind.name == name).map(|kind| kind as u8)
    }

    /// The cell that holds a point. It may be outside the grid.
    #[inline]
    pub fn cell_at(&self, point: impl Into<Vec2>) -> [i32; 2] {
        self.locate(point.into().wide())
    }

    /// The kind in a cell.
    #[inline]
    pub fn get(&self, cell: [i32; 2]) -> u8 {
        self.address(cell).map_or(TileKind::EMPTY, |address| address.get(self.words[address.word]))
    }

    /// Puts a kind in a cell.
    #[inline]
    pub fn set(&mut self, cell: [i32; 2], kind: u8) -> Result<()> {
        let address = self.check_edit(cell, kind)?;
        address.set(&mut self.words[address.word], kind);
        Ok(())
    }

    /// Puts kinds in the cells of one row, from `first` rightward.
    pub fn set_row(&mut self, first: [i32; 2], kinds: &[u8]) -> Result<()> {
        let Some(&highest) = kinds.iter().max() else { return Ok(()) };
        let last = first[0].saturating_add(i32::try_from(kinds.len() - 1).unwrap_or(i32::MAX));
        self.check_edit(first, highest)?;
        self.check_edit([last, first[1]], highest)?;
        for (index, &kind) in (self.index_of(first)..).zip(kinds) {
            let address = self.address_of(index);
            address.set(&mut self.words[address.word], kind);
        }
        Ok(())
    }

    /// The cells as they are packed: row after row with no padding, the first cell in a byte's high bits.
    pub fn packed(&self) -> impl Iterator<Item = u8> {
        let bits = (u64::from(self.columns) * u64::from(self.rows)) << self.shift;
        self.words.iter().flat_map(|word| word.to_be_bytes()).take(bits.div_ceil(8) as usize)
    }

    fn word_count(&self) -> usize {
        ((u64::from(self.columns) * u64::from(self.rows)) << self.shift).div_ceil(64) as usize
    }

    #[inline]
    pub(super) fn words(&self) -> &[u64] {
        &self.words
    }

    #[inline]
    pub(super) fn digests(&self) -> &[Digest] {
        &self.digests
    }

    #[inline]
    pub(crate) fn lattice(&self) -> &Lattice {
        &self.lattice
    }

    #[inline]
    pub(super) fn shift(&self) -> u32 {
        self.shift
    }

    #[inline]
    pub(super) fn index_of(&self, [column, row]: [i32; 2]) -> u64 {
        row as u64 * u64::from(self.columns) + column as u64
    }

    /// The bits of a row's cells from one column to another.
    #[inline]
    pub(super) fn bits(&self, row: i32, [left, right]: [i32; 2]) -> Range<u64> {
        self.index_of([left, row]) << self.shift..(self.index_of([right, row]) + 1) << self.shift
    }

    /// The column of one of a row's bits.
    #[inline]
    pub(super) fn column_of(&self, row: i32, bit: u64) -> i32 {
        ((bit >> self.shift) - self.index_of([0, row])) as i32
    }

    #[inline]
    pub(super) fn blocks(&self) -> &Blocks {
        self.blocks.get(self)
    }

    #[inline]
    pub(super) fn cells_per_unit(&self) -> Option<DVec> {
        self.cells_per_unit
    }

    #[inline]
    fn address_of(&self, index: u64) -> Address {
        let (bit, width) = (index << self.shift, self.bits_per_cell());
        Address { word: (bit / 64) as usize, low_bit: 64 - width - (bit % 64) as u32, mask: (1 << width) - 1 }
    }

    #[inline]
    pub(super) fn address(&self, cell: [i32; 2]) -> Option<Address> {
        ((cell[0] as u32) < self.columns && (cell[1] as u32) < self.rows).then(|| self.address_of(self.index_of(cell)))
    }

    #[inline]
    pub(super) fn check_edit(&self, cell: [i32; 2], kind: u8) -> Result<Address> {
        let address = self.address(cell).ok_or(Error::NoSuchCell(cell))?;
        if usize::from(kind) < self.kinds.len() { Ok(address) } else { Err(Error::NoSuchKind(kind)) }
    }

    /// A point in units of cells.
    #[inline]
    pub(crate) fn in_cells(&self, point: DVec) -> DVec {
        self.per_cell(point - self.origin.wide())
    }

    /// A displacement in units of cells.
    #[inline]
    pub(super) fn per_cell(&self, by: DVec) -> DVec {
        match self.cells_per_unit {
            Some(scale) => DVec::new(by.x * scale.x, by.y * scale.y),
            None => DVec::new(by.x / f64::from(self.cell_size.x), by.y / f64::from(self.cell_size.y)),
        }
    }

    #[inline]
    pub(crate) fn locate(&self, point: DVec) -> [i32; 2] {
        let cells = self.in_cells(point);
        [cells.x, cells.y].map(|along| floor(along).clamp(i32::MIN.into(), i32::MAX.into()) as i32)
    }

    #[inline]
    pub(crate) fn corner_of(&self, [column, row]: [i32; 2]) -> DVec {
        let Lattice { origin, size, .. } = self.lattice;
        origin + DVec::new(f64::from(column) * size.x, f64::from(row) * size.y)
    }

    /// The rectangle that the cells from one to another cover.
    pub(crate) fn area_of(&self, [first, last]: [[i32; 2]; 2]) -> Aabb {
        Aabb::rounded(self.corner_of(first), self.corner_of(last) + self.lattice.size)
    }

    /// The side of a square that is cheap to search.
    #[inline]
    pub(super) fn grain(&self) -> f32 {
        4.0 * self.cell_size.x.min(self.cell_size.y)
    }

    #[inline]
    pub(super) fn hull(&self, cell: [i32; 2], kind: u8) -> Hull<'_> {
        Hull::new(&self.corners[usize::from(kind)], self.corner_of(cell), 0.0)
    }

    pub(super) fn memory(&self) -> usize {
        let corners: usize = self.corners.iter().map(|corners| size_of_val(&corners[..])).sum();
        size_of_val(&self.words[..])
            + size_of_val(&self.kinds[..])
            + size_of_val(&self.digests[..])
            + corners
            + self.blocks.memory()
    }

    pub(crate) fn write(&self, out: &mut impl Sink) {
        out.u32(self.columns);
        out.u32(self.rows);
        out.vec2(self.cell_size);
        out.vec2(self.origin);
        out.list(&self.kinds[1..], |out, kind| kind.write(out));
        self.words.iter().for_each(|word| out.bytes(&word.to_be_bytes()));
    }

    pub(crate) fn read(from: &mut Reader<'_>) -> Result<Self> {
        let mut grid =
            Self::without_cells(from.u32()?, from.u32()?, from.vec2()?, from.vec2()?, from.list(TileKind::read)?)?;
        let words = from.chunks::<8>(grid.word_count())?;
        let (width, count) = (grid.bits_per_cell(), grid.kinds.len());
        // Where every pattern of bits is a kind, no cell can be wrong.
        if count < 1 << width {
            let known =
                |byte: usize| (0..8).step_by(width as usize).all(|low| byte >> low & ((1 << width) - 1) < count);
            let known: [bool; 256] = core::array::from_fn(known);
            if !words.as_flattened().iter().all(|&byte| known[usize::from(byte)]) {
                return Err(Error::BadData("a cell holds a kind that the tile grid does not have"));
            }
        }
        grid.words = words.iter().map(|&bytes| u64::from_be_bytes(bytes)).collect();
        Ok(grid)
    }
}
