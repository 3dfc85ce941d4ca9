//! A saved room, whose checksum is put right.

use std::sync::mpsc;
use std::time::Instant;

use carom_core::{BodyDef, Level, Shape};
use carom_room::wire::{Place, Request};
use carom_room::{Fault, Join, LocalClient, Room, Save, SaveStore, Setup};

struct Store {
    bytes: Option<Vec<u8>>,
    /// Gets each save, or why the bytes were set aside.
    outcomes: mpsc::Sender<Result<Vec<u8>, Fault>>,
}

impl SaveStore for Store {
    fn load(&mut self) -> Result<Option<Vec<u8>>, Fault> {
        Ok(self.bytes.take())
    }

    fn set_aside(&mut self, why: &Fault) -> Result<(), Fault> {
        self.outcomes.send(Err(why.clone())).unwrap();
        Ok(())
    }

    fn store(&mut self, save: Save) {
        self.outcomes.send(Ok(save.to_bytes())).unwrap();
    }
}

/// Opens a room from `bytes`, has a player join it, and gives what its store was told.
fn play(bytes: Option<Vec<u8>>) -> Vec<Result<Vec<u8>, Fault>> {
    let (mut setup, (outcomes, told), now) = (Setup::new("main", Level::default()), mpsc::channel(), Instant::now());
    setup.store = Some(Box::new(Store { bytes, outcomes }));
    setup.seed = Some(1);
    let mut room = Room::open(setup, now).unwrap();
    let mut player = LocalClient::join(&mut room, Join::player("main"), now);
    if let Ok(player) = &mut player {
        player.request(Request::spawn(&BodyDef::new(Shape::circle(4.0), [0.0, 0.0]), Place::Random), now);
    }
    (0..3).for_each(|_| room.update(room.next_update()));
    drop(room);
    told.into_iter().collect()
}

/// A save without its checksum.
pub fn sample() -> Vec<u8> {
    let bytes = play(None).remove(0).unwrap();
    bytes[..bytes.len() - 4].to_vec()
}

pub fn check(bytes: &[u8]) {
    let sealed = [bytes, &crc32fast::hash(bytes).to_le_bytes()].concat();
    for save in play(Some(sealed)).into_iter().flatten() {
        assert!(play(Some(save)).iter().all(Result::is_ok), "a room could not open its own save");
    }
}
