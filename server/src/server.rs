//! The server: a QUIC endpoint, and the rooms behind it.

use std::io;
use std::net::{Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use carom_proto::wire::Control;
use carom_proto::{Code, Fault};
use quinn::crypto::rustls::QuicServerConfig;
use quinn::{AsyncUdpSocket, Endpoint, EndpointConfig, Runtime, TokioRuntime};
use rustls::crypto::CryptoProvider;
use socket2::{Domain, Socket, Type};
use tokio::time::{Instant, sleep, timeout, timeout_at};

use crate::admission::{Admission, Verdict};
use crate::directory::Directory;
use crate::{Error, Levels, Measure, Options, RoomSummary, connection, transport};

/// The default socket buffer loses moves when some hundreds of clients send at the same moment.
const SOCKET_BUFFER_BYTES: usize = 4 << 20;
/// What any client may have in flight each way. Backends are given more once they are admitted.
const RECEIVE_WINDOW_BYTES: u32 = 128 << 10;
const SEND_WINDOW_BYTES: u64 = 512 << 10;
/// How long closing waits for goodbyes to arrive, and then for recordings to reach the disk.
const CLOSING_GRACE: Duration = Duration::from_secs(2);
const SAVING_GRACE: Duration = Duration::from_secs(60);
const DRAIN_POLL: Duration = Duration::from_millis(20);

/// A running server. Clones share it, and it runs until it is [drained](Self::drain) or its runtime ends.
#[derive(Clone)]
pub struct Server {
    endpoint: Endpoint,
    address: SocketAddr,
    directory: Arc<Directory>,
    admission: Arc<Admission>,
}

impl Server {
    /// Starts serving on a UDP address. It must be called within a tokio runtime.
    ///
    /// # Errors
    /// If a setting is out of range, or the address or a folder cannot be used. An address that is not
    /// loopback needs a [verifier](Options::verifier), or [`open`](Options::open).
    pub fn bind(address: SocketAddr, options: Options) -> Result<Self, Error> {
        if !address.ip().to_canonical().is_loopback() && options.verifier.is_none() && !options.open {
            return Err(Error::Setting(format!("anyone could take any role on {address}: set `verifier`, or `open`")));
        }
        let socket = bind_socket(address).map_err(|error| Error::Listen(address, error))?;
        Self::on_socket(socket, options)
    }

    /// Starts serving on a socket such as a simulated one. It is for Carom's own tests, and changes with quinn.
    #[doc(hidden)]
    pub fn on_socket(socket: Arc<dyn AsyncUdpSocket>, options: Options) -> Result<Self, Error> {
        options.validate()?;
        let address = socket.local_addr().map_err(|error| Error::Listen(([0; 4], 0).into(), error))?;
        let (config, runtime) = (Some(quic_config(&options)), Arc::new(TokioRuntime));
        let endpoint = Endpoint::new_with_abstract_socket(EndpointConfig::default(), config, socket, runtime)
            .map_err(|error| Error::Listen(address, error))?;
        let admission = Admission::new(options.limits.clone());
        let server = Self { endpoint, address, directory: Directory::new(options)?, admission };
        tokio::spawn(server.clone().accept());
        Ok(server)
    }

    /// The address that it listens on.
    pub fn local_addr(&self) -> SocketAddr {
        self.address
    }

    /// Its rooms, by name.
    pub fn rooms(&self) -> Vec<RoomSummary> {
        self.directory.summaries()
    }

    /// Kicks or bans in a room that is open, or closes it.
    ///
    /// # Errors
    /// If there is no such room, or nobody to kick.
    pub async fn control(&self, room: &str, control: Control) -> Result<(), Fault> {
        self.directory.control(room, control).await
    }

    /// The levels that rooms are made from.
    pub fn levels(&self) -> Arc<Levels> {
        self.directory.levels()
    }

    /// Replaces them, as with [`Levels::reloaded`]. Each open room whose level has changed is migrated to it, and keeps
    /// its clients and their bodies. Private rooms are left as they are.
    #[doc(alias = "hot_reload")]
    pub fn set_levels(&self, levels: Levels) {
        self.directory.set_levels(levels);
    }

    /// How many connections it has, handshakes included.
    pub fn connections(&self) -> usize {
        self.admission.connections()
    }

    /// Whether it has stopped taking new clients.
    pub fn is_draining(&self) -> bool {
        self.directory.is_draining()
    }

    /// Stops taking new clients, tells those that it has, and closes once they have gone or `patience` runs out.
    ///
    /// It may be called again with less patience.
    pub async fn drain(&self, patience: Duration) {
        const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
        let deadline = Instant::now() + patience.min(YEAR);
        self.directory.drain(deadline.into_std());
        let _ = timeout_at(deadline, until(|| self.connections() == 0)).await;

        let farewell = Fault::new(Code::Draining, "the server shut down");
        self.directory.close_rooms(&farewell);
        let _ = timeout(CLOSING_GRACE, until(|| self.connections() == 0 && self.directory.is_empty())).await;
        self.endpoint.close(farewell.code.number().into(), farewell.message.as_bytes());
        let _ = timeout(SAVING_GRACE, until(|| self.directory.rooms_are_saved())).await;
        let _ = timeout(CLOSING_GRACE, until(|| self.directory.recordings_are_written())).await;
        let _ = timeout(CLOSING_GRACE / 8, self.endpoint.wait_idle()).await;
    }

    async fn accept(self) {
        let observer = &self.directory.options().observer;
        while let Some(incoming) = self.endpoint.accept().await {
            match self.admission.consider(incoming.remote_address().ip(), incoming.remote_address_validated()) {
                Verdict::Accept(ticket) => {
                    tokio::spawn(connection::serve(incoming, ticket, self.directory.clone()));
                }
                Verdict::Retry => {
                    observer.observe(Measure::Retry);
                    // Only an address that is proven already cannot be asked to retry.
                    let _ = incoming.retry();
                }
                Verdict::Refuse => {
                    observer.observe(Measure::Closed(Code::Full.as_str()));
                    incoming.refuse();
                }
            }
        }
    }
}

async fn until(condition: impl Fn() -> bool) {
    while !condition() {
        sleep(DRAIN_POLL).await;
    }
}

/// A socket to bind to `address`. Systems differ on whether `[::]` serves IPv4 too unless they are told.
pub(crate) fn socket_for(address: SocketAddr, kind: Type) -> io::Result<Socket> {
    let socket = Socket::new(Domain::for_address(address), kind, None)?;
    if address.ip() == Ipv6Addr::UNSPECIFIED {
        socket.set_only_v6(false)?;
    }
    Ok(socket)
}

fn bind_socket(address: SocketAddr) -> io::Result<Arc<dyn AsyncUdpSocket>> {
    let socket = socket_for(address, Type::DGRAM)?;
    // A system that refuses these sizes still works, and is warned of below.
    let _ = socket.set_recv_buffer_size(SOCKET_BUFFER_BYTES);
    let _ = socket.set_send_buffer_size(SOCKET_BUFFER_BYTES);
    socket.bind(&address.into())?;
    let granted = socket.recv_buffer_size()?;
    if granted < SOCKET_BUFFER_BYTES {
        tracing::warn!(
            granted,
            wanted = SOCKET_BUFFER_BYTES,
            "the UDP receive buffer is small, so moves may be lost with hundreds of clients; raise net.core.rmem_max"
        );
    }
    TokioRuntime.wrap_udp_socket(socket.into())
}

#[allow(deprecated, reason = "ring has no post-quantum key exchange, but it builds with only a C compiler")]
fn provider() -> CryptoProvider {
    use rustls::crypto::ring::{default_provider, kx_group};
    // With P-384 on offer, any client could make a handshake cost several times as much.
    CryptoProvider { kx_groups: vec![kx_group::X25519, kx_group::SECP256R1], ..default_provider() }
}

fn quic_config(options: &Options) -> quinn::ServerConfig {
    let provider = Arc::new(provider());
    let mut tls = rustls::ServerConfig::builder_with_provider(provider)
        .with_protocol_versions(&[&rustls::version::TLS13])
        .expect("ring supports TLS 1.3")
        .with_no_client_auth()
        .with_cert_resolver(options.certificates.clone().resolver());
    tls.alpn_protocols = transport::ALPN.iter().map(|protocol| protocol.to_vec()).collect();
    let crypto = QuicServerConfig::try_from(tls).expect("ring has QUIC's initial cipher suite");

    let mut transport = carom_proto::quic::transport(options.limits.congestion);
    transport.receive_window(RECEIVE_WINDOW_BYTES.into()).send_window(SEND_WINDOW_BYTES);
    transport::tune(&mut transport);
    let mut config = quinn::ServerConfig::with_crypto(Arc::new(crypto));
    config.transport_config(Arc::new(transport)).max_incoming(4096).incoming_buffer_size(16 << 10);
    config
}
