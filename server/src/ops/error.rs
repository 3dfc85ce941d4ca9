//! The one error of starting and running a server: a sentence for its operator.

use std::fmt::{self, Display};
use std::path::Path;

/// Why a server cannot start, or a file cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(String);

impl Error {
    pub(super) fn new(message: impl Display) -> Self {
        Self(message.to_string())
    }

    pub(super) fn file(attempt: &str, path: &Path, cause: impl Display) -> Self {
        Self(format!("{attempt} {}: {cause}", path.display()))
    }
}

impl Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Error {}
