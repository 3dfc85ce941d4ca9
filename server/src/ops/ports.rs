//! The TCP ports. HTTP and WebSocket both default to the UDP port's number, so they may have to share a listener.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tracing::warn;

use super::Error;
use super::http::{self, Answer, Request, Response};
use crate::Server;
use crate::transport::{tcp, websocket};

const MAX_HTTP_CONNECTIONS: usize = 256;
const PEEK_AGAIN: Duration = Duration::from_millis(20);

/// Where WebSocket is to be served.
#[derive(Clone, Copy)]
pub(super) enum Wanted {
    No,
    /// Nobody asked for it, so the server does without if it must.
    IfFree {
        address: SocketAddr,
        or_any_port: bool,
    },
    Exactly(SocketAddr),
}

/// The listener that HTTP comes to.
pub(super) struct HttpPort {
    listener: TcpListener,
    address: SocketAddr,
    /// The address and the server of WebSocket, if it comes here too.
    websocket: Option<(SocketAddr, Server)>,
}

/// Binds both, and gives HTTP's port and WebSocket's address.
pub(super) fn open(http: SocketAddr, wanted: Wanted, server: &Server) -> Result<(HttpPort, Option<SocketAddr>), Error> {
    let (Wanted::IfFree { address, .. } | Wanted::Exactly(address)) = wanted else {
        return Ok((HttpPort::bind(http)?, None));
    };
    if http.port() != 0 && covers(http, address) {
        let port = HttpPort { websocket: Some((address, server.clone())), ..HttpPort::bind(http)? };
        return Ok((port, Some(address)));
    }
    if http.port() != 0
        && covers(address, http)
        && let Ok((listener, _)) = tcp::bind(address)
    {
        return Ok((HttpPort { listener, address: http, websocket: Some((address, server.clone())) }, Some(address)));
    }
    let port = HttpPort::bind(http)?;
    let mut bound = server.listen_websocket(address);
    if let Wanted::IfFree { or_any_port: true, .. } = wanted {
        bound = bound.or_else(|_| server.listen_websocket((address.ip(), 0).into()));
    }
    match (bound, wanted) {
        (Ok(address), _) => Ok((port, Some(address))),
        (Err(error), Wanted::Exactly(_)) => Err(Error::new(format!("{error}; pick another with --websocket"))),
        (Err(error), _) => {
            warn!("{error}; going on without it. Pick another address with --websocket, or pass --no-websocket");
            Ok((port, None))
        }
    }
}

/// Whether a listener on `wide` gets the connections that are made to `narrow`.
fn covers(wide: SocketAddr, narrow: SocketAddr) -> bool {
    let (wide_ip, narrow_ip) = (wide.ip().to_canonical(), narrow.ip().to_canonical());
    let is_everywhere = wide_ip.is_unspecified() && (wide_ip.is_ipv6() || narrow_ip.is_ipv4());
    wide.port() == narrow.port() && (wide_ip == narrow_ip || is_everywhere)
}

impl HttpPort {
    pub fn bind(address: SocketAddr) -> Result<Self, Error> {
        let (listener, address) = tcp::bind(address).map_err(|cause| {
            Error::new(format!("cannot serve HTTP on {address}: {cause}; pick another with --http"))
        })?;
        Ok(Self { listener, address, websocket: None })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Answers requests until it is dropped. `answer` runs where it may block.
    pub async fn serve(self, answer: impl Fn(&Request) -> Response + Send + Sync + 'static) {
        let answer: Answer = Arc::new(answer);
        let mut connections = JoinSet::new();
        loop {
            tokio::select! {
                Some(_) = connections.join_next() => {}
                (stream, peer) = tcp::accept(&self.listener), if connections.len() < MAX_HTTP_CONNECTIONS => {
                    self.route(stream, peer, &answer, &mut connections);
                }
            }
        }
    }

    /// Each service gets only the connections that a listener of its own would have.
    fn route(&self, stream: TcpStream, peer: SocketAddr, answer: &Answer, connections: &mut JoinSet<()>) {
        let Ok(local) = stream.local_addr() else { return };
        let server = self.websocket.clone().filter(|(address, _)| covers(*address, local)).map(|(_, server)| server);
        if let Some(server) = server.as_ref().filter(|_| !covers(self.address, local)) {
            return server.adopt(stream, peer);
        }
        let on_loopback = self.address.ip().to_canonical().is_loopback();
        let answer = answer.clone();
        connections.spawn(async move {
            if let Some(server) = server {
                let Ok(is_websocket) = timeout(http::HEADER_DEADLINE, is_websocket(&stream)).await else { return };
                if is_websocket {
                    return server.adopt(stream, peer);
                }
            }
            http::converse(stream, on_loopback, answer).await;
        });
    }
}

/// Whether the client starts with TLS, or with a request for WebSocket's path. It leaves the bytes unread.
async fn is_websocket(stream: &TcpStream) -> bool {
    let expected = format!("GET {}", websocket::PATH).into_bytes();
    let mut start = vec![0; expected.len()];
    loop {
        let count = stream.peek(&mut start).await.unwrap_or(0);
        if count == 0 || count == expected.len() || !expected.starts_with(&start[..count]) {
            return start == expected || start[0] == websocket::TLS_HANDSHAKE;
        }
        // A peek returns at once while there is anything to see.
        sleep(PEEK_AGAIN).await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listener_covers_its_own_address_and_those_of_its_wildcard() {
        let covers = |wide: &str, narrow: &str| covers(wide.parse().unwrap(), narrow.parse().unwrap());
        assert!(covers("0.0.0.0:1", "127.0.0.1:1") && covers("[::]:1", "0.0.0.0:1"));
        assert!(covers("127.0.0.1:1", "[::ffff:127.0.0.1]:1"));
        assert!(!covers("127.0.0.1:1", "127.0.0.2:1") && !covers("127.0.0.1:1", "0.0.0.0:1"));
        assert!(!covers("0.0.0.0:1", "[::1]:1") && !covers("0.0.0.0:1", "127.0.0.1:2"));
    }
}
