//! The tiles of a Tiles layer or an auto layer, which LDtk lists one by one.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::definitions::Tileset;
use crate::budget::Budget;
use crate::error::{Error, Result, printable};
use crate::scene::{Affine, Body, Chunk, Palette, PlacedTile, Point, Thing, point};

#[derive(Deserialize)]
struct Tile {
    #[serde(rename = "px")]
    at: [f64; 2],
    #[serde(rename = "t")]
    id: u32,
    /// Bit 0 flips x, and bit 1 flips y.
    #[serde(rename = "f", default)]
    flips: u8,
}

/// All that tells one tile in a cell from another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Look {
    id: u32,
    flips: u8,
    /// How many pixels an auto layer's rule has moved it off its cell.
    shift: [i32; 2],
}

pub struct TileLayer<'a> {
    /// The JSON array of its tiles.
    pub text: &'a str,
    pub tileset: &'a Tileset,
    pub size: [u32; 2],
    pub cell_side: f64,
    pub pivot: Point,
}

impl TileLayer<'_> {
    pub fn read(&self, budget: &mut Budget) -> Result<(Vec<Thing>, Vec<Chunk>)> {
        let invalid = |error: serde_json::Error| Error::malformed(printable(&format!("in its tiles: {error}")));
        let tiles: Vec<Tile> = serde_json::from_str(self.text).map_err(invalid)?;
        let (mut looks, mut numbers) = (Vec::new(), BTreeMap::new());
        let mut cells = Vec::with_capacity(tiles.len());
        for Tile { at, id, flips } in tiles {
            let [column, row] = at.map(|along| (along / self.cell_side).round() as i32);
            let shift = [(at[0], column), (at[1], row)].map(|(along, cell)| along - f64::from(cell) * self.cell_side);
            let look = Look { id, flips, shift: shift.map(|pixels| pixels.round() as i32) };
            let number = *numbers.entry(look).or_insert_with(|| {
                looks.push(look);
                looks.len() as u32
            });
            cells.push((row, column, number));
        }
        // Of the tiles that are stacked in a cell, the upper ones come later, and must stay so.
        cells.sort_by_key(|&(row, column, _)| (row, column));

        let mut palette = Palette::new([], budget)?;
        let mut chunks = vec![Chunk::blank(self.size)];
        for run in cells.chunk_by(|left, right| left.0 == right.0 && left.1.checked_add(1) == Some(right.1)) {
            let (row, column, _) = run[0];
            let numbers: Vec<u32> = run.iter().map(|&(_, _, number)| number).collect();
            budget.charge(size_of::<Chunk>())?;
            chunks.push(palette.read_chunk([column, row], [run.len() as u32, 1], budget, |sink| sink(&numbers))?);
        }
        let mut things = Vec::new();
        for used in palette.into_used() {
            let thing = Thing { count: used.count, ..self.thing(looks[used.value as usize - 1]) };
            budget.charge(thing.shared_bytes())?;
            things.push(thing);
        }
        Ok((things, chunks))
    }

    fn thing(&self, Look { id, flips, shift }: Look) -> Thing {
        let side = self.tileset.tile_side.unwrap_or(self.cell_side);
        let corner = point(shift[0].into(), shift[1].into()) + self.pivot * (self.cell_side - side);
        let signed = |bit: u8| if flips & bit == 0 { side } else { -side };
        let size = point(signed(1), signed(2));
        let frame = Affine::scaling(size).shifted(corner + (point(side, side) - size) * 0.5);
        Thing {
            tags: self.tileset.tiles.get(&id).cloned().unwrap_or_default(),
            value: Some(id),
            tileset: self.tileset.name.clone(),
            body: Body::Tile(PlacedTile { frame, shapes: Default::default() }),
            ..Thing::default()
        }
    }
}
