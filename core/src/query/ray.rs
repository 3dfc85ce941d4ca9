//! Rays.

use alloc::vec::Vec;
use core::ops::ControlFlow;

use super::results::order_hits;
use super::{CastHit, Query, Want};
use crate::error::Result;
use crate::events::Target;
use crate::geometry::{Sweep, Tolerance};
use crate::level::{Crossing, Tiles};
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
        self.one_ray(from.into(), to.into(), Want::First)
    }

    /// Whether anything is on the way from one point to another.
    pub fn ray_any(&self, from: impl Into<Vec2>, to: impl Into<Vec2>) -> Result<bool> {
        Ok(self.one_ray(from.into(), to.into(), Want::Any)?.is_some())
    }

    /// Everything on the way from one point to another, in order.
    pub fn ray_all(&self, from: impl Into<Vec2>, to: impl Into<Vec2>) -> Result<Vec<CastHit>> {
        let mut hits = Vec::new();
        self.ray_into(from.into(), to.into(), Want::All, &mut hits)?;
        Ok(hits)
    }

    #[inline]
    pub(super) fn ray_into(&self, from: Vec2, to: Vec2, want: Want, hits: &mut Vec<CastHit>) -> Result<()> {
        if want != Want::All {
            hits.extend(self.one_ray(from, to, want)?);
            return Ok(());
        }
        let (ray, start) = (Ray::new(self, from, to)?, hits.len());
        let mut keep = |t: f64, normal: DVec, b: Target| {
            hits.push(CastHit::new(b, ray.from + ray.by * t, normal, t));
            1.0
        };
        ray.through_tiles(&mut keep);
        ray.through_statics(1.0, &mut keep);
        ray.through_bodies(1.0, &mut keep);
        order_hits(hits, start);
        Ok(())
    }

    #[inline]
    fn one_ray(&self, from: Vec2, to: Vec2, want: Want) -> Result<Option<CastHit>> {
        let ray = Ray::new(self, from, to)?;
        let mut first = First { by: ray.by, best: None };
        ray.through_tiles(|t, normal, b| first.offer(t, normal, b));
        if want == Want::First || first.best.is_none() {
            ray.through_statics(first.wanted(), |t, normal, b| first.offer(t, normal, b));
        }
        if want == Want::First || first.best.is_none() {
            ray.through_bodies(first.wanted(), |t, normal, b| first.offer(t, normal, b));
        }
        Ok(first.best.map(|(t, normal, b)| CastHit::new(b, ray.from + ray.by * t, normal, t)))
    }
}

/// The earliest hit so far. A zero normal means that the ray starts inside.
struct First {
    by: DVec,
    best: Option<(f64, DVec, Target)>,
}

impl First {
    #[inline]
    fn wanted(&self) -> f64 {
        self.best.map_or(1.0, |(t, ..)| t)
    }

    #[inline]
    fn offer(&mut self, t: f64, normal: DVec, b: Target) -> f64 {
        let rank = |&(t, normal, b): &(f64, DVec, Target)| (t, normal != DVec::ZERO, normal.dot(self.by), b);
        if self.best.as_ref().is_none_or(|best| rank(&(t, normal, b)) < rank(best)) {
            self.best = Some((t, normal, b));
        }
        self.wanted()
    }
}

/// Each search hands over a time, a normal and a target, and is told what fraction of the ray is still of interest.
struct Ray<'q> {
    query: &'q Query<'q>,
    from: DVec,
    by: DVec,
    tolerance: Tolerance,
}

impl<'q> Ray<'q> {
    #[inline]
    fn new(query: &'q Query<'q>, from: Vec2, to: Vec2) -> Result<Self> {
        from.check("a ray's start")?;
        to.check("a ray's end")?;
        Ok(Self {
            query,
            from: from.wide(),
            by: to.wide() - from.wide(),
            tolerance: query.scene.tolerance(from.wide()),
        })
    }

    #[inline]
    fn meet(&self, obstacle: &Obstacle<'_>) -> Option<(f64, DVec)> {
        let (hull, one_way) = (&obstacle.hull, obstacle.role == Role::OneWay);
        match hull.ray(self.from, self.by, self.tolerance.touch) {
            Sweep::Misses => None,
            Sweep::StartsInside => (!one_way).then_some((0.0, DVec::ZERO)),
            Sweep::Enters(entry) => {
                let stops = !one_way
                    || (self.by.dot(obstacle.open) < 0.0 || entry.t > 0.0)
                        && one_way_blocks(obstacle, hull, self.from, entry.normal, self.tolerance);
                stops.then_some((entry.t, entry.normal))
            }
        }
    }

