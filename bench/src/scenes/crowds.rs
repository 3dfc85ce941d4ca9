//! Bots that all see each other in the built-in level, on today's `carom-server` and on release 1's.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::Duration;
use std::{env, fs};

use serde_json::Value;
use workloads::Contender;

use crate::scene::{Race, Scene, Unit};

const RELEASE_1: &str = "64d66eb";
/// The bots play for longer than these two together.
const JOINING: Duration = Duration::from_secs(3);
const MEASURED: Duration = Duration::from_secs(2);
const PLAYED_SECONDS: &str = "6";

const TICKS: &str = "carom_tick_seconds_count";
const SENT_BYTES: &str = "carom_sent_bytes_total";
const PUBLISH_SECONDS: &str = "carom_tick_phase_seconds_total{phase=\"publish\"}";

pub fn scenes() -> Vec<Scene> {
    let race = |name, unit, bots, metric, scale| {
        Race::new(name, unit, move || play(&build(repository()), bots, metric, scale))
            .baseline("release 1", move || play(&build(&release_1()), bots, metric, scale))
            .on_all_cores()
    };
    let bytes = race("server-crowd-bytes", Unit::BYTES, 120, SENT_BYTES, 60.0 / 120.0);
    vec![bytes.into(), race("server-crowd-publish", Unit::MS, 250, PUBLISH_SECONDS, 1e9).into()]
}

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn release_1() -> PathBuf {
    let folder = repository().join("target/release-1");
    if !folder.join("source").exists() {
        fs::create_dir_all(&folder).unwrap();
        let archive = ["archive", "--prefix=source/", "--output=target/release-1/source.tar", RELEASE_1];
        run(Command::new("git").args(archive).current_dir(repository()));
        run(Command::new("tar").args(["-xf", "source.tar"]).current_dir(&folder));
    }
    folder.join("source")
}

/// Gives the folder that has the two programs.
fn build(source: &Path) -> PathBuf {
    let flags = "build --quiet --locked --release --bin carom --bin carom-server --target-dir target";
    run(Command::new(env::var_os("CARGO").unwrap_or("cargo".into())).args(flags.split(' ')).current_dir(source));
    source.join("target/release")
}

fn run(command: &mut Command) {
    assert!(command.status().unwrap().success(), "{command:?} failed");
}

/// Charges what a metric rises by in a tick, times `scale`. Each server plays with the bots of its own release.
fn play(programs: &Path, bots: u32, metric: &'static str, scale: f64) -> Contender {
    let programs = programs.to_owned();
    Box::new(move |meter, checksum| {
        let server = Server::start(&programs);
        let mut crowd = Command::new(programs.join("carom"));
        crowd.args(["bots", "--json", "--seconds", PLAYED_SECONDS, "--clients", &bots.to_string()]);
        crowd.args(["--connect", server.fact("quic"), "--cert-sha256", server.fact("cert_sha256")]);
        let crowd = crowd.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        sleep(JOINING);
        let before = server.read([TICKS, metric]);
        sleep(MEASURED);
        let after = server.read([TICKS, metric]);
        meter.charge((after[0] - before[0]) as usize, (after[1] - before[1]) * scale);

        let report: Value = serde_json::from_slice(&crowd.wait_with_output().unwrap().stdout).unwrap();
        if report["lost"] == 0 && report["unbalanced"] == 0 {
            checksum.exact(report["clients"].as_u64().unwrap());
        }
    })
}

struct Server {
    process: Child,
    facts: Value,
}

impl Server {
    fn start(programs: &Path) -> Self {
        let ready = env::temp_dir().join(format!("carom-bench-{}.json", std::process::id()));
        let mut server = Command::new(programs.join("carom-server"));
        server.args(["--listen", "127.0.0.1:0", "--http", "127.0.0.1:0", "--ready-file"]).arg(&ready);
        let mut process = server.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        while !ready.exists() {
            assert!(process.try_wait().unwrap().is_none(), "{server:?} ended");
            sleep(Duration::from_millis(10));
        }
        let facts = serde_json::from_slice(&fs::read(&ready).unwrap()).unwrap();
        fs::remove_file(ready).unwrap();
        Self { process, facts }
    }

    fn fact(&self, name: &str) -> &str {
        self.facts[name].as_str().unwrap()
    }

    fn read<const N: usize>(&self, metrics: [&str; N]) -> [f64; N] {
        let (mut stream, mut page) = (TcpStream::connect(self.fact("http")).unwrap(), String::new());
        write!(stream, "GET /metrics HTTP/1.0\r\nHost: {}\r\n\r\n", self.fact("http")).unwrap();
        stream.read_to_string(&mut page).unwrap();
        metrics.map(|name| page.lines().find_map(|line| line.strip_prefix(name)?.trim().parse().ok()).unwrap())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _already_ended = self.process.kill().and_then(|()| self.process.wait());
    }
}
