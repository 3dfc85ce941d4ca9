//! Whether one obstacle blocks a move, and with which surface.
//!
//! Seams are dealt with here, as they are met, and not by marking inner edges beforehand. So they are no surfaces
//! between tiles, statics, solid bodies or any mix of them, whatever has been edited, switched off or masked out.

use super::region::Region;
use super::{Sweeper, one_way_blocks};
use crate::geometry::{Entry, Feature, Hull, SumCorners, Sweep};
use crate::math::DVec;
use crate::scene::{Obstacle, Part};
use crate::surface::Role;

/// A round surface is followed straight for this share of its radius at a time.
const ARC_RUN: f64 = 0.25;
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

/// What the surface is like where it is met.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Profile {
    Flat,
    /// That of a round obstacle, or one whose outline is not known.
    Curved,
    /// A sharp corner that a round body meets. `top` is the most that `normal · up` is on the faces there.
    Rim {
        at: DVec,
        top: f64,
    },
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
    pub profile: Profile,
    pub starts_inside: bool,
}

impl Block {
    /// A surface of which only the normal is known.
    #[inline]
    pub fn new(part: Part, t: f64, normal: DVec) -> Self {
        let (grade, profile) = (Grade::Square, Profile::Curved);
        Self { part, grade, t, normal, lift: 0.0, run: (0.0, 0.0), profile, starts_inside: false }
    }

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

impl Sweeper<'_> {
    /// How one obstacle blocks a move, if it does by the fraction `wanted`.
    pub fn block(&self, obstacle: &Obstacle<'_>, from: DVec, by: DVec, wanted: f64) -> Option<Block> {
        self.block_by(&self.region(obstacle, from, &mut SumCorners::new()), from, by, wanted)
    }

    /// [`block`](Self::block), for an obstacle that has been grown already.
    #[inline(always)]
    pub(super) fn block_by(&self, region: &Region<'_>, from: DVec, by: DVec, wanted: f64) -> Option<Block> {
        let plain_entry = region.enter_front(from, by, self.tolerance).filter(|_| !self.penetration.any());
        let Some(Entry { t, normal, feature: Feature::Face(face) }) = plain_entry else {
            return self.block_anywhere(region, from, by, wanted);
        };
        if t > wanted || (region.obstacle.role == Role::OneWay && self.passes_through(region, from, normal)) {
            return None;
        }
        let run = region.hull.margins(face, from + by * t);
        Some(Block { run, profile: Profile::Flat, ..Block::new(region.obstacle.part, t, normal) })
    }

    #[inline(never)]
    fn block_anywhere(&self, region: &Region<'_>, from: DVec, by: DVec, wanted: f64) -> Option<Block> {
        let may_be_buried = self.penetration.any() && region.obstacle.role == Role::Solid;
        let (entry, starts_inside) = match region.hull.sweep(from, by, self.tolerance.touch) {
            Sweep::Misses => return None,
            Sweep::Enters(entry) if entry.t > wanted => return None,
            Sweep::Enters(entry) => {
                if may_be_buried && let Some(normal) = self.way_through(region, from + by * entry.t, by, &entry) {
                    return block_from_inside(region, from, by, entry.t, normal);
                }
                (entry, false)
            }
            Sweep::StartsInside if may_be_buried => {
                return block_from_inside(region, from, by, 0.0, self.way_out(region, from, by)?);
            }
            Sweep::StartsInside if self.goes_deeper(region, from, by) => {
                let near = region.hull.nearest(from);
                (Entry { t: 0.0, normal: near.normal, feature: near.feature }, true)
            }
            Sweep::StartsInside => return None,
        };
        if region.obstacle.role == Role::OneWay && self.passes_through(region, from, entry.normal) {
            return self.one_way_lip(region, entry, from, by);
        }
        Some(Block { starts_inside, ..self.surface_at(region, entry, from + by * entry.t, by) })
    }

