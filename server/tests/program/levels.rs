//! A folder of levels, and maps that change while the server runs.

use carom_client::{Client, Join, Place};
use carom_core::{BodyDef, Shape};

use crate::support::{Folder, Running, assert_refused, program, wait_for};

/// A Tiled map in JSON whose grid is so many cells wide.
fn map(columns: usize, layer: &str) -> String {
    let layer = format!(
        r#"{{"type":"tilelayer","name":"{layer}","width":{columns},"height":1,"data":{:?}}}"#,
        vec![1; columns]
    );
    format!(r#"{{"tilewidth":16,"tileheight":16,"layers":[{layer}]}}"#)
}

#[test]
fn every_format_is_served_and_the_rest_is_logged() {
    let folder = Folder::new();
    let grid =
        r#"{"__identifier":"Walls","__type":"IntGrid","__cWid":4,"__cHei":1,"__gridSize":8,"intGridCsv":[1,1,1,1]}"#;
    folder.write("arena.json", map(1, "Collision"));
    folder.write("cave.tmj", map(2, "Collision"));
    folder.write("dunes.tmj.gz", map(3, "Collision"));
    folder.write("keep.ldtkl", format!(r#"{{"layerInstances":[{grid}]}}"#));
    let others = [
        ("cave.json", map(9, "Collision"), "another level has its name"),
        ("title.json", map(9, "Art"), "found no collision"),
        ("._cave.tmj", "\0\u{5}".to_owned(), "hidden"),
        ("set.json", r#"{"type":"tileset"}"#.to_owned(), "no map"),
        ("cave.png", "PNG".to_owned(), "no map"),
    ];
    for (name, contents, _) in &others {
        folder.write(name, contents);
    }
    let server = Running::start(&mut program(&["--levels", &folder.path("")]));
    for (room, columns) in [("arena", 1), ("cave", 2), ("dunes", 3), ("keep/1", 4)] {
        let client = server.join(Join::backend(room));
        client.joined().wait().unwrap();
        assert_eq!(client.view(|mirror, _| mirror.stage().level().tiles().unwrap().columns()), Some(columns), "{room}");
    }
    let logs = server.logs();
    for (name, _, why) in others {
        assert!(
            logs.lines().any(|line| [name, "passed over", why].iter().all(|part| line.contains(part))),
            "{name}: {logs}"
        );
    }

    folder.write("broken.tmx", "<map");
    assert_refused(&mut program(&["--check", "--levels", &folder.path("")]), "broken.tmx");
}

fn wait_for_columns(client: &Client, columns: u32) {
    wait_for("the new level", || {
        while client.poll().is_some() {}
        client.view(|mirror, _| mirror.world().level().tiles().unwrap().columns()).filter(|&now| now == columns)
    });
}

#[cfg(unix)]
#[test]
fn sighup_migrates_open_rooms_and_a_broken_map_leaves_the_old_one() {
    let folder = Folder::new();
    let path = folder.write("arena.tmj", map(2, "Collision"));
    let config = folder.write("carom.toml", "[room.players]\nspawn_at = ['anywhere']");
    let server = Running::start(&mut program(&["--level", &path, "--config", &config]));
    let player = server.join(Join::player("main"));
    let body = player.spawn(&BodyDef::new(Shape::rect(4.0, 4.0), [0.0; 2]), Place::At([8.0, -8.0])).wait().unwrap();

    folder.write("arena.tmj", map(3, "Collision"));
    server.signal("HUP");
    wait_for_columns(&player, 3);
    folder.write("arena.tmj", "{");
    server.signal("HUP");
    wait_for("the error", || server.logs().contains("could not be reloaded").then_some(()));
    wait_for_columns(&server.join(Join::player("other")), 3);
    assert_eq!(player.view(|mirror, _| mirror.own_bodies().map(|own| own.handle()).collect()), Some(vec![body]));
}

#[test]
fn watch_takes_up_a_file_that_a_map_refers_to_and_a_new_map() {
    let folder = Folder::new();
    folder.write("part.json", map(2, "Collision"));
    folder.write("land.world", r#"{"maps":[{"fileName":"part.json"}]}"#);
    let server = Running::start(&mut program(&["--levels", &folder.path(""), "--watch"]));
    let player = server.join(Join::player("land"));
    folder.write("cave.tmj", map(7, "Collision"));
    folder.write("part.json", map(5, "Collision"));
    wait_for_columns(&player, 5);
    wait_for_columns(&server.join(Join::player("cave")), 7);
}
