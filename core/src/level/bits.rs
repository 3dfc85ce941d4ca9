//! Searches in a string of bits that is kept in words, the first bit highest.

use core::ops::Range;

/// The first bit that is set in a range that is not empty. `word` gives the word with an index.
#[inline]
pub(super) fn first_set(word: impl Fn(usize) -> u64, Range { mut start, end }: Range<u64>) -> Option<u64> {
    loop {
        let rest = word((start / 64) as usize) << (start % 64);
        let next_word = (start | 63) + 1;
        if end <= next_word {
            // One test says whether anything is set, since most ranges are short and empty.
            return (rest >> (64 - (end - start)) != 0).then(|| start + u64::from(rest.leading_zeros()));
        }
        if rest != 0 {
            return Some(start + u64::from(rest.leading_zeros()));
        }
        start = next_word;
    }
}

/// The word with an index and the one after it, if there are both.
#[inline(always)]
pub(super) fn pair_at(words: &[u64], index: usize) -> Option<[u64; 2]> {
    words.get(index..index + 2)?.try_into().ok()
}
