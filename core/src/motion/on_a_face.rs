//! The short cut for a move of any shape that has to do with one face of one static or solid body, which may carry it.

use super::face::Face;
use super::ground::LEAST_FLATNESS;
use super::nearby::{Blocking, Nearby};
use super::rounding::SMALL;
use super::slider::Unsure;
use super::tile_mask::TileMask;
use super::travel::{Schedule, surface_flags};
use super::walk::rise_of;
use super::{Known, Mover, Path};
use crate::body::{Move, Response};
use crate::events::Hit;
use crate::geometry::{Corners, Tolerance};
use crate::math::{DVec, Frame, Rect, narrow_fraction};
use crate::scene::Obstacle;

/// Where a move goes.
struct Course {
    /// The fraction at which it meets the face, and the place.
    hit: Option<(f64, DVec)>,
    /// Where its own motion ends, and where it is once it has snapped down.
    end: DVec,
    snapped: DVec,
}

impl Mover<'_, '_> {
    /// Makes a move within `places`, near which there is only this obstacle. If it is unsure, it did nothing.
    ///
    /// The obstacle has moved by `carried` in this step, and then the body must be a walker that stood on it.
    #[inline(always)]
    pub(super) fn move_on_a_face(
        &mut self,
        obstacle: &Obstacle<'_>,
        (motion, schedule): (Move, Schedule),
        places: Rect,
        carried: Option<DVec>,
    ) -> Result<bool, Unsure> {
        let (origin, extent, mut room) =
            (self.pose.at.wide(), self.scene.bodies.extent(self.body.slot), Corners::new());
        let (tolerance, carry) = (self.scene.tolerance(origin), carried.unwrap_or_default());
        let is_small = f64::from(extent.size().x.min(extent.size().y)) < SMALL * tolerance.ground;
        if is_small || motion.drop || self.body.extra().among.corner > 0.0 {
            return Err(Unsure);
        }
        let shape = self.body.shape.hull(Frame::new(origin + carry, self.angle), &mut room);
        let face = Face::before(&shape, obstacle, tolerance).ok_or(Unsure)?;
        let upness = face.normal.dot(self.up);
        let is_ground = upness >= self.body.flatness();
        let is_plain = if is_ground { upness >= LEAST_FLATNESS } else { self.response != Response::Walk };
        let stands_at = |at: DVec| is_ground && face.gap(at) <= tolerance.ground;
        if !is_plain || face.gap(shape.at) < -0.5 * tolerance.touch || (carried.is_some() && !stands_at(shape.at)) {
            return Err(Unsure);
        }
        let start = if carry == DVec::ZERO { origin } else { face.round(shape.at, self.up).ok_or(Unsure)?.wide() };
        let by = (start + motion.by.wide()).limited() - start;
        let Course { hit, end, snapped } = self.course(&face, (start, by), tolerance)?;
        let is_within = |at: DVec| face.spans(at) & places.holds(&Rect::point(at));
        if !(is_within(start) & is_within(end) & is_within(snapped) & hit.is_none_or(|(_, at)| is_within(at))) {
            return Err(Unsure);
        }
        self.pose.at = face.round(snapped, self.up).ok_or(Unsure)?;

        // A rider makes its own move while it is carried.
        let on_the_way = |at: DVec, t: f64| at - start + origin + carry * t;
        self.keyframe(schedule.time(0.0), origin);
        if let Some((t, at)) = hit {
            if at != start {
                self.keyframe(schedule.time(t), on_the_way(at, t));
            }
            self.report_face(&face, at, (t, schedule));
        }
        if end != hit.map_or(start, |(_, at)| at) || carry != DVec::ZERO {
            self.keyframe(schedule.time(1.0), on_the_way(end, 1.0));
        }
        if snapped != end {
            self.keyframe(schedule.time(1.0), on_the_way(snapped, 1.0));
        }
        Ok(stands_at(self.pose.at.wide()))
    }

