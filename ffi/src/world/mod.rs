//! Worlds. Every function here reaches its world through [`change`] or [`read`], which see to panics.

mod def;

mod body_def;

mod add;

mod commands;
mod data;

mod notice;

mod step;

mod bodies;

mod path;
mod query;

mod query_batch;

mod batch;

mod state;

mod snapshot;

mod chunks;

mod engine;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub use body_def::{NewBody, Start, carom_body_def};
pub use carom_proto::wire::Command;
pub use chunks::carom_chunk;
pub use engine::{Engine, View};
pub use notice::{Notices, carom_notice_kind};
pub use step::Results;
#[cfg(feature = "net")]
pub use {add::locate, def::carom_world_def, engine::Mirroring, step::carom_events};

use crate::boundary::{Outcome, carom_status, guard_setting, need, refuse};
use crate::level::carom_level;

/// A level and the bodies in it, in this process or on a server.
pub struct carom_world {
    pub(crate) engine: Box<dyn Engine>,
    level: carom_level,
    /// Those that a server has replaced, whose names C may still be reading.
    former_levels: Vec<carom_level>,
    results: Results,
    is_poisoned: AtomicBool,
    sets_float_mode: bool,
}

impl carom_world {
    pub fn new(engine: impl Engine, level: carom_level) -> Self {
        Self {
            engine: Box::new(engine),
            level,
            former_levels: Vec::new(),
            results: Results::default(),
            is_poisoned: AtomicBool::new(false),
            sets_float_mode: false,
        }
    }
}

#[inline]
fn usable(world: Option<&carom_world>) -> Outcome<&carom_world> {
    let world = need("world", world)?;
    if world.is_poisoned.load(Relaxed) {
        return refuse!(CAROM_POISONED, "an earlier call on this world panicked, so it can only be freed");
    }
    Ok(world)
}

#[inline]
fn sets_float_mode(world: Option<&carom_world>) -> bool {
    world.is_some_and(|world| world.sets_float_mode)
}

#[inline]
fn poison_on_panic(world: Option<&carom_world>, status: carom_status) -> carom_status {
    if let (carom_status::CAROM_PANIC, Some(world)) = (status, world) {
        world.is_poisoned.store(true, Relaxed);
    }
    status
}

/// Runs a call that may change the world.
#[inline]
pub fn change(mut world: Option<&mut carom_world>, call: impl FnOnce(&mut carom_world) -> Outcome) -> carom_status {
    let status = guard_setting(sets_float_mode(world.as_deref()), || {
        usable(world.as_deref())?;
        call(need("world", world.as_deref_mut())?)
    });
    poison_on_panic(world.as_deref(), status)
}

/// Runs a call that other threads may be making at the same time.
#[inline]
pub fn read(world: Option<&carom_world>, call: impl FnOnce(&carom_world) -> Outcome) -> carom_status {
    poison_on_panic(world, guard_setting(sets_float_mode(world), || call(usable(world)?)))
}

/// Like [`read`], for a call that looks at what is in the world now.
#[inline]
fn look(world: Option<&carom_world>, call: impl FnOnce(View<'_>) -> Outcome) -> carom_status {
    read(world, |world| world.engine.look(false, call))
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use carom_core::{Level, World};

    use super::*;

    #[test]
    fn a_panic_poisons_its_own_world_and_no_other() {
        let [mut changed, watched, mut other] =
            [(); 3].map(|()| carom_world::new(World::default(), carom_level::new(Level::default(), None)));

        assert_eq!(change(Some(&mut changed), |_| panic!("it broke")), carom_status::CAROM_PANIC);
        // SAFETY: the message always ends in a zero.
        assert_eq!(unsafe { CStr::from_ptr(crate::boundary::carom_last_error()) }, c"a fault in Carom: it broke");
        assert_eq!(read(Some(&watched), |_| panic!("so did this")), carom_status::CAROM_PANIC);

        assert_eq!(change(Some(&mut changed), |_| Ok(())), carom_status::CAROM_POISONED);
        assert_eq!(read(Some(&watched), |_| Ok(())), carom_status::CAROM_POISONED);
        assert_eq!(change(Some(&mut other), |_| Ok(())), carom_status::CAROM_OK);
    }
}
