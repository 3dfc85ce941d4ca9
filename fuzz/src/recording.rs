//! The recording reader, and the rerun of what it reads.

use carom_server::{Replay, ReplayError};

pub fn check(bytes: &[u8]) {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    let Ok(mut replay) = Replay::open(&file) else { return };
    // A changed command changes the hashes, and a rerun may go on past those.
    while let Ok(Some(_)) | Err(ReplayError::Diverged { .. }) = replay.next_tick() {}
}
