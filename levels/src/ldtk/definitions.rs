//! What a project declares for all its levels: the names of IntGrid values, and what its tiles are tagged with.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::budget::Budget;
use crate::document::{self, Node, Source, list_items};
use crate::error::Result;
use crate::properties::{Properties, nested_name};
use crate::scene::{Point, Tags, point};

/// Layers and tilesets by their uids. A level file that is loaded without its project has none.
#[derive(Default)]
pub struct Definitions {
    pub layers: BTreeMap<u32, LayerDefinition>,
    pub tilesets: BTreeMap<u32, Tileset>,
}

#[derive(Default)]
pub struct LayerDefinition {
    /// A value's class is its identifier, and the property `group` names its group.
    pub values: BTreeMap<u32, Tags>,
    /// The point that a tile shares with its cell, if the two differ in size.
    pub tile_pivot: Point,
}

#[derive(Default)]
pub struct Tileset {
    pub name: Rc<str>,
    pub tile_side: Option<f64>,
    /// A tile's enum tags are the list `tags`, and the first is its class. Its custom data is the property `data`.
    pub tiles: BTreeMap<u32, Tags>,
}

impl Definitions {
    pub fn read(project: &Node<'_>, budget: &mut Budget) -> Result<Self> {
        let mut definitions = Self::default();
        let Some(node) = project.child("defs") else { return Ok(definitions) };
        for layer in node.all(&["layers"]) {
            definitions.layers.insert(layer.get_or_zero("uid")?, read_layer(layer, budget)?);
        }
        for tileset in node.all(&["tilesets"]) {
            definitions.tilesets.insert(tileset.get_or_zero("uid")?, read_tileset(tileset, budget)?);
        }
        Ok(definitions)
    }
}

fn read_layer(layer: &Node<'_>, budget: &mut Budget) -> Result<LayerDefinition> {
    let groups = layer.all(&["intGridValuesGroups"]).map(|group| (group.word("uid"), group.word("identifier")));
    let groups: BTreeMap<&str, &str> = groups.filter(|(_, name)| !name.is_empty()).collect();
    let mut values = BTreeMap::new();
    for (position, value) in (1..).zip(layer.all(&["intGridValues"])) {
        let group = groups.get(value.word("groupUid")).map(|&name| ("group".to_owned(), name.to_owned()));
        let properties = Properties::new(group.into_iter().collect());
        budget.charge(properties.bytes())?;
        let tags = Tags { class: value.word("identifier").into(), properties, ..Tags::default() };
        values.insert(value.get("value")?.unwrap_or(position), tags);
    }
    let tile_pivot = point(layer.get_or_zero("tilePivotX")?, layer.get_or_zero("tilePivotY")?);
    Ok(LayerDefinition { values, tile_pivot })
}

fn read_tileset(tileset: &Node<'_>, budget: &mut Budget) -> Result<Tileset> {
    let mut pairs_of_tiles: BTreeMap<u32, Vec<(String, String)>> = BTreeMap::new();
    for tag in tileset.all(&["enumTags"]) {
        let name = tag.word("enumValueId");
        for id in list_items(tag.word("tileIds")).unwrap_or_default() {
            let id = id.parse().map_err(|_| tag.malformed("`tileIds` must be whole numbers"))?;
            budget.charge(size_of::<Tags>() + name.len())?;
            let pairs = pairs_of_tiles.entry(id).or_default();
            pairs.push((nested_name("tags", &pairs.len().to_string()), name.to_owned()));
        }
    }
    for custom in tileset.all(&["customData"]) {
        pairs_of_tiles.entry(custom.require("tileId")?).or_default().extend(read_custom_data(custom));
    }
    let tags = |(id, pairs)| {
        let properties = Properties::new(pairs);
        (id, Tags { class: properties.get("tags.0").unwrap_or_default().into(), properties, ..Tags::default() })
    };
    let tiles = pairs_of_tiles.into_iter().map(tags).collect();
    Ok(Tileset { name: tileset.word("identifier").into(), tile_side: tileset.get("tileGridSize")?, tiles })
}

/// Custom data is free text. Games keep a JSON object in it, or entries such as `solid` and `friction = 0.5`.
fn read_custom_data(custom: &Node<'_>) -> Vec<(String, String)> {
    let text = custom.word("data");
    let pair = |(name, value): (&str, &str)| (name.trim().to_owned(), value.trim().to_owned());
    let mut pairs = vec![pair(("data", text))];
    if let Ok(object) = document::parse(&Source::decode(custom.file(), text.as_bytes())) {
        pairs.extend(object.fields().map(pair));
    } else {
        let entries = text.split(['\n', ',', ';']).filter(|entry| !entry.trim().is_empty());
        pairs.extend(entries.map(|entry| pair(entry.split_once(['=', ':']).unwrap_or((entry, "true")))));
    }
    pairs
}
