//! The game's own data on bodies.

use std::mem::MaybeUninit;

use super::{Command, carom_world, change, read};
use crate::boundary::{array, carom_status};
use crate::buffer::{carom_buffer, carom_bytes, give_bytes};
use crate::records::{Plain, carom_body};

/// Replaces the game's own data on a body, such as its name and health, with at most 256 bytes. On a server it reaches
/// whoever sees the body, and only a backend may set it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_set_data(
    world: Option<&mut carom_world>,
    body: carom_body,
    data: carom_bytes,
) -> carom_status {
    change(world, |world| {
        // SAFETY: the header asks for valid arrays.
        let data = unsafe { array("data", data.data, data.size) }?;
        world.engine.apply(Command::SetData(vec![(body.core().into(), data.to_vec().into())]))
    })
}

/// Gives the game's own data on a body. It starts with none.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_get_data(
    world: Option<&carom_world>,
    body: carom_body,
    buffer: Option<&mut carom_buffer>,
    data: Option<&mut MaybeUninit<carom_bytes>>,
) -> carom_status {
    read(world, |world| {
        world
            .engine
            .look(false, |view| give_bytes(buffer, data, || Ok(view.world.data(view.inward(body.core())?)?.to_vec())))
    })
}
