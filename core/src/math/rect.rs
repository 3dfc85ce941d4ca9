use super::{Aabb, DVec};

/// An [`Aabb`] for working in.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rect {
    pub min: DVec,
    pub max: DVec,
}

impl Rect {
    /// Holds nothing.
    pub const EMPTY: Self = Self { min: DVec::splat(f64::INFINITY), max: DVec::splat(f64::NEG_INFINITY) };
    pub const EVERYWHERE: Self = Self { min: Self::EMPTY.max, max: Self::EMPTY.min };

    #[inline]
    pub fn point(at: DVec) -> Self {
        Self { min: at, max: at }
    }

    /// The smallest that holds both points.
    #[inline]
    pub fn between(a: DVec, b: DVec) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    #[inline]
    pub fn grown(self, margin: f64) -> Self {
        Self { min: self.min - DVec::splat(margin), max: self.max + DVec::splat(margin) }
    }

    #[inline]
    pub fn shifted(self, by: DVec) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    #[inline]
    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// Every sum of a point of this and a point of `other`.
    #[inline]
    pub fn plus(self, other: Self) -> Self {
        Self { min: self.min + other.min, max: self.max + other.max }
    }

    /// All that it covers as it moves.
    #[inline]
    pub fn swept(self, by: DVec) -> Self {
        self.plus(Self::between(DVec::ZERO, by))
    }

    #[inline]
    pub fn size(self) -> DVec {
        self.max - self.min
    }

    #[inline]
    pub fn holds(&self, inner: &Self) -> bool {
        (self.min.x <= inner.min.x)
            & (self.min.y <= inner.min.y)
            & (inner.max.x <= self.max.x)
            & (inner.max.y <= self.max.y)
    }

    #[inline]
    pub fn narrow(self) -> Aabb {
        Aabb::rounded(self.min, self.max)
    }
}

impl From<(DVec, DVec)> for Rect {
    #[inline]
    fn from((min, max): (DVec, DVec)) -> Self {
        Self { min, max }
    }
}

impl From<Aabb> for Rect {
    #[inline]
    fn from(bounds: Aabb) -> Self {
        Self { min: bounds.min.wide(), max: bounds.max.wide() }
    }
}
