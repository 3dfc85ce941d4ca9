//! Swept moves that stop and slide.

use carom_core::*;

use crate::stage::*;

#[test]
fn nothing_snags_on_a_seam() {
    each_floor(Settings::default(), |stage| {
        for (shape, response) in
            characters().into_iter().flat_map(|s| [(s.clone(), Response::Slide), (s, Response::Walk)])
        {
            let body = stage.add(BodyDef::new(shape.clone(), [8.0, 57.9]).response(response));
            for (by, steps, end) in [([2.0, 1.0], 140, 288.0), ([-1.0, 3.0], 40, 248.0), ([-240.0, 0.5], 1, 8.0)] {
                for _ in 0..steps {
                    let events = stage.go(body, by);
                    stage.check(
                        events.entered().is_empty() && events.moved()[0].flags == Flags::GROUNDED,
                        (&shape, &events),
                    );
                    stage.check(events.hits().iter().all(|hit| stage.view.plain_way(hit.normal)[1] < -0.999), &events);
                }
                stage.is_at(body, [end, 58.0]);
            }
            stage.world.remove(body).unwrap();
        }
    });
}

#[test]
fn nothing_snags_on_a_slope_of_turned_statics() {
    let (cos, sin) = (30f32.to_radians().cos(), 30f32.to_radians().sin());
    let along = |distance: f32, height: f32| [distance * cos + height * sin, distance * sin - height * cos];
    let planks: Vec<_> = (0..20u8)
        .map(|n| StaticDef::new(Shape::rect(16.0, 4.0), Pose::new(along(f32::from(n) * 16.0, -2.0), 30.0)))
        .collect();
    each_stage(&[], &planks, |stage| {
        for shape in characters() {
            let body = stage.add(BodyDef::new(shape.clone(), Pose::new(along(0.0, 6.1), 30.0)).mask(1).layer(2));
            (0..90).for_each(|_| _ = stage.go(body, along(3.0, -1.0)));
            stage.near(stage.at(body), along(270.0, 6.0), 0.5);
        }
    });
}

#[test]
fn a_blocked_point_stays_out_of_cells_and_seams() {
    each_stage(&["#..#", "#..#", "####"], &[], |stage| {
        let point = stage.add(BodyDef::new(Shape::Point, [32.0, 8.0]).response(Response::Slide));
        for (by, end) in [
            ([0.0, 90.0], [32.0, 32.0]),
            ([90.0, 1.0], [48.0, 32.0]),
            ([1.0, -16.0], [48.0, 16.0]),
            ([-90.0, 0.0], [16.0, 16.0]),
        ] {
            let events = stage.go(point, by);
            stage.is_at(point, end);
            stage.check(events.entered().is_empty() && !events.hits().is_empty(), &events);
        }
    });
}

#[test]
fn no_speed_tunnels() {
    for wall in [slab(500.0, -50.0, 500.25, 50.0), chain(&[[500.0, -50.0], [500.0, 50.0]])] {
        each_stage(&[], &[wall], |stage| {
            for (shape, half) in characters().map(|shape| (shape, 6.0)).into_iter().chain([(Shape::Point, 0.0)]) {
                let body = stage.add(BodyDef::new(shape, [0.0, 0.0]).response(Response::Stop).group(1));
                let events = stage.go(body, [900_000.0, 0.0]);
                stage.is_at(body, [500.0 - half, 0.0]);
                stage.near(stage.view.plain_way(events.hits()[0].normal), [-1.0, 0.0], 1e-6);
                stage.near(
                    [stage.view.plain(events.hits()[0].point)[0], events.hits()[0].t * 900_000.0],
                    [500.0, 500.0 - half],
                    0.05,
                );
            }
        });
    }
}

#[test]
fn a_move_that_only_touches_is_not_blocked() {
    each_stage(&["..##..", "......", "..##.."], &[], |stage| {
        for shape in [Shape::rect(16.0, 16.0), Shape::circle(8.0), Shape::capsule([-3.0, 0.0], [3.0, 0.0], 8.0)] {
            let body = stage.add(BodyDef::new(shape, [0.0, 24.0]).response(Response::Stop).group(1));
            let events = stage.go(body, [96.0, 0.0]);
            stage.is_at(body, [96.0, 24.0]);
            stage.check(events.hits().is_empty() && events.entered().is_empty(), &events);
        }
        let too_big = stage.add(BodyDef::new(Shape::rect(16.0, 16.125), [0.0, 24.0]));
        stage.go(too_big, [96.0, 0.0]);
        stage.is_at(too_big, [24.0, 24.0]);

        let grazer = stage.add(BodyDef::new(Shape::rect(8.0, 8.0), [18.0, 6.0]).response(Response::Stop));
        stage.go(grazer, [20.0, -20.0]);
        stage.is_at(grazer, [38.0, -14.0]);
    });
}

