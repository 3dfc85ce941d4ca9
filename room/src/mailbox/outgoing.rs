//! What a connection has yet to send. What is small is copied, for the reason that [`Datagrams`] are.

use bytes::Bytes;

use super::{Datagrams, prefetch_end};

/// A message up to this size is copied, and a buffer that grew beyond it is let go.
const SMALL_BYTES: usize = 4 << 10;

/// What a [`Mailbox`](super::Mailbox) hands its connection to send. Its memory is used again.
#[derive(Default)]
pub struct Outgoing {
    datagrams: Datagrams,
    /// The stream is these pieces, and then the tail.
    pieces: Vec<Bytes>,
    tail: Vec<u8>,
}

impl Outgoing {
    pub(super) fn copy(&mut self, message: &[u8]) {
        self.tail.extend_from_slice(message);
    }

    /// Adds a message that may be large, and that other connections may hold too.
    pub(super) fn share(&mut self, message: Bytes) {
        if message.len() <= SMALL_BYTES {
            return self.copy(&message);
        }
        self.pieces.extend([std::mem::take(&mut self.tail).into(), message]);
    }

    pub(super) fn replace_datagrams(&mut self, newer: &Datagrams) {
        if newer.len() > 0 {
            self.datagrams.copy_from(newer);
        }
    }

    /// The datagrams.
    pub fn datagrams(&self) -> impl Iterator<Item = &[u8]> {
        self.datagrams.iter().map(|(bytes, ())| bytes)
    }

    /// The next pieces of the stream, in order.
    pub fn stream(&self) -> impl Iterator<Item = &[u8]> {
        self.pieces.iter().map(|piece| &piece[..]).chain([&self.tail[..]])
    }

    pub(super) fn prefetch(&mut self) {
        self.datagrams.prefetch();
        prefetch_end(&mut self.tail);
    }

    pub(super) fn clear(&mut self) {
        self.datagrams.clear();
        self.pieces.clear();
        self.tail.clear();
        self.tail.shrink_to(SMALL_BYTES);
    }
}
