//! One rule of a rules file, and how a list of them is applied.

use std::rc::Rc;

use carom_core::TileKind;

use super::pattern::Patterns;
use super::pick::{Chosen, Extent, Piece, extent_of_shape, needed, outlined_extent, whole_extent};
use crate::error::Result;
use crate::properties::{Properties, parse_flag, parse_number};
use crate::report::Content;
use crate::scene::{Body, Layer, Point, Scene, Thing};

#[derive(Clone, Debug)]
pub struct Rule {
    /// `rule 2`.
    pub title: String,
    pub conditions: Conditions,
    /// `None` leaves out whatever matches.
    pub kind: Option<TileKind>,
    pub shape: ShapeChoice,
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
struct Prepared<'r> {
    rule: &'r Rule,
    title: Rc<str>,
    kind: Option<Rc<TileKind>>,
    /// Those of `layers` that name no layer, and so may name a group or a path.
    groups: Option<Patterns>,
}

pub fn apply<'a>(rules: &[Rule], scene: &'a Scene, was_used: &mut [bool]) -> Result<Vec<Chosen<'a>>> {
    let prepared: Vec<_> = rules.iter().map(|rule| Prepared::new(rule, scene)).collect();
    let mut chosen = Vec::new();
    for layer in &scene.layers {
        let candidates: Vec<_> = prepared.iter().enumerate().filter(|(_, rule)| rule.matches_layer(layer)).collect();
        chosen.push(Chosen::new(scene, layer, |thing| {
            for &(index, candidate) in &candidates {
                if candidate.rule.conditions.hold_for(thing)? {
                    was_used[index] |= thing.count > 0;
                    return Ok(Some((candidate.title.clone(), candidate.pieces(layer, thing)?)));
                }
            }
            Ok(None)
        })?);
    }
    Ok(chosen)
}

impl<'r> Prepared<'r> {
    fn new(rule: &'r Rule, scene: &Scene) -> Self {
        let names = scene.layers.iter().map(|layer| &*layer.tags.name);
        let groups = rule.conditions.layers.as_ref().map(|patterns| patterns.unmatched_by(names));
        Self { rule, title: rule.title.as_str().into(), kind: rule.kind.clone().map(Rc::new), groups }
    }

    fn matches_layer(&self, layer: &Layer) -> bool {
        let Conditions { from, layers, layer_properties, .. } = &self.rule.conditions;
        let by_group = |patterns: &Patterns| {
            patterns.matches(&layer.path()) || layer.groups.iter().any(|group| patterns.matches(group))
        };
        let by_name = layers.as_ref().is_none_or(|patterns| patterns.matches(&layer.tags.name));
        from.is_none_or(|from| from == layer.content)
            && (by_name || self.groups.as_ref().is_some_and(by_group))
            && layer_properties.iter().all(|wanted| has_property(&layer.tags.properties, wanted, false) == Some(true))
    }

    fn pieces(&self, layer: &Layer, thing: &Thing) -> Result<Vec<Piece>> {
        let Some(kind) = &self.kind else { return Ok(Vec::new()) };
        let extents = extents(&self.rule.shape, layer, thing)?;
        Ok(extents.into_iter().map(|extent| Piece { kind: kind.clone(), extent }).collect())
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
    /// It is an error if the answer lies in a missing file.
    fn hold_for(&self, thing: &Thing) -> Result<bool> {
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
        let by_names = [
            by_pattern(&self.classes, &thing.tags.class),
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

/// Whether a property has a value, however either is spelt. `None` if it is absent and the properties are partial.
fn has_property(properties: &Properties, (name, wanted): &(String, String), is_partial: bool) -> Option<bool> {
    let Some(found) = properties.get(name) else { return (!is_partial).then_some(false) };
    Some(
        Patterns::new([wanted.clone()]).matches(found.trim())
            || parse_flag(wanted).is_some_and(|flag| parse_flag(found) == Some(flag))
            || parse_number(wanted).is_some_and(|number| parse_number(found) == Some(number)),
    )
}
