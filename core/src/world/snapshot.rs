//! Saving a world and going back to it.

use alloc::vec::Vec;

use xxhash_rust::xxh64::xxh64;

use super::World;
use crate::SIMULATION_VERSION;
use crate::codec::{Reader, Sink, hash_of};
use crate::error::{Error, Result, check_count};
use crate::history::History;
use crate::state::State;

const MAGIC: &[u8] = b"CAROMSNP";
const FORMAT_VERSION: u32 = 1;

/// All that has changed in a world, without its level: bodies, waiting moves, contacts, edits and history.
#[derive(Clone, Debug)]
pub struct Snapshot {
    simulation_version: u32,
    level_hash: u64,
    settings_hash: u64,
    /// Packed as it is stored, which takes half the memory of the bodies themselves.
    state: Vec<u8>,
    history: History,
}

impl Snapshot {
    /// The tick at which it was saved.
    pub fn tick(&self) -> u64 {
        Reader(&self.state).u64().unwrap_or(0)
    }

    /// The [`SIMULATION_VERSION`] that saved it. Any version restores it, but only the same one replays it exactly.
    pub fn simulation_version(&self) -> u32 {
        self.simulation_version
    }

    /// The snapshot as versioned bytes with a checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut out = MAGIC.to_vec();
        out.u32(FORMAT_VERSION);
        out.u32(self.simulation_version);
        out.u64(self.level_hash);
        out.u64(self.settings_hash);
        self.history.write(&mut out);
        out.bytes(&self.state);
        out.u64(xxh64(&out, 0));
        out
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. [`World::restore`] checks the rest, against the level.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut from = Reader(bytes.strip_prefix(MAGIC).ok_or(Error::BadData("this is not a Carom snapshot"))?);
        from.version(FORMAT_VERSION)?;
        let intact = |&(_, sum): &(&[u8], &[u8; 8])| u64::from_le_bytes(*sum) == xxh64(&bytes[..bytes.len() - 8], 0);
        let (content, _) =
            from.0.split_last_chunk().filter(intact).ok_or(Error::BadData("the snapshot is damaged or cut short"))?;
        let mut from = Reader(content);
        let (simulation_version, level_hash, settings_hash) = (from.u32()?, from.u64()?, from.u64()?);
        Ok(Self {
            simulation_version,
            level_hash,
            settings_hash,
            history: History::read(&mut from)?,
            state: from.0.to_vec(),
        })
    }
}

impl World {
    /// Saves the world, at any time between steps.
    pub fn save(&self) -> Snapshot {
        let mut state = Vec::with_capacity(72 * self.len() + 16 * self.state.contacts.len() + 64);
        self.state.write(&self.fixed, &mut state);
        let (level_hash, settings_hash) = (self.fixed.level.hash(), self.settings_hash());
        Snapshot {
            simulation_version: SIMULATION_VERSION,
            level_hash,
            settings_hash,
            state,
            history: self.state.history.clone(),
        }
    }

    /// Goes back to a snapshot. The same commands then give the same results again. Discard the handles that were
    /// issued since it was saved: they will be issued anew.
    ///
    /// # Errors
    /// If it was saved on another level, or with another `up`, `gravity`, `rate`, `substeps` or `unit`.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        if snapshot.level_hash != self.fixed.level.hash() {
            return Err(Error::BadData("the snapshot was saved on another level"));
        }
        if snapshot.settings_hash != self.settings_hash() {
            return Err(Error::BadData("the snapshot was saved with another up, gravity, rate, substeps or unit"));
        }
        let mut from = Reader(&snapshot.state);
        let mut state = State::read(&mut from, &self.fixed.level)?;
        from.finish()?;
        check_count("bodies", state.bodies.len(), self.fixed.settings.max_bodies as usize)?;
        state.history = snapshot.history.clone();
        state.history.trim(self.fixed.settings.history);
        self.state = state;
        self.scratch.finder.reset();
        Ok(())
    }

    fn settings_hash(&self) -> u64 {
        hash_of(|out| self.fixed.settings.write(out))
    }
}
