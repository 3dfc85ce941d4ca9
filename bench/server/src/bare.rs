//! The floor: quinn with Carom's transport settings, and one datagram each way for each client at each tick.

use std::cell::Cell;
use std::pin::pin;
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::task::{Context, Poll, Waker};

use bytes::Bytes;
use carom_proto::quic::{Congestion, transport};
use quinn::{ClientConfig, Connection, Endpoint, EndpointConfig, ServerConfig, TokioRuntime};
use rustls::RootCertStore;
use rustls::pki_types::PrivatePkcs8KeyDer;
use socket2::{Domain, Socket, Type};
use tokio::time::{MissedTickBehavior, interval};
use workloads::Contender;

use crate::host::{LOOPBACK, client_runtime, server_runtime};
use crate::players::{PERIOD, PacketSizes, Player, play};

/// What QUIC adds to a datagram: the header, the frame's own bytes and the authentication tag.
const OVERHEAD: usize = 30;
const LARGEST_DATAGRAM: usize = 1100;

/// Each client's connection, and the number of its latest move.
type Members = Arc<Mutex<Vec<(Connection, Arc<AtomicU64>)>>>;

pub fn contender(count: usize, sizes: Rc<Cell<PacketSizes>>) -> Contender {
    Box::new(move |meter, checksum| {
        let ((server_config, client_config), sizes) = (configs(), sizes.get());
        let runtime = server_runtime();
        let address = runtime.block_on(async {
            let (endpoint, members) = (listen(server_config), Members::default());
            tokio::spawn(accept(endpoint.clone(), members.clone()));
            tokio::spawn(tick(members, sizes.down));
            endpoint.local_addr().unwrap()
        });
        client_runtime().block_on(async {
            let mut players = Vec::new();
            for _ in 0..count {
                let connecting =
                    Endpoint::client(LOOPBACK).unwrap().connect_with(client_config.clone(), address, "localhost");
                players.push(Bare {
                    connection: connecting.unwrap().await.unwrap(),
                    size: sizes.up,
                    sent: 0,
                    applied: 0,
                });
            }
            play(&mut players, meter, checksum, || ()).await;
        });
    })
}

fn configs() -> (ServerConfig, ClientConfig) {
    let issued = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
    let key = PrivatePkcs8KeyDer::from(issued.signing_key.serialize_der());
    let mut roots = RootCertStore::empty();
    roots.add(issued.cert.der().clone()).unwrap();
    let mut server = ServerConfig::with_single_cert(vec![issued.cert.der().clone()], key.into()).unwrap();
    let mut client = ClientConfig::with_root_certificates(Arc::new(roots)).unwrap();
    server.transport_config(Arc::new(transport(Congestion::default())));
    client.transport_config(Arc::new(transport(Congestion::default())));
    (server, client)
}

fn listen(config: ServerConfig) -> Endpoint {
    let socket = Socket::new(Domain::IPV4, Type::DGRAM, None).unwrap();
    socket.set_recv_buffer_size(4 << 20).and(socket.set_send_buffer_size(4 << 20)).unwrap();
    socket.bind(&LOOPBACK.into()).unwrap();
    Endpoint::new(EndpointConfig::default(), Some(config), socket.into(), Arc::new(TokioRuntime)).unwrap()
}

async fn accept(endpoint: Endpoint, members: Members) {
    while let Some(incoming) = endpoint.accept().await {
        let (connection, latest) = (incoming.await.unwrap(), Arc::new(AtomicU64::new(0)));
        members.lock().unwrap().push((connection.clone(), latest.clone()));
        tokio::spawn(async move {
            while let Ok(datagram) = connection.read_datagram().await {
                latest.fetch_max(number_in(&datagram), Relaxed);
            }
        });
    }
}

async fn tick(members: Members, size: usize) {
    let mut clock = interval(PERIOD);
    clock.set_missed_tick_behavior(MissedTickBehavior::Skip);
    loop {
        clock.tick().await;
        for (connection, latest) in members.lock().unwrap().iter().filter(|(_, latest)| latest.load(Relaxed) > 0) {
            // It fails only once the client has gone.
            let _ = connection.send_datagram(datagram(latest.load(Relaxed), size));
        }
    }
}

/// A number, padded to make a packet of about this size.
fn datagram(number: u64, packet_size: usize) -> Bytes {
    let mut bytes = vec![0; packet_size.saturating_sub(OVERHEAD).clamp(8, LARGEST_DATAGRAM)];
    bytes[..8].copy_from_slice(&number.to_le_bytes());
    bytes.into()
}

fn number_in(datagram: &[u8]) -> u64 {
    u64::from_le_bytes(*datagram.first_chunk().unwrap())
}

struct Bare {
    connection: Connection,
    size: usize,
    sent: u64,
    applied: u64,
}

impl Player for Bare {
    fn send(&mut self, number: u64) {
        self.sent = number;
        self.repeat();
    }

    fn receive(&mut self) -> (usize, u64) {
        let mut ticks = 0;
        while let Poll::Ready(answer) =
            pin!(self.connection.read_datagram()).poll(&mut Context::from_waker(Waker::noop()))
        {
            (ticks, self.applied) = (ticks + 1, self.applied.max(number_in(&answer.unwrap())));
        }
        (ticks, self.applied)
    }

    fn repeat(&mut self) {
        self.connection.send_datagram(datagram(self.sent, self.size)).unwrap();
    }
}
