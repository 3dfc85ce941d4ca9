//! LDtk projects.

use carom_levels::{ErrorKind, Map};
use serde_json::{Value, json};

use crate::support::*;

pub fn int_grid(name: &str, cells: [u32; 4]) -> Value {
    json!({"__identifier": name, "__type": "IntGrid", "__cWid": 2, "__cHei": 2, "__gridSize": 8, "layerDefUid": 1,
           "intGridCsv": cells, "autoLayerTiles": [{"px": [0, 0]}]})
}

pub fn level(name: &str, [x, y]: [i32; 2], layers: &[Value]) -> Value {
    json!({"identifier": name, "worldX": x, "worldY": y, "pxWid": 16, "pxHei": 16, "externalRelPath": null,
           "layerInstances": layers})
}

pub fn project(layout: &str, levels: &[Value]) -> Value {
    let values = json!([{"value": 1, "identifier": "dirt"}, {"value": 2, "identifier": "ladder"}, {"value": 3, "identifier": null}]);
    json!({"jsonVersion": "1.5.3", "worldLayout": layout, "levels": levels, "worlds": [],
           "defs": {"layers": [{"uid": 1, "intGridValues": values}]}})
}

pub fn two_levels() -> [Value; 2] {
    [
        level("Cave", [-16, 0], &[int_grid("Collisions", [1, 2, 3, 0])]),
        level("Tower", [0, -16], &[int_grid("Collisions", [0, 0, 0, 1])]),
    ]
}

pub fn open(name: &str, project: &Value) -> Result<Map, carom_levels::Error> {
    try_load_files(&[(name, &project.to_string())], "")
}

#[test]
fn value_one_is_solid_and_the_others_are_triggers() {
    let project = project("Free", &two_levels());
    let cave = open("game.ldtk#Cave", &project).unwrap();
    assert_eq!(rows(&cave), ["sl", "v."]);
    assert_probes(&cave, &[[4.0, 4.0]], &[[12.0, 4.0], [4.0, 12.0]]);
    let tower = open("game.ldtk#tower", &project).unwrap();
    assert_eq!(tower.level().tiles().unwrap().kinds(), cave.level().tiles().unwrap().kinds());
    let by_rule = try_load_files(&[("game#Cave", &project.to_string())], "[[rule]]\nclass = 'ladder'\nkind = 'solid'");
    assert_eq!(rows(&by_rule.unwrap()), [".s", ".."]);
}

#[test]
fn the_collision_layer_is_told_by_its_name_or_by_being_alone() {
    let with = |names: &[&str]| {
        let cells = |index| if index == 0 { [1, 0, 0, 0] } else { [0, 0, 0, 1] };
        let layers: Vec<_> = names.iter().enumerate().map(|(index, name)| int_grid(name, cells(index))).collect();
        open("game", &project("Free", &[level("Only", [0, 0], &layers)]))
    };
    for names in [&["Anything"][..], &["Walls", "Light"], &["Colliders", "Walls"]] {
        assert_eq!(rows(&with(names).unwrap()), ["s.", ".."], "{names:?}");
    }
    assert_mentions(with(&["Light", "Biome"]).unwrap_err(), &["\"Light\"", "\"Biome\"", "from = \"int_grid\""]);
}

#[test]
fn a_whole_world_follows_its_layout() {
    let whole = |layout, levels: &[Value]| open("game", &project(layout, levels)).unwrap();
    assert_eq!(rows(&whole("GridVania", &two_levels())), ["....", "...s", "sl..", "v..."]);
    assert_eq!(rows(&whole("LinearHorizontal", &two_levels())), ["sl..", "v..s"]);
    assert_eq!(rows(&whole("LinearVertical", &two_levels())), ["sl", "v.", "..", ".s"]);
    let mut levels = two_levels();
    levels[0]["worldDepth"] = json!(1);
    let ground = whole("Free", &levels);
    assert_probes(&ground, &[[12.0, -4.0]], &[[-12.0, 4.0]]);
    assert_mentions(warnings(&ground), &["\"Cave\"", "depth"]);
}

#[test]
fn worlds_and_their_levels_are_picked_by_name() {
    let [cave, tower] = two_levels();
    let mut project = project("Free", &[]);
    project["worlds"] = json!([
        {"identifier": "Over", "worldLayout": "Free", "levels": [cave, tower]},
        {"identifier": "Under", "worldLayout": "Free", "levels": [tower]},
    ]);
    assert_probes(&open("game#Under/Tower", &project).unwrap(), &[[12.0, 12.0]], &[]);
    assert_probes(&open("game#Under", &project).unwrap(), &[[12.0, -4.0]], &[[-12.0, 4.0]]);
    assert_mentions(warnings(&open("game", &project).unwrap()), &["\"Over\", \"Under\""]);
    assert_mentions(open("game#Tower", &project).unwrap_err(), &["several", "Over/Tower", "Under/Tower"]);
    assert_eq!(open("game#Attic", &project).unwrap_err().kind(), ErrorKind::UnknownLevel);
}

