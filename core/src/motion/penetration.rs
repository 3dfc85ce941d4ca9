//! A shape that starts inside something may move out or along, and no deeper.
//!
//! Each piece that it is in blocks against the normal of the nearest real surface. A face of the piece is no surface
//! where it is buried in a neighbour that the shape is in too, so the way out leads on through that neighbour. Whatever
//! the shape meets at a face that is not buried blocks it as usual.

use super::Sweeper;
use super::region::Region;
use crate::body::Marks;
use crate::geometry::{Corners, Entry, Hull, SumCorners, compass, contact_points};
use crate::math::{DVec, NOISE};
use crate::scene::Part;
use crate::surface::Role;

/// The most pieces that the searches for a way out pass, among all those that a shape is in. Deeper down, up is out.
const MAX_STRIDES: u32 = 768;

/// The solid pieces that a shape overlaps by more than a touch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Penetration {
    pub of_level: u32,
    pub of_bodies: u32,
}

impl Penetration {
    pub const NONE: Self = Self { of_level: 0, of_bodies: 0 };

    #[inline]
    pub fn any(self) -> bool {
        self != Self::NONE
    }
}

/// One direction in which the way out of a piece is sought.
#[derive(Clone, Copy)]
struct Way {
    direction: DVec,
    distance: f64,
    /// The piece to get out of next. There is none once the shape is out.
    inside: Option<Part>,
    /// Of the faces by which it left the first piece and the last.
    normals: Option<(DVec, DVec)>,
}

impl Sweeper<'_> {
    #[inline(always)]
    pub(super) fn penetration_at(&self, at: DVec) -> Penetration {
        let (touch, mut found) = (self.tolerance.touch, Penetration::NONE);
        self.visit(at, -touch, |region| {
            if region.obstacle.role == Role::Solid && region.overlap(at, touch).is_some() {
                let is_body = matches!(region.obstacle.part, Part::Body { .. });
                *(if is_body { &mut found.of_bodies } else { &mut found.of_level }) += 1;
            }
        });
        found
    }

    /// The normal against which a solid region blocks a move from inside it, unless the move plainly leads out.
    #[cold]
    pub(super) fn way_out(&self, region: &Region<'_>, at: DVec, by: DVec) -> Option<DVec> {
        let own = region.hull.nearest(at).normal;
        match self.burying(region.obstacle.part, &region.obstacle.hull, at, own) {
            None => self.goes_deeper(region, at, by).then_some(own),
            Some(_) => Some(self.search_way_out(region, at, by, own, |_| true)),
        }
    }

    /// If a solid region is entered at a buried face, the normal against which it blocks in place of that face's.
    #[cold]
    pub(super) fn way_through(&self, region: &Region<'_>, at: DVec, by: DVec, entry: &Entry) -> Option<DVec> {
        let part = region.obstacle.part;
        let neighbour = self.burying(part, &region.obstacle.hull, at, entry.normal)?;
        // A different thing can carry a surface on, but the shape does not get out through it.
        let is_same_thing =
            matches!((part, neighbour), (Part::Tile { .. }, Part::Tile { .. })) || part.is_same_thing(neighbour);
        Some(self.search_way_out(region, at, by, entry.normal, |way| is_same_thing || way.dot(entry.normal) > -NOISE))
    }

    /// The solid piece that the shape is in at `at`, and in which lies all of its contact with another piece.
    fn burying(&self, part: Part, hull: &Hull<'_>, at: DVec, normal: DVec) -> Option<Part> {
        let contact = contact_points(&self.hull.placed(at), hull, normal);
        let (first, last) = (contact.first()?.0, contact.last()?.0);
        let (points, mut holders) = ([(first + last) * 0.5, first, last], [None::<Part>; 3]);
        // A solid body hides nothing of the level, or one that crushed a shape would let it through the wall. Nor is a
        // body that merely blocks any part of a larger surface.
        let is_solid_body =
            |part: Part| matches!(part, Part::Body { slot } if self.scene.bodies.has(slot, Marks::SOLID));
        let is_level = |part: Part| !matches!(part, Part::Body { .. });
        let can_hide = |other: Part| match part {
            Part::Body { .. } => is_solid_body(part) && (is_level(other) || is_solid_body(other)),
            _ => is_level(other),
        };
        self.visit(at, -self.tolerance.touch, |region| {
            let other = &region.obstacle;
            if other.part == part
                || other.role != Role::Solid
                || !can_hide(other.part)
                || region.overlap(at, self.tolerance.touch).is_none()
            {
                return;
            }
            for (holder, point) in holders.iter_mut().zip(points) {
                if holder.is_none_or(|known| other.part < known) && other.hull.nearest(point).gap <= self.tolerance.seam
                {
                    *holder = Some(other.part);
                }
            }
        });
        holders[1].and(holders[2]).and(holders[0])
    }

    /// The normal of the nearest surface that is not buried. A tie goes to the way that `by` leads.
    fn search_way_out(
        &self,
        region: &Region<'_>,
        at: DVec,
        by: DVec,
        own: DVec,
        allows: impl Fn(DVec) -> bool,
    ) -> DVec {
        let mut ways = compass(own, self.up).map(|direction| Way {
            direction,
            distance: if allows(direction) { 0.0 } else { f64::INFINITY },
            inside: Some(region.obstacle.part),
            normals: None,
        });
        let rank = |way: &Way| way.distance - self.tolerance.touch * way.direction.dot(by).signum();
        // Each way is followed only while it is the shortest so far, so the first to come out is the best.
        for _ in 0..MAX_STRIDES / (self.penetration.of_level + self.penetration.of_bodies) {
            let Some(way) = ways.iter_mut().min_by(|a, b| rank(a).total_cmp(&rank(b))) else { break };
            match (way.inside, way.normals) {
                (Some(part), _) => self.stride(way, part, at),
                (None, Some((first, last))) => {
                    // The surface holds for the whole piece only if none of the piece sticks out of it.
                    let surface = (at + way.direction * way.distance).dot(last);
                    return if region.hull.reach(last) <= surface + self.tolerance.seam { last } else { first };
                }
                (None, None) => break,
            }
        }
        Some(self.up).filter(|&up| allows(up)).unwrap_or(own)
    }

    /// Follows a way from `start` until it leaves one more piece.
    fn stride(&self, way: &mut Way, part: Part, start: DVec) {
        let (mut room, mut sum) = (Corners::new(), SumCorners::new());
        let Some(hull) = self.scene.hull(part, &mut room) else { return };
        let at = start + way.direction * way.distance;
        let region = hull.grown_by(&self.hull, &mut sum);
        let distance = region.exit(at, way.direction);
        let normal = region.exit_normal(at, way.direction, distance + self.tolerance.seam);
        way.distance += distance.max(0.0);
        way.normals = Some((way.normals.map_or(normal, |(first, _)| first), normal));
        way.inside = self.burying(part, &hull, start + way.direction * way.distance, normal);
    }
}
