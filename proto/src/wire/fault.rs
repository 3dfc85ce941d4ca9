//! Why a request was refused or a connection closed.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A refusal: a code for programs and a message for people.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    /// The sort of refusal.
    pub code: Code,
    /// The cause, in words.
    pub message: String,
}

impl Fault {
    /// A fault with this code and message.
    pub fn new(code: Code, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.message, self.code.as_str())
    }
}

impl std::error::Error for Fault {}

/// The sort of a [`Fault`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Code {
    /// The client left.
    Left,
    /// The two ends share no protocol version.
    Version,
    /// A message could not be read, or came out of turn.
    Malformed,
    /// A message is over the size limit.
    TooLarge,
    /// The token is missing, invalid, or for another room or role.
    Unauthorized,
    /// The client's role or the room's rules do not allow this.
    Forbidden,
    /// The server, the room or the client's address has reached a limit.
    Full,
    /// A queue is full. Try again later.
    Busy,
    /// The first message did not come in time.
    Timeout,
    /// The client fell too far behind. It may resume.
    Lagging,
    /// The same player connected again.
    Replaced,
    /// There is nothing to resume.
    Expired,
    /// The server is shutting down.
    Draining,
    /// The room ended.
    RoomEnded,
    /// The connection failed or was lost. A request in flight may or may not have run.
    Disconnected,
    /// A number is past its limit, or names nothing in the level.
    OutOfRange,
    /// A shape is impossible, or cannot be used here.
    BadShape,
    /// A handle's body was removed, or never existed.
    StaleHandle,
    /// A time is outside the history.
    TooOld,
    /// A request makes no sense as it stands.
    BadCommand,
    /// A level or snapshot cannot be read.
    BadData,
    /// A move was in flight when its body was teleported or changed owner.
    Cancelled,
}

impl Code {
    /// The code in snake case, such as `out_of_range`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Left => "left",
            Self::Version => "version",
            Self::Malformed => "malformed",
            Self::TooLarge => "too_large",
            Self::Unauthorized => "unauthorized",
            Self::Forbidden => "forbidden",
            Self::Full => "full",
            Self::Busy => "busy",
            Self::Timeout => "timeout",
            Self::Lagging => "lagging",
            Self::Replaced => "replaced",
            Self::Expired => "expired",
            Self::Draining => "draining",
            Self::RoomEnded => "room_ended",
            Self::Disconnected => "disconnected",
            Self::OutOfRange => "out_of_range",
            Self::BadShape => "bad_shape",
            Self::StaleHandle => "stale_handle",
            Self::TooOld => "too_old",
            Self::BadCommand => "bad_command",
            Self::BadData => "bad_data",
            Self::Cancelled => "cancelled",
        }
    }

    /// The code's number, which is also the QUIC error code of a connection closed for this reason.
    pub const fn number(self) -> u32 {
        self as u32
    }

    /// The code with this number.
    pub fn from_number(number: u64) -> Option<Self> {
        postcard::from_bytes(&[u8::try_from(number).ok()?]).ok()
    }
}
