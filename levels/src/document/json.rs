//! JSON into nodes, one level at a time over raw values.
//!
//! A raw value is a slice of the file. That gives each node its place, and leaves the long arrays of cells as text,
//! for the reader that CSV uses too.

use std::borrow::Cow;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::{Node, NodeCount, Source};
use crate::error::{Error, Result};

/// Most of an LDtk file is under these keys. They stay text, which is far smaller than a node for each tile.
const BULK: [&str; 4] = ["autoLayerTiles", "autoRuleGroups", "gridTiles", "realEditorValues"];

pub fn parse<'a>(source: &'a Source<'a>) -> Result<Node<'a>> {
    Parser { source, count: NodeCount::default() }.object(Cow::Borrowed(""), source.text(), 1)
}

/// The items of a field that is an array, as text.
pub fn list_items(field: &str) -> Option<Vec<Cow<'_, str>>> {
    let items: Vec<&RawValue> = serde_json::from_str(field).ok()?;
    Some(items.into_iter().map(|item| unquote(item.get())).collect())
}

struct Parser<'a> {
    source: &'a Source<'a>,
    count: NodeCount,
}

impl<'a> Parser<'a> {
    fn object(&mut self, tag: Cow<'a, str>, text: &'a str, depth: usize) -> Result<Node<'a>> {
        let mut node = Node::new(self.source, self.offset_of(text), tag);
        self.count.add(depth).map_err(|error| node.blame(error))?;
        let Members(members) = serde_json::from_str(text).map_err(|error| self.invalid(text, &error))?;
        for (key, value) in members {
            let key = unquote(key);
            match value.as_bytes() {
                [b'[', ..] if BULK.contains(&&*key) => node.add_field(key, Some(value.into()))?,
                [b'{', ..] => node.children.push(self.object(key, value, depth + 1)?),
                [b'[', ..] if value.contains('{') => self.array(&mut node, key, value, depth + 1)?,
                b"null" => node.add_field(key, None)?,
                _ => node.add_field(key, Some(unquote(value)))?,
            }
        }
        Ok(node)
    }

    /// The objects of an array become children, so that they nest as deep as their XML twins.
    fn array(&mut self, parent: &mut Node<'a>, key: Cow<'a, str>, text: &'a str, depth: usize) -> Result<()> {
        let items: Vec<&RawValue> = serde_json::from_str(text).map_err(|error| self.invalid(text, &error))?;
        let before = parent.children.len();
        for item in items.into_iter().map(RawValue::get).filter(|item| item.starts_with('{')) {
            parent.children.push(Node { listed: true, ..self.object(key.clone(), item, depth)? });
        }
        if parent.children.len() == before {
            parent.add_field(key, Some(text.into()))?;
        }
        Ok(())
    }

    fn offset_of(&self, part: &str) -> usize {
        part.as_ptr().addr() - self.source.text().as_ptr().addr()
    }

    fn invalid(&self, text: &str, error: &serde_json::Error) -> Error {
        let lines_before: usize = text.split_inclusive('\n').take(error.line().saturating_sub(1)).map(str::len).sum();
        let offset = self.offset_of(text) + lines_before + error.column().saturating_sub(1);
        let message = error.to_string();
        let cause = message.split(" at line ").next().unwrap_or_default();
        let problem = if error.is_eof() { "the file is cut off" } else { "invalid JSON" };
        self.source.blame(offset, Error::malformed(format!("{problem}: {cause}")))
    }
}

/// The contents of a string, or any other value as it was written.
fn unquote(raw: &str) -> Cow<'_, str> {
    match raw.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        // Only half a surrogate pair can fail here, and a name is still of use with its escapes.
        Some(inside) if inside.contains('\\') => serde_json::from_str(raw).map_or(inside.into(), Cow::Owned),
        Some(inside) => inside.into(),
        None => raw.into(),
    }
}

/// An object's keys and values as they were written, in order.
struct Members<'a>(Vec<(&'a str, &'a str)>);

impl<'de> Deserialize<'de> for Members<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'de> Visitor<'de> for Members<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> std::result::Result<Self, A::Error> {
        while let Some((key, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            self.0.push((key.get(), value.get()));
        }
        Ok(self)
    }
}
