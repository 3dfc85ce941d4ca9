//! Ways in which games use a swarm that a fast path could miss.

use std::ops::Range;

use crate::Point;
use crate::swarm::{Plan, Swarm};

/// 10,000 bodies that all move.
pub fn swarm() -> Swarm {
    Swarm::new(Plan::even("game", 10_000))
}

/// A shape, in no library's terms.
#[derive(Clone)]
pub enum Figure {
    Box {
        half_size: Point,
    },
    Circle {
        radius: f32,
    },
    /// Upright, from `-reach` to `reach`.
    Capsule {
        reach: f32,
        radius: f32,
    },
    Polygon(Vec<Point>),
}

pub fn figures(swarm: &Swarm) -> impl Iterator<Item = (Figure, Point)> {
    let figure = |(body, &[x, y]): (usize, &Point)| match body % 4 {
        0 => Figure::Box { half_size: [x, y] },
        1 => Figure::Circle { radius: x },
        2 => Figure::Capsule { reach: y / 2.0, radius: x / 2.0 },
        _ => Figure::Polygon(vec![[x, 0.0], [x / 2.0, y], [-x / 2.0, y], [-x, 0.0], [-x / 2.0, -y], [x / 2.0, -y]]),
    };
    swarm.half_sizes.iter().enumerate().map(figure).zip(swarm.centres.iter().copied())
}

/// Half the side of the square that each body searches in `place-query`. The fraction keeps it from touching a box.
pub const SIGHT: f32 = 24.0 + 1.0 / 128.0;

/// In `churn`, the living bodies are a window that slides round a pool of twice as many.
pub mod churn {
    use super::{Plan, Range, Swarm};

    pub const POOL: usize = 20_000;
    const LIVING: usize = POOL / 2;
    const REPLACED: usize = 500;

    pub fn pool() -> Swarm {
        Swarm::new(Plan { spacing: 28.0, ..Plan::even("churn", POOL) })
    }

    fn window(step: usize, part: Range<usize>) -> impl Iterator<Item = usize> {
        part.map(move |offset| (step * REPLACED + offset) % POOL)
    }

    pub fn living(step: usize) -> impl Iterator<Item = usize> {
        window(step, 0..LIVING)
    }

    /// The bodies that this step adds.
    pub fn born(step: usize) -> impl Iterator<Item = usize> {
        window(step, LIVING - REPLACED..LIVING)
    }

    /// The bodies that this step removes.
    pub fn dead(step: usize) -> impl Iterator<Item = usize> {
        window(step, POOL - REPLACED..POOL)
    }

    /// The body that takes the place of this one once it is dead.
    pub fn heir(body: usize) -> usize {
        (body + LIVING) % POOL
    }
}
