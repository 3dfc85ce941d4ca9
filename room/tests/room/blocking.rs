//! Players' bodies that block, push and swing.

use carom_room::Code;
use carom_room::carom_core::{Level, TileGrid};
use carom_room::wire::{Attachment, BodyOption, Command, Place, Reply, Request};

use crate::support::{Bed, small_box};

/// A thin wall from x = 64 to 66, where players may push and must block each other.
fn arena() -> Bed {
    let wall = TileGrid::from_rows(&["#"], [2.0, 400.0], [64.0, -200.0]).unwrap();
    let bed = Bed::open(Level::from(wall), |setup| {
        let rules = &mut setup.settings.players;
        (rules.required_block_mask, rules.push_mask, rules.separate_mask) = (1, 1, 1);
    });
    bed.unwrap()
}

#[test]
fn the_rules_say_which_masks_a_player_may_have() {
    let (mut bed, blocked) = (arena(), || small_box().block_mask(1));
    let ada = bed.player("ada");
    for (def, field) in [
        (small_box(), "`block_mask`"),
        (blocked().block_mask(3), "`block_mask`"),
        (blocked().push_mask(2), "`push_mask`"),
        (blocked().separate_mask(2), "`separate_mask`"),
        (blocked().mass(2.0), "`mass`"),
        (blocked().corner(17.0), "`corner`"),
        (blocked().push_out(17.0), "`push_out`"),
        (blocked().up([1.0, 0.0].into()), "`up`"),
    ] {
        let refusal = bed.spawn(ada, &def, Place::At([0.0, 0.0])).unwrap_err();
        assert!(refusal.code == Code::Forbidden && refusal.message.contains(field), "{field}: {refusal}");
    }
    let hero = bed.spawn(ada, &blocked().push_mask(1).corner(4.0), Place::At([0.0, 0.0])).unwrap();
    let on_hero = Place::Attached(Attachment { parent: hero.into(), offset: Default::default() });
    assert_eq!(bed.spawn(ada, &small_box().push_mask(1), on_hero).unwrap_err().code, Code::Forbidden);
    let cheat = Command::Set(hero.into(), vec![BodyOption::Mask(0)]);
    assert_eq!(bed.command(ada, cheat).unwrap_err().code, Code::Forbidden);

    let mut plain = Bed::open(Level::default(), |_| {}).unwrap();
    let bob = plain.player("bob");
    assert_eq!(plain.spawn(bob, &blocked(), Place::At([0.0, 0.0])).unwrap_err().code, Code::Forbidden);
}

#[test]
fn no_player_is_pushed_or_crowded_through_a_wall() {
    let mut bed = arena();
    let def = small_box().block_mask(1).push_mask(1).separate_mask(1).push_out(16.0).corner(16.0);
    let (ada, bob, cy) = (bed.player("ada"), bed.player("bob"), bed.player("cy"));
    let (bully, victim) = [(ada, 0.0), (bob, 30.0)]
        .map(|(who, x)| bed.spawn(who, &def.clone().corner(0.0), Place::At([x, 0.0])).unwrap())
        .into();
    bed.walk(ada, bully, [20.0, 0.0], 10);
    assert_eq!([bully, victim].map(|body| bed.position(body).x.round()), [49.0, 59.0]);

    let intruder = bed.spawn(cy, &def, Place::At([57.0, 0.0])).unwrap();
    bed.walk(cy, intruder, [20.0, 0.0], 10);
    bed.walk(ada, bully, [20.0, 0.0], 10);
    assert!([bully, victim, intruder].iter().all(|&body| bed.position(body).x <= 59.0));
    bed.assert_replays();
}

#[test]
fn a_backends_changes_reach_viewers_and_the_recording() {
    let mut bed = arena();
    let (backend, ada) = (bed.backend(), bed.player("ada"));
    let hero = bed.spawn(ada, &small_box().block_mask(1), Place::At([0.0, 0.0])).unwrap();
    bed.command(backend, Command::Set(hero.into(), vec![BodyOption::Corner(3.0), BodyOption::Layer(5)])).unwrap();
    bed.command(backend, Command::SetGravity([0.0, 9.0])).unwrap();
    let bad = Command::Set(hero.into(), vec![BodyOption::Layer(9), BodyOption::Mass(-1.0)]);
    assert!(bed.command(backend, bad).unwrap_err().message.contains("mass"));
    bed.run(2);

    let seen = bed.client(ada).link.mirror().unwrap().body(hero).unwrap().def().clone();
    assert_eq!((seen.corner, seen.layer, seen.block_mask), (3.0, 5, 1));
    let owners = Reply::Owners(vec![bed.client(ada).link.member()]);
    assert_eq!(bed.ask(backend, Request::Owners(vec![hero.into()])), Ok(owners));
    bed.assert_replays();
}

#[test]
fn a_player_swings_what_it_holds_within_its_reach_and_others_see_it() {
    let mut bed = arena();
    let (backend, ada) = (bed.backend(), bed.player("ada"));
    let hero = bed.spawn(ada, &small_box().block_mask(1), Place::At([0.0, 0.0])).unwrap();
    let on_hero = Place::Attached(Attachment { parent: hero.into(), offset: Default::default() });
    let sword = bed.spawn(ada, &small_box(), on_hero).unwrap();
    bed.run(20);
    let now = bed.now;
    (0..5).for_each(|_| _ = bed.client(ada).link.move_by(sword, [30.0, 0.0], now).unwrap());
    bed.run(12);

    assert_eq!((bed.position(sword).x, bed.client(ada).link.stats().moves_refused), (60.0, 3));
    for who in [ada, backend] {
        let seen = bed.client(who).link.mirror().unwrap().body(sword).unwrap();
        assert_eq!((seen.attached().unwrap().1.at.x, seen.predicted().at.x), (60.0, 60.0));
    }
    bed.assert_replays();
}
