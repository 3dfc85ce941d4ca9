//! Shapes and surfaces, as C describes them.

use std::mem::MaybeUninit;
use std::ptr;

use carom_core::{Pose, Role, Shape, Surface, Vec2};

use crate::boundary::{Choices, Outcome, array, carom_status, free, give_box, guard, need, refuse};
use crate::records::{Plain, Twin, carom_pose, carom_rect, carom_vec2};

/// What a `carom_shape` is, and so which of its fields count.
#[repr(u32)]
pub enum carom_shape_kind {
    /// A point. As a body it is a locator, which finds its tile by one division.
    CAROM_SHAPE_POINT = 0,
    /// A centred rectangle of the full width and height `a`.
    CAROM_SHAPE_BOX = 1,
    /// A centred circle of `radius`.
    CAROM_SHAPE_CIRCLE = 2,
    /// Everything within `radius` of the segment from `a` to `b`.
    CAROM_SHAPE_CAPSULE = 3,
    /// The polygon of `points`, in either winding. That of a body or a query must be convex.
    CAROM_SHAPE_POLYGON = 4,
    /// The line through `points`, with no thickness. It cannot be a body.
    CAROM_SHAPE_CHAIN = 5,
    /// The shape in `prepared`.
    CAROM_SHAPE_PREPARED = 6,
}

/// A shape that has been checked, cleaned and split once, for polygons that many calls use.
pub struct carom_prepared(Shape);

/// A shape in its own frame. Make one with `carom_box`, `carom_circle` and the like, at the end of this header. What
/// it points to need last only for the call that takes it.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct carom_shape {
    /// A `carom_shape_kind`.
    pub kind: u32,
    pub radius: f32,
    pub a: carom_vec2,
    pub b: carom_vec2,
    pub points: *const carom_vec2,
    pub point_count: usize,
    pub prepared: *const carom_prepared,
}

impl carom_shape {
    /// # Safety
    /// The pointers that its kind uses are null or valid.
    #[inline]
    pub unsafe fn to_core(self) -> Outcome<Shape> {
        use carom_shape_kind::*;
        let is = |kind: carom_shape_kind| self.kind == kind as u32;
        // SAFETY: the caller vouches for the pointer and its count.
        let points = || unsafe { array("points", self.points, self.point_count) }.map(carom_vec2::cores);
        Ok(match () {
            () if is(CAROM_SHAPE_POINT) => Shape::Point,
            () if is(CAROM_SHAPE_BOX) => Shape::rect(self.a.x, self.a.y),
            () if is(CAROM_SHAPE_CIRCLE) => Shape::circle(self.radius),
            () if is(CAROM_SHAPE_CAPSULE) => Shape::capsule(self.a.core(), self.b.core(), self.radius),
            () if is(CAROM_SHAPE_POLYGON) => Shape::polygon(points()?)?,
            () if is(CAROM_SHAPE_CHAIN) => Shape::chain(points()?)?,
            // SAFETY: the caller vouches for the pointer.
            () if is(CAROM_SHAPE_PREPARED) => need("prepared", unsafe { self.prepared.as_ref() })?.0.clone(),
            () => return refuse!(CAROM_BAD_ARGUMENT, "{} is not a carom_shape_kind", self.kind),
        })
    }

    /// It points into `shape`.
    pub fn lend(shape: &Shape) -> Self {
        use carom_shape_kind::*;
        let of = |kind: carom_shape_kind, points: &[Vec2]| {
            let (points, point_count) = carom_vec2::lend(points);
            Self { kind: kind as u32, points, point_count, prepared: ptr::null(), ..Self::default() }
        };
        match *shape {
            Shape::Point => of(CAROM_SHAPE_POINT, &[]),
            Shape::Box { size } => Self { a: Twin::of(size), ..of(CAROM_SHAPE_BOX, &[]) },
            Shape::Circle { radius } => Self { radius, ..of(CAROM_SHAPE_CIRCLE, &[]) },
            Shape::Capsule { a, b, radius } => {
                Self { a: Twin::of(a), b: Twin::of(b), radius, ..of(CAROM_SHAPE_CAPSULE, &[]) }
            }
            Shape::Polygon(ref polygon) => of(CAROM_SHAPE_POLYGON, polygon.points()),
            Shape::Chain(ref chain) => of(CAROM_SHAPE_CHAIN, chain.points()),
            _ => unreachable!("the header names every shape"),
        }
    }
}

