//! Tile layers: encodings, chunks, flips, per-tile shapes and orientations.

use serde_json::json;

use crate::support::*;

const GIDS: [u32; 8] = [1, 0, 0, 0x8000_0001, 1, 1, 0, 0];
const SLOPE: &str = r#"<object x="0" y="16"><polygon points="0,0 16,0 16,-8"/></object>"#;

fn json_map(layer: serde_json::Value) -> String {
    json!({"width": 4, "height": 2, "tilewidth": 16, "tileheight": 16, "layers": [layer]}).to_string()
}

#[test]
fn every_encoding_gives_the_same_cells() {
    let in_xml = |data: String| tmx(&format!(r#"<layer name="Collision" width="4" height="2">{data}</layer>"#));
    let elements: String =
        GIDS.map(|gid| if gid == 0 { "<tile/>".into() } else { format!(r#"<tile gid="{gid}"/>"#) }).concat();
    let mut maps = vec![
        tmx(&layer("Collision", "\n1,0,0,2147483649,\n1,1,0,0\n")),
        tmx(&layer("Collision", "1, 0, 0, -2147483647,&#13;\n1.0, 1e0, 0, 0,")),
        in_xml(format!("<data>{elements}</data>")),
        json_map(json!({"type": "tilelayer", "name": "Collision", "width": 4, "height": 2, "data": GIDS})),
    ];
    for how in ["", "zlib", "gzip", "zstd"] {
        let data = base64(&compress(how, GIDS.map(u32::to_le_bytes).as_flattened()));
        maps.push(in_xml(format!("<data encoding='base64' compression='{how}'>\n  {data}\n </data>")));
        maps.push(json_map(json!({
            "type": "tilelayer", "name": "Collision", "width": 4, "height": 2,
            "encoding": "base64", "compression": how, "data": data,
        })));
    }
    for map in maps {
        assert_eq!(rows(&load(&map, "")), ["s..s", "ss.."], "{map}");
    }
}

#[test]
fn an_infinite_map_has_a_negative_origin() {
    let chunks =
        r#"<chunk x="-2" y="-1" width="2" height="1">1,0</chunk><chunk x="0" y="0" width="2" height="1">0,1</chunk>"#;
    let xml = tmx(&format!(r#"<layer name="Collision"><data encoding="csv">{chunks}</data></layer>"#));
    let json = json_map(json!({"type": "tilelayer", "name": "Collision", "startx": -2, "width": 4, "chunks": [
        {"x": -2, "y": -1, "width": 2, "height": 1, "data": [1, 0]},
        {"x": 0, "y": 0, "width": 2, "height": 1, "data": [0, 1]},
    ]}));
    for map in [load(&xml, ""), load(&json, "")] {
        assert_eq!(rows(&map), ["s...", "...s"]);
        assert_probes(&map, &[[-24.0, -8.0], [24.0, 8.0]], &[[8.0, 8.0]]);
    }
}

#[test]
fn offsets_add_up_and_a_layer_off_the_grid_becomes_statics() {
    let shifted = |by: u32, csv| layer("Collision", csv).replace("<layer", &format!(r#"<layer offsetx="{by}""#));
    let group =
        format!(r#"<group offsetx="10">{}{}</group>"#, shifted(6, "0,0,0,1,0,0,0,0"), shifted(1, "1,1,0,0,0,0,0,0"));
    let map = load(&tmx(&(layer("Collision", "0,0,0,0,1,1,1,1") + &group)), "");
    assert_eq!(rows(&map), ["....s", "ssss."]);
    assert_eq!(boxes(&map), [[11.0, 0.0, 43.0, 16.0]]);
}

#[test]
fn a_slope_goes_into_the_grid_under_each_of_the_eight_flips() {
    let csv: Vec<String> = (0..8u32).map(|flags| (flags << 29 | 1).to_string()).collect();
    let map = load(&tmx(&(tileset(&shaped_tile(0, SLOPE)) + &layer("Ground", &csv.join(",")))), "");
    assert_eq!(rows(&map), ["SSSS", "SSSS"]);
    assert!(map.level().statics().is_empty());
    // Unflipped, the slope is thickest at (15, 10). The flags are x, y and diagonal, which is applied first.
    let thick = [[15, 10], [10, 15], [15, 6], [10, 1], [1, 10], [6, 15], [1, 6], [6, 1]];
    for (cell, [x, y]) in (0u8..).zip(thick) {
        let at = |x: u8, y: u8| [f32::from(cell % 4 * 16 + x), f32::from(cell / 4 * 16 + y)];
        assert_probes(&map, &[at(x, y)], &[at(16 - x, y), at(16 - x, 16 - y)]);
    }
}

#[test]
fn shapes_that_fit_no_kind_become_statics() {
    let tiles = [
        shaped_tile(0, r#"<object x="-0.05" y="0" width="16.1" height="16"/>"#),
        shaped_tile(1, r#"<object x="4" y="4" width="8" height="8"><ellipse/></object>"#),
        shaped_tile(2, r#"<object x="0" y="0"><polygon points="0,0 16,0 8,4 16,16"/></object>"#),
        shaped_tile(3, r#"<object x="0" y="-4" width="16" height="8"/>"#),
    ];
    let map = load(&tmx(&(tileset(&tiles.concat()) + &layer("Ground", "1,0,0,0,5,2,3,4"))), "");
    assert_eq!(rows(&map), ["s...", "...."]);
    assert_eq!(boxes(&map), [[20.0, 20.0, 28.0, 28.0], [32.0, 16.0, 48.0, 32.0], [48.0, 12.0, 64.0, 20.0]]);
}

#[test]
fn outlines_past_the_last_kind_become_statics() {
    let tile = |id: u32| shaped_tile(id, &format!(r#"<object width="{}" height="16"/>"#, 1.0 + f64::from(id) / 32.0));
    let csv: Vec<String> = (1..=300).map(|gid| gid.to_string()).collect();
    let cells = layer("Ground", &csv.join(",")).replace(r#"width="4""#, r#"width="150""#);
    let map = load(&tmx(&(tileset(&(0..300).map(tile).collect::<String>()) + &cells)), "");
    assert_eq!((map.level().tiles().unwrap().kinds().len(), map.level().statics().len()), (256, 48));
    assert_probes(&map, &[[0.5, 8.0], [149.0 * 16.0 + 10.0, 24.0]], &[[149.0 * 16.0 + 11.0, 24.0]]);
}

#[test]
fn layers_that_share_a_cell_lose_nothing() {
    let tiles = format!(r#"<tile id="1" type="hazard"/>{}"#, shaped_tile(2, SLOPE));
    let layers = layer("Collision", "2,1,3,1,0,0,0,0") + &layer("Collision 2", "1,2,1,3,2,0,0,0");
    let map = load(&tmx(&(tileset(&tiles) + &layers)), "");
    assert_eq!(rows(&map), ["ssss", "h..."]);
    assert_eq!(boxes(&map), [[0.0, 0.0, 16.0, 16.0], [16.0, 0.0, 32.0, 16.0]]);
    assert!(map.labels().all(|(_, label)| label.kind() == "hazard"));
}

#[test]
fn a_large_tile_stands_on_the_bottom_left_of_its_cell() {
    let collection =
        r#"<tileoffset x="1" y="2"/><tile id="7"><image source="tree.png" width="20" height="40"/></tile>"#;
    let map = |gid: u32| tmx(&(tileset(collection) + &layer("Collision", &format!("0,0,0,0,0,{gid},0,0"))));
    assert_eq!(boxes(&load(&map(8), "")), [[17.0, -6.0, 37.0, 34.0]]);
    assert_eq!(boxes(&load(&map(8 | 1 << 29), "")), [[17.0, 14.0, 57.0, 34.0]]);
    assert_eq!(rows(&load(&map(8), EVERYTHING)), ["....", ".s.."]);
    let fitted = map(8).replace("name=\"set\"", r#"tilerendersize="grid" fillmode="preserve-aspect-fit""#);
    assert_eq!(boxes(&load(&fitted, "")), [[20.4, 16.8, 28.4, 32.8]]);
}

#[test]
fn json_tilesets_from_before_tiled_1_2_are_read() {
    let map = json!({"width": 2, "height": 1, "tilewidth": 16, "tileheight": 16,
        "tilesets": [{"firstgid": 1, "tilewidth": 16, "tileheight": 16,
            "tileproperties": {"0": {"collides": "true"}, "1": {"collides": true}},
            "tiles": {"1": {"objectgroup": {"objects": [{"x": 0, "y": 8, "width": 16, "height": 8}]}}}}],
        "layers": [{"type": "tilelayer", "name": "Ground", "width": 2, "height": 1, "data": [1, 2]}]});
    assert_eq!(rows(&load(&map.to_string(), "")), ["sS"]);
}

#[test]
fn other_orientations_become_statics_where_tiled_draws_them() {
    let cases = [
        (r#""isometric""#, [32.0, 24.0, 64.0, 40.0]),
        (r#""staggered" staggeraxis="y" staggerindex="odd""#, [80.0, 8.0, 112.0, 24.0]),
        (r#""staggered" staggeraxis="x" staggerindex="even""#, [32.0, 24.0, 64.0, 40.0]),
        (r#""hexagonal" staggeraxis="y" staggerindex="even" hexsidelength="8""#, [64.0, 12.0, 96.0, 28.0]),
        (r#""hexagonal" staggeraxis="x" staggerindex="odd" hexsidelength="8""#, [40.0, 16.0, 72.0, 32.0]),
        (r#""oblique" skewx="16""#, [80.0, 16.0, 128.0, 32.0]),
    ];
    for (orientation, expected) in cases {
        let text = tmx(&layer("Collision", "0,0,0,0,0,0,1,0")).replace(r#"tilewidth="16""#, r#"tilewidth="32""#);
        let map = load(&text.replace(r#""orthogonal""#, orientation), "");
        assert_eq!(boxes(&map), [expected], "{orientation}");
        let [left, top, right, bottom] = expected;
        assert_probes(&map, &[[left.midpoint(right), top.midpoint(bottom)]], &[[left + 1.0, bottom - 1.0]]);
    }
}

#[test]
fn a_hexagonal_tile_turns_by_sixths() {
    let dot = shaped_tile(0, r#"<object x="13" y="7" width="2" height="2"><ellipse/></object>"#);
    let csv = format!("{},0,0,0,0,0,0,0", 1 | 1 << 29 | 1 << 28);
    let text =
        tmx(&(tileset(&dot) + &layer("Ground", &csv))).replace(r#""orthogonal""#, r#""hexagonal" hexsidelength="8""#);
    assert_eq!(boxes(&load(&text, "")), [[1.0, 7.0, 3.0, 9.0]]);
}
