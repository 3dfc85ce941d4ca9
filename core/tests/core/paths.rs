//! Solid bodies on paths.

use carom_core::{BodyDef, ErrorCode, Handle, Move, Pose, Response, Shape, Snapshot, Vec2, Waypoint, World};

fn solid(at: [f32; 2]) -> BodyDef {
    BodyDef::new(Shape::rect(40.0, 8.0), at).response(Response::Solid)
}

/// A lift that goes 60 up and down again in 60 ticks.
fn lift_world() -> (World, Handle) {
    let mut world = World::default();
    let lift = world.add(&solid([0.0, 4.0])).unwrap();
    world.set_path(lift, &[Waypoint::new([0.0, -56.0], 30), Waypoint::new([0.0, 4.0], 30)], true).unwrap();
    (world, lift)
}

fn run(world: &mut World, steps: usize) {
    (0..steps).for_each(|_| drop(world.step()));
}

#[test]
fn a_lift_carries_its_rider_lap_after_lap() {
    let (mut world, lift) = lift_world();
    let rider = world.add(&BodyDef::new(Shape::rect(12.0, 14.0), [0.0, -7.0]).response(Response::Walk)).unwrap();
    for tick in 1..=300_i32 {
        world.step();
        let (top, state) = (-2.0 * (30 - (tick % 60 - 30).abs()) as f32, world.body(rider).unwrap());
        assert_eq!(world.pose(lift).unwrap().at.y, top + 4.0);
        assert!((state.at.y - (top - 7.0)).abs() < 0.01 && state.flags.grounded(), "{state:?} at tick {tick}");
    }
}

#[test]
fn a_body_is_where_its_path_says_however_long_it_has_gone() {
    let (mut world, mut random) = (World::default(), fastrand::Rng::with_seed(1));
    let mut number = |most: f32| most * (2.0 * random.f32() - 1.0);
    let body = world.add(&solid([0.3, -0.7])).unwrap();
    let points = [7, 1, 33, 12].map(|ticks| Waypoint::new([number(90.0), number(9000.0)], ticks).angle(number(700.0)));
    world.set_path(body, &points, true).unwrap();
    for tick in 1..=2000 {
        world.step();
        let ((path, ticks), pose) = (world.path(body).unwrap().unwrap(), world.pose(body).unwrap());
        let wanted = path.pose_at(ticks as f64);
        let turn = (pose.angle - wanted.angle + 180.0).rem_euclid(360.0) - 180.0;
        assert!(ticks == tick && (pose.at - wanted.at).length() < 1e-3 && turn.abs() < 1e-3, "{pose:?}, {wanted:?}");
    }
}

#[test]
fn later_laps_start_from_the_last_point_and_a_wheel_keeps_spinning() {
    let mut world = World::default();
    let [shuttle, wheel, pendulum] = [0.0, 100.0, 200.0].map(|y| world.add(&solid([0.0, y])).unwrap());
    world.set_path(shuttle, &[Waypoint::new([10.0, 0.0], 2), Waypoint::new([30.0, 0.0], 2)], true).unwrap();
    world.set_path(wheel, &[Waypoint::new([0.0, 100.0], 4).angle(360.0)], true).unwrap();
    world.set_path(pendulum, &[100.0, 200.0].map(|angle| Waypoint::new([0.0, 200.0], 2).angle(angle)), true).unwrap();
    let poses = [(); 6].map(|()| {
        world.step();
        [shuttle, wheel, pendulum].map(|body| world.pose(body).unwrap())
    });
    assert_eq!(poses.map(|pose| pose[0].at.x), [5.0, 10.0, 20.0, 30.0, 20.0, 10.0]);
    assert_eq!(poses.map(|pose| pose[1].angle), [90.0, 180.0, 270.0, 360.0, 90.0, 180.0]);
    assert_eq!(poses.map(|pose| pose[2].angle), [50.0, 100.0, 150.0, 200.0, 150.0, 100.0]);
}

#[test]
fn a_path_replaces_waiting_moves_and_ends_at_its_last_point() {
    let mut world = World::default();
    let body = world.add(&solid([0.0, 0.0])).unwrap();
    world.place(body, [1.0, 0.0]).unwrap();
    world.move_by(body, [0.0, 50.0]).unwrap();
    world.set_path(body, &[Waypoint::new([9.0, 0.0], 4)], false).unwrap();
    assert_eq!(world.step().moved()[0].at, Vec2::new(3.0, 0.0));
    run(&mut world, 3);
    assert_eq!((world.pose(body).unwrap().at.x, world.path(body).unwrap()), (9.0, None));
    assert!(world.step().moved().is_empty());
}

#[test]
fn every_other_way_of_moving_a_body_ends_its_path() {
    let ways: [fn(&mut World, Handle) -> carom_core::Result<()>; 7] = [
        |world, lift| world.move_by(lift, Move::default()),
        |world, lift| world.move_many(&[lift], &[Move::default()]),
        |world, lift| world.place(lift, [0.0, 2.0]),
        |world, lift| world.place_many(&[lift], &[Vec2::new(0.0, 2.0)]),
        |world, lift| world.place_pose(lift, Pose::from([0.0, 2.0])),
        |world, lift| world.set_path(lift, &[], false),
        |world, lift| world.add(&solid([0.0, 2.0])).and_then(|parent| world.attach(lift, parent, [0.0, 0.0])),
    ];
    for way in ways {
        let (mut world, lift) = lift_world();
        world.step();
        way(&mut world, lift).unwrap();
        run(&mut world, 3);
        assert_eq!((world.pose(lift).unwrap().at.y, world.path(lift).unwrap()), (2.0, None));
    }

    let (mut world, lift) = lift_world();
    world.remove(lift).unwrap();
    let heir = world.add(&solid([0.0, 0.0])).unwrap();
    world.step();
    assert_eq!((heir.slot(), world.pose(heir).unwrap().at), (lift.slot(), Vec2::ZERO));
}

#[test]
fn a_bad_path_changes_nothing() {
    let (mut world, lift) = lift_world();
    let walker = world.add(&solid([90.0, 0.0]).response(Response::Walk)).unwrap();
    let (hash, good) = (world.hash(), Waypoint::new([1.0, 1.0], 1));
    for (body, points, code) in [
        (walker, vec![good], ErrorCode::BadCommand),
        (lift, vec![Waypoint::new([1.0, 1.0], 0)], ErrorCode::OutOfRange),
        (lift, vec![Waypoint::new([f32::NAN, 1.0], 1)], ErrorCode::OutOfRange),
        (lift, vec![good.angle(f32::INFINITY)], ErrorCode::OutOfRange),
        (lift, vec![good; 1025], ErrorCode::OutOfRange),
    ] {
        assert_eq!(world.set_path_many(&[(lift, vec![good], true), (body, points, true)]).unwrap_err().code(), code);
        assert_eq!(world.hash(), hash);
    }
}

#[test]
fn paths_are_in_the_hash_and_in_snapshots() {
    let (mut world, lift) = lift_world();
    run(&mut world, 70);
    let mut copy = World::default();
    copy.restore(&Snapshot::from_bytes(&world.save().to_bytes()).unwrap()).unwrap();
    run(&mut world, 33);
    run(&mut copy, 33);
    assert_eq!((copy.hash(), copy.pose(lift)), (world.hash(), world.pose(lift)));
    copy.set_path(lift, &[], false).unwrap();
    assert_ne!(copy.hash(), world.hash());
}
