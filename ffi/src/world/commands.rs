//! Commands on one body, cell or static.

use carom_core::Move;
use carom_proto::wire::{self, Attachment, BodyOption, Flight, Switch, TileEdit};

use super::{Command, carom_body_def, carom_world, change};
use crate::boundary::{Outcome, carom_status, check_flags, need};
use crate::records::{Plain, carom_body, carom_cell, carom_pose, carom_vec2};
use crate::shape::carom_shape;

/// In a `carom_move`: ignores the one-way surfaces that the body stands on.
pub const CAROM_MOVE_DROP: u32 = 1;

/// A displacement to ask for.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct carom_move {
    pub by: carom_vec2,
    /// Degrees to turn on the way.
    pub turn: f32,
    /// `CAROM_MOVE_DROP`, or zero.
    pub flags: u32,
}

impl carom_move {
    #[inline]
    pub fn check_flags(moves: &[Self]) -> Outcome {
        check_flags("a move", moves.iter().fold(0, |all, motion| all | motion.flags), CAROM_MOVE_DROP)
    }
}

impl From<carom_move> for Move {
    #[inline]
    fn from(motion: carom_move) -> Self {
        Self::new(motion.by.core()).turn(motion.turn).drop(motion.flags & CAROM_MOVE_DROP != 0)
    }
}

fn one<T>(body: carom_body, value: T) -> Vec<(wire::Handle, T)> {
    vec![(body.core().into(), value)]
}

fn apply(world: Option<&mut carom_world>, command: impl FnOnce() -> Command) -> carom_status {
    change(world, |world| world.engine.apply(command()))
}

/// Asks for a move, which the next step makes with continuous collision. Several moves of one body are made in turn.
///
/// Online, a player's move is predicted at once, and sent without waiting.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_move(
    world: Option<&mut carom_world>,
    body: carom_body,
    motion: carom_move,
) -> carom_status {
    change(world, |world| {
        carom_move::check_flags(&[motion])?;
        let command = || Command::Move(one(body, Move::from(motion).into()));
        world.engine.apply_directly(|world| world.move_by(body.core(), motion), command)
    })
}

/// Teleports a body, meeting nothing on the way. It cancels the body's waiting moves.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_place(world: Option<&mut carom_world>, body: carom_body, at: carom_vec2) -> carom_status {
    let command = || Command::Place(one(body, at.core().into()));
    change(world, |world| world.engine.apply_directly(|world| world.place(body.core(), at.core()), command))
}

/// Like `carom_world_place`, with an angle.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_place_pose(
    world: Option<&mut carom_world>,
    body: carom_body,
    pose: carom_pose,
) -> carom_status {
    let command = || Command::PlacePose(one(body, pose.core().into()));
    change(world, |world| world.engine.apply_directly(|world| world.place_pose(body.core(), pose.core()), command))
}

/// Removes a body. The next step reports an exit for each of its contacts. Bodies attached to it stay where they are.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_remove(world: Option<&mut carom_world>, body: carom_body) -> carom_status {
    let command = || Command::Remove(vec![body.core().into()]);
    change(world, |world| world.engine.apply_directly(|world| world.remove(body.core()), command))
}

/// Changes the layers that a body is on, and those that it meets.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_set_filter(
    world: Option<&mut carom_world>,
    body: carom_body,
    layer: u32,
    mask: u32,
) -> carom_status {
    apply(world, || Command::SetFilter(one(body, [layer, mask])))
}

/// Changes a body's group.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_set_group(world: Option<&mut carom_world>, body: carom_body, group: u32) -> carom_status {
    apply(world, || Command::SetGroup(one(body, group)))
}

/// Changes a body's user data.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_set_user(world: Option<&mut carom_world>, body: carom_body, user: u64) -> carom_status {
    apply(world, || Command::SetUser(one(body, user)))
}

