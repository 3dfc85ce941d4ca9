//! Names, classes and custom properties, in each of the ways that Tiled has written them.

use super::library::Library;
use super::project::Classes;
use crate::budget::Budget;
use crate::document::Node;
use crate::error::Result;
use crate::properties::{Properties, nested_name};
use crate::scene::Tags;

/// Reads the tags of an object or a tile, whose class is `type` in every version but 1.9.
pub fn read_tags(node: &Node<'_>, library: &mut Library<'_, '_>) -> Result<Tags> {
    let class = Some(node.word("class")).filter(|class| !class.is_empty()).unwrap_or(node.word("type"));
    Ok(Tags { class: class.into(), ..read_layer_tags(node, library)? })
}

/// Reads the tags of a layer, whose `type` in JSON is what sort of layer it is.
pub fn read_layer_tags(node: &Node<'_>, library: &mut Library<'_, '_>) -> Result<Tags> {
    let mut written = Written::default();
    written.add_properties(node, "");
    let properties = if written.of_classes.is_empty() {
        Properties::new(written.pairs)
    } else {
        let (classes, budget) = library.classes()?;
        written.with_defaults(classes, budget).map_err(|error| node.blame(error))?
    };
    Ok(Tags { name: node.word("name").into(), class: node.word("class").into(), properties })
}

/// Reads a JSON object whose members are the properties, as they were written before Tiled 1.2.
pub fn read_members(node: &Node<'_>) -> Properties {
    let mut written = Written::default();
    written.add_members(node, "");
    Properties::new(written.pairs)
}

/// Properties as a file has them, without the members that are left at the defaults of their class.
#[derive(Default)]
pub struct Written {
    pairs: Vec<(String, String)>,
    /// The name and the class of each property whose value is of a class.
    of_classes: Vec<(String, String)>,
}

impl Written {
    /// The members of a class that a project declares.
    pub fn of_class(class: &Node<'_>) -> Self {
        let mut written = Self::default();
        class.all(&["members"]).for_each(|member| written.add_property(member, ""));
        written
    }

    pub fn classes(&self) -> impl Iterator<Item = &str> {
        self.of_classes.iter().map(|(_, class)| class.as_str())
    }

    pub fn with_defaults(mut self, classes: &Classes, budget: &mut Budget) -> Result<Properties> {
        // An outer class overrides the defaults of those inside it, and is listed first.
        for (prefix, class) in &self.of_classes {
            let Some(defaults) = classes.get(class) else { continue };
            budget.charge(defaults.bytes() + defaults.iter().len() * prefix.len())?;
            self.pairs.extend(defaults.iter().map(|(name, value)| (nested_name(prefix, name), value.to_owned())));
        }
        Ok(Properties::new(self.pairs))
    }

    fn add_properties(&mut self, owner: &Node<'_>, prefix: &str) {
        for node in owner.all(&["properties"]) {
            if node.is_listed() {
                self.add_property(node, prefix);
            } else if node.child("property").is_some() {
                node.all(&["property"]).for_each(|property| self.add_property(property, prefix));
            } else {
                self.add_members(node, prefix);
            }
        }
    }

    fn add_property(&mut self, property: &Node<'_>, prefix: &str) {
        self.add_value(property, nested_name(prefix, property.word("name")));
    }

    /// Adds the value of a property, or of an item of a list.
    fn add_value(&mut self, holder: &Node<'_>, name: String) {
        let sort = holder.word("type");
        if sort == "class" {
            let class = holder.text("propertytype").or(holder.text("propertyType")).unwrap_or_default();
            self.of_classes.push((name.clone(), class.to_owned()));
        }
        if sort == "list" {
            self.add_items(holder.all(&["item", "value"]), &name);
        } else if let Some(members) = holder.child("value") {
            self.add_members(members, &name);
        } else if sort == "class" || holder.child("properties").is_some() {
            self.add_properties(holder, &name);
        } else {
            // In XML, text of several lines stands between the tags.
            let value = holder.text("value").map_or_else(|| holder.content().replace("\r\n", "\n"), str::to_owned);
            self.pairs.push((name, value));
        }
    }

    fn add_items<'n>(&mut self, items: impl Iterator<Item = &'n Node<'n>>, list: &str) {
        for (index, item) in items.enumerate() {
            self.add_value(item, nested_name(list, &index.to_string()));
        }
    }

    fn add_members(&mut self, node: &Node<'_>, prefix: &str) {
        let plain = node.fields().filter(|&(_, value)| value != "[]");
        self.pairs.extend(plain.map(|(name, value)| (nested_name(prefix, name), value.to_owned())));
        for member in node.children().chunk_by(|a, b| a.tag() == b.tag()) {
            let name = nested_name(prefix, member[0].tag());
            if member[0].is_listed() && member[0].has("value") {
                self.add_items(member.iter(), &name);
            } else {
                self.add_members(&member[0], &name);
            }
        }
    }
}
