//! The obstacles near one move, found and grown by the moving shape once for all its sweeps.

use alloc::boxed::Box;
use core::fmt;

use arrayvec::ArrayVec;

use super::Sweeper;
use super::region::Region;
use crate::geometry::{Corner, Corners, Hull};
use crate::math::{DVec, Rect};
use crate::scene::{Obstacle, Part, Scene};
use crate::surface::Role;

// A move among more than this searches the scene afresh for each sweep.
const MAX_REGIONS: usize = 24;
const MAX_CORNERS: usize = 512;

/// Room on the stack for the regions.
pub(super) type Regions<'a> = ArrayVec<Region<'a>, MAX_REGIONS>;

/// Room for the regions' corners, which one move after another uses.
pub(crate) struct CornerPool(Box<[Corner]>);

impl CornerPool {
    pub fn memory(&self) -> usize {
        size_of_val(&*self.0)
    }
}

impl Default for CornerPool {
    fn default() -> Self {
        Self(alloc::vec![Corner { at: DVec::ZERO, normal: DVec::ZERO }; MAX_CORNERS].into())
    }
}

impl fmt::Debug for CornerPool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("CornerPool")
    }
}

/// All that can block a shape while its origin stays within `places`.
#[derive(Clone, Copy)]
pub(super) struct Neighbours<'a> {
    /// The nearest comes first.
    pub regions: &'a [Region<'a>],
    pub places: Rect,
    pub has_triggers: bool,
}

impl<'a> Neighbours<'a> {
    pub const UNKNOWN: Self = Self { regions: &[], places: Rect::EMPTY, has_triggers: true };

    #[inline(always)]
    pub fn gather<'r: 'a>(
        scene: &Scene<'r>,
        sweeper: &Sweeper<'_>,
        places: Rect,
        (regions, pool): (&'a mut Regions<'r>, &'r mut CornerPool),
    ) -> Self {
        let (mover, filter, area) = (&sweeper.hull, sweeper.filter, places.plus(sweeper.extent));
        if area.size().longest() > MAX_REGIONS as f64 * scene.grain() {
            return Self::UNKNOWN;
        }
        let mut gatherer = Gatherer { mover, regions, free: &mut pool.0, is_full: false };
        let mut has_triggers = false;
        scene.visit_level(area.min, area.max, filter.level_mask(), |obstacle| match obstacle.role {
            Role::Trigger => has_triggers = true,
            _ => gatherer.add(*obstacle, false),
        });
        if sweeper.sees_bodies() {
            gatherer.add_bodies(scene, sweeper, area);
        }
        if gatherer.is_full {
            return Self::UNKNOWN;
        }
        let nearer =
            |best: usize, next: usize| if regions[next].front.gap < regions[best].front.gap { next } else { best };
        let nearest = (1..regions.len()).fold(0, nearer);
        if nearest != 0 {
            regions.swap(0, nearest);
        }
        Self { regions, places, has_triggers }
    }
}

struct Gatherer<'g, 'r> {
    mover: &'g Hull<'g>,
    regions: &'g mut Regions<'r>,
    free: &'r mut [Corner],
    is_full: bool,
}

impl<'r> Gatherer<'_, 'r> {
    #[inline(always)]
    fn add(&mut self, obstacle: Obstacle<'r>, moves: bool) {
        self.is_full |=
            self.regions.is_full() | (self.free.len() < obstacle.hull.corners.len() + self.mover.corners.len());
        if !self.is_full {
            let hull = self.grow(&obstacle);
            self.regions.push(Region::new(obstacle, hull, self.mover.at, moves));
        }
    }

    #[inline(always)]
    fn grow(&mut self, obstacle: &Obstacle<'r>) -> Hull<'r> {
        if let [only] = self.mover.corners {
            return obstacle.hull.grown_by_round(only.at, self.mover.radius);
        }
        // Tiles of one kind differ only in their place.
        if let (Some(last), Part::Tile { kind, .. }) = (self.regions.last(), obstacle.part)
            && matches!(last.obstacle.part, Part::Tile { kind: last_kind, .. } if last_kind == kind)
        {
            return last.hull.placed(obstacle.hull.at);
        }
        let (free, mut count) = (&mut *self.free, 0);
        obstacle.hull.sum_corners(self.mover, |corner| {
            free[count] = corner;
            count += 1;
        });
        Hull::new(self.take(count), obstacle.hull.at, obstacle.hull.radius + self.mover.radius)
    }

    #[inline(always)]
    fn take(&mut self, count: usize) -> &'r mut [Corner] {
        self.free.split_off_mut(..count).unwrap_or_default()
    }

    /// They go in by slot, since the order of a search is not part of the world's state.
    fn add_bodies(&mut self, scene: &Scene<'_>, sweeper: &Sweeper<'_>, area: Rect) {
        let (bodies, mut slots) = (scene.bodies, ArrayVec::<u32, MAX_REGIONS>::new());
        sweeper.visit_bodies(area, |slot| self.is_full |= slots.try_push(slot).is_err());
        slots.sort_unstable();
        for &slot in &slots {
            let mut room = Corners::new();
            let Obstacle { part, hull, role, open } = scene.body(bodies.get(slot), bodies.pose(slot).into(), &mut room);
            self.is_full |= self.free.len() < hull.corners.len();
            if self.is_full {
                return;
            }
            let corners = self.take(hull.corners.len());
            corners.copy_from_slice(hull.corners);
            let hull = Hull::new(corners, hull.at, hull.radius);
            self.add(Obstacle { part, hull, role, open }, sweeper.moves(slot));
        }
    }
}
