//! Why a call was refused.

use core::fmt;

use crate::limits::MAX_COORDINATE;
use crate::{Handle, Vec2};

/// The result of a call that can be refused. A refused call changes nothing.
pub type Result<T, E = Error> = core::result::Result<T, E>;

/// Why a call was refused.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A number is not finite, or is outside its range.
    OutOfRange {
        /// What the number stands for.
        what: &'static str,
        /// The number.
        value: f64,
        /// The least that it may be.
        min: f64,
        /// The most that it may be.
        max: f64,
    },
    /// There would be more of something than its limit allows.
    TooMany {
        /// What is counted.
        what: &'static str,
        /// The most that there may be.
        limit: u64,
    },
    /// The cell is outside the tile grid.
    NoSuchCell([i32; 2]),
    /// The tile grid has no kind with this number.
    NoSuchKind(u8),
    /// The level has no static with this number.
    NoSuchStatic(u32),
    /// The shape is impossible, or cannot be used here.
    BadShape(&'static str),
    /// The handle's body was removed, or never existed.
    StaleHandle(Handle),
    /// The time is not among the ticks that the world remembers.
    OutsideHistory {
        /// The time asked for.
        time: f64,
        /// The first tick remembered.
        oldest: u64,
        /// The last tick remembered.
        newest: u64,
    },
    /// The call makes no sense for these arguments.
    BadCommand(&'static str),
    /// Stored bytes are damaged, or do not belong here.
    BadData(&'static str),
    /// Stored bytes are in a format that this release does not know.
    UnknownVersion {
        /// The version of the bytes.
        found: u32,
        /// The newest version that this release reads.
        newest: u32,
    },
    /// The world has no chunk with this number.
    NoSuchChunk(u32),
    /// A chunk's cells are of another size than the world's.
    ChunkCellSize {
        /// The size of the chunk's.
        found: Vec2,
        /// The size of the world's.
        wanted: Vec2,
    },
    /// A chunk's cells would not lie on the world's.
    ChunkOffset {
        /// The offset that it was given.
        at: Vec2,
        /// The size of a cell.
        cell_size: Vec2,
    },
}

/// The broad sort of an [`Error`], for programs to act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorCode {
    /// A number or a count is past its limit, or names nothing in the level.
    OutOfRange,
    /// See [`Error::BadShape`].
    BadShape,
    /// See [`Error::StaleHandle`].
    StaleHandle,
    /// See [`Error::OutsideHistory`].
    TooOld,
    /// See [`Error::BadCommand`].
    BadCommand,
    /// Stored bytes cannot be read.
    BadData,
}

impl ErrorCode {
    /// The code in snake case, such as `out_of_range`.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::OutOfRange => "out_of_range",
            Self::BadShape => "bad_shape",
            Self::StaleHandle => "stale_handle",
            Self::TooOld => "too_old",
            Self::BadCommand => "bad_command",
            Self::BadData => "bad_data",
        }
    }
}

impl Error {
    /// The broad sort of this error.
    pub const fn code(&self) -> ErrorCode {
        match self {
            Self::OutOfRange { .. }
            | Self::TooMany { .. }
            | Self::NoSuchCell(_)
            | Self::NoSuchKind(_)
            | Self::NoSuchChunk(_)
            | Self::NoSuchStatic(_) => ErrorCode::OutOfRange,
            Self::BadShape(_) => ErrorCode::BadShape,
            Self::StaleHandle(_) => ErrorCode::StaleHandle,
            Self::OutsideHistory { .. } => ErrorCode::TooOld,
            Self::BadCommand(_) | Self::ChunkCellSize { .. } | Self::ChunkOffset { .. } => ErrorCode::BadCommand,
            Self::BadData(_) | Self::UnknownVersion { .. } => ErrorCode::BadData,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::OutOfRange { what, value, min, max } if value.abs() > 1e12 => {
                write!(f, "{what} must be from {min} to {max}, not {value:.3e}")
            }
            Self::OutOfRange { what, value, min, max } => write!(f, "{what} must be from {min} to {max}, not {value}"),
            Self::TooMany { what, limit } => write!(f, "too many {what}: the limit is {limit}"),
            Self::NoSuchCell([column, row]) => write!(f, "cell ({column}, {row}) is outside the tile grid"),
            Self::NoSuchKind(kind) => write!(f, "the tile grid has no kind {kind}"),
            Self::NoSuchStatic(id) => write!(f, "the level has no static {id}"),
            Self::NoSuchChunk(id) => write!(f, "the world has no chunk {id}"),
            Self::ChunkCellSize { found: Vec2 { x, y }, wanted } => {
                write!(f, "a chunk's cell size must be the world's, {} by {}, and not {x} by {y}", wanted.x, wanted.y)
            }
            Self::ChunkOffset { at: Vec2 { x, y }, cell_size: size } => {
                write!(
                    f,
                    "a chunk's offset must be whole cells of {} by {}: at ({x}, {y}) it is off the grid",
                    size.x, size.y
                )
            }
            Self::BadShape(why) | Self::BadCommand(why) | Self::BadData(why) => f.write_str(why),
            Self::StaleHandle(handle) => write!(f, "stale handle {handle}: its body was removed, or never existed"),
            Self::OutsideHistory { time, oldest, newest } => {
                write!(f, "time {time} is outside the history, which holds ticks {oldest} to {newest}")
            }
            Self::UnknownVersion { found, newest } => {
                write!(f, "format version {found} is unknown: this release reads versions up to {newest}")
            }
        }
    }
}

impl core::error::Error for Error {}

/// Refuses NaN and anything outside `min..=max`.
#[inline]
pub(crate) fn check_range<T: Into<f64>>(what: &'static str, value: T, min: T, max: T) -> Result<()> {
    let (value, min, max) = (value.into(), min.into(), max.into());
    if value >= min && value <= max { Ok(()) } else { Err(Error::OutOfRange { what, value, min, max }) }
}

/// Refuses a number that is not finite or is past the coordinate limit.
#[inline]
pub(crate) fn check_number(what: &'static str, value: f32) -> Result<()> {
    check_range(what, value, -MAX_COORDINATE, MAX_COORDINATE)
}

/// Like [`check_number`], and refuses a negative one too.
pub(crate) fn check_amount(what: &'static str, value: f32) -> Result<()> {
    check_range(what, value, 0.0, MAX_COORDINATE)
}

/// Refuses a count past its limit.
pub(crate) fn check_count(what: &'static str, count: usize, limit: usize) -> Result<()> {
    if count <= limit { Ok(()) } else { Err(Error::TooMany { what, limit: limit as u64 }) }
}
