//! What a client's mirror holds, whatever happens between ticks.

use carom_room::Join;
use carom_room::carom_core::{Aabb, BodyDef, Handle, Level, Move, Shape, Vec2};
use carom_room::wire::{Command, Events, Place, Reply, Request, Watch};

use crate::support::{Bed, Who, small_box};

const RANGE: f32 = 300.0;

fn add(bed: &mut Bed, backend: Who, places: impl Iterator<Item = Vec2>) -> Vec<Handle> {
    let defs = Vec::from_iter(places.map(|at| BodyDef::new(Shape::circle(2.0), at)));
    let Ok(Reply::Added(added)) = bed.command(backend, Command::add(&defs)) else { panic!() };
    added.into_iter().map(Into::into).collect()
}

/// Has the room send news to a newcomer, and to nobody else.
fn look_in(bed: &mut Bed) {
    let visitor = bed.try_join(Join::backend("main").watch(None)).unwrap();
    bed.ask(visitor, Request::Watch(Watch { area: None, bodies: true, events: Events::None, hits: false })).unwrap();
    bed.leave(visitor);
}

#[track_caller]
fn assert_mirrors(bed: &mut Bed, player: Who, hero: Handle) {
    let (at, reach, mut in_sight) = (bed.position(hero), Vec2::new(RANGE, RANGE), Vec::new());
    let world = bed.room.world();
    world.bodies_in(Aabb::new(at - reach, at + reach), &mut in_sight);
    let truth = in_sight.iter().map(|&body| (body, bed.position(body), world.data(body).unwrap().to_vec()));
    let truth = Vec::from_iter(truth);
    let mirror = bed.client(player).link.mirror().unwrap();
    let held = mirror.bodies().map(|body| (body.handle(), body.confirmed().at, body.data().to_vec()));
    assert_eq!(Vec::from_iter(held), truth);
}

#[test]
fn a_mirror_ends_with_the_bodies_in_sight_as_they_are() {
    for (seed, count) in [(1, 20), (2, 200), (3, 700)] {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut places = fastrand::Rng::with_seed(!seed);
        let mut anywhere = || Vec2::new(places.f32() * 900.0 - 450.0, places.f32() * 900.0 - 450.0);
        let mut bed = Bed::open(Level::default(), |setup| setup.settings.players.range = RANGE).unwrap();
        let (player, backend) = (bed.player("ada"), bed.backend());
        let hero = bed.spawn(player, &small_box(), Place::At([0.0; 2])).unwrap();
        let mut bodies = add(&mut bed, backend, (0..count).map(|_| anywhere()));
        for turn in 0..400u32 {
            let pick = random.usize(..bodies.len());
            let body = bodies[pick].into();
            let command = match random.u8(..8) {
                0 => Command::SetData(vec![(body, turn.to_le_bytes().to_vec().into())]),
                1 => Command::Place(vec![(body, anywhere().into())]),
                2 => Command::Move(bodies.iter().map(|&it| (it.into(), Move::new(anywhere() * 0.1).into())).collect()),
                3 => {
                    bodies[pick] = add(&mut bed, backend, [anywhere()].into_iter())[0];
                    Command::Remove(vec![body])
                }
                4 | 5 => {
                    look_in(&mut bed);
                    continue;
                }
                _ => {
                    bed.run(1);
                    continue;
                }
            };
            bed.command(backend, command).unwrap();
            if random.u8(..8) == 0 {
                look_in(&mut bed);
                bed.run(20);
                assert_mirrors(&mut bed, player, hero);
            }
        }
    }
}

#[test]
fn a_body_is_gone_though_the_players_next_took_its_slot_before_any_tick() {
    let mut bed = Bed::open(Level::default(), |setup| setup.settings.players.range = RANGE).unwrap();
    let player = bed.player("ada");
    let hero = bed.spawn(player, &small_box(), Place::At([0.0; 2])).unwrap();
    bed.run(2);
    let first = bed.spawn(player, &small_box(), Place::From(hero.into())).unwrap();
    let backend = bed.backend();
    bed.command(backend, Command::Remove(vec![first.into()])).unwrap();
    let second = bed.spawn(player, &small_box(), Place::From(hero.into())).unwrap();
    assert_eq!(first.slot(), second.slot());
    bed.run(2);
    assert!(bed.client(player).ticks.iter().any(|tick| tick.gone == [first]));
    assert_mirrors(&mut bed, player, hero);
}
