//! The short cuts for the commonest moves: through empty space, among full tiles, and [on one face](super::on_a_face).
//!
//! Whatever is less plain, down to a corner clipped by a hair, is left to the general sweep, which would give the same
//! bits here.

use arrayvec::ArrayVec;

use super::nearby::{Blocking, Nearby};
use super::slider::{Outline, Slider, Stop, Unsure};
use super::tile_mask::TileMask;
use super::travel::{Schedule, surface_flags};
use super::{Known, Mover};
use crate::body::{Marks, Move, Response};
use crate::events::{Hit, Target};
use crate::geometry::Corners;
use crate::math::{DVec, NOISE, Rect, Vec2, narrow_fraction};
use crate::shape::Shape;

/// Where a box was stopped on its way. After two it has no way left.
type Stops = ArrayVec<Stop, 2>;

/// Where a move ends.
struct End {
    exact: DVec,
    rounded: Vec2,
    grounded: bool,
}

impl End {
    #[inline(always)]
    fn at(exact: DVec) -> Self {
        Self { exact, rounded: exact.without_noise().narrow(), grounded: false }
    }
}

/// What came of looking at the statics and solid bodies near a move.
enum Beyond {
    Clear { has_triggers: bool },
    Moved(Known),
}

fn along(axis: usize, length: f64) -> DVec {
    if axis == 0 { DVec::new(length, 0.0) } else { DVec::new(0.0, length) }
}

/// Rounds a place `away` from the walls, along no more axes than it must.
#[inline(always)]
fn round_clear(slider: &Slider<'_>, exact: DVec, away: DVec) -> Result<Vec2, Unsure> {
    let nearest = slider.local(exact.narrow().wide());
    if slider.is_clear(nearest) {
        return Ok(exact.narrow());
    }
    let [x, y] = [0, 1].map(|axis| f64::from(slider.is_in_a_wall(nearest, axis)));
    let end = exact.narrow_toward(DVec::new(away.x * x, away.y * y));
    slider.is_clear(slider.local(end.wide())).then_some(end).ok_or(Unsure)
}

impl Mover<'_, '_> {
    /// Makes a move without a turn by a short cut, in this part of the step. If it is unsure, it did nothing.
    #[inline(always)]
    pub(super) fn short_cut(&mut self, motion: Move, by: DVec, schedule: Schedule) -> Result<Known, Unsure> {
        let (scene, body, start) = (self.scene, self.body, self.pose.at.wide());
        // The extent is that of the angle at which the step began.
        if self.pose.angle != body.angle || self.blocked_by != 0 {
            return Err(Unsure);
        }
        let (extent, tolerance) = (scene.bodies.extent(body.slot), scene.tolerance(start));
        let area = Rect::from(extent).swept(by).shifted(start).grown(2.0 * tolerance.ground);
        let mut mask = TileMask::read(scene, area, self.filter.level_mask()).ok_or(Unsure)?;
        if scene.has_statics() || (scene.bodies.has_solids() && self.response != Response::Solid) {
            match self.look_beyond_tiles(motion, by, schedule)? {
                Beyond::Moved(known) => return Ok(known),
                Beyond::Clear { has_triggers } => mask.has_triggers |= has_triggers,
            }
        }
        let (outline, mut stops, mut end) = (Outline::of_box(extent), Stops::new(), End::at(start + by));
        let mut slider = Slider { mask: &mask, outline, stops: self.response == Response::Stop, tolerance };
        if mask.solid != 0 {
            let is_a_box = scene.bodies.has(body.slot, Marks::BOX);
            if !is_a_box {
                slider.outline =
                    Outline::between_walls(body, tolerance).filter(|_| mask.has_only_walls(area)).ok_or(Unsure)?;
            }
            let is_thin =
                f64::from(extent.max.x.min(extent.max.y)) < 2.0 * tolerance.ground && body.shape != Shape::Point;
            if self.up.x * self.up.y != 0.0 || !self.is_blocked() || body.extra().among.corner > 0.0 || is_thin {
                return Err(Unsure);
            }
            let along_a_wall = match mask.is_one_row() {
                true => self.run_along(&slider, 1, by, &mut stops),
                false => self.run_along(&slider, 0, by, &mut stops),
            };
            end = match along_a_wall {
                Some(end) => end,
                None => self.slide_box(&slider, by, &mut stops)?,
            };
            if !is_a_box && stops.iter().any(|stop| slider.grazes_a_seam(stop, [by.x, by.y])) {
                return Err(Unsure);
            }
        }

        self.keyframe(schedule.time(0.0), start);
        let (mut unspent, mut last_t) = ([by.x, by.y], 0.0);
        for stop in &stops {
            unspent[stop.axis] = 0.0;
            unspent[1 - stop.axis] *= f64::from(!slider.stops);
            let time = schedule.time(stop.t);
            if core::mem::replace(&mut last_t, stop.t) < stop.t {
                self.keyframe(time, mask.corner + DVec::new(stop.at[0], stop.at[1]) - slider.outline.middle);
            }
            let normal = along(stop.axis, -if stop.axis == 0 { by.x } else { by.y }.signum());
            self.log.flag(surface_flags(normal.dot(self.up), body.flatness()), normal);
            if self.log.hits.is_some() {
                self.report_stop(&slider, stop, normal, time);
            }
        }
        if unspent != [0.0; 2] {
            self.keyframe(schedule.time(1.0), end.exact);
        }
        self.pose.at = end.rounded;
        Ok(Known { grounded: Some(end.grounded), clear: !mask.has_triggers })
    }

