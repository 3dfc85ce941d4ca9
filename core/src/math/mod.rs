//! Vectors, boxes and poses. Users see `f32`; geometry is worked out in [`DVec`]'s `f64`.

mod aabb;
mod dvec;
mod rotation;
mod vec2;

pub use aabb::Aabb;
pub(crate) use dvec::{DVec, NOISE, float_step, floor, sqrt};
pub(crate) use rotation::{Frame, Rotation, wrap_degrees};
pub use vec2::{Pose, Vec2};
