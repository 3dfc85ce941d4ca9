//! Makes QUIC connections to one server.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr, UdpSocket};
use std::sync::Arc;

use quinn::crypto::rustls::QuicClientConfig;
use quinn::{Connection, ConnectionError, Endpoint, EndpointConfig, Runtime, TokioRuntime, TransportErrorCode};
use tokio::time::timeout;

use crate::plain_socket::PlainSocket;
use crate::{Code, Fault, Options, SimulatedLink};

/// QUIC's error codes for the alerts of a failed TLS handshake.
const TLS_ALERTS: std::ops::Range<u64> = 0x100..0x200;

pub(crate) struct Dialer {
    endpoint: Endpoint,
    config: quinn::ClientConfig,
    server: SocketAddr,
    options: Options,
}

impl Dialer {
    /// Looks the server up, and opens a socket that can reach it.
    pub async fn new(options: Options) -> Result<Self, Fault> {
        options.simulated_link.check()?;
        let unreachable = |cause: &dyn ToString| cannot_connect(&options, Code::Disconnected, &cause.to_string());
        let found = tokio::net::lookup_host(&options.address).await.map_err(|error| unreachable(&error))?;
        // Servers listen on IPv4 unless told otherwise.
        let server = found.min_by_key(SocketAddr::is_ipv6).ok_or_else(|| unreachable(&"the name has no address"))?;
        let shared = options.shared_endpoint.clone().unwrap_or_default();
        // An IPv4 address in IPv6's clothing needs an IPv4 socket.
        let server = if server.ip().to_canonical().is_ipv4() {
            (server.ip().to_canonical(), server.port()).into()
        } else {
            server
        };
        let endpoint = match shared.get() {
            Some(open) => Ok(open.clone()),
            None if server.is_ipv4() => open_endpoint(Ipv4Addr::UNSPECIFIED.into(), options.simulated_link),
            None => open_endpoint(Ipv6Addr::UNSPECIFIED.into(), options.simulated_link),
        };
        let endpoint = endpoint.map_err(|error| unreachable(&error))?;
        let endpoint = shared.get_or_init(|| endpoint).clone();
        let crypto = QuicClientConfig::try_from(options.trust.tls()).map_err(|error| unreachable(&error))?;
        let mut config = quinn::ClientConfig::new(Arc::new(crypto));
        config.transport_config(Arc::new(carom_proto::quic::transport(options.congestion)));
        Ok(Self { endpoint, config, server, options })
    }

    pub async fn dial(&self) -> Result<Connection, Fault> {
        let Options { address, connect_timeout, .. } = &self.options;
        let failed = |code, cause: &str| cannot_connect(&self.options, code, cause);
        let host = address.rsplit_once(':').map_or("", |(host, _)| host).trim_matches(['[', ']']);
        let connecting = self
            .endpoint
            .connect_with(self.config.clone(), self.server, host)
            .map_err(|error| failed(Code::Disconnected, &error.to_string()))?;
        match timeout(*connect_timeout, connecting).await {
            Ok(Ok(connection)) => Ok(connection),
            Ok(Err(ConnectionError::TransportError(error))) if TLS_ALERTS.contains(&error.code.into()) => {
                Err(failed(Code::Unauthorized, error.reason.trim_start_matches("unexpected error: ")))
            }
            Ok(Err(ConnectionError::ConnectionClosed(close)))
                if close.error_code == TransportErrorCode::CONNECTION_REFUSED =>
            {
                Err(failed(Code::Full, "the server is full, or shutting down"))
            }
            Ok(Err(error)) => Err(failed(Code::Disconnected, &error.to_string())),
            Err(_) => Err(failed(
                Code::Disconnected,
                &format!("no answer in {connect_timeout:?}, so this network may block UDP, or the server is down"),
            )),
        }
    }

    /// Waits for closed connections to have told their peer.
    pub async fn finish(&self) {
        self.endpoint.wait_idle().await;
    }
}

fn open_endpoint(address: IpAddr, link: SimulatedLink) -> std::io::Result<Endpoint> {
    let address = SocketAddr::new(address, 0);
    let socket = TokioRuntime.wrap_udp_socket(UdpSocket::bind(address)?).or_else(|_| PlainSocket::bind(address))?;
    Endpoint::new_with_abstract_socket(EndpointConfig::default(), None, link.around(socket), Arc::new(TokioRuntime))
}

fn cannot_connect(options: &Options, code: Code, cause: &str) -> Fault {
    Fault::new(code, format!("cannot connect to {}: {cause}", options.address))
}

/// What the end of a connection means. The server closes with a [`Code`] and a message.
pub(crate) fn ended(error: ConnectionError) -> Fault {
    if let ConnectionError::ApplicationClosed(close) = &error
        && let Some(code) = Code::from_number(close.error_code.into())
    {
        return Fault::new(code, String::from_utf8_lossy(&close.reason));
    }
    Fault::new(Code::Disconnected, format!("the connection was lost: {error}"))
}
