//! The levels that a server makes rooms from.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use carom_core::Settings;
use carom_levels::{Loader, Map, Rules};
use carom_proto::{Code, Fault, Stage};
use carom_room::stage_of;

use crate::Error;
use crate::options::family;

/// A file in a folder that has one of these extensions must be a level. Any other may be one.
const EXTENSIONS: [&str; 5] = ["tmx", "tmj", "world", "ldtk", "carom"];
const BUILT_IN: &str = "builtin:caverns";
const DEFAULT_NAME: &str = "default";

/// Levels by name, and a default. The room `arena` or `arena/42` is on the level `arena` if there is one.
#[derive(Clone, Debug)]
pub struct Levels {
    default: (String, Stage),
    named: BTreeMap<String, Stage>,
}

impl Levels {
    /// One level for every room.
    pub fn new(default: Stage) -> Self {
        Self { default: (DEFAULT_NAME.into(), default), named: BTreeMap::new() }
    }

    /// Adds a level.
    #[must_use]
    pub fn with(mut self, name: impl Into<String>, stage: Stage) -> Self {
        self.named.insert(name.into(), stage);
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
        let is_ruled = level.is_some() || folder.is_some();
        let rules = rules.filter(|_| is_ruled).map(Rules::from_path).transpose().map_err(refusal)?;
        let loader = Loader::new().rules(rules);
        let default = match level {
            Some(path) => (stem(path.as_ref()), load_stage(path.as_ref(), &loader)?),
            None => (stem(BUILT_IN.as_ref()), load_stage(BUILT_IN.as_ref(), &Loader::new())?),
        };
        let named = folder.map(|folder| load_folder(folder, &loader)).transpose()?.unwrap_or_default();
        Ok(Self { default, named })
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

fn load_folder(folder: &Path, loader: &Loader) -> Result<BTreeMap<String, Stage>, Error> {
    let problem = |what: String| Error::Level(format!("the folder {} has {what}", folder.display()));
    let entries = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(|error| Error::Folder(folder.into(), error))?;
    // A map comes before its export to JSON, which has the same name.
    paths.sort_by_key(|path| (!must_be_level(path), path.clone()));
    let mut named = BTreeMap::new();
    for path in paths {
        let name = stem(&path);
        if name.starts_with('.') || !(path.is_file() || must_be_level(&path)) {
            tracing::info!(file = ?path, "passed over: it is hidden, or is no ordinary file");
        } else if must_be_level(&path) {
            if named.insert(name.clone(), load_stage(&path, loader)?).is_some() {
                return Err(problem(format!("two levels called {name}")));
            }
        } else {
            match loader.load_path(&path) {
                Ok(_) if named.contains_key(&name) => {
                    tracing::warn!(file = ?path, "passed over: another level has its name")
                }
                Ok(map) => drop(named.insert(name, logged_stage(&path, &map))),
                Err(error) if error.is_not_a_map() && error.file() == Some(&path) => {
                    tracing::info!(file = ?path, "passed over: it is no map");
                }
                Err(error) => {
                    tracing::warn!(file = ?path, error = error.to_string(), "passed over: it cannot be loaded")
                }
            }
        }
    }
    if named.is_empty() {
        return Err(problem("no level: no file in it is a Tiled, LDtk or baked map that can be loaded".into()));
    }
    Ok(named)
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

fn load_stage(path: &Path, loader: &Loader) -> Result<Stage, Error> {
    Ok(logged_stage(path, &loader.load_path(path).map_err(refusal)?))
}

fn logged_stage(path: &Path, map: &Map) -> Stage {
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
    stage_of(map)
}
