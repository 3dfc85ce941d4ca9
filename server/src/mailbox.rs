//! The bounded queues between a connection's task and its room.
//!
//! The lock is held only to push and pop, never across I/O, so a tick never waits for a socket.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use bytes::Bytes;
use carom_proto::wire::{LinkStats, ServerMessage};
use carom_proto::{Code, Fault, frame};
use tokio::sync::Notify;

use crate::datagrams::Datagrams;
use crate::outgoing::Outgoing;

/// With this many requests or bytes waiting, the stream is left unread, and QUIC holds the client back.
const MAX_REQUESTS: usize = 256;
const MAX_REQUEST_BYTES: usize = 64 << 10;
/// Beyond this many datagrams between ticks the earlier ones are dropped, since later ones repeat them.
const MAX_DATAGRAMS: usize = 32;

/// Tells a room that one of its mailboxes needs attention.
pub(crate) type Doorbell = Box<dyn Fn() + Send + Sync>;

#[derive(Default)]
struct Queues {
    /// Set when the room admits the client.
    doorbell: Option<Doorbell>,
    requests: VecDeque<Bytes>,
    request_bytes: usize,
    /// Each with when it arrived.
    datagrams_in: Datagrams<Instant>,
    outgoing: Outgoing,
    /// Bytes for the stream that QUIC has yet to take.
    backlog: usize,
    /// Why the server is closing the connection.
    goodbye: Option<Fault>,
    /// Why the client will send no more.
    hung_up: Option<Code>,
    stats: LinkStats,
}

/// The connection's end.
#[derive(Default)]
pub(crate) struct Mailbox {
    queues: Mutex<Queues>,
    has_outgoing: Notify,
    has_space: Notify,
    has_goodbye: Notify,
}

impl Mailbox {
    fn lock(&self) -> MutexGuard<'_, Queues> {
        self.queues.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits until the client has been admitted and there is space for another request.
    pub async fn space(&self) {
        let has_space = |queues: &Queues| {
            queues.doorbell.is_some()
                && queues.requests.len() < MAX_REQUESTS
                && queues.request_bytes < MAX_REQUEST_BYTES
        };
        while !has_space(&self.lock()) {
            self.has_space.notified().await;
        }
    }

    pub fn push_request(&self, message: Bytes) {
        let mut queues = self.lock();
        queues.request_bytes += message.len();
        queues.requests.push_back(message);
        if queues.requests.len() == 1 {
            queues.ring();
        }
    }

    pub fn push_datagram(&self, datagram: &[u8], now: Instant) {
        let mut queues = self.lock();
        if queues.datagrams_in.len() == MAX_DATAGRAMS {
            queues.datagrams_in.clear();
        }
        queues.datagrams_in.push(now, |bytes| bytes.extend_from_slice(datagram));
    }

    /// Waits for something to send, and swaps it into `empty`. Says whether it is the last.
    pub async fn take_outgoing(&self, empty: &mut Outgoing) -> bool {
        self.has_outgoing.notified().await;
        let mut queues = self.lock();
        std::mem::swap(&mut queues.outgoing, empty);
        queues.goodbye.is_some()
    }

    pub fn wrote(&self, bytes: usize) {
        self.lock().backlog -= bytes;
    }

    pub fn set_stats(&self, stats: LinkStats) -> LinkStats {
        std::mem::replace(&mut self.lock().stats, stats)
    }

    /// Notes that the client will send no more. The room still runs the requests that have arrived.
    pub fn hang_up(&self, why: Code) {
        let mut queues = self.lock();
        queues.hung_up.get_or_insert(why);
        queues.ring();
    }

    /// Starts closing the connection, unless that has begun already.
    pub fn say_goodbye(&self, fault: Fault) {
        let message = frame::framed(&ServerMessage::Goodbye(fault.clone()));
        self.post(message.len(), |queues| {
            queues.outgoing.share(message);
            queues.goodbye = Some(fault);
        });
        self.has_goodbye.notify_one();
    }

    /// Waits until the connection is closing.
    pub async fn goodbye(&self) -> Fault {
        loop {
            if let Some(fault) = &self.lock().goodbye {
                return fault.clone();
            }
            self.has_goodbye.notified().await;
        }
    }

    /// Has `add` add so many bytes for the stream, unless the connection is closing.
    fn post(&self, bytes: usize, add: impl FnOnce(&mut Queues)) {
        let mut queues = self.lock();
        if queues.goodbye.is_some() {
            return;
        }
        queues.backlog += bytes;
        add(&mut queues);
        drop(queues);
        self.has_outgoing.notify_one();
    }
}

impl Queues {
    fn ring(&self) {
        if let Some(doorbell) = &self.doorbell {
            doorbell();
        }
    }
}

/// What a room finds when it looks for a request.
pub(crate) enum Mail {
    Request(Bytes),
    Nothing,
    /// No more will come, for this reason.
    Ended(Code),
}

/// The room's end. Dropping it closes the connection, so that a room that panics leaves nobody waiting.
pub(crate) struct Port(Arc<Mailbox>);

impl Port {
    pub fn new(mailbox: Arc<Mailbox>) -> Self {
        Self(mailbox)
    }

    /// Lets the client's requests in.
    pub fn admit(&self, doorbell: Doorbell) {
        doorbell();
        self.0.lock().doorbell = Some(doorbell);
        self.0.has_space.notify_one();
    }

    pub fn next_request(&self) -> Mail {
        let mut queues = self.0.lock();
        let Some(message) = queues.requests.pop_front() else {
            return queues.hung_up.map_or(Mail::Nothing, Mail::Ended);
        };
        queues.request_bytes -= message.len();
        self.0.has_space.notify_one();
        Mail::Request(message)
    }

    pub fn take_datagrams(&self, into: &mut Datagrams<Instant>) {
        let waiting = &mut self.0.lock().datagrams_in;
        into.copy_from(waiting);
        waiting.clear();
    }

    pub fn send(&self, message: &ServerMessage) {
        self.send_framed(frame::framed(message));
    }

    pub fn send_framed(&self, message: Bytes) {
        self.0.post(message.len(), |queues| queues.outgoing.share(message));
    }

    /// Sends a tick's batch and datagrams at once, so that they can share a packet. They replace any unsent datagrams.
    pub fn send_tick(&self, batch: &[u8], datagrams: &Datagrams) {
        self.0.post(batch.len(), |queues| {
            queues.outgoing.copy(batch);
            queues.outgoing.replace_datagrams(datagrams);
        });
    }

    /// The bytes for the stream that QUIC has yet to take. There are none once the connection is closing.
    pub fn backlog(&self) -> usize {
        let queues = self.0.lock();
        if queues.goodbye.is_some() { 0 } else { queues.backlog }
    }

    pub fn stats(&self) -> LinkStats {
        self.0.lock().stats
    }

    pub fn close(self, fault: Fault) {
        self.0.say_goodbye(fault);
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        self.0.say_goodbye(Fault::new(Code::RoomEnded, "the room ended"));
    }
}
