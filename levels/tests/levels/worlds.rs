//! Tiled worlds.

use carom_levels::{ErrorKind, Loader};
use serde_json::json;

use crate::support::*;

#[test]
fn listed_maps_share_one_grid_and_can_be_picked() {
    let world = json!({"type": "world", "maps": [
        {"fileName": "maps/west.tmx", "x": -64, "y": 0},
        {"fileName": "maps/east.tmx", "x": 0, "y": 16},
    ]});
    let [west, east] = ["1,0,0,0,0,0,0,0", "0,0,0,0,0,0,0,1"].map(|csv| tmx(&layer("Collision", csv)));
    let open =
        |name| try_load_files(&[(name, &world.to_string()), ("maps/west.tmx", &west), ("maps/east.tmx", &east)], "");
    let whole = open("land.world").unwrap();
    assert_eq!(rows(&whole), ["s.......", "........", ".......s"]);
    assert_probes(&whole, &[[-60.0, 4.0], [60.0, 40.0]], &[]);
    assert_probes(&open("land.world#east").unwrap(), &[[60.0, 24.0]], &[[60.0, 40.0]]);
    let error = open("land.world#north").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::UnknownLevel);
    assert_mentions(error, &["north", "west.tmx", "east.tmx"]);
    assert_mentions(try_load_files(&[("land.world", &world.to_string())], "").unwrap_err(), &["west.tmx"]);
}

#[test]
fn a_pattern_places_maps_by_their_names() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("land.world");
    let pattern = json!({"regexp": r"x(-?\d+)y(\d+)\.tmx", "multiplierX": 64, "multiplierY": 32, "offsetY": 16});
    std::fs::write(&path, json!({"type": "world", "patterns": [pattern]}).to_string()).unwrap();
    assert_mentions(Loader::new().load_path(&path).unwrap_err(), &["no file beside it matches"]);
    for name in ["x-1y0.tmx", "x0y2.tmx", "other.tmx"] {
        std::fs::write(folder.path().join(name), tmx(&layer("Collision", "1,0,0,0,0,0,0,0"))).unwrap();
    }
    assert_probes(&Loader::new().load_path(&path).unwrap(), &[[-60.0, 20.0], [4.0, 84.0]], &[[4.0, 20.0]]);
}

#[test]
fn a_pattern_passes_over_hidden_files_and_those_that_are_no_maps() {
    let map = |csv| tmx(&layer("Collision", csv));
    let stray = map("1,1,1,1,1,1,1,1");
    let files = [
        ("m_0_0.tmx", &*map("1,0,0,0,0,0,0,0")),
        ("m_1_0.level", &map("0,1,0,0,0,0,0,0")),
        ("m_0_0.tmx.meta", "fileFormatVersion: 2"),
        ("._m_0_0.tmx", "\0\u{5}\u{16}\u{7}"),
        (".m_0_0.tmx", &stray),
        ("m_0_0.tmx.bak", &stray),
        ("m_0_0.png", "PNG"),
        ("m_0_0.json", r#"{"music": "cave"}"#),
        ("land.world", r#"{"patterns": [{"regexp": "m_(\\d)_(\\d)\\.[a-z]+", "multiplierX": 64}]}"#),
    ];
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    std::fs::create_dir(folder.path().join("m_2_0.art")).unwrap();
    let open = || Loader::new().load_path(folder.path().join("land.world"));
    assert_eq!(rows(&open().unwrap()), ["s....s..", "........"]);
    std::fs::write(folder.path().join("m_3_0.tmx"), "<map").unwrap();
    assert_mentions(open().unwrap_err(), &["m_3_0.tmx"]);
}
