//! The built-in levels are closed, and hold what their documentation promises.

use carom_core::{Ball, BodyDef, Move, Response, Role, Settings, Shape, Vec2, World};
use carom_levels::{Loader, Map, builtin};

use crate::support::*;

fn assert_inside(map: &Map, at: Vec2) {
    let bounds = map.level().bounds().unwrap();
    assert!(at.x > bounds.min.x && at.x < bounds.max.x && at.y > bounds.min.y && at.y < bounds.max.y, "{at:?}");
}

#[test]
fn the_caverns_have_every_kind_and_a_solid_rim() {
    let map = Loader::new().load_path("builtin:caverns").unwrap();
    let rows = rows(&map);
    assert!("soh.".chars().all(|kind| rows.concat().contains(kind)));
    assert!(rows.iter().all(|row| row.starts_with('s') && row.ends_with('s')));
    assert!([&rows[0], &rows[rows.len() - 1]].iter().all(|row| row.chars().all(|kind| kind == 's')));
    assert!(map.level().statics().iter().any(|def| matches!(def.shape, Shape::Polygon(_))));
    assert_eq!(warnings(&map), "");
}

#[test]
fn a_character_dropped_at_any_spawn_lands() {
    let map = builtin::caverns();
    assert!(map.marker("player").is_some());
    for spawn in map.markers() {
        let mut world = World::new(map.level().clone(), Settings::default()).unwrap();
        let hero = world.add(&BodyDef::new(Shape::rect(14.0, 24.0), spawn.at()).response(Response::Walk)).unwrap();
        world.move_by(hero, Move::new([0.0, 100.0])).unwrap();
        let events = world.step();
        assert_eq!((events.hits().len(), events.entered().len()), (1, 0), "{}", spawn.name());
    }
}

#[test]
fn the_lift_takes_a_character_up_from_the_hall_of_the_same_caverns() {
    let map = Loader::new().load_path("builtin:lifts").unwrap();
    assert_eq!(warnings(&map), "");
    assert_eq!(map.level().to_bytes(), builtin::caverns().level().to_bytes());
    let mut world = World::new(map.level().clone(), Settings::default()).unwrap();
    map.add_lifts(&mut world).unwrap();
    let hero = world.add(&BodyDef::new(Shape::rect(14.0, 24.0), [640.0, 468.0]).response(Response::Walk)).unwrap();
    let heights = (0..300).map(|_| {
        world.move_by(hero, [0.0, 1.0]).unwrap();
        world.step();
        world.pose(hero).unwrap().at.y
    });
    assert_eq!(heights.reduce(f32::min), Some(468.0 - 152.0));
}

#[test]
fn a_launched_ball_passes_the_gate_stays_on_the_table_and_drains() {
    let map = builtin::pinball();
    assert_eq!(warnings(&map), "");
    assert!(["flipper_left", "flipper_right"].iter().all(|name| map.marker(name).is_some()));
    let labelled = |class| map.labels().find(|(_, label)| label.class() == class).unwrap().0.0 as usize;
    let statics = map.level().statics();
    assert!(statics[labelled("bumper")].surface.kick > 0.0 && statics[labelled("gate")].role == Role::OneWay);
    for speed in [1150.0, 1200.0, 1300.0, 1600.0, 2500.0] {
        let mut world = World::new(map.level().clone(), Settings::default().gravity([0.0, 900.0])).unwrap();
        let ball = Ball::default().velocity([0.0, -speed]).bounce(0.4);
        let ball = world.add(&BodyDef::new(Shape::circle(9.0), map.marker("ball").unwrap().at()).ball(ball)).unwrap();
        let drained = (0..60 * 60).any(|_| {
            let events = world.step();
            assert_inside(&map, world.body(ball).unwrap().at);
            events.entered().iter().any(|contact| contact.b.user == statics[labelled("drain")].user)
        });
        assert!(drained, "launched at {speed}, the ball is stuck at {:?}", world.body(ball).unwrap().at);
    }
}
