//! Fixed shapes, and the convex pieces that they are kept as.

use crate::codec::{Reader, Sink, hash_of};
use crate::error::{Error, Result};
use crate::events::Target;
use crate::math::{Aabb, Pose, Vec2};
use crate::setters::setters;
use crate::shape::Shape;
use crate::surface::{Role, Surface};

/// Names a static. A level's count up from 0 in the order of adding, and those that a world is given later from
/// [`ADDED_STATIC_IDS`](crate::limits::ADDED_STATIC_IDS).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct StaticId(pub u32);

/// A fixed shape.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StaticDef {
    /// Any shape but a point. A concave polygon is split inside, and keeps one identity.
    pub shape: Shape,
    /// Where it is.
    pub pose: Pose,
    /// Whether it blocks. The default is [`Role::Solid`].
    pub role: Role,
    /// The layers that it is on. The default is 1.
    pub layer: u32,
    /// The side from which a one-way static blocks, in the world's frame. The default is the world's `up`.
    pub open_side: Option<Vec2>,
    /// How it treats balls.
    pub surface: Surface,
    /// Yours, and given back with every result.
    pub user: u64,
}

impl StaticDef {
    /// A solid static on layer 1.
    pub fn new(shape: Shape, pose: impl Into<Pose>) -> Self {
        let (pose, surface) = (pose.into(), Surface::default());
        Self { shape, pose, role: Role::Solid, layer: 1, open_side: None, surface, user: 0 }
    }

    setters! {
        role: Role,
        layer: u32,
        open_side: some Vec2,
        surface: Surface,
        user: u64,
    }

    pub(super) fn check(&self) -> Result<()> {
        if self.shape == Shape::Point {
            return Err(Error::BadShape("a static cannot be a point"));
        }
        self.shape.check()?;
        self.pose.check()?;
        self.surface.check(self.open_side)
    }

    pub(super) fn memory(&self) -> usize {
        size_of::<Self>()
            + match &self.shape {
                Shape::Polygon(polygon) => polygon.memory(),
                Shape::Chain(chain) => size_of_val(chain.points()),
                _ => 0,
            }
    }

    /// A hash of all but its user data.
    pub(crate) fn fingerprint(&self) -> u64 {
        hash_of(|out| Self { user: 0, ..self.clone() }.write(out))
    }

    pub(super) fn write(&self, out: &mut impl Sink) {
        out.shape(&self.shape);
        out.pose(self.pose);
        out.u8(self.role as u8);
        out.u32(self.layer);
        out.option(self.open_side, Sink::vec2);
        out.surface(&self.surface);
        out.u64(self.user);
    }

    pub(super) fn read(from: &mut Reader<'_>) -> Result<Self> {
        Ok(Self {
            shape: from.shape()?,
            pose: from.pose()?,
            role: from.role()?,
            layer: from.u32()?,
            open_side: from.option(Reader::vec2)?,
            surface: from.surface()?,
            user: from.u64()?,
        })
    }
}

/// One convex piece of a static, with all that a search needs before it looks at the corners.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece {
    pub bounds: Aabb,
    pub owner: u32,
    /// The owner's, which every result needs.
    pub(super) user: u64,
    pub layer: u32,
    pub role: Role,
    pub(super) first_corner: u32,
    pub(super) corner_count: u8,
    pub seams: u8,
    pub(super) radius: f32,
}

impl Piece {
    #[inline]
    pub fn target(&self) -> Target {
        Target::of_static(StaticId(self.owner), self.user)
    }
}
