//! An index that only searches pay for: they build it once they have scanned enough to wish that they had it.

use alloc::boxed::Box;
use core::sync::atomic::{AtomicUsize, Ordering};

use once_cell::race::OnceBox;

/// Up to this many items, looking at each is quicker than any index.
pub(crate) const FEW: usize = 16;

#[derive(Debug)]
pub(crate) struct LazyIndex<T> {
    built: OnceBox<T>,
    scans: AtomicUsize,
}

impl<T> Default for LazyIndex<T> {
    fn default() -> Self {
        Self { built: OnceBox::new(), scans: AtomicUsize::new(0) }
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
        if items > FEW { self.after_work(1, scans_per_build as usize, build) } else { self.get() }
    }

    /// The index, if the work that was done without it comes to more than `due` with this `work`.
    #[inline]
    pub fn after_work(&self, work: usize, due: usize, build: impl FnOnce() -> T) -> Option<&T> {
        self.get().or_else(|| {
            let is_due = self.scans.fetch_add(work, Ordering::Relaxed) + work > due;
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
