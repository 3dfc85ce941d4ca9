//! Rounds the end of a move to an `f32` position that is outside what blocks it.

use super::{Grade, Sweeper};
use crate::geometry::Nearest;
use crate::math::{DVec, NOISE, Vec2, float_step};
use crate::scene::Part;
use crate::surface::Role;

/// The most tries at pushing a shape clear.
const MAX_PUSHES: usize = 6;
/// A one-way surface holds a shape up if its normal has more than this of the open side in it.
pub(super) const HOLDS_UP: f64 = 0.5;
/// A surface whose normal has at least this much of the upright axis in it is left along that axis.
const LEAST_UPRIGHT: f64 = 0.25;
/// Between two surfaces that are so nearly opposite, the line that halves them leads nowhere.
const LEAST_OPENING: f64 = 0.01;
/// A shape thinner than this many ground tolerances could be rounded right through a thin wall.
pub(super) const SMALL: f64 = 8.0;

/// The end of a move, before it is rounded.
#[derive(Clone, Copy)]
struct End {
    exact: DVec,
    /// A shape that began the move inside something may stay in whatever it is in by more than this.
    deep: f64,
}

/// The way to round off a surface: along one axis, and upright if that will do, or a body on a slope would creep down it.
#[inline]
pub(super) fn way_off(normal: DVec, up: DVec) -> DVec {
    let [upright, sideways] = match up.y.abs() >= up.x.abs() {
        true => [DVec::new(0.0, 1.0), DVec::new(1.0, 0.0)],
        false => [DVec::new(1.0, 0.0), DVec::new(0.0, 1.0)],
    };
    let axis = if normal.dot(upright).abs() >= LEAST_UPRIGHT { upright } else { sideways };
    axis * normal.dot(axis).signum()
}

impl Sweeper<'_> {
    /// Rounds a position to one that is in nothing new, or at worst only touches. Gives nothing if there is none near.
    #[inline(always)]
    pub(super) fn round(&self, exact: DVec) -> Option<Vec2> {
        let (nearest, end) = (exact.without_noise().limited().narrow(), End { exact, deep: self.tolerance.seam });
        let Some(overlap) = self.overlap_to_undo(nearest.wide(), end) else { return Some(nearest) };
        self.round_away(end, nearest, overlap).or_else(|| self.round_in_a_tight_spot(exact, nearest))
    }

    /// There may be no room to get out of even a slight overlap that was there from the start.
    #[cold]
    fn round_in_a_tight_spot(&self, exact: DVec, nearest: Vec2) -> Option<Vec2> {
        let end = self.penetration.any().then_some(End { exact, deep: self.tolerance.touch })?;
        self.overlap_to_undo(nearest.wide(), end)
            .map_or(Some(nearest), |overlap| self.round_away(end, nearest, overlap))
    }

    /// The deepest overlap at `at` that the shape should not end in.
    #[inline(always)]
    fn overlap_to_undo(&self, at: DVec, end: End) -> Option<Nearest> {
        let mut deepest: Option<(Nearest, Part)> = None;
        self.visit(at, -NOISE, |region| {
            let Some(near) = region.overlap(at, NOISE) else { return };
            let (obstacle, was_inside) = (&region.obstacle, || region.overlap(end.exact, end.deep).is_some());
            let counts = match (obstacle.role, obstacle.part) {
                (Role::OneWay, _) => {
                    let rests_on_it = near.gap >= -self.tolerance.seam && near.normal.dot(obstacle.open) > HOLDS_UP;
                    rests_on_it && !self.drops_through(region)
                }
                (_, Part::Body { .. }) => self.penetration.of_bodies == 0 || !was_inside(),
                _ => self.penetration.of_level == 0 || !was_inside(),
            };
            if counts && deepest.is_none_or(|(other, part)| (near.gap, obstacle.part) < (other.gap, part)) {
                deepest = Some((near, obstacle.part));
            }
        });
        deepest.map(|(near, _)| near)
    }

    fn round_away(&self, end: End, mut at: Vec2, mut overlap: Nearest) -> Option<Vec2> {
        let (exact, mut best) = (end.exact, (overlap.gap, at));
        let mut last_normal = overlap.normal;
        for tries in 0..MAX_PUSHES {
            let (normal, mut depth) = (overlap.normal, -overlap.gap);
            let way = if tries == 0 || (tries == 1 && normal.dot(last_normal) >= 0.0) {
                way_off(normal, self.up)
            } else {
                // Between two surfaces, the way out is along the line that halves them.
                depth += float_step(exact.longest()) * (tries / 2) as f64 * 0.25;
                (normal + last_normal).unit().filter(|way| way.dot(normal) > LEAST_OPENING).unwrap_or(normal)
            };
            at = (at.wide() + way * (depth / way.dot(normal))).without_noise().limited().narrow_toward(way);
            let crosses = || self.cast(exact, at.wide() - exact).is_some_and(|block| block.grade != Grade::Graze);
            if (at.wide() - exact).longest() > 2.0 * self.tolerance.ground || (self.is_small() && crosses()) {
                break;
            }
            last_normal = normal;
            match self.overlap_to_undo(at.wide(), end) {
                None => return Some(at),
                Some(next) => overlap = next,
            }
            if overlap.gap > best.0 {
                best = (overlap.gap, at);
            }
        }
        // A point has no margin: any depth would put it across the line.
        (best.0 >= -self.tolerance.touch && !self.is_point).then_some(best.1)
    }

    fn is_small(&self) -> bool {
        let size = self.extent.size();
        size.x.min(size.y) < SMALL * self.tolerance.ground
    }
}
