use alloc::vec::Vec;
use core::ops::Range;

use crate::profile::bytes;

/// The most bits sorted in one pass, so that the counters stay in the first-level cache.
const MAX_DIGIT: u32 = 12;
/// Below this many keys, clearing the counters costs more than comparing.
const FEW: usize = 96;

/// A least-digit-first radix sort that keeps its memory.
#[derive(Debug, Default)]
pub(super) struct Radix {
    spare: Vec<u64>,
    counts: Vec<u32>,
}

impl Radix {
    /// Sorts keys that are already in order by their bits below `bits`, and have none above.
    pub fn sort(&mut self, keys: &mut [u64], bits: Range<u32>) {
        if keys.len() < FEW {
            return keys.sort_unstable();
        }
        let widest = MAX_DIGIT.min(keys.len().ilog2() + 1);
        let passes = (bits.len() as u32).div_ceil(widest).max(1);
        let digit = (bits.len() as u32).div_ceil(passes).max(1);
        let mask = (1usize << digit) - 1;
        self.spare.resize(keys.len(), 0);
        let (mut from, mut to) = (keys, &mut self.spare[..]);
        for shift in (0..passes).map(|pass| bits.start + pass * digit) {
            self.counts.clear();
            self.counts.resize(mask + 1, 0);
            let counts = &mut self.counts[..=mask];
            from.iter().for_each(|key| counts[(key >> shift) as usize & mask] += 1);
            let mut total = 0;
            counts.iter_mut().for_each(|count| total += core::mem::replace(count, total));
            for &key in from.iter() {
                let place = &mut counts[(key >> shift) as usize & mask];
                to[*place as usize] = key;
                *place += 1;
            }
            (from, to) = (to, from);
        }
        // Swapping the vectors would save the copy, but would pass capacities round until all were the largest.
        if passes % 2 == 1 {
            to.copy_from_slice(from);
        }
    }

    pub fn memory(&self) -> usize {
        bytes(&self.spare) + bytes(&self.counts)
    }
}
