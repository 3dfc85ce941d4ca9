//! What queries, pair tests and debug drawing give.

use carom_core::pair::{Distance, Impact, Manifold};
use carom_core::{CastHit, Circle, Closest, Line, Overlap, Style};

use super::twin::twin;
use super::{carom_target, carom_vec2};

/// Where a ray or a cast shape meets something.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct carom_cast_hit {
    /// What it meets.
    pub b: carom_target,
    pub point: carom_vec2,
    /// Out of `b`. Zero if it starts inside.
    pub normal: carom_vec2,
    /// The fraction of the way.
    pub t: f32,
    /// 1 if it starts inside, and otherwise 0.
    pub inside: u32,
}
twin!(carom_cast_hit = CastHit, 56, b: 0, point: 32, normal: 40, t: 48, inside: 52);

/// Something that a point or a shape overlaps.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct carom_overlap {
    /// What it overlaps.
    pub b: carom_target,
    /// Out of `b`.
    pub normal: carom_vec2,
    /// How far along the normal the shape would have to go to be out.
    pub depth: f32,
    /// 1 if `b` blocks from all sides, and otherwise 0.
    pub solid: u32,
}
twin!(carom_overlap = Overlap, 48, b: 0, normal: 32, depth: 40, solid: 44);

/// The nearest thing to a point.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct carom_closest {
    /// What it is.
    pub b: carom_target,
    /// Its nearest point. That is the point asked about, if it is inside.
    pub point: carom_vec2,
    /// Out of `b`. Zero if the point asked about is inside.
    pub normal: carom_vec2,
    pub distance: f32,
    /// 1 if the point asked about is inside, and otherwise 0.
    pub inside: u32,
}
twin!(carom_closest = Closest, 56, b: 0, point: 32, normal: 40, distance: 48, inside: 52);

/// How two shapes overlap.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct carom_manifold {
    /// The direction in which `a` gets out soonest.
    pub normal: carom_vec2,
    /// How far it must go.
    pub depth: f32,
    /// How many of `points` and `depths` count: 1 or 2, or 0 if the shapes do not overlap.
    pub count: u32,
    /// Points on the surface of `b`.
    pub points: [carom_vec2; 2],
    /// The overlap at each.
    pub depths: [f32; 2],
}
twin!(carom_manifold = Manifold, 40, normal: 0, depth: 8, count: 12, points: 16, depths: 32);

/// How far apart two shapes are.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct carom_distance {
    /// Zero if they touch or overlap.
    pub distance: f32,
    /// The point of `a` that is nearest to `b`. If they overlap, it is in both.
    pub on_a: carom_vec2,
    /// The point of `b` that is nearest to `a`.
    pub on_b: carom_vec2,
}
twin!(carom_distance = Distance, 20, distance: 0, on_a: 4, on_b: 12);

/// Where a moving shape meets another.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct carom_impact {
    /// The fraction of the move. Zero if they overlap at the start.
    pub t: f32,
    pub point: carom_vec2,
    /// Out of `b`.
    pub normal: carom_vec2,
}
twin!(carom_impact = Impact, 20, t: 0, point: 4, normal: 12);

/// What a drawn line or circle stands for. Later releases may add more.
#[repr(u32)]
pub enum carom_style {
    /// A solid tile or static.
    CAROM_STYLE_SOLID = 0,
    /// A one-way tile, static or body.
    CAROM_STYLE_ONE_WAY = 1,
    /// A trigger tile or static.
    CAROM_STYLE_TRIGGER = 2,
    /// A body that blocks nothing.
    CAROM_STYLE_BODY = 3,
    /// A solid body.
    CAROM_STYLE_SOLID_BODY = 4,
    /// The normal of a hit in the last step.
    CAROM_STYLE_HIT = 5,
    /// The normal of a contact in the last step.
    CAROM_STYLE_CONTACT = 6,
}

const _: () = {
    use carom_style::*;
    assert!(CAROM_STYLE_SOLID as u32 == Style::Solid as u32 && CAROM_STYLE_ONE_WAY as u32 == Style::OneWay as u32);
    assert!(CAROM_STYLE_TRIGGER as u32 == Style::Trigger as u32 && CAROM_STYLE_BODY as u32 == Style::Body as u32);
    assert!(CAROM_STYLE_SOLID_BODY as u32 == Style::SolidBody as u32 && CAROM_STYLE_HIT as u32 == Style::Hit as u32);
    assert!(CAROM_STYLE_CONTACT as u32 == Style::Contact as u32);
};

/// A line to draw.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct carom_drawn_line {
    pub from: carom_vec2,
    pub to: carom_vec2,
    /// A `carom_style`.
    pub style: u32,
}
twin!(carom_drawn_line = Line, 20, from: 0, to: 8, style: 16);

/// A circle to draw.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct carom_drawn_circle {
    pub centre: carom_vec2,
    pub radius: f32,
    /// A `carom_style`.
    pub style: u32,
}
twin!(carom_drawn_circle = Circle, 16, centre: 0, radius: 8, style: 12);
