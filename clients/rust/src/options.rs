//! Where and how a client connects.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use quinn::Endpoint;

use crate::{Congestion, Join, SimulatedLink, Trust};

/// Where and how a [`Client`](crate::Client) connects.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The server, as `host:port`.
    pub address: String,
    /// Which certificates to accept from it.
    pub trust: Trust,
    /// Which room to join, and as whom.
    pub join: Join,
    /// How long one attempt at connecting may take.
    pub connect_timeout: Duration,
    /// How long to keep trying after a connection is lost. With zero, losing it ends the session.
    pub reconnect_for: Duration,
    /// How the connection slows down under loss.
    pub congestion: Congestion,
    /// Lag and loss to add, for trying a game out.
    pub simulated_link: SimulatedLink,
    /// Where the first client to need a socket leaves it for the others.
    pub(crate) shared_endpoint: Option<Arc<OnceLock<Endpoint>>>,
    pub(crate) rejoin: Option<Rejoin>,
}

/// Asks the game where to go after a drain.
#[derive(Clone)]
pub(crate) struct Rejoin(pub Arc<dyn Fn() -> Option<Options> + Send + Sync>);

impl std::fmt::Debug for Rejoin {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Rejoin")
    }
}

impl Options {
    /// The default options for joining a room on the server at `host:port`.
    pub fn new(address: impl ToString, trust: Trust, join: Join) -> Self {
        Self {
            address: address.to_string(),
            trust,
            join,
            connect_timeout: Duration::from_secs(8),
            reconnect_for: Duration::from_secs(30),
            congestion: Congestion::default(),
            simulated_link: SimulatedLink::default(),
            shared_endpoint: None,
            rejoin: None,
        }
    }

    /// Has the client come back after its server has shut down, for as long as `reconnect_for`.
    ///
    /// Before each attempt, `ask` gives a fresh address, trust, room and token, or nothing to give up. It may block, as
    /// on a request to the game's login service.
    #[must_use]
    pub fn with_rejoin(self, ask: impl Fn() -> Option<Self> + Send + Sync + 'static) -> Self {
        Self { rejoin: Some(Rejoin(Arc::new(ask))), ..self }
    }

    /// Has the clients that are made from clones of these options share one UDP socket, as a load test wants.
    ///
    /// They must be [connected](crate::Client::connect) within one runtime.
    #[must_use]
    pub fn with_shared_socket(self) -> Self {
        Self { shared_endpoint: Some(Arc::default()), ..self }
    }

    /// Connects from an endpoint such as a simulated one. It is for Carom's own tests, and changes with quinn.
    #[doc(hidden)]
    #[must_use]
    pub fn with_endpoint(self, endpoint: Endpoint) -> Self {
        Self { shared_endpoint: Some(Arc::new(endpoint.into())), ..self }
    }
}
