//! A client with none of the library's checks on what it sends, and strict ones on what it hears.

use std::collections::HashSet;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytes::Bytes;
use carom_client::Trust;
use carom_proto::wire::{
    Batch, ClientDatagram, ClientMessage, Contact, Events, Hello, Input, Move, Pair, PlayerMove, Reply, Request,
    ResumeKey, ServerDatagram, ServerMessage, State, Watch, Welcome,
};
use carom_proto::{MAX_DATAGRAM, Read, Role, VERSION, Version, frame};
use quinn::crypto::rustls::QuicClientConfig;
use quinn::{AsyncUdpSocket, ClientConfig, Connection, Endpoint, RecvStream, SendStream, TokioRuntime};
use tokio::time::sleep;

/// A round trip, with time to spare.
const ANSWER_TIME: Duration = Duration::from_millis(5);

pub struct Dialler {
    endpoint: Endpoint,
    server: SocketAddr,
}

impl Dialler {
    pub fn new(socket: Arc<dyn AsyncUdpSocket>, server: SocketAddr, trust: &Trust) -> Self {
        let mut endpoint =
            Endpoint::new_with_abstract_socket(Default::default(), None, socket, Arc::new(TokioRuntime)).unwrap();
        endpoint
            .set_default_client_config(ClientConfig::new(Arc::new(QuicClientConfig::try_from(trust.tls()).unwrap())));
        Self { endpoint, server }
    }

    /// Says hello, and watches everything.
    pub async fn join(&self, room: Option<&str>, role: Role, resume: Option<ResumeKey>) -> Seat {
        let connection = self.endpoint.connect(self.server, "localhost").unwrap().await.expect("the server accepts");
        let (writer, reader) = connection.open_bi().await.unwrap();
        let heard = Arc::new(Mutex::new(Heard::default()));
        tokio::spawn(read_stream(reader, heard.clone()));
        tokio::spawn(read_datagrams(connection.clone()));
        let mut seat = Seat { connection, writer, heard, requests: 0, moves: 0 };
        let (room, name) = (room.map(Into::into), String::new());
        let hello =
            Hello { version: VERSION, oldest_version: VERSION, simulation: 0, room, role, name, token: None, resume };
        seat.write(&frame::framed(&ClientMessage::Hello(hello))).await;
        seat.ask(Request::Watch(Watch { area: None, bodies: true, events: Events::Seen, hits: true })).await;
        seat
    }
}

/// One connection. Dropping it finishes its stream, which is how a client leaves.
pub struct Seat {
    connection: Connection,
    writer: SendStream,
    heard: Arc<Mutex<Heard>>,
    requests: u64,
    moves: u64,
}

impl Seat {
    pub fn is_open(&self) -> bool {
        !self.heard.lock().unwrap().has_ended
    }

    pub fn resume_key(&self) -> Option<ResumeKey> {
        self.heard.lock().unwrap().welcome.as_ref().map(|welcome| welcome.resume)
    }

    pub async fn write(&mut self, bytes: &[u8]) {
        let _closed = self.writer.write_all(bytes).await;
        sleep(ANSWER_TIME).await;
    }

    pub async fn ask(&mut self, request: Request) {
        self.requests += 1;
        self.write(&frame::framed(&ClientMessage::Request { number: self.requests, request })).await;
    }

    pub async fn is_served(&mut self) -> bool {
        self.ask(Request::Ping).await;
        sleep(40 * ANSWER_TIME).await;
        self.heard.lock().unwrap().replies == self.requests
    }

    pub fn send_moves(&mut self, moves: &[Move]) {
        let heard = self.heard.lock().unwrap();
        let first = heard.welcome.as_ref().map_or(0, |welcome| welcome.applied) + self.moves + 1;
        let (body, warps) = heard.own.map(|state| (state.body, state.warps)).unwrap_or_default();
        self.moves += moves.len() as u64;
        let moves = moves.iter().map(|&motion| PlayerMove { tick: 0, after: 0, body, warps, motion }).collect();
        self.send_input(Input { ack: heard.batches, first, moves });
    }

    pub fn send_input(&self, input: Input) {
        self.send_datagram(frame::encode(&ClientDatagram::Input(input)));
    }

    pub fn send_datagram(&self, datagram: Bytes) {
        let _closed = self.connection.send_datagram(datagram);
    }
}

#[derive(Default)]
struct Heard {
    welcome: Option<Welcome>,
    replies: u64,
    batches: u64,
    applied: u64,
    open: HashSet<Pair>,
    /// The body that it was last given.
    own: Option<State>,
    has_ended: bool,
}

impl Heard {
    fn take(&mut self, message: ServerMessage) {
        assert!(!self.has_ended, "{message:?} came after the goodbye");
        match message {
            ServerMessage::Goodbye(_) => self.has_ended = true,
            ServerMessage::Welcome(welcome) => self.welcome = Some(welcome),
            _ if self.welcome.is_none() => panic!("{message:?} came before the welcome"),
            ServerMessage::Reply { number, result } => {
                self.replies += 1;
                assert_eq!(number, self.replies, "a reply is out of turn");
                if let Ok(Reply::Spawned(info)) = result {
                    self.own = Some(info.state);
                }
            }
            ServerMessage::Batch(batch) => self.take_batch(&batch),
            _ => {}
        }
    }

    fn take_batch(&mut self, batch: &Batch) {
        self.batches += 1;
        assert_eq!(batch.number, self.batches, "a batch is out of turn");
        assert!(batch.applied >= std::mem::replace(&mut self.applied, batch.applied), "moves were taken back");
        if batch.resync {
            self.open.clear();
        }
        assert!(batch.entered.iter().map(Contact::pair).all(|it| self.open.insert(it)), "a second enter: {batch:?}");
        assert!(batch.exited.iter().all(|exit| self.open.remove(&exit.pair())), "an exit with no enter: {batch:?}");
        let member = self.welcome.as_ref().map(|welcome| welcome.member);
        self.own = batch.appeared.iter().find(|info| Some(info.owner) == member).map(|info| info.state).or(self.own);
    }
}

async fn read_stream(mut reader: RecvStream, heard: Arc<Mutex<Heard>>) {
    let mut splitter = frame::Splitter::new(carom_proto::MAX_SERVER_MESSAGE);
    while let Ok(Some(chunk)) = reader.read_chunk(usize::MAX, true).await {
        splitter.push(&chunk.bytes);
        while let Some(message) = splitter.pop().unwrap() {
            let Ok(Read::Known(message, _)) = Version::NEWEST.read(&message) else {
                panic!("{message:?} is unreadable")
            };
            heard.lock().unwrap().take(message);
        }
    }
    heard.lock().unwrap().has_ended = true;
}

async fn read_datagrams(connection: Connection) {
    while let Ok(datagram) = connection.read_datagram().await {
        assert!(datagram.len() <= MAX_DATAGRAM);
        frame::decode::<ServerDatagram>(&datagram).expect("the server's datagrams can be read");
    }
}
