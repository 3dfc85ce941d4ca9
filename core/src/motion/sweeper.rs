//! One shape, and the searches that it makes among the things that block it.

use super::{Block, Paths};
use crate::body::{Filter, Marks};
use crate::geometry::{Corner, Corners, Hull, Nearest, Tolerance};
use crate::math::{Aabb, DVec, Frame};
use crate::scene::{Obstacle, Part, Scene};
use crate::shape::Shape;
use crate::surface::Role;

/// Which solid bodies a search sees.
#[derive(Clone, Copy)]
pub(super) enum Solids<'a> {
    None,
    /// Those that have no path in this step.
    Still,
    /// All, where they are now.
    All,
    /// Those that have a path, where they were at this time, and nothing of the level.
    MovingOnly(&'a Paths, f64),
}

#[derive(Clone, Copy)]
pub(crate) struct Sweeper<'a> {
    pub(super) scene: &'a Scene<'a>,
    /// Its place is given to each search.
    pub hull: Hull<'a>,
    pub extent: (DVec, DVec),
    pub(super) is_point: bool,
    pub(super) filter: Filter,
    pub tolerance: Tolerance,
    pub(super) solids: Solids<'a>,
    /// Where the move started, if it drops through one-way surfaces.
    pub(super) dropping_from: Option<DVec>,
}

impl<'a> Sweeper<'a> {
    /// A sweeper that sees the level and every solid body.
    #[inline]
    pub fn new(scene: &'a Scene<'a>, shape: &'a Shape, frame: Frame, filter: Filter, room: &'a mut Corners) -> Self {
        let mut tolerance = scene.tolerance(frame.at);
        let is_point = matches!(shape, Shape::Point);
        let hull = if is_point {
            // A point would slip along seams. A speck to its lower right cannot, and is blocked just as half-open
            // cells require: on a cell's right or bottom side, and short of its left or top.
            room.clear();
            room.extend(Corner::of_box(DVec::ZERO, DVec::splat(tolerance.speck())));
            Hull::new(room, frame.at, 0.0)
        } else {
            shape.hull(frame, room)
        };
        let extent = hull.extent();
        if !is_point {
            tolerance = tolerance.for_size(extent.1 - extent.0);
        }
        Self { scene, hull, extent, is_point, filter, tolerance, solids: Solids::All, dropping_from: None }
    }

    #[inline]
    pub(super) fn among(self, solids: Solids<'a>) -> Self {
        Self { solids, ..self }
    }

    /// The rectangle that the shape covers at `at`, grown by `margin`.
    #[inline]
    pub fn area(&self, at: DVec, margin: f64) -> (DVec, DVec) {
        (at + self.extent.0 - DVec::splat(margin), at + self.extent.1 + DVec::splat(margin))
    }

    #[inline]
    fn level_mask(&self) -> u32 {
        if matches!(self.solids, Solids::MovingOnly(..)) { 0 } else { self.filter.level_mask() }
    }

    /// Visits what blocks within `margin` of the shape's bounds at `at`.
    #[inline]
    pub(super) fn visit(&self, at: DVec, margin: f64, mut visit: impl FnMut(&Obstacle<'_>)) {
        let (min, max) = self.area(at, margin);
        self.scene.visit_level(min, max, self.level_mask(), |obstacle| {
            if obstacle.role != Role::Trigger {
                visit(obstacle);
            }
        });
        self.visit_solids(min, max, &mut visit);
    }

    #[inline]
    pub(super) fn visit_solids(&self, min: DVec, max: DVec, visit: &mut dyn FnMut(&Obstacle<'_>)) {
        let bodies = self.scene.bodies;
        if !bodies.has_solids() || matches!(self.solids, Solids::None) {
            return;
        }
        bodies.visit_solids(&Aabb::rounded(min, max), |slot| {
            let (body, moving) = (bodies.get(slot), bodies.has(slot, Marks::SWEPT));
            let frame = match self.solids {
                _ if !self.filter.meets(&bodies.filter(slot)) => return,
                Solids::MovingOnly(paths, time) if moving => paths.of(slot).at(time).frame(),
                Solids::Still if !moving => bodies.pose(slot).into(),
                Solids::All => bodies.pose(slot).into(),
                _ => return,
            };
            visit(&self.scene.body(body, frame, &mut Corners::new()));
        });
    }

    /// The first thing that blocks a move.
    pub(super) fn cast(&self, from: DVec, by: DVec) -> Option<Block> {
        if by == DVec::ZERO {
            return None;
        }
        let tie = self.tolerance.touch / by.longest();
        let mut first: Option<Block> = None;
        let mut consider = |obstacle: &Obstacle<'_>| {
            let wanted = first.map_or(1.0, |first| first.t + tie);
            if obstacle.role != Role::Trigger
                && let Some(block) = self.block(obstacle, from, by, wanted)
                && first.is_none_or(|first| block.precedes(&first, by, tie))
            {
                first = Some(block);
            }
            first.map_or(1.0, |first| first.t + tie)
        };
        // Leaving out what the shape only touches spares a body on a floor from testing that floor.
        let (min, max) = self.area(from, -0.5 * self.tolerance.touch);
        self.scene.visit_level_along((min, max), by, self.level_mask(), &mut consider);
        if self.scene.bodies.has_solids() {
            let (min, max) = (min + by.min(DVec::ZERO), max + by.max(DVec::ZERO));
            self.visit_solids(min, max, &mut |obstacle| _ = consider(obstacle));
        }
        first
    }

    /// Of the overlaps at `at` that are deeper than `beyond` and that `counts` accepts, the deepest.
    #[inline]
    pub(super) fn deepest(
        &self,
        at: DVec,
        beyond: f64,
        counts: impl Fn(&Obstacle<'_>, &Nearest) -> bool,
    ) -> Option<(Nearest, Part)> {
        let mut deepest: Option<(Nearest, Part)> = None;
        self.visit(at, -beyond.min(self.tolerance.touch), |obstacle| {
            let near = obstacle.hull.separation(&self.hull.placed(at));
            let is_deeper = deepest.is_none_or(|(other, part)| (near.gap, obstacle.part) < (other.gap, part));
            if near.gap < -beyond && is_deeper && counts(obstacle, &near) {
                deepest = Some((near, obstacle.part));
            }
        });
        deepest
    }

    /// The ground that the shape stands on at `at`. `is_ground` says which surfaces are flat enough.
    #[inline]
    pub(super) fn ground(&self, at: DVec, flatness: f64, is_ground: impl Fn(&Block) -> bool) -> Option<Block> {
        // A slope that is within reach is further away straight down.
        let (up, near) = (self.scene.up, self.tolerance.ground);
        let reach = near / flatness.max(0.25) + 2.0 * self.tolerance.touch;
        let first = self.cast(at, up * -reach)?;
        let is_near = |block: &Block, from: DVec, by: DVec| (at - (from + by * block.t)).dot(block.normal) <= near;
        if is_ground(&first) {
            return is_near(&first, at, up * -reach).then_some(first);
        }
        // Something steep may hold the shape a hair above the ground.
        let (from, by) = (at - up * (reach * first.t) + first.normal * first.lift, (up * -reach).along(first.normal));
        self.cast(from, by).filter(|block| is_ground(block) && is_near(block, from, by))
    }
}
