//! The IntGrid and entity layers of one level.

use std::collections::BTreeMap;
use std::rc::Rc;

use crate::budget::Budget;
use crate::document::{Node, list_items, parse_cells};
use crate::error::{Error, Result, quoted};
use crate::properties::{Properties, nested_name, parse_number};
use crate::report::Content;
use crate::scene::{Affine, Body, Cells, Figure, Lattice, Layer, Palette, Point, Scene, Tags, Thing, point};

/// The names of the IntGrid values, by the uid of their layer's definition.
#[derive(Default)]
pub struct ValueNames(BTreeMap<u32, BTreeMap<u32, Rc<str>>>);

impl ValueNames {
    pub fn read(project: &Node<'_>) -> Result<Self> {
        let mut layers = BTreeMap::new();
        for layer in project.all(&["defs"]).flat_map(|definitions| definitions.all(&["layers"])) {
            let mut names = BTreeMap::new();
            for (position, value) in (1..).zip(layer.all(&["intGridValues"])) {
                names.insert(value.get("value")?.unwrap_or(position), value.word("identifier").into());
            }
            layers.insert(layer.get_or_zero("uid")?, names);
        }
        Ok(Self(layers))
    }
}

pub fn read_layers(level: &Node<'_>, offset: Point, names: &ValueNames, budget: &mut Budget) -> Result<Scene> {
    let mut layers = Vec::new();
    for node in level.all(&["layerInstances"]) {
        let name = node.word("__identifier");
        let origin = offset + point(node.get_or_zero("__pxTotalOffsetX")?, node.get_or_zero("__pxTotalOffsetY")?);
        let (content, things, cells) = match node.word("__type").to_ascii_lowercase().as_str() {
            "intgrid" => {
                let blame = |error: Error| node.blame(error.about(format!("layer {}", quoted(name))));
                let (things, cells) = read_int_grid(node, origin, names, budget).map_err(blame)?;
                (Content::IntGrid, things, Some(cells))
            }
            "entities" => {
                let entities = node.all(&["entityInstances"]).map(|entity| read_entity(entity, origin));
                (Content::Objects, entities.collect::<Result<_>>()?, None)
            }
            _ => continue,
        };
        let tags = Tags { name: name.into(), ..Tags::default() };
        layers.push(Layer { tags, groups: Vec::new(), content, things, cells });
    }
    // LDtk lists the top layer first, and a scene lists it last.
    layers.reverse();
    Ok(Scene { file: level.file().to_owned(), layers })
}

fn read_int_grid(
    layer: &Node<'_>,
    origin: Point,
    names: &ValueNames,
    budget: &mut Budget,
) -> Result<(Vec<Thing>, Cells)> {
    let side: u32 = layer.require("__gridSize")?;
    if side == 0 {
        return Err(Error::malformed("`__gridSize` must be larger than 0"));
    }
    let size = [layer.require("__cWid")?, layer.require("__cHei")?];
    let text = layer.text("intGridCsv");
    let text =
        text.ok_or_else(|| Error::malformed("`intGridCsv` is missing; save the project with LDtk 0.8 or later"))?;
    // Values that this level does not use still become kinds, so that the project's levels agree on them.
    let names = names.0.get(&layer.get_or_zero("layerDefUid")?);
    let mut palette = Palette::new(names.iter().flat_map(|names| names.keys().copied()), budget)?;
    let chunks = vec![palette.read_chunk([0, 0], size, budget, |sink| parse_cells(text, sink))?];
    let mut things = Vec::new();
    for used in palette.into_used() {
        let name = names.and_then(|names| names.get(&used.value)).cloned().unwrap_or_default();
        let tags = Tags { class: name, ..Tags::default() };
        budget.charge(tags.bytes())?;
        things.push(Thing { tags, value: Some(used.value), count: used.count, body: Body::Cell, ..Thing::default() });
    }
    Ok((things, Cells { lattice: Lattice::rectangular(point(side.into(), side.into()), origin), chunks }))
}

/// An entity is a marker at its pivot, and a rectangle for the rules that take it.
fn read_entity(entity: &Node<'_>, origin: Point) -> Result<Thing> {
    let at = origin + read_pair(entity, "px")?;
    let size = point(entity.get_or_zero("width")?, entity.get_or_zero("height")?);
    let pivot = if entity.has("__pivot") { read_pair(entity, "__pivot")? } else { Point::ZERO };
    let mut pairs = Vec::new();
    for field in entity.all(&["fieldInstances"]) {
        collect_field(field, &mut pairs);
    }
    pairs.extend(entity.text("iid").map(|iid| ("iid".to_owned(), iid.to_owned())));
    let name: Rc<str> = entity.word("__identifier").into();
    Ok(Thing {
        tags: Tags { class: name.clone(), name, properties: Properties::new(pairs) },
        count: 1,
        body: Body::Figure(Figure::rectangle(Affine::scaling(size).shifted(at - pivot.times(size)))),
        marker: Some(at),
        ..Thing::default()
    })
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
