//! Names the commands and body options that a door written by hand lacks.

use crate::{read, schema};

/// The options whose names are shorter where they stand within a surface or a ball.
const NESTED: [(&str, &str); 3] =
    [("surface_bounce", "bounce"), ("surface_friction", "friction"), ("ball_mass", "mass")];

/// Checks that a file has `spell` of each variant's name, or of the other name that it has at that door.
#[track_caller]
fn assert_has(file: &str, of: &str, renamed: &[(&str, &str)], spell: impl Fn(&str) -> String) {
    let (text, variants) = (read(file), schema::variants(&schema::registry()));
    let names = variants.iter().filter(|(name, _)| name == of).map(|(_, variant)| variant.as_str());
    let at_door = names.map(|name| renamed.iter().find(|(wire, _)| *wire == name).map_or(name, |(_, door)| door));
    let (found, missing): (Vec<_>, Vec<_>) = at_door.map(spell).partition(|spelling| text.contains(spelling));
    assert!(missing.is_empty() && !found.is_empty(), "{file} lacks {missing:?}");
}

#[test]
fn c_has_every_command() {
    let renamed = [
        ("add_with", "add"),
        ("impulse", "apply_impulse"),
        ("switch", "switch_static"),
        ("load", "restore"),
        ("set", "redefine"),
    ];
    for file in ["ffi/include/carom.h", "ffi/include/carom.hpp"] {
        assert_has(file, "Command", &renamed, |name| format!("carom_world_{name}"));
    }
}

#[test]
fn c_has_every_body_option() {
    let flags = ["one_way", "hits_balls", "held"];
    assert_has("ffi/include/carom.h", "BodyOption", &NESTED, |name| {
        if flags.contains(&name) { format!("CAROM_BODY_{}", name.to_uppercase()) } else { format!(" {name};") }
    });
}

#[test]
fn the_page_has_every_command_and_body_option() {
    let renamed = [
        ("add_with", "add"),
        ("migrate", "load"),
        ("place_pose", "place"),
        ("set_filter", "filter"),
        ("set_group", "filter"),
        ("set_shape", "shape"),
        ("set_user", "user"),
        ("set_path", "path"),
        ("set_data", "data"),
        ("set_velocity", "velocity"),
        ("redefine", "set"),
        ("set_gravity", "set_world"),
    ];
    assert_has("docs/script.md", "Command", &renamed, |name| format!("`{name}`"));
    assert_has("docs/script.md", "BodyOption", &NESTED, |name| format!("`{name}`"));
}
