//! Lets the host supply the library's memory, and counts it.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ffi::c_void;
use std::hint::black_box;
use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicUsize};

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

static HOOKS: AtomicPtr<carom_allocator> = AtomicPtr::new(ptr::null_mut());
static LIVE_BYTES: AtomicUsize = AtomicUsize::new(0);

/// The allocator behind `carom_set_allocator` and `carom_allocated_bytes`.
///
/// The feature `global-allocator` installs it. Without that, a Rust program may install it itself, or not at all.
#[derive(Debug)]
pub struct Allocator;

#[cfg(feature = "global-allocator")]
#[global_allocator]
static GLOBAL: Allocator = Allocator;

fn hooks() -> Option<&'static carom_allocator> {
    // SAFETY: the host keeps its hooks for as long as they are set.
    unsafe { HOOKS.load(Acquire).as_ref() }
}

fn counted(memory: *mut u8, size: usize) -> *mut u8 {
    if !memory.is_null() {
        LIVE_BYTES.fetch_add(size, Relaxed);
    }
    memory
}

// SAFETY: the hooks change only while nothing is allocated, so memory goes back to whichever allocator gave it.
unsafe impl GlobalAlloc for Allocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the layout is the caller's, and the hook is as its comment says.
        let memory = unsafe {
            match hooks() {
                Some(&carom_allocator { allocate: Some(allocate), user, .. }) => {
                    allocate(layout.size(), layout.align(), user).cast()
                }
                _ => System.alloc(layout),
            }
        };
        counted(memory, layout.size())
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the memory came from `alloc`, with this layout and these hooks.
        unsafe {
            match hooks() {
                Some(&carom_allocator { release: Some(release), user, .. }) => {
                    release(memory.cast(), layout.size(), layout.align(), user);
                }
                _ => System.dealloc(memory, layout),
            }
        }
        LIVE_BYTES.fetch_sub(layout.size(), Relaxed);
    }

    unsafe fn realloc(&self, old: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        if hooks().is_none() {
            // SAFETY: the memory came from the system, and the caller vouches for the sizes.
            let new = counted(unsafe { System.realloc(old, layout, size) }, size);
            LIVE_BYTES.fetch_sub(if new.is_null() { 0 } else { layout.size() }, Relaxed);
            return new;
        }
        // SAFETY: the caller vouches for the sizes, and the two blocks are distinct.
        unsafe {
            let new = self.alloc(Layout::from_size_align_unchecked(size, layout.align()));
            if !new.is_null() {
                ptr::copy_nonoverlapping(old, new, layout.size().min(size));
                self.dealloc(old, layout);
            }
            new
        }
    }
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
            return refuse!(CAROM_BAD_COMMAND, "this program has a Rust allocator of its own, which Carom uses");
        }
        HOOKS.store(allocator.map_or(ptr::null_mut(), |hooks| ptr::from_ref(hooks).cast_mut()), Release);
        Ok(())
    })
}

fn is_installed() -> bool {
    let _probe = black_box(Box::new(0_u8));
    carom_allocated_bytes() > 0
}

/// The bytes that the library holds now.
#[unsafe(no_mangle)]
pub extern "C" fn carom_allocated_bytes() -> usize {
    LIVE_BYTES.load(Relaxed)
}
