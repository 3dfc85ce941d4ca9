//! The client's end: what it asks for, what it hears, and its copy of the world.

mod bodies;
mod chunks;
mod clock;
mod contacts;
mod event;
mod fade;
mod instant;
mod join;
mod mirror;
mod mirror_body;
mod moves;
mod picture;
mod poses;
mod prediction;
mod receive;
mod relocation;
mod requests;
mod support;
mod track;

use std::collections::VecDeque;
use std::time::Duration;

use bytes::Bytes;
use carom_core::{BodyState, Handle, Move};

pub use event::{Event, Stats, Tick};
#[doc(hidden)]
pub use instant::Instant;
pub use join::{Join, LevelCache};
pub use mirror::Mirror;
pub use mirror_body::MirrorBody;
#[doc(hidden)]
pub use requests::{Answer, RequestId};

use crate::frame::{self, Splitter};
use crate::wire::{ClientDatagram, ClientMessage, Corrections, PlayerMove, Request, Welcome};
use crate::{Code, Fault, MAX_PENDING_MOVES, MAX_SERVER_MESSAGE, Version};
use chunks::ChunkStore;
use clock::Clock;
use moves::MoveSender;
use picture::Frame;
use requests::Requests;

/// With this many events untaken the connection is given up. Ticks stop long before, so only messages get here.
const MAX_QUEUED_EVENTS: usize = 1 << 16;
/// A game may read the mirror once for each body, and those readings share one drawing.
const SHORTEST_FRAME: Duration = Duration::from_millis(1);
const LONGEST_FRAME: Duration = Duration::from_millis(250);
/// How often a client that has had corrections tells the server of them.
const CORRECTIONS_PERIOD: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, PartialEq)]
enum Phase {
    Offline,
    /// The hello is out.
    Greeting,
    /// Welcomed, and waiting for the level. A mirror, if there is one, is still that of the world before.
    Fetching,
    /// Waiting for the first resync.
    Loading,
    Ready,
    /// Still in its room, with a hello for another out.
    Moving(relocation::Moving),
    Closed(Fault),
}

/// A client's place in a room, which lasts across connections.
///
/// Whoever owns the socket calls [`Session::connected`], then feeds the `handle_*` calls and drains the `poll_*` calls
/// until the connection ends with [`Session::disconnected`]. The game makes moves and requests, and takes events.
#[doc(hidden)]
#[derive(Debug)]
pub struct Session {
    join: Join,
    phase: Phase,
    /// The last welcome, and the clock that it started.
    room: Option<(Welcome, Clock)>,
    may_resume: bool,
    /// Whether this connection is a later one, and has yet to be welcomed.
    is_reconnecting: bool,
    splitter: Splitter,
    requests: Requests,
    moves: MoveSender,
    mirror: Option<Mirror>,
    chunks: ChunkStore,
    contacts: crate::Balancer,
    /// Each with the batch that taking it acknowledges, if it came from one on this connection.
    events: VecDeque<(Event, Option<u64>)>,
    stats: Stats,
    has_synced: bool,
    /// The session must watch a new world, once it knows whether the game's own latest watch was granted.
    owes_watch: bool,
    /// The number of the last move that a batch has answered for.
    last_answered: u64,
    /// The number of this connection's last resync. Updates from before it may be of a time that was undone.
    last_resync: u64,
    /// When the mirror was last drawn, and the view time then.
    drawn: Option<(Instant, f64)>,
    corrections_told: Option<Instant>,
}

impl Session {
    /// A session that has yet to connect.
    pub fn new(join: Join) -> Self {
        Self {
            join,
            phase: Phase::Offline,
            room: None,
            may_resume: false,
            is_reconnecting: false,
            splitter: Splitter::new(MAX_SERVER_MESSAGE),
            requests: Requests::default(),
            moves: MoveSender::default(),
            mirror: None,
            chunks: ChunkStore::default(),
            contacts: crate::Balancer::default(),
            events: VecDeque::new(),
            stats: Stats::default(),
            has_synced: false,
            owes_watch: false,
            last_answered: 0,
            last_resync: 0,
            drawn: None,
            corrections_told: None,
        }
    }

