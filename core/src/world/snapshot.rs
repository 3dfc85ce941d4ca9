//! Saving a world and going back to it.

use alloc::vec::Vec;

use xxhash_rust::xxh64::xxh64;

use super::World;
use super::migrate::{LazyLegend, Legend, Migration};
use crate::SIMULATION_VERSION;
use crate::codec::{ESSENTIAL, Reader, Sink, hash_of};
use crate::error::{Error, Result, check_count};
use crate::history::History;
use crate::level::ChunkList;
use crate::math::Aabb;
use crate::state::{SavedEdits, State};

const MAGIC: &[u8] = b"CAROMSNP";
const FORMAT_VERSION: u32 = 2;

// From version 2 on a snapshot is made of sections.
/// The simulation version, and the hashes of the level and the settings.
const ORIGIN: u16 = ESSENTIAL | 1;
const STATE: u16 = ESSENTIAL | 2;
const HISTORY: u16 = ESSENTIAL | 3;
/// Holds sections in its turn: one for each later feature that the world uses.
const FEATURES: u16 = ESSENTIAL | 4;
const CHUNKS: u16 = ESSENTIAL | 5;
/// Only a migration reads it.
const LEGEND: u16 = 6;
/// The walls that were hit and the velocities of grounds, which only answer questions.
const LAST_STEP: u16 = 7;

/// All that has changed in a world, without its level: bodies, waiting moves, contacts, edits, chunks and history.
///
/// In memory it shares the chunks with the world. Its bytes hold each different one once.
#[derive(Clone, Debug)]
pub struct Snapshot {
    origin: Origin,
    /// Packed as it is stored, which takes half the memory of the bodies themselves.
    state: Vec<u8>,
    features: Vec<u8>,
    last_step: Vec<u8>,
    chunks: ChunkList,
    legend: LazyLegend,
    history: History,
}

/// What a snapshot was saved by.
#[derive(Clone, Copy, Debug)]
struct Origin {
    simulation_version: u32,
    level_hash: u64,
    settings_hash: u64,
}

impl Origin {
    fn write(&self, out: &mut impl Sink) {
        out.u32(self.simulation_version);
        out.u64(self.level_hash);
        out.u64(self.settings_hash);
    }

    fn read(from: &mut Reader<'_>) -> Result<Self> {
        Ok(Self { simulation_version: from.u32()?, level_hash: from.u64()?, settings_hash: from.u64()? })
    }
}

impl Snapshot {
    /// The tick at which it was saved.
    pub fn tick(&self) -> u64 {
        Reader(&self.state).u64().unwrap_or(0)
    }

    /// The [`SIMULATION_VERSION`] that saved it. Any version restores it, but only the same one replays it exactly.
    pub fn simulation_version(&self) -> u32 {
        self.origin.simulation_version
    }

    /// The snapshot as versioned bytes with a checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        seal(FORMAT_VERSION, |out| {
            out.section(ORIGIN, |out| self.origin.write(out));
            out.section(STATE, |out| out.bytes(&self.state));
            out.section(HISTORY, |out| self.history.write(out));
            out.section(FEATURES, |out| out.bytes(&self.features));
            if !self.last_step.is_empty() {
                out.section(LAST_STEP, |out| out.bytes(&self.last_step));
            }
            if !self.chunks.is_untouched() {
                out.section(CHUNKS, |out| self.chunks.write(out));
            }
            if let Some(legend) = Some(self.legend.get()).filter(|legend| !legend.is_empty()) {
                out.section(LEGEND, |out| legend.write(out));
            }
        })
    }

    /// The snapshot in the first format, which every release reads, unless the world uses something that this format
    /// lacks. With a history it is much larger than [`to_bytes`](Self::to_bytes).
    pub fn to_first_format(&self) -> Option<Vec<u8>> {
        (self.features.is_empty() && self.chunks.is_untouched()).then(|| {
            seal(1, |out| {
                self.origin.write(out);
                self.history.write_version_1(out);
                out.bytes(&self.state);
            })
        })
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote, in this release or an earlier one.
    /// [`World::restore`] checks the rest, against the level.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let mut from = Reader(bytes.strip_prefix(MAGIC).ok_or(Error::BadData("this is not a Carom snapshot"))?);
        let version = from.version(FORMAT_VERSION)?;
        let intact = |&(_, sum): &(&[u8], &[u8; 8])| u64::from_le_bytes(*sum) == xxh64(&bytes[..bytes.len() - 8], 0);
        let (content, _) =
            from.0.split_last_chunk().filter(intact).ok_or(Error::BadData("the snapshot is damaged or cut short"))?;
        if version == 1 { Self::read_version_1(Reader(content)) } else { Self::read_sections(Reader(content)) }
    }

    fn read_version_1(mut from: Reader<'_>) -> Result<Self> {
        let (origin, history) = (Origin::read(&mut from)?, History::read_version_1(&mut from)?);
        let (features, chunks, legend) = (Vec::new(), ChunkList::default(), LazyLegend::Read(Legend::default()));
        Ok(Self { origin, history, state: from.0.to_vec(), features, last_step: Vec::new(), chunks, legend })
    }

    fn read_sections(from: Reader<'_>) -> Result<Self> {
        let [Some(origin), Some(state), Some(history), Some(features), chunks, legend, last_step] =
            from.sections([ORIGIN, STATE, HISTORY, FEATURES, CHUNKS, LEGEND, LAST_STEP])?
        else {
            return Err(Error::BadData("the snapshot lacks a section"));
        };
        Ok(Self {
            origin: origin.whole(Origin::read)?,
            state: state.0.to_vec(),
            features: features.0.to_vec(),
            last_step: last_step.map_or(Vec::new(), |from| from.0.to_vec()),
            chunks: chunks.map(|from| from.whole(ChunkList::read)).transpose()?.unwrap_or_default(),
            legend: LazyLegend::Read(legend.map(|from| from.whole(Legend::read)).transpose()?.unwrap_or_default()),
            history: history.whole(History::read)?,
        })
    }
}

