//! What a step reports.

use carom_core::{BodyState, Contact, Flags, Hit};

use super::twin::twin;
use super::{carom_body, carom_target, carom_vec2};

/// An overlap that began, went on or ended. Of two bodies, `a` is the one with the lower slot.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct carom_contact {
    /// The body. In an exit it may have been removed.
    pub a: carom_body,
    pub a_user: u64,
    /// What it overlaps. All the tiles of one kind make one contact, which names the cell most overlapped.
    pub b: carom_target,
    /// Out of `b`. Zero in an exit, and when normals are not reported.
    pub normal: carom_vec2,
    /// How far `a` would have to go along the normal to be out. Zero if it has passed through.
    pub depth: f32,
    /// For an enter by moving, the fraction of the step at which the overlap began.
    pub t: f32,
}
twin!(carom_contact = Contact, 64, a: 0, a_user: 8, b: 16, normal: 48, depth: 56, t: 60);

/// A surface that blocked a move.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct carom_hit {
    /// The body that moved.
    pub a: carom_body,
    pub a_user: u64,
    /// What blocked it.
    pub b: carom_target,
    pub point: carom_vec2,
    /// Out of `b`.
    pub normal: carom_vec2,
    /// The fraction of the move that was done. For a ball in flight, the fraction of the step.
    pub t: f32,
    /// For a ball, how fast it met the surface, in units a second.
    pub speed: f32,
}
twin!(carom_hit = Hit, 72, a: 0, a_user: 8, b: 16, point: 48, normal: 56, t: 64, speed: 68);

/// In a `carom_state`: the body stands on something.
pub const CAROM_GROUNDED: u32 = 1;
/// In a `carom_state`: in the last step it hit a surface too steep to be ground or ceiling.
pub const CAROM_WALL: u32 = 2;
/// In a `carom_state`: in the last step it hit a ceiling.
pub const CAROM_CEILING: u32 = 4;
/// In a `carom_state`: a solid body pushed it against something blocking, and has not let go.
pub const CAROM_CRUSHED: u32 = 8;

const _: () = {
    assert!(CAROM_GROUNDED == Flags::GROUNDED.0 && CAROM_WALL == Flags::WALL.0);
    assert!(CAROM_CEILING == Flags::CEILING.0 && CAROM_CRUSHED == Flags::CRUSHED.0);
};

/// Where a body is, and what it is up against.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct carom_state {
    pub body: carom_body,
    pub user: u64,
    pub at: carom_vec2,
    /// Degrees.
    pub angle: f32,
    /// `CAROM_GROUNDED`, `CAROM_WALL`, `CAROM_CEILING` and `CAROM_CRUSHED`.
    pub flags: u32,
    /// A ball's velocity, in units a second.
    pub velocity: carom_vec2,
    /// A ball's spin, in degrees a second.
    pub spin: f32,
    /// Zero.
    pub reserved: u32,
}
twin!(carom_state = BodyState, 48, body: 0, user: 8, at: 16, angle: 24, flags: 28, velocity: 32, spin: 40, reserved: 44);
