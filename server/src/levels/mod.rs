//! The levels that a server makes rooms from.

mod sources;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use carom_core::Settings;
use carom_levels::{Loader, Map, Rules};
use carom_proto::{Code, Fault, Stage};
use carom_room::stage_of;

use crate::Error;
use crate::options::family;
use sources::{Sources, Stamps};

/// A file in a folder that has one of these extensions must be a level. Any other may be one.
const EXTENSIONS: [&str; 5] = ["tmx", "tmj", "world", "ldtk", "carom"];
const BUILT_IN: &str = "builtin:caverns";
const DEFAULT_NAME: &str = "default";

/// By name, which the default lacks.
type Maps = BTreeMap<Option<String>, Map>;

/// Levels by name, and a default. The room `arena` or `arena/42` is on the level `arena` if there is one.
#[derive(Clone, Debug)]
pub struct Levels {
    default: (String, Stage),
    named: BTreeMap<String, Stage>,
    /// The maps that they were loaded from.
    maps: Maps,
    sources: Sources,
    stamps: Stamps,
}

impl Levels {
    /// One level for every room.
    pub fn new(default: Stage) -> Self {
        Self {
            default: (DEFAULT_NAME.into(), default),
            named: BTreeMap::new(),
            maps: Maps::new(),
            sources: Sources::default(),
            stamps: Stamps::default(),
        }
    }

    /// Adds a level.
    #[must_use]
    pub fn with(mut self, name: impl Into<String>, stage: Stage) -> Self {
        let name = name.into();
        self.maps.remove(&Some(name.clone()));
        self.named.insert(name, stage);
        self
    }

    /// Loads `level`, or the built-in one, as the default, and each level in `folder` under the stem of its file name.
    ///
    /// What else is in the folder is logged and passed over. So is a map that cannot be loaded or whose name is taken,
    /// unless its extension is one that only maps have.
    ///
    /// # Errors
    /// If any of them or the rules cannot be loaded, or the folder has no level or two of one name.
    pub fn open(level: Option<&str>, folder: Option<&Path>, rules: Option<&Path>) -> Result<Self, Error> {
        let sources =
            Sources { level: level.map(Into::into), folder: folder.map(Into::into), rules: rules.map(Into::into) };
        let mut levels = Self { sources, ..Self::new(Stage::default()) };
        if level.is_none() {
            let map = Loader::new().load_path(BUILT_IN).map_err(refusal)?;
            levels.default = (stem(BUILT_IN.as_ref()), stage_of(&map));
            levels.maps.insert(None, map);
        }
        levels.load(&Stamps::default(), Err)?;
        Ok(levels)
    }

    /// The same levels as their files are now, with any that are new in the folder. One that cannot be loaded is logged,
    /// and stays as it was. So does one whose file is gone.
    #[must_use]
    pub fn reloaded(&self) -> Self {
        let keep = |error: Error| {
            tracing::error!(
                error = error.to_string(),
                "a map could not be reloaded; what was loaded before still holds"
            );
            Ok(())
        };
        let mut levels = self.clone();
        let _logged = levels.load(&self.stamps.renewed(), keep);
        levels
    }

    /// Loads every source. `failed` says whether to go on after an error.
    fn load(&mut self, before: &Stamps, failed: impl Fn(Error) -> Result<(), Error>) -> Result<(), Error> {
        let Sources { level, folder, rules } = self.sources.clone();
        let rules = rules.filter(|_| level.is_some() || folder.is_some());
        let loader = match rules.as_ref().map(Rules::from_path).transpose() {
            Ok(rules) => Loader::new().rules(rules),
            Err(error) => {
                self.stamps = before.clone();
                return failed(refusal(error));
            }
        };
        let mut load = Load { loader, files: rules.into_iter().chain(folder.clone()).collect() };
        if let Some(path) = level.as_deref().map(Path::new) {
            match load.map(path) {
                Ok(map) => {
                    self.default = (stem(path), logged_stage(path, &map, Some(&self.default.1)));
                    self.maps.insert(None, map);
                }
                Err(error) => failed(refusal(error))?,
            }
        }
        if let Some(folder) = &folder {
            load.folder(folder, &mut self.named, &mut self.maps, &failed).or_else(&failed)?;
        }
        self.stamps = Stamps::of(load.files, before);
        Ok(())
    }

    /// How the files were when they were loaded.
    #[cfg(feature = "ops")]
    pub(crate) fn stamps(&self) -> &Stamps {
        &self.stamps
    }