    /// Searches the statics and solid bodies, and makes the move if only one of them is near and no tile.
    #[inline(never)]
    fn look_beyond_tiles(&mut self, motion: Move, by: DVec, schedule: Schedule) -> Result<Beyond, Unsure> {
        let (scene, mut nearby, mut room) = (self.scene, Nearby::NOTHING, Corners::new());
        let range = if self.is_blocked() { self.range(by) } else { Rect::between(DVec::ZERO, by) };
        let places = range.shifted(self.pose.at.wide());
        let area = self.area_of(places);
        nearby.add_statics(scene, &area.narrow(), self.filter.level_mask());
        if self.response != Response::Solid {
            nearby.add_solids(scene, &area.narrow(), self.filter);
        }
        let obstacle = match nearby.blocking {
            Blocking::Nothing => return Ok(Beyond::Clear { has_triggers: nearby.has_triggers }),
            _ if !self.is_blocked() => return Err(Unsure),
            Blocking::Piece(piece) => piece,
            Blocking::Solid(slot) if !scene.bodies.has(slot, Marks::SWEPT) => {
                scene.body(scene.bodies.get(slot), scene.bodies.pose(slot).into(), &mut room)
            }
            _ => return Err(Unsure),
        };
        let has_triggers = self.tiles_without_walls(area)? | nearby.has_triggers;
        let grounded = self.move_on_a_face(&obstacle, (motion, schedule), places.grown(NOISE), None)?;
        Ok(Beyond::Moved(Known { grounded: Some(grounded), clear: !has_triggers }))
    }

    /// Gives where the box ends, if it stays against one wall or floor with nothing in its way.
    #[inline(always)]
    fn run_along(&self, slider: &Slider<'_>, axis: usize, by: DVec, stops: &mut Stops) -> Option<End> {
        let start = self.pose.at.wide();
        let (line, stop) = slider.pressed(axis, slider.local(start), [by.x, by.y])?;
        let pressure = along(axis, [by.x, by.y][axis]);
        let end = End { grounded: pressure.dot(self.up) < 0.0, ..End::at(start + (by - pressure)) };
        let stays_on = (end.grounded || self.response != Response::Walk)
            && slider.stands_on(axis, line, slider.local(end.rounded.wide())[1 - axis]).ok()?;
        stays_on.then(|| stops.push(stop)).map(|()| end)
    }

