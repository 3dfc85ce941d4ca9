//! Statuses, and the message that goes with the last failure.

use std::any::Any;
use std::cell::RefCell;
use std::ffi::c_char;

use carom_levels::ErrorKind;
use carom_proto::{Code, Fault};

/// What came of a call. After anything but `CAROM_OK`, `carom_last_error` names the cause, and the call has written
/// no result and changed nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum carom_status {
    /// It worked.
    CAROM_OK = 0,
    /// A null pointer, an unknown enum value or flag, a definition that is too short, or text that is not UTF-8.
    CAROM_BAD_ARGUMENT = 1,
    /// A number is not finite or is past a limit, or the level has no such cell, kind, static or marker.
    CAROM_OUT_OF_RANGE = 2,
    /// A shape is impossible, or cannot be used here.
    CAROM_BAD_SHAPE = 3,
    /// A handle's body was removed or never existed, or online is out of sight.
    CAROM_STALE_HANDLE = 4,
    /// A time is outside the history.
    CAROM_TOO_OLD = 5,
    /// The call makes no sense for this body or world.
    CAROM_BAD_COMMAND = 6,
    /// A level, rules file or snapshot is damaged, or does not belong here.
    CAROM_BAD_DATA = 7,
    /// A file cannot be read.
    CAROM_UNREADABLE = 8,
    /// The library is older than the header, or shares no protocol with the server.
    CAROM_WRONG_VERSION = 9,
    /// This thread's floating-point mode would change results.
    CAROM_FLOAT_MODE = 10,
    /// A fault in Carom stopped the call. If the call was on a world, that world is now poisoned.
    CAROM_PANIC = 11,
    /// An earlier call on this world panicked. All that it can still do is be freed.
    CAROM_POISONED = 12,
    /// Online: the server cannot be reached, or the session is over.
    CAROM_DISCONNECTED = 13,
    /// Online: the certificate is not the one trusted, or the token, the role or the room's rules do not allow this.
    CAROM_FORBIDDEN = 14,
    /// Online: the server or a queue is full. Try again later.
    CAROM_BUSY = 15,
}

pub type Outcome<T = ()> = Result<T, Failure>;

/// Boxed, so that success costs one register.
#[derive(Debug)]
pub struct Failure(Box<(carom_status, String)>);

/// An `Err` with this status and a formatted message.
macro_rules! refuse {
    ($status:ident, $($message:tt)*) => {
        Err($crate::boundary::Failure::new($crate::boundary::carom_status::$status, format_args!($($message)*)))
    };
}
pub(crate) use refuse;

const MESSAGE_BYTES: usize = 4096;

thread_local! {
    // A plain array needs no destructor, so the library can be unloaded, and holds none of the host's memory.
    static LAST_ERROR: RefCell<[u8; MESSAGE_BYTES]> = const { RefCell::new([0; MESSAGE_BYTES]) };
}

impl Failure {
    #[cold]
    pub fn new(status: carom_status, message: impl ToString) -> Self {
        Self(Box::new((status, message.to_string())))
    }

    pub fn of_panic(panic: &(dyn Any + Send)) -> Self {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Self::new(carom_status::CAROM_PANIC, format!("a fault in Carom: {}", cause.unwrap_or("cause unknown")))
    }

    /// Leaves the message for `carom_last_error`.
    #[cold]
    pub fn report(self) -> carom_status {
        let (status, message) = *self.0;
        let message = message.replace('\0', " ");
        let length = message.floor_char_boundary(MESSAGE_BYTES - 1);
        LAST_ERROR.with_borrow_mut(|last| {
            last[..length].copy_from_slice(&message.as_bytes()[..length]);
            last[length] = 0;
        });
        status
    }
}

impl From<carom_core::Error> for Failure {
    #[cold]
    fn from(error: carom_core::Error) -> Self {
        let fault = Fault::from(error);
        Self::new(status_of(fault.code), fault.message)
    }
}

pub fn status_of(code: Code) -> carom_status {
    match code {
        Code::OutOfRange | Code::TooLarge => carom_status::CAROM_OUT_OF_RANGE,
        Code::BadShape => carom_status::CAROM_BAD_SHAPE,
        Code::StaleHandle => carom_status::CAROM_STALE_HANDLE,
        Code::TooOld => carom_status::CAROM_TOO_OLD,
        Code::BadCommand | Code::Cancelled => carom_status::CAROM_BAD_COMMAND,
        Code::BadData => carom_status::CAROM_BAD_DATA,
        Code::Version => carom_status::CAROM_WRONG_VERSION,
        Code::Unauthorized | Code::Forbidden => carom_status::CAROM_FORBIDDEN,
        Code::Full | Code::Busy => carom_status::CAROM_BUSY,
        _ => carom_status::CAROM_DISCONNECTED,
    }
}

impl From<carom_levels::Error> for Failure {
    fn from(error: carom_levels::Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Unreadable => carom_status::CAROM_UNREADABLE,
            ErrorKind::Limit | ErrorKind::UnknownLevel => carom_status::CAROM_OUT_OF_RANGE,
            _ => carom_status::CAROM_BAD_DATA,
        };
        Self::new(status, error)
    }
}

/// Why the last call that failed on this thread did so, or "". The next failure on this thread overwrites it.
#[unsafe(no_mangle)]
pub extern "C" fn carom_last_error() -> *const c_char {
    LAST_ERROR.with(|last| last.as_ptr().cast_const().cast())
}