#[test]
fn only_the_external_levels_that_are_wanted_are_read() {
    let [cave, _] = two_levels();
    let stub =
        |name| json!({"identifier": name, "externalRelPath": format!("game/{name}.ldtkl"), "layerInstances": null});
    let (project, cave) = (project("Free", &[stub("Cave"), stub("Tower")]).to_string(), cave.to_string());
    let open = |name| try_load_files(&[(name, &project), ("game/Cave.ldtkl", &cave)], "");
    assert_eq!(rows(&open("game.ldtk#Cave").unwrap()), ["sl", "v."]);
    assert_mentions(open("game.ldtk#Tower").unwrap_err(), &["Tower.ldtkl"]);
    assert_eq!(rows(&load(&cave, "")), ["sv", "v."]);
}

#[test]
fn entities_are_markers_and_layers_have_offsets() {
    let fields = json!([
        {"__identifier": "lives", "__type": "Int", "__value": 3},
        {"__identifier": "items", "__type": "Array<String>", "__value": ["rope", "lamp"]},
        {"__identifier": "goal", "__type": "Point", "__value": {"cx": 1, "cy": 2}},
    ]);
    let hero = json!({"__identifier": "Hero", "px": [10, 20], "__pivot": [0.5, 1], "width": 4, "height": 8, "fieldInstances": fields});
    let entities =
        json!({"__identifier": "Entities", "__type": "Entities", "__pxTotalOffsetY": 5, "entityInstances": [hero]});
    let mut walls = int_grid("Walls", [1, 0, 0, 0]);
    walls["__pxTotalOffsetX"] = json!(3);
    let project = project("Free", &[level("Only", [100, 0], &[entities, walls])]);
    let map = open("game", &project).unwrap();
    assert_probes(&map, &[[110.0, 4.0]], &[[102.0, 4.0]]);
    let hero = map.marker("Hero").unwrap();
    assert_eq!((hero.at(), hero.bounds().min), ([110.0, 25.0].into(), [108.0, 17.0].into()));
    assert_eq!(
        ["lives", "items.1", "goal.cy"].map(|name| hero.properties().get(name)),
        [Some("3"), Some("lamp"), Some("2")]
    );
    let as_trigger = load(&project.to_string(), "[[rule]]\nfrom = 'objects'\nclass = 'hero'\nkind = 'start'");
    assert_eq!(boxes(&as_trigger), [[108.0, 17.0, 112.0, 25.0]]);
}

#[test]
fn statics_from_entities_have_ids_of_their_own_that_last() {
    let door =
        |iid: Option<&str>, x| json!({"__identifier": "Door", "iid": iid, "px": [x, 0], "width": 4, "height": 8});
    let room = |name, x, doors: &[Value]| {
        level(name, [x, 0], &[json!({"__identifier": "Things", "__type": "Entities", "entityInstances": doors})])
    };
    let ids = |name: &str, levels: &[Value]| {
        let text = project("Free", levels).to_string();
        let map = try_load_files(&[(name, &text)], "[[rule]]\nclass = 'door'\nkind = 'solid'").unwrap();
        let users: Vec<u64> = map.level().statics().iter().map(|def| def.user).collect();
        assert!(map.labels().map(|(_, label)| u64::from(label.id().unwrap())).eq(users.clone()));
        assert!(map.markers().iter().map(|marker| u64::from(marker.id().unwrap())).eq(users.clone()));
        (users, map.labels().next().unwrap().1.properties().get("iid").map(String::from))
    };
    // A careless tool has copied an `iid`, and a project from before LDtk 1.0 has none.
    let west = room("West", 0, &[door(Some("a"), 0), door(Some("a"), 4), door(None, 8), door(None, 8)]);
    let east = room("East", 16, &[door(Some("b"), 0)]);
    let (all, _) = ids("game", &[west.clone(), east.clone()]);
    assert_eq!(all.iter().filter(|&&id| id != 0).collect::<std::collections::BTreeSet<_>>().len(), 5);
    assert_eq!(ids("game#East", &[west, east]), (vec![all[4]], Some("b".into())));
}

#[test]
fn the_simplified_export_is_told_to_load_the_project() {
    let data = json!({"identifier": "Cave", "uniqueIdentifer": "a", "layers": ["Walls.png"], "entities": {}});
    for text in [&data.to_string(), "1,1,0,\n0,0,1\n"] {
        assert_mentions(try_load(text, "").unwrap_err(), &["simplified export", ".ldtk file"]);
    }
}
