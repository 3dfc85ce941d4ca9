//! The kind that the defaults give to what they take: solid, unless its class or properties say otherwise.

use carom_core::limits::MAX_COORDINATE;
use carom_core::{Role, TileKind, Vec2};

use super::pattern::{letters, shortened};
use super::pick::kind_named;
use super::words::{Sense, sense};
use crate::properties::{parse_flag, parse_number};
use crate::scene::{Tags, point};

/// `tags` runs from the nearest to the farthest: a tile's shape, the tile or object, the layer.
pub fn kind_of(tags: &[&Tags]) -> TileKind {
    let class = tags.iter().map(|tags| &*tags.class).find(|class| !class.is_empty());
    let mut kind = if one_way_flag(tags) == Some(true) {
        kind_named("one_way")
    } else if is_marked(tags, &["hazard"]) {
        kind_named("hazard")
    } else if is_marked(tags, &["trigger", "isTrigger", "is_trigger", "sensor", "isSensor", "is_sensor"]) {
        TileKind::new(class.map_or("trigger", shortened), Role::Trigger)
    } else if one_way_flag(tags).is_none() && tags.iter().any(|tags| is_named_one_way(tags)) {
        kind_named("one_way")
    } else {
        kind_named("solid")
    };
    // A game may mean something else by these names, so a value that makes no sense here is passed over.
    let amount = |name, max: f32| {
        let number = property(tags, &[name]).and_then(parse_number);
        number.map(|number| number as f32).filter(|number| (0.0..=max).contains(number))
    };
    kind.surface.bounce = amount("bounce", 1.0);
    kind.surface.friction = amount("friction", MAX_COORDINATE);
    kind.surface.kick = amount("kick", MAX_COORDINATE).unwrap_or(0.0);
    let velocity = property(tags, &["surface_velocity", "surfaceVelocity"]).and_then(parse_velocity);
    kind.surface.velocity = velocity.unwrap_or_default();
    kind.open_side = property(tags, &["open_side", "openSide"]).and_then(parse_side);
    kind
}

/// The class, and the first items of a list called `tags`, which is where the enum tags of LDtk's tiles are.
pub fn classes(tags: &Tags) -> impl Iterator<Item = &str> {
    const MAX_TAGS: usize = 16;
    [&*tags.class].into_iter().chain(tags.properties.items("tags").take(MAX_TAGS)).filter(|class| !class.is_empty())
}

/// What the nearest property for one-way says.
pub fn one_way_flag(tags: &[&Tags]) -> Option<bool> {
    const NAMES: [&str; 10] = [
        "oneway",
        "one_way",
        "one-way",
        "isOneWay",
        "oneWayPlatform",
        "one_way_platform",
        "jumpthrough",
        "jump_through",
        "jumpthru",
        "semisolid",
    ];
    property(tags, &NAMES).and_then(parse_flag)
}

fn is_named_one_way(tags: &Tags) -> bool {
    classes(tags).chain([&*tags.name]).any(|name| sense(name) == Sense::OneWay)
}

/// Whether a property of one of these names is true, or else a class is one of them.
fn is_marked(tags: &[&Tags], names: &[&str]) -> bool {
    let by_class = || tags.iter().flat_map(|tags| classes(tags)).any(|class| names.contains(&&*letters(class)));
    property(tags, names).and_then(parse_flag).unwrap_or_else(by_class)
}

/// The nearest property that has one of these names. No value of use here is long.
fn property<'a>(tags: &[&'a Tags], names: &[&str]) -> Option<&'a str> {
    tags.iter().find_map(|tags| names.iter().find_map(|name| tags.properties.get(name))).map(shortened)
}

/// Reads `x,y`.
pub fn parse_velocity(text: &str) -> Option<Vec2> {
    let part = |text| parse_number(text).map(|part| part as f32).filter(|part| part.abs() <= MAX_COORDINATE);
    text.split_once(',').and_then(|(x, y)| Some(Vec2::new(part(x)?, part(y)?)))
}

/// Reads `up`, `down`, `left`, `right` or `x,y` as a unit vector.
pub fn parse_side(text: &str) -> Option<Vec2> {
    let direction = match text.trim().to_ascii_lowercase().as_str() {
        "up" => point(0.0, -1.0),
        "down" => point(0.0, 1.0),
        "left" => point(-1.0, 0.0),
        "right" => point(1.0, 0.0),
        other => other.split_once(',').and_then(|(x, y)| Some(point(parse_number(x)?, parse_number(y)?)))?,
    };
    direction.length().is_normal().then(|| (direction * direction.length().recip()).to_vec2())
}
