//! Which solid a body goes with, so that it can be kept in its place on that solid.

use carom_core::{BodyDef, Handle, Pose, Response, Settings, Vec2, pair};

use super::mirror_body::MirrorBody;
use super::poses::displacement;

/// A body this many world units from a solid is touching it.
const TOUCH: f32 = 0.25;

/// Where a solid carries or pushes a body.
#[derive(Clone, Copy, Debug)]
pub(super) struct Support {
    pub solid: Handle,
    /// The solid's pose when `point` was on it.
    pose: Pose,
    point: Vec2,
    /// Out of the solid.
    pub normal: Vec2,
    /// Whether the body stands on the solid, and so goes along its surface too.
    pub carries: bool,
}

impl Support {
    /// How a solid that has just gone from one pose to another supports a body, if it does.
    pub fn find(
        body: (&BodyDef, Pose),
        solid: &MirrorBody,
        [from, to]: [Pose; 2],
        settings: &Settings,
    ) -> Option<Self> {
        let (def, pose) = body;
        let reach = TOUCH * settings.unit;
        let touch = |away: Vec2| {
            let away = direction(away)? * reach;
            let start = Pose::new(pose.at + away, pose.angle);
            blocking_impact((def, start), away * -2.0, (&solid.def, to), settings).filter(|impact| impact.t > 0.0)
        };
        let flatness = def.max_slope.to_radians().cos() * settings.up.length();
        let floor = if def.response == Response::Walk { touch(settings.up) } else { None };
        let floor = floor.filter(|floor| floor.normal.dot(settings.up) >= flatness - f32::EPSILON);
        let pair::Impact { point, normal, .. } = floor.or_else(|| touch(displacement(pose.at, from, to)))?;
        Some(Self { solid: solid.handle(), pose: to, point, normal, carries: floor.is_some() })
    }

    /// How far the body goes if the solid goes on to this pose.
    pub fn shift(&self, to: Pose) -> Vec2 {
        self.shift_between(self.pose, to)
    }

    /// How far the body goes if the solid goes from one pose to another.
    pub fn shift_between(&self, from: Pose, to: Pose) -> Vec2 {
        let by = displacement(self.point + displacement(self.point, self.pose, from), from, to);
        if self.carries { by } else { self.normal * by.dot(self.normal) }
    }
}

/// How far a solid pushes a body that stands still, as it goes from one pose to another.
pub(super) fn push((def, pose): (&BodyDef, Pose), solid: &BodyDef, [from, to]: [Pose; 2], settings: &Settings) -> Vec2 {
    // Seen from the solid at its end, the body slides into it.
    let by = displacement(pose.at, from, to);
    let impact = blocking_impact((def, Pose::new(pose.at + by, pose.angle)), -by, (solid, to), settings);
    impact.map_or(Vec2::ZERO, |impact| impact.normal * (by.dot(impact.normal) * (1.0 - impact.t)).max(0.0))
}

fn blocking_impact(
    (def, pose): (&BodyDef, Pose),
    by: Vec2,
    (solid, solid_pose): (&BodyDef, Pose),
    settings: &Settings,
) -> Option<pair::Impact> {
    let is_blocked = matches!(def.response, Response::Stop | Response::Slide | Response::Walk);
    let is_ally = def.group != 0 && def.group == solid.group;
    if !is_blocked || is_ally || def.mask & solid.layer == 0 || solid.mask & def.layer == 0 {
        return None;
    }
    let impact = pair::time_of_impact(&def.shape, pose, by, &solid.shape, solid_pose).ok()??;
    let is_from_open_side = || {
        let is_outside = pair::overlap(&def.shape, pose, &solid.shape, solid_pose) == Ok(false);
        is_outside && impact.normal.dot(solid.open_side.unwrap_or(settings.up)) > 0.0
    };
    (!solid.one_way || is_from_open_side()).then_some(impact)
}

fn direction(vector: Vec2) -> Option<Vec2> {
    (vector != Vec2::ZERO).then(|| vector * (1.0 / vector.length()))
}
