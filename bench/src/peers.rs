//! Builds and drives the process in which the peers run.
//!
//! They have one of their own so that they can have compiler flags that Carom does not get.

use std::cell::OnceCell;
use std::env;
use std::io::{BufRead, BufReader, Lines, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result, anyhow, ensure};
use workloads::Turn;

const PACKAGE: &str = "carom-bench-peers";

/// The peers' program, which is built when it is first needed.
#[derive(Default)]
pub struct Peers {
    program: OnceCell<PathBuf>,
}

impl Peers {
    pub fn start(&self, race: &str) -> Result<Worker> {
        let program = match self.program.get() {
            Some(program) => program,
            None => build().map(|program| self.program.get_or_init(|| program))?,
        };
        let mut child = Command::new(program).arg(race).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(child.stdout.take().context("the peers have no output")?).lines();
        let mut worker = Worker { child, answers, names: String::new() };
        worker.names = worker.answer()?;
        Ok(worker)
    }
}

fn build() -> Result<PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let target = env::var_os("CARGO_TARGET_DIR").map_or(folder.join("target"), PathBuf::from);
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["build", "--quiet", "--profile", "peers", "--package", PACKAGE]);
    cargo.arg("--manifest-path").arg(folder.join("Cargo.toml")).arg("--target-dir").arg(&target);
    // boxdd-sys leaves Box2D's assertions on unless it is told otherwise.
    cargo.env("CFLAGS", "-DNDEBUG -O3");
    if has_x86_64_v3() {
        cargo.env("RUSTFLAGS", "-C target-cpu=x86-64-v3").args(["--features", "avx2"]);
    }
    ensure!(cargo.status().context("starting cargo")?.success(), "the peers did not build");
    Ok(target.join("peers").join(PACKAGE))
}

fn has_x86_64_v3() -> bool {
    #[cfg(target_arch = "x86_64")]
    return is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma") && is_x86_feature_detected!("bmi2");
    #[cfg(not(target_arch = "x86_64"))]
    false
}

/// The peers of one race. It first sends their names, and then answers a peer's number with the outcome of its turn.
pub struct Worker {
    child: Child,
    answers: Lines<BufReader<ChildStdout>>,
    names: String,
}

impl Worker {
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.names.split('\t')
    }

    pub fn take_turn(&mut self, peer: usize) -> Result<Turn> {
        writeln!(self.child.stdin.as_mut().context("the peers have no input")?, "{peer}")?;
        self.answer()?.parse().map_err(|error| anyhow!("{error}"))
    }

    fn answer(&mut self) -> Result<String> {
        Ok(self.answers.next().context("the peers' process ended early")??)
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it. The next race must not share the machine with its clean-up.
        let _ = self.child.wait();
    }
}
