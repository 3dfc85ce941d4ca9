use core::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use super::DVec;
use crate::error::{Error, Result, check_number};
use crate::limits::MAX_COORDINATE;

/// A point or a displacement, in the level's units. y points down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Vec2 {
    /// Rightward.
    pub x: f32,
    /// Downward.
    pub y: f32,
}

impl Vec2 {
    /// The origin.
    pub const ZERO: Self = Self::new(0.0, 0.0);

    /// A vector from its parts.
    #[inline]
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// The dot product.
    #[inline]
    pub fn dot(self, other: Self) -> f32 {
        self.x * other.x + self.y * other.y
    }

    /// The length.
    pub fn length(self) -> f32 {
        self.wide().length() as f32
    }

    #[inline]
    pub(crate) fn wide(self) -> DVec {
        DVec::new(self.x.into(), self.y.into())
    }

    #[inline]
    pub(crate) fn check(self, what: &'static str) -> Result<()> {
        if self.x.abs() <= MAX_COORDINATE && self.y.abs() <= MAX_COORDINATE {
            return Ok(());
        }
        check_number(what, self.x).and(check_number(what, self.y))
    }

    pub(crate) fn check_direction(self, what: &'static str) -> Result<()> {
        self.check(what)?;
        if self == Self::ZERO { Err(Error::BadCommand("a direction cannot be (0, 0)")) } else { Ok(()) }
    }

    /// Refuses an `up` that is not a direction.
    pub(crate) fn check_up(self) -> Result<()> {
        if self == Self::ZERO { Err(Error::BadCommand("up cannot be (0, 0)")) } else { self.check("up") }
    }
}

impl From<[f32; 2]> for Vec2 {
    #[inline]
    fn from([x, y]: [f32; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Vec2> for [f32; 2] {
    #[inline]
    fn from(v: Vec2) -> Self {
        [v.x, v.y]
    }
}

/// Gives a vector type its arithmetic.
macro_rules! vector_operators {
    ($vector:ty, $scalar:ty) => {
        impl Add for $vector {
            type Output = Self;
            #[inline]
            fn add(self, other: Self) -> Self {
                Self::new(self.x + other.x, self.y + other.y)
            }
        }

        impl Sub for $vector {
            type Output = Self;
            #[inline]
            fn sub(self, other: Self) -> Self {
                Self::new(self.x - other.x, self.y - other.y)
            }
        }

        impl Mul<$scalar> for $vector {
            type Output = Self;
            #[inline]
            fn mul(self, factor: $scalar) -> Self {
                Self::new(self.x * factor, self.y * factor)
            }
        }

        impl Neg for $vector {
            type Output = Self;
            #[inline]
            fn neg(self) -> Self {
                Self::new(-self.x, -self.y)
            }
        }

        impl AddAssign for $vector {
            #[inline]
            fn add_assign(&mut self, other: Self) {
                *self = *self + other;
            }
        }

        impl SubAssign for $vector {
            #[inline]
            fn sub_assign(&mut self, other: Self) {
                *self = *self - other;
            }
        }
    };
}

vector_operators!(Vec2, f32);
vector_operators!(DVec, f64);

/// Where a shape is, and how it is turned about that point.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct Pose {
    /// The shape's origin.
    pub at: Vec2,
    /// Degrees, so that quarter turns are exact. Positive turns +x toward +y.
    pub angle: f32,
}

impl Pose {
    /// A pose from a position and an angle in degrees.
    #[inline]
    pub fn new(at: impl Into<Vec2>, angle: f32) -> Self {
        Self { at: at.into(), angle }
    }

    /// Where a point of the shape's own frame lies in the world.
    pub fn apply(self, local: Vec2) -> Vec2 {
        super::Frame::from(self).apply(local.wide()).narrow()
    }

    #[inline]
    pub(crate) fn check(self) -> Result<()> {
        self.at.check("a position")?;
        check_number("an angle", self.angle)
    }
}

impl From<Vec2> for Pose {
    #[inline]
    fn from(at: Vec2) -> Self {
        Self::new(at, 0.0)
    }
}

impl From<[f32; 2]> for Pose {
    #[inline]
    fn from(at: [f32; 2]) -> Self {
        Self::new(at, 0.0)
    }
}
