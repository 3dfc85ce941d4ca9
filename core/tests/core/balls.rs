//! Balls.

use carom_core::*;

use crate::stage::*;

fn ball(at: [f32; 2], ball: Ball) -> BodyDef {
    BodyDef::new(Shape::circle(4.0), at).ball(ball)
}

fn falling() -> Settings {
    Settings::default().gravity([0.0, 600.0])
}

fn run(stage: &mut Stage, steps: u32) {
    (0..steps).for_each(|_| _ = stage.world.step());
}

#[test]
fn a_ball_that_lands_on_a_seam_bounces_once_and_straight() {
    each_floor(Settings::default(), |stage| {
        let balls = [32.0, 63.9, 96.1, 112.0]
            .map(|x| stage.add(ball([x, 35.0], Ball::default().velocity([0.0, 600.0]).bounce(1.0))));
        let hits: Vec<Hit> = (0..4).flat_map(|_| stage.world.step().hits().to_vec()).collect();
        stage.check(hits.len() == 4 && hits.iter().all(|hit| (hit.speed - 600.0).abs() < 0.1), &hits);
        for ball in balls {
            stage.near(stage.velocity(ball), [0.0, -600.0], 0.01);
            stage.near([0.0, stage.at(ball)[1]], [0.0, 45.0], 0.05);
        }
    });
}

#[test]
fn a_ball_rolls_over_seams_without_a_hop() {
    each_floor(falling(), |stage| {
        let ball = stage.add(ball([8.0, 60.0], Ball::default().velocity([300.0, 0.0]).bounce(0.8)));
        for _ in 0..60 {
            stage.world.step();
            stage.near([stage.velocity(ball)[0], stage.at(ball)[1]], [300.0, 60.0], 0.05);
        }
        stage.near(stage.at(ball), [308.0, 60.0], 0.1);
    });
}

#[test]
fn a_ball_at_rest_does_not_jitter() {
    let valley = [chain(&[[0.0, 0.0], [50.0, 61.0], [120.0, 20.0]]), slab(200.0, 64.0, 300.0, 70.0)];
    each_stage_with(falling(), &[], &valley, |stage| {
        let balls = [30.0, 250.0].map(|x| stage.add(ball([x, -20.0], Ball::default().bounce(0.7).friction(0.3))));
        run(stage, 900);
        let rest = balls.map(|ball| stage.at(ball));
        for _ in 0..60 {
            let events = stage.world.step();
            stage.check(balls.map(|ball| stage.at(ball)) == rest && events.entered().is_empty(), (rest, &events));
            balls.iter().for_each(|&ball| stage.near(stage.velocity(ball), [0.0, 0.0], 0.01));
        }
    });
}

#[test]
fn a_perfect_bounce_keeps_its_height() {
    each_stage_with(falling(), FLOOR, &[], |stage| {
        let ball = stage.add(ball([40.0, -40.0], Ball::default().bounce(1.0)));
        run(stage, 1400);
        let top = (0..70).map(|_| (stage.world.step(), stage.at(ball)[1]).1).fold(f32::MAX, f32::min);
        stage.check((top + 40.0).abs() < 0.5, top);
    });
}

#[test]
fn friction_turns_sliding_into_rolling() {
    each_stage_with(falling(), FLOOR, &[], |stage| {
        let ball = stage.add(ball([8.0, 60.0], Ball::default().velocity([150.0, 0.0]).friction(0.5)));
        run(stage, 60);
        // A solid disc keeps two thirds of its speed.
        stage.near(stage.velocity(ball), [100.0, 0.0], 0.01);
        let spin = stage.view.angle(stage.world.body(ball).unwrap().spin).to_radians();
        stage.check((spin * 4.0 - 100.0).abs() < 0.01, spin);
    });
}

#[test]
fn a_bumper_has_its_own_bounce_and_kick() {
    let bumper = StaticDef::new(Shape::circle(10.0), [50.0, 0.0]).surface(Surface::default().bounce(0.5).kick(200.0));
    each_stage(&[], &[bumper], |stage| {
        let ball = stage.add(ball([0.0, 0.0], Ball::default().mass(2.0)));
        stage.world.apply_impulse(ball, stage.view.way([1200.0, 0.0])).unwrap();
        run(stage, 6);
        stage.near(stage.velocity(ball), [-500.0, 0.0], 0.01);
    });
}

#[test]
fn a_one_way_gate_lets_a_ball_through_once() {
    each_stage_with(falling(), &[], &[chain(&[[-50.0, 0.0], [50.0, 0.0]]).role(Role::OneWay)], |stage| {
        let ball = stage.add(ball([0.0, 40.0], Ball::default().velocity([0.0, -400.0])));
        run(stage, 120);
        stage.is_at(ball, [0.0, -4.0]);
    });
}

#[test]
fn a_flipper_strikes_a_ball_that_neither_end_pose_touches() {
    each_stage(&[], &[], |stage| {
        let flipper = BodyDef::new(Shape::capsule([0.0, 0.0], [60.0, 0.0], 4.0), Pose::new([0.0, 0.0], -30.0));
        let flipper = stage.add(flipper.response(Response::Solid));
        let ball = stage.add(BodyDef::new(Shape::circle(5.0), [50.0, 0.0]).ball(Ball::default()));
        let events = stage.go(flipper, Move::default().turn(60.0));
        // A bead on a turning rod leaves this one at about (420, 4100).
        stage.near(stage.velocity(ball), [420.0, 4100.0], 400.0);
        stage.check(events.hits()[0].b.body == flipper && events.entered().is_empty(), &events);
    });
}

#[test]
fn a_plunger_hands_a_ball_its_speed() {
    each_stage(&[], &[], |stage| {
        let plunger = stage.add(BodyDef::new(Shape::rect(20.0, 2.0), [0.0, 20.0]).response(Response::Solid));
        let ball = stage.add(ball([0.0, 0.0], Ball::default().bounce(0.5)));
        stage.go(plunger, [0.0, -100.0]);
        stage.near(stage.velocity(ball), [0.0, -9000.0], 0.1);
        stage.is_at(ball, [0.0, -127.5]);
    });
}

#[test]
fn balls_that_opt_in_trade_momentum_at_any_speed() {
    each_stage(&[], &[], |stage| {
        let hard = Ball::default().bounce(1.0).hits_balls(true);
        let cue = stage.add(ball([0.0, 0.0], hard.velocity([6000.0, 0.0])));
        let [ghost, struck] = [ball([30.0, 0.0], Ball::default()), ball([58.0, 0.0], hard)].map(|def| stage.add(def));
        let events = stage.world.step();
        [(cue, 50.0), (ghost, 30.0), (struck, 108.0)].into_iter().for_each(|(ball, x)| stage.is_at(ball, [x, 0.0]));
        stage.near(stage.velocity(struck), [6000.0, 0.0], 0.01);
        stage.check(events.hits().len() == 2 && events.entered().len() == 1, &events);
    });
}

#[test]
fn locked_balls_rest_on_each_other() {
    each_stage_with(falling(), &[], &[chain(&[[-4.0, -100.0], [-4.0, 0.0], [4.0, 0.0], [4.0, -100.0]])], |stage| {
        let balls =
            [-10.0, -30.0, -50.0].map(|y| stage.add(ball([0.0, y], Ball::default().bounce(0.3).hits_balls(true))));
        run(stage, 200);
        for _ in 0..30 {
            stage.world.step();
            balls.into_iter().zip([-4.0, -12.0, -20.0]).for_each(|(ball, y)| stage.is_at(ball, [0.0, y]));
        }
    });
}
