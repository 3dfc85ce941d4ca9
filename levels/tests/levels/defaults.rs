//! What is taken without a rules file.

use carom_core::Role;
use carom_levels::ErrorKind;

use crate::support::*;

const FULL: &str = r#"<object width="16" height="16"/>"#;

fn tile(id: u32, name: &str, value: &str) -> String {
    format!(r#"<tile id="{id}">{}</tile>"#, property(name, value))
}

fn with_property(layer: String, name: &str, value: &str) -> String {
    layer.replace("<data", &(property(name, value) + "<data"))
}

#[test]
fn names_and_properties_mark_collision_and_false_excludes() {
    let parts = [
        tileset(&[tile(1, "collides", "True"), tile(2, "solid", "false"), shaped_tile(3, FULL)].concat()),
        layer("my COLLISIONS", "1,3,0,0,0,0,0,0").replace("<layer", r#"<layer visible="0""#),
        with_property(layer("Ground", "0,0,1,0,0,0,0,0"), "collidable", "true"),
        layer("Decor", "0,0,0,2,1,4,0,0"),
        with_property(layer("Collision off", "0,0,0,0,0,0,2,0"), "collides", "false"),
        layer("No collision", "0,0,0,0,0,0,0,1"),
    ];
    let map = load(&tmx(&parts.concat()), "");
    assert_eq!(rows(&map), ["s.ss", "...."]);
    let taken: Vec<_> = map.report().taken().iter().map(|it| (&*it.layer, &*it.rule, it.count)).collect();
    let expected = [
        ("my COLLISIONS", "default: the layer's name", 1),
        ("Ground", "default: the layer's property", 1),
        ("Decor", "default: its property", 1),
    ];
    assert_eq!(taken, expected);
    assert_eq!(map.report().passed_over(), ["Collision off", "No collision"]);
}

#[test]
fn tile_shapes_are_taken_if_nothing_is_marked() {
    let named = r#"<object name="collider" width="16" height="16"/>"#;
    let start = tileset(&(shaped_tile(0, FULL) + &shaped_tile(1, named))) + &layer("Walls", "1,2,3,0,0,0,0,0");
    assert_eq!(rows(&load(&tmx(&start), "")), ["ss..", "...."]);
    let marked = start + &layer("Collision", "0,0,0,3,0,0,0,0");
    assert_eq!(rows(&load(&tmx(&marked), "")), [".s.s", "...."]);
}

#[test]
fn ground_that_is_mostly_without_shapes_is_pointed_out() {
    let map = load(&tmx(&(tileset(&shaped_tile(0, FULL)) + &layer("Ground", "1,0,0,0,2,2,2,2"))), "");
    assert_mentions(warnings(&map), &["\"Ground\": 4 tiles have no shape"]);
}

#[test]
fn usual_names_are_a_last_resort_with_a_warning() {
    let body = format!(r#"<object x="100" width="4" height="4">{}</object>"#, property("bodyType", "static"));
    let parts = layer("Floor", "1,1,1,1,1,1,1,1") + &layer("Walls 2", "1,0,0,0,0,0,0,0") + &objects("Things", &body);
    let map = load(&tmx(&parts), "");
    assert_eq!((rows(&map), boxes(&map).len()), (vec!["s...".to_owned(), "....".to_owned()], 1));
    assert_mentions(warnings(&map), &["guessed"]);
}

#[test]
fn classes_and_properties_give_the_kind() {
    let set = tileset(&(tile(1, "oneWay", "true") + r#"<tile id="2" type="Hazard"/>"#));
    let door = format!(r#"<object type="door" width="4" height="4">{}</object>"#, property("sensor", "1"));
    let bumper = format!(r#"<object width="4" height="4">{}</object>"#, property("kick", "300"));
    let map =
        load(&tmx(&(set + &layer("Collision", "1,2,3,0,0,0,0,0") + &objects("Collision", &(door + &bumper)))), "");
    assert_eq!(rows(&map)[0], "soh.");
    assert_eq!(map.level().tiles().unwrap().bits_per_cell(), 2);
    let statics = map.level().statics().iter().zip(map.labels());
    let found: Vec<_> = statics.map(|(def, (_, label))| (label.kind(), def.role, def.surface.kick)).collect();
    assert_eq!(found, [("door", Role::Trigger, 0.0), ("solid", Role::Solid, 300.0)]);
}

#[test]
fn finding_nothing_lists_the_layers_and_shows_a_rule_that_works() {
    let text = tmx(&(layer("Ground", "1,1,0,0,0,0,0,0") + &objects("Things", FULL)));
    let error = try_load(&text, "").unwrap_err();
    assert_eq!(error.kind(), ErrorKind::NothingTaken);
    assert_mentions(&error, &["\"Ground\" (tiles: 2)", "\"Things\" (objects: 1)"]);
    let message = error.to_string();
    assert_eq!(rows(&load(&text, &message[message.find("[[rule]]").unwrap()..]))[0], "ss..");
}

#[test]
fn one_way_is_understood_by_its_usual_names() {
    let walls = layer("Collision", "1,0,0,0,0,0,0,0");
    for name in ["jumpthrough", "OneWayPlatform", "one-way platforms", "Jump_Thru", "SemiSolid"] {
        let classed = tileset(&format!(r#"<tile id="1" type="{name}"/>"#));
        let maps = [
            classed.clone() + &layer("Collision", "1,2,0,0,0,0,0,0"),
            classed + &walls + &layer("Art", "0,2,1,0,0,0,0,0"),
            walls.clone() + &layer(name, "0,1,0,0,0,0,0,0"),
        ];
        for map in maps.map(|parts| load(&tmx(&parts), "")) {
            assert_eq!((&*rows(&map)[0], &*warnings(&map)), ("so..", ""), "{name}");
        }
        // In a rules file, only `one_way` is not the name of a trigger.
        let ruled = load(&tmx(&walls), &format!("[[rule]]\nkind = '{name}'"));
        assert_eq!(ruled.level().tiles().unwrap().kinds().last().unwrap().role, Role::Trigger);
    }
    let guessed = layer("Walls", "1,0,0,0,0,0,0,0") + &layer("OneWay", "0,1,0,0,0,0,0,0");
    assert_eq!(rows(&load(&tmx(&guessed), ""))[0], "so..");
}

#[test]
fn an_empty_collision_layer_loads_as_empty() {
    let sky = layer("Sky", "1,1,1,1,1,1,1,1");
    for empty in [layer("Collision", "0,0,0,0,0,0,0,0"), objects("Collision", "")] {
        for rules in ["", "[[rule]]\nlayers = ['Collision']\nkind = 'solid'"] {
            let map = load(&tmx(&(sky.clone() + &empty)), rules);
            assert_eq!(map.level().bounds(), None);
            assert_mentions(warnings(&map), &["nothing is solid, since layer \"Collision\" is empty"]);
            assert_eq!(suggested_rules(&map), "");
        }
        let misspelt = try_load(&tmx(&empty), "[[rule]]\nlayers = ['Colision']\nkind = 'solid'");
        assert_eq!(misspelt.unwrap_err().kind(), ErrorKind::NothingTaken);
    }
}
