//! The commands over arrays.

use std::iter::zip;

use carom_core::Move;
use carom_proto::wire::{self, Attachment, Flight, Switch, TileEdit};

use super::commands::carom_move;
use super::{Command, carom_world, change};
use crate::boundary::{Outcome, array, carom_status};
use crate::records::{Plain, carom_body, carom_cell, carom_pose, carom_vec2};
use crate::shape::carom_shape;

/// Turns each pointer into a slice of the same name.
macro_rules! arrays {
    ($count:ident; $($name:ident),*) => {
        // SAFETY: the header asks that each array of a batch hold `count` items.
        $(let $name = unsafe { array(stringify!($name), $name, $count) }?;)*
    };
}

fn handles(bodies: &[carom_body]) -> Vec<wire::Handle> {
    bodies.iter().map(|body| body.core().into()).collect()
}

/// Pairs each body with its value, as a command has them.
fn each<T: Into<U>, U>(bodies: &[carom_body], values: impl IntoIterator<Item = T>) -> Vec<(wire::Handle, U)> {
    zip(bodies, values).map(|(body, value)| (body.core().into(), value.into())).collect()
}

/// `carom_world_move` for each index.
///
/// Each `_many` function does all of its work or none, except that a player's moves stop at the first that is refused.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_move_many(
    world: Option<&mut carom_world>,
    bodies: *const carom_body,
    moves: *const carom_move,
    count: usize,
) -> carom_status {
    change(world, |world| {
        arrays!(count; bodies, moves);
        carom_move::check_flags(moves)?;
        let command = || Command::Move(each(bodies, moves.iter().map(|&motion| Move::from(motion))));
        world.engine.apply_directly(|world| world.move_many(Plain::cores(bodies), moves), command)
    })
}

/// `carom_world_place` for each index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_place_many(
    world: Option<&mut carom_world>,
    bodies: *const carom_body,
    positions: *const carom_vec2,
    count: usize,
) -> carom_status {
    change(world, |world| {
        arrays!(count; bodies, positions);
        let command = || Command::Place(each(bodies, positions.iter().map(|at| at.core())));
        world.engine.apply_directly(|world| world.place_many(Plain::cores(bodies), Plain::cores(positions)), command)
    })
}

/// `carom_world_place_pose` for each index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_place_pose_many(
    world: Option<&mut carom_world>,
    bodies: *const carom_body,
    poses: *const carom_pose,
    count: usize,
) -> carom_status {
    change(world, |world| {
        arrays!(count; bodies, poses);
        let command = || Command::PlacePose(each(bodies, poses.iter().map(|pose| pose.core())));
        world.engine.apply_directly(|world| world.place_pose_many(Plain::cores(bodies), Plain::cores(poses)), command)
    })
}

/// `carom_world_remove` for each index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_remove_many(
    world: Option<&mut carom_world>,
    bodies: *const carom_body,
    count: usize,
) -> carom_status {
    change(world, |world| {
        arrays!(count; bodies);
        world.engine.apply(Command::Remove(handles(bodies)))
    })
}

/// `carom_world_set_filter` for each index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_set_filter_many(
    world: Option<&mut carom_world>,
    bodies: *const carom_body,
    layers: *const u32,
    masks: *const u32,
    count: usize,
) -> carom_status {
    change(world, |world| {
        arrays!(count; bodies, layers, masks);
        let filters = zip(layers, masks).map(|(&layer, &mask)| [layer, mask]);
        world.engine.apply(Command::SetFilter(each(bodies, filters)))
    })
}

/// `carom_world_set_group` for each index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_set_group_many(
    world: Option<&mut carom_world>,
    bodies: *const carom_body,
    groups: *const u32,
    count: usize,
) -> carom_status {
    change(world, |world| {
        arrays!(count; bodies, groups);
        world.engine.apply(Command::SetGroup(each(bodies, groups.iter().copied())))
    })
}

/// `carom_world_set_user` for each index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_set_user_many(
    world: Option<&mut carom_world>,
    bodies: *const carom_body,
    users: *const u64,
    count: usize,
) -> carom_status {
    change(world, |world| {
        arrays!(count; bodies, users);
        world.engine.apply(Command::SetUser(each(bodies, users.iter().copied())))
    })
}

/// `carom_world_set_shape` for each index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_set_shape_many(
    world: Option<&mut carom_world>,
    bodies: *const carom_body,
    shapes: *const carom_shape,
    count: usize,
) -> carom_status {
    change(world, |world| {
        arrays!(count; bodies, shapes);
        // SAFETY: it asks for valid shapes too.
        let shapes: Vec<_> = shapes.iter().map(|shape| unsafe { shape.to_core() }).collect::<Outcome<_>>()?;
        world.engine.apply(Command::SetShape(each(bodies, &shapes)))
    })
}

/// `carom_world_attach` for each index. No child may follow, or lead, another body of the batch.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_attach_many(
    world: Option<&mut carom_world>,
    children: *const carom_body,
    parents: *const carom_body,
    offsets: *const carom_pose,
    count: usize,
) -> carom_status {
    change(world, |world| {
        arrays!(count; children, parents, offsets);
        let attachments = zip(parents, offsets)
            .map(|(parent, offset)| Attachment { parent: parent.core().into(), offset: offset.core().into() });
        world.engine.apply(Command::Attach(each(children, attachments)))
    })
}

/// `carom_world_detach` for each index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_detach_many(
    world: Option<&mut carom_world>,
    children: *const carom_body,
    count: usize,
) -> carom_status {
    change(world, |world| {
        arrays!(count; children);
        world.engine.apply(Command::Detach(handles(children)))
    })
}

/// `carom_world_set_velocity` for each index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_set_velocity_many(
    world: Option<&mut carom_world>,
    balls: *const carom_body,
    velocities: *const carom_vec2,
    spins: *const f32,
    count: usize,
) -> carom_status {
    change(world, |world| {
        arrays!(count; balls, velocities, spins);
        let flights = zip(velocities, spins).map(|(velocity, &spin)| Flight { velocity: velocity.core().into(), spin });
        world.engine.apply(Command::SetVelocity(each(balls, flights)))
    })
}

/// `carom_world_apply_impulse` for each index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_apply_impulse_many(
    world: Option<&mut carom_world>,
    balls: *const carom_body,
    impulses: *const carom_vec2,
    count: usize,
) -> carom_status {
    change(world, |world| {
        arrays!(count; balls, impulses);
        world.engine.apply(Command::Impulse(each(balls, impulses.iter().map(|impulse| impulse.core()))))
    })
}

/// `carom_world_set_tile` for each index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_set_tile_many(
    world: Option<&mut carom_world>,
    cells: *const carom_cell,
    kinds: *const u8,
    count: usize,
) -> carom_status {
    change(world, |world| {
        arrays!(count; cells, kinds);
        let edits = zip(cells, kinds).map(|(cell, &kind)| TileEdit { cell: cell.core(), kind });
        world.engine.apply(Command::SetTile(edits.collect()))
    })
}

/// `carom_world_switch_static` for each index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_switch_static_many(
    world: Option<&mut carom_world>,
    ids: *const u32,
    on: *const bool,
    count: usize,
) -> carom_status {
    change(world, |world| {
        arrays!(count; ids, on);
        world.engine.apply(Command::Switch(zip(ids, on).map(|(&id, &on)| Switch { id, on }).collect()))
    })
}
