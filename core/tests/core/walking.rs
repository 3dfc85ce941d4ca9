//! The `walk` response.

use carom_core::*;

use crate::stage::*;

fn walker(shape: Shape, at: [f32; 2]) -> BodyDef {
    BodyDef::new(shape, at).response(Response::Walk).group(1)
}

const HILL: &[&str] = &["", "", "...../##\\", "..../####\\", "################"];

#[test]
fn a_hill_keeps_the_pace_and_the_footing() {
    let hill = polygon(&[
        [0.0, 64.0],
        [64.0, 64.0],
        [96.0, 32.0],
        [128.0, 32.0],
        [160.0, 64.0],
        [256.0, 64.0],
        [256.0, 80.0],
        [0.0, 80.0],
    ]);
    let outline =
        chain(&[[0.0, 64.0], [64.0, 64.0], [80.0, 48.0], [96.0, 32.0], [128.0, 32.0], [160.0, 64.0], [256.0, 64.0]]);
    let test = |stage: &mut Stage| {
        for (shape, fall) in characters().into_iter().flat_map(|shape| [(shape.clone(), 0.0), (shape, 1.0)]) {
            let body = stage.add(walker(shape.clone(), [16.0, 58.0]).snap(6.0));
            for step in 1..=52u8 {
                let events = stage.go(body, [4.0, fall]);
                stage.check(
                    events.moved()[0].flags == Flags::GROUNDED && events.entered().is_empty(),
                    (&shape, stage.at(body), events.hits()),
                );
                stage.near([stage.at(body)[0], 0.0], [16.0 + 4.0 * f32::from(step), 0.0], 0.05);
            }
            stage.is_at(body, [224.0, 58.0]);
        }
    };
    each_stage(HILL, &[], test);
    each_stage(&[], &[hill], test);
    each_stage(&[], std::slice::from_ref(&outline), test);
    each_stage(&[], &[outline.role(Role::OneWay)], test);
}

#[test]
fn one_long_move_follows_a_slope_to_its_top_and_no_higher() {
    each_stage(&["", ".......#", "...../###", "..../####", "#########"], &[], |stage| {
        for shape in characters() {
            let body = stage.add(walker(shape, [16.0, 58.0]));
            stage.go(body, [200.0, 1.0]);
            stage.is_at(body, [106.0, 26.0]);
        }
    });
}

#[test]
fn a_walker_does_not_creep_down_a_slope() {
    each_stage(&[], &[polygon(&[[0.0, 0.0], [100.0, -73.0], [100.0, 0.0]])], |stage| {
        for shape in characters() {
            let body = stage.add(walker(shape, [50.25, -80.0]));
            stage.go(body, [0.0, 90.0]);
            let start = stage.at(body);
            (0..200).for_each(|_| _ = stage.go(body, [0.0, 3.0]));
            stage.check(
                stage.at(body) == start && start[0] == 50.25 && stage.flags(body).grounded(),
                (start, stage.at(body)),
            );
        }
    });
}

#[test]
fn steep_ground_gives_no_height_and_no_footing() {
    each_stage(FLOOR, &[polygon(&[[100.0, 64.0], [140.0, 0.0], [140.0, 64.0]])], |stage| {
        for shape in characters() {
            let body = stage.add(walker(shape.clone(), [60.0, 58.0]).step_up(3.0));
            for fall in [0.0, 1.0] {
                (0..30).for_each(|_| _ = stage.go(body, [4.0, fall]));
                stage.near([0.0, stage.at(body)[1]], [0.0, 58.0], 0.05);
                stage.check(stage.flags(body).grounded() && stage.flags(body).wall(), &shape);
            }
            let dropped = stage.add(walker(shape.clone(), [125.0, -20.0]));
            stage.go(dropped, [0.0, 40.0]);
            stage.check(!stage.flags(dropped).grounded(), &shape);
            (0..30).for_each(|_| _ = stage.go(dropped, [1.0, 4.0]));
            stage.is_at(dropped, stage.at(body));

            let climber = stage.add(walker(shape, [60.0, 58.0]).max_slope(60.0));
            (0..15).for_each(|_| _ = stage.go(climber, [4.0, 1.0]));
            stage.check(stage.at(climber)[1] < 30.0, stage.at(climber));
        }
    });
}

