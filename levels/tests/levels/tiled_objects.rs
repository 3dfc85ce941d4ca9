//! Objects: shapes, rotation, tile objects, templates, labels and repairs.

use carom_core::{Shape, StaticId};
use serde_json::json;

use crate::support::*;

fn load_objects(contents: &str) -> carom_levels::Map {
    load(&tmx(&objects("Collision", contents)), "")
}

#[test]
fn xml_and_json_give_the_same_shapes() {
    let xml = load_objects(
        r#"<object id="1" x="10" y="20" width="30" height="10" rotation="90"/>
           <object id="2" x="0" y="0" width="8" height="8"><ellipse/></object>
           <object id="3" x="100" y="0" width="40" height="20"><ellipse/></object>
           <object id="4" x="200" y="0" width="10" height="30"><capsule/></object>
           <object id="5" x="300" y="0"><polygon points="0,0 20,0 10,5 0,20"/></object>
           <object id="6" x="400" y="0"><polyline points="0,0 20,0 20,5"/></object>
           <object id="7" x="500" y="0" width="20"/>
           <object id="8" x="600" y="0" width="20" height="20"><text>A note</text></object>"#,
    );
    let points = |pairs: &[[i32; 2]]| pairs.iter().map(|[x, y]| json!({"x": x, "y": y})).collect::<Vec<_>>();
    let json = json!({"tilewidth": 16, "tileheight": 16, "layers": [{"type": "objectgroup", "name": "Collision", "objects": [
        {"id": 1, "x": 10, "y": 20, "width": 30, "height": 10, "rotation": 90, "ellipse": false},
        {"id": 2, "x": 0, "y": 0, "width": 8, "height": 8, "ellipse": true},
        {"id": 3, "x": 100, "y": 0, "width": 40, "height": 20, "ellipse": true},
        {"id": 4, "x": 200, "y": 0, "width": 10, "height": 30, "capsule": true},
        {"id": 5, "x": 300, "y": 0, "polygon": points(&[[0, 0], [20, 0], [10, 5], [0, 20]])},
        {"id": 6, "x": 400, "y": 0, "polyline": points(&[[0, 0], [20, 0], [20, 5]])},
        {"id": 7, "x": 500, "y": 0, "width": 20, "height": 0},
        {"id": 8, "x": 600, "y": 0, "width": 20, "height": 20, "text": {"text": "A note"}},
    ]}]});
    assert_eq!(load(&json.to_string(), "").to_baked(), xml.to_baked());
    let shapes: Vec<_> = xml.level().statics().iter().map(|def| &def.shape).collect();
    use Shape::{Box, Capsule, Chain, Circle, Polygon};
    assert!(matches!(
        shapes[..],
        [Box { .. }, Circle { .. }, Polygon(_), Capsule { .. }, Polygon(_), Chain(_), Chain(_)]
    ));
    assert_eq!(boxes(&xml)[0], [0.0, 20.0, 10.0, 50.0]);
    let solid = [[4.0, 4.0], [139.7, 10.0], [134.0, 16.9], [205.0, 29.5], [302.0, 2.0]];
    assert_probes(&xml, &solid, &[[0.5, 0.5], [134.3, 17.3], [200.5, 29.5], [310.0, 8.0]]);
}

