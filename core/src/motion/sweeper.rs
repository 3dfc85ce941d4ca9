//! One shape, and the searches that it makes among the things that block it.

use super::neighbours::{CornerPool, Neighbours, Regions};
use super::penetration::Penetration;
use super::region::Region;
use super::{Block, Paths};
use crate::body::{Body, Filter, Marks};
use crate::geometry::{Corner, Corners, Hull, SumCorners, Tolerance};
use crate::math::{Aabb, DVec, Frame, Rect};
use crate::scene::{Obstacle, Part, Scene};
use crate::shape::Shape;
use crate::surface::Role;

/// Which solid bodies a search sees, each where it is now.
#[derive(Clone, Copy)]
pub(super) enum Solids<'a> {
    All,
    /// Those that have no path in this step.
    Still,
    /// All, for a shape that was at `start` before they took these paths.
    Moved {
        paths: &'a Paths,
        start: DVec,
    },
}

/// The bodies, besides solid ones, that block a body.
#[derive(Clone, Copy)]
pub(super) struct Blockers {
    pub of: u32,
    pub layers: u32,
    /// Whether they are met along their paths, as moving solids are, and not only where they are now.
    pub are_timed: bool,
}

impl Blockers {
    pub const NONE: Self = Self::still(0, 0);

    #[inline(always)]
    pub const fn still(of: u32, layers: u32) -> Self {
        Self { of, layers, are_timed: false }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Sweeper<'a> {
    pub(super) scene: &'a Scene<'a>,
    /// It lies where the move began. Each search is given its own place.
    pub hull: Hull<'a>,
    pub(super) extent: Rect,
    pub(super) is_point: bool,
    pub(super) filter: Filter,
    pub tolerance: Tolerance,
    pub(super) up: DVec,
    pub(super) solids: Solids<'a>,
    pub(super) blockers: Blockers,
    pub(super) neighbours: Neighbours<'a>,
    /// What the shape was in when the move began.
    pub(super) penetration: Penetration,
    /// Where the move started, if it drops through one-way surfaces.
    pub(super) dropping_from: Option<DVec>,
}

impl<'a> Sweeper<'a> {
    /// A sweeper that sees the level and every solid body, and takes its shape to start outside them.
    #[inline(always)]
    pub fn new(scene: &'a Scene<'a>, shape: &'a Shape, frame: Frame, filter: Filter, room: &'a mut Corners) -> Self {
        if !matches!(shape, Shape::Point) {
            return Self::of_hull(scene, shape.hull(frame, room), filter);
        }
        // A point would slip along seams. A speck to its lower right cannot, and is blocked just as half-open cells
        // require: on a cell's right or bottom side, and short of its left or top.
        let tolerance = scene.tolerance(frame.at);
        room.clear();
        room.extend(Corner::of_box(DVec::ZERO, DVec::splat(tolerance.speck())));
        Self { is_point: true, tolerance, ..Self::of_hull(scene, Hull::new(room, frame.at, 0.0), filter) }
    }

    /// A sweeper that sees all that blocks a body.
    #[inline(always)]
    pub(super) fn of_body(scene: &'a Scene<'a>, body: &'a Body, frame: Frame, room: &'a mut Corners) -> Self {
        let (up, blockers) = (body.up(scene.up), Blockers::still(body.slot, body.blocked_by()));
        Self { up, blockers, ..Self::new(scene, &body.shape, frame, scene.bodies.filter(body.slot), room) }
    }

    #[inline(always)]
    pub(super) fn of_hull(scene: &'a Scene<'a>, hull: Hull<'a>, filter: Filter) -> Self {
        let extent = Rect::from(hull.extent());
        Self {
            scene,
            hull,
            extent,
            is_point: false,
            filter,
            tolerance: scene.tolerance(hull.at).for_size(extent.size()),
            up: scene.up,
            solids: Solids::All,
            blockers: Blockers::NONE,
            neighbours: Neighbours::UNKNOWN,
            penetration: Penetration::NONE,
            dropping_from: None,
        }
    }

