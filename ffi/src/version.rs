//! Whether a program and the library that it found belong together.

use std::ffi::c_char;

use crate::boundary::{carom_status, guard, refuse};

/// Rises when the header gains something. Nothing is ever changed or taken away.
pub const CAROM_API_VERSION: u32 = 2;

/// Call this once with `CAROM_API_VERSION`. It fails if the library is older than the header, or if this thread's
/// floating-point mode is not the default.
#[unsafe(no_mangle)]
pub extern "C" fn carom_verify(api_version: u32) -> carom_status {
    guard(|| match api_version {
        1..=CAROM_API_VERSION => Ok(()),
        _ => refuse!(CAROM_WRONG_VERSION, "the program needs API {api_version}; the library has {CAROM_API_VERSION}"),
    })
}

/// The library's release, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn carom_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// Libraries and servers with the same simulation version give the same bits for the same commands.
#[unsafe(no_mangle)]
pub extern "C" fn carom_simulation_version() -> u32 {
    carom_core::SIMULATION_VERSION
}
