//! The defaults for LDtk's IntGrid layers.

use std::rc::Rc;

use super::defaults::{names_collision, sounds_solid};
use super::pattern::letters;
use super::pick::{Chosen, Extent, Piece, kind_named};
use crate::error::Result;
use crate::report::Content;
use crate::scene::{Layer, Scene, Thing};

/// One way to tell which IntGrid layers are the collision, and which of their values are solid.
struct Clue {
    rule: &'static str,
    fits: fn(&Layer) -> bool,
    is_solid: fn(&Thing) -> bool,
}

fn is_first(thing: &Thing) -> bool {
    thing.value == Some(1)
}

fn has_solid_name(thing: &Thing) -> bool {
    sounds_solid(&thing.tags.class) || names_collision(&thing.tags.class)
}

/// Takes the layers that the best clue points at. Their other values become triggers, being often ladders or water.
pub fn choose(scene: &Scene) -> Result<Vec<Chosen<'_>>> {
    let layers: Vec<&Layer> = scene.layers.iter().filter(|layer| layer.content == Content::IntGrid).collect();
    let by_name = |fits| Clue { rule: "default: the IntGrid layer's name", fits, is_solid: is_first };
    let clues = [
        Some(by_name(|layer| names_collision(&layer.tags.name))),
        Some(by_name(|layer| ["wall", "walls"].contains(&letters(&layer.tags.name).as_str()))),
        (layers.len() == 1).then_some(Clue { rule: "default: the only IntGrid layer", ..by_name(|_| true) }),
        Some(by_name(|layer| sounds_solid(&layer.tags.name))),
        Some(Clue {
            rule: "default: the name of an IntGrid value",
            fits: |layer| layer.things.iter().any(has_solid_name),
            is_solid: has_solid_name,
        }),
    ];
    let Some(clue) = clues.into_iter().flatten().find(|clue| layers.iter().any(|layer| (clue.fits)(layer))) else {
        return Ok(Vec::new());
    };
    let rule: Rc<str> = clue.rule.into();
    let decide = |thing: &Thing| {
        let kind = match &*thing.tags.class {
            _ if (clue.is_solid)(thing) => kind_named("solid"),
            "" => kind_named(&format!("value_{}", thing.value.unwrap_or_default())),
            name => kind_named(name),
        };
        Ok(Some((rule.clone(), vec![Piece { kind: Rc::new(kind), extent: Extent::Cell }])))
    };
    layers.into_iter().filter(|layer| (clue.fits)(layer)).map(|layer| Chosen::new(scene, layer, decide)).collect()
}
