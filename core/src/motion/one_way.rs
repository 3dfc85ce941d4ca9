//! When a one-way obstacle blocks.

use super::Sweeper;
use super::region::Region;
use super::sweeper::Solids;
use crate::geometry::{Hull, Tolerance};
use crate::math::DVec;
use crate::scene::{Obstacle, Part};

/// A normal whose cosine with a direction is below this does not face that way.
const FACING: f64 = 1e-3;
/// Two normals with at least this cosine are the same.
const SAME_NORMAL: f64 = 1.0 - 1e-9;
/// A corner holds a body that has landed on it while the normal there is within about 45° of the open side.
const CORNER_HOLDS: f64 = 0.7;

/// Whether a one-way obstacle blocks a move from `from` that meets it with this normal. `region` is the obstacle grown
/// by the mover.
pub(crate) fn one_way_blocks(
    obstacle: &Obstacle<'_>,
    region: &Hull<'_>,
    from: DVec,
    normal: DVec,
    tolerance: Tolerance,
) -> bool {
    // On a slope, or on a corner that it has landed on, a body cannot be wholly above. Being outside must do.
    let on_a_corner = || normal.dot(obstacle.open) > CORNER_HOLDS && region.nearest(from).gap <= tolerance.ground;
    normal.dot(obstacle.open) > FACING
        && !is_at_a_cut(obstacle, normal)
        && (is_wholly_above(obstacle, region, from, tolerance) || is_on_a_slope(obstacle, normal) || on_a_corner())
}

#[inline]
fn is_wholly_above(obstacle: &Obstacle<'_>, region: &Hull<'_>, at: DVec, tolerance: Tolerance) -> bool {
    at.dot(obstacle.open) >= region.reach(obstacle.open) - tolerance.seam
}

/// The two faces at the corner that is furthest toward `normal`: whether each is a cut, and its normal.
fn faces_toward(hull: &Hull<'_>, normal: DVec) -> [(bool, DVec); 2] {
    let tip = hull.best(|corner| corner.at.dot(normal)).0;
    [hull.previous(tip), tip].map(|face| (hull.is_seam(face), hull.corners[face].normal))
}

/// False only at the ends of a level top. A crest is no end: the surface goes on there, in this piece or the next.
fn is_on_a_slope(&Obstacle { hull, open, .. }: &Obstacle<'_>, normal: DVec) -> bool {
    let has_face = |normal: DVec| hull.best(|corner| corner.normal.dot(normal)).1 > SAME_NORMAL;
    let is_crest = || faces_toward(&hull, normal).iter().all(|&(is_cut, own)| is_cut || own.dot(open) > FACING);
    !has_face(open) || has_face(normal) || is_crest()
}

/// Whether what a one-way piece of a concave polygon offers toward `normal` is a cut, or the end of one where no surface
/// faces the open side. A body that is passing through the polygon meets those.
fn is_at_a_cut(&Obstacle { hull, open, .. }: &Obstacle<'_>, normal: DVec) -> bool {
    if hull.seams == 0 {
        return false;
    }
    let faces = faces_toward(&hull, normal);
    faces.iter().any(|&(is_cut, own)| is_cut && own.dot(normal) > 1.0 - 1e-12)
        || faces.iter().all(|&(is_cut, own)| is_cut || own.dot(open) <= FACING)
}

impl Sweeper<'_> {
    /// Whether a one-way region lets through a move from `from` that meets it with this normal.
    pub(super) fn passes_through(&self, region: &Region<'_>, from: DVec, normal: DVec) -> bool {
        !one_way_blocks(&region.obstacle, &region.hull, from, normal, self.tolerance)
            || self.drops_through(region)
            || self.began_behind(region)
    }

    /// Whether the move drops, and started on this one-way obstacle or level with it.
    pub(super) fn drops_through(&self, Region { obstacle, hull, .. }: &Region<'_>) -> bool {
        self.dropping_from.is_some_and(|start| {
            let stands_on = |face: usize| {
                hull.corners[face].normal.dot(obstacle.open) > FACING
                    && hull.height(face, start).abs() <= self.tolerance.ground
            };
            hull.nearest(start).gap <= self.tolerance.ground || (0..hull.corners.len()).any(stands_on)
        })
    }

    /// Whether it is a solid that has moved, and the shape was not on its open side when the step began. Judged where
    /// it ends, a sinking lift would catch what is falling below its top.
    fn began_behind(&self, region: &Region<'_>) -> bool {
        let (Solids::Moved { paths, start }, Part::Body { slot }, true) =
            (self.solids, region.obstacle.part, region.moves)
        else {
            return false;
        };
        self.with_solid(slot, paths.of(slot).at(0.0).frame(), |Region { obstacle, hull, .. }| {
            let is_in_front = || {
                let near = hull.nearest(start);
                near.gap >= -self.tolerance.seam && one_way_blocks(obstacle, hull, start, near.normal, self.tolerance)
            };
            !is_wholly_above(obstacle, hull, start, self.tolerance) && !is_in_front()
        })
    }
}
