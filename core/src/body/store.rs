//! Every body of a world: generational slots over dense, swap-removed arrays.

mod bytes;
mod family;
mod places;
mod search;
mod sorts;

use alloc::vec::Vec;

pub(crate) use places::Places;

use super::census::Census;
use super::index::{QueryIndex, SolidIndex};
use super::last_step::LastStep;
use super::revisions::Revisions;
use super::{Body, BodyDef, Filter, Marks, Tag};
use crate::Handle;
use crate::buffer::bytes;
use crate::error::{Error, Result};
use crate::events::Target;
use crate::geometry::{Corners, Hull};
use crate::math::{Aabb, Pose, Vec2};
use crate::prefetch::{prefetch, prefetch_both_ends};

const VACANT: u32 = u32::MAX;

/// Each job of a step streams through a few narrow arrays, since a large world is bound by the speed of memory.
#[derive(Debug, Default)]
pub(crate) struct Bodies {
    // By slot. Contacts and the broad phase know bodies by slot, which removing another body does not change.
    /// The generation of the body in the slot, and zero if there is none.
    occupants: Vec<u32>,
    /// Into the records.
    indices: Vec<u32>,
    tags: Vec<Tag>,
    positions: Vec<Vec2>,
    /// The bounds relative to the position.
    extents: Vec<Aabb>,
    /// During a step, a moving body's bounds cover its whole path.
    bounds: Vec<Aabb>,
    pub marks: Vec<Marks>,

    /// Dense.
    records: Vec<Body>,

    free: Vec<u32>,
    /// The slots that are [`Marks::GONE`].
    departed: Vec<u32>,
    /// The slots of each parent and child, sorted.
    links: Vec<(u32, u32)>,
    census: Census,
    for_queries: QueryIndex,
    solid_count: usize,
    /// Leaves out those on no layer, which nothing can meet.
    solids: SolidIndex,
    /// How many are marked [`Marks::CROWDS`].
    crowding_count: usize,
    conveyor_count: usize,
    pub revisions: Revisions,
    pub last_step: LastStep,
}

impl Bodies {
    #[inline]
    pub fn len(&self) -> usize {
        self.records.len()
    }

    /// The slot of a living body.
    #[inline]
    pub fn slot(&self, handle: Handle) -> Result<u32> {
        if self.holds(handle) { Ok(handle.slot) } else { Err(Error::StaleHandle(handle)) }
    }

    #[inline]
    fn holds(&self, handle: Handle) -> bool {
        (handle.generation != 0) & (self.occupants.get(handle.slot as usize) == Some(&handle.generation))
    }

    #[inline]
    pub fn is_alive(&self, slot: u32) -> bool {
        self.occupants.get(slot as usize).is_some_and(|&generation| generation != 0)
    }

    /// The slots of the living bodies, in order.
    pub fn living(&self) -> impl Iterator<Item = u32> {
        (0..self.marks.len() as u32).filter(|&slot| self.is_alive(slot))
    }

    /// Of a body that is alive or, during a step, has just gone.
    #[inline]
    pub fn tag(&self, slot: u32) -> &Tag {
        &self.tags[slot as usize]
    }

    pub fn set_user(&mut self, slot: u32, user: u64) {
        self.tags[slot as usize].user = user;
        self.revisions.note(slot);
    }

    pub fn set_filter(&mut self, slot: u32, filter: Filter) {
        self.census.count(core::mem::replace(&mut self.tags[slot as usize].filter, filter), -1);
        self.revisions.note(slot);
        self.census.count(filter, 1);
        self.mark(slot, Marks::CHANGED | Marks::REFILTERED);
        if self.has(slot, Marks::SOLID) {
            self.solids.set_member(slot, filter.layer != 0, &self.bounds[slot as usize]);
        }
    }

    /// False if the filters are such that bodies only ever meet the level.
    pub fn any_meet(&self) -> bool {
        self.census.any_meet(self.len())
    }

    #[inline]
    pub fn prefetch_tag(&self, slot: u32) {
        prefetch_both_ends(&self.tags, slot as usize);
    }

    /// Starts to fetch where a body is, and how to find its record.
    #[inline]
    pub fn prefetch_place(&self, slot: u32) {
        prefetch(&self.positions, slot as usize);
        prefetch(&self.extents, slot as usize);
        prefetch(&self.indices, slot as usize);
    }

    #[inline]
    pub fn prefetch_record(&self, slot: u32) {
        prefetch_both_ends(&self.records, self.index(slot));
    }

    #[inline]
    pub fn filter(&self, slot: u32) -> Filter {
        self.tag(slot).filter
    }

    #[inline]
    pub fn handle(&self, slot: u32) -> Handle {
        self.tag(slot).handle(slot)
    }

    #[inline]
    fn index(&self, slot: u32) -> usize {
        self.indices[slot as usize] as usize
    }

    #[inline]
    pub fn get(&self, slot: u32) -> &Body {
        &self.records[self.index(slot)]
    }

    /// For what does not change the bounds.
    #[inline]
    pub fn get_mut(&mut self, slot: u32) -> &mut Body {
        let index = self.index(slot);
        &mut self.records[index]
    }

    #[inline]
    pub fn at(&self, slot: u32) -> Vec2 {
        self.positions[slot as usize]
    }

    #[inline]
    pub fn pose(&self, slot: u32) -> Pose {
        Pose::new(self.at(slot), self.get(slot).angle)
    }

    #[inline]
    pub fn hull<'a>(&'a self, slot: u32, room: &'a mut Corners) -> Hull<'a> {
        self.get(slot).shape.hull(self.pose(slot).into(), room)
    }

