//! The bounded queues between a connection and its room.
//!
//! The lock is held only to push and pop, never across I/O, so a tick never waits for a socket.

mod datagrams;
mod doorbell;
mod outgoing;
mod port;
mod writers;

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, Waker};
use std::time::Instant;

use bytes::Bytes;
use carom_proto::wire::{LinkStats, MemberId, ServerMessage};
use carom_proto::{Code, Fault, frame};

pub(crate) use datagrams::Datagrams;
pub(crate) use doorbell::Doorbell;
pub use outgoing::Outgoing;
pub(crate) use port::Mail;
pub use port::Port;
pub(crate) use writers::Writers;

use crate::Measure;

/// With this many requests or bytes waiting, the stream is left unread, and the transport holds the client back.
const MAX_REQUESTS: usize = 256;
const MAX_REQUEST_BYTES: usize = 64 << 10;
/// Beyond this many datagrams between ticks the earlier ones are dropped, since later ones repeat them.
const MAX_DATAGRAMS: usize = 32;

#[derive(Default)]
struct Queues {
    admitted: Option<(MemberId, Arc<Doorbell>)>,
    requests: VecDeque<Bytes>,
    request_bytes: usize,
    /// Each with when it arrived.
    datagrams_in: Datagrams<Instant>,
    outgoing: Outgoing,
    has_outgoing: bool,
    /// Bytes for the stream that the transport has yet to take.
    backlog: usize,
    /// Why the server is closing the connection.
    goodbye: Option<Fault>,
    /// Why the client will send no more.
    hung_up: Option<Code>,
    stats: LinkStats,
    awaiting_space: Option<Waker>,
    awaiting_outgoing: Option<Waker>,
    awaiting_goodbye: Option<Waker>,
}

/// What a transport holds for one client, while the room holds its [`Port`]. They may be on different threads.
///
/// The `poll_` calls work with any async runtime, or with none and [`Waker::noop`]. Each wakes only its last caller.
#[derive(Default)]
pub struct Mailbox {
    queues: Mutex<Queues>,
}

impl Mailbox {
    fn lock(&self) -> MutexGuard<'_, Queues> {
        self.queues.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Ready once the client has been admitted and there is space for another request.
    pub fn poll_space(&self, context: &Context<'_>) -> Poll<()> {
        let mut queues = self.lock();
        let has_space = queues.requests.len() < MAX_REQUESTS && queues.request_bytes < MAX_REQUEST_BYTES;
        if has_space && queues.admitted.is_some() { Poll::Ready(()) } else { wait(&mut queues.awaiting_space, context) }
    }

    /// Takes one message of the stream that follows the hello, without its length.
    pub fn push_request(&self, message: Bytes) {
        let mut queues = self.lock();
        queues.request_bytes += message.len();
        queues.requests.push_back(message);
        if queues.requests.len() == 1 {
            queues.ring();
        }
    }

    /// Takes a datagram that arrived at `now`.
    pub fn push_datagram(&self, datagram: &[u8], now: Instant) {
        let mut queues = self.lock();
        if queues.datagrams_in.len() == MAX_DATAGRAMS {
            queues.datagrams_in.clear();
        }
        queues.datagrams_in.push(now, |bytes| bytes.extend_from_slice(datagram));
    }

    /// Ready when there is something to send, which then replaces `sent`. Says whether it is the last.
    pub fn poll_outgoing(&self, context: &Context<'_>, sent: &mut Outgoing) -> Poll<bool> {
        sent.clear();
        let mut queues = self.lock();
        if !std::mem::take(&mut queues.has_outgoing) {
            return wait(&mut queues.awaiting_outgoing, context);
        }
        std::mem::swap(&mut queues.outgoing, sent);
        Poll::Ready(queues.goodbye.is_some())
    }

    /// Notes that the transport has taken so many bytes of the stream. Until then they count as congestion.
    pub fn wrote(&self, bytes: usize) {
        self.lock().backlog -= bytes;
    }

    /// Takes the connection's totals, and gives what it has carried since the last call.
    pub fn set_stats(&self, stats: LinkStats) -> Measure {
        Measure::of_link(std::mem::replace(&mut self.lock().stats, stats), stats)
    }

    /// Notes that the client will send no more. The room still runs the requests that have arrived.
    pub fn hang_up(&self, why: Code) {
        let mut queues = self.lock();
        queues.hung_up.get_or_insert(why);
        queues.ring();
    }

    /// Sends a message that comes from no room, and gives the bytes that the transport has now yet to take.
    pub fn send(&self, message: &ServerMessage) -> usize {
        let message = frame::framed(message);
        self.post(message.len(), |queues| queues.outgoing.share(message));
        self.lock().backlog
    }

    /// Starts closing the connection, unless that has begun already.
    pub fn say_goodbye(&self, fault: Fault) {
        let message = frame::framed(&ServerMessage::Goodbye(fault.clone()));
        self.post(message.len(), |queues| {
            queues.outgoing.share(message);
            queues.goodbye = Some(fault);
            wake(queues.awaiting_goodbye.take());
        });
    }

    /// Ready once the connection is closing, with the reason.
    pub fn poll_goodbye(&self, context: &Context<'_>) -> Poll<Fault> {
        let mut queues = self.lock();
        queues.goodbye.clone().map_or_else(|| wait(&mut queues.awaiting_goodbye, context), Poll::Ready)
    }

    /// Has `add` add so many bytes for the stream, unless the connection is closing.
    fn post(&self, bytes: usize, add: impl FnOnce(&mut Queues)) {
        wake(self.post_quietly(bytes, add));
    }

    /// The same, but gives the writer to wake.
    fn post_quietly(&self, bytes: usize, add: impl FnOnce(&mut Queues)) -> Option<Waker> {
        let mut queues = self.lock();
        if queues.goodbye.is_some() {
            return None;
        }
        queues.backlog += bytes;
        queues.has_outgoing = true;
        add(&mut queues);
        queues.awaiting_outgoing.take()
    }
}

impl Queues {
    fn ring(&self) {
        if let Some((member, doorbell)) = &self.admitted {
            doorbell.ring(*member);
        }
    }
}

/// Asks for the start of a buffer's spare room, which is as much as a usual tick fills.
fn prefetch_end<T>(buffer: &mut Vec<T>) {
    const BYTES: usize = 256;
    let spare = buffer.spare_capacity_mut();
    carom_core::prefetch_all(&spare[..spare.len().min(BYTES / size_of::<T>())]);
}

fn wait<T>(waiter: &mut Option<Waker>, context: &Context<'_>) -> Poll<T> {
    *waiter = Some(context.waker().clone());
    Poll::Pending
}

fn wake(waiter: Option<Waker>) {
    if let Some(waiter) = waiter {
        waiter.wake();
    }
}
