//! The way in: tells a file's format, and runs its reader and the import.

use std::path::Path;

use crate::budget::{Budget, MAX_UNPACKED_BYTES};
use crate::context::{Context, unreadable};
use crate::document::{self, Node};
use crate::error::{Error, ErrorKind, Result, quoted};
use crate::files::{Disk, Files, NoFiles};
use crate::import::import;
use crate::map::Map;
use crate::report::{Format, Report, Warnings};
use crate::rules::Rules;
use crate::scene::Scene;
use crate::{baked, builtin, ldtk, tiled};

/// Loads a map in any format, which it tells from the contents.
///
/// A name or a path may end in `#Name` or `#World/Name`, to pick one level of an LDtk project or one map of a Tiled
/// world, in its own coordinates.
#[derive(Clone, Debug)]
pub struct Loader {
    rules: Option<Rules>,
    max_bytes: u64,
}

impl Default for Loader {
    fn default() -> Self {
        Self { rules: None, max_bytes: MAX_UNPACKED_BYTES }
    }
}

impl Loader {
    /// A loader with the default rules.
    pub fn new() -> Self {
        Self::default()
    }

    /// Uses a game's own rules instead of the defaults.
    #[must_use]
    pub fn rules(mut self, rules: impl Into<Option<Rules>>) -> Self {
        self.rules = rules.into();
        self
    }

    /// Lowers the limit on a level's unpacked size from [`MAX_UNPACKED_BYTES`].
    #[must_use]
    pub fn max_bytes(mut self, bytes: u64) -> Self {
        self.max_bytes = bytes.min(MAX_UNPACKED_BYTES);
        self
    }

    /// Loads a file, and the files that it refers to. `builtin:NAME` is one of the [built-in](builtin) levels.
    pub fn load_path(&self, path: impl AsRef<Path>) -> Result<Map> {
        let path = path.as_ref();
        if let Some(name) = path.to_str().and_then(|path| path.strip_prefix("builtin:")) {
            return self.load_bytes(path, builtin::source(name)?);
        }
        let (path, wanted) = split_on_disk(path);
        let mut disk = Disk { max_bytes: self.max_bytes };
        let bytes = disk.read_given(path).map_err(|error| unreadable(path, &error, &Budget::new(self.max_bytes)))?;
        self.load(path, wanted, &bytes, &mut disk)
    }

    /// Loads a map from memory and never reads a file, so the map may come from anyone. The name is for messages.
    pub fn load_bytes(&self, name: impl AsRef<Path>, bytes: &[u8]) -> Result<Map> {
        self.load_with(name, bytes, &mut NoFiles)
    }

    /// Loads a map from memory, and asks `files` for those that it refers to, by paths that start from `name`.
    pub fn load_with(&self, name: impl AsRef<Path>, bytes: &[u8], files: &mut dyn Files) -> Result<Map> {
        let (path, wanted) = split_by_spelling(name.as_ref());
        self.load(path, wanted, bytes, files)
    }

    fn load(&self, path: &Path, wanted: Option<&str>, bytes: &[u8], files: &mut dyn Files) -> Result<Map> {
        let context = Context { files, budget: Budget::new(self.max_bytes), warnings: Warnings::default() };
        let load = if baked::is_baked(bytes) { Self::load_baked } else { Self::load_text };
        load(self, path, wanted, bytes, context).map_err(|error| error.in_file(path))
    }

    fn load_baked(&self, path: &Path, wanted: Option<&str>, bytes: &[u8], mut context: Context<'_>) -> Result<Map> {
        context.budget.charge(bytes.len())?;
        expect_one_level(wanted)?;
        if self.rules.is_some() {
            context.warnings.add(path, "the level is baked, so the rules were not used");
        }
        baked::read(bytes, Report { warnings: context.warnings.into_lines(), ..Report::new(Format::Baked) })
    }

    fn load_text(&self, path: &Path, wanted: Option<&str>, bytes: &[u8], mut context: Context<'_>) -> Result<Map> {
        let source = context.decode(path, bytes)?;
        let (format, scenes) = read(&document::parse(&source)?, wanted, &mut context)?;
        import(format, &scenes, self.rules.as_ref(), context)
    }
}

fn read(root: &Node<'_>, wanted: Option<&str>, context: &mut Context<'_>) -> Result<(Format, Vec<Scene>)> {
    if ldtk::is_project(root) {
        Ok((Format::Ldtk, ldtk::read_project(root, wanted, context)?))
    } else if tiled::is_map(root) {
        expect_one_level(wanted)?;
        Ok((Format::Tiled, vec![tiled::read_map(root, context)?]))
    } else if tiled::is_world(root) {
        Ok((Format::TiledWorld, tiled::read_world(root, wanted, context)?))
    } else if ldtk::is_level(root) {
        expect_one_level(wanted.filter(|name| !name.eq_ignore_ascii_case(root.word("identifier"))))?;
        Ok((Format::Ldtk, vec![ldtk::read_level(root, context)?]))
    } else {
        Err(root.malformed(match [root.tag(), root.word("type")].concat().as_str() {
            what @ ("tileset" | "template") => format!("this is a Tiled {what}; load a map that uses it"),
            _ => "this is not a Tiled map or world, or an LDtk project".to_owned(),
        }))
    }
}

fn expect_one_level(wanted: Option<&str>) -> Result<()> {
    let Some(name) = wanted else { return Ok(()) };
    let message = format!("the file holds one level, so there is no {} to pick with #", quoted(name));
    Err(Error::new(ErrorKind::UnknownLevel, message))
}

/// Every way to read a path as `FILE#Name`, with the longest file first.
fn splits(path: &Path) -> impl Iterator<Item = (&Path, Option<&str>)> {
    let text = path.to_str().unwrap_or_default();
    text.rmatch_indices('#').map(|(at, _)| (Path::new(&text[..at]), Some(&text[at + 1..]).filter(|it| !it.is_empty())))
}

/// Folders and files may have a `#` in their own names, so what exists decides.
fn split_on_disk(path: &Path) -> (&Path, Option<&str>) {
    let existing = [(path, None)].into_iter().chain(splits(path)).find(|(file, _)| file.is_file());
    existing.unwrap_or_else(|| split_by_spelling(path))
}

/// With no files to look at, a `#` picks a level unless the only extension comes after it.
fn split_by_spelling(path: &Path) -> (&Path, Option<&str>) {
    let is_likely =
        |(file, name): &(&Path, Option<&str>)| file.extension().is_some() || !name.unwrap_or("").contains('.');
    splits(path).find(is_likely).unwrap_or((path, None))
}
