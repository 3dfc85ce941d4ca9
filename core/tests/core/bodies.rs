//! Handles, refusals, attachments, the profile and drawing.

use std::sync::atomic::{AtomicU64, Ordering};

use carom_core::limits::*;
use carom_core::*;

fn square(at: [f32; 2]) -> BodyDef {
    BodyDef::new(Shape::rect(10.0, 10.0), at)
}

#[test]
fn a_stale_handle_never_reaches_another_body() {
    let mut world = World::default();
    let [first, last] = [0.0, 50.0].map(|x| world.add(&square([x, 0.0])).unwrap());
    world.remove(first).unwrap();
    let reuser = world.add(&square([9.0, 9.0])).unwrap();
    assert_eq!(reuser.slot(), first.slot());
    for stale in [first, Handle::NONE, Handle::from_bits(u64::MAX)] {
        assert_eq!(world.place(stale, [1.0, 1.0]), Err(Error::StaleHandle(stale)));
    }
    assert_eq!([reuser, last].map(|body| world.pose(body).unwrap().at.x), [9.0, 50.0]);
}

#[test]
fn bodies_can_be_removed_while_events_are_read() {
    let mut world = World::default();
    world.add_many(&[square([0.0, 0.0]).user(1), square([5.0, 0.0]).user(2)]).unwrap();
    for contact in world.step().entered() {
        world.remove_many(&[contact.a, contact.b.body]).unwrap();
    }
    let events = world.step();
    assert_eq!((events.exited()[0].a_user, events.exited()[0].b.user, world.len()), (1, 2, 0));
}

#[test]
fn a_refused_call_names_its_cause_and_changes_nothing() {
    let tiles = TileGrid::from_rows(&["#."], [16.0, 16.0], [0.0, 0.0]).unwrap();
    let mut world = World::new(tiles, Settings::default().max_bodies(3)).unwrap();
    let [a, b] = [0.0, 50.0].map(|x| world.add(&square([x, 0.0])).unwrap());
    let (hash, beyond) = (world.hash(), MAX_COORDINATE.next_up());
    let concave = Shape::polygon(&[[0.0, 0.0], [9.0, 0.0], [2.0, 2.0], [0.0, 9.0]]).unwrap();
    let refusals = [
        (world.place(a, [f32::NAN, 0.0]), "a position must be from -1048576 to 1048576, not NaN"),
        (world.move_by(a, [0.0, beyond]), "a displacement"),
        (world.move_by(a, Move::default().turn(f32::INFINITY)), "a turn"),
        (world.place_many(&[a, b], &[Vec2::ZERO, Vec2::new(beyond, 0.0)]), "a position"),
        (world.place_many(&[a, Handle::NONE], &[Vec2::new(1.0, 1.0); 2]), "stale handle"),
        (world.move_many(&[a, b], &[[1.0, 1.0]]), "one length"),
        (world.remove_many(&[a, b, a]), "stale handle"),
        (world.add_many(&[square([0.0, 0.0]), square([0.0, 0.0])]).map(drop), "too many bodies: the limit is 3"),
        (world.add(&square([0.0, 0.0]).ball(Ball::default())).map(drop), "must be a circle"),
        (world.add(&square([0.0, 0.0]).max_slope(91.0)).map(drop), "max_slope"),
        (world.set_shape(a, Shape::circle(0.0)), "more than zero"),
        (world.set_shape(a, concave), "concave"),
        (world.set_shape(a, Shape::chain(&[[0.0, 0.0], [1.0, 0.0]]).unwrap()), "chain"),
        (world.set_velocity(a, [1.0, 0.0], 0.0), "only a ball"),
        (world.attach(a, a, [0.0, 0.0]), "follow itself"),
        (world.attach_many(&[a, b], &[(b, Pose::default()), (a, Pose::default())]), "separate calls"),
        (world.set_tile_many(&[[1, 0], [2, 0]], &[1, 1]), "cell (2, 0) is outside"),
        (world.set_tile([1, 0], 4), "no kind 4"),
        (world.switch_static(StaticId(0), false), "no static 0"),
    ];
    for (result, cause) in refusals {
        assert!(result.is_err_and(|error| error.to_string().contains(cause)), "{result:?} should say {cause}");
    }
    assert_eq!(world.hash(), hash);
    assert_eq!(world.place(a, [MAX_COORDINATE, -MAX_COORDINATE]), Ok(()));
}

