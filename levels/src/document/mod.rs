//! XML and JSON as one kind of tree, so that each editor's format needs only one reader.
//!
//! Values stay text until they are asked for, and every node knows its place in its file.

mod json;
mod numbers;
mod source;
mod xml;

use std::borrow::Cow;
use std::path::Path;

pub use json::list_items;
pub use numbers::{CellSink, parse_cells};
pub use source::{Source, warn_of_invalid_bytes};

use crate::budget::{MAX_DEPTH, too_deep};
use crate::error::{Error, Result, quoted};
use crate::properties::{parse_flag, parse_number};

/// Bounds the tree, whose nodes are far larger than the shortest text that makes one.
const MAX_NODES: usize = 1 << 24;

/// Fields are searched one by one, and some of a map's for each of its layers.
const MAX_FIELDS: usize = 4096;

/// An XML element or a JSON object.
pub struct Node<'a> {
    source: &'a Source<'a>,
    offset: usize,
    /// The element's name, or the key under which the object, or its array, stands.
    tag: Cow<'a, str>,
    /// Attributes, or the members that hold no objects. An array is kept as it was written; `None` is null.
    fields: Vec<(Cow<'a, str>, Option<Cow<'a, str>>)>,
    children: Vec<Node<'a>>,
    content: Cow<'a, str>,
    /// Whether this is an element of a JSON array.
    listed: bool,
}

/// Parses XML or JSON, whichever the text is. File extensions are too often wrong to go by.
pub fn parse<'a>(source: &'a Source<'a>) -> Result<Node<'a>> {
    let text = source.text().trim_start();
    let problem = match text.bytes().next() {
        // No format allows a zero byte, and the parsers would only call it a stray character.
        Some(_) if text.bytes().take(2).any(|byte| byte == 0) => {
            "this is not a Tiled, LDtk or baked file in UTF-8: it has zero bytes".to_owned()
        }
        Some(b'<') => return xml::parse(source),
        Some(b'{') => return json::parse(source),
        None => "the file is empty".to_owned(),
        Some(b'0'..=b'9') if text.bytes().all(|byte| byte.is_ascii_digit() || b", \r\n".contains(&byte)) => {
            let advice = "load the .ldtk file or the Tiled map that it was exported from";
            format!("this is a table of numbers, as in LDtk's simplified export; {advice}")
        }
        Some(_) => {
            let start = quoted(text.lines().next().unwrap_or_default());
            format!("this is not a Tiled, LDtk or baked file: it starts with {start}")
        }
    };
    Err(source.blame(0, Error::not_a_map(problem)))
}

/// Holds a parser to the limits on depth and size.
#[derive(Default)]
struct NodeCount(usize);

impl NodeCount {
    fn add(&mut self, depth: usize) -> Result<()> {
        self.0 += 1;
        if depth > MAX_DEPTH {
            return Err(too_deep());
        }
        if self.0 > MAX_NODES {
            return Err(Error::limit(format!("the file has more elements than the limit of {MAX_NODES}")));
        }
        Ok(())
    }
}

impl<'a> Node<'a> {
    fn new(source: &'a Source<'a>, offset: usize, tag: Cow<'a, str>) -> Self {
        let (fields, children, content) = Default::default();
        Self { source, offset, tag, fields, children, content, listed: false }
    }

    fn add_field(&mut self, name: Cow<'a, str>, value: Option<Cow<'a, str>>) -> Result<()> {
        if self.fields.len() == MAX_FIELDS {
            return Err(self.blame(Error::limit(format!("an element has more fields than the limit of {MAX_FIELDS}"))));
        }
        self.fields.push((name, value));
        Ok(())
    }

    pub fn file(&self) -> &'a Path {
        self.source.path()
    }

    pub fn tag(&self) -> &str {
        &self.tag
    }

    pub fn is_listed(&self) -> bool {
        self.listed
    }

    /// The text between an XML element's tags.
    pub fn content(&self) -> &str {
        &self.content
    }

    pub fn children(&self) -> &[Node<'a>] {
        &self.children
    }

    /// The children that have one of these tags. XML says `tileset` where JSON says `tilesets`.
    pub fn all<'n>(&'n self, tags: &'n [&str]) -> impl Iterator<Item = &'n Node<'a>> {
        self.children.iter().filter(|child| tags.contains(&child.tag()))
    }

    pub fn child(&self, tag: &str) -> Option<&Node<'a>> {
        self.children.iter().find(|child| child.tag == tag)
    }

    /// The fields that are not null.
    pub fn fields(&self) -> impl Iterator<Item = (&str, &str)> {
        self.fields.iter().filter_map(|(name, value)| Some((&**name, value.as_deref()?)))
    }

    /// Whether there is a field, even a null, or a child of this name.
    pub fn has(&self, name: &str) -> bool {
        self.fields.iter().any(|(key, _)| key == name) || self.child(name).is_some()
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.fields().find_map(|(key, value)| (key == name).then_some(value))
    }

    /// A field that is a name or a keyword, without the spaces around it; empty if there is none.
    pub fn word(&self, name: &str) -> &str {
        self.text(name).unwrap_or_default().trim()
    }

    pub fn flag(&self, name: &str) -> bool {
        self.text(name).and_then(parse_flag).unwrap_or(false)
    }

    /// An optional field. One that is there but is no such number is an error, never a default.
    pub fn get<T: Field>(&self, name: &str) -> Result<Option<T>> {
        let Some((_, value)) = self.fields.iter().find(|(key, _)| key == name) else { return Ok(None) };
        value.as_deref().and_then(parse_number).and_then(T::from_number).map(Some).ok_or_else(|| {
            let found = value.as_deref().map_or("null".to_owned(), quoted);
            self.malformed(format!("`{name}` is {found}, which is not {}", T::EXPECTED))
        })
    }

    pub fn get_or_zero<T: Field + Default>(&self, name: &str) -> Result<T> {
        Ok(self.get(name)?.unwrap_or_default())
    }

    pub fn require<T: Field>(&self, name: &str) -> Result<T> {
        self.get(name)?.ok_or_else(|| self.malformed(format!("`{name}` is missing")))
    }

    /// Puts this node's place on an error that has none.
    pub fn blame(&self, error: Error) -> Error {
        self.source.blame(self.offset, error)
    }

    pub fn malformed(&self, message: impl Into<String>) -> Error {
        self.blame(Error::malformed(message))
    }
}

/// A numeric type that a field can be read as. Tools write whole numbers as `16.0` and `1.6e1` too.
pub trait Field: Sized {
    const EXPECTED: &str;
    fn from_number(number: f64) -> Option<Self>;
}

impl Field for f64 {
    const EXPECTED: &str = "a finite number";
    fn from_number(number: f64) -> Option<Self> {
        Some(number)
    }
}

impl Field for u32 {
    const EXPECTED: &str = "a whole number within the limit of 0 to 4294967295";
    fn from_number(number: f64) -> Option<Self> {
        Some(number as u32).filter(|&whole| f64::from(whole) == number)
    }
}

impl Field for i32 {
    const EXPECTED: &str = "a whole number within the limit of ±2147483647";
    fn from_number(number: f64) -> Option<Self> {
        Some(number as i32).filter(|&whole| f64::from(whole) == number)
    }
}

/// The 32 bits of a cell. Tools with no unsigned type write those whose top bit is set as negative.
pub struct Bits(pub u32);

impl Field for Bits {
    const EXPECTED: &str = "a whole number of 32 bits";
    fn from_number(number: f64) -> Option<Self> {
        u32::from_number(number).or_else(|| i32::from_number(number).map(i32::cast_unsigned)).map(Self)
    }
}
