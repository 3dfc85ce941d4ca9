//! Entities: each is a marker at its pivot, and a rectangle for the rules that take it.

use std::collections::BTreeSet;
use std::rc::Rc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::document::{Node, list_items};
use crate::error::Result;
use crate::properties::{Properties, nested_name, parse_number};
use crate::scene::{Affine, Body, Figure, Point, Tags, Thing, point};

/// Numbers the entities of one load by their `iid`, so that each keeps its number when others are added, and whether
/// its level is loaded alone or with its world.
#[derive(Default)]
pub struct EntityIds(BTreeSet<u32>);

impl EntityIds {
    /// A number that is not zero, fits a signed integer, and has not been given yet.
    fn give(&mut self, key: &str) -> u32 {
        let mut seed = 0;
        loop {
            let id = (xxh3_64_with_seed(key.as_bytes(), seed) >> 33) as u32;
            if id != 0 && self.0.insert(id) {
                return id;
            }
            // Copies of one `iid` would all try the same seeds if these counted from zero.
            seed = (seed + 1).max(self.0.len() as u64);
        }
    }
}

pub fn read_entity(
    entity: &Node<'_>,
    level: &str,
    (origin, cell_side): (Point, f64),
    ids: &mut EntityIds,
) -> Result<Thing> {
    let place = read_pair(entity, "px")?;
    let at = origin + place;
    let size = point(entity.get_or_zero("width")?, entity.get_or_zero("height")?);
    let pivot = if entity.has("__pivot") { read_pair(entity, "__pivot")? } else { Point::ZERO };
    let name: Rc<str> = entity.word("__identifier").into();
    let mut pairs = Vec::new();
    for field in entity.all(&["fieldInstances"]) {
        collect_field(field, &mut pairs);
    }
    pairs.extend(entity.text("iid").map(|iid| ("iid".to_owned(), iid.to_owned())));
    let id = match entity.text("iid") {
        Some(iid) => ids.give(iid),
        // Before LDtk 1.0, an entity is known only by what and where it is.
        None => ids.give(&format!("{level} {name} {} {}", place.x, place.y)),
    };
    Ok(Thing {
        id: Some(id),
        tags: Tags { class: name.clone(), name, properties: Properties::new(pairs) },
        count: 1,
        body: Body::Figure(Figure::rectangle(Affine::scaling(size).shifted(at - pivot.times(size)))),
        marker: Some(at),
        route: read_route(entity, place, cell_side),
        ..Thing::default()
    })
}

/// The first field that is a list of points. A point that was left empty is skipped.
fn read_route(entity: &Node<'_>, place: Point, cell_side: f64) -> Vec<Point> {
    let own_cell = place.map(|pixels| (pixels / cell_side).floor());
    let field = entity.all(&["fieldInstances"]).find(|field| field.word("__type") == "Array<Point>");
    let cell = |node: &Node<'_>| Some(point(parse_number(node.word("cx"))?, parse_number(node.word("cy"))?));
    let cells = field.into_iter().flat_map(|field| field.all(&["__value"])).filter_map(cell);
    cells.map(|cell| (cell - own_cell) * cell_side).collect()
}

fn read_pair(node: &Node<'_>, name: &str) -> Result<Point> {
    let items = list_items(node.word(name)).unwrap_or_default();
    match items.iter().map(|item| parse_number(item)).collect::<Vec<_>>()[..] {
        [Some(x), Some(y)] => Ok(point(x, y)),
        _ => Err(node.malformed(format!("`{name}` must be two numbers"))),
    }
}

/// A plain field is one property, an array has one for each item, and a point or a reference one for each member.
fn collect_field(field: &Node<'_>, pairs: &mut Vec<(String, String)>) {
    let name = field.word("__identifier");
    let item_name = |index: usize| nested_name(name, &index.to_string());
    if let Some(value) = field.text("__value") {
        match list_items(value).filter(|_| field.word("__type").starts_with("Array")) {
            Some(items) => pairs.extend(items.into_iter().enumerate().map(|(i, item)| (item_name(i), item.into()))),
            None => pairs.push((name.to_owned(), value.to_owned())),
        }
    }
    for (index, value) in field.all(&["__value"]).enumerate() {
        let prefix = if value.is_listed() { item_name(index) } else { name.to_owned() };
        pairs.extend(value.fields().map(|(member, text)| (nested_name(&prefix, member), text.to_owned())));
    }
}
