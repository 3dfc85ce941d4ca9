use alloc::vec::Vec;

use crate::buffer::bytes;

/// Which of a level's statics one world has switched off: a bit each, as far as the last that ever was.
#[derive(Clone, Debug, Default)]
pub(crate) struct Switches(Vec<u64>);

impl Switches {
    #[inline]
    pub fn is_on(&self, id: u32) -> bool {
        self.0.get(id as usize / 64).is_none_or(|word| word >> (id % 64) & 1 == 0)
    }

    pub fn set(&mut self, id: u32, on: bool) {
        if self.is_on(id) != on {
            self.0.resize(self.0.len().max(id as usize / 64 + 1), 0);
            self.0[id as usize / 64] ^= 1 << (id % 64);
        }
    }

    pub fn off(&self) -> impl Iterator<Item = u32> {
        let words = (0u32..).zip(&self.0).filter(|(_, word)| **word != 0);
        words.flat_map(|(index, _)| index * 64..index * 64 + 64).filter(|&id| !self.is_on(id))
    }

    pub fn memory(&self) -> usize {
        bytes(&self.0)
    }
}
