use core::hint::select_unpredictable;

use arrayvec::ArrayVec;

use super::SumCorners;
use crate::limits::MAX_BODY_POINTS;
use crate::math::{Aabb, DVec};

/// A corner of a hull, with the outward normal of the face that runs from it to the next corner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Corner {
    pub at: DVec,
    pub normal: DVec,
}

/// Room on the stack for the corners of one shape.
pub(crate) type Corners = ArrayVec<Corner, MAX_BODY_POINTS>;

impl Corner {
    pub fn toward(at: DVec, next: DVec) -> Self {
        Self { at, normal: (at - next).perp().unit().unwrap_or_default() }
    }

    #[inline]
    pub fn of_box(min: DVec, max: DVec) -> [Self; 4] {
        [
            Self { at: DVec::new(max.x, min.y), normal: DVec::new(1.0, 0.0) },
            Self { at: max, normal: DVec::new(0.0, 1.0) },
            Self { at: DVec::new(min.x, max.y), normal: DVec::new(-1.0, 0.0) },
            Self { at: min, normal: DVec::new(0.0, -1.0) },
        ]
    }

    /// Two corners, or one if the ends are the same.
    pub fn of_segment(a: DVec, b: DVec) -> impl Iterator<Item = Self> {
        let first = Self::toward(a, b);
        [first, Self { at: b, normal: -first.normal }].into_iter().take(if a == b { 1 } else { 2 })
    }
}

/// Everything within `radius` of a point, a segment or a convex polygon.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hull<'a> {
    /// Relative to `at`, winding from +x toward +y. Never empty.
    pub corners: &'a [Corner],
    pub at: DVec,
    pub radius: f64,
    /// One bit for each face that is a cut through a concave polygon, and so no surface.
    pub seams: u8,
}

/// A part of a hull's outline.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Feature {
    Face(usize),
    Corner(usize),
}

/// How a point lies to a hull.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Nearest {
    /// The distance to the outline, negative inside.
    pub gap: f64,
    /// Out of the hull.
    pub normal: DVec,
    pub feature: Feature,
}

impl<'a> Hull<'a> {
    #[inline]
    pub fn new(corners: &'a [Corner], at: DVec, radius: f64) -> Self {
        Self { corners, at, radius, seams: 0 }
    }

    /// A circle, or a point.
    #[inline]
    pub fn round(at: DVec, radius: f64) -> Self {
        Self::new(&[Corner { at: DVec::ZERO, normal: DVec::ZERO }], at, radius)
    }

    #[inline]
    pub fn placed(self, at: DVec) -> Self {
        Self { at, ..self }
    }

    /// Half the size, if it is an upright box that is centred on `at`.
    #[inline]
    pub fn upright_box(&self) -> Option<DVec> {
        let half = self.corners.get(1)?.at;
        (self.radius == 0.0 && self.corners == Corner::of_box(-half, half)).then_some(half)
    }

    #[inline]
    pub fn is_point(&self) -> bool {
        self.corners.len() == 1 && self.radius == 0.0
    }

    #[inline]
    pub fn next(&self, index: usize) -> usize {
        if index + 1 == self.corners.len() { 0 } else { index + 1 }
    }

    #[inline]
    pub fn previous(&self, index: usize) -> usize {
        if index == 0 { self.corners.len() - 1 } else { index - 1 }
    }

    #[inline]
    pub fn corner(&self, index: usize) -> DVec {
        self.at + self.corners[index].at
    }

    /// The index of the first corner that scores highest, and its score.
    #[inline]
    pub fn best(&self, score: impl Fn(&Corner) -> f64) -> (usize, f64) {
        let mut best = (0, f64::NEG_INFINITY);
        for (index, corner) in self.corners.iter().enumerate() {
            let score = score(corner);
            best = select_unpredictable(score > best.1, (index, score), best);
        }
        best
    }

    /// How far the hull extends in a unit direction, from the world's origin.
    #[inline]
    pub fn reach(&self, direction: DVec) -> f64 {
        self.at.dot(direction) + self.best(|corner| corner.at.dot(direction)).1 + self.radius
    }

    /// Its [`reach`](Self::reach), and the range along `direction.perp()` of the corners within `slack` of that.
    #[inline(always)]
    pub fn support(&self, direction: DVec, slack: f64) -> (f64, (f64, f64)) {
        let (tip, most) = self.best(|corner| corner.at.dot(direction));
        let along = |index: usize| {
            let index = if self.corners[index].at.dot(direction) >= most - slack { index } else { tip };
            self.corner(index).dot(direction.perp())
        };
        let (before, after) = (along(self.previous(tip)), along(self.next(tip)));
        let (back, front) = match self.corners.len() {
            2 => (before.min(along(tip)), before.max(along(tip))),
            _ => (before, after),
        };
        (self.at.dot(direction) + most + self.radius, (back, front))
    }

    /// The top-left and bottom-right of the hull, relative to `at`.
    #[inline]
    pub fn extent(&self) -> (DVec, DVec) {
        let first = self.corners[0].at;
        let (min, max) = self.corners[1..].iter().fold((first, first), |(min, max), c| (min.min(c.at), max.max(c.at)));
        (min - DVec::splat(self.radius), max + DVec::splat(self.radius))
    }

