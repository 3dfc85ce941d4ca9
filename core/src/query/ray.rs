//! Rays.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use fearless_simd::Simd;

use super::results::order_hits;
use super::{CastHit, Query, Want};
use crate::error::Result;
use crate::events::Target;
use crate::geometry::{Entry, Feature, Hull, Sweep, Tolerance};
use crate::level::{Beam, Candidates, Crossing, Piece, Tiles};
use crate::math::{Aabb, DVec, Vec2};
use crate::motion::one_way_blocks;
use crate::scene::Obstacle;
use crate::surface::Role;

impl Query<'_> {
    /// The first thing on the way from one point to another.
    ///
    /// A ray that starts inside something hits it at `t` = 0. It cannot slip along a seam, or between tiles that meet
    /// at a corner. One-way things stop it only from their open side.
    pub fn ray(&self, from: impl Into<Vec2>, to: impl Into<Vec2>) -> Result<Option<CastHit>> {
        Ok(Ray::checked(self, [from.into(), to.into()])?.one(Want::First))
    }

    /// Whether anything is on the way from one point to another.
    pub fn ray_any(&self, from: impl Into<Vec2>, to: impl Into<Vec2>) -> Result<bool> {
        Ok(Ray::checked(self, [from.into(), to.into()])?.one(Want::Any).is_some())
    }

    /// Everything on the way from one point to another, in order.
    pub fn ray_all(&self, from: impl Into<Vec2>, to: impl Into<Vec2>) -> Result<Vec<CastHit>> {
        let mut hits = Vec::new();
        Ray::checked(self, [from.into(), to.into()])?.cast_into(Want::All, &mut hits);
        Ok(hits)
    }
}

/// Where a ray meets one thing.
#[derive(Clone, Copy)]
struct Met {
    t: f64,
    /// Zero if the ray starts inside.
    normal: DVec,
    /// If the ray comes in at a corner, the normal of the other face there. Otherwise zero.
    other: DVec,
}

impl Met {
    const INSIDE: Self = Self { t: 0.0, normal: DVec::ZERO, other: DVec::ZERO };
}

/// The earliest hit so far.
#[derive(Clone, Copy)]
struct First {
    by: DVec,
    best: Option<(Met, Target)>,
}

impl First {
    #[inline]
    fn wanted(&self) -> f64 {
        self.best.as_ref().map_or(1.0, |(met, _)| met.t)
    }

    #[inline]
    fn settles(&self, want: Want) -> bool {
        want == Want::Any && self.best.is_some()
    }

    #[inline(always)]
    fn offer(&mut self, met: Met, b: Target) -> f64 {
        if self
            .best
            .as_ref()
            .is_none_or(|best| met.t < best.0.t || met.t == best.0.t && Self::wins_tie(self.by, (met, b), *best))
        {
            self.best = Some((met, b));
        }
        self.wanted()
    }

    #[cold]
    fn wins_tie(by: DVec, new: (Met, Target), best: (Met, Target)) -> bool {
        // The normal comes last so that the order of the search decides nothing.
        let rank = |(met, b): (Met, Target)| {
            (met.normal != DVec::ZERO, met.normal.dot(by), b, met.normal.x, met.normal.y, met.other != DVec::ZERO)
        };
        rank(new) < rank(best)
    }
}

/// Each search hands over what it meets, and is told what fraction of the ray is still of interest.
pub(super) struct Ray<'q> {
    query: &'q Query<'q>,
    from: DVec,
    by: DVec,
}

impl<'q> Ray<'q> {
    /// For ends that have been checked.
    #[inline(always)]
    pub fn new(query: &'q Query<'q>, [from, to]: [Vec2; 2]) -> Self {
        Self { query, from: from.wide(), by: to.wide() - from.wide() }
    }

    #[inline(always)]
    pub fn checked(query: &'q Query<'q>, [from, to]: [Vec2; 2]) -> Result<Self> {
        from.check("a ray's start")?;
        to.check("a ray's end")?;
        Ok(Self::new(query, [from, to]))
    }

