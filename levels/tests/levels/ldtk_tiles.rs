//! LDtk's Tiles layers and auto layers, with their enum tags and custom data.

use serde_json::{Value, json};

use crate::ldtk::{int_grid, level};
use crate::support::*;

/// Tiles of 8 pixels: the x and y of each, and its id.
fn tiles(name: &str, sort: &str, tiles: &[[i32; 3]]) -> Value {
    let list: Vec<Value> = tiles.iter().map(|[x, y, id]| json!({"px": [x, y], "t": id, "f": 0})).collect();
    let key = if sort == "Tiles" { "gridTiles" } else { "autoLayerTiles" };
    json!({"__identifier": name, "__type": sort, "__cWid": 2, "__cHei": 2, "__gridSize": 8, "__tilesetDefUid": 7, key: list})
}

/// Tile 0 is plain, and each of the others says something about itself in another way.
fn project(layers: &[Value]) -> String {
    let tags = json!([{"enumValueId": "Grass", "tileIds": [1, 6]}, {"enumValueId": "Solid", "tileIds": [1]},
                      {"enumValueId": "OneWay", "tileIds": [2]}]);
    let data = json!([{"tileId": 3, "data": "{\"collides\": true, \"depth\": 2}"}, {"tileId": 4, "data": "wall"},
                      {"tileId": 5, "data": "solid = false\nsound: splash"}]);
    let set = json!({"identifier": "Cave", "uid": 7, "tileGridSize": 8, "enumTags": tags, "customData": data});
    json!({"defs": {"tilesets": [set]}, "levels": [level("Room", [0, 0], layers)]}).to_string()
}

fn square(name: &str, sort: &str, [a, b, c, d]: [i32; 4]) -> Value {
    tiles(name, sort, &[[0, 0, a], [8, 0, b], [0, 8, c], [8, 8, d]])
}

#[test]
fn tags_custom_data_and_layer_names_mark_collision() {
    for sort in ["Tiles", "AutoLayer"] {
        let taken = |name, ids| rows(&load(&project(&[square(name, sort, ids)]), ""));
        assert_eq!(taken("Terrain", [0, 1, 2, 6]), [".s", "o."]);
        assert_eq!(taken("Terrain", [3, 4, 5, 0]), ["ss", ".."]);
        assert_eq!(taken("Collision", [0, 5, 2, 6]), ["s.", "os"]);
    }
    assert_advice(&project(&[tiles("Walls", "Tiles", &[[8, 0, 0]])]), ".s", &["guessed"], ".s");
    let error = try_load(&project(&[square("Terrain", "Tiles", [0; 4])]), "").unwrap_err();
    assert_mentions(error, &["\"Terrain\" (tiles: 4)", "from = \"tiles\""]);
}

#[test]
fn rules_reach_tiles_by_id_tag_tileset_and_data() {
    let text = project(&[square("Terrain", "AutoLayer", [1, 3, 5, 6])]);
    let cases = [
        ("", ["ss", "ss"]),
        ("values = [3]\ntilesets = ['cave']", [".s", ".."]),
        ("class = ['grass']", ["s.", ".s"]),
        ("class = ['solid']", ["s.", ".."]),
        ("property = { tags = 'Solid' }", ["s.", ".."]),
        ("property = { depth = 2 }", [".s", ".."]),
        ("property = { sound = 'splash' }", ["..", "s."]),
        ("property = { data = '*splash' }", ["..", "s."]),
    ];
    for (conditions, expected) in cases {
        let map = load(&text, &format!("[[rule]]\nfrom = 'tiles'\nkind = 'solid'\n{conditions}"));
        assert_eq!(rows(&map), expected, "{conditions}");
    }
}

#[test]
fn tiles_may_be_stacked_flipped_and_shifted() {
    let mut layer = tiles("Terrain", "AutoLayer", &[[0, 8, 1], [8, 8, 1], [0, 8, 0], [8, 8, 2], [10, 1, 1]]);
    let map = load(&project(std::slice::from_ref(&layer)), "");
    assert_eq!((rows(&map), boxes(&map)), (vec!["..".to_owned(), "ss".to_owned()], vec![[10.0, 1.0, 18.0, 9.0]]));

    layer["autoLayerTiles"][1]["f"] = json!(1);
    let slope = "[[rule]]\nfrom = 'tiles'\nvalues = [1]\nkind = 'solid'\noutline = [[0, 1], [1, 0], [1, 1]]";
    assert_probes(&load(&project(&[layer]), slope), &[[7.0, 12.0], [9.0, 12.0]], &[[1.0, 12.0], [15.0, 12.0]]);
}

#[test]
fn the_artwork_of_an_int_grid_is_taken_only_by_a_rule_that_asks_for_it() {
    let mut walls = int_grid("Collisions", [1, 0, 0, 0]);
    let art = square("Collisions_art", "AutoLayer", [1; 4]);
    (walls["__tilesetDefUid"], walls["autoLayerTiles"]) = (json!(7), art["autoLayerTiles"].clone());
    let text = project(&[walls, art, square("Background", "Tiles", [1; 4])]);
    let unchanged = [
        "",
        "[[rule]]\nkind = 'solid'",
        "[[rule]]\nlayers = ['Coll*']\nvalues = [1]\nkind = 'solid'",
        "[[rule]]\nfrom = 'tiles'\nkind = 'solid'\n[[rule]]\nfrom = 'int_grid'\nkind = 'solid'",
    ];
    for rules in unchanged {
        assert_eq!(rows(&load(&text, rules)), ["s.", ".."], "{rules}");
    }
    assert_eq!(warnings(&load(&text, "")), "");
    assert_eq!(rows(&load(&text, "[[rule]]\nfrom = 'tiles'\nlayers = ['Collisions']\nkind = 'solid'")), ["ss", "ss"]);
}
