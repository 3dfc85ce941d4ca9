//! Vectors that are kept from step to step.

use alloc::vec::Vec;

/// The bytes that a vector holds, used or not.
pub(crate) fn bytes<T>(vector: &Vec<T>) -> usize {
    vector.capacity() * size_of::<T>()
}

/// Makes room for `more` and some to spare, so that a wavering length soon stops allocating. A small buffer doubles, and a
/// large one grows by an eighth.
#[inline]
pub(crate) fn reserve<T>(buffer: &mut Vec<T>, more: usize) {
    if more > buffer.capacity() - buffer.len() {
        grow(buffer, more);
    }
}

#[cold]
fn grow<T>(buffer: &mut Vec<T>, more: usize) {
    let needed = buffer.len() + more;
    buffer.reserve_exact(more + (needed / 8).max(needed.clamp(16, 1024)));
}

/// Pushes an item, growing as [`reserve`] does.
#[inline(always)]
pub(crate) fn push<T>(buffer: &mut Vec<T>, item: T) {
    reserve(buffer, 1);
    buffer.push(item);
}

/// Every index of a list, in an order that takes turns among far parts of it. Work on neighbouring items often shares a
/// body, and would wait for the item before.
#[inline(always)]
pub(crate) fn in_strands(len: usize) -> impl Iterator<Item = usize> {
    const STRANDS: usize = 8;
    let stride = len.div_ceil(STRANDS);
    (0..stride).flat_map(move |first| (first..len).step_by(stride))
}

/// [`Vec::resize`] with default items, growing as [`reserve`] does.
pub(crate) fn set_len<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) {
    reserve(buffer, len.saturating_sub(buffer.len()));
    buffer.resize(len, T::default());
}
