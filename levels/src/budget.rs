//! The limits that keep a small file from costing much memory or time.

use crate::error::{Error, Result};

/// The most bytes that one level may take unpacked, with all the files that it refers to.
pub const MAX_UNPACKED_BYTES: u64 = 512 << 20;

/// How deep elements may nest in a file, and how long a chain of files that refer to each other may be.
pub const MAX_DEPTH: usize = 64;

/// What is left of a load's allowance. Whatever a file can multiply is charged before it is made.
pub(crate) struct Budget {
    limit: u64,
    left: u64,
}

impl Budget {
    pub fn new(limit: u64) -> Self {
        Self { limit, left: limit }
    }

    pub fn left(&self) -> u64 {
        self.left
    }

    pub fn charge(&mut self, bytes: usize) -> Result<()> {
        self.charge_each(1, bytes)
    }

    pub fn charge_each(&mut self, count: u64, bytes: usize) -> Result<()> {
        let left = count.checked_mul(bytes as u64).and_then(|total| self.left.checked_sub(total));
        self.left = left.ok_or_else(|| self.exceeded())?;
        Ok(())
    }

    pub fn exceeded(&self) -> Error {
        let (amount, unit) = if self.limit >= 1 << 20 { (self.limit >> 20, "MiB") } else { (self.limit, "bytes") };
        Error::limit(format!("unpacked, the level is larger than the limit of {amount} {unit}"))
    }
}

pub(crate) fn too_deep() -> Error {
    Error::limit(format!("nested deeper than the limit of {MAX_DEPTH}"))
}
