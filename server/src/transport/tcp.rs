//! TCP sockets, for WebSocket and for HTTP.

use std::io;
use std::net::SocketAddr;
use std::time::Duration;

use socket2::{SockRef, Type};
use tokio::net::{TcpListener, TcpStream};

const BACKLOG: i32 = 1024;

/// Listens on `address`, and gives the address that was bound.
pub(crate) fn bind(address: SocketAddr) -> io::Result<(TcpListener, SocketAddr)> {
    let socket = super::socket_for(address, Type::STREAM)?;
    // A restart must not wait for old connections to time out. On Windows this would let others take the port.
    socket.set_reuse_address(cfg!(unix))?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    socket.set_nonblocking(true)?;
    let listener = TcpListener::from_std(socket.into())?;
    let bound = listener.local_addr()?;
    Ok((listener, bound))
}

pub(crate) async fn accept(listener: &TcpListener) -> (TcpStream, SocketAddr) {
    loop {
        match listener.accept().await {
            Ok((stream, peer)) => {
                let _ = stream.set_nodelay(true);
                return (stream, peer);
            }
            // Most likely the process is out of descriptors, which trying at once would not cure.
            Err(_) => tokio::time::sleep(Duration::from_millis(100)).await,
        }
    }
}

/// Left alone, the kernel would queue megabytes of stale positions, where newer ones cannot replace them.
pub(crate) fn keep_queue_short(stream: &TcpStream) {
    let socket = SockRef::from(stream);
    // This bounds only what is unsent, and so does not slow a long link.
    #[cfg(target_os = "linux")]
    let _ = socket.set_tcp_notsent_lowat(8 << 10);
    #[cfg(not(target_os = "linux"))]
    let _ = socket.set_send_buffer_size(64 << 10);
}
