//! How users describe bodies and their moves.

use crate::error::{Error, Result, check_amount, check_number, check_range};
use crate::limits::MAX_COORDINATE;
use crate::math::{Pose, Vec2};
use crate::setters::setters;
use crate::shape::Shape;
use crate::surface::Surface;

/// What a body does on meeting something blocking.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Response {
    /// Goes through, and reports contacts.
    #[doc(alias = "sensor", alias = "area")]
    Pass = 0,
    /// Ends its move there.
    #[doc(alias = "move_and_collide", alias = "projectile")]
    Stop = 1,
    /// Goes on along the surface.
    #[doc(alias = "move_and_slide")]
    Slide = 2,
    /// Slides as a platformer's character does: it keeps its pace on slopes, climbs steps and rides solid bodies.
    #[doc(alias = "character controller", alias = "CharacterBody2D")]
    Walk = 3,
    /// A circle that every step advances by its velocity, and that bounces.
    #[doc(alias = "dynamic body", alias = "rigid body")]
    Ball = 4,
    /// Is never blocked. It blocks, carries and pushes other bodies, as a door, lift or flipper does.
    #[doc(alias = "kinematic", alias = "moving platform")]
    Solid = 5,
}

/// A body to add.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BodyDef {
    /// A point, box, circle, capsule or convex polygon.
    pub shape: Shape,
    /// Where it starts.
    pub pose: Pose,
    /// Yours, and given back with every result.
    #[doc(alias = "user data")]
    pub user: u64,
    /// The layers that it is on. The default is 1.
    #[doc(alias = "category", alias = "collision_layer")]
    pub layer: u32,
    /// The layers that it meets. Two bodies interact when each one's mask meets the other's layer. The default is all.
    pub mask: u32,
    /// Bodies of one non-zero group ignore each other.
    pub group: u32,
    /// The default is [`Response::Pass`] for a point, and [`Response::Slide`] for the rest.
    pub response: Response,
    /// The steepest ground, in degrees. The default is 45.
    #[doc(alias = "floor_max_angle", alias = "slope limit")]
    pub max_slope: f32,
    /// For a walker: how far down it looks for ground to stick to.
    #[doc(alias = "floor_snap_length")]
    pub snap: f32,
    /// For a walker: the highest step that it climbs.
    pub step_up: f32,
    /// For a body that stops: the layers whose first body ends its move, as with a bullet.
    pub stop_at: u32,
    /// For a solid body: whether it blocks from one side only.
    pub one_way: bool,
    /// For a one-way solid body: that side, in the world's frame. The default is the world's `up`.
    pub open_side: Option<Vec2>,
    /// For a solid body: how it treats balls, and how fast it carries what stands on it.
    pub surface: Surface,
    /// For a ball: how it flies.
    pub ball: Ball,
    /// Bodies on these layers block this one, as solid bodies do. A walker stands on them, and is carried.
    #[doc(alias = "body blocking")]
    pub block_mask: u32,
    /// Bodies on these layers are shoved along by this one's moves as far as they have room, and then block it.
    pub push_mask: u32,
    /// Bodies on these layers are moved apart from this one after the moves. They may still overlap a little.
    #[doc(alias = "flocking", alias = "soft collision")]
    pub separate_mask: u32,
    /// Of two bodies that separate, the heavier moves less. The default is 1. A ball has [its own](Ball::mass).
    pub mass: f32,
    /// The most that each step moves it out of what it is inside, by the shortest way that has room.
    #[doc(alias = "depenetration")]
    pub push_out: f32,
    /// A move that a corner blocks by no more than this is shifted past it, and the body goes into openings that it
    /// would slide past.
    #[doc(alias = "corner correction")]
    pub corner: f32,
    /// Its own direction away from the ground. The default is the world's `up`.
    pub up: Option<Vec2>,
}

impl BodyDef {
    /// A body on layer 1 that meets every layer.
    pub fn new(shape: Shape, pose: impl Into<Pose>) -> Self {
        Self {
            response: if shape == Shape::Point { Response::Pass } else { Response::Slide },
            shape,
            pose: pose.into(),
            user: 0,
            layer: 1,
            mask: u32::MAX,
            group: 0,
            max_slope: 45.0,
            snap: 0.0,
            step_up: 0.0,
            stop_at: 0,
            one_way: false,
            open_side: None,
            surface: Surface::default(),
            ball: Ball::default(),
            block_mask: 0,
            push_mask: 0,
            separate_mask: 0,
            mass: 1.0,
            push_out: 0.0,
            corner: 0.0,
            up: None,
        }
    }

    setters! {
        user: u64,
        layer: u32,
        mask: u32,
        group: u32,
        response: Response,
        max_slope: f32,
        snap: f32,
        step_up: f32,
        stop_at: u32,
        one_way: bool,
        open_side: some Vec2,
        surface: Surface,
        block_mask: u32,
        push_mask: u32,
        separate_mask: u32,
        mass: f32,
        push_out: f32,
        corner: f32,
        up: some Vec2,
    }

