//! What only a client in a live room can do.

use std::any::Any;
use std::ffi::c_char;
use std::mem::MaybeUninit;

use carom_client::wire::{Control, Request, Shot, Who};
use carom_client::{Client, Recipient};

use super::live::Live;
use crate::boundary::{Outcome, array, carom_status, need, optional_text, refuse, text};
use crate::buffer::carom_bytes;
use crate::records::{Plain, carom_body, carom_vec2};
use crate::world::{NewBody, Start, carom_body_def, carom_world, change, read};

/// For `carom_world_send`: every backend. Players can reach no one else.
pub const CAROM_TO_BACKENDS: u32 = 0;
/// For `carom_world_send`: every other member.
pub const CAROM_TO_EVERYONE: u32 = 0xffff_ffff;

/// A client's place in its room, and its totals so far.
#[repr(C)]
pub struct carom_session {
    /// Who it is there.
    pub member: u32,
    pub round_trip_ms: f32,
    /// The time, in ticks, at which others are drawn now. A query of the past that names it sees what the player saw.
    pub view_time: f64,
    pub moves_sent: u64,
    pub moves_applied: u64,
    pub moves_refused: u64,
    /// Times that a body was not where it had been predicted to be.
    pub corrections: u64,
    pub resyncs: u64,
    pub reconnects: u64,
}

/// The size of a session's corrections so far, in the level's units. Being carried by a solid is no part of it.
#[repr(C)]
pub struct carom_corrections {
    pub count: u64,
    pub total_distance: f64,
    pub largest_distance: f64,
}

fn live<T>(engine: Option<T>) -> Outcome<T> {
    engine.map_or_else(|| refuse!(CAROM_BAD_COMMAND, "this world is not a live room on a server"), Ok)
}

fn client_of(world: &carom_world) -> Outcome<&Client> {
    Ok(live((&*world.engine as &dyn Any).downcast_ref::<Live>())?.link())
}

fn ask(world: &mut carom_world, request: Request) -> Outcome {
    live((&mut *world.engine as &mut dyn Any).downcast_mut::<Live>())?.ask(request)
}

/// In a live room: how the session is going.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_get_session(
    world: Option<&carom_world>,
    session: Option<&mut MaybeUninit<carom_session>>,
) -> carom_status {
    read(world, |world| {
        let client = client_of(world)?;
        let stats = client.stats();
        need("session", session)?.write(carom_session {
            member: client.welcome().map_or(0, |welcome| welcome.member),
            round_trip_ms: stats.round_trip.as_secs_f32() * 1000.0,
            view_time: client.view_time(),
            moves_sent: stats.moves_sent,
            moves_applied: stats.moves_applied,
            moves_refused: stats.moves_refused,
            corrections: stats.corrections,
            resyncs: stats.resyncs,
            reconnects: stats.reconnects,
        });
        Ok(())
    })
}

/// In a live room: how far its predictions have been out.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_get_corrections(
    world: Option<&carom_world>,
    corrections: Option<&mut MaybeUninit<carom_corrections>>,
) -> carom_status {
    read(world, |world| {
        let stats = client_of(world)?.stats();
        need("corrections", corrections)?.write(carom_corrections {
            count: stats.corrections,
            total_distance: stats.correction_distance,
            largest_distance: stats.largest_correction.into(),
        });
        Ok(())
    })
}

/// In a live room: the member that may move a body in sight, or zero. Unlike its user data, no player can choose this.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_get_owner(
    world: Option<&carom_world>,
    body: carom_body,
    member: Option<&mut MaybeUninit<u32>>,
) -> carom_status {
    read(world, |world| {
        let room = live((&*world.engine as &dyn Any).downcast_ref::<Live>())?;
        need("member", member)?.write(room.owner(body.core())?);
        Ok(())
    })
}

/// In a live room: sends a game message of at most 1,024 bytes to a member, `CAROM_TO_BACKENDS` or `CAROM_TO_EVERYONE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_send(world: Option<&mut carom_world>, to: u32, data: carom_bytes) -> carom_status {
    let to = match to {
        CAROM_TO_BACKENDS => Recipient::Backends,
        CAROM_TO_EVERYONE => Recipient::Everyone,
        member => Recipient::Member(member),
    };
    change(world, |world| {
        // SAFETY: the header asks for valid arrays.
        let data = unsafe { array("data", data.data, data.size) }?;
        ask(world, Request::Send { to, data: data.to_vec().into() })
    })
}

