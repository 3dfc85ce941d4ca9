//! Levels: built in code, loaded from maps, and read back.

mod build;

mod load;

mod info;
mod names;
mod rooms;

use std::mem::MaybeUninit;
use std::sync::{Arc, OnceLock};

use carom_core::{Level, Vec2};
use carom_levels::Map;
use carom_proto::Stage;

use crate::boundary::{Outcome, carom_status, free, guard, need, refuse};
use crate::buffer::{carom_buffer, carom_bytes, give_bytes};
pub use build::carom_static_def;
use info::Listing;
pub use names::{Named, Names};

/// Tiles and statics, with the names that a map gave them. It never changes, so any worlds and threads may share it.
#[derive(Clone)]
pub struct carom_level(Arc<Shared>);

struct Shared {
    map: Map,
    /// Those of a level that has more names than its `map` knows.
    names: Option<Names>,
    /// Made when C first asks, since many programs never do.
    listing: OnceLock<Listing>,
    /// Made when it is first a chunk.
    stage: OnceLock<Stage>,
}

impl carom_level {
    pub fn new(map: impl Into<Map>, names: Option<Names>) -> Self {
        Self(Arc::new(Shared { map: map.into(), names, listing: OnceLock::new(), stage: OnceLock::new() }))
    }

    pub fn of_stage(stage: &Stage) -> Self {
        Self::new(stage.level().clone(), Some(stage.labels().into()))
    }

    pub fn stage(&self) -> &Stage {
        self.0.stage.get_or_init(|| Stage::new(self.core().clone(), self.names().into()))
    }

    pub fn core(&self) -> &Level {
        self.0.map.level()
    }

    pub fn lifts(&self) -> impl Iterator<Item = carom_levels::Lift> {
        self.0.map.lifts()
    }

    pub fn names(&self) -> Names {
        self.0.names.clone().unwrap_or_else(|| Names::of(&self.0.map))
    }

    /// Where the marker with this name is, or without one the first spawn marker.
    pub fn marker(&self, name: Option<&str>) -> Outcome<Vec2> {
        let is_wanted = |marker: &Named| match name {
            Some(name) => marker.name.eq_ignore_ascii_case(name),
            None => carom_proto::spawn::is_spawn_marker(&marker.name, &marker.class),
        };
        match self.listing().markers().find(|(marker, _)| is_wanted(marker)) {
            Some((_, at)) => Ok(at),
            None => refuse!(CAROM_OUT_OF_RANGE, "the level has no marker {:?}", name.unwrap_or("for spawning")),
        }
    }

    fn listing(&self) -> &Listing {
        self.0.listing.get_or_init(|| Listing::new(&self.0.map, self.names()))
    }
}

/// The level in Carom's own format, which needs no other file and loads without parsing.
#[unsafe(no_mangle)]
pub extern "C" fn carom_level_bake(
    level: Option<&carom_level>,
    buffer: Option<&mut carom_buffer>,
    bytes: Option<&mut MaybeUninit<carom_bytes>>,
) -> carom_status {
    guard(|| give_bytes(buffer, bytes, || Ok(need("level", level)?.0.map.to_baked())))
}

/// Frees a level. Worlds that were made on it keep what they need.
#[unsafe(no_mangle)]
pub extern "C" fn carom_level_free(level: Option<Box<carom_level>>) {
    free(level);
}
