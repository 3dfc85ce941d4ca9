//! Enters, stays and exits.

use std::collections::BTreeSet;

use carom_core::*;

use crate::random;
use crate::stage::*;

pub type Key = (Handle, TargetKind, u32, Handle);

fn key(a: Handle, b: &Target) -> Key {
    (a, b.kind, b.index, b.body)
}

/// Follows one step's events, and fails on any that breaks the pairing.
pub fn follow(open: &mut BTreeSet<Key>, events: &Events) {
    let before = open.clone();
    assert!(events.entered().iter().all(|contact| open.insert(key(contact.a, &contact.b))), "entered twice");
    assert!(events.exited().iter().all(|contact| open.remove(&key(contact.a, &contact.b))), "exited with no enter");
    let stayed: Vec<Key> = events.stayed().iter().map(|contact| key(contact.a, &contact.b)).collect();
    assert!(
        stayed.len() == before.intersection(open).count()
            && stayed.iter().all(|key| before.contains(key) && open.contains(key))
    );
}

/// Every contact and its depth, from testing each body against everything.
fn brute_force(world: &World) -> Vec<(Key, f32)> {
    let bodies: Vec<_> = world.handles().map(|body| (body, world.definition(body).unwrap())).collect();
    let root = |body| {
        std::iter::successors(Some(body), |&body| world.attachment(body).unwrap().map(|(parent, _)| parent)).last()
    };
    let (grid, mut found) = (world.level().tiles().unwrap(), Vec::new());
    for (rank, (a, def)) in bodies.iter().enumerate() {
        let mut test = |b: Target, shape: &Shape, pose: Pose| {
            found.extend(
                pair::manifold(&def.shape, def.pose, shape, pose)
                    .unwrap()
                    .map(|manifold| (key(*a, &b), manifold.depth)),
            );
        };
        for (b, other) in &bodies[rank + 1..] {
            let grouped = def.group != 0 && def.group == other.group;
            if def.mask & other.layer != 0 && other.mask & def.layer != 0 && !grouped && root(*a) != root(*b) {
                test(Target::of_body(*b, 0), &other.shape, other.pose);
            }
        }
        let meets = |layer: u32| def.layer != 0 && def.mask & layer != 0;
        for (id, fixed) in (0..).map(StaticId).zip(world.level().statics()) {
            if meets(fixed.layer) && world.static_is_on(id).unwrap() {
                test(Target::of_static(id, 0), &fixed.shape, fixed.pose);
            }
        }
        let [column, row] = grid.cell_at(def.pose.at);
        for cell in (-3..=3)
            .flat_map(|x| (-3..=3).map(move |y| [column + x, row + y]))
            .filter(|&cell| world.tile(cell) != 0 && meets(1))
        {
            let square = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]].map(Vec2::from);
            let outline =
                grid.kinds()[usize::from(world.tile(cell))].outline.as_ref().map_or(&square[..], Polygon::points);
            let shape = Shape::polygon(&outline.iter().map(|&p| p * 16.0).collect::<Vec<_>>()).unwrap();
            test(
                Target::of_tile(world.tile(cell), cell),
                &shape,
                (grid.origin() + Vec2::new(cell[0] as f32, cell[1] as f32) * 16.0).into(),
            );
        }
    }
    found
}

#[test]
fn events_balance_and_match_brute_force_under_any_commands() {
    let mut contacts = 0;
    for (seed, mut rng) in random::seeds(24) {
        let origin = random::origin(seed);
        let (mut world, mut open) = (random::world(&mut rng, origin), BTreeSet::new());
        for step in 0..40 {
            random::commands(&mut world, &mut rng, origin);
            let events = world.step();
            follow(&mut open, &events);
            let truth = brute_force(&world);
            let missed =
                truth.iter().find(|(key, depth)| *depth > 2.0 * random::float_step(origin) && !open.contains(key));
            assert_eq!(missed, None, "seed {seed}, step {step}");
            for contact in events
                .entered()
                .iter()
                .chain(events.stayed())
                .filter(|contact| open.contains(&key(contact.a, &contact.b)))
            {
                // A point on the top or left side of a cell is in it: with no depth, or with that of the joined tiles.
                let BodyDef { shape, pose: Pose { at, .. }, .. } = world.definition(contact.a).unwrap();
                let is_on_a_line = [at.x - origin.x, at.y - origin.y].iter().any(|along| along % 16.0 == 0.0);
                let on_a_side = contact.depth < 2.0 * random::float_step(origin) + 2e-4
                    || (shape == Shape::Point && is_on_a_line && contact.b.as_tile().is_some());
                let agrees = |(other, depth): &(Key, f32)| {
                    // The way out of joined tiles is no shorter than that out of one of them.
                    let is_joined = contact.b.as_tile().is_some() && contact.depth > *depth;
                    *other == key(contact.a, &contact.b) && (is_joined || (depth - contact.depth).abs() < 1e-3)
                };
                assert!(on_a_side || truth.iter().any(agrees), "seed {seed}, step {step}: {contact:?}");
            }
            contacts += open.len();
        }
        world.remove_many(&world.handles().collect::<Vec<_>>()).unwrap();
        follow(&mut open, &world.step());
        assert!(open.is_empty(), "seed {seed}");
    }
    assert!(contacts > 10_000);
}

