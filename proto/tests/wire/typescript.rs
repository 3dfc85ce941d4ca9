//! Generates `clients/web/src/wire.ts`: a type and a codec of the same name for each of the wire's types.

use std::collections::BTreeSet;
use std::fmt::Write;

use heck::ToLowerCamelCase;
use serde_reflection::{ContainerFormat, Format, FormatHolder, Named, Registry, VariantFormat};

use crate::comments::Comments;
use crate::{schema, vectors};

const INTRODUCTION: &str = r#"// Generated from proto/src/wire by `CAROM_BLESS=1 cargo test -p carom-proto`.

import * as forms from "./forms.js";
import * as postcard from "./postcard.js";
"#;

/// The types to which `forms.ts` gives a handier form than the wire's.
const CONVERTED: [&str; 3] = ["Handle", "Target", "BodyState"];

/// A TypeScript type, and an expression for its codec.
struct Item {
    r#type: String,
    codec: String,
}

impl Item {
    fn new(r#type: impl Into<String>, codec: impl Into<String>) -> Self {
        Self { r#type: r#type.into(), codec: codec.into() }
    }

    fn of_form(name: &str) -> Self {
        Self::new(format!("forms.{name}"), format!("forms.{name}"))
    }

    /// A `u64` with a name counts something, unless it is user data. The others need all their bits.
    fn of_field(Named { name, value }: &Named<Format>) -> Self {
        match value {
            Format::U64 if !name.ends_with("user") => Self::new("number", "postcard.count"),
            _ => Self::of(value),
        }
    }

    fn of(format: &Format) -> Self {
        match format {
            Format::TypeName(name) => Self::new(name, name),
            Format::Bool => Self::new("boolean", "postcard.bool"),
            Format::U8 | Format::U32 | Format::I32 | Format::F32 | Format::F64 => {
                Self::new("number", format!("postcard.{format:?}").to_lowercase())
            }
            Format::U64 => Self::new("bigint", "postcard.u64"),
            Format::Str => Self::new("string", "postcard.text"),
            Format::Bytes => Self::new("Uint8Array", "postcard.bytes"),
            Format::Option(some) => {
                let Self { r#type, codec } = Self::of(some);
                Self::new(format!("{type} | null"), format!("postcard.option({codec})"))
            }
            Format::Seq(item) => {
                let Self { r#type, codec } = Self::of(item);
                Self::new(format!("Array<{type}>"), format!("postcard.list({codec})"))
            }
            Format::Tuple(parts) => Self::of_tuple(parts),
            Format::TupleArray { content, size } => match (&**content, *size) {
                (Format::F32, 2) => Self::of_form("Vec2"),
                (Format::I32, 2) => Self::of_form("Cell"),
                (Format::U8, _) => Self::new("Uint8Array", format!("postcard.byteArray({size})")),
                (part, _) => Self::of_tuple(&vec![part.clone(); *size]),
            },
            other => panic!("postcard.ts has no codec for {other:?}"),
        }
    }

    fn of_tuple(parts: &[Format]) -> Self {
        let (types, codecs): (Vec<_>, Vec<_>) = parts.iter().map(Self::of).map(|it| (it.r#type, it.codec)).unzip();
        Self::new(format!("[{}]", types.join(", ")), format!("postcard.tuple({})", codecs.join(", ")))
    }
}

struct Module {
    text: String,
    registry: Registry,
    comments: Comments,
    written: BTreeSet<String>,
}

impl Module {
    fn comment(&self, indent: &str, path: &str) -> String {
        match self.comments.of(path) {
            "" => String::new(),
            text => format!("{indent}/** {text} */\n"),
        }
    }

    fn object(&self, indent: &str, path: &str, fields: &[Named<Format>]) -> Item {
        let (mut members, mut codecs) = (String::new(), String::new());
        for field in fields {
            let Item { r#type, codec } = Item::of_field(field);
            let key = field.name.to_lower_camel_case();
            members += &self.comment(&format!("{indent}  "), &format!("{path}.{}", field.name));
            writeln!(members, "{indent}  {key}: {type};").unwrap();
            writeln!(codecs, "{indent}  {key}: {codec},").unwrap();
        }
        Item::new(format!("{{\n{members}{indent}}}"), format!("postcard.struct({{\n{codecs}{indent}}})"))
    }

    /// A variant that holds nothing is its name in snake case, and any other an object with one key.
    fn union<'a>(&self, owner: &str, variants: impl Iterator<Item = &'a Named<VariantFormat>>) -> Item {
        let (mut members, mut codecs) = (String::new(), String::new());
        for Named { name, value } in variants {
            let path = format!("{owner}.{name}");
            let content = match value {
                _ if path == "Shape.capsule" => Some(Item::of_form("Capsule")),
                VariantFormat::NewType(inner) => Some(Item::of(inner)),
                VariantFormat::Tuple(parts) => Some(Item::of_tuple(parts)),
                VariantFormat::Struct(fields) => Some(self.object("  ", &path, fields)),
                _ => None,
            };
            let key = name.to_lower_camel_case();
            let (member, codec) = match content {
                Some(Item { r#type, codec }) => (format!("{{ {key}: {type} }}"), format!("{key}: {codec}")),
                None => (format!("\"{name}\""), format!("{name}: null")),
            };
            write!(members, "\n{}  | {member}", self.comment("  ", &path)).unwrap();
            writeln!(codecs, "  {codec},").unwrap();
        }
        Item::new(members, format!("postcard.variants({{\n{codecs}}})"))
    }

    /// Writes a type after those that it holds, since their codecs must exist first.
    fn define(&mut self, name: &str) {
        if !self.written.insert(name.into()) {
            return;
        }
        let format = self.registry[name].clone();
        let mut define_held = |held: &Format| {
            if let Format::TypeName(held) = held {
                self.define(held);
            }
            Ok(())
        };
        format.visit(&mut define_held).unwrap();

        let own = if CONVERTED.contains(&name) { format!("Raw{name}") } else { name.into() };
        let (declaration, codec) = match &format {
            ContainerFormat::Struct(fields) => {
                let Item { r#type, codec } = self.object("", name, fields);
                (format!("interface {own} {type}"), codec)
            }
            ContainerFormat::Enum(variants) => {
                let Item { r#type, codec } = self.union(name, variants.values());
                (format!("type {own} ={type};"), codec)
            }
            other => panic!("{name} is neither an enum nor a struct with named fields: {other:?}"),
        };
        let comment = self.comment("", name);
        writeln!(self.text, "\n{comment}export {declaration}").unwrap();
        writeln!(self.text, "export const {own}: postcard.Codec<{own}> = {codec};").unwrap();
        if own != name {
            writeln!(self.text, "export type {name} = forms.{name};").unwrap();
            writeln!(self.text, "export const {name}: postcard.Codec<{name}> = forms.{name}({own});").unwrap();
        }
    }

    /// What the client must know of versions and options.
    fn constants(&mut self) {
        let first = vectors::first_variants();
        let names = |owner: &str, wanted: &dyn Fn(&schema::Variant) -> bool| {
            let variants = schema::variants(&self.registry).into_iter().filter(|it| it.0 == owner && wanted(it));
            Vec::from_iter(variants.map(|(_, name)| name.to_lower_camel_case()))
        };
        let in_first = |owner| names(owner, &|variant| first.contains(variant)).len();
        let [requests, commands, queries] = ["Request", "Command", "Query"].map(in_first);
        let options = names("BodyOption", &|_| true);
        let (newest, oldest) = (carom_proto::VERSION, carom_proto::OLDEST_VERSION);
        self.text += &format!(
            "
/** The newest and the oldest version of the protocol that this release speaks. */
export const VERSION = {newest};
export const OLDEST_VERSION = {oldest};

/** How many variants these enums have in version 1. */
export const FIRST_VARIANTS = {{ request: {requests}, command: {commands}, query: {queries} }};

/** The keys of `BodyOption`. */
export const BODY_OPTIONS = {options:?};
"
        );
    }
}

#[test]
fn the_typescript_wire_layer_is_current() {
    let (registry, comments) = (schema::registry(), Comments::read());
    let names = Vec::from_iter(registry.keys().cloned());
    let mut module = Module { text: INTRODUCTION.into(), registry, comments, written: BTreeSet::new() };
    module.constants();
    names.iter().for_each(|name| module.define(name));
    crate::assert_current("clients/web/src/wire.ts", &module.text);
}
