//! Layers of cells: where each cell lies, and what stands in it.

use std::collections::BTreeMap;

use super::{Point, point};
use crate::budget::Budget;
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
}

/// A rectangle of cells, row by row. A finite layer is one chunk.
pub struct Chunk {
    pub column: i64,
    pub row: i64,
    pub width: usize,
    /// The file's own values at first. After [`index_cells`], 0 for nothing, or 1 more than an index into the
    /// layer's things.
    pub cells: Vec<u32>,
}

impl Chunk {
    /// How many cells a chunk of this size has, if the limits allow it.
    pub fn reserve(width: u32, height: u32, budget: &mut Budget) -> Result<usize> {
        let count = u64::from(width) * u64::from(height);
        let about = |error: Error| error.about(format!("{width} by {height} cells"));
        budget.charge_each(count, size_of::<u32>()).map_err(about)?;
        Ok(count as usize)
    }

    pub fn height(&self) -> usize {
        self.cells.len().checked_div(self.width).unwrap_or(0)
    }

    /// Each row with its number in the layer.
    pub fn rows(&self) -> impl Iterator<Item = (i64, &[u32])> {
        (self.row..).zip(self.cells.chunks(self.width.max(1)))
    }
}

pub struct Cells {
    pub lattice: Lattice,
    pub chunks: Vec<Chunk>,
}

/// One of the distinct values of a layer.
pub struct Used {
    pub value: u32,
    pub count: u64,
}

/// Replaces each value but 0 by its place, counted from 1, in the list returned, so that rules and shapes are worked
/// out once for each value and not for each cell. The list starts with `known`, which need not occur.
pub fn index_cells(chunks: &mut [Chunk], known: &[u32], budget: &mut Budget) -> Result<Vec<Used>> {
    let mut index = Index::default();
    for &value in [0].iter().chain(known) {
        index.place_of(value, budget)?;
    }
    // Layers repeat few values, so a small cache by the low bits spares nearly every search.
    let mut recent = [(0, 0); 1024];
    for run in chunks.iter_mut().flat_map(|chunk| chunk.cells.chunk_by_mut(|a, b| a == b)) {
        let value = run[0];
        let slot = &mut recent[(value ^ (value >> 22)) as usize % 1024];
        if slot.0 != value {
            *slot = (value, index.place_of(value, budget)?);
        }
        index.used[slot.1 as usize].count += run.len() as u64;
        run.fill(slot.1);
    }
    Ok(index.used.split_off(1))
}

#[derive(Default)]
struct Index {
    places: BTreeMap<u32, u32>,
    used: Vec<Used>,
}

impl Index {
    fn place_of(&mut self, value: u32, budget: &mut Budget) -> Result<u32> {
        let place = *self.places.entry(value).or_insert(self.used.len() as u32);
        if place as usize == self.used.len() {
            budget.charge(size_of::<super::Thing>())?;
            self.used.push(Used { value, count: 0 });
        }
        Ok(place)
    }
}
