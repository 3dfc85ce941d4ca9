//! Levels built in code.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::ptr;

use carom_core::{LevelBuilder, Polygon, Role, Shape, StaticDef, Surface, TileGrid, TileKind, Vec2};

use super::carom_level;
use crate::boundary::{Definition, Outcome, array, carom_status, give_box, guard, init, refuse, text};
use crate::records::{Plain, Twin, carom_pose, carom_vec2};
use crate::shape::{ROLES, carom_shape, carom_surface};

/// The empty kind of tile, in every grid.
pub const CAROM_TILE_EMPTY: u8 = 0;
/// The first of the default kinds.
pub const CAROM_TILE_SOLID: u8 = 1;
/// The second of the default kinds.
pub const CAROM_TILE_ONE_WAY: u8 = 2;
/// The third of the default kinds, a trigger.
pub const CAROM_TILE_HAZARD: u8 = 3;

const _: () = {
    assert!(CAROM_TILE_EMPTY == TileKind::EMPTY && CAROM_TILE_SOLID == TileKind::SOLID);
    assert!(CAROM_TILE_ONE_WAY == TileKind::ONE_WAY && CAROM_TILE_HAZARD == TileKind::HAZARD);
};

/// Sets what `carom_surface`, which cannot grow, has no field for.
fn extend(surface: &mut Surface, velocity: carom_vec2, ball_layer_and_mask: [u32; 2]) {
    surface.velocity = velocity.core();
    [surface.ball_layer, surface.ball_mask] = ball_layer_and_mask.map(|bits| (bits != 0).then_some(bits));
}

/// What a cell of the tile grid can hold. Start from `carom_default_kind_def()`.
#[repr(C)]
pub struct carom_kind_def {
    pub size: u32,
    /// A `carom_blocking`. The default is `CAROM_SOLID`.
    pub blocking: u32,
    /// The layers that it is on. The default is 1.
    pub layer: u32,
    pub surface: carom_surface,
    /// A name for people.
    pub name: *const c_char,
    /// The convex part of the cell that it fills, with the cell running from (0, 0) to (1, 1). Null fills it all.
    pub outline: *const carom_vec2,
    pub outline_count: usize,
    /// How fast its surface runs, as a conveyor does, in units a second.
    pub surface_velocity: carom_vec2,
    /// For a trigger: the layers that a ball is put on at the instant that it enters. Zero leaves them.
    pub ball_layer: u32,
    /// For a trigger: the same for the ball's mask.
    pub ball_mask: u32,
}

// SAFETY: it starts with its size, and holds only numbers and raw pointers.
unsafe impl Definition for carom_kind_def {
    const NAME: &str = "carom_kind_def";
    const EARLIER_SIZES: &[usize] = &[std::mem::offset_of!(Self, surface_velocity)];
}

impl Default for carom_kind_def {
    fn default() -> Self {
        Self::lend(&TileKind::new("", Role::Solid), c"")
    }
}

impl carom_kind_def {
    pub(super) fn lend(kind: &TileKind, name: &CStr) -> Self {
        let (outline, outline_count) = carom_vec2::lend(kind.outline.as_ref().map_or(&[], Polygon::points));
        Self {
            size: 0,
            blocking: ROLES.value(kind.role),
            layer: kind.layer,
            surface: carom_surface::of(kind.open_side, kind.surface),
            name: name.as_ptr(),
            outline,
            outline_count,
            surface_velocity: Twin::of(kind.surface.velocity),
            ball_layer: kind.surface.ball_layer.unwrap_or(0),
            ball_mask: kind.surface.ball_mask.unwrap_or(0),
        }
    }

    unsafe fn to_core(&self) -> Outcome<TileKind> {
        // SAFETY: the header asks for valid strings and arrays.
        let (name, outline) =
            unsafe { (text("name", self.name)?, array("outline", self.outline, self.outline_count)?) };
        let mut kind = TileKind::new(name, ROLES.meaning(self.blocking)?).layer(self.layer);
        kind.outline = (!outline.is_empty()).then(|| Polygon::new(carom_vec2::cores(outline))).transpose()?;
        (kind.open_side, kind.surface) = self.surface.to_core();
        extend(&mut kind.surface, self.surface_velocity, [self.ball_layer, self.ball_mask]);
        Ok(kind)
    }
}

