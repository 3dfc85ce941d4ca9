//! A stream and datagrams on one WebSocket. The first byte of each message says which it carries.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::time::Duration;

use bytes::Bytes;
use carom_proto::wire::LinkStats;
use carom_proto::{Code, Fault, MAX_DATAGRAM};
use futures_util::stream::{SplitSink, SplitStream};
use futures_util::{SinkExt, StreamExt};
use tokio::io::{AsyncWriteExt, DuplexStream, duplex};
use tokio::sync::{Mutex, watch};
use tokio::time::{Instant, sleep, timeout};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::error::ProtocolError;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, WebSocketConfig};
use tokio_tungstenite::tungstenite::{Error, Message};

use super::Io;
use crate::transport::{Link, RECEIVE_WINDOW_BYTES, Writer};

const STREAM: u8 = 0;
const DATAGRAM: u8 = 1;
/// The client has finished its stream.
const FINISH: u8 = 2;

/// The most of the stream in one message. The protocol's own messages span as many as they need.
const PIECE_BYTES: usize = 64 << 10;
/// As on QUIC.
const IDLE_TIMEOUT: Duration = Duration::from_secs(10);
const KEEP_ALIVE: Duration = Duration::from_secs(2);
const CLOSE_PATIENCE: Duration = Duration::from_millis(250);
/// WebSocket leaves the codes from here on to applications.
const FIRST_CLOSE_CODE: u16 = 4000;
const MAX_REASON_BYTES: usize = 123;

type Socket = WebSocketStream<Box<dyn Io>>;

pub(super) fn config() -> WebSocketConfig {
    WebSocketConfig::default()
        .read_buffer_size(4 << 10)
        .write_buffer_size(16 << 10)
        // Pongs would otherwise pile up for a client that pings and never reads.
        .max_write_buffer_size(4 * PIECE_BYTES)
        .max_message_size(Some(1 + PIECE_BYTES))
        .max_frame_size(Some(1 + PIECE_BYTES))
}

#[derive(Clone)]
pub(crate) struct WebSocketLink(Arc<Shared>);

struct Shared {
    sink: Mutex<SplitSink<Socket, Message>>,
    source: Mutex<Source>,
    /// The other end of the source's pipe, until it is accepted.
    stream: Mutex<Option<DuplexStream>>,
    has_finished: AtomicBool,
    is_closed: watch::Sender<bool>,
    /// What the times in pings count from.
    opened: Instant,
    round_trip_us: AtomicU32,
    bytes_received: AtomicU64,
    bytes_sent: AtomicU64,
}

struct Source {
    messages: SplitStream<Socket>,
    pipe: DuplexStream,
}

impl WebSocketLink {
    pub(super) fn new(socket: Socket) -> Self {
        let (sink, messages) = socket.split();
        let (pipe, stream) = duplex(RECEIVE_WINDOW_BYTES as usize);
        Self(Arc::new(Shared {
            sink: sink.into(),
            source: Source { messages, pipe }.into(),
            stream: Some(stream).into(),
            has_finished: false.into(),
            is_closed: watch::Sender::new(false),
            opened: Instant::now(),
            round_trip_us: 0.into(),
            bytes_received: 0.into(),
            bytes_sent: 0.into(),
        }))
    }

    async fn feed(&self, kind: u8, bytes: &[u8]) -> io::Result<()> {
        self.0.bytes_sent.fetch_add(1 + bytes.len() as u64, Relaxed);
        let message = Message::binary([&[kind], bytes].concat());
        self.0.sink.lock().await.feed(message).await.map_err(io::Error::other)
    }

    /// The next binary message.
    async fn receive(&self, messages: &mut SplitStream<Socket>) -> Result<Bytes, Fault> {
        loop {
            // A client can see to it that there is always another message.
            tokio::task::coop::consume_budget().await;
            match timeout(IDLE_TIMEOUT, messages.next()).await.map_err(|_| self.ended("the client went silent"))? {
                Some(Ok(Message::Binary(bytes))) => return Ok(bytes),
                Some(Ok(Message::Pong(time))) => self.note_pong(&time),
                Some(Ok(Message::Ping(_) | Message::Frame(_))) => {}
                Some(Ok(Message::Text(_))) => {
                    return Err(Fault::new(Code::Malformed, "WebSocket messages must be binary"));
                }
                Some(Err(Error::Capacity(_))) => {
                    let problem = format!("a WebSocket message has at most {PIECE_BYTES} bytes after its first");
                    return Err(Fault::new(Code::TooLarge, problem));
                }
                Some(
                    Ok(Message::Close(_))
                    | Err(Error::Io(_) | Error::Protocol(ProtocolError::ResetWithoutClosingHandshake)),
                )
                | None => return Err(self.lose().await),
                Some(Err(error)) => return Err(Fault::new(Code::Malformed, error.to_string())),
            }
        }
    }

