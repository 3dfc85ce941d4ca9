//! Uses what a reader accepted, since damage that gets past it shows only then.

use carom_core::{Aabb, Ball, BodyDef, Drawing, Level, QueryFilter, Response, Settings, Shape, Snapshot, Vec2, World};

/// Sends a body of each sort across a level, which must also read back as it is written.
pub fn level(level: &Level) {
    assert_eq!(Level::from_bytes(&level.to_bytes()).expect("a level reads back").hash(), level.hash());
    let mut world = World::new(level.clone(), Settings::default().gravity([0.0, 900.0])).unwrap();
    let start = level.bounds().map_or(Vec2::ZERO, |bounds| bounds.min) - Vec2::new(9.0, 9.0);
    let defs = [
        BodyDef::new(Shape::Point, start),
        BodyDef::new(Shape::rect(6.0, 7.0), start).response(Response::Walk).step_up(4.0).snap(4.0),
        BodyDef::new(Shape::circle(3.0), start).ball(Ball::default().velocity([900.0, 700.0])),
    ];
    // The level's corner may be past the edge of the world.
    let _refused = world.add_many(&defs);
    self::world(&mut world);
}

/// Moves every body, looks around it, and removes it. A snapshot from before must still restore.
pub fn world(world: &mut World) {
    let (saved, hash) = (world.save().to_bytes(), world.hash());
    let bodies: Vec<_> = world.handles().take(32).collect();
    for by in [Vec2::new(40.0, 33.0), Vec2::new(-7.0, 20.0)] {
        for &body in &bodies {
            let at = world.pose(body).unwrap().at;
            for filter in [QueryFilter::default(), QueryFilter::default().time(world.tick() as f64 - 1.5)] {
                if let Ok(query) = world.query(filter.triggers(true)) {
                    let _ = (query.ray_all(at, at + by), query.cast(&Shape::circle(2.0), at, by));
                    let _ = (query.point(at), query.closest(at, 20.0));
                }
            }
            world.draw(Aabb::new(at, at + Vec2::new(32.0, 32.0)), &mut Drawing::default());
            let _attached = world.move_by(body, by);
        }
        world.step();
    }
    world.remove_many(&bodies).unwrap();
    world.step();
    world.restore(&Snapshot::from_bytes(&saved).unwrap()).expect("a snapshot reads back");
    assert_eq!(world.hash(), hash);
}
