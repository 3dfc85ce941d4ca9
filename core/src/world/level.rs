//! A world's level, and the edits to its tiles and statics.

use super::World;
use crate::error::Result;
use crate::level::{ChunkId, Tiles};
use crate::math::Aabb;
use crate::{Chunk, Level, StaticDef, StaticId, TileGrid, TileKind};

impl World {
    /// The level, without this world's edits and chunks.
    pub fn level(&self) -> &Level {
        &self.fixed.level
    }

    /// The rectangle around the level and the chunks, if they have any tiles or statics.
    pub fn bounds(&self) -> Option<Aabb> {
        self.chunks().filter_map(Chunk::bounds).chain(self.level().bounds()).reduce(|all, part| all.union(&part))
    }

    /// A grid with no cells that has the world's origin, cell size and kinds, unless the world has never had tiles.
    ///
    /// Ask it for [`cell_at`](TileGrid::cell_at) and [`kind_named`](TileGrid::kind_named). Its kinds are the level's,
    /// and then those that chunks have brought, which keep their numbers when the chunks go.
    pub fn lattice(&self) -> Option<&TileGrid> {
        self.state.edits.chunks.palette().or_else(|| self.level().palette().map(|palette| &**palette))
    }

    /// The kind in a cell. Outside the grid and the chunks it is empty.
    #[inline]
    pub fn tile(&self, cell: [i32; 2]) -> u8 {
        self.scene().tiles.map_or(TileKind::EMPTY, |tiles| tiles.get(cell))
    }

    /// Puts a kind in a cell of the level or of a chunk, in this world alone.
    pub fn set_tile(&mut self, cell: [i32; 2], kind: u8) -> Result<()> {
        let owner = self.state.edits.check_tile(&self.fixed.level, cell, kind)?;
        self.set_tile_of(owner, cell, kind)
    }

    /// What an edit of a cell belongs to, and is removed with: the chunk whose tile is there, or else the level, or else
    /// the first chunk that covers it.
    pub fn tile_owner(&self, cell: [i32; 2]) -> Option<ChunkId> {
        self.state.edits.chunks.owner(&self.fixed.level, cell)
    }

    /// [`set_tile`](Self::set_tile) in one chunk or in [the level](ChunkId::LEVEL), even where another lies over it.
    pub fn set_tile_of(&mut self, owner: ChunkId, cell: [i32; 2], kind: u8) -> Result<()> {
        self.state.edits.set_tile(&self.fixed.level, owner, cell, kind)?;
        self.stir(self.scene().tiles.map_or(Aabb::EMPTY, |tiles| tiles.grid.area_of([cell; 2])));
        Ok(())
    }

    /// Each cell of the level's own grid that differs from it, with its kind: row by row, and then those whose kind a
    /// chunk brought.
    pub fn tile_edits(&self) -> impl Iterator<Item = ([i32; 2], u8)> {
        let own = self.level().tiles().map(|grid| Tiles::of_grid(grid, &self.state.edits.tiles));
        own.into_iter().flat_map(Tiles::changes).chain(self.state.edits.chunks.edits_of(ChunkId::LEVEL))
    }

    /// Each cell that differs from a chunk's, with its kind.
    pub fn tile_edits_of(&self, chunk: &Chunk) -> impl Iterator<Item = ([i32; 2], u8)> + use<'_> {
        self.state.edits.chunks.edits_of(chunk.id())
    }

    /// The definition of a static of the level or of a chunk, where it is in the world.
    pub fn static_def(&self, id: StaticId) -> Result<StaticDef> {
        self.state.edits.static_def(&self.fixed.level, id.0)
    }

    /// Switches a static off or on again, in this world alone. Nothing meets one that is off.
    pub fn switch_static(&mut self, id: StaticId, on: bool) -> Result<()> {
        let area = self.state.edits.switch(&self.fixed.level, id.0, on)?;
        self.stir(area);
        Ok(())
    }

    /// Whether a static is on.
    pub fn static_is_on(&self, id: StaticId) -> Result<bool> {
        self.state.edits.is_on(&self.fixed.level, id.0)
    }

    /// The level's own statics that are switched off or removed, in order.
    pub fn statics_off(&self) -> impl Iterator<Item = StaticId> {
        self.state.edits.switches.off().map(StaticId)
    }

    /// A chunk's statics that are switched off or removed, in order.
    pub fn statics_off_of(&self, chunk: &Chunk) -> impl Iterator<Item = StaticId> + use<'_> {
        self.state.edits.chunks.list().off.range(chunk.static_ids()).map(|&id| StaticId(id))
    }

    /// Has the next step look again at the bodies in an area.
    pub(super) fn stir(&mut self, area: Aabb) {
        self.state.edited = self.state.edited.union(&area);
    }
}
