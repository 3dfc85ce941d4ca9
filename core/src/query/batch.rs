//! Many queries in one call.

use alloc::vec::Vec;

use arrayvec::ArrayVec;

use super::ray::Ray;
use super::{CastHit, Closest, Overlap, Query, Want};
use crate::error::{Result, check_count};
use crate::geometry::Corners;
use crate::level::{Level, Reach, Shortlist};
use crate::math::{Aabb, Pose, Vec2};
use crate::shape::Shape;

/// The answers to many queries, as one flat array. Keep one, and its memory is reused.
#[derive(Clone, Debug, PartialEq)]
pub struct Batch<T> {
    items: Vec<T>,
    ends: Vec<u32>,
}

impl<T> Default for Batch<T> {
    fn default() -> Self {
        Self { items: Vec::new(), ends: Vec::new() }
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

    #[inline]
    fn fill<Q>(&mut self, queries: &[Q], mut answer: impl FnMut(&Q, &mut Vec<T>) -> Result<()>) -> Result<()> {
        self.refill(|batch| queries.iter().try_for_each(|query| batch.push(|items| answer(query, items))))
    }

    /// Like [`fill`](Self::fill), for queries that `reach` checks and places among the statics. Each answer is given
    /// the pieces that it may meet, where those have been found for many queries together.
    #[inline]
    fn fill_near<Q, R: Reach>(
        &mut self,
        level: &Level,
        queries: &[Q],
        reach: impl Fn(&Q) -> Result<R>,
        mut answer: impl FnMut(&Q, Option<&[u32]>, &mut Vec<T>) -> Result<()>,
    ) -> Result<()> {
        if queries.len() < FEW_QUERIES || level.static_grid().piece_count() == 0 {
            return self.fill(queries, |query, items| answer(query, None, items));
        }
        let (mut shortlist, mut reaches) = (Shortlist::new(), ArrayVec::<R, { Shortlist::GROUP }>::new());
        self.refill(|batch| {
            for group in queries.chunks(Shortlist::GROUP) {
                reaches.clear();
                for query in group {
                    reaches.push(reach(query)?);
                }
                for (query, pieces) in group.iter().zip(shortlist.find(level, &reaches)) {
                    batch.push(|items| answer(query, pieces, items))?;
                }
            }
            Ok(())
        })
    }

    /// A batch that fails is left empty.
    #[inline]
    fn refill(&mut self, fill: impl FnOnce(&mut Self) -> Result<()>) -> Result<()> {
        self.clear();
        fill(self).inspect_err(|_| self.clear())
    }

    #[inline]
    fn push(&mut self, answer: impl FnOnce(&mut Vec<T>) -> Result<()>) -> Result<()> {
        answer(&mut self.items)?;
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
/// Fewer queries than this would not repay a [`Shortlist`].
const FEW_QUERIES: usize = 8;

impl Query<'_> {
    /// [`point`](Self::point) for each point.
    pub fn points(&self, points: &[Vec2], want: Want, found: &mut Batch<Overlap>) -> Result<()> {
        self.overlap_each(points, |&at| (&Shape::Point, at.into()), want, found)
    }

    /// [`overlap`](Self::overlap) for each shape at its pose.
    pub fn overlaps(&self, shapes: &[(Shape, Pose)], want: Want, found: &mut Batch<Overlap>) -> Result<()> {
        self.overlap_each(shapes, |(shape, pose)| (shape, *pose), want, found)
    }

    #[inline]
    fn overlap_each<Q>(
        &self,
        queries: &[Q],
        placed: impl Fn(&Q) -> (&Shape, Pose),
        want: Want,
        found: &mut Batch<Overlap>,
    ) -> Result<()> {
        let check = |(shape, pose): (&Shape, Pose)| shape.check_convex().and(pose.check());
        let reach = |query: &Q| -> Result<Aabb> {
            let (shape, pose) = placed(query);
            check((shape, pose))?;
            Ok(shape.hull(pose.into(), &mut Corners::new()).bounds())
        };
        found.fill_near(self.scene.level, queries, reach, |query, pieces, found| {
            let (shape, pose) = placed(query);
            // One that has its pieces was checked on the way to them.
            if pieces.is_none() {
                check((shape, pose))?;
            }
            self.overlap_into(shape, pose, pieces, want, found);
            Ok(())
        })
    }

    /// A [ray](Self::ray) for each `[from, to]`.
    pub fn rays(&self, rays: &[[Vec2; 2]], want: Want, hits: &mut Batch<CastHit>) -> Result<()> {
        let reach = |&[from, to]: &[Vec2; 2]| Ok(Ray::new(self, from, to)?.beam());
        hits.fill_near(self.scene.level, rays, reach, |&[from, to], pieces, hits| {
            Ray::new(self, from, to)?.among(pieces).cast_into(want, hits);
            Ok(())
        })
    }

    /// A [cast](Self::cast) for each shape, pose and displacement.
    pub fn casts(&self, casts: &[(Shape, Pose, Vec2)], want: Want, hits: &mut Batch<CastHit>) -> Result<()> {
        hits.fill(casts, |(shape, pose, by), hits| self.cast_into(shape, *pose, *by, want, hits))
    }

    /// [`closest`](Self::closest) for each point.
    pub fn closest_points(&self, points: &[Vec2], max_distance: f32, found: &mut Batch<Closest>) -> Result<()> {
        found.fill(points, |&at, found| self.closest(at, max_distance).map(|closest| found.extend(closest)))
    }
}
