//! The doc comments of the wire's types, which serde does not see.

use std::collections::HashMap;

use heck::ToSnakeCase;
use syn::{Attribute, Expr, Fields, Item, Lit, Meta};

/// The files of `proto/src/wire`, each with its heading in the manual.
pub const FILES: [(&str, &str); 16] = [
    ("message", "Messages"),
    ("section", "Sections"),
    ("stream", "Every tick"),
    ("rounded", "Crowds"),
    ("request", "Requests and replies"),
    ("command", "Commands"),
    ("path", "Paths"),
    ("control", "Control"),
    ("fall", "The fall rule"),
    ("query", "Queries"),
    ("body", "Shapes and bodies"),
    ("options", "Body options"),
    ("record", "Results"),
    ("level", "Levels"),
    ("chunk", "Chunks"),
    ("fault", "Faults"),
];

#[derive(Default)]
pub struct Comments {
    /// By paths such as `Type`, `Type.field` and `Type.variant.field`, with the names that serde uses.
    texts: HashMap<String, String>,
    /// Each type with its file, in the order of the source.
    pub types: Vec<(&'static str, String)>,
}

impl Comments {
    pub fn read() -> Self {
        let mut comments = Self::default();
        for (file, _) in FILES {
            let source = syn::parse_file(&crate::read(&format!("proto/src/wire/{file}.rs"))).unwrap();
            source.items.into_iter().for_each(|item| comments.add_item(file, item));
        }
        comments
    }

    /// The comment at a path, or nothing.
    pub fn of(&self, path: &str) -> &str {
        self.texts.get(path).map_or("", String::as_str)
    }

    fn add_item(&mut self, file: &'static str, item: Item) {
        match item {
            Item::Struct(item) => {
                self.types.push((file, item.ident.to_string()));
                self.add(item.ident.to_string(), &item.attrs, &item.fields);
            }
            Item::Enum(item) => {
                self.types.push((file, item.ident.to_string()));
                self.add(item.ident.to_string(), &item.attrs, &Fields::Unit);
                for variant in &item.variants {
                    let path = format!("{}.{}", item.ident, variant.ident.to_string().to_snake_case());
                    self.add(path, &variant.attrs, &variant.fields);
                }
            }
            // A macro may wrap a type's definition.
            Item::Macro(item) => item.mac.parse_body().into_iter().for_each(|inner| self.add_item(file, inner)),
            _ => {}
        }
    }

    fn add(&mut self, path: String, attributes: &[Attribute], fields: &Fields) {
        for field in fields {
            if let Some(name) = &field.ident {
                self.texts.insert(format!("{path}.{name}"), first_paragraph(&field.attrs));
            }
        }
        self.texts.insert(path, first_paragraph(attributes));
    }
}

fn first_paragraph(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter_map(doc_line).take_while(|line| !line.is_empty());
    without_links(lines.collect::<String>().trim())
}

fn doc_line(attribute: &Attribute) -> Option<String> {
    let Meta::NameValue(pair) = &attribute.meta else { return None };
    let Expr::Lit(syn::ExprLit { lit: Lit::Str(line), .. }) = &pair.value else { return None };
    pair.path.is_ident("doc").then(|| line.value())
}

/// Turns ``[`Name`](path)`` and ``[`Name`]`` into `` `Name` ``.
fn without_links(comment: &str) -> String {
    let mut pieces = comment.split("`](");
    let first = pieces.next().unwrap_or_default().to_owned();
    let text = pieces.fold(first, |text, piece| text + "`" + piece.split_once(')').map_or(piece, |(_, rest)| rest));
    text.replace("[`", "`").replace("`]", "`")
}
