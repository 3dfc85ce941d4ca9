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

use crate::wire::{ClientDatagram, ClientMessage, Corrections, Hello, Request};
use crate::{Code, Fault, MAX_DATAGRAM, MAX_NAME, OLDEST_VERSION, Read, VERSION, Version};
use moves::MoveQueue;
use pace::Pacer;

const HELLO_TAG: u32 = 0;
const REQUEST_TAG: u32 = 1;

/// Reads a connection's first message.
///
/// # Errors
/// [`Code::Version`], naming both ends' versions, or [`Code::Malformed`].
pub fn greet(message: &[u8]) -> Result<Hello, Fault> {
    // The versions are read alone first, since the rest of another version's hello may differ.
    let Ok(((HELLO_TAG, newest, oldest), _)) = postcard::take_from_bytes::<(u32, u32, u32)>(message) else {
        return Err(malformed("the first message must be a hello"));
    };
    let Some(version) = Version::agree(oldest, newest) else {
        let (client, server) = (versions(oldest, newest), versions(OLDEST_VERSION, VERSION));
        return Err(Fault::new(Code::Version, format!("the client speaks protocol {client}, and the server {server}")));
    };
    let Read::Known(ClientMessage::Hello(hello), _) = version.read(message)? else {
        return Err(malformed("the hello names a role that the server does not have"));
    };
    if hello.name.len() > MAX_NAME {
        return Err(malformed(format!("a client's name has at most {MAX_NAME} bytes")));
    }
    hello.room.as_deref().map_or(Ok(()), check_room_name)?;
    Ok(hello)
}

/// Whether a message is a hello, which after the first asks for another room.
pub fn is_hello(message: &[u8]) -> bool {
    postcard::from_bytes(message) == Ok(HELLO_TAG)
}

fn versions(oldest: u32, newest: u32) -> String {
    if oldest >= newest { format!("version {newest}") } else { format!("versions {oldest} to {newest}") }
}

pub(crate) fn check_room_name(name: &str) -> Result<(), Fault> {
    if (1..=MAX_NAME).contains(&name.len()) && name.chars().all(|c| c.is_alphanumeric() || "-_.:/".contains(c)) {
        return Ok(());
    }
    Err(malformed(format!("a room's name is 1 to {MAX_NAME} letters, digits and any of - _ . : /")))
}

fn malformed(message: impl Into<String>) -> Fault {
    Fault::new(Code::Malformed, message)
}

/// One greeted connection. Any error that it returns is a reason to close the connection.
#[derive(Debug)]
pub struct Session {
    version: Version,
    last_request: u64,
    moves: MoveQueue,
    pacer: Pacer,
    corrections: Option<Corrections>,
}

impl Session {
    /// A session for a member whose moves up to number `applied` were done with on earlier connections.
    pub fn new(version: Version, applied: u64, lag: LagLimits) -> Self {
        Self { version, last_request: 0, moves: MoveQueue::new(applied), pacer: Pacer::new(lag), corrections: None }
    }

    /// The version that the connection speaks.
    pub fn version(&self) -> Version {
        self.version
    }

    /// Reads a message from the stream. Gives its number with the request to run at once, or with the answer to a
    /// request from a later release.
    ///
    /// # Errors
    /// If the message is not the next request.
    pub fn handle_message(&mut self, message: &[u8]) -> Result<(u64, Result<Request, Fault>), Fault> {
        let Ok(((REQUEST_TAG, number), _)) = postcard::take_from_bytes::<(u32, u64)>(message) else {
            return Err(malformed("only requests may follow the hello"));
        };
        let request = match self.version.read(message)? {
            Read::Known(ClientMessage::Request { request, .. }, _) => Ok(request),
            _ => Err(Fault::new(Code::BadCommand, "the request is from a later release than the server's")),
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
        match self.version.read(datagram)? {
            Read::Known(ClientDatagram::Input(input), _) => {
                self.pacer.acknowledge(input.ack)?;
                self.moves.receive(input.first, &input.moves, now);
            }
            Read::Known(ClientDatagram::Corrections(corrections), _) => self.corrections = Some(corrections),
            _ => {}
        }
        Ok(())
    }

    /// What the client last said of its corrections.
    pub fn corrections(&self) -> Option<Corrections> {
        self.corrections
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
        assert_eq!(fault.message, "the client speaks protocol version 7, and the server versions 1 to 2");
    }

    #[test]
    fn a_connection_speaks_the_newest_version_that_both_ends_know() {
        let agreed = |oldest, newest| {
            let hello = [0, newest, oldest, 0, 0, 1, 0, 0, 0];
            greet(&hello).map(|hello| Version::of(&hello).number()).map_err(|fault| fault.code)
        };
        assert_eq!([agreed(1, 1), agreed(1, 2), agreed(2, 2), agreed(1, 9)], [Ok(1), Ok(2), Ok(2), Ok(2)]);
        assert_eq!([agreed(0, 0), agreed(3, 9), agreed(2, 1)], [Err(Code::Version); 3]);
    }
}
