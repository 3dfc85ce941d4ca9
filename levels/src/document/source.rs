//! The text of one file.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use crate::error::Error;
use crate::report::Warnings;

pub struct Source<'a> {
    path: PathBuf,
    text: Cow<'a, str>,
    has_invalid_bytes: bool,
}

impl<'a> Source<'a> {
    /// Reads UTF-8, or what a byte-order mark says. Bytes that are invalid become U+FFFD.
    pub fn decode(path: &Path, bytes: &'a [u8]) -> Self {
        let (text, _, has_invalid_bytes) = encoding_rs::UTF_8.decode(bytes);
        Self { path: path.to_owned(), text, has_invalid_bytes }
    }

    pub fn into_owned(self) -> Source<'static> {
        Source { path: self.path, text: self.text.into_owned().into(), has_invalid_bytes: self.has_invalid_bytes }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The text, less the terminator that a C caller may have counted in.
    pub fn text(&self) -> &str {
        self.text.trim_end_matches('\0')
    }

    pub fn has_invalid_bytes(&self) -> bool {
        self.has_invalid_bytes
    }

    /// Puts the place of a byte of the text on an error that has no file yet.
    pub fn blame(&self, offset: usize, error: Error) -> Error {
        if error.file().is_some() {
            return error;
        }
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let line_end = if self.text.contains('\n') { '\n' } else { '\r' };
        let column = before.rsplit(line_end).next().unwrap_or_default().chars().count();
        error.in_file(&self.path).at(before.matches(line_end).count() + 1, column + 1)
    }
}

pub fn warn_of_invalid_bytes(file: &Path, warnings: &mut Warnings) {
    warnings.add(file, "some bytes are not UTF-8, so names that hold them are wrong; save the file as UTF-8");
}
