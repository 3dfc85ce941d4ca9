//! Owners go back in time with the world.

use carom_room::Code;
use carom_room::carom_core::{Handle, Level};
use carom_room::wire::{Attachment, Command, Place, Query, Reply, Request};

use crate::support::{Bed, Who, small_box};

/// Runs a test with a save, and then with a snapshot. It is given a backend, a player, its body, and the way back.
fn each_way_back(test: impl Fn(&mut Bed, Who, Who, Handle, Command)) {
    for uses_snapshot in [false, true] {
        let mut bed = Bed::open(Level::default(), |setup| setup.settings.players.max_bodies = 1).unwrap();
        let (backend, ada) = (bed.backend(), bed.player("ada"));
        let body = bed.spawn(ada, &small_box(), Place::At([0.0, 0.0])).unwrap();
        bed.run(1);
        let keep = if uses_snapshot { Request::Query(Query::Snapshot) } else { Request::Command(Command::Save) };
        let way_back = match bed.ask(backend, keep).unwrap() {
            Reply::Snapshot(bytes) => Command::Load(bytes),
            _ => Command::Restore,
        };
        test(&mut bed, backend, ada, body, way_back);
        bed.assert_replays();
    }
}

#[test]
fn a_body_that_comes_back_is_its_owners_again() {
    each_way_back(|bed, backend, ada, body, way_back| {
        let Ok(Reply::Added(other)) = bed.command(backend, Command::add([&small_box()])) else { panic!() };
        bed.command(backend, Command::Remove(vec![body.into(), other[0]])).unwrap();
        bed.run(2);
        bed.command(backend, way_back).unwrap();
        let Ok(Reply::Added(neighbour)) = bed.command(backend, Command::add([&small_box()])) else { panic!() };
        bed.run(2);

        assert_eq!(bed.own_bodies(ada), [body]);
        assert!(bed.sees(ada, neighbour[0].into()));
        assert_eq!(bed.spawn(ada, &small_box(), Place::At([50.0, 0.0])).unwrap_err().code, Code::Forbidden);
        bed.walk(ada, body, [2.0, 0.0], 1);
        assert_eq!(bed.position(body).x, 2.0);
        bed.leave(ada);
        assert!(!bed.room.world().contains(body));
    });
}

#[test]
fn a_body_whose_slot_was_used_again_is_its_owners_too() {
    each_way_back(|bed, backend, ada, body, way_back| {
        bed.command(ada, Command::Remove(vec![body.into()])).unwrap();
        bed.run(40);
        let successor = bed.spawn(ada, &small_box(), Place::At([50.0, 0.0])).unwrap();
        assert_eq!(successor.slot(), body.slot());
        bed.command(backend, way_back).unwrap();
        bed.run(2);
        assert_eq!(bed.own_bodies(ada), [body]);
        bed.command(ada, Command::Remove(vec![body.into()])).unwrap();
    });
}

#[test]
fn a_gift_is_undone() {
    each_way_back(|bed, backend, ada, body, way_back| {
        let bob = bed.player("bob");
        let to = bed.client(bob).link.member();
        bed.ask(backend, Request::Give { body: body.into(), to }).unwrap();
        bed.run(1);
        assert_eq!((bed.own_bodies(ada), bed.own_bodies(bob)), (vec![], vec![body]));
        bed.command(backend, way_back).unwrap();
        bed.run(2);
        assert_eq!((bed.own_bodies(ada), bed.own_bodies(bob)), (vec![body], vec![]));
    });
}

#[test]
fn the_body_of_a_player_that_has_left_stays_away() {
    each_way_back(|bed, backend, ada, _, way_back| {
        bed.leave(ada);
        bed.run(1);
        bed.command(backend, way_back).unwrap();
        assert!(bed.room.world().is_empty());
    });
}

#[test]
fn what_a_player_attached_goes_with_a_body_whose_later_owner_leaves() {
    let mut bed = Bed::open(Level::default(), |_| {}).unwrap();
    let (backend, ada, bob) = (bed.backend(), bed.player("ada"), bed.player("bob"));
    let cart = bed.spawn(ada, &small_box(), Place::At([0.0, 0.0])).unwrap().into();
    bed.spawn(ada, &small_box(), Place::Attached(Attachment { parent: cart, offset: Default::default() })).unwrap();
    let to = bed.client(bob).link.member();
    bed.ask(backend, Request::Give { body: cart, to }).unwrap();
    bed.leave(bob);
    assert!(bed.room.world().is_empty());
}
