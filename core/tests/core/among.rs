//! Bodies that block, push, ride and separate, in every shape and view.

use carom_core::*;

use crate::stage::*;

/// The shapes that are 12 wide at the height of their origin.
fn wide() -> impl Iterator<Item = Shape> {
    characters().into_iter().enumerate().filter(|(sort, _)| *sort != 3).map(|(_, shape)| shape)
}

/// Runs a test for each shape, and removes its bodies afterwards.
fn each_shape(
    stage: &mut Stage,
    shapes: impl Iterator<Item = Shape>,
    test: impl Fn(&mut Stage, &dyn Fn([f32; 2]) -> BodyDef),
) {
    for shape in shapes {
        test(stage, &|at| BodyDef::new(shape.clone(), at));
        stage.world.remove_many(&stage.world.handles().collect::<Vec<_>>()).unwrap();
        stage.world.step();
    }
}

#[test]
fn two_that_block_each_other_meet_where_their_paths_do() {
    each_stage(&[], &[], |stage| {
        each_shape(stage, wide(), |stage, at| {
            for (row, response) in [(0.0, Response::Slide), (50.0, Response::Stop)] {
                let [a, b] = [0.0, 32.0].map(|x| stage.add(at([x, row]).block_mask(1).response(response)));
                stage.ask(a, [30.0, 0.0]);
                let events = stage.go(b, [-10.0, 0.0]);
                stage.check(events.entered().is_empty() && events.hits().len() >= 2, &events);
                stage.check(events.hits().iter().all(|hit| hit.t >= 0.499), &events);
                // The tips of two hexagons slide past each other.
                if response == Response::Stop || !matches!(at([0.0, 0.0]).shape, Shape::Polygon(_)) {
                    stage.is_at(a, [15.0, row]);
                    stage.is_at(b, [27.0, row]);
                }
            }
        });
    });
}

#[test]
fn a_queue_moves_as_one_and_at_the_pace_of_its_head() {
    each_stage(FLOOR, &[], |stage| {
        each_shape(stage, wide().take(3), |stage, at| {
            let places = [56.0, 20.0, 68.0, 44.0, 32.0];
            let queue = places.map(|x| stage.add(at([x, 58.0]).block_mask(1).response(Response::Walk)));
            for (paces, gone) in [([5.0; 5], 5.0), ([9.0, 7.0, 3.0, 8.0, 30.0], 8.0), ([5.0, 5.0, 0.0, 5.0, 5.0], 8.0)]
            {
                queue.iter().zip(paces).for_each(|(&body, pace)| stage.ask(body, [pace, 1.0]));
                let events = stage.world.step();
                stage.check(events.entered().is_empty(), &events);
                queue.iter().zip(places).for_each(|(&body, x)| stage.is_at(body, [x + gone, 58.0]));
            }
        });
    });
}

#[test]
fn a_body_that_crosses_the_way_holds_another_up_until_it_has_passed() {
    each_stage(&[], &[], |stage| {
        let square = |at| BodyDef::new(Shape::rect(10.0, 10.0), at).block_mask(1);
        let (runner, crosser) = (stage.add(square([0.0, 0.0])), stage.add(square([20.0, -10.0])));
        stage.ask(crosser, [0.0, 40.0]);
        let events = stage.go(runner, [40.0, 0.0]);
        stage.is_at(runner, [30.0, 0.0]);
        stage.is_at(crosser, [20.0, 30.0]);
        stage.check(events.entered().is_empty() && events.hits().len() == 1 && events.hits()[0].t == 0.25, &events);
        stage.near(stage.view.plain_way(stage.world.wall_normal(runner).unwrap().unwrap()), [-1.0, 0.0], 1e-6);
    });
}

