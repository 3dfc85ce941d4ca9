//! The lobby, where a backend of many rooms is told which of them have clients.

use bytes::Bytes;
use carom_proto::wire::{GameMessage, Hello, ServerMessage};
use carom_proto::{Code, Fault, frame};
use carom_room::Mailbox;

use crate::directory::Directory;

/// A backend that has this much waiting for it is closed, and gets the whole list when it comes back.
const MAX_BACKLOG_BYTES: usize = 4 << 20;

/// Sends the names of the open rooms, and then that of each room that admits somebody. Gives the reason that it ended.
pub(crate) async fn attend(hello: &Hello, mailbox: &Mailbox, directory: &Directory) -> Fault {
    // Naming no room takes a backend's token for every room, but only if the hello does not resume.
    if hello.room.is_some() || hello.resume.is_some() {
        return Fault::new(Code::Forbidden, "a hello to the lobby has no room and no resume key");
    }
    tokio::select! {
        biased;
        () = directory.until_draining() => Fault::new(Code::Draining, "the server is shutting down, and opens no rooms"),
        () = announce(mailbox, directory) => Fault::new(Code::Lagging, "the backend fell behind the lobby"),
    }
}

async fn announce(mailbox: &Mailbox, directory: &Directory) {
    let (mut rooms, mut arrivals) = directory.follow_rooms();
    loop {
        let message = GameMessage { from: 0, tick: 0, data: frame::encode(&rooms) };
        if mailbox.send(&ServerMessage::Message(message)) > MAX_BACKLOG_BYTES {
            return;
        }
        let Ok(room) = arrivals.recv().await else { return };
        rooms = vec![room];
    }
}

/// Why the connection ends when the stream brings this after the hello.
pub(crate) fn interrupted(message: Option<Bytes>) -> Fault {
    match message {
        Some(_) => Fault::new(Code::Malformed, "the lobby takes no requests"),
        None => Fault::new(Code::Left, "the client left"),
    }
}
