//! Which bodies have changed in more than their position, so that the history need not copy the others.

use alloc::vec::Vec;

/// How many slots are taken together.
pub(crate) const PAGE: usize = 64;

/// Whether each page is as it was. One that is not listed is not.
#[derive(Debug, Default)]
pub(crate) struct Revisions(Vec<bool>);

impl Revisions {
    #[inline]
    pub fn note(&mut self, slot: u32) {
        if let Some(is_same) = self.0.get_mut(slot as usize / PAGE) {
            *is_same = false;
        }
    }

    pub fn is_revised(&self, page: usize) -> bool {
        self.0.get(page) != Some(&true)
    }

    /// Takes this many pages as they are now.
    pub fn forget(&mut self, pages: usize) {
        self.0.clear();
        self.0.resize(pages, true);
    }
}
