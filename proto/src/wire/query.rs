//! Questions for a world, and what they find.

use serde::{Deserialize, Serialize};

use super::{Area, Handle, Move, Pose, Shape, Target, Vec2};

/// A question that changes nothing. Each is answered by the [`Reply`](super::Reply) named.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Query {
    /// Where these bodies are. Gives `States`.
    States(Vec<Handle>),
    /// What these bodies are. Gives `Definitions`.
    Definitions(Vec<Handle>),
    /// Which bodies there are, in an area or in all. Gives `Bodies`.
    Bodies(Option<Area>),
    /// What is in these cells. Gives `Tiles`.
    Tiles(Vec<[i32; 2]>),
    /// What these probes meet. Gives `Found`.
    Probe(Filter, Vec<Probe>),
    /// What this move would do. Gives `Tried`.
    TryMove(Handle, Move),
    /// The hash of the world's state. Gives `Hash`.
    Hash,
    /// The world's state. Gives `Snapshot`.
    Snapshot,
    /// The outlines of what is in an area. Gives `Drawing`.
    Draw(Area),
    /// What these bodies stand on, and the walls that they hit. Gives `Footing`.
    Footing(Vec<Handle>),
    /// The lattice of the world's tiles, with the kinds that chunks have brought. Gives `Lattice`.
    Lattice,
    /// The game's own data on these bodies. Gives `Data`.
    Data(Vec<Handle>),
}

/// What probes take notice of.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Filter {
    /// The layers to see.
    pub mask: u32,
    /// A body not to see.
    pub ignore: Option<Handle>,
    /// A group not to see, or zero.
    pub ignore_group: u32,
    /// Whether rays, casts and `Closest` meet trigger tiles and statics. The others always do.
    pub triggers: bool,
    /// Whether to see bodies that are not solid.
    pub bodies: bool,
    /// The past time, in ticks, at which to see the bodies, or now.
    pub time: Option<f64>,
}

impl Default for Filter {
    fn default() -> Self {
        Self { mask: u32::MAX, ignore: None, ignore_group: 0, triggers: false, bodies: true, time: None }
    }
}

/// One search of the world. Each is answered by the [`Found`] named.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Probe {
    /// What holds this point. Gives `Point`.
    Point(Vec2),
    /// What a shape overlaps. Gives `Overlaps`.
    Overlap {
        /// The shape.
        shape: Shape,
        /// Where it is.
        pose: Pose,
        /// How much to find.
        want: Want,
    },
    /// What a ray meets. Gives `Hits`.
    Ray {
        /// Where it starts.
        from: Vec2,
        /// Where it ends.
        to: Vec2,
        /// How much to find.
        want: Want,
    },
    /// What a moving shape meets. Gives `Hits`.
    Cast {
        /// The shape.
        shape: Shape,
        /// Where it starts.
        pose: Pose,
        /// How far it moves.
        by: Vec2,
        /// How much to find.
        want: Want,
    },
    /// The nearest point of anything. Gives `Closest`.
    Closest {
        /// The point to search from.
        to: Vec2,
        /// How far to search.
        within: f32,
    },
}

/// How much a probe finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Want {
    /// The earliest hit, or the deepest overlap.
    First,
    /// One at most, whichever is cheapest to be sure of.
    Any,
    /// Everything, earliest or deepest first.
    All,
}

/// What a [`Probe`] found.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Found {
    /// What holds a point.
    Point {
        /// Whether something there blocks from all sides.
        solid: bool,
        /// All that is there.
        found: Vec<Overlap>,
    },
    /// What a shape overlaps.
    Overlaps(Vec<Overlap>),
    /// What a ray or cast met.
    Hits(Vec<CastHit>),
    /// The nearest point, if there is one in reach.
    Closest(Option<Closest>),
}

/// Something that a point or a shape overlaps.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overlap {
    /// What it is.
    pub b: Target,
    /// Out of `b`.
    pub normal: Vec2,
    /// How far along the normal the shape would have to go to be out.
    pub depth: f32,
    /// Whether `b` blocks from all sides.
    pub solid: bool,
}

/// Where a ray or a cast met something.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CastHit {
    /// What it met.
    pub b: Target,
    /// Where.
    pub point: Vec2,
    /// Out of `b`.
    pub normal: Vec2,
    /// The fraction of its length.
    pub t: f32,
    /// Whether it started inside `b`.
    pub inside: bool,
}

/// The nearest point of something.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Closest {
    /// What it is a point of.
    pub b: Target,
    /// The point.
    pub point: Vec2,
    /// Out of `b`.
    pub normal: Vec2,
    /// How far away it is.
    pub distance: f32,
    /// Whether the search started inside `b`.
    pub inside: bool,
}

/// Outlines, each with the number of its [`carom_core::Style`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Drawing {
    /// Two ends and a style.
    pub lines: Vec<(Vec2, Vec2, u32)>,
    /// A centre, a radius and a style.
    pub circles: Vec<(Vec2, f32, u32)>,
}
