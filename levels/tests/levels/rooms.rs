//! The rooms of a world, each as a level of its own.

use std::io;
use std::path::Path;

use carom_core::Aabb;
use carom_levels::{Loader, Room, Rooms, builtin};
use serde_json::{Value, json};

use crate::ldtk::{int_grid, level, open, project};
use crate::support::*;

fn rooms_of(loader: &Loader, name: &str, project: &Value) -> Rooms {
    loader.load_rooms_with(name, project.to_string().as_bytes(), None).unwrap()
}

fn sites(rooms: &Rooms) -> Vec<(&str, [f32; 2], &[usize])> {
    rooms.all().iter().map(|room| (room.name(), room.offset().into(), room.neighbours())).collect()
}

/// Two side by side, one at a corner, an empty one far off, and one above the first.
fn levels() -> Vec<Value> {
    let room = |name, at, cells| level(name, at, &[int_grid("Collisions", cells)]);
    let mut levels = vec![
        room("Hall", [0, 0], [1, 0, 0, 0]),
        room("West", [-16, 0], [0, 1, 0, 0]),
        room("Pit", [16, 16], [0, 0, 1, 2]),
        room("Far", [0, 40], [0; 4]),
        room("Loft", [0, 0], [1; 4]),
    ];
    (levels[4]["worldDepth"], levels[4]["iid"]) = (json!(1), json!("a-1"));
    levels
}

#[test]
fn ldtk_levels_are_listed_with_their_offsets_and_neighbours() {
    let project = project("GridVania", &levels());
    let rooms = rooms_of(&Loader::new(), "game", &project);
    let expected: [(&str, [f32; 2], &[usize]); 5] = [
        ("Hall", [0.0, 0.0], &[1, 2]),
        ("West", [-16.0, 0.0], &[0]),
        ("Pit", [16.0, 16.0], &[0]),
        ("Far", [0.0, 40.0], &[]),
        ("Loft", [0.0, 0.0], &[]),
    ];
    assert_eq!(sites(&rooms), expected);
    for room in rooms.all() {
        assert_eq!(room.map().to_baked(), open(&format!("game#{}", room.name()), &project).unwrap().to_baked());
    }
    assert_eq!(rooms.find("west").unwrap().bounds(), Aabb::new([-16.0, 0.0], [0.0, 16.0]));
    assert_eq!(rooms.find("a-1").map(Room::depth), Some(1));
    assert_mentions(rooms.warnings().join("\n"), &["room \"Far\"", "nothing is solid"]);
    assert_eq!(sites(&rooms_of(&Loader::new(), "game#Pit", &project)), [("Pit", [16.0, 16.0], &[][..])]);
}

#[test]
fn linear_layouts_are_put_end_to_end() {
    let rooms = rooms_of(&Loader::new(), "game", &project("LinearVertical", &levels()[..3]));
    assert_eq!(
        sites(&rooms),
        [("Hall", [0.0, 0.0], &[1][..]), ("West", [0.0, 16.0], &[0, 2]), ("Pit", [0.0, 32.0], &[1])]
    );
}

#[test]
fn rooms_at_their_offsets_are_the_whole_world_in_any_units() {
    let project = project("Free", &levels());
    for loader in [Loader::new(), Loader::new().scale(0.1).y_up(true)] {
        let whole = loader.load_bytes("game", project.to_string().as_bytes()).unwrap();
        let mut solid = 0;
        for room in rooms_of(&loader, "game", &project).all().iter().filter(|room| room.depth() == 0) {
            let Aabb { min, max } = room.bounds();
            for [x, y] in [[0.25, 0.25], [0.75, 0.25], [0.25, 0.75], [0.75, 0.75]] {
                let at = [min.x + (max.x - min.x) * x, min.y + (max.y - min.y) * y];
                assert_eq!(
                    is_solid(room.map(), [at[0] - room.offset().x, at[1] - room.offset().y]),
                    is_solid(&whole, at)
                );
                solid += u32::from(is_solid(&whole, at));
            }
        }
        assert_eq!(solid, 3);
    }
}

#[test]
fn each_file_of_a_tiled_world_is_read_once() {
    let world = json!({"maps": [{"fileName": "maps/west.tmx", "x": -64}, {"fileName": "maps/east.tmx", "y": 32},
                                {"fileName": "maps/west.tmx", "x": 80}]});
    let map = |name| tmx(&format!("<tileset firstgid='1' source='set.tsx'/>{}", layer(name, "1,0,0,0,0,0,0,0")));
    let mut reads = Vec::new();
    let mut read = |path: &Path| {
        reads.push(path.to_owned());
        let text = match path.file_name().unwrap().to_str().unwrap() {
            "west.tmx" => map("Collision"),
            "east.tmx" => map("Art"),
            _ => tileset(""),
        };
        io::Result::Ok(text.into_bytes())
    };
    let rooms = Loader::new().load_rooms_with("art/land.world", world.to_string().as_bytes(), Some(&mut read)).unwrap();
    assert_eq!(
        sites(&rooms),
        [("west", [-64.0, 0.0], &[1][..]), ("east", [0.0, 32.0], &[0]), ("west", [80.0, 0.0], &[])]
    );
    assert_eq!((rooms.all()[1].id(), rooms.all()[1].map().level().bounds()), ("maps/east.tmx", None));
    assert_probes(rooms.all()[0].map(), &[[4.0, 4.0]], &[]);
    assert_eq!(reads.len(), 4, "three maps and one tileset: {reads:?}");
}

#[test]
fn any_other_map_is_one_room() {
    let caverns = builtin::caverns();
    let baked = Loader::new().load_rooms_with("cave.carom", &caverns.to_baked(), None).unwrap();
    for rooms in [Loader::new().load_rooms("builtin:caverns").unwrap(), baked] {
        let [room] = rooms.all() else { panic!("{} rooms", rooms.all().len()) };
        assert_eq!(room.map().level().hash(), caverns.level().hash());
        assert_eq!(room.bounds().min, [0.0, 0.0].into());
    }
}
