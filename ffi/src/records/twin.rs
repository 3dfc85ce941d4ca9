//! Views the core's records as C's, and proves at compile time that it may.

use std::{mem, slice};

/// A C record with the layout of a record of the core's.
///
/// # Safety
/// Both have one size and alignment, and every valid `Core` is a valid `Self`.
pub unsafe trait Twin: Copy {
    type Core: Copy;

    #[inline]
    fn of(core: Self::Core) -> Self {
        // SAFETY: the trait's promise.
        unsafe { mem::transmute_copy(&core) }
    }

    /// The pointer and count for C. An empty array is null, not Rust's dangling pointer.
    #[inline]
    fn lend(core: &[Self::Core]) -> (*const Self, usize) {
        (if core.is_empty() { std::ptr::null() } else { core.as_ptr().cast() }, core.len())
    }
}

/// A twin that C may also pass in.
///
/// # Safety
/// Every valid `Self` is a valid `Core` too.
pub unsafe trait Plain: Twin {
    #[inline]
    fn core(self) -> Self::Core {
        Self::cores(&[self])[0]
    }

    #[inline]
    fn cores(items: &[Self]) -> &[Self::Core] {
        // SAFETY: the promises of both traits.
        unsafe { slice::from_raw_parts(items.as_ptr().cast(), items.len()) }
    }
}

/// Implements [`Twin`], and asserts the size and offsets that `carom.h` and `tests/c/layout.c` assert in C.
macro_rules! twin {
    (plain $c:ty = $($rest:tt)*) => {
        twin!($c = $($rest)*);
        // SAFETY: it is made of integers and floats alone.
        unsafe impl $crate::records::Plain for $c {}
    };
    ($c:ty = $core:ty, $size:literal $(, $field:ident: $offset:literal)*) => {
        const _: () = {
            assert!(size_of::<$c>() == $size && size_of::<$core>() == $size);
            assert!(align_of::<$c>() == align_of::<$core>());
            $(assert!(std::mem::offset_of!($c, $field) == $offset && std::mem::offset_of!($core, $field) == $offset);)*
        };
        // SAFETY: the layout is asserted above, and any bits are a valid C record.
        unsafe impl $crate::records::Twin for $c {
            type Core = $core;
        }
    };
}
pub(super) use twin;
