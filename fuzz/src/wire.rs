//! The decoders of every message, and the framing.

use carom_core::Level;
use carom_proto::frame::{self, Splitter};
use carom_proto::wire::{ClientDatagram, ClientMessage, LevelSource, Request, ServerDatagram, ServerMessage};
use carom_proto::{Read, Stage, Version};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::exercise;

pub fn check(bytes: &[u8]) {
    let _ = carom_proto::server::greet(bytes);
    decode::<ClientDatagram>(bytes);
    decode::<ServerDatagram>(bytes);
    if let Some(ServerMessage::Level(package)) = decode(bytes) {
        let _refused = Stage::from_package(package).map(|stage| stage.describe());
    }
    if let Some(ClientMessage::Request { request: Request::Setup { level, .. }, .. }) = decode(bytes)
        && let LevelSource::Plain(plain) = level
        && let Ok(level) = Level::try_from(plain)
    {
        exercise::level(&level);
    }
    assert_eq!(split(bytes, usize::MAX), split(bytes, 7), "the messages depend on how the stream is cut");
}

/// What decodes must encode to bytes that are no longer, and that stay the same from then on.
fn decode<T: Serialize + DeserializeOwned>(bytes: &[u8]) -> Option<T> {
    let Read::Known(message, _) = Version::NEWEST.read(bytes).ok()? else { return None };
    let encoded = frame::encode(&message);
    assert!(encoded.len() <= bytes.len() && encoded.len() == frame::size(&message));
    assert_eq!(frame::encode(&frame::decode::<T>(&encoded).expect("a message reads back")), encoded);
    Some(message)
}

/// The messages in a stream that arrives in pieces, and whether it was refused.
fn split(stream: &[u8], piece: usize) -> (Vec<bytes::Bytes>, bool) {
    let (mut splitter, mut messages) = (Splitter::new(256), Vec::new());
    for piece in stream.chunks(piece) {
        splitter.push(piece);
        loop {
            match splitter.pop() {
                Ok(Some(message)) => messages.push(message),
                Ok(None) => break,
                Err(_) => return (messages, true),
            }
        }
    }
    (messages, false)
}
