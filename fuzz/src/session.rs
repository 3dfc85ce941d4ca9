//! The state machine of the server's end of a connection, alone and so quick.
//!
//! Requests are taken in turn. A move is due once, in order, and never before the request that it depends on.

use std::time::{Duration, Instant};

use bytes::Bytes;
use carom_proto::server::{LagLimits, Session};
use carom_proto::wire::{ClientDatagram, ClientMessage, Input, PlayerMove, Request};
use carom_proto::{MAX_PENDING_MOVES, Version, frame};
use serde::Deserialize;

use crate::dice::Dice;

#[derive(Deserialize)]
enum Action {
    Request,
    Message(ClientMessage),
    /// Moves numbered from a little before or after the next that is wanted.
    Moves {
        ack: u64,
        from: u64,
        count: u8,
        template: PlayerMove,
    },
    Datagram(Bytes),
    Tick {
        congested: bool,
    },
    Wait,
}

pub fn check(bytes: &[u8]) {
    let mut dice = Dice::new(bytes);
    let [thin, hold, close] = [1, 3, 15].map(Duration::from_secs);
    let mut session = Session::new(Version::NEWEST, dice.byte().into(), LagLimits::new(thin, hold, close));
    let (mut now, mut tick, mut requests, mut batches) = (Instant::now(), 0, 0, 0);
    // Each move carries its own number, unless it came in a datagram of loose bytes.
    let mut are_numbered = true;
    while let Some(action) = dice.more() {
        match action {
            Action::Request => {
                requests += 1;
                let message = ClientMessage::Request { number: requests, request: Request::Ping };
                session
                    .handle_message(&frame::encode(&message))
                    .expect("the next request is taken")
                    .1
                    .expect("it is known");
            }
            Action::Message(message) => {
                let Ok((number, _)) = session.handle_message(&frame::encode(&message)) else { return };
                requests += 1;
                assert_eq!(number, requests);
            }
            Action::Moves { ack, from, count, template } => {
                let first = session.received().wrapping_add(from).wrapping_sub(2);
                let numbered = |index| PlayerMove { warps: (first as u32).wrapping_add(index), ..template };
                let input = Input { ack, first, moves: (0..count.into()).map(numbered).collect() };
                if session.handle_datagram(&frame::encode(&ClientDatagram::Input(input)), now).is_err() {
                    return;
                }
                assert!(ack <= batches, "a batch that was never sent is acknowledged");
            }
            Action::Datagram(datagram) => are_numbered &= session.handle_datagram(&datagram, now).is_err(),
            Action::Tick { congested } => {
                tick += 1;
                while let Some(due) = session.due_move(tick, now) {
                    session.finish_move();
                    assert!(!are_numbered || u64::from(due.sent.warps) == session.applied(), "a move is out of turn");
                    assert!(due.sent.after <= requests, "a move overtook its request");
                }
                session.pace(congested, now);
                batches += 1;
                assert_eq!(session.next_batch(now), batches);
            }
            Action::Wait => now += Duration::from_millis(dice.byte().into()) * 16,
        }
        assert!(session.received() - session.applied() <= MAX_PENDING_MOVES as u64);
    }
}
