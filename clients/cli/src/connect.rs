//! The flags that say how to reach a server, trust it and enter it.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use carom_client::{Join, Options, SimulatedLink, Trust};

#[derive(clap::Args)]
pub struct Credentials {
    /// Accept only a certificate with this SHA-256 (several with commas) [default: trust the system's authorities]
    #[arg(long, value_name = "HEX", requires = "connect")]
    cert_sha256: Option<String>,
    /// Accept a certificate from an authority in this PEM file
    #[arg(long, value_name = "FILE", requires = "connect", conflicts_with = "cert_sha256")]
    ca: Option<PathBuf>,
    /// The token to present
    #[arg(long, env = "CAROM_TOKEN", hide_env_values = true)]
    token: Option<String>,
}

impl Credentials {
    pub fn options(&self, address: &str, mut join: Join) -> anyhow::Result<Options> {
        let trust = match (&self.cert_sha256, &self.ca) {
            (Some(hashes), _) => Trust::pinned(hashes)?,
            (None, Some(path)) => {
                Trust::authorities(&std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?)?
            }
            (None, None) => Trust::system()?,
        };
        join.token.clone_from(&self.token);
        Ok(Options::new(address, trust, join))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Simulated link")]
pub struct Lag {
    /// Add this much to each bot's round trip
    #[arg(long, value_name = "MS", default_value_t = 0)]
    round_trip: u64,
    /// Make each packet up to this much early or late
    #[arg(long, value_name = "MS", default_value_t = 0)]
    jitter: u64,
    /// Lose this share of packets each way, such as 0.03
    #[arg(long, value_name = "SHARE", default_value_t = 0.0)]
    loss: f32,
}

impl Lag {
    pub fn link(&self) -> anyhow::Result<SimulatedLink> {
        let [round_trip, jitter] = [self.round_trip, self.jitter].map(Duration::from_millis);
        let link = SimulatedLink::new(round_trip, jitter, self.loss);
        link.check()?;
        Ok(link)
    }
}
