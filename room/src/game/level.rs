//! A room's level as it changes: what viewers must be told of, and the move to another map.

use std::collections::BTreeMap;

use carom_core::{Chunk, ChunkId, StaticId, Vec2, World};
use carom_proto::wire::{Command, Marker, Migration, Reply, Switch, TileEdit};
use carom_proto::{Fault, Stage};

use super::Game;
use crate::{Simulation, Stopwatch};

/// The edits and switches that viewers have yet to be told of.
#[derive(Default)]
pub(super) struct LevelChanges {
    tiles: BTreeMap<(ChunkId, [i32; 2]), u8>,
    statics: BTreeMap<u32, bool>,
}

impl LevelChanges {
    pub fn note_edit(&mut self, world: &World, TileEdit { cell, kind }: TileEdit) {
        self.tiles.extend(world.tile_owner(cell).map(|owner| ((owner, cell), kind)));
    }

    pub fn note_switch(&mut self, switch: Switch) {
        self.statics.insert(switch.id, switch.on);
    }
}

/// Each chunk's level with its labels, kept so that it is encoded and hashed once however many are sent it.
#[derive(Default)]
pub(super) struct ChunkStages {
    /// An added static is too small to be worth keeping.
    stages: BTreeMap<ChunkId, (Chunk, Stage)>,
    /// Changes whenever the chunks may have.
    revision: u64,
}

impl ChunkStages {
    pub fn note_added(&mut self, world: &World) {
        self.revision += 1;
        if let Some(chunk) = world.chunks().next_back().filter(|chunk| !chunk.is_static()) {
            self.stages.insert(chunk.id(), (chunk.clone(), Stage::of_chunk(chunk)));
        }
    }

    pub fn note_removed(&mut self, id: Option<ChunkId>) {
        self.revision += 1;
        id.map(|id| self.stages.remove(&id));
    }

    /// After a restore.
    pub fn refill(&mut self, world: &World) {
        self.revision += 1;
        self.stages.retain(|&id, (known, _)| world.chunk(id).is_ok_and(|chunk| chunk.is(known)));
        for chunk in world.chunks().filter(|chunk| !chunk.is_static()) {
            self.stages.entry(chunk.id()).or_insert_with(|| (chunk.clone(), Stage::of_chunk(chunk)));
        }
    }
}

impl Game {
    pub fn stage_of(&self, chunk: &Chunk) -> Stage {
        self.chunk_stages.stages.get(&chunk.id()).map_or_else(|| Stage::of_chunk(chunk), |(_, stage)| stage.clone())
    }

    pub fn chunk_revision(&self) -> u64 {
        self.chunk_stages.revision
    }

    /// The markers of the level and of its chunks, each with where it is in the world.
    pub fn markers(&self) -> impl Iterator<Item = (&Marker, Vec2)> {
        let chunks = self.chunk_stages.stages.values().map(|(chunk, stage)| (stage, chunk.at()));
        let stages = std::iter::once((&self.stage, Vec2::ZERO)).chain(chunks);
        stages.flat_map(|(stage, at)| stage.labels().markers.iter().map(move |it| (it, at + it.at.into())))
    }

    pub fn forget_level_changes(&mut self) {
        self.changes = LevelChanges::default();
    }

    /// The changes to the level's own tiles and statics since they were last forgotten, or every way in which those
    /// now differ from how they began.
    pub fn level_changes(&self, all: bool) -> (Vec<TileEdit>, Vec<Switch>) {
        if all {
            let off = self.world().statics_off().map(|StaticId(id)| Switch { id, on: false });
            return (self.world().tile_edits().map(|(cell, kind)| TileEdit { cell, kind }).collect(), off.collect());
        }
        let tiles = self.edits().take_while(|&(owner, _)| owner == ChunkId::LEVEL).map(|(_, edit)| edit);
        let own_statics = self.stage.level().statics().len() as u32;
        (tiles.collect(), self.switches().take_while(|switch| switch.id < own_statics).collect())
    }

    /// The edits since changes were last forgotten, each with what it belongs to. The level's own come first.
    pub fn edits(&self) -> impl Iterator<Item = (ChunkId, TileEdit)> {
        self.changes.tiles.iter().map(|(&(owner, cell), &kind)| (owner, TileEdit { cell, kind }))
    }

    /// The switches since then, in order.
    pub fn switches(&self) -> impl Iterator<Item = Switch> {
        self.changes.statics.iter().map(|(&id, &on)| Switch { id, on })
    }

    /// Moves the world, and what it has saved, to another level. Owners keep their bodies.
    pub fn change_level(&mut self, stage: Stage, stopwatch: Stopwatch) -> Result<Migration, Fault> {
        let migrate = |snapshot: &carom_core::Snapshot| Command::Migrate(snapshot.to_bytes().into());
        let mut commands =
            Vec::from_iter(self.simulation.saved().into_iter().flat_map(|it| [migrate(it), Command::Save]));
        commands.push(migrate(&self.world().save()));
        let mut simulation = Simulation::new(stage.level().clone(), &self.settings)?.timed(stopwatch);
        let mut replies = commands.iter().map(|command| simulation.apply(command)).collect::<Result<Vec<_>, _>>()?;
        let Some(Reply::Migrated(report)) = replies.pop() else { unreachable!("the last command is a migration") };

        self.recording.world(self.settings, &stage);
        commands.iter().for_each(|command| self.recording.command(command));
        (self.stage, self.simulation) = (stage, simulation);
        self.rewind(self.owners.clone());
        Ok(report)
    }
}
