//! Generates `docs/protocol-types.md`.

use std::fmt::Write;

use heck::ToUpperCamelCase;
use serde_reflection::{ContainerFormat, Format, Named, VariantFormat};

use crate::comments::{Comments, FILES};
use crate::{schema, vectors};

const INTRODUCTION: &str = "# The protocol's types

Every type on the wire, with its fields in the order of their bytes and its variants with their numbers. A `Vec2` is
`[f32; 2]`: x, then y, which points down. A variant marked `+` is not in version 1.
[The protocol](protocol.md) says how they are encoded and when they are sent. This page is generated from
`proto/src/wire/` by `CAROM_BLESS=1 cargo test -p carom-proto`.
";

fn type_name(format: &Format) -> String {
    match format {
        Format::TypeName(name) if name == "Result" => "Result<Reply, Fault>".into(),
        Format::TypeName(name) => name.clone(),
        Format::Str => "String".into(),
        Format::Bytes => "Bytes".into(),
        Format::Option(some) => format!("Option<{}>", type_name(some)),
        Format::Seq(item) => format!("Vec<{}>", type_name(item)),
        Format::Tuple(parts) => tuple(parts),
        Format::TupleArray { content, size: 2 } if **content == Format::F32 => "Vec2".into(),
        // Reflection takes a pair of one type for an array.
        Format::TupleArray { content, size: 2 } if **content == Format::Str => "(String, String)".into(),
        Format::TupleArray { content, size } => format!("[{}; {size}]", type_name(content)),
        number => format!("{number:?}").to_lowercase(),
    }
}

fn tuple(parts: &[Format]) -> String {
    format!("({})", parts.iter().map(type_name).collect::<Vec<_>>().join(", "))
}

struct Page {
    text: String,
    comments: Comments,
    first_variants: std::collections::BTreeSet<schema::Variant>,
}

impl Page {
    fn line(&mut self, code: &str, path: &str) {
        writeln!(self.text, "{code:<42} # {}", self.comments.of(path).replace('`', "")).unwrap();
    }

    fn fields(&mut self, indent: &str, path: &str, fields: &[Named<Format>]) {
        for Named { name, value } in fields {
            self.line(&format!("{indent}{name}: {}", type_name(value)), &format!("{path}.{name}"));
        }
    }

    fn variant(&mut self, owner: &str, number: u32, Named { name, value }: &Named<VariantFormat>) {
        let content = match value {
            VariantFormat::NewType(inner) => format!("({})", type_name(inner)),
            VariantFormat::Tuple(parts) => tuple(parts),
            _ => String::new(),
        };
        let mark = if self.first_variants.contains(&(owner.into(), name.clone())) { ' ' } else { '+' };
        let path = format!("{owner}.{name}");
        self.line(&format!(" {mark} {number} {}{content}", name.to_upper_camel_case()), &path);
        if let VariantFormat::Struct(fields) = value {
            self.fields("      ", &path, fields);
        }
    }

    fn definition(&mut self, name: &str, format: &ContainerFormat) {
        self.text += "\n";
        match format {
            ContainerFormat::Struct(fields) => {
                self.line(&format!("struct {name}"), name);
                self.fields("   ", name, fields);
            }
            ContainerFormat::Enum(variants) => {
                self.line(&format!("enum {name}"), name);
                variants.iter().for_each(|(&number, variant)| self.variant(name, number, variant));
            }
            other => panic!("{name} is neither an enum nor a struct with named fields: {other:?}"),
        }
    }
}

#[test]
fn the_page_of_types_is_current() {
    let mut unwritten = schema::registry();
    let mut page =
        Page { text: INTRODUCTION.into(), comments: Comments::read(), first_variants: vectors::first_variants() };
    let types = std::mem::take(&mut page.comments.types);
    for (file, heading) in FILES {
        write!(page.text, "\n## {heading}\n\n```text").unwrap();
        for (_, name) in types.iter().filter(|(its_file, _)| *its_file == file) {
            unwritten.remove(name).inspect(|format| page.definition(name, format));
        }
        page.text += "```\n";
    }
    assert_eq!(Vec::from_iter(unwritten.keys()), ["Result"], "the others are in none of comments::FILES");
    crate::assert_current("docs/protocol-types.md", &page.text);
}
