//! WebSocket's handshake: TLS or not, the page's origin, and what the client has come for.

mod link;

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use carom_proto::{Code, Fault};
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncWrite, BufReader};
use tokio_rustls::TlsAcceptor;
use tokio_tungstenite::accept_hdr_async_with_config;
use tokio_tungstenite::tungstenite::handshake::server::{ErrorResponse, Request};
use tokio_tungstenite::tungstenite::http::StatusCode;

use self::link::WebSocketLink;
use super::{origins, tls};
use crate::Options;
use crate::admission::Ticket;
use crate::connection::Errand;

/// The path of rooms. That of the lobby starts with it too.
pub(crate) const PATH: &str = "/carom";
const LOBBY_PATH: &str = "/carom/lobby";
/// The first byte of a TLS handshake, with which no HTTP request starts.
pub(crate) const TLS_HANDSHAKE: u8 = 0x16;

pub(crate) trait Io: AsyncRead + AsyncWrite + Unpin + Send {}

impl<T: AsyncRead + AsyncWrite + Unpin + Send> Io for T {}

pub(crate) struct Acceptor {
    tls: TlsAcceptor,
    origins: Vec<String>,
    has_proxy: bool,
}

impl Acceptor {
    pub fn new(options: &Options) -> Self {
        let tls = Arc::new(tls::config(&options.certificates, &[b"http/1.1"])).into();
        Self { tls, origins: options.origins.clone(), has_proxy: options.websocket_proxy }
    }

    #[allow(clippy::result_large_err, reason = "the library chooses the callback's type")]
    pub async fn accept(
        &self,
        stream: Box<dyn Io>,
        peer: IpAddr,
        ticket: &mut Ticket,
    ) -> Result<(WebSocketLink, Errand), Fault> {
        let (stream, is_encrypted) = self.secure(stream).await.map_err(failed)?;
        let is_private = is_encrypted || self.has_proxy || peer.to_canonical().is_loopback();
        let mut outcome = None;
        let answer = |request: &Request, response| {
            if self.has_proxy {
                ticket.readdress(forwarded_for(request).unwrap_or(peer));
            }
            outcome.insert(self.errand_of(request, is_private)).as_ref().map(|_| response).map_err(refusal)
        };
        let socket = accept_hdr_async_with_config(stream, answer, Some(link::config())).await;
        match (outcome, socket) {
            (Some(Ok(errand)), Ok(socket)) => Ok((WebSocketLink::new(socket), errand)),
            (Some(Err(fault)), _) => Err(fault),
            (_, socket) => Err(failed(socket.err().map_or("no request came".into(), |error| error.to_string()))),
        }
    }

    /// Runs the TLS handshake if the client starts one, and says whether it did.
    async fn secure(&self, stream: Box<dyn Io>) -> std::io::Result<(Box<dyn Io>, bool)> {
        let mut stream = BufReader::with_capacity(1, stream);
        if stream.fill_buf().await? != [TLS_HANDSHAKE] {
            return Ok((Box::new(stream), false));
        }
        Ok((Box::new(self.tls.accept(stream).await?), true))
    }

    fn errand_of(&self, request: &Request, is_private: bool) -> Result<Errand, Fault> {
        if !is_private {
            return Err(Fault::new(
                Code::Forbidden,
                "off loopback this needs wss, unless the server has --websocket-proxy",
            ));
        }
        origins::check(request.headers(), &self.origins)?;
        match request.uri().path() {
            PATH => Ok(Errand::Room),
            LOBBY_PATH => Ok(Errand::Lobby),
            _ => Err(Fault::new(Code::Malformed, format!("the path must be {PATH} or {LOBBY_PATH}"))),
        }
    }
}

/// Only the last address is the proxy's own word. A client can write any before it.
fn forwarded_for(request: &Request) -> Option<IpAddr> {
    let header = request.headers().get_all("x-forwarded-for").iter().next_back()?;
    let last = header.to_str().ok()?.rsplit(',').next()?.trim();
    last.parse().ok().or_else(|| last.parse().ok().as_ref().map(SocketAddr::ip))
}

fn refusal(fault: &Fault) -> ErrorResponse {
    let mut response = ErrorResponse::new(Some(format!("{}\n", fault.message)));
    *response.status_mut() = if fault.code == Code::Forbidden { StatusCode::FORBIDDEN } else { StatusCode::NOT_FOUND };
    response
}

fn failed(error: impl std::fmt::Display) -> Fault {
    Fault::new(Code::Malformed, format!("the WebSocket handshake failed: {error}"))
}
