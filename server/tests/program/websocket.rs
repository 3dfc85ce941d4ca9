//! WebSocket, on real sockets.

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;

use carom_client::Join;
use carom_core::{BodyDef, Shape};
use carom_proto::wire::{
    ClientDatagram, ClientMessage, Command, Events, Hello, Input, Move, Place, PlayerMove, Query, Reply, Request,
    ServerMessage, Spawn, Watch,
};
use carom_proto::{Code, Role, Stage, frame};
use carom_server::ops::{Certificates, Config, Setup};
use carom_server::{Levels, Options, Server, SpawnPlace};
use rustls::pki_types::CertificateDer;
use tokio::runtime::Runtime;
use tokio_tungstenite::tungstenite::Message;

use crate::socket::{Socket, hello, tcp, tls};
use crate::support::{Folder, Running, assert_refused, mint, program, wait_for};

const WATCH: Request = Request::Watch(Watch { area: None, bodies: true, events: Events::Own, hits: false });

fn player() -> Hello {
    hello(Some("main"), Role::Player)
}

fn spawn() -> Request {
    Request::Spawn(Spawn { def: (&BodyDef::new(Shape::circle(4.0), [0.0, 0.0])).into(), place: Place::At([0.0, 0.0]) })
}

/// A server in this process, on an empty level.
struct Host {
    server: Server,
    address: SocketAddr,
    certificate: CertificateDer<'static>,
    runtime: Runtime,
}

impl Host {
    fn start(adjust: impl FnOnce(&mut Options)) -> Self {
        let (folder, pair) = (Folder::new(), rcgen::generate_simple_self_signed(["localhost".into()]).unwrap());
        let (chain, key) =
            (folder.write("cert", pair.cert.pem()), folder.write("key", pair.signing_key.serialize_pem()));
        let certificates = Arc::new(Certificates::from_pem(chain.as_ref(), key.as_ref()).unwrap());
        let mut options = Options::new(certificates, Levels::new(Stage::default()));
        options.room.players.spawn_at = vec![SpawnPlace::Anywhere];
        adjust(&mut options);
        let (runtime, loopback) = (Runtime::new().unwrap(), ([127, 0, 0, 1], 0).into());
        let server = runtime.block_on(async { Server::bind(loopback, options).unwrap() });
        let address = runtime.block_on(async { server.listen_websocket(loopback).unwrap() });
        Self { server, address, certificate: pair.cert.der().clone(), runtime }
    }

    /// A port on loopback whose clients the server takes to be on another machine.
    fn port_for_strangers(&self) -> SocketAddr {
        let listener = self.runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let (address, server) = (listener.local_addr().unwrap(), self.server.clone());
        self.runtime.spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                server.serve_websocket(stream, ([192, 0, 2, 1], 1).into());
            }
        });
        address
    }

    fn join(&self, hello: Hello) -> Socket {
        let mut socket = Socket::plain(self.address);
        socket.join(hello).unwrap();
        socket
    }
}

#[test]
fn a_player_moves_over_tls_and_resumes_until_it_leaves() {
    let host = Host::start(|_| {});
    let mut socket = Socket::open(tls(host.address, &host.certificate), "/carom", &[]).unwrap();
    let welcome = socket.join(player()).unwrap();
    socket.ask(WATCH);
    let Reply::Spawned(info) = socket.ask(spawn()) else { panic!("nothing was spawned") };
    let motion = Move { by: [5.0, 0.0], turn: 0.0, drop: false };
    let moves = vec![PlayerMove { tick: 0, after: 0, body: info.state.body, warps: info.state.warps, motion }];
    socket.send(1, &frame::encode(&ClientDatagram::Input(Input { ack: 1, first: 1, moves })));
    while socket.updates.last().is_none_or(|update| update.applied == 0) {
        socket.next();
    }
    drop(socket);

    let mut socket = Socket::plain(host.address);
    assert_eq!(socket.join(Hello { resume: Some(welcome.resume), ..player() }).unwrap().applied, 1);
    let mut backend = host.join(hello(Some("main"), Role::Backend));
    let Reply::States(states) = backend.ask(Request::Query(Query::States(vec![info.state.body]))) else { panic!() };
    assert_eq!(states[0].pose.at, [5.0, 0.0]);
    socket.send(2, &[]);
    drop(socket);
    wait_for("the body to go", || {
        (backend.ask(Request::Query(Query::Bodies(None))) == Reply::Bodies(vec![])).then_some(())
    });
}

#[test]
fn the_program_checks_tokens_and_origins_and_says_goodbye() {
    let folder = Folder::new();
    let keys = folder.keys();
    let mut server = Running::start(&mut program(&["--token-keys", &keys, "--origins", "https://game.example"]));
    let address = server.websocket.unwrap();
    let from = |origin| Socket::open(tcp(address), "/carom", &[("Origin", origin)]);
    assert_eq!(from("https://other.example").err(), Some(403));
    assert_eq!(Socket::open(tcp(address), "/metrics", &[]).err(), Some(404));
    assert_eq!(Socket::plain(address).join(player()).err(), Some(Code::Unauthorized));

    let mut socket = from("https://game.example").unwrap();
    socket.join(Hello { token: Some(mint(&keys, "main", "player")), ..player() }).unwrap();
    server.signal("INT");
    assert_eq!(socket.goodbye().code, Code::Draining);
    assert_eq!(socket.close_code(), 4012);
    server.assert_exits_cleanly();
}

