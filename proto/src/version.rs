//! What differs between the protocol's versions.
//!
//! Version 2 keeps version 1's bytes, and lets them grow in two ways: [`Section`]s may follow any message, and some
//! enums may gain variants. So one encoding of a message serves clients of both versions.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::frame::{self, HEADER};
use crate::wire::{Hello, Section};
use crate::{Code, Fault, OLDEST_VERSION, VERSION};

/// How many variants `Request`, `Command` and `Query` have in version 1.
const FIRST_REQUESTS: u32 = 15;
const FIRST_COMMANDS: u32 = 18;
const FIRST_QUERIES: u32 = 9;

/// The version that one connection speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(u32);

/// A message as it was read.
#[derive(Debug, PartialEq)]
pub enum Read<T> {
    /// The message, with those of its sections that this release knows.
    Known(T, Vec<Section>),
    /// Its tag is from a later release.
    UnknownTag,
    /// Its tag is known, but it holds a variant from a later release.
    UnknownContent,
}

impl Version {
    /// Release 1's, which cannot grow.
    pub const FIRST: Self = Self(1);
    /// The newest that this release speaks.
    pub const NEWEST: Self = Self(VERSION);

    /// The newest version that this release shares with a peer which speaks `oldest` to `newest`.
    pub(crate) fn agree(oldest: u32, newest: u32) -> Option<Self> {
        let shared = newest.min(VERSION);
        (shared >= oldest.max(OLDEST_VERSION)).then_some(Self(shared))
    }

    /// The version of the connection that this hello opened.
    pub fn of(hello: &Hello) -> Self {
        Self(hello.version.clamp(OLDEST_VERSION, VERSION))
    }

    /// Its number, as in a hello or a welcome.
    pub fn number(self) -> u32 {
        self.0
    }

    /// Adds a message to `out`, with its length before it, and its sections unless the peer could not read them.
    pub fn append(self, message: &impl Serialize, sections: &[Section], out: &mut Vec<u8>) {
        let start = out.len();
        frame::append(message, out);
        if self > Self::FIRST && !sections.is_empty() {
            self.append_sections(sections, out);
            frame::set_length(&mut out[start..]);
        }
    }

    /// Adds sections to the end of a message or a datagram, unless the peer could not read them.
    pub fn append_sections(self, sections: &[Section], out: &mut Vec<u8>) {
        for section in sections.iter().filter(|_| self > Self::FIRST) {
            frame::write(&(frame::size(section), section), out);
        }
    }

    /// Reads a message or a datagram.
    ///
    /// # Errors
    /// [`Code::Malformed`] if no release could have sent these bytes in this version.
    pub fn read<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<Read<T>, Fault> {
        if self == Self::FIRST {
            return Ok(Read::Known(frame::decode(bytes)?, Vec::new()));
        }
        match postcard::take_from_bytes(bytes) {
            Ok((message, rest)) => Ok(Read::Known(message, read_sections(rest)?)),
            Err(UNKNOWN_VARIANT) if has_unknown_tag::<T>(bytes) => Ok(Read::UnknownTag),
            Err(UNKNOWN_VARIANT) => Ok(Read::UnknownContent),
            Err(error) => Err(frame::unreadable(error)),
        }
    }

    /// Refuses a framed request for which a server of this version would close the connection.
    ///
    /// # Errors
    /// [`Code::Version`] if it came after this version.
    pub fn check_request(self, framed: &[u8]) -> Result<(), Fault> {
        if self > Self::FIRST || is_first_request(&framed[HEADER..]) {
            return Ok(());
        }
        Err(Fault::new(Code::Version, "the server speaks protocol version 1, which does not have this request"))
    }
}

/// Postcard drops serde's message. Of the wire's types only enums raise one, for a number that names no variant.
const UNKNOWN_VARIANT: postcard::Error = postcard::Error::SerdeDeCustom;

fn has_unknown_tag<T: DeserializeOwned>(bytes: &[u8]) -> bool {
    let Ok((_, content)) = postcard::take_from_bytes::<u32>(bytes) else { return false };
    let tag = &bytes[..bytes.len() - content.len()];
    matches!(postcard::from_bytes::<T>(tag), Err(UNKNOWN_VARIANT))
}

fn read_sections(mut bytes: &[u8]) -> Result<Vec<Section>, Fault> {
    let mut sections = Vec::new();
    while !bytes.is_empty() {
        let (section, rest): (&[u8], _) = postcard::take_from_bytes(bytes).map_err(frame::unreadable)?;
        match postcard::take_from_bytes(section) {
            Err(UNKNOWN_VARIANT) => {}
            read => sections.push(frame::whole(read)?),
        }
        bytes = rest;
    }
    Ok(sections)
}

/// Goes by the variants' numbers, so that a new request, command or query needs no entry here.
fn is_first_request(message: &[u8]) -> bool {
    const COMMAND: u32 = 0;
    const QUERY: u32 = 1;
    let Ok(((_tag, _number, request), content)) = postcard::take_from_bytes::<(u32, u64, u32)>(message) else {
        return false;
    };
    let is_among = |count| postcard::from_bytes::<u32>(content).is_ok_and(|variant| variant < count);
    match request {
        COMMAND => is_among(FIRST_COMMANDS),
        QUERY => is_among(FIRST_QUERIES),
        _ => request < FIRST_REQUESTS,
    }
}
