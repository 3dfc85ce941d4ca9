//! The task that gives a room its time and its threads.

use std::future::poll_fn;
use std::sync::Arc;
use std::time::Duration;

use carom_proto::Fault;
use carom_proto::wire::Control;
use carom_room::{Applicant, Leftover, Port, Room, Stopwatch, Thread};
use tokio::sync::mpsc::UnboundedReceiver;
use tokio::sync::oneshot;
use tokio::time::{Instant, sleep_until};

use crate::Levels;
use crate::directory::{Directory, Listing};

/// A room whose turn takes longer than this leaves the threads that sockets and other rooms share.
const LIGHT_WORK: Duration = Duration::from_millis(1);
/// It stays away for this many times as long as the turn took, so that heavy turns between light ones gain it nothing.
const EXILE_FACTOR: u32 = 200;

/// News for a room from outside.
pub(crate) enum Notice {
    /// A client wants in.
    Arrival(Applicant, Port),
    /// The server will close at this time.
    Drain(std::time::Instant),
    /// The host has an order, and waits for its outcome.
    Control(Control, oneshot::Sender<Result<(), Fault>>),
    /// The room must end now.
    Close(Fault),
    /// Its level may have been replaced.
    LevelsChanged,
}

/// On tokio's clock, since it decides quotas, which in simulated time must not depend on how busy the machine is.
pub(crate) fn stopwatch() -> Stopwatch {
    let start = Instant::now();
    Stopwatch::new(move || start.elapsed())
}

pub(crate) fn now() -> std::time::Instant {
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
        entry.summary().level = level;
        Room::open(setup, now())
    };
    // The first room on a level also encodes it, which for a large level is not light.
    let mut room = match off_thread(open).await {
        Ok(room) => Box::new(room),
        Err(fault) => {
            tracing::error!(room = name, reason = fault.message, "room could not start");
            directory.delist(&name);
            return arrivals(inbox).for_each(|(_, port)| port.close(fault.clone()));
        }
    };
    tracing::info!(room = name, "room started");
    let timer = sleep_until(room.next_update().into());
    tokio::pin!(timer);
    let (mut notices, mut exiled_until, mut leftover) = (Vec::new(), now(), Leftover::Nothing);
    loop {
        let listener = &mut room;
        tokio::select! {
            biased;
            _ = inbox.recv_many(&mut notices, usize::MAX) => {}
            () = tokio::task::coop::cooperative(poll_fn(move |context| listener.poll_mail(context))) => {}
            () = &mut timer => {}
            () = tokio::task::yield_now(), if leftover != Leftover::Nothing => {}
        }
        let due = room.next_update();
        for notice in notices.drain(..) {
            match notice {
                Notice::Arrival(applicant, port) => room.admit(applicant, port, now()),
                Notice::Drain(deadline) => room.drain(deadline, now()),
                Notice::Control(control, outcome) => _ = outcome.send(room.control(control, now())),
                Notice::Close(fault) => room.close(&fault),
                Notice::LevelsChanged if is_private => {}
                Notice::LevelsChanged => {
                    let (levels, name, level) = (directory.levels(), name.clone(), listing.summary().level.clone());
                    room = off_thread(move || follow_level(room, &name, &level, &levels)).await;
                }
            }
        }
        let mut took = Duration::ZERO;
        leftover = if now() < exiled_until { Leftover::Heavy } else { timed(&mut took, &mut room, Thread::Shared) };
        if leftover == Leftover::Heavy {
            (leftover, room, took) = off_thread(move || (timed(&mut took, &mut room, Thread::Own), room, took)).await;
        }
        room.flush();
        if took > LIGHT_WORK {
            exiled_until = exiled_until.max(now() + took * EXILE_FACTOR);
        }
        if room.next_update() != due {
            timer.as_mut().reset(room.next_update().into());
            room.summarise(&mut listing.summary());
        }
        if room.is_closed() || (room.is_idle(now()) && inbox.is_empty()) {
            break;
        }
    }
    // Freeing a large world is not light either. Until it has had its last word, no other room may take its name.
    off_thread(move || drop(room)).await;
    tracing::info!(room = name, "room ended");
    directory.delist(&name);
    for (applicant, port) in arrivals(inbox) {
        directory.join(Some(name.clone()), applicant, port);
    }
}

/// The clients that were still on their way in.
fn arrivals(mut inbox: UnboundedReceiver<Notice>) -> impl Iterator<Item = (Applicant, Port)> {
    std::iter::from_fn(move || inbox.try_recv().ok()).filter_map(|notice| match notice {
        Notice::Arrival(applicant, port) => Some((applicant, port)),
        _ => None,
    })
}

/// Migrates a room if the level that it was opened on has changed. A new level that has its name is for new rooms.
fn follow_level(mut room: Box<Room>, name: &str, level: &str, levels: &Levels) -> Box<Room> {
    let stage = match levels.of_room(name) {
        (found, stage) if found == level => Ok(stage),
        _ => levels.named(level),
    };
    match stage.ok().filter(|stage| stage.hash() != room.stage().hash()).map(|stage| room.change_level(stage)) {
        None => {}
        Some(Ok(report)) => {
            let (tiles, statics) = (report.dropped_tiles.len(), report.dropped_statics.len());
            let dropped = format!("{tiles} tile edits, {statics} switches, {} chunks", report.dropped_chunks.len());
            tracing::info!(room = name, level, dropped, "room migrated to its changed level");
        }
        Some(Err(fault)) => tracing::error!(room = name, level, reason = fault.message, "room keeps its old level"),
    }
    room
}

/// Gives a room a turn, and adds its time to `took`.
fn timed(took: &mut Duration, room: &mut Room, thread: Thread) -> Leftover {
    let started = Instant::now();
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