    #[inline]
    pub fn bounds(&self) -> Aabb {
        let (min, max) = self.extent();
        Aabb::rounded(self.at + min, self.at + max)
    }

    /// How far a point is outside the line of a face.
    #[inline]
    pub fn height(&self, face: usize, point: DVec) -> f64 {
        (point - self.corner(face)).dot(self.corners[face].normal) - self.radius
    }

    /// How far a point is from the start and from the end of a face, measured along it. One is negative past that end.
    #[inline]
    pub fn margins(&self, face: usize, point: DVec) -> (f64, f64) {
        let along = self.corners[face].normal.perp();
        ((point - self.corner(face)).dot(along), (self.corner(self.next(face)) - point).dot(along))
    }

    /// The nearest part of the outline.
    #[inline]
    pub fn nearest(&self, point: DVec) -> Nearest {
        if self.corners.len() == 1 {
            return self.nearest_to_corner(0, point);
        }
        let local = point - self.at;
        let (mut face, height) = self.best(|corner| (local - corner.at).dot(corner.normal));
        if height > 0.0 || self.corners.len() == 2 {
            // Rounding can pick the wrong one of two faces that are nearly in line, so look past the corner.
            let (from_start, from_end) = self.margins(face, point);
            if (from_start < 0.0) | (from_end < 0.0) {
                let corner = select_unpredictable(from_start < 0.0, face, self.next(face));
                face = select_unpredictable(from_start < 0.0, self.previous(face), corner);
                let onward = (point - self.corner(corner)).dot(self.corners[face].normal.perp());
                if self.corners.len() == 2 || onward * 1f64.copysign(from_start) <= 0.0 {
                    return self.nearest_to_corner(corner, point);
                }
            }
        }
        Nearest { gap: height - self.radius, normal: self.corners[face].normal, feature: Feature::Face(face) }
    }

    #[inline(always)]
    fn nearest_to_corner(&self, corner: usize, point: DVec) -> Nearest {
        let away = point - self.corner(corner);
        let distance = away.length();
        let normal = if distance > 0.0 { away * (1.0 / distance) } else { DVec::new(0.0, -1.0) };
        Nearest { gap: distance - self.radius, normal, feature: Feature::Corner(corner) }
    }

    /// How far a point inside must go in a unit direction to be out. Past a rounded corner it is a little too far.
    pub fn exit(&self, point: DVec, way: DVec) -> f64 {
        self.crossings(point, way).fold(self.reach(way) - point.dot(way), |least, (distance, _)| least.min(distance))
    }

    /// The normal where a point that goes in a unit direction comes out, after `distance`. Of the faces that meet there,
    /// it is that of the one which faces that way most.
    pub fn exit_normal(&self, point: DVec, way: DVec, distance: f64) -> DVec {
        let crossed = self.crossings(point, way).filter(|&(own, _)| own <= distance).map(|(_, normal)| normal);
        crossed.max_by(|a, b| a.dot(way).total_cmp(&b.dot(way))).unwrap_or(way)
    }

    /// How far a point goes in a unit direction until it is outside the line of each face, and that face's normal.
    fn crossings(&self, point: DVec, way: DVec) -> impl Iterator<Item = (f64, DVec)> {
        /// A face at a smaller cosine than this to the way is never reached.
        const LEAST_FACING: f64 = 1e-6;
        let ahead = self.corners.iter().enumerate().filter(move |(_, corner)| corner.normal.dot(way) > LEAST_FACING);
        ahead.map(move |(face, corner)| (-self.height(face, point) / corner.normal.dot(way), corner.normal))
    }

    /// How another hull lies to this one. The normal points out of this one.
    #[inline]
    pub fn separation(&self, other: &Hull<'_>) -> Nearest {
        match other.corners {
            [only] => Hull::new(self.corners, self.at - only.at, self.radius + other.radius).nearest(other.at),
            _ => self.separation_by_sum(other),
        }
    }

    fn separation_by_sum(&self, other: &Hull<'_>) -> Nearest {
        self.grown_by(other, &mut SumCorners::new()).nearest(other.at)
    }

    /// The [separation](Self::separation) of the two, if they overlap by more than `touch`.
    #[inline]
    pub fn overlap(&self, other: &Hull<'_>, touch: f64) -> Option<Nearest> {
        let nearest = self.separation(other);
        let on_a_seam =
            |whole: &Hull<'_>, point: &Hull<'_>| whole.seams != 0 && point.is_point() && whole.holds(point.at, touch);
        (nearest.gap < -touch || on_a_seam(self, other) || on_a_seam(other, self)).then_some(nearest)
    }

    #[inline]
    pub fn is_seam(&self, face: usize) -> bool {
        face < 8 && self.seams >> face & 1 == 1
    }

    /// Whether a point is strictly inside the shape that this is a piece of, and in or on this piece.
    pub fn holds(&self, point: DVec, touch: f64) -> bool {
        self.nearest(point).gap <= touch && self.within_surfaces(point, touch)
    }

    /// Whether a point is well inside every face that is a surface, and at worst on those that are seams.
    fn within_surfaces(&self, point: DVec, touch: f64) -> bool {
        // A corner of the piece is on the polygon's outline, even where two seams meet.
        (0..self.corners.len()).all(|face| {
            (self.is_seam(face) || self.height(face, point) < -touch) && (point - self.corner(face)).longest() > touch
        })
    }
}