    /// A move that enters a one-way piece by a cut or a side, a hair below its surface, is held by that surface.
    fn one_way_lip(&self, region: &Region<'_>, entry: Entry, from: DVec, by: DVec) -> Option<Block> {
        let (hull, point, Feature::Face(met)) = (&region.hull, from + by * entry.t, entry.feature) else { return None };
        [hull.previous(met), hull.next(met)].into_iter().find_map(|face| {
            let (normal, lift) = (hull.corners[face].normal, -hull.height(face, point));
            let holds = (-RESIDUE..=self.tolerance.seam).contains(&lift)
                && normal.dot(by) < -self.tolerance.touch
                && !self.passes_through(region, from, normal);
            let (lift, run, plain) =
                (lift.max(0.0), hull.margins(face, point), Block::new(region.obstacle.part, entry.t, normal));
            holds.then_some(Block { grade: Grade::Edge, lift, run, profile: Profile::Flat, ..plain })
        })
    }

    /// The surface that a move meets at `point`.
    #[inline]
    fn surface_at(&self, Region { obstacle, hull, .. }: &Region<'_>, entry: Entry, point: DVec, by: DVec) -> Block {
        let mut block = Block::new(obstacle.part, entry.t, entry.normal);
        let beside = match entry.feature {
            Feature::Face(face) => {
                block.run = hull.margins(face, point);
                block.profile = Profile::Flat;
                [hull.previous(face), hull.next(face)]
            }
            Feature::Corner(corner) => {
                let faces = [hull.previous(corner), corner];
                block.run = (hull.radius * ARC_RUN, hull.radius * ARC_RUN);
                if obstacle.hull.radius == 0.0 {
                    let [before, after] = faces.map(|face| hull.corners[face].normal.dot(self.up));
                    let at = obstacle.hull.corner(obstacle.hull.best(|corner| corner.at.dot(entry.normal)).0);
                    block.profile = Profile::Rim { at, top: before.max(after) };
                }
                faces
            }
        };
        if hull.corners.len() > 1 {
            self.look_round_corners(&mut block, hull, entry.feature, beside, point, by);
        }
        block
    }

    /// Whether a move from inside leads away from every nearest face. One well inside a one-way obstacle is passing
    /// through, and does not.
    pub(super) fn goes_deeper(&self, Region { obstacle, hull, .. }: &Region<'_>, from: DVec, by: DVec) -> bool {
        let near = hull.nearest(from);
        let is_passing = obstacle.role == Role::OneWay && near.gap < -self.tolerance.seam;
        let is_as_near = |face: &usize| hull.corners.len() > 1 && hull.height(*face, from) >= near.gap - RESIDUE;
        let mut nearest_faces = (0..hull.corners.len()).filter(is_as_near);
        near.normal.dot(by) < -RESIDUE
            && !is_passing
            && nearest_faces.all(|face| hull.corners[face].normal.dot(by) < -RESIDUE)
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
                *block = Block {
                    grade,
                    normal,
                    lift: lift.max(0.0),
                    run: region.margins(face, point),
                    profile: Profile::Flat,
                    ..*block
                };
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
    fn meets_another(&self, from: DVec, by: DVec, own: Part) -> bool {
        let (touch, mut met) = (self.tolerance.touch, false);
        self.visit(from, by.longest(), |region| {
            let Region { obstacle: other, hull, .. } = region;
            if met || other.part == own || !region.may_meet(from, by, 1.0, touch) {
                return;
            }
            met = match (hull.sweep(from, by, touch), other.role) {
                (Sweep::Misses, _) => false,
                (Sweep::Enters(entry), Role::OneWay) => one_way_blocks(other, hull, from, entry.normal, self.tolerance),
                (Sweep::Enters(_), _) => true,
                (Sweep::StartsInside, role) => role == Role::Solid && hull.nearest(from + by).gap < -touch,
            };
        });
        met
    }
}

/// How a region blocks a move that is inside it from the fraction `t` on, where `normal` is the way out.
fn block_from_inside(region: &Region<'_>, from: DVec, by: DVec, t: f64, normal: DVec) -> Option<Block> {
    let (along, point) = (normal.perp(), from + by * t);
    let run = (region.hull.reach(-along) + point.dot(along), region.hull.reach(along) - point.dot(along));
    (normal.dot(by) < -RESIDUE).then_some(Block {
        run,
        starts_inside: true,
        ..Block::new(region.obstacle.part, t, normal)
    })
}
