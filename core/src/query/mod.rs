//! Asking what is where.

mod batch;
mod cast;
mod circles;
mod ray;
mod region;
mod results;

pub use batch::Batch;
pub use results::{CastHit, Closest, Overlap, Want};

use crate::crew::Crew;
use crate::events::Target;
use crate::geometry::Corners;
use crate::history::{Moment, Traits};
use crate::math::{Aabb, DVec, Frame};
use crate::scene::{Obstacle, Part, Scene};
use crate::setters::setters;
use crate::shape::Shape;
use crate::surface::Role;
use crate::{Handle, SimdLevel};

/// What a [`Query`] sees, and when.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct QueryFilter {
    /// The layers to see. The default is all.
    pub mask: u32,
    /// A body not to see. The default is [`Handle::NONE`].
    pub ignore: Handle,
    /// A non-zero group not to see.
    pub ignore_group: u32,
    /// Whether rays, casts and `closest` meet trigger tiles and statics. Points and overlaps always find them.
    pub triggers: bool,
    /// Whether to see bodies that are not solid. The default is true; false leaves what would block a move.
    pub bodies: bool,
    /// A past time at which to see the bodies: `k` is the end of tick `k`, and fractions lie between. It needs
    /// [history](crate::Settings::history). Tiles and statics are always as they are now.
    #[doc(alias = "lag compensation", alias = "rewind")]
    pub time: Option<f64>,
}

impl Default for QueryFilter {
    fn default() -> Self {
        Self { mask: u32::MAX, ignore: Handle::NONE, ignore_group: 0, triggers: false, bodies: true, time: None }
    }
}

impl QueryFilter {
    setters! {
        mask: u32,
        ignore: Handle,
        ignore_group: u32,
        triggers: bool,
        bodies: bool,
        time: some f64,
    }
}

/// A filtered view of a [`World`](crate::World), from [`World::query`](crate::World::query).
#[derive(Clone, Copy)]
pub struct Query<'a> {
    scene: Scene<'a>,
    filter: QueryFilter,
    past: Option<Moment<'a>>,
    simd: SimdLevel,
    crew: Crew,
}

impl<'a> Query<'a> {
    #[inline]
    pub(crate) fn new(
        scene: Scene<'a>,
        filter: QueryFilter,
        past: Option<Moment<'a>>,
        simd: SimdLevel,
        crew: Crew,
    ) -> Self {
        Self { scene, filter, past, simd, crew }
    }

    /// Whether rays, casts and `closest` meet a tile or static with this role.
    #[inline]
    fn meets(&self, role: Role) -> bool {
        role != Role::Trigger || self.filter.triggers
    }

    #[inline]
    fn has_bodies(&self) -> bool {
        let bodies = self.scene.bodies;
        self.past.is_some() || if self.filter.bodies { bodies.len() > 0 } else { bodies.has_solids() }
    }

    /// Visits the bodies that the filter lets through and that may meet `area`, in no fixed order.
    #[inline]
    fn visit_bodies(&self, area: &Aabb, mut visit: impl FnMut(&Obstacle<'_>, Target)) {
        let mut placed = |traits: &Traits, shape: &Shape, frame: Frame| {
            let mut room = Corners::new();
            let (part, open) =
                (Part::Body { slot: traits.handle.slot }, self.scene.open_side(traits.role, || traits.open_side));
            let obstacle = Obstacle { part, hull: shape.hull(frame, &mut room), role: traits.role, open };
            visit(&obstacle, Target::of_body(traits.handle, traits.user));
        };
        let bodies = self.scene.bodies;
        match self.past {
            Some(past) => past.visit(area, |traits: &Traits, shape: &Shape, frame: Frame| {
                if self.admits(traits.handle, traits.layer, traits.group)
                    && (self.filter.bodies || traits.role != Role::Trigger)
                {
                    placed(traits, shape, frame);
                }
            }),
            None => self.visit_present(area, |slot| {
                placed(&Traits::of(bodies, slot), &bodies.get(slot).shape, bodies.pose(slot).into())
            }),
        }
    }

    /// Visits the slots of the same bodies, as they are now.
    #[inline]
    fn visit_present(&self, area: &Aabb, mut visit: impl FnMut(u32)) {
        let bodies = self.scene.bodies;
        let filtered = |slot| {
            if self.admits(bodies.handle(slot), bodies.filter(slot).layer, bodies.filter(slot).group) {
                visit(slot);
            }
        };
        if self.filter.bodies { bodies.visit(area, filtered) } else { bodies.visit_solids(area, filtered) }
    }

    #[inline]
    fn admits(&self, handle: Handle, layer: u32, group: u32) -> bool {
        let QueryFilter { mask, ignore, ignore_group, .. } = self.filter;
        layer & mask != 0 && handle != ignore && (ignore_group == 0 || group != ignore_group)
    }

    /// Visits the bodies that a rectangle may meet as it moves, some more than once, nearest first. `visit` answers
    /// with the fraction of the move that is still of interest, which starts as `wanted`.
    #[inline]
    fn visit_bodies_along(
        &self,
        (min, max): (DVec, DVec),
        by: DVec,
        mut wanted: f64,
        mut visit: impl FnMut(&Obstacle<'_>, Target) -> f64,
    ) {
        if !self.has_bodies() {
            return;
        }
        let grain = self.past.map_or_else(|| self.scene.bodies.grain(), |past| past.grain());
        let leg = grain.map(|grain| grain + (max - min).longest());
        let legs = leg.map_or(1, |leg| (by.longest() / leg).min(255.0) as u32 + 1);
        for index in 0..legs {
            let [start, end] = [index, index + 1].map(|index| f64::from(index) / f64::from(legs));
            if start > wanted {
                return;
            }
            let (start, end) = (by * start, by * end.min(wanted));
            let area = Aabb::rounded(min + start.min(end), max + start.max(end));
            self.visit_bodies(&area, |obstacle, target| wanted = visit(obstacle, target));
        }
    }
}