#[test]
fn a_body_that_is_not_blocked_passes_one_that_is_and_that_is_reported() {
    each_stage(&[], &[], |stage| {
        each_shape(stage, wide(), |stage, at| {
            let (blocked, ghost) = (stage.add(at([0.0, 0.0]).block_mask(1)), stage.add(at([-50.0, 0.0])));
            let events = stage.go(ghost, [100.0, 0.0]);
            stage.check(events.entered().len() == 1 && events.exited().len() == 1, &events);
            stage.is_at(blocked, [0.0, 0.0]);
            stage.is_at(ghost, [50.0, 0.0]);
        });
    });
}

#[test]
fn bodies_that_overlap_already_may_part_and_go_no_deeper() {
    each_stage(&[], &[], |stage| {
        each_shape(stage, wide().take(3), |stage, at| {
            let [a, _] = [0.0, 9.0].map(|x| stage.add(at([x, 0.0]).block_mask(1)));
            for (by, x) in [(5.0, 0.0), (-1.0, -1.0), (-9.0, -10.0), (20.0, -3.0)] {
                stage.go(a, [by, 0.0]);
                stage.is_at(a, [x, 0.0]);
            }
        });
    });
}

#[test]
fn a_stack_of_walkers_is_carried_along_up_and_down_and_stopped_by_a_roof() {
    each_stage(FLOOR, &[slab(200.0, 0.0, 300.0, 24.0)], |stage| {
        each_shape(
            stage,
            characters().into_iter().filter(|shape| !matches!(shape, Shape::Capsule { .. })),
            |stage, at| {
                let walker = |def: BodyDef| def.block_mask(1).response(Response::Walk);
                let square = |y: f32| walker(BodyDef::new(Shape::rect(12.0, 12.0), [40.0, y]));
                let stack = [walker(at([40.0, 34.0])), square(58.0), square(46.0)].map(|def| stage.add(def));
                let mut low = [40.0, 58.0];
                for (by, went) in [
                    ([3.0, 1.0], [3.0, 0.0]),
                    ([20.0, -9.0], [20.0, -9.0]),
                    ([-2.0, 20.0], [-2.0, 9.0]),
                    ([180.0, 1.0], [180.0, 0.0]),
                    ([0.0, -9.0], [0.0, -4.0]),
                ] {
                    stage.ask(stack[0], [0.0, 1.0]);
                    stage.ask(stack[2], [0.0, 1.0]);
                    let events = stage.go(stack[1], by);
                    stage.check(events.entered().is_empty(), &events);
                    low = [low[0] + went[0], low[1] + went[1]];
                    stack
                        .iter()
                        .zip([24.0, 0.0, 12.0])
                        .for_each(|(&body, above)| stage.is_at(body, [low[0], low[1] - above]));
                    let ground = stage.world.ground(stack[0]).unwrap().unwrap();
                    stage.check(ground.b.body == stack[2] && stage.flags(stack[0]).grounded(), ground);
                    stage.near(stage.view.plain_way(ground.velocity * (1.0 / 60.0)), went, 0.05);
                }
            },
        );
    });
}

#[test]
fn walkers_that_press_on_each_other_keep_their_places_on_a_lift() {
    each_stage(&[], &[], |stage| {
        each_shape(stage, wide().take(3), |stage, at| {
            let lift = stage.add(BodyDef::new(Shape::rect(80.0, 8.0), [0.0, 10.0]).response(Response::Solid));
            let [a, b] = [-6.0, 6.0].map(|x| stage.add(at([x, 0.0]).block_mask(1).response(Response::Walk)));
            let mut gone = [0.0, 0.0];
            for by in [[2.0, 0.0], [-3.0, -2.0], [1.0, 3.0], [-4.0, 0.0]] {
                stage.ask(a, [1.0, 1.0]);
                stage.ask(b, [-1.0, 1.0]);
                let events = stage.go(lift, by);
                stage.check(
                    events.entered().is_empty() && events.moved().iter().all(|state| !state.flags.crushed()),
                    &events,
                );
                gone = [gone[0] + by[0], gone[1] + by[1]];
                stage.is_at(a, [gone[0] - 6.0, gone[1]]);
                stage.is_at(b, [gone[0] + 6.0, gone[1]]);
            }
        });
    });
}

