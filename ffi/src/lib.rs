//! Carom's C library. Its reference is `include/carom.h`, which cbindgen writes from the comments in this crate.
//!
//! Rust games use `carom-core` instead. This crate is an rlib too only so that a program with other Rust libraries
//! can put them all in one archive:
//!
//! ```toml
//! carom-ffi = { version = "0.1", default-features = false }
//! ```
//!
//! with `extern crate carom;` in its source. Without the default features it keeps its own global allocator.
//!
//! Types have their C names. A pointer to one value arrives as an `Option` of a reference, so a function is `unsafe`
//! only if it takes an array, a string or a definition. The top of the header says what callers promise of those.
#![expect(non_camel_case_types)]

// The header lists functions in the order of these modules, so the blank lines keep rustfmt from sorting them.
mod boundary;

mod version;

mod allocator;

mod records;

mod shape;

mod buffer;

mod level;

mod world;

mod pair;

#[cfg(feature = "net")]
mod net;

pub use carom_ffi_allocator::Allocator;
