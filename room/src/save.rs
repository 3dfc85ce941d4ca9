//! A room as it is kept between runs.
//!
//! The bytes are [`MAGIC`], the format version, [`Contents`] in postcard, and the CRC-32 of all that. Both numbers are
//! four bytes little-endian.

use bytes::Bytes;
use carom_core::Snapshot;
use carom_proto::wire::{Handle, MemberId};
use carom_proto::{Code, Fault};
use serde::{Deserialize, Serialize};

const MAGIC: &[u8; 8] = b"CAROMSAV";
const VERSION: u32 = 1;

/// Where one room is kept.
pub trait SaveStore: Send {
    /// Gives the bytes of the last save, if there is one. It is called once, as the room opens, and may block.
    ///
    /// # Errors
    /// Keeps the room from opening, so that a save which cannot be read just now is not replaced.
    fn load(&mut self) -> Result<Option<Vec<u8>>, Fault>;

    /// Puts those bytes where no save will replace them, since they cannot be used. The room then starts afresh.
    ///
    /// # Errors
    /// Keeps the room from opening.
    fn set_aside(&mut self, why: &Fault) -> Result<(), Fault>;

    /// Takes a save in place of the last. It is called from the tick, so it must not block.
    fn store(&mut self, save: Save);
}

/// A room at one moment. Encoding it takes time, and is best left to another thread.
pub struct Save {
    pub(crate) world: Snapshot,
    pub(crate) roster: Roster,
}

/// What a room keeps beside its world.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Roster {
    pub last_member: MemberId,
    /// The players that tokens named. Nobody else could prove that it is the same again.
    pub players: Vec<(MemberId, String)>,
    /// Each body that has an owner, with the owner and whether that spawned it.
    pub owned: Vec<(Handle, MemberId, bool)>,
    /// The game logic's own.
    pub game: Vec<u8>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Contents {
    pub snapshot: Bytes,
    pub roster: Roster,
}

impl Save {
    /// The bytes for [`SaveStore::load`] to give back.
    pub fn to_bytes(&self) -> Vec<u8> {
        let header = [&MAGIC[..], &VERSION.to_le_bytes()].concat();
        let contents = (Bytes::from(self.world.to_bytes()), &self.roster);
        let mut bytes = postcard::to_extend(&contents, header).expect("a vector has room");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }
}

impl Contents {
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Fault> {
        let bad = |problem: String| Fault::new(Code::BadData, format!("the saved room {problem}"));
        let damaged = || bad("is damaged".into());
        let (body, checksum) = bytes.split_last_chunk().ok_or_else(damaged)?;
        if crc32fast::hash(body) != u32::from_le_bytes(*checksum) {
            return Err(damaged());
        }
        let (version, contents) = body.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk).ok_or_else(damaged)?;
        match u32::from_le_bytes(*version) {
            1 => postcard::from_bytes(contents).map_err(|_| damaged()),
            later => Err(bad(format!("has format {later}, and this release reads up to {VERSION}"))),
        }
    }
}