/// For a player or spectator in a live room: asks for another room of the same server. `token` may be null.
///
/// A later step has `CAROM_NOTICE_REJOINED`, or `CAROM_NOTICE_REFUSED` if the client is still where it was.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_move_to_room(
    world: Option<&mut carom_world>,
    room: *const c_char,
    token: *const c_char,
) -> carom_status {
    change(world, |world| {
        // SAFETY: the header asks for valid strings.
        let (room, token) = unsafe { (text("room", room)?, optional_text("token", token)?) };
        live((&mut *world.engine as &mut dyn Any).downcast_mut::<Live>())?.move_to(room, token)
    })
}

/// For a backend in a live room: hands a body to a member, who may then move it, or with zero takes it back.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_give(world: Option<&mut carom_world>, body: carom_body, member: u32) -> carom_status {
    change(world, |world| ask(world, Request::Give { body: body.core().into(), to: member }))
}

/// # Safety
/// `reason` is null or a valid string.
unsafe fn order(world: &mut carom_world, reason: *const c_char, control: impl FnOnce(String) -> Control) -> Outcome {
    // SAFETY: the caller vouches for it.
    let reason = unsafe { optional_text("reason", reason) }?.unwrap_or_default();
    ask(world, Request::Control(control(reason.into())))
}

/// For a backend in a live room: ends a member's place and removes its bodies. It is told `reason`, which may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_kick(
    world: Option<&mut carom_world>,
    member: u32,
    reason: *const c_char,
) -> carom_status {
    // SAFETY: the header asks for valid strings.
    change(world, |world| unsafe { order(world, reason, |reason| Control::Kick { who: Who::Member(member), reason }) })
}

/// For a backend in a live room: kicks the players of a name, and refuses it for `seconds`. Zero lifts a ban.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_ban(
    world: Option<&mut carom_world>,
    player: *const c_char,
    seconds: u32,
    reason: *const c_char,
) -> carom_status {
    // SAFETY: the header asks for valid strings.
    change(world, |world| unsafe {
        let player = need("player", optional_text("player", player)?)?.into();
        order(world, reason, |reason| Control::Ban { player, seconds, reason })
    })
}

/// For a backend in a live room: ends the room, and closes every client with `reason`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_close_room(
    world: Option<&mut carom_world>,
    reason: *const c_char,
) -> carom_status {
    // SAFETY: the header asks for valid strings.
    change(world, |world| unsafe { order(world, reason, |reason| Control::Close { reason }) })
}

/// For a backend in a live room: lets a player see and query around at most 64 bodies that it does not own, in place
/// of those given before.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_see_from(
    world: Option<&mut carom_world>,
    member: u32,
    bodies: *const carom_body,
    count: usize,
) -> carom_status {
    change(world, |world| {
        // SAFETY: the header asks for valid arrays.
        let bodies = unsafe { array("bodies", bodies, count) }?;
        ask(world, Request::SeeFrom { member, bodies: bodies.iter().map(|body| body.core().into()).collect() })
    })
}

/// For a backend in a live room: lets a player's body start an arc of the fall rule at this speed, as from a spring.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_launch(world: Option<&mut carom_world>, body: carom_body, speed: f32) -> carom_status {
    change(world, |world| ask(world, Request::Launch { body: body.core().into(), speed }))
}

/// For a backend in a live room: frees a body from the fall rule, or puts it back under it.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_exempt(world: Option<&mut carom_world>, body: carom_body, exempt: bool) -> carom_status {
    change(world, |world| ask(world, Request::Exempt { body: body.core().into(), exempt }))
}

/// For a player in a live room: fires a bullet at the view time, so that it hits what the player aimed at as drawn.
///
/// `def` has `CAROM_RESPONSE_STOP` and `CAROM_START_AT_ANCHOR`. The handle comes in a `CAROM_NOTICE_ADDED`. The server
/// flies the bullet at `velocity`, in units a second, until it hits. The player then removes it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_fire(
    world: Option<&mut carom_world>,
    def: *const carom_body_def,
    velocity: carom_vec2,
) -> carom_status {
    change(world, |world| {
        // SAFETY: the header asks for valid definitions.
        let Some(NewBody { def, start: Start::AtAnchor(from) }) = unsafe { carom_body_def::from_c(def, 1) }?.pop()
        else {
            return refuse!(CAROM_BAD_ARGUMENT, "a bullet starts with CAROM_START_AT_ANCHOR");
        };
        let time = client_of(world)?.view_time();
        ask(
            world,
            Request::Fire(Shot { def: (&def).into(), from: from.into(), velocity: velocity.core().into(), time }),
        )
    })
}
