//! What lies near a move besides tiles, as far as the short cuts need to know.

use crate::body::Filter;
use crate::math::Aabb;
use crate::scene::{Obstacle, Scene};
use crate::surface::Role;

/// The static pieces and solid bodies that could block a move.
#[derive(Clone, Copy)]
pub(super) enum Blocking<'a> {
    Nothing,
    Piece(Obstacle<'a>),
    Solid(u32),
    Several,
}

pub(super) struct Nearby<'a> {
    pub blocking: Blocking<'a>,
    pub has_triggers: bool,
}

impl<'a> Nearby<'a> {
    pub const NOTHING: Self = Self { blocking: Blocking::Nothing, has_triggers: false };

    #[inline(always)]
    pub fn add_statics(&mut self, scene: &Scene<'a>, area: &Aabb, layers: u32) {
        scene.visit_statics(area, layers, |piece| match piece.role {
            Role::Trigger => self.has_triggers = true,
            _ => self.add(Blocking::Piece(*piece)),
        });
    }

    #[inline(always)]
    pub fn add_solids(&mut self, scene: &Scene<'_>, area: &Aabb, filter: Filter) {
        if scene.bodies.has_solids() {
            scene.bodies.visit_solids(area, |slot| {
                if filter.meets(&scene.bodies.filter(slot)) {
                    self.add(Blocking::Solid(slot));
                }
            });
        }
    }

    #[inline(always)]
    fn add(&mut self, one: Blocking<'a>) {
        self.blocking = if matches!(self.blocking, Blocking::Nothing) { one } else { Blocking::Several };
    }
}
