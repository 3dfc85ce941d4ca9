//! The shapes that users describe, and how each becomes convex [`Hull`]s.

mod clean;
mod outline;
mod split;

pub use outline::{Chain, Polygon};

use crate::error::{Error, Result, check_count, check_number};
use crate::geometry::{Corner, Corners, Hull, Octagon};
use crate::limits::MAX_BODY_POINTS;
use crate::math::{Aabb, DVec, Frame, Pose, Rotation, Vec2};

/// A shape in its own frame. A [`Pose`] puts it in the world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// A point. As a body it is a *locator*, which finds its tile by one division.
    Point,
    /// A rectangle centred on the origin.
    Box {
        /// Full width and height.
        size: Vec2,
    },
    /// A circle centred on the origin.
    Circle {
        /// The radius.
        radius: f32,
    },
    /// Everything within `radius` of a segment.
    Capsule {
        /// One end of the segment.
        a: Vec2,
        /// The other end.
        b: Vec2,
        /// The radius.
        radius: f32,
    },
    /// A polygon. That of a body must be convex.
    Polygon(Polygon),
    /// A line of segments with no thickness. It cannot be a body.
    Chain(Chain),
}

impl Shape {
    /// A centred box of this full width and height.
    pub const fn rect(width: f32, height: f32) -> Self {
        Self::Box { size: Vec2::new(width, height) }
    }

    /// A centred circle.
    pub const fn circle(radius: f32) -> Self {
        Self::Circle { radius }
    }

    /// A capsule around the segment from `a` to `b`.
    pub fn capsule(a: impl Into<Vec2>, b: impl Into<Vec2>, radius: f32) -> Self {
        Self::Capsule { a: a.into(), b: b.into(), radius }
    }

    /// A polygon; see [`Polygon::new`].
    pub fn polygon(points: &[impl Into<Vec2> + Copy]) -> Result<Self> {
        Polygon::new(points).map(Self::Polygon)
    }

    /// A chain; see [`Chain::new`].
    pub fn chain(points: &[impl Into<Vec2> + Copy]) -> Result<Self> {
        Chain::new(points).map(Self::Chain)
    }

    /// The smallest upright rectangle around the shape at this pose.
    pub fn bounds(&self, pose: impl Into<Pose>) -> Aabb {
        let frame = Frame::from(pose.into());
        (0..self.pieces())
            .fold(Aabb::EMPTY, |all, piece| all.union(&self.piece(piece, frame, &mut Corners::new()).bounds()))
    }

    /// Refuses a size of zero or less, and a number past the limits. Every call that takes a shape does this.
    #[inline(always)]
    pub fn check(&self) -> Result<()> {
        let positive = |what, value: f32| {
            check_number(what, value)?;
            if value > 0.0 { Ok(()) } else { Err(Error::BadShape("a size or radius must be more than zero")) }
        };
        match *self {
            Self::Point | Self::Polygon(_) | Self::Chain(_) => Ok(()),
            Self::Box { size } => positive("a width", size.x).and(positive("a height", size.y)),
            Self::Circle { radius } => positive("a radius", radius),
            Self::Capsule { a, b, radius } => {
                a.check("a capsule's end").and(b.check("a capsule's end")).and(positive("a radius", radius))
            }
        }
    }

    /// Refuses what is not one convex piece, as bodies and query shapes must be.
    #[inline(always)]
    pub(crate) fn check_convex(&self) -> Result<()> {
        match self {
            Self::Chain(_) => Err(Error::BadShape("a chain can only be a static")),
            Self::Polygon(polygon) => polygon.check_convex(),
            _ => self.check(),
        }
    }

    /// How many convex pieces the shape has.
    #[inline]
    pub(crate) fn pieces(&self) -> usize {
        match self {
            Self::Polygon(polygon) => polygon.pieces(),
            Self::Chain(chain) => chain.points().len() - 1,
            _ => 1,
        }
    }

