//! Game logic inside the server.

use std::sync::Arc;

use carom_client::wire::MemberId;
use carom_client::{Code, Event, Fault, Join, Recipient};
use carom_server::Measure;
use carom_server::carom_room::{Context, GameLogic, MemberInfo};

use crate::bed::{Bed, Heard, small_box};

/// Gives everyone a body, and panics at a message.
struct Fragile;

impl GameLogic for Fragile {
    fn join(&mut self, room: &mut Context, member: &MemberInfo) -> Result<(), Fault> {
        let body = room.add(&small_box([40.0, 40.0]))?;
        room.give(body, member.id)
    }

    fn message(&mut self, _: &mut Context, _: MemberId, _: &[u8]) -> Result<(), Fault> {
        panic!("a bug in the game")
    }
}

#[tokio::test(start_paused = true)]
async fn a_panic_ends_its_own_room_which_can_open_again() {
    let bed = Bed::with(1, |options| options.logic = Some(Arc::new(|_| Some(Box::new(Fragile)))));
    let (doomed, neighbour) = (bed.join(Join::player("one")).await, bed.join(Join::player("two")).await);
    doomed.send(Recipient::Backends, "boom").await.unwrap_err();

    let (mut last_words, mut heard) = (Heard::default(), Heard::default());
    last_words.listen(&doomed, 0.5).await;
    heard.listen(&neighbour, 0.5).await;
    assert!(matches!(last_words.others.last(), Some(Event::Closed(fault)) if fault.code == Code::RoomEnded));
    assert!(heard.ticks.len() >= 55 && heard.others.len() == 1, "{:?}", heard.others);
    assert_eq!(bed.counted.count(Measure::RoomPanicked), 1);

    let next = bed.join(Join::player("one")).await;
    assert_eq!(next.view(|mirror, _| (mirror.bodies().count(), mirror.own_bodies().count())), Some((1, 1)));
}
