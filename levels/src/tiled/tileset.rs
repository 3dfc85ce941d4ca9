//! Tilesets: what each tile is called, how large it is drawn, and the shapes drawn on it.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::library::Library;
use super::object::Object;
use super::placement::{Gid, Picture};
use super::projection::Projection;
use super::read_point;
use super::tags::{read_members, read_tags};
use crate::document::Node;
use crate::error::{Result, quoted};
use crate::scene::{Affine, Body, Figure, Missing, PlacedTile, Point, Tags, Thing, TileShape, point};

#[derive(Default)]
pub struct Tileset {
    name: Rc<str>,
    pub tile_size: Option<Point>,
    pub offset: Point,
    pub object_anchor: Option<Point>,
    pub is_drawn_at_grid_size: bool,
    pub keeps_aspect: bool,
    /// Only the tiles that have something to say. `tilecount` is often absent or too small, so any id is a tile.
    tiles: BTreeMap<u32, Tile>,
    missing: Option<Missing>,
}

#[derive(Default)]
pub struct Tile {
    tags: Tags,
    /// A tile of an image collection has a size of its own.
    pub size: Option<Point>,
    shapes: Rc<[TileShape]>,
}

impl Tileset {
    /// Stands in for a tileset that could not be read.
    pub fn absent(missing: Missing) -> Self {
        Self { missing: Some(missing), ..Self::default() }
    }

    pub fn read(node: &Node<'_>, library: &mut Library<'_, '_>) -> Result<Self> {
        let mut tileset = Self {
            name: node.word("name").into(),
            tile_size: read_size(node, "tilewidth", "tileheight")?,
            offset: node.child("tileoffset").map_or(Ok(Point::ZERO), |offset| read_point(offset, "x", "y"))?,
            object_anchor: anchor(&node.word("objectalignment").to_ascii_lowercase()),
            is_drawn_at_grid_size: node.word("tilerendersize").eq_ignore_ascii_case("grid"),
            keeps_aspect: node.word("fillmode").eq_ignore_ascii_case("preserve-aspect-fit"),
            ..Self::default()
        };
        let grid = node.child("grid").filter(|grid| grid.word("orientation").eq_ignore_ascii_case("isometric"));
        let isometric_grid = grid.map_or(Ok(None), |grid| read_size(grid, "width", "height"))?;
        for (id, tile) in numbered_tiles(node)? {
            let size = read_own_size(tile)?;
            let shapes = read_shapes(tile, size.or(tileset.tile_size), isometric_grid, library)?;
            tileset.tiles.insert(id, Tile { tags: read_tags(tile, library)?, size, shapes });
        }
        for properties in node.all(&["tileproperties"]).flat_map(Node::children) {
            tileset.tiles.entry(id_from_key(properties)?).or_default().tags.properties = read_members(properties);
        }
        Ok(tileset)
    }
}

/// The tiles with their ids. Before Tiled 1.2, JSON held them in an object with the ids as keys.
fn numbered_tiles<'n, 'a>(tileset: &'n Node<'a>) -> Result<Vec<(u32, &'n Node<'a>)>> {
    let mut tiles = Vec::new();
    for node in tileset.all(&["tile", "tiles"]) {
        if node.tag() == "tile" || node.is_listed() {
            tiles.push((node.require("id")?, node));
        } else {
            for tile in node.children() {
                tiles.push((id_from_key(tile)?, tile));
            }
        }
    }
    Ok(tiles)
}

fn id_from_key(tile: &Node<'_>) -> Result<u32> {
    tile.tag().parse().map_err(|_| tile.malformed(format!("the key {} is not a tile id", quoted(tile.tag()))))
}

fn read_size(node: &Node<'_>, width: &str, height: &str) -> Result<Option<Point>> {
    Ok(Some(read_point(node, width, height)?).filter(|size| size.x > 0.0 && size.y > 0.0))
}

/// The size of the part of an image that a tile shows, or else of the whole image.
fn read_own_size(tile: &Node<'_>) -> Result<Option<Point>> {
    let of_image = match tile.child("image") {
        Some(image) => read_size(image, "width", "height")?,
        None => read_size(tile, "imagewidth", "imageheight")?,
    };
    Ok(read_size(tile, "width", "height")?.or(of_image))
}

