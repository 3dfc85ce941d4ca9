//! The commands that add to a running world's level, and take away from it.

use carom_core::{Level, TileGrid};
use carom_levels::{Loader, Rules};
use carom_proto::wire::{Command, Query, Reply, Request};

use super::failure::Failure;
use super::op::{self, CellSize};
use super::queries::only;
use super::script::Script;
use super::setup::grid_of;
use crate::level::show_warnings;

impl Script {
    pub(super) fn add_static(&mut self, op: &op::Static) -> Result<(), Failure> {
        let def = op.to_core()?;
        self.check_unused(&op.id)?;
        let Reply::AddedStatics(added) = self.command(Command::add_statics(&[def]))? else {
            return Err(Failure::unexpected());
        };
        self.names.level.insert_static(op.id.clone(), only(added)?);
        Ok(())
    }

    pub(super) fn remove_static(&mut self, id: &str) -> Result<(), Failure> {
        self.command(Command::RemoveStatic(self.names.statics(id)?))?;
        self.names.level.remove_static(id);
        Ok(())
    }

    pub(super) fn add_chunk(&mut self, op: op::Chunk) -> Result<(), Failure> {
        self.check_unused(&op.id)?;
        let stage = match (op.rows, op.level) {
            (Some(rows), None) if op.rules.is_none() => {
                let size = op.size.or(self.names.lattice.as_ref().map(|it| CellSize::Sides(it.cell_size().into())));
                Level::from(self.chunk_grid(op::Tiles { size, origin: [0.0; 2], rows, kinds: op.kinds })?).into()
            }
            (None, Some(path)) if op.kinds.is_empty() && op.size.is_none() => {
                let unloadable = |error: carom_levels::Error| Failure::bad_command(error.to_string());
                let rules = op.rules.map(Rules::from_path).transpose().map_err(unloadable)?;
                let map = Loader::new().rules(rules).load_path(path).map_err(unloadable)?;
                show_warnings(map.report().warnings());
                carom_room::stage_of(&map)
            }
            _ => {
                return Err(Failure::bad_command(
                    "a chunk has either `rows`, with `kinds` and `size`, or `level`, with `rules`",
                ));
            }
        };
        let Reply::AddedChunk(chunk) = self.command(Command::add_chunk(&stage, op.at))? else {
            return Err(Failure::unexpected());
        };
        self.names.level.insert_chunk(op.id, &chunk, stage);
        self.fetch_lattice()
    }

    /// The characters that the set-up gave to kinds stand for them in a chunk too.
    fn chunk_grid(&self, mut tiles: op::Tiles) -> Result<TileGrid, Failure> {
        for (&symbol, kind) in &self.legend {
            if !tiles.kinds.iter().any(|(&own, its)| own == symbol || its.name == kind.name) {
                tiles.kinds.insert(symbol, kind.clone());
            }
        }
        grid_of(&tiles)
    }

    pub(super) fn remove_chunk(&mut self, id: &str) -> Result<(), Failure> {
        self.command(Command::RemoveChunk(self.names.level.chunk(id)?))?;
        self.names.level.remove_chunk(id);
        Ok(())
    }

    /// Learns the names of the kinds, to which chunks add.
    pub(super) fn fetch_lattice(&mut self) -> Result<(), Failure> {
        if self.door.is_current() {
            let Reply::Lattice(tiles) = self.door.ask(Request::Query(Query::Lattice))? else {
                return Err(Failure::unexpected());
            };
            self.names.lattice = tiles.as_ref().map(TileGrid::try_from).transpose()?;
        }
        Ok(())
    }
}