    /// Starts on a new connection, resuming if there was one before.
    pub fn connected(&mut self) {
        if self.phase == Phase::Offline {
            let resume = self.welcome().filter(|_| self.may_resume).map(|welcome| welcome.resume);
            frame::append(&ClientMessage::Hello(self.join.hello(resume)), &mut self.requests.outgoing);
            self.splitter = Splitter::new(MAX_SERVER_MESSAGE);
            self.is_reconnecting = self.room.is_some();
            self.phase = Phase::Greeting;
        }
    }

    /// Ends a connection, or an attempt at one, and says whether another is worth trying.
    pub fn disconnected(&mut self, fault: &Fault) -> bool {
        let passing = matches!(fault.code, Code::Disconnected | Code::Lagging | Code::Timeout | Code::Expired);
        // A private room ends with its connection.
        if !passing || self.room.is_none() || self.join.room.is_none() || self.closed().is_some() {
            self.close(fault.clone());
            return false;
        }
        self.may_resume &= fault.code != Code::Expired;
        self.displace(fault);
        true
    }

    /// Ends the session, and fails every request that is still open.
    pub fn close(&mut self, fault: Fault) {
        if self.closed().is_none() {
            self.abandon_move(&fault);
            self.requests.fail_in_flight(&fault);
            self.requests.fail_waiting(&fault);
            self.events.push_back((Event::Closed(fault.clone()), None));
            self.phase = Phase::Closed(fault);
        }
    }

    /// Fails the requests that are waiting for a connection, when none is being tried for now.
    pub fn refuse_waiting(&mut self, fault: &Fault) {
        self.requests.fail_waiting(fault);
    }

    /// Takes the transport's estimate of the round trip.
    pub fn handle_round_trip(&mut self, round_trip: Duration) {
        self.stats.round_trip = round_trip;
    }

    /// What is to be written to the stream.
    pub fn poll_stream(&mut self) -> Option<Bytes> {
        let bytes = std::mem::take(&mut self.requests.outgoing);
        (!bytes.is_empty()).then(|| bytes.into())
    }

    /// Hands `send` the datagrams that are due, and says when to call again if nothing else happens first.
    pub fn poll_datagrams(&mut self, now: Instant, mut send: impl FnMut(Bytes)) -> Option<Instant> {
        let period = self.room.as_ref().filter(|_| self.is_ready())?.1.period();
        // Moves are repeated a little slower than a game makes new ones, unless being a tick late would show.
        let is_urgent = self.mirror.as_ref().is_some_and(Mirror::is_among_moving_solids);
        let repeat = period.mul_f32(if is_urgent { 1.1 } else { 2.0 });
        if self.moves.deadline(repeat, now)? <= now {
            self.moves.send(now, &mut send);
            self.corrections_to_tell(now).into_iter().for_each(|datagram| send(frame::encode(&datagram)));
        }
        self.moves.deadline(repeat, now)
    }

    fn corrections_to_tell(&mut self, now: Instant) -> Option<ClientDatagram> {
        let corrections = self.mirror.as_ref()?.corrections();
        let is_due = self.corrections_told.is_none_or(|told| now >= told + CORRECTIONS_PERIOD);
        if corrections.count == 0 || !is_due || self.welcome()?.version == Version::FIRST.number() {
            return None;
        }
        self.corrections_told = Some(now);
        Some(ClientDatagram::Corrections(corrections))
    }

    /// The next event. Taking a tick acknowledges it, so a game that stops taking them is seen to lag.
    pub fn poll_event(&mut self) -> Option<Event> {
        let (event, batch) = self.events.pop_front()?;
        if let Some(batch) = batch {
            self.moves.acknowledge(batch);
        }
        Some(event)
    }

    /// How many events are waiting to be taken.
    pub fn queued_events(&self) -> usize {
        self.events.len()
    }

    /// The next answer to a [`request`](Self::request).
    pub fn poll_reply(&mut self) -> Option<(RequestId, Answer)> {
        self.requests.take_reply()
    }

