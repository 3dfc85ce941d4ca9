//! The server: its listeners, and the rooms behind them.

use std::io;
use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use carom_proto::wire::Control;
use carom_proto::{Code, Fault};
use quinn::crypto::rustls::QuicServerConfig;
use quinn::{AsyncUdpSocket, Endpoint, EndpointConfig, Runtime, TokioRuntime};
use socket2::Type;
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::time::{Instant, sleep, timeout, timeout_at};

use crate::admission::{Admission, Ticket, Verdict};
use crate::connection::Errand;
use crate::directory::Directory;
use crate::transport::quic::{self, QuicLink};
use crate::transport::{RECEIVE_WINDOW_BYTES, socket_for, tcp, tls, websocket};
use crate::{Error, Levels, Measure, Options, RoomSummary, connection};

/// The default socket buffer loses moves when some hundreds of clients send at the same moment.
const SOCKET_BUFFER_BYTES: usize = 4 << 20;
/// What any client may have in flight towards it. Backends are given more once they are admitted.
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
    websocket: Arc<websocket::Acceptor>,
    is_closed: watch::Sender<bool>,
}

impl Server {
    /// Starts serving on a UDP address. It must be called within a tokio runtime.
    ///
    /// # Errors
    /// If a setting is out of range, or the address or a folder cannot be used. An address that is not
    /// loopback needs a [verifier](Options::verifier), or [`open`](Options::open).
    pub fn bind(address: SocketAddr, options: Options) -> Result<Self, Error> {
        check_exposure(address, &options)?;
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
        let websocket = Arc::new(websocket::Acceptor::new(&options));
        let directory = Directory::new(options)?;
        let server = Self { endpoint, address, directory, admission, websocket, is_closed: watch::Sender::new(false) };
        tokio::spawn(server.clone().accept());
        Ok(server)
    }

    /// Also serves WebSocket, on a TCP address, and gives the address that it bound.
    ///
    /// # Errors
    /// If the address cannot be used. One that is not loopback needs a verifier, or `open`, as in [`bind`](Self::bind).
    pub fn listen_websocket(&self, address: SocketAddr) -> Result<SocketAddr, Error> {
        check_exposure(address, self.directory.options())?;
        let (listener, bound) = tcp::bind(address).map_err(|error| Error::WebSocket(address, error))?;
        let server = self.clone();
        let mut is_closed = self.is_closed.subscribe();
        tokio::spawn(async move {
            loop {
                tokio::select! {
                    (stream, peer) = tcp::accept(&listener) => server.adopt(stream, peer),
                    _ = is_closed.wait_for(|&is_closed| is_closed) => return,
                }
            }
        });
        Ok(bound)
    }

    /// Serves WebSocket on a connection that a listener has accepted.
    pub(crate) fn adopt(&self, stream: TcpStream, peer: SocketAddr) {
        tcp::keep_queue_short(&stream);
        self.serve_websocket(stream, peer);
    }

    /// Serves WebSocket on a stream such as a simulated one. It is for Carom's own tests.
    #[doc(hidden)]
    pub fn serve_websocket(&self, stream: impl AsyncRead + AsyncWrite + Unpin + Send + 'static, peer: SocketAddr) {
        let (directory, acceptor) = (self.directory.clone(), self.websocket.clone());
        // A proxy has no share of its own. Its clients' addresses count once it has named them.
        let address = if directory.options().websocket_proxy { Ipv4Addr::LOCALHOST.into() } else { peer.ip() };
        let Verdict::Accept(ticket) = self.admission.consider(address, true) else {
            return directory.options().observer.observe(Measure::Closed(Code::Full.as_str()));
        };
        tokio::spawn(async move {
            let handshake = async move |ticket: &mut Ticket| acceptor.accept(Box::new(stream), peer.ip(), ticket).await;
            connection::serve(peer, ticket, &directory, handshake).await;
        });
    }

    /// The UDP address that it listens on.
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
        self.is_closed.send_replace(true);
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
                    tokio::spawn(serve_quic(incoming, ticket, self.directory.clone()));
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

fn check_exposure(address: SocketAddr, options: &Options) -> Result<(), Error> {
    if !address.ip().to_canonical().is_loopback() && options.verifier.is_none() && !options.open {
        return Err(Error::Setting(format!("anyone could take any role on {address}: set `verifier`, or `open`")));
    }
    Ok(())
}

async fn serve_quic(incoming: quinn::Incoming, ticket: Ticket, directory: Arc<Directory>) {
    let address = incoming.remote_address();
    let link = QuicLink::accept(incoming, &directory.options().origins);
    connection::serve(address, ticket, &directory, async |_: &mut Ticket| Ok((link.await?, Errand::Room))).await;
}

async fn until(condition: impl Fn() -> bool) {
    while !condition() {
        sleep(DRAIN_POLL).await;
    }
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

fn quic_config(options: &Options) -> quinn::ServerConfig {
    let tls = tls::config(&options.certificates, quic::ALPN);
    let crypto = QuicServerConfig::try_from(tls).expect("ring has QUIC's initial cipher suite");

    let mut transport = carom_proto::quic::transport(options.limits.congestion);
    transport.receive_window(RECEIVE_WINDOW_BYTES.into()).send_window(SEND_WINDOW_BYTES);
    quic::tune(&mut transport);
    let mut config = quinn::ServerConfig::with_crypto(Arc::new(crypto));
    config.transport_config(Arc::new(transport)).max_incoming(4096).incoming_buffer_size(16 << 10);
    config
}
