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

#[test]
fn a_batch_of_queries_is_the_same_on_any_number_of_threads_even_when_it_fails() {
    let mut rng = Rng::with_seed(4);
    let mut world = random::world(&mut rng, Vec2::ZERO);
    let rays: Vec<[Vec2; 2]> = (0..4000).map(|_| [(); 2].map(|()| random::vector(&mut rng, 0.0, SIDE))).collect();
    let mut points: Vec<Vec2> = rays.iter().map(|ray| ray[0]).collect();
    let (mut hits, mut found, mut nearest) = Default::default();
    let mut answers = |threads: usize, points: &[Vec2]| {
        world.set_threads(threads);
        let query = world.query(QueryFilter::default()).unwrap();
        query.rays(&rays, Want::All, &mut hits).unwrap();
        let outcomes = [query.points(points, Want::All, &mut found), query.closest_points(points, 9.0, &mut nearest)];
        (Batch::clone(&hits), Batch::clone(&found), Batch::clone(&nearest), outcomes)
    };
    let alone = answers(1, &points);
    assert!(alone.0.items().len() > 4000 && alone.1.items().len() > 400 && alone.2.ends().len() == 4000);
    assert!(answers(3, &points) == alone && answers(0, &points) == alone);

    (points[2500].x, points[3999].y) = (2e6, 3e6);
    let alone = answers(1, &points);
    assert!(alone.3.iter().all(Result::is_err) && alone.1.ends().is_empty());
    assert!(answers(3, &points) == alone);
}
