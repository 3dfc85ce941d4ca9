//! Walks an upright box through a [`TileMask`], from grid line to grid line. Between walls that have no corner near, a
//! point, a circle or an upright capsule goes just as the box around it does.

use super::tile_mask::TileMask;
use crate::body::{Body, Response};
use crate::geometry::Tolerance;
use crate::math::{Aabb, DVec, NOISE};
use crate::shape::Shape;

/// The case is too close to call, and is left to the general sweep.
pub(super) struct Unsure;

/// Where the box was stopped along one axis.
pub(super) struct Stop {
    pub t: f64,
    pub at: [f64; 2],
    pub axis: usize,
    /// The solid cells that it hit.
    pub cells: u64,
}

/// The box around a shape.
pub(super) struct Outline {
    /// From the shape's origin.
    pub middle: DVec,
    pub half: [f64; 2],
    /// Half the length of its flat sides, which is less if its corners are round.
    pub flat: [f64; 2],
}

impl Outline {
    #[inline(always)]
    pub fn of_box(extent: Aabb) -> Self {
        let half = [extent.max.x.into(), extent.max.y.into()];
        Self { middle: DVec::ZERO, half, flat: half }
    }

    /// That of a circle, of an upright capsule about its origin, or of the speck that a point which stops is swept as.
    #[inline(always)]
    pub fn between_walls(body: &Body, tolerance: Tolerance) -> Option<Self> {
        let speck = DVec::splat(0.5 * tolerance.speck());
        let (middle, end, radius) = match body.shape {
            Shape::Point if body.response == Response::Stop => (speck, speck, 0.0),
            Shape::Circle { radius } => (DVec::ZERO, DVec::ZERO, radius),
            Shape::Capsule { a, b, radius } if a == -b && a.x * a.y == 0.0 && body.angle == 0.0 => {
                (DVec::ZERO, a.wide(), radius)
            }
            _ => return None,
        };
        let flat = [end.x.abs(), end.y.abs()];
        Some(Self { middle, half: flat.map(|along| along + f64::from(radius)), flat })
    }
}

/// A box among the cells of a tile bitmask.
pub(super) struct Slider<'a> {
    pub mask: &'a TileMask,
    pub outline: Outline,
    /// Its move ends at the first wall.
    pub stops: bool,
    pub tolerance: Tolerance,
}

