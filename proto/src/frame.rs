//! Messages as bytes. On a stream each is led by its length, as four bytes little-endian; a datagram is one message.

use bytes::{Buf, Bytes, BytesMut};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Code, Fault};

/// The bytes that a frame's length takes.
pub const HEADER: usize = 4;

/// A message with its length before it, ready for a stream.
pub fn framed(message: &impl Serialize) -> Bytes {
    let mut bytes = Vec::with_capacity(64);
    append(message, &mut bytes);
    bytes.into()
}

/// Adds a message to `out`, with its length before it.
pub fn append(message: &impl Serialize, out: &mut Vec<u8>) {
    let start = out.len();
    out.extend_from_slice(&[0; HEADER]);
    write(message, out);
    set_length(&mut out[start..]);
}

pub(crate) fn set_length(frame: &mut [u8]) {
    // A length that does not fit is past every reader's limit, and is refused there.
    let length = u32::try_from(frame.len() - HEADER).unwrap_or(u32::MAX);
    frame[..HEADER].copy_from_slice(&length.to_le_bytes());
}

/// A message alone, ready for a datagram.
pub fn encode(message: &impl Serialize) -> Bytes {
    let mut bytes = Vec::with_capacity(256);
    write(message, &mut bytes);
    bytes.into()
}

/// The bytes that a value takes when encoded.
pub fn size(value: &impl Serialize) -> usize {
    postcard::serialize_with_flavor(value, postcard::ser_flavors::Size::default()).expect(INFALLIBLE)
}

const INFALLIBLE: &str = "wire types always encode";

pub(crate) fn write(message: &impl Serialize, out: &mut Vec<u8>) {
    postcard::serialize_with_flavor(message, Appender(out)).expect(INFALLIBLE);
}

/// Adds to a vector a slice at a time, where postcard's own way of extending one goes byte by byte.
struct Appender<'a>(&'a mut Vec<u8>);

impl postcard::ser_flavors::Flavor for Appender<'_> {
    type Output = ();

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

/// Reads one value that takes up all of `bytes`. A connection reads through its [`Version`](crate::Version).
///
/// # Errors
/// [`Code::Malformed`] if the bytes are not such a message.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Fault> {
    whole(postcard::take_from_bytes(bytes))
}

/// What was read, if nothing was left over.
pub(crate) fn whole<T>(read: postcard::Result<(T, &[u8])>) -> Result<T, Fault> {
    match read.map_err(unreadable)? {
        (message, []) => Ok(message),
        (_, rest) => Err(Fault::new(Code::Malformed, format!("a message has {} bytes too many", rest.len()))),
    }
}

pub(crate) fn unreadable(error: postcard::Error) -> Fault {
    Fault::new(Code::Malformed, format!("a message cannot be read: {error}"))
}

/// Cuts a stream into messages. Its memory follows the bytes that arrive, never the length that they claim.
#[derive(Debug)]
pub struct Splitter {
    buffer: BytesMut,
    limit: usize,
}

impl Splitter {
    /// A splitter that refuses messages of more than `limit` bytes.
    pub fn new(limit: usize) -> Self {
        Self { buffer: BytesMut::new(), limit }
    }

    /// Changes the limit, from the next message on.
    pub fn set_limit(&mut self, limit: usize) {
        self.limit = limit;
    }

    /// Takes more of the stream.
    pub fn push(&mut self, bytes: &[u8]) {
        self.buffer.extend_from_slice(bytes);
    }

    /// The next whole message, without its length.
    ///
    /// # Errors
    /// [`Code::TooLarge`] as soon as a length is over the limit.
    pub fn pop(&mut self) -> Result<Option<Bytes>, Fault> {
        let Some(header) = self.buffer.first_chunk() else { return Ok(None) };
        let length = u32::from_le_bytes(*header) as usize;
        if length > self.limit {
            let message = format!("a message of {length} bytes is over the limit of {}", self.limit);
            return Err(Fault::new(Code::TooLarge, message));
        }
        if self.buffer.len() < HEADER + length {
            return Ok(None);
        }
        self.buffer.advance(HEADER);
        let message = self.buffer.split_to(length).freeze();
        if length > KEPT_CAPACITY {
            self.buffer = BytesMut::from(&self.buffer[..]);
        }
        Ok(Some(message))
    }
}

/// A buffer that grew for a larger message than this is let go, so that one download does not cost memory for ever.
const KEPT_CAPACITY: usize = 16 << 10;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn messages_survive_any_cut() {
        let stream = [framed(&"one"), framed(&""), framed(&"three")].concat();
        for step in 1..=stream.len() {
            let mut splitter = Splitter::new(100);
            let mut words = Vec::new();
            for piece in stream.chunks(step) {
                splitter.push(piece);
                while let Some(message) = splitter.pop().unwrap() {
                    words.push(decode::<String>(&message).unwrap());
                }
            }
            assert_eq!(words, ["one", "", "three"]);
        }
    }

    #[test]
    fn a_long_message_is_refused_from_its_header() {
        let mut splitter = Splitter::new(100);
        splitter.push(&100u32.to_le_bytes());
        assert_eq!(splitter.pop(), Ok(None));

        let mut splitter = Splitter::new(100);
        splitter.push(&101u32.to_le_bytes());
        assert_eq!(splitter.pop().unwrap_err().code, Code::TooLarge);
    }

    #[test]
    fn trailing_bytes_and_false_lengths_are_malformed() {
        assert_eq!(decode::<u8>(&[1, 2]).unwrap_err().code, Code::Malformed);
        assert_eq!(decode::<Vec<u64>>(&[0xff, 0xff, 0xff, 0xff, 0x0f, 1]).unwrap_err().code, Code::Malformed);
    }
}
