//! How a moving solid body pushes and crushes a shape.

use alloc::vec::Vec;

use super::penetration::Penetration;
use super::region::Region;
use super::sweeper::{Blockers, Solids};
use super::travel::Travel;
use super::{Block, Grade, Paths, Sweeper};
use crate::geometry::Corners;
use crate::math::{DVec, Frame, Rect, Vec2};
use crate::scene::{Part, Scene};
use crate::surface::Role;

/// How often the solids each get to push in one slice of time. A body that they still disagree about is crushed.
const ROUNDS: usize = 3;
/// A pushed body slips along a surface only if that is this far from square to the push: the squared sine of 18°.
const LEAST_SLANT: f64 = 0.1;
/// The most surfaces that one push slips along.
const MAX_SLIPS: usize = 16;

/// How a solid moves in a slice of time in which it keeps its course.
#[derive(Clone, Copy)]
pub(super) struct Stroke {
    pub solid: u32,
    pub from: Frame,
    pub to: Frame,
}

impl Stroke {
    #[inline]
    pub fn of(solids: &Paths, solid: u32, (start, end): (f64, f64)) -> Self {
        let path = solids.of(solid);
        Self { solid, from: path.at(start).frame(), to: path.at(end).frame() }
    }

    #[inline]
    pub fn turns(&self) -> bool {
        self.from.rotation != self.to.rotation
    }

    /// How far a point would go if it were fixed to the solid.
    #[inline]
    pub fn carry(&self, point: DVec) -> DVec {
        if self.turns() { self.to.apply(self.from.undo(point)) - point } else { self.to.at - self.from.at }
    }
}

impl Sweeper<'_> {
    /// Lists, by slot, the moving solids that the shape may meet while it stays within `places`.
    #[inline]
    pub(super) fn moving_solids(&self, places: Rect, found: &mut Vec<u32>) {
        let (bodies, area) = (self.scene.bodies, || places.plus(self.extent).narrow());
        found.clear();
        if self.neighbours.places.holds(&places) {
            for region in self.neighbours.regions.iter().filter(|region| region.moves) {
                if let Part::Body { slot } = region.obstacle.part
                    && bodies.bounds()[slot as usize].meets(&area())
                {
                    found.push(slot);
                }
            }
        } else {
            self.visit_bodies(area().into(), |slot| {
                if self.moves(slot) {
                    found.push(slot);
                }
            });
        }
        found.sort_unstable();
    }

    /// Whether the shape at `at` is deeper than a seam is high in one of these solids, as they are at some time.
    pub(super) fn is_in_any(&self, solids: &[u32], (paths, time): (&Paths, f64), at: DVec) -> bool {
        let holds = |region: &Region<'_>| {
            region.obstacle.role == Role::Solid && region.overlap(at, self.tolerance.seam).is_some()
        };
        solids.iter().any(|&solid| self.with_solid(solid, paths.of(solid).at(time).frame(), holds))
    }

    /// The normal along which a solid pushes the shape, which went from `from` to `to` during its stroke, and how far.
    #[inline]
    fn pushed_by(&self, stroke: &Stroke, from: DVec, to: DVec) -> Option<(DVec, f64)> {
        // Seen from the solid, it stands at the end of its stroke, and the shape slides into it.
        let mut start = from + stroke.carry(from + (self.extent.min + self.extent.max) * 0.5);
        self.with_solid(stroke.solid, stroke.to, |region| {
            if !region.may_meet(start, to - start, 1.0, self.tolerance.touch) {
                return None;
            }
            // The shape does not turn with the solid, so that start may be deeper in than the real one was.
            let gap_before = self.with_solid(stroke.solid, stroke.from, |before| before.hull.nearest(from).gap);
            let allowed = if gap_before < -self.tolerance.seam { gap_before } else { 0.0 };
            let near = region.hull.nearest(start);
            start += near.normal * (allowed - near.gap).max(0.0);
            let block = self.block_by_solid(region, start, to - start)?;
            let into = if block.grade == Grade::Graze { 0.0 } else { (start - to).dot(block.normal) * (1.0 - block.t) };
            Some((block.normal, into + block.lift))
        })
    }

    /// How a moving solid blocks a move that is seen from it, and so is among none of what the shape is really in.
    #[inline]
    pub(super) fn block_by_solid(&self, region: &Region<'_>, from: DVec, by: DVec) -> Option<Block> {
        match self.penetration.any() {
            true => Sweeper { penetration: Penetration::NONE, ..*self }.block_by(region, from, by, 1.0),
            false => self.block_by(region, from, by, 1.0),
        }
    }

    /// Rounds the place of a shape that has been pushed. Where there is no room for both, the level wins over moving solids.
    #[inline]
    pub(super) fn round_after_push(&self, at: DVec) -> Option<Vec2> {
        let among = |solids| {
            let sweeper = Sweeper { solids, ..*self };
            let of_bodies = sweeper.penetration_at(at).of_bodies;
            Sweeper { penetration: Penetration { of_bodies, ..self.penetration }, ..sweeper }.round(at)
        };
        among(Solids::All).or_else(|| among(Solids::Still))
    }
}

impl Travel<'_, '_> {
    /// Gains `distance` along `normal`, slipping along slanted surfaces. Says whether it could.
    pub(super) fn shove(&mut self, normal: DVec, distance: f64) -> bool {
        let goal = self.at.dot(normal) + distance;
        let mut way = normal;
        for _ in 0..MAX_SLIPS {
            self.remaining = 1.0;
            let Some(block) = self.advance(way * (goal - self.at.dot(normal)), 1.0) else { return true };
            let slip = normal.along(block.normal);
            if slip.dot(normal) < LEAST_SLANT || self.is_wedged(slip, block.normal) {
                break;
            }
            way = slip * (1.0 / slip.dot(normal));
        }
        goal - self.at.dot(normal) <= self.sweeper.tolerance.seam
    }

    /// Gets out of the way of every moving solid, for a body that began a slice of time at `from`. Says whether it could.
    #[inline]
    pub(super) fn give_way(&mut self, solids: &Paths, slice: (f64, f64), from: DVec, near: &mut Vec<u32>) -> bool {
        let seam = self.sweeper.tolerance.seam;
        for round in 0..=ROUNDS {
            self.sweeper.moving_solids(Rect::between(from, self.at).grown(seam), near);
            let (mut furthest, mut is_stuck) = (0.0f64, false);
            for &solid in near.iter() {
                let stroke = Stroke::of(solids, solid, slice);
                let Some((normal, distance)) = self.sweeper.pushed_by(&stroke, from, self.at) else { continue };
                furthest = furthest.max(distance);
                if round < ROUNDS {
                    self.against = None;
                    is_stuck |= !self.shove(normal, distance);
                }
            }
            if is_stuck || furthest <= seam {
                return !is_stuck;
            }
        }
        false
    }
}

/// Whether a body is deeper in a solid body than a seam is high.
pub(crate) fn is_inside_a_solid(scene: &Scene<'_>, slot: u32) -> bool {
    let (pose, mut room, mut is_inside) = (scene.bodies.pose(slot), Corners::new(), false);
    let sweeper =
        Sweeper { blockers: Blockers::NONE, ..Sweeper::of_body(scene, scene.bodies.get(slot), pose.into(), &mut room) };
    sweeper.visit(pose.at.wide(), 0.0, |region| {
        let is_solid_body = region.obstacle.role == Role::Solid && matches!(region.obstacle.part, Part::Body { .. });
        is_inside |= is_solid_body && region.front.gap < -sweeper.tolerance.seam;
    });
    is_inside
}
