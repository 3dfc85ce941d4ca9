//! A short cut for the commonest moves: of anything through empty space, and of an upright box among full tiles.
//!
//! The cells round the move are read once into 64 bits, and the box is walked from grid line to grid line. Whatever is
//! less plain, down to a corner clipped by a hair, is left to the general sweep, which would give the same answers here.

use arrayvec::ArrayVec;

use super::travel::surface_flags;
use super::{Mover, TimedHit};
use crate::body::{Marks, Response};
use crate::events::{Hit, Target};
use crate::geometry::Tolerance;
use crate::level::WINDOW_SIDE as SIDE;
use crate::math::{Aabb, DVec, NOISE, Vec2};
use crate::scene::Scene;
use crate::surface::Role;

/// What a move by the short cut has learnt, which the rest of the step then need not work out.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Known {
    pub grounded: Option<bool>,
    /// The body has overlapped no tile or static on its way.
    pub clear: bool,
}

/// The cells round a move. Positions are relative to its top-left corner, and axis 0 is x.
#[derive(Default)]
struct Patch {
    first_cell: [i32; 2],
    corner: DVec,
    cell: [f64; 2],
    cells_per_unit: [f64; 2],
    /// One byte for each row.
    solid: u64,
    has_triggers: bool,
}

impl Patch {
    /// Gives nothing if the area is too large, or holds anything blocking but full solid tiles.
    #[inline]
    fn read(scene: &Scene<'_>, min: DVec, max: DVec, mask: u32) -> Option<Self> {
        let (mut patch, mut plain, area) = (Self::default(), true, Aabb::rounded(min, max));
        if let Some(tiles) = scene.tiles {
            let (first, last, size) = (tiles.grid.locate(min), tiles.grid.locate(max), tiles.grid.cell_size().wide());
            if last[0].saturating_sub(first[0]) >= SIDE || last[1].saturating_sub(first[1]) >= SIDE {
                return None;
            }
            let window = tiles.window(first, last, mask);
            (patch.solid, patch.has_triggers, plain) = (window.full, window.has_triggers, !window.has_others);
            (patch.first_cell, patch.corner) = (first, tiles.grid.corner_of(first));
            (patch.cell, patch.cells_per_unit) = ([size.x, size.y], [1.0 / size.x, 1.0 / size.y]);
        }
        scene.level.static_grid().visit(&area, |_, piece| match piece.role {
            _ if !scene.sees(piece, mask) => {}
            Role::Trigger => patch.has_triggers = true,
            _ => plain = false,
        });
        if scene.bodies.has_solids() {
            scene.bodies.visit_solids(&area, |_| plain = false);
        }
        plain.then_some(patch)
    }

    #[inline]
    fn index(&self, axis: usize, along: f64) -> i32 {
        (along * self.cells_per_unit[axis]) as i32
    }

    /// The bits of the columns or rows from `first` to `last`.
    #[inline]
    fn lines(axis: usize, first: i32, last: i32) -> u64 {
        let (first, last) = (first as u32 % 8, last as u32 % 8);
        match axis {
            0 => (u64::from(u8::MAX << first & u8::MAX >> (7 - last))) * 0x0101_0101_0101_0101,
            _ => u64::MAX << (8 * first) & u64::MAX >> (56 - 8 * last),
        }
    }

    #[inline]
    fn band(&self, axis: usize, from: f64, to: f64) -> u64 {
        Self::lines(axis, self.index(axis, from), self.index(axis, to))
    }
}

/// Where the box was stopped along one axis.
struct Stop {
    t: f64,
    at: [f64; 2],
    axis: usize,
    /// The solid cells that it hit.
    cells: u64,
}

/// A box in a patch. Its methods give nothing where the case is too close to call.
struct Slider<'a> {
    patch: &'a Patch,
    half: [f64; 2],
    /// Its move ends at the first wall.
    stops: bool,
    tolerance: Tolerance,
}

