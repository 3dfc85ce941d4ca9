//! How C describes a body.

use std::ffi::c_char;
use std::ptr;

use carom_core::{Ball, BodyDef, Handle, Pose, Response, Shape, Vec2};

use crate::boundary::{Choices, Definition, Outcome, carom_status, check_flags, flags_of, init, optional_text, refuse};
use crate::records::{Plain, Twin, carom_body, carom_pose, carom_vec2};
use crate::shape::{carom_shape, carom_surface};
use carom_response::*;
use carom_start::*;

/// What a body does on meeting something blocking.
#[repr(u32)]
pub enum carom_response {
    /// Passes if it is a point, and otherwise slides.
    CAROM_RESPONSE_DEFAULT = 0,
    /// Goes through, and reports contacts.
    CAROM_RESPONSE_PASS = 1,
    /// Ends its move there.
    CAROM_RESPONSE_STOP = 2,
    /// Goes on along the surface.
    CAROM_RESPONSE_SLIDE = 3,
    /// A character controller for platformers: it keeps its pace on slopes, climbs steps and rides solid bodies.
    CAROM_RESPONSE_WALK = 4,
    /// A circle that every step advances by its velocity, and that bounces.
    CAROM_RESPONSE_BALL = 5,
    /// Kinematic: it is never blocked. It blocks, carries and pushes other bodies, as a moving platform or door does.
    CAROM_RESPONSE_SOLID = 6,
}

const RESPONSES: Choices<Option<Response>> = Choices(
    "carom_response",
    &[
        (CAROM_RESPONSE_DEFAULT as u32, None),
        (CAROM_RESPONSE_PASS as u32, Some(Response::Pass)),
        (CAROM_RESPONSE_STOP as u32, Some(Response::Stop)),
        (CAROM_RESPONSE_SLIDE as u32, Some(Response::Slide)),
        (CAROM_RESPONSE_WALK as u32, Some(Response::Walk)),
        (CAROM_RESPONSE_BALL as u32, Some(Response::Ball)),
        (CAROM_RESPONSE_SOLID as u32, Some(Response::Solid)),
    ],
);

/// Where a new body starts. Online, a room's rules say which of these a player may use.
#[repr(u32)]
pub enum carom_start {
    /// At `pose`.
    CAROM_START_AT_POSE = 0,
    /// At the level's `marker`, or if that is null at a spawn marker: one with "spawn" in its name or class. If it would
    /// be in the floor, it stands on it.
    CAROM_START_AT_MARKER = 1,
    /// Where the body `anchor` is, as a bullet does.
    CAROM_START_AT_ANCHOR = 2,
    /// Attached to the body `anchor`, with `pose` as its offset.
    CAROM_START_ATTACHED = 3,
}

/// In a `carom_body_def`: a solid body blocks from one side only.
pub const CAROM_BODY_ONE_WAY: u32 = 1;
/// In a `carom_body_def`: a ball bounces off other balls that have this flag, rather than overlap them.
pub const CAROM_BODY_HITS_BALLS: u32 = 2;
/// In a `carom_body_def`: a ball stays where it is until it is released.
pub const CAROM_BODY_HELD: u32 = 4;

/// A body to add. Start from `carom_default_body_def()`.
#[repr(C)]
pub struct carom_body_def {
    pub size: u32,
    /// A `carom_response`.
    pub response: u32,
    /// A point, which is the default, or a box, circle, capsule or convex polygon.
    pub shape: carom_shape,
    pub pose: carom_pose,
    /// A `carom_start`.
    pub start: u32,
    /// See `carom_start`.
    pub marker: *const c_char,
    /// See `carom_start`.
    pub anchor: carom_body,
    /// Yours, and given back with every result.
    pub user: u64,
    /// The layers that it is on. The default is 1.
    pub layer: u32,
    /// The layers that it meets. Two bodies interact when each one's mask meets the other's layer. The default is all.
    pub mask: u32,
    /// Bodies of one non-zero group ignore each other.
    pub group: u32,
    /// `CAROM_BODY_` flags.
    pub flags: u32,
    /// The steepest ground, in degrees. The default is 45.
    pub max_slope: f32,
    /// For a walker: how far down it looks for ground to stick to.
    pub snap: f32,
    /// For a walker: the highest step that it climbs.
    pub step_up: f32,
    /// For a body that stops: the layers whose first body ends its move, as with a bullet.
    pub stop_at: u32,
    /// For a solid body.
    pub surface: carom_surface,
    /// For a ball: units a second.
    pub velocity: carom_vec2,
    /// For a ball: degrees a second.
    pub spin: f32,
    /// For a ball: restitution, the share of its speed into a surface that it gets back, 0 to 1.
    pub bounce: f32,
    /// For a ball: the coefficient of friction, which trades sliding for spin.
    pub friction: f32,
    /// Shares out separation, and for a ball matters for impulses and between balls. The default is 1.
    pub mass: f32,
    /// For a ball: the share of the world's gravity that it feels. The default is 1.
    pub gravity_scale: f32,
    /// The layers whose bodies block it, as solid ones do.
    pub block_mask: u32,
    /// The layers whose bodies it shoves along, as far as they have room.
    pub push_mask: u32,
    /// The layers whose bodies are moved apart from it after the moves, as in a crowd.
    pub separate_mask: u32,
    /// The most that a step moves it out of what it is inside.
    pub push_out: f32,
    /// How far a move is shifted to pass a corner.
    pub corner: f32,
    /// For a ball: its speed falls by e to the minus this in a second.
    pub damping: f32,
    /// Its own up. Zero, the default, is the world's.
    pub up: carom_vec2,
    /// For a solid body: how fast its surface runs, as a conveyor does, in units a second.
    pub surface_velocity: carom_vec2,
}

