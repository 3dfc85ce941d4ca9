//! Getting a shape out of what blocks it: by a rounding error, by a turn, or from deep inside.

use super::sweeper::Solids;
use super::{Block, Grade, Sweeper};
use crate::geometry::{Hull, Nearest, SumCorners};
use crate::math::{DVec, NOISE, Vec2, float_step};
use crate::scene::Part;
use crate::surface::Role;

/// The most tries at pushing a shape clear.
const MAX_PUSHES: usize = 6;
/// The most strides in the search for a way out from deep inside.
const MAX_STRIDES: usize = 1024;

impl Sweeper<'_> {
    /// The deepest overlap that is to be undone. One with a one-way obstacle or a solid body that is deeper than its
    /// limit was there before: the shape is passing through, or crushed.
    #[inline]
    fn shallow_overlap(&self, at: DVec, beyond: f64, [limit, solid_limit]: [f64; 2]) -> Option<Nearest> {
        let found = self.deepest(at, beyond, |obstacle, near| match (obstacle.role, obstacle.part) {
            (Role::OneWay, _) => {
                self.dropping_from.is_none() && near.gap >= -limit && near.normal.dot(obstacle.open) > 0.5
            }
            (_, Part::Body { .. }) => near.gap >= -solid_limit,
            _ => true,
        });
        found.map(|(near, _)| near)
    }

    /// Rounds a position to one that is in nothing, or at worst only touches. Gives nothing if there is none near.
    #[inline]
    pub(super) fn round(&self, exact: DVec) -> Option<Vec2> {
        let nearest = exact.without_noise().limited().narrow();
        match self.shallow_overlap(nearest.wide(), NOISE, [self.tolerance.seam; 2]) {
            None => Some(nearest),
            Some(overlap) => self.round_away(exact, nearest, overlap),
        }
    }

    fn round_away(&self, exact: DVec, mut at: Vec2, mut overlap: Nearest) -> Option<Vec2> {
        let mut best = (overlap.gap, at);
        let up = self.scene.up;
        let [upright, sideways] = match up.y.abs() >= up.x.abs() {
            true => [DVec::new(0.0, 1.0), DVec::new(1.0, 0.0)],
            false => [DVec::new(1.0, 0.0), DVec::new(0.0, 1.0)],
        };
        let mut last_normal = overlap.normal;
        for tries in 0..MAX_PUSHES {
            let (normal, mut depth) = (overlap.normal, -overlap.gap);
            let way = if tries == 0 {
                // Along one axis, and upright if that will do, or a body standing on a slope would creep down it.
                let axis = if normal.dot(upright).abs() >= 0.25 { upright } else { sideways };
                axis * normal.dot(axis).signum()
            } else {
                // Between two surfaces, the way out is along the line that halves them.
                depth += float_step(exact.longest()) * (tries / 2) as f64 * 0.25;
                (normal + last_normal).unit().filter(|way| way.dot(normal) > 0.01).unwrap_or(normal)
            };
            at = (at.wide() + way * (depth / way.dot(normal))).without_noise().limited().narrow_toward(way);
            // A small shape could be pushed right through a thin wall.
            let crosses = || self.cast(exact, at.wide() - exact).is_some_and(|block| block.grade != Grade::Graze);
            if (at.wide() - exact).longest() > 2.0 * self.tolerance.ground || (self.is_small() && crosses()) {
                break;
            }
            last_normal = normal;
            match self.shallow_overlap(at.wide(), NOISE, [self.tolerance.seam; 2]) {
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
        let size = self.extent.1 - self.extent.0;
        size.x.min(size.y) < 8.0 * self.tolerance.ground
    }

    /// Pushes the shape clear of overlaps at most `limit` deep, without going much further than that.
    pub(super) fn push_clear(&self, from: DVec, limit: f64, crushed: bool) -> Option<DVec> {
        let (mut at, limits) = (from, [limit, if crushed { limit } else { f64::INFINITY }]);
        for _ in 0..MAX_PUSHES {
            let Some(overlap) = self.shallow_overlap(at, 0.5 * self.tolerance.touch, limits) else { return Some(at) };
            at += overlap.normal * -overlap.gap;
            if (at - from).length() > 1.5 * limit {
                break;
            }
        }
        None
    }

    /// The deepest overlap at `at`, as a surface that blocks at once.
    pub(super) fn overlap_as_block(&self, at: DVec) -> Option<Block> {
        let (Nearest { normal, .. }, part) = self.deepest(at, 0.0, |_, _| true)?;
        Some(Block {
            part,
            grade: Grade::Square,
            t: 0.0,
            normal,
            lift: 0.0,
            run: (0.0, 0.0),
            rim: None,
            starts_inside: false,
        })
    }

    /// The distance to the nearest thing that blocks, if that is within `margin`. Zero if they overlap.
    pub(super) fn clearance(&self, at: DVec, margin: f64) -> f64 {
        let mut least = margin;
        self.visit(at, margin, |obstacle| least = least.min(obstacle.hull.separation(&self.hull.placed(at)).gap));
        least.max(0.0)
    }

    /// Whether the shape is deeper in tiles or statics than a seam is high.
    #[inline]
    pub(super) fn is_sunk(&self, at: DVec) -> bool {
        self.among(Solids::None).deepest(at, self.tolerance.seam, |obstacle, _| obstacle.role == Role::Solid).is_some()
    }

    /// Whether the shape is deeper in a solid body than a seam is high.
    pub(super) fn is_in_a_solid(&self, at: DVec) -> bool {
        if !self.scene.bodies.has_solids() {
            return false;
        }
        let found = self.deepest(at, self.tolerance.seam, |other, _| {
            other.role == Role::Solid && matches!(other.part, Part::Body { .. })
        });
        found.is_some()
    }

    /// The nearest place outside the tiles and statics, taken together. A tie goes to the way that `by` leads.
    #[cold]
    pub(super) fn surface(&self, from: DVec, by: DVec) -> Option<DVec> {
        let level = self.among(Solids::None);
        let (up, right) = (self.scene.up, self.scene.up.perp());
        let own = level.deepest(from, 0.0, |obstacle, _| obstacle.role == Role::Solid)?.0.normal;
        let ways = [own, up, -up, right, -right, up + right, up - right, right - up, -up - right];
        // Each way is followed only while it is the shortest so far, so the first to come out is the best.
        let mut ways = ways.map(|way| (way.unit().unwrap_or(up), 0.0));
        for _ in 0..MAX_STRIDES {
            let rank = |(way, distance): &(DVec, f64)| distance - self.tolerance.touch * way.dot(by).signum();
            let (way, distance) = ways.iter_mut().min_by(|a, b| rank(a).total_cmp(&rank(b)))?;
            let at = from + *way * *distance;
            let mut stride = 0.0f64;
            level.visit(at, -self.tolerance.touch, |obstacle| {
                let mut room = SumCorners::new();
                let region = obstacle.hull.grown_by(&self.hull, &mut room);
                if obstacle.role == Role::Solid && region.nearest(at).gap < -self.tolerance.touch {
                    stride = stride.max(exit_distance(&region, at, *way));
                }
            });
            if stride == 0.0 {
                // A slanting way out of a corner overshoots one of its two walls.
                let back = |at: DVec, axis: DVec| {
                    let by = axis * (from - at).dot(axis);
                    at + by * level.cast(at, by).map_or(0.0, |block| block.t)
                };
                return Some(back(back(at, up), right));
            }
            *distance += stride;
        }
        None
    }
}

/// How far a point inside a hull must go this way to be out. Past a rounded corner it is a little too far.
fn exit_distance(hull: &Hull<'_>, at: DVec, way: DVec) -> f64 {
    let faces = (0..hull.corners.len()).filter(|&face| hull.corners[face].normal.dot(way) > 1e-6);
    let through_faces = faces.map(|face| -hull.height(face, at) / hull.corners[face].normal.dot(way));
    through_faces.fold(hull.reach(way) - at.dot(way), f64::min)
}