impl Slider<'_> {
    #[inline]
    fn across(&self, axis: usize, at: f64, inset: [f64; 2]) -> u64 {
        self.patch.band(axis, at - self.half[axis] + inset[0], at + self.half[axis] - inset[1])
    }

    #[inline]
    fn is_clear(&self, at: [f64; 2]) -> bool {
        self.patch.solid & self.across(0, at[0], [NOISE; 2]) & self.across(1, at[1], [NOISE; 2]) == 0
    }

    /// The next column or row that the box would enter going this way, and how far off it is.
    #[inline]
    fn ahead(&self, axis: usize, at: f64, sign: f64) -> (i32, f64) {
        let edge = at + sign * self.half[axis];
        let own = self.patch.index(axis, edge - sign * NOISE);
        let line = f64::from(own + i32::from(sign > 0.0)) * self.patch.cell[axis];
        (own + sign as i32, ((line - edge) * sign).max(0.0))
    }

    /// The solid cells of one column or row that are squarely before the box, which is at `other` on the other axis.
    #[inline]
    fn before(&self, axis: usize, line: i32, other: f64, inset: [f64; 2]) -> u64 {
        self.patch.solid & Patch::lines(axis, line, line) & self.across(1 - axis, other, inset)
    }

    /// The first stop on the way from `at`, at `velocity` for the time `left`.
    #[inline]
    fn next_stop(&self, at: [f64; 2], velocity: [f64; 2], left: f64) -> Option<Option<Stop>> {
        let seam = self.tolerance.seam;
        let first_line = |axis: usize| {
            let (line, distance) = self.ahead(axis, at[axis], velocity[axis].signum());
            (line, if velocity[axis] == 0.0 { f64::INFINITY } else { distance / velocity[axis].abs() })
        };
        let (mut x, mut y) = (first_line(0), first_line(1));
        let faster = usize::from(velocity[1].abs() >= velocity[0].abs());
        while x.1.min(y.1) < left {
            let (t, next) = (x.1.min(y.1), [x, y]);
            // In a corner, a body that stops hits only one of the two walls.
            if self.stops && (x.1 - y.1).abs() * velocity[faster].abs() <= 2.0 * self.tolerance.touch {
                return None;
            }
            let here = [at[0] + velocity[0] * t, at[1] + velocity[1] * t];
            for axis in [faster, 1 - faster].into_iter().filter(|&axis| next[axis].1 == t) {
                let cells = self.before(axis, next[axis].0, here[1 - axis], [seam; 2]);
                if cells != 0 {
                    let only_touches = (left - t) * velocity[axis].abs() <= 2.0 * self.tolerance.touch;
                    return (!only_touches).then_some(Some(Stop { t, at: here, axis, cells }));
                }
            }
            for (axis, (line, time)) in [&mut x, &mut y].into_iter().enumerate().filter(|(_, next)| next.1 == t) {
                let drift = velocity[1 - axis];
                let side = |leading: bool| if leading { -seam } else { NOISE };
                let inset = [side(drift < 0.0), side(drift > 0.0)];
                if self.before(axis, *line, here[1 - axis], inset) != 0 {
                    return None;
                }
                (*line, *time) =
                    (*line + velocity[axis].signum() as i32, t + self.patch.cell[axis] / velocity[axis].abs());
            }
        }
        Some(None)
    }

    /// The gap between the box and the ground that it stands on, which lies along `axis` and toward `sign`.
    #[inline]
    fn ground(&self, at: [f64; 2], axis: usize, sign: f64) -> Option<Option<f64>> {
        let (line, gap) = self.ahead(axis, at[axis], sign);
        if gap > self.tolerance.ground || self.before(axis, line, at[1 - axis], [NOISE; 2]) == 0 {
            return Some(None);
        }
        (self.before(axis, line, at[1 - axis], [self.tolerance.seam; 2]) != 0).then_some(Some(gap))
    }
}

fn vector([x, y]: [f64; 2]) -> DVec {
    DVec::new(x, y)
}

fn along(axis: usize, length: f64) -> DVec {
    if axis == 0 { DVec::new(length, 0.0) } else { DVec::new(0.0, length) }
}

impl Mover<'_, '_> {
    /// Makes a move without a turn by the short cut, in this part of the step. If it gives nothing, it did nothing.
    #[inline]
    pub(super) fn short_cut(&mut self, by: DVec, start_time: f64, length: f64) -> Option<Known> {
        let (scene, body, start) = (self.scene, self.body, self.pose.at.wide());
        let (extent, tolerance) = (scene.bodies.extent(body.slot), scene.tolerance(start));
        let margin = DVec::splat(2.0 * tolerance.ground);
        let (min, max) = (extent.min.wide() + by.min(DVec::ZERO), extent.max.wide() + by.max(DVec::ZERO));
        let patch = Patch::read(scene, start + min - margin, start + max + margin, self.filter.level_mask())?;
        let (mut stops, mut end, mut grounded) = (ArrayVec::<Stop, 2>::new(), (start + by).narrow(), false);
        if self.pose.angle != body.angle {
            return None;
        }
        let half = [extent.max.x.into(), extent.max.y.into()];
        let slider = Slider { patch: &patch, half, stops: body.response == Response::Stop, tolerance };
        if patch.solid != 0 {
            let upright = scene.bodies.has(body.slot, Marks::BOX) && scene.up.x * scene.up.y == 0.0;
            if !upright || !body.is_blocked() || half[0].min(half[1]) < 2.0 * tolerance.ground {
                return None;
            }
            (end, grounded) = self.slide_box(&slider, by, &mut stops)?;
        }

        self.knot(start_time, start);
        for stop in &stops {
            let time = start_time + length * stop.t;
            self.knot(time, patch.corner + vector(stop.at));
            self.report_stop(&slider, stop, -[by.x, by.y][stop.axis].signum(), time);
        }
        self.knot(start_time + length, end.wide());
        self.pose.at = end;
        Some(Known { grounded: Some(grounded), clear: !patch.has_triggers })
    }

