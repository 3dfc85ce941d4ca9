//! Adding to a world's level, and taking away from it.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::World;
use crate::error::{Error, Result};
use crate::level::{Chunk, ChunkId, Chunks, Placement};
use crate::math::{Aabb, Vec2};
use crate::{Level, LevelBuilder, StaticDef, StaticId, TileGrid};

impl World {
    /// Adds a level's tiles and statics to this world alone, with the origin of their coordinates `at` an offset.
    ///
    /// Its tiles join the world's grid, whose cells are numbered on in every direction, and its kinds are matched to the
    /// world's by name. Where it overlaps what is there, its cells that are not empty count. Its statics get
    /// [ids](Chunk::static_ids) that no other has.
    ///
    /// # Errors
    /// If its cells are of another size than the world's, or would not lie on them.
    pub fn add_chunk(&mut self, level: impl Into<Level>, at: impl Into<Vec2>) -> Result<ChunkId> {
        self.add_chunk_with_data(level, at, Arc::default())
    }

    /// [`add_chunk`](Self::add_chunk), with bytes of your own that stay with the chunk, in snapshots too.
    pub fn add_chunk_with_data(
        &mut self,
        level: impl Into<Level>,
        at: impl Into<Vec2>,
        data: Arc<[u8]>,
    ) -> Result<ChunkId> {
        let chunk = self.state.edits.chunks.add(&self.fixed.level, level.into(), at.into(), data, false)?;
        self.stir_chunk(&chunk);
        Ok(chunk.id())
    }

    /// Removes a chunk, with the edits that were made to it. The next step ends the contacts with it.
    pub fn remove_chunk(&mut self, id: ChunkId) -> Result<()> {
        let chunk = self.state.edits.chunks.remove(id)?;
        self.stir_chunk(&chunk);
        Ok(())
    }

    /// A chunk that has not been removed.
    pub fn chunk(&self, id: ChunkId) -> Result<&Chunk> {
        self.state.edits.chunks.get(id)
    }

    /// The chunks in the order of adding, with one for each [added static](Self::add_static).
    pub fn chunks(&self) -> impl ExactSizeIterator<Item = &Chunk> + DoubleEndedIterator {
        self.state.edits.chunks.list().chunks.values()
    }

    /// Replaces `found` with the chunks whose tile grids or statics' bounds meet an area, in order.
    pub fn chunks_in(&self, area: Aabb, found: &mut Vec<ChunkId>) {
        found.clear();
        self.state.edits.chunks.visit(&area.finite(), |chunk| found.push(chunk.id()));
        found.sort_unstable();
        found.dedup();
    }

    /// The chunk that has a static, unless that is the level's own.
    pub fn chunk_of_static(&self, id: StaticId) -> Option<&Chunk> {
        self.state.edits.chunks.of_static(id.0)
    }

    /// Adds a static to this world alone.
    pub fn add_static(&mut self, def: StaticDef) -> Result<StaticId> {
        Ok(self.add_static_many(&[def])?[0])
    }

    /// [`add_static`](Self::add_static) for each definition, or for none.
    pub fn add_static_many(&mut self, defs: &[StaticDef]) -> Result<Vec<StaticId>> {
        self.state.edits.chunks.check_room(defs.len())?;
        let alone = |def: &StaticDef| {
            let mut builder = LevelBuilder::new();
            builder.add_static(def.clone())?;
            Ok(builder.build())
        };
        let levels = defs.iter().map(alone).collect::<Result<Vec<_>>>()?;
        let add = |level| {
            let chunk = self.state.edits.chunks.add(&self.fixed.level, level, Vec2::ZERO, Arc::default(), true)?;
            self.stir_chunk(&chunk);
            Ok(StaticId(chunk.static_ids().start))
        };
        levels.into_iter().map(add).collect()
    }

    /// Removes a static from this world alone: one that was added, or one of the level or of a chunk.
    pub fn remove_static(&mut self, id: StaticId) -> Result<()> {
        if let Some(chunk) = self.chunk_of_static(id).filter(|chunk| chunk.is_static()) {
            return self.remove_chunk(chunk.id());
        }
        self.switch_static(id, false)?;
        self.state.edits.chunks.retire(id.0);
        Ok(())
    }

    /// [`remove_static`](Self::remove_static) for each static, or for none.
    pub fn remove_static_many(&mut self, statics: &[StaticId]) -> Result<()> {
        statics.iter().try_for_each(|&id| self.static_is_on(id).map(drop))?;
        let mut sorted = statics.to_vec();
        sorted.sort_unstable();
        if let Some(twice) = sorted.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(Error::NoSuchStatic(twice[0].0));
        }
        statics.iter().try_for_each(|&id| self.remove_static(id))
    }

    /// For a copy of another world: takes up that world's [`lattice`](Self::lattice).
    #[doc(hidden)]
    pub fn adopt_lattice(&mut self, lattice: &TileGrid) -> Result<()> {
        self.state.edits.chunks.adopt_palette(&self.fixed.level, lattice)
    }

    /// For a copy of another world: adds one of that world's chunks, with the same ids and in the same layer.
    #[doc(hidden)]
    pub fn adopt_chunk(&mut self, placement: Placement) -> Result<()> {
        let chunk = self.state.edits.chunks.adopt(placement)?;
        self.stir_chunk(&chunk);
        Ok(())
    }

    /// For a copy of another world: goes back to having had no chunks.
    #[doc(hidden)]
    pub fn forget_chunks(&mut self) {
        self.state.edits.chunks = Chunks::default();
        self.stir(Aabb::EVERYWHERE);
    }

    fn stir_chunk(&mut self, chunk: &Chunk) {
        let statics = chunk.level().static_bounds().map(|bounds| chunk.place(&bounds));
        let tiles = chunk.cells().zip(self.lattice()).map(|(cells, lattice)| lattice.area_of(cells));
        statics.into_iter().chain(tiles).for_each(|area| self.stir(area));
    }
}
