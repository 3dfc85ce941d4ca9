//! Queries about a place: a point, a shape, or the nearest thing.

use alloc::vec::Vec;

use fearless_simd::Simd;

use super::results::{keep_best, order};
use super::{Closest, Overlap, Query, Want};
use crate::body::Marks;
use crate::error::{Result, check_amount};
use crate::events::Target;
use crate::geometry::{Corners, Hull, Nearest, box_overlap};
use crate::level::Candidates;
use crate::math::{Aabb, DVec, Pose, Vec2};
use crate::scene::{Obstacle, Part};
use crate::shape::Shape;
use crate::surface::Role;

impl Query<'_> {
    /// Everything that holds a point, deepest first.
    pub fn point(&self, at: impl Into<Vec2>) -> Result<Vec<Overlap>> {
        self.overlap(&Shape::Point, at.into(), Want::All)
    }

    /// Whether something at a point blocks from all sides.
    pub fn is_solid(&self, at: impl Into<Vec2>) -> Result<bool> {
        let mut solid = false;
        let pose = Pose::from(at.into());
        pose.check()?;
        let (point, mut note) = (Hull::round(pose.at.wide(), 0.0), |overlap: Overlap| solid |= overlap.is_solid());
        self.visit_level_overlaps(&point, &mut note);
        self.visit_body_overlaps(&point, &mut note);
        Ok(solid)
    }

    /// What a convex shape overlaps, deepest first.
    #[doc(alias = "intersect_shape")]
    pub fn overlap(&self, shape: &Shape, pose: impl Into<Pose>, want: Want) -> Result<Vec<Overlap>> {
        let mut found = Vec::new();
        self.overlap_into((shape, pose.into()), want, &mut found)?;
        Ok(found)
    }

    pub(super) fn overlap_into(
        &self,
        (shape, pose): (&Shape, Pose),
        want: Want,
        found: &mut Vec<Overlap>,
    ) -> Result<()> {
        shape.check_convex().and(pose.check())?;
        self.overlap_hull(&shape.hull(pose.into(), &mut Corners::new()), None, want, found);
        Ok(())
    }

    /// For a shape and a pose that have been checked. `pieces` are those of the statics that it may meet, if known.
    #[inline(always)]
    pub(super) fn overlap_among<S: Simd>(
        &self,
        simd: S,
        (shape, pose): (&Shape, Pose),
        pieces: Option<Candidates<'_>>,
        want: Want,
        found: &mut Vec<Overlap>,
    ) {
        let (&Shape::Circle { radius }, Some(pieces)) = (shape, pieces) else {
            return self.overlap_hull(&shape.hull(pose.into(), &mut Corners::new()), pieces, want, found);
        };
        let (scene, start, hull) = (&self.scene, found.len(), Hull::round(pose.at.wide(), radius.into()));
        if self.has_unlisted() {
            self.add_unlisted_overlaps(&hull, found);
        }
        for piece in pieces.pieces().iter().map(|&index| &scene.level.static_grid().pieces()[index as usize]) {
            let (count, (overlap, overlaps)) = (found.len(), self.circle_on(simd, (pose.at, radius), piece));
            found.push(overlap);
            found.truncate(count + usize::from(overlaps));
        }
        if self.has_bodies() || scene.tiles.is_some() || found.len() > start + 1 {
            self.finish_overlaps(&hull, want, found, start);
        }
    }

    fn overlap_hull(&self, hull: &Hull<'_>, pieces: Option<Candidates<'_>>, want: Want, found: &mut Vec<Overlap>) {
        let (scene, start) = (&self.scene, found.len());
        if let Some(pieces) = pieces {
            self.add_unlisted_overlaps(hull, found);
            let (area, touch) = (hull.bounds(), scene.tolerance(hull.at).touch);
            for piece in pieces.pieces().iter().map(|&index| &scene.level.static_grid().pieces()[index as usize]) {
                if piece.bounds.meets(&area)
                    && scene.sees(piece, self.filter.mask)
                    && let Some(near) = scene.level.hull(piece).overlap(hull, touch)
                {
                    found.push(Overlap::new(piece.target(), piece.role, near.normal, near.gap));
                }
            }
        } else {
            self.visit_level_overlaps(hull, &mut |overlap| found.push(overlap));
        }
        self.finish_overlaps(hull, want, found, start);
    }

    /// Adds the bodies to the level's overlaps, which are those from `start` on, and keeps what is wanted of them all.
    fn finish_overlaps(&self, hull: &Hull<'_>, want: Want, found: &mut Vec<Overlap>, start: usize) {
        keep_best(found, start);
        for overlap in &mut found[start..] {
            if let Some(kind) = overlap.b.as_tile() {
                let in_cell = (overlap.normal.wide(), overlap.depth.into());
                let (normal, depth) =
                    self.scene.depth_in_whole(hull, Part::Tile { cell: overlap.b.cell, kind }, in_cell);
                (overlap.normal, overlap.depth) = (normal.narrow(), depth.max(0.0) as f32);
            }
        }
        if self.has_bodies() && (want != Want::Any || found.len() == start) {
            self.visit_body_overlaps(hull, &mut |overlap| found.push(overlap));
        }
        order(&mut found[start..]);
        if want != Want::All {
            found.truncate(start + 1);
        }
    }

    /// Whether the level has anything that a shortlist of its own statics leaves out: tiles, or the chunks' statics.
    #[inline]
    pub(super) fn has_unlisted(&self) -> bool {
        self.scene.tiles.is_some() | self.scene.has_added_statics()
    }

    fn add_unlisted_overlaps(&self, hull: &Hull<'_>, found: &mut Vec<Overlap>) {
        let (scene, touch) = (&self.scene, self.scene.tolerance(hull.at).touch);
        let mut add = |obstacle: &Obstacle<'_>, near: Nearest| {
            found.push(Overlap::new(scene.target(obstacle.part), obstacle.role, near.normal, near.gap));
        };
        scene.visit_tile_overlaps(hull, self.filter.mask, touch, &mut add);
        if scene.has_added_statics() {
            scene.visit_added_statics(&hull.bounds(), self.filter.mask, &mut |piece| {
                piece.hull.overlap(hull, touch).into_iter().for_each(|near| add(piece, near));
            });
        }
    }

    fn visit_level_overlaps(&self, hull: &Hull<'_>, visit: &mut impl FnMut(Overlap)) {
        self.scene.visit_overlaps(hull, self.filter.mask, self.scene.tolerance(hull.at).touch, |obstacle, near| {
            visit(Overlap::new(self.scene.target(obstacle.part), obstacle.role, near.normal, near.gap));
        });
    }

    fn visit_body_overlaps(&self, hull: &Hull<'_>, visit: &mut impl FnMut(Overlap)) {
        let touch = self.scene.tolerance(hull.at).touch;
        let mut report = |target: Target, role: Role, near: Option<Nearest>| {
            near.into_iter().for_each(|near| visit(Overlap::new(target, role, near.normal, near.gap)));
        };
        let Some(half) = hull.upright_box().filter(|_| self.past.is_none()) else {
            return self.visit_bodies(&hull.bounds(), |body, target| {
                report(target, body.role, body.hull.overlap(hull, touch))
            });
        };
        let bodies = self.scene.bodies;
        self.visit_present(&hull.bounds(), |slot| {
            let near = if bodies.has(slot, Marks::BOX) {
                box_overlap(hull.at - bodies.at(slot).wide(), bodies.extent(slot).max.wide() + half, touch)
            } else {
                bodies.hull(slot, &mut Corners::new()).overlap(hull, touch)
            };
            let role = if bodies.has(slot, Marks::SOLID) { bodies.get(slot).role() } else { Role::Trigger };
            report(bodies.target(slot), role, near);
        });
    }

    /// The nearest thing to a point, if any is within `max_distance`.
    pub fn closest(&self, at: impl Into<Vec2>, max_distance: f32) -> Result<Option<Closest>> {
        let (at, max_distance) =
            (at.into(), check_amount("a distance", max_distance).map(|()| f64::from(max_distance))?);
        at.check("a position")?;
        // The search widens until it has found something nearer than its own edge.
        let mut reach = self.scene.grain().min(64.0 * self.scene.unit).min(max_distance);
        loop {
            let found = self.closest_within(at.wide(), reach).filter(|(near, _)| near.gap <= reach);
            if found.is_some() || reach >= max_distance {
                return Ok(found.map(|(near, b)| self.closest_from(at.wide(), near, b)));
            }
            reach = (reach * 4.0).min(max_distance);
        }
    }

    fn closest_from(&self, at: DVec, Nearest { gap, mut normal, .. }: Nearest, b: Target) -> Closest {
        let (tolerance, mut inside) = (self.scene.tolerance(at), gap < 0.0);
        // A point on the outline of one part may be on a seam: inside the whole, or at the end of a buried face.
        if !inside && gap <= tolerance.touch {
            let diagonals = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]].map(|[x, y]| DVec::new(x, y));
            let ways_out = diagonals.into_iter().filter(|&way| !self.is_in_level(at + way * tolerance.seam));
            match ways_out.reduce(|sum, way| sum + way) {
                None => inside = true,
                Some(out) => normal = out.unit().filter(|out| out.dot(normal) <= 0.0).unwrap_or(normal),
            }
        }
        let (normal, distance) = if inside { (DVec::ZERO, 0.0) } else { (normal, gap) };
        let point = (at - normal * distance).narrow();
        Closest { b, point, normal: normal.narrow(), distance: distance as f32 + 0.0, inside: inside.into() }
    }

    fn is_in_level(&self, point: DVec) -> bool {
        let (touch, mut held) = (self.scene.tolerance(point).touch, false);
        let note = |obstacle: &Obstacle<'_>, _| held |= self.meets(obstacle.role);
        self.scene.visit_overlaps(&Hull::round(point, 0.0), self.filter.mask, touch, note);
        held
    }

    fn closest_within(&self, at: DVec, reach: f64) -> Option<(Nearest, Target)> {
        let mut best: Option<(Nearest, Target)> = None;
        let mut consider = |obstacle: &Obstacle<'_>, target: Target| {
            let near = obstacle.hull.nearest(at);
            if best.is_none_or(|(other, b)| (near.gap, target) < (other.gap, b)) {
                best = Some((near, target));
            }
        };
        let margin = DVec::splat(reach + self.scene.tolerance(at).touch);
        self.scene.visit_level(at - margin, at + margin, self.filter.mask, |obstacle| {
            if self.meets(obstacle.role) {
                consider(obstacle, self.scene.target(obstacle.part));
            }
        });
        self.visit_bodies(&Aabb::rounded(at - margin, at + margin), consider);
        best
    }
}
