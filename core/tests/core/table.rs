//! A ball on a closed pinball table, for as long as it takes.

use carom_core::*;
use fastrand::Rng;

use crate::random::between;

pub const RADIUS: f32 = 300.0;
const MAX_SPEED: f32 = 6000.0;

/// A round table of 240 thin wall pieces, with 80 posts and slings, and two flippers that can pinch a ball on the wall.
pub fn table(rng: &mut Rng) -> (World, [Handle; 2]) {
    let polar = |radius: f32, degrees: f32| Pose::new([0.0, 0.0], degrees).apply(Vec2::new(radius, 0.0));
    let mut level = LevelBuilder::new();
    for piece in 0..240u8 {
        let (from, to) = (f32::from(piece) * 1.5, f32::from(piece + 1) * 1.5);
        let corners = [polar(RADIUS, from), polar(RADIUS, to), polar(RADIUS + 0.5, to), polar(RADIUS + 0.5, from)];
        level.add_static(StaticDef::new(Shape::polygon(&corners).unwrap(), [0.0, 0.0])).unwrap();
    }
    for post in 0..80u8 {
        let shape =
            Shape::polygon(&[[0.0, 0.0], [between(rng, 5.0, 25.0), 0.0], [3.0, between(rng, 2.0, 12.0)]]).unwrap();
        let pose = Pose::new(polar(between(rng, 40.0, 295.0), f32::from(post) * 3.0 + 150.0), between(rng, 0.0, 360.0));
        level
            .add_static(StaticDef::new(shape, pose).surface(Surface::default().kick(f32::from(post % 4) * 300.0)))
            .unwrap();
    }
    let mut world = World::new(level.build(), Settings::default().gravity([0.0, 1500.0])).unwrap();
    let flippers = [-1.0, 1.0].map(|side| {
        let def = BodyDef::new(Shape::capsule([0.0, 0.0], [-side * 70.0, 0.0], 5.0), [side * 75.0, 270.0]);
        world.add(&def.response(Response::Solid)).unwrap()
    });
    (world, flippers)
}

pub fn add_balls(world: &mut World) -> [Handle; 3] {
    let def = Ball::default().bounce(0.8).friction(0.2).hits_balls(true);
    [-20.0, 0.0, 20.0].map(|x| world.add(&BodyDef::new(Shape::circle(6.0), [x, 0.0]).ball(def)).unwrap())
}

pub fn flip(world: &mut World, flippers: [Handle; 2], step: u32) {
    for (flipper, side) in flippers.into_iter().zip([-1.0, 1.0]) {
        let is_raised = (step / 17 + u32::from(side > 0.0)).is_multiple_of(3);
        let goal = if is_raised { 35.0 * side } else { -25.0 * side };
        let turn = (goal - world.pose(flipper).unwrap().angle).clamp(-30.0, 30.0);
        world.move_by(flipper, Move::default().turn(turn)).unwrap();
    }
}

/// Set `CAROM_TABLE_STEPS` for a longer run.
#[test]
fn no_ball_escapes() {
    let steps: u32 = std::env::var("CAROM_TABLE_STEPS").map_or(10_000, |steps| steps.parse().unwrap());
    let mut rng = Rng::with_seed(1);
    let (mut world, flippers) = table(&mut rng);
    let balls = add_balls(&mut world);
    let (mut flips, mut fastest) = (0, 0f32);
    for step in 0..steps {
        flip(&mut world, flippers, step);
        for ball in balls {
            let state = world.body(ball).unwrap();
            let launch = Pose::new([0.0, 0.0], between(&mut rng, 0.0, 360.0)).apply(Vec2::new(MAX_SPEED, 0.0));
            let velocity = if rng.u32(..400) == 0 { launch } else { state.velocity };
            world.set_velocity(ball, velocity * (MAX_SPEED / velocity.length()).min(1.0), state.spin).unwrap();
            fastest = fastest.max(velocity.length());
        }
        let events = world.step();
        flips += events.hits().iter().filter(|hit| flippers.contains(&hit.b.body) && hit.speed > 500.0).count();
        let in_a_static =
            events.entered().iter().find(|contact| balls.contains(&contact.a) && contact.b.as_static().is_some());
        assert_eq!(in_a_static, None, "step {step}");
        assert!(balls.iter().all(|&ball| world.pose(ball).unwrap().at.length() < RADIUS - 5.9), "step {step}");
    }
    assert!(flips > steps as usize / 200 && fastest >= MAX_SPEED, "{flips} flips, {fastest} at the fastest");
}
