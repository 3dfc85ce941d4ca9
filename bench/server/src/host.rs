//! Runs a server on threads of its own, apart from the clients, which all share the main thread.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use carom_client::{Stage, Trust};
use carom_core::Level;
use carom_server::ops::Certificates;
use carom_server::{Levels, Options, Server};
use cpu_time::{ProcessTime, ThreadTime};
use tokio::runtime::{Builder, Runtime};

pub const LOOPBACK: SocketAddr = SocketAddr::new(std::net::IpAddr::V4(Ipv4Addr::LOCALHOST), 0);

/// A runtime with one worker. Dropping it ends the server.
pub fn server_runtime() -> Runtime {
    Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap()
}

pub fn client_runtime() -> Runtime {
    Builder::new_current_thread().enable_all().build().unwrap()
}

/// The CPU time of every thread but the clients'.
pub fn server_time() -> Duration {
    let clients = ThreadTime::now().as_duration();
    ProcessTime::now().as_duration().saturating_sub(clients)
}

pub struct Host {
    server: Server,
    trust: Trust,
    _runtime: Runtime,
}

impl Host {
    pub fn start(level: Level, adjust: impl FnOnce(&mut Options)) -> Self {
        let (runtime, certificates) = (server_runtime(), Arc::new(Certificates::generate().unwrap()));
        let trust = Trust::pinned(&certificates.sha256()).unwrap();
        let mut options = Options::new(certificates, Levels::new(Stage::from(level)));
        options.limits.max_connections_per_address = options.limits.max_connections;
        adjust(&mut options);
        let server = runtime.block_on(async { Server::bind(LOOPBACK, options) }).unwrap();
        Self { server, trust, _runtime: runtime }
    }

    pub async fn connect(&self, join: carom_client::Join) -> carom_client::Client {
        let options = carom_client::Options::new(self.server.local_addr(), self.trust.clone(), join);
        carom_client::Client::connect(options).await.unwrap()
    }
}
