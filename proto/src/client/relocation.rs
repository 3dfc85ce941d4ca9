//! A session's way to another room: on its connection, or after its server has shut down.

use super::{Event, Instant, Phase, RequestId, Session};
use crate::wire::{ClientMessage, Reply, Welcome};
use crate::{Code, Fault, Version, frame};

/// A move to another room that the server has yet to grant or refuse.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Moving {
    id: RequestId,
    room: String,
    token: Option<String>,
    /// The old room's news of another level, which matters only if the client stays.
    pub welcome: Option<Box<Welcome>>,
}

impl Session {
    /// Asks to leave the room for another of the same server. If that refuses, the client stays where it is.
    pub fn move_to(&mut self, room: String, token: Option<String>) -> RequestId {
        let id = self.requests.next_id();
        if let Err(fault) = self.check_may_move(&room) {
            self.requests.conclude(id, Err(fault));
            return id;
        }
        let mut hello = self.join.hello(None);
        (hello.room, hello.token) = (Some(room.clone()), token.clone());
        frame::append(&ClientMessage::Hello(hello), &mut self.requests.outgoing);
        self.phase = Phase::Moving(Moving { id, room, token, welcome: None });
        id
    }

    fn check_may_move(&self, room: &str) -> Result<(), Fault> {
        match self.welcome().filter(|_| self.is_ready()) {
            None => Err(Fault::new(Code::Busy, "only a client that is in a room can move to another")),
            Some(welcome) if welcome.version == Version::FIRST.number() => {
                Err(Fault::new(Code::Version, "the server speaks protocol version 1, in which a client cannot move"))
            }
            Some(_) => crate::server::check_room_name(room),
        }
    }

    /// Takes the old room's goodbye. The new room's welcome comes next.
    pub(super) fn depart(&mut self, Moving { id, room, token, .. }: Moving, goodbye: &Fault) {
        self.forget_connection(goodbye);
        self.redirect(Some(room), token);
        self.phase = Phase::Greeting;
        self.requests.conclude(id, Ok((Reply::Done, Vec::new())));
    }

    /// Takes the server's refusal of a move.
    pub(super) fn stay(&mut self, Moving { id, welcome, .. }: Moving, why: Fault, now: Instant) -> Result<(), Fault> {
        self.requests.conclude(id, Err(why));
        self.phase = Phase::Ready;
        self.requests.release();
        welcome.map_or(Ok(()), |welcome| self.handle_welcome(*welcome, now))
    }

    /// Fails the move, if one is under way.
    pub(super) fn abandon_move(&mut self, why: &Fault) {
        if let Phase::Moving(moving) = &self.phase {
            self.requests.conclude(moving.id, Err(why.clone()));
        }
    }

    /// Ends a connection or an attempt at one, whatever the reason, and awaits another.
    pub fn displace(&mut self, fault: &Fault) {
        self.abandon_move(fault);
        if !matches!(self.phase, Phase::Offline | Phase::Greeting) {
            self.events.push_back((Event::Reconnecting(fault.clone()), None));
        }
        self.forget_connection(fault);
        self.phase = Phase::Offline;
    }

    /// Has the next hello ask afresh for this room.
    pub fn redirect(&mut self, room: Option<String>, token: Option<String>) {
        (self.join.room, self.join.token, self.may_resume) = (room, token, false);
    }

    fn forget_connection(&mut self, fault: &Fault) {
        self.owes_watch = false;
        self.requests.fail_in_flight(fault);
        self.events.iter_mut().for_each(|(_, batch)| *batch = None);
    }
}
