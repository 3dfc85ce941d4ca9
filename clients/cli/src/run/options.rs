//! The fields that describe a body or a material, and the options that they stand for. What is left out stays.

use carom_core::{BodyDef, Role, Shape, Surface};
use carom_proto::wire::{BodyOption, Response, Vec2};
use serde::{Deserialize, Deserializer};

use super::failure::Failure;
use super::op::{Bits, Whole};

/// A field that may be left out, or be null for its default.
type Nullable<T> = Option<Option<T>>;

fn nullable<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<Nullable<T>, D::Error> {
    Option::deserialize(deserializer).map(Some)
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "a side is up, down, left, right or [x, y]")]
enum Side {
    Word(Word),
    Vector(Vec2),
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Word {
    Up,
    Down,
    Left,
    Right,
}

impl Side {
    fn to_wire(self) -> Vec2 {
        match self {
            Self::Word(Word::Up) => [0.0, -1.0],
            Self::Word(Word::Down) => [0.0, 1.0],
            Self::Word(Word::Left) => [-1.0, 0.0],
            Self::Word(Word::Right) => [1.0, 0.0],
            Self::Vector(vector) => vector,
        }
    }
}

/// What a tile kind, a static or a solid body does to others.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct Material {
    trigger: bool,
    one_way: Option<bool>,
    #[serde(deserialize_with = "nullable")]
    open_side: Nullable<Side>,
    layer: Bits,
    #[serde(deserialize_with = "nullable")]
    bounce: Nullable<f32>,
    #[serde(deserialize_with = "nullable")]
    friction: Nullable<f32>,
    kick: Option<f32>,
    surface_velocity: Option<Vec2>,
    ball_layer: Bits,
    ball_mask: Bits,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Body {
    pub solid: Option<bool>,
    mask: Bits,
    group: Bits,
    user: Option<Whole<u64>>,
    response: Option<Response>,
    max_slope: Option<f32>,
    snap: Option<f32>,
    step_up: Option<f32>,
    stop_at: Bits,
    block_mask: Bits,
    push_mask: Bits,
    separate_mask: Bits,
    mass: Option<f32>,
    push_out: Option<f32>,
    corner: Option<f32>,
    #[serde(deserialize_with = "nullable")]
    up: Nullable<Side>,
    ball: Option<Ball>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Ball {
    velocity: Option<Vec2>,
    spin: Option<f32>,
    bounce: Option<f32>,
    friction: Option<f32>,
    mass: Option<f32>,
    gravity_scale: Option<f32>,
    hits_balls: Option<bool>,
    damping: Option<f32>,
    held: Option<bool>,
}

fn whole<T>(given: Option<Whole<T>>) -> Option<T> {
    given.map(|whole| whole.0)
}

impl Material {
    fn options(&self) -> impl Iterator<Item = BodyOption> {
        let options = [
            self.one_way.map(BodyOption::OneWay),
            self.open_side.map(|side| BodyOption::OpenSide(side.map(Side::to_wire))),
            whole(self.layer).map(BodyOption::Layer),
            self.bounce.map(BodyOption::SurfaceBounce),
            self.friction.map(BodyOption::SurfaceFriction),
            self.kick.map(BodyOption::Kick),
            self.surface_velocity.map(BodyOption::SurfaceVelocity),
        ];
        options.into_iter().flatten()
    }

    /// For a tile kind or a static: its role, layers, open side and surface.
    pub fn to_core(&self) -> Result<(Role, u32, Option<carom_core::Vec2>, Surface), Failure> {
        let mut def = BodyDef::new(Shape::Point, [0.0, 0.0]);
        self.options().for_each(|option| option.apply(&mut def));
        let role = match (self.trigger, def.one_way) {
            (true, true) => return Err(Failure::bad_command("nothing can be both a trigger and one-way")),
            (true, false) => Role::Trigger,
            (false, true) => Role::OneWay,
            (false, false) => Role::Solid,
        };
        (def.surface.ball_layer, def.surface.ball_mask) = (whole(self.ball_layer), whole(self.ball_mask));
        Ok((role, def.layer, def.open_side, def.surface))
    }
}

impl Body {
    pub fn options(&self, material: &Material) -> Result<Vec<BodyOption>, Failure> {
        if material.trigger || material.ball_layer.or(material.ball_mask).is_some() {
            return Err(Failure::bad_command("only a static can be a trigger; bodies overlap anyway"));
        }
        let response = match (self.solid == Some(true), self.ball) {
            (true, Some(_)) => return Err(Failure::bad_command("a body cannot be both solid and a ball")),
            (true, None) => Some(Response::Solid),
            (false, Some(_)) => Some(Response::Ball),
            (false, None) => self.response,
        };
        let ball = self.ball.unwrap_or_default();
        let options = [
            response.map(BodyOption::Response),
            whole(self.mask).map(BodyOption::Mask),
            whole(self.group).map(BodyOption::Group),
            whole(self.user).map(BodyOption::User),
            self.max_slope.map(BodyOption::MaxSlope),
            self.snap.map(BodyOption::Snap),
            self.step_up.map(BodyOption::StepUp),
            whole(self.stop_at).map(BodyOption::StopAt),
            whole(self.block_mask).map(BodyOption::BlockMask),
            whole(self.push_mask).map(BodyOption::PushMask),
            whole(self.separate_mask).map(BodyOption::SeparateMask),
            self.mass.map(BodyOption::Mass),
            self.push_out.map(BodyOption::PushOut),
            self.corner.map(BodyOption::Corner),
            self.up.map(|up| BodyOption::Up(up.map(Side::to_wire))),
            ball.velocity.map(BodyOption::Velocity),
            ball.spin.map(BodyOption::Spin),
            ball.bounce.map(BodyOption::Bounce),
            ball.friction.map(BodyOption::Friction),
            ball.mass.map(BodyOption::BallMass),
            ball.gravity_scale.map(BodyOption::GravityScale),
            ball.hits_balls.map(BodyOption::HitsBalls),
            ball.damping.map(BodyOption::Damping),
            ball.held.map(BodyOption::Held),
        ];
        Ok(options.into_iter().flatten().chain(material.options()).collect())
    }
}
