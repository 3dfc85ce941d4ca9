//! Points and affine maps in `f64`, so that a chain of offsets and turns is rounded only once, at its end.

use std::ops::{Add, Mul, Sub};

use carom_core::Vec2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

pub const fn point(x: f64, y: f64) -> Point {
    Point { x, y }
}

/// The corners of the unit square, in order around it.
pub const UNIT_SQUARE: [Point; 4] = [point(0.0, 0.0), point(1.0, 0.0), point(1.0, 1.0), point(0.0, 1.0)];

impl Point {
    pub const ZERO: Self = point(0.0, 0.0);

    /// The unit vector at an angle: exact at right angles, and the same bits on every platform.
    pub fn at_angle(degrees: f64) -> Self {
        match degrees.rem_euclid(360.0) {
            0.0 => point(1.0, 0.0),
            90.0 => point(0.0, 1.0),
            180.0 => point(-1.0, 0.0),
            270.0 => point(0.0, -1.0),
            angle => point(libm::cos(angle.to_radians()), libm::sin(angle.to_radians())),
        }
    }

    pub fn dot(self, other: Self) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub fn cross(self, other: Self) -> f64 {
        self.x * other.y - self.y * other.x
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub fn times(self, other: Self) -> Self {
        point(self.x * other.x, self.y * other.y)
    }

    pub fn over(self, other: Self) -> Self {
        point(self.x / other.x, self.y / other.y)
    }

    pub fn map(self, change: impl Fn(f64) -> f64) -> Self {
        point(change(self.x), change(self.y))
    }

    pub fn min(self, other: Self) -> Self {
        point(self.x.min(other.x), self.y.min(other.y))
    }

    pub fn max(self, other: Self) -> Self {
        point(self.x.max(other.x), self.y.max(other.y))
    }

    pub fn to_vec2(self) -> Vec2 {
        Vec2::new(self.x as f32, self.y as f32)
    }
}

/// The least and the greatest corner of the rectangle around some points.
pub fn bounds_of(points: impl IntoIterator<Item = Point>) -> Option<[Point; 2]> {
    points.into_iter().map(|point| [point; 2]).reduce(|[min, max], [point, _]| [min.min(point), max.max(point)])
}

impl From<Vec2> for Point {
    fn from(vector: Vec2) -> Self {
        point(vector.x.into(), vector.y.into())
    }
}

impl Add for Point {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        point(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        point(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        point(self.x * factor, self.y * factor)
    }
}

/// An affine map, given by where it takes the two axes and the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Affine {
    pub x_axis: Point,
    pub y_axis: Point,
    pub origin: Point,
}

impl Affine {
    pub const IDENTITY: Self = Self::scaling(point(1.0, 1.0));

    pub const fn linear(x_axis: Point, y_axis: Point) -> Self {
        Self { x_axis, y_axis, origin: Point::ZERO }
    }

    pub const fn scaling(by: Point) -> Self {
        Self::linear(point(by.x, 0.0), point(0.0, by.y))
    }

    /// A turn from +x toward +y, which with y down is clockwise.
    pub fn rotation(degrees: f64) -> Self {
        let x_axis = Point::at_angle(degrees);
        Self::linear(x_axis, point(-x_axis.y, x_axis.x))
    }

    pub fn shifted(self, by: Point) -> Self {
        Self { origin: self.origin + by, ..self }
    }

    /// This map followed by `next`.
    pub fn then(self, next: Self) -> Self {
        Self { x_axis: next.direct(self.x_axis), y_axis: next.direct(self.y_axis), origin: next.apply(self.origin) }
    }

    pub fn apply(self, to: Point) -> Point {
        self.direct(to) + self.origin
    }

    fn direct(self, vector: Point) -> Point {
        self.x_axis * vector.x + self.y_axis * vector.y
    }

    /// Whether rectangles keep their sides along the axes.
    pub fn is_upright(self) -> bool {
        (self.x_axis.y == 0.0 && self.y_axis.x == 0.0) || (self.x_axis.x == 0.0 && self.y_axis.y == 0.0)
    }

    /// The factor by which lengths grow, if it is the same in every direction, so that circles stay circles.
    pub fn uniform_scale(self) -> Option<f64> {
        const TOLERANCE: f64 = 1e-5;
        let scale = self.x_axis.length();
        let is_even = (self.y_axis.length() - scale).abs() <= TOLERANCE * scale;
        let is_square = self.x_axis.dot(self.y_axis).abs() <= TOLERANCE * scale * scale;
        (is_even && is_square).then_some(scale)
    }
}
