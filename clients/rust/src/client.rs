//! The game's handle on its session.

use std::sync::Arc;
use std::thread::JoinHandle;

use carom_core::{BodyState, Handle, Move};
use tokio::time::Instant;

use crate::pending::Unpack;
use crate::shared::Shared;
use crate::wire::{Reply, Request, Welcome};
use crate::{Code, Event, Fault, Mirror, Options, Pending, Stats, driver};

/// A place in a room on a server. No call but [`shut_down`](Self::shut_down) blocks, and dropping it leaves the room.
///
/// Take its events regularly, with [`poll`](Self::poll) or [`next`](Self::next): the server treats a client that does
/// not as lagging.
pub struct Client {
    shared: Arc<Shared>,
    thread: Option<JoinHandle<()>>,
}

impl Client {
    /// Joins a room, running the connection as a task of the current tokio runtime.
    ///
    /// # Errors
    /// If the server cannot be reached or verified, or refuses the client.
    pub async fn connect(options: Options) -> Result<Self, Fault> {
        let client = Self { shared: Arc::new(Shared::new(options.join.clone())), thread: None };
        tokio::spawn(driver::run(client.shared.clone(), options));
        client.joined().await?;
        Ok(client)
    }

    /// Starts joining a room on a thread of its own, for a program with no async runtime.
    ///
    /// The outcome comes as [`Event::Joined`] or [`Event::Closed`], and from [`joined`](Self::joined). Requests can be
    /// made at once, and wait for it.
    pub fn start(options: Options) -> Self {
        let shared = Arc::new(Shared::new(options.join.clone()));
        let work = driver::run(shared.clone(), options);
        let started = tokio::runtime::Builder::new_current_thread().enable_all().build().and_then(|runtime| {
            std::thread::Builder::new().name("carom-client".into()).spawn(move || runtime.block_on(work))
        });
        if let Err(error) = &started {
            let fault = Fault::new(Code::Disconnected, format!("cannot start the client's thread: {error}"));
            shared.change(|state| state.session.close(fault));
        }
        Self { shared, thread: started.ok() }
    }

    /// Is answered once the client is in its room, or has failed to get there.
    pub fn joined(&self) -> Pending<()> {
        let (answer, pending) = Pending::new(|_, _| Some(()));
        self.shared.change(|state| state.awaiting_join.push(answer));
        pending
    }

    /// Players and spectators: leaves the room for another of the same server, on the same connection.
    ///
    /// Its bodies are removed, and [`Event::Joined`] follows. If the other room refuses it, it stays where it is.
    pub fn move_to(&self, room: impl Into<String>, token: Option<String>) -> Pending<()> {
        let (answer, pending) = Pending::new(|_, _| Some(()));
        self.shared.change(|state| state.awaiting_reply.insert(state.session.move_to(room.into(), token), answer));
        pending
    }

    /// Leaves the room for good, after the requests already sent have run. The client's bodies are removed.
    pub fn leave(&self) -> Pending<()> {
        let (answer, pending) = Pending::new(|_, _| Some(()));
        self.shared.change(|state| state.awaiting_end.push(answer));
        self.shared.is_leaving.notify_one();
        pending
    }

    /// Leaves, and blocks until the thread of a [started](Self::start) client has ended: at most a few seconds.
    pub fn shut_down(mut self) {
        self.shared.is_leaving.notify_one();
        // The thread can have ended in a panic only after saying so, and has closed the session either way.
        let _ = self.thread.take().map(JoinHandle::join);
    }

    /// The next event, if there is one.
    pub fn poll(&self) -> Option<Event> {
        self.shared.lock().session.poll_event()
    }

    /// Waits for the next event. It gives `None` after [`Event::Closed`], and loses nothing if it is cancelled.
    pub async fn next(&self) -> Option<Event> {
        loop {
            let has_events = self.shared.has_events.notified();
            {
                let session = &mut self.shared.lock().session;
                if session.queued_events() > 0 || session.closed().is_some() {
                    return session.poll_event();
                }
            }
            has_events.await;
        }
    }

    /// Moves one of the client's own bodies, and gives at once the state that it is predicted to end in.
    ///
    /// # Errors
    /// If the body is not the client's, the move is longer than the room allows, very many moves await the server, or
    /// the session is over.
    #[doc(alias = "client-side prediction", alias = "reconciliation")]
    pub fn move_by(&self, body: Handle, motion: Move) -> Result<BodyState, Fault> {
        let end = self.shared.lock().session.move_by(body, motion, Instant::now().into_std())?;
        self.shared.has_moves.notify_one();
        Ok(end)
    }

    /// Reads the mirror, with the time at which to draw others now. There is none before the client has joined.
    ///
    /// The connection waits while `read` runs, and so would any call to this client from within it.
    pub fn view<T>(&self, read: impl FnOnce(&Mirror, f64) -> T) -> Option<T> {
        let session = &mut self.shared.lock().session;
        let time = session.advance(Instant::now().into_std());
        session.mirror().map(|mirror| read(mirror, time))
    }

    /// The time, in ticks, at which others are drawn now. A query that names it sees what the player saw.
    pub fn view_time(&self) -> f64 {
        self.shared.lock().session.view_time(Instant::now().into_std())
    }

    /// What the server said on admitting the client: who it is, the room's settings, and its limits.
    pub fn welcome(&self) -> Option<Welcome> {
        self.shared.lock().session.welcome().cloned()
    }

    /// The totals so far.
    pub fn stats(&self) -> Stats {
        let session = &mut self.shared.lock().session;
        session.advance(Instant::now().into_std());
        session.stats()
    }

    /// Asks the room for anything that the protocol has.
    pub fn request(&self, request: Request) -> Pending<Reply> {
        self.ask(request, |reply, _| Some(reply))
    }

    pub(crate) fn ask<T>(&self, request: Request, unpack: Unpack<T>) -> Pending<T> {
        let (answer, pending) = Pending::new(unpack);
        self.shared.change(|state| state.awaiting_reply.insert(state.session.request(request), answer));
        pending
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.shared.is_leaving.notify_one();
    }
}

impl std::fmt::Debug for Client {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Client").field("stats", &self.stats()).finish_non_exhaustive()
    }
}
