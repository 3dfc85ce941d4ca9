//! A client that sends whatever bytes a test wants, with none of the library's checks.

use std::sync::Arc;

use carom_client::wire::{
    BodyInfo, ClientDatagram, ClientMessage, Events, Handle, Hello, Input, Move, PlayerMove, Reply, Request,
    ServerMessage, Spawn, Watch,
};
use carom_client::{Congestion, Fault, Place, Role};
use carom_core::BodyDef;
use carom_proto::frame;
use quinn::crypto::rustls::QuicClientConfig;
use quinn::{Connection, RecvStream, SendStream};

use crate::bed::{Bed, ROOM};
use crate::link::Weather;

pub struct Raw {
    pub connection: Connection,
    pub writer: SendStream,
    pub reader: RecvStream,
    last_request: u64,
    last_move: u64,
}

pub fn hello(role: Role) -> Hello {
    let (room, name) = (Some(ROOM.into()), String::new());
    Hello { version: 1, oldest_version: 1, simulation: 0, room, role, name, token: None, resume: None }
}

impl Raw {
    pub async fn connect(bed: &Bed) -> Self {
        let endpoint = bed.network.socket(Weather::CLEAR).endpoint();
        let mut transport = carom_proto::quic::transport(Congestion::default());
        transport.stream_receive_window(16_384u32.into()).send_window(16_384);
        let mut config = quinn::ClientConfig::new(Arc::new(QuicClientConfig::try_from(bed.trust.tls()).unwrap()));
        config.transport_config(Arc::new(transport));
        let connection = endpoint.connect_with(config, bed.server.local_addr(), "localhost").unwrap().await.unwrap();
        let (writer, reader) = connection.open_bi().await.unwrap();
        Self { connection, writer, reader, last_request: 0, last_move: 0 }
    }

    /// A player that watches its own events.
    pub async fn player(bed: &Bed) -> Self {
        let mut raw = Self::connect(bed).await;
        raw.write(&frame::framed(&ClientMessage::Hello(hello(Role::Player)))).await;
        raw.ask(Request::Watch(Watch { area: None, bodies: true, events: Events::Own, hits: true })).await.unwrap();
        raw
    }

    pub async fn write(&mut self, bytes: &[u8]) {
        self.writer.write_all(bytes).await.unwrap();
    }

    pub fn next_request(&mut self, request: Request) -> bytes::Bytes {
        self.last_request += 1;
        frame::framed(&ClientMessage::Request { number: self.last_request, request })
    }

    pub async fn ask(&mut self, request: Request) -> Result<Reply, Fault> {
        let bytes = self.next_request(request);
        self.write(&bytes).await;
        self.until(|message| if let ServerMessage::Reply { result, .. } = message { Some(result) } else { None }).await
    }

    pub async fn spawn(&mut self, def: &BodyDef) -> BodyInfo {
        let spawn = Spawn { def: def.into(), place: Place::At(def.pose.at.into()) };
        let Ok(Reply::Spawned(info)) = self.ask(Request::Spawn(spawn)).await else { panic!("the spawn failed") };
        *info
    }

    pub fn send_moves(&mut self, body: Handle, warps: u32, moves: &[[f32; 2]]) {
        let numbered = |&by| PlayerMove { tick: 0, after: 0, body, warps, motion: Move { by, ..Move::default() } };
        self.send_input(Input { ack: 0, first: self.last_move + 1, moves: moves.iter().map(numbered).collect() });
        self.last_move += moves.len() as u64;
    }

    pub fn send_input(&self, input: Input) {
        let _ = self.connection.send_datagram(frame::encode(&ClientDatagram::Input(input)));
    }

    /// Reads messages until `pick` takes one.
    pub async fn until<T>(&mut self, mut pick: impl FnMut(ServerMessage) -> Option<T>) -> T {
        loop {
            let mut header = [0; frame::HEADER];
            self.reader.read_exact(&mut header).await.unwrap();
            let mut bytes = vec![0; u32::from_le_bytes(header) as usize];
            self.reader.read_exact(&mut bytes).await.unwrap();
            if let Some(picked) = pick(frame::decode(&bytes).unwrap()) {
                return picked;
            }
        }
    }

    /// The server's goodbye, which the connection's close must repeat.
    pub async fn goodbye(mut self) -> Fault {
        let fault =
            self.until(|message| if let ServerMessage::Goodbye(fault) = message { Some(fault) } else { None }).await;
        let quinn::ConnectionError::ApplicationClosed(close) = self.connection.closed().await else {
            panic!("it was lost")
        };
        assert_eq!((close.error_code, &close.reason[..]), (fault.code.number().into(), fault.message.as_bytes()));
        fault
    }
}