    #[inline(always)]
    fn course(&self, face: &Face, (start, by): (DVec, DVec), tolerance: Tolerance) -> Result<Course, Unsure> {
        let (Tolerance { touch, ground, .. }, up, normal) = (tolerance, self.up, face.normal);
        let (gap, change) = (face.gap(start), by.dot(normal));
        if gap + change < -2.0 * touch {
            let t = if gap > 0.0 { gap / -change } else { 0.0 };
            let onward = match self.response {
                Response::Stop => DVec::ZERO,
                Response::Walk => normal.perp() * (by.dot(up.perp()) / normal.dot(up)),
                _ => Some(by.along(normal)).filter(|onward| onward.dot(by) > 0.0).unwrap_or_default(),
            };
            let (at, end) = (start + by * t, start + by * t + onward * (1.0 - t));
            return Ok(Course { hit: Some((t, at)), end, snapped: end });
        }
        let (end, snap) = (start + by, f64::from(self.body.extra().snap));
        let drop = (gap + change) / normal.dot(up);
        let could_snap = self.response == Response::Walk && snap > 0.0 && gap <= ground && rise_of(by, up) <= 0.0;
        let is_doubtful = could_snap && ((touch..4.0 * touch).contains(&drop) || (drop - snap).abs() < 8.0 * touch);
        if gap + change < -0.5 * touch || is_doubtful {
            return Err(Unsure);
        }
        let snaps = could_snap && (touch..snap).contains(&drop);
        Ok(Course { hit: None, end, snapped: if snaps { end - up * drop } else { end } })
    }

    #[inline(always)]
    fn report_face(&mut self, face: &Face, at: DVec, (t, schedule): (f64, Schedule)) {
        self.log.flag(surface_flags(face.normal.dot(self.up), self.body.flatness()), face.normal);
        let Some(hits) = &mut self.log.hits else { return };
        let (tag, point) = (self.scene.bodies.tag(self.body.slot), face.contact_point(at).without_noise().narrow());
        let (a, b, normal) = (tag.handle(self.body.slot), self.scene.target(face.part), face.normal.narrow());
        hits.push(schedule.time(t), Hit { a, a_user: tag.user, b, point, normal, t: narrow_fraction(t), speed: 0.0 });
    }

    /// Makes a walker's only move on the one solid near `places`, which has taken this path.
    #[inline(always)]
    pub(super) fn ride(&mut self, (solid, path): (u32, Path<'_>), motion: Move, places: Rect) -> Result<(), Unsure> {
        let (scene, [from, to]) = (self.scene, path.0) else { return Err(Unsure) };
        if from.angle != to.angle || motion.turn != 0.0 || self.response != Response::Walk {
            return Err(Unsure);
        }
        let (area, mut nearby) = (self.area_of(places), Nearby::NOTHING);
        if scene.has_statics() {
            nearby.add_statics(scene, &area.narrow(), self.filter.level_mask());
        }
        let has_triggers = self.tiles_without_walls(area)? | nearby.has_triggers;
        let Blocking::Nothing = nearby.blocking else { return Err(Unsure) };
        let (frame, mut room) = (scene.bodies.pose(solid).into(), Corners::new());
        let obstacle = scene.body(scene.bodies.get(solid), frame, &mut room);
        let only_move = (motion, Schedule::of_move(0, 1));
        let grounded = self.move_on_a_face(&obstacle, only_move, places, Some(to.at - from.at))?;
        self.known = Known { grounded: Some(grounded), clear: !has_triggers };
        Ok(())
    }

    /// All that the body covers at these places, or looks at from there.
    #[inline(always)]
    pub(super) fn area_of(&self, places: Rect) -> Rect {
        let margin = 6.0 * self.scene.tolerance(self.pose.at.wide()).ground;
        places.plus(self.scene.bodies.extent(self.body.slot).into()).grown(margin)
    }

    /// Says whether any tile in an area is a trigger, unless any blocks.
    #[inline(always)]
    pub(super) fn tiles_without_walls(&self, area: Rect) -> Result<bool, Unsure> {
        let mask = TileMask::read(self.scene, area, self.filter.level_mask());
        mask.filter(|mask| mask.solid == 0).map(|mask| mask.has_triggers).ok_or(Unsure)
    }
}
