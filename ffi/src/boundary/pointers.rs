//! The one place where C's pointers become references, slices and strings.

use std::ffi::{CStr, CString, c_char};
use std::mem::MaybeUninit;
use std::slice;

use super::{Outcome, refuse};

/// Refuses a null pointer.
#[inline]
pub fn need<T>(name: &str, pointer: Option<T>) -> Outcome<T> {
    pointer.map_or_else(|| refuse!(CAROM_BAD_ARGUMENT, "`{name}` is null"), Ok)
}

/// Makes an object and hands it to C, which gives it back to its `_free` function.
pub fn give_box<T>(name: &str, out: Option<&mut MaybeUninit<*mut T>>, make: impl FnOnce() -> Outcome<T>) -> Outcome {
    need(name, out)?.write(Box::into_raw(Box::new(make()?)));
    Ok(())
}

#[inline]
fn check_array<T>(name: &str, items: *const T, count: usize) -> Outcome {
    if items.is_null() {
        refuse!(CAROM_BAD_ARGUMENT, "`{name}` is null, and its count is {count}")
    } else if !items.is_aligned() {
        refuse!(CAROM_BAD_ARGUMENT, "`{name}` is not aligned")
    } else if count > isize::MAX as usize / size_of::<T>() {
        refuse!(CAROM_BAD_ARGUMENT, "no array can hold the {count} items of `{name}`")
    } else {
        Ok(())
    }
}

/// An array from C. An empty one may be null.
///
/// # Safety
/// Unless it is null, `items` points to `count` values that do not change during `'a`.
#[inline]
pub unsafe fn array<'a, T>(name: &str, items: *const T, count: usize) -> Outcome<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check_array(name, items, count)?;
    // SAFETY: it is aligned, not null and not too long, and the caller vouches for the rest.
    Ok(unsafe { slice::from_raw_parts(items, count) })
}

/// An array for results. An empty one may be null.
///
/// # Safety
/// Unless it is null, `items` points to room for `count` values that nothing else uses during `'a`.
pub unsafe fn array_mut<'a, T>(name: &str, items: *mut T, count: usize) -> Outcome<&'a mut [MaybeUninit<T>]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check_array(name, items, count)?;
    // SAFETY: as in `array`, and nothing is assumed of what the room holds.
    Ok(unsafe { slice::from_raw_parts_mut(items.cast(), count) })
}

/// A string from C that may be null.
///
/// # Safety
/// Unless it is null, `string` ends in a zero and does not change during `'a`.
pub unsafe fn optional_text<'a>(name: &str, string: *const c_char) -> Outcome<Option<&'a str>> {
    // SAFETY: it is not null, and the caller vouches for the rest.
    let string = (!string.is_null()).then(|| unsafe { CStr::from_ptr(string) });
    let Ok(text) = string.map(CStr::to_str).transpose() else {
        return refuse!(CAROM_BAD_ARGUMENT, "`{name}` is not UTF-8");
    };
    Ok(text)
}

/// A string from C.
///
/// # Safety
/// As for [`optional_text`].
pub unsafe fn text<'a>(name: &str, string: *const c_char) -> Outcome<&'a str> {
    // SAFETY: the caller's promise is the same.
    need(name, unsafe { optional_text(name, string) }?)
}

/// A string for C, in which a zero would end it early.
pub fn c_string(text: &str) -> CString {
    CString::new(text.replace('\0', " ")).unwrap_or_default()
}
