//! A WebSocket client with no checks on what it sends.

use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::Arc;
use std::time::Duration;

use carom_proto::frame::{self, Splitter};
use carom_proto::wire::{ClientMessage, Hello, Reply, Request, ServerDatagram, ServerMessage, Update, Welcome};
use carom_proto::{Code, Fault, Read as Decoded, Role, VERSION, Version};
use rustls::pki_types::CertificateDer;
use tokio_tungstenite::tungstenite::client::{ClientRequestBuilder, client};
use tokio_tungstenite::tungstenite::{Error, HandshakeError, Message, WebSocket};

pub trait Io: Read + Write {}

impl<T: Read + Write> Io for T {}

pub fn tcp(address: SocketAddr) -> TcpStream {
    let stream = TcpStream::connect(address).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    stream
}

pub fn tls(address: SocketAddr, trusted: &CertificateDer<'static>) -> impl Io + use<> {
    let mut roots = rustls::RootCertStore::empty();
    roots.add(trusted.clone()).unwrap();
    #[allow(deprecated, reason = "ring is the only provider here")]
    let config = rustls::ClientConfig::builder().with_root_certificates(roots).with_no_client_auth();
    let connection = rustls::ClientConnection::new(Arc::new(config), "localhost".try_into().unwrap()).unwrap();
    rustls::StreamOwned::new(connection, tcp(address))
}

pub fn hello(room: Option<&str>, role: Role) -> Hello {
    let (room, name) = (room.map(Into::into), String::new());
    Hello { version: VERSION, oldest_version: VERSION, simulation: 0, room, role, name, token: None, resume: None }
}

pub struct Socket {
    pub raw: WebSocket<Box<dyn Io>>,
    /// The datagrams that came among the messages so far.
    pub updates: Vec<Update>,
    splitter: Splitter,
    requests: u64,
}

impl Socket {
    /// The error is the status of a refusal, or zero if the server just closed.
    pub fn open(stream: impl Io + 'static, path: &str, headers: &[(&str, &str)]) -> Result<Self, u16> {
        let request = ClientRequestBuilder::new(format!("ws://localhost{path}").parse().unwrap());
        let request = headers.iter().fold(request, |request, &(name, value)| request.with_header(name, value));
        match client(request, Box::new(stream) as Box<dyn Io>) {
            Ok((raw, _)) => Ok(Self { raw, updates: Vec::new(), splitter: Splitter::new(usize::MAX), requests: 0 }),
            Err(HandshakeError::Failure(Error::Http(response))) => Err(response.status().as_u16()),
            Err(_) => Err(0),
        }
    }

    pub fn plain(address: SocketAddr) -> Self {
        Self::open(tcp(address), "/carom", &[]).unwrap()
    }

    pub fn send(&mut self, kind: u8, bytes: &[u8]) {
        self.raw.send(Message::binary([&[kind], bytes].concat())).unwrap();
    }

    pub fn say(&mut self, message: &ClientMessage) {
        frame::framed(message).chunks(64 << 10).for_each(|piece| self.send(0, piece));
    }

    pub fn join(&mut self, hello: Hello) -> Result<Welcome, Code> {
        self.say(&ClientMessage::Hello(hello));
        match self.next() {
            ServerMessage::Welcome(welcome) => Ok(welcome),
            ServerMessage::Goodbye(fault) => Err(fault.code),
            other => panic!("{other:?} came first"),
        }
    }

    pub fn request(&mut self, request: Request) {
        self.requests += 1;
        self.say(&ClientMessage::Request { number: self.requests, request });
    }

    pub fn ask(&mut self, request: Request) -> Reply {
        self.request(request);
        loop {
            match self.next() {
                ServerMessage::Reply { result, .. } => return result.unwrap(),
                ServerMessage::Goodbye(fault) => panic!("{fault}"),
                _ => {}
            }
        }
    }

    pub fn next(&mut self) -> ServerMessage {
        loop {
            if let Some(message) = self.splitter.pop().unwrap() {
                let Ok(Decoded::Known(message, _)) = Version::NEWEST.read(&message) else { panic!("{message:?}") };
                return message;
            }
            let Message::Binary(bytes) = self.raw.read().unwrap() else { continue };
            match bytes.split_first().unwrap() {
                (0, piece) => self.splitter.push(piece),
                (_, datagram) => {
                    if let Ok(Decoded::Known(ServerDatagram::Update(update), _)) = Version::NEWEST.read(datagram) {
                        self.updates.push(update);
                    }
                }
            }
        }
    }

    pub fn goodbye(&mut self) -> Fault {
        loop {
            if let ServerMessage::Goodbye(fault) = self.next() {
                return fault;
            }
        }
    }

    /// The code of the closing frame.
    pub fn close_code(&mut self) -> u16 {
        loop {
            if let Message::Close(frame) = self.raw.read().unwrap() {
                return frame.unwrap().code.into();
            }
        }
    }
}
