//! The levels that a server makes rooms from.

use std::collections::BTreeMap;
use std::path::Path;

use carom_levels::{Loader, Rules};
use carom_proto::{Code, Fault, Stage};
use carom_room::stage_of;

use crate::Error;
use crate::options::family;

/// The files in a folder that are taken for levels. Tilesets, templates and pictures lie among them.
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
    /// # Errors
    /// If any of them or the rules cannot be loaded, or the folder has no level or two of one name.
    pub fn open(level: Option<&str>, folder: Option<&Path>, rules: Option<&Path>) -> Result<Self, Error> {
        let default = match level {
            Some(path) => (stem(path.as_ref()), load_stage(path.as_ref(), rules)?),
            None => (stem(BUILT_IN.as_ref()), load_stage(BUILT_IN.as_ref(), None)?),
        };
        let mut named = BTreeMap::new();
        let Some(folder) = folder else { return Ok(Self { default, named }) };
        let problem = |what: String| Error::Level(format!("the folder {} has {what}", folder.display()));
        let unreadable = |error| Error::Folder(folder.into(), error);
        for entry in folder.read_dir().map_err(unreadable)? {
            let path = entry.map_err(unreadable)?.path();
            let is_level =
                path.extension().is_some_and(|found| EXTENSIONS.iter().any(|known| found.eq_ignore_ascii_case(known)));
            if is_level && named.insert(stem(&path), load_stage(&path, rules)?).is_some() {
                return Err(problem(format!("two levels called {}", stem(&path))));
            }
        }
        if named.is_empty() {
            return Err(problem(format!("no level: no file in it ends in .{}", EXTENSIONS.join(", ."))));
        }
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

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().trim_start_matches("builtin:").into()
}

/// Loads a level file of any format, under a rules file or the default rules.
fn load_stage(path: &Path, rules: Option<&Path>) -> Result<Stage, Error> {
    let load = || Loader::new().rules(rules.map(Rules::from_path).transpose()?).load_path(path);
    let map = load().map_err(|error| Error::Level(error.to_string()))?;
    for taken in map.report().taken() {
        tracing::info!(map = ?path, layer = taken.layer, kind = taken.kind, count = taken.count, "taken as collision");
    }
    for warning in map.report().warnings() {
        tracing::warn!(map = ?path, "{warning}");
    }
    Ok(stage_of(&map))
}
