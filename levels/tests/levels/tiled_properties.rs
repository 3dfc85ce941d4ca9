//! Tiled's list properties, and the defaults that a project gives to classes.

use std::fs;

use carom_levels::{ErrorKind, Loader};
use serde_json::{Value, json};

use crate::support::*;

fn json_map(properties: &Value) -> String {
    let object = json!({"id": 1, "width": 4, "height": 4, "properties": properties});
    json!({"tilewidth": 16, "tileheight": 16, "layers": [{"type": "objectgroup", "name": "Collision", "objects": [object]}]})
        .to_string()
}

#[test]
fn lists_are_the_same_from_xml_and_json_and_a_rule_matches_any_item() {
    let xml = r#"<object id="1" width="4" height="4"><properties>
        <property name="none" type="list"/>
        <property name="tags" type="list"><item value="ice"/><item type="int" value="2"/>
            <item type="list"><item value="deep"/></item></property>
        <property name="loot" type="class" propertytype="Loot"><properties>
            <property name="gems" type="list"><item value="red"/><item value="blue"/></property>
        </properties></property></properties></object>"#;
    let text = |value| json!({"type": "string", "value": value});
    let items = json!([text("ice"), {"type": "int", "value": 2}, {"type": "list", "value": [text("deep")]}]);
    let json = json!([
        {"name": "none", "type": "list", "value": []},
        {"name": "tags", "type": "list", "value": items},
        {"name": "loot", "type": "class", "propertytype": "Loot", "value": {"gems": [text("red"), text("blue")]}},
    ]);
    for text in [tmx(&objects("Collision", xml)), json_map(&json)] {
        let map = load(&text, "");
        let properties: Vec<_> = map.labels().next().unwrap().1.properties().iter().collect();
        let expected =
            [("loot.gems.0", "red"), ("loot.gems.1", "blue"), ("tags.0", "ice"), ("tags.1", "2"), ("tags.2.0", "deep")];
        assert_eq!(properties, expected);
        let with = |wanted| try_load(&text, &format!("[[rule]]\nkind = 'solid'\nproperty = {{ {wanted} }}"));
        for wanted in ["tags = 'ice'", "tags = 2.0", "loot.gems = 'b*'", "'tags.0' = 'ice'"] {
            assert_eq!(boxes(&with(wanted).unwrap()).len(), 1, "{wanted}");
        }
        assert_eq!(with("tags = 'sand'").unwrap_err().kind(), ErrorKind::NothingTaken);
    }
}

fn project() -> String {
    let class = |name, members| json!({"name": name, "type": "class", "members": members});
    let flag = |value| json!({"name": "collides", "type": "bool", "value": value});
    let loot = json!({"name": "loot", "type": "class", "propertyType": "Loot", "value": {"coins": 5}});
    let types = [
        class("Crate", json!([flag(true), loot])),
        class("Fence", json!([flag(false)])),
        class("Loot", json!([{"name": "coins", "value": 1}, {"name": "gems", "value": 2}])),
        json!({"name": "Mood", "type": "enum", "values": ["calm"]}),
    ];
    json!({"folders": ["."], "propertyTypes": types}).to_string()
}

fn classed_map() -> String {
    let set = tileset(&format!(
        r#"<tile id="1" type="Crate"/><tile id="2" type="Crate">{}</tile>"#,
        property("collides", "false")
    ));
    let things = format!(
        r#"<object id="1" type="Crate" width="4" height="4"/><object id="2" type="Fence" width="4" height="4"/>
           <object id="3" type="Fence" width="4" height="4">{}</object><object id="4" type="Crate" gid="3"/>"#,
        property("collides", "true")
    );
    let whole = layer("Stack", "0,0,0,1,0,0,0,0").replace("<layer", "<layer class='Crate'");
    tmx(&(set + &layer("Art", "1,2,3,0,0,0,0,0") + &whole + &objects("Things", &things)))
}

#[test]
fn classes_take_their_defaults_from_the_nearest_project() {
    let root = tempfile::tempdir().unwrap();
    let folder = root.path().join("game/maps");
    fs::create_dir_all(&folder).unwrap();
    fs::write(root.path().join("other.tiled-project"), "{}").unwrap();
    fs::write(folder.join("._game.tiled-project"), "").unwrap();
    fs::write(folder.join("../game.tiled-project"), project()).unwrap();
    fs::write(folder.join("map.tmx"), classed_map()).unwrap();
    let open = || Loader::new().load_path(folder.join("map.tmx")).unwrap();
    let map = open();
    assert_eq!((&*rows(&map)[0], &*warnings(&map)), (".s.s", ""));
    assert_eq!(map.labels().map(|(_, label)| label.id()).collect::<Vec<_>>(), [Some(1), Some(3)]);
    let properties = map.labels().next().unwrap().1.properties();
    assert_eq!(["loot.coins", "loot.gems"].map(|name| properties.number(name)), [Some(5.0), Some(2.0)]);

    fs::write(folder.join("../game.tiled-project"), "{").unwrap();
    assert_mentions(warnings(&open()), &["game.tiled-project", "were not used"]);
}

#[test]
fn the_rules_can_name_the_project() {
    let rules = "tiled_project = 'editor/game.tiled-project'";
    let with =
        |project: &str| try_load_files(&[("map", &classed_map()), ("editor/game.tiled-project", project)], rules);
    assert_eq!(rows(&with(&project()).unwrap())[0], ".s.s");
    assert_eq!(try_load(&classed_map(), rules).unwrap_err().kind(), ErrorKind::Unreadable);
    let cyclic = project().replace(r#""propertyType":"Loot""#, r#""propertyType":"Crate""#);
    assert_mentions(with(&cyclic).unwrap_err(), &["\"Crate\"", "deeper"]);
}
