//! Writing a file that others may be reading.

use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// Replaces the file at `path` in one piece, so that no reader sees half of it.
///
/// It keeps the owner and permissions that it had. A new file is for its owner alone if it is `secret`, but on
/// Windows it has the permissions of its folder.
#[cfg_attr(not(unix), allow(unused_variables))]
pub(super) fn replace(path: &Path, contents: &str, secret: bool) -> io::Result<()> {
    let mut draft = path.as_os_str().to_owned();
    draft.push(format!(".{}.tmp", std::process::id()));
    let write = || {
        let mut options = std::fs::OpenOptions::new();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, if secret { 0o600 } else { 0o666 });
        let mut file = options.write(true).create_new(true).open(&draft)?;
        if let Ok(old) = std::fs::metadata(path) {
            // Only root may give a file away, and anyone else's rotation needs no more than its permissions.
            #[cfg(unix)]
            let _ = std::os::unix::fs::fchown(&file, Some(old.uid()), Some(old.gid()));
            file.set_permissions(old.permissions())?;
        }
        file.write_all(contents.as_bytes())?;
        file.sync_all()?;
        std::fs::rename(&draft, path)
    };
    write().inspect_err(|_| drop(std::fs::remove_file(&draft)))
}