    #[inline(never)]
    fn slide_box(&self, slider: &Slider<'_>, by: DVec, stops: &mut Stops) -> Result<End, Unsure> {
        let (body, up, local) = (self.body, self.up, |at: DVec| slider.local(at));
        let (start, mut velocity) = (local(self.pose.at.wide()), [by.x, by.y]);
        let (mut at, mut t, mut exact, mut away) = (start, 0.0, self.pose.at.wide() + by, DVec::ZERO);
        if !slider.is_clear(start) {
            return Err(Unsure);
        }
        while let Some(mut stop) = slider.next_stop(at, velocity, 1.0 - t)? {
            (at, t) = (stop.at, t + stop.t);
            (stop.t, away) = (t, away + along(stop.axis, -velocity[stop.axis]));
            for axis in (0..2).filter(|&axis| axis == stop.axis || slider.stops) {
                exact -= along(axis, core::mem::take(&mut velocity[axis]) * (1.0 - t));
            }
            stops.push(stop);
        }
        // Of two walls that are met at once, the general sweep takes first the one that is pressed on harder.
        if let [first, second] = &stops[..]
            && (second.t - first.t) * by.longest() <= 2.0 * slider.tolerance.touch
            && [by.x, by.y][first.axis].abs() <= [by.x, by.y][second.axis].abs()
        {
            return Err(Unsure);
        }
        let end = round_clear(slider, exact.without_noise(), away)?;
        let (upright, down) = (usize::from(up.y != 0.0), -(up.x + up.y));
        let gap = slider.ground(local(end.wide()), upright, down)?;
        if self.response == Response::Walk && by.dot(up) <= 0.0 {
            // A walker that lands takes up its pace again, in case the wall that it slid down has ended.
            let lands = matches!(&stops[..], [wall, ground] if wall.axis != upright && wall.t < ground.t);
            let (step_up, snap) = (f64::from(body.extra().step_up), body.extra().snap);
            let could_step = step_up + 2.0 * slider.tolerance.ground >= slider.mask.cell[upright];
            let could_snap = snap > 0.0 && gap.is_none_or(|gap| gap > slider.tolerance.touch);
            if lands
                || (could_step && stops.iter().any(|stop| stop.axis != upright))
                || (could_snap && slider.ground(start, upright, down)?.is_some())
            {
                return Err(Unsure);
            }
        }
        Ok(End { exact, rounded: end, grounded: gap.is_some() })
    }

    /// Of the cells hit, the one nearest the box's middle is named, and the point is the middle of where they touch.
    #[inline(never)]
    fn report_stop(&mut self, slider: &Slider<'_>, stop: &Stop, normal: DVec, time: f64) {
        let (scene, mask, other) = (self.scene, slider.mask, 1 - stop.axis);
        let (middle, size) = (stop.at[other], mask.cell[other]);
        let nearest = mask.nearest(stop.cells, other, middle);
        let (Some(hits), Some(tiles), Some((line, cell))) = (&mut self.log.hits, scene.tiles, nearest) else { return };
        let from = (f64::from(line) * size).max(middle - slider.outline.flat[other]);
        let to = (f64::from(line + 1) * size).min(middle + slider.outline.flat[other]);
        let face = stop.at[stop.axis] - (normal.x + normal.y) * slider.outline.half[stop.axis];
        let hit = Hit {
            a: scene.bodies.handle(self.body.slot),
            a_user: scene.bodies.tag(self.body.slot).user,
            b: Target::of_tile(tiles.get(cell), cell),
            point: (mask.corner + (along(other, (from + to) * 0.5) + along(stop.axis, face))).without_noise().narrow(),
            normal: normal.narrow(),
            t: narrow_fraction(stop.t),
            speed: 0.0,
        };
        hits.push(time, hit);
    }
}
