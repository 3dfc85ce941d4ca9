//! Whether one obstacle blocks a move, and with which surface.
//!
//! Seams are dealt with here, as they are met, and not by marking inner edges beforehand. So they are no surfaces
//! between tiles, statics, solid bodies or any mix of them, whatever has been edited, switched off or masked out.

use super::Sweeper;
use crate::geometry::{Entry, Feature, Hull, SumCorners, Sweep, Tolerance};
use crate::math::DVec;
use crate::scene::{Obstacle, Part};
use crate::surface::Role;

/// A normal whose cosine with a direction is below this does not face that way.
const FACING: f64 = 1e-3;
/// What is left of a move into a surface once it has been projected along it.
const RESIDUE: f64 = 1e-9;

/// How firmly an obstacle is met. Where two are met at once, the firmer counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Grade {
    Square,
    /// At the very end of a face.
    Edge,
    /// It does not block: the body is lifted over its corner, and goes on.
    Graze,
}

/// A sharp corner that a round body meets.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rim {
    pub at: DVec,
    /// The most that `normal · up` is on the faces there.
    pub top: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    pub part: Part,
    pub grade: Grade,
    pub t: f64,
    pub normal: DVec,
    /// How far the body must go along the normal to be on this surface: the height of a seam.
    pub lift: f64,
    /// How far the surface runs straight, backward and forward along `normal.perp()`.
    pub run: (f64, f64),
    pub rim: Option<Rim>,
    pub starts_inside: bool,
}

impl Block {
    /// Whether this comes before `other`, where times within `tie` are the same.
    #[inline]
    pub fn precedes(&self, other: &Self, by: DVec, tie: f64) -> bool {
        if (self.t - other.t).abs() > tie {
            return self.t < other.t;
        }
        // Among cells of one floor, the one most squarely under the body is named.
        let rank = |block: &Self| (block.grade, block.normal.dot(by), -block.run.0.min(block.run.1), block.part);
        rank(self) < rank(other)
    }
}

/// Whether a one-way obstacle blocks a move from `from` that meets it with this normal. `region` is the obstacle grown
/// by the mover.
pub(crate) fn one_way_blocks(
    obstacle: &Obstacle<'_>,
    region: &Hull<'_>,
    from: DVec,
    normal: DVec,
    tolerance: Tolerance,
) -> bool {
    let has_face = |normal: DVec| obstacle.hull.best(|corner| corner.normal.dot(normal)).1 > 1.0 - 1e-9;
    let wholly_above = from.dot(obstacle.open) >= region.reach(obstacle.open) - tolerance.seam;
    // On a slope, or on a corner that it has landed on, a body cannot be wholly above. Being outside must do.
    let on_a_slope = || !has_face(obstacle.open) || has_face(normal);
    let on_a_corner = || normal.dot(obstacle.open) > 0.7 && region.nearest(from).gap <= tolerance.ground;
    normal.dot(obstacle.open) > FACING
        && !is_at_a_cut(obstacle, normal)
        && (wholly_above || on_a_slope() || on_a_corner())
}

/// Whether what a one-way piece of a concave polygon offers toward `normal` is a cut, or the end of one where no surface
/// faces the open side. A body that is passing through the polygon meets those.
fn is_at_a_cut(&Obstacle { hull, open, .. }: &Obstacle<'_>, normal: DVec) -> bool {
    if hull.seams == 0 {
        return false;
    }
    let tip = hull.best(|corner| corner.at.dot(normal)).0;
    let faces = [hull.previous(tip), tip].map(|face| (hull.is_seam(face), hull.corners[face].normal));
    faces.iter().any(|&(is_seam, own)| is_seam && own.dot(normal) > 1.0 - 1e-12)
        || faces.iter().all(|&(is_seam, own)| is_seam || own.dot(open) <= FACING)
}

