//! The shapes that bots can have.

use carom_core::{Shape, Vec2};

/// In pixels. Every shape fits a box of this size.
const SIZE: Vec2 = Vec2::new(12.0, 14.0);
/// In half sizes.
const HEXAGON: [[f32; 2]; 6] = [[-0.5, -1.0], [0.5, -1.0], [1.0, 0.0], [0.5, 1.0], [-0.5, 1.0], [-1.0, 0.0]];

/// The shape of the bots' bodies.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum BotShape {
    Box,
    Circle,
    Capsule,
    Polygon,
    Mixed,
}

impl BotShape {
    /// The shape of the bot with this index, where a pixel is `unit` long.
    pub fn of_bot(self, index: usize, unit: f32) -> Shape {
        let half = SIZE * (0.5 * unit);
        match self {
            Self::Box => Shape::Box { size: SIZE * unit },
            Self::Circle => Shape::circle(half.x),
            Self::Capsule => Shape::capsule([0.0, half.x - half.y], [0.0, half.y - half.x], half.x),
            Self::Polygon => Shape::polygon(&HEXAGON.map(|[x, y]| [x * half.x, y * half.y])).expect("it is convex"),
            Self::Mixed => [Self::Box, Self::Circle, Self::Capsule, Self::Polygon][index % 4].of_bot(index, unit),
        }
    }
}
