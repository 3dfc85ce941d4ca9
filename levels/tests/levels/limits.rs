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

/// A few kilobytes that fill a square of isometric cells, each of which becomes statics.
fn isometric(side: usize, shapes: &str) -> String {
    let cells = base64(&compress("zlib", &1u32.to_le_bytes().repeat(side * side)));
    let data = format!("<layer name='Collision'><data encoding='base64' compression='zlib'>{cells}</data></layer>");
    let set = tileset(&shaped_tile(0, shapes));
    format!(
        "<map orientation='isometric' width='{side}' height='{side}' tilewidth='16' tileheight='8'>{set}{data}</map>"
    )
}

#[test]
fn statics_count_for_all_the_memory_that_they_take() {
    const LIMIT: usize = 2 << 20;
    let comb: String = (0..20).map(|tooth| format!("{tooth},{} ", tooth % 2 * 9)).collect();
    let shapes = [
        String::new(),
        "<object width='8' height='8'><ellipse/></object>".to_owned(),
        format!("<object><polygon points='{comb} 19,16 0,16'/></object>"),
        format!("<object><polyline points='{comb}'/></object>"),
    ];
    let loader = Loader::new().max_bytes(LIMIT as u64);
    for shape in shapes {
        let memory =
            |side| loader.load_bytes("map", isometric(side, &shape).as_bytes()).map(|map| map.level().memory());
        let refused = (1..).map(|step| step * 5).find(|&side| memory(side).is_err()).unwrap();
        assert_eq!(memory(refused).unwrap_err().kind(), ErrorKind::Limit);
        let largest = memory(refused - 5).unwrap();
        assert!((LIMIT / 3..LIMIT).contains(&largest), "{largest} bytes for {shape}");
    }
    assert_mentions(try_load(&isometric(2000, ""), "").unwrap_err(), &["512 MiB"]);
}
