//! All that one world has changed of its level.

use super::{ChunkId, Chunks, EditKey, Level, StaticDef, Switches, TileEdits, Tiles};
use crate::error::{Error, Result};
use crate::math::Aabb;

#[derive(Debug, Default)]
pub(crate) struct LevelEdits {
    /// Of the level's own grid.
    pub tiles: TileEdits,
    /// Of the level's own statics.
    pub switches: Switches,
    pub chunks: Chunks,
}

impl LevelEdits {
    #[inline]
    pub fn tiles<'a>(&'a self, level: &'a Level) -> Option<Tiles<'a>> {
        let palette = self.chunks.palette().or(level.tiles())?;
        Some(Tiles { grid: level.tiles().unwrap_or(palette), edits: &self.tiles, palette, pages: self.chunks.pages() })
    }

    /// Whose cell an edit would change.
    pub fn check_tile(&self, level: &Level, cell: [i32; 2], kind: u8) -> Result<ChunkId> {
        let owner = self.chunks.owner(level, cell).ok_or(Error::NoSuchCell(cell))?;
        self.check_kind(level, kind).map(|()| owner)
    }

    fn check_kind(&self, level: &Level, kind: u8) -> Result<()> {
        let count = self.tiles(level).map_or(0, |tiles| tiles.palette.kinds().len());
        if usize::from(kind) < count { Ok(()) } else { Err(Error::NoSuchKind(kind)) }
    }

    /// Edits the level or one chunk, whatever lies over it.
    pub fn set_tile(&mut self, level: &Level, owner: ChunkId, cell: [i32; 2], kind: u8) -> Result<()> {
        self.check_kind(level, kind)?;
        let is_kept_with_chunks = if owner == ChunkId::LEVEL {
            let grid = level.tiles().ok_or(Error::NoSuchCell(cell))?;
            // The grid's cells have no room for a kind that a chunk brought.
            let is_foreign = usize::from(kind) >= grid.kinds().len();
            self.tiles.set(grid, cell, if is_foreign { grid.get(cell) } else { kind })?;
            is_foreign
        } else {
            kind != self.chunks.unedited(owner, cell)?
        };
        self.chunks.edit(EditKey::new(owner, cell), is_kept_with_chunks.then_some(kind));
        Ok(())
    }

    /// The definition of a static that has not been removed, in the world's coordinates.
    pub fn static_def(&self, level: &Level, id: u32) -> Result<StaticDef> {
        self.check_static(level, id)?;
        let Some(chunk) = self.chunks.of_static(id) else { return Ok(level.statics()[id as usize].clone()) };
        let mut def = chunk.static_def(id).clone();
        def.pose.at += chunk.at();
        Ok(def)
    }

    fn check_static(&self, level: &Level, id: u32) -> Result<()> {
        let is_known = (id as usize) < level.statics().len() || self.chunks.of_static(id).is_some();
        if is_known && !self.chunks.list().removed.contains(&id) { Ok(()) } else { Err(Error::NoSuchStatic(id)) }
    }

    pub fn is_on(&self, level: &Level, id: u32) -> Result<bool> {
        self.check_static(level, id)?;
        Ok(self.switches.is_on(id) && !self.chunks.list().off.contains(&id))
    }

    /// Gives the area that changed.
    pub fn switch(&mut self, level: &Level, id: u32, on: bool) -> Result<Aabb> {
        if self.is_on(level, id)? == on {
            return Ok(Aabb::EMPTY);
        }
        let Some(chunk) = self.chunks.of_static(id) else {
            self.switches.set(id, on);
            let def = &level.statics()[id as usize];
            return Ok(def.shape.bounds(def.pose));
        };
        let def = chunk.static_def(id);
        let area = chunk.place(&def.shape.bounds(def.pose));
        self.chunks.switch(id, on);
        Ok(area)
    }

    pub fn memory(&self) -> usize {
        self.tiles.memory() + self.switches.memory() + self.chunks.memory()
    }
}
