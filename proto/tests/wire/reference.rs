//! `docs/protocol-types.md` is made from the wire types' source, so that the two cannot drift apart.

use std::fmt::Write;
use std::path::{Path, PathBuf};

const INTRODUCTION: &str = "# The protocol's types

Every type on the wire, with its fields in the order of their bytes and its variants with their numbers.
[The protocol](protocol.md) says how they are encoded and when they are sent. This page is made from
`proto/src/wire/` by `CAROM_BLESS=1 cargo test -p carom-proto`.
";

const SECTIONS: [(&str, &str); 9] = [
    ("Messages", include_str!("../../src/wire/message.rs")),
    ("Every tick", include_str!("../../src/wire/stream.rs")),
    ("Requests and replies", include_str!("../../src/wire/request.rs")),
    ("Commands", include_str!("../../src/wire/command.rs")),
    ("Queries", include_str!("../../src/wire/query.rs")),
    ("Shapes and bodies", include_str!("../../src/wire/body.rs")),
    ("Results", include_str!("../../src/wire/record.rs")),
    ("Levels", include_str!("../../src/wire/level.rs")),
    ("Faults", include_str!("../../src/wire/fault.rs")),
];

/// One line of a type's definition.
struct Line {
    depth: usize,
    /// Its number, if it is a variant.
    number: Option<usize>,
    code: String,
    comment: String,
}

fn definitions(source: &str) -> Vec<Line> {
    let (mut lines, mut comment) = (Vec::new(), String::new());
    let (mut is_inside, mut next_number) = (false, None);
    for line in source.lines() {
        let (depth, text) = ((line.len() - line.trim_start().len()) / 4, line.trim());
        if let Some(sentence) = text.strip_prefix("///") {
            comment += sentence;
            continue;
        } else if text.starts_with("#[") {
            continue;
        }
        let comment = without_links(&std::mem::take(&mut comment));
        if depth == 0 {
            let is_type = ["pub struct", "pub enum", "pub type"].iter().any(|start| text.starts_with(start));
            is_inside = is_type && !text.ends_with(");");
            next_number = text.starts_with("pub enum").then_some(0);
        }
        if is_inside && !text.starts_with('}') {
            let number = next_number.filter(|_| depth == 1);
            next_number = number.map(|number| number + 1).or(next_number);
            let code = text.trim_start_matches("pub ").trim_end_matches([',', ';', '{', ' ']);
            lines.push(Line { depth, number, code: code.replace("Box<BodyInfo>", "BodyInfo"), comment });
        }
    }
    lines
}

/// Turns ``[`Name`](path)`` and ``[`Name`]`` into `Name`.
fn without_links(comment: &str) -> String {
    let mut pieces = comment.trim().split("`](");
    let first = pieces.next().unwrap_or_default().to_owned();
    let text = pieces.fold(first, |text, piece| text + piece.split_once(')').map_or(piece, |(_, rest)| rest));
    text.replace("[`", "").replace("`]", "").replace('`', "")
}

fn render() -> String {
    let mut page = String::from(INTRODUCTION);
    for (title, source) in SECTIONS {
        write!(page, "\n## {title}\n\n```text").unwrap();
        for Line { depth, number, code, comment } in definitions(source) {
            let number = number.map(|number| format!("{number} ")).unwrap_or_default();
            let code = format!("{}{number}{code}", "   ".repeat(depth));
            writeln!(page, "{}{code:<42} # {comment}", if depth == 0 { "\n" } else { "" }).unwrap();
        }
        page += "```\n";
    }
    page
}

pub fn variant_names() -> Vec<String> {
    let variants = SECTIONS.iter().flat_map(|(_, source)| definitions(source)).filter(|line| line.number.is_some());
    variants.map(|line| line.code.chars().take_while(char::is_ascii_alphanumeric).collect()).collect()
}

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../docs").join(name)
}

pub fn page(name: &str) -> String {
    std::fs::read_to_string(path(name)).unwrap()
}

#[test]
fn the_page_of_types_is_current() {
    if std::env::var_os("CAROM_BLESS").is_some() {
        std::fs::write(path("protocol-types.md"), render()).unwrap();
    }
    assert!(page("protocol-types.md") == render(), "it is stale: run CAROM_BLESS=1 cargo test -p carom-proto");
}
