//! What moving solid bodies do to the others: carry, push and crush.

use alloc::vec::Vec;

use super::sweeper::Solids;
use super::travel::{Schedule, Travel};
use super::walk::is_ground;
use super::{Grade, Known, Mover, Paths, Sweeper};
use crate::body::{Filter, Marks, Response};
use crate::events::Flags;
use crate::geometry::{Corners, contact_point};
use crate::math::{Aabb, DVec};
use crate::scene::{Part, Scene};

/// How often the solids each get to push in one slice of time. A body that they still disagree about is crushed.
const ROUNDS: usize = 3;
/// A pushed body slips along a surface only if that is this far from square to the push: the squared sine of 18°.
const LEAST_SLANT: f64 = 0.1;
/// The most surfaces that one push slips along.
const MAX_SLIPS: usize = 16;

/// Lists, by slot, the moving solids that a body with this filter may meet in an area.
pub(super) fn moving_solids(scene: &Scene<'_>, filter: &Filter, (min, max): (DVec, DVec), found: &mut Vec<u32>) {
    found.clear();
    scene.bodies.visit_solids(&Aabb::rounded(min, max), |slot| {
        if scene.bodies.has(slot, Marks::SWEPT) && filter.meets(&scene.bodies.filter(slot)) {
            found.push(slot);
        }
    });
    found.sort_unstable();
}

/// A slice of time in which no solid nearby changes course.
#[derive(Clone, Copy)]
pub(super) struct Slice<'a> {
    pub solids: &'a Paths,
    pub start: f64,
    pub end: f64,
}

impl Slice<'_> {
    /// Where a point would end up if it were fixed to a solid.
    pub fn carry(&self, solid: u32, point: DVec) -> DVec {
        let path = self.solids.of(solid);
        path.at(self.end).frame().apply(path.at(self.start).frame().undo(point))
    }

    /// The normal along which a solid pushes a shape that went from `from` to `to` in this slice, and how far.
    pub fn push(&self, sweeper: &Sweeper<'_>, solid: u32, from: DVec, to: DVec) -> Option<(DVec, f64)> {
        let (scene, path) = (sweeper.scene, self.solids.of(solid));
        let (body, mut room) = (scene.bodies.get(solid), Corners::new());
        let gap_before =
            body.shape.hull(path.at(self.start).frame(), &mut room).separation(&sweeper.hull.placed(from)).gap;
        // Seen from the solid, it stands at the end of the slice, and the shape slides into it.
        let obstacle = scene.body(body, path.at(self.end).frame(), &mut room);
        let centre = (sweeper.extent.0 + sweeper.extent.1) * 0.5;
        let mut start = self.carry(solid, from + centre) - centre;
        // The shape does not turn with the solid, so that start may be deeper in than the real one was.
        let near = obstacle.hull.separation(&sweeper.hull.placed(start));
        let allowed = if gap_before < -sweeper.tolerance.seam { gap_before } else { 0.0 };
        start += near.normal * (allowed - near.gap).max(0.0);
        let block = sweeper.block(&obstacle, start, to - start, 1.0)?;
        let into = if block.grade == Grade::Graze { 0.0 } else { (start - to).dot(block.normal) * (1.0 - block.t) };
        Some((block.normal, into + block.lift))
    }
}

impl Travel<'_, '_> {
    /// Gains `distance` along `normal`, slipping along slanted surfaces. Says whether it could.
    pub(super) fn shove(&mut self, normal: DVec, distance: f64) -> bool {
        let goal = self.at.dot(normal) + distance;
        let mut way = normal;
        for _ in 0..MAX_SLIPS {
            self.left = 1.0;
            let Some(block) = self.advance(way * (goal - self.at.dot(normal)), 1.0) else { return true };
            let slip = normal.along(block.normal);
            if slip.dot(normal) < LEAST_SLANT || self.is_wedged(slip, block.normal) {
                break;
            }
            way = slip * (1.0 / slip.dot(normal));
        }
        goal - self.at.dot(normal) <= self.sweeper.tolerance.seam
    }
}

