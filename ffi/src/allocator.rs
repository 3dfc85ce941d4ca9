//! Lets the host supply the library's memory.

use std::ffi::c_void;
use std::hint::black_box;
use std::ptr;

use carom_ffi_allocator::{live_bytes, set_hooks};

use crate::boundary::{carom_status, guard, refuse};

/// The host's allocator. Any thread that calls Carom may call these, and so may the thread of an online world.
#[repr(C)]
pub struct carom_allocator {
    /// Gives `size` bytes aligned to `alignment`, a power of two. If it gives null, the process aborts.
    pub allocate: Option<unsafe extern "C" fn(size: usize, alignment: usize, user: *mut c_void) -> *mut c_void>,
    /// Takes back what `allocate` gave for this size and alignment.
    pub release: Option<unsafe extern "C" fn(memory: *mut c_void, size: usize, alignment: usize, user: *mut c_void)>,
    /// Passed to both.
    pub user: *mut c_void,
}

/// Takes all of the library's memory from `allocator` from now on, or with null from the system again.
///
/// Call it first, with no other thread in Carom: it fails while anything is allocated. The struct is not copied, so
/// it must outlive its use.
#[unsafe(no_mangle)]
pub extern "C" fn carom_set_allocator(allocator: Option<&'static carom_allocator>) -> carom_status {
    guard(|| {
        if allocator.is_some_and(|hooks| hooks.allocate.is_none() || hooks.release.is_none()) {
            return refuse!(CAROM_BAD_ARGUMENT, "an allocator needs both `allocate` and `release`");
        }
        if let live @ 1.. = carom_allocated_bytes() {
            return refuse!(CAROM_BAD_COMMAND, "set the allocator before anything else: {live} bytes are allocated");
        }
        if !is_installed() {
            return refuse!(
                CAROM_BAD_COMMAND,
                "other Rust code in this program supplies the allocator that Carom uses"
            );
        }
        // SAFETY: with both functions there it is laid out as `Hooks`, nothing is allocated, and the host does the rest.
        unsafe { set_hooks(allocator.map_or(ptr::null(), ptr::from_ref).cast()) };
        Ok(())
    })
}

fn is_installed() -> bool {
    let _probe = black_box(Box::new(0_u8));
    live_bytes() > 0
}

/// The bytes that the library holds now.
#[unsafe(no_mangle)]
pub extern "C" fn carom_allocated_bytes() -> usize {
    live_bytes()
}
