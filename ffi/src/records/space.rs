//! Places, and the names of the things in them.

use carom_core::{Aabb, Handle, Pose, Target, TargetKind, Vec2};

use super::twin::{Plain, twin};
use crate::boundary::{Outcome, refuse};

/// A point or a displacement, in the level's units. y points down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C)]
pub struct carom_vec2 {
    pub x: f32,
    pub y: f32,
}
twin!(plain carom_vec2 = Vec2, 8, x: 0, y: 4);

/// Where a shape is, and how it is turned about that point.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct carom_pose {
    pub at: carom_vec2,
    /// Degrees. Positive turns +x toward +y.
    pub angle: f32,
}
twin!(plain carom_pose = Pose, 12, at: 0, angle: 8);

/// An upright rectangle.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct carom_rect {
    pub top_left: carom_vec2,
    pub bottom_right: carom_vec2,
}
twin!(plain carom_rect = Aabb, 16);

impl carom_rect {
    /// The core finds nothing in a rectangle that is inside out or has a NaN, which here must not read as empty space.
    pub fn checked(self) -> Outcome<Aabb> {
        let area = self.core();
        if area.min.x <= area.max.x && area.min.y <= area.max.y {
            return Ok(area);
        }
        refuse!(CAROM_OUT_OF_RANGE, "a rectangle cannot run from {:?} to {:?}", area.min, area.max)
    }
}

/// The way from one point to another.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct carom_ray {
    pub from: carom_vec2,
    pub to: carom_vec2,
}
twin!(plain carom_ray = [Vec2; 2], 16);

/// A cell of the tile grid.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct carom_cell {
    pub column: i32,
    pub row: i32,
}
twin!(plain carom_cell = [i32; 2], 8);

/// Names a body for as long as it exists. Afterwards it is an error to use, and never another body. All zero is no body.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct carom_body {
    /// A small number that no other living body has, fit for indexing an array of your own.
    pub slot: u32,
    /// Tells this body from others that had its slot. A real body's is never zero.
    pub generation: u32,
}
twin!(plain carom_body = Handle, 8);

/// The sort of thing that a `carom_target` is.
#[repr(u32)]
pub enum carom_target_kind {
    /// Nothing: the query found nothing, and the rest of its record is zero.
    CAROM_TARGET_NONE = 0,
    CAROM_TARGET_TILE = 1,
    CAROM_TARGET_STATIC = 2,
    CAROM_TARGET_BODY = 3,
}

/// A tile, static or body that something met. Fields that do not apply are zero.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct carom_target {
    /// A `carom_target_kind`.
    pub kind: u32,
    /// A tile's kind, or a static's id.
    pub index: u32,
    /// A body's handle.
    pub body: carom_body,
    /// A tile's cell.
    pub cell: carom_cell,
    /// A body's or static's user data.
    pub user: u64,
}
twin!(carom_target = Target, 32, kind: 0, index: 4, body: 8, cell: 16, user: 24);

// What `twin!` cannot see: fields that are private or have other names, and the values of enums.
const _: () = {
    // SAFETY: a handle is two integers.
    let body: carom_body = unsafe { std::mem::transmute(Handle::from_bits(2 << 32 | 1)) };
    assert!(body.slot == 1 && body.generation == 2);
    assert!(std::mem::offset_of!(Aabb, max) == std::mem::offset_of!(carom_rect, bottom_right));
    assert!(
        carom_target_kind::CAROM_TARGET_NONE as u32 == 0
            && carom_target_kind::CAROM_TARGET_TILE as u32 == TargetKind::Tile as u32
    );
    assert!(carom_target_kind::CAROM_TARGET_STATIC as u32 == TargetKind::Static as u32);
    assert!(carom_target_kind::CAROM_TARGET_BODY as u32 == TargetKind::Body as u32);
};
