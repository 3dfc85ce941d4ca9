//! Layers of cells: where each cell lies, and what stands in it.

use std::collections::BTreeMap;

use super::{Point, bounds_of, point};
use crate::budget::Budget;
use crate::document::CellSink;
use crate::error::{Error, Result};

/// Places the cells of any orientation: each has a box of `size`, and an outline in that box.
#[derive(Clone, Debug)]
pub struct Lattice {
    pub size: Point,
    /// The top-left corner of the box of cell (0, 0).
    pub origin: Point,
    /// The step from one column to the next.
    pub across: Point,
    /// The step from one row to the next.
    pub down: Point,
    pub stagger: Option<Stagger>,
    /// A diamond, hexagon or parallelogram, from the box's corner. `None` is the box itself.
    pub outline: Option<Vec<Point>>,
}

/// Every other column or row is shifted.
#[derive(Clone, Copy, Debug)]
pub struct Stagger {
    pub of_columns: bool,
    /// 0 if the even ones are shifted, 1 if the odd ones.
    pub parity: i64,
    pub shift: Point,
}

impl Lattice {
    pub fn rectangular(size: Point, origin: Point) -> Self {
        Self { size, origin, across: point(size.x, 0.0), down: point(0.0, size.y), stagger: None, outline: None }
    }

    pub fn is_rectangular(&self) -> bool {
        self.outline.is_none()
    }

    /// The top-left corner of a cell's box.
    pub fn corner(&self, column: i64, row: i64) -> Point {
        let is_shifted = |stagger: &Stagger| if stagger.of_columns { column } else { row } & 1 == stagger.parity;
        let shift = self.stagger.filter(is_shifted).map_or(Point::ZERO, |stagger| stagger.shift);
        self.origin + self.across * column as f64 + self.down * row as f64 + shift
    }

    /// The top-left and bottom-right corners of the rectangle around a chunk's cells.
    pub fn bounds(&self, chunk: &Chunk) -> [Point; 2] {
        // In a staggered layer, the cells that reach farthest may be next to those at the ends.
        let ends = |first: i64, count: u32| {
            let last = i64::from(count.saturating_sub(1));
            [0, 1, last - 1, last].map(|step| first + step.clamp(0, last))
        };
        let rows = ends(chunk.row, chunk.height);
        let corners = ends(chunk.column, chunk.width).map(|column| rows.map(|row| self.corner(column, row)));
        let [min, max] = bounds_of(corners.into_iter().flatten()).unwrap_or_default();
        [min, max + self.size]
    }
}

/// A rectangle of cells. A finite Tiled layer is one chunk. Where tiles are stacked, chunks overlap.
pub struct Chunk {
    pub column: i64,
    pub row: i64,
    pub width: u32,
    pub height: u32,
    /// Each cell's place in its [`Palette`], row by row, seven bits to a byte. Nearly all take one byte, which keeps
    /// a large map from costing more for each cell than a small one.
    places: Vec<u8>,
}

impl Chunk {
    /// A chunk from cell (0, 0) that has a size and holds nothing.
    pub fn blank([width, height]: [u32; 2]) -> Self {
        Self { column: 0, row: 0, width, height, places: Vec::new() }
    }

    /// Visits each row with its number in the layer. A cell is 0, or 1 more than an index into the layer's things.
    pub fn try_for_each_row(&self, mut visit: impl FnMut(i64, &[u32]) -> Result<()>) -> Result<()> {
        let mut bytes = self.places.iter().copied();
        let mut cells = Vec::new();
        for row in self.row.. {
            cells.clear();
            cells.extend(std::iter::from_fn(|| read_place(&mut bytes)).take(self.width as usize));
            if cells.is_empty() {
                break;
            }
            visit(row, &cells)?;
        }
        Ok(())
    }
}

/// Set in each byte of a place but its last.
const MORE: u8 = 0x80;

fn write_place(mut place: u32, bytes: &mut Vec<u8>) {
    while place >= MORE.into() {
        bytes.push(place as u8 | MORE);
        place >>= 7;
    }
    bytes.push(place as u8);
}

