//! Where the files that a map refers to come from.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

/// Supplies tilesets, templates and external levels, from a game's archive for instance.
///
/// A path is the map's own name joined with the reference, with `..` resolved as far as it goes. It comes from the
/// map, so a reader for maps of strangers must decide itself which paths to serve. Images are never asked for.
///
/// A closure from `&Path` to `io::Result<Vec<u8>>` is a reader.
pub trait Files {
    /// The contents of one file.
    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>>;

    /// The names of the files in a folder. A Tiled world that finds its maps by pattern needs this, and so does the
    /// search for a `.tiled-project` file.
    fn list(&mut self, _folder: &Path) -> io::Result<Vec<String>> {
        Err(io::Error::new(io::ErrorKind::Unsupported, "this file reader cannot list a folder"))
    }
}

impl<F: FnMut(&Path) -> io::Result<Vec<u8>>> Files for F {
    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        self(path)
    }
}

/// Refuses every path.
pub(crate) struct NoFiles;

impl Files for NoFiles {
    fn read(&mut self, _: &Path) -> io::Result<Vec<u8>> {
        let reason = "a level that is given as bytes cannot refer to files; embed them in the map, or bake it";
        Err(io::Error::new(io::ErrorKind::PermissionDenied, reason))
    }
}

/// The file system.
pub(crate) struct Disk {
    pub max_bytes: u64,
    /// Every file that was asked for, whether or not it was there.
    pub asked: Vec<PathBuf>,
}

impl Disk {
    pub fn new(max_bytes: u64) -> Self {
        Self { max_bytes, asked: Vec::new() }
    }

    /// Reads a file that the user named, which unlike one that a map names may be a pipe.
    pub fn read_given(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        self.asked.push(path.to_owned());
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        if length > self.max_bytes {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let mut bytes = Vec::with_capacity(length as usize + 1);
        file.take(self.max_bytes + 1).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

impl Files for Disk {
    fn read(&mut self, path: &Path) -> io::Result<Vec<u8>> {
        let path = in_any_case(path).unwrap_or_else(|| path.to_owned());
        if !fs::metadata(&path).inspect_err(|_| self.asked.push(path.clone()))?.is_file() {
            return Err(io::Error::other("it is not an ordinary file"));
        }
        self.read_given(&path)
    }

    fn list(&mut self, folder: &Path) -> io::Result<Vec<String>> {
        names_in(folder)
    }
}

fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
    fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
}

/// Finds a file as Windows and macOS would, since maps made there often spell a reference in another case.
fn in_any_case(path: &Path) -> Option<PathBuf> {
    if path.exists() {
        return Some(path.to_owned());
    }
    let mut found = PathBuf::new();
    for part in path.components() {
        if found.join(part).exists() {
            found.push(part);
        } else {
            let wanted = part.as_os_str().to_str()?.to_lowercase();
            found.push(names_in(&found).ok()?.into_iter().filter(|name| name.to_lowercase() == wanted).min()?);
        }
    }
    Some(found)
}

/// The path that `reference` means when it stands in the file `from`.
pub(crate) fn resolve(from: &Path, reference: &str) -> PathBuf {
    normalized(&folder_of(from).join(reference.trim().replace('\\', "/")))
}

/// A path with `.` and `..` resolved as far as they go.
pub(crate) fn normalized(joined: &Path) -> PathBuf {
    let mut path = PathBuf::new();
    for part in joined.components() {
        match (part, path.components().next_back()) {
            (Component::CurDir, _) => {}
            (Component::ParentDir, Some(Component::Normal(_))) => drop(path.pop()),
            _ => path.push(part),
        }
    }
    path
}

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(Path::new(""))
}

/// Whether a name is that of a hidden file, such as the `._map.tmx` that macOS leaves beside a map.
pub(crate) fn is_hidden(name: &str) -> bool {
    name.starts_with('.')
}
