//! A level with its names, as servers hold it and clients download it.

use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use carom_core::{Chunk, Level};
use sha2::{Digest, Sha256};

use crate::wire::{Description, Labels, LevelHash, LevelPackage, LevelSource, PlainLevel, ServerMessage};
use crate::{Code, Fault, frame};

/// Tells labels from a game's own bytes in a chunk's data.
const LABELS_TAG: &[u8] = b"CAROMLB1";

/// A level and its labels. Clones share it, and so share the work of encoding it.
#[derive(Clone, Debug, Default)]
pub struct Stage(Arc<Shared>);

#[derive(Debug, Default)]
struct Shared {
    level: Level,
    labels: Labels,
    hash: OnceLock<LevelHash>,
    level_message: OnceLock<Bytes>,
    description_message: OnceLock<Bytes>,
    /// As a package, and in plain types.
    chunk_messages: [OnceLock<Bytes>; 2],
    chunk_data: OnceLock<Arc<[u8]>>,
}

impl Stage {
    /// Joins a level to its labels.
    pub fn new(level: Level, labels: Labels) -> Self {
        Self(Arc::new(Shared { level, labels, ..Shared::default() }))
    }

    /// Reads a package.
    ///
    /// # Errors
    /// If the core cannot read the level in it.
    pub fn from_package(package: LevelPackage) -> Result<Self, Fault> {
        let level = Level::from_bytes(&package.geometry)?;
        let hash = hash_of(&frame::encode(&package)).into();
        Ok(Self(Arc::new(Shared { level, labels: package.labels, hash, ..Shared::default() })))
    }

    /// A chunk's level, with the labels that it has if a room or the C API added it.
    pub fn of_chunk(chunk: &Chunk) -> Self {
        let labels = chunk.data().strip_prefix(LABELS_TAG).and_then(|labels| frame::decode(labels).ok());
        Self::new(chunk.level().clone(), labels.unwrap_or_default())
    }

    /// The labels as a chunk's [data](Chunk::data), in which they go into snapshots with it.
    #[doc(hidden)]
    pub fn chunk_data(&self) -> Arc<[u8]> {
        let encode = || [LABELS_TAG, &frame::encode(self.labels())].concat().into();
        self.0
            .chunk_data
            .get_or_init(|| if *self.labels() == Labels::default() { Arc::default() } else { encode() })
            .clone()
    }

    /// The tiles and statics.
    pub fn level(&self) -> &Level {
        &self.0.level
    }

    /// The markers, and the labels of the statics.
    pub fn labels(&self) -> &Labels {
        &self.0.labels
    }

    /// The level as it is downloaded.
    pub fn to_package(&self) -> LevelPackage {
        LevelPackage { geometry: self.level().to_bytes().into(), labels: self.labels().clone() }
    }

    /// The level in plain types.
    pub fn describe(&self) -> Description {
        Description {
            level: PlainLevel::from(self.level()),
            labels: self.labels().clone(),
            bounds: self.level().bounds().map(Into::into),
            static_grid: self.level().static_grid().into(),
        }
    }

    /// The hash by which a client knows whether it has this level.
    pub fn hash(&self) -> LevelHash {
        // One byte of the message is its tag, and the rest is the package.
        *self.0.hash.get_or_init(|| hash_of(&self.level_message()[frame::HEADER + 1..]))
    }

    /// A framed [`ServerMessage::Level`], made once however many clients ask.
    #[doc(hidden)]
    pub fn level_message(&self) -> Bytes {
        self.0.level_message.get_or_init(|| frame::framed(&ServerMessage::Level(self.to_package()))).clone()
    }

    /// A framed [`ServerMessage::Description`], made once however many clients ask.
    #[doc(hidden)]
    pub fn description_message(&self) -> Bytes {
        self.0.description_message.get_or_init(|| frame::framed(&ServerMessage::Description(self.describe()))).clone()
    }

    /// A framed [`ServerMessage::ChunkLevel`] or [`ServerMessage::ChunkDescription`], made once however many need it.
    #[doc(hidden)]
    pub fn chunk_message(&self, is_plain: bool) -> Bytes {
        let message = || match is_plain {
            true => ServerMessage::ChunkDescription(self.hash(), self.describe()),
            false => ServerMessage::ChunkLevel(self.hash(), self.to_package()),
        };
        self.0.chunk_messages[usize::from(is_plain)].get_or_init(|| frame::framed(&message())).clone()
    }
}

impl From<Level> for Stage {
    fn from(level: Level) -> Self {
        Self::new(level, Labels::default())
    }
}

impl TryFrom<LevelSource> for Stage {
    type Error = Fault;

    fn try_from(source: LevelSource) -> Result<Self, Fault> {
        match source {
            LevelSource::Package(package) => Self::from_package(package),
            LevelSource::Plain(level) => Ok(Level::try_from(level)?.into()),
            LevelSource::Named(_) => Err(Fault::new(Code::BadCommand, "only a server knows levels by name")),
        }
    }
}

fn hash_of(package: &[u8]) -> LevelHash {
    Sha256::digest(package).into()
}
