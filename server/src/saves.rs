//! Keeps rooms in a folder. A thread of its own does the writing, so that no tick waits for a disk.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, SystemTime};

use carom_proto::{Code, Fault};
use carom_room::{Save, SaveStore};
use ring::digest::{SHA256, digest};

use crate::recorder::file_stem;
use crate::{Error, Measure, Observer};

/// How soon a save that could not be written is tried again. Its room may have ended, and make no other.
const RETRY: Duration = Duration::from_secs(5);

/// The folder, and the writing thread, which ends when every clone of this has gone.
#[derive(Clone)]
pub(crate) struct Saves {
    shared: Arc<Shared>,
    doorbell: mpsc::SyncSender<()>,
}

struct Shared {
    folder: PathBuf,
    observer: Arc<dyn Observer>,
    /// Only the newest for each file, so that a slow disk costs no more memory.
    unwritten: Mutex<BTreeMap<PathBuf, Unwritten>>,
    /// Keeps a second server out of the folder.
    _lock: File,
}

struct Unwritten {
    save: Arc<Save>,
    has_failed: bool,
}

impl Saves {
    pub fn start(folder: &Path, observer: Arc<dyn Observer>) -> Result<Self, Error> {
        let start = || {
            fs::create_dir_all(folder)?;
            let lock = File::create(folder.join("lock"))?;
            lock.try_lock().map_err(|cause| io::Error::other(format!("another server may be using it: {cause}")))?;
            let shared = Arc::new(Shared { folder: folder.into(), observer, unwritten: Mutex::default(), _lock: lock });
            let ((doorbell, rings), writer) = (mpsc::sync_channel(1), shared.clone());
            std::thread::Builder::new().name("carom-saves".into()).spawn(move || {
                while rings.recv_timeout(RETRY) != Err(RecvTimeoutError::Disconnected) {
                    writer.write_all();
                }
            })?;
            Ok(Self { shared, doorbell })
        };
        start().map_err(|error| Error::Folder(folder.into(), error))
    }

    /// Whether every save has been written, or has failed.
    pub fn is_idle(&self) -> bool {
        self.shared.unwritten().values().all(|unwritten| unwritten.has_failed)
    }

    /// The stem is for people. The hash keeps apart the names that it, or the file system, would confuse.
    pub fn file_of(&self, room: &str) -> SaveFile {
        let hash: String =
            digest(&SHA256, room.as_bytes()).as_ref()[..16].iter().map(|byte| format!("{byte:02x}")).collect();
        SaveFile { saves: self.clone(), path: self.shared.folder.join(format!("{}-{hash}.caromsave", file_stem(room))) }
    }
}

impl Shared {
    fn unwritten(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Unwritten>> {
        self.unwritten.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn write_all(&self) {
        let waiting: Vec<_> = self.unwritten().iter().map(|(path, it)| (path.clone(), it.save.clone())).collect();
        for (path, save) in waiting {
            let written = self.replace(&path, &save.to_bytes());
            if let Err(error) = &written {
                tracing::error!(?path, %error, "a room was not saved; its last save stands, and the room goes on");
                self.observer.observe(Measure::SaveFailed);
            }
            let mut unwritten = self.unwritten();
            match unwritten.get_mut(&path).filter(|newest| Arc::ptr_eq(&newest.save, &save)) {
                Some(same) if written.is_err() => same.has_failed = true,
                Some(_) => drop(unwritten.remove(&path)),
                None => {}
            }
        }
    }

    /// A crash at any moment leaves the old file or the new one, whole.
    fn replace(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let draft = self.folder.join("draft");
        let mut file = File::create(&draft)?;
        file.write_all(bytes)?;
        file.sync_all()?;
        fs::rename(draft, path)?;
        if cfg!(unix) { File::open(&self.folder)?.sync_all() } else { Ok(()) }
    }
}

/// One room's file.
pub(crate) struct SaveFile {
    saves: Saves,
    path: PathBuf,
}

impl SaveFile {
    fn trouble(&self, error: &io::Error) -> Fault {
        tracing::error!(path = ?self.path, %error, "a room stays closed, since its save is out of reach");
        Fault::new(Code::Busy, "the server cannot reach the room's save")
    }
}

impl SaveStore for SaveFile {
    fn load(&mut self) -> Result<Option<Vec<u8>>, Fault> {
        let unwritten = self.saves.shared.unwritten().get(&self.path).map(|it| it.save.clone());
        match unwritten.map_or_else(|| fs::read(&self.path), |save| Ok(save.to_bytes())) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            read => read.map(Some).map_err(|error| self.trouble(&error)),
        }
    }

    fn set_aside(&mut self, why: &Fault) -> Result<(), Fault> {
        let nanos = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos());
        let aside = self.path.with_extension(format!("{nanos}.damaged"));
        fs::rename(&self.path, &aside).map_err(|error| self.trouble(&error))?;
        tracing::error!(path = ?aside, reason = why.message, "a room's save was set aside, and the room starts afresh");
        self.saves.shared.observer.observe(Measure::SaveSetAside);
        Ok(())
    }

    fn store(&mut self, save: Save) {
        let newest = Unwritten { save: save.into(), has_failed: false };
        let _older = self.saves.shared.unwritten().insert(self.path.clone(), newest);
        // If the bell is full, the thread has yet to answer it.
        let _ = self.saves.doorbell.try_send(());
    }
}
