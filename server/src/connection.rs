//! One connection's tasks: they greet the client, then carry bytes between the socket and the room's mailbox.

use std::convert::Infallible;
use std::future::poll_fn;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use carom_proto::frame::Splitter;
use carom_proto::server::{greet, is_hello};
use carom_proto::wire::{Hello, ServerMessage};
use carom_proto::{Code, Fault, MAX_HELLO, Role, Version};
use carom_room::{Outgoing, Port};
use tokio::io::{AsyncRead, AsyncReadExt};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until, timeout, timeout_at};

use crate::admission::Ticket;
use crate::directory::Directory;
use crate::seat::Seat;
use crate::transport::{Link, Writer};
use crate::{Measure, Observer, access, lobby};

/// How long a goodbye is given to arrive before the connection is closed under it.
const GOODBYE_GRACE: Duration = Duration::from_secs(1);
/// The least time between two hellos of a connection, each of which may verify a token and open a room.
const HELLO_PERIOD: Duration = Duration::from_secs(1);
const STATS_PERIOD: Duration = Duration::from_secs(1);
/// A backend's bulk commands and reports need far more in flight than a player's.
const BACKEND_WINDOW_BYTES: u32 = 4 << 20;
const BACKEND_READ_BYTES: usize = 64 << 10;
const READ_BYTES: usize = 1 << 10;

/// What a client has come for.
pub(crate) enum Errand {
    Room,
    /// To be told which rooms have clients.
    Lobby,
}

/// Serves one client, from its transport's handshake until its connection ends.
pub(crate) async fn serve<L: Link>(
    address: SocketAddr,
    mut ticket: Ticket,
    directory: &Arc<Directory>,
    handshake: impl AsyncFnOnce(&mut Ticket) -> Result<(L, Errand), Fault>,
) {
    let options = directory.options();
    let deadline = Instant::now() + Duration::from_millis(options.limits.hello_ms.into());
    let fault = match before(deadline, handshake(&mut ticket)).await {
        Err(fault) => fault,
        Ok((link, errand)) => {
            let fault = match ticket.establish() {
                Ok(()) => converse(&link, errand, deadline, directory).await,
                Err(fault) => fault,
            };
            link.close(&fault).await;
            fault
        }
    };
    options.observer.observe(Measure::Closed(fault.code.as_str()));
    tracing::debug!(%address, code = fault.code.as_str(), reason = ?fault.message, "connection closed");
}

async fn before<T>(deadline: Instant, work: impl Future<Output = Result<T, Fault>>) -> Result<T, Fault> {
    timeout_at(deadline, work).await.unwrap_or_else(|_| Err(Fault::new(Code::Timeout, "no hello came in time")))
}

/// Runs a connection from its first stream on, and gives the reason that it ended.
async fn converse(link: &impl Link, errand: Errand, deadline: Instant, directory: &Arc<Directory>) -> Fault {
    // The reader outlasts the goodbye. Dropping it asks the client to stop sending, and Firefox then stops reading too.
    let (writer, mut reader) = match before(deadline, link.accept_stream()).await {
        Ok(stream) => stream,
        Err(fault) => return fault,
    };
    let seat = Arc::new(Seat::default());
    // These two wake at every tick. As tasks of their own, they touch nothing but their own work when they do.
    let mut carriers = JoinSet::new();
    carriers.spawn(read_datagrams(link.clone(), seat.clone()));
    let messages =
        Messages { link, reader: &mut reader, splitter: Splitter::new(MAX_HELLO), buffer: vec![0; READ_BYTES] };
    carriers.spawn(write(link.clone(), writer, seat.clone()));
    let fault = tokio::select! {
        biased;
        fault = poll_fn(|context| seat.mailbox().poll_goodbye(context)) => fault,
        Err(fault) = read_stream(messages, errand, deadline, &seat, directory) => fault,
        never = link.keep_alive() => match never {},
        never = report(link, &seat, &*directory.options().observer) => match never {},
    };
    seat.vacate(&fault);
    let _ = timeout(GOODBYE_GRACE, link.closed()).await;
    fault
}

