//! Rays.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::results::order_hits;
use super::{CastHit, Query, Want};
use crate::error::Result;
use crate::events::Target;
use crate::geometry::{Feature, Sweep, Tolerance};
use crate::level::{Beam, Crossing, Piece, Tiles};
use crate::math::{DVec, Vec2};
use crate::motion::one_way_blocks;
use crate::scene::Obstacle;
use crate::surface::Role;

impl Query<'_> {
    /// The first thing on the way from one point to another.
    ///
    /// A ray that starts inside something hits it at `t` = 0. It cannot slip along a seam, or between tiles that meet
    /// at a corner. One-way things stop it only from their open side.
    pub fn ray(&self, from: impl Into<Vec2>, to: impl Into<Vec2>) -> Result<Option<CastHit>> {
        Ok(Ray::new(self, from.into(), to.into())?.one(Want::First))
    }

    /// Whether anything is on the way from one point to another.
    pub fn ray_any(&self, from: impl Into<Vec2>, to: impl Into<Vec2>) -> Result<bool> {
        Ok(Ray::new(self, from.into(), to.into())?.one(Want::Any).is_some())
    }

    /// Everything on the way from one point to another, in order.
    pub fn ray_all(&self, from: impl Into<Vec2>, to: impl Into<Vec2>) -> Result<Vec<CastHit>> {
        let mut hits = Vec::new();
        Ray::new(self, from.into(), to.into())?.cast_into(Want::All, &mut hits);
        Ok(hits)
    }
}

/// Where a ray meets one thing.
#[derive(Clone, Copy)]
struct Met {
    t: f64,
    /// Zero if the ray starts inside.
    normal: DVec,
    /// If the ray comes in at a corner, the normal of the other face there.
    other: Option<DVec>,
}

impl Met {
    const INSIDE: Self = Self { t: 0.0, normal: DVec::ZERO, other: None };
}

/// The earliest hit so far.
struct First {
    by: DVec,
    best: Option<(Met, Target)>,
}

impl First {
    #[inline]
    fn wanted(&self) -> f64 {
        self.best.map_or(1.0, |(met, _)| met.t)
    }

    #[inline]
    fn offer(&mut self, met: Met, b: Target) -> f64 {
        // The normal comes last so that the order of the search decides nothing.
        let rank = |(met, b): &(Met, Target)| {
            (met.normal != DVec::ZERO, met.normal.dot(self.by), *b, met.normal.x, met.normal.y, met.other.is_some())
        };
        let beats = |best: &(Met, Target)| met.t < best.0.t || met.t == best.0.t && rank(&(met, b)) < rank(best);
        if self.best.as_ref().is_none_or(beats) {
            self.best = Some((met, b));
        }
        self.wanted()
    }
}

/// Each search hands over what it meets, and is told what fraction of the ray is still of interest.
pub(super) struct Ray<'q> {
    query: &'q Query<'q>,
    from: DVec,
    by: DVec,
    tolerance: Tolerance,
    /// The pieces of statics that it may meet, if those are known.
    pieces: Option<&'q [u32]>,
}

impl<'q> Ray<'q> {
    #[inline]
    pub fn new(query: &'q Query<'q>, from: Vec2, to: Vec2) -> Result<Self> {
        from.check("a ray's start")?;
        to.check("a ray's end")?;
        Ok(Self {
            query,
            from: from.wide(),
            by: to.wide() - from.wide(),
            tolerance: query.scene.tolerance(from.wide()),
            pieces: None,
        })
    }

    #[inline]
    pub fn among(self, pieces: Option<&'q [u32]>) -> Self {
        Self { pieces, ..self }
    }

    #[inline]
    pub fn beam(&self) -> Beam {
        Beam::new(self.from, self.by, self.tolerance.touch)
    }

    #[inline]
    pub fn cast_into(&self, want: Want, hits: &mut Vec<CastHit>) {
        if want == Want::All {
            self.all(hits);
        } else if let Some(hit) = self.one(want) {
            hits.push(hit);
        }
    }

    fn all(&self, hits: &mut Vec<CastHit>) {
        let start = hits.len();
        let mut keep = |met: Met, b: Target| {
            hits.push(self.hit(met, b));
            1.0
        };
        self.through_tiles(&mut keep);
        self.through_statics(1.0, &mut keep);
        self.through_bodies(1.0, &mut keep);
        order_hits(hits, start);
    }

    fn one(&self, want: Want) -> Option<CastHit> {
        let mut first = First { by: self.by, best: None };
        self.through_tiles(|met, b| first.offer(met, b));
        if want == Want::First || first.best.is_none() {
            self.through_statics(first.wanted(), |met, b| first.offer(met, b));
        }
        if self.query.has_bodies() && (want == Want::First || first.best.is_none()) {
            self.through_bodies(first.wanted(), |met, b| first.offer(met, b));
        }
        first.best.map(|(met, b)| self.hit(met, b))
    }

    #[inline]
    fn hit(&self, met: Met, b: Target) -> CastHit {
        let point = self.from + self.by * met.t;
        CastHit::new(
            b,
            point,
            met.other.filter(|&other| self.is_buried(point, met.normal, other)).unwrap_or(met.normal),
            met.t,
        )
    }

