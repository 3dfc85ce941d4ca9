//! A client's requests, from being asked to being answered.

use std::collections::VecDeque;

use crate::wire::{ClientMessage, Reply, Request, Section, Watch, Welcome};
use crate::{Code, Fault, Version, frame};

/// The most requests that may await an answer.
const MAX_OUTSTANDING: usize = 16_384;

/// Names a request until its reply has been taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RequestId(u64);

/// A reply, with the sections that came with it.
pub type Answer = Result<(Reply, Vec<Section>), Fault>;

/// What the server can be sent without closing the connection.
#[derive(Clone, Copy, Debug)]
struct Terms {
    version: Version,
    message_bytes: usize,
}

impl Default for Terms {
    fn default() -> Self {
        Self { version: Version::FIRST, message_bytes: 0 }
    }
}

impl Terms {
    fn check(self, framed: &[u8]) -> Result<(), Fault> {
        let (length, limit) = (framed.len() - frame::HEADER, self.message_bytes);
        if length > limit {
            let message = format!("a request of {length} bytes is over the limit of {limit}");
            return Err(Fault::new(Code::TooLarge, message));
        }
        self.version.check_request(framed)
    }
}

#[derive(Debug)]
struct Sent {
    /// The session's own requests have none.
    id: Option<RequestId>,
    /// What it asks to be sent every tick, if it is a watch.
    watch: Option<Watch>,
}

#[derive(Debug, Default)]
pub(super) struct Requests {
    terms: Terms,
    last_id: u64,
    /// Asked for while there was no connection ready.
    waiting: VecDeque<(RequestId, Request)>,
    /// Sent and not answered, oldest first.
    in_flight: VecDeque<Sent>,
    answered: VecDeque<(RequestId, Answer)>,
    last_number: u64,
    last_change: u64,
    /// What is to be written to the stream.
    pub outgoing: Vec<u8>,
}

impl Requests {
    pub fn welcomed(&mut self, welcome: &Welcome, version: Version) {
        self.terms = Terms { version, message_bytes: welcome.allowance.message_bytes as usize };
    }

    pub fn next_id(&mut self) -> RequestId {
        self.last_id += 1;
        RequestId(self.last_id)
    }

    /// Answers for something that was not sent as a request.
    pub fn conclude(&mut self, id: RequestId, answer: Answer) {
        self.answered.push_back((id, answer));
    }

    pub fn ask(&mut self, request: Request) -> RequestId {
        let id = self.next_id();
        if self.waiting.len() + self.in_flight.len() < MAX_OUTSTANDING {
            self.waiting.push_back((id, request));
        } else {
            let fault = Fault::new(Code::Busy, format!("{MAX_OUTSTANDING} requests already await an answer"));
            self.answered.push_back((id, Err(fault)));
        }
        id
    }

    /// Sends the waiting requests. One that the server would close the connection for is refused here.
    pub fn release(&mut self) {
        while let Some((id, request)) = self.waiting.pop_front() {
            if let Err(fault) = self.send(Some(id), request) {
                self.answered.push_back((id, Err(fault)));
            }
        }
    }

    pub fn send(&mut self, id: Option<RequestId>, request: Request) -> Result<(), Fault> {
        let changes_world =
            matches!(request, Request::Command(_) | Request::Spawn(_) | Request::SpawnWith(..) | Request::Give { .. });
        let watch = if let Request::Watch(watch) = request { Some(watch) } else { None };
        let (start, number) = (self.outgoing.len(), self.last_number + 1);
        frame::append(&ClientMessage::Request { number, request }, &mut self.outgoing);
        if let Err(fault) = self.terms.check(&self.outgoing[start..]) {
            self.outgoing.truncate(start);
            return Err(fault);
        }
        self.in_flight.push_back(Sent { id, watch });
        self.last_number = number;
        if changes_world {
            self.last_change = number;
        }
        Ok(())
    }

    /// The number of the last request that a move must not overtake.
    pub fn last_change(&self) -> u64 {
        self.last_change
    }

    pub fn has_watch_in_flight(&self) -> bool {
        self.in_flight.iter().any(|sent| sent.watch.is_some())
    }

    /// Takes a reply, and gives the watch that it grants. The session cannot go on if its own request was refused.
    pub fn answer(&mut self, number: u64, result: Answer) -> Result<Option<Watch>, Fault> {
        let expected = self.last_number + 1 - self.in_flight.len() as u64;
        let Some(Sent { id, watch }) = self.in_flight.pop_front_if(|_| number == expected) else {
            return Err(Fault::new(Code::Malformed, format!("reply {number} came out of turn")));
        };
        let granted = watch.filter(|_| result.is_ok());
        match id {
            Some(id) => self.answered.push_back((id, result)),
            None => drop(result?),
        }
        Ok(granted)
    }

    pub fn take_reply(&mut self) -> Option<(RequestId, Answer)> {
        self.answered.pop_front()
    }

    /// Fails what was sent on a connection that has ended. It is never sent again, since it may have run.
    pub fn fail_in_flight(&mut self, fault: &Fault) {
        self.answered.extend(self.in_flight.drain(..).filter_map(|sent| Some((sent.id?, Err(fault.clone())))));
        self.outgoing.clear();
        (self.last_number, self.last_change) = (0, 0);
    }

    pub fn fail_waiting(&mut self, fault: &Fault) {
        self.answered.extend(self.waiting.drain(..).map(|(id, _)| (id, Err(fault.clone()))));
    }
}