#[test]
fn a_body_settles_in_a_wedge_and_leaves_it() {
    let wedge = [slab(-200.0, 0.0, 50.0, 20.0), polygon(&[[0.0, 0.0], [-173.2051, -100.0], [0.0, -100.0]])];
    each_stage(&[], &wedge, |stage| {
        for shape in characters() {
            let body = stage.add(BodyDef::new(shape, [-90.0, -6.0]).group(1));
            (0..30).for_each(|_| stage_has_no_enters(stage, body, [4.0, 0.5]));
            let [x, _] = stage.at(body);
            (0..10).for_each(|_| stage_has_no_enters(stage, body, [4.0, 0.5]));
            stage.is_at(body, [x, -6.0]);
            stage.go(body, [-4.0, 0.0]);
            stage.is_at(body, [x - 4.0, -6.0]);
        }
    });
}

fn stage_has_no_enters(stage: &mut Stage, body: Handle, by: [f32; 2]) {
    let events = stage.go(body, by);
    stage.check(events.entered().is_empty(), &events);
}

#[test]
fn a_body_that_starts_inside_goes_out_or_along_but_no_deeper() {
    each_stage(
        &["", "", "...........#", "...........#", "############", "############", "############"],
        &[],
        |stage| {
            for shape in characters() {
                let body = stage.add(BodyDef::new(shape.clone(), [40.0, 61.0]).group(1));
                for (by, end) in [
                    ([0.0, 9.0], [40.0, 61.0]),
                    ([40.0, 1.0], [80.0, 61.0]),
                    ([0.0, -1.0], [80.0, 60.0]),
                    ([200.0, 0.0], [170.0, 60.0]),
                ] {
                    stage.go(body, by);
                    stage.is_at(body, end);
                }
                let buried = stage.add(BodyDef::new(shape, [88.0, 80.0]).group(1));
                stage.go(buried, [0.0, -60.0]);
                stage.is_at(buried, [88.0, 20.0]);
            }
        },
    );
}

#[test]
fn several_moves_run_in_turn() {
    each_stage(&["...", ".#.", "..."], &[], |stage| {
        let body = stage.add(BodyDef::new(Shape::rect(8.0, 8.0), [8.0, 24.0]).response(Response::Stop));
        stage.ask(body, [0.0, -16.0]);
        stage.ask(body, [32.0, 0.0]);
        stage.ask(body, [0.0, 16.0]);
        let events = stage.go(body, [-8.0, 0.0]);
        stage.is_at(body, [36.0, 24.0]);
        stage.check(events.moved().len() == 1 && events.hits().len() == 1 && events.hits()[0].t == 0.5, &events);
    });
}

#[test]
fn one_way_surfaces_block_from_their_open_side_only() {
    let test = |stage: &mut Stage| {
        for shape in characters() {
            let body = stage.add(BodyDef::new(shape, [24.0, 60.0]).group(1));
            for (motion, end) in [
                (Move::new([0.0, -33.0]), 27.0),
                (Move::new([0.0, 5.0]), 32.0),
                (Move::new([0.0, -7.0]), 25.0),
                (Move::new([0.0, 5.0]), 26.0),
                (Move::new([0.0, 2.0]).drop(true), 28.0),
                (Move::new([0.0, 2.0]), 30.0),
            ] {
                stage.go(body, motion);
                stage.is_at(body, [24.0, end]);
                stage.check(stage.flags(body).grounded() == (end == 26.0), end);
            }
        }
    };
    each_stage(&["", "", "===="], &[], test);
    each_stage(&[], &[slab(0.0, 32.0, 64.0, 36.0).role(Role::OneWay)], test);
    each_stage(&[], &[chain(&[[0.0, 32.0], [24.0, 32.0], [64.0, 32.0]]).role(Role::OneWay)], test);
}

#[test]
fn dropping_lands_on_the_next_one_way_cell_down() {
    each_stage(&["", "====", "===="], &[], |stage| {
        let body = stage.add(BodyDef::new(Shape::rect(12.0, 24.0), [16.0, 4.0]));
        stage.go(body, Move::new([10.0, 40.0]).drop(true));
        stage.is_at(body, [26.0, 20.0]);
    });
}

#[test]
fn a_gate_can_open_to_any_side() {
    let gate = slab(40.0, -20.0, 42.0, 20.0).role(Role::OneWay).open_side(Vec2::new(1.0, 0.0));
    each_stage(&[], &[gate], |stage| {
        let body = stage.add(BodyDef::new(Shape::circle(6.0), [0.0, 0.0]));
        stage.go(body, [80.0, 0.0]);
        stage.go(body, [-80.0, 0.0]);
        stage.is_at(body, [48.0, 0.0]);
    });
}

