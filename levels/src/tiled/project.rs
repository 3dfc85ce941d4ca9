//! The classes of a Tiled project. A map holds only the properties that differ from those of their class.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::tags::Written;
use crate::budget::{Budget, MAX_DEPTH, too_deep};
use crate::context::Context;
use crate::document::{self, Node};
use crate::error::{ErrorKind, Result, quoted};
use crate::files::{folder_of, is_hidden};
use crate::properties::Properties;

/// The default properties of each class.
#[derive(Default)]
pub struct Classes(BTreeMap<String, Properties>);

impl Classes {
    /// Reads the project that the rules name, or else the nearest one in the map's folder or above it.
    pub fn of_project(context: &mut Context<'_>) -> Result<Self> {
        if let Some(path) = context.tiled_project.clone() {
            return Self::read(&path, context);
        }
        let Some(path) = find_project(context) else { return Ok(Self::default()) };
        // A file that was merely found may have nothing to do with the map.
        Self::read(&path, context).or_else(|error| {
            if error.kind() == ErrorKind::Limit {
                return Err(error);
            }
            context.warnings.add(&path, format!("the defaults of its classes were not used: {error}"));
            Ok(Self::default())
        })
    }

    pub fn get(&self, class: &str) -> Option<&Properties> {
        self.0.get(class)
    }

    fn read(path: &Path, context: &mut Context<'_>) -> Result<Self> {
        let source = context.read(path)?;
        let project = document::parse(&source)?;
        let declared: BTreeMap<_, _> = project.all(&["propertyTypes"]).map(|node| (node.word("name"), node)).collect();
        let mut classes = Self::default();
        for name in declared.keys() {
            classes.add(name, &declared, 1, &mut context.budget)?;
        }
        Ok(classes)
    }

    /// Adds a class after the classes of its members.
    fn add(
        &mut self,
        name: &str,
        declared: &BTreeMap<&str, &Node<'_>>,
        depth: usize,
        budget: &mut Budget,
    ) -> Result<()> {
        let Some(class) = declared.get(name).filter(|_| !self.0.contains_key(name)) else { return Ok(()) };
        if depth > MAX_DEPTH {
            return Err(class.blame(too_deep().about(format!("class {}", quoted(name)))));
        }
        let written = Written::of_class(class);
        for inner in written.classes() {
            self.add(inner, declared, depth + 1, budget)?;
        }
        let properties = written.with_defaults(self, budget).map_err(|error| class.blame(error))?;
        self.0.insert(name.to_owned(), properties);
        Ok(())
    }
}

fn find_project(context: &mut Context<'_>) -> Option<PathBuf> {
    for folder in folder_of(&context.home).ancestors() {
        let mut names = context.files.list(folder).unwrap_or_default();
        names.retain(|name| name.to_ascii_lowercase().ends_with(".tiled-project") && !is_hidden(name));
        let Some(first) = names.iter().min() else { continue };
        let path = folder.join(first);
        if names.len() > 1 {
            let advice = "name the right one with `tiled_project` in a rules file";
            context
                .warnings
                .add(&path, format!("this project was taken of the {} in its folder; {advice}", names.len()));
        }
        return Some(path);
    }
    None
}
