//! The Agones lifecycle, through the REST API of its sidecar.

use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use http_body_util::{BodyExt, Full, Limited};
use hyper::{Method, header};
use hyper_util::rt::TokioIo;
use serde_json::{Value, json};
use tokio::sync::Notify;
use tokio::task::JoinSet;
use tracing::{info, warn};

use super::{Certificates, Error, Service};
use crate::Server;

const PORT_VARIABLE: &str = "AGONES_SDK_HTTP_PORT";
const DEFAULT_PORT: u16 = 9358;
const BEAT: Duration = Duration::from_secs(1);
const CALL_DEADLINE: Duration = Duration::from_secs(2);
const SHUTDOWN_ATTEMPTS: u32 = 5;
const MAX_ANSWER_BYTES: usize = 1 << 20;

type Failure = Box<dyn std::error::Error + Send + Sync>;

/// The sidecar.
#[derive(Clone, Copy)]
pub(super) struct Agones(SocketAddr);

impl Agones {
    pub fn from_environment() -> Result<Self, Error> {
        let port = std::env::var(PORT_VARIABLE).map_or(Ok(DEFAULT_PORT), |port| {
            port.parse().map_err(|_| Error::new(format!("{PORT_VARIABLE} is {port:?}, which is no port")))
        })?;
        Ok(Self((Ipv4Addr::LOCALHOST, port).into()))
    }

    /// Starts reporting on `service`, which is dismissed once it has been allocated and then empty for `idle`.
    pub fn attend(self, service: &Service, idle: Duration) -> Attendance {
        let dismissal = Arc::new(Notify::new());
        let reporter = Reporter {
            agones: self,
            server: service.server().clone(),
            certificates: service.certificates.clone(),
            idle,
            told: Told::default(),
            last_allocation: Value::Null,
            last_needed: Instant::now(),
            dismissal: dismissal.clone(),
        };
        let mut tasks = JoinSet::new();
        // Health has its own task, so that no slow call can make the server look dead.
        tasks.spawn(async move {
            loop {
                // The reporter logs when the sidecar is away.
                let _ = self.call(Method::POST, "/health", json!({})).await;
                tokio::time::sleep(BEAT).await;
            }
        });
        tasks.spawn(reporter.run());
        Attendance { agones: self, dismissal, tasks }
    }

    async fn call(self, method: Method, path: &str, body: Value) -> Result<Value, Failure> {
        let body = if body.is_null() { Bytes::new() } else { body.to_string().into() };
        let request = hyper::Request::builder()
            .method(method)
            .uri(path)
            .header(header::HOST, self.0.to_string())
            .header(header::CONTENT_TYPE, "application/json")
            .header(header::CONNECTION, "close")
            .body(Full::new(body))?;
        let exchange = async {
            let stream = TokioIo::new(tokio::net::TcpStream::connect(self.0).await?);
            let (mut sender, connection) = hyper::client::conn::http1::handshake(stream).await?;
            tokio::spawn(tokio::time::timeout(CALL_DEADLINE, connection));
            let (head, body) = sender.send_request(request).await?.into_parts();
            let body = Limited::new(body, MAX_ANSWER_BYTES).collect().await?.to_bytes();
            if !head.status.is_success() {
                return Err(format!("{path} answered {}", head.status).into());
            }
            Ok(serde_json::from_slice(&body).unwrap_or_default())
        };
        tokio::time::timeout(CALL_DEADLINE, exchange).await?
    }
}

/// A server's place in its fleet.
pub(super) struct Attendance {
    agones: Agones,
    dismissal: Arc<Notify>,
    tasks: JoinSet<()>,
}

impl Attendance {
    /// Waits until the fleet no longer needs this server.
    pub async fn dismissed(&self) {
        self.dismissal.notified().await;
    }

    /// Tells Agones that the server has drained.
    pub async fn shut_down(mut self) {
        self.tasks.shutdown().await;
        for attempt in 1..=SHUTDOWN_ATTEMPTS {
            match self.agones.call(Method::POST, "/shutdown", json!({})).await {
                Ok(_) => return,
                Err(error) if attempt == SHUTDOWN_ATTEMPTS => warn!(%error, "Agones was not told of the shutdown"),
                Err(_) => tokio::time::sleep(BEAT / 2).await,
            }
        }
    }
}

