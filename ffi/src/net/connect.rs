//! Joining a room.

use std::ffi::c_char;
use std::mem::{MaybeUninit, offset_of};
use std::ptr;
use std::time::Duration;

use carom_client::{Join, Options, Role, SimulatedLink, Trust};

use super::link::Link;
use super::live::Live;
use super::private::Private;
use crate::boundary::{Choices, Definition, Outcome, carom_status, catch, give_box, init, optional_text, refuse, text};
use crate::world::{carom_world, carom_world_def};

/// What a client may do in its room.
#[repr(u32)]
pub enum carom_role {
    /// Adds and moves bodies of its own within the room's rules, and sees what is near them.
    CAROM_ROLE_PLAYER = 0,
    /// May do anything.
    CAROM_ROLE_BACKEND = 1,
    /// Only looks.
    CAROM_ROLE_SPECTATOR = 2,
}

const ROLES: Choices<Role> = Choices(
    "carom_role",
    &[
        (carom_role::CAROM_ROLE_PLAYER as u32, Role::Player),
        (carom_role::CAROM_ROLE_BACKEND as u32, Role::Backend),
        (carom_role::CAROM_ROLE_SPECTATOR as u32, Role::Spectator),
    ],
);

/// Which room to join, and as whom. Start from `carom_default_connect_def()`.
#[repr(C)]
pub struct carom_connect_def {
    pub size: u32,
    /// A `carom_role`.
    pub role: u32,
    /// The server, as "host:port".
    pub address: *const c_char,
    /// The hash of the server's certificate in hex, or several with commas between.
    pub cert_sha256: *const c_char,
    /// Or else the certificate authorities to trust, as PEM text. With neither, those of the system are trusted.
    pub ca_pem: *const c_char,
    /// The default is "main".
    pub room: *const c_char,
    /// A name for people, or null.
    pub name: *const c_char,
    /// A token, if the server wants one.
    pub token: *const c_char,
    /// If this is not null, `room` and `role` are not used: the server makes this world in a private room. Every call
    /// then waits for the server, and gives the very bytes that it would offline. It suits tests and tools.
    pub private_world: *const carom_world_def,
    /// How long one attempt at connecting may take. The default is 8,000.
    pub timeout_ms: u32,
    /// How long to keep trying after a connection is lost. The default is 30,000.
    pub reconnect_ms: u32,
    /// How far in the past others are shown, before an allowance for jitter.
    pub delay_ms: u32,
    /// Zero.
    pub reserved: u32,
    /// For trying a game out: lag to add to the round trip, up to 5,000.
    pub simulated_round_trip_ms: u32,
    /// The most that each packet is then early or late.
    pub simulated_jitter_ms: u32,
    /// The share of packets to lose each way, from 0 to 1.
    pub simulated_loss: f64,
    /// `CAROM_WORLD_` flags, beside any that `private_world` has. The default is none.
    pub flags: u32,
    /// Zero.
    pub also_reserved: u32,
}

// SAFETY: it starts with its size, and holds only numbers and raw pointers.
unsafe impl Definition for carom_connect_def {
    const NAME: &str = "carom_connect_def";
    const EARLIER_SIZES: &[usize] = &[offset_of!(Self, simulated_round_trip_ms)];
}

impl Default for carom_connect_def {
    fn default() -> Self {
        Self {
            size: 0,
            role: carom_role::CAROM_ROLE_PLAYER as u32,
            address: ptr::null(),
            cert_sha256: ptr::null(),
            ca_pem: ptr::null(),
            room: c"main".as_ptr(),
            name: ptr::null(),
            token: ptr::null(),
            private_world: ptr::null(),
            timeout_ms: 8000,
            reconnect_ms: 30_000,
            delay_ms: Join::player("").delay.as_millis() as u32,
            reserved: 0,
            simulated_round_trip_ms: 0,
            simulated_jitter_ms: 0,
            simulated_loss: 0.0,
            flags: 0,
            also_reserved: 0,
        }
    }
}

