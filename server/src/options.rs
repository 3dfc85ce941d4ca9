//! Everything that a server is started with.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use carom_room::GameLogic;

use crate::ops::Certificates;
use crate::{Error, Levels, Limits, Observer, RoomSettings, Verifier};

/// Makes the game logic of the room with this name, if it is to have any.
pub type LogicFactory = Arc<dyn Fn(&str) -> Option<Box<dyn GameLogic>> + Send + Sync>;

/// What a [`Server`](crate::Server) serves, to whom, and within what limits.
#[derive(Clone)]
#[non_exhaustive]
pub struct Options {
    /// Gives the certificate for each handshake.
    pub certificates: Arc<Certificates>,
    /// The levels that rooms are made from.
    pub levels: Levels,
    /// Refuses a room that is named after no level, instead of opening it on the default one.
    pub require_level: bool,
    /// Checks tokens. With none, anyone may take any role in any room.
    pub verifier: Option<Arc<dyn Verifier>>,
    /// Lets a server with no verifier listen on an address that is not loopback.
    pub open: bool,
    /// Receives measurements.
    pub observer: Arc<dyn Observer>,
    /// Is asked as each room opens, except for private rooms.
    pub logic: Option<LogicFactory>,
    /// How rooms run.
    pub room: RoomSettings,
    /// Replaces [`room`](Self::room) for the room of this name, or for all those named `NAME/…`.
    pub rooms: BTreeMap<String, RoomSettings>,
    /// Bounds on what clients can make the server hold and do.
    pub limits: Limits,
    /// A folder in which to record every room.
    pub record: Option<PathBuf>,
    /// A folder in which rooms are saved, and from which they open again.
    pub state: Option<PathBuf>,
    /// The origins of the web pages that may connect.
    pub origins: Vec<String>,
    /// Whether WebSocket clients come through a proxy that ends TLS, and whose `X-Forwarded-For` is to be believed.
    pub websocket_proxy: bool,
}

impl Options {
    /// The default settings, with no verifier.
    pub fn new(certificates: Arc<Certificates>, levels: Levels) -> Self {
        Self {
            certificates,
            levels,
            require_level: false,
            verifier: None,
            open: false,
            observer: Arc::new(()),
            logic: None,
            room: RoomSettings::default(),
            rooms: BTreeMap::new(),
            limits: Limits::default(),
            record: None,
            state: None,
            origins: Vec::new(),
            websocket_proxy: false,
        }
    }

    /// Checks every setting, as starting a server does.
    ///
    /// # Errors
    /// Names the first setting that is out of range.
    pub fn validate(&self) -> Result<(), Error> {
        let within = |section: &str, problem| Error::Setting(format!("{section}: {problem}"));
        self.limits.validate().map_err(|problem| within("limits", problem))?;
        self.room.validate().map_err(|problem| within("room", problem))?;
        for (name, room) in &self.rooms {
            room.validate().map_err(|problem| within(&format!("rooms.{name}"), problem))?;
        }
        Ok(())
    }

    pub(crate) fn settings_of(&self, room: &str) -> &RoomSettings {
        self.rooms.get(room).or_else(|| self.rooms.get(family(room))).unwrap_or(&self.room)
    }
}

/// The part of a room's name that picks its level: `arena` for both `arena` and `arena/42`.
pub(crate) fn family(room: &str) -> &str {
    room.split('/').next().unwrap_or(room)
}