    async fn lose(&self) -> Fault {
        self.0.is_closed.send_replace(true);
        if self.0.has_finished.load(Relaxed) {
            // The requests that are still in the pipe must run, and the end of the stream then ends the connection.
            std::future::pending::<()>().await;
        }
        self.ended("the client closed the connection")
    }

    fn age_us(&self) -> u64 {
        self.0.opened.elapsed().as_micros() as u64
    }

    fn note_pong(&self, time: &[u8]) {
        let Ok(sent) = time.try_into().map(u64::from_le_bytes) else { return };
        let round_trip = self.age_us().saturating_sub(sent);
        self.0.round_trip_us.store(round_trip.try_into().unwrap_or(u32::MAX), Relaxed);
    }
}

impl Link for WebSocketLink {
    type Reader = DuplexStream;
    type Writer = Self;

    async fn accept_stream(&self) -> Result<(Self, DuplexStream), Fault> {
        let stream = self.0.stream.lock().await.take();
        Ok((self.clone(), stream.ok_or_else(|| self.ended("a WebSocket has only one stream"))?))
    }

    async fn read_datagram(&self) -> Result<Bytes, Fault> {
        let Source { messages, pipe } = &mut *self.0.source.lock().await;
        loop {
            let message = self.receive(messages).await?;
            self.0.bytes_received.fetch_add(message.len() as u64, Relaxed);
            let piped = match &message[..] {
                [DATAGRAM, datagram @ ..] if datagram.len() <= MAX_DATAGRAM => return Ok(message.slice(1..)),
                [DATAGRAM, ..] => {
                    return Err(Fault::new(Code::TooLarge, format!("a datagram has at most {MAX_DATAGRAM} bytes")));
                }
                [STREAM, bytes @ ..] => pipe.write_all(bytes).await,
                [FINISH] => {
                    self.0.has_finished.store(true, Relaxed);
                    pipe.shutdown().await
                }
                _ => return Err(Fault::new(Code::Malformed, "a WebSocket message starts with 0 or 1, or is 2 alone")),
            };
            piped.map_err(|error| self.ended(error))?;
        }
    }

    async fn keep_alive(&self) -> Infallible {
        loop {
            // A page cannot see pings, so it gets an empty piece of the stream too. Reading notices any failure.
            let _ = self.feed(STREAM, &[]).await;
            let ping = Message::Ping(self.age_us().to_le_bytes().to_vec().into());
            let _ = self.0.sink.lock().await.send(ping).await;
            sleep(KEEP_ALIVE).await;
        }
    }

    fn stats(&self) -> LinkStats {
        LinkStats {
            round_trip_us: self.0.round_trip_us.load(Relaxed),
            bytes_received: self.0.bytes_received.load(Relaxed),
            bytes_sent: self.0.bytes_sent.load(Relaxed),
            // TCP keeps its packets and losses to itself.
            ..LinkStats::default()
        }
    }

    fn ended(&self, error: impl ToString) -> Fault {
        let code = if self.0.has_finished.load(Relaxed) { Code::Left } else { Code::Disconnected };
        Fault::new(code, error.to_string())
    }

    async fn closed(&self) {
        let _ = self.0.is_closed.subscribe().wait_for(|&is_closed| is_closed).await;
    }

    async fn close(&self, fault: &Fault) {
        let code = (FIRST_CLOSE_CODE + fault.code.number() as u16).into();
        let reason = fault.message[..fault.message.floor_char_boundary(MAX_REASON_BYTES)].into();
        let close = async {
            let mut sink = self.0.sink.lock().await;
            // If the client closed first this fails, and the flush sends the answer that the library has queued.
            let _ = sink.send(Message::Close(Some(CloseFrame { code, reason }))).await;
            let _ = sink.flush().await;
            // Closing a socket that has unread bytes resets it, and the client may then lose the reason.
            let messages = &mut self.0.source.lock().await.messages;
            while let Some(Ok(_)) = messages.next().await {}
        };
        let _ = timeout(CLOSE_PATIENCE, close).await;
    }
}

impl Writer for WebSocketLink {
    async fn write_datagram(&mut self, datagram: &[u8]) -> io::Result<()> {
        self.feed(DATAGRAM, datagram).await
    }

    async fn write_stream(&mut self, bytes: &[u8]) -> io::Result<()> {
        for piece in bytes.chunks(PIECE_BYTES) {
            self.feed(STREAM, piece).await?;
        }
        Ok(())
    }

    async fn flush(&mut self, _is_last: bool) -> io::Result<()> {
        self.0.sink.lock().await.flush().await.map_err(io::Error::other)
    }
}
