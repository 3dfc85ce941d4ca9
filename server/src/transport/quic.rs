//! The transport under a connection: one stream that the client opens, and datagrams.
//!
//! Raw QUIC and WebTransport share the port, and the name agreed in the TLS handshake tells them apart.

use std::sync::Arc;

use bytes::Bytes;
use carom_proto::{Code, Fault};
use quinn::crypto::rustls::HandshakeData;
use quinn::{ConnectionError, TransportConfig};
use url::{Host, Url};
use web_transport_quinn::http::{StatusCode, header};
use web_transport_quinn::{RecvStream, Request, SendStream, Session};

const HTTP3: &[u8] = b"h3";

/// The protocols that the server offers in the TLS handshake.
pub(crate) const ALPN: &[&[u8]] = &[carom_proto::quic::ALPN, HTTP3];

/// Allows the one stream that a raw client needs.
pub(crate) fn tune(config: &mut TransportConfig) {
    // HTTP/3 requires three for its control and header tables, and a browser checks that in the handshake.
    config.max_concurrent_bidi_streams(1u32.into()).max_concurrent_uni_streams(3u32.into());
}

/// A connection to one client.
#[derive(Clone)]
pub(crate) struct Link(Arc<Session>);

impl Link {
    /// Finishes whatever handshake the transport has beyond QUIC's own.
    pub async fn accept(connection: quinn::Connection, origins: &[String]) -> Result<Self, Fault> {
        let handshake = connection.handshake_data().and_then(|data| data.downcast::<HandshakeData>().ok());
        if handshake.and_then(|data| data.protocol).as_deref() != Some(HTTP3) {
            return Ok(Self(Session::raw(connection).into()));
        }
        // The request for the session takes a stream of its own.
        connection.set_max_concurrent_bi_streams(2u32.into());
        let failed = |error| Fault::new(Code::Malformed, format!("the WebTransport handshake failed: {error}"));
        let request = Request::accept(connection).await.map_err(failed)?;

        // Browsers always name the page's origin. Any other program could name whichever it liked.
        let origin = request.headers.get(header::ORIGIN).map(|origin| origin.to_str().unwrap_or_default().to_owned());
        if let Some(origin) = origin.filter(|origin| !is_allowed(origin, origins)) {
            tracing::info!(origin = ?origin.chars().take(200).collect::<String>(), "refused a page that is not in --origins");
            request.reject(StatusCode::FORBIDDEN).await.map_err(failed)?;
            return Err(Fault::new(Code::Forbidden, "the page's origin is not allowed"));
        }
        request.ok().await.map(|session| Self(session.into())).map_err(failed)
    }

    pub async fn accept_stream(&self) -> Result<(SendStream, RecvStream), Fault> {
        self.0.accept_bi().await.map_err(|error| self.ended(error))
    }

    /// Sends a datagram if the peer takes them. One that cannot be sent counts as lost.
    pub fn send_datagram(&self, datagram: &[u8]) {
        let _ = self.0.send_datagram(Bytes::copy_from_slice(datagram));
    }

    pub async fn read_datagram(&self) -> Result<Bytes, Fault> {
        self.0.read_datagram().await.map_err(|error| self.ended(error))
    }

    pub fn close(&self, fault: &Fault) {
        self.0.close(fault.code.number(), fault.message.as_bytes());
    }

    pub fn quic(&self) -> &quinn::Connection {
        &self.0
    }

    /// What an error of the session or its stream means.
    pub fn ended(&self, error: impl ToString) -> Fault {
        self.quic().close_reason().map_or_else(|| Fault::new(Code::Disconnected, error.to_string()), ended)
    }
}

fn is_allowed(origin: &str, origins: &[String]) -> bool {
    is_loopback_url(origin) || origins.iter().any(|allowed| allowed == "*" || allowed == origin)
}

/// Whether a URL's host can only be the machine that it is used on.
pub(crate) fn is_loopback_url(url: &str) -> bool {
    Url::parse(url).is_ok_and(|url| match url.host() {
        Some(Host::Domain(name)) => name == "localhost",
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        None => false,
    })
}

/// What the end of a QUIC connection means. A client that closes with [`Code::Left`] has left; any other may come back.
pub(crate) fn ended(error: ConnectionError) -> Fault {
    match error {
        ConnectionError::ApplicationClosed(close) if close.error_code == Code::Left.number().into() => {
            Fault::new(Code::Left, "the client left")
        }
        error => Fault::new(Code::Disconnected, error.to_string()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_loopback_and_listed_origins_are_allowed() {
        let listed = ["https://game.example".to_owned()];
        for origin in ["https://game.example", "http://localhost:5173", "http://127.0.0.1", "http://[::1]:80"] {
            assert!(is_allowed(origin, &listed), "{origin}");
        }
        for origin in ["http://game.example", "https://game.example.test", "http://localhost.example", "null", ""] {
            assert!(!is_allowed(origin, &listed), "{origin}");
            assert!(is_allowed(origin, &["*".into()]));
        }
    }
}
