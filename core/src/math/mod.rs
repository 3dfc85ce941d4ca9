//! Vectors, boxes and poses. Users see `f32`; geometry is worked out in [`DVec`]'s `f64`.

mod aabb;
mod dvec;
mod rect;
mod rotation;
mod vec2;

pub use aabb::Aabb;
pub(crate) use dvec::{DVec, NOISE, float_step, floor, narrow_fraction, sqrt};
pub(crate) use rect::Rect;
pub(crate) use rotation::{Frame, Rotation, wrap_degrees};
pub use vec2::{Pose, Vec2};
