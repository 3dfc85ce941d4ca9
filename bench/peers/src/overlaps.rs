//! Turns the pairs that a tree finds into enters and exits, which parry and broccoli leave to their users.
//!
//! A radix sort and a merge with the last step's pairs is quicker than a hash set or a comparison sort.

use std::mem::swap;

use workloads::Checksum;

pub struct Overlaps {
    /// How many bits a body's number takes. A pair is the lower number above the higher.
    bits: u32,
    found: Vec<u64>,
    before: Vec<u64>,
    spare: Vec<u64>,
}

impl Overlaps {
    pub fn new(bodies: usize) -> Self {
        Self { bits: bodies.ilog2() + 1, found: Vec::new(), before: Vec::new(), spare: Vec::new() }
    }

    #[inline]
    pub fn add(&mut self, a: u32, b: u32) {
        self.found.push(u64::from(a.min(b)) << self.bits | u64::from(a.max(b)));
    }

    /// Reports how the pairs added since the last call differ from those before.
    pub fn finish_step(&mut self, checksum: &mut Checksum) {
        self.sort();
        let bits = self.bits;
        let mut report =
            |pair: u64, entered| checksum.event((pair >> bits) as u32, (pair & ((1 << bits) - 1)) as u32, entered);
        let mut before = self.before.iter().copied().peekable();
        for &pair in &self.found {
            while let Some(ended) = before.next_if(|&old| old < pair) {
                report(ended, false);
            }
            if before.next_if_eq(&pair).is_none() {
                report(pair, true);
            }
        }
        before.for_each(|ended| report(ended, false));
        swap(&mut self.found, &mut self.before);
        self.found.clear();
    }

    fn sort(&mut self) {
        if self.found.len() < 256 {
            return self.found.sort_unstable();
        }
        let passes = (2 * self.bits).div_ceil(12);
        let width = (2 * self.bits).div_ceil(passes);
        self.spare.resize(self.found.len(), 0);
        for pass in 0..passes {
            let digit = |pair: u64| (pair >> (pass * width) & ((1 << width) - 1)) as usize;
            let mut next = [0u32; 1 << 12];
            self.found.iter().for_each(|&pair| next[digit(pair)] += 1);
            next[..1 << width].iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
            for &pair in &self.found {
                self.spare[next[digit(pair)] as usize] = pair;
                next[digit(pair)] += 1;
            }
            swap(&mut self.found, &mut self.spare);
        }
    }
}
