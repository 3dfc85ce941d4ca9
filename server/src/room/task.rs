//! The task that keeps a room's time.

use std::sync::Arc;
use std::time::Duration;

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
    let (mut was_slow, mut has_more) = (false, false);
    loop {
        let mut notices = Vec::new();
        tokio::select! {
            biased;
            _ = inbox.recv_many(&mut notices, usize::MAX) => {}
            () = &mut timer => {}
            () = tokio::task::yield_now(), if has_more => {}
        }
        let now = Instant::now();
        notices.into_iter().for_each(|notice| room.handle(notice, now.into_std()));
        let is_beat = now >= next_beat;
        if is_beat {
            next_beat = room.beat_after(next_beat, now);
            timer.as_mut().reset(next_beat);
        }
        let took;
        (room, has_more, took) = if was_slow || room.is_heavy() {
            off_thread(move || turn(room, is_beat)).await
        } else {
            turn(room, is_beat)
        };
        was_slow = took > LIGHT_WORK || (was_slow && !is_beat);

        let must_end = room.is_closed;
        if (must_end || room.is_idle(now.into_std())) && directory.delist(&name, || !must_end && !inbox.is_empty()) {
            return tracing::info!(room = name, "room ended");
        }
    }
}

/// Does a room's waiting work. Says whether some is left, and how long it took.
fn turn(mut room: Box<Room>, is_beat: bool) -> (Box<Room>, bool, Duration) {
    let (started, now) = (std::time::Instant::now(), Instant::now().into_std());
    let mut has_more = room.serve(now);
    if is_beat {
        room.beat(now);
        has_more = room.serve(now);
    }
    (room, has_more, started.elapsed())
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

    fn is_heavy(&self) -> bool {
        let peers = self.with_mail.iter().filter_map(|id| self.members.get(id)?.peer.as_ref());
        self.game.world().len() > LIGHT_BODIES
            || peers.map(|peer| peer.port.request_bytes()).sum::<usize>() > LIGHT_REQUEST_BYTES
    }
}
