//! Rooms that open from a save.

use std::sync::{Arc, Mutex};

use carom_room::carom_core::{Level, TileGrid};
use carom_room::wire::{Command, MemberId, Place, Recipient, TileEdit};
use carom_room::{Context, Fault, GameLogic, Save, SaveStore, Setup};

use crate::support::{Bed, small_box};

#[derive(Clone, Default)]
struct Shelf(Arc<Mutex<(Saves, Vec<Fault>)>>);

type Saves = Vec<Vec<u8>>;

impl SaveStore for Shelf {
    fn load(&mut self) -> Result<Option<Vec<u8>>, Fault> {
        Ok(self.saves().pop())
    }

    fn set_aside(&mut self, why: &Fault) -> Result<(), Fault> {
        self.0.lock().unwrap().1.push(why.clone());
        Ok(())
    }

    fn store(&mut self, save: Save) {
        self.0.lock().unwrap().0.push(save.to_bytes());
    }
}

impl Shelf {
    fn saves(&self) -> Vec<Vec<u8>> {
        self.0.lock().unwrap().0.clone()
    }

    fn open(&self, row: &str, adjust: impl FnOnce(&mut Setup)) -> Bed {
        let level = Level::from(TileGrid::from_rows(&[row], [16.0, 16.0], [64.0, 64.0]).unwrap());
        let bed = Bed::open(level, |setup| {
            setup.store = Some(Box::new(self.clone()));
            setup.settings.save_seconds = 1.0;
            adjust(setup);
        });
        bed.unwrap()
    }
}

fn dig(bed: &mut Bed) {
    let backend = bed.backend();
    bed.command(backend, Command::SetTile(vec![TileEdit { cell: [1, 0], kind: 0 }])).unwrap();
}

#[test]
fn a_room_is_saved_only_when_it_has_changed_and_opens_from_that() {
    let shelf = Shelf::default();
    let mut bed = shelf.open("###", |_| {});
    bed.run(70);
    assert!(shelf.saves().is_empty());
    dig(&mut bed);
    bed.run(200);
    drop(bed);
    assert_eq!(shelf.saves().len(), 1);

    let bed = shelf.open("###", |_| {});
    assert_eq!([0, 1, 2].map(|column| bed.room.world().tile([column, 0])), [1, 0, 1]);
    bed.assert_replays();
}

#[test]
fn the_bodies_of_members_that_cannot_come_back_are_removed() {
    let shelf = Shelf::default();
    let mut bed = shelf.open("#", |_| {});
    let (backend, guest) = (bed.backend(), bed.player("guest"));
    let ghost = bed.spawn(guest, &small_box(), Place::At([0.0, 0.0])).unwrap();
    bed.command(backend, Command::add([&small_box()])).unwrap();
    drop(bed);

    let bed = shelf.open("#", |_| {});
    assert!(bed.room.world().len() == 1 && !bed.room.world().contains(ghost));
    bed.assert_replays();
}

#[test]
fn every_damaged_byte_and_every_cut_is_noticed() {
    let shelf = Shelf::default();
    dig(&mut shelf.open("###", |_| {}));
    let good = shelf.saves().pop().unwrap();
    for at in 0..good.len() {
        let mut flipped = good.clone();
        flipped[at] ^= 1;
        for bad in [flipped, good[..at].to_vec()] {
            let shelf = Shelf(Arc::new(Mutex::new((vec![bad], Vec::new()))));
            assert_eq!(shelf.open("###", |_| {}).room.world().tile([1, 0]), 1);
            assert_eq!(shelf.0.lock().unwrap().1.len(), 1);
        }
    }
}

/// Keeps the last thing said and answers with the one before, or panics.
struct Echo(Vec<u8>);

impl GameLogic for Echo {
    fn reopen(&mut self, _: &mut Context, saved: &[u8]) -> Result<(), Fault> {
        self.0 = saved.into();
        Ok(())
    }

    fn save(&self) -> Vec<u8> {
        self.0.clone()
    }

    fn message(&mut self, room: &mut Context, from: MemberId, data: &[u8]) -> Result<(), Fault> {
        let before = std::mem::replace(&mut self.0, data.into());
        assert_ne!(data, b"panic");
        room.send(Recipient::Member(from), before)
    }
}

#[test]
fn game_logic_keeps_its_own_state_but_not_what_a_panic_left() {
    let shelf = Shelf::default();
    let heard = ["one", "panic", "two"].map(|word| {
        let mut bed = shelf.open("#", |setup| setup.logic = Some(Box::new(Echo("new".into()))));
        let ada = bed.player("ada");
        let _ = bed.say(ada, word);
        bed.client(ada).messages.concat()
    });
    assert_eq!(heard, ["new", "", "one"]);
}
