//! Solid bodies that block, carry, push and crush.

use carom_core::*;

use crate::stage::*;

fn solid(width: f32, height: f32, at: [f32; 2]) -> BodyDef {
    BodyDef::new(Shape::rect(width, height), at).response(Response::Solid)
}

#[test]
fn a_lift_carries_its_rider_at_any_speed() {
    each_stage(&[], &[], |stage| {
        for (shape, one_way) in characters().into_iter().flat_map(|shape| [(shape.clone(), false), (shape, true)]) {
            let rider = stage.add(BodyDef::new(shape.clone(), [0.0, -6.0]).response(Response::Walk));
            let lift = stage.add(solid(64.0, 8.0, [0.0, 4.0]).one_way(one_way));
            for by in [[1.0, -2.0], [0.0, 2.0], [300.0, -500.0], [-0.25, 900.0]] {
                let events = stage.go(lift, by);
                let [x, y] = stage.at(lift);
                stage.is_at(rider, [x, y - 10.0]);
                stage.check(
                    stage.flags(rider) == Flags::GROUNDED && events.entered().is_empty() && events.moved().len() == 2,
                    (&shape, &events),
                );
            }
            stage.ask(rider, [3.0, 1.0]);
            stage.go(lift, [10.0, -10.0]);
            stage.is_at(rider, [stage.at(lift)[0] + 3.0, stage.at(lift)[1] - 10.0]);
            stage.world.remove_many(&[rider, lift]).unwrap();
        }
    });
}

#[test]
fn only_a_walker_rides_and_a_wall_sweeps_it_off() {
    each_stage(&[], &[slab(20.0, -40.0, 30.0, -1.0)], |stage| {
        let lift = stage.add(solid(200.0, 8.0, [0.0, 4.0]));
        let [walker, slider] = [Response::Walk, Response::Slide]
            .map(|r| stage.add(BodyDef::new(Shape::rect(12.0, 12.0), [0.0, -6.0]).response(r)));
        stage.go(lift, [30.0, 0.0]);
        stage.is_at(walker, [14.0, -6.0]);
        stage.is_at(slider, [0.0, -6.0]);
        stage.check(stage.flags(walker) == Flags::GROUNDED, stage.flags(walker));
    });
}

#[test]
fn a_cabin_of_attached_solids_keeps_its_passenger() {
    each_stage(&[], &[], |stage| {
        let floor = stage.add(solid(40.0, 4.0, [0.0, 2.0]));
        for x in [-18.0, 18.0] {
            let wall = stage.add(solid(4.0, 40.0, [0.0, 0.0]));
            stage.world.attach(wall, floor, stage.view.way([x, -22.0])).unwrap();
        }
        let walker = stage.add(BodyDef::new(Shape::rect(12.0, 12.0), [0.0, -6.0]).response(Response::Walk));
        let cargo = stage.add(BodyDef::new(Shape::rect(12.0, 12.0), [0.0, -6.0]));
        stage.go(floor, [500.0, -300.0]);
        stage.is_at(walker, [500.0, -306.0]);
        stage.is_at(cargo, [490.0, -306.0]);
        stage.check(!stage.flags(walker).crushed() && !stage.flags(cargo).crushed(), "crushed");
    });
}

#[test]
fn a_ram_pushes_at_any_speed_and_leaves_passers_alone() {
    each_stage(FLOOR, &[], |stage| {
        for (shape, response) in
            characters().into_iter().zip([Response::Stop, Response::Slide, Response::Walk].into_iter().cycle())
        {
            let ram = stage.add(solid(2.0, 40.0, [9.0, 44.0]));
            let body = stage.add(BodyDef::new(shape.clone(), [30.0, 58.0]).response(response));
            let ghost = stage.add(BodyDef::new(shape, [30.0, 40.0]).response(Response::Pass).layer(2));
            for (by, end) in [(3.0, 30.0), (20.0, 39.0), (200.0, 239.0)] {
                stage.go(ram, [by, 0.0]);
                stage.is_at(body, [end, 58.0]);
                stage.check(stage.flags(body) == Flags::GROUNDED, stage.flags(body));
            }
            stage.is_at(ghost, [30.0, 40.0]);
            stage.world.remove_many(&[ram, body, ghost]).unwrap();
        }
    });
}

