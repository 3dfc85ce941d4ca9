//! A map as the rules see it, whichever editor saved it: layers of things, each placed in pixels.

mod cells;
mod plane;

use std::path::PathBuf;
use std::rc::Rc;

pub use cells::{Cells, Chunk, Lattice, Palette, Stagger};
pub use plane::{Affine, Point, UNIT_SQUARE, bounds_of, point};

use crate::error::quoted;
use crate::properties::Properties;
use crate::report::Content;

/// One Tiled map or one LDtk level. A world is several.
pub struct Scene {
    pub file: PathBuf,
    pub site: Site,
    pub layers: Vec<Layer>,
}

/// What a scene is called in its world, and where it lies there.
#[derive(Clone, Default)]
pub struct Site {
    pub name: String,
    pub id: String,
    pub offset: Point,
    /// The top-left and bottom-right corners, before the offset.
    pub bounds: [Point; 2],
    pub depth: i32,
}

/// Which scenes of a file are wanted, and how.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// What followed the `#`.
    pub name: Option<&'a str>,
    /// Whether each scene keeps its own coordinates, where otherwise a world is laid out as one level.
    pub keeps_rooms_apart: bool,
}

/// What rules can ask of a layer, a tile, an object or a tile's shape.
#[derive(Clone, Default)]
pub struct Tags {
    pub name: Rc<str>,
    pub class: Rc<str>,
    pub properties: Properties,
}

impl Tags {
    /// Fills what these tags leave open from a template's or a tile's.
    pub fn over(self, base: &Self) -> Self {
        let or_base = |own: Rc<str>, base: &Rc<str>| if own.is_empty() { base.clone() } else { own };
        Self {
            name: or_base(self.name, &base.name),
            class: or_base(self.class, &base.class),
            properties: self.properties.over(&base.properties),
        }
    }

    pub fn bytes(&self) -> usize {
        self.name.len() + self.class.len() + self.properties.bytes()
    }
}

pub struct Layer {
    /// The properties include those of the groups.
    pub tags: Tags,
    /// The names of the groups that it is in, outermost first.
    pub groups: Vec<Rc<str>>,
    pub content: Content,
    /// Set for the tiles of LDtk, which nearly always show a level whose collision is in an IntGrid.
    pub artwork: Option<Artwork>,
    /// The objects, or the distinct tiles or values that the cells hold.
    pub things: Vec<Thing>,
    pub cells: Option<Cells>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Artwork {
    ByHand,
    /// Drawn by the editor's own rules, from an IntGrid.
    Automatic,
}

impl Layer {
    /// The name after those of the groups: `group/layer`.
    pub fn path(&self) -> String {
        self.groups.iter().chain([&self.tags.name]).map(|name| &**name).collect::<Vec<_>>().join("/")
    }

    /// How many objects it has, or cells that are not empty.
    pub fn count(&self) -> u64 {
        self.things.iter().map(|thing| thing.count).sum()
    }

    /// Names one of its things in a message.
    pub fn describe(&self, thing: &Thing) -> String {
        let what = match (self.content, thing.id, thing.value) {
            _ if thing.is_entity() => format!("entity {}", quoted(&thing.tags.name)),
            (_, Some(id), _) => format!("object id {id}"),
            (Content::Tiles, _, Some(id)) if thing.tileset.is_empty() => format!("tile id {id}"),
            (Content::Tiles, _, Some(id)) => format!("tile id {id} of tileset {}", quoted(&thing.tileset)),
            (Content::IntGrid, _, Some(value)) => format!("value {value}"),
            _ => format!("object {}", quoted(&thing.tags.name)),
        };
        format!("layer {}, {what}", quoted(&self.path()))
    }
}

/// An object, or a tile or IntGrid value with all the cells that hold it. Those are placed from the corner of their
/// cell, and objects from the origin of the level.
#[derive(Default)]
pub struct Thing {
    pub id: Option<u32>,
    pub tags: Tags,
    /// A tile's id within its tileset, or an IntGrid value.
    pub value: Option<u32>,
    pub tileset: Rc<str>,
    /// How often it occurs.
    pub count: u64,
    pub body: Body,
    /// Where it is, if it is kept as a marker.
    pub marker: Option<Point>,
    /// An LDtk entity's list of points, as offsets from its own cell.
    pub route: Vec<Point>,
    /// Set if its tileset or template is missing, so that its tags and its body are not fully known.
    pub missing: Option<Missing>,
}

impl Thing {
    /// Only an LDtk entity is both a marker and a figure.
    pub fn is_entity(&self) -> bool {
        self.marker.is_some() && matches!(self.body, Body::Figure(_))
    }

