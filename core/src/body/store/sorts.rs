//! What sort each body is, and what that makes it to the others.

use super::Bodies;
use crate::body::{Body, BodyDef, Filter, Marks, Response};
use crate::math::Aabb;

impl Bodies {
    /// Marks and counts a body as the sort that it is, or takes that back.
    pub(super) fn enrol(&mut self, slot: u32, is_in: bool) {
        let (body, change) = (&self.records[self.index(slot)], if is_in { 1 } else { -1 });
        let (marks, layer) = (&mut self.marks[slot as usize], self.tags[slot as usize].filter.layer);
        marks.set(Marks::BALL, is_in && body.response == Response::Ball);
        if body.response == Response::Solid {
            marks.set(Marks::SOLID, is_in);
            self.solid_count = self.solid_count.wrapping_add_signed(change);
            self.solids.set_member(slot, is_in && layer != 0, &Aabb::EMPTY);
        }
        if body.extra().among.crowds() {
            marks.set(Marks::CROWDS, is_in);
            self.crowding_count = self.crowding_count.wrapping_add_signed(change);
        }
        if body.extra().surface.effects().conveys {
            self.conveyor_count = self.conveyor_count.wrapping_add_signed(change);
        }
    }

    /// Gives a body all of a checked definition but the pose.
    pub fn redefine(&mut self, slot: u32, def: &BodyDef) {
        let mut body = Body::new(slot, def);
        body.angle = self.get(slot).angle;
        if let attachment @ Some(_) = self.attachment(slot) {
            body.extra_mut().attachment = attachment;
        }
        self.enrol(slot, false);
        *self.get_mut(slot) = body;
        self.set_user(slot, def.user);
        self.set_filter(slot, Filter { layer: def.layer, mask: def.mask, group: def.group });
        self.enrol(slot, true);
        self.measure(slot);
        self.set_at(slot, self.at(slot));
    }

    /// The slots that are marked [`Marks::CROWDS`].
    pub fn crowding(&self) -> impl Iterator<Item = u32> {
        Marks::CROWDS.slots(if self.has_crowding() { &self.marks } else { &[] })
    }

    #[inline]
    pub fn has_crowding(&self) -> bool {
        self.crowding_count > 0
    }

    #[inline]
    pub fn has_conveyors(&self) -> bool {
        self.conveyor_count > 0
    }

    /// Whether `other` is on these layers, and could block the body by that. Balls have their own way with each other.
    #[inline]
    pub fn can_block(&self, other: u32, slot: u32, layers: u32) -> bool {
        self.filter(other).layer & layers != 0
            && other != slot
            && !self.has(other, Marks::SOLID)
            && !(self.has(other, Marks::BALL) && self.has(slot, Marks::BALL))
            && self.interact(slot, other)
    }

    /// Whether a body is blocked by another that is not solid.
    #[inline]
    pub fn is_blocked_by(&self, slot: u32, other: u32) -> bool {
        self.has(slot, Marks::CROWDS) && self.can_block(other, slot, self.get(slot).blocked_by())
    }

    /// Whether a body shoves another that blocks it.
    pub fn pushes(&self, slot: u32, other: u32) -> bool {
        self.get(slot).extra().among.push_mask & self.filter(other).layer != 0 && self.get(other).is_movable()
    }
}
