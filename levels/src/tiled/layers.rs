//! A map's tree of groups and layers, flattened into a scene.

use std::rc::Rc;

use carom_core::limits::MAX_CELLS;

use super::data::read_chunks;
use super::library::Library;
use super::object::Object;
use super::placement::Gid;
use super::projection::Projection;
use super::read_point;
use super::tags::read_layer_tags;
use super::tileset::Tilesets;
use crate::document::Node;
use crate::error::{Error, Result, quoted};
use crate::properties::Properties;
use crate::report::Content;
use crate::scene::{Cells, Chunk, Lattice, Layer, Palette, Point, Scene, Site, Thing, bounds_of};

/// Reads a map whose top-left corner is at `offset`.
pub fn read_map(map: &Node<'_>, offset: Point, library: &mut Library<'_, '_>) -> Result<Scene> {
    let size = read_size(map)?;
    let projection = Projection::of_map(map)?;
    let tilesets = Tilesets::read(map, library)?;
    let mut reader = MapReader { map, projection, tilesets, library, layers: Vec::new() };
    reader.read_group(map, &Group { names: Vec::new(), offset, properties: Properties::default() })?;
    let lattice = &reader.projection.lattice;
    let corners = if map.flag("infinite") {
        let cells = reader.layers.iter().filter_map(|layer| layer.cells.as_ref());
        cells.flat_map(|cells| &cells.chunks).flat_map(|chunk| lattice.bounds(chunk)).collect()
    } else {
        lattice.bounds(&Chunk::blank(size)).to_vec()
    };
    let bounds = bounds_of(corners).unwrap_or_default();
    let name = map.file().file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let site = Site { name, bounds, ..Site::default() };
    Ok(Scene { file: map.file().to_owned(), site, layers: reader.layers })
}

fn read_size(map: &Node<'_>) -> Result<[u32; 2]> {
    let (width, height): (u32, u32) = (map.get_or_zero("width")?, map.get_or_zero("height")?);
    if u64::from(width) * u64::from(height) > MAX_CELLS {
        return Err(
            map.blame(Error::limit(format!("{width} by {height} cells are more than the limit of {MAX_CELLS}")))
        );
    }
    Ok([width, height])
}

/// What layers inherit from the groups around them.
struct Group {
    names: Vec<Rc<str>>,
    offset: Point,
    properties: Properties,
}

struct MapReader<'r, 'c, 'f> {
    map: &'r Node<'r>,
    projection: Projection,
    tilesets: Tilesets,
    library: &'r mut Library<'c, 'f>,
    layers: Vec<Layer>,
}

impl MapReader<'_, '_, '_> {
    fn read_group(&mut self, parent: &Node<'_>, group: &Group) -> Result<()> {
        for node in parent.all(&["layer", "objectgroup", "group", "layers"]) {
            let mut tags = read_layer_tags(node, self.library)?;
            self.library.add_class_defaults(&mut tags)?;
            tags.properties = tags.properties.over(&group.properties);
            let inherited = tags.bytes() + group.names.iter().map(|name| size_of_val(name) + name.len()).sum::<usize>();
            self.library.context.budget.charge(inherited).map_err(|error| node.blame(error))?;
            let offset = group.offset + read_point(node, "offsetx", "offsety")?;
            let sort = if node.is_listed() { node.word("type") } else { node.tag() };
            let (content, things, cells) = match sort.to_ascii_lowercase().as_str() {
                "layer" | "tilelayer" => {
                    let (things, cells) = self.read_tiles(node, offset)?;
                    (Content::Tiles, things, Some(cells))
                }
                "objectgroup" => (Content::Objects, self.read_objects(node, offset)?, None),
                "group" => {
                    let names = [&group.names[..], &[tags.name]].concat();
                    self.read_group(node, &Group { names, offset, properties: tags.properties })?;
                    continue;
                }
                "imagelayer" => continue,
                other => {
                    let (name, sort) = (quoted(&tags.name), quoted(other));
                    self.library
                        .context
                        .warnings
                        .add(node.file(), format!("layer {name} is of the unknown type {sort}"));
                    continue;
                }
            };
            self.layers.push(Layer { tags, groups: group.names.clone(), content, artwork: None, things, cells });
        }
        Ok(())
    }

    fn read_tiles(&mut self, layer: &Node<'_>, offset: Point) -> Result<(Vec<Thing>, Cells)> {
        let budget = &mut self.library.context.budget;
        let mut palette = Palette::new([], budget)?;
        let chunks = read_chunks(layer, self.map, &mut palette, budget)?;
        let mut things = Vec::new();
        for used in palette.into_used() {
            // A gid that has flags and no tile is an empty cell.
            let tile = self.tilesets.find(Gid(used.value));
            let thing = tile.map(|tile| tile.to_thing(&self.projection, |picture| picture.in_cell()));
            let thing = thing.map_or_else(Thing::default, |thing| Thing { count: used.count, ..thing });
            things.push(self.library.complete(layer, thing)?);
        }
        let lattice = &self.projection.lattice;
        Ok((things, Cells { lattice: Lattice { origin: lattice.origin + offset, ..lattice.clone() }, chunks }))
    }

    fn read_objects(&mut self, layer: &Node<'_>, offset: Point) -> Result<Vec<Thing>> {
        let mut things = Vec::new();
        for node in layer.all(&["object", "objects"]) {
            let thing = Object::read(node, &self.tilesets, self.library)?.place(&self.projection, offset);
            things.push(self.library.complete(node, thing)?);
        }
        Ok(things)
    }
}
