//! A whole server as operators run it: the rooms, with certificates, tokens, metrics and HTTP around them.

use std::net::SocketAddr;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use tokio::sync::Notify;
use tokio::task::JoinSet;
use tracing::{info, warn};

use super::metrics::Metrics;
use super::ports::{self, Wanted};
use super::routes::Routes;
use super::{Certificates, Config, Error, Keys, http, maps};
use crate::{Levels, LogicFactory, Options, Server};

const RELOAD_EVERY: Duration = Duration::from_secs(10);

/// A configuration that is checked and loaded, with nothing bound yet.
pub struct Setup {
    options: Options,
    listen: SocketAddr,
    http: SocketAddr,
    websocket: Option<SocketAddr>,
    no_websocket: bool,
    certificates: Arc<Certificates>,
    keys: Option<Arc<Keys>>,
    watch: bool,
}

impl Setup {
    /// Checks `config`, and reads every file that it names.
    pub fn new(config: &Config) -> Result<Self, Error> {
        config.validate()?;
        let certificates = Arc::new(match (&config.cert, &config.key) {
            (Some(chain), Some(key)) => Certificates::from_pem(chain, key)?,
            _ => Certificates::generate()?,
        });
        let keys = config.token_keys.as_deref().map(Keys::open).transpose()?.map(Arc::new);
        if let Some(path) = config.record.as_deref().filter(|path| is_under_a_file(path)) {
            return Err(Error::file("cannot record in", path, "it is not a folder"));
        }
        if let Some(path) = config.state.as_deref().filter(|path| is_under_a_file(path)) {
            return Err(Error::file("cannot save rooms in", path, "it is not a folder"));
        }
        let levels = Levels::open(config.level.as_deref(), config.levels.as_deref(), config.rules.as_deref());

        let mut options = Options::new(certificates.clone(), levels.map_err(Error::new)?);
        options.verifier = keys.clone().map(|keys| keys as _);
        options.require_level = config.require_level;
        options.open = config.open;
        options.room = config.room.clone();
        options.rooms = config.rooms.clone();
        options.limits = config.limits.clone();
        options.record = config.record.clone();
        options.state = config.state.clone();
        options.origins = config.origins.clone();
        options.websocket_proxy = config.websocket_proxy;
        options.validate().map_err(Error::new)?;
        Ok(Self {
            options,
            listen: config.listen,
            http: config.http_address(),
            websocket: config.websocket.or(config.websocket_proxy.then_some(config.listen)),
            no_websocket: config.no_websocket,
            certificates,
            keys,
            watch: config.watch,
        })
    }

    /// The levels that the server will start with, to add those that are not files.
    pub fn levels_mut(&mut self) -> &mut Levels {
        &mut self.options.levels
    }

    /// Gives rooms their game logic, as [`Options::logic`] does.
    pub fn set_logic(&mut self, logic: LogicFactory) {
        self.options.logic = Some(logic);
    }

    /// Binds the ports and starts serving. Call it inside a tokio runtime.
    pub fn start(mut self) -> Result<Service, Error> {
        let metrics = Arc::new(Metrics::new());
        self.options.observer = metrics.clone();
        let server = Server::bind(self.listen, self.options).map_err(Error::new)?;
        let wanted = match self.websocket {
            Some(address) => Wanted::Exactly(address),
            None if self.no_websocket => Wanted::No,
            None => Wanted::IfFree { address: server.local_addr(), or_any_port: self.listen.port() == 0 },
        };
        let (port, websocket) = ports::open(self.http, wanted, &server)?;
        let http = port.address();
        let (certificates, keys, reload) = (self.certificates, self.keys, Arc::new(Notify::new()));
        let routes = Routes { server: server.clone(), certificates: certificates.clone(), keys: keys.clone(), metrics };

        let mut tasks = JoinSet::new();
        tasks.spawn(port.serve(move |request| routes.answer(request)));
        tasks.spawn(keep_fresh(certificates.clone(), keys, reload.clone()));
        let reload_maps = Arc::new(Notify::new());
        tasks.spawn(maps::keep_fresh(server.clone(), self.watch, reload_maps.clone()));
        Ok(Service { server, http, websocket, certificates, reload, reload_maps, _tasks: tasks })
    }
}

fn is_under_a_file(path: &Path) -> bool {
    path.ancestors().find(|part| part.exists()).is_some_and(|part| !part.is_dir())
}

/// A running server. Dropping it stops its HTTP side; [`Server::drain`] ends its rooms.
pub struct Service {
    server: Server,
    http: SocketAddr,
    websocket: Option<SocketAddr>,
    pub(super) certificates: Arc<Certificates>,
    reload: Arc<Notify>,
    reload_maps: Arc<Notify>,
    _tasks: JoinSet<()>,
}

impl Service {
    /// The rooms and their connections.
    pub fn server(&self) -> &Server {
        &self.server
    }

    /// The address of the HTTP port.
    pub fn http_addr(&self) -> SocketAddr {
        self.http
    }

    /// The TCP address for WebSocket, if it is served.
    pub fn websocket_addr(&self) -> Option<SocketAddr> {
        self.websocket
    }

    /// Where a browser on this machine finds the inspector.
    pub fn inspector_url(&self) -> String {
        http::url(self.http)
    }

    /// The SHA-256 of the certificate now served, in hexadecimal.
    pub fn cert_sha256(&self) -> String {
        self.certificates.sha256()
    }

    /// Rereads the certificate, the token keys and the maps, as SIGHUP does.
    pub fn reload(&self) {
        self.reload.notify_one();
        self.reload_maps.notify_one();
    }
}

/// Polls, because file events miss the swapped symbolic links by which Kubernetes and certbot renew a file.
async fn keep_fresh(certificates: Arc<Certificates>, keys: Option<Arc<Keys>>, asked: Arc<Notify>) {
    let mut reported = Vec::new();
    loop {
        let _ = tokio::time::timeout(RELOAD_EVERY, asked.notified()).await;
        let (certificates, keys) = (certificates.clone(), keys.clone());
        let reload = tokio::task::spawn_blocking(move || {
            let refreshed = certificates.refresh(SystemTime::now());
            if refreshed == Ok(true) {
                info!(cert_sha256 = certificates.sha256(), "serving a new certificate");
            }
            refreshed.err().into_iter().chain(keys.and_then(|keys| keys.reload().err())).collect()
        });
        let errors: Vec<Error> = reload.await.unwrap_or_default();
        for error in errors.iter().filter(|error| !reported.contains(*error)) {
            warn!("{error}; what was loaded before still holds");
        }
        reported = errors;
    }
}