    /// The names of all but the default.
    #[cfg(feature = "ops")]
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.named.keys().map(String::as_str)
    }

    /// The map that a room's level was loaded from, if it was.
    #[cfg(feature = "ops")]
    pub(crate) fn map_of_room(&self, room: &str) -> Option<&Map> {
        self.maps.get(&self.named.contains_key(family(room)).then(|| family(room).into()))
    }

    pub(crate) fn of_room(&self, room: &str) -> (&str, Stage) {
        let (name, stage) = self.named.get_key_value(family(room)).unwrap_or((&self.default.0, &self.default.1));
        (name, stage.clone())
    }

    pub(crate) fn named(&self, name: &str) -> Result<Stage, Fault> {
        let default = (name.is_empty() || name == self.default.0).then_some(&self.default.1);
        let stage = self.named.get(name).or(default).cloned();
        stage.ok_or_else(|| Fault::new(Code::BadCommand, "the server has no level of that name"))
    }
}

/// One reading of the sources.
struct Load {
    loader: Loader,
    /// All that it has depended on.
    files: Vec<PathBuf>,
}

impl Load {
    fn map(&mut self, path: &Path) -> Result<Map, carom_levels::Error> {
        self.loader.load_path_noting(path, &mut self.files)
    }

    fn folder(
        &mut self,
        folder: &Path,
        named: &mut BTreeMap<String, Stage>,
        maps: &mut Maps,
        failed: &impl Fn(Error) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let problem = |what: String| Error::Level(format!("the folder {} has {what}", folder.display()));
        let entries = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
        let mut paths: Vec<PathBuf> = entries.map_err(|error| Error::Folder(folder.into(), error))?;
        // A map comes before its export to JSON, which has the same name.
        paths.sort_by_key(|path| (!must_be_level(path), path.clone()));
        let mut taken = BTreeSet::new();
        for path in paths {
            let (name, must_be_level) = (stem(&path), must_be_level(&path));
            if name.starts_with('.') || !(path.is_file() || must_be_level) {
                tracing::info!(file = ?path, "passed over: it is hidden, or is no ordinary file");
                continue;
            }
            let map = self.map(&path);
            let is_free = !(must_be_level || map.is_ok()) || taken.insert(name.clone());
            match map {
                Ok(map) if is_free => {
                    named.insert(name.clone(), logged_stage(&path, &map, named.get(&name)));
                    maps.insert(Some(name), map);
                }
                Ok(_) if must_be_level => failed(problem(format!("two levels called {name}")))?,
                Ok(_) => tracing::warn!(file = ?path, "passed over: another level has its name"),
                Err(error) if must_be_level => failed(refusal(error))?,
                Err(error) if error.is_not_a_map() && error.file() == Some(&path) => {
                    tracing::info!(file = ?path, "passed over: it is no map");
                }
                Err(error) => {
                    tracing::warn!(file = ?path, error = error.to_string(), "passed over: it cannot be loaded")
                }
            }
        }
        if taken.is_empty() {
            return Err(problem("no level: no file in it is a Tiled, LDtk or baked map that can be loaded".into()));
        }
        Ok(())
    }
}

fn must_be_level(path: &Path) -> bool {
    path.extension().is_some_and(|found| EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)))
}

/// The file's name without its extension. That of `arena.tmx.gz` is `arena`.
fn stem(path: &Path) -> String {
    let is_packed = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    let unpacked = if is_packed { path.with_extension("") } else { path.to_owned() };
    unpacked.file_stem().unwrap_or_default().to_string_lossy().trim_start_matches("builtin:").into()
}

fn refusal(error: carom_levels::Error) -> Error {
    Error::Level(error.to_string())
}

/// Logs what was taken from a map, unless it has come out the same as it was `before`.
fn logged_stage(path: &Path, map: &Map, before: Option<&Stage>) -> Stage {
    let stage = stage_of(map);
    let is_same = |before: &&Stage| before.level().hash() == stage.level().hash() && before.labels() == stage.labels();
    if let Some(same) = before.filter(is_same) {
        return same.clone();
    }
    for taken in map.report().taken() {
        tracing::info!(map = ?path, layer = taken.layer, kind = taken.kind, count = taken.count, "taken as collision");
    }
    for warning in map.report().warnings() {
        tracing::warn!(map = ?path, "{warning}");
    }
    let Settings { unit, up, .. } = map.settings();
    if map.settings() != Settings::default() {
        tracing::info!(map = ?path, "its rooms need the settings unit = {unit} and up = [{}, {}]", up.x, up.y);
    }
    stage
}
