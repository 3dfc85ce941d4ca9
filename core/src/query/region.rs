//! Queries about a place: a point, a shape, or the nearest thing.

use alloc::vec::Vec;

use super::results::keep_best;
use super::{Closest, Overlap, Query, Want};
use crate::error::{Result, check_amount};
use crate::events::Target;
use crate::geometry::{Corners, Nearest};
use crate::math::{Aabb, DVec, Pose, Vec2};
use crate::scene::Obstacle;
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
        self.visit_overlaps(&Shape::Point, pose, None, || true, |overlap| solid |= overlap.is_solid());
        Ok(solid)
    }

    /// What a convex shape overlaps, deepest first.
    pub fn overlap(&self, shape: &Shape, pose: impl Into<Pose>, want: Want) -> Result<Vec<Overlap>> {
        let (pose, mut found) = (pose.into(), Vec::new());
        shape.check_convex().and(pose.check())?;
        self.overlap_into(shape, pose, None, want, &mut found);
        Ok(found)
    }

    /// For a shape and a pose that have been checked. `pieces` are those of the statics that it may meet, if known.
    #[inline]
    pub(super) fn overlap_into(
        &self,
        shape: &Shape,
        pose: Pose,
        pieces: Option<&[u32]>,
        want: Want,
        found: &mut Vec<Overlap>,
    ) {
        let (start, any) = (found.len(), core::cell::Cell::new(false));
        let bodies_too = || want != Want::Any || !any.get();
        self.visit_overlaps(shape, pose, pieces, bodies_too, |overlap| {
            any.set(true);
            found.push(overlap);
        });
        if found.len() > start + 1 {
            keep_best(
                found,
                start,
                |overlap| overlap.b,
                |overlap| (-overlap.depth, overlap.normal.x, overlap.normal.y),
            );
            if want != Want::All {
                found.truncate(start + 1);
            }
        }
    }

    #[inline]
    fn visit_overlaps(
        &self,
        shape: &Shape,
        pose: Pose,
        pieces: Option<&[u32]>,
        bodies_too: impl Fn() -> bool,
        mut visit: impl FnMut(Overlap),
    ) {
        let mut room = Corners::new();
        let hull = shape.hull(pose.into(), &mut room);
        let touch = self.scene.tolerance(hull.at).touch;
        let mut report = |b: Target, role: Role, near: Nearest| {
            visit(Overlap {
                b,
                normal: near.normal.narrow(),
                depth: (-near.gap).max(0.0) as f32 + 0.0,
                solid: (role == Role::Solid).into(),
            });
        };
        let (scene, mask) = (&self.scene, self.filter.mask);
        let mut report_level = |obstacle: &Obstacle<'_>, near| report(scene.target(obstacle.part), obstacle.role, near);
        if let Some(pieces) = pieces {
            scene.visit_tile_overlaps(&hull, mask, touch, &mut report_level);
            for &index in pieces {
                let piece = &scene.level.static_grid().pieces()[index as usize];
                if scene.sees(piece, mask)
                    && let Some(near) = scene.level.hull(piece).overlap(&hull, touch)
                {
                    report_level(&scene.piece(index, piece), near);
                }
            }
        } else {
            scene.visit_overlaps(&hull, mask, touch, report_level);
        }
        if self.has_bodies() && bodies_too() {
            self.visit_bodies(&hull.bounds(), |body, target| {
                if let Some(near) = body.hull.overlap(&hull, touch) {
                    report(target, body.role, near);
                }
            });
        }
    }

    /// The nearest thing to a point, if any is within `max_distance`.
    pub fn closest(&self, at: impl Into<Vec2>, max_distance: f32) -> Result<Option<Closest>> {
        let (at, max_distance) =
            (at.into(), check_amount("a distance", max_distance).map(|()| f64::from(max_distance))?);
        at.check("a position")?;
        // The search widens until it has found something nearer than its own edge.
        let mut reach = self.scene.level.grain().min(64.0 * self.scene.unit).min(max_distance);
        loop {
            let found = self.closest_within(at.wide(), reach).filter(|(near, _)| near.gap <= reach);
            if found.is_some() || reach >= max_distance {
                return Ok(found.map(|(near, b)| {
                    let (inside, distance) = (near.gap < 0.0, near.gap.max(0.0));
                    let normal = if inside { DVec::ZERO } else { near.normal };
                    let point = (at.wide() - normal * distance).narrow();
                    Closest {
                        b,
                        point,
                        normal: normal.narrow(),
                        distance: distance as f32 + 0.0,
                        inside: inside.into(),
                    }
                }));
            }
            reach = (reach * 4.0).min(max_distance);
        }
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
