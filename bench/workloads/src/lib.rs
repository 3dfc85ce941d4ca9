//! The work of each scene, which Carom and its peers are both given, and the means to measure it.
//!
//! Nothing here knows of any contender, so every side is fed the same numbers and is timed in the same way.

mod contender;
pub mod gameplay;
pub mod games;
mod heap;
pub mod movers;
pub mod pairs;
pub mod polygons;
mod random;
pub mod rays;
pub mod swarm;
pub mod tiles;
mod worker;

pub use contender::{Checksum, Contender, Entry, Meter, Turn, by_the_wall_clock};
pub use worker::serve;

/// A position, a displacement or a pair of half sizes.
pub type Point = [f32; 2];
