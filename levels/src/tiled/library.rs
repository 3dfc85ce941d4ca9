//! External tilesets, templates and the project, each read once however many maps and objects use it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::object::Object;
use super::project::Classes;
use super::tileset::{Tileset, Tilesets};
use crate::budget::{Budget, MAX_DEPTH, too_deep};
use crate::context::Context;
use crate::document::{self, Node};
use crate::error::{ErrorKind, Result, printable};
use crate::files::resolve;
use crate::scene::{Missing, Tags, Thing};

pub struct Library<'c, 'f> {
    pub context: &'c mut Context<'f>,
    tilesets: BTreeMap<PathBuf, Rc<Tileset>>,
    templates: BTreeMap<PathBuf, Object>,
    /// Looked for when the first class is met, since most maps have none.
    classes: Option<Classes>,
    /// The files being read, each for the one before it.
    open: Vec<PathBuf>,
}

/// A file's contents, or the word that it could not be read.
type Found<T> = std::result::Result<T, String>;

impl<'c, 'f> Library<'c, 'f> {
    pub fn new(context: &'c mut Context<'f>) -> Self {
        Self { context, tilesets: BTreeMap::new(), templates: BTreeMap::new(), classes: None, open: Vec::new() }
    }

    pub fn tileset(&mut self, user: &Node<'_>, reference: &str) -> Result<Rc<Tileset>> {
        let path = resolve(user.file(), reference);
        if let Some(tileset) = self.tilesets.get(&path) {
            return Ok(tileset.clone());
        }
        let found = self.read(user, &path, |root, library| {
            if super::is_map(root) || !["tilewidth", "tile", "tiles"].iter().any(|name| root.has(name)) {
                return Err(root.malformed("a map uses this file as a tileset, but it is none"));
            }
            Tileset::read(root, library)
        })?;
        let tileset = Rc::new(found.unwrap_or_else(|cause| Tileset::absent(self.missing(user, "tileset", &cause))));
        self.tilesets.insert(path, tileset.clone());
        Ok(tileset)
    }

    pub fn template(&mut self, user: &Node<'_>, reference: &str) -> Result<Object> {
        let path = resolve(user.file(), reference);
        if let Some(template) = self.templates.get(&path) {
            return Ok(template.clone());
        }
        let found = self.read(user, &path, |root, library| {
            let object = root.child("object");
            let object = object.ok_or_else(|| root.malformed("this file is used as a template, but has no object"))?;
            Object::read(object, &Tilesets::read(root, library)?, library)
        })?;
        let template = found.unwrap_or_else(|cause| Object::absent(self.missing(user, "template", &cause)));
        self.templates.insert(path, template.clone());
        Ok(template)
    }

    /// The project's classes, and the budget to charge for copies of their properties.
    pub fn classes(&mut self) -> Result<(&Classes, &mut Budget)> {
        let classes = match self.classes.take() {
            Some(classes) => classes,
            None => Classes::of_project(self.context)?,
        };
        Ok((self.classes.insert(classes), &mut self.context.budget))
    }

    /// Adds the properties of the class. Those of a template or a tile outrank them, so this comes last.
    pub fn add_class_defaults(&mut self, tags: &mut Tags) -> Result<()> {
        if !tags.class.is_empty()
            && let Some(defaults) = self.classes()?.0.get(&tags.class)
        {
            tags.properties = tags.properties.clone().over(defaults);
        }
        Ok(())
    }

    /// Gives a thing the defaults of its class, and charges for it: it may be far larger than its text.
    pub fn complete(&mut self, node: &Node<'_>, mut thing: Thing) -> Result<Thing> {
        self.add_class_defaults(&mut thing.tags)?;
        self.context.budget.charge(thing.shared_bytes()).map_err(|error| node.blame(error))?;
        Ok(thing)
    }

    fn read<T>(
        &mut self,
        user: &Node<'_>,
        path: &Path,
        interpret: impl FnOnce(&Node<'_>, &mut Self) -> Result<T>,
    ) -> Result<Found<T>> {
        if let Some(start) = self.open.iter().position(|open| open == path) {
            let names: Vec<_> = self.open[start..].iter().map(|open| open.to_string_lossy()).collect();
            let cycle = printable(&format!("{} -> {}", names.join(" -> "), path.display()));
            return Err(user.malformed(format!("files refer to each other in a cycle: {cycle}")));
        }
        if self.open.len() >= MAX_DEPTH {
            return Err(user.blame(too_deep().about("templates")));
        }
        let source = match self.context.read(path) {
            Err(error) if error.kind() == ErrorKind::Unreadable => return Ok(Err(error.to_string())),
            other => other?,
        };
        self.open.push(path.to_owned());
        let contents = interpret(&document::parse(&source)?, self)?;
        self.open.pop();
        Ok(Ok(contents))
    }

    /// Warns of a missing file. The rules make that an error if they need what it holds.
    fn missing(&mut self, user: &Node<'_>, what: &str, cause: &str) -> Missing {
        let message = format!("the {what} {cause}");
        self.context.warnings.add(user.file(), &message);
        message.into()
    }
}
