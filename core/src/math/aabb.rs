use super::{DVec, Vec2};

/// An upright rectangle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Aabb {
    /// The top-left corner.
    pub min: Vec2,
    /// The bottom-right corner.
    pub max: Vec2,
}

impl Aabb {
    /// Meets nothing, and leaves a union as it was.
    pub(crate) const EMPTY: Self =
        Self { min: Vec2::new(f32::INFINITY, f32::INFINITY), max: Vec2::new(f32::NEG_INFINITY, f32::NEG_INFINITY) };

    /// Meets everything that is not empty.
    pub(crate) const EVERYWHERE: Self = Self { min: Vec2::new(f32::MIN, f32::MIN), max: Vec2::new(f32::MAX, f32::MAX) };

    /// A rectangle from its top-left and bottom-right corners.
    #[inline]
    pub fn new(min: impl Into<Vec2>, max: impl Into<Vec2>) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    /// Whether the two overlap or touch.
    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        (self.min.x <= other.max.x)
            & (other.min.x <= self.max.x)
            & (self.min.y <= other.max.y)
            & (other.min.y <= self.max.y)
    }

    /// The smallest rectangle around both.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        let low = |a: f32, b: f32| if a < b { a } else { b };
        let high = |a: f32, b: f32| if a > b { a } else { b };
        Self {
            min: Vec2::new(low(self.min.x, other.min.x), low(self.min.y, other.min.y)),
            max: Vec2::new(high(self.max.x, other.max.x), high(self.max.y, other.max.y)),
        }
    }

    /// Rounding keeps order, so rectangles that met before it still [meet](Self::meets) after it.
    #[inline]
    pub(crate) fn rounded(min: DVec, max: DVec) -> Self {
        Self { min: Vec2::new(min.x as f32, min.y as f32), max: Vec2::new(max.x as f32, max.y as f32) }
    }

    /// A user's rectangle, made safe to search. One with a NaN meets nothing.
    pub(crate) fn finite(&self) -> Self {
        let limit = DVec::splat(1e9);
        let valid = self.min.x <= self.max.x && self.min.y <= self.max.y;
        let clamp = |corner: Vec2| corner.wide().max(-limit).min(limit);
        if valid { Self::rounded(clamp(self.min), clamp(self.max)) } else { Self::rounded(limit, limit) }
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.min.x > self.max.x
    }

    #[inline]
    pub(crate) fn holds(&self, inner: &Self) -> bool {
        (self.min.x <= inner.min.x)
            & (self.min.y <= inner.min.y)
            & (inner.max.x <= self.max.x)
            & (inner.max.y <= self.max.y)
    }

    #[inline]
    pub(crate) fn size(&self) -> Vec2 {
        self.max - self.min
    }

    #[inline]
    pub(crate) fn shifted(&self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    #[inline]
    pub(crate) fn grown(&self, margin: Vec2) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }
}
