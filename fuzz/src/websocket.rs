//! A WebSocket client that sends any frames into a room, over a pipe in memory.
//!
//! No task of the server may panic, the connection must give up its place, and a newcomer must still be served.

use std::time::Duration;

use bytes::Bytes;
use carom_proto::wire::{ClientDatagram, ClientMessage, Hello, Input, Request};
use carom_proto::{Role, VERSION, frame};
use carom_server::Server;
use serde::Deserialize;
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream, duplex};
use tokio::time::{sleep, timeout};

use crate::dice::Dice;
use crate::link::{Network, Weather};
use crate::server::{TICK, options};

/// The first byte of a frame that is a whole binary message.
const BINARY: u8 = 0x82;
const UPGRADE: &[u8] = b"GET /carom HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
    Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n";

#[derive(Deserialize)]
enum Action {
    Request(Request),
    /// A request that is cut in two, as two messages or as two fragments of one.
    Cut(Request, u8, bool),
    Input(Input),
    Tick,
    Rarely(Upset),
}

#[derive(Deserialize)]
enum Upset {
    Message(Bytes),
    Frame(Bytes),
    Bytes(Bytes),
    Finish,
}

pub fn check(bytes: &[u8]) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
    runtime.block_on(async {
        let mut dice = Dice::new(bytes);
        let server = Server::on_socket(Network::new(1).socket(Weather::default()), options(None)).unwrap();
        let mut pipe = join(&server, dice.pick(&[Role::Player, Role::Backend, Role::Spectator])).await;
        let mut requests = 0;
        while let Some(action) = dice.more() {
            let bytes = bytes_of(action, &mut requests, &mut dice).await;
            // The server may have closed, or be holding the client back.
            let _ = timeout(TICK, pipe.write_all(&bytes)).await;
        }
        sleep(2 * TICK).await;
        drop(pipe);
        // Twice the idle timeout, with time for a room to work off what was sent.
        sleep(Duration::from_secs(20)).await;
        assert_eq!(server.connections(), 0, "a connection outlived its client");

        let mut newcomer = join(&server, Role::Spectator).await;
        sleep(2 * TICK).await;
        assert!(newcomer.read(&mut [0; 64]).await.unwrap() > 0 && server.connections() == 1, "the server is stuck");
    });
}

async fn join(server: &Server, role: Role) -> DuplexStream {
    let (mut pipe, far_end) = duplex(4 << 10);
    server.serve_websocket(far_end, ([127, 0, 0, 1], 1).into());
    pipe.write_all(UPGRADE).await.unwrap();
    let mut response = Vec::new();
    while !response.ends_with(b"\r\n\r\n") {
        response.push(pipe.read_u8().await.unwrap());
    }
    let (room, name) = (Some("main".into()), String::new());
    let hello =
        Hello { version: VERSION, oldest_version: VERSION, simulation: 0, room, role, name, token: None, resume: None };
    pipe.write_all(&message(0, &frame::framed(&ClientMessage::Hello(hello)))).await.unwrap();
    pipe
}

async fn bytes_of(action: Action, requests: &mut u64, dice: &mut Dice<'_>) -> Vec<u8> {
    let mut numbered = |request| {
        *requests += 1;
        frame::framed(&ClientMessage::Request { number: *requests, request })
    };
    match action {
        Action::Request(request) => message(0, &numbered(request)),
        Action::Cut(request, at, in_fragments) => {
            let bytes = numbered(request);
            let (head, tail) = bytes.split_at(usize::from(at).min(bytes.len()));
            if in_fragments {
                [websocket_frame(0x02, &[&[0], head].concat()), websocket_frame(0x80, tail)].concat()
            } else {
                [message(0, head), message(0, tail)].concat()
            }
        }
        Action::Input(input) => message(1, &frame::encode(&ClientDatagram::Input(input))),
        Action::Tick => {
            sleep(TICK).await;
            Vec::new()
        }
        Action::Rarely(Upset::Message(bytes)) => message(dice.byte() % 4, &bytes),
        Action::Rarely(Upset::Frame(bytes)) => websocket_frame(dice.byte(), &bytes),
        Action::Rarely(Upset::Bytes(bytes)) => bytes.into(),
        Action::Rarely(Upset::Finish) => message(2, &[]),
    }
}

fn message(kind: u8, bytes: &[u8]) -> Vec<u8> {
    websocket_frame(BINARY, &[&[kind], bytes].concat())
}

/// A frame with any flags and opcode, which no library would write. Its mask is zero, and so changes nothing.
fn websocket_frame(first: u8, payload: &[u8]) -> Vec<u8> {
    let length = match u8::try_from(payload.len()) {
        Ok(length @ ..126) => vec![0x80 | length],
        _ => [&[0xff][..], &(payload.len() as u64).to_be_bytes()].concat(),
    };
    [&[first][..], &length, &[0; 4], payload].concat()
}