/// A shape at a pose.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct carom_placed {
    pub shape: carom_shape,
    pub pose: carom_pose,
}

impl carom_placed {
    /// # Safety
    /// As for [`carom_shape::to_core`].
    #[inline]
    pub unsafe fn to_core(self) -> Outcome<(Shape, Pose)> {
        // SAFETY: the caller's promise is the same.
        Ok((unsafe { self.shape.to_core() }?, self.pose.core()))
    }
}

/// What a tile kind or a static does to a moving body.
#[repr(u32)]
pub enum carom_blocking {
    /// Blocks from all sides.
    CAROM_SOLID = 0,
    /// Blocks only a body that starts wholly on its open side and moves against it.
    CAROM_ONE_WAY = 1,
    /// Blocks nothing, and reports contacts.
    CAROM_TRIGGER = 2,
}

pub const ROLES: Choices<Role> = Choices(
    "carom_blocking",
    &[
        (carom_blocking::CAROM_SOLID as u32, Role::Solid),
        (carom_blocking::CAROM_ONE_WAY as u32, Role::OneWay),
        (carom_blocking::CAROM_TRIGGER as u32, Role::Trigger),
    ],
);

/// As the `bounce` or `friction` of a `carom_surface`: the ball's own.
pub const CAROM_BALLS_OWN: f32 = -1.0;

/// How a tile kind, a static or a solid body treats what meets it.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct carom_surface {
    /// If it is one-way, the side from which it blocks. Zero, the default, is the world's `up`.
    pub open_side: carom_vec2,
    /// Replaces a ball's bounce: 0 to 1. The default is `CAROM_BALLS_OWN`.
    pub bounce: f32,
    /// Replaces a ball's friction. The default is `CAROM_BALLS_OWN`.
    pub friction: f32,
    /// Speed added along the normal to a ball that strikes it, in units a second, as by a bumper.
    pub kick: f32,
}

impl carom_surface {
    pub fn of(open_side: Option<Vec2>, surface: Surface) -> Self {
        let [bounce, friction] = [surface.bounce, surface.friction].map(|value| value.unwrap_or(CAROM_BALLS_OWN));
        Self { open_side: Twin::of(open_side.unwrap_or_default()), bounce, friction, kick: surface.kick }
    }

    pub fn to_core(self) -> (Option<Vec2>, Surface) {
        let mut surface = Surface::default().kick(self.kick);
        [surface.bounce, surface.friction] =
            [self.bounce, self.friction].map(|value| (value != CAROM_BALLS_OWN).then_some(value));
        (Some(self.open_side.core()).filter(|&side| side != Vec2::ZERO), surface)
    }
}

/// Prepares a shape for `carom_prepared_shape`. Any number of threads may use it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_prepared_new(
    shape: Option<&carom_shape>,
    prepared: Option<&mut MaybeUninit<*mut carom_prepared>>,
) -> carom_status {
    guard(|| {
        give_box("prepared", prepared, || {
            // SAFETY: the header asks for valid shapes.
            let shape = unsafe { need("shape", shape)?.to_core() }?;
            shape.check()?;
            Ok(carom_prepared(shape))
        })
    })
}

/// Frees a prepared shape. Bodies and statics that were made from it keep it.
#[unsafe(no_mangle)]
pub extern "C" fn carom_prepared_free(prepared: Option<Box<carom_prepared>>) {
    free(prepared);
}

/// The smallest upright rectangle around a shape at its pose.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_placed_bounds(
    placed: Option<&carom_placed>,
    bounds: Option<&mut MaybeUninit<carom_rect>>,
) -> carom_status {
    guard(|| {
        // SAFETY: the header asks for valid shapes.
        let (shape, pose) = unsafe { need("placed", placed)?.to_core() }?;
        // A pair test is the core's way to check any shape and a pose.
        carom_core::pair::overlap(&shape, pose, &Shape::Point, pose)?;
        need("bounds", bounds)?.write(Twin::of(shape.bounds(pose)));
        Ok(())
    })
}
