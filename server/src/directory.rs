//! The rooms of a server, by name: making them, finding them and ending them.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, RwLock};
use std::time::Instant;

use carom_proto::wire::Control;
use carom_proto::{Code, Fault, Stage};
use carom_room::{Applicant, Bans, Port, RoomSummary, Setup};
use tokio::sync::{broadcast, mpsc, oneshot, watch};

use crate::options::family;
use crate::recorder::Recorder;
use crate::saves::Saves;
use crate::task::{self, Notice};
use crate::{Error, Levels, Measure, Options};

/// Starts the name of a private room. No client can name a room with it.
const PRIVATE: char = '~';
/// How many arrivals the lobby may fall behind by.
const MAX_ARRIVALS: usize = 4096;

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
    /// Those of `options` at first.
    levels: RwLock<Arc<Levels>>,
    recorder: Option<Recorder>,
    saves: Option<Saves>,
    state: Mutex<State>,
    arrivals: broadcast::Sender<String>,
    is_draining: watch::Sender<bool>,
}

#[derive(Default)]
struct State {
    rooms: BTreeMap<String, Listing>,
    /// By room. A ban outlasts a room that ends, or its player would only have to wait for that.
    bans: BTreeMap<String, Bans>,
    private_rooms_made: u64,
}

impl Directory {
    pub fn new(mut options: Options) -> Result<Arc<Self>, Error> {
        let levels = RwLock::new(Arc::new(std::mem::replace(&mut options.levels, Levels::new(Stage::default()))));
        let recorder = options.record.as_deref().map(|folder| Recorder::start(folder, options.observer.clone()));
        let saves = options.state.as_deref().map(|folder| Saves::start(folder, options.observer.clone()));
        Ok(Arc::new(Self {
            recorder: recorder.transpose()?,
            saves: saves.transpose()?,
            options,
            levels,
            state: Mutex::default(),
            arrivals: broadcast::Sender::new(MAX_ARRIVALS),
            is_draining: watch::Sender::new(false),
        }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    pub fn levels(&self) -> Arc<Levels> {
        self.levels.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn set_levels(&self, levels: Levels) {
        *self.levels.write().unwrap_or_else(PoisonError::into_inner) = Arc::new(levels);
        self.tell_rooms(|| Notice::LevelsChanged);
    }

    /// What the room of this name is opened with, and the name of its level.
    pub fn setup_of(self: &Arc<Self>, name: &str, is_private: bool) -> (Setup, String) {
        let (options, levels) = (&self.options, self.levels());
        let (level, stage) = if is_private { ("", Stage::default()) } else { levels.of_room(name) };
        let mut setup = Setup::new(name, stage);
        setup.settings = options.settings_of(name).clone();
        setup.limits = options.limits.of_members();
        setup.observer = options.observer.clone();
        setup.bans = self.state().bans.entry(name.into()).or_default().clone();
        setup.stopwatch = task::stopwatch();
        if let Some(recorder) = &self.recorder {
            setup.recording = Some(Box::new(recorder.begin(name)));
        }
        let directory = self.clone();
        let find_level = Box::new(move |level: &str| directory.levels().named(level));
        if is_private {
            setup.private = Some(find_level);
        } else {
            setup.store = self.saves.as_ref().map(|saves| Box::new(saves.file_of(name)) as _);
            setup.levels = Some(find_level);
            setup.logic = options.logic.as_ref().and_then(|make| make(name));
        }
        (setup, level.into())
    }

    /// Hands a client to its room, which with no name is a new private one, or closes its port with the reason why not.
    pub fn join(self: &Arc<Self>, room: Option<String>, applicant: Applicant, port: Port) {
        let mut state = self.state();
        match self.find_or_make(&mut state, room, &applicant) {
            // It is sent under the lock, so that a room cannot expire with a client on its way in.
            Ok(listing) => drop(listing.notices.send(Notice::Arrival(applicant, port))),
            Err(fault) => port.close(fault),
        }
    }

    fn find_or_make(
        self: &Arc<Self>,
        state: &mut State,
        room: Option<String>,
        applicant: &Applicant,
    ) -> Result<Listing, Fault> {
        let existing = room.as_ref().and_then(|name| state.rooms.get(name)).cloned();
        if applicant.is_resuming() {
            return existing.ok_or_else(|| Fault::new(Code::Expired, "the room has ended"));
        }
        if self.is_draining() {
            return Err(Fault::new(Code::Draining, "the server is shutting down, and takes no new clients"));
        }
        if let Some(listing) = existing {
            return Ok(listing);
        }
        if let Some(name) = room.as_deref().filter(|_| self.options.require_level) {
            let level = family(name);
            if level.is_empty() || self.levels().named(level).is_err() {
                return Err(Fault::new(Code::Forbidden, format!("the server has no level {level:?} for this room")));
            }
        }
        let limit = self.options.limits.max_rooms;
        if state.rooms.len() >= limit {
            return Err(Fault::new(Code::Full, format!("the server has its limit of {limit} rooms")));
        }
        let is_private = room.is_none();
        let name = room.unwrap_or_else(|| {
            state.private_rooms_made += 1;
            format!("{PRIVATE}{}", state.private_rooms_made)
        });
        let (notices, inbox) = mpsc::unbounded_channel();
        let listing = Listing { notices, summary: Arc::default() };
        listing.summary().name.clone_from(&name);
        state.rooms.insert(name.clone(), listing.clone());
        let task = tokio::spawn(task::run(name.clone(), is_private, self.clone(), listing.clone(), inbox));
        tokio::spawn(self.clone().watch_over(name, task));
        Ok(listing)
    }

    /// Clears up after a room that panics. One that ends in the ordinary way takes itself off the list.
    async fn watch_over(self: Arc<Self>, name: String, task: tokio::task::JoinHandle<()>) {
        if task.await.is_err_and(|error| error.is_panic()) {
            self.delist(&name);
            tracing::error!(room = name, "room ended in a panic");
            self.options.observer.observe(Measure::RoomPanicked);
        }
    }

    pub fn delist(&self, name: &str) {
        let State { rooms, bans, .. } = &mut *self.state();
        rooms.remove(name);
        bans.retain(|room, bans| rooms.contains_key(room) || !bans.is_empty(task::now()));
    }

    pub async fn control(&self, room: &str, control: Control) -> Result<(), Fault> {
        let (outcome, answer) = oneshot::channel();
        let notice = Notice::Control(control, outcome);
        // If there is no such room the notice is dropped, which answers too.
        let _ = self.state().rooms.get(room).map(move |listing| listing.notices.send(notice));
        answer.await.unwrap_or_else(|_| Err(Fault::new(Code::RoomEnded, "no room of that name is open")))
    }

    /// Tells the lobby that this room has admitted a player or a spectator.
    pub fn announce(&self, room: String) {
        let _ = self.arrivals.send(room);
    }

    /// The open rooms that can be joined, and all that is announced from now on.
    pub fn follow_rooms(&self) -> (Vec<String>, broadcast::Receiver<String>) {
        let arrivals = self.arrivals.subscribe();
        (self.state().rooms.keys().filter(|name| !name.starts_with(PRIVATE)).cloned().collect(), arrivals)
    }

    pub fn summaries(&self) -> Vec<RoomSummary> {
        self.state().rooms.values().map(|listing| listing.summary().clone()).collect()
    }

    pub fn is_empty(&self) -> bool {
        self.state().rooms.is_empty()
    }

    pub fn is_draining(&self) -> bool {
        *self.is_draining.borrow()
    }

    pub async fn until_draining(&self) {
        let _ = self.is_draining.subscribe().wait_for(|&is_draining| is_draining).await;
    }

    pub fn drain(&self, deadline: Instant) {
        self.is_draining.send_replace(true);
        self.tell_rooms(|| Notice::Drain(deadline));
    }

    pub fn close_rooms(&self, fault: &Fault) {
        self.tell_rooms(|| Notice::Close(fault.clone()));
    }

    /// Whether every room that is kept has ended, and has been saved if it can be.
    pub fn rooms_are_saved(&self) -> bool {
        self.saves.as_ref().is_none_or(|saves| self.is_empty() && saves.is_idle())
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
