//! Many queries in one call.

use alloc::vec::Vec;

use super::{CastHit, Closest, Overlap, Query, Want};
use crate::error::Result;
use crate::math::{Pose, Vec2};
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

    /// A batch that fails is left empty.
    #[inline]
    fn fill<Q>(&mut self, queries: &[Q], mut answer: impl FnMut(&Q, &mut Vec<T>) -> Result<()>) -> Result<()> {
        self.items.clear();
        self.ends.clear();
        let outcome = queries.iter().try_for_each(|query| {
            answer(query, &mut self.items)?;
            crate::error::check_count("results in one batch", self.items.len(), MAX_RESULTS)?;
            self.ends.push(self.items.len() as u32);
            Ok(())
        });
        if outcome.is_err() {
            self.items.clear();
            self.ends.clear();
        }
        outcome
    }
}

const MAX_RESULTS: usize = 1 << 24;

impl Query<'_> {
    /// [`point`](Self::point) for each point.
    pub fn points(&self, points: &[Vec2], want: Want, found: &mut Batch<Overlap>) -> Result<()> {
        found.fill(points, |&at, found| self.overlap_into(&Shape::Point, at.into(), want, found))
    }

    /// [`overlap`](Self::overlap) for each shape at its pose.
    pub fn overlaps(&self, shapes: &[(Shape, Pose)], want: Want, found: &mut Batch<Overlap>) -> Result<()> {
        found.fill(shapes, |(shape, pose), found| self.overlap_into(shape, *pose, want, found))
    }

    /// A [ray](Self::ray) for each `[from, to]`.
    pub fn rays(&self, rays: &[[Vec2; 2]], want: Want, hits: &mut Batch<CastHit>) -> Result<()> {
        hits.fill(rays, |&[from, to], hits| self.ray_into(from, to, want, hits))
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
