//! The mailbox that a connection's tasks share, which is another one after the client has moved to another room.

use std::future::poll_fn;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use bytes::Bytes;
use carom_proto::wire::Hello;
use carom_proto::{Code, Fault, Role};
use carom_room::{Mailbox, Port};

use crate::access;
use crate::directory::Directory;
use crate::transport::Link;

#[derive(Default)]
pub(crate) struct Seat(Mutex<State>);

#[derive(Default)]
struct State {
    mailbox: Arc<Mailbox>,
    /// That of a room which has yet to admit or refuse the client.
    next: Option<Arc<Mailbox>>,
    /// Whether datagrams may still be meant for the last room. The first request shows that the client has arrived.
    is_arriving: bool,
}

impl Seat {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn mailbox(&self) -> Arc<Mailbox> {
        self.state().mailbox.clone()
    }

    pub fn push_request(&self, message: Bytes) {
        let mut state = self.state();
        state.is_arriving = false;
        state.mailbox.push_request(message);
    }

    pub fn push_datagram(&self, datagram: &[u8], now: Instant) {
        let state = self.state();
        if !state.is_arriving {
            state.mailbox.push_datagram(datagram, now);
        }
    }

    /// Ends the connection in every room that knows of it.
    pub fn vacate(&self, fault: &Fault) {
        let state = self.state();
        state.mailbox.say_goodbye(fault.clone());
        state.mailbox.hang_up(fault.code);
        if let Some(next) = &state.next {
            next.hang_up(Code::Left);
        }
    }

    /// Moves the client from the room of the `present` hello to that of a later one, which it gives.
    ///
    /// The client is told by the old room's goodbye. It stays where it is if it is refused.
    pub async fn relocate(
        &self,
        present: &Hello,
        message: &[u8],
        link: &impl Link,
        directory: &Arc<Directory>,
    ) -> Result<Hello, Fault> {
        let asked = carom_proto::server::greet(message)?;
        check_move(present, &asked)?;
        let applicant = access::check(&asked, directory.options().verifier.as_deref())?;
        let next = self.state().next.insert(Arc::default()).clone();
        directory.join(asked.room.clone(), applicant, Port::new(next.clone()));
        tokio::select! {
            biased;
            fault = poll_fn(|context| next.poll_goodbye(context)) => return Err(fault),
            () = poll_fn(|context| next.poll_space(context)) => {}
        }

        // The totals are the connection's, and what the old mailbox has counted must not be counted again.
        let (old, totals) = (self.mailbox(), link.stats());
        directory.options().observer.observe(old.set_stats(totals));
        next.set_stats(totals);
        *self.state() = State { mailbox: next, next: None, is_arriving: true };
        old.hang_up(Code::Left);
        if let Some(room) = asked.room.clone() {
            directory.announce(room);
        }
        Ok(asked)
    }
}

fn check_move(present: &Hello, asked: &Hello) -> Result<(), Fault> {
    let refusal = if present.role == Role::Backend {
        "a backend has a connection for each room"
    } else if asked.room == present.room {
        "the client is in that room already"
    } else if (asked.role, asked.oldest_version, asked.version)
        != (present.role, present.oldest_version, present.version)
    {
        "a connection keeps its role and its protocol version"
    } else if asked.resume.is_some() {
        "a move takes a token, not a resume key"
    } else {
        return Ok(());
    };
    Err(Fault::new(Code::Forbidden, refusal))
}
