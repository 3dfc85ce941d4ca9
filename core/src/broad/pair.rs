//! Pairs of slots, and lists of them.

use alloc::vec::Vec;
use core::ops::Range;

use crate::buffer::set_len;

/// The most bits sorted in one pass, so that the counters and the ends of the lists stay in the nearest caches.
const MAX_DIGIT: u32 = 11;
/// Below this many pairs, clearing the counters costs more than comparing.
const FEW: usize = 64;

/// Two slots, the lower first. Pairs sort by that one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub(crate) struct Pair(pub u64);

impl Pair {
    #[inline]
    pub fn new(a: u32, b: u32) -> Self {
        Self(u64::from(a.min(b)) << 32 | u64::from(a.max(b)))
    }

    #[inline]
    pub fn slots(self) -> (u32, u32) {
        ((self.0 >> 32) as u32, self.0 as u32)
    }
}

/// Each pair of a sorted list, with the higher slot of one that comes a little later. The lower slots rise steadily,
/// but what belongs to the higher ones is anywhere in memory, and should be asked for early.
#[inline(always)]
pub(crate) fn with_lookahead(pairs: &[Pair], range: Range<usize>) -> impl Iterator<Item = (Pair, usize)> {
    const AHEAD: usize = 24;
    let later = move |index: usize| pairs.get(index + AHEAD).map_or(0, |pair| pair.slots().1 as usize);
    pairs[range.clone()].iter().zip(range).map(move |(&pair, index)| (pair, later(index)))
}

/// Sorts pairs of slots below `slots`. Two radix passes over their leading bits leave few out of place.
pub(crate) fn sort(pairs: &mut [Pair], spare: &mut Vec<Pair>, slots: usize) {
    if pairs.len() < FEW {
        return pairs.sort_unstable();
    }
    let bits = slots.ilog2() + 1;
    let digit = (pairs.len().ilog2() / 2 + 3).min(MAX_DIGIT).min(bits);
    let lead = |pair: &Pair| ((pair.0 >> 32 << bits | u64::from(pair.0 as u32)) >> (2 * (bits - digit))) as usize;
    let mask = (1 << digit) - 1;
    let [low, high] = &mut [[0u32; 1 << MAX_DIGIT]; 2];
    let (low, high) = (&mut low[..=mask], &mut high[..=mask]);
    for key in pairs.iter().map(lead) {
        low[key & mask] += 1;
        high[key >> digit & mask] += 1;
    }
    set_len(spare, pairs.len());
    deal(pairs, spare, low, |pair| lead(pair) & mask);
    deal(spare, pairs, high, |pair| lead(pair) >> digit & mask);

    let mut next = 0;
    while let Some(wrong) = pairs[next..].windows(2).position(|two| two[0] > two[1]).map(|place| next + place) {
        let key = lead(&pairs[wrong]);
        let start = wrong - pairs[..wrong].iter().rev().take_while(|pair| lead(pair) == key).count();
        next = wrong + pairs[wrong..].iter().take_while(|pair| lead(pair) == key).count();
        pairs[start..next].sort_unstable();
    }
}

/// Copies pairs in the order of their digits, given how many have each.
#[inline]
fn deal(from: &[Pair], to: &mut [Pair], counts: &mut [u32], digit: impl Fn(&Pair) -> usize) {
    let mut total = 0;
    counts.iter_mut().for_each(|count| total += core::mem::replace(count, total));
    for pair in from {
        let place = &mut counts[digit(pair)];
        to[*place as usize] = *pair;
        *place += 1;
    }
}

/// Merges one sorted list into another, from the back so that it needs no other room, and drops repeats.
pub(super) fn merge(pairs: &mut Vec<Pair>, more: &[Pair]) {
    let (mut own, mut free) = (pairs.len(), pairs.len() + more.len());
    set_len(pairs, free);
    for &pair in more.iter().rev() {
        while own > 0 && pairs[own - 1] >= pair {
            (own, free) = (own - 1, free - 1);
            pairs[free] = pairs[own];
        }
        if pairs.get(free) != Some(&pair) {
            free -= 1;
            pairs[free] = pair;
        }
    }
    pairs.drain(own..free);
}