impl Mover<'_, '_> {
    /// Lets the moving solids carry and push the body. Says whether they moved or crushed it.
    pub fn yield_to_solids(&mut self, solids: &Paths, near: &mut Vec<u32>) -> bool {
        let (start, mut room) = (self.pose.at.wide(), Corners::new());
        let sweeper = self.sweeper(start, self.angle, &mut room).among(Solids::Still);
        let (mut at, mut time, mut sunk) = (start, 0.0, true);
        let first_knot = self.log.knots.len();
        self.knot(-1.0, start);
        while time < 1.0 {
            moving_solids(self.scene, &self.filter, sweeper.area(at, 2.0 * sweeper.tolerance.ground), near);
            let Some(end) = near.iter().map(|&solid| solids.of(solid).next_time(time)).min_by(f64::total_cmp) else {
                break;
            };
            let slice = Slice { solids, start: time, end };
            let carried = self.carried_by(&sweeper, slice, at);
            let (filter, mut crushed) = (self.filter, false);
            // All of a slice's legs are logged at its end, since the rounds go over its time again and again.
            let schedule = Schedule::instant(end - 1.0);
            let (pushed_to, from_inside) = self.travel(&sweeper, at, carried, schedule, |travel| {
                let from = travel.at + travel.sunk_by;
                travel.slide(carried, false);
                crushed = !travel.give_way(slice, &filter, from, near);
            });
            (at, sunk) = (pushed_to, sunk && from_inside);
            self.log.flags.0 |= if crushed { Flags::CRUSHED.0 } else { 0 };
            time = end;
            self.knot(time - 1.0, at);
        }
        if at != start || self.log.flags.crushed() {
            self.known = Known::default();
            self.settle_after_push(at, sunk);
        }
        // Each push may fall short by a seam, and in a wedge those add up, or leave no place to round to.
        let is_inside = |time: f64, at: DVec| sweeper.among(Solids::MovingOnly(solids, time)).is_in_a_solid(at);
        if !self.log.flags.crushed() && is_inside(1.0, self.pose.at.wide()) && !is_inside(0.0, start) {
            self.log.flags.set(Flags::CRUSHED, true);
        }
        if at == start && !self.log.flags.crushed() {
            self.log.knots.truncate(first_knot);
            return false;
        }
        true
    }

    /// How far the solid that a walker stands on takes it.
    fn carried_by(&self, sweeper: &Sweeper<'_>, slice: Slice<'_>, at: DVec) -> DVec {
        if self.body.response != Response::Walk {
            return DVec::ZERO;
        }
        let riding = sweeper.among(Solids::MovingOnly(slice.solids, slice.start));
        let ground = riding.ground(at, self.body.flatness(), |block| is_ground(sweeper, self.body, block));
        let Some((Part::Body { slot }, normal)) = ground.map(|ground| (ground.part, ground.normal)) else {
            return DVec::ZERO;
        };
        let mut room = Corners::new();
        let floor = self.scene.bodies.get(slot).shape.hull(slice.solids.of(slot).at(slice.start).frame(), &mut room);
        let foot = contact_point(&sweeper.hull.placed(at), &floor, normal, sweeper.tolerance.touch);
        slice.carry(slot, foot) - foot
    }
}

impl Travel<'_, '_> {
    /// Gets out of the way of every moving solid, for a body that began the slice at `from`. Says whether it could.
    pub(super) fn give_way(&mut self, slice: Slice<'_>, filter: &Filter, from: DVec, near: &mut Vec<u32>) -> bool {
        let tolerance = self.sweeper.tolerance;
        for round in 0..=ROUNDS {
            let here = self.at + self.sunk_by;
            let (min, max) = (
                self.sweeper.area(from.min(here), tolerance.seam).0,
                self.sweeper.area(from.max(here), tolerance.seam).1,
            );
            moving_solids(self.sweeper.scene, filter, (min, max), near);
            let (mut furthest, mut stuck) = (0.0f64, false);
            for &solid in near.iter() {
                let Some((normal, distance)) = slice.push(self.sweeper, solid, from, self.at + self.sunk_by) else {
                    continue;
                };
                furthest = furthest.max(distance);
                if round < ROUNDS {
                    self.against = None;
                    stuck |= !self.shove(normal, distance);
                }
            }
            if stuck || furthest <= tolerance.seam {
                return !stuck;
            }
        }
        false
    }
}