/// Changes a body's shape, about the same origin. To see first whether it fits, use `carom_world_overlap`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_set_shape(
    world: Option<&mut carom_world>,
    body: carom_body,
    shape: Option<&carom_shape>,
) -> carom_status {
    change(world, |world| {
        // SAFETY: the header asks for valid shapes.
        let shape = unsafe { need("shape", shape)?.to_core() }?;
        world.engine.apply(Command::SetShape(one(body, (&shape).into())))
    })
}

/// Makes `child` follow `parent`, at `offset` in the parent's frame, as a foot locator or a hit box does.
///
/// An attached body is never blocked, cannot be placed, and has no contacts within its family. A move of it changes
/// its offset, and is swept, as for a sword.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_attach(
    world: Option<&mut carom_world>,
    child: carom_body,
    parent: carom_body,
    offset: carom_pose,
) -> carom_status {
    let (parent, offset) = (parent.core(), offset.core());
    let command = || Command::Attach(one(child, Attachment { parent: parent.into(), offset: offset.into() }));
    change(world, |world| world.engine.apply_directly(|world| world.attach(child.core(), parent, offset), command))
}

/// Lets an attached body go, where it is.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_detach(world: Option<&mut carom_world>, child: carom_body) -> carom_status {
    apply(world, || Command::Detach(vec![child.core().into()]))
}

/// Sets a ball's velocity in units a second, and its spin in degrees a second.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_set_velocity(
    world: Option<&mut carom_world>,
    ball: carom_body,
    velocity: carom_vec2,
    spin: f32,
) -> carom_status {
    apply(world, || Command::SetVelocity(one(ball, Flight { velocity: velocity.core().into(), spin })))
}

/// Sets a ball's velocity, and leaves its spin.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_set_linear_velocity(
    world: Option<&mut carom_world>,
    ball: carom_body,
    velocity: carom_vec2,
) -> carom_status {
    change(world, |world| {
        let (ball, velocity) = (ball.core(), velocity.core());
        let command = || Command::Set(ball.into(), vec![BodyOption::Velocity(velocity.into())]);
        world.engine.apply_directly(|world| world.set_velocity(ball, velocity, world.body(ball)?.spin), command)
    })
}

/// Holds a ball where it is, as a saucer does, or releases it.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_set_held(world: Option<&mut carom_world>, ball: carom_body, held: bool) -> carom_status {
    apply(world, || Command::Set(ball.core().into(), vec![BodyOption::Held(held)]))
}

/// Changes everything about a body but its pose and its start. Begin with what `carom_world_get_body_def` gives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_redefine(
    world: Option<&mut carom_world>,
    body: carom_body,
    def: *const carom_body_def,
) -> carom_status {
    change(world, |world| {
        // SAFETY: the header asks for valid definitions.
        let def = unsafe { carom_body_def::from_c(def, 1) }?.remove(0).def;
        world.engine.apply(Command::Redefine(body.core().into(), Box::new((&def).into()), BodyOption::beyond(&def)))
    })
}

/// Changes the acceleration of balls, in units a second squared.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_set_gravity(world: Option<&mut carom_world>, gravity: carom_vec2) -> carom_status {
    apply(world, || Command::SetGravity(gravity.core().into()))
}

/// Adds `impulse` over its mass to a ball's velocity, as a plunger does.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_apply_impulse(
    world: Option<&mut carom_world>,
    ball: carom_body,
    impulse: carom_vec2,
) -> carom_status {
    apply(world, || Command::Impulse(one(ball, impulse.core().into())))
}

/// Puts a kind in a cell, in this world alone.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_set_tile(world: Option<&mut carom_world>, cell: carom_cell, kind: u8) -> carom_status {
    apply(world, || Command::SetTile(vec![TileEdit { cell: cell.core(), kind }]))
}

/// Switches a static off or on again, in this world alone. Nothing meets one that is off.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_switch_static(world: Option<&mut carom_world>, id: u32, on: bool) -> carom_status {
    apply(world, || Command::Switch(vec![Switch { id, on }]))
}