#[test]
fn a_push_is_passed_on_as_far_as_there_is_room() {
    each_stage(FLOOR, &[slab(100.0, 0.0, 100.5, 64.0)], |stage| {
        each_shape(stage, wide(), |stage, at| {
            let walker = |def: BodyDef| def.push_mask(2).response(Response::Walk);
            let crate_at = |x: f32| walker(BodyDef::new(Shape::rect(16.0, 16.0), [x, 56.0]).layer(2));
            let (hero, far, near) =
                (stage.add(walker(at([10.0, 58.0]))), stage.add(crate_at(50.0)), stage.add(crate_at(30.0)));
            let rider =
                stage.add(BodyDef::new(Shape::circle(4.0), [50.0, 44.0]).response(Response::Walk).block_mask(2));
            for (by, ends) in [(20.0, [30.0, 44.0, 60.0]), (100.0, [62.0, 76.0, 92.0]), (-5.0, [57.0, 76.0, 92.0])] {
                let events = stage.go(hero, [by, 1.0]);
                stage.check(events.entered().is_empty(), &events);
                stage.is_at(hero, [ends[0], 58.0]);
                stage.is_at(near, [ends[1], 56.0]);
                stage.is_at(far, [ends[2], 56.0]);
                stage.is_at(rider, [ends[2], 44.0]);
            }
        });
    });
}

#[test]
fn a_push_goes_no_deeper_than_the_limit() {
    for (count, moves) in [(limits::MAX_PUSH_DEPTH, true), (limits::MAX_PUSH_DEPTH + 1, false)] {
        let mut world = World::default();
        let square = |place: usize| BodyDef::new(Shape::rect(8.0, 8.0), [8.0 * place as f32, 0.0]).push_mask(1);
        let row = world.add_many(&(0..=count).map(square).collect::<Vec<_>>()).unwrap();
        world.move_by(row[0], [4.0, 0.0]).unwrap();
        assert!(world.step().entered().is_empty());
        assert_eq!(world.pose(row[0]).unwrap().at.x, if moves { 4.0 } else { 0.0 });
    }
}

#[test]
fn bodies_separate_by_shares_of_mass_and_never_into_a_wall() {
    each_stage(&[], &[slab(-7.0, 80.0, -6.5, 120.0)], |stage| {
        each_shape(stage, wide().take(3), |stage, at| {
            let light = stage.add(at([0.0, 0.0]).separate_mask(1));
            let heavy = stage.add(at([8.0, 0.0]).mass(3.0));
            let [walled, free] =
                [0.0, 8.0].map(|x| stage.add(at([x, 100.0]).separate_mask(1).response(Response::Pass)));
            (0..12).for_each(|_| _ = stage.world.step());
            stage.is_at(light, [-3.0, 0.0]);
            stage.is_at(heavy, [9.0, 0.0]);
            stage.is_at(walled, [-0.5, 100.0]);
            stage.is_at(free, [11.5, 100.0]);
        });
    });
}

#[test]
fn a_heap_on_one_spot_spreads_out() {
    for shape in characters() {
        let mut world = World::default();
        let heap = world.add_many(&vec![BodyDef::new(shape.clone(), [0.0, 0.0]).separate_mask(1); 60]).unwrap();
        let deepest =
            (0..120).map(|_| world.step().stayed().iter().map(|contact| contact.depth).fold(0.0, f32::max)).last();
        let furthest = heap.iter().map(|&body| world.pose(body).unwrap().at.length()).fold(0.0, f32::max);
        assert!(deepest < Some(0.5) && furthest < 150.0, "{shape:?}: {deepest:?}, {furthest}");
    }
}

