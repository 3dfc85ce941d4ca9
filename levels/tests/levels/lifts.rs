//! Solids that a map puts on paths.

use carom_core::{Shape, Vec2, World};
use carom_levels::{Loader, Map};
use serde_json::json;

use crate::ldtk::{level, open, project};

fn tiled(loader: Loader, lift: &str, line: &str) -> Result<Map, carom_levels::Error> {
    let map = format!(
        r#"<map orientation="orthogonal" width="9" height="9" tilewidth="16" tileheight="16">
        <objectgroup name="Collision">{lift}<object id="8" x="300" y="200"><{line} points="0,0 0,-60 80,-60"/></object>
        </objectgroup></map>"#
    );
    loader.load_bytes("lift.tmx", map.as_bytes())
}

fn lift(form: &str, properties: &str) -> String {
    format!(
        r#"<object id="7" x="0" y="96" width="32" height="8">{form}
        <properties><property name="path" type="object" value="8"/>{properties}</properties></object>"#
    )
}

/// Where the map's one lift is after each of these numbers of further steps.
fn places<const N: usize>(map: &Map, steps: [u32; N]) -> [[f32; 2]; N] {
    let mut world = World::new(map.level().clone(), map.settings()).unwrap();
    let [lift] = map.add_lifts(&mut world).unwrap()[..] else { panic!("there is not one lift") };
    steps.map(|steps| {
        (0..steps).for_each(|_| drop(world.step()));
        world.pose(lift).unwrap().at.into()
    })
}

#[test]
fn a_polyline_is_followed_there_and_back_and_a_polygon_round() {
    let map = tiled(Loader::new(), &lift("", ""), "polyline").unwrap();
    assert!(map.level().statics().is_empty());
    assert_eq!(places(&map, [60, 80, 80, 60]), [[16.0, 40.0], [96.0, 40.0], [16.0, 40.0], [16.0, 100.0]]);

    let timing = r#"<property name="speed" value="120"/><property name="wait" value="0.5"/>"#;
    let map = tiled(Loader::new(), &lift("", timing), "polygon").unwrap();
    assert_eq!(places(&map, [30, 30, 70, 25]), [[16.0, 40.0], [16.0, 40.0], [96.0, 40.0], [56.0, 70.0]]);
}

#[test]
fn a_lift_survives_baking_and_other_units() {
    let map = tiled(Loader::new().scale(0.5).y_up(true), &lift("", ""), "polyline").unwrap();
    let map = Map::from_baked(&map.to_baked()).unwrap();
    assert_eq!(places(&map, [0, 140]), [[8.0, -50.0], [48.0, -20.0]]);
    let def = map.lifts().next().unwrap().def();
    assert_eq!((def.shape, def.user), (Shape::Box { size: Vec2::new(16.0, 4.0) }, 7));
}

#[test]
fn a_lift_that_cannot_be_made_is_named() {
    for (lift, cause) in
        [(lift("<ellipse/>", ""), "rectangle"), (lift("", r#"<property name="speed" value="0"/>"#), "`speed`")]
    {
        let message = tiled(Loader::new(), &lift, "polyline").unwrap_err().to_string();
        assert!(message.contains("object id 7") && message.contains(cause), "{message}");
    }
}

#[test]
fn an_ldtk_entity_follows_its_points_only_if_it_is_solid() {
    let entity = |name| {
        let points = json!({"__identifier": "Stops", "__type": "Array<Point>", "__value": [{"cx": 6, "cy": 1}]});
        json!({"__identifier": name, "px": [32, 16], "width": 32, "height": 16, "fieldInstances": [points]})
    };
    let entities = [entity("Solid"), entity("Slime")];
    let layer = json!({"__identifier": "Things", "__type": "Entities", "__gridSize": 16, "entityInstances": entities});
    let map = open("lift.ldtk", &project("Free", &[level("A", [0, 0], &[layer])])).unwrap();
    assert_eq!(places(&map, [64, 64]), [[112.0, 24.0], [48.0, 24.0]]);
}