    /// The only piece of a convex shape.
    #[inline(always)]
    pub(crate) fn hull<'a>(&'a self, frame: Frame, room: &'a mut Corners) -> Hull<'a> {
        self.piece(0, frame, room)
    }

    /// Its corners in its own frame, if it is a box or a small convex polygon.
    #[inline(always)]
    pub(crate) fn octagon<'a>(&'a self, room: &'a mut Option<Octagon>) -> Option<&'a Octagon> {
        match self {
            Self::Box { size } => {
                *room = Octagon::new(&Corner::of_box(size.wide() * -0.5, size.wide() * 0.5));
                room.as_ref()
            }
            Self::Polygon(polygon) => polygon.octagon(),
            _ => None,
        }
    }

    /// One convex piece, with its corners in `room` unless they can be borrowed.
    #[inline(always)]
    pub(crate) fn piece<'a>(&'a self, piece: usize, frame: Frame, room: &'a mut Corners) -> Hull<'a> {
        let (corners, radius, seams) = match self {
            Self::Point => return Hull::round(frame.at, 0.0),
            Self::Circle { radius } => return Hull::round(frame.at, (*radius).into()),
            Self::Polygon(polygon) => match polygon.piece(piece) {
                (corners, seams) if frame.rotation == Rotation::NONE => (corners, 0.0, seams),
                (_, seams) => (self.turned_corners(piece, frame.rotation, room), 0.0, seams),
            },
            Self::Capsule { radius, .. } => (self.turned_corners(piece, frame.rotation, room), *radius, 0),
            Self::Box { .. } | Self::Chain(_) => (self.turned_corners(piece, frame.rotation, room), 0.0, 0),
        };
        Hull { corners, at: frame.at, radius: radius.into(), seams }
    }

    #[inline]
    fn turned_corners<'a>(&self, piece: usize, rotation: Rotation, room: &'a mut Corners) -> &'a [Corner] {
        let turned = |corner: &Corner| Corner { at: rotation.apply(corner.at), normal: rotation.apply(corner.normal) };
        room.clear();
        match self {
            Self::Point | Self::Circle { .. } => {}
            Self::Box { size } => room.extend(Corner::of_box(size.wide() * -0.5, size.wide() * 0.5)),
            Self::Capsule { a, b, .. } => room.extend(Corner::of_segment(a.wide(), b.wide())),
            Self::Chain(chain) => {
                room.extend(Corner::of_segment(chain.points()[piece].wide(), chain.points()[piece + 1].wide()));
            }
            Self::Polygon(polygon) => {
                polygon.piece(piece).0.iter().for_each(|corner| room.push(turned(corner)));
                return room;
            }
        }
        if rotation != Rotation::NONE {
            room.iter_mut().for_each(|corner| *corner = turned(corner));
        }
        room
    }

    /// How far a turn of one radian takes the shape's farthest corner. It is zero if turning changes nothing.
    pub(crate) fn swing(&self) -> f64 {
        let mut room = Corners::new();
        let hull = self.hull(Frame::new(DVec::ZERO, 0.0), &mut room);
        hull.corners.iter().fold(0.0, |most, corner| corner.at.length().max(most))
    }

    /// The sum of the radii, if both are circles.
    #[inline(always)]
    pub(crate) fn reach_of_circles(&self, other: &Self) -> Option<f64> {
        let (&Self::Circle { radius }, &Self::Circle { radius: other }) = (self, other) else { return None };
        Some(f64::from(radius) + f64::from(other))
    }

    /// Whether it is the same at every angle.
    #[inline]
    pub(crate) fn is_round(&self) -> bool {
        matches!(self, Self::Point | Self::Circle { .. })
    }
}

impl Polygon {
    pub(crate) fn check_convex(&self) -> Result<()> {
        check_count("points in the polygon of a body, query or tile", self.points().len(), MAX_BODY_POINTS)?;
        if self.pieces() == 1 { Ok(()) } else { Err(Error::BadShape("a concave polygon can only be a static")) }
    }
}
