//! Shapes and bodies. Each type mirrors the core's of the same name, where the fields are explained in full.

use serde::{Deserialize, Serialize};

use crate::{Code, Fault};

/// x, then y, which points down.
pub type Vec2 = [f32; 2];

/// Names a body. Every bit of it is the server's to choose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Handle {
    /// A small number that no other living body has.
    pub slot: u32,
    /// Tells this body from others that had its slot.
    pub generation: u32,
}

/// A position and an angle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    /// The shape's origin.
    pub at: Vec2,
    /// Degrees. Positive turns +x toward +y.
    pub angle: f32,
}

/// An upright rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Area {
    /// The top-left corner.
    pub min: Vec2,
    /// The bottom-right corner.
    pub max: Vec2,
}

impl Area {
    /// The core's form of the rectangle.
    ///
    /// # Errors
    /// [`Code::OutOfRange`] if a corner is not finite, or the two are the wrong way round.
    pub fn checked(self) -> Result<carom_core::Aabb, Fault> {
        let is_span =
            |axis: usize| self.min[axis].is_finite() && self.max[axis].is_finite() && self.min[axis] <= self.max[axis];
        if is_span(0) && is_span(1) {
            return Ok(self.into());
        }
        Err(Fault::new(Code::OutOfRange, format!("{:?} to {:?} is not a rectangle", self.min, self.max)))
    }
}

/// A shape in its own frame.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Shape {
    /// A point.
    Point,
    /// A centred rectangle of this full width and height.
    Box(Vec2),
    /// A centred circle of this radius.
    Circle(f32),
    /// Everything near a segment: its two ends, and the radius.
    Capsule(Vec2, Vec2, f32),
    /// A polygon in either winding.
    Polygon(Vec<Vec2>),
    /// A line of segments, which cannot be a body.
    Chain(Vec<Vec2>),
}

/// What a body does on meeting something blocking.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Response {
    /// Goes through.
    Pass,
    /// Ends its move there.
    Stop,
    /// Goes on along the surface.
    Slide,
    /// Slides as a platformer's character does.
    Walk,
    /// Flies by its velocity, and bounces.
    Ball,
    /// Is never blocked, and blocks others.
    Solid,
}

/// A body to add.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BodyDef {
    /// A point, box, circle, capsule or convex polygon.
    pub shape: Shape,
    /// Where it starts.
    pub pose: Pose,
    /// Given back with every result.
    pub user: u64,
    /// The layers that it is on.
    pub layer: u32,
    /// The layers that it meets.
    pub mask: u32,
    /// Bodies of one non-zero group ignore each other.
    pub group: u32,
    /// What it does when blocked.
    pub response: Response,
    /// The steepest ground, in degrees.
    pub max_slope: f32,
    /// For a walker: how far down it looks for ground.
    pub snap: f32,
    /// For a walker: the highest step that it climbs.
    pub step_up: f32,
    /// For a body that stops: the layers whose first body ends its move.
    pub stop_at: u32,
    /// For a solid body: whether it blocks from one side only.
    pub one_way: bool,
    /// That side, or the world's `up`.
    pub open_side: Option<Vec2>,
    /// For a solid body: how it treats balls.
    pub surface: Surface,
    /// For a ball: how it flies, or the defaults.
    pub ball: Option<Ball>,
}

/// How a ball flies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ball {
    /// Units a second.
    pub velocity: Vec2,
    /// Degrees a second.
    pub spin: f32,
    /// The share of its speed that it gets back from a surface.
    pub bounce: f32,
    /// The coefficient of friction.
    pub friction: f32,
    /// Matters for impulses, and between balls.
    pub mass: f32,
    /// The share of gravity that it feels.
    pub gravity_scale: f32,
    /// Whether it bounces off other balls that have this set.
    pub hits_balls: bool,
}

/// How a surface treats balls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Surface {
    /// Replaces the ball's own.
    pub bounce: Option<f32>,
    /// Replaces the ball's own.
    pub friction: Option<f32>,
    /// Speed added along the normal.
    pub kick: f32,
}

/// A displacement to ask for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Move {
    /// How far.
    pub by: Vec2,
    /// Degrees to turn on the way.
    pub turn: f32,
    /// Whether to ignore the one-way surfaces that the body stands on.
    pub drop: bool,
}

impl Move {
    /// The distance that it asks for.
    pub fn length(&self) -> f32 {
        carom_core::Vec2::from(self.by).length()
    }
}
