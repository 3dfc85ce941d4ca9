//! Chunks and migrations.

use carom_core as core;

use crate::{Stage, wire};

impl From<&core::Chunk> for wire::Chunk {
    fn from(chunk: &core::Chunk) -> Self {
        Self {
            id: chunk.id().0,
            at: chunk.at().into(),
            first_cell: chunk.first_cell(),
            first_static: chunk.static_ids().start,
            kinds: chunk.placement().kinds.clone().into(),
            is_static: chunk.is_static(),
        }
    }
}

impl wire::Chunk {
    pub(crate) fn placement(&self, stage: &Stage) -> core::Placement {
        core::Placement {
            id: core::ChunkId(self.id),
            level: stage.level().clone(),
            at: self.at.into(),
            data: stage.chunk_data(),
            first_static: self.first_static,
            kinds: self.kinds.to_vec(),
            is_static: self.is_static,
        }
    }
}

impl From<core::Migration> for wire::Migration {
    fn from(report: core::Migration) -> Self {
        Self {
            level_changed: report.level_changed,
            settings_changed: report.settings_changed,
            dropped_tiles: report.dropped_tiles,
            dropped_statics: report.dropped_statics.iter().map(|id| id.0).collect(),
            dropped_chunks: report.dropped_chunks.iter().map(|id| id.0).collect(),
        }
    }
}