#[test]
fn push_out_takes_the_shortest_way_that_has_room_a_little_at_a_time() {
    let ground = ["", "", "", "", "", "", "", "", "########", "########", "########", "########"];
    each_stage(&ground, &[slab(109.0, -50.0, 109.5, 50.0)], |stage| {
        each_shape(stage, wide().take(3), |stage, at| {
            let chest = |x: f32| BodyDef::new(Shape::rect(16.0, 80.0), [x, 0.0]).response(Response::Solid);
            [0.0, 100.0].into_iter().for_each(|x| _ = stage.add(chest(x)));
            let bodies = [[9.0, 1.0], [102.0, 1.0], [64.0, 146.0]].map(|place| stage.add(at(place).push_out(8.0)));
            for ends in [[14.0, 94.0, 138.0], [14.0, 86.0, 130.0], [14.0, 86.0, 122.0], [14.0, 86.0, 122.0]] {
                stage.world.step();
                stage.is_at(bodies[0], [ends[0], 1.0]);
                stage.is_at(bodies[1], [ends[1], 1.0]);
                stage.is_at(bodies[2], [64.0, ends[2]]);
            }
        });
    });
}

#[test]
fn a_move_is_shifted_past_a_corner_that_it_clips() {
    each_stage(&["##..", "....", "....", "####"], &[], |stage| {
        each_shape(stage, wide(), |stage, at| {
            for response in [Response::Stop, Response::Slide, Response::Walk] {
                let [near, far] =
                    [35.0, 28.0].map(|x| stage.add(at([x, 34.0]).response(response).corner(4.0).group(1)));
                stage.ask(near, [0.0, -26.0]);
                stage.go(far, [0.0, -26.0]);
                stage.is_at(near, [38.0, 8.0]);
                stage.check(stage.flags(near) == Flags::default() && stage.flags(far).ceiling(), response);
            }
        });
    });
}

#[test]
fn a_body_goes_into_an_opening_that_it_fits_and_not_off_a_ledge() {
    each_stage(&["", "###.####", "###.####", "########"], &[], |stage| {
        let fits = [
            Shape::rect(14.0, 14.0),
            Shape::rect(16.0, 14.0),
            Shape::circle(7.0),
            Shape::capsule([0.0, -3.0], [0.0, 0.0], 7.0),
        ];
        each_shape(stage, fits.into_iter(), |stage, at| {
            for (response, pace) in
                [(Response::Walk, 3.0), (Response::Slide, 3.0), (Response::Walk, 11.0), (Response::Slide, 40.0)]
            {
                let body = stage.add(at([21.5, 9.0]).response(response).corner(2.0).group(1));
                (0..30).for_each(|_| _ = stage.go(body, [pace, 3.0]));
                stage.near(stage.at(body), [56.5, 41.0], 0.55);
            }
        });
        each_shape(stage, [Shape::rect(16.5, 14.0)].into_iter(), |stage, at| {
            let too_wide = stage.add(at([21.5, 9.0]).response(Response::Walk).corner(2.0));
            let on_the_brink = stage.add(at([135.0, 9.0]).response(Response::Walk).corner(2.0).group(1));
            (0..20).for_each(|_| _ = stage.go(too_wide, [3.0, 3.0]));
            stage.go(on_the_brink, [0.0, 3.0]);
            stage.is_at(too_wide, [81.5, 9.0]);
            stage.is_at(on_the_brink, [135.0, 9.0]);
        });
    });
}

#[test]
fn a_conveyor_carries_what_stands_on_it_and_rolls_a_ball() {
    let belt = slab(0.0, 64.0, 400.0, 72.0).surface(Surface::default().velocity([60.0, 0.0]));
    each_stage_with(Settings::default().gravity([0.0, 600.0]), &[], &[belt], |stage| {
        each_shape(stage, characters().into_iter(), |stage, at| {
            let [idle, walking] = [20.0, 200.0].map(|x| stage.add(at([x, 58.0]).response(Response::Walk)));
            let flying = stage.add(at([100.0, 30.0]));
            let ball = stage.add(BodyDef::new(Shape::circle(4.0), [300.0, 60.0]).ball(Ball::default().friction(0.5)));
            for _ in 0..30 {
                let tried = stage.world.try_move(walking, stage.view.way([-2.0, 1.0]), &mut Vec::new()).unwrap();
                stage.go(walking, [-2.0, 1.0]);
                stage.check(tried.at == stage.world.pose(walking).unwrap().at, tried);
            }
            stage.is_at(idle, [50.0, 58.0]);
            stage.is_at(walking, [170.0, 58.0]);
            stage.is_at(flying, [100.0, 30.0]);
            stage.near(stage.velocity(ball), [20.0, 0.0], 0.1);
            stage.near(stage.view.plain_way(stage.world.ground(idle).unwrap().unwrap().velocity), [60.0, 0.0], 1e-3);
        });
    });
}