    /// Makes it a ball: sets [`ball`](#structfield.ball), and the response to go with it.
    #[must_use]
    pub fn ball(self, ball: Ball) -> Self {
        Self { ball, response: Response::Ball, ..self }
    }

    /// Refuses a body that [`World::add`](crate::World::add) would refuse.
    pub fn check(&self) -> Result<()> {
        self.pose.check()?;
        self.response.check_shape(&self.shape)?;
        check_range("max_slope", self.max_slope, 0.0, 90.0)?;
        check_amount("snap", self.snap)?;
        check_amount("step_up", self.step_up)?;
        check_mass(self.mass)?;
        check_amount("push_out", self.push_out)?;
        check_amount("corner", self.corner)?;
        self.up.map_or(Ok(()), Vec2::check_up)?;
        self.surface.check(self.open_side)?;
        self.ball.check()
    }
}

fn check_mass(mass: f32) -> Result<()> {
    check_range("mass", mass.into(), 1e-6, f64::from(MAX_COORDINATE))
}

impl Response {
    pub(crate) fn check_shape(self, shape: &Shape) -> Result<()> {
        shape.check_convex()?;
        match (self, shape) {
            (Self::Ball, Shape::Circle { .. }) => Ok(()),
            (Self::Ball, _) => Err(Error::BadShape("a ball must be a circle")),
            (Self::Solid, Shape::Point) => Err(Error::BadShape("a solid body cannot be a point")),
            _ => Ok(()),
        }
    }
}

/// How a ball flies.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ball {
    /// Units a second.
    pub velocity: Vec2,
    /// Degrees a second.
    pub spin: f32,
    /// The share of its speed into a surface that it gets back: 0 to 1. The default is 0.
    #[doc(alias = "restitution", alias = "elasticity")]
    pub bounce: f32,
    /// The coefficient of friction, which trades sliding for spin. The default is 0.
    pub friction: f32,
    /// Matters for impulses, and between balls. The default is 1.
    pub mass: f32,
    /// The share of the world's gravity that it feels. The default is 1.
    pub gravity_scale: f32,
    /// Whether it bounces off other balls that have this set too, rather than overlap them.
    pub hits_balls: bool,
    /// Its speed falls by a factor of e to this power each second. The default is 0.
    #[doc(alias = "drag")]
    pub damping: f32,
    /// Whether it stays where it is, as in a saucer. It keeps its velocity for its release, and other balls pass it.
    pub held: bool,
}

impl Ball {
    pub(crate) const AT_REST: Self = Self {
        velocity: Vec2::ZERO,
        spin: 0.0,
        bounce: 0.0,
        friction: 0.0,
        mass: 1.0,
        gravity_scale: 1.0,
        hits_balls: false,
        damping: 0.0,
        held: false,
    };

    setters! {
        velocity: into Vec2,
        spin: f32,
        bounce: f32,
        friction: f32,
        mass: f32,
        gravity_scale: f32,
        hits_balls: bool,
        damping: f32,
        held: bool,
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.velocity.check("a velocity")?;
        check_number("spin", self.spin)?;
        check_range("bounce", self.bounce, 0.0, 1.0)?;
        check_amount("friction", self.friction)?;
        check_mass(self.mass)?;
        check_amount("damping", self.damping)?;
        check_number("gravity_scale", self.gravity_scale)
    }
}

impl Default for Ball {
    fn default() -> Self {
        Self::AT_REST
    }
}

/// A displacement to ask for. A [`Vec2`] or `[x, y]` converts into one.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Move {
    /// How far.
    pub by: Vec2,
    /// Degrees to turn on the way.
    pub turn: f32,
    /// Whether to ignore the one-way surfaces that the body stands on.
    pub drop: bool,
}

impl Move {
    /// A move without a turn.
    #[inline]
    pub fn new(by: impl Into<Vec2>) -> Self {
        Self { by: by.into(), turn: 0.0, drop: false }
    }

    setters! {
        turn: f32,
        drop: bool,
    }

    #[inline]
    pub(crate) fn is_nothing(&self) -> bool {
        self.by == Vec2::ZERO && self.turn == 0.0
    }

    /// Refuses a move that [`World::move_by`](crate::World::move_by) would refuse for any body.
    #[inline]
    pub fn check(&self) -> Result<()> {
        self.by.check("a displacement")?;
        check_number("a turn", self.turn)
    }
}

impl From<Vec2> for Move {
    #[inline]
    fn from(by: Vec2) -> Self {
        Self::new(by)
    }
}

impl From<[f32; 2]> for Move {
    #[inline]
    fn from(by: [f32; 2]) -> Self {
        Self::new(by)
    }
}
