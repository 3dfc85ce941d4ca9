//! What a load took from a map, and what it had doubts about.

use std::collections::BTreeSet;
use std::fmt;
use std::path::Path;

use crate::error::printable;

/// The format that a map was loaded from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A Tiled map, in XML or JSON.
    Tiled,
    /// A Tiled world, which places several maps.
    TiledWorld,
    /// An LDtk project or level file.
    Ldtk,
    /// Carom's own format, or a level that was built in code.
    Baked,
}

impl Format {
    /// The name in snake case, such as `tiled_world`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Tiled => "tiled",
            Self::TiledWorld => "tiled_world",
            Self::Ldtk => "ldtk",
            Self::Baked => "baked",
        }
    }
}

/// What a layer holds: the `from` of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Content {
    /// The cells of a Tiled tile layer, or the tiles of an LDtk layer.
    Tiles,
    /// Tiled objects, or LDtk entities.
    Objects,
    /// The cells of an LDtk IntGrid layer.
    IntGrid,
}

impl Content {
    /// The name that a rules file uses.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Tiles => "tiles",
            Self::Objects => "objects",
            Self::IntGrid => "int_grid",
        }
    }
}

/// What one rule took from one layer as one kind.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Taken {
    /// The layer's name, after those of its groups: `group/layer`.
    pub layer: String,
    /// What the layer holds.
    pub from: Content,
    /// The rule: its number in the rules file, or the default in words.
    pub rule: String,
    /// The kind of collision that it became.
    pub kind: String,
    /// How many cells or objects.
    pub count: u64,
}

/// An account of one load.
#[derive(Clone, Debug)]
pub struct Report {
    pub(crate) format: Format,
    pub(crate) taken: Vec<Taken>,
    pub(crate) passed_over: Vec<String>,
    pub(crate) warnings: Vec<String>,
}

impl Report {
    pub(crate) fn new(format: Format) -> Self {
        Self { format, taken: Vec::new(), passed_over: Vec::new(), warnings: Vec::new() }
    }

    /// The format of the file.
    pub fn format(&self) -> Format {
        self.format
    }

    /// What was taken, in the order of the layers. A baked level does not remember this.
    pub fn taken(&self) -> &[Taken] {
        &self.taken
    }

    /// The layers of which nothing was taken.
    pub fn passed_over(&self) -> &[String] {
        &self.passed_over
    }

    /// What was repaired, skipped, guessed or missing, one line each. Show these to the map's author.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

/// Collects warnings, each once and only so many.
#[derive(Default)]
pub(crate) struct Warnings {
    lines: Vec<String>,
    seen: BTreeSet<String>,
    left_out: u64,
}

impl Warnings {
    const MAX_LINES: usize = 200;

    pub fn add(&mut self, file: &Path, message: impl fmt::Display) {
        self.add_line(printable(&format!("{}: {message}", file.display())));
    }

    pub fn add_line(&mut self, line: String) {
        if self.seen.contains(&line) {
            return;
        }
        if self.lines.len() < Self::MAX_LINES {
            self.seen.insert(line.clone());
            self.lines.push(line);
        } else {
            self.left_out += 1;
        }
    }

    pub fn into_lines(mut self) -> Vec<String> {
        if self.left_out > 0 {
            self.lines.push(format!("and {} more warnings", self.left_out));
        }
        self.lines
    }
}
