//! The chunks that the server has sent on one connection.

use std::collections::{BTreeMap, BTreeSet};

use carom_core::{ChunkId, StaticId, World};

use super::Event;
use crate::wire::{ChunkNews, LevelHash};
use crate::{Code, Fault, Stage};

#[derive(Debug, Default)]
pub(super) struct ChunkStore {
    /// The server says which to keep, and so knows which it need not send again.
    levels: BTreeMap<LevelHash, Stage>,
    /// The chunks that the game has been told of.
    told: BTreeSet<(u32, LevelHash)>,
}

impl ChunkStore {
    /// Takes up a new connection, whose server knows of nothing that was sent before.
    pub fn restart(&mut self) {
        self.levels.clear();
    }

    pub fn keep(&mut self, hash: LevelHash, stage: Stage) {
        self.levels.insert(hash, stage);
    }

    fn level(&self, hash: &LevelHash) -> Result<&Stage, Fault> {
        self.levels.get(hash).ok_or_else(|| Fault::new(Code::Malformed, "a chunk's level was never sent"))
    }

    /// Makes the changes in the mirror's world.
    pub fn apply(&self, news: &ChunkNews, world: &mut World) -> Result<(), Fault> {
        if news.resync {
            world.forget_chunks();
        }
        if let Some(hash) = &news.lattice {
            let lattice = self.level(hash)?.level().tiles();
            world.adopt_lattice(lattice.ok_or_else(|| Fault::new(Code::Malformed, "a lattice has no grid"))?)?;
        }
        news.gone.iter().try_for_each(|&id| world.remove_chunk(ChunkId(id)))?;
        for (chunk, hash) in &news.appeared {
            world.adopt_chunk(chunk.placement(self.level(hash)?))?;
        }
        news.tiles.iter().try_for_each(|&(owner, edit)| world.set_tile_of(ChunkId(owner), edit.cell, edit.kind))?;
        Ok(news.statics.iter().try_for_each(|switch| world.switch_static(StaticId(switch.id), switch.on))?)
    }

    /// Is done with some news, and gives what of it the game should hear. A resync repeats chunks that it knows.
    pub fn finish(&mut self, news: &ChunkNews) -> Option<Event> {
        news.forgotten.iter().for_each(|hash| drop(self.levels.remove(hash)));
        let listed: BTreeSet<_> = news.appeared.iter().map(|(chunk, hash)| (chunk.id, *hash)).collect();
        let mut gone = Vec::new();
        if news.resync {
            gone.extend(self.told.extract_if(.., |told| !listed.contains(told)));
        }
        for &id in &news.gone {
            gone.extend(self.told.extract_if((id, [0; 32])..=(id, [u8::MAX; 32]), |_| true));
        }
        let gone: Vec<_> = gone.into_iter().map(|(id, _)| ChunkId(id)).collect();
        let appeared: Vec<_> =
            listed.into_iter().filter(|&new| self.told.insert(new)).map(|(id, _)| ChunkId(id)).collect();
        (gone.len() + appeared.len() > 0).then_some(Event::Chunks { gone, appeared })
    }
}
