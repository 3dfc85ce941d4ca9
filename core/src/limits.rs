//! The limits of a world. Past one comes an [`Error`](crate::Error) that names it.

/// The largest magnitude of a coordinate, size, displacement, speed or angle.
pub const MAX_COORDINATE: f32 = 1_048_576.0;
/// The most cells in a tile grid.
pub const MAX_CELLS: u64 = 1 << 30;
/// The most kinds in a tile grid, the empty one included.
pub const MAX_TILE_KINDS: usize = 256;
/// The most bodies in a world.
pub const MAX_BODIES: u32 = 1 << 22;
/// The most statics in a level.
pub const MAX_STATICS: u32 = 1 << 22;
/// The most chunks and added statics in a world at once.
pub const MAX_CHUNKS: u32 = 1 << 20;
/// How many cells from the tile grid's origin a chunk may reach, each way.
pub const MAX_CHUNK_CELL: u32 = 1 << 28;
/// The ids of added statics, and of those in chunks. No level's own reach them, however it is patched.
pub const ADDED_STATIC_IDS: core::ops::Range<u32> = MAX_STATICS..1 << 31;
/// The most points in the polygon or chain of a static.
pub const MAX_STATIC_POINTS: usize = 1 << 16;
/// The most points in the polygon of a body or the outline of a tile kind.
pub const MAX_BODY_POINTS: usize = 64;
/// The most contacts in one step.
pub const MAX_CONTACTS: u32 = 1 << 24;
/// The most ticks of history that a world keeps.
pub const MAX_HISTORY: u32 = 4096;
/// The most ball substeps in one step.
pub const MAX_SUBSTEPS: u32 = 64;
/// The longest line of bodies attached one to the next, not counting the first.
pub const MAX_ATTACH_DEPTH: usize = 8;
/// How many bodies deep a push is passed on, or a stack of riders is carried.
pub const MAX_PUSH_DEPTH: usize = 8;
/// The most bytes of the game's own data on one body.
pub const MAX_BODY_DATA: usize = 256;
/// The most points in a path.
pub const MAX_WAYPOINTS: usize = 1024;
