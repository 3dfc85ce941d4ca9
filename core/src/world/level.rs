//! What a world may change of its level.

use super::World;
use crate::error::{Error, Result};
use crate::level::Tiles;
use crate::math::Aabb;
use crate::{Level, StaticId, TileKind};

impl World {
    /// The level, without this world's edits.
    pub fn level(&self) -> &Level {
        &self.fixed.level
    }

    /// The kind in a cell. Outside the grid it is empty.
    #[inline]
    pub fn tile(&self, cell: [i32; 2]) -> u8 {
        self.scene().tiles.map_or(TileKind::EMPTY, |tiles| tiles.get(cell))
    }

    /// Puts a kind in a cell, in this world alone.
    pub fn set_tile(&mut self, cell: [i32; 2], kind: u8) -> Result<()> {
        let grid = self.fixed.level.tiles().ok_or(Error::NoSuchCell(cell))?;
        self.state.edits.set(grid, cell, kind)?;
        let area = Aabb::rounded(grid.corner_of(cell), grid.corner_of(cell.map(|along| along + 1)));
        self.state.edited = self.state.edited.union(&area);
        Ok(())
    }

    /// Each cell that differs from the level, with its kind, row by row.
    pub fn tile_edits(&self) -> impl Iterator<Item = ([i32; 2], u8)> {
        self.scene().tiles.into_iter().flat_map(Tiles::changes)
    }

    /// Switches a static off or on again, in this world alone. Nothing meets one that is off.
    pub fn switch_static(&mut self, id: StaticId, on: bool) -> Result<()> {
        if self.static_is_on(id)? != on {
            let def = &self.fixed.level.statics()[id.0 as usize];
            self.state.edited = self.state.edited.union(&def.shape.bounds(def.pose));
            self.state.switches.set(id.0, on);
        }
        Ok(())
    }

    /// Whether a static is on.
    pub fn static_is_on(&self, id: StaticId) -> Result<bool> {
        self.fixed.level.statics().get(id.0 as usize).ok_or(Error::NoSuchStatic(id.0))?;
        Ok(self.state.switches.is_on(id.0))
    }

    /// The statics that are switched off, in order.
    pub fn statics_off(&self) -> impl Iterator<Item = StaticId> {
        self.state.switches.off().map(StaticId)
    }
}
