//! What moving solid bodies do to the others: carry, push and crush.

use alloc::vec::Vec;

use super::neighbours::{CornerPool, Neighbours};
use super::penetration::Penetration;
use super::region::Region;
use super::sweeper::{Blockers, Solids};
use super::travel::{Schedule, Travel};
use super::{Block, Grade, Mover, Paths, Sweeper};
use crate::body::{Marks, Move, Response};
use crate::events::Flags;
use crate::geometry::{Corners, contact_point};
use crate::math::{DVec, Frame, Rect, Vec2};
use crate::scene::{Part, Scene};
use crate::surface::Role;

/// How often the solids each get to push in one slice of time. A body that they still disagree about is crushed.
const ROUNDS: usize = 3;
/// A pushed body slips along a surface only if that is this far from square to the push: the squared sine of 18°.
const LEAST_SLANT: f64 = 0.1;
/// The most surfaces that one push slips along.
const MAX_SLIPS: usize = 16;
/// Few lifts go further in a step than this share of their rider's size.
const USUAL_CARRY: f64 = 0.25;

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
    fn turns(&self) -> bool {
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
    fn give_way(&mut self, solids: &Paths, slice: (f64, f64), from: DVec, near: &mut Vec<u32>) -> bool {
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

impl<'a> Mover<'a, '_> {
    /// Lets the solids that have taken these paths carry and push the body, and then makes its moves. Gives the number of
    /// keyframes that the solids caused, which come first.
    #[inline(always)]
    pub fn run_among_solids(
        &mut self,
        solids: &'a Paths,
        moves: impl ExactSizeIterator<Item = Move>,
        (near, pool): (&mut Vec<u32>, &mut CornerPool),
    ) -> usize {
        let (start, count, mut moves) = (self.pose.at.wide(), moves.len(), moves.enumerate().peekable());
        let mut pushes = 0;
        self.solids = Solids::Moved { paths: solids, start };
        let only_move = moves.peek().map(|&(_, motion)| motion).filter(|_| count == 1);
        let places = self.riding_places(only_move.unwrap_or_default());
        let (only_solid, carried) = self.solids_near(solids, places);
        if let (Some(solid), Some(motion), Some(_)) = (only_solid, only_move, carried)
            && self.ride((solid, solids.of(solid)), motion, places).is_ok()
        {
            return 0;
        }
        if let Some(carried) = carried {
            // One search serves for being pushed, and for a first move without a turn.
            let first = moves.peek().map(|&(_, motion)| motion).filter(|motion| motion.turn == 0.0);
            let range = first.map_or(carried, |motion| carried.plus(self.range(motion.by.wide())));
            self.with_sweeper((start, range), pool, |mover, sweeper| {
                let moved = core::mem::replace(&mut sweeper.solids, Solids::Still);
                pushes = mover.yield_to_solids(sweeper, solids, near);
                sweeper.solids = moved;
                if let Some(motion) = first.filter(|_| sweeper.suits(mover.pose.at.wide())) {
                    mover.translate_with(sweeper, motion, Schedule::of_move(0, count));
                    moves.next();
                } else if count == 0 && pushes > 0 && !mover.log.flags.crushed() {
                    sweeper.penetration = sweeper.penetration_at(mover.pose.at.wide());
                    mover.known.grounded = sweeper.grounded_at_rest(mover.body, mover.pose.at.wide());
                }
            });
        }
        moves.for_each(|(rank, motion)| self.make(motion, Schedule::of_move(rank, count), pool));
        pushes
    }

    /// Where a body mostly stays as it is carried and makes this move.
    #[inline(always)]
    fn riding_places(&self, motion: Move) -> Rect {
        let size = self.scene.bodies.extent(self.body.slot).size().wide().longest();
        self.range(motion.by.wide()).shifted(self.pose.at.wide()).grown(USUAL_CARRY * size)
    }

    /// The solid near these places, if there is just one. Also the displacements of the moving solids that are near
    /// enough to carry or push the body, if there are any.
    #[inline(always)]
    fn solids_near(&self, solids: &Paths, places: Rect) -> (Option<u32>, Option<Rect>) {
        let (bodies, start, mut range) = (self.scene.bodies, self.pose.at.wide(), None::<Rect>);
        if !self.body.is_blocked() || self.body.response == Response::Ball || self.filter.level_mask() == 0 {
            return (None, None);
        }
        let reach =
            Rect::from(bodies.bounds()[self.body.slot as usize]).grown(2.0 * self.scene.tolerance(start).ground);
        let (reach, mut last, mut count) = (reach.narrow(), 0, 0);
        bodies.visit_solids(&self.area_of(places).narrow(), |solid| {
            if self.filter.meets(&bodies.filter(solid)) {
                (last, count) = (solid, count + 1);
                if bodies.has(solid, Marks::SWEPT) && bodies.bounds()[solid as usize].meets(&reach) {
                    let path = solids.of(solid);
                    let by = Stroke { solid, from: path.0[0].frame(), to: path.end().frame() }.carry(start);
                    range = Some(range.unwrap_or(Rect::point(DVec::ZERO)).union(Rect::point(by)));
                }
            }
        });
        ((count == 1 && self.blocked_by == 0).then_some(last), range)
    }

    /// Gives the number of keyframes added, which is zero unless the solids moved or crushed the body.
    #[inline(always)]
    fn yield_to_solids(&mut self, sweeper: &mut Sweeper<'_>, solids: &Paths, near: &mut Vec<u32>) -> usize {
        let (start, first) = (self.pose.at.wide(), self.log.keyframes.len());
        let (mut at, mut time, mut is_crushed) = (start, 0.0, false);
        sweeper.penetration = sweeper.penetration_at(start);
        self.keyframe(-1.0, start);
        while time < 1.0 {
            sweeper.moving_solids(Rect::point(at).grown(sweeper.tolerance.ground), near);
            let Some(end) = near.iter().map(|&solid| solids.of(solid).next_time(time)).min_by(f64::total_cmp) else {
                break;
            };
            let carried =
                self.carried_by(sweeper, near.iter().map(|&solid| Stroke::of(solids, solid, (time, end))), at);
            // All of a slice's legs are logged at its end, since the rounds go over its time again and again.
            let mut travel =
                Travel::new(sweeper, self.body, &mut self.log, Schedule::instant(end - 1.0), at, self.angle);
            travel.slide(carried, |_, _| {});
            is_crushed |= !travel.give_way(solids, (time, end), at, near);
            let has_moved = travel.at != at;
            (at, time) = (travel.at, end);
            if !has_moved {
                self.keyframe(time - 1.0, at);
            }
        }
        if at != start || is_crushed {
            self.pose.at = self.round_after_push(sweeper, at).unwrap_or(self.pose.at);
        }
        // Each push may fall short by a seam, and in a wedge those add up, or leave no place to round to.
        let mut is_inside = |time: f64, at: DVec| {
            sweeper.moving_solids(Rect::point(at), near);
            sweeper.is_in_any(near, (solids, time), at)
        };
        is_crushed = is_crushed || (is_inside(1.0, self.pose.at.wide()) && !is_inside(0.0, start));
        if at == start && !is_crushed {
            self.log.keyframes.truncate(first);
            return 0;
        }
        self.log.flags.set(Flags::CRUSHED, is_crushed);
        self.known.clear = sweeper.kept_clear(self.log.keyframes[first..].iter().map(|keyframe| keyframe.at));
        self.log.keyframes.len() - first
    }

    #[inline(always)]
    fn round_after_push(&self, sweeper: &Sweeper<'_>, at: DVec) -> Option<Vec2> {
        if sweeper.suits(at) {
            return sweeper.round_after_push(at);
        }
        let mut room = Corners::new();
        let far = self.sweeper(Frame::new(at, self.angle), &mut room);
        Sweeper { penetration: sweeper.penetration, ..far }.round_after_push(at)
    }

    /// How far the solid that a walker stands on takes it, of those that make these strokes.
    #[inline(always)]
    fn carried_by(&self, sweeper: &Sweeper<'_>, strokes: impl Iterator<Item = Stroke>, at: DVec) -> DVec {
        if self.body.response != Response::Walk {
            return DVec::ZERO;
        }
        let down = self.up * -sweeper.ground_reach(self.body);
        let mut best: Option<(Block, DVec)> = None;
        for stroke in strokes {
            sweeper.with_solid(stroke.solid, stroke.from, |region| {
                let neighbours = Neighbours {
                    regions: core::slice::from_ref(region),
                    places: Rect::EVERYWHERE,
                    has_triggers: false,
                };
                let alone = Sweeper { neighbours, solids: Solids::All, penetration: Penetration::NONE, ..*sweeper };
                let Some(ground) = alone.ground(self.body, at) else { return };
                if best.is_none_or(|(other, _)| ground.precedes(&other, down, sweeper.tolerance.touch / down.longest()))
                {
                    let (own, touch) = (sweeper.hull.placed(at), sweeper.tolerance.touch);
                    let foot = if stroke.turns() {
                        contact_point(&own, &region.obstacle.hull, ground.normal, touch)
                    } else {
                        at
                    };
                    best = Some((ground, stroke.carry(foot)));
                }
            });
        }
        best.map_or(DVec::ZERO, |(_, carried)| carried)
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