#[test]
fn a_turn_is_blocked_too() {
    each_stage(&["########", "........", "########"], &[], |stage| {
        let plank = stage.add(BodyDef::new(Shape::rect(40.0, 4.0), [64.0, 30.0]));
        let events = stage.go(plank, Move::default().turn(170.0));
        let angle = stage.view.angle(events.moved()[0].angle);
        stage.check(events.entered().is_empty() && (16.5..17.8).contains(&angle), &events);
    });
    each_stage(FLOOR, &[], |stage| {
        let square = stage.add(BodyDef::new(Shape::rect(12.0, 12.0), [64.0, 58.0]));
        let events = stage.go(square, Move::default().turn(45.0));
        stage.check(events.entered().is_empty() && stage.view.angle(events.moved()[0].angle) == 45.0, &events);
        stage.is_at(square, [64.0, 64.0 - 72f32.sqrt()]);
    });
}

#[test]
fn grounded_needs_no_move_and_no_blocking() {
    each_stage(FLOOR, &[polygon(&[[100.0, 64.0], [120.0, 20.0], [120.0, 64.0]])], |stage| {
        for (at, grounded) in
            [([40.0, 58.0], true), ([60.0, 57.97], true), ([80.0, 57.9], false), ([104.0, 36.0], false)]
        {
            for response in [Response::Pass, Response::Stop, Response::Walk] {
                let body = stage.add(BodyDef::new(Shape::rect(12.0, 12.0), at).response(response));
                stage.check(stage.flags(body).grounded() == grounded, (at, response));
            }
        }
    });
}

#[test]
fn a_bullet_ends_at_the_first_body_where_that_body_then_is() {
    each_stage(&[], &[slab(300.0, -50.0, 310.0, 50.0)], |stage| {
        let target = |at| BodyDef::new(Shape::rect(10.0, 10.0), at).layer(2);
        let (crosser, leaver) = (stage.add(target([205.0, -50.0])), stage.add(target([105.0, 0.0])));
        stage.add(target([0.0, 0.0]).group(7));
        stage.add(target([250.0, 0.0]));
        stage.add(target([50.0, 0.0]).layer(4));
        let bullet =
            stage.add(BodyDef::new(Shape::circle(1.0), [0.0, 0.0]).response(Response::Stop).stop_at(2).group(7));
        stage.ask(crosser, [0.0, 100.0]);
        stage.ask(leaver, [0.0, 100.0]);
        let events = stage.go(bullet, [400.0, 0.0]);
        stage.is_at(bullet, [199.0, 0.0]);
        stage.check(events.hits().len() == 1 && events.hits()[0].b.body == crosser, &events);
        stage.check(events.entered().len() == 1 && events.exited().len() == 1, &events);
    });
}

#[test]
fn the_edge_of_the_world_shortens_a_move() {
    let mut world = World::default();
    let body = world.add(&BodyDef::new(Shape::circle(1.0), [1_000_000.0, 0.0])).unwrap();
    world.move_by(body, [1_000_000.0, 5.0]).unwrap();
    assert_eq!(world.step().moved()[0].at, Vec2::new(limits::MAX_COORDINATE, 5.0));
}

#[test]
fn tolerances_scale_to_metres() {
    let tiles = TileGrid::from_rows(&["...#", "####"], [0.25, 0.25], [0.0, 0.0]).unwrap();
    let mut world = World::new(tiles, Settings::default().unit(1.0 / 64.0)).unwrap();
    let body = world.add(&BodyDef::new(Shape::rect(0.1, 0.1), [0.1, 0.19])).unwrap();
    assert!(!world.body(body).unwrap().flags.grounded());
    world.move_by(body, [1.0, 0.1]).unwrap();
    let state = world.step().moved()[0];
    assert!(
        (state.at - Vec2::new(0.7, 0.2)).length() < 1e-6 && state.flags.grounded() && state.flags.wall(),
        "{state:?}"
    );
}

#[test]
fn a_thin_shape_that_turns_far_meets_a_thin_post_and_ends_at_the_right_angle() {
    let posts = [slab(15.0, 9.0, 15.125, 9.125), slab(115.0, 9.0, 115.125, 9.125).role(Role::Trigger)];
    each_stage(&[], &posts, |stage| {
        for turn in [59.0, 1e6] {
            let needle = |x: f32| BodyDef::new(Shape::rect(40.0, 0.125), [x, 0.0]).response(Response::Stop);
            let (blocked, free) = (stage.add(needle(0.0)), stage.add(needle(100.0)));
            stage.ask(blocked, Move::default().turn(turn));
            let events = stage.go(free, Move::default().turn(turn));
            let angle = |body| stage.view.angle(stage.world.pose(body).unwrap().angle).rem_euclid(360.0);
            stage.near([angle(blocked), angle(free)], [30.55, turn % 360.0], 0.2);
            stage.check(events.entered().len() == 1 && events.exited().len() == 1, &events);
            [blocked, free].into_iter().for_each(|body| stage.world.remove(body).unwrap());
        }
    });
}
