//! Many queries in one call, or one with many answers.

use std::mem::MaybeUninit;

use carom_core::{Query, Vec2, Want};

use super::query::{Found, ask, carom_filter};
use super::{View, carom_world};
use crate::boundary::{Choices, Outcome, array, carom_status, need};
use crate::buffer::{Answers, carom_buffer};
use crate::records::{Plain, Twin, carom_cast_hit, carom_closest, carom_overlap, carom_ray, carom_vec2};
use crate::shape::carom_placed;

/// How much of an answer each query of a batch needs.
#[repr(u32)]
pub enum carom_want {
    /// The earliest hit, or the deepest overlap.
    CAROM_WANT_FIRST = 0,
    /// One at most, whichever is cheapest to be sure of.
    CAROM_WANT_ANY = 1,
    /// Each cell, static and body once, in order.
    CAROM_WANT_ALL = 2,
}

const WANTS: Choices<Want> = Choices(
    "carom_want",
    &[
        (carom_want::CAROM_WANT_FIRST as u32, Want::First),
        (carom_want::CAROM_WANT_ANY as u32, Want::Any),
        (carom_want::CAROM_WANT_ALL as u32, Want::All),
    ],
);

/// The answers to a batch of rays or casts, in a buffer.
#[repr(C)]
pub struct carom_cast_hits {
    /// The results of all the queries, one query after another.
    pub items: *const carom_cast_hit,
    pub count: usize,
    /// For each query, the index in `items` just past its last result.
    pub ends: *const u32,
}

/// The answers to a batch of points or shapes, laid out as in `carom_cast_hits`.
#[repr(C)]
pub struct carom_overlaps {
    pub items: *const carom_overlap,
    pub count: usize,
    pub ends: *const u32,
}

/// The answers to a batch of closest points, laid out as in `carom_cast_hits`.
#[repr(C)]
pub struct carom_closests {
    pub items: *const carom_closest,
    pub count: usize,
    pub ends: *const u32,
}

/// One of the three lists above.
trait List {
    type Item: Twin<Core: Found>;
    fn memory(buffer: &mut carom_buffer) -> &mut Answers<Core<Self>>;
    fn new(items: (*const Self::Item, usize), ends: *const u32) -> Self;
}

type Core<L> = <<L as List>::Item as Twin>::Core;

macro_rules! lists {
    ($($list:ty: $item:ty, in $memory:ident;)*) => {
        $(impl List for $list {
            type Item = $item;

            fn memory(buffer: &mut carom_buffer) -> &mut Answers<Core<Self>> {
                &mut buffer.$memory
            }

            fn new((items, count): (*const $item, usize), ends: *const u32) -> Self {
                Self { items, count, ends }
            }
        })*
    };
}
lists! {
    carom_cast_hits: carom_cast_hit, in cast_hits;
    carom_overlaps: carom_overlap, in overlaps;
    carom_closests: carom_closest, in closest;
}

/// Like [`ask`], and lends C the batch that `fill` fills.
unsafe fn ask_many<L: List>(
    world: Option<&carom_world>,
    filter: *const carom_filter,
    buffer: Option<&mut carom_buffer>,
    found: Option<&mut MaybeUninit<L>>,
    fill: impl FnOnce(Query<'_>, &mut carom_core::Batch<Core<L>>) -> Outcome,
) -> carom_status {
    let answer = |query: Query<'_>, view: View<'_>| {
        let (Answers { batch, renamed }, found) = (L::memory(need("buffer", buffer)?), need("found", found)?);
        fill(query, batch)?;
        let mut items = batch.items();
        if view.mirror.is_some() {
            items.clone_into(renamed);
            renamed.iter_mut().for_each(|item| view.rename(item.target()));
            items = renamed;
        }
        found.write(L::new(Twin::lend(items), batch.ends().as_ptr()));
        Ok(())
    };
    // SAFETY: the caller's promise is the same.
    unsafe { ask(world, filter, answer) }
}

/// What each ray meets. `want` is a `carom_want`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_rays(
    world: Option<&carom_world>,
    filter: *const carom_filter,
    rays: *const carom_ray,
    count: usize,
    want: u32,
    buffer: Option<&mut carom_buffer>,
    found: Option<&mut MaybeUninit<carom_cast_hits>>,
) -> carom_status {
    // SAFETY: the header asks for a valid filter and array.
    unsafe {
        ask_many(world, filter, buffer, found, |query, hits| {
            Ok(query.rays(Plain::cores(array("rays", rays, count)?), WANTS.meaning(want)?, hits)?)
        })
    }
}

/// What each convex shape would meet if it made the move in `by` that has its index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_casts(
    world: Option<&carom_world>,
    filter: *const carom_filter,
    placed: *const carom_placed,
    by: *const carom_vec2,
    count: usize,
    want: u32,
    buffer: Option<&mut carom_buffer>,
    found: Option<&mut MaybeUninit<carom_cast_hits>>,
) -> carom_status {
    // SAFETY: the header asks for a valid filter, arrays and shapes.
    unsafe {
        ask_many(world, filter, buffer, found, |query, hits| {
            let by: &[Vec2] = Plain::cores(array("by", by, count)?);
            let casts = array("placed", placed, count)?.iter().zip(by);
            let casts = casts.map(|(placed, &by)| placed.to_core().map(|(shape, pose)| (shape, pose, by)));
            Ok(query.casts(&casts.collect::<Outcome<Vec<_>>>()?, WANTS.meaning(want)?, hits)?)
        })
    }
}

/// What holds each point.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_points(
    world: Option<&carom_world>,
    filter: *const carom_filter,
    points: *const carom_vec2,
    count: usize,
    want: u32,
    buffer: Option<&mut carom_buffer>,
    found: Option<&mut MaybeUninit<carom_overlaps>>,
) -> carom_status {
    // SAFETY: the header asks for a valid filter and array.
    unsafe {
        ask_many(world, filter, buffer, found, |query, found| {
            Ok(query.points(Plain::cores(array("points", points, count)?), WANTS.meaning(want)?, found)?)
        })
    }
}

/// What each convex shape overlaps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_overlaps(
    world: Option<&carom_world>,
    filter: *const carom_filter,
    placed: *const carom_placed,
    count: usize,
    want: u32,
    buffer: Option<&mut carom_buffer>,
    found: Option<&mut MaybeUninit<carom_overlaps>>,
) -> carom_status {
    // SAFETY: the header asks for a valid filter, array and shapes.
    unsafe {
        ask_many(world, filter, buffer, found, |query, found| {
            let shapes = array("placed", placed, count)?.iter().map(|placed| placed.to_core());
            Ok(query.overlaps(&shapes.collect::<Outcome<Vec<_>>>()?, WANTS.meaning(want)?, found)?)
        })
    }
}

/// The nearest thing to each point, if any is within `max_distance`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_closest_points(
    world: Option<&carom_world>,
    filter: *const carom_filter,
    points: *const carom_vec2,
    count: usize,
    max_distance: f32,
    buffer: Option<&mut carom_buffer>,
    found: Option<&mut MaybeUninit<carom_closests>>,
) -> carom_status {
    // SAFETY: the header asks for a valid filter and array.
    unsafe {
        ask_many(world, filter, buffer, found, |query, found| {
            Ok(query.closest_points(Plain::cores(array("points", points, count)?), max_distance, found)?)
        })
    }
}