/// A fixed shape. Start from `carom_default_static_def()`.
#[repr(C)]
pub struct carom_static_def {
    pub size: u32,
    /// A `carom_blocking`. The default is `CAROM_SOLID`.
    pub blocking: u32,
    /// Any shape but a point. A concave polygon is split inside, and keeps one identity.
    pub shape: carom_shape,
    pub pose: carom_pose,
    pub surface: carom_surface,
    /// Yours, and given back with every result. In a Tiled map it is the object's id.
    pub user: u64,
    /// The layers that it is on. The default is 1.
    pub layer: u32,
    /// Zero.
    pub reserved: u32,
    /// How fast its surface runs, as a conveyor does, in units a second.
    pub surface_velocity: carom_vec2,
    /// For a trigger: the layers that a ball is put on at the instant that it enters. Zero leaves them.
    pub ball_layer: u32,
    /// For a trigger: the same for the ball's mask.
    pub ball_mask: u32,
}

// SAFETY: it starts with its size, and holds only numbers and raw pointers.
unsafe impl Definition for carom_static_def {
    const NAME: &str = "carom_static_def";
    const EARLIER_SIZES: &[usize] = &[std::mem::offset_of!(Self, surface_velocity)];
}

impl Default for carom_static_def {
    fn default() -> Self {
        Self::lend(&StaticDef::new(Shape::Point, Vec2::ZERO))
    }
}

impl carom_static_def {
    pub(super) fn lend(def: &StaticDef) -> Self {
        Self {
            size: 0,
            blocking: ROLES.value(def.role),
            shape: carom_shape::lend(&def.shape),
            pose: Twin::of(def.pose),
            surface: carom_surface::of(def.open_side, def.surface),
            user: def.user,
            layer: def.layer,
            reserved: 0,
            surface_velocity: Twin::of(def.surface.velocity),
            ball_layer: def.surface.ball_layer.unwrap_or(0),
            ball_mask: def.surface.ball_mask.unwrap_or(0),
        }
    }

    pub(crate) unsafe fn to_core(&self) -> Outcome<StaticDef> {
        // SAFETY: the header asks for valid shapes.
        let mut def = StaticDef::new(unsafe { self.shape.to_core() }?, self.pose.core());
        (def.open_side, def.surface) = self.surface.to_core();
        extend(&mut def.surface, self.surface_velocity, [self.ball_layer, self.ball_mask]);
        Ok(def.role(ROLES.meaning(self.blocking)?).layer(self.layer).user(self.user))
    }
}

/// A level to build: a tile grid, statics, or both. Start from `carom_default_level_def()`.
#[repr(C)]
pub struct carom_level_def {
    pub size: u32,
    /// Zero.
    pub reserved: u32,
    /// The tiles as text, with a newline between rows, in place of `columns`, `rows`, `cells` and `kinds`. A dot is
    /// empty, `#` solid, `=` one-way and `^` a hazard. A slash and a backslash are slopes, of the kinds 4 and 5.
    pub text: *const c_char,
    /// The size of the tile grid. With no columns and no text there is none.
    pub columns: u32,
    pub rows: u32,
    /// The default is 16 by 16.
    pub cell_size: carom_vec2,
    /// The top-left corner of cell (0, 0).
    pub origin: carom_vec2,
    /// The kind of each cell, row after row. Null leaves them empty.
    pub cells: *const u8,
    /// The kinds, numbered from 1. With none they are the `CAROM_TILE_` defaults.
    pub kinds: *const carom_kind_def,
    pub kind_count: usize,
    /// The statics. Their ids count up from 0, or from the last of `base`.
    pub statics: *const carom_static_def,
    pub static_count: usize,
    /// A level to start from, or null. Its statics and names are kept, and so are its tiles unless others are given.
    pub base: *const carom_level,
}

