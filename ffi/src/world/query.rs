//! Queries with one answer.

use std::mem::MaybeUninit;

use carom_core::{CastHit, Closest, Handle, Overlap, Query, QueryFilter, Target, Want};

use super::{View, carom_world, read};
use crate::boundary::{Definition, Outcome, carom_status, check_flags, init, need};
use crate::records::{Plain, Twin, carom_body, carom_cast_hit, carom_closest, carom_overlap, carom_vec2};
use crate::shape::carom_placed;

/// In a `carom_filter`: rays, casts and closest points meet triggers too. Points and overlaps always find them.
pub const CAROM_FILTER_TRIGGERS: u32 = 1;
/// In a `carom_filter`: leaves out the bodies that are not solid.
pub const CAROM_FILTER_NO_BODIES: u32 = 2;
/// In a `carom_filter`: sees the bodies as they were at `time`. Online, only a backend may, and it waits for the server.
pub const CAROM_FILTER_PAST: u32 = 4;

/// What a query sees. Start from `carom_default_filter()`, or pass null for that default.
#[repr(C)]
pub struct carom_filter {
    pub size: u32,
    /// `CAROM_FILTER_` flags.
    pub flags: u32,
    /// The layers to see. The default is all.
    pub mask: u32,
    /// A non-zero group not to see.
    pub ignore_group: u32,
    /// A body not to see.
    pub ignore: carom_body,
    /// A time within the world's history: k is the end of tick k, and fractions lie between.
    pub time: f64,
}

// SAFETY: it starts with its size, and holds only numbers.
unsafe impl Definition for carom_filter {
    const NAME: &str = "carom_filter";
}

impl Default for carom_filter {
    fn default() -> Self {
        Self { size: 0, flags: 0, mask: u32::MAX, ignore_group: 0, ignore: carom_body::default(), time: 0.0 }
    }
}

/// A query's record, which names what was found.
pub trait Found: Copy {
    fn target(&mut self) -> &mut Target;
}

macro_rules! found {
    ($($record:ty),*) => {
        $(impl Found for $record {
            fn target(&mut self) -> &mut Target {
                &mut self.b
            }
        })*
    };
}
found!(CastHit, Closest, Overlap);

/// Runs a query under a filter from C.
///
/// # Safety
/// `filter` is null or valid.
#[inline]
pub unsafe fn ask(
    world: Option<&carom_world>,
    filter: *const carom_filter,
    ask: impl FnOnce(Query<'_>, View<'_>) -> Outcome,
) -> carom_status {
    read(world, |world| {
        // SAFETY: the caller vouches for it.
        let given = if filter.is_null() { carom_filter::default() } else { unsafe { Definition::read(filter) }? };
        check_flags("a filter", given.flags, CAROM_FILTER_TRIGGERS | CAROM_FILTER_NO_BODIES | CAROM_FILTER_PAST)?;
        let mut filter = QueryFilter::default()
            .mask(given.mask)
            .ignore_group(given.ignore_group)
            .triggers(given.flags & CAROM_FILTER_TRIGGERS != 0)
            .bodies(given.flags & CAROM_FILTER_NO_BODIES == 0);
        filter.time = (given.flags & CAROM_FILTER_PAST != 0).then_some(given.time);
        world.engine.look(filter.time.is_some(), |view| {
            let ignore = view.inward(given.ignore.core()).unwrap_or(Handle::NONE);
            ask(view.world.query(filter.ignore(ignore))?, view)
        })
    })
}

/// Like [`ask`], and writes the one record found, or zeros.
#[inline]
unsafe fn ask_one<T: Twin<Core: Found> + Default>(
    world: Option<&carom_world>,
    filter: *const carom_filter,
    found: Option<&mut MaybeUninit<T>>,
    find: impl FnOnce(Query<'_>) -> Outcome<Option<T::Core>>,
) -> carom_status {
    let answer = |query: Query<'_>, view: View<'_>| {
        let mut record = find(query)?;
        record.iter_mut().for_each(|record| view.rename(record.target()));
        need("found", found)?.write(record.map(Twin::of).unwrap_or_default());
        Ok(())
    };
    // SAFETY: the caller's promise is the same.
    unsafe { ask(world, filter, answer) }
}

/// A raycast: the first thing on the way from one point to another, or `CAROM_TARGET_NONE`.
///
/// A ray that starts inside something hits it at t = 0. It cannot slip along a seam, or between tiles that meet at a
/// corner. In a live room, queries see this client's copy of what is in sight, and do not wait.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_ray(
    world: Option<&carom_world>,
    filter: *const carom_filter,
    from: carom_vec2,
    to: carom_vec2,
    found: Option<&mut MaybeUninit<carom_cast_hit>>,
) -> carom_status {
    // SAFETY: the header asks for a valid filter.
    unsafe { ask_one(world, filter, found, |query| Ok(query.ray(from.core(), to.core())?)) }
}

/// A shape cast: the first thing that a convex shape would meet if it moved `by`, or `CAROM_TARGET_NONE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_cast(
    world: Option<&carom_world>,
    filter: *const carom_filter,
    placed: Option<&carom_placed>,
    by: carom_vec2,
    found: Option<&mut MaybeUninit<carom_cast_hit>>,
) -> carom_status {
    // SAFETY: the header asks for a valid filter and shape.
    unsafe {
        ask_one(world, filter, found, |query| {
            let (shape, pose) = need("placed", placed)?.to_core()?;
            Ok(query.cast(&shape, pose, by.core())?)
        })
    }
}

/// What a point or a convex shape overlaps most deeply, or `CAROM_TARGET_NONE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_overlap(
    world: Option<&carom_world>,
    filter: *const carom_filter,
    placed: Option<&carom_placed>,
    found: Option<&mut MaybeUninit<carom_overlap>>,
) -> carom_status {
    // SAFETY: the header asks for a valid filter and shape.
    unsafe {
        ask_one(world, filter, found, |query| {
            let (shape, pose) = need("placed", placed)?.to_core()?;
            Ok(query.overlap(&shape, pose, Want::First)?.pop())
        })
    }
}

/// The nearest thing within `max_distance` of a point, or `CAROM_TARGET_NONE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_closest(
    world: Option<&carom_world>,
    filter: *const carom_filter,
    at: carom_vec2,
    max_distance: f32,
    found: Option<&mut MaybeUninit<carom_closest>>,
) -> carom_status {
    // SAFETY: the header asks for a valid filter.
    unsafe { ask_one(world, filter, found, |query| Ok(query.closest(at.core(), max_distance)?)) }
}

/// Whether something at a point blocks from all sides.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_is_solid(
    world: Option<&carom_world>,
    filter: *const carom_filter,
    at: carom_vec2,
    solid: Option<&mut MaybeUninit<bool>>,
) -> carom_status {
    let answer = |query: Query<'_>, _: View<'_>| {
        need("solid", solid)?.write(query.is_solid(at.core())?);
        Ok(())
    };
    // SAFETY: the header asks for a valid filter.
    unsafe { ask(world, filter, answer) }
}

/// Fills in the defaults, given `sizeof *filter`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_filter_init(filter: *mut carom_filter, size: usize) -> carom_status {
    // SAFETY: the caller gives the size of its struct.
    unsafe { init(filter, size) }
}
