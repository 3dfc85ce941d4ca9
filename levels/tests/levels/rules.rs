//! Rules files.

use carom_core::Role;
use carom_levels::{ErrorKind, Rules};

use crate::support::*;

/// Tile 0 is plain, 1 is a `Wall_a` with `depth = 2`, and 2 has a shape.
fn sample() -> String {
    let wall = format!(r#"<tile id="1" type="Wall_a">{}</tile>"#, property("depth", "2.0"));
    let tiles = tileset(&(wall + &shaped_tile(2, r#"<object width="16" height="8"/>"#)));
    let upper = layer("Upper", "1,2,3,0,0,0,0,0");
    let group =
        format!(r#"<group name="Land">{}{}</group>"#, property("physics", "true"), layer("Lower", "0,0,0,0,1,2,3,0"));
    tmx(&(tiles + &upper + &group))
}

#[test]
fn each_condition_narrows_what_is_taken() {
    let cases = [
        ("", ["ssS.", "ssS."]),
        ("layers = ['UP*']", ["ssS.", "...."]),
        ("layers = 'land'", ["....", "ssS."]),
        ("layers = ['Land/Low*']", ["....", "ssS."]),
        ("layer_property = { physics = true }", ["....", "ssS."]),
        ("property = { Depth = 2 }", [".s..", ".s.."]),
        ("class = ['wall*']\nlayers = ['Upper']", [".s..", "...."]),
        ("class = ['']", ["s.S.", "s.S."]),
        ("values = [0, 2]\ntilesets = ['set']\nshape = 'cell'", ["s.s.", "s.s."]),
        ("shape = 'own'", ["..S.", "..S."]),
    ];
    for (conditions, expected) in cases {
        let map = load(&sample(), &format!("[[rule]]\nfrom = 'tiles'\nkind = 'solid'\n{conditions}"));
        assert_eq!(rows(&map), expected, "{conditions}");
    }
}

#[test]
fn the_first_rule_that_matches_decides() {
    let rules = "[[rule]]\nvalues = [2]\nskip = true\n\
                 [[rule]]\nvalues = [1]\nkind = 'water'\n\
                 [[rule]]\nlayers = ['Upper']\nkind = 'one_way'\n\
                 [[rule]]\nfrom = 'objects'\nkind = 'solid'";
    let map = load(&sample(), rules);
    assert_eq!(rows(&map), ["ow..", ".w.."]);
    let taken: Vec<_> = map.report().taken().iter().map(|it| (&*it.layer, &*it.rule, &*it.kind)).collect();
    assert_eq!(
        taken,
        [("Upper", "rule 2", "water"), ("Upper", "rule 3", "one_way"), ("Land/Lower", "rule 2", "water")]
    );
    assert_eq!(warnings(&map), "rules.toml: rule 4 matched nothing");
}

#[test]
fn a_rule_gives_its_kind_a_name_a_layer_a_surface_and_an_outline() {
    let rules = "[[rule]]\nvalues = [0]\nkind = 'solid'\nname = 'ramp'\nlayer = 0b100\nfriction = 0.5\nbounce = 1\n\
                 outline = [[0, 1], [1, 0], [1, 1]]\n\
                 [[rule]]\nkind = 'one_way'\nopen_side = 'left'\nkick = 9";
    let map = load(&tmx(&layer("Ground", "1,2147483649,2,0,0,0,0,0")), rules);
    assert_eq!(rows(&map)[0], "RRo.");
    assert_probes(&map, &[[14.0, 8.0], [18.0, 8.0]], &[[2.0, 8.0], [30.0, 8.0]]);
    let grid = map.level().tiles().unwrap();
    let [ramp, gate] = ["ramp", "one_way"].map(|name| &grid.kinds()[usize::from(grid.kind_named(name).unwrap())]);
    assert_eq!(
        (ramp.role, ramp.layer, ramp.surface.friction, ramp.surface.bounce),
        (Role::Solid, 4, Some(0.5), Some(1.0))
    );
    assert_eq!((gate.open_side, gate.surface.kick), (Some([-1.0, 0.0].into()), 9.0));
}

#[test]
fn objects_are_picked_by_name() {
    let things = r#"<object name="exit 1" width="4" height="4"/><object name="sign" width="4" height="4"/>"#;
    let map = load(&tmx(&objects("Things", things)), "[[rule]]\nnames = ['exit*']\nkind = 'Door'");
    assert_eq!(map.labels().map(|(_, it)| (it.name(), it.kind())).collect::<Vec<_>>(), [("exit 1", "Door")]);
}

#[test]
fn a_mistake_is_named_with_its_line() {
    let cases = [
        ("layres = ['Ground']", "\"layres\" is not a key"),
        ("layer = 'Ground'", "use `layers`"),
        ("from = 'tile'", "must be tiles, objects or int_grid"),
        ("shape = 3", "must be own, auto or cell"),
        ("values = [-1]", "not a whole number"),
        ("bounce = 2", "from 0 to 1"),
        ("friction = nan", "not a finite number"),
        ("outline = [[0, 0], [2, 0], [0, 1]]", "must list points"),
        ("outline = [[0, 0], [1, 1], [1, 0], [0, 1]]", "crosses"),
        ("open_side = [0, 0]", "must be up"),
        ("property = 3", "must be a table"),
        ("class = [", "invalid TOML"),
    ];
    for (line, expected) in cases {
        let error = Rules::from_bytes("game.toml", format!("[[rule]]\nkind = 'solid'\n{line}").as_bytes()).unwrap_err();
        assert_mentions(error, &["game.toml:3:", expected]);
    }
    let error = |text: &str| Rules::from_bytes("game.toml", text.as_bytes()).unwrap_err();
    assert_mentions(error("[[rule]]\nfrom = 'tiles'"), &["needs a `kind`"]);
    assert_mentions(error("kind = 'solid'"), &["outside a rule"]);
    assert_mentions(error(""), &["no rules"]);
    assert_eq!(error("version = 2").kind(), ErrorKind::Version);
}

#[test]
fn overrides_come_first_in_their_own_order_and_keep_the_defaults() {
    let text = tmx(&(layer("Collision", "1,2,3,0,0,0,0,0") + &layer("Pond", "0,0,0,4,0,0,0,0")));
    let overrides =
        "override.z = { values = [1], kind = 'one_way' }\noverride.a = { values = [1, 3], kind = 'water' }\n";
    let map = load(&text, overrides);
    assert_eq!(rows(&map)[0], "sosw");
    assert_eq!(map.report().taken().last().unwrap().rule, "override.a");
    assert_eq!(rows(&load(&text, &format!("{overrides}[[rule]]\nvalues = [0, 1]\nkind = 'solid'")))[0], "so.w");
    let misplaced = try_load(&text, &format!("[[rule]]\nkind = 'solid'\n{overrides}")).unwrap_err();
    assert_mentions(misplaced, &["rules.toml:3:", "top of the file"]);
    assert_mentions(try_load(&text, "[[rule]]\ncollides = true\nbounce = 1").unwrap_err(), &["use `kind`"]);
}

#[test]
fn a_rule_makes_markers_of_tiles_and_objects() {
    let set = tileset(&format!(r#"<tile id="1" type="Start">{}</tile>"#, property("team", "red")));
    let things = objects("Things", r#"<object id="7" name="gate" x="8" y="4" width="4" height="2"/>"#);
    let text = tmx(&(set + &layer("Collision", "1,2,3,0,0,0,0,2") + &things));
    let rules = "override.a = { class = 'start', marker = true }\n\
                 override.b = { values = [2], marker = 'spawn', kind = 'pad' }\n\
                 override.c = { from = 'objects', marker = true }";
    let map = load(&text, rules);
    assert_eq!(rows(&map), ["s.p.", "...."]);
    let found: Vec<(&str, [f32; 2])> = map.markers().iter().map(|it| (it.name(), it.at().into())).collect();
    assert_eq!(found, [("Start", [24.0, 8.0]), ("spawn", [40.0, 8.0]), ("Start", [56.0, 24.0]), ("gate", [10.0, 5.0])]);
    let start = map.marker("start").unwrap();
    assert_eq!((start.properties().get("team"), start.bounds().max), (Some("red"), [32.0, 16.0].into()));
    // As a kind, the word is the name of a trigger like any other.
    assert_eq!(rows(&load(&text, "[[rule]]\nvalues = [0]\nkind = 'marker'"))[0], "m...");
}