#[test]
fn what_is_reported_changes_nothing_else() {
    for (seed, rng) in random::seeds(8) {
        let [all, least] = [Report::ALL, Report::MINIMAL].map(|report| {
            let (mut rng, origin) = (rng.clone(), random::origin(seed));
            let mut world = random::world(&mut rng, origin);
            world.set_report(report);
            let step = |_| {
                random::commands(&mut world, &mut rng, origin);
                let events = world.step();
                let extras = events.stayed().len() + events.moved().len() + events.hits().len();
                assert!(report == Report::ALL || extras == 0);
                let pairs = |contacts: &[Contact]| {
                    contacts.iter().map(|contact| (contact.a, contact.b, contact.t)).collect::<Vec<_>>()
                };
                (pairs(events.entered()), pairs(events.exited()), world.hash())
            };
            (0..40).map(step).collect::<Vec<_>>()
        });
        assert!(all == least, "seed {seed}");
    }
}

#[test]
fn a_trigger_crossed_in_one_step_is_entered_and_exited() {
    let triggers =
        [slab(49.0, -50.0, 51.0, 50.0), chain(&[[80.0, -50.0], [80.0, 50.0]]), slab(130.0, -50.0, 131.0, 50.0)];
    let mut statics = triggers.map(|def| def.role(Role::Trigger)).to_vec();
    statics.push(slab(120.0, -50.0, 120.5, 50.0));
    each_stage(&[".^", ".^"], &statics, |stage| {
        for (shape, half) in characters().map(|shape| (shape, 6.0)).into_iter().chain([(Shape::Point, 0.0)]) {
            let body = stage.add(BodyDef::new(shape, [0.0, 16.0]).response(Response::Stop).group(1));
            let events = stage.go(body, [200.0, 0.0]);
            let reached: Vec<f32> = events.entered().iter().map(|contact| (contact.t * 200.0 + half).round()).collect();
            stage.check(reached == [16.0, 49.0, 80.0] && events.exited().len() == 3, &events);
        }
    });
}

#[test]
fn bodies_meet_only_if_they_are_there_at_the_same_time() {
    each_stage(&[], &[], |stage| {
        for (start, meet) in [(-50.0, true), (-20.0, false)] {
            let [a, b] = [[-50.0, 0.0], [0.0, start]].map(|at| stage.add(BodyDef::new(Shape::circle(2.0), at)));
            stage.ask(a, [100.0, 0.0]);
            let events = stage.go(b, [0.0, 100.0]);
            stage.check(
                events.entered().len() == usize::from(meet) && events.exited().len() == usize::from(meet),
                &events,
            );
            stage.world.remove_many(&[a, b]).unwrap();
        }
    });
}

#[test]
fn leaving_and_coming_back_is_a_stay() {
    each_stage(&["^"], &[], |stage| {
        let [body, _] = [[8.0, 8.0], [10.0, 8.0]].map(|at| stage.add(BodyDef::new(Shape::circle(2.0), at)));
        stage.world.step();
        stage.ask(body, [100.0, 0.0]);
        let events = stage.go(body, [-100.0, 0.0]);
        stage.check(events.entered().is_empty() && events.exited().is_empty() && events.stayed().len() == 3, &events);
    });
}

#[test]
fn a_swung_hit_box_meets_what_it_passes_and_not_its_owner() {
    each_stage(&[], &[], |stage| {
        let hero = stage.add(BodyDef::new(Shape::circle(6.0), [0.0, 0.0]));
        let sword = stage.add(BodyDef::new(Shape::rect(40.0, 2.0), [0.0, 0.0]));
        stage.world.attach(sword, hero, stage.view.way([22.0, 0.0])).unwrap();
        let [victim, _] = [[20.0, 30.0], [20.0, -30.0]].map(|at| stage.add(BodyDef::new(Shape::circle(1.0), at)));
        let events = stage.go(hero, Move::default().turn(180.0));
        stage.is_at(sword, [-22.0, 0.0]);
        stage.check(
            events.entered().len() == 1 && (events.entered()[0].a, events.entered()[0].b.body) == (sword, victim),
            &events,
        );
    });
}

#[test]
fn past_the_contact_limit_enters_wait_and_no_exit_is_lost() {
    // The larger crowd has more pairs than the broad phase will list.
    for crowd in [30, 600] {
        let mut world = World::new(Level::default(), Settings::default().max_contacts(100)).unwrap();
        let bodies = world.add_many(&vec![BodyDef::new(Shape::circle(1.0), [0.0, 0.0]); crowd]).unwrap();
        let mut open = BTreeSet::new();
        for _ in 0..3 {
            let events = world.step();
            follow(&mut open, &events);
            assert!(events.saturated() && open.len() == 100);
        }
        world.remove_many(&bodies[..crowd - 5]).unwrap();
        (0..2).for_each(|_| follow(&mut open, &world.step()));
        assert!(!world.step().saturated() && open.len() == 10);
    }
}
