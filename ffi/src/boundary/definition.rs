//! Structs that start with their own size, so that later releases can add fields at the end.

use std::ptr;

use super::{Outcome, carom_status, catch, need, refuse};

/// A struct that a program fills in, and that may be shorter in an older program than it is here.
///
/// # Safety
/// It is `repr(C)`, its first field is `size: u32`, and any bits are a valid value of each field.
pub unsafe trait Definition: Default {
    /// Its name in C.
    const NAME: &str;
    /// Its sizes in earlier releases, rising. One that gains a field must add to these, or old programs are refused.
    const EARLIER_SIZES: &[usize] = &[];

    /// Reads one. Fields that the program does not know keep their defaults.
    ///
    /// # Safety
    /// Unless it is null, `from` points to as many bytes as its first field says.
    #[inline]
    unsafe fn read(from: *const Self) -> Outcome<Self> {
        let mut def = Self::default();
        // SAFETY: the size has been checked to fit both, and any bits will do.
        unsafe { ptr::copy_nonoverlapping(from.cast::<u8>(), (&raw mut def).cast(), size_at(from)?) };
        Ok(def)
    }

    /// Reads an array, whose stride is the size that the program knows.
    ///
    /// # Safety
    /// Unless it is null, `first` points to `count` definitions.
    unsafe fn read_all(first: *const Self, count: usize) -> Outcome<Vec<Self>> {
        // SAFETY: there is a first one, and each of the rest lies a stride after the one before.
        (0..count).map(|index| unsafe { Self::read(first.byte_add(index * size_at(first)?)) }).collect()
    }

    /// Writes the fields that the program knows over a definition that it has initialised.
    ///
    /// # Safety
    /// As for [`read`](Self::read), and the bytes may be written.
    unsafe fn write(self, to: *mut Self) -> Outcome {
        // SAFETY: the caller vouches for the size, which is checked.
        unsafe { copy_out(self, to, size_at(to)?) };
        Ok(())
    }
}

/// The body of every `_init` function.
///
/// # Safety
/// Unless it is null, `def` points to `size` bytes that may be written.
pub unsafe fn init<T: Definition>(def: *mut T, size: usize) -> carom_status {
    // It does no arithmetic, and leaves a wrong floating-point mode for the call that takes the definition to name.
    catch(|| {
        need(T::NAME, ptr::NonNull::new(def))?;
        // SAFETY: the caller vouches for the size, which is checked.
        unsafe { copy_out(T::default(), def, check_size::<T>(size)?) };
        Ok(())
    })
}

#[inline]
unsafe fn size_at<T: Definition>(def: *const T) -> Outcome<usize> {
    // SAFETY: every definition, however old, has its size.
    check_size::<T>(*need(T::NAME, unsafe { def.cast::<u32>().as_ref() })? as usize)
}

#[inline]
fn check_size<T: Definition>(size: usize) -> Outcome<usize> {
    let name = T::NAME;
    if size < T::EARLIER_SIZES.first().copied().unwrap_or(size_of::<T>()) {
        refuse!(CAROM_BAD_ARGUMENT, "a {name} of {size} bytes is too short: start from its defaults")
    } else if size != size_of::<T>() && !T::EARLIER_SIZES.contains(&size) {
        refuse!(CAROM_WRONG_VERSION, "a {name} of {size} bytes is newer than this library, or was never initialised")
    } else {
        Ok(size)
    }
}

unsafe fn copy_out<T: Definition>(def: T, to: *mut T, size: usize) {
    // SAFETY: the callers have checked that `size` fits both, and it covers the first field.
    unsafe {
        ptr::copy_nonoverlapping((&raw const def).cast::<u8>(), to.cast(), size);
        to.cast::<u32>().write(size as u32);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A definition that has gained a field since its first release.
    #[derive(Debug, PartialEq)]
    #[repr(C)]
    struct Grown([u32; 3]);

    impl Default for Grown {
        fn default() -> Self {
            Self([12, 1, 2])
        }
    }

    // SAFETY: it is three integers, of which the first is the size.
    unsafe impl Definition for Grown {
        const NAME: &str = "grown";
        const EARLIER_SIZES: &[usize] = &[8];
    }

    #[test]
    fn an_older_program_gets_defaults_and_is_not_overrun() {
        let mut old = [[8, 10], [8, 20_u32]];
        // SAFETY: these are two definitions of the first size.
        unsafe {
            assert_eq!(Grown::read_all(old.as_ptr().cast(), 2).unwrap(), [Grown([8, 10, 2]), Grown([8, 20, 2])]);
            Grown([12, 30, 40]).write(old.as_mut_ptr().cast()).unwrap();
        }
        assert_eq!(old, [[8, 30], [8, 20]]);
    }
}
