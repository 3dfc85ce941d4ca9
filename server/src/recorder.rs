//! Writes recordings on a thread of their own, so that no tick waits for a disk.

use std::fs::{self, File};
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock, mpsc};
use std::time::SystemTime;

use bytes::Bytes;
use carom_room::RecordingSink;

use crate::{Error, Measure, Observer};

/// With this much waiting for the disk, a recording is given up at its last whole tick.
const MAX_UNWRITTEN_BYTES: usize = 256 << 20;
const MAX_STEM_BYTES: usize = 64;

/// The writing thread, which ends when this and every [`RecordingFile`] have gone.
#[derive(Clone)]
pub(crate) struct Recorder {
    chunks: mpsc::Sender<(Arc<Destination>, Bytes)>,
    shared: Arc<Shared>,
}

struct Shared {
    folder: PathBuf,
    observer: Arc<dyn Observer>,
    unwritten_bytes: AtomicUsize,
    recordings_begun: AtomicUsize,
}

/// One recording's file, which the writing thread makes when it first has something for it.
struct Destination {
    path: PathBuf,
    file: OnceLock<io::Result<File>>,
    has_failed: AtomicBool,
}

impl Recorder {
    pub fn start(folder: &Path, observer: Arc<dyn Observer>) -> Result<Self, Error> {
        let unusable = |error| Error::Folder(folder.to_owned(), error);
        fs::create_dir_all(folder).map_err(unusable)?;
        let (folder, unwritten_bytes, recordings_begun) = (folder.to_owned(), 0.into(), 0.into());
        let shared = Arc::new(Shared { folder, observer, unwritten_bytes, recordings_begun });
        let (chunks, queue) = mpsc::channel();
        let recorder = Self { chunks, shared: shared.clone() };
        let write_all = move || queue.into_iter().for_each(|(destination, chunk)| shared.write(&destination, &chunk));
        std::thread::Builder::new().name("carom-recorder".into()).spawn(write_all).map_err(unusable)?;
        Ok(recorder)
    }

    pub fn is_idle(&self) -> bool {
        self.shared.unwritten_bytes.load(Ordering::Acquire) == 0
    }

    /// Starts a file for a room.
    pub fn begin(&self, room: &str) -> RecordingFile {
        let stem = file_stem(room);
        let seconds = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_secs());
        let serial = self.shared.recordings_begun.fetch_add(1, Ordering::Relaxed);
        let path = self.shared.folder.join(format!("{stem}-{seconds}-{}-{serial}.caromrec", std::process::id()));
        RecordingFile {
            recorder: self.clone(),
            destination: Arc::new(Destination { path, file: OnceLock::new(), has_failed: false.into() }),
        }
    }
}

/// Clients name rooms, so only harmless characters of a name reach a path.
pub(crate) fn file_stem(room: &str) -> String {
    room.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).take(MAX_STEM_BYTES).collect()
}

impl Shared {
    fn write(&self, destination: &Destination, chunk: &[u8]) {
        if !destination.has_failed.load(Ordering::Relaxed) {
            let written = match destination.file.get_or_init(|| File::create_new(&destination.path)).as_ref() {
                Ok(mut file) => file.write_all(chunk).map_err(|error| error.to_string()),
                Err(error) => Err(error.to_string()),
            };
            if let Err(reason) = written {
                self.give_up(destination, &reason);
            }
        }
        self.unwritten_bytes.fetch_sub(chunk.len(), Ordering::Release);
    }

    fn give_up(&self, destination: &Destination, reason: &str) {
        if !destination.has_failed.swap(true, Ordering::Relaxed) {
            tracing::error!(path = ?destination.path, reason, "recording stopped; the room goes on");
            self.observer.observe(Measure::RecordingFailed);
        }
    }
}

/// One room's file.
pub(crate) struct RecordingFile {
    recorder: Recorder,
    destination: Arc<Destination>,
}

impl RecordingSink for RecordingFile {
    fn write(&mut self, chunk: Bytes) -> ControlFlow<()> {
        let shared = &self.recorder.shared;
        if shared.unwritten_bytes.load(Ordering::Relaxed) > MAX_UNWRITTEN_BYTES {
            shared.give_up(&self.destination, "the disk is too slow");
        }
        if self.destination.has_failed.load(Ordering::Relaxed) {
            return ControlFlow::Break(());
        }
        shared.unwritten_bytes.fetch_add(chunk.len(), Ordering::Relaxed);
        // The thread outlives every sender.
        let _ = self.recorder.chunks.send((self.destination.clone(), chunk));
        ControlFlow::Continue(())
    }
}
