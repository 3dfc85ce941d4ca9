//! Files that a map refers to but that cannot be read.

use carom_levels::{ErrorKind, Loader};

use crate::support::*;

/// Gids from 100 on are in a tileset that is missing.
fn map(contents: &str) -> String {
    let marked = format!(r#"<tile id="1">{}</tile>"#, property("collides", "true"));
    tmx(&format!(r#"{}<tileset firstgid="100" source="gone.tsx"/>{contents}"#, tileset(&marked)))
}

#[track_caller]
fn assert_needed(text: &str, rules: &str, file: &str) {
    let error = try_load(text, rules).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unreadable, "{error}");
    assert_mentions(error, &[file, "layer"]);
}

#[test]
fn a_tileset_is_needed_only_where_it_can_change_the_result() {
    let decorated = map(&(layer("Collision", "1,0,0,0,0,0,0,0") + &layer("Decor", "100,101,0,0,0,0,0,0")));
    assert_mentions(warnings(&load(&decorated, "")), &["gone.tsx"]);
    let rule = |conditions: &str| format!("[[rule]]\nkind = 'solid'\n{conditions}");
    assert_eq!(rows(&load(&decorated, &rule("layers = 'Decor'\nvalues = 1\nshape = 'cell'")))[0], ".s..");

    assert_needed(&decorated, &rule("layers = 'Decor'"), "gone.tsx");
    assert_needed(&decorated, &rule("class = ''\nshape = 'cell'"), "gone.tsx");
    assert_needed(&map(&layer("Collision", "100,0,0,0,0,0,0,0")), "", "gone.tsx");
    assert_needed(&map(&layer("Ground", "100,0,0,0,0,0,0,0")), "", "gone.tsx");
    assert_needed(&map(&layer("Ground", "100,2,0,0,0,0,0,0")), "", "gone.tsx");
}

#[test]
fn a_template_is_needed_only_where_it_can_change_the_result() {
    let instance = r#"<object id="3" type="coin" template="gone.tx"/>"#;
    let text = map(&(layer("Ground", "2,0,0,0,0,0,0,0") + &objects("Things", instance)));
    assert_mentions(warnings(&load(&text, "")), &["gone.tx"]);
    assert!(load(&text, "[[rule]]\nclass = ''\nkind = 'solid'").markers().is_empty());

    assert_needed(&text, "[[rule]]\nproperty = { solid = true }\nkind = 'solid'", "gone.tx");
    assert_needed(&text.replace("Things", "Collision"), "", "gone.tx");
    assert_needed(&tmx(&(tileset(&shaped_tile(0, instance)) + &layer("Ground", "1,0,0,0,0,0,0,0"))), "", "gone.tx");
}

#[test]
fn a_level_given_as_bytes_reads_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let set = folder.path().join("set.tsx");
    std::fs::write(&set, tileset("")).unwrap();
    let text =
        tmx(&format!(r#"<tileset firstgid="1" source="{}"/>{}"#, set.display(), layer("Collision", "1,0,0,0,0,0,0,0")));
    let path = folder.path().join("map.tmx");
    std::fs::write(&path, &text).unwrap();
    assert!(Loader::new().load_path(&path).is_ok());

    let world = r#"{"type": "world", "maps": [{"fileName": "map.tmx"}]}"#;
    for (text, file) in [(&*text, "set.tsx"), (world, "map.tmx")] {
        let error = Loader::new().load_bytes(&path, text.as_bytes()).unwrap_err();
        assert_mentions(error, &[file, "cannot refer to files"]);
    }
    let entity = format!(r#"<!DOCTYPE map [<!ENTITY e SYSTEM "{}">]>{}"#, set.display(), tmx("&e;"));
    assert_mentions(Loader::new().load_bytes(&path, entity.as_bytes()).unwrap_err(), &["invalid XML"]);
}
