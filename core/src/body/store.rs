//! Every body of a world: generational slots over dense, swap-removed arrays.

mod bytes;
mod family;

use alloc::vec::Vec;

use super::index::{QueryIndex, SolidIndex};
use super::{Body, BodyDef, Marks, Response};
use crate::Handle;
use crate::broad::RowsScratch;
use crate::error::{Error, Result};
use crate::events::Target;
use crate::geometry::{Corners, Hull};
use crate::limits::MAX_COORDINATE;
use crate::math::{Aabb, DVec, Frame, Pose, Vec2};
use crate::profile::bytes;
use crate::shape::Shape;

const VACANT: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
struct Slot {
    /// Of the body that has the slot, or had it last.
    generation: u32,
    /// Into the dense arrays.
    index: u32,
}

/// All that placing a body reads and writes of the dense data.
#[derive(Clone, Copy, Debug)]
struct Spot {
    at: Vec2,
    /// The bounds relative to `at`.
    extent: Aabb,
}

#[derive(Debug, Default)]
pub(crate) struct Bodies {
    // By slot. Contacts and the broad phase know bodies by slot, which removing another body does not change.
    slots: Vec<Slot>,
    /// During a step, a moving body's bounds cover its whole path.
    bounds: Vec<Aabb>,
    pub marks: Vec<Marks>,

    // Dense.
    spots: Vec<Spot>,
    records: Vec<Body>,

    free: Vec<u32>,
    /// The slot and user data of each body that is [`Marks::GONE`].
    departed: Vec<(u32, u64)>,
    /// The slots of each parent and child, sorted.
    links: Vec<(u32, u32)>,
    for_queries: QueryIndex,
    solids: SolidIndex,
}

impl Bodies {
    #[inline]
    pub fn len(&self) -> usize {
        self.records.len()
    }

    /// The slot of a living body.
    #[inline]
    pub fn slot(&self, handle: Handle) -> Result<u32> {
        match self.slots.get(handle.slot as usize) {
            Some(slot) if slot.generation == handle.generation && slot.index != VACANT => Ok(handle.slot),
            _ => Err(Error::StaleHandle(handle)),
        }
    }

    #[inline]
    pub fn is_alive(&self, slot: u32) -> bool {
        self.slots.get(slot as usize).is_some_and(|slot| slot.index != VACANT)
    }

    /// The slots of the living bodies, in order.
    pub fn living(&self) -> impl Iterator<Item = u32> {
        (0..self.slots.len() as u32).filter(|&slot| self.is_alive(slot))
    }

    #[inline]
    pub fn handle(&self, slot: u32) -> Handle {
        Handle { slot, generation: self.slots[slot as usize].generation }
    }

