//! The records of results.

use carom_core as core;

use super::same_fields;
use crate::wire;

same_fields!(wire::Contact, core::Contact, { a, a_user, b, normal, depth, t });
same_fields!(wire::Hit, core::Hit, { a, a_user, b, point, normal, t, speed });

impl From<wire::Target> for core::Target {
    fn from(target: wire::Target) -> Self {
        match target {
            wire::Target::Tile { kind, cell } => Self::of_tile(kind, cell),
            wire::Target::Static { id, user } => Self::of_static(core::StaticId(id), user),
            wire::Target::Body { body, user } => Self::of_body(body.into(), user),
        }
    }
}

impl From<core::Target> for wire::Target {
    fn from(target: core::Target) -> Self {
        match target.kind {
            core::TargetKind::Tile => Self::Tile { kind: target.index as u8, cell: target.cell },
            core::TargetKind::Static => Self::Static { id: target.index, user: target.user },
            core::TargetKind::Body => Self::Body { body: target.body.into(), user: target.user },
        }
    }
}

impl From<core::BodyState> for wire::BodyState {
    fn from(state: core::BodyState) -> Self {
        let is_flying = [state.velocity.x, state.velocity.y, state.spin].iter().any(|part| part.to_bits() != 0);
        let flight = is_flying.then(|| wire::Flight { velocity: state.velocity.into(), spin: state.spin });
        Self { pose: state.pose().into(), flags: state.flags.0, flight }
    }
}

impl From<core::BodyState> for wire::Moved {
    fn from(state: core::BodyState) -> Self {
        Self { body: state.body.into(), user: state.user, state: state.into() }
    }
}

impl From<wire::Moved> for core::BodyState {
    fn from(wire::Moved { body, user, state }: wire::Moved) -> Self {
        let wire::Flight { velocity, spin } = state.flight.unwrap_or_default();
        let (at, angle, flags) = (state.pose.at.into(), state.pose.angle, core::Flags(state.flags));
        Self { body: body.into(), user, at, angle, flags, velocity: velocity.into(), spin, ..Self::default() }
    }
}

impl wire::Report {
    /// A step's results, with the larger arrays that `step` asks for.
    pub fn new(events: &core::Events, step: wire::Step) -> Self {
        fn all<T: Copy + Into<U>, U>(records: &[T], is_wanted: bool) -> Vec<U> {
            if is_wanted { records.iter().map(|&record| record.into()).collect() } else { Vec::new() }
        }
        Self {
            tick: events.tick(),
            entered: all(events.entered(), true),
            stayed: all(events.stayed(), step.stayed),
            exited: all(events.exited(), true),
            hits: all(events.hits(), true),
            moved: all(events.moved(), step.moved),
            saturated: events.saturated(),
        }
    }
}

impl wire::Footing {
    /// That of a body in a world.
    ///
    /// # Errors
    /// If the body is not there.
    pub fn of(world: &core::World, body: core::Handle) -> core::Result<Self> {
        let ground = world.ground(body)?.map(|ground| wire::Ground {
            b: ground.b.into(),
            normal: ground.normal.into(),
            velocity: ground.velocity.into(),
        });
        Ok(Self { ground, wall_normal: world.wall_normal(body)?.map(Into::into) })
    }
}
