//! What is taken when there is no rules file: the conventions that most games and engines share.

use std::rc::Rc;

use super::int_grid;
use super::pattern::letters;
use super::pick::{Chosen, Piece, extent_of_shape, needed, whole_extent};
use super::traits::{kind_of, property};
use crate::error::{Result, quoted};
use crate::properties::parse_flag;
use crate::report::{Content, Warnings};
use crate::scene::{Layer, Scene, Tags, Thing, TileShape};

const FLAGS: [&str; 3] = ["collides", "collidable", "solid"];

/// How far to go beyond what a map marks as collision. The first step that finds anything is the last.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    /// Layers named for collision, and whatever has one of the [`FLAGS`].
    Marked,
    TileShapes,
    /// Names and properties that usually mean something solid.
    Guess,
}

pub fn choose<'a>(scenes: &'a [Scene], warnings: &mut Warnings) -> Result<Vec<Chosen<'a>>> {
    // The maps of a world share their conventions, so one that is all decoration starts no guessing.
    let has_marked = scenes.iter().flat_map(|scene| &scene.layers).any(has_marked_things);
    let mut chosen = take(scenes, if has_marked { Step::Marked } else { Step::TileShapes })?;
    check_missing(scenes, &chosen)?;
    if !has_marked {
        chosen.iter().for_each(|chosen| warn_of_shapeless_ground(chosen, warnings));
    }
    if !chosen.iter().any(Chosen::has_any) {
        chosen = take(scenes, Step::Guess)?;
        if let Some(first) = chosen.iter().find(|chosen| chosen.has_any()) {
            warnings.add(first.file, "nothing is marked as collision, so it was guessed; write rules to be sure");
        }
    }
    Ok(chosen)
}

/// Many games draw shapes only on their slopes, and treat every other tile of the ground as a full cell.
fn warn_of_shapeless_ground(chosen: &Chosen<'_>, warnings: &mut Warnings) {
    let Chosen { file, layer, picks } = chosen;
    let is_ground = sounds_solid(&layer.tags.name) || ["ground", "terrain"].contains(&&*letters(&layer.tags.name));
    let taken: u64 = picks.iter().map(|pick| pick.thing.count).sum();
    let left = layer.count() - taken;
    if is_ground && layer.content == Content::Tiles && 0 < taken && taken < left {
        let name = quoted(&layer.path());
        warnings.add(file, format!("layer {name}: {left} tiles have no shape and were left out; a rule can take them"));
    }
}

fn has_marked_things(layer: &Layer) -> bool {
    let is_whole = reason_to_take_layer(layer, Step::Marked).is_some();
    let mut things = layer.things.iter().filter(|thing| thing.count > 0 && thing.marker.is_none());
    things.any(|thing| !is_refused(layer, thing) && (is_whole || flag(&thing.tags) == Some(true)))
}

fn take(scenes: &[Scene], step: Step) -> Result<Vec<Chosen<'_>>> {
    let mut chosen = Vec::new();
    for scene in scenes {
        chosen.extend(int_grid::choose(scene)?);
        for layer in scene.layers.iter().filter(|layer| layer.content != Content::IntGrid) {
            let by_layer = reason_to_take_layer(layer, step);
            chosen.push(Chosen::new(scene, layer, |thing| decide(layer, by_layer, thing, step))?);
        }
    }
    Ok(chosen)
}

fn decide(layer: &Layer, by_layer: Option<&str>, thing: &Thing, step: Step) -> Result<Option<(Rc<str>, Vec<Piece>)>> {
    if is_refused(layer, thing) {
        return Ok(None);
    }
    let shapes = thing.tile_shapes();
    let (reason, pieces) = match by_layer.or_else(|| reason_to_take_thing(thing, step)) {
        Some(reason) if shapes.is_empty() => {
            if let Some(missing) = &thing.missing {
                return Err(needed(missing));
            }
            let kind = Rc::new(kind_of(&[&thing.tags, &layer.tags]));
            (reason, whole_extent(layer, thing).map(|extent| Piece { kind, extent }).into_iter().collect())
        }
        Some(reason) => (reason, pieces_of(layer, thing, shapes.iter())?),
        None if step == Step::TileShapes => ("default: the tile's shapes", pieces_of(layer, thing, shapes.iter())?),
        None => {
            let marked =
                shapes.iter().filter(|shape| is_named_collision(&shape.tags) || flag(&shape.tags) == Some(true));
            ("default: a tile's shape marked as collision", pieces_of(layer, thing, marked)?)
        }
    };
    Ok((!pieces.is_empty()).then(|| (reason.into(), pieces)))
}

