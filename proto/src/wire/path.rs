//! Paths for solid bodies.

use serde::{Deserialize, Serialize};

use super::Vec2;

/// Poses at ticks, joined by straight lines.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Path {
    /// The points after the start.
    pub points: Vec<Waypoint>,
    /// Whether it goes on from the last point to the first, for ever.
    pub repeats: bool,
}

/// A point of a [`Path`].
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Waypoint {
    /// Where the body is then.
    pub at: Vec2,
    /// Its angle then, or the same as at the point before.
    pub angle: Option<f32>,
    /// How many ticks after the point before it is reached. At least 1.
    pub ticks: u32,
}

impl Path {
    /// The wire's form of the core's points.
    pub fn new(points: impl IntoIterator<Item = carom_core::Waypoint>, repeats: bool) -> Self {
        Self { points: points.into_iter().map(Into::into).collect(), repeats }
    }

    /// The core's form of its points.
    pub fn waypoints(&self) -> Vec<carom_core::Waypoint> {
        self.points.iter().map(|&point| point.into()).collect()
    }
}
