//! A folder of levels.

use carom_client::Join;

use crate::support::{Folder, Running, assert_refused, program};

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
