//! What a step reports. The records are plain data with a frozen C layout.

use alloc::sync::Arc;
use alloc::vec::Vec;

use crate::buffer::bytes;
use crate::math::{Pose, Vec2};
use crate::profile::Profile;
use crate::{Handle, StaticId};

/// The sort of thing that a [`Target`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(u32)]
pub enum TargetKind {
    /// A tile.
    Tile = 1,
    /// A static.
    Static = 2,
    /// A body.
    Body = 3,
}

/// A tile, static or body that something met. Fields that do not apply are zero.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C)]
pub struct Target {
    /// Which of the three it is.
    pub kind: TargetKind,
    /// A tile's kind, or a static's id.
    pub index: u32,
    /// A body's handle.
    pub body: Handle,
    /// A tile's column and row.
    pub cell: [i32; 2],
    /// A body's or static's user data.
    pub user: u64,
}

impl Target {
    /// The tile of this kind in this cell.
    #[inline]
    pub const fn of_tile(kind: u8, cell: [i32; 2]) -> Self {
        Self { kind: TargetKind::Tile, index: kind as u32, body: Handle::NONE, cell, user: 0 }
    }

    /// This static.
    #[inline]
    pub const fn of_static(id: StaticId, user: u64) -> Self {
        Self { kind: TargetKind::Static, index: id.0, body: Handle::NONE, cell: [0; 2], user }
    }

    /// This body.
    #[inline]
    pub const fn of_body(body: Handle, user: u64) -> Self {
        Self { kind: TargetKind::Body, index: 0, body, cell: [0; 2], user }
    }

    /// Whether both are one body, one static, or tiles of one kind. A body has one contact with each such thing.
    pub fn is_same_as(&self, other: &Self) -> bool {
        (self.kind, self.index, self.body) == (other.kind, other.index, other.body)
    }

    /// The tile's kind, if this is a tile.
    pub fn as_tile(&self) -> Option<u8> {
        (self.kind == TargetKind::Tile).then_some(self.index as u8)
    }

    /// The static's id, if this is a static.
    pub fn as_static(&self) -> Option<StaticId> {
        (self.kind == TargetKind::Static).then_some(StaticId(self.index))
    }

    /// The body's handle, if this is a body.
    pub fn as_body(&self) -> Option<Handle> {
        (self.kind == TargetKind::Body).then_some(self.body)
    }
}

/// An overlap that began, went on or ended. Of two bodies, `a` is the one with the lower slot.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Contact {
    /// The body. In an exit it may have been removed.
    pub a: Handle,
    /// Its user data.
    pub a_user: u64,
    /// What it overlaps. All the tiles of one kind make one contact, which names the cell most overlapped.
    pub b: Target,
    /// Out of `b`. Zero in an exit, and when normals are not reported.
    pub normal: Vec2,
    /// How far `a` would have to go along the normal to be out. Zero if it has passed through.
    pub depth: f32,
    /// For an enter by moving, the fraction of the step at which the overlap began. Otherwise zero.
    pub t: f32,
}

/// A surface that blocked a move.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct Hit {
    /// The body that moved.
    pub a: Handle,
    /// Its user data.
    pub a_user: u64,
    /// What blocked it.
    pub b: Target,
    /// Where they touched.
    pub point: Vec2,
    /// Out of `b`.
    pub normal: Vec2,
    /// The fraction of the move that was done. For a ball in flight, the fraction of the step.
    pub t: f32,
    /// For a ball, how fast it met the surface, in units a second. Otherwise zero.
    pub speed: f32,
}

/// What a body is up against.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct Flags(pub u32);

impl Flags {
    /// It stands on something.
    pub const GROUNDED: Self = Self(1);
    /// In the last step it hit a surface too steep to be ground or ceiling.
    pub const WALL: Self = Self(2);
    /// In the last step it hit a ceiling.
    pub const CEILING: Self = Self(4);
    /// A solid body pushed it against something blocking, and has not let go.
    pub const CRUSHED: Self = Self(8);

    /// Whether all of `flags` are set.
    #[inline]
    pub const fn contains(self, flags: Self) -> bool {
        self.0 & flags.0 == flags.0
    }

    /// See [`GROUNDED`](Self::GROUNDED).
    pub const fn grounded(self) -> bool {
        self.contains(Self::GROUNDED)
    }

    /// See [`WALL`](Self::WALL).
    pub const fn wall(self) -> bool {
        self.contains(Self::WALL)
    }

