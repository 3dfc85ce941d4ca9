//! The task that gives a room its time and its threads.

use std::future::poll_fn;
use std::sync::Arc;
use std::time::Duration;

use carom_proto::Fault;
use carom_room::{Applicant, Leftover, Port, Room, Stopwatch, Thread};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::time::{Instant, sleep_until};

use crate::directory::{Directory, Listing};

/// A room whose last turn took longer than this leaves the threads that sockets and other rooms share.
const LIGHT_WORK: Duration = Duration::from_millis(1);

/// News for a room from outside.
pub(crate) enum Notice {
    /// A client wants in.
    Arrival(Applicant, Port),
    /// The server will close at this time.
    Drain(std::time::Instant),
    /// The room must end now.
    Close(Fault),
}

/// Real time, even where a test has paused tokio's.
pub(crate) fn stopwatch() -> Stopwatch {
    let start = std::time::Instant::now();
    Stopwatch::new(move || start.elapsed())
}

fn now() -> std::time::Instant {
    Instant::now().into_std()
}

/// Runs a room until it ends.
pub(crate) async fn run(
    name: String,
    is_private: bool,
    directory: Arc<Directory>,
    listing: Listing,
    mut inbox: UnboundedReceiver<Notice>,
) {
    let (home, entry, room_name) = (directory.clone(), listing.clone(), name.clone());
    let open = move || {
        let (setup, level) = home.setup_of(&room_name, is_private);
        entry.summary().level = level.into();
        Room::open(setup, now())
    };
    // The first room on a level also encodes it, which for a large level is not light.
    let mut room = match off_thread(open).await {
        Ok(room) => Box::new(room),
        Err(fault) => {
            tracing::error!(room = name, reason = fault.message, "room could not start");
            directory.delist(&name, || false);
            while let Ok(Notice::Arrival(_, port)) = inbox.try_recv() {
                port.close(fault.clone());
            }
            return;
        }
    };
    tracing::info!(room = name, "room started");
    let timer = sleep_until(room.next_update().into());
    tokio::pin!(timer);
    let (mut notices, mut was_slow, mut leftover) = (Vec::new(), false, Leftover::Nothing);
    loop {
        let listener = &mut room;
        tokio::select! {
            biased;
            _ = inbox.recv_many(&mut notices, usize::MAX) => {}
            () = tokio::task::coop::cooperative(poll_fn(move |context| listener.poll_mail(context))) => {}
            () = &mut timer => {}
            () = tokio::task::yield_now(), if leftover != Leftover::Nothing => {}
        }
        for notice in notices.drain(..) {
            match notice {
                Notice::Arrival(applicant, port) => room.admit(applicant, port, now()),
                Notice::Drain(deadline) => room.drain(deadline, now()),
                Notice::Close(fault) => room.close(&fault),
            }
        }
        let (due, mut took) = (room.next_update(), Duration::ZERO);
        leftover = if was_slow { Leftover::Heavy } else { timed(&mut took, &mut room, Thread::Shared) };
        if leftover == Leftover::Heavy {
            (leftover, room, took) = off_thread(move || (timed(&mut took, &mut room, Thread::Own), room, took)).await;
        }
        // Only a beat shows that the room's work has become light again.
        let has_beaten = room.next_update() > due;
        was_slow = took > LIGHT_WORK || (was_slow && !has_beaten);
        if room.next_update() != due {
            timer.as_mut().reset(room.next_update().into());
            room.summarise(&mut listing.summary());
        }

        let must_end = room.is_closed();
        if (must_end || room.is_idle(now())) && directory.delist(&name, || !must_end && !inbox.is_empty()) {
            tracing::info!(room = name, "room ended");
            // Freeing a large world is not light either.
            return off_thread(move || drop(room)).await;
        }
    }
}

/// Gives a room a turn, and adds its time to `took`.
fn timed(took: &mut Duration, room: &mut Room, thread: Thread) -> Leftover {
    let started = std::time::Instant::now();
    let leftover = room.take_turn(now(), thread);
    *took += started.elapsed();
    leftover
}

async fn off_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    match tokio::task::spawn_blocking(work).await.map_err(tokio::task::JoinError::try_into_panic) {
        Ok(result) => result,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        // The runtime is shutting down, and will drop this task too.
        Err(Err(_)) => std::future::pending().await,
    }
}
