//! Recordings of rooms: every command in the order that it ran, and the hash after each tick.
//!
//! A file is [`MAGIC`], the format version as four bytes little-endian, and then [`Entry`] values framed as on a stream.

mod error;
mod reader;
mod replay;
mod writer;

use std::borrow::Cow;

use carom_proto::wire::{Command, WorldSettings};
use serde::{Deserialize, Serialize};

pub use error::ReplayError;
pub use replay::{Bookmark, Replay};
pub(crate) use writer::Recording;
pub use writer::RecordingSink;

const MAGIC: &[u8; 8] = b"CAROMREC";

/// The versions of the format. Every one that a release has written stays here, with its arms in the reader.
#[derive(Clone, Copy)]
enum Format {
    V1 = 1,
}

impl Format {
    /// The one that is written.
    const NEWEST: Self = Self::V1;

    fn of_version(version: u32) -> Option<Self> {
        match version {
            1 => Some(Self::V1),
            _ => None,
        }
    }
}

#[derive(Serialize, Deserialize)]
enum Entry<'a> {
    /// Starts a world. The next frame is its level, as a server sends it.
    World { simulation: u32, room: Cow<'a, str>, settings: WorldSettings },
    /// A command that succeeded.
    Command(Cow<'a, Command>),
    /// A step, and what it must come to.
    Tick { tick: u64, hash: u64 },
}