/// Reads the hello, and then requests until the client finishes its stream, which is how it leaves.
async fn read_stream(
    mut messages: Messages<'_, impl Link, impl AsyncRead + Unpin>,
    errand: Errand,
    deadline: Instant,
    seat: &Seat,
    directory: &Arc<Directory>,
) -> Result<(), Fault> {
    let first = before(deadline, messages.next()).await?;
    let hello = greet(&first.unwrap_or_default())?;
    let applicant = access::check(&hello, directory.options().verifier.as_deref())?;
    let (role, mailbox) = (hello.role, seat.mailbox());
    if let Errand::Lobby = errand {
        return tokio::select! {
            fault = lobby::attend(&hello, &mailbox, directory) => Err(fault),
            read = messages.next() => Err(lobby::interrupted(read?)),
        };
    }
    directory.join(hello.room.clone(), applicant, Port::new(mailbox.clone()));

    // Only a client that the room has admitted is trusted with a backend's buffers.
    poll_fn(|context| mailbox.poll_space(context)).await;
    messages.splitter.set_limit(directory.options().limits.of_members().message_bytes(role));
    if role == Role::Backend {
        messages.buffer.resize(BACKEND_READ_BYTES, 0);
        messages.link.set_window(BACKEND_WINDOW_BYTES);
    } else if let Some(room) = hello.room.clone() {
        directory.announce(room);
    }
    drop(mailbox);
    read_requests(messages, hello, seat, directory).await
}

/// Hands requests to the client's room, and follows it to any other that a later hello names.
async fn read_requests(
    mut messages: Messages<'_, impl Link, impl AsyncRead + Unpin>,
    mut hello: Hello,
    seat: &Seat,
    directory: &Arc<Directory>,
) -> Result<(), Fault> {
    let mut greeted = Instant::now();
    while let Some(message) = messages.next().await? {
        if is_hello(&message) && hello.version > Version::FIRST.number() {
            sleep_until(greeted + HELLO_PERIOD).await;
            greeted = Instant::now();
            match seat.relocate(&hello, &message, messages.link, directory).await {
                Ok(granted) => hello = granted,
                Err(fault) => _ = seat.mailbox().send(&ServerMessage::NotMoved(fault)),
            }
            continue;
        }
        seat.push_request(message);
        poll_fn(|context| seat.mailbox().poll_space(context)).await;
        tokio::task::coop::consume_budget().await;
    }
    seat.mailbox().hang_up(Code::Left);
    Ok(())
}

struct Messages<'a, L, R> {
    link: &'a L,
    reader: R,
    splitter: Splitter,
    buffer: Vec<u8>,
}

impl<L: Link, R: AsyncRead + Unpin> Messages<'_, L, R> {
    async fn next(&mut self) -> Result<Option<Bytes>, Fault> {
        loop {
            if let Some(message) = self.splitter.pop()? {
                return Ok(Some(message));
            }
            match self.reader.read(&mut self.buffer).await {
                Ok(0) => return Ok(None),
                Ok(count) => self.splitter.push(&self.buffer[..count]),
                Err(error) => return Err(self.link.ended(error)),
            }
        }
    }
}

async fn read_datagrams(link: impl Link, seat: Arc<Seat>) {
    loop {
        match link.read_datagram().await {
            Ok(datagram) => seat.push_datagram(&datagram, Instant::now().into_std()),
            Err(fault) => return seat.mailbox().say_goodbye(fault),
        }
        // quinn never yields while it has datagrams, and a client can see to it that it always has.
        tokio::task::coop::consume_budget().await;
    }
}

/// Sends what the room posts, up to the goodbye. While this waits for a slow link, newer datagrams replace older ones.
async fn write(link: impl Link, mut writer: impl Writer, seat: Arc<Seat>) {
    let (mut outgoing, mut mailbox) = (Outgoing::default(), seat.mailbox());
    let written: std::io::Result<()> = async {
        loop {
            let mut is_last = poll_fn(|context| mailbox.poll_outgoing(context, &mut outgoing)).await;
            for datagram in outgoing.datagrams() {
                writer.write_datagram(datagram).await?;
            }
            for piece in outgoing.stream() {
                writer.write_stream(piece).await?;
                mailbox.wrote(piece.len());
            }
            if is_last {
                // The goodbye of a room that the client has moved from is followed by the next room's welcome.
                let finished = std::mem::replace(&mut mailbox, seat.mailbox());
                is_last = Arc::ptr_eq(&finished, &mailbox);
            }
            writer.flush(is_last).await?;
            if is_last {
                return Ok(());
            }
        }
    }
    .await;
    if let Err(error) = written {
        seat.mailbox().say_goodbye(link.ended(error));
    }
}

async fn report(link: &impl Link, seat: &Seat, observer: &dyn Observer) -> Infallible {
    loop {
        observer.observe(seat.mailbox().set_stats(link.stats()));
        sleep(STATS_PERIOD).await;
    }
}
