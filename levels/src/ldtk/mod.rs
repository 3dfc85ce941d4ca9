//! Reads LDtk projects and level files, from 0.8 on.

mod definitions;
mod entities;
mod layers;
mod tiles;
mod worlds;

use crate::context::Context;
use crate::document::{self, Node};
use crate::error::{Result, quoted};
use crate::files::resolve;
use crate::scene::{Point, Request, Scene, Site, point};
use definitions::Definitions;
use layers::LevelReader;
use worlds::Placed;

pub fn is_project(root: &Node<'_>) -> bool {
    root.has("jsonVersion") || root.has("defs")
}

/// Whether this is a level that was saved in a file of its own.
pub fn is_level(root: &Node<'_>) -> bool {
    root.has("layerInstances")
}

/// Whether this is the `data.json` of a "super simple" export. LDtk misspells the first key.
pub fn is_simplified_export(root: &Node<'_>) -> bool {
    root.has("uniqueIdentifer") || root.has("neighbourLevels") || (root.has("customFields") && root.has("entities"))
}

/// Reads the level or the world that the request names, or else the first world.
pub fn read_project(project: &Node<'_>, request: Request<'_>, context: &mut Context<'_>) -> Result<Vec<Scene>> {
    let definitions = Definitions::read(project, &mut context.budget)?;
    let mut reader = LevelReader { definitions, ..LevelReader::default() };
    let levels = worlds::choose(project, request, &mut context.warnings)?;
    levels.into_iter().map(|placed| read_inline_or_external(placed, &mut reader, context)).collect()
}

/// Reads a level file without its project, which is where the names of IntGrid values and the tags of tiles are.
pub fn read_level(level: &Node<'_>, context: &mut Context<'_>) -> Result<Scene> {
    let placed = Placed { level, offset: Point::ZERO, is_moved: false };
    read_scene(placed, level, &mut LevelReader::default(), context)
}

fn read_inline_or_external(placed: Placed<'_>, reader: &mut LevelReader, context: &mut Context<'_>) -> Result<Scene> {
    let level = placed.level;
    let reference = level.word("externalRelPath");
    if reference.is_empty() || level.child("layerInstances").is_some() {
        return read_scene(placed, level, reader, context);
    }
    let about = format!("level {}", quoted(level.word("identifier")));
    let source = context.read(&resolve(level.file(), reference)).map_err(|error| error.about(about))?;
    let root = document::parse(&source)?;
    if !is_level(&root) {
        return Err(root.malformed("a project uses this file as a level, but it has no `layerInstances`"));
    }
    read_scene(placed, &root, reader, context)
}

/// `contents` holds the layers. For an external level it is another node than the project's own.
fn read_scene(
    Placed { level, offset, is_moved }: Placed<'_>,
    contents: &Node<'_>,
    reader: &mut LevelReader,
    context: &mut Context<'_>,
) -> Result<Scene> {
    let site = Site {
        name: level.word("identifier").to_owned(),
        id: level.text("iid").unwrap_or(level.word("uid")).to_owned(),
        offset,
        bounds: [Point::ZERO, point(level.get_or_zero("pxWid")?, level.get_or_zero("pxHei")?)],
        depth: level.get_or_zero("worldDepth")?,
    };
    let layers = reader.read_layers(contents, if is_moved { offset } else { Point::ZERO }, &mut context.budget)?;
    Ok(Scene { file: contents.file().to_owned(), site, layers })
}
