//! A file loads at each limit, and is refused one past it.

use carom_levels::{ErrorKind, Loader, MAX_DEPTH, MAX_UNPACKED_BYTES};

use crate::support::*;

fn wall() -> String {
    layer("Collision", "1,0,0,0,0,0,0,0")
}

#[track_caller]
fn assert_edge(limit: usize, named: &str, load: impl Fn(usize) -> Result<carom_levels::Map, carom_levels::Error>) {
    assert_eq!(rows(&load(limit).unwrap()), ["s...", "...."]);
    let error = load(limit + 1).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert_mentions(error, &[named]);
}

#[test]
fn depth() {
    // The map, the layer and its data are elements too.
    let xml = |depth| tmx(&["<group>".repeat(depth - 3), wall(), "</group>".repeat(depth - 3)].concat());
    assert_edge(MAX_DEPTH, "limit of 64", |depth| try_load(&xml(depth), ""));

    let json = |depth: usize| {
        let wall = r#"{"type":"tilelayer","name":"Collision","width":4,"height":2,"data":[1,0,0,0,0,0,0,0]}"#;
        let layers = [&r#"{"type":"group","layers":["#.repeat(depth - 2), wall, &"]}".repeat(depth - 2)].concat();
        format!(r#"{{"width":4,"height":2,"tilewidth":16,"tileheight":16,"layers":[{layers}]}}"#)
    };
    assert_edge(MAX_DEPTH, "limit of 64", |depth| try_load(&json(depth), ""));
}

fn load_text_of(loader: &Loader, bytes: usize) -> Result<carom_levels::Map, carom_levels::Error> {
    let mut text = tmx(&wall()).into_bytes();
    text.extend(vec![b' '; bytes - text.len()]);
    loader.load_bytes("map", &text)
}

#[test]
fn unpacked_size() {
    // Beside its text, the map is charged 4 bytes for each of its 8 cells, and a little for its layer and grid.
    let small = Loader::new().max_bytes(10_000);
    let rest = (0..512).find(|rest| load_text_of(&small, 10_000 - rest).is_ok()).unwrap();
    assert!(rest >= 8 * 4);
    assert_edge(MAX_UNPACKED_BYTES as usize - rest, "512 MiB", |bytes| load_text_of(&Loader::new(), bytes));
}
