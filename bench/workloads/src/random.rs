//! Seeded numbers.

use std::f32::consts::TAU;
use std::ops::RangeInclusive;

use crate::Point;

pub struct Random(fastrand::Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.0.f32()
    }

    pub fn among(&mut self, range: RangeInclusive<usize>) -> usize {
        self.0.usize(range)
    }

    /// A point in a square that is centred on the origin.
    pub fn in_square(&mut self, side: f32) -> Point {
        [(); 2].map(|()| self.between(-0.5 * side, 0.5 * side))
    }

    /// A vector in any direction, with a length between the two.
    pub fn vector(&mut self, shortest: f32, longest: f32) -> Point {
        let (angle, length) = (self.between(0.0, TAU), self.between(shortest, longest));
        [length * angle.cos(), length * angle.sin()]
    }
}