    #[inline]
    pub fn extent(&self, slot: u32) -> Aabb {
        self.extents[slot as usize]
    }

    #[inline]
    pub fn bounds(&self) -> &[Aabb] {
        &self.bounds
    }

    #[inline]
    pub fn has(&self, slot: u32, marks: Marks) -> bool {
        self.marks[slot as usize].any(marks)
    }

    #[inline]
    pub fn mark(&mut self, slot: u32, marks: Marks) {
        self.marks[slot as usize].set(marks, true);
    }

    #[inline]
    pub fn target(&self, slot: u32) -> Target {
        Target::of_body(self.handle(slot), self.tag(slot).user)
    }

    #[inline]
    pub fn filters_meet(&self, a: u32, b: u32) -> bool {
        self.filter(a).meets(&self.filter(b))
    }

    /// Whether two bodies' filters and families let them meet.
    #[inline]
    pub fn interact(&self, a: u32, b: u32) -> bool {
        self.filters_meet(a, b) && (self.links.is_empty() || self.root(a) != self.root(b))
    }

    /// Adds a body whose definition has been checked.
    pub fn insert(&mut self, def: &BodyDef) -> Handle {
        self.reserve(1);
        let slot = self.free.pop().unwrap_or_else(|| self.new_slot(0));
        self.tags[slot as usize].generation += 1;
        self.occupy(slot, def);
        self.mark(slot, Marks::NEW);
        self.handle(slot)
    }

    /// Makes room for this many more. Arrays grow by an eighth, since doubling them could waste half the memory.
    pub fn reserve(&mut self, more: usize) {
        let slots = more.saturating_sub(self.free.len());
        if self.marks.len() + slots > self.marks.capacity() {
            self.reserve_slots(slots.max(self.marks.len() / 8 + 4));
        }
        if self.len() + more > self.records.capacity() {
            self.records.reserve_exact(more.max(self.len() / 8 + 4));
        }
    }

    fn reserve_slots(&mut self, more: usize) {
        self.occupants.reserve_exact(more);
        self.indices.reserve_exact(more);
        self.tags.reserve_exact(more);
        self.positions.reserve_exact(more);
        self.extents.reserve_exact(more);
        self.bounds.reserve_exact(more);
        self.marks.reserve_exact(more);
    }

    fn new_slot(&mut self, generation: u32) -> u32 {
        self.occupants.push(0);
        self.indices.push(VACANT);
        self.tags.push(Tag { generation, ..Tag::default() });
        self.positions.push(Vec2::ZERO);
        self.extents.push(Aabb::EMPTY);
        self.bounds.push(Aabb::EMPTY);
        self.marks.push(Marks::NONE);
        self.marks.len() as u32 - 1
    }

    fn occupy(&mut self, slot: u32, def: &BodyDef) {
        let (tag, &BodyDef { layer, mask, group, user, .. }) = (&mut self.tags[slot as usize], def);
        (tag.filter, tag.user) = (Filter { layer, mask, group }, user);
        self.occupants[slot as usize] = tag.generation;
        self.census.count(tag.filter, 1);
        self.indices[slot as usize] = self.records.len() as u32;
        self.records.push(Body::new(slot, def));
        self.enrol(slot, true);
        self.mark(slot, Marks::REFILTERED);
        self.measure(slot);
        self.set_at(slot, def.pose.at);
    }

    pub fn remove(&mut self, slot: u32) {
        self.leave_family(slot);
        self.revisions.note(slot);
        let (index, marks) = (self.index(slot), self.marks[slot as usize]);
        self.enrol(slot, false);
        self.census.count(self.filter(slot), -1);
        self.records.swap_remove(index);
        if let Some(swapped) = self.records.get(index) {
            self.indices[swapped.slot as usize] = index as u32;
        }
        (self.occupants[slot as usize], self.indices[slot as usize]) = (0, VACANT);
        self.marks[slot as usize] = Marks::NONE;
        self.set_bounds(slot, Aabb::EMPTY);
        // A body that no step has seen has no contacts to end.
        if marks.any(Marks::NEW) {
            self.release(slot);
        } else {
            self.mark(slot, Marks::GONE);
            self.departed.push(slot);
        }
    }

    /// A slot whose generations have run out is never used again, so that no handle can come back to life.
    fn release(&mut self, slot: u32) {
        if self.tag(slot).generation < u32::MAX {
            self.free.push(slot);
        }
    }

    pub fn begin_step(&mut self) {
        self.departed.sort_unstable();
        self.marks.iter_mut().for_each(|marks| marks.set(Marks::WALL | Marks::CEILING, false));
    }

    pub fn end_step(&mut self) {
        while let Some(slot) = self.departed.pop() {
            self.release(slot);
        }
        self.marks.iter_mut().for_each(|marks| marks.set(Marks::OF_ONE_STEP, false));
        self.for_queries.forget_scans();
    }

    pub fn memory(&self) -> usize {
        let places = bytes(&self.positions) + bytes(&self.extents) + bytes(&self.bounds);
        let by_slot = bytes(&self.occupants) + bytes(&self.indices) + bytes(&self.tags) + places + bytes(&self.marks);
        let dense = bytes(&self.records) + self.records.iter().map(Body::extra_memory).sum::<usize>();
        by_slot + dense + bytes(&self.free) + bytes(&self.departed) + bytes(&self.links) + self.last_step.memory()
    }

    pub fn index_memory(&self) -> usize {
        self.for_queries.memory() + self.solids.memory()
    }
}
