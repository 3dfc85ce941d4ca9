//! What a connection has yet to send. What is small is copied, for the reason that [`Datagrams`] are.

use bytes::Bytes;

use crate::datagrams::Datagrams;

/// A message up to this size is copied, and a buffer that grew beyond it is let go.
const SMALL_BYTES: usize = 4 << 10;

#[derive(Default)]
pub(crate) struct Outgoing {
    datagrams: Datagrams,
    /// The stream is these pieces, and then the tail.
    pieces: Vec<Bytes>,
    tail: Vec<u8>,
}

impl Outgoing {
    pub fn copy(&mut self, message: &[u8]) {
        self.tail.extend_from_slice(message);
    }

    /// Adds a message that may be large, and that other connections may hold too.
    pub fn share(&mut self, message: Bytes) {
        if message.len() <= SMALL_BYTES {
            return self.copy(&message);
        }
        self.pieces.extend([std::mem::take(&mut self.tail).into(), message]);
    }

    pub fn replace_datagrams(&mut self, newer: &Datagrams) {
        if newer.len() > 0 {
            self.datagrams.copy_from(newer);
        }
    }

    pub fn datagrams(&self) -> impl Iterator<Item = &[u8]> {
        self.datagrams.iter().map(|(bytes, ())| bytes)
    }

    pub fn stream(&self) -> impl Iterator<Item = &[u8]> {
        self.pieces.iter().map(|piece| &piece[..]).chain([&self.tail[..]])
    }

    pub fn clear(&mut self) {
        self.datagrams.clear();
        self.pieces.clear();
        self.tail.clear();
        self.tail.shrink_to(SMALL_BYTES);
    }
}
