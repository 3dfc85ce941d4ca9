//! Files as editors, operating systems and people save them.

use std::fs;

use carom_levels::{Loader, Rules};
use serde_json::json;

use crate::ldtk::{project, two_levels};
use crate::support::*;

fn variants(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
    let marked = format!("\u{feff}{text}");
    vec![
        ("byte-order mark", marked.clone().into()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("CR", text.replace('\n', "\r").into()),
        ("UTF-16 LE", utf16(&marked, u16::to_le_bytes)),
        ("UTF-16 BE", utf16(&marked, u16::to_be_bytes)),
        ("blank lines and a terminator", format!("\n{text}\n\n\0").into()),
    ]
}

fn xml_sample() -> String {
    let parts = [layer("Collision", "\n1,0,0,1,\n1,1,0,0\n"), objects("Café", "<object name='Zoë' x='1' y='2'/>")];
    format!(
        "<?xml version=\"1.0\"?>\n<!DOCTYPE map SYSTEM \"map.dtd\">\n{}\n",
        tmx(&parts.join("\n<unknown a='1'/>\n"))
    )
}

#[test]
fn maps_load_the_same_in_any_encoding() {
    let json = json!({"tilewidth": "16", "tileheight": 16.0, "unknown": [{"a": null}], "layers": [
        {"type": "tilelayer", "name": "Façade", "width": 2, "height": 1, "data": [1, 0],
         "properties": [{"name": "Solid", "type": "string", "value": "true"}]}]});
    for text in [xml_sample(), format!("{json:#}"), format!("{:#}", project("Free", &two_levels()))] {
        let clean = load(&text, "").to_baked();
        for (name, bytes) in variants(&text).into_iter().chain([("gzip", compress("gzip", text.as_bytes()))]) {
            let map = Loader::new().load_bytes("map", &bytes).unwrap_or_else(|error| panic!("{name}: {error}"));
            assert_eq!(map.to_baked(), clean, "{name}");
        }
    }
}

#[test]
fn rules_load_the_same_in_any_encoding_and_spelling() {
    let text = "# Für die Wände\n[[rule]]\nfrom = \"tiles\"\nkind = \"one_way\"\nvalues = [0]\n";
    let typed = "[[Rule]]\nFrom\u{a0}= ' TILES '\nKIND = 'One-Way'\nvalues = '0'";
    for (name, bytes) in variants(text).into_iter().chain([("as typed", typed.into())]) {
        let rules = Rules::from_bytes("rules", &bytes).unwrap_or_else(|error| panic!("{name}: {error}"));
        let map = Loader::new().rules(rules).load_bytes("map", xml_sample().as_bytes()).unwrap();
        assert_eq!(rows(&map), ["o..o", "oo.."], "{name}");
    }
}

#[test]
fn bytes_that_are_not_utf_8_load_with_a_warning_that_names_the_file() {
    let latin_1 = |text: &str| text.chars().map(|character| character as u8).collect::<Vec<u8>>();
    let map = Loader::new().load_bytes("old.tmx", &latin_1(&xml_sample())).unwrap();
    assert_eq!((rows(&map), map.markers()[0].name()), (rows(&load(&xml_sample(), "")), "Zo\u{fffd}"));
    assert_mentions(warnings(&map), &["old.tmx: some bytes are not UTF-8"]);

    let rules = Rules::from_bytes("old.toml", &latin_1("[[rule]]\nlayers = ['Wände']\nkind = 'solid'")).unwrap();
    let text = tmx(&layer("Wände", "1,0,0,0,0,0,0,0"));
    for bytes in [latin_1(&text), text.into()] {
        let map = Loader::new().rules(rules.clone()).load_bytes("map", &bytes).unwrap();
        assert_eq!(rows(&map)[0], "s...");
        assert_mentions(warnings(&map), &["old.toml: some bytes are not UTF-8"]);
    }
}

#[test]
fn utf_16_with_no_mark_is_refused_with_the_cause() {
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let utf16 = |text: &str| text.encode_utf16().flat_map(unit).collect::<Vec<u8>>();
        assert_mentions(Loader::new().load_bytes("map", &utf16(&xml_sample())).unwrap_err(), &["zero bytes", "UTF-8"]);
        assert_mentions(Rules::from_bytes("rules", &utf16("[[rule]]")).unwrap_err(), &["zero bytes", "UTF-8"]);
    }
}

#[test]
fn paths_may_have_spaces_hashes_backslashes_and_another_case() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("C# game");
    fs::create_dir_all(folder.join("Tile Sets")).unwrap();
    fs::write(folder.join("Tile Sets/SET.TSX"), tileset(r#"<tile id="0" type="hazard"/>"#)).unwrap();
    let reference = r#"<tileset firstgid="1" source=".\tile sets\set.tsx"/>"#;
    fs::write(folder.join("Level #1.TMX"), tmx(&format!("{reference}{}", layer("Collision", "1,0,0,0,0,0,0,0"))))
        .unwrap();
    fs::write(folder.join("GAME.LDTK"), project("Free", &two_levels()).to_string()).unwrap();
    let open = |name| Loader::new().load_path(folder.join(name));
    assert_eq!(rows(&open("Level #1.TMX").unwrap())[0], "h...");
    assert_eq!(rows(&open("GAME.LDTK#Cave").unwrap())[0], "sl");
    assert_mentions(open("Level #2.TMX").unwrap_err(), &["Level #2.TMX: cannot be read"]);
}
