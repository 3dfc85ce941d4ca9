//! Making a world, and its settings.

use std::ffi::{c_char, c_void};
use std::mem::{MaybeUninit, offset_of};
use std::ptr;

use carom_core::{Level, Report, Settings, SimdLevel, World};

use super::{carom_world, change, read};
use crate::boundary::{
    DefaultMode, Definition, Outcome, carom_status, catch, check_flags, flags_of, free, give_box, init, refuse, text,
};
use crate::level::carom_level;
use crate::records::{Plain, Twin, carom_vec2};

/// Reports the `stayed` array. What is not reported costs nothing, and changes nothing in the world.
pub const CAROM_REPORT_STAYS: u32 = 1;
/// Reports the `moved` array.
pub const CAROM_REPORT_MOVED: u32 = 2;
/// Reports the normal and depth of contacts.
pub const CAROM_REPORT_NORMALS: u32 = 4;
/// Reports the `hits` array.
pub const CAROM_REPORT_HITS: u32 = 8;
/// Reports everything.
pub const CAROM_REPORT_ALL: u32 = 15;

/// Lets a world be made and used in any floating-point mode, such as flush-to-zero: each call on it sets the default
/// mode, and puts yours back before it returns. Callbacks run in the default mode. For x86-64 and ARM64.
pub const CAROM_WORLD_SET_FLOAT_MODE: u32 = 1;

/// What is fixed when a world is made. Start from `carom_default_world_def()`.
#[repr(C)]
pub struct carom_world_def {
    pub size: u32,
    /// `CAROM_REPORT_` flags. The default is all.
    pub report: u32,
    /// The level, or null for empty space.
    pub level: *const carom_level,
    /// The direction away from the ground. The default is (0, -1).
    pub up: carom_vec2,
    /// The acceleration of balls, in units a second squared. The default is none.
    pub gravity: carom_vec2,
    /// Steps a second, which only balls need. The default is 60.
    pub rate: f32,
    /// How many parts a ball's step has. The default is 4.
    pub substeps: u32,
    /// How many ticks back a query may look. The default is 0: history is off.
    pub history: u32,
    /// The length of a pixel in your units, which scales every tolerance. The default is 1; in metres, try 1/64.
    pub unit: f32,
    /// The most bodies. The default is the limit, 4,194,304.
    pub max_bodies: u32,
    /// The most contacts, beyond which new enters wait. The default is the limit, 16,777,216.
    pub max_contacts: u32,
    /// `CAROM_WORLD_` flags. The default is none.
    pub flags: u32,
    /// Zero.
    pub reserved: u32,
}

// SAFETY: it starts with its size, and holds only numbers and a raw pointer.
unsafe impl Definition for carom_world_def {
    const NAME: &str = "carom_world_def";
    const EARLIER_SIZES: &[usize] = &[offset_of!(Self, flags)];
}

impl Default for carom_world_def {
    fn default() -> Self {
        Self::of(&Settings::default(), ptr::null(), 0)
    }
}

impl carom_world_def {
    fn of(settings: &Settings, level: *const carom_level, flags: u32) -> Self {
        let Settings { up, gravity, rate, substeps, history, unit, max_bodies, max_contacts, report, .. } = *settings;
        let report = flags_of(&[
            (CAROM_REPORT_STAYS, report.stays),
            (CAROM_REPORT_MOVED, report.moved),
            (CAROM_REPORT_NORMALS, report.normals),
            (CAROM_REPORT_HITS, report.hits),
        ]);
        let (up, gravity) = (Twin::of(up), Twin::of(gravity));
        Self {
            size: 0,
            report,
            level,
            up,
            gravity,
            rate,
            substeps,
            history,
            unit,
            max_bodies,
            max_contacts,
            flags,
            reserved: 0,
        }
    }

    /// Reads a definition from C, as a level and settings.
    ///
    /// # Safety
    /// `def` and its level are null or valid.
    pub unsafe fn from_c(def: *const Self) -> Outcome<(carom_level, Settings)> {
        // SAFETY: the caller vouches for it.
        let def = unsafe { Self::read(def) }?;
        // SAFETY: and for its level.
        let level = unsafe { def.level.as_ref() }.cloned().unwrap_or_else(|| carom_level::new(Level::default(), None));
        let settings = Settings::default()
            .up(def.up.core())
            .gravity(def.gravity.core())
            .rate(def.rate)
            .substeps(def.substeps)
            .history(def.history)
            .unit(def.unit)
            .max_bodies(def.max_bodies)
            .max_contacts(def.max_contacts)
            .report(report_of(def.report)?);
        Ok((level, settings))
    }
}

