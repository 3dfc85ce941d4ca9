//! Reading a level back: its grid, statics, markers and warnings.

use std::ffi::{CString, c_char};
use std::iter;
use std::mem::MaybeUninit;

use carom_core::{Error, TileGrid, Vec2};
use carom_levels::Map;

use super::build::{carom_kind_def, carom_static_def};
use super::{Named, Names, carom_level};
use crate::boundary::{Definition, c_string, carom_status, guard, need};
use crate::records::{Twin, carom_rect, carom_vec2};

/// A custom property, as text. The members of a nested value are named "outer.inner".
#[repr(C)]
pub struct carom_property {
    pub name: *const c_char,
    pub value: *const c_char,
}

/// What a map says about a static or a marker. No string is null, though any may be empty.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct carom_label {
    pub name: *const c_char,
    /// The class of the object or tile.
    pub type_name: *const c_char,
    /// For a static, the kind that the rules gave it: "solid", "one_way", or a name of the game's.
    pub kind: *const c_char,
    /// The map's layer that it was on.
    pub layer: *const c_char,
    pub properties: *const carom_property,
    pub property_count: u32,
    /// The id of its Tiled object, a number made from the `iid` of its LDtk entity, or zero.
    pub id: u32,
}

/// A named place, such as a spawn point: a point object in Tiled, or an entity in LDtk.
#[repr(C)]
pub struct carom_marker {
    pub label: carom_label,
    pub at: carom_vec2,
    /// The rectangle of an entity.
    pub bounds: carom_rect,
}

/// What is in a level. The library owns it, and later releases may add fields at the end.
#[repr(C)]
pub struct carom_level_info {
    /// The rectangle around the tiles and statics.
    pub bounds: carom_rect,
    /// The tile grid, or zeros.
    pub columns: u32,
    pub rows: u32,
    pub cell_size: carom_vec2,
    pub origin: carom_vec2,
    /// The number of tile kinds, the empty one included.
    pub kind_count: u32,
    pub static_count: u32,
    /// The label of each static, by id.
    pub labels: *const carom_label,
    pub markers: *const carom_marker,
    pub marker_count: usize,
    /// What loading repaired, skipped or guessed. Show these to the map's author.
    pub warnings: *const *const c_char,
    pub warning_count: usize,
    /// A hash of the tiles and statics.
    pub hash: u64,
}

/// A `carom_level_info`, and all that it points to.
pub struct Listing {
    info: carom_level_info,
    names: Names,
    kind_names: Vec<CString>,
    _strings: Strings,
    _arrays: (Vec<carom_label>, Vec<carom_marker>, Vec<*const c_char>),
}

// SAFETY: its pointers lead only to memory that it owns and never changes.
unsafe impl Send for Listing {}
// SAFETY: as above.
unsafe impl Sync for Listing {}

#[derive(Default)]
struct Strings {
    strings: Vec<CString>,
    properties: Vec<Vec<carom_property>>,
}

impl Strings {
    fn keep(&mut self, text: &str) -> *const c_char {
        self.strings.push_mut(c_string(text)).as_ptr()
    }

    fn label(&mut self, named: &Named) -> carom_label {
        let [name, type_name, kind, layer] =
            [&named.name, &named.class, &named.kind, &named.layer].map(|text| self.keep(text));
        let property =
            |(name, value): &(String, String)| carom_property { name: self.keep(name), value: self.keep(value) };
        let properties = named.properties.iter().map(property).collect();
        let (properties, property_count) =
            (self.properties.push_mut(properties).as_ptr(), named.properties.len() as u32);
        carom_label { name, type_name, kind, layer, properties, property_count, id: named.id }
    }
}

impl Listing {
    pub fn new(map: &Map, names: Names) -> Self {
        let (level, tiles, mut strings) = (map.level(), map.level().tiles(), Strings::default());
        let unnamed = iter::repeat(strings.label(&Named::default()));
        let named = names.statics.iter().flat_map(|(named, count)| iter::repeat_n(strings.label(named), *count));
        let labels: Vec<_> = named.chain(unnamed).take(level.statics().len()).collect();
        let marker = |&(ref named, at, bounds)| carom_marker {
            label: strings.label(named),
            at: Twin::of(at),
            bounds: Twin::of(bounds),
        };
        let markers: Vec<_> = names.markers.iter().map(marker).collect();
        let warnings: Vec<_> = map.report().warnings().iter().map(|line| strings.keep(line)).collect();
        let kind_names: Vec<_> =
            tiles.iter().flat_map(|tiles| tiles.kinds()).map(|kind| c_string(&kind.name)).collect();
        let info = carom_level_info {
            bounds: Twin::of(level.bounds().unwrap_or_default()),
            columns: tiles.map_or(0, TileGrid::columns),
            rows: tiles.map_or(0, TileGrid::rows),
            cell_size: Twin::of(tiles.map_or(Vec2::ZERO, TileGrid::cell_size)),
            origin: Twin::of(tiles.map_or(Vec2::ZERO, TileGrid::origin)),
            kind_count: kind_names.len() as u32,
            static_count: labels.len() as u32,
            labels: labels.as_ptr(),
            markers: markers.as_ptr(),
            marker_count: markers.len(),
            warnings: warnings.as_ptr(),
            warning_count: warnings.len(),
            hash: level.hash(),
        };
        Self { info, names, kind_names, _strings: strings, _arrays: (labels, markers, warnings) }
    }

    pub fn markers(&self) -> impl Iterator<Item = (&Named, Vec2)> {
        self.names.markers.iter().map(|(named, at, _)| (named, *at))
    }
}

/// Describes a level. The description lasts as long as the level.
#[unsafe(no_mangle)]
pub extern "C" fn carom_level_get_info(
    level: Option<&carom_level>,
    info: Option<&mut MaybeUninit<*const carom_level_info>>,
) -> carom_status {
    guard(|| {
        need("info", info)?.write(&need("level", level)?.listing().info);
        Ok(())
    })
}

/// Overwrites an initialised `def` with a kind of tile. It points into the level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_level_get_kind(
    level: Option<&carom_level>,
    kind: u8,
    def: *mut carom_kind_def,
) -> carom_status {
    guard(|| {
        let (level, index) = (need("level", level)?, usize::from(kind));
        let found = level.core().tiles().and_then(|tiles| tiles.kinds().get(index)).ok_or(Error::NoSuchKind(kind))?;
        // SAFETY: the header asks for valid definitions.
        unsafe { carom_kind_def::lend(found, &level.listing().kind_names[index]).write(def) }
    })
}

/// Overwrites an initialised `def` with a static. It points into the level.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_level_get_static(
    level: Option<&carom_level>,
    id: u32,
    def: *mut carom_static_def,
) -> carom_status {
    guard(|| {
        let found = need("level", level)?.core().statics().get(id as usize).ok_or(Error::NoSuchStatic(id))?;
        // SAFETY: the header asks for valid definitions.
        unsafe { carom_static_def::lend(found).write(def) }
    })
}
