//! Where and how a client connects.

use std::sync::Arc;
use std::time::Duration;

use quinn::AsyncUdpSocket;

use crate::{Congestion, Join, Trust};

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
    /// A socket of your own, such as a simulated one, in place of a new UDP socket.
    pub socket: Option<Arc<dyn AsyncUdpSocket>>,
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
            socket: None,
        }
    }
}
