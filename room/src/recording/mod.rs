//! Recordings of rooms: every command in the order that it ran, and the hash after each tick.
//!
//! A file is [`MAGIC`], the format version as four bytes little-endian, and then [`Entry`] values framed as on a stream.

mod replay;
mod writer;

use std::borrow::Cow;

use carom_proto::wire::{Command, WorldSettings};
use serde::{Deserialize, Serialize};

pub use replay::{Bookmark, Replay, ReplayError};
pub(crate) use writer::Recording;
pub use writer::RecordingSink;

const MAGIC: &[u8; 8] = b"CAROMREC";
const FORMAT_VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
enum Entry<'a> {
    /// Starts a world. The next frame is its level, as a server sends it.
    World { simulation: u32, room: Cow<'a, str>, settings: WorldSettings },
    /// A command that succeeded.
    Command(Cow<'a, Command>),
    /// A step, and what it must come to.
    Tick { tick: u64, hash: u64 },
}
