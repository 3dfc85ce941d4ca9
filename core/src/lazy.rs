//! An index that only searches pay for: they build it once they have scanned enough to wish that they had it.

use alloc::boxed::Box;
use core::sync::atomic::{AtomicU32, Ordering};

use once_cell::race::OnceBox;

/// Up to this many items, looking at each is quicker than any index.
pub(crate) const FEW: usize = 16;

#[derive(Debug)]
pub(crate) struct LazyIndex<T> {
    built: OnceBox<T>,
    scans: AtomicU32,
}

impl<T> Default for LazyIndex<T> {
    fn default() -> Self {
        Self { built: OnceBox::new(), scans: AtomicU32::new(0) }
    }
}

impl<T> LazyIndex<T> {
    #[inline]
    pub fn get(&self) -> Option<&T> {
        self.built.get()
    }

    /// The index of this many items, or nothing if this search should scan them. Building costs `scans_per_build`.
    #[inline]
    pub fn for_search(&self, items: usize, scans_per_build: u32, build: impl FnOnce() -> T) -> Option<&T> {
        self.get().or_else(|| {
            let is_due = items > FEW && self.scans.fetch_add(1, Ordering::Relaxed) >= scans_per_build;
            is_due.then(|| self.built.get_or_init(|| Box::new(build())))
        })
    }

    pub fn forget(&mut self) {
        self.built = OnceBox::new();
    }

    pub fn forget_scans(&mut self) {
        *self.scans.get_mut() = 0;
    }
}