#[test]
fn a_walker_climbs_low_steps_and_not_high_ones() {
    let steps = [slab(50.0, 60.0, 250.0, 64.0), slab(80.0, 55.0, 250.0, 60.0), slab(150.0, 49.5, 250.0, 55.0)];
    each_stage(FLOOR, &steps, |stage| {
        for (shape, pace) in
            characters()[..3].iter().flat_map(|shape| [0.5, 3.0, 200.0].map(|pace| (shape.clone(), pace)))
        {
            let body = stage.add(walker(shape.clone(), [20.0, 58.0]).step_up(5.0));
            for _ in 0..(200.0 / pace) as u32 {
                let events = stage.go(body, [pace, 1.0]);
                stage
                    .check(events.entered().is_empty() && stage.flags(body).grounded(), (&shape, pace, stage.at(body)));
            }
            stage.is_at(body, [144.0, 49.0]);
        }
    });
}

#[test]
fn a_step_is_not_climbed_in_the_air_or_under_a_low_ceiling() {
    each_stage(
        FLOOR,
        &[slab(50.0, 60.0, 100.0, 64.0), slab(200.0, 60.0, 250.0, 64.0), slab(150.0, 40.0, 250.0, 50.0)],
        |stage| {
            for (start, by, end) in
                [([40.0, 56.0], [10.0, 0.0], [44.0, 56.0]), ([180.0, 58.0], [30.0, 1.0], [194.0, 58.0])]
            {
                let body = stage.add(walker(Shape::rect(12.0, 12.0), start).step_up(5.0));
                stage.go(body, by);
                stage.is_at(body, end);
            }
        },
    );
}

#[test]
fn snap_holds_only_a_grounded_walker_that_is_not_rising() {
    each_stage(FLOOR, &[slab(0.0, 60.0, 50.0, 64.0), slab(100.0, 50.0, 150.0, 64.0)], |stage| {
        for (start, by, end) in [
            ([50.0, 54.0], [10.0, 0.0], [60.0, 58.0]),
            ([50.0, 54.0], [10.0, -0.5], [60.0, 53.5]),
            ([50.0, 53.0], [10.0, 0.0], [60.0, 53.0]),
            ([150.0, 44.0], [10.0, 0.0], [160.0, 44.0]),
        ] {
            let body = stage.add(walker(Shape::rect(12.0, 12.0), start).snap(6.0));
            stage.go(body, by);
            stage.is_at(body, end);
        }
    });
}

#[test]
fn a_jump_slides_up_a_wall_and_stops_at_a_ceiling() {
    each_stage(&["####", "...#", "...#", "...#", "####"], &[], |stage| {
        for shape in [Shape::rect(12.0, 12.0), Shape::circle(6.0)] {
            let body = stage.add(walker(shape, [40.0, 58.0]).snap(4.0).step_up(4.0));
            stage.go(body, [5.0, -10.0]);
            stage.is_at(body, [42.0, 48.0]);
            stage.check(stage.flags(body) == Flags::WALL, stage.flags(body));
            stage.go(body, [-10.0, -50.0]);
            stage.is_at(body, [32.0, 22.0]);
            stage.check(stage.flags(body) == Flags::CEILING, stage.flags(body));
        }
    });
}

#[test]
fn up_may_point_any_way() {
    let (up, right) = (Vec2::new(0.6, -0.8), Vec2::new(0.8, 0.6));
    let mut level = LevelBuilder::new();
    level
        .add_static(StaticDef::new(Shape::chain(&[right * -500.0, right * 10.0, right * 500.0]).unwrap(), [0.0, 0.0]))
        .unwrap();
    let mut world = World::new(level.build(), Settings::default().up(up * 3.0)).unwrap();
    let body = world.add(&walker(Shape::circle(5.0), (up * 5.0).into()).max_slope(5.0)).unwrap();
    for _ in 0..50 {
        world.move_by(body, right * 2.0 - up).unwrap();
        assert!(world.step().moved()[0].flags.grounded());
    }
    assert!((world.pose(body).unwrap().at - (right * 100.0 + up * 5.0)).length() < 0.01);
}
