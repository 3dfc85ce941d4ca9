//! The records of a step's results.

use serde::{Deserialize, Serialize};

use super::{Handle, Pose, Vec2};

/// A tile, static or body that something met.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Target {
    /// A tile.
    Tile {
        /// Its kind.
        kind: u8,
        /// Its column and row.
        cell: [i32; 2],
    },
    /// A static.
    Static {
        /// Its id.
        id: u32,
        /// Its user data.
        user: u64,
    },
    /// A body.
    Body {
        /// Its handle.
        body: Handle,
        /// Its user data.
        user: u64,
    },
}

/// An overlap that began, went on or ended. Of two bodies, `a` is the one with the lower slot.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contact {
    /// The body.
    pub a: Handle,
    /// Its user data.
    pub a_user: u64,
    /// What it overlaps.
    pub b: Target,
    /// Out of `b`.
    pub normal: Vec2,
    /// How far `a` would have to go along the normal to be out.
    pub depth: f32,
    /// For an enter by moving, the fraction of the step at which the overlap began.
    pub t: f32,
}

/// What matches an exit to its enter: the two things, without the cell and user data, which can change meanwhile.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Pair(Handle, Target);

impl Contact {
    /// The pair that this is a contact of.
    pub fn pair(&self) -> Pair {
        let b = match self.b {
            Target::Tile { kind, .. } => Target::Tile { kind, cell: [0, 0] },
            Target::Static { id, .. } => Target::Static { id, user: 0 },
            Target::Body { body, .. } => Target::Body { body, user: 0 },
        };
        Pair(self.a, b)
    }
}

/// A surface that blocked a move.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Hit {
    /// The body that moved.
    pub a: Handle,
    /// Its user data.
    pub a_user: u64,
    /// What blocked it.
    pub b: Target,
    /// Where they touched.
    pub point: Vec2,
    /// Out of `b`.
    pub normal: Vec2,
    /// The fraction of the move that was done.
    pub t: f32,
    /// For a ball, how fast it met the surface.
    pub speed: f32,
}

/// Where a body is, and what it is up against.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct BodyState {
    /// Its position and angle.
    pub pose: Pose,
    /// The sum of 1 grounded, 2 wall, 4 ceiling and 8 crushed.
    pub flags: u32,
    /// How a ball is moving. It is left out when every bit of it is zero.
    pub flight: Option<Flight>,
}

/// How a ball is moving.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Flight {
    /// Units a second.
    pub velocity: Vec2,
    /// Degrees a second.
    pub spin: f32,
}

/// A body with its state.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Moved {
    /// The body.
    pub body: Handle,
    /// Its user data.
    pub user: u64,
    /// Its state.
    pub state: BodyState,
}

/// What a body was up against in the last step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Footing {
    /// What it stands on, if it is grounded.
    pub ground: Option<Ground>,
    /// Out of the wall that it hit, if it hit one.
    pub wall_normal: Option<Vec2>,
}

/// What a body stands on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ground {
    /// The thing.
    pub b: Target,
    /// Out of `b`.
    pub normal: Vec2,
    /// How fast that point of its surface moved in the last step, in units a second.
    pub velocity: Vec2,
}