/// What the sidecar has accepted, so that only changes are sent and whatever failed is sent again.
#[derive(Default)]
struct Told {
    pins: String,
    ready: bool,
    draining: Option<bool>,
}

struct Reporter {
    agones: Agones,
    server: Server,
    certificates: Arc<Certificates>,
    idle: Duration,
    told: Told,
    last_allocation: Value,
    last_needed: Instant,
    dismissal: Arc<Notify>,
}

impl Reporter {
    async fn run(mut self) {
        let mut last_error = None;
        loop {
            let error = self.report().await.err().map(|error| error.to_string());
            if let Some(error) = error.as_ref().filter(|_| error != last_error) {
                warn!(error, sidecar = %self.agones.0, "a call to Agones failed, and will be retried");
            }
            last_error = error;
            tokio::time::sleep(BEAT).await;
        }
    }

    async fn report(&mut self) -> Result<(), Failure> {
        // A login service reads the hashes from its allocation, so they must be there before the server is ready.
        self.report_metadata().await?;
        if !self.told.ready && !self.server.is_draining() {
            self.agones.call(Method::POST, "/ready", json!({})).await?;
            self.told.ready = true;
            info!("Agones knows that the server is ready");
        }
        let game_server = self.agones.call(Method::GET, "/gameserver", Value::Null).await?;
        if self.is_dismissed(&game_server) {
            self.dismissal.notify_one();
        }
        self.report_counts(&game_server["status"]["counters"]).await
    }

    async fn report_metadata(&mut self) -> Result<(), Failure> {
        let pins = self.certificates.pins().join(",");
        if self.told.pins != pins {
            let annotation = json!({ "key": "cert-sha256", "value": pins });
            self.agones.call(Method::PUT, "/metadata/annotation", annotation).await?;
            self.told.pins = pins;
        }
        let draining = self.server.is_draining();
        if self.told.draining != Some(draining) {
            let label = json!({ "key": "draining", "value": draining.to_string() });
            self.agones.call(Method::PUT, "/metadata/label", label).await?;
            self.told.draining = Some(draining);
        }
        Ok(())
    }

    /// Allocations change the counters too, so the counts are compared with what Agones has now.
    async fn report_counts(&self, counters: &Value) -> Result<(), Failure> {
        let rooms = self.server.rooms();
        let mut outcome = Ok(());
        for (name, count) in [("rooms", rooms.len()), ("players", rooms.iter().map(|room| room.players).sum())] {
            // One counter that the fleet does not declare must not hold back the other.
            outcome = outcome.and(self.report_count(name, count, &counters[name]).await);
        }
        outcome
    }

    async fn report_count(&self, name: &str, count: usize, counter: &Value) -> Result<(), Failure> {
        // The API writes its 64-bit numbers as strings.
        let number = |field: &str| counter[field].as_str()?.parse::<i64>().ok();
        // Agones refuses a count above the capacity and keeps the old one, so an overfull server would look free.
        let count = (count as i64).min(number("capacity").unwrap_or(i64::MAX));
        if Some(count) != number("count") {
            let update = json!({ "count": count.to_string() });
            self.agones.call(Method::PATCH, &format!("/v1beta1/counters/{name}"), update).await?;
        }
        Ok(())
    }

    /// Agones never takes an allocated server away, so one that nobody uses has to leave by itself.
    fn is_dismissed(&mut self, game_server: &Value) -> bool {
        let state = &game_server["status"]["state"];
        let allocation = &game_server["object_meta"]["annotations"]["agones.dev/last-allocated"];
        let unused = state == "Allocated" && *allocation == self.last_allocation && self.server.rooms().is_empty();
        if !unused {
            self.last_allocation = allocation.clone();
            self.last_needed = Instant::now();
        }
        state == "Shutdown" || (unused && self.last_needed.elapsed() >= self.idle)
    }
}
