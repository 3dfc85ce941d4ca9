//! One rule of a rules file.

use std::rc::Rc;

use carom_core::TileKind;

use super::defaults::as_marked;
use super::pattern::Patterns;
use super::pick::{Extent, Piece, Verdict, extent_of_shape, needed, outlined_extent, whole_extent};
use super::traits::classes;
use crate::error::Result;
use crate::properties::{Properties, parse_flag, parse_number};
use crate::report::Content;
use crate::scene::{Body, Layer, Point, Scene, Thing};

#[derive(Clone, Debug)]
pub struct Rule {
    /// `rule 2`, or `override.ground`.
    pub title: String,
    pub conditions: Conditions,
    pub outcome: Outcome,
    /// The name of the markers that it makes, which may be empty.
    pub marker: Option<String>,
    /// Whether it can match the tiles of LDtk.
    pub reaches_artwork: bool,
}

/// The collision that a rule makes of what it matches.
#[derive(Clone, Debug)]
pub enum Outcome {
    Nothing,
    Kind(TileKind, ShapeChoice),
    /// What the defaults make of a thing that is marked as collision.
    AsMarked,
}

/// Every condition that is given must hold.
#[derive(Clone, Debug, Default)]
pub struct Conditions {
    pub from: Option<Content>,
    pub layers: Option<Patterns>,
    pub layer_properties: Vec<(String, String)>,
    pub properties: Vec<(String, String)>,
    pub classes: Option<Patterns>,
    pub names: Option<Patterns>,
    pub tilesets: Option<Patterns>,
    pub values: Option<Vec<u32>>,
}

#[derive(Clone, Debug, Default)]
pub enum ShapeChoice {
    /// The shapes drawn on the tile.
    Own,
    /// Those, or else the tile's rectangle.
    #[default]
    Auto,
    Cell,
    /// A polygon in the unit square of the tile.
    Outline(Vec<Point>),
}

/// A rule with what it needs for one scene.
pub struct Prepared<'r> {
    pub rule: &'r Rule,
    title: Rc<str>,
    kind: Option<Rc<TileKind>>,
    marker: Option<Rc<str>>,
    /// Those of `layers` that name no layer, and so may name a group or a path.
    groups: Option<Patterns>,
}

impl<'r> Prepared<'r> {
    pub fn new(rule: &'r Rule, scene: &Scene) -> Self {
        let names = scene.layers.iter().map(|layer| &*layer.tags.name);
        let groups = rule.conditions.layers.as_ref().map(|patterns| patterns.unmatched_by(names));
        let kind = if let Outcome::Kind(kind, _) = &rule.outcome { Some(Rc::new(kind.clone())) } else { None };
        Self { rule, title: rule.title.as_str().into(), kind, marker: rule.marker.as_deref().map(Rc::from), groups }
    }

    pub fn matches_layer(&self, layer: &Layer) -> bool {
        let Conditions { from, layers, layer_properties, .. } = &self.rule.conditions;
        let by_group = |patterns: &Patterns| {
            patterns.matches(&layer.path()) || layer.groups.iter().any(|group| patterns.matches(group))
        };
        let by_name = layers.as_ref().is_none_or(|patterns| patterns.matches(&layer.tags.name));
        from.is_none_or(|from| from == layer.content)
            && (layer.artwork.is_none() || self.rule.reaches_artwork)
            && (by_name || self.groups.as_ref().is_some_and(by_group))
            && layer_properties.iter().all(|wanted| has_property(&layer.tags.properties, wanted, false) == Some(true))
    }

    /// `None` if the rule does not match the thing.
    pub fn decide(&self, layer: &Layer, thing: &Thing) -> Result<Option<Verdict>> {
        if !self.rule.conditions.hold_for(layer, thing)? {
            return Ok(None);
        }
        let pieces = match (&self.rule.outcome, &self.kind) {
            (Outcome::Kind(_, shape), Some(kind)) => {
                extents(shape, layer, thing)?.into_iter().map(|extent| Piece { kind: kind.clone(), extent }).collect()
            }
            (Outcome::AsMarked, _) => as_marked(layer, thing)?,
            _ => Vec::new(),
        };
        Ok(Some(Verdict { marker: self.marker.clone(), ..Verdict::new(self.title.clone(), pieces) }))
    }
}