    /// Finds once what all the sweeps within `places` can meet. That changes their cost, and not their results.
    #[inline(always)]
    pub(super) fn gather<'r: 'a>(
        &self,
        scene: &Scene<'r>,
        places: Rect,
        room: (&'a mut Regions<'r>, &'r mut CornerPool),
    ) -> Neighbours<'a> {
        Neighbours::gather(scene, self, places, room)
    }

    /// How far past a body's path it looks: for ground, and round the corners at seams.
    #[inline(always)]
    pub(super) fn margin(&self, body: &Body) -> f64 {
        self.ground_reach(body) + 8.0 * self.tolerance.seam
    }

    /// The rectangle that the shape covers at `at`, grown by `margin`.
    #[inline]
    pub fn area(&self, at: DVec, margin: f64) -> (DVec, DVec) {
        let Rect { min, max } = self.extent.shifted(at).grown(margin);
        (min, max)
    }

    /// Whether it is the sweeper that a move from `at` would make, but for what it has found.
    #[inline]
    pub(super) fn suits(&self, at: DVec) -> bool {
        self.scene.tolerance(at) == self.scene.tolerance(self.hull.at)
    }

    #[inline(always)]
    fn sees(&self, region: &Region<'_>) -> bool {
        !(region.moves && matches!(self.solids, Solids::Still))
    }

