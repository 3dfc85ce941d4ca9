//! Objects, with what they take from their templates and tiles.

use std::rc::Rc;

use super::library::Library;
use super::placement::Gid;
use super::projection::Projection;
use super::read_point;
use super::tags::read_tags;
use super::tileset::{TileRef, Tilesets};
use crate::document::{Bits, Node};
use crate::error::{Result, quoted};
use crate::properties::parse_number;
use crate::scene::{Affine, Body, Figure, Missing, Outline, Point, Tags, Thing, point};

/// An object as it was saved, which is also what a template holds.
#[derive(Clone, Default)]
pub struct Object {
    id: Option<u32>,
    tags: Tags,
    position: Point,
    size: Point,
    rotation: f64,
    form: Form,
    missing: Option<Missing>,
}

#[derive(Clone, Default)]
enum Form {
    #[default]
    Rectangle,
    Ellipse,
    Capsule,
    Point,
    Text,
    Polygon(Rc<[Point]>),
    Polyline(Rc<[Point]>),
    Tile(TileRef),
}

impl Object {
    /// Stands in for a template that could not be read.
    pub fn absent(missing: Missing) -> Self {
        Self { missing: Some(missing), ..Self::default() }
    }

    /// Reads an object of the file that `tilesets` belongs to. What it does not say comes from its template.
    pub fn read(node: &Node<'_>, tilesets: &Tilesets, library: &mut Library<'_, '_>) -> Result<Self> {
        let base = match node.word("template") {
            "" => Self::default(),
            reference => library.template(node, reference)?,
        };
        Ok(Self {
            id: node.get("id")?,
            tags: read_tags(node, library)?.over(&base.tags),
            position: read_point(node, "x", "y")?,
            size: point(node.get("width")?.unwrap_or(base.size.x), node.get("height")?.unwrap_or(base.size.y)),
            rotation: node.get("rotation")?.unwrap_or(base.rotation),
            form: read_form(node, tilesets)?.unwrap_or(base.form),
            missing: base.missing,
        })
    }

    /// Puts the object where Tiled draws it. It turns about its position, and after it is projected.
    pub fn place(self, projection: &Projection, offset: Point) -> Thing {
        let position = projection.to_pixels.apply(self.position) + offset;
        let turned = Affine::rotation(self.rotation).shifted(position);
        let place = Affine { origin: Point::ZERO, ..projection.to_pixels }.then(turned);
        let figure = |outline| Thing { body: Body::Figure(Figure { outline, place }), ..Thing::default() };
        let has_no_size = self.size == Point::ZERO;
        let thing = match self.form {
            Form::Tile(tile) => tile.to_thing(projection, |picture| picture.as_object(self.size).then(turned)),
            Form::Polygon(points) => figure(Outline::Polygon(points)),
            Form::Polyline(points) => figure(Outline::Polyline(points)),
            Form::Text => Thing::default(),
            _ if has_no_size && self.missing.is_some() => Thing::default(),
            // Before Tiled 1.1 had points, a click with any shape tool served as one.
            form if has_no_size || matches!(form, Form::Point) => Thing { marker: Some(position), ..Thing::default() },
            Form::Ellipse => figure(Outline::Ellipse(self.size)),
            Form::Capsule => figure(Outline::Capsule(self.size)),
            Form::Rectangle | Form::Point => figure(Outline::Rectangle(self.size)),
        };
        let (tags, missing) = (self.tags.over(&thing.tags), self.missing.or(thing.missing));
        Thing { id: self.id, tags, count: 1, missing, ..thing }
    }
}

/// The form that the object itself names, if any.
fn read_form(node: &Node<'_>, tilesets: &Tilesets) -> Result<Option<Form>> {
    let is = |name| node.child(name).is_some() || node.flag(name);
    let tile = node.get("gid")?.and_then(|Bits(gid)| tilesets.find(Gid(gid)));
    Ok(if let Some(tile) = tile {
        Some(Form::Tile(tile))
    } else if node.has("polygon") {
        Some(Form::Polygon(read_points(node, "polygon")?))
    } else if node.has("polyline") {
        Some(Form::Polyline(read_points(node, "polyline")?))
    } else {
        [("ellipse", Form::Ellipse), ("capsule", Form::Capsule), ("point", Form::Point), ("text", Form::Text)]
            .into_iter()
            .find_map(|(name, form)| is(name).then_some(form))
    })
}

/// JSON has an object for each point, and XML one element with `points="x,y x,y"`.
fn read_points(object: &Node<'_>, tag: &str) -> Result<Rc<[Point]>> {
    let Some(element) = object.child(tag).filter(|child| !child.is_listed()) else {
        return object.all(&[tag]).map(|node| Ok(point(node.require("x")?, node.require("y")?))).collect();
    };
    let words = element.word("points").split(|character: char| character == ',' || character.is_whitespace());
    let number = |word| {
        parse_number(word)
            .ok_or_else(|| element.malformed(format!("{} in `points` is not a finite number", quoted(word))))
    };
    let numbers = words.filter(|word| !word.is_empty()).map(number).collect::<Result<Vec<f64>>>()?;
    match numbers.as_chunks() {
        (pairs, []) => Ok(pairs.iter().map(|&[x, y]| point(x, y)).collect()),
        _ => Err(element.malformed("`points` has an x without its y")),
    }
}
