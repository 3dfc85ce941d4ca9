//! XML into nodes. Entities that a document defines are never expanded or fetched.

use std::borrow::Cow;
use std::fmt::Display;

use quick_xml::events::attributes::Attributes;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};

use super::{Node, NodeCount, Source};
use crate::error::{Error, Result, printable, quoted};

pub fn parse<'a>(source: &'a Source<'a>) -> Result<Node<'a>> {
    let text = source.text();
    let mut reader = Reader::from_str(text);
    let mut open: Vec<Node<'a>> = Vec::new();
    let mut count = NodeCount::default();
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(|error| invalid(source, reader.error_position() as usize, error))?;
        let closes = matches!(event, Event::Empty(_) | Event::End(_));
        match event {
            Event::Start(tag) | Event::Empty(tag) => {
                count.add(open.len() + 1).map_err(|error| source.blame(start, error))?;
                open.push(element(source, start, &tag)?);
            }
            Event::Text(content) => append(&mut open, content.into_inner()),
            Event::CData(content) => append(&mut open, content.into_inner()),
            Event::GeneralRef(_) => {
                let reference = text.get(start..reader.buffer_position() as usize).unwrap_or_default();
                append(&mut open, escape::unescape(reference).map_err(|error| invalid(source, start, error))?);
            }
            Event::Eof => return Err(cut_off(source, &open)),
            _ => {}
        }
        if closes && let Some(closed) = open.pop() {
            match open.last_mut() {
                Some(parent) => parent.children.push(closed),
                None => return Ok(closed),
            }
        }
    }
}

/// Reads the tag that starts at `offset` from the source itself, whose text outlives the reader's event.
fn element<'a>(source: &'a Source<'a>, offset: usize, tag: &BytesStart<'_>) -> Result<Node<'a>> {
    let name_length = tag.name().0.len();
    let inside = source.text().get(offset + 1..offset + 1 + tag.len());
    let Some((inside, name)) = inside.and_then(|inside| Some((inside, inside.get(..name_length)?))) else {
        return Err(invalid(source, offset, "there are stray characters before this tag"));
    };
    let mut node = Node::new(source, offset, name.into());
    for attribute in Attributes::new(inside, name_length).with_checks(false) {
        let attribute = attribute.map_err(|error| invalid(source, offset, error))?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(|e| invalid(source, offset, e))?;
        node.add_field(attribute.key.0.into(), Some(value))?;
    }
    Ok(node)
}

fn append<'a>(open: &mut [Node<'a>], text: Cow<'a, str>) {
    match open.last_mut() {
        // Between child elements there is only indentation.
        Some(node) if !node.children.is_empty() => {}
        Some(node) if node.content.is_empty() => node.content = text,
        Some(node) => node.content.to_mut().push_str(&text),
        None => {}
    }
}

fn invalid(source: &Source<'_>, offset: usize, cause: impl Display) -> Error {
    let cause: String = cause.to_string().chars().take(200).collect();
    source.blame(offset, Error::malformed(format!("invalid XML: {}", printable(&cause))))
}

fn cut_off(source: &Source<'_>, open: &[Node<'_>]) -> Error {
    let place = open.last().map_or("before any element".to_owned(), |node| format!("inside {}", quoted(node.tag())));
    source.blame(source.text().len(), Error::malformed(format!("the file is cut off {place}")))
}