/// Puts a header before what `write` writes, and a checksum after it.
fn seal(version: u32, write: impl FnOnce(&mut Vec<u8>)) -> Vec<u8> {
    let mut out = MAGIC.to_vec();
    out.u32(version);
    write(&mut out);
    out.u64(xxh64(&out, 0));
    out
}

impl World {
    /// Saves the world, at any time between steps.
    pub fn save(&self) -> Snapshot {
        let mut state = Vec::with_capacity(72 * self.len() + 16 * self.state.contacts.len() + 64);
        self.state.write(&self.fixed, &mut state);
        let mut features = Vec::new();
        self.state.write_sections(&mut features);
        let mut last_step = Vec::new();
        self.state.bodies.write_last_step(&mut last_step);
        let (level_hash, settings_hash) = (self.fixed.level.hash(), self.settings_hash());
        let origin = Origin { simulation_version: SIMULATION_VERSION, level_hash, settings_hash };
        let (chunks, legend) = (self.state.edits.chunks.list().clone(), LazyLegend::of(&self.fixed.level, &self.state));
        Snapshot { origin, state, features, last_step, chunks, legend, history: self.state.history.clone() }
    }

    /// Goes back to a snapshot. The same commands then give the same results again. Discard the handles that were
    /// issued since it was saved: they will be issued anew.
    ///
    /// # Errors
    /// If it was saved on another level, or with another `up`, `gravity`, `rate`, `substeps` or `unit`.
    /// [`migrate`](Self::migrate) opens those.
    #[doc(alias = "rollback")]
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        if snapshot.origin.level_hash != self.fixed.level.hash() {
            return Err(Error::BadData("the snapshot was saved on another level"));
        }
        if snapshot.origin.settings_hash != self.settings_hash() {
            return Err(Error::BadData("the snapshot was saved with another up, gravity, rate, substeps or unit"));
        }
        self.restore_on_same_level(snapshot)
    }

    /// [`restore`](Self::restore), though the level has been patched or the settings differ: how to open a saved game.
    ///
    /// It keeps the bodies with their handles, and the chunks and edits that still apply. A cell is known by its place
    /// and a kind by its name; a static by its definition, or else by its user data. The next step ends the contacts
    /// that no longer hold and begins the new ones. A body that is now inside a wall stays there, and can move out.
    ///
    /// # Errors
    /// If the snapshot is damaged, or has more bodies than this world may.
    #[doc(alias = "restore_with_migrate")]
    pub fn migrate(&mut self, snapshot: &Snapshot) -> Result<Migration> {
        let mut report = Migration {
            level_changed: snapshot.origin.level_hash != self.fixed.level.hash(),
            settings_changed: snapshot.origin.settings_hash != self.settings_hash(),
            ..Migration::default()
        };
        if report.level_changed {
            let ((mut state, saved), legend) = (self.read_state(snapshot)?, snapshot.legend.get());
            state.edits = legend.carry_over(&saved, &snapshot.chunks, &self.fixed.level, &mut report);
            state.contacts.keep_users(|id| legend.user(id));
            self.replace_state(state);
        } else {
            self.restore_on_same_level(snapshot)?;
        }
        if report.level_changed || report.settings_changed {
            self.stir(Aabb::EVERYWHERE);
        }
        Ok(report)
    }

    fn restore_on_same_level(&mut self, snapshot: &Snapshot) -> Result<()> {
        let (mut state, saved) = self.read_state(snapshot)?;
        state.edits = saved.make(&self.fixed.level)?;
        if !snapshot.chunks.fits(&self.fixed.level) {
            return Err(Error::BadData("the snapshot's chunks do not fit the level"));
        }
        // Most of the chunks are usually here already, with their indexes.
        state.edits.chunks = core::mem::take(&mut self.state.edits.chunks);
        state.edits.chunks.restore(&snapshot.chunks);
        self.replace_state(state);
        Ok(())
    }

    /// All but the level's edits and chunks.
    fn read_state(&self, snapshot: &Snapshot) -> Result<(State, SavedEdits)> {
        let (mut state, saved) = Reader(&snapshot.state).whole(State::read)?;
        state.read_sections(Reader(&snapshot.features))?;
        Reader(&snapshot.last_step).whole(|from| state.bodies.read_last_step(from))?;
        check_count("bodies", state.bodies.len(), self.fixed.settings.max_bodies as usize)?;
        if !snapshot.history.fits(state.bodies.bounds().len()) {
            return Err(Error::BadData("the snapshot's history has a body that never was"));
        }
        state.history = snapshot.history.clone();
        state.history.trim(self.fixed.settings.history);
        Ok((state, saved))
    }

    fn replace_state(&mut self, state: State) {
        self.state = state;
        self.scratch.finder.reset();
    }

    fn settings_hash(&self) -> u64 {
        hash_of(|out| self.fixed.settings.write(out))
    }
}
