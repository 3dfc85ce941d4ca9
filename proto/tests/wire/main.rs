//! Holds the wire format still, and keeps what is generated from its types current.

mod comments;
mod doors;
mod reference;
mod schema;
mod typescript;
mod vectors;
mod versions;

use std::path::{Path, PathBuf};

/// A path within the repository.
fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(relative)
}

fn read(relative: &str) -> String {
    std::fs::read_to_string(path(relative)).unwrap()
}

/// Checks that a generated file has this text. With `CAROM_BLESS` set, it writes the text first.
#[track_caller]
fn assert_current(relative: &str, text: &str) {
    if std::env::var_os("CAROM_BLESS").is_some() {
        std::fs::write(path(relative), text).unwrap();
    }
    assert!(read(relative) == text, "{relative} is stale: run CAROM_BLESS=1 cargo test -p carom-proto");
}
