//! The forms in which a game gives a level.

use bytes::Bytes;
use carom_core::{LevelBuilder, TileGrid};
use carom_levels::Map;
use carom_proto::wire::{LevelSource, Vec2, WorldSettings};
use carom_proto::{Code, Fault, Stage};
use serde::Deserialize;

#[derive(Deserialize)]
pub enum Level {
    Source(LevelSource),
    Baked(Bytes),
    Rows { rows: Vec<String>, cell_size: Vec2, origin: Vec2 },
}

impl Level {
    /// The level, and the settings that suit it.
    pub fn load(self) -> Result<(Stage, WorldSettings), Fault> {
        let stage = match self {
            Self::Source(source) => source.try_into()?,
            Self::Baked(bytes) => {
                let map = Map::from_baked(&bytes).map_err(|error| Fault::new(Code::BadData, error.to_string()))?;
                return Ok((carom_room::stage_of(&map), map.settings().into()));
            }
            Self::Rows { rows, cell_size, origin } => {
                let mut level = LevelBuilder::new();
                level.tiles(TileGrid::from_rows(&rows, cell_size, origin)?);
                level.build().into()
            }
        };
        Ok((stage, WorldSettings::default()))
    }
}
