//! The transports under a connection. Each carries one stream that the client opens, and datagrams.

pub(crate) mod origins;
pub(crate) mod quic;
pub(crate) mod tcp;
pub(crate) mod tls;
pub(crate) mod websocket;

use std::convert::Infallible;
use std::io;
use std::net::{Ipv6Addr, SocketAddr};

use bytes::Bytes;
use carom_proto::Fault;
use carom_proto::wire::LinkStats;
use socket2::{Domain, Socket, Type};
use tokio::io::AsyncRead;

/// What any client may have sent that the server has yet to read.
pub(crate) const RECEIVE_WINDOW_BYTES: u32 = 128 << 10;

/// A connection to one client, once its transport's handshake is over.
pub(crate) trait Link: Clone + Send + Sync + 'static {
    type Reader: AsyncRead + Unpin + Send;
    type Writer: Writer;

    /// Gives both directions of the stream, once.
    fn accept_stream(&self) -> impl Future<Output = Result<(Self::Writer, Self::Reader), Fault>> + Send;

    /// Somebody must always be waiting here, since on some transports the stream is behind the datagrams.
    fn read_datagram(&self) -> impl Future<Output = Result<Bytes, Fault>> + Send;

    /// Shows the client that the server is there, if the transport does not do so by itself.
    fn keep_alive(&self) -> impl Future<Output = Infallible> + Send {
        std::future::pending()
    }

    /// Lets this much be in flight each way, if the transport leaves that to the server.
    fn set_window(&self, _bytes: u32) {}

    fn stats(&self) -> LinkStats;

    /// What an error of the stream means.
    fn ended(&self, error: impl ToString) -> Fault;

    /// Waits until the client has closed.
    fn closed(&self) -> impl Future<Output = ()> + Send;

    fn close(&self, fault: &Fault) -> impl Future<Output = ()> + Send;
}

/// The way to the client. What it is given may wait until it is flushed.
pub(crate) trait Writer: Send + 'static {
    fn write_datagram(&mut self, datagram: &[u8]) -> impl Future<Output = io::Result<()>> + Send;

    fn write_stream(&mut self, bytes: &[u8]) -> impl Future<Output = io::Result<()>> + Send;

    /// Waits while the link is too slow for what it was given. The last flush ends the stream.
    fn flush(&mut self, is_last: bool) -> impl Future<Output = io::Result<()>> + Send;
}

/// A socket to bind to `address`. Systems differ on whether `[::]` serves IPv4 too unless they are told.
pub(crate) fn socket_for(address: SocketAddr, kind: Type) -> io::Result<Socket> {
    let socket = Socket::new(Domain::for_address(address), kind, None)?;
    if address.ip() == Ipv6Addr::UNSPECIFIED {
        socket.set_only_v6(false)?;
    }
    Ok(socket)
}
