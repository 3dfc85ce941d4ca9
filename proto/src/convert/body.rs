//! Shapes and bodies.

use carom_core as core;

use super::{same_fields, same_variants};
use crate::{Fault, wire};

same_fields!(wire::Pose, core::Pose, { at, angle });
same_fields!(wire::Area, core::Aabb, { min, max });
same_fields!(wire::Surface, core::Surface, { bounce, friction, kick }, ..Self::default());
same_fields!(wire::Move, core::Move, { by, turn, drop }, ..Self::default());
same_fields!(
    wire::Ball,
    core::Ball,
    { velocity, spin, bounce, friction, mass, gravity_scale, hits_balls },
    ..Self::default()
);
same_variants!(wire::Response, core::Response, { Pass, Stop, Slide, Walk, Ball, Solid });

impl From<wire::Handle> for core::Handle {
    fn from(handle: wire::Handle) -> Self {
        Self::from_bits(u64::from(handle.generation) << 32 | u64::from(handle.slot))
    }
}

impl From<core::Handle> for wire::Handle {
    fn from(handle: core::Handle) -> Self {
        Self { slot: handle.slot(), generation: handle.generation() }
    }
}

pub(super) fn points(points: &[core::Vec2]) -> Vec<wire::Vec2> {
    points.iter().map(|&point| point.into()).collect()
}

impl TryFrom<&wire::Shape> for core::Shape {
    type Error = Fault;

    fn try_from(shape: &wire::Shape) -> Result<Self, Fault> {
        let shape = match *shape {
            wire::Shape::Point => Self::Point,
            wire::Shape::Box([width, height]) => Self::rect(width, height),
            wire::Shape::Circle(radius) => Self::circle(radius),
            wire::Shape::Capsule(a, b, radius) => Self::capsule(a, b, radius),
            wire::Shape::Polygon(ref points) => Self::polygon(points)?,
            wire::Shape::Chain(ref points) => Self::chain(points)?,
        };
        shape.check()?;
        Ok(shape)
    }
}

impl From<&core::Shape> for wire::Shape {
    fn from(shape: &core::Shape) -> Self {
        match *shape {
            core::Shape::Point => Self::Point,
            core::Shape::Box { size } => Self::Box(size.into()),
            core::Shape::Circle { radius } => Self::Circle(radius),
            core::Shape::Capsule { a, b, radius } => Self::Capsule(a.into(), b.into(), radius),
            core::Shape::Polygon(ref polygon) => Self::Polygon(points(polygon.points())),
            core::Shape::Chain(ref chain) => Self::Chain(points(chain.points())),
            _ => unreachable!("the protocol has no name for {shape:?}"),
        }
    }
}

impl TryFrom<&wire::BodyDef> for core::BodyDef {
    type Error = Fault;

    fn try_from(wire: &wire::BodyDef) -> Result<Self, Fault> {
        let mut def = Self::new((&wire.shape).try_into()?, wire.pose)
            .user(wire.user)
            .layer(wire.layer)
            .mask(wire.mask)
            .group(wire.group)
            .response(wire.response.into())
            .max_slope(wire.max_slope)
            .snap(wire.snap)
            .step_up(wire.step_up)
            .stop_at(wire.stop_at)
            .one_way(wire.one_way)
            .surface(wire.surface.into());
        def.open_side = wire.open_side.map(Into::into);
        def.ball = wire.ball.map(Into::into).unwrap_or_default();
        Ok(def)
    }
}

impl From<&core::BodyDef> for wire::BodyDef {
    fn from(def: &core::BodyDef) -> Self {
        Self {
            shape: (&def.shape).into(),
            pose: def.pose.into(),
            user: def.user,
            layer: def.layer,
            mask: def.mask,
            group: def.group,
            response: def.response.into(),
            max_slope: def.max_slope,
            snap: def.snap,
            step_up: def.step_up,
            stop_at: def.stop_at,
            one_way: def.one_way,
            open_side: def.open_side.map(Into::into),
            surface: def.surface.into(),
            ball: (def.response == core::Response::Ball || def.ball != core::Ball::default()).then(|| def.ball.into()),
        }
    }
}

same_fields!(wire::Waypoint, core::Waypoint, { at, angle, ticks }, ..core::Waypoint::new([0.0, 0.0], 1));
