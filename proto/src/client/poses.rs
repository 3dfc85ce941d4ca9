//! Arithmetic on poses.

use carom_core::{Pose, Vec2};

/// How far and by what angle `to` is from `from`, the short way round.
pub(super) fn difference(to: Pose, from: Pose) -> Pose {
    let turn = f64::from(to.angle) - f64::from(from.angle);
    Pose::new(to.at - from.at, (turn - 360.0 * (turn / 360.0).round()) as f32)
}

/// A pose moved by a multiple of a [`difference`].
pub(super) fn moved(pose: Pose, by: Pose, times: f32) -> Pose {
    Pose::new(pose.at + by.at * times, pose.angle + by.angle * times)
}

/// The pose of a body that hangs from another.
pub(super) fn attached(parent: Pose, offset: Pose) -> Pose {
    Pose::new(parent.apply(offset.at), parent.angle + offset.angle)
}

/// How far a point goes if it is fixed to a body that goes from one pose to another.
pub(super) fn displacement(point: Vec2, from: Pose, to: Pose) -> Vec2 {
    let arm = point - from.at;
    let swing = Pose::new(Vec2::ZERO, difference(to, from).angle).apply(arm) - arm;
    to.at - from.at + swing
}
