//! Builds and drives the programs in which contenders run outside the harness.

use std::env;
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, anyhow, ensure};
use workloads::Turn;

#[derive(Clone, Copy)]
pub enum Program {
    /// Apart so that the peers can have compiler flags that Carom does not get.
    Peers,
    /// Apart so that the collision scenes build quickly.
    Server,
}

impl Program {
    /// Builds it, unless it is up to date, and starts it on a race.
    pub fn start(self, race: &str) -> Result<Worker> {
        let mut child = Command::new(self.build()?).arg(race).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(child.stdout.take().context("the worker has no output")?).lines();
        let mut worker = Worker { child, answers, names: Vec::new() };
        worker.names = worker.answer()?.split('\t').map(String::from).collect();
        Ok(worker)
    }

    fn build(self) -> Result<PathBuf> {
        let (package, profile) = match self {
            Self::Peers => ("carom-bench-peers", "peers"),
            Self::Server => ("carom-bench-server", "release"),
        };
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
        let target = env::var_os("CARGO_TARGET_DIR").map_or(folder.join("target"), PathBuf::from);
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args(["build", "--quiet", "--profile", profile, "--package", package]);
        cargo.arg("--manifest-path").arg(folder.join("Cargo.toml")).arg("--target-dir").arg(&target);
        if let Self::Peers = self {
            // boxdd-sys leaves Box2D's assertions on unless it is told otherwise.
            cargo.env("CFLAGS", "-DNDEBUG -O3");
            if has_x86_64_v3() {
                cargo.env("RUSTFLAGS", "-C target-cpu=x86-64-v3").args(["--features", "avx2"]);
            }
        }
        let program = target.join(profile).join(package).with_extension(env::consts::EXE_EXTENSION);
        if !program.exists() {
            eprintln!("Building {package}, which takes a few minutes the first time.");
        }
        ensure!(cargo.status().context("starting cargo")?.success(), "{package} did not build");
        Ok(program)
    }
}

fn has_x86_64_v3() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") && is_x86_feature_detected!("bmi2");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

/// The other end of [`workloads::serve`].
pub struct Worker {
    child: Child,
    answers: Lines<BufReader<ChildStdout>>,
    pub names: Vec<String>,
}

impl Worker {
    pub fn take_turn(&mut self, entry: usize) -> Result<Turn> {
        writeln!(self.child.stdin.as_mut().context("the worker has no input")?, "{entry}")?;
        self.answer()?.parse().map_err(|error| anyhow!("{error}"))
    }

    pub fn child(&self) -> &Child {
        &self.child
    }

    fn answer(&mut self) -> Result<String> {
        Ok(self.answers.next().context("the worker ended early")??)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it. The next race must not share the machine with its clean-up.
        let _ = self.child.wait();
    }
}
