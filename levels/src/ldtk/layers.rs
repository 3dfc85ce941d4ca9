//! The layers of one level.

use super::definitions::{Definitions, LayerDefinition, Tileset};
use super::entities::{EntityIds, read_entity};
use super::tiles::TileLayer;
use crate::budget::Budget;
use crate::document::{Node, parse_cells};
use crate::error::{Error, Result, quoted};
use crate::report::Content;
use crate::scene::{Artwork, Body, Cells, Chunk, Lattice, Layer, Palette, Point, Tags, Thing, point};

/// Reads the levels of one project.
#[derive(Default)]
pub struct LevelReader {
    pub definitions: Definitions,
    pub ids: EntityIds,
}

impl LevelReader {
    pub fn read_layers(&mut self, level: &Node<'_>, offset: Point, budget: &mut Budget) -> Result<Vec<Layer>> {
        let mut layers = Vec::new();
        for node in level.all(&["layerInstances"]) {
            let name = node.word("__identifier");
            let origin = offset + point(node.get_or_zero("__pxTotalOffsetX")?, node.get_or_zero("__pxTotalOffsetY")?);
            let blame = |error: Error| node.blame(error.about(format!("layer {}", quoted(name))));
            let mut add = |content, artwork, things, cells| {
                let tags = Tags { name: name.into(), ..Tags::default() };
                layers.push(Layer { tags, groups: Vec::new(), content, artwork, things, cells });
            };
            let sort = node.word("__type").to_ascii_lowercase();
            // An IntGrid layer may have tiles too, which become a second layer of the same name.
            if ["tiles", "autolayer"].contains(&&*sort) || (sort == "intgrid" && node.text("__tilesetDefUid").is_some())
            {
                let artwork = if sort == "tiles" { Artwork::ByHand } else { Artwork::Automatic };
                let (things, chunks) = self.read_tiles(node, artwork, budget).map_err(blame)?;
                add(Content::Tiles, Some(artwork), things, Some(cells(node, origin, chunks).map_err(blame)?));
            }
            if sort == "intgrid" {
                let (things, chunk) = self.read_int_grid(node, budget).map_err(blame)?;
                add(Content::IntGrid, None, things, Some(cells(node, origin, vec![chunk]).map_err(blame)?));
            } else if sort == "entities" {
                let grid = (origin, node.get_or_zero::<f64>("__gridSize")?.max(1.0));
                let read = |entity| read_entity(entity, level.word("identifier"), grid, &mut self.ids);
                add(Content::Objects, None, node.all(&["entityInstances"]).map(read).collect::<Result<_>>()?, None);
            }
        }
        // LDtk lists the top layer first, and a scene lists it last.
        layers.reverse();
        Ok(layers)
    }

    fn definition(&self, layer: &Node<'_>) -> Result<Option<&LayerDefinition>> {
        Ok(self.definitions.layers.get(&layer.get_or_zero("layerDefUid")?))
    }

    fn read_int_grid(&self, layer: &Node<'_>, budget: &mut Budget) -> Result<(Vec<Thing>, Chunk)> {
        let size = size(layer)?;
        let text = layer.text("intGridCsv");
        let text =
            text.ok_or_else(|| Error::malformed("`intGridCsv` is missing; save the project with LDtk 0.8 or later"))?;
        // Values that this level does not use still become kinds, so that the project's levels agree on them.
        let declared = self.definition(layer)?.map(|definition| &definition.values);
        let mut palette = Palette::new(declared.iter().flat_map(|values| values.keys().copied()), budget)?;
        let chunk = palette.read_chunk([0, 0], size, budget, |sink| parse_cells(text, sink))?;
        let mut things = Vec::new();
        for used in palette.into_used() {
            let tags = declared.and_then(|values| values.get(&used.value)).cloned().unwrap_or_default();
            budget.charge(tags.bytes())?;
            let value = Some(used.value);
            things.push(Thing { tags, value, count: used.count, body: Body::Cell, ..Thing::default() });
        }
        Ok((things, chunk))
    }

    fn read_tiles(&self, layer: &Node<'_>, artwork: Artwork, budget: &mut Budget) -> Result<(Vec<Thing>, Vec<Chunk>)> {
        let (key, pivot) = match artwork {
            Artwork::ByHand => ("gridTiles", self.definition(layer)?.map(|definition| definition.tile_pivot)),
            Artwork::Automatic => ("autoLayerTiles", None),
        };
        let uid = layer.word("__tilesetDefUid").parse().ok();
        let unknown = Tileset::default();
        let tiles = TileLayer {
            text: layer.text(key).unwrap_or("[]"),
            tileset: uid.and_then(|uid| self.definitions.tilesets.get(&uid)).unwrap_or(&unknown),
            size: size(layer)?,
            cell_side: cell_side(layer)?,
            pivot: pivot.unwrap_or_default(),
        };
        tiles.read(budget)
    }
}

fn size(layer: &Node<'_>) -> Result<[u32; 2]> {
    Ok([layer.require("__cWid")?, layer.require("__cHei")?])
}

fn cell_side(layer: &Node<'_>) -> Result<f64> {
    match layer.require::<u32>("__gridSize")? {
        0 => Err(Error::malformed("`__gridSize` must be larger than 0")),
        side => Ok(side.into()),
    }
}

fn cells(layer: &Node<'_>, origin: Point, chunks: Vec<Chunk>) -> Result<Cells> {
    let side = cell_side(layer)?;
    Ok(Cells { lattice: Lattice::rectangular(point(side, side), origin), chunks })
}