#[test]
fn bad_messages_and_silence_get_a_goodbye_that_names_the_cause() {
    let host = Host::start(|_| {});
    let too_long = [&[0][..], &(1u32 << 20).to_le_bytes()].concat();
    for (message, code, words) in [
        (Message::text("hello"), Code::Malformed, "binary"),
        (Message::binary(vec![]), Code::Malformed, "starts with"),
        (Message::binary(vec![9, 9]), Code::Malformed, "starts with"),
        (Message::binary(vec![1; 1102]), Code::TooLarge, "datagram"),
        (Message::binary(vec![0; 65_538]), Code::TooLarge, "WebSocket message"),
        (Message::binary(too_long), Code::TooLarge, "limit of 65536"),
    ] {
        let mut socket = host.join(player());
        socket.raw.send(message).unwrap();
        let fault = socket.goodbye();
        assert!(fault.code == code && fault.message.contains(words), "{fault} should say {words}");
    }

    let host = Host::start(|options| options.limits.hello_ms = 1500);
    let mut mute = tcp(host.address);
    assert_eq!(Socket::plain(host.address).goodbye().code, Code::Timeout);
    assert_eq!(std::io::Read::read(&mut mute, &mut [0]).unwrap(), 0);
}

#[test]
fn a_client_that_answers_no_ping_is_closed_and_may_resume() {
    let host = Host::start(|_| {});
    let mut mute = Socket::plain(host.address);
    let resume = Some(mute.join(player()).unwrap().resume);
    wait_for("the idle timeout", || (host.server.connections() == 0).then_some(()));
    assert!(Socket::plain(host.address).join(Hello { resume, ..player() }).unwrap().resumed);
}

#[test]
fn strangers_need_tls_and_share_the_limits() {
    let host = Host::start(|options| {
        options.limits.max_connections = 3;
        options.limits.max_connections_per_address = 2;
        options.limits.hello_ms = 60_000;
    });
    let address = host.port_for_strangers();
    assert_eq!(Socket::open(tcp(address), "/carom", &[]).err(), Some(403));
    wait_for("the refused connection to go", || (host.server.connections() == 0).then_some(()));

    // Without the setting, a client's word for its address counts for nothing.
    let stranger = |claim| Socket::open(tls(address, &host.certificate), "/carom", &[("X-Forwarded-For", claim)]);
    let _two = ["192.0.2.2", "192.0.2.3"].map(|claim| stranger(claim).unwrap());
    assert_eq!(stranger("192.0.2.4").err(), Some(0));
    let _third = host.join(player());
    assert_eq!(Socket::open(tcp(host.address), "/carom", &[]).err(), Some(0));
}

#[test]
fn behind_a_proxy_the_forwarded_address_counts() {
    let host = Host::start(|options| {
        options.websocket_proxy = true;
        options.limits.max_connections_per_address = 1;
    });
    let address = host.port_for_strangers();
    let forwarded = |chain| Socket::open(tcp(address), "/carom", &[("X-Forwarded-For", chain)]).unwrap();
    let _two = ["192.0.2.2", "192.0.2.3"].map(|chain| {
        let mut socket = forwarded(chain);
        socket.join(player()).unwrap();
        socket
    });
    assert_eq!(forwarded("192.0.2.9, 192.0.2.2").close_code(), 4000 + Code::Full.number() as u16);
}