fn extents(shape: &ShapeChoice, layer: &Layer, thing: &Thing) -> Result<Vec<Extent>> {
    let is_tile = matches!(thing.body, Body::Tile(_));
    let whole = match (shape, &thing.missing) {
        // A cell is where it is, whatever its tileset would have said.
        (ShapeChoice::Cell, _) if is_tile && layer.cells.is_some() => Some(Extent::Cell),
        (_, Some(missing)) => return Err(needed(missing)),
        (ShapeChoice::Outline(points), _) => outlined_extent(layer, thing, &points[..].into()),
        (ShapeChoice::Own | ShapeChoice::Auto, _) if !thing.tile_shapes().is_empty() => {
            return thing.tile_shapes().iter().filter_map(|shape| extent_of_shape(thing, shape).transpose()).collect();
        }
        (ShapeChoice::Own, _) if is_tile => None,
        _ => whole_extent(layer, thing),
    };
    Ok(whole.into_iter().collect())
}

impl Conditions {
    /// Whether there is any condition but `from`.
    pub fn are_narrow(&self) -> bool {
        let Self { from: _, layers, layer_properties, properties, classes, names, tilesets, values } = self;
        [layers, classes, names, tilesets].iter().any(|patterns| patterns.is_some())
            || !(layer_properties.is_empty() && properties.is_empty() && values.is_none())
    }

    /// It is an error if the answer lies in a missing file.
    fn hold_for(&self, layer: &Layer, thing: &Thing) -> Result<bool> {
        // Of a thing with a missing file, what is not known might be anything.
        let is_partial = thing.missing.is_some();
        let by_pattern = |patterns: &Option<Patterns>, text: &str| match patterns {
            Some(patterns) => (!is_partial || !text.is_empty()).then(|| patterns.matches(text)),
            None => Some(true),
        };
        let by_value = match (&self.values, thing.value) {
            (None, _) => Some(true),
            (Some(values), Some(value)) => Some(values.contains(&value)),
            (Some(_), None) => (!is_partial).then_some(false),
        };
        let has_tag = |patterns: &Patterns| classes(&thing.tags).any(|tag| patterns.matches(tag));
        let by_tag = layer.artwork.is_some() && self.classes.as_ref().is_some_and(has_tag);
        let by_names = [
            if by_tag { Some(true) } else { by_pattern(&self.classes, &thing.tags.class) },
            by_pattern(&self.names, &thing.tags.name),
            by_pattern(&self.tilesets, &thing.tileset),
        ];
        let by_properties =
            self.properties.iter().map(|wanted| has_property(&thing.tags.properties, wanted, is_partial));
        let answers: Vec<Option<bool>> = by_names.into_iter().chain([by_value]).chain(by_properties).collect();
        match &thing.missing {
            _ if answers.contains(&Some(false)) => Ok(false),
            Some(missing) if answers.contains(&None) => Err(needed(missing)),
            _ => Ok(true),
        }
    }
}

/// Whether a property, or any item of it, has a value, however either is spelt. `None` if it is absent and the
/// properties are partial.
fn has_property(properties: &Properties, (name, wanted): &(String, String), is_partial: bool) -> Option<bool> {
    let mut items = properties.items(name).peekable();
    if items.peek().is_none() {
        return (!is_partial).then_some(false);
    }
    let pattern = Patterns::new([wanted.clone()]);
    Some(items.any(|found| {
        pattern.matches(found.trim())
            || parse_flag(wanted).is_some_and(|flag| parse_flag(found) == Some(flag))
            || parse_number(wanted).is_some_and(|number| parse_number(found) == Some(number))
    }))
}
