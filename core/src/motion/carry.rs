//! Takes one body through what the moving solids do to it in a step, and on through its own moves.

use alloc::vec::Vec;

use super::neighbours::{CornerPool, Neighbours};
use super::penetration::Penetration;
use super::push::Stroke;
use super::sweeper::Solids;
use super::travel::{Schedule, Travel};
use super::{Block, Mover, Paths, Sweeper};
use crate::body::{Marks, Move, Response};
use crate::events::Flags;
use crate::geometry::{Corners, contact_point};
use crate::math::{DVec, Frame, Rect, Vec2};

/// Few lifts go further in a step than this share of their rider's size.
const USUAL_CARRY: f64 = 0.25;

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
