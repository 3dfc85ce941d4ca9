//! Rays, and their searches through tiles, statics and bodies.

mod first;
mod meet;

use alloc::vec::Vec;
use core::ops::ControlFlow;

use fearless_simd::Simd;

use self::first::First;
use self::meet::Met;
use super::results::order_hits;
use super::{CastHit, Query, Want};
use crate::error::Result;
use crate::events::Target;
use crate::geometry::{Sweep, Tolerance};
use crate::level::{Beam, Candidates, JoinedStatics, Piece};
use crate::math::{DVec, Vec2};
use crate::surface::Role;

impl Query<'_> {
    /// The first thing on the way from one point to another.
    ///
    /// A ray that starts inside something hits it at `t` = 0. It cannot slip along a seam, or between tiles that meet
    /// at a corner. Touching counts, so a ray that runs along a surface, or starts on a chain, hits it. One-way
    /// things stop it only from their open side.
    #[doc(alias = "raycast", alias = "intersect_ray", alias = "hitscan")]
    pub fn ray(&self, from: impl Into<Vec2>, to: impl Into<Vec2>) -> Result<Option<CastHit>> {
        Ok(Ray::checked(self, [from.into(), to.into()])?.one(Want::First))
    }

    /// Whether anything is on the way from one point to another.
    #[doc(alias = "line of sight")]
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

    /// How far past a thing's bounds the ray may hit it.
    #[inline]
    fn margin(&self) -> f64 {
        Beam::margin(self.by, self.tolerance().touch)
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

    /// What [`cast_into`](Self::cast_into) does. `pieces` are those that it may meet, if known: of the `joined`
    /// statics, or else of the level's.
    #[inline(always)]
    pub fn cast_among<S: Simd>(
        &self,
        simd: S,
        (pieces, joined): (Option<Candidates<'_>>, Option<&JoinedStatics>),
        want: Want,
        hits: &mut Vec<CastHit>,
    ) {
        if want == Want::All {
            return self.all(pieces, hits);
        }
        let mut first = First { by: self.by, best: None };
        self.through_tiles(
            #[inline(always)]
            |met, b| first.offer(met, b),
        );
        match pieces {
            Some(pieces) if !first.settles(want) => self.first_listed(simd, (pieces, joined), &mut first),
            Some(_) => {}
            None => self.first_static(&mut first, want),
        }
        if pieces.is_none() || joined.is_none() {
            self.first_added_static(&mut first, want);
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
        if self.query.scene.has_added_statics() {
            self.through_added_statics(1.0, &mut keep);
        }
        self.through_bodies(1.0, &mut keep);
        order_hits(hits, start);
    }

    fn one(&self, want: Want) -> Option<CastHit> {
        let mut first = First { by: self.by, best: None };
        self.through_tiles(|met, b| first.offer(met, b));
        self.first_static(&mut first, want);
        self.first_added_static(&mut first, want);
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

    #[inline(always)]
    fn first_added_static(&self, first: &mut First, want: Want) {
        if self.query.scene.has_added_statics() && !first.settles(want) {
            let mut copy = *first;
            self.through_added_statics(copy.wanted(), |met, b| copy.offer(met, b));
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

    /// Tests the pieces nearest first, as far as the first hit.
    #[inline(always)]
    fn first_listed<S: Simd>(
        &self,
        simd: S,
        (pieces, joined): (Candidates<'_>, Option<&JoinedStatics>),
        first: &mut First,
    ) {
        let (scene, tolerance, mut wanted) = (&self.query.scene, self.tolerance(), first.wanted());
        let level = joined.map_or(scene.level, |joined| &joined.level);
        for (index, earliest) in pieces.in_order() {
            if earliest > wanted {
                break;
            }
            let piece = &level.static_grid().pieces()[index as usize];
            let hull = joined.map_or_else(|| level.hull(piece), |joined| joined.hull(piece));
            let plain = piece.role == Role::Solid && hull.seams == 0 && scene.sees(piece, self.query.filter.mask);
            let clear = if plain { hull.clear_ray(simd, self.from, self.by, tolerance.touch) } else { None };
            wanted = match (clear, joined) {
                (Some(Sweep::Misses), _) => wanted,
                (Some(Sweep::Enters(entry)), _) => first.offer(self.entering(&hull, entry, tolerance), piece.target()),
                (_, Some(joined)) => {
                    self.meet_joined(joined, index).map_or(wanted, |met| first.offer(met, piece.target()))
                }
                (_, None) => self.offer_piece(index, piece, wanted, &mut |met, b| first.offer(met, b)),
            };
        }
    }

    fn through_statics(&self, mut wanted: f64, mut take: impl FnMut(Met, Target) -> f64) {
        let (beam, whole, mut last_tested) = (self.beam(), wanted.max(f64::MIN_POSITIVE), None);
        self.query.scene.level.static_grid().visit_ray(self.from, self.by * whole, self.margin(), |index, piece| {
            if beam.reaches(&piece.bounds, wanted).is_some() && last_tested.replace(index) != Some(index) {
                wanted = self.offer_piece(index, piece, wanted, &mut take);
            }
            wanted / whole
        });
    }

    #[inline(never)]
    fn through_added_statics(&self, mut wanted: f64, mut take: impl FnMut(Met, Target) -> f64) {
        let (scene, mask) = (&self.query.scene, self.query.filter.mask);
        scene.visit_added_statics_along((self.from, self.by), mask, wanted, &mut |piece, bounds, b| {
            if self.query.meets(piece.role)
                && let Some(met) = self.meet_static(piece, bounds).filter(|met| met.t <= wanted)
            {
                wanted = take(met, b);
            }
            wanted
        });
    }

    #[inline(always)]
    fn offer_piece(&self, index: u32, piece: &Piece, wanted: f64, take: &mut impl FnMut(Met, Target) -> f64) -> f64 {
        match self.meet_piece(index, piece) {
            Some(met) if met.t <= wanted => take(met, piece.target()),
            _ => wanted,
        }
    }

    fn through_bodies(&self, mut wanted: f64, mut take: impl FnMut(Met, Target) -> f64) {
        // The bounds that bodies are found by may be a rounding short of those that a hit is cut off at.
        let margin = DVec::splat(2.0 * self.margin());
        self.query.visit_bodies_along((self.from - margin, self.from + margin), self.by, wanted, |body, target| {
            if let Some(met) = self.meet_body(body) {
                wanted = take(met, target);
            }
            wanted
        });
    }
}
