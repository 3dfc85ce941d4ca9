//! The room's end of a mailbox.

use std::sync::Arc;
use std::task::Waker;
use std::time::Instant;

use bytes::Bytes;
use carom_proto::wire::{LinkStats, MemberId, ServerMessage};
use carom_proto::{Code, Fault, frame};

use super::{Datagrams, Doorbell, Mailbox, wake};

/// What a room finds when it looks for a request.
pub(crate) enum Mail {
    Request(Bytes),
    Nothing,
    /// No more will come, for this reason.
    Ended(Code),
}

/// The room's end of a [`Mailbox`]. Dropping it closes the connection, so that a room that panics leaves nobody waiting.
pub struct Port(Arc<Mailbox>);

impl Port {
    /// The other end of `mailbox`.
    pub fn new(mailbox: Arc<Mailbox>) -> Self {
        Self(mailbox)
    }

    /// Lets the client's requests in.
    pub(crate) fn admit(&self, member: MemberId, doorbell: Arc<Doorbell>) {
        let mut queues = self.0.lock();
        queues.admitted = Some((member, doorbell));
        queues.ring();
        wake(queues.awaiting_space.take());
    }

    pub(crate) fn next_request(&self) -> Mail {
        let mut queues = self.0.lock();
        let Some(message) = queues.requests.pop_front() else {
            return queues.hung_up.map_or(Mail::Nothing, Mail::Ended);
        };
        queues.request_bytes -= message.len();
        wake(queues.awaiting_space.take());
        Mail::Request(message)
    }

    pub(crate) fn take_datagrams(&self, into: &mut Datagrams<Instant>) {
        let waiting = &mut self.0.lock().datagrams_in;
        into.copy_from(waiting);
        waiting.clear();
    }

    pub(crate) fn send(&self, message: &ServerMessage) {
        self.send_framed(frame::framed(message));
    }

    pub(crate) fn send_framed(&self, message: Bytes) {
        self.0.post(message.len(), |queues| queues.outgoing.share(message));
    }

    /// Sends a tick's batch and datagrams at once, so that they can share a packet. They replace any unsent datagrams.
    /// They go when the writer that this gives is woken.
    #[must_use]
    pub(crate) fn send_tick(&self, batch: &[u8], datagrams: &Datagrams) -> Option<Waker> {
        self.0.post_quietly(batch.len(), |queues| {
            queues.outgoing.copy(batch);
            queues.outgoing.replace_datagrams(datagrams);
        })
    }

    /// Asks for the buffers that [`send_tick`](Self::send_tick) fills, which another core may have had last.
    pub(crate) fn prefetch(&self) {
        self.0.lock().outgoing.prefetch();
    }

    /// Has a batch go with whatever is sent next.
    pub(crate) fn keep_for_later(&self, batch: &[u8]) {
        let mut queues = self.0.lock();
        if queues.goodbye.is_none() {
            queues.backlog += batch.len();
            queues.outgoing.copy(batch);
        }
    }

    /// The bytes for the stream that the transport has yet to take. There are none once the connection is closing.
    pub(crate) fn backlog(&self) -> usize {
        let queues = self.0.lock();
        if queues.goodbye.is_some() { 0 } else { queues.backlog }
    }

    pub(crate) fn stats(&self) -> LinkStats {
        self.0.lock().stats
    }

    /// Closes the connection, and tells the client why.
    pub fn close(self, fault: Fault) {
        self.0.say_goodbye(fault);
    }
}

impl Drop for Port {
    fn drop(&mut self) {
        self.0.say_goodbye(Fault::new(Code::RoomEnded, "the room ended"));
    }
}
