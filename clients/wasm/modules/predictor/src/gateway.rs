//! Stands between the TypeScript client and its link, so that the server talks to the Rust session.
//!
//! The session numbers the requests, fetches the level, watches and sends the moves. The page is passed what it would
//! have heard without it: replies under its own numbers, and levels in plain types.

use std::collections::BTreeMap;

use bytes::Bytes;
use carom_proto::client::{Instant, RequestId, Session};
use carom_proto::wire::{ClientDatagram, ClientMessage, Hello, Input, LevelHash, ServerMessage};
use carom_proto::{Code, Fault, Read, Stage, Version, frame};

use crate::round_trip::RoundTrip;

pub struct Gateway {
    pub session: Session,
    /// The page's number for each of its requests.
    numbers: BTreeMap<RequestId, u64>,
    wants_level: bool,
    described: Option<LevelHash>,
    round_trip: RoundTrip,
    /// Whether this connection has had a hello. A further one asks to move to another room.
    has_greeted: bool,
    /// A move to another room that the session refused without asking the server.
    refused_move: Option<RequestId>,
    /// What goes to the server ahead of all that the session still holds.
    outgoing: Vec<u8>,
}

impl Gateway {
    pub fn new(session: Session, wants_level: bool) -> Self {
        Self {
            session,
            numbers: BTreeMap::new(),
            wants_level,
            described: None,
            round_trip: RoundTrip::default(),
            has_greeted: false,
            refused_move: None,
            outgoing: Vec::new(),
        }
    }

    pub fn take_from_page(&mut self, message: &[u8]) -> Result<(), Fault> {
        match frame::decode(message)? {
            ClientMessage::Hello(hello) => self.greet(hello),
            ClientMessage::Request { number, request } => {
                self.numbers.insert(self.session.request(request), number);
            }
            _ => return Err(Fault::new(Code::Version, "carom-client is newer than carom-core")),
        }
        Ok(())
    }

    /// The page's hello has its name, role and latest token, so it is sent in place of the session's.
    fn greet(&mut self, mut hello: Hello) {
        self.outgoing.extend(self.session.poll_stream().unwrap_or_default());
        let asked = if std::mem::replace(&mut self.has_greeted, true) {
            Some(self.session.move_to(hello.room.clone().unwrap_or_default(), None))
        } else {
            self.session.connected();
            None
        };
        if self.session.poll_stream().is_some() {
            hello.simulation = carom_core::SIMULATION_VERSION;
            frame::append(&ClientMessage::Hello(hello), &mut self.outgoing);
        } else {
            self.refused_move = asked;
        }
    }

    /// Takes a message of the server's, and gives those that the page gets for it.
    pub fn take_from_server(&mut self, message: Bytes, now: Instant) -> Result<Vec<Bytes>, Fault> {
        self.session.handle_stream(&(message.len() as u32).to_le_bytes(), now)?;
        self.session.handle_stream(&message, now)?;
        // The page keeps its own backlog of events. Taking the session's acknowledges their batches.
        while self.session.poll_event().is_some() {}

        let mut passed = match Version::NEWEST.read(&message)? {
            Read::Known(ServerMessage::Reply { .. } | ServerMessage::Level(_), _) => Vec::new(),
            Read::Known(ServerMessage::ChunkLevel(hash, package), _) => {
                let description = Stage::from_package(package)?.describe();
                vec![frame::encode(&ServerMessage::ChunkDescription(hash, description))]
            }
            // On leaving for another room, the page fails its own requests.
            Read::Known(ServerMessage::Goodbye(_), _) => {
                self.numbers.clear();
                vec![message]
            }
            _ => vec![message],
        };
        passed.extend(self.new_description());
        passed.extend(self.replies(now));
        Ok(passed)
    }

    fn new_description(&mut self) -> Option<Bytes> {
        let stage = self.session.mirror().filter(|_| self.wants_level)?.stage();
        let is_new = self.described.replace(stage.hash()) != Some(stage.hash());
        is_new.then(|| frame::encode(&ServerMessage::Description(stage.describe())))
    }

    /// The replies that are ready for the page.
    pub fn replies(&mut self, now: Instant) -> Vec<Bytes> {
        let mut replies = Vec::new();
        while let Some((id, answer)) = self.session.poll_reply() {
            if let Some(estimate) = self.round_trip.answered(id, now) {
                self.session.handle_round_trip(estimate);
            }
            if let (Some(_), Err(fault)) = (self.refused_move.take_if(|refused| *refused == id), &answer) {
                replies.push(frame::encode(&ServerMessage::NotMoved(fault.clone())));
            }
            let Some(number) = self.numbers.remove(&id) else { continue };
            let (result, sections) = match answer {
                Ok((reply, sections)) => (Ok(reply), sections),
                Err(fault) => (Err(fault), Vec::new()),
            };
            let mut bytes = Vec::from(frame::encode(&ServerMessage::Reply { number, result }));
            for section in sections {
                bytes.extend(frame::encode(&frame::encode(&section)));
            }
            replies.push(bytes.into());
        }
        replies
    }

    /// The messages that are due at the server.
    pub fn messages(&mut self, now: Instant) -> Result<Vec<Bytes>, Fault> {
        self.round_trip.ping_if_due(&mut self.session, now);
        let mut splitter = frame::Splitter::new(usize::MAX);
        splitter.push(&std::mem::take(&mut self.outgoing));
        splitter.push(&self.session.poll_stream().unwrap_or_default());
        std::iter::from_fn(|| splitter.pop().transpose()).collect()
    }

    /// The datagrams that are due, in pieces of at most `space` bytes. With no space, moves wait and go together.
    pub fn datagrams(&mut self, space: usize, now: Instant) -> Vec<Bytes> {
        let mut datagrams = Vec::new();
        if space > 0 {
            self.session.poll_datagrams(now, |datagram| halve_to_fit(datagram, space, &mut datagrams));
        }
        datagrams
    }

    /// Ends a connection. The page fails its own requests, and decides whether to try another.
    pub fn disconnected(&mut self) {
        let fault = Fault::new(Code::Disconnected, "the connection ended");
        self.session.displace(&fault);
        self.session.refuse_waiting(&fault);
        self.numbers.clear();
        self.outgoing.clear();
        (self.round_trip, self.has_greeted, self.refused_move) = (RoundTrip::default(), false, None);
    }
}

fn halve_to_fit(datagram: Bytes, space: usize, pieces: &mut Vec<Bytes>) {
    match (datagram.len() > space).then(|| frame::decode(&datagram)) {
        Some(Ok(ClientDatagram::Input(Input { ack, first, mut moves }))) if moves.len() > 1 => {
            let rest = moves.split_off(moves.len() / 2);
            let later = Input { ack, first: first + moves.len() as u64, moves: rest };
            for half in [Input { ack, first, moves }, later] {
                halve_to_fit(frame::encode(&ClientDatagram::Input(half)), space, pieces);
            }
        }
        _ => pieces.push(datagram),
    }
}