    /// Whether the face with this normal is covered by a neighbour, just round the corner from the `other` face.
    #[cold]
    fn is_buried(&self, corner: DVec, normal: DVec, other: DVec) -> bool {
        let (probe, mut buried) = (corner + (normal * 0.5 - other) * (3.0 * self.tolerance.seam), false);
        self.query.scene.visit_level(probe, probe, self.query.filter.mask, |neighbour| {
            buried |= neighbour.role != Role::Trigger && neighbour.hull.nearest(probe).gap <= 0.0;
        });
        buried
    }

    #[inline]
    fn meet(&self, obstacle: &Obstacle<'_>) -> Option<Met> {
        let (hull, one_way) = (&obstacle.hull, obstacle.role == Role::OneWay);
        let entry = match hull.ray(self.from, self.by, self.tolerance.touch) {
            Sweep::Misses => return None,
            Sweep::StartsInside => return (!one_way).then_some(Met::INSIDE),
            Sweep::Enters(entry) => entry,
        };
        let point = self.from + self.by * entry.t;
        let also_met = |&face: &usize| {
            hull.corners[face].normal.dot(self.by) < 0.0 && hull.height(face, point) >= -self.tolerance.seam
        };
        let other = match entry.feature {
            Feature::Face(face) => {
                [hull.previous(face), hull.next(face)].into_iter().find(also_met).map(|face| hull.corners[face].normal)
            }
            Feature::Corner(_) => None,
        };
        let stops = |&normal: &DVec| {
            !one_way || (normal.dot(self.by) < 0.0 && one_way_blocks(obstacle, hull, self.from, normal, self.tolerance))
        };
        let normal = [entry.normal].into_iter().chain(other).find(stops)?;
        Some(Met { t: entry.t, normal, other: other.filter(|_| !one_way) })
    }

    #[inline]
    fn through_tiles(&self, mut take: impl FnMut(Met, Target) -> f64) {
        let Some(tiles) = self.query.scene.tiles else { return };
        let _ = tiles.trace(self.from, self.by, |crossing| {
            let Some(met) = self.meet_tile(tiles, crossing) else { return ControlFlow::Continue(()) };
            let wanted = take(met, Target::of_tile(crossing.kind, crossing.cell));
            if wanted < 1.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
    }

    #[inline]
    fn meet_tile(&self, tiles: Tiles<'q>, crossing: Crossing) -> Option<Met> {
        let Crossing { cell, kind, t, normal, at_corner, opposite } = crossing;
        let def = tiles.kind(kind);
        if def.layer & self.query.filter.mask == 0 || !self.query.meets(def.role) {
            return None;
        }
        if let Some((cell, kind)) = opposite {
            self.meet_tile(tiles, Crossing { cell, kind, opposite: None, ..crossing })?;
        }
        if def.role != Role::OneWay {
            if def.outline.is_none() {
                return Some(Met { t, normal, other: at_corner.then(|| DVec::new(0.0, -self.by.y.signum())) });
            }
            if normal == DVec::ZERO && tiles.holds(cell, kind, self.from) {
                return Some(Met::INSIDE);
            }
        }
        self.meet(&self.query.scene.tile(tiles, cell, kind))
    }

    #[inline]
    fn through_statics(&self, mut wanted: f64, mut take: impl FnMut(Met, Target) -> f64) {
        let (scene, grid) = (&self.query.scene, self.query.scene.level.static_grid());
        if grid.piece_count() == 0 {
            return;
        }
        let (beam, whole, mut last_tested) = (self.beam(), wanted.max(f64::MIN_POSITIVE), None);
        let mut visit = |index: u32, piece: &Piece| {
            if beam.passes(&piece.bounds, wanted)
                && last_tested.replace(index) != Some(index)
                && let Some(met) = self.meet_piece(index, piece).filter(|met| met.t <= wanted)
            {
                wanted = take(met, scene.target(scene.piece(index, piece).part));
            }
            wanted / whole
        };
        match self.pieces {
            Some(pieces) => pieces.iter().for_each(|&index| _ = visit(index, &grid.pieces()[index as usize])),
            None => grid.visit_ray(self.from, self.by * whole, self.tolerance.touch, visit),
        }
    }

    #[inline]
    fn meet_piece(&self, index: u32, piece: &Piece) -> Option<Met> {
        if !self.query.meets(piece.role) || !self.query.scene.sees(piece, self.query.filter.mask) {
            return None;
        }
        let obstacle = self.query.scene.piece(index, piece);
        let in_a_cut = obstacle.hull.seams != 0 && obstacle.hull.holds(self.from, self.tolerance.touch);
        if in_a_cut && piece.role != Role::OneWay { Some(Met::INSIDE) } else { self.meet(&obstacle) }
    }

    #[inline]
    fn through_bodies(&self, mut wanted: f64, mut take: impl FnMut(Met, Target) -> f64) {
        let margin = DVec::splat(self.tolerance.touch);
        self.query.visit_bodies_along((self.from - margin, self.from + margin), self.by, wanted, |body, target| {
            if let Some(met) = self.meet(body) {
                wanted = take(met, target);
            }
            wanted
        });
    }
}
