//! What every stage of one load shares.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::budget::Budget;
use crate::document::{Source, warn_of_invalid_bytes};
use crate::error::{Error, ErrorKind, Result};
use crate::files::Files;
use crate::report::Warnings;

pub(crate) const GZIP_MAGIC: [u8; 2] = [0x1f, 0x8b];

/// Opening a file is charged as this much at least, which bounds how many a map can have opened.
const BYTES_PER_FILE: usize = 4096;

pub(crate) struct Context<'a> {
    pub files: &'a mut dyn Files,
    pub budget: Budget,
    pub warnings: Warnings,
    /// The map's path from the root of `files`, to search the folders above it.
    pub home: PathBuf,
    /// The Tiled project that the rules name.
    pub tiled_project: Option<PathBuf>,
}

impl Context<'_> {
    /// Reads a file that another refers to.
    pub fn read(&mut self, path: &Path) -> Result<Source<'static>> {
        self.budget.charge(BYTES_PER_FILE).map_err(|error| error.in_file(path))?;
        let bytes = self.files.read(path).map_err(|error| unreadable(path, &error, &self.budget))?;
        Ok(self.decode(path, &bytes)?.into_owned())
    }

    /// Turns the bytes of a file into its text.
    pub fn decode<'b>(&mut self, path: &Path, bytes: &'b [u8]) -> Result<Source<'b>> {
        let source = if bytes.starts_with(&GZIP_MAGIC) {
            let unpacked = self.gunzip(bytes).map_err(|error| error.in_file(path))?;
            Source::decode(path, &unpacked).into_owned()
        } else {
            self.budget.charge(bytes.len()).map_err(|error| error.in_file(path))?;
            Source::decode(path, bytes)
        };
        if source.has_invalid_bytes() {
            warn_of_invalid_bytes(path, &mut self.warnings);
        }
        Ok(source)
    }

    fn gunzip(&mut self, packed: &[u8]) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let mut reader = flate2::bufread::GzDecoder::new(packed).take(self.budget.left() + 1);
        reader.read_to_end(&mut bytes).map_err(|error| Error::malformed(format!("damaged gzip data: {error}")))?;
        self.budget.charge(bytes.len())?;
        Ok(bytes)
    }
}

pub(crate) fn unreadable(path: &Path, error: &io::Error, budget: &Budget) -> Error {
    match error.kind() {
        io::ErrorKind::FileTooLarge => budget.exceeded(),
        _ => Error::new(ErrorKind::Unreadable, format!("cannot be read: {error}")),
    }
    .in_file(path)
}