#[test]
fn the_ground_has_the_velocity_of_the_point_under_the_body_even_after_a_restore() {
    each_stage(&[], &[slab(60.0, -40.0, 70.0, -8.0)], |stage| {
        let plank = stage.add(BodyDef::new(Shape::rect(200.0, 8.0), [0.0, 0.0]).response(Response::Solid));
        let body = stage.add(BodyDef::new(Shape::circle(6.0), [53.0, -10.0]).response(Response::Walk));
        stage.ask(plank, Move::default().turn(-0.5));
        stage.go(body, [4.0, 1.0]);
        let saved = Snapshot::from_bytes(&stage.world.save().to_bytes()).unwrap();
        for _ in 0..2 {
            let ground = stage.world.ground(body).unwrap().unwrap();
            stage.near(stage.view.plain_way(ground.velocity), [-2.2, -28.3], 0.3);
            stage.near(stage.view.plain_way(stage.world.wall_normal(body).unwrap().unwrap()), [-1.0, 0.0], 1e-3);
            stage.world.step();
            stage.check(stage.world.ground(body).unwrap().unwrap().velocity == Vec2::ZERO, "at rest");
            stage.check(stage.world.wall_normal(body).unwrap().is_none(), "no wall");
            stage.world.restore(&saved).unwrap();
        }
    });
}

#[test]
fn a_body_with_its_own_up_walks_on_the_ceiling() {
    each_stage(&["########", "", "", "========"], &[], |stage| {
        each_shape(stage, wide().filter(|shape| !matches!(shape, Shape::Capsule { .. })), |stage, at| {
            let body = stage.add(at([20.0, 30.0]).response(Response::Walk).up(Vec2::new(0.0, 1.0)));
            stage.go(body, [10.0, -20.0]);
            stage.is_at(body, [30.0, 22.0]);
            stage.check(stage.flags(body) == Flags::GROUNDED, stage.flags(body));
            // A one-way tile is still open toward the world's `up`.
            stage.go(body, [0.0, 40.0]);
            stage.is_at(body, [30.0, 42.0]);
            stage.check(stage.flags(body) == Flags::CEILING, stage.flags(body));
        });
    });
}

#[test]
fn a_swing_is_swept_whether_or_not_the_parent_moves() {
    each_stage(&[], &[], |stage| {
        for stride in [0.0, 3.0] {
            let hero = stage.add(BodyDef::new(Shape::circle(6.0), [0.0, 0.0]));
            let sword = stage.add(BodyDef::new(Shape::capsule([8.0, 0.0], [40.0, 0.0], 0.125), [0.0, 0.0]));
            let foe = stage.add(BodyDef::new(Shape::circle(0.25), [25.0, 25.0]));
            stage.world.attach(sword, hero, [0.0, 0.0]).unwrap();
            if stride > 0.0 {
                stage.ask(hero, [stride, 0.0]);
            }
            let events = stage.go(sword, Move::new([0.0, 2.0]).turn(90.0));
            stage.check(events.entered().len() == 1 && events.exited().len() == 1, &events);
            stage.check(events.moved().len() == 1 + usize::from(stride > 0.0), &events);
            stage.is_at(sword, [stride, 2.0]);
            stage
                .check(stage.view.angle(stage.world.attachment(sword).unwrap().unwrap().1.angle) == 90.0, "the offset");
            stage.world.remove_many(&[hero, sword, foe]).unwrap();
        }
    });
}

