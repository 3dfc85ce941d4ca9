//! One flat face of an obstacle, taken as a line that a shape stays in front of.

use super::rounding::{HOLDS_UP, way_off};
use crate::geometry::{Hull, Tolerance};
use crate::math::{DVec, NOISE, Vec2};
use crate::scene::{Obstacle, Part};
use crate::surface::Role;

/// Faces are parallel if the sine between them is below this.
const PARALLEL: f64 = 1e-12;
/// How many ground tolerances the search for ground may stray along a face.
const GROUND_STRAY: f64 = 5.0;

/// All places are those of the shape's origin.
pub(super) struct Face {
    pub part: Part,
    pub normal: DVec,
    /// The line on which the shape touches it, in the terms of its [region](super::region::Region), so that both round alike.
    at: DVec,
    corner: DVec,
    radius: f64,
    /// Along `normal.perp()`: between these the shape meets nothing else of the obstacle.
    span: (f64, f64),
    /// From the origin to the middle of where the two touch.
    foot: DVec,
    /// The sine of the shallowest corner at which the contact would leave the face.
    sharpness: f64,
    tolerance: Tolerance,
}

impl Face {
    /// The face that a shape's origin is furthest in front of, unless it is one that does not plainly block.
    #[inline(always)]
    pub fn before(shape: &Hull<'_>, obstacle: &Obstacle<'_>, tolerance: Tolerance) -> Option<Self> {
        let (hull, local) = (&obstacle.hull, shape.at - obstacle.hull.at);
        let index = hull.best(|corner| (local - corner.at).dot(corner.normal)).0;
        let (normal, along) = (hull.corners[index].normal, hull.corners[index].normal.perp());
        let blocks = obstacle.role == Role::Solid || normal.dot(obstacle.open) > HOLDS_UP;
        if hull.corners.len() < 2 || hull.is_seam(index) || !blocks {
            return None;
        }
        let sine = |other: DVec| {
            let sine = other.cross(normal).abs();
            if (other.dot(normal) > 0.0) & (sine > PARALLEL) { sine } else { 1.0 }
        };
        let beside = [hull.previous(index), hull.next(index)].map(|face| sine(hull.corners[face].normal));
        let sharpness = shape.corners.iter().map(|corner| sine(-corner.normal)).chain(beside).fold(1.0, f64::min);
        let (depth, (back, front)) = shape.placed(DVec::ZERO).support(-normal, NOISE);
        let tip = shape.best(|corner| -corner.at.dot(normal)).0;
        let before = -shape.corners[shape.previous(tip)].normal;
        let is_flat_before = (before.dot(normal) > 0.0) & (before.cross(normal).abs() < PARALLEL);
        let first_of_foot = if is_flat_before { shape.previous(tip) } else { tip };
        Some(Self {
            part: obstacle.part,
            normal,
            at: hull.at,
            corner: hull.corners[index].at - shape.corners[first_of_foot].at,
            radius: hull.radius + shape.radius,
            span: (hull.corner(index).dot(along) + front, hull.corner(hull.next(index)).dot(along) + back),
            foot: along * (-0.5 * (back + front)) - normal * depth,
            sharpness,
            tolerance,
        })
    }

    #[inline(always)]
    pub fn gap(&self, at: DVec) -> f64 {
        (at - self.at - self.corner).dot(self.normal) - self.radius
    }

    /// Whether the shape is so far from both ends that no seam or corner there can have a say.
    #[inline(always)]
    pub fn spans(&self, at: DVec) -> bool {
        let along = at.dot(self.normal.perp());
        let margin = (along - self.span.0).min(self.span.1 - along) - GROUND_STRAY * self.tolerance.ground;
        margin * self.sharpness > 2.0 * self.tolerance.seam
    }

    #[inline(always)]
    pub fn contact_point(&self, at: DVec) -> DVec {
        at + self.foot - self.normal * self.gap(at)
    }

    /// Rounds a place to one that is not behind the face, if the first try does it.
    #[inline(always)]
    pub fn round(&self, exact: DVec, up: DVec) -> Option<Vec2> {
        let nearest = exact.without_noise().limited().narrow();
        let depth = -self.gap(nearest.wide());
        if depth <= NOISE {
            return Some(nearest);
        }
        let way = way_off(self.normal, up);
        let raised =
            (nearest.wide() + way * (depth / way.dot(self.normal))).without_noise().limited().narrow_toward(way);
        let is_near = (raised.wide() - exact).longest() <= 2.0 * self.tolerance.ground;
        (is_near && self.gap(raised.wide()) >= -NOISE).then_some(raised)
    }
}
