//! Why a recording cannot be rerun.

use std::{fmt, io};

use carom_proto::Fault;

/// Why a recording cannot be rerun.
#[derive(Debug)]
#[non_exhaustive]
pub enum ReplayError {
    /// The file cannot be read.
    Io(io::Error),
    /// The file is not a recording, is damaged, or is of a later format.
    Unreadable(String),
    /// This tick did not come out as it was recorded, though the simulation version is the same.
    Diverged(u64),
}

impl fmt::Display for ReplayError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Io(error) => error.fmt(f),
            Self::Unreadable(problem) => f.write_str(problem),
            Self::Diverged(tick) => write!(f, "tick {tick} does not have the recorded hash"),
        }
    }
}

impl std::error::Error for ReplayError {}

impl From<io::Error> for ReplayError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

impl From<Fault> for ReplayError {
    fn from(fault: Fault) -> Self {
        Self::Unreadable(format!("the recording is damaged: {}", fault.message))
    }
}
