//! The rooms of a world, each as a level of its own.

use std::ffi::{CString, c_char};
use std::mem::MaybeUninit;

use carom_levels::Rooms;

use super::carom_level;
use super::load::carom_load_def;
use crate::boundary::{c_string, carom_status, free, give_box, guard, need, text};
use crate::records::{Twin, carom_rect, carom_vec2};

/// One LDtk level, or one map of a Tiled world.
#[repr(C)]
pub struct carom_room {
    /// The level's identifier, or the map's file name without its extension.
    pub name: *const c_char,
    /// The level's `iid`, or the map's path from the folder of its world.
    pub id: *const c_char,
    /// Its collision and markers, in its own coordinates. Do not free it.
    pub level: *const carom_level,
    /// The rooms at its depth that it touches, even at a corner, or overlaps: places in the array of rooms.
    pub neighbours: *const usize,
    pub neighbour_count: usize,
    /// Where the origin of `level` lies in the world.
    pub offset: carom_vec2,
    /// The rectangle that it has in the world.
    pub bounds: carom_rect,
    /// LDtk's depth. Rooms at different depths may lie on top of each other.
    pub depth: i32,
}

/// What is in a world of rooms. The library owns it, and later releases may add fields at the end.
#[repr(C)]
pub struct carom_rooms_info {
    /// In the order of their file.
    pub rooms: *const carom_room,
    pub room_count: usize,
    /// What loading repaired, skipped or guessed, in the world's files and in each room.
    pub warnings: *const *const c_char,
    pub warning_count: usize,
}

/// The rooms of an LDtk or Tiled world. They never change, so any threads may share them.
pub struct carom_rooms {
    info: carom_rooms_info,
    /// All that `info` points to.
    _owned: (Rooms, Vec<carom_level>, Vec<CString>),
    _arrays: (Vec<carom_room>, Vec<*const c_char>),
}

impl carom_rooms {
    fn new(rooms: Rooms) -> Self {
        let levels: Vec<_> = rooms.all().iter().map(|room| carom_level::new(room.map().clone(), None)).collect();
        let mut strings = Vec::new();
        let mut keep = |text: &str| strings.push_mut(c_string(text)).as_ptr();
        let records = rooms.all().iter().zip(&levels).map(|(room, level)| carom_room {
            name: keep(room.name()),
            id: keep(room.id()),
            level,
            neighbours: room.neighbours().as_ptr(),
            neighbour_count: room.neighbours().len(),
            offset: Twin::of(room.offset()),
            bounds: Twin::of(room.bounds()),
            depth: room.depth(),
        });
        let records: Vec<_> = records.collect();
        let warnings: Vec<_> = rooms.warnings().iter().map(|line| keep(line)).collect();
        let info = carom_rooms_info {
            rooms: records.as_ptr(),
            room_count: records.len(),
            warnings: warnings.as_ptr(),
            warning_count: warnings.len(),
        };
        Self { info, _owned: (rooms, levels, strings), _arrays: (records, warnings) }
    }
}

/// Loads each room of a world as a level of its own, from one reading of its files. Any other map is one room.
///
/// `path` and `def` are as for `carom_level_load`. `FILE#World` picks a world of an LDtk project.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_rooms_load(
    path: *const c_char,
    def: *const carom_load_def,
    rooms: Option<&mut MaybeUninit<*mut carom_rooms>>,
) -> carom_status {
    // SAFETY: the header asks for valid strings and definitions.
    let load =
        || unsafe { Ok(carom_rooms::new(carom_load_def::read_or_default(def)?.load_rooms(text("path", path)?)?)) };
    guard(|| give_box("rooms", rooms, load))
}

/// Lists the rooms. The list and its levels last as long as `rooms`.
#[unsafe(no_mangle)]
pub extern "C" fn carom_rooms_get_info(
    rooms: Option<&carom_rooms>,
    info: Option<&mut MaybeUninit<*const carom_rooms_info>>,
) -> carom_status {
    guard(|| {
        need("info", info)?.write(&need("rooms", rooms)?.info);
        Ok(())
    })
}

/// Frees the rooms and their levels. Worlds that were made on those keep what they need.
#[unsafe(no_mangle)]
pub extern "C" fn carom_rooms_free(rooms: Option<Box<carom_rooms>>) {
    free(rooms);
}
