//! What every call goes through on its way in and out.

mod definition;
mod float_mode;
mod pointers;
mod status;

use std::panic::{AssertUnwindSafe, catch_unwind};

pub use definition::{Definition, init};
pub use float_mode::DefaultMode;
pub use pointers::{array, array_mut, c_string, give_box, need, optional_text, text};
#[cfg(test)]
pub use status::carom_last_error;
pub(crate) use status::refuse;
pub use status::{Failure, Outcome, carom_status, status_of};

/// Runs the body of an exported function, if this thread's arithmetic is fit for it.
#[inline]
pub fn guard(call: impl FnOnce() -> Outcome) -> carom_status {
    guard_setting(false, call)
}

/// Like [`guard`], but if it `may_set` the floating-point mode, it does that for the length of the call.
#[inline]
pub fn guard_setting(may_set: bool, call: impl FnOnce() -> Outcome) -> carom_status {
    catch(|| {
        let _mode = DefaultMode::enter(may_set)?;
        call()
    })
}

/// Turns a failure or a panic into a status and a message.
#[inline]
pub fn catch(call: impl FnOnce() -> Outcome) -> carom_status {
    match catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| Err(Failure::of_panic(&*panic))) {
        Ok(()) => carom_status::CAROM_OK,
        Err(failure) => failure.report(),
    }
}

/// Frees an object. A `_free` function has no status to give, so a panic only leaves its message.
pub fn free<T>(object: Option<Box<T>>) {
    catch(|| {
        drop(object);
        Ok(())
    });
}

/// Pairs each value of a C enum with its meaning. Enums arrive as integers, since C lets them hold anything.
pub struct Choices<T: 'static>(pub &'static str, pub &'static [(u32, T)]);

impl<T: Copy + PartialEq> Choices<T> {
    #[inline]
    pub fn meaning(&self, value: u32) -> Outcome<T> {
        match self.1.iter().find(|(known, _)| *known == value) {
            Some(&(_, meaning)) => Ok(meaning),
            None => refuse!(CAROM_BAD_ARGUMENT, "{value} is not a {}", self.0),
        }
    }

    pub fn value(&self, meaning: T) -> u32 {
        self.1.iter().find(|(_, known)| *known == meaning).expect("the header names every value").0
    }
}

/// Refuses a set of flags with a bit outside `known`.
#[inline]
pub fn check_flags(what: &str, flags: u32, known: u32) -> Outcome {
    match flags & !known {
        0 => Ok(()),
        unknown => refuse!(CAROM_BAD_ARGUMENT, "the flags of {what} have the unknown bits {unknown:#x}"),
    }
}

/// The set of those flags that are on.
pub fn flags_of(flags: &[(u32, bool)]) -> u32 {
    flags.iter().filter(|(_, is_on)| *is_on).fold(0, |all, (flag, _)| all | flag)
}
