//! What the names of LDtk's IntGrid layers and values make of them without rules.

use serde_json::{Value, json};

use crate::support::*;

/// A project with one level of one row. Each layer has a name, the names of its values from 1 on, and its cells. A
/// value called `walls/stone` is in the group `walls`.
fn project(layers: &[(&str, &[&str], [u32; 4])]) -> String {
    let (mut definitions, mut instances) = (Vec::new(), Vec::new());
    for (uid, (name, values, cells)) in layers.iter().enumerate() {
        let (mut groups, mut declared) = (Vec::new(), Vec::new());
        for (number, value) in (1..).zip(*values) {
            let (group, value) = value.split_once('/').unwrap_or(("", value));
            groups.push(json!({"uid": number, "identifier": group}));
            let identifier = if value.is_empty() { Value::Null } else { value.into() };
            declared.push(json!({"value": number, "identifier": identifier, "groupUid": number}));
        }
        definitions.push(json!({"uid": uid, "intGridValues": declared, "intGridValuesGroups": groups}));
        instances.push(json!({"__identifier": name, "__type": "IntGrid", "__cWid": 4, "__cHei": 1, "__gridSize": 8,
                              "layerDefUid": uid, "intGridCsv": cells}));
    }
    json!({"defs": {"layers": definitions}, "levels": [{"identifier": "Room", "layerInstances": instances}]})
        .to_string()
}

fn alone(name: &str, values: &[&str]) -> String {
    project(&[(name, values, [1, 2, 3, 4].map(|value| if value as usize <= values.len() { value } else { 0 }))])
}

#[test]
fn a_name_outranks_a_number() {
    let cases: [(&str, &[&str], &str); 6] = [
        ("Collision", &["Brick_wall", "StoneWall", "ladder", "bg_wall"], "sslb"),
        ("Terrain", &["water", "Obstacle", "jumpthrough", "OneWayPlatform"], "wsoo"),
        ("Collisions", &["walls/dirt", "ladder", "walls/moss"], "sls."),
        ("Collisions", &["rock wall", "solid/floor"], "ss.."),
        ("Walls", &[""], "s..."),
        ("Collision", &["dirt", "Spikes"], "sS.."),
    ];
    for (name, values, expected) in cases {
        let map = load(&alone(name, values), "");
        assert_eq!(rows(&map), [expected], "{values:?}");
        assert_eq!(warnings(&map), "");
    }
    let by_group = load(&alone("Any", &["a/x", "b/x"]), "[[rule]]\nproperty = { group = 'b' }\nkind = 'solid'");
    assert_eq!(rows(&by_group), [".s.."]);
}

#[test]
fn each_doubtful_value_gets_a_rule() {
    assert_advice(&alone("Terrain", &["floor", "wall"]), "fs..", &["value 1 (\"floor\")"], "ss..");
    assert_advice(&alone("Terrain", &["grass", "wall"]), "gs..", &["value 1 (\"grass\")"], "ss..");
    assert_advice(&alone("Collision", &["water", "wall"]), "ws..", &["value 1 (\"water\")"], "ss..");
    assert_advice(&alone("Collision", &["wall", "crate", ""]), "scv.", &["value 2", "value 3"], "sss.");
    assert_advice(&alone("Collision", &["dirt", "stone"]), "ss..", &["\"stone\") guessed"], "ss..");
    assert_advice(&alone("Collision", &["floor"]), "s...", &["guessed"], "s...");
    assert_advice(&alone("Level", &["wall", "Platform"]), "so..", &["\"Platform\") guessed to be one-way"], "so..");
    assert_advice(&alone("IntGrid", &[""]), "s...", &["guessed"], "s...");
    assert_advice(&alone("Water", &[""]), "v...", &["nothing is solid"], "s...");
}

#[test]
fn other_layers_add_their_platforms_and_walls() {
    let beside = |first, name, value| project(&[(first, &[""], [1, 0, 0, 0]), (name, &[value], [0, 1, 0, 0])]);
    assert_advice(&beside("Walls", "Platforms", ""), "so..", &["\"Platforms\""], "so..");
    assert_advice(&beside("Walls", "Props", "block"), "ss..", &["\"Props\"", "guessed"], "ss..");
    assert_advice(&beside("Collisions", "Props", "block"), "s...", &["\"Props\"", "left out"], "ss..");
    for (name, value, expected) in
        [("OneWay", "wood", "so.."), ("Background", "wall", "s..."), ("Zones", "red", "s...")]
    {
        let map = load(&beside("Walls", name, value), "");
        assert_eq!((&*rows(&map)[0], &*warnings(&map)), (expected, ""), "{name}");
    }
}

#[test]
fn an_empty_room_loads_with_its_grid() {
    let text = project(&[("Collision", &["wall"], [0; 4])]);
    for rules in ["", "[[rule]]\nfrom = 'int_grid'\nvalues = [1]\nkind = 'solid'"] {
        assert_eq!(rows(&try_load_files(&[("game#Room", &text)], rules).unwrap()), ["...."]);
    }
}
