//! A UDP socket with no options set, for systems that refuse those which quinn asks for.
//!
//! Wine does, and so a Windows game that is played on Linux could not otherwise connect. Such a socket has no congestion
//! marks, no batching and no search for a larger packet size.

use std::fmt;
use std::io::{self, IoSliceMut};
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, ready};

use quinn::udp::{RecvMeta, Transmit};
use quinn::{AsyncUdpSocket, UdpPoller};
use tokio::io::ReadBuf;
use tokio::net::UdpSocket;

#[derive(Debug)]
pub(crate) struct PlainSocket(UdpSocket);

impl PlainSocket {
    pub fn bind(address: SocketAddr) -> io::Result<Arc<dyn AsyncUdpSocket>> {
        let socket = std::net::UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        Ok(Arc::new(Self(UdpSocket::from_std(socket)?)))
    }
}

impl AsyncUdpSocket for PlainSocket {
    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        Box::pin(Writable { socket: self, wait: None })
    }

    fn try_send(&self, transmit: &Transmit) -> io::Result<()> {
        match self.0.try_send_to(transmit.contents, transmit.destination) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Err(error),
            // Any other failure is a lost packet, which QUIC makes good. An error would end the connection.
            _ => Ok(()),
        }
    }

    fn poll_recv(
        &self,
        context: &mut Context,
        buffers: &mut [IoSliceMut],
        received: &mut [RecvMeta],
    ) -> Poll<io::Result<usize>> {
        let mut buffer = ReadBuf::new(&mut buffers[0]);
        let addr = ready!(self.0.poll_recv_from(context, &mut buffer))?;
        let len = buffer.filled().len();
        received[0] = RecvMeta { addr, len, stride: len, ..RecvMeta::default() };
        Poll::Ready(Ok(1))
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }
}

/// Each connection waits by a future of its own, since the socket's `poll_send_ready` wakes only its last caller.
struct Writable {
    socket: Arc<PlainSocket>,
    wait: Option<Pin<Box<dyn Future<Output = io::Result<()>> + Send + Sync>>>,
}

impl UdpPoller for Writable {
    fn poll_writable(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        let socket = self.socket.clone();
        let wait = self.wait.get_or_insert_with(|| Box::pin(async move { socket.0.writable().await }));
        let result = ready!(wait.as_mut().poll(context));
        self.wait = None;
        Poll::Ready(result)
    }
}

impl fmt::Debug for Writable {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.socket.fmt(formatter)
    }
}

#[cfg(test)]
mod tests {
    use std::future::poll_fn;

    use super::*;

    #[tokio::test]
    async fn a_datagram_arrives_with_its_length_and_sender() {
        let [from, to] = [(); 2].map(|()| PlainSocket::bind(([127, 0, 0, 1], 0).into()).unwrap());
        let mut poller = from.clone().create_io_poller();
        poll_fn(|context| poller.as_mut().poll_writable(context)).await.unwrap();
        let destination = to.local_addr().unwrap();
        from.try_send(&Transmit { destination, ecn: None, contents: b"move", segment_size: None, src_ip: None })
            .unwrap();

        let (mut bytes, mut received) = ([0; 16], [RecvMeta::default()]);
        let count = poll_fn(|context| to.poll_recv(context, &mut [IoSliceMut::new(&mut bytes)], &mut received)).await;
        let [RecvMeta { addr, len, stride, .. }] = received;
        assert_eq!((count.unwrap(), addr, stride), (1, from.local_addr().unwrap(), len));
        assert_eq!(&bytes[..len], b"move");
    }
}
