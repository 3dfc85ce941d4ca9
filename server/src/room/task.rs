//! The task that keeps a room's time.

use std::sync::Arc;
use std::time::Duration;

use carom_proto::wire::{ClientMessage, Command, MemberId, Query, Request};
use carom_proto::{Role, frame};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{Instant, sleep_until};

use super::{Notice, Room};
use crate::Measure;
use crate::directory::{Directory, Listing};

/// A room this many beats late gives them up. Fewer are caught up, so that a hiccup does not shift its clock.
const CATCH_UP_BEATS: u32 = 4;
/// Work that may take longer than this leaves the threads that sockets and other rooms share.
const LIGHT_WORK: Duration = Duration::from_millis(1);
/// Few enough bodies that a tick is light even if they all overlap.
const LIGHT_BODIES: usize = 200;
const LIGHT_REQUEST_BYTES: usize = 4 << 10;

/// Runs a room until it ends.
pub(crate) async fn run(
    name: String,
    is_private: bool,
    directory: Arc<Directory>,
    listing: Listing,
    mut inbox: UnboundedReceiver<Notice>,
) {
    let (start, room_name, home) = (Instant::now(), name.clone(), directory.clone());
    // The first room on a level also encodes it, which for a large level is not light.
    let mut room = match off_thread(move || Room::new(room_name, is_private, home, listing, start.into_std())).await {
        Ok(room) => Box::new(room),
        Err(fault) => {
            tracing::error!(room = name, reason = fault.message, "room could not start");
            directory.delist(&name, || false);
            return;
        }
    };
    tracing::info!(room = name, "room started");
    let mut next_beat = Instant::now() + room.period();
    let timer = sleep_until(next_beat);
    tokio::pin!(timer);
    let (mut notices, mut was_slow, mut has_more) = (Vec::new(), false, false);
    loop {
        tokio::select! {
            biased;
            _ = inbox.recv_many(&mut notices, usize::MAX) => {}
            () = &mut timer => {}
            () = tokio::task::yield_now(), if has_more => {}
        }
        let now = Instant::now();
        notices.drain(..).for_each(|notice| room.handle(notice, now.into_std()));
        let is_beat = now >= next_beat;
        if is_beat {
            next_beat = room.beat_after(next_beat, now);
            timer.as_mut().reset(next_beat);
        }
        let mut turn = Turn { room, must_beat: is_beat, has_more: false, took: Duration::ZERO };
        let starts_here = !was_slow && !turn.room.is_large();
        if starts_here {
            turn = turn.take(true);
        }
        if !starts_here || turn.room.deferred.is_some() {
            turn = off_thread(move || turn.take(false)).await;
        }
        (room, has_more, was_slow) = (turn.room, turn.has_more, turn.took > LIGHT_WORK || (was_slow && !is_beat));
        if is_private && now + room.period() < next_beat {
            next_beat = now + room.period();
            timer.as_mut().reset(next_beat);
        }

        let must_end = room.is_closed;
        if (must_end || room.is_idle(now.into_std())) && directory.delist(&name, || !must_end && !inbox.is_empty()) {
            tracing::info!(room = name, "room ended");
            // Freeing a large world is not light either.
            return off_thread(move || drop(room)).await;
        }
    }
}

/// A room's waiting work, which can begin on one thread and end on another.
struct Turn {
    room: Box<Room>,
    must_beat: bool,
    /// Whether requests that could run are left.
    has_more: bool,
    took: Duration,
}

impl Turn {
    fn take(mut self, shared: bool) -> Self {
        let (started, now) = (std::time::Instant::now(), Instant::now().into_std());
        self.has_more = self.room.serve(now, shared);
        if self.must_beat && self.room.deferred.is_none() {
            self.must_beat = false;
            self.room.beat(now);
            self.has_more = self.room.serve(now, shared);
        }
        self.took += started.elapsed();
        self
    }
}

async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await.map_err(tokio::task::JoinError::try_into_panic) {
        Ok(result) => result,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        // The runtime is shutting down, and will drop this task too.
        Err(Err(_)) => std::future::pending().await,
    }
}

impl Room {
    fn beat_after(&self, due: Instant, now: Instant) -> Instant {
        let missed = (now - due).div_duration_f32(self.period()) as u32;
        if missed < CATCH_UP_BEATS {
            return due + self.period();
        }
        if !self.is_paused {
            self.observe(Measure::Overruns(missed.into()));
        }
        now + self.period()
    }

    fn is_large(&self) -> bool {
        self.game.world().len() > LIGHT_BODIES
    }

    /// Whether a request is large, or is one whose work follows the level or a saved world and has no quota.
    pub(super) fn may_take_long(&self, id: MemberId, message: &[u8]) -> bool {
        if message.len() > LIGHT_REQUEST_BYTES || self.is_large() {
            return true;
        }
        let Ok(ClientMessage::Request { request, .. }) = frame::decode(message) else { return false };
        match request {
            Request::Setup { .. } | Request::Describe | Request::Command(Command::Restore) => true,
            Request::Query(Query::Draw(_) | Query::Probe(..)) => self.members[&id].role == Role::Backend,
            _ => false,
        }
    }
}
