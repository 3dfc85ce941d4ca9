//! The set-up that each library needs, shared between scenes.

pub mod box2d;
pub mod parry;
pub mod rapier;

use workloads::Point;

/// The metres in a pixel. The margins of rapier and Box2D are made for metres, and a power of two keeps boxes exact.
pub const METRES: f32 = 1.0 / 64.0;

#[inline]
pub fn in_metres(pixels: Point) -> Point {
    pixels.map(|along| along * METRES)
}