    /// Asks the room for something, now or as soon as there is a connection.
    pub fn request(&mut self, request: Request) -> RequestId {
        let id = self.requests.ask(request);
        match &self.phase {
            Phase::Ready => self.requests.release(),
            Phase::Closed(fault) => self.requests.fail_waiting(fault),
            _ => {}
        }
        id
    }

    /// Moves one of the client's own bodies, and gives the state that it is predicted to end in.
    ///
    /// # Errors
    /// If the server would refuse the move, or very many moves await it already. Nothing is then sent.
    pub fn move_by(&mut self, body: Handle, motion: Move, now: Instant) -> Result<BodyState, Fault> {
        if let Some(fault) = self.closed() {
            return Err(fault.clone());
        }
        let (Some((welcome, clock)), Some(mirror), Some(_)) = (&mut self.room, &mut self.mirror, self.join.watch)
        else {
            return Err(Fault::new(
                Code::BadCommand,
                "only a client that has joined with a mirror and a watch can move",
            ));
        };
        if self.moves.is_full() {
            return Err(Fault::new(Code::Busy, format!("{MAX_PENDING_MOVES} moves already await the server")));
        }
        welcome.allowance.check(&motion.into())?;
        let present = clock.present(self.stats.round_trip, mirror.is_among_moving_solids(), now);
        let (tick, warps, end) = mirror.predict(body, self.moves.next_number(), motion, present)?;
        let (tick, after) = (if clock.is_paused() { 0 } else { tick }, self.requests.last_change());
        self.moves.push(PlayerMove { tick, after, body: body.into(), warps, motion: motion.into() });
        self.stats.moves_sent += 1;
        // A game that never draws must still learn that it is among moving solids.
        if self.drawn.is_none_or(|(then, _)| now >= then + LONGEST_FRAME) {
            self.advance(now);
        }
        Ok(end)
    }

    /// The number that the next move will have, as in [`Tick::applied`].
    pub fn next_move(&self) -> u64 {
        self.moves.next_number()
    }

    /// Brings the mirror's prediction and its poses up to `now`. Gives the view time to draw them with.
    pub fn advance(&mut self, now: Instant) -> f64 {
        let (Some((_, clock)), Some(mirror)) = (&mut self.room, &mut self.mirror) else { return self.view_time(now) };
        let passed = self.drawn.map_or(Duration::MAX, |(then, _)| now.saturating_duration_since(then));
        if let Some((_, view)) = self.drawn.filter(|_| passed < SHORTEST_FRAME && mirror.is_drawn()) {
            return view;
        }
        let view = clock.view_time(now);
        let present = clock.present(self.stats.round_trip, mirror.is_among_moving_solids(), now);
        mirror.draw(Frame { view, present, seconds: passed.as_secs_f32() });
        self.drawn = Some((now, view));
        view
    }

    /// Whether the client is in its room, with the level and the first resync if it asked for them.
    pub fn is_ready(&self) -> bool {
        self.phase == Phase::Ready
    }

    /// Why the session ended, if it has.
    pub fn closed(&self) -> Option<&Fault> {
        if let Phase::Closed(fault) = &self.phase { Some(fault) } else { None }
    }

    /// What the server said on admitting the client.
    pub fn welcome(&self) -> Option<&Welcome> {
        self.room.as_ref().map(|(welcome, _)| welcome)
    }

    /// The client's copy of what it can see, as of the last [`advance`](Self::advance).
    pub fn mirror(&self) -> Option<&Mirror> {
        self.mirror.as_ref()
    }

    /// The time, in ticks, at which to draw others now. A lag-compensated query names it.
    pub fn view_time(&self, now: Instant) -> f64 {
        self.room.as_ref().map_or(0.0, |(_, clock)| clock.view_time(now))
    }

    /// The totals so far.
    pub fn stats(&self) -> Stats {
        self.mirror.as_ref().map(Mirror::corrections).unwrap_or_default().count_in(self.stats)
    }
}