fn pieces_of<'a>(layer: &Layer, thing: &Thing, shapes: impl Iterator<Item = &'a TileShape>) -> Result<Vec<Piece>> {
    let mut pieces = Vec::new();
    for shape in shapes.filter(|shape| flag(&shape.tags) != Some(false)) {
        let kind = Rc::new(kind_of(&[&shape.tags, &thing.tags, &layer.tags]));
        pieces.extend(extent_of_shape(thing, shape)?.map(|extent| Piece { kind, extent }));
    }
    Ok(pieces)
}

fn is_refused(layer: &Layer, thing: &Thing) -> bool {
    flag(&layer.tags) == Some(false) || flag(&thing.tags) == Some(false)
}

fn reason_to_take_layer(layer: &Layer, step: Step) -> Option<&'static str> {
    let names = || layer.groups.iter().chain([&layer.tags.name, &layer.tags.class]);
    if names().any(|name| names_collision(name)) {
        Some("default: the layer's name")
    } else if flag(&layer.tags) == Some(true) {
        Some("default: the layer's property")
    } else {
        let is_likely = || names().any(|name| sounds_solid(name)) || has_solid_property(&layer.tags);
        (step == Step::Guess && is_likely()).then_some("guess: the layer's name or property")
    }
}

fn reason_to_take_thing(thing: &Thing, step: Step) -> Option<&'static str> {
    if flag(&thing.tags) == Some(true) {
        Some("default: its property")
    } else if names_collision(&thing.tags.class) {
        Some("default: its class")
    } else {
        let is_likely = || sounds_solid(&thing.tags.class) || has_solid_property(&thing.tags);
        (step == Step::Guess && is_likely()).then_some("guess: its class or property")
    }
}

/// What the [`FLAGS`] say. One that is false outweighs the rest.
fn flag(tags: &Tags) -> Option<bool> {
    FLAGS.iter().filter_map(|name| tags.properties.flag(name)).min()
}

fn is_named_collision(tags: &Tags) -> bool {
    names_collision(&tags.name) || names_collision(&tags.class)
}

/// Whether a name speaks of collision, and not of its absence.
pub fn names_collision(name: &str) -> bool {
    let name = name.to_lowercase();
    let Some(start) = ["collision", "collider", "collidable"].iter().find_map(|word| name.find(word)) else {
        return false;
    };
    let word_before = name[..start].split(|character: char| !character.is_alphabetic()).rfind(|word| !word.is_empty());
    !word_before.is_some_and(|word| ["no", "non", "not", "without"].contains(&word))
}

pub fn sounds_solid(name: &str) -> bool {
    const NAMES: [&str; 10] =
        ["wall", "solid", "obstacle", "block", "blocked", "blocker", "blocking", "barrier", "collide", "platform"];
    let name = letters(name);
    NAMES.contains(&name.strip_suffix('s').unwrap_or(&name))
}

fn has_solid_property(tags: &Tags) -> bool {
    let is_set = |(name, value): (&str, &str)| {
        let name = letters(name);
        let name = name.strip_prefix("is").unwrap_or(&name);
        match parse_flag(value) {
            Some(true) => sounds_solid(name) || names_collision(name),
            Some(false) => ["walkable", "passable"].contains(&name),
            None => false,
        }
    };
    let body = property(&[tags], &["bodyType", "body_type", "collisionType"]).map(letters);
    tags.properties.iter().any(is_set) || matches!(body.as_deref(), Some("static" | "fixed"))
}

/// A missing file may hide tiles or objects that mark themselves as collision. That is taken to be so unless the map
/// has collision, and has none from that sort of thing outside the layers that are taken whole.
fn check_missing(scenes: &[Scene], chosen: &[Chosen<'_>]) -> Result<()> {
    let found_any = chosen.iter().any(Chosen::has_any);
    let is_singly =
        |chosen: &&Chosen<'_>| chosen.has_any() && reason_to_take_layer(chosen.layer, Step::Marked).is_none();
    let taken_singly: Vec<Content> = chosen.iter().filter(is_singly).map(|chosen| chosen.layer.content).collect();
    for scene in scenes {
        for layer in scene.layers.iter().filter(|layer| !found_any || taken_singly.contains(&layer.content)) {
            Chosen::new(scene, layer, |thing| match &thing.missing {
                Some(missing) if !is_refused(layer, thing) => Err(needed(missing)),
                _ => Ok(None),
            })?;
        }
    }
    Ok(())
}
