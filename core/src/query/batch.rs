//! Many queries in one call.

use alloc::vec::Vec;

use arrayvec::ArrayVec;
use fearless_simd::Simd;

use super::ray::Ray;
use super::{CastHit, Closest, Overlap, Query, Want};
use crate::broad::dispatch_twice;
use crate::crew::{Crew, Output};
use crate::error::{Result, check_count};
use crate::level::{AreaReach, Level, RayReach, Shortlist};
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

    /// Like [`fill`](Self::fill), a group at a time. `answer` is given a shortlist to find the group's pieces with, if the
    /// level has any.
    #[inline(always)]
    fn fill_in_groups<'l, Q>(
        &mut self,
        level: &'l Level,
        queries: &[Q],
        mut answer: impl FnMut(&[Q], Option<&mut Shortlist<'l>>, &mut Self) -> Result<()>,
    ) -> Result<()> {
        let mut shortlist = (level.static_grid().piece_count() > 0).then(Shortlist::new);
        self.refill(
            #[inline(always)]
            |batch| {
                for group in queries.chunks(Shortlist::GROUP) {
                    answer(group, shortlist.as_mut(), batch)?;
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
        self.ends.push(self.items.len() as u32);
        self.check_size()
    }

    #[inline(always)]
    fn check_size(&self) -> Result<()> {
        check_count("results in one batch", self.items.len(), MAX_RESULTS)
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

type Group<T> = ArrayVec<T, { Shortlist::GROUP }>;

impl<'a> Query<'a> {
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
        dispatch_twice!(level, simd => found.fill_in_groups(
            self.scene.level,
            queries,
            #[inline(always)]
            |group, shortlist, found| self.overlap_group(simd, group.iter().map(&placed), shortlist, want, found),
        ))
    }

    #[inline(always)]
    fn overlap_group<'q, S: Simd>(
        &self,
        simd: S,
        group: impl ExactSizeIterator<Item = (&'q Shape, Pose)> + Clone,
        mut shortlist: Option<&mut Shortlist<'a>>,
        want: Want,
        found: &mut Batch<Overlap>,
    ) -> Result<()> {
        let (level, only_statics) = (self.scene.level, !self.has_unlisted() && !self.has_bodies());
        let (mut reaches, mut circles) = (Group::<AreaReach>::new(), Group::new());
        for (shape, pose) in group.clone() {
            // Checking within each branch compiles the commonest check for its shape.
            let bounds = if let &Shape::Circle { radius } = shape {
                check_placed(shape, pose)?;
                circles.push((pose.at, radius));
                Aabb::new(pose.at, pose.at).grown(Vec2::new(radius, radius))
            } else {
                check_placed(shape, pose)?;
                if shortlist.is_some() { shape.bounds(pose) } else { Aabb::EMPTY }
            };
            reaches.push(AreaReach::new(level.static_grid(), &bounds));
        }
        if let Some(shortlist) = &mut shortlist {
            shortlist.find(simd, level, &reaches);
            if only_statics && circles.len() == group.len() && shortlist.lists_all(group.len()) {
                self.overlap_circles(simd, (&circles, shortlist), want, (&mut found.items, &mut found.ends));
                return found.check_size();
            }
        }
        for (place, query) in group.enumerate() {
            let pieces = shortlist.as_ref().and_then(|shortlist| shortlist.candidates(place));
            if !(only_statics && pieces.is_some_and(|pieces| pieces.pieces().is_empty())) {
                self.overlap_among(simd, query, pieces, want, &mut found.items);
            }
            found.end_query()?;
        }
        Ok(())
    }

    /// A [ray](Self::ray) for each `[from, to]`.
    pub fn rays(&self, rays: &[[Vec2; 2]], want: Want, hits: &mut Batch<CastHit>) -> Result<()> {
        hits.share(self.crew, rays, |rays, hits| self.ray_each(rays, want, hits))
    }

    fn ray_each(&self, rays: &[[Vec2; 2]], want: Want, hits: &mut Batch<CastHit>) -> Result<()> {
        let Some(level) = self.simd_for(rays.len()) else {
            return hits.fill(rays, |&ends, hits| Ray::checked(self, ends).map(|ray| ray.cast_into(want, hits)));
        };
        // Which hit is any hit would depend on whether they have been joined.
        let joined = || self.scene.edits.chunks.joined_statics(self.scene.level, rays.len());
        let joined = (want == Want::First).then(joined).flatten();
        let statics = joined.map_or(self.scene.level, |joined| &joined.level);
        let grid = statics.static_grid();
        let margin = RayReach::margin(grid, |point| self.scene.tolerance(point).touch);
        dispatch_twice!(level, simd => hits.fill_in_groups(
            statics,
            rays,
            #[inline(always)]
            |group, mut shortlist, hits| {
                let mut reaches = Group::new();
                for &ends in group {
                    Ray::checked(self, ends)?;
                    if shortlist.is_some() {
                        reaches.push(RayReach::new(grid, ends, margin));
                    }
                }
                if let Some(shortlist) = &mut shortlist {
                    shortlist.find(simd, statics, &reaches);
                }
                for (place, &ends) in group.iter().enumerate() {
                    let pieces = shortlist.as_ref().and_then(|shortlist| shortlist.candidates(place));
                    Ray::new(self, ends).cast_among(simd, (pieces, joined), want, &mut hits.items);
                    hits.end_query()?;
                }
                Ok(())
            },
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
fn check_placed(shape: &Shape, pose: Pose) -> Result<()> {
    shape.check_convex()?;
    pose.check()
}
