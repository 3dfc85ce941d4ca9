//! How a ray meets one tile, piece or body.

use super::Ray;
use crate::events::Target;
use crate::geometry::{Corner, Entry, Feature, Hull, Sweep, Tolerance};
use crate::level::{Crossing, JoinedStatics, Piece, Tiles};
use crate::math::{Aabb, DVec};
use crate::motion::one_way_blocks;
use crate::query::CastHit;
use crate::scene::Obstacle;
use crate::surface::Role;

/// Where a ray meets one thing.
#[derive(Clone, Copy)]
pub(super) struct Met {
    pub t: f64,
    /// Zero if the ray starts inside.
    pub normal: DVec,
    /// If the ray comes in at a corner, the normal of the other face there. Otherwise zero.
    pub other: DVec,
}

impl Met {
    const INSIDE: Self = Self { t: 0.0, normal: DVec::ZERO, other: DVec::ZERO };
}

impl<'q> Ray<'q> {
    fn meet(&self, obstacle: &Obstacle<'_>) -> Option<Met> {
        let (one_way, tolerance) = (obstacle.role == Role::OneWay, self.tolerance());
        match obstacle.hull.ray(self.from, self.by, tolerance.touch) {
            Sweep::Misses => {
                let met = self.touch_segment(&obstacle.hull, tolerance.touch)?;
                if one_way { self.meet_one_way(obstacle, met) } else { Some(met) }
            }
            Sweep::StartsInside => (!one_way).then_some(Met::INSIDE),
            Sweep::Enters(entry) if one_way => {
                self.meet_one_way(obstacle, self.entering(&obstacle.hull, entry, tolerance))
            }
            Sweep::Enters(entry) => Some(self.entering(&obstacle.hull, entry, tolerance)),
        }
    }

    /// Where the ray touches a chain's segment without crossing it, if the hull is one. It counts as a box of no height.
    fn touch_segment(&self, hull: &Hull<'_>, touch: f64) -> Option<Met> {
        let (&[first, second], 0.0) = (hull.corners, hull.radius) else { return None };
        let (side, along) = (first.normal, first.normal.perp());
        let corners = [first, Corner { normal: along, ..second }, second, Corner { normal: -along, ..first }];
        let (fall, run) = (side.dot(self.by), along.dot(self.by));
        let runs_along = fall.abs() * (second.at - first.at).length() <= 2.0 * touch * run.abs();
        let facing = if runs_along { side.dot(self.query.scene.up) } else { -fall };
        let normal = if facing >= 0.0 { side } else { -side };
        let flat = Hull::new(&corners, hull.at, 0.0);
        // Both of its sides are surfaces, so a ray that starts on it cannot be said to lead away.
        if (0..corners.len()).all(|face| flat.height(face, self.from) <= touch) {
            return (self.by != DVec::ZERO).then_some(Met { t: 0.0, normal, other: DVec::ZERO });
        }
        let Sweep::Enters(entry) = flat.ray(self.from, self.by, touch) else { return None };
        Some(Met { t: entry.t, normal: if runs_along { entry.normal } else { normal }, other: DVec::ZERO })
    }

    #[inline(always)]
    pub(super) fn entering(&self, hull: &Hull<'_>, Entry { t, normal, feature }: Entry, tolerance: Tolerance) -> Met {
        if let Feature::Face(face) = feature {
            for beside in [hull.previous(face), hull.next(face)] {
                let other = hull.corners[beside].normal;
                if hull.height(beside, self.from + self.by * t) >= -tolerance.seam && other.dot(self.by) < 0.0 {
                    return Met { t, normal, other };
                }
            }
        }
        Met { t, normal, other: DVec::ZERO }
    }

    /// At a corner, either face may be the one that stops the ray.
    fn meet_one_way(&self, obstacle: &Obstacle<'_>, met: Met) -> Option<Met> {
        let stops = |&normal: &DVec| {
            normal.dot(self.by) < 0.0 && one_way_blocks(obstacle, &obstacle.hull, self.from, normal, self.tolerance())
        };
        let normal = [met.normal, met.other].into_iter().find(stops)?;
        Some(Met { t: met.t, normal, other: DVec::ZERO })
    }

