//! Many queries in one call.

use alloc::vec::Vec;

use arrayvec::ArrayVec;
use fearless_simd::{Simd, dispatch};

use super::ray::Ray;
use super::{CastHit, Closest, Overlap, Query, Want};
use crate::crew::{Crew, Output};
use crate::error::{Result, check_count};
use crate::geometry::Hull;
use crate::level::{AreaReach, Candidates, Level, RayReach, Reach, Shortlist};
use crate::math::{Aabb, Pose, Vec2};
use crate::shape::Shape;

/// The answers to many queries, as one flat array. Keep one, and its memory is reused.
#[derive(Clone, Debug)]
pub struct Batch<T> {
    items: Vec<T>,
    ends: Vec<u32>,
    /// Where other threads answer their parts.
    spares: Vec<Self>,
}

impl<T: PartialEq> PartialEq for Batch<T> {
    fn eq(&self, other: &Self) -> bool {
        self.items == other.items && self.ends == other.ends
    }
}

impl<T: Send> Output for Batch<T> {
    fn join(&mut self, next: &mut Self) {
        let start = self.items.len() as u32;
        self.ends.extend(next.ends.drain(..).map(|end| end.wrapping_add(start)));
        self.items.append(&mut next.items);
    }
}

impl<T> Default for Batch<T> {
    fn default() -> Self {
        Self { items: Vec::new(), ends: Vec::new(), spares: Vec::new() }
    }
}

impl<T> Batch<T> {
    /// The results of all the queries, one query after another.
    pub fn items(&self) -> &[T] {
        &self.items
    }

    /// Where each query's results end in [`items`](Self::items).
    pub fn ends(&self) -> &[u32] {
        &self.ends
    }

    /// The results of the query with this index. None for one that there was not.
    pub fn get(&self, query: usize) -> Option<&[T]> {
        let end = *self.ends.get(query)? as usize;
        Some(&self.items[query.checked_sub(1).map_or(0, |before| self.ends[before] as usize)..end])
    }

    /// The results of each query in turn.
    pub fn iter(&self) -> impl Iterator<Item = &[T]> {
        (0..self.ends.len()).filter_map(|query| self.get(query))
    }

    /// Has the crew `answer` a part of the queries each.
    #[inline]
    fn share<Q: Sync>(
        &mut self,
        crew: Crew,
        queries: &[Q],
        answer: impl Fn(&[Q], &mut Self) -> Result<()> + Sync,
    ) -> Result<()>
    where
        T: Send,
    {
        let crew = crew.sized_for(queries.len(), LEAST_EACH);
        if !crew.is_alone() {
            let mut spares = core::mem::take(&mut self.spares);
            crew.gather(queries.len(), self, &mut spares, |run, batch| _ = answer(&queries[run], batch));
            self.spares = spares;
            // A part that failed is empty. Going through them all in order finds the same error as one thread would.
            if self.ends.len() == queries.len() && self.items.len() <= MAX_RESULTS {
                return Ok(());
            }
        }
        answer(queries, self)
    }

    #[inline]
    fn fill<Q>(&mut self, queries: &[Q], mut answer: impl FnMut(&Q, &mut Vec<T>) -> Result<()>) -> Result<()> {
        self.refill(|batch| {
            queries.iter().try_for_each(|query| answer(query, &mut batch.items).and_then(|()| batch.end_query()))
        })
    }

    /// Like [`fill`](Self::fill), for queries that pass `check`, and that `reach` places among the statics. Each
    /// answer is given the pieces that it may meet, where those have been found for many queries together.
    #[inline(always)]
    fn fill_near<S: Simd, Q, R: Reach>(
        &mut self,
        (simd, level): (S, &Level),
        queries: &[Q],
        check: impl Fn(&Q) -> Result<()>,
        reach: impl Fn(&Q) -> R,
        mut answer: impl FnMut(&Q, Option<Candidates<'_>>, &mut Vec<T>),
    ) -> Result<()> {
        let mut shortlist = (level.static_grid().piece_count() > 0).then(Shortlist::new);
        self.refill(
            #[inline(always)]
            |batch| {
                for group in queries.chunks(Shortlist::GROUP) {
                    let mut reaches = ArrayVec::<R, { Shortlist::GROUP }>::new();
                    for query in group {
                        check(query)?;
                        if shortlist.is_some() {
                            reaches.push(reach(query));
                        }
                    }
                    if let Some(shortlist) = &mut shortlist {
                        shortlist.find(simd, level, &reaches);
                    }
                    for (index, query) in group.iter().enumerate() {
                        answer(
                            query,
                            shortlist.as_ref().and_then(|shortlist| shortlist.candidates(index)),
                            &mut batch.items,
                        );
                        batch.end_query()?;
                    }
                }
                Ok(())
            },
        )
    }

    /// A batch that fails is left empty.
    #[inline(always)]
    fn refill(&mut self, fill: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.clear();
        fill(self).inspect_err(|_| self.clear())
    }

    #[inline(always)]
    fn end_query(&mut self) -> Result<()> {
        check_count("results in one batch", self.items.len(), MAX_RESULTS)?;
        self.ends.push(self.items.len() as u32);
        Ok(())
    }

    fn clear(&mut self) {
        self.items.clear();
        self.ends.clear();
    }
}

const MAX_RESULTS: usize = 1 << 24;
/// The fewest queries that are worth a thread.
const LEAST_EACH: usize = 1024;
/// Fewer queries than this would not repay a [`Shortlist`].
const FEW_QUERIES: usize = 8;

impl Query<'_> {
    /// [`point`](Self::point) for each point.
    pub fn points(&self, points: &[Vec2], want: Want, found: &mut Batch<Overlap>) -> Result<()> {
        found.share(self.crew, points, |points, found| {
            self.overlap_each(points, |&at| (&Shape::Point, at.into()), want, found)
        })
    }

