//! A level that changes: statics and chunks that come and go, and saves that outlast a patch.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use carom_core::{Chunk, ChunkId, Snapshot, StaticId};
use carom_proto::Stage;
use carom_proto::wire::{self, Reply};

use super::{Command, carom_world, change, look};
use crate::boundary::{Definition, Outcome, array, carom_status, give_box, need, refuse, text};
use crate::buffer::{carom_buffer, carom_bytes};
use crate::level::{carom_level, carom_static_def};
use crate::records::{Plain, carom_cell, carom_vec2};

/// A level that lies at an offset in a world.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct carom_chunk {
    /// Counts up from 1.
    pub id: u32,
    /// The world's id for its level's static 0. The rest count up from that.
    pub first_static: u32,
    pub static_count: u32,
    /// 1 if it stands for one static from `carom_world_add_static`, and otherwise 0.
    pub is_static: u32,
    /// Where the origin of its level's coordinates is.
    pub at: carom_vec2,
    /// The world's cell in which its level's cell (0, 0) lies. Zero if it has no tiles.
    pub first_cell: carom_cell,
}

impl carom_chunk {
    fn new(chunk: &wire::Chunk, static_count: usize) -> Self {
        let ([x, y], [column, row]) = (chunk.at, chunk.first_cell.unwrap_or_default());
        Self {
            id: chunk.id,
            first_static: chunk.first_static,
            static_count: static_count as u32,
            is_static: chunk.is_static.into(),
            at: carom_vec2 { x, y },
            first_cell: carom_cell { column, row },
        }
    }

    fn of(chunk: &Chunk) -> Self {
        Self::new(&chunk.into(), chunk.level().statics().len())
    }
}

/// Chunks in a buffer.
#[repr(C)]
pub struct carom_chunks {
    pub items: *const carom_chunk,
    pub count: usize,
}

/// What `carom_world_migrate` could not keep, in a buffer, by the numbers that it had when it was saved.
#[repr(C)]
pub struct carom_migration {
    /// The edited cells that are no longer in a grid, or whose kind is no more.
    pub dropped_tiles: *const carom_cell,
    pub dropped_tile_count: usize,
    /// The statics that were off or removed, and that the level no longer has.
    pub dropped_statics: *const u32,
    pub dropped_static_count: usize,
    /// The chunks that no longer fit the tile grid.
    pub dropped_chunks: *const u32,
    pub dropped_chunk_count: usize,
    /// Each is 1 or 0.
    pub level_changed: u32,
    pub settings_changed: u32,
}

fn unexpected<T>() -> Outcome<T> {
    refuse!(CAROM_DISCONNECTED, "the server's answer is not of the sort that was asked for")
}

/// Adds a static to this world alone. Online, this waits for the server, and only a backend may.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_add_static(
    world: Option<&mut carom_world>,
    def: *const carom_static_def,
    id: Option<&mut MaybeUninit<u32>>,
) -> carom_status {
    change(world, |world| {
        // SAFETY: the header asks for valid definitions.
        let (def, id) = (unsafe { carom_static_def::read(def)?.to_core() }?, need("id", id)?);
        id.write(match world.engine.here() {
            Some(world) => world.add_static(def)?.0,
            None => match world.engine.answer(Command::add_statics(&[def]))? {
                Reply::AddedStatics(added) if added.len() == 1 => added[0],
                _ => unexpected()?,
            },
        });
        Ok(())
    })
}

/// Removes a static from this world alone: one that was added, or one of the level or of a chunk.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_remove_static(world: Option<&mut carom_world>, id: u32) -> carom_status {
    let command = || Command::RemoveStatic(vec![id]);
    change(world, |world| world.engine.apply_directly(|world| world.remove_static(StaticId(id)), command))
}

