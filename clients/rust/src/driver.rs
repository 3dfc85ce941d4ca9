//! The task that carries a session over one connection after another.

use std::convert::Infallible;
use std::future::pending;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use quinn::{Connection, ReadError, RecvStream, SendStream};
use tokio::sync::mpsc;
use tokio::task::{JoinSet, spawn_blocking};
use tokio::time::{Instant, sleep, timeout};

use crate::dial::{Dialer, ended};
use crate::options::Rejoin;
use crate::shared::Shared;
use crate::{Code, Fault, Options};

const FIRST_RETRY: Duration = Duration::from_millis(100);
const LONGEST_RETRY: Duration = Duration::from_secs(2);
/// How long the server is given to answer what was asked before leaving.
const LEAVE_GRACE: Duration = Duration::from_secs(2);
/// Taking an event does not wake this task, so it looks this often for something to acknowledge.
const LONGEST_SLEEP: Duration = Duration::from_millis(100);

/// Runs a session to its end.
pub(crate) async fn run(shared: Arc<Shared>, options: Options) {
    let ending = Ending(&shared);
    let (reconnect_for, rejoin) = (options.reconnect_for, options.rejoin.clone());
    let mut dialer = match Dialer::new(options).await {
        Ok(dialer) => dialer,
        Err(fault) => return ending.close(fault),
    };
    let fault = tokio::select! {
        fault = stay_connected(&shared, &mut dialer, reconnect_for, rejoin) => fault,
        fault = leave(&shared) => fault,
    };
    ending.close(fault);
    let _ = timeout(LEAVE_GRACE, dialer.finish()).await;
}

/// Closes the session even if the task is dropped with its runtime, so that nobody waits for ever.
struct Ending<'a>(&'a Shared);

impl Ending<'_> {
    fn close(&self, fault: Fault) {
        self.0.change(|state| state.session.close(fault));
    }
}

impl Drop for Ending<'_> {
    fn drop(&mut self) {
        self.close(Fault::new(Code::Disconnected, "the client's task was stopped"));
    }
}

async fn leave(shared: &Shared) -> Fault {
    shared.is_leaving.notified().await;
    let left = Fault::new(Code::Left, "the client left");
    // Finishing the stream makes the server say goodbye, which ordinarily ends the session before this does.
    if shared.lock().stream.take().is_some() {
        sleep(LEAVE_GRACE).await;
    }
    left
}

async fn stay_connected(
    shared: &Arc<Shared>,
    dialer: &mut Dialer,
    reconnect_for: Duration,
    rejoin: Option<Rejoin>,
) -> Fault {
    let (mut lost_at, mut retry, mut is_drained) = (Instant::now(), FIRST_RETRY, false);
    loop {
        let fault = match dialer.dial().await {
            Ok(connection) => converse(shared, &connection).await,
            Err(fault) => fault,
        };
        let was_in = shared.lock().session.is_ready();
        is_drained = fault.code == Code::Draining || (is_drained && !was_in);
        let rejoin = rejoin.as_ref().filter(|_| is_drained);
        if reconnect_for.is_zero() {
            return fault;
        } else if rejoin.is_some() {
            shared.change(|state| state.session.displace(&fault));
        } else if !shared.change(|state| state.session.disconnected(&fault)) {
            return fault;
        }
        // A game that takes no events would only be closed for lagging again. If it awaits a reply instead, it is told.
        while fault.code == Code::Lagging && shared.lock().session.queued_events() > 0 {
            shared.change(|state| state.session.refuse_waiting(&fault));
            sleep(LONGEST_SLEEP).await;
        }
        if was_in {
            (lost_at, retry) = (Instant::now(), FIRST_RETRY);
        } else if lost_at.elapsed() >= reconnect_for {
            return fault;
        }
        sleep(retry).await;
        retry = (retry * 2).min(LONGEST_RETRY);
        if let Some(rejoin) = rejoin {
            match redirect(shared, rejoin.clone()).await {
                Some(Ok(fresh)) => *dialer = fresh,
                Some(Err(fault)) => return fault,
                None => return fault,
            }
        }
    }
}

/// Points the session at wherever the game now wants it, if anywhere.
async fn redirect(shared: &Shared, Rejoin(ask): Rejoin) -> Option<Result<Dialer, Fault>> {
    let options = spawn_blocking(move || ask()).await.ok()??;
    shared.lock().session.redirect(options.join.room.clone(), options.join.token.clone());
    Some(Dialer::new(options).await)
}

/// Runs one connection, and gives the reason that it ended.
async fn converse(shared: &Arc<Shared>, connection: &Connection) -> Fault {
    let (writer, reader) = match connection.open_bi().await {
        Ok(stream) => stream,
        Err(error) => return ended(error),
    };
    let (stream, outgoing) = mpsc::unbounded_channel();
    shared.change(|state| {
        state.stream = Some(stream);
        state.session.connected();
    });
    // As tasks of their own, the writers do not wake the readers, nor the readers them.
    let mut writers = JoinSet::new();
    writers.spawn(write_stream(writer, outgoing));
    writers.spawn(write_datagrams(shared.clone(), connection.clone()));
    let Err(fault) = tokio::select! {
    // A tick's datagrams are read before its batch, so that the game sees the two together.
    biased;
    result = read_datagrams(shared, connection) => result,
    result = read_stream(shared, reader) => result,
    };
    shared.lock().stream = None;
    connection.close(fault.code.number().into(), b"");
    fault
}

async fn read_datagrams(shared: &Shared, connection: &Connection) -> Result<Infallible, Fault> {
    // The stream tells of the connection's end, after whatever it still holds.
    while let Ok(datagram) = connection.read_datagram().await {
        shared.lock().session.handle_datagram(&datagram, Instant::now().into_std())?;
    }
    pending().await
}

async fn read_stream(shared: &Shared, mut reader: RecvStream) -> Result<Infallible, Fault> {
    loop {
        let chunk = match reader.read_chunk(usize::MAX, true).await {
            Ok(Some(chunk)) => chunk,
            Err(ReadError::ConnectionLost(error)) => return Err(ended(error)),
            Ok(None) | Err(_) => return Err(Fault::new(Code::Disconnected, "the server ended the stream")),
        };
        shared.change(|state| state.session.handle_stream(&chunk.bytes, Instant::now().into_std()))?;
    }
}

async fn write_stream(mut writer: SendStream, mut outgoing: mpsc::UnboundedReceiver<Bytes>) {
    // A write fails only as the connection ends, and the reader then learns why.
    while let Some(bytes) = outgoing.recv().await {
        let _ = writer.write_chunk(bytes).await;
    }
    let _ = writer.finish();
}

async fn write_datagrams(shared: Arc<Shared>, connection: Connection) {
    let (mut due, mut timer) = (Vec::new(), pin!(sleep(LONGEST_SLEEP)));
    loop {
        let (now, round_trip) = (Instant::now(), connection.rtt());
        let next = {
            let session = &mut shared.lock().session;
            session.handle_round_trip(round_trip);
            session.poll_datagrams(now.into_std(), |datagram| due.push(datagram))
        };
        for datagram in due.drain(..) {
            // One that cannot be sent counts as lost.
            let _ = connection.send_datagram(datagram);
        }
        let latest = now + LONGEST_SLEEP;
        timer.as_mut().reset(next.map_or(latest, |next| latest.min(next.into())));
        tokio::select! {
            biased;
            () = shared.has_moves.notified() => {}
            () = &mut timer => {}
        }
    }
}