    /// [`overlap`](Self::overlap) for each shape at its pose.
    pub fn overlaps(&self, shapes: &[(Shape, Pose)], want: Want, found: &mut Batch<Overlap>) -> Result<()> {
        found.share(self.crew, shapes, |shapes, found| {
            self.overlap_each(shapes, |(shape, pose)| (shape, *pose), want, found)
        })
    }

    #[inline]
    fn overlap_each<Q>(
        &self,
        queries: &[Q],
        placed: impl Fn(&Q) -> (&Shape, Pose),
        want: Want,
        found: &mut Batch<Overlap>,
    ) -> Result<()> {
        let Some(level) = self.simd_for(queries.len()) else {
            return found.fill(queries, |query, found| self.overlap_into(placed(query), want, found));
        };
        let (grid, only_statics) = (self.scene.level.static_grid(), self.scene.tiles.is_none() && !self.has_bodies());
        dispatch!(level, simd => found.fill_near(
            (simd, self.scene.level),
            queries,
            #[inline(always)]
            |query| check_placed(placed(query)),
            #[inline(always)]
            |query| AreaReach::new(grid, &bounds_of(placed(query))),
            #[inline(always)]
            |query, pieces, found| {
                if !(only_statics && pieces.is_some_and(|pieces| pieces.is_empty())) {
                    self.overlap_among(simd, placed(query), pieces, want, found);
                }
            },
        ))
    }

    /// A [ray](Self::ray) for each `[from, to]`.
    pub fn rays(&self, rays: &[[Vec2; 2]], want: Want, hits: &mut Batch<CastHit>) -> Result<()> {
        hits.share(self.crew, rays, |rays, hits| self.ray_each(rays, want, hits))
    }

    fn ray_each(&self, rays: &[[Vec2; 2]], want: Want, hits: &mut Batch<CastHit>) -> Result<()> {
        let Some(level) = self.simd_for(rays.len()) else {
            return hits.fill(rays, |&ends, hits| Ray::checked(self, ends).map(|ray| ray.cast_into(want, hits)));
        };
        let grid = self.scene.level.static_grid();
        let margin = RayReach::margin(grid, |point| self.scene.tolerance(point).touch);
        dispatch!(level, simd => hits.fill_near(
            (simd, self.scene.level),
            rays,
            #[inline(always)]
            |&ends| Ray::checked(self, ends).map(drop),
            #[inline(always)]
            |&ends| RayReach::new(grid, ends, margin),
            #[inline(always)]
            |&ends, pieces, hits| Ray::new(self, ends).cast_among(simd, pieces, want, hits),
        ))
    }

    /// The instructions with which to answer so many queries together, unless each does better alone.
    fn simd_for(&self, count: usize) -> Option<fearless_simd::Level> {
        self.simd.level.filter(|_| count >= FEW_QUERIES)
    }

    /// A [cast](Self::cast) for each shape, pose and displacement.
    pub fn casts(&self, casts: &[(Shape, Pose, Vec2)], want: Want, hits: &mut Batch<CastHit>) -> Result<()> {
        hits.share(self.crew, casts, |casts, hits| {
            hits.fill(casts, |(shape, pose, by), hits| self.cast_into(shape, *pose, *by, want, hits))
        })
    }

    /// [`closest`](Self::closest) for each point.
    pub fn closest_points(&self, points: &[Vec2], max_distance: f32, found: &mut Batch<Closest>) -> Result<()> {
        found.share(self.crew, points, |points, found| {
            found.fill(points, |&at, found| self.closest(at, max_distance).map(|closest| found.extend(closest)))
        })
    }
}

#[inline(always)]
fn check_placed((shape, pose): (&Shape, Pose)) -> Result<()> {
    shape.check_convex()?;
    pose.check()
}

#[inline(always)]
fn bounds_of((shape, pose): (&Shape, Pose)) -> Aabb {
    match *shape {
        Shape::Circle { radius } => Hull::round(pose.at.wide(), radius.into()).bounds(),
        _ => shape.bounds(pose),
    }
}
