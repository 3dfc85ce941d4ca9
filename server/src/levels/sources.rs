//! The files that levels were loaded from, and whether they have changed since.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// When a file was last written, and its length. None if it is missing.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(file: &Path) -> Stamp {
    let metadata = file.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// How some files were at one time.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Stamps(BTreeMap<PathBuf, Stamp>);

impl Stamps {
    /// How the same files are now.
    pub fn renewed(&self) -> Self {
        Self(self.0.keys().map(|file| (file.clone(), stamp(file))).collect())
    }

    /// Those of the files that a load read. Where it is known how they were `before` it, that counts, so that a change
    /// during the load is not missed.
    pub(super) fn of(files: Vec<PathBuf>, before: &Self) -> Self {
        let stamped = |file: PathBuf| (before.0.get(&file).copied().unwrap_or_else(|| stamp(&file)), file);
        Self(files.into_iter().map(stamped).map(|(stamp, file)| (file, stamp)).collect())
    }
}

/// What [`Levels::open`](super::Levels::open) was given.
#[derive(Clone, Debug, Default)]
pub(super) struct Sources {
    pub level: Option<String>,
    pub folder: Option<PathBuf>,
    pub rules: Option<PathBuf>,
}
