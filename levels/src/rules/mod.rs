//! Decides which things of a map are collision, and of what kind.

mod advice;
mod defaults;
mod doubt;
mod int_grid;
mod parse;
mod pattern;
mod pick;
mod rule;
mod traits;
mod words;

use std::path::{Path, PathBuf};

pub(crate) use advice::advise;
pub(crate) use pick::{Chosen, Extent, Pick};

use crate::budget::{Budget, MAX_UNPACKED_BYTES};
use crate::context::unreadable;
use crate::document::{Source, warn_of_invalid_bytes};
use crate::error::Result;
use crate::files::Disk;
use crate::report::Warnings;
use crate::scene::Scene;
use defaults::Defaults;
use pick::Verdict;
use rule::{Outcome, Prepared, Rule};

/// The rules of one game, which replace the defaults or override some of them. They are written in TOML:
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
    has_invalid_bytes: bool,
    /// The overrides, and then the rules.
    rules: Vec<Rule>,
    /// Whether the defaults decide about all that no rule matches.
    keeps_defaults: bool,
    pub(crate) scale: Option<f32>,
    pub(crate) y_up: Option<bool>,
    pub(crate) tiled_project: Option<PathBuf>,
}

impl Rules {
    /// Reads a rules file.
    pub fn from_path(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let bytes = Disk::new(MAX_UNPACKED_BYTES).read_given(path);
        Self::from_bytes(path, &bytes.map_err(|error| unreadable(path, &error, &Budget::new(MAX_UNPACKED_BYTES)))?)
    }

    /// Reads the contents of a rules file. The name is for messages.
    pub fn from_bytes(name: impl AsRef<Path>, bytes: &[u8]) -> Result<Self> {
        parse::parse(&Source::decode(name.as_ref(), bytes))
    }

    /// Whether it says anything about what collides.
    pub(crate) fn has_rules(&self) -> bool {
        !self.rules.is_empty()
    }
}

/// Applies the rules and the defaults, and gives what was chosen from each layer of each scene.
///
/// Finding nothing is an error, unless the map has a place for collision that happens to be empty. In one room of a
/// world, `is_room`, it is enough that the layer exists.
pub(crate) fn choose<'a>(
    file: Option<&Rules>,
    scenes: &'a [Scene],
    is_room: bool,
    warnings: &mut Warnings,
) -> Result<Vec<Chosen<'a>>> {
    let rules = file.map_or(&[][..], |file| &file.rules);
    let defaults = file.is_none_or(|file| file.keeps_defaults).then(|| Defaults::survey(scenes));
    let mut was_used = vec![false; rules.len()];
    let (mut looked_at_layers, mut looked_at_things) = (false, false);
    let mut chosen = Vec::new();
    for scene in scenes {
        let prepared: Vec<_> = rules.iter().map(|rule| Prepared::new(rule, scene)).collect();
        for layer in &scene.layers {
            let candidates: Vec<_> =
                prepared.iter().enumerate().filter(|(_, rule)| rule.matches_layer(layer)).collect();
            if candidates.iter().any(|(_, candidate)| !matches!(candidate.rule.outcome, Outcome::Nothing)) {
                looked_at_layers = true;
                looked_at_things |= layer.count() > 0;
            }
            let judge = defaults.as_ref().map(|defaults| defaults.judge(layer));
            chosen.push(Chosen::new(scene, layer, judge.is_some(), |thing| {
                for &(index, candidate) in &candidates {
                    if let Some(verdict) = candidate.decide(layer, thing)? {
                        was_used[index] |= thing.count > 0;
                        return Ok(verdict);
                    }
                }
                judge.as_ref().map_or(Ok(Verdict::default()), |judge| judge.decide(thing))
            })?);
        }
    }
    if let Some(Rules { file, has_invalid_bytes, .. }) = file {
        if *has_invalid_bytes {
            warn_of_invalid_bytes(file, warnings);
        }
        for (rule, _) in rules.iter().zip(was_used).filter(|(_, was_used)| !was_used) {
            warnings.add(file, format!("{} matched nothing", rule.title));
        }
    }
    let has_a_place = defaults.is_some_and(|defaults| defaults.has_collision_layer)
        || (looked_at_layers && (is_room || !looked_at_things));
    if has_a_place || chosen.iter().any(|chosen| !chosen.picks.is_empty() || !chosen.markers.is_empty()) {
        return Ok(chosen);
    }
    let finder = file.map_or("the default rules".to_owned(), |rules| format!("the rules in {}", rules.file.display()));
    Err(advice::nothing_taken(&finder, &chosen))
}
