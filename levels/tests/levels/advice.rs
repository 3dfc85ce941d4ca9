//! What is guessed or left out gets a warning with a rule, and the rule works when it is pasted.

use carom_core::Role;

use crate::support::*;

fn walls() -> String {
    layer("Collision", "1,0,0,0,0,0,0,0")
}

fn classed(class: &str) -> String {
    tileset(&format!(r#"<tile id="1" type="{class}"/>"#))
}

#[test]
fn a_guess_shows_the_rule_that_confirms_it() {
    let guessed = layer("Walls", "1,2,0,0,0,0,0,0");
    assert_advice(&tmx(&guessed), "ss..", &["2 tiles guessed", r#"layers = ["Walls"], kind = "solid""#], "ss..");
    assert_advice(&tmx(&(classed("jumpthrough") + &guessed)), "so..", &["collides = true"], "so..");

    let art = layer("Art", "1,2,0,0,0,0,0,0");
    assert_advice(&tmx(&(classed("Block") + &art)), ".s..", &[r#"class = ["Block"]"#], ".s..");
    let flagged = tileset(&format!(r#"<tile id="1">{}</tile>"#, property("walkable", "false")));
    assert_advice(&tmx(&(flagged + &art)), ".s..", &[r#"{ "walkable" = "false" }"#], ".s..");
}

#[test]
fn what_looks_like_collision_and_is_left_out_is_pointed_out() {
    let second = |name| layer(name, "0,2,0,0,0,0,0,0");
    let shaped = tileset(&shaped_tile(1, r#"<object width="16" height="16"/>"#));
    let cases = [
        (walls() + &second("Stone walls"), "ss.."),
        (walls() + &second("Platforms"), "so.."),
        (classed("Obstacle") + &walls() + &second("Art"), "ss.."),
        (shaped + &walls() + &second("Art"), "ss.."),
        (layer("Walls", "1,0,0,0,0,0,0,0") + &second("Ground"), "ss.."),
        (walls() + &format!("<group name='Walls'>{}</group>", second("\u{a0}&quot;Old\\&#9;\u{e9}")), "ss.."),
    ];
    for (parts, after) in cases {
        assert_advice(&tmx(&parts), "s...", &["left out"], after);
    }
    let slopes = tileset(&shaped_tile(0, r#"<object width="16" height="8"/>"#));
    assert_advice(&tmx(&(slopes + &layer("Ground", "1,2,2,0,0,0,0,0"))), "S...", &["have no shape"], "Sss.");
}

#[test]
fn scenery_and_the_pictures_of_the_collision_get_no_warning() {
    let art =
        [layer("Walls", "1,0,0,0,0,0,0,0"), layer("Ground", "0,1,1,0,0,0,0,0"), layer("Back wall", "0,1,1,1,0,0,0,0")];
    assert_eq!(warnings(&load(&tmx(&(walls() + &art.concat())), "")), "");
}

#[test]
fn a_name_that_may_not_mean_solid_is_pointed_out() {
    let both = layer("Collision", "1,2,0,0,0,0,0,0");
    assert_advice(&tmx(&(classed("Platform") + &both)), "ss..", &["\"Platform\"", "one-way"], "so..");
    assert_advice(&tmx(&(classed("ladder") + &both)), "ss..", &["\"ladder\"", "trigger"], "sl..");
    let shaped = tileset(&shaped_tile(0, r#"<object width="16" height="16"/>"#)) + &layer("Rocks", "1,0,0,0,0,0,0,0");
    assert_advice(&tmx(&(shaped + &layer("Background", "0,1,0,0,0,0,0,0"))), "ss..", &["scenery"], "s...");

    let text =
        tmx(&objects("Collision", r#"<object width="9" height="4"/><object name="Platform 2" width="9" height="1"/>"#));
    let ruled = load(&text, &suggested_rules(&load(&text, "")));
    assert_eq!(ruled.level().statics().iter().map(|def| def.role).collect::<Vec<_>>(), [Role::Solid, Role::OneWay]);
}

#[test]
fn several_rules_stand_in_one_file_with_the_narrow_ones_first() {
    let parts = [classed("Platform"), layer("Walls", "1,2,0,0,0,0,0,0"), layer("walls!", "0,0,1,0,0,0,0,0")];
    assert_advice(&tmx(&parts.concat()), "sss.", &["override.walls =", "override.walls-2 ="], "sos.");
}

#[test]
fn a_map_with_nothing_solid_shows_what_to_take() {
    let spikes = tileset(&format!(r#"<tile id="1" type="hazard">{}</tile>"#, property("collides", "true")));
    let parts = spikes
        + &layer("Sky", "1,1,1,1,1,1,1,1")
        + &layer("Level", "1,0,0,0,0,0,0,0")
        + &layer("Art", "0,2,0,0,0,0,0,0").replace("Art", "Spikes");
    assert_advice(&tmx(&parts), ".h..", &["nothing is solid", "\"Level\""], "sh..");
}

#[test]
fn the_suggested_layer_is_the_ground_and_never_the_backdrop() {
    let ground = objects("Ground", r#"<object y="24" width="64" height="8"/>"#);
    let cases = [
        ("Sky", "1,1,1,1,1,1,1,1", ground.clone(), "Ground"),
        ("Hills", "1,1,1,1,1,1,0,0", ground, "Ground"),
        ("BackGround", "1,1,1,1,1,1,0,0", layer("ground 2", "1,0,0,0,0,0,0,0"), "ground 2"),
        ("Layer 1", "1,1,1,1,1,1,1,1", layer("Layer 2", "1,0,0,0,0,0,0,0"), "Layer 2"),
    ];
    for (backdrop, cells, wanted, name) in cases {
        let text = tmx(&(layer(backdrop, cells) + &wanted));
        let message = try_load(&text, "").unwrap_err().to_string();
        let map = load(&text, &message[message.find("[[rule]]").unwrap()..]);
        assert_eq!(map.report().taken().iter().map(|taken| &*taken.layer).collect::<Vec<_>>(), [name]);
    }
}