    #[inline]
    fn through_tiles(&self, mut take: impl FnMut(f64, DVec, Target) -> f64) {
        let Some(tiles) = self.query.scene.tiles else { return };
        let _ = tiles.trace(self.from, self.by, |crossing| {
            let Some((t, normal)) = self.meet_tile(tiles, crossing) else { return ControlFlow::Continue(()) };
            let wanted = take(t, normal, Target::of_tile(crossing.kind, crossing.cell));
            if wanted <= t && wanted < 1.0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
    }

    #[inline]
    fn meet_tile(&self, tiles: Tiles<'q>, crossing: Crossing) -> Option<(f64, DVec)> {
        let Crossing { cell, kind, t, normal, opposite } = crossing;
        let def = tiles.kind(kind);
        if def.layer & self.query.filter.mask == 0 || !self.query.meets(def.role) {
            return None;
        }
        if let Some((cell, kind)) = opposite {
            self.meet_tile(tiles, Crossing { cell, kind, opposite: None, ..crossing })?;
        }
        if def.role != Role::OneWay {
            if def.outline.is_none() {
                return Some((t, normal));
            }
            if normal == DVec::ZERO && tiles.holds(cell, kind, self.from) {
                return Some((0.0, DVec::ZERO));
            }
        }
        self.meet(&self.query.scene.tile(tiles, cell, kind))
    }

    #[inline]
    fn through_statics(&self, mut wanted: f64, mut take: impl FnMut(f64, DVec, Target) -> f64) {
        let (scene, touch) = (&self.query.scene, self.tolerance.touch);
        if scene.level.static_grid().piece_count() == 0 {
            return;
        }
        let whole = wanted.max(f64::MIN_POSITIVE);
        let sieve = Sieve::new(self.from, self.by, touch);
        scene.level.static_grid().visit_ray(self.from, self.by * whole, touch, |index, piece| {
            if sieve.passes(&piece.bounds, wanted)
                && self.query.meets(piece.role)
                && scene.sees(piece, self.query.filter.mask)
            {
                let obstacle = scene.piece(index, piece);
                let in_a_cut =
                    || obstacle.hull.seams != 0 && obstacle.hull.holds(self.from, touch) && piece.role != Role::OneWay;
                let met = if in_a_cut() { Some((0.0, DVec::ZERO)) } else { self.meet(&obstacle) };
                if let Some((t, normal)) = met.filter(|&(t, _)| t <= wanted) {
                    wanted = take(t, normal, scene.target(obstacle.part));
                }
            }
            wanted / whole
        });
    }

    #[inline]
    fn through_bodies(&self, mut wanted: f64, mut take: impl FnMut(f64, DVec, Target) -> f64) {
        let margin = DVec::splat(self.tolerance.touch);
        self.query.visit_bodies_along((self.from - margin, self.from + margin), self.by, wanted, |body, target| {
            if let Some((t, normal)) = self.meet(body) {
                wanted = take(t, normal, target);
            }
            wanted
        });
    }
}

/// A quick test of a ray against rectangles, which may pass one that it misses but never the reverse.
struct Sieve {
    from: DVec,
    inverse: DVec,
    margin: f64,
}

impl Sieve {
    #[inline]
    fn new(from: DVec, by: DVec, touch: f64) -> Self {
        let inverse = |length: f64| if length.abs() > 1e-30 { 1.0 / length } else { 1e30 };
        // Bounds were rounded to the nearest `f32`, so they may fall short by half a step.
        Self { from, inverse: DVec::new(inverse(by.x), inverse(by.y)), margin: 2.0 * touch + by.longest() * 1e-6 }
    }

    #[inline]
    fn passes(&self, bounds: &Aabb, wanted: f64) -> bool {
        let times = |corner: DVec| {
            DVec::new((corner.x - self.from.x) * self.inverse.x, (corner.y - self.from.y) * self.inverse.y)
        };
        let (a, b) =
            (times(bounds.min.wide() - DVec::splat(self.margin)), times(bounds.max.wide() + DVec::splat(self.margin)));
        let (enter, exit) = (a.min(b).max(DVec::ZERO), a.max(b).min(DVec::splat(wanted)));
        (enter.x <= exit.x) & (enter.x <= exit.y) & (enter.y <= exit.x) & (enter.y <= exit.y)
    }
}
