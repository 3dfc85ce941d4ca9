//! What the defaults were not sure of, and the rule that would settle it.

use std::rc::Rc;

use super::pattern::shortened;
use crate::scene::Layer;

/// A doubt about one thing. Those that are equal within a layer make one warning.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Doubt {
    pub selector: Selector,
    pub problem: Problem,
}

/// How a rule finds the thing within its layer. The narrowest come first, as their rules must.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Selector {
    Name(Rc<str>),
    /// Some tiles of this tileset, by their ids.
    Tiles(Rc<str>),
    Value(u32),
    Class(Rc<str>),
    Property(String, String),
    Layer,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Problem {
    GuessedSolid,
    GuessedSolidPlatform,
    GuessedOneWay,
    LeftOut,
    LeftOutPlatform,
    /// Many games draw shapes only on their slopes, and treat every other tile of the ground as a full cell.
    Shapeless,
    SolidPlatform,
    /// Taken as solid, though this name of it suggests a trigger.
    SolidPassable(String),
    SolidBackdrop,
    Trigger,
}

/// The result of a suggested rule.
#[derive(Clone, Copy, PartialEq)]
pub enum Remedy<'a> {
    /// Makes it solid, but for what says that it is something else.
    Take,
    Kind(&'a str),
    Skip,
}

impl Problem {
    /// What happened, what the rule is for, and what it does.
    pub fn describe(&self) -> (&'static str, &'static str, Remedy<'_>) {
        let one_way = Remedy::Kind("one_way");
        match self {
            Self::GuessedSolid => ("guessed to be solid", "to confirm that", Remedy::Take),
            Self::GuessedSolidPlatform => ("guessed to be solid and not one-way", "to confirm that", Remedy::Take),
            Self::GuessedOneWay => ("guessed to be one-way and not solid", "to confirm that", one_way),
            Self::LeftOut => ("left out, which may be collision", "if so", Remedy::Take),
            Self::LeftOutPlatform => ("left out, which may be platforms", "if they are one-way", one_way),
            Self::Shapeless => ("have no shape and were left out", "to take them", Remedy::Take),
            Self::SolidPlatform => ("taken as solid, though platforms are often one-way", "if so", one_way),
            Self::SolidPassable(name) => ("taken as solid, though named like a trigger", "if so", Remedy::Kind(name)),
            Self::SolidBackdrop => ("taken as solid, though named like scenery", "if so", Remedy::Skip),
            Self::Trigger => ("taken as a trigger, which may be solid", "if so", Remedy::Kind("solid")),
        }
    }

    pub fn about(self, selector: Selector) -> Doubt {
        Doubt { selector, problem: self }
    }
}

/// The keys and values of a rule, in TOML.
pub fn rule_entries(layer: &Layer, selector: &Selector, ids: &[u32], result: &str) -> Vec<String> {
    let mut entries = vec![format!("from = \"{}\"", layer.content.as_str())];
    entries.push(format!("layers = [{}]", toml_pattern(&layer.path())));
    match selector {
        Selector::Name(name) => entries.push(format!("names = [{}]", toml_pattern(name))),
        Selector::Tiles(set) => {
            entries.extend([format!("tilesets = [{}]", toml_pattern(set)), format!("values = {ids:?}")])
        }
        Selector::Value(value) => entries.push(format!("values = [{value}]")),
        Selector::Class(class) => entries.push(format!("class = [{}]", toml_pattern(class))),
        Selector::Property(name, value) => {
            entries.push(format!("property = {{ {} = {} }}", toml_pattern(name), toml_pattern(value)));
        }
        Selector::Layer => {}
    }
    entries.push(result.to_owned());
    entries
}

/// A TOML string that matches a name, with a `*` for whatever could not be shown or pasted.
pub fn toml_pattern(name: &str) -> String {
    let is_unfit = |character: char| character.is_control() || (character.is_whitespace() && character != ' ');
    let start = shortened(name);
    let escaped = start.replace('\\', "\\\\").replace('"', "\\\"").replace(is_unfit, "*");
    format!("\"{escaped}{}\"", if start.len() < name.len() { "*" } else { "" })
}