    /// Gives where the box ends, and whether it is grounded there.
    #[inline]
    fn slide_box(&self, slider: &Slider<'_>, by: DVec, stops: &mut ArrayVec<Stop, 2>) -> Option<(Vec2, bool)> {
        let (body, up, corner) = (self.body, self.scene.up, slider.patch.corner);
        let local = |at: DVec| [at.x - corner.x, at.y - corner.y];
        let (start, mut velocity) = (local(self.pose.at.wide()), [by.x, by.y]);
        let (mut at, mut t, mut exact, mut away) = (start, 0.0, self.pose.at.wide() + by, DVec::ZERO);
        if !slider.is_clear(start) {
            return None;
        }
        while let Some(mut stop) = slider.next_stop(at, velocity, 1.0 - t)? {
            (at, t) = (stop.at, t + stop.t);
            (stop.t, away) = (t, away + along(stop.axis, -velocity[stop.axis]));
            for axis in (0..2).filter(|&axis| axis == stop.axis || slider.stops) {
                exact -= along(axis, core::mem::take(&mut velocity[axis]) * (1.0 - t));
            }
            stops.push(stop);
        }
        let end = exact.without_noise().narrow();
        let end = if slider.is_clear(local(end.wide())) { end } else { exact.narrow_toward(away) };
        let (upright, down) = (usize::from(up.y != 0.0), -(up.x + up.y));
        let gap = slider.ground(local(end.wide()), upright, down)?;
        if body.response == Response::Walk && by.dot(up) <= 0.0 {
            // A walker that lands takes up its pace again, in case the wall that it slid down has ended.
            if matches!(&stops[..], [wall, ground] if wall.axis != upright && wall.t < ground.t) {
                return None;
            }
            let could_step =
                f64::from(body.extra().step_up) + 2.0 * slider.tolerance.ground >= slider.patch.cell[upright];
            let could_snap = body.extra().snap > 0.0 && gap.is_none_or(|gap| gap > slider.tolerance.touch);
            if (could_step && stops.iter().any(|stop| stop.axis != upright))
                || (could_snap && slider.ground(start, upright, down)?.is_some())
            {
                return None;
            }
        }
        slider.is_clear(local(end.wide())).then_some((end, gap.is_some()))
    }

    #[inline]
    fn report_stop(&mut self, slider: &Slider<'_>, stop: &Stop, outward: f64, time: f64) {
        let (scene, patch, other) = (self.scene, slider.patch, 1 - stop.axis);
        let normal = along(stop.axis, outward);
        self.log.flags.0 |= surface_flags(normal.dot(scene.up), self.body).0;
        let (Some(hits), Some(tiles)) = (&mut self.log.hits, scene.tiles) else { return };
        // Of the cells hit, the one nearest the box's middle is named, and the point is the middle of where they touch.
        let (middle, size) = (stop.at[other], patch.cell[other]);
        let off_middle = |line: &i32| ((f64::from(*line) + 0.5) * size - middle).abs();
        let lines = (0..SIDE).filter(|&line| stop.cells & Patch::lines(other, line, line) != 0);
        let Some(line) = lines.min_by(|a, b| off_middle(a).total_cmp(&off_middle(b))) else { return };
        let bit = (stop.cells & Patch::lines(other, line, line)).trailing_zeros() as i32;
        let cell = [patch.first_cell[0] + bit % SIDE, patch.first_cell[1] + bit / SIDE];
        let from = (f64::from(line) * size).max(middle - slider.half[other]);
        let to = (f64::from(line + 1) * size).min(middle + slider.half[other]);
        let point =
            along(other, (from + to) * 0.5) + along(stop.axis, stop.at[stop.axis] - outward * slider.half[stop.axis]);
        let hit = Hit {
            a: scene.bodies.handle(self.body.slot),
            a_user: scene.bodies.tag(self.body.slot).user,
            b: Target::of_tile(tiles.get(cell), cell),
            point: (patch.corner + point).narrow(),
            normal: normal.narrow(),
            t: stop.t as f32,
            speed: 0.0,
        };
        hits.push(TimedHit { time, hit });
    }
}
