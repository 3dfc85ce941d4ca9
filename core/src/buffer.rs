//! Vectors that are kept from step to step.

use alloc::vec::Vec;

/// The bytes that a vector holds, used or not.
pub(crate) fn bytes<T>(vector: &Vec<T>) -> usize {
    vector.capacity() * size_of::<T>()
}

/// Makes room for `more`, and for an eighth again: enough that a wavering length soon stops allocating, where doubling
/// could waste half.
#[inline]
pub(crate) fn reserve<T>(buffer: &mut Vec<T>, more: usize) {
    if more > buffer.capacity() - buffer.len() {
        grow(buffer, more);
    }
}

#[cold]
fn grow<T>(buffer: &mut Vec<T>, more: usize) {
    buffer.reserve_exact(more + (buffer.len() + more) / 8 + 16);
}

/// Pushes an item, growing as [`reserve`] does.
#[inline(always)]
pub(crate) fn push<T>(buffer: &mut Vec<T>, item: T) {
    reserve(buffer, 1);
    buffer.push(item);
}

/// Sets the length of a buffer whose contents are about to be overwritten.
pub(crate) fn set_len<T: Copy + Default>(buffer: &mut Vec<T>, len: usize) {
    reserve(buffer, len.saturating_sub(buffer.len()));
    buffer.resize(len, T::default());
}
