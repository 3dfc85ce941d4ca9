//! One connection's tasks: they greet the client, then carry bytes between the socket and the room's mailbox.

use std::convert::Infallible;
use std::future::poll_fn;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use carom_proto::frame::Splitter;
use carom_proto::wire::LinkStats;
use carom_proto::{Code, Fault, MAX_HELLO, Role};
use carom_room::{Mailbox, Outgoing, Port};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout, timeout_at};

use crate::admission::Ticket;
use crate::directory::Directory;
use crate::transport::{Link, ended};
use crate::{Measure, Observer, access};

/// How long a goodbye is given to arrive before the connection is closed under it.
const GOODBYE_GRACE: Duration = Duration::from_secs(1);
const STATS_PERIOD: Duration = Duration::from_secs(1);
/// A backend's bulk commands and reports need far more in flight than a player's.
const BACKEND_WINDOW_BYTES: u32 = 4 << 20;
const BACKEND_READ_BYTES: usize = 64 << 10;
const READ_BYTES: usize = 1 << 10;

/// Serves one client until its connection ends.
pub(crate) async fn serve(incoming: quinn::Incoming, mut ticket: Ticket, directory: Arc<Directory>) {
    let options = directory.options();
    let address = incoming.remote_address();
    let deadline = Instant::now() + Duration::from_millis(options.limits.hello_ms.into());
    let handshake = async { Link::accept(incoming.await.map_err(ended)?, &options.origins).await };
    let fault = match before(deadline, handshake).await {
        Err(fault) => fault,
        Ok(link) => {
            let fault = match ticket.establish() {
                Ok(()) => converse(&link, deadline, &directory).await,
                Err(fault) => fault,
            };
            link.close(&fault);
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
async fn converse(link: &Link, deadline: Instant, directory: &Arc<Directory>) -> Fault {
    // The reader outlasts the goodbye. Dropping it asks the client to stop sending, and Firefox then stops reading too.
    let (writer, mut reader) = match before(deadline, link.accept_stream()).await {
        Ok(stream) => stream,
        Err(fault) => return fault,
    };
    let mailbox = Arc::new(Mailbox::default());
    // These two wake at every tick. As tasks of their own, they touch nothing but their own work when they do.
    let mut carriers = JoinSet::new();
    carriers.spawn(read_datagrams(link.clone(), mailbox.clone()));
    carriers.spawn(write(link.clone(), writer, mailbox.clone()));
    let fault = tokio::select! {
        biased;
        fault = poll_fn(|context| mailbox.poll_goodbye(context)) => fault,
        Err(fault) = read_stream(link, &mut reader, deadline, &mailbox, directory) => fault,
        never = report(link, &mailbox, &*directory.options().observer) => match never {},
    };
    mailbox.say_goodbye(fault.clone());
    mailbox.hang_up(fault.code);
    let _ = timeout(GOODBYE_GRACE, link.quic().closed()).await;
    fault
}

/// Reads the hello, and then requests until the client finishes its stream, which is how it leaves.
async fn read_stream(
    link: &Link,
    reader: impl AsyncRead + Unpin,
    deadline: Instant,
    mailbox: &Arc<Mailbox>,
    directory: &Arc<Directory>,
) -> Result<(), Fault> {
    let mut messages = Messages { link, reader, splitter: Splitter::new(MAX_HELLO), buffer: vec![0; READ_BYTES] };
    let first = before(deadline, messages.next()).await?;
    let hello = carom_proto::server::greet(&first.unwrap_or_default())?;
    let applicant = access::check(&hello, directory.options().verifier.as_deref())?;
    let role = hello.role;
    directory.join(hello.room, applicant, Port::new(mailbox.clone()));

    // Only a client that the room has admitted is trusted with a backend's buffers.
    poll_fn(|context| mailbox.poll_space(context)).await;
    messages.splitter.set_limit(directory.options().limits.of_members().message_bytes(role));
    if role == Role::Backend {
        messages.buffer.resize(BACKEND_READ_BYTES, 0);
        link.quic().set_receive_window(BACKEND_WINDOW_BYTES.into());
        link.quic().set_send_window(BACKEND_WINDOW_BYTES.into());
    }
    while let Some(message) = messages.next().await? {
        mailbox.push_request(message);
        poll_fn(|context| mailbox.poll_space(context)).await;
        tokio::task::coop::consume_budget().await;
    }
    mailbox.hang_up(Code::Left);
    Ok(())
}

struct Messages<'a, R> {
    link: &'a Link,
    reader: R,
    splitter: Splitter,
    buffer: Vec<u8>,
}

impl<R: AsyncRead + Unpin> Messages<'_, R> {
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

async fn read_datagrams(link: Link, mailbox: Arc<Mailbox>) {
    loop {
        match link.read_datagram().await {
            Ok(datagram) => mailbox.push_datagram(&datagram, Instant::now().into_std()),
            Err(fault) => return mailbox.say_goodbye(fault),
        }
        // quinn never yields while it has datagrams, and a client can see to it that it always has.
        tokio::task::coop::consume_budget().await;
    }
}

/// Sends what the room posts, up to the goodbye.
async fn write(link: Link, mut writer: impl AsyncWrite + Unpin, mailbox: Arc<Mailbox>) {
    let mut outgoing = Outgoing::default();
    let written: std::io::Result<()> = async {
        loop {
            let is_last = poll_fn(|context| mailbox.poll_outgoing(context, &mut outgoing)).await;
            outgoing.datagrams().for_each(|datagram| link.send_datagram(datagram));
            for piece in outgoing.stream() {
                writer.write_all(piece).await?;
                mailbox.wrote(piece.len());
            }
            if is_last {
                return writer.shutdown().await;
            }
        }
    }
    .await;
    if let Err(error) = written {
        mailbox.say_goodbye(link.ended(error));
    }
}

async fn report(link: &Link, mailbox: &Mailbox, observer: &dyn Observer) -> Infallible {
    loop {
        let quic = link.quic().stats();
        let now = LinkStats {
            round_trip_us: quic.path.rtt.as_micros().try_into().unwrap_or(u32::MAX),
            bytes_received: quic.udp_rx.bytes,
            bytes_sent: quic.udp_tx.bytes,
            packets_sent: quic.path.sent_packets,
            packets_lost: quic.path.lost_packets,
        };
        observer.observe(mailbox.set_stats(now));
        sleep(STATS_PERIOD).await;
    }
}
