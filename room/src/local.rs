//! A client in the same process as its room.

use std::sync::Arc;
use std::task::{Context, Waker};
use std::time::Instant;

use carom_core::{BodyState, Handle, Move};
use carom_proto::client::{Event, Join, Mirror, Session, Stats};
use carom_proto::frame::Splitter;
use carom_proto::wire::{MemberId, Reply, Request};
use carom_proto::{Code, Fault, MAX_SERVER_MESSAGE};

use crate::{Applicant, Mailbox, Outgoing, Port, Room};

/// The round trips from a hello to being in the room: the welcome, the level, and the first resync.
const JOINING_ROUNDS: usize = 3;

/// A client whose link is a queue in memory, for tests and for a player who hosts.
///
/// It is the network client's own code, so it mirrors, predicts and is held to the rules as any other is. What it sends
/// runs at the room's next [`update`](Room::update). Dropping it leaves the room.
pub struct LocalClient {
    session: Session,
    mailbox: Arc<Mailbox>,
    /// Cuts what the session writes into messages.
    splitter: Splitter,
    incoming: Outgoing,
}

impl LocalClient {
    /// Joins `room`, whichever room `join` names, and with no token.
    ///
    /// # Errors
    /// If the room refuses the client.
    pub fn join(room: &mut Room, join: Join, now: Instant) -> Result<Self, Fault> {
        let (mailbox, incoming) = Default::default();
        let mut client =
            Self { session: Session::new(join), mailbox, splitter: Splitter::new(MAX_SERVER_MESSAGE), incoming };
        client.session.connected();
        client.splitter.push(&client.session.poll_stream().unwrap_or_default());
        let hello = carom_proto::server::greet(&client.splitter.pop()?.unwrap_or_default())?;
        room.admit(Applicant::new(&hello, None), Port::new(client.mailbox.clone()), now);
        for _ in 0..JOINING_ROUNDS {
            client.exchange(now);
            room.update(now);
        }
        client.session.closed().cloned().map_or(Ok(client), Err)
    }

    /// Who it is in the room.
    pub fn member(&self) -> MemberId {
        self.session.welcome().map_or(0, |welcome| welcome.member)
    }

    /// The next event. Keep taking them: a client that does not is seen to lag.
    pub fn poll(&mut self, now: Instant) -> Option<Event> {
        self.exchange(now);
        self.session.advance(now);
        self.session.poll_event()
    }

    /// Asks the room for something. The answer comes from [`poll_reply`](Self::poll_reply).
    pub fn request(&mut self, request: Request, now: Instant) {
        self.session.request(request);
        self.exchange(now);
    }

    /// The next answer. The room gives them in the order of their requests.
    pub fn poll_reply(&mut self, now: Instant) -> Option<Result<Reply, Fault>> {
        self.exchange(now);
        self.session.poll_reply().map(|(_, answer)| answer.map(|(reply, _)| reply))
    }

    /// Moves one of the client's own bodies, and gives the state that it is predicted to end in.
    ///
    /// # Errors
    /// If the room's rules would refuse the move.
    pub fn move_by(&mut self, body: Handle, motion: impl Into<Move>, now: Instant) -> Result<BodyState, Fault> {
        let end = self.session.move_by(body, motion.into(), now)?;
        self.exchange(now);
        Ok(end)
    }

    /// Its copy of what it can see, as of the last poll, unless it joined without one.
    pub fn mirror(&self) -> Option<&Mirror> {
        self.session.mirror()
    }

    /// The time, in ticks, at which to draw others now.
    pub fn view_time(&self, now: Instant) -> f64 {
        self.session.view_time(now)
    }

    /// The totals so far.
    pub fn stats(&self) -> Stats {
        self.session.stats()
    }

    /// Goes without leaving, as when a connection fails. The room keeps its place for a while.
    pub fn vanish(self) {
        self.mailbox.hang_up(Code::Disconnected);
    }

    fn exchange(&mut self, now: Instant) {
        if let Err(fault) = self.receive(now).and_then(|()| self.send(now)) {
            self.mailbox.hang_up(fault.code);
            self.session.close(fault);
        }
    }

    fn receive(&mut self, now: Instant) -> Result<(), Fault> {
        if self.mailbox.poll_outgoing(&Context::from_waker(Waker::noop()), &mut self.incoming).is_ready() {
            self.incoming.datagrams().try_for_each(|datagram| self.session.handle_datagram(datagram, now))?;
            for piece in self.incoming.stream() {
                self.mailbox.wrote(piece.len());
                self.session.handle_stream(piece, now)?;
            }
        }
        Ok(())
    }

    fn send(&mut self, now: Instant) -> Result<(), Fault> {
        self.splitter.push(&self.session.poll_stream().unwrap_or_default());
        while let Some(message) = self.splitter.pop()? {
            self.mailbox.push_request(message);
        }
        self.session.poll_datagrams(now, |datagram| self.mailbox.push_datagram(&datagram, now));
        Ok(())
    }
}

impl Drop for LocalClient {
    fn drop(&mut self) {
        self.mailbox.hang_up(Code::Left);
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::task::Wake;

    use super::*;
    use crate::{Setup, Stage, Thread};

    #[derive(Default)]
    struct Writer(AtomicBool);

    impl Wake for Writer {
        fn wake(self: Arc<Self>) {
            self.0.store(true, Ordering::Relaxed);
        }
    }

    #[test]
    fn a_writer_is_woken_after_a_turn_by_a_flush_or_by_the_end_of_the_room() {
        let endings: [fn(&mut Option<Room>); 2] = [|room| room.as_mut().unwrap().flush(), |room| *room = None];
        for end_turn in endings {
            let now = Instant::now();
            let mut room = Room::open(Setup::new("main", Stage::default()), now).unwrap();
            let mut client = LocalClient::join(&mut room, Join::spectator("main"), now).unwrap();
            let writer = Arc::new(Writer::default());
            let waker = Waker::from(writer.clone());
            while client.mailbox.poll_outgoing(&Context::from_waker(&waker), &mut client.incoming).is_ready() {}

            room.take_turn(room.next_update(), Thread::Own);
            assert!(!writer.0.load(Ordering::Relaxed));
            let mut room = Some(room);
            end_turn(&mut room);
            assert!(writer.0.load(Ordering::Relaxed));
        }
    }
}
