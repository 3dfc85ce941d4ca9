//! The rooms of a server, by name: making them, finding them and ending them.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use carom_proto::{Code, Fault};
use serde::Serialize;
use tokio::sync::mpsc;

use crate::access::Applicant;
use crate::mailbox::Port;
use crate::recording::Recorder;
use crate::room::{self, Notice};
use crate::{Error, Measure, Options};

/// A room, as an operator sees it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RoomSummary {
    /// Its name. That of a private room starts with `~`.
    pub name: String,
    /// The name of its level, which is empty in a private room.
    pub level: String,
    /// Its last tick.
    pub tick: u64,
    /// Whether it ticks only when it is stepped.
    pub paused: bool,
    /// Connected players.
    pub players: usize,
    /// Connected spectators.
    pub spectators: usize,
    /// Connected backends.
    pub backends: usize,
    /// Bodies in its world.
    pub bodies: usize,
}

/// What a room shares with the directory.
#[derive(Clone)]
pub(crate) struct Listing {
    pub notices: mpsc::UnboundedSender<Notice>,
    summary: Arc<Mutex<RoomSummary>>,
}

impl Listing {
    pub fn summary(&self) -> MutexGuard<'_, RoomSummary> {
        self.summary.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) struct Directory {
    options: Options,
    recorder: Option<Recorder>,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    rooms: BTreeMap<String, Listing>,
    private_rooms_made: u64,
    is_draining: bool,
}

impl Directory {
    pub fn new(options: Options) -> Result<Arc<Self>, Error> {
        let recorder = options.record.as_deref().map(|folder| Recorder::start(folder, options.observer.clone()));
        Ok(Arc::new(Self { recorder: recorder.transpose()?, options, state: Mutex::default() }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn recorder(&self) -> Option<&Recorder> {
        self.recorder.as_ref()
    }

    /// Hands a client to its room, or closes its port with the reason why not.
    pub fn join(self: &Arc<Self>, applicant: Applicant, port: Port) {
        let mut state = self.state();
        match self.find_or_make(&mut state, &applicant) {
            // It is sent under the lock, so that a room cannot expire with a client on its way in.
            Ok(listing) => drop(listing.notices.send(Notice::Arrival(applicant, port))),
            Err(fault) => port.close(fault),
        }
    }

    fn find_or_make(self: &Arc<Self>, state: &mut State, applicant: &Applicant) -> Result<Listing, Fault> {
        let existing = applicant.room.as_ref().and_then(|name| state.rooms.get(name)).cloned();
        if applicant.resume.is_some() {
            return existing.ok_or_else(|| Fault::new(Code::Expired, "the room has ended"));
        }
        if state.is_draining {
            return Err(Fault::new(Code::Draining, "the server is shutting down, and takes no new clients"));
        }
        if let Some(listing) = existing {
            return Ok(listing);
        }
        let limit = self.options.limits.max_rooms;
        if state.rooms.len() >= limit {
            return Err(Fault::new(Code::Full, format!("the server has its limit of {limit} rooms")));
        }
        // No client can name a room with a `~`.
        let name = applicant.room.clone().unwrap_or_else(|| {
            state.private_rooms_made += 1;
            format!("~{}", state.private_rooms_made)
        });
        let (notices, inbox) = mpsc::unbounded_channel();
        let summary = Arc::new(Mutex::new(RoomSummary { name: name.clone(), ..RoomSummary::default() }));
        let listing = Listing { notices, summary };
        state.rooms.insert(name.clone(), listing.clone());
        let task =
            tokio::spawn(room::run(name.clone(), applicant.room.is_none(), self.clone(), listing.clone(), inbox));
        tokio::spawn(self.clone().watch_over(name, task));
        Ok(listing)
    }

    /// Clears up after a room that panics. One that ends in the ordinary way takes itself off the list.
    async fn watch_over(self: Arc<Self>, name: String, task: tokio::task::JoinHandle<()>) {
        if task.await.is_err_and(|error| error.is_panic()) {
            self.state().rooms.remove(&name);
            tracing::error!(room = name, "room ended in a panic");
            self.options.observer.observe(Measure::RoomPanicked);
        }
    }

    /// Takes a room off the list, unless `is_wanted`, which is asked while no client can join.
    pub fn delist(&self, name: &str, is_wanted: impl FnOnce() -> bool) -> bool {
        let mut state = self.state();
        !is_wanted() && state.rooms.remove(name).is_some()
    }

    pub fn summaries(&self) -> Vec<RoomSummary> {
        self.state().rooms.values().map(|listing| listing.summary().clone()).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.state().rooms.is_empty()
    }

    pub fn is_draining(&self) -> bool {
        self.state().is_draining
    }

    pub fn drain(&self, deadline: Instant) {
        self.state().is_draining = true;
        self.tell_rooms(|| Notice::Drain(deadline));
    }

    pub fn close_rooms(&self, fault: &Fault) {
        self.tell_rooms(|| Notice::Close(fault.clone()));
    }

    pub fn recordings_are_written(&self) -> bool {
        self.recorder.as_ref().is_none_or(Recorder::is_idle)
    }

    fn tell_rooms(&self, notice: impl Fn() -> Notice) {
        for listing in self.state().rooms.values() {
            let _ = listing.notices.send(notice());
        }
    }
}
