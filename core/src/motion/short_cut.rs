//! A short cut for the commonest moves: of anything through empty space, and of an upright box among full tiles.
//!
//! Whatever is less plain, down to a corner clipped by a hair, is left to the general sweep, which would give the same
//! answers here.

use arrayvec::ArrayVec;

use super::Mover;
use super::patch::Patch;
use super::slider::{Slider, Stop, Unsure};
use super::travel::surface_flags;
use crate::body::{Marks, Response};
use crate::events::{Hit, Target};
use crate::math::{DVec, Vec2};

/// What a move by the short cut has learnt, which the rest of the step then need not work out.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Known {
    pub grounded: Option<bool>,
    /// The body has overlapped no tile or static on its way.
    pub clear: bool,
}

/// Where a box was stopped on its way. After two it has no way left.
type Stops = ArrayVec<Stop, 2>;

fn along(axis: usize, length: f64) -> DVec {
    if axis == 0 { DVec::new(length, 0.0) } else { DVec::new(0.0, length) }
}

#[inline]
fn local(patch: &Patch, at: DVec) -> [f64; 2] {
    [at.x - patch.corner.x, at.y - patch.corner.y]
}

impl Mover<'_, '_> {
    /// Makes a move without a turn by the short cut, in this part of the step. If it is unsure, it did nothing.
    #[inline(always)]
    pub(super) fn short_cut(&mut self, by: DVec, start_time: f64, length: f64) -> Result<Known, Unsure> {
        let (scene, body, start) = (self.scene, self.body, self.pose.at.wide());
        // The extent is that of the angle at which the step began.
        if self.pose.angle != body.angle {
            return Err(Unsure);
        }
        let (extent, tolerance) = (scene.bodies.extent(body.slot), scene.tolerance(start));
        let margin = DVec::splat(2.0 * tolerance.ground);
        let (min, max) = (extent.min.wide() + by.min(DVec::ZERO), extent.max.wide() + by.max(DVec::ZERO));
        let patch = Patch::read(scene, start + min - margin, start + max + margin, self.filter.level_mask());
        let (patch, half) = (patch.ok_or(Unsure)?, [extent.max.x.into(), extent.max.y.into()]);
        let slider = Slider { patch: &patch, half, stops: body.response == Response::Stop, tolerance };
        let (mut stops, mut end, mut grounded) = (Stops::new(), (start + by).narrow(), false);
        if patch.solid != 0 {
            let upright = scene.bodies.has(body.slot, Marks::BOX) && scene.up.x * scene.up.y == 0.0;
            if !upright || !body.is_blocked() || half[0].min(half[1]) < 2.0 * tolerance.ground {
                return Err(Unsure);
            }
            (end, grounded) = match self.run_along_floor(&slider, by, &mut stops) {
                Some(end) => (end, true),
                None => self.slide_box(&slider, by, &mut stops)?,
            };
        }

        self.knot(start_time, start);
        for stop in &stops {
            let time = start_time + length * stop.t;
            if stop.t > 0.0 {
                self.knot(time, patch.corner + DVec::new(stop.at[0], stop.at[1]));
            }
            let normal = along(stop.axis, -if stop.axis == 0 { by.x } else { by.y }.signum());
            self.log.flags.0 |= surface_flags(normal.dot(scene.up), body).0;
            if self.log.hits.is_some() {
                self.report_stop(&slider, stop, normal, time);
            }
        }
        self.knot(start_time + length, end.wide());
        self.pose.at = end;
        Ok(Known { grounded: Some(grounded), clear: !patch.has_triggers })
    }

    /// Gives where the box ends, if it stays on a floor with nothing in its way.
    #[inline(always)]
    fn run_along_floor(&self, slider: &Slider<'_>, by: DVec, stops: &mut Stops) -> Option<Vec2> {
        let start = self.pose.at.wide();
        let (row, stop) = slider.pressed_on_floor(local(slider.patch, start), by)?;
        let end = DVec::new(start.x + by.x, start.y).without_noise().narrow();
        let stays_on = self.scene.up.y < 0.0 && slider.stands_on(1, row, local(slider.patch, end.wide())[0]).ok()?;
        stays_on.then(|| stops.push(stop)).map(|()| end)
    }

    /// Gives where the box ends, and whether it is grounded there.
    #[inline(never)]
    fn slide_box(&self, slider: &Slider<'_>, by: DVec, stops: &mut Stops) -> Result<(Vec2, bool), Unsure> {
        let (body, up, local) = (self.body, self.scene.up, |at: DVec| local(slider.patch, at));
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
        let mut end = exact.without_noise().narrow();
        if !slider.is_clear(local(end.wide())) {
            end = Some(exact.narrow_toward(away)).filter(|end| slider.is_clear(local(end.wide()))).ok_or(Unsure)?;
        }
        let (upright, down) = (usize::from(up.y != 0.0), -(up.x + up.y));
        let gap = slider.ground(local(end.wide()), upright, down)?;
        if body.response == Response::Walk && by.dot(up) <= 0.0 {
            // A walker that lands takes up its pace again, in case the wall that it slid down has ended.
            let lands = matches!(&stops[..], [wall, ground] if wall.axis != upright && wall.t < ground.t);
            let (step_up, snap) = (f64::from(body.extra().step_up), body.extra().snap);
            let could_step = step_up + 2.0 * slider.tolerance.ground >= slider.patch.cell[upright];
            let could_snap = snap > 0.0 && gap.is_none_or(|gap| gap > slider.tolerance.touch);
            if lands
                || (could_step && stops.iter().any(|stop| stop.axis != upright))
                || (could_snap && slider.ground(start, upright, down)?.is_some())
            {
                return Err(Unsure);
            }
        }
        Ok((end, gap.is_some()))
    }

    /// Of the cells hit, the one nearest the box's middle is named, and the point is the middle of where they touch.
    #[inline(never)]
    fn report_stop(&mut self, slider: &Slider<'_>, stop: &Stop, normal: DVec, time: f64) {
        let (scene, patch, other) = (self.scene, slider.patch, 1 - stop.axis);
        let (middle, size) = (stop.at[other], patch.cell[other]);
        let nearest = patch.nearest(stop.cells, other, middle);
        let (Some(hits), Some(tiles), Some((line, cell))) = (&mut self.log.hits, scene.tiles, nearest) else { return };
        let from = (f64::from(line) * size).max(middle - slider.half[other]);
        let to = (f64::from(line + 1) * size).min(middle + slider.half[other]);
        let face = stop.at[stop.axis] - (normal.x + normal.y) * slider.half[stop.axis];
        let hit = Hit {
            a: scene.bodies.handle(self.body.slot),
            a_user: scene.bodies.tag(self.body.slot).user,
            b: Target::of_tile(tiles.get(cell), cell),
            point: (patch.corner + (along(other, (from + to) * 0.5) + along(stop.axis, face))).narrow(),
            normal: normal.narrow(),
            t: stop.t as f32,
            speed: 0.0,
        };
        hits.push(time, hit);
    }
}