    #[inline]
    fn tolerance(&self) -> Tolerance {
        self.query.scene.tolerance(self.from)
    }

    #[inline]
    fn beam(&self) -> Beam {
        Beam::new(self.from, self.by, self.tolerance().touch)
    }

    pub fn cast_into(&self, want: Want, hits: &mut Vec<CastHit>) {
        if want == Want::All {
            self.all(None, hits);
        } else {
            hits.extend(self.one(want));
        }
    }

    /// What [`cast_into`](Self::cast_into) does. `pieces` are those of the statics that it may meet, if known.
    #[inline(always)]
    pub fn cast_among<S: Simd>(&self, simd: S, pieces: Option<Candidates<'_>>, want: Want, hits: &mut Vec<CastHit>) {
        if want == Want::All {
            return self.all(pieces, hits);
        }
        let mut first = First { by: self.by, best: None };
        self.through_tiles(
            #[inline(always)]
            |met, b| first.offer(met, b),
        );
        match pieces {
            Some(pieces) if !first.settles(want) => self.first_listed(simd, pieces, &mut first),
            Some(_) => {}
            None => self.first_static(&mut first, want),
        }
        if let Some(hit) = self.finish(first, want) {
            hits.push(hit);
        }
    }

    fn all(&self, pieces: Option<Candidates<'_>>, hits: &mut Vec<CastHit>) {
        let (level, start) = (self.query.scene.level, hits.len());
        let mut keep = |met: Met, b: Target| {
            hits.push(self.hit(met, b));
            1.0
        };
        self.through_tiles(&mut keep);
        if let Some(pieces) = pieces {
            for &index in pieces.pieces() {
                self.offer_piece(index, &level.static_grid().pieces()[index as usize], 1.0, &mut keep);
            }
        } else {
            self.through_statics(1.0, &mut keep);
        }
        self.through_bodies(1.0, &mut keep);
        order_hits(hits, start);
    }

    fn one(&self, want: Want) -> Option<CastHit> {
        let mut first = First { by: self.by, best: None };
        self.through_tiles(|met, b| first.offer(met, b));
        self.first_static(&mut first, want);
        self.finish(first, want)
    }

    #[inline(always)]
    fn first_static(&self, first: &mut First, want: Want) {
        if self.query.scene.level.static_grid().piece_count() > 0 && !first.settles(want) {
            // A copy goes to the search, so that the original can stay in registers.
            let mut copy = *first;
            self.through_statics(copy.wanted(), |met, b| copy.offer(met, b));
            *first = copy;
        }
    }

    /// The hit, once the bodies have had their turn after the level.
    #[inline(always)]
    fn finish(&self, mut first: First, want: Want) -> Option<CastHit> {
        if self.query.has_bodies() && !first.settles(want) {
            let mut copy = first;
            self.through_bodies(copy.wanted(), |met, b| copy.offer(met, b));
            first = copy;
        }
        let (met, b) = first.best?;
        Some(self.hit(met, b))
    }

