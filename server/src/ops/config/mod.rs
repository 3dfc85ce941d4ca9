//! Everything that an operator can set, and the rules that a whole configuration must meet.

mod layers;

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use serde::Deserialize;

pub(super) use self::layers::{Layers, closest};
use super::Error;
use super::logs::{LogFormat, LogLevel};
use crate::{Limits, RoomSettings};

const DEFAULT_PORT: u16 = 4747;

/// A server's settings. The default serves the built-in level on loopback.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Config {
    /// The UDP address for QUIC and WebTransport.
    pub listen: SocketAddr,
    /// The TCP address for HTTP. Without one it is loopback, on the port number of `listen`.
    pub http: Option<SocketAddr>,
    /// The TCP address for WebSocket. Without one it is that of `listen`, if that is free.
    pub websocket: Option<SocketAddr>,
    /// Whether WebSocket clients come through a proxy that ends TLS, and whose `X-Forwarded-For` is to be believed.
    pub websocket_proxy: bool,
    /// Serves no WebSocket.
    pub no_websocket: bool,
    /// The level of any room that is named after no other.
    pub level: Option<String>,
    /// A folder of levels, which rooms pick by name.
    pub levels: Option<PathBuf>,
    /// Import rules for the levels.
    pub rules: Option<PathBuf>,
    /// Refuses a room that is named after no level, instead of opening it on the default one.
    pub require_level: bool,
    /// Whether to take up a map as soon as one of its files changes.
    pub watch: bool,
    /// A certificate chain in PEM. Without one a certificate is generated.
    pub cert: Option<PathBuf>,
    /// The private key of `cert`, in PEM.
    pub key: Option<PathBuf>,
    /// The keys that check tokens. With them, every client needs a token.
    pub token_keys: Option<PathBuf>,
    /// Lets anyone in without a token, also off loopback.
    pub open: bool,
    /// The origins of the pages that may connect, besides those on loopback.
    pub origins: Vec<String>,
    /// A folder for a recording of each room.
    pub record: Option<PathBuf>,
    /// A folder in which rooms are saved, and from which they open again.
    pub state: Option<PathBuf>,
    /// The settings of every room.
    pub room: RoomSettings,
    /// The settings of particular rooms, by the name of the room or its level.
    pub rooms: BTreeMap<String, RoomSettings>,
    /// Bounds on what clients can make the server hold and do.
    pub limits: Limits,

    // The rest concerns the process, and so only the binary.
    pub(super) ready_file: Option<PathBuf>,
    pub(super) drain_seconds: u32,
    pub(super) log: LogLevel,
    pub(super) log_format: LogFormat,
    pub(super) agones: bool,
    pub(super) agones_idle_seconds: u32,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            listen: (Ipv4Addr::LOCALHOST, DEFAULT_PORT).into(),
            http: None,
            websocket: None,
            websocket_proxy: false,
            no_websocket: false,
            level: None,
            levels: None,
            rules: None,
            require_level: false,
            watch: false,
            cert: None,
            key: None,
            token_keys: None,
            open: false,
            origins: Vec::new(),
            record: None,
            state: None,
            room: RoomSettings::default(),
            rooms: BTreeMap::new(),
            limits: Limits::default(),
            ready_file: None,
            drain_seconds: 30,
            log: LogLevel::default(),
            log_format: LogFormat::default(),
            agones: false,
            agones_idle_seconds: 120,
        }
    }
}

impl Config {
    pub(super) fn http_address(&self) -> SocketAddr {
        self.http.unwrap_or((Ipv4Addr::LOCALHOST, self.listen.port()).into())
    }

    /// Checks what needs no file to be read.
    pub(super) fn validate(&self) -> Result<(), Error> {
        if self.open && self.token_keys.is_some() {
            return Err(Error::new("--open and --token-keys contradict each other: give one of them"));
        }
        if self.no_websocket && (self.websocket.is_some() || self.websocket_proxy) {
            return Err(Error::new(
                "--no-websocket contradicts --websocket and --websocket-proxy: give one or the others",
            ));
        }
        let mut addresses = [self.listen].into_iter().chain(self.websocket);
        let exposed = addresses.find(|address| !address.ip().to_canonical().is_loopback());
        let exposed = exposed.or(self.websocket_proxy.then(|| self.websocket.unwrap_or(self.listen)));
        if let Some(address) = exposed.filter(|_| !self.open && self.token_keys.is_none()) {
            return Err(Error::new(format!(
                "refusing to listen on {address} without tokens, since anyone who reaches it could control every room.\n\
                 Make a key with `carom-server token key keys.json` and pass `--token-keys keys.json`,\n\
                 or pass --open if the network is trusted."
            )));
        }
        if self.cert.is_some() != self.key.is_some() {
            return Err(Error::new("--cert and --key go together: give both, or neither for a generated certificate"));
        }
        if let (Some(rules), None, None) = (&self.rules, &self.level, &self.levels) {
            return Err(Error::file(
                "there is no --level or --levels for the rules",
                rules,
                "the built-in level takes none",
            ));
        }
        self.origins.iter().try_for_each(|origin| check_origin(origin))
    }
}

/// Browsers send an origin in one exact form, and any other would silently match nothing.
fn check_origin(origin: &str) -> Result<(), Error> {
    let exact = url::Url::parse(origin).ok().map(|url| url.origin()).filter(url::Origin::is_tuple);
    match exact.map(|origin| origin.ascii_serialization()) {
        _ if origin == "*" => Ok(()),
        Some(exact) if exact.contains('*') => Err(Error::new(format!("the origin {origin:?} cannot hold a wildcard"))),
        Some(exact) if exact == origin => Ok(()),
        Some(exact) => Err(Error::new(format!("write the origin {origin:?} as {exact:?}"))),
        None => {
            Err(Error::new(format!("the origin {origin:?} should look like \"https://game.example\", or be \"*\"")))
        }
    }
}
