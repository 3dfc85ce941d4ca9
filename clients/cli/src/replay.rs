//! `carom replay`: reruns a recording.

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use carom_server::{Replay, ReplayError};
use serde::Serialize;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  carom-server --record recordings\n  carom replay recordings/main-*.caromrec")]
pub struct Arguments {
    /// A file that `carom-server --record` wrote
    file: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Default, Serialize)]
struct Summary {
    room: String,
    ticks: u64,
    entered: usize,
    exited: usize,
    hits: usize,
    hash: String,
    cut_short: bool,
}

/// Exits with 1 if a tick comes out otherwise than it was recorded.
pub fn main(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let summary = match rerun(arguments) {
        Err(error @ ReplayError::Diverged { .. }) => {
            eprintln!("carom: {}: {error}", arguments.file.display());
            return Ok(ExitCode::FAILURE);
        }
        result => result.with_context(|| format!("cannot replay {}", arguments.file.display()))?,
    };
    let mut out = std::io::stdout().lock();
    if arguments.json {
        writeln!(out, "{}", serde_json::to_string(&summary)?)?;
        return Ok(ExitCode::SUCCESS);
    }
    let Summary { room, ticks, entered, exited, hits, hash, cut_short } = summary;
    writeln!(out, "room {room:?}: {ticks} ticks, each with its recorded hash; the last is {hash}")?;
    writeln!(out, "{entered} enters, {exited} exits, {hits} hits")?;
    if cut_short {
        writeln!(out, "the file is cut short, and was read up to its last whole tick")?;
    }
    Ok(ExitCode::SUCCESS)
}

fn rerun(arguments: &Arguments) -> Result<Summary, ReplayError> {
    let mut replay = Replay::open(&arguments.file)?;
    let mut summary = Summary { room: replay.room().into(), ..Summary::default() };
    while let Some(events) = replay.next_tick()? {
        summary.ticks += 1;
        summary.entered += events.entered().len();
        summary.exited += events.exited().len();
        summary.hits += events.hits().len();
    }
    Ok(Summary { hash: format!("{:016x}", replay.world().hash()), cut_short: replay.is_cut_short(), ..summary })
}