    #[inline(always)]
    fn hit(&self, met: Met, b: Target) -> CastHit {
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

    fn meet(&self, obstacle: &Obstacle<'_>) -> Option<Met> {
        let (one_way, tolerance) = (obstacle.role == Role::OneWay, self.tolerance());
        match obstacle.hull.ray(self.from, self.by, tolerance.touch) {
            Sweep::Misses => None,
            Sweep::StartsInside => (!one_way).then_some(Met::INSIDE),
            Sweep::Enters(entry) if one_way => {
                self.meet_one_way(obstacle, self.entering(&obstacle.hull, entry, tolerance))
            }
            Sweep::Enters(entry) => Some(self.entering(&obstacle.hull, entry, tolerance)),
        }
    }

    #[inline(always)]
    fn entering(&self, hull: &Hull<'_>, Entry { t, normal, feature }: Entry, tolerance: Tolerance) -> Met {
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
    fn through_tiles(&self, mut take: impl FnMut(Met, Target) -> f64) {
        let Some(tiles) = self.query.scene.tiles else { return };
        let _ = tiles.trace(
            self.from,
            self.by,
            #[inline(always)]
            |crossing| {
                let Some(met) = self.meet_tile(tiles, crossing) else { return ControlFlow::Continue(()) };
                let wanted = take(met, Target::of_tile(crossing.kind, crossing.cell));
                if wanted < 1.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            },
        );
    }

    #[inline(always)]
    fn meet_tile(&self, tiles: Tiles<'q>, crossing: Crossing) -> Option<Met> {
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

    /// Tests the pieces nearest first, as far as the first hit.
    #[inline(always)]
    fn first_listed<S: Simd>(&self, simd: S, pieces: Candidates<'_>, first: &mut First) {
        let (scene, tolerance, mut wanted) = (&self.query.scene, self.tolerance(), first.wanted());
        for (index, earliest) in pieces.in_order() {
            if earliest > wanted {
                break;
            }
            let piece = &scene.level.static_grid().pieces()[index as usize];
            let hull = scene.level.hull(piece);
            let plain = piece.role == Role::Solid && hull.seams == 0 && scene.sees(piece, self.query.filter.mask);
            wanted = match if plain { hull.clear_ray(simd, self.from, self.by, tolerance.touch) } else { None } {
                Some(Sweep::Misses) => wanted,
                Some(Sweep::Enters(entry)) => {
                    first.offer(self.entering(&hull, entry, tolerance), scene.level.target(piece))
                }
                _ => self.offer_piece(index, piece, wanted, &mut |met, b| first.offer(met, b)),
            };
        }
    }

    fn through_statics(&self, mut wanted: f64, mut take: impl FnMut(Met, Target) -> f64) {
        let (beam, whole, mut last_tested) = (self.beam(), wanted.max(f64::MIN_POSITIVE), None);
        self.query.scene.level.static_grid().visit_ray(
            self.from,
            self.by * whole,
            self.tolerance().touch,
            |index, piece| {
                if beam.reaches(&piece.bounds, wanted).is_some() && last_tested.replace(index) != Some(index) {
                    wanted = self.offer_piece(index, piece, wanted, &mut take);
                }
                wanted / whole
            },
        );
    }

    #[inline(always)]
    fn offer_piece(&self, index: u32, piece: &Piece, wanted: f64, take: &mut impl FnMut(Met, Target) -> f64) -> f64 {
        match self.meet_piece(index, piece) {
            Some(met) if met.t <= wanted => take(met, self.query.scene.level.target(piece)),
            _ => wanted,
        }
    }

    fn meet_piece(&self, index: u32, piece: &Piece) -> Option<Met> {
        if !self.query.meets(piece.role) || !self.query.scene.sees(piece, self.query.filter.mask) {
            return None;
        }
        let obstacle = self.query.scene.piece(index, piece);
        let in_a_cut = obstacle.hull.seams != 0 && obstacle.hull.holds(self.from, self.tolerance().touch);
        let met = if in_a_cut && piece.role != Role::OneWay { Met::INSIDE } else { self.meet(&obstacle)? };
        let (point, touch) = (self.from + self.by * met.t, DVec::splat(self.tolerance().touch));
        if piece.bounds.meets(&Aabb::rounded(point - touch, point + touch)) {
            return Some(met);
        }
        // Touching reaches far past a sharp corner. Cutting it off here leaves nothing to how the piece was found.
        self.beam().reaches(&piece.bounds, 1.0).map(|earliest| Met { t: met.t.max(earliest), ..met })
    }

    fn through_bodies(&self, mut wanted: f64, mut take: impl FnMut(Met, Target) -> f64) {
        let margin = DVec::splat(self.tolerance().touch);
        self.query.visit_bodies_along((self.from - margin, self.from + margin), self.by, wanted, |body, target| {
            if let Some(met) = self.meet(body) {
                wanted = take(met, target);
            }
            wanted
        });
    }
}