    /// The top-left and bottom-right corners of the box that it was drawn in, if it is not just a point or a cell.
    pub fn bounds(&self) -> Option<[Point; 2]> {
        match &self.body {
            Body::Nothing | Body::Cell => None,
            Body::Figure(figure) => figure.bounds(),
            Body::Tile(tile) => Figure::rectangle(tile.frame).bounds(),
        }
    }

    /// The shapes that were drawn on its tile, not yet placed.
    pub fn tile_shapes(&self) -> &[TileShape] {
        match &self.body {
            Body::Tile(tile) => &tile.shapes,
            _ => &[],
        }
    }

    /// The size of all that it shares with others, which the import will copy.
    pub fn shared_bytes(&self) -> usize {
        let of_shape = |shape: &TileShape| size_of::<TileShape>() + shape.tags.bytes() + shape.figure.bytes();
        let of_figure = if let Body::Figure(figure) = &self.body { figure.bytes() } else { 0 };
        self.tags.bytes() + of_figure + self.tile_shapes().iter().map(of_shape).sum::<usize>()
    }
}

#[derive(Default)]
pub enum Body {
    /// A point, a text, or an object whose template is missing.
    #[default]
    Nothing,
    /// An IntGrid value, which fills its cell.
    Cell,
    Figure(Figure),
    Tile(PlacedTile),
}

/// A tile in a cell, or as an object.
pub struct PlacedTile {
    /// Takes the unit square to where the tile's picture is drawn, flips included.
    pub frame: Affine,
    /// In the unit square of the picture.
    pub shapes: Rc<[TileShape]>,
}

pub struct TileShape {
    pub tags: Tags,
    pub figure: Figure,
    /// Set if its template is missing.
    pub missing: Option<Missing>,
}

/// An outline and where it lies.
#[derive(Clone)]
pub struct Figure {
    pub outline: Outline,
    pub place: Affine,
}

impl Figure {
    /// The unit square, placed.
    pub fn rectangle(place: Affine) -> Self {
        Self { outline: Outline::Rectangle(point(1.0, 1.0)), place }
    }

    pub fn then(&self, next: Affine) -> Self {
        Self { outline: self.outline.clone(), place: self.place.then(next) }
    }

    fn bounds(&self) -> Option<[Point; 2]> {
        let corners = match &self.outline {
            Outline::Polygon(points) | Outline::Polyline(points) => points.to_vec(),
            Outline::Rectangle(size) | Outline::Ellipse(size) | Outline::Capsule(size) => {
                UNIT_SQUARE.map(|corner| corner.times(*size)).to_vec()
            }
        };
        bounds_of(corners.into_iter().map(|corner| self.place.apply(corner)))
    }

    fn bytes(&self) -> usize {
        match &self.outline {
            Outline::Polygon(points) | Outline::Polyline(points) => size_of_val(&**points),
            _ => 0,
        }
    }
}

/// Rectangles, ellipses and capsules fill the box from the origin to their size.
#[derive(Clone)]
pub enum Outline {
    Rectangle(Point),
    Ellipse(Point),
    Capsule(Point),
    Polygon(Rc<[Point]>),
    Polyline(Rc<[Point]>),
}

/// Says which file could not be read, and why. Whether that matters is known only once the rules are.
pub type Missing = Rc<str>;
