//! Swarms large enough for every mode of the broad phase, on every SIMD level.

use std::collections::BTreeSet;

use carom_core::*;
use fastrand::Rng;

use crate::random::{self, between};

const COUNT: usize = 300;

/// Where a body starts, in layouts that have each broken some broad phase.
fn start(rng: &mut Rng, layout: u64) -> Vec2 {
    let spread = random::vector(rng, 0.0, 600.0);
    match layout % 5 {
        0 => Vec2::new(spread.x * 8.0, 0.0),
        1 => Vec2::new(0.0, spread.y * 8.0),
        2 => spread * 0.5 + Vec2::new(1e6, 1e6) * if rng.bool() { 1.0 } else { -1.0 },
        _ => spread,
    }
}

/// Each step's enters and exits, checked against brute force.
fn run(seed: u64, simd: SimdLevel) -> Vec<(Vec<Contact>, Vec<Contact>)> {
    let (mut rng, mut world) = (Rng::with_seed(seed), World::default());
    world.set_simd(simd);
    world.set_report(Report::MINIMAL);
    // Everything is in quarters, which stay exact far out, so plain arithmetic gives the truth.
    let quarters = |v: Vec2| Vec2::new((v.x * 4.0).round() / 4.0, (v.y * 4.0).round() / 4.0);
    let spawn = |world: &mut World, rng: &mut Rng| {
        let half = quarters(random::vector(rng, 4.0, 16.0) * if rng.u8(..50) == 0 { 20.0 } else { 1.0 });
        let at = quarters(start(rng, seed));
        (
            world.add(&BodyDef::new(Shape::Box { size: half * 2.0 }, at)).unwrap(),
            half,
            at,
            random::vector(rng, -1.0, 1.0),
        )
    };
    let mut bodies: Vec<_> = (0..COUNT).map(|_| spawn(&mut world, &mut rng)).collect();
    let mut open = BTreeSet::new();
    let step = |step: usize| {
        let (moving, speed) =
            [(COUNT, 1.0), (COUNT / 10, 2.0), (0, 0.0), (COUNT, 20.0), (3, 300.0), (COUNT, 0.5)][step / 20 % 6];
        for (_, _, at, velocity) in &mut bodies[..moving] {
            *velocity = if rng.u8(..40) == 0 { *velocity * between(&mut rng, -1.5, 0.0) } else { *velocity };
            *at += quarters(*velocity * speed);
        }
        if step.is_multiple_of(7) {
            let index = rng.usize(..COUNT);
            world.remove(bodies[index].0).unwrap();
            bodies[index] = spawn(&mut world, &mut rng);
        }
        let (handles, positions): (Vec<_>, Vec<_>) = bodies[..moving].iter().map(|body| (body.0, body.2)).unzip();
        world.place_many(&handles, &positions).unwrap();
        let events = world.step();
        assert!(events.entered().iter().all(|contact| open.insert((contact.a, contact.b.body))));
        assert!(events.exited().iter().all(|contact| open.remove(&(contact.a, contact.b.body))));
        if simd.name() == "scalar" {
            let overlap = |a: &(Handle, Vec2, Vec2, Vec2), b: &(Handle, Vec2, Vec2, Vec2)| {
                a.0 < b.0 && (a.2.x - b.2.x).abs() < a.1.x + b.1.x && (a.2.y - b.2.y).abs() < a.1.y + b.1.y
            };
            let truth = bodies.iter().flat_map(|a| bodies.iter().filter(move |b| overlap(a, b)).map(|b| (a.0, b.0)));
            assert!(open == truth.collect(), "seed {seed}, step {step}");
        }
        (events.entered().to_vec(), events.exited().to_vec())
    };
    (0..130).map(step).collect()
}

#[test]
fn every_simd_level_finds_what_scalar_and_brute_force_do() {
    let levels: Vec<SimdLevel> = SimdLevel::available().collect();
    assert!(levels[0].name() == "scalar" && levels.len() > 1);
    for (seed, _) in random::seeds(5) {
        let scalar = run(seed, levels[0]);
        assert!(scalar.iter().map(|(_, exited)| exited.len()).sum::<usize>() > 200);
        for level in &levels[1..] {
            assert!(run(seed, *level) == scalar, "seed {seed} on {}", level.name());
        }
    }
}
