//! Levels, and the settings of a world.

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::{Area, Pose, Shape, Surface, Vec2};

/// A level for clients that have the core.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LevelPackage {
    /// The tiles and statics, as [`carom_core::Level::to_bytes`] writes them.
    pub geometry: Bytes,
    /// The names that go with them.
    pub labels: Labels,
}

/// The names in a level, which the core has no use for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Labels {
    /// Named points.
    pub markers: Vec<Marker>,
    /// The different labels that statics have.
    pub labels: Vec<Label>,
    /// For each static that came from a level file, by id, the index of its label.
    pub of_static: Vec<u32>,
}

impl Labels {
    /// The label of the static with this id.
    pub fn get(&self, id: u32) -> Option<&Label> {
        self.labels.get(*self.of_static.get(id as usize)? as usize)
    }
}

/// The object or tile that a static was made from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Label {
    /// The kind that the level's rules gave it.
    pub kind: String,
    /// Its own name, which may be empty.
    pub name: String,
    /// Its class, which may be empty.
    pub class: String,
    /// Its properties, each a name and a value.
    pub properties: Vec<(String, String)>,
}

/// A named point in a level.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Marker {
    /// Its own name.
    pub name: String,
    /// What sort of thing it marks.
    pub class: String,
    /// Where it is.
    pub at: Vec2,
    /// Its properties, each a name and a value.
    pub properties: Vec<(String, String)>,
}

/// A level in plain types, for clients that lack the core.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Description {
    /// The tiles and statics, without any edits.
    pub level: PlainLevel,
    /// The names that go with them.
    pub labels: Labels,
    /// The rectangle around them, if there are any.
    pub bounds: Option<Area>,
    /// The index of the statics.
    pub static_grid: StaticGrid,
}

/// The level that a private room is to have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LevelSource {
    /// One that the client's core built.
    Package(LevelPackage),
    /// One for the server to build.
    Plain(PlainLevel),
    /// One of the server's own. The empty name is its default.
    Named(String),
}

/// Tiles and statics.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PlainLevel {
    /// The tile grid, if there is one.
    pub tiles: Option<Tiles>,
    /// The statics, by id.
    pub statics: Vec<StaticDef>,
}

/// A tile grid.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tiles {
    /// The number of columns.
    pub columns: u32,
    /// The number of rows.
    pub rows: u32,
    /// The width and height of a cell.
    pub cell_size: Vec2,
    /// The top-left corner of the first cell.
    pub origin: Vec2,
    /// The kinds numbered from 1, since 0 is always empty.
    pub kinds: Vec<TileKind>,
    /// The bits that each cell takes: 1, 2, 4 or 8.
    pub bits: u8,
    /// Row after row with no padding, the first cell in a byte's high bits.
    pub cells: Bytes,
}

/// What a cell can hold. See [`carom_core::TileKind`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TileKind {
    /// A name for people and scripts.
    pub name: String,
    /// The convex part of the unit cell that it fills, or all of it.
    pub outline: Option<Vec<Vec2>>,
    /// What it does to bodies.
    pub material: Material,
}

/// A fixed shape. See [`carom_core::StaticDef`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StaticDef {
    /// Any shape but a point.
    pub shape: Shape,
    /// Where it is.
    pub pose: Pose,
    /// What it does to bodies.
    pub material: Material,
    /// Given back with every result.
    pub user: u64,
}

/// What a tile kind or a static does to bodies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Material {
    /// Whether it blocks.
    pub blocking: Blocking,
    /// The layers that it is on.
    pub layer: u32,
    /// The side from which it blocks if it is one-way, or the world's `up`.
    pub open_side: Option<Vec2>,
    /// How it treats balls.
    pub surface: Surface,
}

/// Whether something blocks. See [`carom_core::Role`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Blocking {
    /// From all sides.
    Solid,
    /// From its open side.
    OneWay,
    /// Not at all.
    Trigger,
}

/// The uniform grid that indexes the statics.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StaticGrid {
    /// The top-left corner of the first cell.
    pub origin: Vec2,
    /// The side of a cell.
    pub cell_size: f32,
    /// The number of columns.
    pub columns: u32,
    /// The number of rows.
    pub rows: u32,
    /// How many convex pieces each cell lists, row by row.
    pub loads: Vec<u32>,
}

/// The settings of a world. See [`carom_core::Settings`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct WorldSettings {
    /// The direction that is up.
    pub up: Vec2,
    /// The acceleration of balls.
    pub gravity: Vec2,
    /// Ticks a second.
    pub rate: f32,
    /// Substeps a tick for balls.
    pub substeps: u32,
    /// How many ticks back a query may look.
    pub history: u32,
    /// The size of a pixel in the level's units.
    pub unit: f32,
    /// The most bodies.
    pub max_bodies: u32,
    /// The most contacts in one step.
    pub max_contacts: u32,
    /// Whether stays are reported.
    pub stays: bool,
    /// Whether moved records are.
    pub moved: bool,
    /// Whether contacts have a normal and a depth.
    pub normals: bool,
    /// Whether hits are reported.
    pub hits: bool,
}