#[test]
fn a_slow_socket_loses_positions_and_no_batches() {
    let host = Host::start(|options| {
        // Only the socket may hold anything back.
        (options.limits.lag_thin_ms, options.limits.lag_resync_ms) = (100_000, 200_000);
        options.limits.lag_close_ms = 300_000;
    });
    let mut backend = host.join(hello(Some("main"), Role::Backend));
    let defs: Vec<_> = (0..2000).map(|n| BodyDef::new(Shape::circle(1.0), [0.0, 4.0 * n as f32])).collect();
    let Reply::Added(bodies) = backend.ask(Request::Command(Command::add(&defs))) else { panic!() };
    let mut spectator = Socket::plain(host.address);
    spectator.join(hello(Some("main"), Role::Spectator)).unwrap();
    // The first batch comes before the reply, and is so large that the room may hold the rest until it is acknowledged.
    spectator.request(WATCH);
    loop {
        let ServerMessage::Batch(batch) = spectator.next() else { continue };
        spectator.send(1, &frame::encode(&ClientDatagram::Input(Input { ack: batch.number, first: 1, moves: vec![] })));
        if !batch.resync {
            break;
        }
    }

    const TICKS: usize = 120;
    let mut last_tick = 0;
    for tick in 0..TICKS {
        let motion = |n: usize| Move { by: [1.0 + ((tick * n) % 7) as f32, 0.0], turn: 0.0, drop: false };
        backend.ask(Request::Command(Command::Move(
            bodies.iter().enumerate().map(|(n, &body)| (body, motion(n))).collect(),
        )));
        let Reply::Report(report) = backend.ask(Request::Step(Default::default())) else { panic!() };
        last_tick = report.tick;
        // It is not silent, though it reads nothing.
        spectator.send(0, &[]);
    }
    let mut batches = Vec::new();
    while batches.last().is_none_or(|&(_, tick)| tick < last_tick) {
        if let ServerMessage::Batch(batch) = spectator.next() {
            batches.push((batch.number, batch.tick));
        }
    }
    assert!(batches.len() >= TICKS && batches.windows(2).all(|pair| pair[1].0 == pair[0].0 + 1));
    spectator.updates.dedup_by_key(|update| update.tick);
    assert!((1..TICKS / 2).contains(&spectator.updates.len()), "{} ticks of positions", spectator.updates.len());
}

#[test]
fn the_lobby_tells_a_backend_of_every_room_of_arrivals() {
    let folder = Folder::new();
    let keys = folder.keys();
    let mut server = Running::start(&mut program(&["--token-keys", &keys, "--drain-seconds", "3600"]));
    let lobby = || Socket::open(tcp(server.websocket.unwrap()), "/carom/lobby", &[]).unwrap();
    let backend = |room| Hello { token: Some(mint(&keys, room, "backend")), ..hello(None, Role::Backend) };
    assert_eq!(lobby().join(backend("one")).err(), Some(Code::Unauthorized));
    assert_eq!(lobby().join(Hello { room: Some("one".into()), ..backend("one") }).err(), Some(Code::Forbidden));
    let resume = Socket::plain(server.websocket.unwrap()).join(backend("*")).unwrap().resume;
    assert_eq!(lobby().join(Hello { resume: Some(resume), ..hello(None, Role::Backend) }).err(), Some(Code::Forbidden));

    let enter = |room| server.join(Join::player(room).token(mint(&keys, room, "player")));
    let first = enter("one");
    let mut socket = lobby();
    socket.say(&ClientMessage::Hello(backend("*")));
    let mut rooms = || match socket.next() {
        ServerMessage::Message(message) => frame::decode::<Vec<String>>(&message.data).unwrap(),
        other => panic!("{other:?}"),
    };
    assert_eq!(rooms(), ["one"]);
    let second = enter("two");
    while rooms() != ["two"] {}

    server.signal("TERM");
    assert_eq!(socket.goodbye().code, Code::Draining);
    drop((first, second));
    server.assert_exits_cleanly();
}

#[test]
fn a_taken_port_stops_the_server_only_if_websocket_was_asked_for() {
    let runtime = Runtime::new().unwrap();
    let _context = runtime.enter();
    // Another test may hold the UDP port of that number.
    let (taken, service) = wait_for("a port that is taken only for TCP", || {
        let taken = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut config = Config::default();
        config.listen = taken.local_addr().unwrap();
        config.http = Some(([127, 0, 0, 1], 0).into());
        Some((taken, Setup::new(&config).unwrap().start().ok()?))
    });
    assert_eq!(service.websocket_addr(), None);

    let address = taken.local_addr().unwrap().to_string();
    assert_refused(&mut program(&["--listen", "127.0.0.1:0", "--websocket", &address]), "cannot serve WebSocket");
    assert_refused(&mut program(&["--websocket", "0.0.0.0:0", "--check"]), "without tokens");
    assert_refused(&mut program(&["--websocket-proxy", "--check"]), "without tokens");
    assert_refused(&mut program(&["--websocket", &address, "--no-websocket", "--check"]), "contradicts");
    assert_eq!(Running::start(&mut program(&["--no-websocket"])).websocket, None);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "it needs 127.0.0.2")]
fn http_on_a_shared_port_stays_on_its_own_address() {
    let runtime = Runtime::new().unwrap();
    let _context = runtime.enter();
    let folder = Folder::new();
    let keys = folder.keys();
    let service = wait_for("a free port", || {
        let mut config = Config::default();
        config.listen = ([0, 0, 0, 0], TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()).into();
        config.token_keys = Some(keys.clone().into());
        Setup::new(&config).unwrap().start().ok().filter(|service| service.websocket_addr().is_some())
    });
    let at = |host| SocketAddr::from(([127, 0, 0, host], service.http_addr().port()));
    for host in [1, 2] {
        assert_eq!(Socket::plain(at(host)).join(player()).err(), Some(Code::Unauthorized));
    }
    assert_eq!(Socket::open(tcp(at(1)), "/rooms", &[]).err(), Some(200));
    assert_eq!(Socket::open(tcp(at(2)), "/rooms", &[]).err(), Some(404));
}
