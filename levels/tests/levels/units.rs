//! Maps at a scale, and with y up.

use carom_core::{QueryFilter, Vec2, World};
use carom_levels::{ErrorKind, Loader, Map, Rules};

use crate::support::*;

fn sample(loader: &Loader) -> Map {
    let slope = shaped_tile(1, "<object><polygon points='0,16 16,4 16,16'/></object>");
    let gate = format!("<tile id='2' type='one_way'>{}</tile>", property("open_side", "1,2"));
    let things = format!(
        "<object id='1' x='70' y='3' width='20' height='9'>{}</object>\
         <object x='100' y='3' width='12' height='12'><ellipse/></object>\
         <object x='70' y='20' width='24' height='8' rotation='20'><capsule/></object>\
         <object x='100' y='20'><polygon points='0,0 20,0 20,20 10,5 0,20'/></object>\
         <object y='40'><polyline points='0,0 40,9 60,2'/></object><object name='start' x='8' y='4'/>",
        property("kick", "64")
    );
    let text =
        tmx(&(tileset(&(slope + &gate)) + &layer("Collision", "0,0,3,2,1,1,2,1") + &objects("Collision", &things)));
    loader.load_bytes("map", text.as_bytes()).unwrap()
}

fn with_rules(text: &str) -> Loader {
    Loader::new().rules(Rules::from_bytes("rules.toml", text.as_bytes()).unwrap())
}

#[test]
fn rays_meet_the_same_things_in_any_units() {
    let world_of = |map: &Map| World::new(map.level().clone(), map.settings()).unwrap();
    let pixels = world_of(&sample(&Loader::new()));
    for (scale, y_up) in [(1.0, true), (1.0 / 16.0, false), (0.01, true), (3.0, true)] {
        let world = world_of(&sample(&Loader::new().scale(scale).y_up(y_up)));
        let convert = |at: Vec2| Vec2::new(at.x, if y_up { -at.y } else { at.y }) * scale;
        let mut hits = 0;
        for (x, from_y, to_y) in (0..130).flat_map(|x| [(x as f32 + 0.3, -5.0, 60.0), (x as f32 + 0.3, 60.0, -5.0)]) {
            let (from, to) = (Vec2::new(x, from_y), Vec2::new(x, to_y));
            let cast = |world: &World, from, to| world.query(QueryFilter::default()).unwrap().ray(from, to).unwrap();
            let (expected, found) = (cast(&pixels, from, to), cast(&world, convert(from), convert(to)));
            assert_eq!(expected.is_some(), found.is_some(), "at {x} with {scale}");
            if let Some((expected, found)) = expected.zip(found) {
                assert!((convert(expected.point) - found.point).length() < 0.01 * scale, "{expected:?} {found:?}");
                hits += 1;
            }
        }
        assert!(hits > 200);
    }
}

#[test]
fn markers_labels_surfaces_and_open_sides_follow() {
    let map = sample(&Loader::new().scale(0.25).y_up(true));
    assert_eq!(rows(&map), ["ssSs", "..oS"]);
    assert_eq!(map.marker("start").unwrap().at(), [2.0, -1.0].into());
    assert!(map.labels().eq(sample(&Loader::new()).labels()));
    assert_eq!((map.level().statics()[0].surface.kick, map.level().statics()[0].user), (16.0, 1));
    let grid = map.level().tiles().unwrap();
    assert!(grid.kinds()[usize::from(grid.get([2, 1]))].open_side.is_some_and(|side| side.x > 0.0 && side.y < 0.0));
    assert_eq!((map.settings().unit, map.settings().up), (0.25, [0.0, 1.0].into()));
}

#[test]
fn the_rules_can_set_the_units_and_the_loader_outranks_them() {
    let expected = sample(&Loader::new().scale(0.25).y_up(true)).to_baked();
    assert_eq!(sample(&with_rules("scale = 0.25\ny_up = true")).to_baked(), expected);
    assert_eq!(sample(&with_rules("scale = 9\ny_up = true").scale(0.25)).to_baked(), expected);
    for scale in [0.0, -1.0, f32::NAN, 1e9] {
        let error = Loader::new().scale(scale).load_path("builtin:caverns").unwrap_err();
        assert_mentions(error, &["scale"]);
    }
    assert_mentions(Rules::from_bytes("rules.toml", b"\nscale = 0").unwrap_err(), &["rules.toml:2:", "scale"]);
    assert_eq!(Loader::new().scale(1000.0).load_path("builtin:caverns").unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn a_baked_level_is_never_scaled_twice() {
    let metres = with_rules("scale = 0.25\ny_up = true");
    let (pixels, scaled) = (sample(&Loader::new()).to_baked(), sample(&metres).to_baked());
    for (loader, bytes) in [(&metres, &scaled), (&metres, &pixels), (&Loader::new(), &scaled)] {
        let map = loader.load_bytes("map.carom", bytes).unwrap();
        assert_eq!((map.to_baked(), warnings(&map)), (scaled.clone(), String::new()));
    }
    let back = Loader::new().scale(1.0).y_up(false).load_bytes("map.carom", &scaled).unwrap();
    assert_eq!((rows(&back), boxes(&back)), (rows(&sample(&Loader::new())), boxes(&sample(&Loader::new()))));
}