    /// Visits the regions that may be within `margin` of `at`.
    #[inline(always)]
    pub(super) fn visit(&self, at: DVec, margin: f64, mut visit: impl FnMut(&Region<'_>)) {
        let places = Rect::point(at).grown(margin.max(0.0));
        if !self.neighbours.places.holds(&places) {
            return self.search(at, margin, &mut visit);
        }
        for region in self.neighbours.regions {
            if self.sees(region) {
                visit(region);
            }
        }
    }

    #[inline(never)]
    fn search(&self, at: DVec, margin: f64, visit: &mut dyn FnMut(&Region<'_>)) {
        let area = self.extent.shifted(at).grown(margin);
        let mut grow = |obstacle: &Obstacle<'_>| {
            if obstacle.role != Role::Trigger {
                visit(&self.region(obstacle, at, &mut SumCorners::new()));
            }
        };
        self.scene.visit_level(area.min, area.max, self.filter.level_mask(), &mut grow);
        self.search_solids(area, &mut grow);
    }

    fn search_solids(&self, area: Rect, visit: &mut dyn FnMut(&Obstacle<'_>)) {
        let bodies = self.scene.bodies;
        self.visit_bodies(area, |slot| {
            if !(matches!(self.solids, Solids::Still) && self.moves(slot)) {
                visit(&self.scene.body(bodies.get(slot), bodies.pose(slot).into(), &mut Corners::new()));
            }
        });
    }

    /// Whether any body may block the shape.
    #[inline(always)]
    pub(super) fn sees_bodies(&self) -> bool {
        self.scene.bodies.has_solids() | (self.blockers.layers != 0)
    }

    /// Visits the bodies that block the shape and whose bounds meet an area, in no fixed order.
    #[inline(always)]
    pub(super) fn visit_bodies(&self, area: Rect, mut visit: impl FnMut(u32)) {
        let (bodies, area) = (self.scene.bodies, area.narrow());
        if bodies.has_solids() {
            bodies.visit_solids(&area, |slot| {
                if self.filter.meets(&bodies.filter(slot)) {
                    visit(slot);
                }
            });
        }
        if self.blockers.layers != 0 {
            self.visit_blockers(&area, &mut visit);
        }
    }

    #[inline(never)]
    fn visit_blockers(&self, area: &Aabb, visit: &mut dyn FnMut(u32)) {
        self.scene.bodies.visit(area, |slot| {
            if self.scene.bodies.can_block(slot, self.blockers.of, self.blockers.layers) {
                visit(slot);
            }
        });
    }

    /// Whether a body that blocks the shape is met along its path in this step.
    #[inline(always)]
    pub(super) fn moves(&self, slot: u32) -> bool {
        self.scene.bodies.has(slot, Marks::SWEPT)
            & (self.blockers.are_timed | self.scene.bodies.has(slot, Marks::SOLID))
    }

    #[inline]
    pub(super) fn region<'b>(&self, obstacle: &Obstacle<'b>, seen_from: DVec, room: &'b mut SumCorners) -> Region<'b> {
        let moves = matches!(obstacle.part, Part::Body { slot } if self.moves(slot));
        Region::new(*obstacle, obstacle.hull.grown_by(&self.hull, room), seen_from, moves)
    }

    /// Shows `look` a solid body as it is at some time of its path.
    #[inline(always)]
    pub(super) fn with_solid<T>(&self, slot: u32, frame: Frame, look: impl FnOnce(&Region<'_>) -> T) -> T {
        let (bodies, part) = (self.scene.bodies, Part::Body { slot });
        let gathered = self.neighbours.regions.iter().find(|region| region.obstacle.part == part);
        let (mut room, mut sum) = (Corners::new(), SumCorners::new());
        look(&match gathered.filter(|_| Frame::from(bodies.pose(slot)).rotation == frame.rotation) {
            Some(region) => region.shifted(frame.at - region.obstacle.hull.at),
            None => self.region(&self.scene.body(bodies.get(slot), frame, &mut room), self.hull.at, &mut sum),
        })
    }

    /// The first thing that blocks a move.
    #[inline(always)]
    pub(super) fn cast(&self, from: DVec, by: DVec) -> Option<Block> {
        if by == DVec::ZERO {
            return None;
        }
        if !self.neighbours.places.holds(&Rect::between(from, from + by)) {
            return self.cast_far(from, by);
        }
        let may_meet = |region: &Region<'_>| region.may_meet(from, by, 1.0, self.tolerance.touch);
        let first = self.neighbours.regions.iter().position(may_meet)?;
        self.cast_among(&self.neighbours.regions[first..], from, by)
    }

    /// Whether the lines in front of its neighbours are enough to tell that nothing blocks a move.
    #[inline(always)]
    pub(super) fn surely_misses(&self, from: DVec, by: DVec) -> bool {
        self.neighbours.places.holds(&Rect::between(from, from + by))
            && !self.neighbours.regions.iter().any(|region| region.may_meet(from, by, 1.0, self.tolerance.touch))
    }

    fn cast_among(&self, regions: &[Region<'_>], from: DVec, by: DVec) -> Option<Block> {
        let mut search = Cast { sweeper: self, from, by, wanted: 1.0, first: None };
        for region in regions {
            if self.sees(region) {
                search.consider(region);
            }
        }
        search.first
    }

    #[inline(never)]
    fn cast_far(&self, from: DVec, by: DVec) -> Option<Block> {
        let mut search = Cast { sweeper: self, from, by, wanted: 1.0, first: None };
        let extent = self.extent.grown(self.tolerance.touch);
        let mut consider = |obstacle: &Obstacle<'_>| {
            if obstacle.role != Role::Trigger && obstacle.hull.may_be_crossed(extent, from, by, search.wanted) {
                search.consider(&self.region(obstacle, from, &mut SumCorners::new()));
            }
            search.wanted
        };
        // Leaving out what the shape only touches spares a body on a floor from testing that floor.
        let area = self.area(from, -0.5 * self.tolerance.touch);
        self.scene.visit_level_along(area, by, self.filter.level_mask(), &mut consider);
        self.search_solids(Rect::from(area).swept(by), &mut |obstacle| _ = consider(obstacle));
        search.first
    }
}

/// The search for the first thing that blocks one move.
struct Cast<'a> {
    sweeper: &'a Sweeper<'a>,
    from: DVec,
    by: DVec,
    /// The fraction of the move within which something could still come first.
    wanted: f64,
    first: Option<Block>,
}

impl Cast<'_> {
    #[inline(always)]
    fn consider(&mut self, region: &Region<'_>) {
        let Self { sweeper, from, by, wanted, .. } = *self;
        let touch = sweeper.tolerance.touch;
        if !region.may_meet(from, by, wanted, touch) {
            return;
        }
        let Some(block) = sweeper.block_by(region, from, by, wanted) else { return };
        let tie = touch / by.longest();
        if self.first.as_ref().is_none_or(|first| block.precedes(first, by, tie)) {
            self.wanted = block.t + tie;
            self.first = Some(block);
        }
    }
}
