//! The allocator of Carom's C library. It counts its bytes, and takes them from the host's hooks if there are any.
//!
//! It is a crate of its own for the linker's sake. Two Rust archives in one program both define the global allocator's
//! functions, which is no clash only if ours are alone in their object file and inlined into none of our callers.
//! It is for `carom-ffi` alone, and may change in any release.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicUsize};

// The workspace's profiles give each module of this crate an object file.
#[cfg(feature = "global")]
mod global {
    #[global_allocator]
    static GLOBAL: super::Allocator = super::Allocator;
}

/// The host's allocator.
#[derive(Debug)]
#[repr(C)]
pub struct Hooks {
    /// Gives memory of this size and alignment, or null.
    pub allocate: unsafe extern "C" fn(size: usize, alignment: usize, user: *mut c_void) -> *mut c_void,
    /// Takes it back.
    pub release: unsafe extern "C" fn(memory: *mut c_void, size: usize, alignment: usize, user: *mut c_void),
    /// Passed to both.
    pub user: *mut c_void,
}

static HOOKS: AtomicPtr<Hooks> = AtomicPtr::new(ptr::null_mut());
static LIVE_BYTES: AtomicUsize = AtomicUsize::new(0);

/// The allocator behind `carom_set_allocator` and `carom_allocated_bytes`. A Rust program may install it, or not.
#[derive(Debug)]
pub struct Allocator;

/// The bytes that [`Allocator`] has given and not taken back.
pub fn live_bytes() -> usize {
    LIVE_BYTES.load(Relaxed)
}

/// Takes memory from `hooks` from now on, or with null from the system.
///
/// # Safety
/// Nothing is allocated, no other thread is allocating, and the hooks work for as long as they are set.
pub unsafe fn set_hooks(hooks: *const Hooks) {
    HOOKS.store(hooks.cast_mut(), Release);
}

fn hooks() -> Option<&'static Hooks> {
    // SAFETY: whoever set them keeps them for as long as they are set.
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
                Some(&Hooks { allocate, user, .. }) => allocate(layout.size(), layout.align(), user).cast(),
                None => System.alloc(layout),
            }
        };
        counted(memory, layout.size())
    }

    unsafe fn dealloc(&self, memory: *mut u8, layout: Layout) {
        // SAFETY: the memory came from `alloc`, with this layout and these hooks.
        unsafe {
            match hooks() {
                Some(&Hooks { release, user, .. }) => {
                    release(memory.cast(), layout.size(), layout.align(), user);
                }
                None => System.dealloc(memory, layout),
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
