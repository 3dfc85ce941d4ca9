//! Deterministic 2D collision for games.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod codec;
mod error;
mod geometry;
mod handle;
mod level;
pub mod limits;
mod math;
mod setters;
mod shape;
mod surface;

pub use error::{Error, ErrorCode, Result};
pub use handle::Handle;
pub use level::{Level, LevelBuilder, StaticDef, StaticGrid, StaticId, TileGrid, TileKind};
pub use math::{Aabb, Pose, Vec2};
pub use shape::{Chain, Polygon, Shape};
pub use surface::{Role, Surface};

/// Rises whenever a fix changes results. The same commands give the same bits only within one version.
pub const SIMULATION_VERSION: u32 = 1;
