//! Scenes from the core's tests, for machines that have no test harness.
#![no_std]

#[cfg(not(target_os = "none"))]
extern crate std;

#[path = "../../../core/tests/core/bits.rs"]
pub mod bits;
#[cfg(target_os = "none")]
pub mod board;
#[path = "../../../core/tests/core/determinism.rs"]
pub mod determinism;
#[path = "../../../core/tests/core/random.rs"]
pub mod random;
#[allow(dead_code, reason = "the file's test is not built here")]
#[path = "../../../core/tests/core/table.rs"]
pub mod table;
