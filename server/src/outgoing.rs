//! What a connection has yet to send.
//!
//! What is small is copied to buffers that the connection keeps, so that a tick allocates nothing that another thread
//! must free.

use bytes::Bytes;

/// A message up to this size is copied, and a buffer that grew beyond it is let go.
const SMALL_BYTES: usize = 4 << 10;

/// Some datagrams, end to end.
#[derive(Default)]
pub(crate) struct Datagrams {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Datagrams {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    /// Adds the datagram that `append` writes.
    pub fn push<T>(&mut self, append: impl FnOnce(&mut Vec<u8>) -> T) -> T {
        let result = append(&mut self.bytes);
        self.ends.push(self.bytes.len());
        result
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.ends.iter().scan(0, |start, &end| Some(&self.bytes[std::mem::replace(start, end)..end]))
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
    }
}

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
            self.datagrams.bytes.clone_from(&newer.bytes);
            self.datagrams.ends.clone_from(&newer.ends);
        }
    }

    pub fn datagrams(&self) -> impl Iterator<Item = &[u8]> {
        self.datagrams.iter()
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
