//! What the rules hand to the import.

use std::path::Path;
use std::rc::Rc;

use carom_core::{Role, TileKind};

use super::doubt::Doubt;
use super::pattern::letters;
use crate::error::{Error, ErrorKind, Result};
use crate::scene::{Affine, Body, Figure, Layer, Missing, Outline, Point, Scene, Thing, TileShape};

/// What the rules make of one thing.
#[derive(Default)]
pub struct Verdict {
    pub rule: Rc<str>,
    pub pieces: Vec<Piece>,
    /// Set if it becomes a marker. An empty name leaves the choice to the import.
    pub marker: Option<Rc<str>>,
    pub doubt: Option<Doubt>,
}

impl Verdict {
    pub fn new(rule: impl Into<Rc<str>>, pieces: Vec<Piece>) -> Self {
        Self { rule: rule.into(), pieces, marker: None, doubt: None }
    }
}

/// What was taken from one layer. Markers and doubts name their thing by its place in the layer.
pub struct Chosen<'a> {
    pub file: &'a Path,
    pub layer: &'a Layer,
    pub picks: Vec<Pick<'a>>,
    pub markers: Vec<(usize, Rc<str>)>,
    pub doubts: Vec<(usize, Doubt)>,
    /// Whether the defaults had a say.
    pub has_defaults: bool,
}

impl<'a> Chosen<'a> {
    /// Asks `decide` about each thing of the layer.
    pub fn new(
        scene: &'a Scene,
        layer: &'a Layer,
        has_defaults: bool,
        mut decide: impl FnMut(&Thing) -> Result<Verdict>,
    ) -> Result<Self> {
        let (picks, markers, doubts) = Default::default();
        let mut chosen = Self { file: &scene.file, layer, picks, markers, doubts, has_defaults };
        for (index, thing) in layer.things.iter().enumerate() {
            let verdict = decide(thing).map_err(|error| error.about(layer.describe(thing)).in_file(&scene.file))?;
            let Verdict { rule, pieces, marker, doubt } = verdict;
            if !pieces.is_empty() {
                chosen.picks.push(Pick { thing, index, rule, pieces });
            }
            if thing.count > 0 {
                chosen.markers.extend(marker.map(|name| (index, name)));
                chosen.doubts.extend(doubt.map(|doubt| (index, doubt)));
            }
        }
        Ok(chosen)
    }

    pub fn has_any(&self) -> bool {
        self.picks.iter().any(|pick| pick.thing.count > 0)
    }

    pub fn has_any_of(&self, role: Role) -> bool {
        let mut used = self.picks.iter().filter(|pick| pick.thing.count > 0);
        used.any(|pick| pick.pieces.iter().any(|piece| piece.kind.role == role))
    }
}

/// One thing that a rule took.
pub struct Pick<'a> {
    pub thing: &'a Thing,
    /// Its place among the things of its layer.
    pub index: usize,
    pub rule: Rc<str>,
    pub pieces: Vec<Piece>,
}

/// One shape of a thing.
pub struct Piece {
    /// Statics have kinds too. The outline is not used: `extent` says what is filled.
    pub kind: Rc<TileKind>,
    pub extent: Extent,
}

pub enum Extent {
    /// The whole of the cell that holds the thing.
    Cell,
    Figure(Figure),
}

/// A kind by its name: `solid`, `one_way`, or else a trigger.
pub fn kind_named(name: &str) -> TileKind {
    let is_plain = !name.contains(|character: char| character.is_ascii_digit());
    let known = TileKind::defaults().into_iter().find(|kind| is_plain && letters(&kind.name) == letters(name));
    known.unwrap_or_else(|| TileKind::new(name, Role::Trigger))
}

/// The error for a missing file that the collision depends on.
pub fn needed(missing: &Missing) -> Error {
    Error::new(ErrorKind::Unreadable, format!("its collision depends on a missing file: {missing}"))
}

/// Where a shape that was drawn on a tile lies.
pub fn extent_of_shape(thing: &Thing, shape: &TileShape) -> Result<Option<Extent>> {
    match (&shape.missing, &thing.body) {
        (Some(missing), _) => Err(needed(missing)),
        (None, Body::Tile(tile)) => Ok(Some(Extent::Figure(shape.figure.then(tile.frame)))),
        _ => Ok(None),
    }
}

/// An object's own figure, or the rectangle of a tile's picture.
pub fn whole_extent(layer: &Layer, thing: &Thing) -> Option<Extent> {
    // The picture of an isometric or hexagonal tile is mostly air, so there the cell stands in for it.
    let has_slanted_cells = layer.cells.as_ref().is_some_and(|cells| !cells.lattice.is_rectangular());
    match &thing.body {
        Body::Nothing => None,
        Body::Figure(figure) => Some(Extent::Figure(figure.clone())),
        Body::Tile(tile) if !has_slanted_cells => Some(Extent::Figure(Figure::rectangle(tile.frame))),
        Body::Tile(_) | Body::Cell => Some(Extent::Cell),
    }
}

/// An outline in the unit square, laid over a tile, a cell or a rectangle. Any other figure stays as it is.
pub fn outlined_extent(layer: &Layer, thing: &Thing, outline: &Rc<[Point]>) -> Option<Extent> {
    let place = match (&thing.body, &layer.cells) {
        (Body::Tile(tile), _) => tile.frame,
        (Body::Cell, Some(cells)) => Affine::scaling(cells.lattice.size),
        (&Body::Figure(Figure { outline: Outline::Rectangle(size), place }), _) => Affine::scaling(size).then(place),
        _ => return whole_extent(layer, thing),
    };
    Some(Extent::Figure(Figure { outline: Outline::Polygon(outline.clone()), place }))
}
