//! What a map says about its statics and its markers.

use carom_core::limits::MAX_COORDINATE;
use carom_core::{Aabb, Vec2};

use crate::error::{Error, Result};
use crate::properties::Properties;

/// The object or tile that a static was made from, so that a game knows which door or trigger it met.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Label {
    pub(crate) kind: Box<str>,
    pub(crate) id: Option<u32>,
    pub(crate) name: Box<str>,
    pub(crate) class: Box<str>,
    pub(crate) layer: Box<str>,
    pub(crate) properties: Properties,
}

impl Label {
    /// The kind that the rules gave it: `solid`, `one_way`, or a name of the game's.
    pub fn kind(&self) -> &str {
        &self.kind
    }

    /// The id of its object. The static has it as its user data too, so every hit and contact carries it.
    ///
    /// For an LDtk entity it is a number made from the `iid`, which itself is among the properties.
    pub fn id(&self) -> Option<u32> {
        self.id
    }

    /// The object's name, which may be empty.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The class of the object or tile, which may be empty.
    pub fn class(&self) -> &str {
        &self.class
    }

    /// The layer that it was on, after the names of its groups: `group/layer`.
    pub fn layer(&self) -> &str {
        &self.layer
    }

    /// Its properties, with those of its template and its tile.
    pub fn properties(&self) -> &Properties {
        &self.properties
    }
}

/// The labels of a level's statics. The statics made from one tile share one.
#[derive(Debug, Default)]
pub(crate) struct Labels {
    pub distinct: Vec<Label>,
    pub of_static: Vec<u32>,
}

impl Labels {
    /// Equal labels come one after another, so only the last is worth a look.
    pub fn intern(&mut self, label: Label) -> u32 {
        if self.distinct.last() != Some(&label) {
            self.distinct.push(label);
        }
        self.distinct.len() as u32 - 1
    }
}

/// A named place, such as a spawn point: a point object in Tiled, an entity in LDtk, or what a rule made one of.
#[derive(Clone, Debug, PartialEq)]
#[doc(alias = "spawn point")]
pub struct Marker {
    pub(crate) label: Label,
    at: Vec2,
    bounds: Aabb,
}

impl Marker {
    pub(crate) fn new(label: Label, at: Vec2, bounds: Aabb) -> Result<Self> {
        let mut coordinates = [at, bounds.min, bounds.max].into_iter().flat_map(|point| [point.x, point.y]);
        if coordinates.all(|coordinate| coordinate.abs() <= MAX_COORDINATE) {
            Ok(Self { label, at, bounds })
        } else {
            Err(Error::limit(format!("a marker lies beyond the limit of ±{MAX_COORDINATE}")))
        }
    }

    /// Where it is. For an entity that is its pivot, and for a tile its centre.
    pub fn at(&self) -> Vec2 {
        self.at
    }

    /// The rectangle of an entity, a tile or an object. That of a point has no size.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// The object's name, or the entity's identifier.
    pub fn name(&self) -> &str {
        self.label.name()
    }

    /// The object's class, or the entity's identifier.
    pub fn class(&self) -> &str {
        self.label.class()
    }

    /// The id of its object or entity, as in [`Label::id`].
    pub fn id(&self) -> Option<u32> {
        self.label.id()
    }

    /// The layer that it is on.
    pub fn layer(&self) -> &str {
        self.label.layer()
    }

    /// The object's properties, or the entity's fields.
    pub fn properties(&self) -> &Properties {
        self.label.properties()
    }
}
