//! Balls.

use carom_core::*;

use crate::random;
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

/// Twice the kinetic energy, with spin, and the potential energy under a `gravity` that points down.
fn energy(world: &World, gravity: f32) -> f64 {
    let of_ball = |handle| {
        let def = world.definition(handle).unwrap();
        let Shape::Circle { radius } = def.shape else { unreachable!() };
        let (speed, rim) = (def.ball.velocity.length(), def.ball.spin.to_radians() * radius);
        f64::from(def.ball.mass) * f64::from(speed * speed + 0.5 * rim * rim - 2.0 * gravity * def.pose.at.y)
    };
    world.handles().map(of_ball).sum()
}

#[test]
fn balls_gain_no_energy_however_their_contacts_coincide() {
    let mut hits = 0;
    for (seed, mut rng) in random::seeds(120) {
        let mut level = LevelBuilder::new();
        let funnel = [20.0, 60.0, 100.0][rng.usize(..3)];
        level
            .add_static(chain(&[[-200.0, -200.0], [-200.0, 200.0], [200.0, 200.0], [200.0, -200.0], [-200.0, -200.0]]))
            .unwrap();
        level.add_static(chain(&[[-funnel, 100.0], [0.0, 190.0], [funnel, 100.0]])).unwrap();
        let mut world = World::new(level.build(), Settings::default()).unwrap();
        let (count, bounce) = (rng.u8(1..if seed % 8 < 4 { 6 } else { 9 }), [0.5, 0.8, 1.0][rng.usize(..3)]);
        let mut add = |at: [f32; 2], velocity: [f32; 2]| {
            let mass = if seed % 3 == 0 { [0.25, 1.0, 8.0][rng.usize(..3)] } else { 1.0 };
            let def = Ball::default().velocity(velocity).bounce(bounce).mass(mass).hits_balls(true);
            let def = def.friction([0.0, 0.3][usize::from(seed % 5 == 0)]);
            world.add(&BodyDef::new(Shape::circle(8.0), at).ball(def)).unwrap();
        };
        let places = (0..count).map(f32::from);
        match seed % 4 {
            0 => places.for_each(|place| add([-180.0 + 16.0 * place, 0.0], [-300.0, 0.0])),
            1 => places.for_each(|place| add([0.0, 80.0 - 16.0 * place], [0.0, 600.0])),
            2 => places.for_each(|place| {
                (0..count).for_each(|row| add([72.0 + 16.0 * place, -170.0 + 16.0 * f32::from(row)], [300.0, -300.0]))
            }),
            _ => {
                add([-100.0, 0.0], [900.0, 0.0]);
                for (row, place) in
                    (0..count).flat_map(|row| (0..=row).map(move |place| (f32::from(row), f32::from(place))))
                {
                    add([row * 13.856407, 16.0 * place - 8.0 * row], [0.0, 0.0]);
                }
            }
        }
        for step in 0..40 {
            let before = energy(&world, 0.0);
            hits += world.step().hits().len();
            let after = energy(&world, 0.0);
            assert!(after <= before * 1.0001 + 1e-3, "seed {seed}, step {step}: from {before} to {after}");
        }
    }
    assert!(hits > 2000);
}

#[test]
fn balls_that_fall_into_a_funnel_never_have_more_energy_than_at_first() {
    for (seed, mut rng) in random::seeds(60) {
        let (mut level, width) = (LevelBuilder::new(), random::number(&mut rng, 60.0, 400.0));
        level.add_static(chain(&[[-width, -400.0], [0.0, 0.0], [width, -400.0]])).unwrap();
        let mut world = World::new(level.build(), falling()).unwrap();
        let def = Ball::default().bounce([0.0, 0.9, 1.0][seed as usize % 3]).hits_balls(true);
        for place in 0..[1u8, 2, 5, 30][seed as usize % 4] {
            world.add(&ball([0.0, -60.0 - 8.0 * f32::from(place)], def)).unwrap();
        }
        let start = energy(&world, 600.0);
        for step in 0..120 {
            world.step();
            assert!(
                energy(&world, 600.0) <= start * 1.01,
                "seed {seed}, step {step}: {} of {start}",
                energy(&world, 600.0)
            );
        }
    }
}

#[test]
fn a_horde_that_presses_on_one_point_keeps_its_balls_apart_and_out_of_the_walls() {
    let mut level = LevelBuilder::new();
    level.add_static(slab(0.0, -300.0, 0.5, 300.0)).unwrap();
    let mut world = World::new(level.build(), Settings::default()).unwrap();
    let place = |index: u8| [-10.0 - 9.0 * f32::from(index % 14), 9.0 * f32::from(index / 14) - 60.0];
    let balls: Vec<_> =
        (0..200).map(|index| world.add(&ball(place(index), Ball::default().hits_balls(true))).unwrap()).collect();
    for _ in 0..120 {
        for &ball in &balls {
            let toward = Vec2::new(20.0, 0.0) - world.pose(ball).unwrap().at;
            world.set_velocity(ball, toward * (60.0 / toward.length()), 0.0).unwrap();
        }
        world.step();
    }
    let places: Vec<_> = balls.iter().map(|&ball| world.pose(ball).unwrap().at).collect();
    for (index, &at) in places.iter().enumerate() {
        assert!(at.x <= -3.999 && places[..index].iter().all(|&other| (at - other).length() > 6.0), "{at:?}");
    }
}