impl Slider<'_> {
    /// Where the box's middle is in the mask, if the shape's origin is at `at`.
    #[inline(always)]
    pub fn local(&self, at: DVec) -> [f64; 2] {
        let local = at - self.mask.corner + self.outline.middle;
        [local.x, local.y]
    }

    /// Whether a shape that has no long side there passes into the next cell of a wall before it is deeper than a touch.
    #[inline(always)]
    pub fn grazes_a_seam(&self, stop: &Stop, by: [f64; 2]) -> bool {
        let (other, touch) = (1 - stop.axis, self.tolerance.touch);
        let drift = by[other] * (2.0 * touch / by[stop.axis].abs()).min(1.0);
        self.mask.index(other, stop.at[other]) != self.mask.index(other, stop.at[other] + drift)
    }

    #[inline(always)]
    fn across(&self, axis: usize, at: f64, inset: [f64; 2]) -> u64 {
        self.mask.band(axis, at - self.outline.half[axis] + inset[0], at + self.outline.half[axis] - inset[1])
    }

    #[inline(always)]
    pub fn is_clear(&self, at: [f64; 2]) -> bool {
        self.mask.solid & self.across(0, at[0], [NOISE; 2]) & self.across(1, at[1], [NOISE; 2]) == 0
    }

    /// Whether the box is in a cell that it meets squarely along `axis`, and not by a hair of its corner.
    #[inline(always)]
    pub fn is_in_a_wall(&self, at: [f64; 2], axis: usize) -> bool {
        let squarely = self.across(1 - axis, at[1 - axis], [self.tolerance.seam; 2]);
        self.mask.solid & self.across(axis, at[axis], [NOISE; 2]) & squarely != 0
    }

    /// The next column or row that the box would enter going this way, and how far off it is.
    #[inline(always)]
    fn ahead(&self, axis: usize, at: f64, sign: f64) -> (i32, f64) {
        let edge = at + sign * self.outline.half[axis];
        let own = self.mask.index(axis, edge - sign * NOISE);
        let line = f64::from(own + i32::from(sign > 0.0)) * self.mask.cell[axis];
        (own + sign as i32, ((line - edge) * sign).max(0.0))
    }

    /// The solid cells of one column or row that are squarely before the box, which is at `other` on the other axis.
    #[inline(always)]
    fn before(&self, axis: usize, line: i32, other: f64, inset: [f64; 2]) -> u64 {
        self.mask.solid & TileMask::lines(axis, line, line) & self.across(1 - axis, other, inset)
    }

    /// The cells [`before`](Self::before) the box that it would get into by more than a touch before it had passed them.
    #[inline(always)]
    fn struck(&self, axis: usize, line: i32, other: f64, velocity: [f64; 2]) -> u64 {
        let Tolerance { touch, seam, .. } = self.tolerance;
        let drift = velocity[1 - axis] * (2.0 * touch / velocity[axis].abs()).min(1.0);
        let inset = DVec::new(2.0 * touch + drift, 2.0 * touch - drift).max(DVec::splat(seam));
        self.before(axis, line, other, [inset.x, inset.y])
    }

    /// The first stop on the way from `at`, at `velocity` for the time `left`.
    #[inline(always)]
    pub fn next_stop(&self, at: [f64; 2], velocity: [f64; 2], left: f64) -> Result<Option<Stop>, Unsure> {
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
                return Err(Unsure);
            }
            let here = [at[0] + velocity[0] * t, at[1] + velocity[1] * t];
            for axis in [faster, 1 - faster].into_iter().filter(|&axis| next[axis].1 == t) {
                let cells = self.struck(axis, next[axis].0, here[1 - axis], velocity);
                if cells != 0 {
                    let only_touches = (left - t) * velocity[axis].abs() <= 2.0 * self.tolerance.touch;
                    return if only_touches { Err(Unsure) } else { Ok(Some(Stop { t, at: here, axis, cells })) };
                }
            }
            for (axis, (line, time)) in [&mut x, &mut y].into_iter().enumerate().filter(|(_, next)| next.1 == t) {
                let drift = velocity[1 - axis];
                let side = |leading: bool| if leading { -seam } else { NOISE };
                let inset = [side(drift < 0.0), side(drift > 0.0)];
                if self.before(axis, *line, here[1 - axis], inset) != 0 {
                    return Err(Unsure);
                }
                (*line, *time) =
                    (*line + velocity[axis].signum() as i32, t + self.mask.cell[axis] / velocity[axis].abs());
            }
        }
        Ok(None)
    }

    /// The gap between the box and the ground that it stands on, which lies along `axis` and toward `sign`.
    #[inline(always)]
    pub fn ground(&self, at: [f64; 2], axis: usize, sign: f64) -> Result<Option<f64>, Unsure> {
        let (line, gap) = self.ahead(axis, at[axis], sign);
        if gap > self.tolerance.ground {
            Ok(None)
        } else {
            Ok(self.stands_on(axis, line, at[1 - axis])?.then_some(gap))
        }
    }

    /// Whether the box, which is at `other` on the other axis, is over a solid cell of one column or row.
    #[inline(always)]
    pub fn stands_on(&self, axis: usize, line: i32, other: f64) -> Result<bool, Unsure> {
        if self.before(axis, line, other, [self.tolerance.seam; 2]) != 0 {
            return Ok(true);
        }
        if self.before(axis, line, other, [NOISE; 2]) == 0 { Ok(false) } else { Err(Unsure) }
    }

    /// The commonest stop of all: the box is pressed along `axis` against a floor or a wall that it touches, and nothing
    /// else is near. Gives that row or column too.
    #[inline(always)]
    pub fn pressed(&self, axis: usize, at: [f64; 2], by: [f64; 2]) -> Option<(i32, Stop)> {
        let (line, gap) = self.ahead(axis, at[axis], 1f64.copysign(by[axis]));
        let cells = self.struck(axis, line, at[1 - axis], by);
        let is_alone = self.mask.solid & !TileMask::lines(axis, line, line) == 0;
        let pressed =
            (gap == 0.0) & (by[axis].abs() > 2.0 * self.tolerance.touch) & (cells != 0) & is_alone & !self.stops;
        pressed.then_some((line, Stop { t: 0.0, at, axis, cells }))
    }
}
