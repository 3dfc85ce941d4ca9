//! Reads LDtk projects and level files, from 0.8 on.

mod layers;
mod worlds;

use crate::context::Context;
use crate::document::{self, Node};
use crate::error::{Result, quoted};
use crate::files::resolve;
use crate::scene::{Point, Scene};
use layers::{ValueNames, read_layers};

pub fn is_project(root: &Node<'_>) -> bool {
    root.has("jsonVersion") || root.has("defs")
}

/// Whether this is a level that was saved in a file of its own.
pub fn is_level(root: &Node<'_>) -> bool {
    root.has("layerInstances")
}

/// Reads the level or the world that `wanted` names, or else the first world.
pub fn read_project(project: &Node<'_>, wanted: Option<&str>, context: &mut Context<'_>) -> Result<Vec<Scene>> {
    let names = ValueNames::read(project)?;
    let placed = worlds::choose(project, wanted, &mut context.warnings)?;
    placed.into_iter().map(|(level, offset)| read_inline_or_external(level, offset, &names, context)).collect()
}

/// Reads a level file without its project, which is where the names of IntGrid values are.
pub fn read_level(level: &Node<'_>, context: &mut Context<'_>) -> Result<Scene> {
    read_layers(level, Point::ZERO, &ValueNames::default(), &mut context.budget)
}

fn read_inline_or_external(
    level: &Node<'_>,
    offset: Point,
    names: &ValueNames,
    context: &mut Context<'_>,
) -> Result<Scene> {
    let reference = level.word("externalRelPath");
    if reference.is_empty() || level.child("layerInstances").is_some() {
        return read_layers(level, offset, names, &mut context.budget);
    }
    let about = format!("level {}", quoted(level.word("identifier")));
    let source = context.read(&resolve(level.file(), reference)).map_err(|error| error.about(about))?;
    let root = document::parse(&source)?;
    if !is_level(&root) {
        return Err(root.malformed("a project uses this file as a level, but it has no `layerInstances`"));
    }
    read_layers(&root, offset, names, &mut context.budget)
}
