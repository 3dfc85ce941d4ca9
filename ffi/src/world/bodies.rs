//! Reading bodies.

use std::mem::MaybeUninit;

use carom_core::{BodyState, Error, Handle, Target, Vec2};

use super::commands::carom_move;
use super::{carom_body_def, carom_world, look, read};
use crate::boundary::{Definition, carom_status, need};
use crate::buffer::carom_buffer;
use crate::records::{
    Plain, Twin, carom_body, carom_hit, carom_overlap, carom_rect, carom_state, carom_target, carom_vec2,
};

/// Handles in a buffer.
#[repr(C)]
pub struct carom_bodies {
    pub items: *const carom_body,
    pub count: usize,
}

/// Overlaps in a buffer.
#[repr(C)]
pub struct carom_triggers {
    pub items: *const carom_overlap,
    pub count: usize,
}

/// What a move would do.
#[repr(C)]
pub struct carom_trial {
    /// The state that the body would end in.
    pub end: carom_state,
    /// What would block it, in a buffer.
    pub hits: *const carom_hit,
    pub hit_count: usize,
}

/// What a body was up against in the last step.
#[derive(Default)]
#[repr(C)]
pub struct carom_footing {
    /// What it stands on, if `grounded`.
    pub ground: carom_target,
    /// Out of the ground.
    pub normal: carom_vec2,
    /// How fast the ground moved under it, in units a second. Add it to a jump to keep a lift's speed.
    pub velocity: carom_vec2,
    /// Out of the wall that it hit, or zero.
    pub wall_normal: carom_vec2,
    /// 1 if it stands on something, and otherwise 0.
    pub grounded: u32,
    /// Zero.
    pub reserved: u32,
}

/// What a body stands on, and the wall that it hit.
///
/// In a live room this is predicted for a player's own bodies, and for any other it waits for the server.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_get_footing(
    world: Option<&carom_world>,
    body: carom_body,
    footing: Option<&mut MaybeUninit<carom_footing>>,
) -> carom_status {
    read(world, |world| {
        let (out, found) = (need("footing", footing)?, world.engine.footing(body.core())?);
        let vector = |wire: [f32; 2]| Twin::of(Vec2::from(wire));
        let mut footing =
            carom_footing { wall_normal: vector(found.wall_normal.unwrap_or_default()), ..Default::default() };
        if let Some(ground) = found.ground {
            (footing.ground, footing.grounded) = (Twin::of(Target::from(ground.b)), 1);
            (footing.normal, footing.velocity) = (vector(ground.normal), vector(ground.velocity));
        }
        out.write(footing);
        Ok(())
    })
}

/// Where a body is, and what it is up against.
///
/// In a live room it is where to draw it: a player's own bodies and the solids near them are predicted, with corrections
/// fading in, and the rest are interpolated.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_get(
    world: Option<&carom_world>,
    body: carom_body,
    state: Option<&mut MaybeUninit<carom_state>>,
) -> carom_status {
    let body = body.core();
    look(world, |view| {
        let found = match view.mirror {
            Some(mirror) => mirror.state(body).ok_or(Error::StaleHandle(body)),
            None => view.world.body(body),
        };
        need("state", state)?.write(Twin::of(found?));
        Ok(())
    })
}

/// The level's triggers that a body is in now, deepest first, with each kind of tile once.
///
/// For a player's own bodies this is predicted, where events are a round trip late. Use it for ladders and water.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_get_triggers(
    world: Option<&carom_world>,
    body: carom_body,
    buffer: Option<&mut carom_buffer>,
    triggers: Option<&mut MaybeUninit<carom_triggers>>,
) -> carom_status {
    look(world, |view| {
        let (found, triggers) = (&mut need("buffer", buffer)?.triggers, need("triggers", triggers)?);
        *found = carom_proto::triggers_of(view.world, view.inward(body.core())?)?;
        let (items, count) = Twin::lend(found);
        triggers.write(carom_triggers { items, count });
        Ok(())
    })
}

/// Whether a handle names a living body.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_contains(
    world: Option<&carom_world>,
    body: carom_body,
    contains: Option<&mut MaybeUninit<bool>>,
) -> carom_status {
    look(world, |view| {
        let is_seen = view.mirror.map(|mirror| mirror.state(body.core()).is_some());
        need("contains", contains)?.write(is_seen.unwrap_or_else(|| view.world.contains(body.core())));
        Ok(())
    })
}

/// Overwrites an initialised `def` with one that would add a body just like this one. A polygon's points are in
/// `buffer`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_get_body_def(
    world: Option<&carom_world>,
    body: carom_body,
    buffer: Option<&mut carom_buffer>,
    def: *mut carom_body_def,
) -> carom_status {
    let body = body.core();
    look(world, |view| {
        let (found, attachment) = match view.mirror {
            Some(mirror) => mirror.describe(body).ok_or(Error::StaleHandle(body))?,
            None => (view.world.definition(body)?, view.world.attachment(body)?),
        };
        let kept = need("buffer", buffer)?.body.insert(found);
        // SAFETY: the header asks for valid definitions.
        unsafe { carom_body_def::lend(kept, attachment).write(def) }
    })
}

/// Every body whose bounds meet `area`, whatever its layers, by slot. With a null area, every body.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_bodies(
    world: Option<&carom_world>,
    area: Option<&carom_rect>,
    buffer: Option<&mut carom_buffer>,
    bodies: Option<&mut MaybeUninit<carom_bodies>>,
) -> carom_status {
    look(world, |view| {
        let (found, bodies): (&mut Vec<Handle>, _) = (&mut need("buffer", buffer)?.bodies, need("bodies", bodies)?);
        match area {
            Some(area) => view.world.bodies_in(area.checked()?, found),
            None => drop(found.splice(.., view.world.handles())),
        }
        if view.mirror.is_some() {
            found.iter_mut().for_each(|body| *body = view.outward(*body));
            found.sort_unstable();
        }
        let (items, count) = Twin::lend(found);
        bodies.write(carom_bodies { items, count });
        Ok(())
    })
}

/// What a move would do from where the body is, among the level and the solid bodies as they are. Nothing changes.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_try_move(
    world: Option<&carom_world>,
    body: carom_body,
    motion: carom_move,
    buffer: Option<&mut carom_buffer>,
    trial: Option<&mut MaybeUninit<carom_trial>>,
) -> carom_status {
    let body = body.core();
    look(world, |view| {
        carom_move::check_flags(&[motion])?;
        let (hits, trial) = (&mut need("buffer", buffer)?.hits, need("trial", trial)?);
        let end = view.world.try_move(view.inward(body)?, motion, hits)?;
        for hit in hits.iter_mut() {
            hit.a = body;
            view.rename(&mut hit.b);
        }
        let (hits, hit_count) = Twin::lend(hits);
        trial.write(carom_trial { end: Twin::of(BodyState { body, ..end }), hits, hit_count });
        Ok(())
    })
}