// SAFETY: it starts with its size, and holds only numbers and raw pointers.
unsafe impl Definition for carom_level_def {
    const NAME: &str = "carom_level_def";
}

impl Default for carom_level_def {
    fn default() -> Self {
        Self {
            size: 0,
            reserved: 0,
            text: ptr::null(),
            columns: 0,
            rows: 0,
            cell_size: carom_vec2 { x: 16.0, y: 16.0 },
            origin: carom_vec2::default(),
            cells: ptr::null(),
            kinds: ptr::null(),
            kind_count: 0,
            statics: ptr::null(),
            static_count: 0,
            base: ptr::null(),
        }
    }
}

impl carom_level_def {
    unsafe fn tiles(&self) -> Outcome<Option<TileGrid>> {
        let (cell_size, origin) = (self.cell_size.core(), self.origin.core());
        let has_grid = self.columns > 0 || self.rows > 0 || self.kind_count > 0 || !self.cells.is_null();
        if !self.text.is_null() {
            if has_grid {
                return refuse!(CAROM_BAD_ARGUMENT, "give a level `text`, or `columns`, `rows`, `cells` and `kinds`");
            }
            // SAFETY: the header asks for valid strings.
            let rows: Vec<_> = unsafe { text("text", self.text) }?.lines().collect();
            return Ok(Some(TileGrid::from_rows(&rows, cell_size, origin)?));
        }
        if !has_grid {
            return Ok(None);
        }
        if self.columns == 0 || self.rows == 0 {
            return refuse!(CAROM_OUT_OF_RANGE, "a tile grid needs at least one column and one row");
        }
        // SAFETY: the header asks for valid arrays and definitions.
        let kinds: Vec<_> = unsafe {
            Definition::read_all(self.kinds, self.kind_count)?.iter().map(|kind| kind.to_core()).collect::<Outcome<_>>()
        }?;
        let kinds = if kinds.is_empty() { TileKind::defaults() } else { kinds };
        let mut grid = TileGrid::new(self.columns, self.rows, cell_size, origin, kinds)?;
        if !self.cells.is_null() {
            // SAFETY: there is a byte for each cell, and the grid has shown that their number is within the limit.
            let cells = unsafe { array("cells", self.cells, self.columns as usize * self.rows as usize) }?;
            (0..)
                .zip(cells.chunks(self.columns as usize))
                .try_for_each(|(row, kinds)| grid.set_row([0, row], kinds))?;
        }
        Ok(Some(grid))
    }

    unsafe fn build(&self) -> Outcome<carom_level> {
        // SAFETY: the header asks for valid objects, arrays and definitions.
        unsafe {
            let base = self.base.as_ref();
            let mut builder = base.map_or_else(LevelBuilder::new, |base| base.core().to_builder());
            if let Some(tiles) = self.tiles()? {
                builder.tiles(tiles);
            }
            for def in Definition::read_all(self.statics, self.static_count)? {
                builder.add_static(def.to_core()?)?;
            }
            Ok(carom_level::new(builder.build(), base.map(carom_level::names)))
        }
    }
}

/// Builds a level. Nothing that `def` points to is kept.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_level_new(
    def: *const carom_level_def,
    level: Option<&mut MaybeUninit<*mut carom_level>>,
) -> carom_status {
    // SAFETY: the header asks for valid definitions.
    guard(|| give_box("level", level, || unsafe { Definition::read(def)?.build() }))
}

/// Fills in the defaults, given `sizeof *def`. C and C++ use `carom_default_level_def`, and the like for the rest.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_level_def_init(def: *mut carom_level_def, size: usize) -> carom_status {
    // SAFETY: the caller gives the size of its struct.
    unsafe { init(def, size) }
}

/// Fills in the defaults, given `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_kind_def_init(def: *mut carom_kind_def, size: usize) -> carom_status {
    // SAFETY: the caller gives the size of its struct.
    unsafe { init(def, size) }
}

/// Fills in the defaults, given `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_static_def_init(def: *mut carom_static_def, size: usize) -> carom_status {
    // SAFETY: the caller gives the size of its struct.
    unsafe { init(def, size) }
}
