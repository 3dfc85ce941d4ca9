//! `carom level check`, `draw` and `bake`.

use std::fs;
use std::path::Path;
use std::process::{Command, Output};

use serde_json::{Value, json};
use tempfile::TempDir;

const MAP: &str = r#"<map orientation="orthogonal" width="2" height="2" tilewidth="16" tileheight="16">
 <layer name="Collision" width="2" height="2"><data encoding="csv">0,0,1,1</data></layer>
 <objectgroup name="Collision shapes">
  <object id="1" name="&lt;/title&gt;&lt;script&gt;" type="&lt;b&gt;&amp;" x="20" y="0" width="8" height="8">
   <properties><property name="trigger" value="true"/></properties>
  </object>
  <object id="2"><polygon points="0,0 1,1"/></object>
  <object name="&lt;start&#27;" x="4" y="4"><point/></object>
 </objectgroup>
</map>"#;

fn folder() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("map.tmx"), MAP).unwrap();
    folder
}

fn level(folder: &Path, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_carom"));
    command.current_dir(folder).arg("level").args(arguments.split(' ')).output().unwrap()
}

#[track_caller]
fn succeed(folder: &Path, arguments: &str) -> String {
    let output = level(folder, arguments);
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

fn check(folder: &Path, arguments: &str) -> Value {
    serde_json::from_str(&succeed(folder, &format!("check --json {arguments}"))).unwrap()
}

#[test]
fn check_says_what_was_taken_and_why() {
    let folder = folder();
    let text = succeed(folder.path(), "check map.tmx");
    for part in ["\"Collision\": 2 cells as solid, by default: the layer's name", "KiB", " ms", "object id 2"] {
        assert!(text.contains(part), "{text}");
    }
    assert!(!text.contains('\u{1b}'));

    fs::write(folder.path().join("rules.toml"), "[[rule]]\nfrom = 'tiles'\nkind = 'lava'").unwrap();
    let summary = check(folder.path(), "map.tmx --rules rules.toml");
    let taken = json!([{"layer": "Collision", "from": "tiles", "rule": "rule 1", "kind": "lava", "count": 2}]);
    assert_eq!(summary["taken"], taken);
    assert_eq!(summary["kinds"], json!([{"name": "lava", "role": "trigger", "cells": 2, "statics": 0}]));
    assert_eq!(summary["passed_over"], json!(["Collision shapes"]));
}

#[test]
fn a_baked_file_checks_like_its_source_and_replaces_the_old_one() {
    let folder = folder();
    fs::write(folder.path().join("map.carom"), "old").unwrap();
    succeed(folder.path(), "bake map.tmx -o map.carom");
    let [source, baked] = ["map.tmx", "map.carom"].map(|file| check(folder.path(), file));
    for field in ["hash", "kinds", "markers", "tiles"] {
        assert_eq!(source[field], baked[field], "{field}");
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn a_failure_names_its_cause_and_changes_no_file() {
    let folder = folder();
    fs::write(folder.path().join("cut.tmx"), &MAP[..100]).unwrap();
    fs::write(folder.path().join("old.carom"), "old").unwrap();
    let cases = [
        ("check absent.tmx", "absent.tmx: cannot be read"),
        ("check map.tmx --rules absent.toml", "absent.toml: cannot be read"),
        ("bake cut.tmx -o old.carom", "cut.tmx:2:"),
        ("bake map.tmx -o ./map.tmx", "will not be overwritten"),
        ("bake map.tmx -o absent/map.carom", "cannot be written"),
        ("draw map.tmx -o map.jpg", ".svg or .png"),
    ];
    for (arguments, cause) in cases {
        let output = level(folder.path(), arguments);
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains(cause), "{arguments}: {message}");
    }
    let contents = ["old.carom", "map.tmx"].map(|file| fs::read_to_string(folder.path().join(file)).unwrap());
    assert_eq!(contents, ["old", MAP]);
}

#[test]
fn names_stay_text_in_an_svg() {
    let folder = folder();
    succeed(folder.path(), "draw map.tmx -o map.SVG --grid");
    let svg = fs::read_to_string(folder.path().join("map.SVG")).unwrap();
    for part in ["&lt;/title&gt;&lt;script&gt;", ">&lt;b&gt;&amp; (trigger)<", ">2 cells<", ">static grid<"] {
        assert!(svg.contains(part), "{part} in {svg}");
    }
    assert!(!["<script", "<b>", "<start", "\u{1b}"].iter().any(|markup| svg.contains(markup)));
}

#[test]
fn a_png_shows_each_kind_in_its_place() {
    let folder = folder();
    succeed(folder.path(), "draw map.tmx -o map.png --size 320");
    let png = tiny_skia::Pixmap::load_png(folder.path().join("map.png")).unwrap();
    // Ten pixels to a unit, inside a margin of 24.
    let at = |x: u32, y: u32| png.pixel(24 + x * 10, 24 + y * 10).unwrap();
    assert_eq!((at(4, 24), at(12, 12)), (at(28, 28), at(28, 12)));
    assert!(at(4, 24) != at(12, 12) && at(24, 4) != at(12, 12) && at(24, 4) != at(4, 24));
}

#[test]
fn a_world_is_listed_baked_and_run_in_metres_with_y_up() {
    let folder = folder();
    let maps = json!([{"fileName": "map.tmx"}, {"fileName": "map.tmx", "x": 32, "y": 16}]);
    fs::write(folder.path().join("land.world"), json!({"maps": maps}).to_string()).unwrap();
    assert!(succeed(folder.path(), "rooms land.world").contains("32 x 32 at (32, 16), depth 0, next to [\"map\"]"));
    let listed: Value =
        serde_json::from_str(&succeed(folder.path(), "rooms land.world --json --scale 1/16 --y-up")).unwrap();
    let second = json!({"name": "map", "id": "map.tmx", "offset": [2.0, -1.0], "bounds": [[2.0, -3.0], [4.0, -1.0]],
                        "depth": 0, "neighbours": [0]});
    assert_eq!(listed["rooms"][1], second);

    succeed(folder.path(), "bake land.world --scale 0.0625 --y-up -o land.carom");
    let summary = check(folder.path(), "land.carom");
    assert_eq!(
        [&summary["scale"], &summary["y_up"], &summary["tiles"]["origin"]],
        [&json!(0.0625), &json!(true), &json!([0.0, -3.0])]
    );

    fs::write(folder.path().join("rules.toml"), "scale = 0.0625\ny_up = true").unwrap();
    let script = [
        json!({"op": "add", "id": "hero", "shape": {"box": [0.5, 0.5]}, "at": [0.5, 0], "response": "walk"}),
        json!({"op": "move", "id": "hero", "by": [0, -5]}),
        json!({"op": "step"}),
    ];
    fs::write(folder.path().join("fall.jsonl"), script.map(|line| format!("{line}\n")).concat()).unwrap();
    let mut run = Command::new(env!("CARGO_BIN_EXE_carom"));
    run.current_dir(&folder).args(["run", "--level", "map.tmx", "--rules", "rules.toml", "fall.jsonl"]);
    let output = run.output().unwrap();
    let step: Value = serde_json::from_str(str::from_utf8(&output.stdout).unwrap().lines().last().unwrap()).unwrap();
    assert_eq!((&step["moved"][0]["at"][1], &step["moved"][0]["grounded"]), (&json!(-0.75), &json!(true)), "{step}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("warning: map.tmx"));
}
