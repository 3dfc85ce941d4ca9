//! Reading, drawing, saving and restoring a world as a whole.

use std::mem::MaybeUninit;

use carom_core::{Memory, Snapshot, StaticId, World};

use super::{Command, carom_world, change, look, read};
use crate::boundary::{array, array_mut, carom_status, need};
use crate::buffer::{carom_buffer, carom_bytes, give_bytes};
use crate::records::{Plain, Twin, carom_cell, carom_drawn_circle, carom_drawn_line, carom_rect, carom_vec2};

/// The size of a world. In a live room it is that of this client's copy.
#[repr(C)]
pub struct carom_world_info {
    /// The last step.
    pub tick: u64,
    pub body_count: u64,
    /// The level, which other worlds may share.
    pub level_bytes: u64,
    /// Bodies, waiting moves and tile edits.
    pub body_bytes: u64,
    /// Contacts and result arrays.
    pub contact_bytes: u64,
    pub history_bytes: u64,
    /// Indexes, and memory kept from step to step.
    pub scratch_bytes: u64,
}

/// The outlines of a part of a world, in a buffer. A capsule is two circles and two lines.
#[repr(C)]
pub struct carom_drawing {
    pub lines: *const carom_drawn_line,
    pub line_count: usize,
    pub circles: *const carom_drawn_circle,
    pub circle_count: usize,
}

/// The kind in a cell, with this world's edits. Outside the grid it is empty.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_get_tile(
    world: Option<&carom_world>,
    cell: carom_cell,
    kind: Option<&mut MaybeUninit<u8>>,
) -> carom_status {
    look(world, |view| {
        need("kind", kind)?.write(view.world.tile(cell.core()));
        Ok(())
    })
}

/// Writes to `kinds` the kind of the cell that holds each point. A point that is not finite is outside the grid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_tiles_at(
    world: Option<&carom_world>,
    points: *const carom_vec2,
    count: usize,
    kinds: *mut u8,
) -> carom_status {
    look(world, |view| {
        // SAFETY: the header asks for valid arrays.
        let (points, kinds) = unsafe { (array("points", points, count)?, array_mut("kinds", kinds, count)?) };
        kinds.fill(MaybeUninit::new(0));
        // SAFETY: it has just been filled.
        Ok(view.world.tiles_at(Plain::cores(points), unsafe { kinds.assume_init_mut() })?)
    })
}

/// Whether a static is on.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_static_is_on(
    world: Option<&carom_world>,
    id: u32,
    on: Option<&mut MaybeUninit<bool>>,
) -> carom_status {
    look(world, |view| {
        need("on", on)?.write(view.world.static_is_on(StaticId(id))?);
        Ok(())
    })
}

/// The tick, the number of bodies, and the memory in use.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_get_info(
    world: Option<&carom_world>,
    info: Option<&mut MaybeUninit<carom_world_info>>,
) -> carom_status {
    look(world, |view| {
        let Memory { level, bodies, contacts, history, scratch, .. } = view.world.memory();
        need("info", info)?.write(carom_world_info {
            tick: view.mirror.map_or(view.world.tick(), |mirror| mirror.tick()),
            body_count: view.world.len() as u64,
            level_bytes: level as u64,
            body_bytes: bodies as u64,
            contact_bytes: contacts as u64,
            history_bytes: history as u64,
            scratch_bytes: scratch as u64,
        });
        Ok(())
    })
}

/// The outlines of what is within `area`, for debugging: tiles, statics, bodies, and the last step's normals.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_draw(
    world: Option<&carom_world>,
    area: carom_rect,
    buffer: Option<&mut carom_buffer>,
    drawing: Option<&mut MaybeUninit<carom_drawing>>,
) -> carom_status {
    look(world, |view| {
        let (drawn, drawing) = (&mut need("buffer", buffer)?.drawing, need("drawing", drawing)?);
        view.world.draw(area.checked()?, drawn);
        let ((lines, line_count), (circles, circle_count)) = (Twin::lend(drawn.lines()), Twin::lend(drawn.circles()));
        drawing.write(carom_drawing { lines, line_count, circles, circle_count });
        Ok(())
    })
}

/// A hash of the world's state. Worlds with one level, the same settings and the same hash have the same future.
/// Online, this waits for the server, and a player may not ask.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_hash(world: Option<&carom_world>, hash: Option<&mut MaybeUninit<u64>>) -> carom_status {
    read(world, |world| {
        need("hash", hash)?.write(world.engine.hash()?);
        Ok(())
    })
}

/// Saves all that has changed in the world, without its level, as versioned bytes with a checksum. Online, this waits
/// for the server, and only a backend may ask.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_save(
    world: Option<&carom_world>,
    buffer: Option<&mut carom_buffer>,
    bytes: Option<&mut MaybeUninit<carom_bytes>>,
) -> carom_status {
    read(world, |world| give_bytes(buffer, bytes, || world.engine.save()))
}

/// Goes back to what `carom_world_save` gave, on the same level and settings. The same commands then give the same
/// results again. Discard the handles that were issued since: they will be issued anew.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_restore(world: Option<&mut carom_world>, saved: carom_bytes) -> carom_status {
    change(world, |world| {
        // SAFETY: the header asks for valid arrays.
        let saved = unsafe { array("saved", saved.data, saved.size) }?;
        let restore = |world: &mut World| world.restore(&Snapshot::from_bytes(saved)?);
        world.engine.apply_directly(restore, || Command::Load(saved.to_vec().into()))
    })
}
