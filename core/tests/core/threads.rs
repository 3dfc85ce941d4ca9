//! Threads change no result.

use carom_core::*;
use fastrand::Rng;

use crate::random::{self, SIDE};

/// Enough for every job of a step to be shared among three threads.
const COUNT: usize = 13_000;
const SPREAD: f32 = 2500.0;

/// A random level in a crowd of every sort of body, most of which are well outside it.
fn crowd(rng: &mut Rng, settings: Settings) -> World {
    let mut world = World::new(random::level(rng, Vec2::ZERO).build(), settings).unwrap();
    for index in 0..COUNT {
        let origin =
            if index % 100 == 0 { Vec2::ZERO } else { random::vector(rng, -SPREAD / 2.0, SPREAD / 2.0 - SIDE) };
        let def = random::body(rng, origin);
        // Balls and solids are slow to move, so there are only a few.
        let is_rare = matches!(def.response, Response::Ball | Response::Solid);
        world.add(&if is_rare && index % 20 != 0 { def.response(Response::Slide) } else { def }).unwrap();
    }
    world
}

/// Everything that some steps report, and whether each was saturated.
fn play(threads: usize, settings: Settings) -> Vec<(impl PartialEq, bool)> {
    let mut rng = Rng::with_seed(3);
    let mut world = crowd(&mut rng, settings);
    world.set_threads(threads);
    let bodies: Vec<Handle> = world.handles().collect();
    let step = |step: usize| {
        for &body in &bodies {
            // Solids move in every other step, and some bodies move twice.
            let rests = step.is_multiple_of(2) && world.definition(body).unwrap().response == Response::Solid;
            for _ in 0..if rests { 0 } else { 1 + rng.u8(..8) / 7 } {
                world.move_by(body, random::vector(&mut rng, -1.0, 1.0)).unwrap();
            }
        }
        let events = world.step();
        let contacts = [events.entered(), events.stayed(), events.exited()].map(<[_]>::to_vec);
        assert!(!events.hits().is_empty() && events.moved().len() > COUNT / 2);
        ((contacts, events.hits().to_vec(), events.moved().to_vec(), world.hash()), events.saturated())
    };
    (0..4).map(step).collect()
}

#[test]
fn a_step_is_the_same_on_any_number_of_threads_even_at_the_contact_limit() {
    for (settings, saturates) in [(Settings::default(), false), (Settings::default().max_contacts(900), true)] {
        let alone = play(1, settings);
        assert!(alone.iter().all(|(_, saturated)| *saturated == saturates));
        assert!([2, 3].into_iter().all(|threads| play(threads, settings) == alone), "saturates: {saturates}");
    }
}
