//! What a query finds in the past is what it found then, whatever has changed since.

use std::collections::VecDeque;

use carom_core::{BodyDef, Level, Overlap, Pose, QueryFilter, Settings, Shape, Want, World};
use fastrand::Rng;

fn look(world: &World, time: Option<f64>) -> Vec<Overlap> {
    let mut filter = QueryFilter::default().mask(1).ignore_group(1);
    filter.time = time;
    world.query(filter).unwrap().overlap(&Shape::circle(500.0), [0.0, 0.0], Want::All).unwrap()
}

#[test]
fn the_past_is_as_it_was_through_every_sort_of_edit() {
    let mut world = World::new(Level::default(), Settings::default().history(3)).unwrap();
    let (mut rng, mut seen) = (Rng::with_seed(1), VecDeque::new());
    let def = |rng: &mut Rng| BodyDef::new(Shape::rect(4.0, 9.0), [300.0 * rng.f32(), 300.0 * rng.f32()]);
    let mut bodies: Vec<_> = (0..180).map(|_| world.add(&def(&mut rng)).unwrap()).collect();
    for _ in 0..200 {
        let (index, fresh) = (rng.usize(..bodies.len()), def(&mut rng));
        let body = bodies[index];
        match rng.u8(..10) {
            0 => world.remove(bodies.swap_remove(index)),
            1 | 2 => world.add(&fresh).map(|added| bodies.push(added)),
            3 => world.set_user(body, rng.u64(..)),
            4 => world.set_filter(body, 2, 1),
            5 => world.set_group(body, 1),
            6 => world.set_shape(body, Shape::circle(7.0)),
            7 => world.place_pose(body, Pose::new(fresh.pose.at, 360.0 * rng.f32())),
            8 => world.move_by(body, [3.0, 1.0]),
            _ => world.restore(&carom_core::Snapshot::from_bytes(&world.save().to_bytes()).unwrap()),
        }
        .unwrap();
        world.step();
        seen.push_front((world.tick(), look(&world, None)));
        seen.truncate(3);
        for (tick, then) in &seen {
            assert_eq!(&look(&world, Some(*tick as f64)), then, "tick {tick}");
        }
    }
}
