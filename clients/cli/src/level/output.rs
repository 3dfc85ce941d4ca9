//! Writes a file so that nothing is lost if the write fails.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

/// What editors save. A slip of the keyboard must not put a baked level in the place of one of these.
const SOURCE_EXTENSIONS: [&str; 11] =
    ["tmx", "tmj", "tsx", "tsj", "tx", "tj", "json", "world", "ldtk", "ldtkl", "toml"];

pub fn refuse_to_overwrite_sources<'a>(output: &Path, mut inputs: impl Iterator<Item = &'a PathBuf>) -> Result<()> {
    let Ok(existing) = output.canonicalize() else { return Ok(()) };
    let extension = output.extension().unwrap_or_default();
    if SOURCE_EXTENSIONS.iter().any(|source| extension.eq_ignore_ascii_case(source))
        || inputs.any(|input| input.canonicalize().is_ok_and(|input| input == existing))
    {
        bail!("{}: this is a source file, and will not be overwritten; choose another output", output.display());
    }
    Ok(())
}

/// Readers see the old file or the whole new one, even after a crash.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    let write = || {
        // A rename would replace a link or a device, where what was meant is to write through it.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if target.exists() && !target.is_file() {
            return fs::write(target, bytes);
        }
        let temporary = target.with_added_extension(format!("{}.tmp", std::process::id()));
        let file = File::create_new(&temporary)?;
        let outcome = fill(file, bytes).and_then(|()| fs::rename(&temporary, &target));
        if outcome.is_err() {
            // The error worth reporting is the first.
            let _ = fs::remove_file(&temporary);
        }
        outcome
    };
    write().with_context(|| format!("{}: cannot be written", path.display()))
}

fn fill(mut file: File, bytes: &[u8]) -> io::Result<()> {
    file.write_all(bytes)?;
    file.sync_all()
}
