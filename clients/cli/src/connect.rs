//! The flags that say how to trust a server and enter it.

use std::path::PathBuf;

use anyhow::Context;
use carom_client::{Join, Options, Trust};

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