    #[inline]
    fn index(&self, slot: u32) -> usize {
        self.slots[slot as usize].index as usize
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
        self.spots[self.index(slot)].at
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
        self.spots[self.index(slot)].extent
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

    /// A body that is alive or, during a step, has just gone.
    #[inline]
    pub fn target(&self, slot: u32) -> Target {
        let user = match self.records.get(self.index(slot)) {
            Some(body) => body.user,
            None => self.departed[self.departed.partition_point(|&(other, _)| other < slot)].1,
        };
        Target::of_body(self.handle(slot), user)
    }

    /// Whether two bodies' filters and families let them meet.
    #[inline]
    pub fn interact(&self, a: u32, b: u32) -> bool {
        self.get(a).filter.meets(&self.get(b).filter) && (self.links.is_empty() || self.root(a) != self.root(b))
    }

    /// Adds a body whose definition has been checked.
    pub fn insert(&mut self, def: &BodyDef) -> Handle {
        let slot = self.free.pop().unwrap_or_else(|| self.new_slot(0));
        self.slots[slot as usize].generation += 1;
        self.occupy(slot, def);
        self.mark(slot, Marks::NEW);
        self.handle(slot)
    }

    /// Makes room for exactly this many more, where growing one by one could take twice the memory.
    pub fn reserve(&mut self, more: usize) {
        let slots = more.saturating_sub(self.free.len());
        self.slots.reserve(slots);
        self.bounds.reserve(slots);
        self.marks.reserve(slots);
        self.spots.reserve(more);
        self.records.reserve(more);
    }

    fn new_slot(&mut self, generation: u32) -> u32 {
        self.slots.push(Slot { generation, index: VACANT });
        self.bounds.push(Aabb::EMPTY);
        self.marks.push(Marks::NONE);
        self.slots.len() as u32 - 1
    }

    fn occupy(&mut self, slot: u32, def: &BodyDef) {
        self.slots[slot as usize].index = self.records.len() as u32;
        self.records.push(Body::new(slot, def));
        self.spots.push(Spot { at: def.pose.at, extent: Aabb::EMPTY });
        match def.response {
            Response::Ball => self.mark(slot, Marks::BALL),
            Response::Solid => {
                self.mark(slot, Marks::SOLID);
                self.solids.insert(slot);
            }
            _ => {}
        }
        self.mark(slot, Marks::REFILTERED);
        self.measure(slot);
        self.set_at(slot, def.pose.at);
    }

    pub fn remove(&mut self, slot: u32) {
        self.leave_family(slot);
        let (index, marks) = (self.index(slot), self.marks[slot as usize]);
        if marks.any(Marks::SOLID) {
            self.solids.remove(slot);
        }
        self.spots.swap_remove(index);
        let user = self.records.swap_remove(index).user;
        if let Some(swapped) = self.records.get(index) {
            self.slots[swapped.slot as usize].index = index as u32;
        }
        self.slots[slot as usize].index = VACANT;
        self.marks[slot as usize] = marks.only(Marks::MISFILED);
        self.set_bounds(slot, Aabb::EMPTY);
        // A body that no step has seen has no contacts to end.
        if marks.any(Marks::NEW) {
            self.release(slot);
        } else {
            self.mark(slot, Marks::GONE);
            self.departed.push((slot, user));
        }
    }

    /// A slot whose generations have run out is never used again, so that no handle can come back to life.
    fn release(&mut self, slot: u32) {
        if self.slots[slot as usize].generation < u32::MAX {
            self.free.push(slot);
        }
    }

    #[inline]
    pub fn set_bounds(&mut self, slot: u32, bounds: Aabb) {
        self.bounds[slot as usize] = bounds;
        self.mark(slot, Marks::CHANGED);
        self.for_queries.touch(slot, &bounds, &mut self.marks);
        if self.has(slot, Marks::SOLID) {
            self.solids.touch();
        }
    }

    #[inline]
    pub fn set_at(&mut self, slot: u32, at: Vec2) {
        let index = self.index(slot);
        let spot = &mut self.spots[index];
        spot.at = at;
        let bounds = spot.extent.shifted(at);
        self.set_bounds(slot, bounds);
    }

    /// Teleports many bodies, if all are alive, in range, and none can have others to take along. Says whether it did.
    pub fn place_plain(&mut self, handles: &[Handle], positions: &[Vec2]) -> bool {
        let in_range = |at: &Vec2| (at.x.abs() <= MAX_COORDINATE) & (at.y.abs() <= MAX_COORDINATE);
        if self.has_families()
            || handles.len() < self.len() / 16
            || !positions.iter().fold(true, |all, at| all & in_range(at))
            || !handles.iter().all(|&handle| self.slot(handle).is_ok())
        {
            return false;
        }
        self.for_queries.forget(&mut self.marks);
        self.for_queries.forget_scans();
        self.solids.touch();
        let count = self.slots.len();
        let (slots, bounds, marks) = (&self.slots[..], &mut self.bounds[..count], &mut self.marks[..count]);
        for (handle, &at) in handles.iter().zip(positions) {
            let slot = handle.slot as usize;
            let spot = &mut self.spots[slots[slot].index as usize];
            (spot.at, bounds[slot]) = (at, spot.extent.shifted(at));
            marks[slot].set(Marks::CHANGED | Marks::PLACED, true);
        }
        true
    }

    #[inline]
    pub fn set_pose(&mut self, slot: u32, pose: Pose) {
        if self.get(slot).angle != pose.angle {
            self.get_mut(slot).angle = pose.angle + 0.0;
            self.measure(slot);
        }
        self.set_at(slot, pose.at);
    }

    pub fn set_shape(&mut self, slot: u32, shape: Shape) {
        self.get_mut(slot).shape = shape;
        self.measure(slot);
        self.set_at(slot, self.at(slot));
    }

    /// Works out the extent of a body's shape at its angle.
    fn measure(&mut self, slot: u32) {
        let index = self.index(slot);
        let Body { shape, angle, .. } = &self.records[index];
        let (min, max) = shape.hull(Frame::new(DVec::ZERO, (*angle).into()), &mut Corners::new()).extent();
        self.spots[index].extent = Aabb::new(min.narrow_toward(DVec::splat(-1.0)), max.narrow_toward(DVec::splat(1.0)));
        self.marks[slot as usize].set(Marks::BOX, matches!(shape, Shape::Box { .. }) && *angle == 0.0);
    }

    /// Visits each body whose bounds meet `area`, once, in no fixed order.
    pub fn visit(&self, area: &Aabb, visit: impl FnMut(u32)) {
        self.for_queries.visit(&self.bounds, &self.marks, area, visit);
    }

    /// The side of a square that is cheap to [`visit`](Self::visit), unless every area costs the same.
    #[inline]
    pub fn grain(&self) -> Option<f64> {
        self.for_queries.grain()
    }

    #[inline]
    pub fn has_solids(&self) -> bool {
        !self.solids.is_empty()
    }

    /// Visits each solid body whose bounds meet `area`, once, in no fixed order.
    #[inline]
    pub fn visit_solids(&self, area: &Aabb, visit: impl FnMut(u32)) {
        self.solids.visit(&self.bounds, area, visit);
    }

    pub fn index_solids(&mut self, scratch: &mut RowsScratch) {
        self.solids.refresh(&self.bounds, scratch);
    }

    /// Marks every body whose bounds meet `area`.
    pub fn mark_within(&mut self, area: &Aabb, marks: Marks) {
        for (own, bounds) in self.marks.iter_mut().zip(&self.bounds) {
            *own = *own | if bounds.meets(area) { marks } else { Marks::NONE };
        }
    }

    /// Shrinks the bounds of the bodies that moved, from their whole paths to where they ended.
    pub fn tighten_bounds(&mut self) {
        for slot in Marks::SWEPT.slots(&self.marks) {
            let spot = &self.spots[self.slots[slot as usize].index as usize];
            self.bounds[slot as usize] = spot.extent.shifted(spot.at);
        }
    }

    pub fn begin_step(&mut self) {
        self.departed.sort_unstable();
        self.marks.iter_mut().for_each(|marks| marks.set(Marks::WALL | Marks::CEILING, false));
    }

    pub fn end_step(&mut self) {
        while let Some((slot, _)) = self.departed.pop() {
            self.release(slot);
        }
        self.marks.iter_mut().for_each(|marks| marks.set(Marks::OF_ONE_STEP, false));
        self.for_queries.forget_scans();
    }

    pub fn memory(&self) -> usize {
        let by_slot = bytes(&self.slots) + bytes(&self.bounds) + bytes(&self.marks);
        let dense =
            bytes(&self.spots) + bytes(&self.records) + self.records.iter().map(Body::extra_memory).sum::<usize>();
        by_slot + dense + bytes(&self.free) + bytes(&self.departed) + bytes(&self.links)
    }

    pub fn index_memory(&self) -> usize {
        self.for_queries.memory() + self.solids.memory()
    }
}