impl Sweeper<'_> {
    /// How one obstacle blocks a move, if it does by the fraction `wanted`.
    #[inline]
    pub fn block(&self, obstacle: &Obstacle<'_>, from: DVec, by: DVec, wanted: f64) -> Option<Block> {
        let mut room = SumCorners::new();
        let region = obstacle.hull.grown_by(&self.hull, &mut room);
        let (entry, starts_inside) = match region.sweep(from, by, self.tolerance.touch) {
            Sweep::Misses => return None,
            Sweep::Enters(entry) if entry.t > wanted => return None,
            Sweep::Enters(entry) => (entry, false),
            Sweep::StartsInside => (self.goes_deeper(obstacle, &region, from, by)?, true),
        };
        if obstacle.role == Role::OneWay
            && (!one_way_blocks(obstacle, &region, from, entry.normal, self.tolerance)
                || self.drops_through(obstacle, &region))
        {
            return None;
        }
        let point = from + by * entry.t;
        let Entry { t, normal, feature } = entry;
        let mut block = Block {
            part: obstacle.part,
            grade: Grade::Square,
            t,
            normal,
            lift: 0.0,
            run: (0.0, 0.0),
            rim: None,
            starts_inside,
        };
        let beside = match feature {
            Feature::Face(face) => {
                block.run = region.margins(face, point);
                [region.previous(face), region.next(face)]
            }
            Feature::Corner(corner) => {
                let faces = [region.previous(corner), corner];
                let [before, after] = faces.map(|face| region.corners[face].normal.dot(self.scene.up));
                block.run = (region.radius * 0.25, region.radius * 0.25);
                let at = obstacle.hull.corner(obstacle.hull.best(|corner| corner.at.dot(normal)).0);
                block.rim = (obstacle.hull.radius == 0.0).then_some(Rim { at, top: before.max(after) });
                faces
            }
        };
        if region.corners.len() > 1 {
            self.look_round_corners(&mut block, &region, feature, beside, point, by);
        }
        Some(block)
    }

    /// A body that starts inside may move out, and no deeper. One well inside a one-way obstacle is passing through.
    fn goes_deeper(&self, obstacle: &Obstacle<'_>, region: &Hull<'_>, from: DVec, by: DVec) -> Option<Entry> {
        let near = region.nearest(from);
        let passing = obstacle.role == Role::OneWay && near.gap < -self.tolerance.seam;
        let as_near = |face: &usize| region.corners.len() > 1 && region.height(*face, from) >= near.gap - RESIDUE;
        let way_out =
            (0..region.corners.len()).filter(as_near).any(|face| region.corners[face].normal.dot(by) >= -RESIDUE);
        (near.normal.dot(by) < -RESIDUE && !passing && !way_out).then_some(Entry {
            t: 0.0,
            normal: near.normal,
            feature: near.feature,
        })
    }

    /// Whether the move drops, and started on this one-way obstacle or level with it.
    fn drops_through(&self, obstacle: &Obstacle<'_>, region: &Hull<'_>) -> bool {
        self.dropping_from.is_some_and(|start| {
            let stands_on = |face: usize| {
                region.corners[face].normal.dot(obstacle.open) > FACING
                    && region.height(face, start).abs() <= self.tolerance.ground
            };
            region.nearest(start).gap <= self.tolerance.ground || (0..region.corners.len()).any(stands_on)
        })
    }

    /// Where the body meets an obstacle within a seam's height of the face before or after, that face may be the real
    /// surface: the one met may be buried in a neighbour, or be only the lip of a seam.
    #[inline]
    fn look_round_corners(
        &self,
        block: &mut Block,
        region: &Hull<'_>,
        met: Feature,
        beside: [usize; 2],
        point: DVec,
        by: DVec,
    ) {
        for (face, toward_corner) in beside.into_iter().zip([1.0, -1.0]) {
            let lift = -region.height(face, point);
            if lift > self.tolerance.seam {
                continue;
            }
            block.grade = Grade::Edge;
            let normal = region.corners[face].normal;
            let past_corner = normal.perp() * toward_corner;
            let grade = if normal.dot(by) >= -0.5 * self.tolerance.touch {
                let (up, onward) = (normal * lift, past_corner * (-2.0 * self.tolerance.seam));
                let closed =
                    self.meets_another(point, up, block.part) || self.meets_another(point + up, onward, block.part);
                (!closed).then_some(Grade::Graze)
            } else {
                let is_surface = match met {
                    Feature::Corner(_) => self.goes_on(point, normal, past_corner, block.part),
                    Feature::Face(_) => {
                        self.is_buried(point, block.normal.perp() * toward_corner, block.part)
                            && !self.is_buried(point + normal * lift, -past_corner, block.part)
                    }
                };
                is_surface.then_some(Grade::Edge)
            };
            if let Some(grade) = grade {
                *block =
                    Block { grade, normal, lift: lift.max(0.0), run: region.margins(face, point), rim: None, ..*block };
                return;
            }
        }
    }

    /// Whether a face, going this way from its corner, is inside another obstacle.
    fn is_buried(&self, corner: DVec, along: DVec, own: Part) -> bool {
        self.meets_another(corner, along * (4.0 * self.tolerance.seam), own)
    }

    /// Whether another obstacle carries a face on past its corner.
    fn goes_on(&self, corner: DVec, normal: DVec, past_corner: DVec, own: Part) -> bool {
        let seam = self.tolerance.seam;
        self.meets_another(corner + (past_corner * 3.0 + normal) * seam, normal * (-4.0 * seam), own)
    }

    /// Whether a short path runs into, or ends in, anything but `own`.
    #[cold]
    fn meets_another(&self, from: DVec, by: DVec, own: Part) -> bool {
        let (touch, mut met) = (self.tolerance.touch, false);
        self.visit(from, by.longest(), |other| {
            let mut room = SumCorners::new();
            let region = other.hull.grown_by(&self.hull, &mut room);
            met |= other.part != own
                && match (region.sweep(from, by, touch), other.role) {
                    (Sweep::Misses, _) => false,
                    (Sweep::Enters(entry), Role::OneWay) => {
                        one_way_blocks(other, &region, from, entry.normal, self.tolerance)
                    }
                    (Sweep::Enters(_), _) => true,
                    (Sweep::StartsInside, role) => role == Role::Solid && region.nearest(from + by).gap < -touch,
                };
        });
        met
    }
}
