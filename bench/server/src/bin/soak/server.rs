//! The server under trial, which is this program run again as `carom-server`.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use carom_client::wire::{Reply, Request, TickProfile};
use carom_client::{Client, Join, Options, Trust};

use crate::Outcome;

/// The variable that makes this program the server.
pub const MARK: &str = "SOAK_AS_SERVER";

/// It is killed when dropped.
pub struct Server {
    child: Child,
    http: String,
    pub address: String,
    pub trust: Trust,
}

impl Server {
    pub fn start(arguments: &[&str]) -> Outcome<Self> {
        let ready_file = std::env::temp_dir().join(format!("carom-soak-{}.json", std::process::id()));
        let mut command = Command::new(std::env::current_exe()?);
        command.env(MARK, "1").args(["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--log", "warn"]);
        let mut child = command.arg("--ready-file").arg(&ready_file).args(arguments).stdout(Stdio::null()).spawn()?;
        while !ready_file.exists() {
            if child.try_wait()?.is_some() {
                return Err("the server did not start".into());
            }
            std::thread::sleep(Duration::from_millis(10));
        }
        let ready: serde_json::Value = serde_json::from_slice(&std::fs::read(&ready_file)?)?;
        std::fs::remove_file(ready_file)?;
        let [address, http, hash] = ["quic", "http", "cert_sha256"].map(|key| ready[key].as_str().unwrap_or_default());
        Ok(Self { child, http: http.into(), address: address.into(), trust: Trust::pinned(hash)? })
    }

    pub fn options(&self, join: Join) -> Options {
        Options::new(&self.address, self.trust.clone(), join)
    }

    /// The value of one series of `/metrics`, named without its prefix.
    pub fn metric(&self, name: &str) -> Outcome<f64> {
        let (mut stream, mut text) = (TcpStream::connect(&self.http)?, String::new());
        write!(stream, "GET /metrics HTTP/1.0\r\nHost: {}\r\n\r\n", self.http)?;
        stream.read_to_string(&mut text)?;
        number_after(&text, &format!("\ncarom_{name} "))
    }

    pub fn resident_mib(&self) -> Outcome<f64> {
        Ok(number_after(&std::fs::read_to_string(format!("/proc/{}/status", self.child.id()))?, "VmRSS:")? / 1024.0)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

fn number_after(text: &str, label: &str) -> Outcome<f64> {
    let word = text.split_once(label).and_then(|(_, rest)| rest.split_whitespace().next());
    Ok(word.ok_or_else(|| format!("there is no {label:?}"))?.parse()?)
}

/// The last ten seconds of ticks in a backend's room.
pub async fn latest_ticks(backend: &Client) -> Outcome<Vec<TickProfile>> {
    match backend.request(Request::Stats { since: 0 }).await? {
        Reply::Stats(stats) => Ok(stats.ticks),
        other => Err(format!("the stats came as {other:?}").into()),
    }
}
