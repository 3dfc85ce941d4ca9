//! `carom run`, `bots`, `demo` and `replay`, as real processes against a real server on loopback.

mod bots;
mod cases;
mod pipeline;
mod replay;
mod run;

use std::io::Write;
use std::process::{Command, Output, Stdio};
use std::sync::Arc;

use carom_server::ops::Certificates;
use carom_server::{Levels, Options, Server};
use serde_json::Value;
use tokio::runtime::Runtime;

/// A server on the built-in level.
struct Host {
    server: Server,
    hash: String,
    runtime: Runtime,
}

impl Host {
    fn start(adjust: impl FnOnce(&mut Options)) -> Self {
        let (runtime, certificates) = (Runtime::new().unwrap(), Arc::new(Certificates::generate().unwrap()));
        let mut options = Options::new(certificates.clone(), Levels::open(None, None, None).unwrap());
        adjust(&mut options);
        let server = runtime.block_on(async { Server::bind(([127, 0, 0, 1], 0).into(), options).unwrap() });
        Self { server, hash: certificates.sha256(), runtime }
    }

    fn flags(&self) -> String {
        format!("--connect {} --cert-sha256 {}", self.server.local_addr(), self.hash)
    }

    fn stop(&self) {
        self.runtime.block_on(self.server.drain(std::time::Duration::ZERO));
    }
}

fn command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_carom"));
    command.args(arguments.split_whitespace()).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn carom(arguments: &str, input: impl AsRef<[u8]>) -> Output {
    let mut child = command(arguments).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    // A command that fails early does not read its input.
    std::thread::spawn(move || stdin.write_all(&input));
    child.wait_with_output().unwrap()
}

fn json_lines(output: &Output) -> Vec<Value> {
    String::from_utf8_lossy(&output.stdout).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[track_caller]
fn assert_fails(output: &Output, status: i32, words: &str) {
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(status) && message.contains(words), "{}: {message}", output.status);
}
