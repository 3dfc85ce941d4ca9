//! Names, classes and custom properties, in each of the ways that Tiled has written them.

use crate::document::Node;
use crate::properties::{Properties, nested_name};
use crate::scene::Tags;

/// Reads the tags of an object or a tile, whose class is `type` in every version but 1.9.
pub fn read_tags(node: &Node<'_>) -> Tags {
    let class = Some(node.word("class")).filter(|class| !class.is_empty()).unwrap_or(node.word("type"));
    Tags { class: class.into(), ..read_layer_tags(node) }
}

/// Reads the tags of a layer, whose `type` in JSON is what sort of layer it is.
pub fn read_layer_tags(node: &Node<'_>) -> Tags {
    let mut pairs = Vec::new();
    collect_properties(node, "", &mut pairs);
    Tags { name: node.word("name").into(), class: node.word("class").into(), properties: Properties::new(pairs) }
}

/// Reads a JSON object whose members are the properties, as they were written before Tiled 1.2.
pub fn read_members(node: &Node<'_>) -> Properties {
    let mut pairs = Vec::new();
    collect_members(node, "", &mut pairs);
    Properties::new(pairs)
}

fn collect_properties(owner: &Node<'_>, prefix: &str, pairs: &mut Vec<(String, String)>) {
    for node in owner.all(&["properties"]) {
        if node.is_listed() {
            collect_property(node, prefix, pairs);
        } else if node.child("property").is_some() {
            node.all(&["property"]).for_each(|property| collect_property(property, prefix, pairs));
        } else {
            collect_members(node, prefix, pairs);
        }
    }
}

fn collect_property(property: &Node<'_>, prefix: &str, pairs: &mut Vec<(String, String)>) {
    let name = nested_name(prefix, property.word("name"));
    if let Some(members) = property.child("value") {
        collect_members(members, &name, pairs);
    } else if property.child("properties").is_some() {
        collect_properties(property, &name, pairs);
    } else {
        // In XML, text of several lines stands between the tags.
        let value = property.text("value").map_or_else(|| property.content().replace("\r\n", "\n"), str::to_owned);
        pairs.push((name, value));
    }
}

fn collect_members(node: &Node<'_>, prefix: &str, pairs: &mut Vec<(String, String)>) {
    pairs.extend(node.fields().map(|(name, value)| (nested_name(prefix, name), value.to_owned())));
    for child in node.children() {
        collect_members(child, &nested_name(prefix, child.tag()), pairs);
    }
}
