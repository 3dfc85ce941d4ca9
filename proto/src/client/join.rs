//! What a client asks for when it joins.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::wire::{Events, Hello, LevelHash, ResumeKey, Watch};
use crate::{OLDEST_VERSION, Role, Stage, VERSION};

/// Which room to join, as whom, and what to be told.
#[derive(Clone)]
#[non_exhaustive]
pub struct Join {
    /// The room. With none, a backend gets a private stepped room.
    pub room: Option<String>,
    /// The role wanted.
    pub role: Role,
    /// A name for people.
    pub name: String,
    /// A token, if the server wants one.
    pub token: Option<String>,
    /// What to be sent every tick, if anything. A client that watches must keep taking its events.
    pub watch: Option<Watch>,
    /// Whether to fetch the level and keep a mirror world, which moving needs.
    pub mirror: bool,
    /// How far in the past others are shown, before an allowance for jitter.
    pub delay: Duration,
    /// Levels that need not be downloaded.
    pub levels: LevelCache,
}

impl Join {
    /// A player, told of the bodies in its range and of its own bodies' events.
    pub fn player(room: impl Into<String>) -> Self {
        Self::new(Some(room.into()), Role::Player, Some(Events::Own))
    }

    /// A spectator, told of everything.
    pub fn spectator(room: impl Into<String>) -> Self {
        Self::new(Some(room.into()), Role::Spectator, Some(Events::Seen))
    }

    /// A backend, told of everything.
    pub fn backend(room: impl Into<String>) -> Self {
        Self::new(Some(room.into()), Role::Backend, Some(Events::Seen))
    }

    /// The backend of a new private stepped room, told nothing that it does not ask.
    pub fn private() -> Self {
        Self::new(None, Role::Backend, None)
    }

    fn new(room: Option<String>, role: Role, events: Option<Events>) -> Self {
        let watch = events.map(|events| Watch { area: None, bodies: true, events, hits: true });
        let (name, delay) = (String::new(), Duration::from_millis(50));
        Self { room, role, name, token: None, watch, mirror: watch.is_some(), delay, levels: LevelCache::default() }
    }

    /// Sets the name.
    #[must_use]
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the token.
    #[must_use]
    pub fn token(self, token: impl Into<String>) -> Self {
        Self { token: Some(token.into()), ..self }
    }

    /// Sets what is sent every tick.
    #[must_use]
    pub fn watch(self, watch: Option<Watch>) -> Self {
        Self { watch, ..self }
    }

    pub(super) fn hello(&self, resume: Option<ResumeKey>) -> Hello {
        Hello {
            version: VERSION,
            oldest_version: OLDEST_VERSION,
            simulation: carom_core::SIMULATION_VERSION,
            room: self.room.clone(),
            role: self.role,
            name: self.name.clone(),
            token: self.token.clone(),
            resume,
        }
    }
}

/// Leaves out the token, which is a secret.
impl std::fmt::Debug for Join {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Join").field("room", &self.room).field("role", &self.role).finish_non_exhaustive()
    }
}

/// The last few levels seen, by hash. Clones share it, so many clients in one program hold a level once.
#[derive(Clone, Debug, Default)]
pub struct LevelCache(Arc<Mutex<VecDeque<Stage>>>);

impl LevelCache {
    const CAPACITY: usize = 8;

    /// Adds a level, such as one that ships with the game, and gives back the copy that is kept.
    pub fn insert(&self, stage: Stage) -> Stage {
        self.get(&stage.hash()).unwrap_or_else(|| {
            let mut stages = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            stages.push_front(stage.clone());
            stages.truncate(Self::CAPACITY);
            stage
        })
    }

    /// The level with this hash.
    pub fn get(&self, hash: &LevelHash) -> Option<Stage> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).iter().find(|stage| stage.hash() == *hash).cloned()
    }
}
