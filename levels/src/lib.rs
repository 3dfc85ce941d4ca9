//! Loads the maps that games already have, from Tiled or LDtk, as levels for [`carom_core`].
//!
//! ```
//! use carom_levels::{Loader, Map};
//!
//! let map = Loader::new().load_path("maps/caverns.tmx")?;
//! for warning in map.report().warnings() {
//!     eprintln!("{warning}");
//! }
//! let start = map.marker("player").expect("the map has one").at();
//! assert!(map.level().bounds().is_some_and(|bounds| bounds.min.x < start.x));
//!
//! // The baked form needs no other file, and loads without parsing.
//! let baked = Map::from_baked(&map.to_baked())?;
//! assert_eq!(baked.level().hash(), map.level().hash());
//! # Ok::<(), carom_levels::Error>(())
//! ```
//!
//! A load has four stages, each a module that knows only those before it: `document` parses XML or JSON into one kind
//! of tree, `tiled` or `ldtk` reads that into a `scene` in pixels, `rules` chooses what collides, and `import` builds
//! the tile grid and the statics. `units` then scales and flips the result, if that is asked for.
#![forbid(unsafe_code)]

mod baked;
mod budget;
pub mod builtin;
mod context;
mod document;
mod error;
mod files;
mod import;
mod label;
mod ldtk;
mod lift;
mod loader;
mod map;
mod properties;
mod report;
mod rooms;
mod rules;
mod scene;
mod tiled;
mod units;

pub use budget::{MAX_DEPTH, MAX_UNPACKED_BYTES};
pub use error::{Error, ErrorKind};
pub use files::Files;
pub use label::{Label, Marker};
pub use lift::Lift;
pub use loader::Loader;
pub use map::Map;
pub use properties::Properties;
pub use report::{Content, Format, Report, Taken};
pub use rooms::{Room, Rooms};
pub use rules::Rules;

/// The examples of the manual are tests.
#[cfg(doctest)]
#[doc = include_str!("../../docs/levels.md")]
struct Manual;
