//! Raw QUIC and WebTransport. They share the port, and the name agreed in the TLS handshake tells them apart.

use std::io;
use std::sync::Arc;

use bytes::Bytes;
use carom_proto::wire::LinkStats;
use carom_proto::{Code, Fault};
use quinn::crypto::rustls::HandshakeData;
use quinn::{ConnectionError, TransportConfig};
use tokio::io::AsyncWriteExt;
use web_transport_quinn::http::StatusCode;
use web_transport_quinn::{RecvStream, Request, SendStream, Session};

use super::{Link, Writer, origins};

const HTTP3: &[u8] = b"h3";

/// The protocols that the server offers in the TLS handshake.
pub(crate) const ALPN: &[&[u8]] = &[carom_proto::quic::ALPN, HTTP3];

/// Allows the one stream that a raw client needs.
pub(crate) fn tune(config: &mut TransportConfig) {
    // HTTP/3 requires three for its control and header tables, and a browser checks that in the handshake.
    config.max_concurrent_bidi_streams(1u32.into()).max_concurrent_uni_streams(3u32.into());
}

#[derive(Clone)]
pub(crate) struct QuicLink(Arc<Session>);

impl QuicLink {
    /// Finishes QUIC's handshake, and WebTransport's if the client wants that.
    pub async fn accept(incoming: quinn::Incoming, origins: &[String]) -> Result<Self, Fault> {
        let connection = incoming.await.map_err(ended)?;
        let handshake = connection.handshake_data().and_then(|data| data.downcast::<HandshakeData>().ok());
        if handshake.and_then(|data| data.protocol).as_deref() != Some(HTTP3) {
            return Ok(Self(Session::raw(connection).into()));
        }
        // The request for the session takes a stream of its own.
        connection.set_max_concurrent_bi_streams(2u32.into());
        let failed = |error| Fault::new(Code::Malformed, format!("the WebTransport handshake failed: {error}"));
        let request = Request::accept(connection).await.map_err(failed)?;
        if let Err(fault) = origins::check(&request.headers, origins) {
            request.reject(StatusCode::FORBIDDEN).await.map_err(failed)?;
            return Err(fault);
        }
        request.ok().await.map(|session| Self(session.into())).map_err(failed)
    }

    fn quic(&self) -> &quinn::Connection {
        &self.0
    }
}

impl Link for QuicLink {
    type Reader = RecvStream;
    type Writer = QuicWriter;

    async fn accept_stream(&self) -> Result<(QuicWriter, RecvStream), Fault> {
        let (stream, reader) = self.0.accept_bi().await.map_err(|error| self.ended(error))?;
        Ok((QuicWriter { session: self.0.clone(), stream }, reader))
    }

    async fn read_datagram(&self) -> Result<Bytes, Fault> {
        self.0.read_datagram().await.map_err(|error| self.ended(error))
    }

    fn set_window(&self, bytes: u32) {
        self.quic().set_receive_window(bytes.into());
        self.quic().set_send_window(bytes.into());
    }

    fn stats(&self) -> LinkStats {
        let quic = self.quic().stats();
        LinkStats {
            round_trip_us: quic.path.rtt.as_micros().try_into().unwrap_or(u32::MAX),
            bytes_received: quic.udp_rx.bytes,
            bytes_sent: quic.udp_tx.bytes,
            packets_sent: quic.path.sent_packets,
            packets_lost: quic.path.lost_packets,
        }
    }

    fn ended(&self, error: impl ToString) -> Fault {
        self.quic().close_reason().map_or_else(|| Fault::new(Code::Disconnected, error.to_string()), ended)
    }

    async fn closed(&self) {
        self.quic().closed().await;
    }

    async fn close(&self, fault: &Fault) {
        self.0.close(fault.code.number(), fault.message.as_bytes());
    }
}

pub(crate) struct QuicWriter {
    session: Arc<Session>,
    stream: SendStream,
}

impl Writer for QuicWriter {
    async fn write_datagram(&mut self, datagram: &[u8]) -> io::Result<()> {
        // One that cannot be sent counts as lost.
        let _ = self.session.send_datagram(Bytes::copy_from_slice(datagram));
        Ok(())
    }

    async fn write_stream(&mut self, bytes: &[u8]) -> io::Result<()> {
        AsyncWriteExt::write_all(&mut self.stream, bytes).await
    }

    async fn flush(&mut self, is_last: bool) -> io::Result<()> {
        if is_last { self.stream.shutdown().await } else { Ok(()) }
    }
}

/// What the end of a QUIC connection means. A client that closes with [`Code::Left`] has left; any other may come back.
fn ended(error: ConnectionError) -> Fault {
    match error {
        ConnectionError::ApplicationClosed(close) if close.error_code == Code::Left.number().into() => {
            Fault::new(Code::Left, "the client left")
        }
        error => Fault::new(Code::Disconnected, error.to_string()),
    }
}