fn read_place(bytes: &mut impl Iterator<Item = u8>) -> Option<u32> {
    let (mut place, mut shift) = (0, 0);
    loop {
        let byte = bytes.next()?;
        place |= u32::from(byte & !MORE) << shift;
        if byte < MORE {
            return Some(place);
        }
        shift += 7;
    }
}

pub struct Cells {
    pub lattice: Lattice,
    pub chunks: Vec<Chunk>,
}

impl Cells {
    /// How many cells the layer has room for.
    pub fn area(&self) -> u64 {
        let area = |chunk: &Chunk| u64::from(chunk.width) * u64::from(chunk.height);
        match &self.chunks[..] {
            [blank, ..] if blank.places.is_empty() => area(blank),
            chunks => chunks.iter().map(area).sum(),
        }
    }

    /// Visits each cell that is not empty, with the index of its thing and the top-left corner of its box.
    pub fn try_for_each(&self, mut visit: impl FnMut(usize, Point) -> Result<()>) -> Result<()> {
        self.chunks.iter().try_for_each(|chunk| {
            chunk.try_for_each_row(|row, values| {
                let mut filled = (chunk.column..).zip(values).filter(|&(_, &value)| value != 0);
                filled.try_for_each(|(column, &value)| visit(value as usize - 1, self.lattice.corner(column, row)))
            })
        })
    }
}

/// One of the distinct values of a layer.
pub struct Used {
    pub value: u32,
    pub count: u64,
}

/// Numbers the distinct values of a layer, so that rules and shapes are worked out once for each and not for each cell.
pub struct Palette {
    places: BTreeMap<u32, u32>,
    used: Vec<Used>,
    /// Values with their places. Layers repeat few values, so this spares nearly every search.
    recent: [(u32, u32); Self::RECENT],
}

impl Palette {
    const RECENT: usize = 1024;

    /// Starts with 0, the empty cell, and with the `known` values, which need not occur.
    pub fn new(known: impl IntoIterator<Item = u32>, budget: &mut Budget) -> Result<Self> {
        let mut palette = Self { places: BTreeMap::new(), used: Vec::new(), recent: [(0, 0); Self::RECENT] };
        for value in [0].into_iter().chain(known) {
            palette.search(value, budget)?;
        }
        Ok(palette)
    }

    /// Makes a chunk of the values that `decode` gives. It is stopped at the first block too many, so a bomb is never
    /// unpacked.
    pub fn read_chunk(
        &mut self,
        [column, row]: [i32; 2],
        [width, height]: [u32; 2],
        budget: &mut Budget,
        decode: impl FnOnce(CellSink<'_>) -> Result<()>,
    ) -> Result<Chunk> {
        let expected = u64::from(width) * u64::from(height);
        budget
            .charge_each(expected, size_of::<u32>())
            .map_err(|error| error.about(format!("{width} by {height} cells")))?;
        let wrong =
            |found: &str| Error::malformed(format!("its size calls for {expected} cells, but the data holds {found}"));
        let (mut found, mut places) = (0, Vec::with_capacity(expected as usize));
        decode(&mut |block| {
            found += block.len() as u64;
            if found > expected { Err(wrong("more")) } else { self.add(block, &mut places, budget) }
        })?;
        if found < expected {
            return Err(wrong(&found.to_string()));
        }
        Ok(Chunk { column: column.into(), row: row.into(), width, height, places })
    }

    /// The values but 0, in the order of their places.
    pub fn into_used(self) -> impl Iterator<Item = Used> {
        self.used.into_iter().skip(1)
    }

    fn add(&mut self, values: &[u32], places: &mut Vec<u8>, budget: &mut Budget) -> Result<()> {
        for &value in values {
            // The flags of a gid are its top bits.
            let slot = (value ^ (value >> 22)) as usize % Self::RECENT;
            if self.recent[slot].0 != value {
                self.recent[slot] = (value, self.search(value, budget)?);
            }
            let place = self.recent[slot].1;
            self.used[place as usize].count += 1;
            write_place(place, places);
        }
        Ok(())
    }

    fn search(&mut self, value: u32, budget: &mut Budget) -> Result<u32> {
        let place = *self.places.entry(value).or_insert(self.used.len() as u32);
        if place as usize == self.used.len() {
            budget.charge(size_of::<super::Thing>())?;
            self.used.push(Used { value, count: 0 });
        }
        Ok(place)
    }
}
