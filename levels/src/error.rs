//! Why a level or a rules file could not be loaded.

use std::fmt;
use std::path::{Path, PathBuf};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// The sort of an [`Error`], for programs. People should read the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file that is needed could not be read.
    Unreadable,
    /// A file is cut off, damaged or in no known format.
    Malformed,
    /// A size, count or coordinate is past one of the limits.
    Limit,
    /// The rules found no collision in the map.
    NothingTaken,
    /// `#Name` names no level of the file, or several.
    UnknownLevel,
    /// A baked level is of a format version that this build does not know.
    Version,
}

/// A failure to load, with the file and, where there is one, the place in it.
#[derive(Clone, Debug)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    file: Option<PathBuf>,
    line_and_column: Option<(usize, usize)>,
    is_not_a_map: bool,
}

impl Error {
    /// The sort of failure.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The file at fault, which may be a tileset or a template of the map that was asked for.
    pub fn file(&self) -> Option<&Path> {
        self.0.file.as_deref()
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.0.line_and_column.map(|(line, _)| line)
    }

    /// Whether the [file](Self::file) is no map at all, but a picture or a tileset for instance. A damaged map is a map.
    pub fn is_not_a_map(&self) -> bool {
        self.0.is_not_a_map
    }

    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            file: None,
            line_and_column: None,
            is_not_a_map: false,
        }))
    }

    pub(crate) fn malformed(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Malformed, message)
    }

    pub(crate) fn not_a_map(message: impl Into<String>) -> Self {
        let mut error = Self::malformed(message);
        error.0.is_not_a_map = true;
        error
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Limit, message)
    }

    /// Names the file, unless a file that it refers to has been blamed already.
    pub(crate) fn in_file(mut self, file: &Path) -> Self {
        self.0.file.get_or_insert_with(|| file.to_owned());
        self
    }

    pub(crate) fn at(mut self, line: usize, column: usize) -> Self {
        self.0.line_and_column = Some((line, column));
        self
    }

    /// Says which part of a map the message is about.
    pub(crate) fn about(mut self, subject: impl fmt::Display) -> Self {
        self.0.message = format!("{subject}: {}", self.0.message);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.0.file {
            write!(f, "{}", printable(&file.to_string_lossy()))?;
            if let Some((line, column)) = self.0.line_and_column {
                write!(f, ":{line}:{column}")?;
            }
            f.write_str(": ")?;
        }
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}

impl From<carom_core::Error> for Error {
    fn from(error: carom_core::Error) -> Self {
        let past_limit = error.code() == carom_core::ErrorCode::OutOfRange;
        Self::new(if past_limit { ErrorKind::Limit } else { ErrorKind::Malformed }, error.to_string())
    }
}

/// Text from a file, made fit for a message: quoted, short, and with control characters escaped.
pub(crate) fn quoted(text: &str) -> String {
    const MAX_CHARS: usize = 80;
    match text.char_indices().nth(MAX_CHARS) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// Text with nothing in it that a terminal or a log would act on.
pub(crate) fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

/// Joins the first few of a list that may be long.
pub(crate) fn some_of(items: impl IntoIterator<Item = String>, separator: &str) -> String {
    const MAX_ITEMS: usize = 40;
    let mut items = items.into_iter();
    let mut shown: Vec<String> = items.by_ref().take(MAX_ITEMS).collect();
    match items.count() {
        0 => {}
        more => shown.push(format!("and {more} more")),
    }
    shown.join(separator)
}