impl carom_connect_def {
    unsafe fn trust(&self) -> Outcome<Trust> {
        // SAFETY: the header asks for valid strings.
        let given = unsafe { (optional_text("cert_sha256", self.cert_sha256)?, optional_text("ca_pem", self.ca_pem)?) };
        let trust = match given {
            (Some(hashes), None) => Trust::pinned(hashes),
            (None, Some(pem)) => Trust::authorities(pem.as_bytes()),
            (None, None) => Trust::system(),
            (Some(_), Some(_)) => return refuse!(CAROM_BAD_ARGUMENT, "give `cert_sha256` or `ca_pem`, not both"),
        };
        match trust {
            Ok(trust) => Ok(trust),
            Err(fault) => refuse!(CAROM_BAD_ARGUMENT, "{}", fault.message),
        }
    }

    unsafe fn options(&self) -> Outcome<Options> {
        let milliseconds = |count: u32| Duration::from_millis(count.into());
        // SAFETY: the header asks for valid strings.
        unsafe {
            let mut join = match ROLES.meaning(self.role)? {
                _ if !self.private_world.is_null() => Join::private(),
                Role::Player => Join::player(text("room", self.room)?),
                Role::Backend => Join::backend(text("room", self.room)?),
                _ => Join::spectator(text("room", self.room)?),
            };
            join.name = optional_text("name", self.name)?.unwrap_or_default().into();
            join.token = optional_text("token", self.token)?.map(Into::into);
            join.delay = milliseconds(self.delay_ms);
            let mut options = Options::new(text("address", self.address)?, self.trust()?, join);
            options.connect_timeout = milliseconds(self.timeout_ms);
            options.reconnect_for = milliseconds(self.reconnect_ms);
            let (round_trip, jitter) = (self.simulated_round_trip_ms, self.simulated_jitter_ms);
            options.simulated_link =
                SimulatedLink::new(milliseconds(round_trip), milliseconds(jitter), self.simulated_loss as f32);
            Ok(options)
        }
    }

    unsafe fn connect(&self) -> Outcome<carom_world> {
        let mut flags = self.flags;
        if !self.private_world.is_null() {
            // SAFETY: the header asks for valid definitions.
            flags |= unsafe { carom_world_def::read(self.private_world) }?.flags;
        }
        // SAFETY: the caller vouches for the definition.
        carom_world::with_flags(flags, || unsafe { self.join() })
    }

    unsafe fn join(&self) -> Outcome<carom_world> {
        // SAFETY: the header asks for valid strings.
        let options = unsafe { self.options() }?;
        if self.private_world.is_null() {
            let role = options.join.role;
            // A program built with the header of API 1 awaits a notice, and may take an error as fatal.
            let refuses_at_once = self.size as usize > Self::EARLIER_SIZES[0];
            let live = Live::new(Link::open(options)?, role, refuses_at_once)?;
            let level = live.level();
            return Ok(carom_world::new(live, level));
        }
        // SAFETY: and for valid definitions.
        let (level, settings) = unsafe { carom_world_def::from_c(self.private_world) }?;
        carom_world::new(Private::new(Link::open(options)?, level.core(), settings)?, level).with_lifts()
    }
}

/// Joins a room on a server, and gives it as a world for the same functions as one from `carom_world_new`. It waits
/// until the level and the bodies in sight have arrived, so a game may want to call it on its loading thread.
///
/// In a live room, moves, steps, queries and commands never wait, and the world reconnects by itself. A command shows
/// once the server has run it; if the server refuses it, a later step has a `CAROM_NOTICE_REFUSED`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_world_connect(
    def: *const carom_connect_def,
    world: Option<&mut MaybeUninit<*mut carom_world>>,
) -> carom_status {
    // SAFETY: the header asks for valid definitions.
    catch(|| give_box("world", world, || unsafe { Definition::read(def)?.connect() }))
}

/// Fills in the defaults, given `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn carom_connect_def_init(def: *mut carom_connect_def, size: usize) -> carom_status {
    // SAFETY: the caller gives the size of its struct.
    unsafe { init(def, size) }
}