#[test]
fn a_teleport_cancels_earlier_moves_only() {
    let mut world = World::default();
    let body = world.add(&square([0.0, 0.0])).unwrap();
    world.move_by(body, [5.0, 0.0]).unwrap();
    world.place(body, [100.0, 0.0]).unwrap();
    world.move_by(body, [0.0, 7.0]).unwrap();
    assert_eq!(world.step().moved()[0].at, Vec2::new(100.0, 7.0));
}

#[test]
fn attached_bodies_follow_at_once_and_outlive_their_parent() {
    let mut world = World::default();
    let line: Vec<Handle> = (0..MAX_ATTACH_DEPTH + 2).map(|_| world.add(&square([0.0, 0.0])).unwrap()).collect();
    let attached: Vec<bool> = line.windows(2).map(|pair| world.attach(pair[1], pair[0], [2.0, 0.0]).is_ok()).collect();
    assert!(attached[..MAX_ATTACH_DEPTH].iter().all(|&ok| ok) && !attached[MAX_ATTACH_DEPTH]);
    world.place_pose(line[0], Pose::new([100.0, 0.0], 90.0)).unwrap();
    assert_eq!(world.pose(line[3]), Ok(Pose::new([100.0, 6.0], 90.0)));
    assert!(world.step().entered().is_empty());
    world.remove(line[0]).unwrap();
    world.move_by(line[1], [1.0, 0.0]).unwrap();
    world.step();
    assert_eq!(world.pose(line[3]), Ok(Pose::new([101.0, 6.0], 90.0)));
}

#[test]
fn a_step_counts_and_times_its_phases() {
    let (mut world, now) = (World::default(), AtomicU64::new(0));
    world.set_clock(move || now.fetch_add(10, Ordering::Relaxed));
    let empty = world.memory();
    let bodies = world
        .add_many(&[square([0.0, 0.0]), square([5.0, 0.0]), square([90.0, 0.0]).response(Response::Solid)])
        .unwrap();
    world.move_many(&bodies, &[[1.0, 0.0]; 3]).unwrap();
    let profile = *world.step().profile();
    assert_eq!(Phase::ALL.iter().map(|&phase| profile.count(phase)).collect::<Vec<_>>(), [1, 2, 0, 1, 1, 3]);
    assert_eq!((profile.nanos(Phase::Pairs), profile.total_nanos()), (10, 60));
    assert!(world.memory().bodies > empty.bodies && world.memory().contacts > empty.contacts);
}

#[test]
fn a_drawing_has_the_outlines_in_view() {
    let mut level = LevelBuilder::new();
    level.tiles(TileGrid::from_rows(&["#.......^"], [16.0, 16.0], [0.0, 0.0]).unwrap());
    let notched = Shape::polygon(&[[0.0, 0.0], [9.0, 0.0], [2.0, 2.0], [0.0, 9.0]]).unwrap();
    level.add_static(StaticDef::new(notched, [40.0, 0.0]).role(Role::Trigger)).unwrap();
    let mut world = World::new(level.build(), Settings::default()).unwrap();
    let body = world.add(&BodyDef::new(Shape::capsule([0.0, -2.0], [0.0, 2.0], 2.0), [24.0, 8.0])).unwrap();
    world.move_by(body, [-20.0, 0.0]).unwrap();
    world.step();
    let mut drawing = Drawing::default();
    world.draw(Aabb::new([0.0, 0.0], [64.0, 16.0]), &mut drawing);
    let count = |style| drawing.lines().iter().filter(|line| line.style == style).count();
    assert_eq!([Style::Solid, Style::Trigger, Style::Body, Style::Hit].map(count), [4, 4, 2, 1]);
    assert_eq!(
        drawing.circles().iter().map(|circle| circle.centre.into()).collect::<Vec<[f32; 2]>>(),
        [[18.0, 6.0], [18.0, 10.0]]
    );
}
