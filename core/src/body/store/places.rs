//! Changing where bodies are, and the bounds that follow from that.

use super::Bodies;
use crate::Handle;
use crate::body::{Body, Marks};
use crate::crew::{Crew, side_by_side};
use crate::geometry::Corners;
use crate::limits::MAX_COORDINATE;
use crate::math::{Aabb, DVec, Frame, Pose, Vec2};
use crate::shape::Shape;

/// The fewest slots that are worth a thread.
const LEAST_EACH: usize = 8192;

impl Bodies {
    #[inline(always)]
    pub fn set_bounds(&mut self, slot: u32, bounds: Aabb) {
        self.bounds[slot as usize] = bounds;
        self.mark(slot, Marks::CHANGED);
        self.for_queries.touch(slot, &bounds);
        if self.has(slot, Marks::SOLID) {
            self.solids.touch(slot, &bounds);
        }
    }

    #[inline]
    pub fn set_at(&mut self, slot: u32, at: Vec2) {
        self.positions[slot as usize] = at;
        self.set_bounds(slot, self.extent(slot).shifted(at));
    }

    /// Teleports many bodies, if all are alive, in range, and none can have others to take along. Says whether it did.
    pub fn place_plain(&mut self, handles: &[Handle], positions: &[Vec2]) -> bool {
        let in_range = |at: &Vec2| (at.x.abs() <= MAX_COORDINATE) & (at.y.abs() <= MAX_COORDINATE);
        if self.has_families()
            || handles.len() < self.len() / 16
            || !positions.iter().fold(true, |all, at| all & in_range(at))
            || !handles.iter().all(|&handle| self.holds(handle))
        {
            return false;
        }
        self.for_queries.forget();
        self.for_queries.forget_scans();
        self.solids.forget();
        // Slices of one length share one bounds check.
        let count = self.marks.len();
        let (own, extents) = (&mut self.positions[..count], &self.extents[..count]);
        let (bounds, marks) = (&mut self.bounds[..count], &mut self.marks[..count]);
        for (handle, &at) in handles.iter().zip(positions) {
            let slot = handle.slot as usize;
            (own[slot], bounds[slot]) = (at, extents[slot].shifted(at));
            marks[slot].set(Marks::CHANGED | Marks::PLACED, true);
        }
        true
    }

    #[inline]
    pub fn set_pose(&mut self, slot: u32, pose: Pose) {
        self.set_angle(slot, pose.angle);
        self.set_at(slot, pose.at);
    }

    /// Puts a body at the end of a path, with bounds that cover all of it. `bounds` gives those, from its shape and extent.
    #[inline(always)]
    pub fn sweep_to(&mut self, slot: u32, end: Pose, bounds: impl FnOnce(&Shape, Aabb) -> Aabb) {
        self.set_angle(slot, end.angle);
        self.positions[slot as usize] = end.at;
        let extent = self.extent(slot);
        self.set_bounds(slot, bounds(&self.get(slot).shape, extent));
        self.mark(slot, Marks::SWEPT | Marks::MOVED);
    }

    #[inline(always)]
    fn set_angle(&mut self, slot: u32, angle: f32) {
        if self.get(slot).angle != angle {
            self.get_mut(slot).angle = angle + 0.0;
            match self.get(slot).shape.is_round() {
                true => self.revisions.note(slot),
                false => self.measure(slot),
            }
        }
    }

    pub fn set_shape(&mut self, slot: u32, shape: Shape) {
        self.get_mut(slot).shape = shape;
        self.measure(slot);
        self.set_at(slot, self.at(slot));
    }

    /// Works out the extent of a body's shape at its angle.
    pub(super) fn measure(&mut self, slot: u32) {
        self.revisions.note(slot);
        let Body { shape, angle, .. } = &self.records[self.index(slot)];
        let (min, max) = shape.hull(Frame::new(DVec::ZERO, (*angle).into()), &mut Corners::new()).extent();
        self.extents[slot as usize] =
            Aabb::new(min.narrow_toward(DVec::splat(-1.0)), max.narrow_toward(DVec::splat(1.0)));
        self.marks[slot as usize].set(Marks::BOX, matches!(shape, Shape::Box { .. }) && *angle == 0.0);
    }

    /// Shrinks the bounds of the bodies that moved, from their whole paths to where they ended.
    pub fn tighten_bounds(&mut self, crew: Crew) {
        let mut places = self.places();
        let runs = crew.sized_for(places.len(), LEAST_EACH).runs(places.len());
        side_by_side(runs.map(move |run| places.split_off(run.end as u32)), &|places: Places<'_>| {
            for rank in Marks::SWEPT.slots(places.marks).map(|rank| rank as usize) {
                places.bounds[rank] = places.extents[rank].shifted(places.positions[rank]);
            }
        });
        self.solids.forget();
    }

    /// After writing to them, [`refile`](Self::refile) the slots.
    pub fn places(&mut self) -> Places<'_> {
        let Self { positions, extents, bounds, marks, .. } = self;
        Places { first: 0, positions, extents, bounds, marks }
    }

    /// Tells the index of queries that these slots have new bounds.
    pub fn refile(&mut self, slots: impl Iterator<Item = u32>) {
        if self.for_queries.is_built() {
            slots.for_each(|slot| self.for_queries.touch(slot, &self.bounds[slot as usize]));
        }
    }
}

/// Where the bodies of a run of slots are, for one thread to change.
pub(crate) struct Places<'a> {
    first: u32,
    positions: &'a mut [Vec2],
    extents: &'a [Aabb],
    bounds: &'a mut [Aabb],
    marks: &'a mut [Marks],
}

impl Places<'_> {
    pub fn len(&self) -> usize {
        self.marks.len()
    }

    /// Takes away the slots before `end`.
    #[inline]
    pub fn split_off(&mut self, end: u32) -> Self {
        let taken = ..self.rank(end);
        Self {
            first: core::mem::replace(&mut self.first, end),
            positions: self.positions.split_off_mut(taken).unwrap_or_default(),
            extents: self.extents.split_off(taken).unwrap_or_default(),
            bounds: self.bounds.split_off_mut(taken).unwrap_or_default(),
            marks: self.marks.split_off_mut(taken).unwrap_or_default(),
        }
    }

    /// How far into the run a slot is.
    #[inline(always)]
    pub fn rank(&self, slot: u32) -> usize {
        (slot - self.first) as usize
    }

    /// [`Bodies::sweep_to`] for a body that has not turned and is not solid. It also gains `marks`.
    #[inline(always)]
    pub fn sweep_to(&mut self, slot: u32, end: Vec2, bounds: Aabb, marks: Marks) {
        let rank = self.rank(slot);
        (self.positions[rank], self.bounds[rank]) = (end, bounds);
        self.marks[rank].set(marks | Marks::CHANGED | Marks::SWEPT | Marks::MOVED, true);
    }
}