fn anchor(alignment: &str) -> Option<Point> {
    const ROWS: [[&str; 3]; 3] =
        [["topleft", "top", "topright"], ["left", "center", "right"], ["bottomleft", "bottom", "bottomright"]];
    let index = ROWS.as_flattened().iter().position(|name| *name == alignment)?;
    Some(point((index % 3) as f64, (index / 3) as f64) * 0.5)
}

/// Reads the shapes of a tile into the unit square of its picture.
fn read_shapes(
    tile: &Node<'_>,
    size: Option<Point>,
    isometric_grid: Option<Point>,
    library: &mut Library<'_, '_>,
) -> Result<Rc<[TileShape]>> {
    let Some(group) = tile.child("objectgroup") else { return Ok(Rc::default()) };
    let size = size.ok_or_else(|| tile.malformed("the tile has shapes, but it and its tileset have no size"))?;
    // In an isometric tileset the shapes are drawn on one cell of its grid, at the foot of the picture.
    let (projection, offset) = match isometric_grid {
        Some(cell) => (Projection::isometric(cell, 1), point(0.0, size.y - cell.y)),
        None => (Projection::orthogonal(size), Point::ZERO),
    };
    let to_unit_square = Affine::scaling(point(1.0, 1.0).over(size));
    let mut shapes = Vec::new();
    for node in group.all(&["object", "objects"]) {
        let thing = Object::read(node, &Tilesets::default(), library)?.place(&projection, offset);
        let thing = library.complete(node, thing)?;
        let figure = match thing.body {
            Body::Figure(figure) => figure.then(to_unit_square),
            _ if thing.missing.is_some() => Figure::rectangle(Affine::IDENTITY),
            _ => continue,
        };
        shapes.push(TileShape { tags: thing.tags, figure, missing: thing.missing });
    }
    Ok(shapes.into())
}

/// The tilesets of one map or template, by their first gid.
#[derive(Default)]
pub struct Tilesets(BTreeMap<u32, Rc<Tileset>>);

impl Tilesets {
    pub fn read(owner: &Node<'_>, library: &mut Library<'_, '_>) -> Result<Self> {
        let mut tilesets = BTreeMap::new();
        for node in owner.all(&["tileset", "tilesets"]) {
            let tileset = match node.word("source") {
                "" => Rc::new(Tileset::read(node, library)?),
                source => library.tileset(node, source)?,
            };
            tilesets.insert(node.require("firstgid")?, tileset);
        }
        Ok(Self(tilesets))
    }

    /// The tile that a gid stands for. One that no tileset claims is plain, and as large as a cell.
    pub fn find(&self, gid: Gid) -> Option<TileRef> {
        let (first, tileset) = match self.0.range(..=gid.number()).next_back() {
            Some((&first, tileset)) => (first, tileset.clone()),
            None => (1, Rc::default()),
        };
        (gid.number() != 0).then(|| TileRef { gid, id: gid.number() - first, tileset })
    }
}

/// One tile of one tileset, with the flags that it was placed with.
#[derive(Clone)]
pub struct TileRef {
    gid: Gid,
    id: u32,
    tileset: Rc<Tileset>,
}

impl TileRef {
    /// The tile as a thing whose picture lies where `frame` says.
    pub fn to_thing(&self, projection: &Projection, frame: impl FnOnce(Picture<'_>) -> Affine) -> Thing {
        let plain = Tile::default();
        let tile = self.tileset.tiles.get(&self.id).unwrap_or(&plain);
        let frame = frame(Picture { gid: self.gid, tile, tileset: &self.tileset, projection });
        Thing {
            tags: tile.tags.clone(),
            value: Some(self.id),
            tileset: self.tileset.name.clone(),
            body: Body::Tile(PlacedTile { frame, shapes: tile.shapes.clone() }),
            missing: self.tileset.missing.clone(),
            ..Thing::default()
        }
    }
}
