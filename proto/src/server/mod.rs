//! The server's end of one connection: what has been asked, moved and acknowledged.
//!
//! [`greet`] reads the first message. A [`Session`] then takes the client's messages and datagrams, and tells its room
//! which moves are due and how much the client can be sent.

mod moves;
mod pace;
mod updates;

use std::time::Instant;

pub use moves::QueuedMove;
pub use pace::{LagLimits, Pace};
pub use updates::{EncodedState, append_update};

use crate::wire::{ClientDatagram, ClientMessage, Hello, Request};
use crate::{Code, Fault, MAX_DATAGRAM, MAX_NAME, OLDEST_VERSION, VERSION, frame};
use moves::MoveQueue;
use pace::Pacer;

/// Reads a connection's first message.
///
/// # Errors
/// [`Code::Version`], naming both ends' versions, or [`Code::Malformed`].
pub fn greet(message: &[u8]) -> Result<Hello, Fault> {
    // The versions are read alone first, since the rest of another version's hello may differ.
    if let Ok(((0, newest, oldest), _)) = postcard::take_from_bytes::<(u32, u32, u32)>(message)
        && (newest < OLDEST_VERSION || oldest > VERSION)
    {
        let (client, server) = (versions(oldest, newest), versions(OLDEST_VERSION, VERSION));
        return Err(Fault::new(Code::Version, format!("the client speaks protocol {client}, and the server {server}")));
    }
    let ClientMessage::Hello(hello) = frame::decode(message)? else {
        return Err(malformed("the first message must be a hello"));
    };
    if hello.name.len() > MAX_NAME {
        return Err(malformed(format!("a client's name has at most {MAX_NAME} bytes")));
    }
    if !hello.room.as_deref().is_none_or(is_room_name) {
        return Err(malformed(format!("a room's name is 1 to {MAX_NAME} letters, digits and any of - _ . : /")));
    }
    Ok(hello)
}

fn versions(oldest: u32, newest: u32) -> String {
    if oldest >= newest { format!("version {newest}") } else { format!("versions {oldest} to {newest}") }
}

fn is_room_name(name: &str) -> bool {
    (1..=MAX_NAME).contains(&name.len()) && name.chars().all(|c| c.is_alphanumeric() || "-_.:/".contains(c))
}

fn malformed(message: impl Into<String>) -> Fault {
    Fault::new(Code::Malformed, message)
}

/// One greeted connection. Any error that it returns is a reason to close the connection.
#[derive(Debug)]
pub struct Session {
    last_request: u64,
    moves: MoveQueue,
    pacer: Pacer,
}

impl Session {
    /// A session for a member whose moves up to number `applied` were done with on earlier connections.
    pub fn new(applied: u64, lag: LagLimits) -> Self {
        Self { last_request: 0, moves: MoveQueue::new(applied), pacer: Pacer::new(lag) }
    }

    /// Reads a message from the stream, and gives the request in it with its number. The caller runs it at once.
    ///
    /// # Errors
    /// If the message is not the next request.
    pub fn handle_message(&mut self, message: &[u8]) -> Result<(u64, Request), Fault> {
        let ClientMessage::Request { number, request } = frame::decode(message)? else {
            return Err(malformed("a connection has only one hello"));
        };
        if number != self.last_request + 1 {
            return Err(malformed(format!("request {number} came after request {}", self.last_request)));
        }
        self.last_request = number;
        Ok((number, request))
    }

    /// Reads a datagram that arrived at `now`.
    ///
    /// # Errors
    /// If it is too large, cannot be read, or acknowledges what was never sent.
    pub fn handle_datagram(&mut self, datagram: &[u8], now: Instant) -> Result<(), Fault> {
        if datagram.len() > MAX_DATAGRAM {
            return Err(Fault::new(Code::TooLarge, format!("a datagram has at most {MAX_DATAGRAM} bytes")));
        }
        let ClientDatagram::Input(input) = frame::decode(datagram)?;
        self.pacer.acknowledge(input.ack)?;
        self.moves.receive(input.first, &input.moves, now);
        Ok(())
    }

    /// The next move, if it may run in `tick`. It stays the next until [`finish_move`](Self::finish_move).
    pub fn due_move(&self, tick: u64, now: Instant) -> Option<QueuedMove> {
        self.moves.due(tick, self.last_request, now)
    }

    /// Marks the next move as done with, whether it was applied or refused.
    pub fn finish_move(&mut self) {
        self.moves.finish();
    }

    /// The number of the last move that has arrived.
    pub fn received(&self) -> u64 {
        self.moves.received()
    }

    /// The number of the last move that is done with.
    pub fn applied(&self) -> u64 {
        self.moves.applied()
    }

    /// The number of the last batch that the client has dealt with.
    pub fn acknowledged(&self) -> u64 {
        self.pacer.acknowledged()
    }

    /// How much to send now. `congested` says that much of what was written has yet to leave.
    pub fn pace(&mut self, congested: bool, now: Instant) -> Pace {
        self.pacer.pace(congested, now)
    }

    /// Numbers a batch that is about to be sent.
    pub fn next_batch(&mut self, now: Instant) -> u64 {
        self.pacer.next_batch(now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hello_of_another_version_names_both() {
        let fault = greet(&[0, 7, 7, 0xde, 0xad]).unwrap_err();
        assert_eq!(fault.code, Code::Version);
        assert_eq!(fault.message, "the client speaks protocol version 7, and the server version 1");
    }
}