// SAFETY: it starts with its size, and holds only numbers and raw pointers.
unsafe impl Definition for carom_body_def {
    const NAME: &str = "carom_body_def";
    const EARLIER_SIZES: &[usize] = &[std::mem::offset_of!(Self, block_mask)];
}

impl Default for carom_body_def {
    fn default() -> Self {
        Self { response: CAROM_RESPONSE_DEFAULT as u32, ..Self::lend(&BodyDef::new(Shape::Point, Vec2::ZERO), None) }
    }
}

/// Where a new body starts, with the pose in its definition.
#[derive(Clone, Copy)]
pub enum Start<'a> {
    AtPose,
    AtMarker(Option<&'a str>),
    AtAnchor(Handle),
    Attached(Handle),
}

pub struct NewBody<'a> {
    pub def: BodyDef,
    pub start: Start<'a>,
}

impl carom_body_def {
    /// It points into `def`.
    pub(super) fn lend(def: &BodyDef, attachment: Option<(Handle, Pose)>) -> Self {
        let (anchor, pose) = attachment.unwrap_or((Handle::NONE, def.pose));
        let BodyDef { user, layer, mask, group, max_slope, snap, step_up, stop_at, .. } = *def;
        let Ball { velocity, spin, bounce, friction, mass, gravity_scale, hits_balls, .. } = def.ball;
        Self {
            size: 0,
            response: RESPONSES.value(Some(def.response)),
            shape: carom_shape::lend(&def.shape),
            pose: Twin::of(pose),
            start: if attachment.is_some() { CAROM_START_ATTACHED } else { CAROM_START_AT_POSE } as u32,
            marker: ptr::null(),
            anchor: Twin::of(anchor),
            user,
            layer,
            mask,
            group,
            flags: flags_of(&[
                (CAROM_BODY_ONE_WAY, def.one_way),
                (CAROM_BODY_HITS_BALLS, hits_balls),
                (CAROM_BODY_HELD, def.ball.held),
            ]),
            max_slope,
            snap,
            step_up,
            stop_at,
            surface: carom_surface::of(def.open_side, def.surface),
            velocity: Twin::of(velocity),
            spin,
            bounce,
            friction,
            mass: if def.response == Response::Ball { mass } else { def.mass },
            gravity_scale,
            block_mask: def.block_mask,
            push_mask: def.push_mask,
            separate_mask: def.separate_mask,
            push_out: def.push_out,
            corner: def.corner,
            damping: def.ball.damping,
            up: Twin::of(def.up.unwrap_or_default()),
            surface_velocity: Twin::of(def.surface.velocity),
        }
    }

    /// Reads definitions from C.
    ///
    /// # Safety
    /// `first` is null or points to `count` definitions, whose pointers are null or valid during `'a`.
    pub unsafe fn from_c<'a>(first: *const Self, count: usize) -> Outcome<Vec<NewBody<'a>>> {
        // SAFETY: the caller vouches for them, and for their shapes and markers.
        unsafe {
            let read = |def: &Self| Ok(NewBody { def: def.with_shape(def.shape.to_core()?)?, start: def.start()? });
            Self::read_all(first, count)?.iter().map(read).collect()
        }
    }

    fn with_shape(&self, shape: Shape) -> Outcome<BodyDef> {
        check_flags("a body", self.flags, CAROM_BODY_ONE_WAY | CAROM_BODY_HITS_BALLS | CAROM_BODY_HELD)?;
        let mut def = BodyDef::new(shape, self.pose.core()).one_way(self.flags & CAROM_BODY_ONE_WAY != 0);
        def.response = RESPONSES.meaning(self.response)?.unwrap_or(def.response);
        (def.user, def.layer, def.mask, def.group) = (self.user, self.layer, self.mask, self.group);
        (def.max_slope, def.snap, def.step_up, def.stop_at) = (self.max_slope, self.snap, self.step_up, self.stop_at);
        (def.open_side, def.surface) = self.surface.to_core();
        def.ball = Ball::default()
            .velocity(self.velocity.core())
            .spin(self.spin)
            .bounce(self.bounce)
            .friction(self.friction)
            .mass(self.mass)
            .gravity_scale(self.gravity_scale)
            .hits_balls(self.flags & CAROM_BODY_HITS_BALLS != 0);
        (def.ball.damping, def.ball.held) = (self.damping, self.flags & CAROM_BODY_HELD != 0);
        (def.block_mask, def.push_mask, def.separate_mask) = (self.block_mask, self.push_mask, self.separate_mask);
        (def.push_out, def.corner) = (self.push_out, self.corner);
        def.up = Some(self.up.core()).filter(|&up| up != Vec2::ZERO);
        def.surface.velocity = self.surface_velocity.core();
        if def.response != Response::Ball {
            def.mass = self.mass;
        }
        def.check()?;
        Ok(def)
    }

    unsafe fn start<'a>(&self) -> Outcome<Start<'a>> {
        let is = |start: carom_start| self.start == start as u32;
        Ok(match () {
            () if is(CAROM_START_AT_POSE) => Start::AtPose,
            // SAFETY: the header asks for valid strings.
            () if is(CAROM_START_AT_MARKER) => Start::AtMarker(unsafe { optional_text("marker", self.marker) }?),
            () if is(CAROM_START_AT_ANCHOR) => Start::AtAnchor(self.anchor.core()),
            () if is(CAROM_START_ATTACHED) => Start::Attached(self.anchor.core()),
            () => return refuse!(CAROM_BAD_ARGUMENT, "{} is not a carom_start", self.start),
        })
    }
}

/// Fills in the defaults, given `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_body_def_init(def: *mut carom_body_def, size: usize) -> carom_status {
    // SAFETY: the caller gives the size of its struct.
    unsafe { init(def, size) }
}
