//! Changing where bodies are, and the bounds that follow from that.

use super::Bodies;
use crate::Handle;
use crate::body::{Body, Marks};
use crate::geometry::Corners;
use crate::limits::MAX_COORDINATE;
use crate::math::{Aabb, DVec, Frame, Pose, Vec2};
use crate::shape::Shape;

impl Bodies {
    #[inline(always)]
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
        self.for_queries.forget(&mut self.marks);
        self.for_queries.forget_scans();
        self.solids.touch();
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
        self.set_bounds(slot, bounds(&self.get(slot).shape, extent).union(&extent.shifted(end.at)));
        self.mark(slot, Marks::SWEPT | Marks::MOVED);
    }

    #[inline(always)]
    fn set_angle(&mut self, slot: u32, angle: f32) {
        if self.get(slot).angle != angle {
            self.get_mut(slot).angle = angle + 0.0;
            self.measure(slot);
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
    pub fn tighten_bounds(&mut self) {
        for slot in Marks::SWEPT.slots(&self.marks) {
            self.bounds[slot as usize] = self.extents[slot as usize].shifted(self.positions[slot as usize]);
        }
        self.solids.touch();
    }
}