/// Adds a level's tiles, statics and names to this world alone, with the origin of their coordinates `at` an offset.
///
/// Its tiles join the world's grid, so its cells must be of the same size and lie on the world's. Its kinds are matched
/// by name. Where it overlaps what is there, its cells that are not empty count. The level may be freed afterwards.
/// Online, this waits for the server, and only a backend may.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_add_chunk(
    world: Option<&mut carom_world>,
    level: Option<&carom_level>,
    at: carom_vec2,
    chunk: Option<&mut MaybeUninit<carom_chunk>>,
) -> carom_status {
    change(world, |world| {
        let (stage, chunk) = (need("level", level)?.stage(), need("chunk", chunk)?);
        chunk.write(match world.engine.here() {
            Some(world) => {
                let id = world.add_chunk_with_data(stage.level().clone(), at.core(), stage.chunk_data())?;
                carom_chunk::of(world.chunk(id)?)
            }
            None => match world.engine.answer(Command::add_chunk(stage, at.core()))? {
                Reply::AddedChunk(added) => carom_chunk::new(&added, stage.level().statics().len()),
                _ => unexpected()?,
            },
        });
        Ok(())
    })
}

/// Removes a chunk, with the edits that were made to it. The next step ends the contacts with it.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_remove_chunk(world: Option<&mut carom_world>, id: u32) -> carom_status {
    let command = || Command::RemoveChunk(id);
    change(world, |world| world.engine.apply_directly(|world| world.remove_chunk(ChunkId(id)), command))
}

/// The chunks and added statics, in the order of adding. A player in a live room has those that are near it.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_chunks(
    world: Option<&carom_world>,
    buffer: Option<&mut carom_buffer>,
    chunks: Option<&mut MaybeUninit<carom_chunks>>,
) -> carom_status {
    look(world, |view| {
        let (found, chunks) = (&mut need("buffer", buffer)?.chunks, need("chunks", chunks)?);
        found.clear();
        found.extend(view.world.chunks().map(carom_chunk::of));
        chunks.write(carom_chunks { items: found.as_ptr(), count: found.len() });
        Ok(())
    })
}

/// A chunk's level, with its markers and labels in its own coordinates. Free it with `carom_level_free`.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_get_chunk_level(
    world: Option<&carom_world>,
    id: u32,
    level: Option<&mut MaybeUninit<*mut carom_level>>,
) -> carom_status {
    look(world, |view| {
        give_box("level", level, || Ok(carom_level::of_stage(&Stage::of_chunk(view.world.chunk(ChunkId(id))?))))
    })
}

/// The world's number for the first tile kind with this name. Its kinds are the level's, and then those that chunks have
/// brought.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_find_kind(
    world: Option<&carom_world>,
    name: *const c_char,
    kind: Option<&mut MaybeUninit<u8>>,
) -> carom_status {
    look(world, |view| {
        // SAFETY: the header asks for valid strings.
        let name = unsafe { text("name", name) }?;
        let Some(found) = view.world.lattice().and_then(|lattice| lattice.kind_named(name)) else {
            return refuse!(CAROM_OUT_OF_RANGE, "the world has no tile kind {name:?}");
        };
        need("kind", kind)?.write(found);
        Ok(())
    })
}

/// Like `carom_world_restore`, though the level has been patched or the settings differ: how to open a saved game.
///
/// It keeps the bodies with their handles, and the chunks and edits that still apply. The next step settles the contacts.
/// Online, this waits for the server, and only a backend may.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_migrate(
    world: Option<&mut carom_world>,
    saved: carom_bytes,
    buffer: Option<&mut carom_buffer>,
    migration: Option<&mut MaybeUninit<carom_migration>>,
) -> carom_status {
    change(world, |world| {
        let (kept, migration) = (&mut need("buffer", buffer)?.migration, need("migration", migration)?);
        // SAFETY: the header asks for valid arrays.
        let saved = unsafe { array("saved", saved.data, saved.size) }?;
        *kept = match world.engine.here() {
            Some(world) => world.migrate(&Snapshot::from_bytes(saved)?)?.into(),
            None => match world.engine.answer(Command::Migrate(saved.to_vec().into()))? {
                Reply::Migrated(report) => report,
                _ => unexpected()?,
            },
        };
        migration.write(carom_migration {
            dropped_tiles: kept.dropped_tiles.as_ptr().cast(),
            dropped_tile_count: kept.dropped_tiles.len(),
            dropped_statics: kept.dropped_statics.as_ptr(),
            dropped_static_count: kept.dropped_statics.len(),
            dropped_chunks: kept.dropped_chunks.as_ptr(),
            dropped_chunk_count: kept.dropped_chunks.len(),
            level_changed: kept.level_changed.into(),
            settings_changed: kept.settings_changed.into(),
        });
        Ok(())
    })
}
