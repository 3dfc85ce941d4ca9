//! Polygons and chains: lists of points that are checked once and then shared.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::fmt;

use super::{clean, split};
use crate::codec::{Reader, Sink};
use crate::error::{Error, Result, check_count};
use crate::geometry::{Corner, Octagon};
use crate::limits::{MAX_BODY_POINTS, MAX_STATIC_POINTS};
use crate::math::{Vec2, sqrt};
use crate::prefetch::prefetch;

/// A simple polygon, convex or concave. Clones share their points.
#[derive(Clone, PartialEq)]
pub struct Polygon(Arc<Pieces>);

impl fmt::Debug for Polygon {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.points().iter().map(|point| [point.x, point.y])).finish()
    }
}

#[derive(PartialEq)]
struct Pieces {
    points: Vec<Vec2>,
    /// How far the farthest point is from the origin.
    reach: f64,
    /// The corners of every convex piece, one piece after another.
    corners: Vec<Corner>,
    /// Which of `points` each corner is.
    sources: Vec<u16>,
    /// Where each piece ends in `corners`, and its [`Hull::seams`](crate::geometry::Hull::seams).
    ends: Vec<(u32, u8)>,
    /// The corners again, for the pair tests, if it is one small piece.
    octagon: Option<Octagon>,
}

impl Polygon {
    /// A polygon from points in either winding. Repeated and collinear points are dropped.
    ///
    /// # Errors
    /// If it has no area, or crosses or touches itself, or is past the [limits](crate::limits).
    pub fn new(points: &[impl Into<Vec2> + Copy]) -> Result<Self> {
        let points = clean::ring(checked(points)?)?;
        let rings = split::into_convex(&points)?;
        Ok(Self::from_rings(points, &rings))
    }

    /// The points that were kept, clockwise on a screen.
    pub fn points(&self) -> &[Vec2] {
        &self.0.points
    }

    fn from_rings(points: Vec<Vec2>, rings: &[Vec<u16>]) -> Self {
        let sources = rings.concat();
        let mut corners = Vec::with_capacity(sources.len());
        let mut ends = Vec::with_capacity(rings.len());
        for ring in rings {
            let mut seams = 0;
            for (face, &from) in ring.iter().enumerate() {
                let (from, to) = (usize::from(from), usize::from(ring[(face + 1) % ring.len()]));
                corners.push(Corner::toward(points[from].wide(), points[to].wide()));
                if to != (from + 1) % points.len() {
                    seams |= 1u8.checked_shl(face as u32).unwrap_or(0);
                }
            }
            ends.push((corners.len() as u32, seams));
        }
        let reach = sqrt(points.iter().map(|point| point.wide().dot(point.wide())).fold(0.0, f64::max));
        let octagon = Octagon::new(&corners).filter(|_| ends.len() == 1);
        Self(Arc::new(Pieces { points, reach, corners, sources, ends, octagon }))
    }

    #[inline]
    pub(crate) fn reach(&self) -> f64 {
        self.0.reach
    }

    #[inline]
    pub(crate) fn octagon(&self) -> Option<&Octagon> {
        self.0.octagon.as_ref()
    }

    /// Starts to fetch what says where the corners are.
    #[inline]
    pub(crate) fn prefetch(&self) {
        prefetch(core::slice::from_ref(&self.0.corners), 0);
        prefetch(core::slice::from_ref(&self.0.ends), 0);
    }

    #[inline]
    pub(crate) fn prefetch_corners(&self) {
        (0..self.0.corners.len().min(8)).step_by(2).for_each(|corner| prefetch(&self.0.corners, corner));
        prefetch(&self.0.corners, self.0.corners.len() - 1);
    }

    #[inline]
    pub(crate) fn pieces(&self) -> usize {
        self.0.ends.len()
    }

    #[inline]
    fn span(&self, piece: usize) -> core::ops::Range<usize> {
        let start = piece.checked_sub(1).map_or(0, |before| self.0.ends[before].0);
        start as usize..self.0.ends[piece].0 as usize
    }

    /// One convex piece's corners and seams.
    #[inline]
    pub(crate) fn piece(&self, piece: usize) -> (&[Corner], u8) {
        if self.pieces() == 1 {
            (&self.0.corners, 0)
        } else {
            (&self.0.corners[self.span(piece)], self.0.ends[piece].1)
        }
    }

    pub(crate) fn memory(&self) -> usize {
        let Pieces { points, corners, sources, ends, .. } = &*self.0;
        size_of::<Pieces>()
            + size_of_val(&points[..])
            + size_of_val(&corners[..])
            + size_of_val(&sources[..])
            + size_of_val(&ends[..])
    }

    /// Writes the pieces too, so that reading need not split the polygon again.
    pub(crate) fn write(&self, out: &mut impl Sink) {
        out.list(self.points(), |out, &point| out.vec2(point));
        out.count(self.pieces());
        for piece in 0..self.pieces() {
            out.list(&self.0.sources[self.span(piece)], |out, &source| out.u16(source));
        }
    }

    pub(crate) fn read(from: &mut Reader<'_>) -> Result<Self> {
        let points = checked(&from.list(Reader::vec2)?)?;
        let rings = from.list(|from| from.list(Reader::u16))?;
        let sound = |ring: &Vec<u16>| {
            (3..=MAX_BODY_POINTS).contains(&ring.len())
                && ring.iter().all(|&source| usize::from(source) < points.len())
                && split::is_convex(&points, ring)
        };
        if rings.is_empty() || rings.len() > points.len() || !rings.iter().all(sound) {
            return Err(Error::BadData("a stored polygon is impossible"));
        }
        Ok(Self::from_rings(points, &rings))
    }
}

/// An open line of segments. To close it, repeat the first point. Clones share their points.
#[derive(Clone, Debug, PartialEq)]
pub struct Chain(Arc<Vec<Vec2>>);

impl Chain {
    /// A chain through these points. A point that repeats the one before is dropped.
    ///
    /// # Errors
    /// If fewer than two points remain, or it is past the [limits](crate::limits).
    pub fn new(points: &[impl Into<Vec2> + Copy]) -> Result<Self> {
        let mut points = checked(points)?;
        points.dedup();
        if points.len() < 2 {
            return Err(Error::BadShape("a chain needs two different points"));
        }
        Ok(Self(Arc::new(points)))
    }

    /// The points that were kept.
    pub fn points(&self) -> &[Vec2] {
        &self.0
    }
}

fn checked(points: &[impl Into<Vec2> + Copy]) -> Result<Vec<Vec2>> {
    check_count("points in a polygon or chain", points.len(), MAX_STATIC_POINTS)?;
    points.iter().map(|&point| point.into()).map(|point| point.check("a point").map(|()| point)).collect()
}
