//! The library with a real server, over QUIC on loopback.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;
use std::sync::Arc;
use std::time::Duration;

use carom_client::wire::Request;
use carom_client::{Client, Join, Trust};
use carom_server::ops::Certificates;
use carom_server::{Levels, Options, Server};
use tokio::runtime::Runtime;

use crate::program::Program;
use crate::scene;

struct Service {
    server: Server,
    runtime: Runtime,
    /// The address and the certificate's hash.
    arguments: [String; 2],
}

impl Service {
    fn start() -> Self {
        Self::with(|_| {})
    }

    fn with(adjust: impl FnOnce(&mut Options)) -> Self {
        let (runtime, certificates) = (Runtime::new().unwrap(), Arc::new(Certificates::generate().unwrap()));
        let mut options = Options::new(certificates.clone(), Levels::open(None, None, None).unwrap());
        adjust(&mut options);
        let server = runtime.block_on(async { Server::bind(([127, 0, 0, 1], 0).into(), options) }).unwrap();
        let arguments = [server.local_addr().to_string(), certificates.sha256().to_string()];
        Self { server, runtime, arguments }
    }
}

#[test]
fn one_scene_gives_the_same_bytes_through_every_door() {
    let (from_rust, program, service) = (scene::play(), Program::of_test("scene.c"), Service::start());
    assert_eq!(program.run(&[]), from_rust);
    assert_eq!(program.run(&service.arguments), from_rust);
}

#[test]
fn a_private_room_passes_the_offline_tests() {
    let service = Service::start();
    for source in ["bodies.c", "chunks.c", "crowd.c", "float_mode.c", "queries.c"] {
        Program::of_test(source).run(&service.arguments);
    }
}

#[test]
fn a_player_and_a_backend_share_a_live_room() {
    let (program, service) = (Program::of_test("live.c"), Service::start());
    let mut child = program.command(&service.arguments).stdout(Stdio::piped()).spawn().unwrap();
    // The program writes a line when it is ready to see the server go.
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    service.runtime.block_on(service.server.drain(Duration::ZERO));
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_backend_steps_its_room_only_while_it_is_paused() {
    let service = Service::with(|options| (options.room.stepped, options.room.rate) = (true, 1));
    let (trust, join) = (Trust::pinned(&service.arguments[1]).unwrap(), Join::backend("main").watch(None));
    let operator = Client::start(carom_client::Options::new(service.server.local_addr(), trust, join));
    let program = Program::of_test("paused.c");
    let mut child = program.command(&service.arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    for (_, paused) in BufReader::new(child.stdout.take().unwrap()).lines().zip([false, true]) {
        operator.request(Request::Pause(paused)).wait().unwrap();
        writeln!(child.stdin.as_ref().unwrap()).unwrap();
    }
    assert!(child.wait().unwrap().success());
}