#[test]
fn a_ram_pushes_a_body_up_a_slope() {
    each_stage(&["", "", "...../##", "..../###", "########"], &[], |stage| {
        let ram = stage.add(solid(2.0, 200.0, [20.0, 0.0]));
        let body = stage.add(BodyDef::new(Shape::rect(12.0, 12.0), [30.0, 58.0]));
        (0..20).for_each(|_| _ = stage.go(ram, [3.0, 0.0]));
        stage.is_at(body, [87.0, 29.0]);
        stage.check(!stage.flags(body).crushed(), "crushed");
    });
}

#[test]
fn a_crushed_body_stays_out_of_the_level_until_it_is_let_go() {
    each_floor(Settings::default(), |stage| {
        for shape in characters() {
            let body = stage.add(BodyDef::new(shape.clone(), [160.0, 57.99]).response(Response::Walk));
            let press = stage.add(solid(100.0, 20.0, [160.0, 30.0]));
            for (by, crushed) in
                [(4.0, false), (10.0, true), (0.0, true), (3.0, true), (-30.0, false), (500.0, true), (0.0, false)]
            {
                let events = stage.go(press, [0.0, by]);
                stage.is_at(body, [160.0, 58.0]);
                stage.check(stage.flags(body).crushed() == crushed, (&shape, by));
                stage.check(
                    events.entered().iter().all(|contact| contact.a != body || contact.b.body == press),
                    &events,
                );
            }
            stage.world.remove_many(&[body, press]).unwrap();
        }
    });
}

#[test]
fn two_rams_crush_what_is_between_them() {
    each_stage(&[], &[], |stage| {
        let [left, right] = [-20.0, 20.0].map(|x| stage.add(solid(10.0, 40.0, [x, 0.0])));
        let body = stage.add(BodyDef::new(Shape::circle(6.0), [-5.0, 0.0]));
        for (by, crushed) in [(9.0, false), (2.0, true)] {
            stage.ask(left, [by, 0.0]);
            stage.go(right, [-by, 0.0]);
            stage.check(stage.flags(body).crushed() == crushed, by);
        }
    });
}

#[test]
fn a_swinging_door_sweeps_a_body_before_it() {
    each_stage(&[], &[], |stage| {
        let door =
            stage.add(BodyDef::new(Shape::capsule([0.0, 0.0], [80.0, 0.0], 1.0), [0.0, 0.0]).response(Response::Solid));
        let body = stage.add(BodyDef::new(Shape::circle(4.0), [30.0, 10.0]));
        let events = stage.go(door, Move::default().turn(90.0));
        let [x, y] = stage.at(body);
        stage.check(
            (x + 5.0).abs() < 0.05 && y > 25.0 && events.entered().is_empty() && !stage.flags(body).crushed(),
            (x, y),
        );
    });
}

#[test]
fn a_platform_level_with_the_floor_is_no_seam() {
    each_stage(&["", "###...###"], &[], |stage| {
        stage.add(solid(48.0, 4.0, [72.0, 18.0]));
        for shape in characters() {
            let body = stage.add(BodyDef::new(shape, [8.0, 10.0]).group(1));
            (0..60).for_each(|_| _ = stage.go(body, [2.0, 3.0]));
            stage.is_at(body, [128.0, 10.0]);
        }
    });
}

#[test]
fn many_solids_block_as_few_do() {
    let mut world = World::default();
    let doors: Vec<_> =
        (0..100u8).map(|n| world.add(&solid(4.0, 10.0, [50.0, f32::from(n) * 10.0])).unwrap()).collect();
    let body = world.add(&BodyDef::new(Shape::circle(2.0), [0.0, 500.0])).unwrap();
    world.move_by(body, [100.0, 0.0]).unwrap();
    assert_eq!(world.step().hits()[0].b.body, doors[50]);
    world.place(doors[50], [80.0, 500.0]).unwrap();
    assert_eq!(world.try_move(body, [100.0, 0.0], &mut Vec::new()).unwrap().at.x, 76.0);
}
