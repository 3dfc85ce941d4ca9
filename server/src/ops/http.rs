//! A small HTTP server, with bounds on how long it holds a client.

use std::convert::Infallible;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use http_body_util::Full;
use hyper::header::{self, HeaderValue};
use hyper::server::conn::http1;
use hyper::{Method, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::TcpStream;

pub(super) const HEADER_DEADLINE: Duration = Duration::from_secs(5);
const CONNECTION_DEADLINE: Duration = Duration::from_secs(120);
/// The page runs only its own files. It may connect to any `https` address, as WebTransport's is one, and by WebSocket.
const POLICY: &str =
    "default-src 'self'; connect-src 'self' https: ws: wss:; img-src 'self' data:; frame-ancestors 'none'";

pub(super) type Response = hyper::Response<Full<Bytes>>;

/// A request, without its body.
pub(super) struct Request {
    head: hyper::http::request::Parts,
    on_loopback: bool,
}

impl Request {
    pub fn path(&self) -> &str {
        self.head.uri.path()
    }

    pub fn method(&self) -> &Method {
        &self.head.method
    }

    pub fn is_reading(&self) -> bool {
        matches!(self.head.method, Method::GET | Method::HEAD)
    }

    pub fn parameter(&self, name: &str) -> Option<String> {
        let mut all = url::form_urlencoded::parse(self.head.uri.query()?.as_bytes());
        all.find(|(key, _)| key == name).map(|(_, value)| value.into())
    }

    /// A browser names the origin of any page that posts, and any page can post to loopback.
    pub fn is_from_a_page(&self) -> bool {
        self.header(header::ORIGIN).is_some()
    }

    pub fn bearer_token(&self) -> Option<&str> {
        let (scheme, token) = self.header(header::AUTHORIZATION)?.split_once(' ')?;
        scheme.eq_ignore_ascii_case("bearer").then_some(token.trim())
    }

    /// Whether it came to a loopback listener, under a loopback name, and through no proxy.
    ///
    /// The name matters, because any web site can point a name of its own at loopback.
    pub fn is_local(&self) -> bool {
        let proxied = ["forwarded", "x-forwarded-for"].iter().any(|name| self.head.headers.contains_key(*name));
        let named_loopback = |host| crate::transport::origins::is_loopback_url(&format!("http://{host}"));
        self.on_loopback && !proxied && self.header(header::HOST).is_none_or(named_loopback)
    }

    fn header(&self, name: header::HeaderName) -> Option<&str> {
        self.head.headers.get(name).map(|value| value.to_str().unwrap_or_default())
    }
}

/// The address by which this machine reaches a socket bound to `address`.
pub(super) fn reachable(mut address: SocketAddr) -> SocketAddr {
    match address.ip() {
        IpAddr::V4(Ipv4Addr::UNSPECIFIED) => address.set_ip(Ipv4Addr::LOCALHOST.into()),
        IpAddr::V6(Ipv6Addr::UNSPECIFIED) => address.set_ip(Ipv6Addr::LOCALHOST.into()),
        _ => {}
    }
    address
}

pub(super) fn url(address: SocketAddr) -> String {
    format!("http://{}/", reachable(address))
}

/// Gives the response to a request. It runs where it may block.
pub(super) type Answer = Arc<dyn Fn(&Request) -> Response + Send + Sync>;

/// Answers one client's requests.
pub(super) async fn converse(stream: TcpStream, on_loopback: bool, answer: Answer) {
    let service = hyper::service::service_fn(|request| {
        let (request, answer) = (Request { head: request.into_parts().0, on_loopback }, answer.clone());
        let answered = tokio::task::spawn_blocking(move || answer(&request));
        async {
            Ok::<_, Infallible>(answered.await.unwrap_or_else(|_| text(StatusCode::INTERNAL_SERVER_ERROR, "failed")))
        }
    });
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).header_read_timeout(HEADER_DEADLINE).max_buf_size(16 << 10);
    // A client that breaks off has nobody to be told.
    let _ = tokio::time::timeout(CONNECTION_DEADLINE, builder.serve_connection(TokioIo::new(stream), service)).await;
}

pub(super) fn content(content_type: &'static str, body: impl Into<Bytes>) -> Response {
    let headers = [
        (header::CONTENT_TYPE, content_type),
        (header::CACHE_CONTROL, "no-store"),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::CONTENT_SECURITY_POLICY, POLICY),
    ];
    let response = Response::new(Full::new(body.into()));
    headers.into_iter().fold(response, |response, (name, value)| with_header(response, name, value))
}

pub(super) fn json(value: &serde_json::Value) -> Response {
    content("application/json", format!("{value}\n"))
}

pub(super) fn text(status: StatusCode, line: &str) -> Response {
    let mut response = content("text/plain; charset=utf-8", format!("{line}\n"));
    *response.status_mut() = status;
    response
}

pub(super) fn with_header(mut response: Response, name: header::HeaderName, value: &'static str) -> Response {
    response.headers_mut().insert(name, HeaderValue::from_static(value));
    response
}

/// Refuses a method other than these.
pub(super) fn only(methods: &'static str) -> Response {
    with_header(text(StatusCode::METHOD_NOT_ALLOWED, &format!("this takes only {methods}")), header::ALLOW, methods)
}
