//! Decides which things of a map are collision, and of what kind.

mod defaults;
mod int_grid;
mod parse;
mod pattern;
mod pick;
mod rule;
mod traits;

use std::path::{Path, PathBuf};

pub(crate) use pick::{Chosen, Extent, Pick};

use crate::budget::{Budget, MAX_UNPACKED_BYTES};
use crate::context::unreadable;
use crate::document::Source;
use crate::error::{Error, ErrorKind, Result, quoted, some_of};
use crate::files::Disk;
use crate::report::Warnings;
use crate::scene::{Layer, Scene};
use rule::Rule;

/// The rules of one game, which replace the defaults. They are written in TOML:
///
/// ```
/// let text = r#"
///     [[rule]]
///     from = "tiles"
///     layers = ["Ground"]
///     kind = "solid"
/// "#;
/// let rules = carom_levels::Rules::from_bytes("game.toml", text.as_bytes())?;
/// # Ok::<(), carom_levels::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Rules {
    file: PathBuf,
    rules: Vec<Rule>,
}

impl Rules {
    /// Reads a rules file.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = Disk { max_bytes: MAX_UNPACKED_BYTES }.read_given(path);
        Self::from_bytes(path, &bytes.map_err(|error| unreadable(path, &error, &Budget::new(MAX_UNPACKED_BYTES)))?)
    }

    /// Reads the contents of a rules file. The name is for messages.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        let file = name.as_ref().to_owned();
        Ok(Self { rules: parse::parse(&Source::decode(&file, bytes))?, file })
    }

    fn choose<'a>(&self, scenes: &'a [Scene], warnings: &mut Warnings) -> Result<Vec<Chosen<'a>>> {
        let mut chosen = Vec::new();
        let mut was_used = vec![false; self.rules.len()];
        for scene in scenes {
            chosen.extend(rule::apply(&self.rules, scene, &mut was_used)?);
        }
        for (rule, _) in self.rules.iter().zip(was_used).filter(|(_, was_used)| !was_used) {
            warnings.add(&self.file, format!("{} matched nothing", rule.title));
        }
        Ok(chosen)
    }
}

/// Applies the rules, or else the defaults. Finding nothing is an error, since it is never what was meant.
pub(crate) fn choose<'a>(
    rules: Option<&Rules>,
    scenes: &'a [Scene],
    warnings: &mut Warnings,
) -> Result<Vec<Chosen<'a>>> {
    let chosen = match rules {
        Some(rules) => rules.choose(scenes, warnings)?,
        None => defaults::choose(scenes, warnings)?,
    };
    if chosen.iter().any(Chosen::has_any) { Ok(chosen) } else { Err(nothing_taken(rules, scenes)) }
}

fn nothing_taken(rules: Option<&Rules>, scenes: &[Scene]) -> Error {
    let layers = || scenes.iter().flat_map(|scene| &scene.layers);
    let finder = rules.map_or("the default rules".to_owned(), |rules| format!("the rules in {}", rules.file.display()));
    let Some(fullest) = layers().max_by_key(|layer| layer.count()) else {
        return Error::new(ErrorKind::NothingTaken, format!("{finder} found no collision: the map has no layers"));
    };
    let line = |layer: &Layer| format!("  {} ({}: {})", quoted(&layer.path()), layer.content.as_str(), layer.count());
    let message = format!(
        "{finder} found no collision. The layers are:\n{}\n\
         Say what to take in a rules file (--rules), for example:\n\n\
         [[rule]]\nfrom = \"{}\"\nlayers = [{}]\nkind = \"solid\"",
        some_of(layers().map(line), "\n"),
        fullest.content.as_str(),
        quoted(&fullest.tags.name),
    );
    Error::new(ErrorKind::NothingTaken, message)
}
