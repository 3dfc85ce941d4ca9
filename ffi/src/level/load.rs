//! Levels loaded from maps.

use std::borrow::Cow;
use std::ffi::{c_char, c_void};
use std::io;
use std::mem::{MaybeUninit, offset_of};
use std::path::{MAIN_SEPARATOR, Path};

use carom_levels::{Files, Loader, Map, Rooms, Rules};

use super::carom_level;
use crate::boundary::{
    Definition, Outcome, array, c_string, carom_status, give_box, guard, init, optional_text, refuse, text,
};
use crate::buffer::carom_bytes;

/// How to load a map. Start from `carom_default_load_def()`.
#[derive(Default)]
#[repr(C)]
pub struct carom_load_def {
    pub size: u32,
    /// Zero.
    pub reserved: u32,
    /// The map itself, if it is in memory. Then no file is opened, and the path only names it.
    pub bytes: carom_bytes,
    /// The text of a rules file, which says what collides. Null means the default rules.
    pub rules: *const c_char,
    /// Supplies files in place of the disk, from a game's archive for instance. It gives false if there is no such
    /// file. The contents need last only until it is called again or the load ends. Folders are parted by `/`, on
    /// Windows too.
    pub read: Option<unsafe extern "C" fn(path: *const c_char, contents: *mut carom_bytes, user: *mut c_void) -> bool>,
    /// Passed to `read`.
    pub user: *mut c_void,
    /// Lowers the limit on a level's unpacked size, for maps from strangers. Zero leaves it at 512 MiB.
    pub max_bytes: u64,
    /// The length of a pixel in the level's units, which is the `unit` for its worlds. Zero leaves it to the rules.
    pub scale: f32,
    /// 1 negates y, for worlds whose `up` is (0, 1). Zero leaves it to the rules.
    pub y_up: u32,
}

// SAFETY: it starts with its size, and holds only numbers and pointers that may be null.
unsafe impl Definition for carom_load_def {
    const NAME: &str = "carom_load_def";
    const EARLIER_SIZES: &[usize] = &[offset_of!(Self, scale)];
}

/// The host's `read` callback. One is made only from a definition that the host passed in.
struct HostFiles<'a>(&'a carom_load_def);

impl Files for HostFiles<'_> {
    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        // A game's archive names its files alike on every system.
        let path = c_string(&path.to_string_lossy().replace(MAIN_SEPARATOR, "/"));
        let mut contents = carom_bytes::default();
        // SAFETY: the callback is as its comment says, and the contents are copied before it is called again.
        let contents = unsafe {
            let is_found = self.0.read.is_some_and(|read| read(path.as_ptr(), &raw mut contents, self.0.user));
            array("contents", contents.data, contents.size).ok().filter(|_| is_found)
        };
        contents
            .map(Vec::from)
            .ok_or_else(|| io::Error::new(io::ErrorKind::NotFound, "the `read` callback gave no file"))
    }
}

impl carom_load_def {
    pub(super) unsafe fn read_or_default(def: *const Self) -> Outcome<Self> {
        // SAFETY: the header asks for valid definitions.
        if def.is_null() { Ok(Self::default()) } else { unsafe { Definition::read(def) } }
    }

    /// The loader, and the map's bytes unless it is on the disk.
    unsafe fn prepare(&self, path: &str) -> Outcome<(Loader, Option<Cow<'_, [u8]>>)> {
        // Every load that needs the readers starts here, so with this the linker drops them. It is not a cargo feature,
        // since programs that turn the default features off count on the readers.
        if cfg!(carom_no_maps) {
            return refuse!(
                CAROM_UNREADABLE,
                "{path}: this library was built with CAROM_MAPS=OFF: bake the map with `carom level bake`, and give \
                 it to carom_level_load_baked"
            );
        }
        // SAFETY: the header asks for valid strings and arrays.
        let (rules, bytes) =
            unsafe { (optional_text("rules", self.rules)?, array("bytes", self.bytes.data, self.bytes.size)?) };
        let rules = rules.map(|rules| Rules::from_bytes("rules", rules.as_bytes())).transpose()?;
        let loader = Loader::new().rules(rules).max_bytes(if self.max_bytes == 0 { u64::MAX } else { self.max_bytes });
        let loader = loader.scale((self.scale != 0.0).then_some(self.scale)).y_up((self.y_up != 0).then_some(true));
        let bytes = match (self.bytes.data.is_null(), self.read.is_none()) {
            (true, true) => None,
            (true, false) => Some(self.read_map(path)?.into()),
            (false, _) => Some(bytes.into()),
        };
        Ok((loader, bytes))
    }

    unsafe fn load(&self, path: &str) -> Outcome<Map> {
        // SAFETY: the caller vouches for the definition.
        Ok(match unsafe { self.prepare(path) }? {
            (loader, None) => loader.load_path(path),
            (loader, Some(bytes)) if self.read.is_none() => loader.load_bytes(path, &bytes),
            (loader, Some(bytes)) => loader.load_with(path, &bytes, &mut HostFiles(self)),
        }?)
    }

    pub(super) unsafe fn load_rooms(&self, path: &str) -> Outcome<Rooms> {
        // SAFETY: the caller vouches for the definition.
        Ok(match unsafe { self.prepare(path) }? {
            (loader, None) => loader.load_rooms(path),
            (loader, Some(bytes)) if self.read.is_none() => loader.load_rooms_with(path, &bytes, None),
            (loader, Some(bytes)) => loader.load_rooms_with(path, &bytes, Some(&mut HostFiles(self))),
        }?)
    }

    /// Asks the host for the map itself, whose path may end in the name of one of its levels.
    fn read_map(&self, path: &str) -> Outcome<Vec<u8>> {
        let mut files = [path].into_iter().chain(path.rmatch_indices('#').map(|(at, _)| &path[..at]));
        let found = files.find_map(|file| HostFiles(self).read(Path::new(file)).ok());
        found.map_or_else(|| refuse!(CAROM_UNREADABLE, "{path}: the `read` callback gave no file"), Ok)
    }
}

/// Loads a Tiled, LDtk or baked map, and the files that it refers to. `def` may be null.
///
/// `FILE#Name` picks one level of an LDtk project or one map of a Tiled world. "builtin:caverns",
/// "builtin:lifts" and "builtin:pinball" come with the library.
///
/// It always fails in a library that was built with CAROM_MAPS=OFF.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_level_load(
    path: *const c_char,
    def: *const carom_load_def,
    level: Option<&mut MaybeUninit<*mut carom_level>>,
) -> carom_status {
    // SAFETY: the header asks for valid strings and definitions.
    let load =
        || unsafe { Ok(carom_level::new(carom_load_def::read_or_default(def)?.load(text("path", path)?)?, None)) };
    guard(|| give_box("level", level, load))
}

/// Loads what `carom_level_bake` gave. A statically linked program that loads no other way leaves out the map readers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_level_load_baked(
    baked: carom_bytes,
    level: Option<&mut MaybeUninit<*mut carom_level>>,
) -> carom_status {
    // SAFETY: the header asks for valid arrays.
    let load = || Ok(carom_level::new(Map::from_baked(unsafe { array("baked", baked.data, baked.size) }?)?, None));
    guard(|| give_box("level", level, load))
}

/// Fills in the defaults, given `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_load_def_init(def: *mut carom_load_def, size: usize) -> carom_status {
    // SAFETY: the caller gives the size of its struct.
    unsafe { init(def, size) }
}
