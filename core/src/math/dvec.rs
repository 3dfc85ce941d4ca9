use super::Vec2;
use crate::limits::MAX_COORDINATE;

/// A length below this is the rounding of `f64`.
pub(crate) const NOISE: f64 = 1e-9;

/// A vector for working in. Sums of `f32` coordinates are exact in it, so touching shapes stay touching, and what
/// rounding there is stays a million times below any tolerance, even at the edge of the world.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct DVec {
    pub x: f64,
    pub y: f64,
}

impl DVec {
    pub const ZERO: Self = Self::new(0.0, 0.0);

    #[inline]
    pub const fn new(x: f64, y: f64) -> Self {
        Self { x, y }
    }

    #[inline]
    pub const fn splat(both: f64) -> Self {
        Self::new(both, both)
    }

    #[inline]
    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    #[inline]
    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    /// A quarter turn from +x toward +y. It takes a face's normal to the direction in which the face runs.
    #[inline]
    pub fn perp(self) -> Self {
        Self::new(-self.y, self.x)
    }

    #[inline]
    pub fn length(self) -> f64 {
        sqrt(self.dot(self))
    }

    /// The larger magnitude of the two parts.
    #[inline]
    pub fn longest(self) -> f64 {
        larger(self.x.abs(), self.y.abs())
    }

    /// The same direction at length 1, unless there is no direction.
    #[inline]
    pub fn unit(self) -> Option<Self> {
        let length = self.length();
        (length > 0.0).then(|| Self::new(self.x / length, self.y / length))
    }

    /// The part that lies along a surface with this unit normal.
    #[inline]
    pub fn along(self, normal: Self) -> Self {
        self - normal * self.dot(normal)
    }

    #[inline]
    pub fn min(self, other: Self) -> Self {
        Self::new(smaller(self.x, other.x), smaller(self.y, other.y))
    }

    #[inline]
    pub fn max(self, other: Self) -> Self {
        Self::new(larger(self.x, other.x), larger(self.y, other.y))
    }

    /// The nearest vector within the coordinate limit.
    #[inline]
    pub fn limited(self) -> Self {
        let limit = Self::splat(MAX_COORDINATE.into());
        self.min(limit).max(-limit)
    }

    /// Drops the last bits, in which two ways to work out one place differ. They would decide how a place that is halfway
    /// between two `f32` values is rounded, and near zero could put a point on the wrong side of a cell's edge.
    #[inline]
    pub fn without_noise(self) -> Self {
        /// Veltkamp's splitting by this factor keeps 35 of the 53 bits.
        const SPLITTER: f64 = ((1 << 18) + 1) as f64;
        let shorten = |along: f64| along * SPLITTER - (along * SPLITTER - along);
        let clean = |along: f64| if along.abs() < NOISE { 0.0 } else { shorten(along) };
        Self::new(clean(self.x), clean(self.y))
    }

    /// The nearest `f32` vector. Adding zero turns −0 into 0, so that equal results are equal bytes.
    #[inline]
    pub fn narrow(self) -> Vec2 {
        Vec2::new(self.x as f32 + 0.0, self.y as f32 + 0.0)
    }

    /// Like [`narrow`](Self::narrow), but neither part is rounded against `direction`.
    pub fn narrow_toward(self, direction: Self) -> Vec2 {
        let round = |exact: f64, sign: f64| match exact as f32 {
            near if sign > 0.0 && f64::from(near) < exact => near.next_up(),
            near if sign < 0.0 && f64::from(near) > exact => near.next_down(),
            near => near,
        };
        Vec2::new(round(self.x, direction.x) + 0.0, round(self.y, direction.y) + 0.0)
    }
}

// One instruction each, where `f64::min` and `f64::max` also pay for NaN, which never gets this far.
#[inline]
fn smaller(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// A fraction of a move or a step as it is reported, [without the noise](DVec::without_noise) of the whole.
#[inline]
pub(crate) fn narrow_fraction(t: f64) -> f32 {
    (DVec::splat(1.0 + t).without_noise().x - 1.0) as f32
}

/// The square root. It is correctly rounded, so both sources give the same bits.
#[inline]
pub(crate) fn sqrt(value: f64) -> f64 {
    #[cfg(feature = "std")]
    return value.sqrt();
    #[cfg(not(feature = "std"))]
    libm::sqrt(value)
}

/// Rounds down, saturating. `f64::floor` would be a library call on baseline x86-64.
#[inline]
pub(crate) fn floor(value: f64) -> i64 {
    let whole = value as i64;
    whole.saturating_sub(i64::from(whole as f64 > value))
}

/// The distance between neighbouring `f32` values at this magnitude.
#[inline]
pub(crate) fn float_step(magnitude: f64) -> f64 {
    const EXPONENT: u64 = 0x7ff << 52;
    f64::from_bits(magnitude.to_bits() & EXPONENT) * f64::from(f32::EPSILON)
}