    #[inline(always)]
    pub(super) fn meet_tile(&self, tiles: Tiles<'q>, crossing: Crossing) -> Option<Met> {
        let Crossing { kind, t, normal, at_corner, opposite, .. } = crossing;
        let def = tiles.kind(kind);
        if def.layer & self.query.filter.mask == 0 || !self.query.meets(def.role) {
            None
        } else if opposite.is_none() && def.role != Role::OneWay && def.outline.is_none() {
            Some(Met {
                t,
                normal,
                other: if at_corner { DVec::new(0.0, -1f64.copysign(self.by.y)) } else { DVec::ZERO },
            })
        } else {
            self.meet_odd_tile(tiles, crossing)
        }
    }

    /// For a tile that is one-way, has an outline, or is only squeezed past.
    fn meet_odd_tile(&self, tiles: Tiles<'q>, crossing: Crossing) -> Option<Met> {
        let Crossing { cell, kind, normal, opposite, .. } = crossing;
        if let Some((other_cell, other_kind)) = opposite {
            let alone = Crossing { opposite: None, ..crossing };
            self.meet_tile(tiles, Crossing { cell: other_cell, kind: other_kind, ..alone })?;
            return self.meet_tile(tiles, alone);
        }
        if tiles.kind(kind).role != Role::OneWay && normal == DVec::ZERO && tiles.holds(cell, kind, self.from) {
            return Some(Met::INSIDE);
        }
        self.meet(&self.query.scene.tile(tiles, cell, kind))
    }

    pub(super) fn meet_piece(&self, index: u32, piece: &Piece) -> Option<Met> {
        if !self.query.meets(piece.role) || !self.query.scene.sees(piece, self.query.filter.mask) {
            return None;
        }
        self.meet_static(&self.query.scene.piece(index, piece), &piece.bounds)
    }

    pub(super) fn meet_joined(&self, joined: &JoinedStatics, index: u32) -> Option<Met> {
        let (scene, piece) = (&self.query.scene, &joined.level.static_grid().pieces()[index as usize]);
        let is_seen = self.query.meets(piece.role) && scene.sees(piece, self.query.filter.mask);
        is_seen.then(|| self.meet_static(&scene.joined_piece(joined, index), &piece.bounds))?
    }

    #[inline(always)]
    pub(super) fn meet_static(&self, piece: &Obstacle<'_>, bounds: &Aabb) -> Option<Met> {
        let in_a_cut = piece.hull.seams != 0 && piece.hull.holds(self.from, self.tolerance().touch);
        let met = if in_a_cut && piece.role != Role::OneWay { Met::INSIDE } else { self.meet(piece)? };
        self.cut_off(met, bounds)
    }

    pub(super) fn meet_body(&self, body: &Obstacle<'_>) -> Option<Met> {
        self.cut_off(self.meet(body)?, &body.hull.bounds())
    }

    /// Touching reaches far past a sharp corner. Cutting it off at the bounds leaves nothing to how a thing was found.
    fn cut_off(&self, met: Met, bounds: &Aabb) -> Option<Met> {
        let (point, touch) = (self.from + self.by * met.t, DVec::splat(self.tolerance().touch));
        if bounds.meets(&Aabb::rounded(point - touch, point + touch)) {
            return Some(met);
        }
        self.beam().reaches(bounds, 1.0).map(|earliest| Met { t: met.t.max(earliest), ..met })
    }

    #[inline(always)]
    pub(super) fn hit(&self, met: Met, b: Target) -> CastHit {
        let point = self.from + self.by * met.t;
        let buried = met.other != DVec::ZERO && self.is_buried(point, met.normal, met.other);
        CastHit::new(b, point, if buried { met.other } else { met.normal }, met.t)
    }

    /// Whether the face with this normal is covered by a neighbour, just round the corner from the `other` face.
    #[cold]
    fn is_buried(&self, corner: DVec, normal: DVec, other: DVec) -> bool {
        let (probe, mut buried) = (corner + (normal * 0.5 - other) * (3.0 * self.tolerance().seam), false);
        self.query.scene.visit_level(probe, probe, self.query.filter.mask, |neighbour| {
            buried |= neighbour.role != Role::Trigger && neighbour.hull.nearest(probe).gap <= 0.0;
        });
        buried
    }
}
