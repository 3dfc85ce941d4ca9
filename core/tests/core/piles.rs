//! Bodies that cannot meet each other cost nothing and change no result, however many share a spot.

use std::collections::BTreeSet;

use carom_core::*;
use fastrand::Rng;

use crate::random;

/// Over a million pairs, which is many times what the broad phase may list under a low contact limit.
const POOL: usize = 1600;

/// A body of a pool whose members cannot meet, nor meet a body whose layer is 1, 2 or 3 and whose mask is 1, 2 or 3.
fn parked(rng: &mut Rng, sort: u64, at: Vec2) -> BodyDef {
    let def = BodyDef::new(random::convex(rng, 24.0), at);
    match sort % 6 {
        0 => def.layer(0).mask(0),
        1 => def.layer(rng.u32(..)).mask(0),
        2 => def.layer(0).response(if rng.bool() { Response::Solid } else { Response::Walk }),
        3 => def.layer(rng.u32(1..256) << 8).mask(rng.u32(1..256) << 16),
        4 => def.layer(rng.u32(1..256) << 8).mask(rng.u32(1..256) << 8).group(9),
        _ if rng.bool() => def.layer(16).mask(16).group(9),
        _ => def.layer(32).mask(64).group(rng.u32(..)),
    }
}

#[test]
fn a_pool_on_one_spot_changes_no_result_and_adds_no_pairs() {
    for (seed, mut rng) in random::seeds(6) {
        let [mut alone, mut pooled] =
            [(); 2].map(|()| World::new(Level::default(), Settings::default().max_contacts(2000)).unwrap());
        let defs: Vec<_> = (0..60).map(|_| random::body(&mut rng, Vec2::ZERO).mask(rng.u32(1..4))).collect();
        let bodies = alone.add_many(&defs).unwrap();
        pooled.add_many(&defs).unwrap();
        let spot = random::vector(&mut rng, 64.0, 192.0);
        let pool = pooled.add_many(&(0..POOL).map(|_| parked(&mut rng, seed, spot)).collect::<Vec<_>>()).unwrap();
        let mut hits = 0;
        for step in 0..24 {
            for world in [&mut alone, &mut pooled] {
                let mut rng = Rng::with_seed(seed << 8 | step);
                bodies.iter().for_each(|&body| _ = random::command(world, &mut rng, body, Vec2::ZERO));
            }
            // It rests, is put back where it is, and is moved as a whole.
            if step >= 8 {
                let at = spot + Vec2::new(step.saturating_sub(16) as f32, 0.0);
                pooled.place_many(&pool, &[at; POOL]).unwrap();
            }
            let (ours, theirs) = (pooled.step(), alone.step());
            let results = |events: &Events| {
                let contacts = [events.entered(), events.stayed(), events.exited()].map(<[_]>::to_vec);
                (contacts, events.hits().to_vec(), events.moved().to_vec(), events.saturated())
            };
            assert!(results(&ours) == results(&theirs), "seed {seed}, step {step}");
            let pairs = ours.profile().count(Phase::Pairs) as usize;
            assert!(pairs < 10 * POOL, "seed {seed}, step {step}: {pairs} pairs");
            hits += ours.hits().len();
        }
        assert!(hits > 0);
    }
}

/// Whether two squares of side 8 overlap and may meet.
fn in_contact(a: &BodyDef, b: &BodyDef) -> bool {
    let gap = a.pose.at - b.pose.at;
    let filters_meet = a.layer & b.mask != 0 && b.layer & a.mask != 0 && (a.group == 0 || a.group != b.group);
    filters_meet && gap.x.abs() < 8.0 && gap.y.abs() < 8.0
}

#[test]
fn bodies_that_come_and_go_from_piles_meet_just_what_they_should() {
    for (seed, mut rng) in random::seeds(6) {
        let def = |rng: &mut Rng| {
            let at = if rng.u8(..8) > 0 { [rng.i8(0..2) * 20, 0] } else { [rng.i8(-12..32), rng.i8(-12..12)] };
            let def = BodyDef::new(Shape::rect(8.0, 8.0), at.map(f32::from));
            match rng.u8(..40) {
                0 => def.layer(rng.u32(..16)).mask(rng.u32(..16)).group(rng.u32(..3)),
                1..20 => def.layer(2).mask(1),
                _ => def.layer(4).mask(rng.u32(..4) << 2).group(1),
            }
        };
        let (mut world, mut open) = (World::default(), BTreeSet::new());
        let mut bodies: Vec<_> = (0..240).map(|_| def(&mut rng)).map(|def| (world.add(&def).unwrap(), def)).collect();
        for step in 0..60 {
            for _ in 0..[3, 0, 1, 150][step / 5 % 4] {
                let (new, (body, old)) = (def(&mut rng), &mut bodies[rng.usize(..240)]);
                match rng.u8(..4) {
                    0 => *body = world.remove(*body).and_then(|()| world.add(&new)).unwrap(),
                    1 => world.set_filter(*body, new.layer, new.mask).unwrap(),
                    2 => world.set_group(*body, new.group).unwrap(),
                    _ => world.place(*body, new.pose.at).unwrap(),
                }
                *old = world.definition(*body).unwrap();
            }
            let events = world.step();
            assert!(events.entered().iter().all(|contact| open.insert((contact.a, contact.b.body))));
            assert!(events.exited().iter().all(|contact| open.remove(&(contact.a, contact.b.body))));
            let pairs = bodies.iter().flat_map(|a| bodies.iter().map(move |b| (a, b)));
            let truth =
                pairs.filter(|(a, b)| a.0.slot() < b.0.slot() && in_contact(&a.1, &b.1)).map(|(a, b)| (a.0, b.0));
            assert!(open == truth.collect(), "seed {seed}, step {step}");
        }
    }
}

#[test]
fn a_family_on_one_spot_saturates_nothing() {
    let mut world = World::new(Level::default(), Settings::default().max_contacts(2000)).unwrap();
    let bodies = world.add_many(&vec![BodyDef::new(Shape::circle(4.0), [0.0, 0.0]); POOL]).unwrap();
    bodies[2..].iter().for_each(|&child| world.attach(child, bodies[1], [0.0, 0.0]).unwrap());
    let events = world.step();
    assert_eq!((events.entered().len(), events.saturated()), (POOL - 1, false));
    world.detach(bodies[2]).unwrap();
    assert_eq!(world.step().entered().len(), 2000 - (POOL - 1));
}

#[test]
fn a_pool_does_not_decide_which_enters_wait() {
    let [alone, pooled] = [0, POOL].map(|count| {
        let mut rng = Rng::with_seed(1);
        let mut world = World::new(Level::default(), Settings::default().max_contacts(500)).unwrap();
        for _ in 0..500 {
            world.add(&BodyDef::new(Shape::circle(8.0), random::vector(&mut rng, 0.0, 16.0))).unwrap();
        }
        (0..count).for_each(|_| _ = world.add(&parked(&mut rng, 0, Vec2::new(-9.0, -9.0))).unwrap());
        let events = world.step();
        assert!(events.saturated() && events.entered().len() == 500);
        events.entered().to_vec()
    });
    assert!(alone == pooled);
}