#[test]
fn a_trigger_changes_a_balls_layers_in_time_at_any_speed() {
    let ramp = slab(100.0, -20.0, 100.5, 20.0).role(Role::Trigger).layer(3).surface(Surface::default().ball_mask(2));
    let walls = [ramp, slab(101.0, -20.0, 102.0, 20.0), slab(103.0, -20.0, 104.0, 20.0).layer(2)];
    each_stage(&[], &walls, |stage| {
        for speed in [200.0, 1800.0, 1900.0, 30_000.0] {
            let ball = stage
                .add(BodyDef::new(Shape::circle(4.0), [0.0, 0.0]).mask(1).ball(Ball::default().velocity([speed, 0.0])));
            (0..40).for_each(|_| _ = stage.world.step());
            stage.is_at(ball, [99.0, 0.0]);
            stage.check(stage.world.definition(ball).unwrap().mask == 2, speed);
            stage.world.remove(ball).unwrap();
        }
    });
}

#[test]
fn a_ball_bounces_off_a_body_that_blocks_it() {
    each_stage(&[], &[], |stage| {
        let paddle = stage.add(BodyDef::new(Shape::rect(4.0, 40.0), [20.0, 0.0]));
        let ball = Ball::default().velocity([600.0, 0.0]).bounce(1.0);
        let ball = stage.add(BodyDef::new(Shape::circle(4.0), [0.0, 0.0]).block_mask(1).ball(ball));
        (0..3).for_each(|_| _ = stage.go(paddle, [-1.0, 0.0]));
        stage.near(stage.velocity(ball), [-720.0, 0.0], 0.1);
    });
}

#[test]
fn everything_can_be_changed_later_and_a_bad_change_changes_nothing() {
    let mut world = World::default();
    let def = BodyDef::new(Shape::circle(4.0), [0.0, 0.0]).ball(Ball::default().velocity([100.0, 0.0]).damping(1.0));
    let ball = world.add(&def).unwrap();
    (0..60).for_each(|_| _ = world.step());
    let mut def = world.definition(ball).unwrap();
    assert!((def.ball.velocity.x - 36.788).abs() < 0.01);

    def.ball = def.ball.held(true).damping(0.0);
    world.redefine(ball, &def).unwrap();
    world.set_gravity([0.0, -60.0]).unwrap();
    let (saved, hash) = (Snapshot::from_bytes(&world.save().to_bytes()).unwrap(), world.hash());
    for (bad, field) in [
        (def.clone().mass(0.0), "mass"),
        (def.clone().corner(-1.0), "corner"),
        (def.clone().up(Vec2::ZERO), "up"),
        (def.clone().push_out(f32::NAN), "push_out"),
    ] {
        assert!(world.redefine(ball, &bad).unwrap_err().to_string().contains(field));
    }
    assert!(world.set_gravity([f32::NAN, 0.0]).is_err() && world.hash() == hash && saved.to_first_format().is_none());

    let mut world = World::default();
    world.restore(&saved).unwrap();
    assert!(world.step().moved().is_empty() && world.definition(ball).unwrap() == def);
    def.ball.held = false;
    world.redefine(ball, &def).unwrap();
    (0..60).for_each(|_| _ = world.step());
    assert!((world.body(ball).unwrap().velocity - Vec2::new(36.788, -60.0)).length() < 0.01);

    let at = world.pose(ball).unwrap().at;
    let runner = world.add(&BodyDef::new(Shape::circle(4.0), at - Vec2::new(20.0, 0.0))).unwrap();
    for (response, stops) in [(Response::Solid, true), (Response::Slide, false)] {
        world.redefine(ball, &def.clone().response(response)).unwrap();
        assert_eq!(world.try_move(runner, [40.0, 0.0], &mut Vec::new()).unwrap().flags.wall(), stops);
    }
}
