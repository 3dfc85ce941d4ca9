//! The transport under a connection: one stream that the client opens, and datagrams.

use bytes::Bytes;
use carom_proto::{Code, Fault};
use quinn::{ConnectionError, TransportConfig};
use tokio::io::{AsyncRead, AsyncWrite};

/// The protocols that the server offers in the TLS handshake.
pub(crate) const ALPN: &[&[u8]] = &[carom_proto::quic::ALPN];

/// Allows the streams that a client needs.
pub(crate) fn tune(config: &mut TransportConfig) {
    config.max_concurrent_bidi_streams(1u32.into());
}

/// A connection to one client.
pub(crate) struct Link(quinn::Connection);

impl Link {
    /// Finishes whatever handshake the transport has beyond QUIC's own.
    pub async fn accept(connection: quinn::Connection, _origins: &[String]) -> Result<Self, Fault> {
        Ok(Self(connection))
    }

    pub async fn accept_stream(&self) -> Result<(impl AsyncWrite + Unpin, impl AsyncRead + Unpin), Fault> {
        self.0.accept_bi().await.map_err(ended)
    }

    /// Sends a datagram if the peer takes them. One that cannot be sent counts as lost.
    pub fn send_datagram(&self, datagram: Bytes) {
        let _ = self.0.send_datagram(datagram);
    }

    pub async fn read_datagram(&self) -> Result<Bytes, Fault> {
        self.0.read_datagram().await.map_err(ended)
    }

    pub fn close(&self, fault: &Fault) {
        self.0.close(fault.code.number().into(), fault.message.as_bytes());
    }

    pub fn quic(&self) -> &quinn::Connection {
        &self.0
    }
}

/// What the end of a QUIC connection means. A client that closes with code 0 has left; any other may come back.
pub(crate) fn ended(error: ConnectionError) -> Fault {
    match error {
        ConnectionError::ApplicationClosed(close) if close.error_code == Code::Left.number().into() => {
            Fault::new(Code::Left, "the client left")
        }
        error => Fault::new(Code::Disconnected, error.to_string()),
    }
}
