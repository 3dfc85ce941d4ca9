//! Plays a round of the game with no socket, as fast as it can: `cargo run -p carom-room --example coins`.

mod game;

use std::time::Instant;

use carom_room::{Event, Fault, Join, LocalClient, Room, Setup};

fn main() -> Result<(), Fault> {
    let mut setup = Setup::new("coins", game::level());
    setup.logic = Some(Box::new(game::Coins::default()));
    let mut now = Instant::now();
    let mut room = Room::open(setup, now)?;

    let mut ada = LocalClient::join(&mut room, Join::player("coins").name("ada"), now)?;
    let hero = ada.mirror().and_then(|mirror| mirror.own_bodies().next()).expect("the game gives a body").handle();
    loop {
        ada.move_by(hero, [game::STRIDE, 0.0], now)?;
        now = room.next_update();
        room.update(now);
        while let Some(event) = ada.poll(now) {
            if let Event::Message(message) = event {
                println!("tick {}: {}", message.tick, String::from_utf8_lossy(&message.data));
                return Ok(());
            }
        }
    }
}
