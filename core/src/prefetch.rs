//! Asks for memory before it is needed.

/// Starts to bring an item into the cache. It never waits, changes no result, and does not mind an index past the end.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T], index: usize) {
    fetch(items.as_ptr().wrapping_add(index));
}

/// [`prefetch`] for an item that may lie across two cache lines.
#[inline(always)]
pub(crate) fn prefetch_both_ends<T>(items: &[T], index: usize) {
    prefetch(items, index);
    fetch(items.as_ptr().wrapping_add(index).wrapping_add(1).wrapping_byte_sub(1));
}

/// Starts to bring every line of some items into the cache.
#[inline]
pub fn prefetch_all<T>(items: &[T]) {
    const LINE_BYTES: usize = 64;
    (0..size_of_val(items)).step_by(LINE_BYTES).for_each(|offset| fetch(items.as_ptr().wrapping_byte_add(offset)));
}

#[inline(always)]
fn fetch<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
        use core::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn hint(_sse2: Sse2, address: *const i8) {
                _mm_prefetch::<_MM_HINT_T0>(address);
            }
        );
        hint(sse2, address.cast());
    }
    let _ = address;
}
