//! Deterministic 2D collision for games: tile grids, static polygons, swept moves, and results as flat arrays.
//!
//! A [`World`] holds a [`Level`] and bodies. Ask bodies to move, [step](World::step), and read the [`Events`]:
//!
//! ```
//! use carom_core::{BodyDef, Response, Settings, Shape, TileGrid, TileKind, World};
//!
//! let tiles = TileGrid::from_rows(&["....", "..^.", "####"], [16.0, 16.0], [0.0, 0.0])?;
//! let mut world = World::new(tiles, Settings::default())?;
//! let hero = world.add(&BodyDef::new(Shape::rect(12.0, 14.0), [8.0, 25.0]).response(Response::Walk))?;
//!
//! world.move_by(hero, [30.0, 2.0])?;
//! let events = world.step();
//!
//! assert_eq!(events.moved()[0].at, [38.0, 25.0].into());
//! assert!(events.moved()[0].flags.grounded());
//! assert_eq!(events.entered()[0].b.as_tile(), Some(TileKind::HAZARD));
//! # Ok::<(), carom_core::Error>(())
//! ```
//!
//! Units are the level's, y points down, and angles are degrees. The crate knows nothing of files, sockets or clocks,
//! and without its `std` feature it needs only `alloc`.
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod body;
mod broad;
mod buffer;
mod bvh;
mod codec;
mod crew;
mod error;
mod events;
mod geometry;
mod handle;
mod history;
mod lazy;
mod level;
pub mod limits;
mod math;
mod motion;
pub mod pair;
mod path;
mod prefetch;
mod profile;
mod query;
mod scene;
mod setters;
mod settings;
mod shape;
mod state;
mod step;
mod surface;
mod tile_depth;
mod world;

pub use body::{Ball, BodyDef, Move, Response};
pub use broad::SimdLevel;
#[doc(hidden)]
pub use broad::lanes::ones;
pub use error::{Error, ErrorCode, Result};
pub use events::{BodyState, Contact, Events, Flags, Hit, Target, TargetKind};
pub use handle::Handle;
#[doc(hidden)]
pub use level::Placement;
pub use level::{Chunk, ChunkId, Level, LevelBuilder, StaticDef, StaticGrid, StaticId, TileGrid, TileKind};
pub use math::{Aabb, Pose, Vec2};
pub use path::{Path, Waypoint};
#[doc(hidden)]
pub use prefetch::prefetch_all;
pub use profile::{Memory, Phase, Profile};
pub use query::{Batch, CastHit, Closest, Overlap, Query, QueryFilter, Want};
pub use settings::{Report, Settings};
pub use shape::{Chain, Polygon, Shape};
pub use surface::{Role, Surface};
pub use world::{Circle, Drawing, Ground, Line, Migration, Snapshot, Style, World};

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
struct Guide;

/// Rises whenever a fix changes results. The same commands give the same bits only within one version.
pub const SIMULATION_VERSION: u32 = 2;
