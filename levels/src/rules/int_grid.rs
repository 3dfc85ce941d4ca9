//! The defaults for LDtk's IntGrid layers. A value's name outranks its number.

use std::rc::Rc;

use super::doubt::{Problem, Selector};
use super::pattern::letters;
use super::pick::{Extent, Piece, Verdict, kind_named};
use super::words::{Sense, names_collision, sense, sounds_solid};
use crate::report::Content;
use crate::scene::{Layer, Thing};

/// One way to tell which IntGrid layers are the collision. The first that fits any layer counts.
#[derive(Clone, Copy, PartialEq)]
pub enum Clue {
    NamedCollision,
    NamedWalls,
    Alone,
    NamedSolid,
    SolidValue,
    Platforms,
}

impl Clue {
    pub fn find<'a>(layers: impl Iterator<Item = &'a Layer>) -> Option<Self> {
        let layers: Vec<&Layer> = layers.filter(|layer| layer.content == Content::IntGrid).collect();
        let has_one_name = layers.iter().all(|layer| layer.tags.name == layers[0].tags.name);
        let clues =
            [Self::NamedCollision, Self::NamedWalls, Self::Alone, Self::NamedSolid, Self::SolidValue, Self::Platforms];
        let mut clues = clues.into_iter().filter(|&clue| clue != Self::Alone || has_one_name);
        clues.find(|clue| layers.iter().any(|layer| clue.fits(layer)))
    }

    fn fits(self, layer: &Layer) -> bool {
        let (name, of_layer) = (&*layer.tags.name, sense(&layer.tags.name));
        match self {
            Self::NamedCollision => names_collision(name),
            Self::NamedWalls => ["wall", "walls"].contains(&&*letters(name)),
            Self::Alone => true,
            Self::NamedSolid => sounds_solid(name) && of_layer == Sense::Solid,
            Self::SolidValue => of_layer != Sense::Backdrop && has_value(layer, Sense::Solid),
            Self::Platforms => of_layer == Sense::Platform || has_value(layer, Sense::Platform),
        }
    }
}

/// How the defaults see one IntGrid layer.
pub struct IntGrid<'a> {
    layer: &'a Layer,
    clue: Option<Clue>,
    /// Whether the clue points at it, so that all its values are taken: as triggers if nothing else.
    is_main: bool,
    /// Whether its name says that it is solid.
    is_named: bool,
    has_walls: bool,
    sense: Sense,
}

/// The kind of a value, and the doubt about it.
type Reading = (Option<&'static str>, Option<Problem>);

impl<'a> IntGrid<'a> {
    pub fn new(layer: &'a Layer, clue: Option<Clue>) -> Self {
        let sense = sense(&layer.tags.name);
        let is_named = names_collision(&layer.tags.name) || (sense == Sense::Solid && sounds_solid(&layer.tags.name));
        let is_main = clue.is_some_and(|clue| clue.fits(layer));
        Self { layer, clue, is_main, is_named, has_walls: has_value(layer, Sense::Solid), sense }
    }

    /// Whether a name, and not just a number, says that this layer holds the collision.
    pub fn is_declared(&self) -> bool {
        self.is_main && (self.is_named || self.has_walls)
    }

    pub fn decide(&self, thing: &Thing) -> Verdict {
        let value = thing.value.unwrap_or_default();
        let of_value = sense_of_value(thing);
        let sense = match (self.sense, of_value) {
            (Sense::OneWay, Sense::Unknown | Sense::Floor | Sense::Ground | Sense::Platform | Sense::Solid)
            | (Sense::Platform, Sense::Unknown | Sense::Floor | Sense::Ground)
            | (Sense::Passable, Sense::Unknown) => self.sense,
            _ => of_value,
        };
        let (kind, problem) = if self.is_main { self.read_main(sense, value == 1) } else { self.read_other(sense) };
        let kind = match (kind, &*thing.tags.class) {
            (Some(kind), _) => Some(kind_named(kind)),
            (None, _) if !self.is_main => None,
            (None, "") => Some(kind_named(&format!("value_{value}"))),
            (None, name) => Some(kind_named(name)),
        };
        let rule = match self.clue {
            _ if !self.is_main || of_value == Sense::Solid && !self.is_named => "default: the name of an IntGrid value",
            Some(Clue::Alone) if !self.is_named => "default: the only IntGrid layer",
            Some(Clue::SolidValue) => "default: the name of an IntGrid value",
            _ => "default: the IntGrid layer's name",
        };
        let pieces = kind.map(|kind| Piece { kind: Rc::new(kind), extent: Extent::Cell }).into_iter().collect();
        let doubt = problem.map(|problem| problem.about(Selector::Value(value)));
        Verdict { doubt, ..Verdict::new(rule, pieces) }
    }

    fn read_main(&self, sense: Sense, is_first: bool) -> Reading {
        let guess = (Some("solid"), Some(Problem::GuessedSolid));
        match sense {
            Sense::Solid => (Some("solid"), None),
            Sense::OneWay => (Some("one_way"), None),
            Sense::Platform if is_first && !self.has_walls => (Some("solid"), Some(Problem::GuessedSolidPlatform)),
            Sense::Platform => (Some("one_way"), Some(Problem::GuessedOneWay)),
            Sense::Ground | Sense::Unknown if is_first && self.is_named && !self.has_walls => (Some("solid"), None),
            Sense::Ground | Sense::Unknown if is_first && (self.is_named || !self.has_walls) => guess,
            Sense::Ground if self.is_named && !self.has_walls => guess,
            Sense::Floor if self.is_named && self.layer.things.len() == 1 => guess,
            Sense::Passable | Sense::Backdrop if !(is_first && self.is_named) => (None, None),
            _ => (None, Some(Problem::Trigger)),
        }
    }

    /// A layer that is named for collision has all the walls. Beside a lesser clue, other layers may have more.
    fn read_other(&self, sense: Sense) -> Reading {
        let is_solid = sense == Sense::Solid || (self.is_named && sense >= Sense::Unknown);
        match sense {
            _ if self.sense < Sense::Unknown => (None, None),
            Sense::OneWay => (Some("one_way"), None),
            Sense::Platform => (Some("one_way"), Some(Problem::GuessedOneWay)),
            _ if is_solid && self.clue != Some(Clue::NamedCollision) => (Some("solid"), Some(Problem::GuessedSolid)),
            _ if is_solid || (self.sense == Sense::Solid && sense >= Sense::Unknown) => (None, Some(Problem::LeftOut)),
            _ => (None, None),
        }
    }
}

/// What a value's own name says, or if that is open to doubt, the name of its group.
pub fn sense_of_value(thing: &Thing) -> Sense {
    match (sense(&thing.tags.class), thing.tags.properties.get("group").map_or(Sense::Unknown, sense)) {
        (Sense::Unknown | Sense::Floor | Sense::Ground, of_group) if of_group != Sense::Unknown => of_group,
        (own, _) => own,
    }
}

fn has_value(layer: &Layer, sense: Sense) -> bool {
    layer.things.iter().any(|thing| sense_of_value(thing) == sense)
}
