//! Adding bodies.

use std::iter;
use std::mem::MaybeUninit;

use carom_core::limits::MAX_ATTACH_DEPTH;
use carom_core::{BodyDef, Handle, Response, World};
use carom_proto::spawn::put_on_marker;

use super::{NewBody, Start, carom_body_def, carom_world, change};
use crate::boundary::{Outcome, array_mut, carom_status, refuse};
use crate::level::carom_level;
use crate::records::{Twin, carom_body};

/// Adds a body. It shows in queries at once, and in contacts from the next step. Online, this waits for the server.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_add(
    world: Option<&mut carom_world>,
    def: *const carom_body_def,
    body: *mut carom_body,
) -> carom_status {
    // SAFETY: a pointer to one is an array of one.
    unsafe { carom_world_add_many(world, def, 1, body) }
}

/// Adds `count` bodies, and writes their handles to `bodies`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_add_many(
    world: Option<&mut carom_world>,
    defs: *const carom_body_def,
    count: usize,
    bodies: *mut carom_body,
) -> carom_status {
    change(world, |world| {
        // SAFETY: the header asks for valid arrays and definitions.
        let (out, new) = unsafe { (array_mut("bodies", bodies, count)?, carom_body_def::from_c(defs, count)?) };
        for (out, body) in out.iter_mut().zip(world.engine.add(new, &world.level)?) {
            *out = MaybeUninit::new(Twin::of(body));
        }
        Ok(())
    })
}

/// Adds a body, and gives its handle in a `CAROM_NOTICE_ADDED` of a later step. In a live room this does not wait, so
/// it suits a bullet.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_add_later(
    world: Option<&mut carom_world>,
    def: *const carom_body_def,
) -> carom_status {
    change(world, |carom_world { engine, level, results, .. }| {
        // SAFETY: the header asks for valid definitions.
        let new = unsafe { carom_body_def::from_c(def, 1) }?;
        new.into_iter().try_for_each(|new| engine.add_later(new, level, &mut results.notices))
    })
}

/// Adds bodies to a world in this process: all of them, or none.
pub fn add_here(world: &mut World, mut bodies: Vec<NewBody<'_>>, level: &carom_level) -> Outcome<Vec<Handle>> {
    bodies.iter_mut().try_for_each(|new| locate(world, new, level))?;
    let (starts, defs): (Vec<_>, Vec<_>) = bodies.into_iter().map(|new| (new.start, new.def)).unzip();
    let added = world.add_many(&defs)?;
    for ((&body, start), def) in added.iter().zip(starts).zip(defs) {
        if let Start::Attached(parent) = start {
            world.attach(body, parent, def.pose)?;
        }
    }
    Ok(added)
}

/// Gives a new body the position that its start asks for.
pub fn locate(world: &World, NewBody { def, start }: &mut NewBody<'_>, level: &carom_level) -> Outcome {
    match *start {
        Start::AtPose => {}
        Start::AtAnchor(anchor) => def.pose.at = world.pose(anchor)?.at,
        Start::Attached(parent) => check_can_follow(world, def, parent)?,
        Start::AtMarker(name) => _ = put_on_marker(world, def, level.marker(name)?)?,
    }
    Ok(())
}

/// Refuses what `attach` would, which is too late once the body has been added.
fn check_can_follow(world: &World, def: &BodyDef, parent: Handle) -> Outcome {
    let leads = world.definition(parent)?.response;
    let line = iter::successors(Some(parent), |&body| Some(world.attachment(body).ok()??.0));
    if def.response == Response::Ball || (def.response == Response::Solid && leads != Response::Solid) {
        refuse!(CAROM_BAD_COMMAND, "a ball cannot be attached, and a solid body only to another")
    } else if line.count() > MAX_ATTACH_DEPTH {
        refuse!(CAROM_OUT_OF_RANGE, "too many bodies attached in a line: the limit is {MAX_ATTACH_DEPTH}")
    } else {
        Ok(())
    }
}