impl carom_world {
    /// Makes a world with `CAROM_WORLD_` flags, which apply to the making too.
    pub fn with_flags(flags: u32, make: impl FnOnce() -> Outcome<Self>) -> Outcome<Self> {
        check_flags("a world", flags, CAROM_WORLD_SET_FLOAT_MODE)?;
        let sets_float_mode = flags & CAROM_WORLD_SET_FLOAT_MODE != 0;
        let _mode = DefaultMode::enter(sets_float_mode)?;
        let mut world = make()?;
        world.sets_float_mode = sets_float_mode;
        Ok(world)
    }
}

fn report_of(flags: u32) -> Outcome<Report> {
    check_flags("a report", flags, CAROM_REPORT_ALL)?;
    Ok(Report::MINIMAL
        .stays(flags & CAROM_REPORT_STAYS != 0)
        .moved(flags & CAROM_REPORT_MOVED != 0)
        .normals(flags & CAROM_REPORT_NORMALS != 0)
        .hits(flags & CAROM_REPORT_HITS != 0))
}

/// Makes a world in this process, with no bodies but the lifts of its level's map.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_new(
    def: *const carom_world_def,
    world: Option<&mut MaybeUninit<*mut carom_world>>,
) -> carom_status {
    let make = || {
        // SAFETY: the header asks for valid definitions.
        let (level, settings) = unsafe { carom_world_def::from_c(def) }?;
        carom_world::new(World::new(level.core().clone(), settings)?, level).with_lifts()
    };
    // SAFETY: as above.
    catch(|| give_box("world", world, || carom_world::with_flags(unsafe { carom_world_def::read(def) }?.flags, make)))
}

/// Frees a world. An online one leaves its room.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_free(world: Option<Box<carom_world>>) {
    free(world);
}

/// Fills in the defaults, given `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_def_init(def: *mut carom_world_def, size: usize) -> carom_status {
    // SAFETY: the caller gives the size of its struct.
    unsafe { init(def, size) }
}

/// Overwrites an initialised `def` with the world's settings. Its `level` belongs to the world, and online is the
/// server's.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_get_def(world: Option<&carom_world>, def: *mut carom_world_def) -> carom_status {
    read(world, |world| {
        let flags = flags_of(&[(CAROM_WORLD_SET_FLOAT_MODE, world.sets_float_mode)]);
        // SAFETY: the header asks for valid definitions.
        unsafe { carom_world_def::of(&world.engine.settings(), &world.level, flags).write(def) }
    })
}

/// Offline: chooses what the steps from now on report, by `CAROM_REPORT_` flags.
#[unsafe(no_mangle)]
pub extern "C" fn carom_world_set_report(world: Option<&mut carom_world>, report: u32) -> carom_status {
    change(world, |world| {
        world.engine.local()?.set_report(report_of(report)?);
        Ok(())
    })
}

/// Offline: gives the steps a clock to time their phases with, or with null takes it away. It counts nanoseconds from
/// any start, and is called on the thread that steps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_set_clock(
    world: Option<&mut carom_world>,
    clock: Option<unsafe extern "C" fn(user: *mut c_void) -> u64>,
    user: *mut c_void,
) -> carom_status {
    let user = user.expose_provenance();
    // SAFETY: the host gave this function with this pointer, for as long as the world steps.
    let now = move || clock.map_or(0, |clock| unsafe { clock(ptr::with_exposed_provenance_mut(user)) });
    change(world, |world| {
        world.engine.local()?.set_clock(now);
        Ok(())
    })
}

/// Offline: chooses SIMD instructions by name, such as "scalar" or "avx2". The default is the best that the CPU has,
/// and results are the same with any.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_set_simd(world: Option<&mut carom_world>, name: *const c_char) -> carom_status {
    change(world, |world| {
        // SAFETY: the header asks for valid strings.
        let name = unsafe { text("name", name) }?;
        let Some(level) = SimdLevel::available().find(|level| level.name() == name) else {
            let names: Vec<_> = SimdLevel::available().map(|level| level.name()).collect();
            return refuse!(CAROM_BAD_ARGUMENT, "this CPU has no {name:?}; choose from {}", names.join(", "));
        };
        world.engine.local()?.set_simd(level);
        Ok(())
    })
}