#[test]
fn a_tile_object_is_scaled_flipped_and_turned_about_its_anchor() {
    let set = tileset(&shaped_tile(0, r#"<object x="0" y="0" width="4" height="8"/>"#));
    let map = |set: &str, attributes: &str| {
        let object = format!(r#"<object x="100" y="100" width="32" height="16" {attributes}/>"#);
        boxes(&load(&tmx(&format!("{set}{}", objects("Things", &object))), ""))
    };
    assert_eq!(map(&set, r#"gid="1""#), [[100.0, 84.0, 108.0, 92.0]]);
    assert_eq!(map(&set, r#"gid="2147483649""#), [[124.0, 84.0, 132.0, 92.0]]);
    assert_eq!(map(&set, r#"gid="1" rotation="90""#), [[108.0, 100.0, 116.0, 108.0]]);
    let centred = set.replace("name=", r#"objectalignment="center" name="#);
    assert_eq!(map(&centred, r#"gid="1""#), [[84.0, 92.0, 92.0, 100.0]]);
}

#[test]
fn isometric_objects_are_projected_but_tile_objects_only_placed() {
    let things = r#"<object x="16" y="0" width="16" height="16"/><object gid="1" x="32" y="16"/>"#;
    let text =
        tmx(&(tileset("") + &objects("Collision", things))).replacen(r#"tilewidth="16""#, r#"tilewidth="32""#, 1);
    let map = load(&text.replace("orthogonal", "isometric"), "");
    assert_eq!(boxes(&map), [[32.0, 8.0, 64.0, 24.0], [40.0, 8.0, 56.0, 24.0]]);
}

#[test]
fn a_template_has_its_own_gids_and_paths_and_can_be_overridden() {
    let things = r#"<object id="5" template="things\crate box.tj" x="10" y="50"/>
                    <object id="6" template="things/crate box.tj" name="big" x="100" y="50" width="32"/>"#;
    let template = json!({"type": "template", "tileset": {"firstgid": 10, "source": "../sets/set.tsx"},
        "object": {"gid": 11, "name": "crate", "width": 16, "height": 16, "properties": [{"name": "weight", "value": 3}]}});
    let set = tileset(&format!(r#"<tile id="1" class="wood">{}</tile>"#, property("solid", "true")));
    let files = [
        ("map.tmx", &*tmx(&objects("Things", things))),
        ("things/crate box.tj", &template.to_string()),
        ("sets/set.tsx", &set),
    ];
    let map = try_load_files(&files, "").unwrap();
    assert_eq!(boxes(&map), [[10.0, 34.0, 26.0, 50.0], [100.0, 34.0, 132.0, 50.0]]);
    let labels: Vec<_> =
        map.labels().map(|(_, it)| (it.id(), it.name(), it.class(), it.properties().number("Weight"))).collect();
    assert_eq!(labels, [(Some(5), "crate", "wood", Some(3.0)), (Some(6), "big", "wood", Some(3.0))]);
    assert_eq!(map.level().statics()[1].user, 6);
    assert!(map.label(StaticId(2)).is_none());
}

#[test]
fn a_tile_shape_may_come_from_a_template() {
    let set = tileset(&shaped_tile(0, r#"<object template="half.tx" x="0" y="8"/>"#));
    let half = r#"<template><object width="16" height="8"/></template>"#;
    let map =
        try_load_files(&[("map", &tmx(&(set + &layer("Ground", "1,0,0,0,0,0,0,0")))), ("half.tx", half)], "").unwrap();
    assert_probes(&map, &[[8.0, 12.0]], &[[8.0, 4.0]]);
}

#[test]
fn points_are_markers_with_their_properties() {
    let nested = r#"<properties><property name="hero" type="class"><properties><property name="lives" value="3"/>
                    </properties></property></properties>"#;
    let things =
        format!(r#"<object name="Start" class="spawn" x="3" y="4">{nested}<point/></object><object x="5" y="6"/>"#);
    let group = format!(r#"<group name="Play" offsety="10">{}</group>"#, objects("Points", &things));
    let map = load(&tmx(&(layer("Collision", "1,0,0,0,0,0,0,0") + &group)), "");
    let start = map.marker("start").unwrap();
    assert_eq!((start.at(), start.class(), start.layer()), ([3.0, 14.0].into(), "spawn", "Play/Points"));
    assert_eq!(start.properties().get("hero.lives"), Some("3"));
    assert_eq!(map.markers().len(), 2);
}

#[test]
fn a_polygon_that_crosses_itself_is_filled_as_tiled_fills_it() {
    let map = load_objects(
        r#"<object id="41" x="0" y="0"><polygon points="0,0 20,20 20,0 0,20"/></object>
           <object id="42" x="100" y="0"><polygon points="0,0 30,0 30,30 0,30 0,0 10,10 10,20 20,20 20,10 10,10"/></object>"#,
    );
    assert_probes(&map, &[[2.0, 9.0], [18.0, 11.0]], &[[10.0, 2.0], [10.0, 18.0]]);
    assert_probes(&map, &[[105.0, 15.0], [125.0, 15.0], [115.0, 5.0], [115.0, 25.0]], &[[115.0, 15.0]]);
    assert_mentions(warnings(&map), &["\"Collision\", object id 41", "object id 42", "repaired"]);
    assert!(map.labels().all(|(_, label)| matches!(label.id(), Some(41 | 42))));
}

#[test]
fn a_shape_with_nothing_in_it_is_skipped() {
    let map = load_objects(
        r#"<object id="1" width="4" height="4"/><object id="2"><polygon points="0,0 5,5 10,10"/></object>
           <object id="3"><polyline points="1,1"/></object><object id="4"><polygon points=""/></object>"#,
    );
    assert_eq!(map.level().statics().len(), 1);
    assert_mentions(warnings(&map), &["object id 2", "object id 3", "object id 4", "skipped"]);
}
