//! What is added to a level while its world runs.

use bytes::Bytes;
use serde::{Deserialize, Serialize};

use super::{LevelHash, Switch, TileEdit, Vec2};

/// A level that lies at an offset in a world. See [`carom_core::Chunk`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Chunk {
    /// Counts up from 1. Where two overlap, the cells of the higher count, unless they are empty.
    pub id: u32,
    /// Where the origin of its level's coordinates is.
    pub at: Vec2,
    /// The world's cell in which its first lies, if it has tiles.
    pub first_cell: Option<[i32; 2]>,
    /// The world's id for its first static. The rest count up from that.
    pub first_static: u32,
    /// The world's number for each of its level's tile kinds, the empty one included.
    pub kinds: Bytes,
    /// Whether it stands for one added static.
    pub is_static: bool,
}

/// What has changed among the chunks that a client is told of. Read its fields in order.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ChunkNews {
    /// Whether to drop all the chunks and the lattice first.
    pub resync: bool,
    /// A level whose grid has no cells, but the world's origin, cell size and kinds, if those have changed.
    pub lattice: Option<LevelHash>,
    /// Chunks that were removed, or are now far away. Their edits and switches go with them.
    pub gone: Vec<u32>,
    /// Chunks that were added or came near, each with its level, which was sent before.
    pub appeared: Vec<(Chunk, LevelHash)>,
    /// Cells of chunks that were edited, each with its chunk. An edit to empty hides what lies below, unless the chunk's
    /// own cell is empty.
    pub tiles: Vec<(u32, TileEdit)>,
    /// Statics of chunks that were switched or removed.
    pub statics: Vec<Switch>,
    /// Levels that need be kept no longer. The server will send one again if it is needed.
    pub forgotten: Vec<LevelHash>,
}

/// What a migration could not keep. See [`carom_core::Migration`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Migration {
    /// Whether the snapshot was saved on another level.
    pub level_changed: bool,
    /// Whether it was saved with other settings.
    pub settings_changed: bool,
    /// The edited cells that are no longer in a grid, or whose kind is no more.
    pub dropped_tiles: Vec<[i32; 2]>,
    /// The statics that were off, and that the level no longer has.
    pub dropped_statics: Vec<u32>,
    /// The chunks that no longer fit the tile grid.
    pub dropped_chunks: Vec<u32>,
}
