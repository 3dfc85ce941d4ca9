//! Reads Tiled's maps, tilesets, templates and worlds, in XML or JSON.

mod data;
mod layers;
mod library;
mod object;
mod placement;
mod project;
mod projection;
mod tags;
mod tileset;
mod world;

pub use world::read_world;

use crate::context::Context;
use crate::document::Node;
use crate::error::Result;
use crate::scene::{Point, Scene, point};
use library::Library;

pub fn is_map(root: &Node<'_>) -> bool {
    root.tag() == "map" || root.word("type").eq_ignore_ascii_case("map") || root.has("layers")
}

pub fn is_world(root: &Node<'_>) -> bool {
    root.word("type").eq_ignore_ascii_case("world") || root.has("maps") || root.has("patterns")
}

pub fn read_map(root: &Node<'_>, context: &mut Context<'_>) -> Result<Scene> {
    layers::read_map(root, Point::ZERO, &mut Library::new(context))
}

/// Two fields that make a point, each zero unless given.
fn read_point(node: &Node<'_>, x: &str, y: &str) -> Result<Point> {
    Ok(point(node.get_or_zero(x)?, node.get_or_zero(y)?))
}