    /// See [`CEILING`](Self::CEILING).
    pub const fn ceiling(self) -> bool {
        self.contains(Self::CEILING)
    }

    /// See [`CRUSHED`](Self::CRUSHED).
    pub const fn crushed(self) -> bool {
        self.contains(Self::CRUSHED)
    }

    #[inline]
    pub(crate) fn set(&mut self, flags: Self, on: bool) {
        self.0 = if on { self.0 | flags.0 } else { self.0 & !flags.0 };
    }
}

/// Where a body is, and what it is up against.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct BodyState {
    /// The body.
    pub body: Handle,
    /// Its user data.
    pub user: u64,
    /// Its position.
    pub at: Vec2,
    /// Its angle in degrees.
    pub angle: f32,
    /// Grounded, wall, ceiling and crushed.
    pub flags: Flags,
    /// A ball's velocity, in units a second.
    pub velocity: Vec2,
    /// A ball's spin, in degrees a second.
    pub spin: f32,
    /// Zero. It fills what would be padding, so that equal records are equal bytes.
    pub reserved: u32,
}

impl Hit {
    /// Whether it is of this surface. A slope of many cells is one, however often a move comes down on it.
    #[inline]
    pub(crate) fn is_on(&self, b: &Target, normal: Vec2) -> bool {
        /// Normals with this cosine are of one slope.
        const SAME_SLOPE: f32 = 0.9999;
        self.b.is_same_as(b) && self.normal.dot(normal) > SAME_SLOPE
    }
}

impl BodyState {
    /// The position and angle together.
    pub fn pose(&self) -> Pose {
        Pose::new(self.at, self.angle)
    }
}

/// The results of one step, as flat arrays.
///
/// It does not borrow the world, so bodies can be removed while it is read. The world reuses its memory once it is
/// dropped.
#[derive(Clone, Debug, Default)]
pub struct Events(pub(crate) Arc<Records>);

#[derive(Clone, Debug, Default)]
pub(crate) struct Records {
    pub tick: u64,
    pub entered: Vec<Contact>,
    pub stayed: Vec<Contact>,
    pub exited: Vec<Contact>,
    pub hits: Vec<Hit>,
    pub moved: Vec<BodyState>,
    pub saturated: bool,
    pub profile: Profile,
}

impl Records {
    /// Readies them for a step that may have this many `stays`. It leaves `moved`, which the step writes over.
    pub fn restart(&mut self, tick: u64, stays: usize) {
        // A burst of enters becomes stays, which can take over its memory.
        const BURST: usize = 4096;
        if stays >= BURST && self.stayed.capacity() < stays.min(self.entered.capacity()) {
            core::mem::swap(&mut self.stayed, &mut self.entered);
        }
        self.clear_contacts();
        self.hits.clear();
        (self.tick, self.profile) = (tick, Profile::default());
    }

    pub fn clear_contacts(&mut self) {
        self.entered.clear();
        self.stayed.clear();
        self.exited.clear();
        self.saturated = false;
    }

    pub fn memory(&self) -> usize {
        bytes(&self.entered) + bytes(&self.stayed) + bytes(&self.exited) + bytes(&self.hits) + bytes(&self.moved)
    }
}

impl Events {
    /// The number of the step. The first is 1.
    pub fn tick(&self) -> u64 {
        self.0.tick
    }

    /// Overlaps that began. One that was crossed within the step is in [`exited`](Self::exited) too, so read these first.
    #[doc(alias = "begin contact", alias = "body_entered")]
    pub fn entered(&self) -> &[Contact] {
        &self.0.entered
    }

    /// Overlaps that went on.
    pub fn stayed(&self) -> &[Contact] {
        &self.0.stayed
    }

    /// Overlaps that ended. Every enter gets exactly one exit.
    #[doc(alias = "end contact", alias = "body_exited")]
    pub fn exited(&self) -> &[Contact] {
        &self.0.exited
    }

    /// Each surface that blocked a move.
    pub fn hits(&self) -> &[Hit] {
        &self.0.hits
    }

    /// Each body that was asked to move or was moved, by slot.
    pub fn moved(&self) -> &[BodyState] {
        &self.0.moved
    }

    /// Whether the contact limit made new enters wait.
    pub fn saturated(&self) -> bool {
        self.0.saturated
    }

    /// The work that the step did.
    pub fn profile(&self) -> &Profile {
        &self.0.profile
    }

    pub(crate) fn memory(&self) -> usize {
        self.0.memory()
    }
}
