use core::fmt;

/// Names a body for as long as it exists. Afterwards it is *stale*: an error to use, and never another body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(C)]
pub struct Handle {
    pub(crate) slot: u32,
    pub(crate) generation: u32,
}

impl Handle {
    /// The handle of no body. All its bits are zero.
    pub const NONE: Self = Self { slot: 0, generation: 0 };

    /// A small number that no other living body has, fit for indexing an array of your own.
    #[inline]
    pub const fn slot(self) -> u32 {
        self.slot
    }

    /// Tells this body from others that had its slot. It is never zero.
    #[inline]
    pub const fn generation(self) -> u32 {
        self.generation
    }

    /// The handle as one number: the generation above the slot.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        (self.generation as u64) << 32 | self.slot as u64
    }

    /// The reverse of [`to_bits`](Self::to_bits).
    #[inline]
    pub const fn from_bits(bits: u64) -> Self {
        Self { slot: bits as u32, generation: (bits >> 32) as u32 }
    }
}

impl fmt::Display for Handle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}v{}", self.slot, self.generation)
    }
}
