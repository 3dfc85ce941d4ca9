//! `carom replay`: reruns a recording.

mod trace;

use std::io::{IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Context;
use carom_core::SIMULATION_VERSION;
use carom_server::ops::Viewer;
use carom_server::{Replay, ReplayError};
use serde::Serialize;

use self::trace::Trace;
use crate::progress;

const EXAMPLES: &str = "\
Examples:
  carom-server --record recordings
  carom replay recordings/main-*.caromrec
  carom replay recordings/main-*.caromrec --view";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// Files that `carom-server --record` wrote. Each is checked; --view and --trace take the one written last
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print each result as a line of JSON
    #[arg(long)]
    json: bool,
    /// Write each tick's time by phase as a Chrome trace, which Perfetto opens
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// Show it in the inspector, with a time slider, until Ctrl-C
    #[arg(long, conflicts_with_all = ["json", "trace"])]
    view: bool,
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
    simulation: u32,
    first_difference: Option<u64>,
}

/// Exits with 1 if a tick comes out otherwise than this same simulation version recorded it.
pub fn main(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let Arguments { files, json, trace, view: wants_view } = arguments;
    if *wants_view {
        return tokio::runtime::Runtime::new()?.block_on(view(latest(files)?));
    }
    let files = if trace.is_some() { vec![latest(files)?] } else { files.iter().map(PathBuf::as_path).collect() };
    let mut are_faithful = true;
    for file in &files {
        if files.len() > 1 && !json {
            writeln!(std::io::stdout(), "{}:", file.display())?;
        }
        are_faithful &= check(file, trace.as_deref(), *json)?;
    }
    Ok(if are_faithful { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// The file that was written last. If there was a choice, it says which that is.
fn latest(files: &[PathBuf]) -> anyhow::Result<&Path> {
    let mut dated = Vec::new();
    for file in files {
        let written = file.metadata().and_then(|metadata| metadata.modified());
        dated.push((written.with_context(|| format!("cannot replay {}", file.display()))?, file));
    }
    let (_, file) = dated.into_iter().max().context("no recording is named")?;
    if files.len() > 1 {
        eprintln!("carom: taking {}, the latest of {} recordings", file.display(), files.len());
    }
    Ok(file)
}

/// Reruns a file and prints its summary. Gives false if it diverged.
fn check(file: &Path, trace: Option<&Path>, json: bool) -> anyhow::Result<bool> {
    let summary = match progress::show("rerunning", || rerun(file, trace)) {
        Err(error) if matches!(error.downcast_ref(), Some(ReplayError::Diverged(_))) => {
            eprintln!("carom: {}: {error}", file.display());
            return Ok(false);
        }
        result => result.with_context(|| format!("cannot replay {}", file.display()))?,
    };
    let mut out = std::io::stdout().lock();
    if json {
        writeln!(out, "{}", serde_json::to_string(&summary)?)?;
        return Ok(true);
    }
    let Summary { room, ticks, entered, exited, hits, hash, cut_short, simulation, first_difference } = summary;
    match first_difference {
        None => writeln!(out, "room {room:?}: {ticks} ticks, each with its recorded hash; the last is {hash}")?,
        Some(tick) => writeln!(
            out,
            "room {room:?}: {ticks} ticks, which differ from the recording from tick {tick} on: \
             it was made by simulation version {simulation}, and this is version {SIMULATION_VERSION}"
        )?,
    }

    writeln!(out, "{entered} enters, {exited} exits, {hits} hits")?;
    if cut_short {
        writeln!(out, "the file is cut short, and was read up to its last whole tick")?;
    }
    Ok(true)
}

fn rerun(file: &Path, trace: Option<&Path>) -> anyhow::Result<Summary> {
    let mut replay = Replay::open(file)?;
    let mut summary = Summary { room: replay.room().into(), ..Summary::default() };
    let mut trace = trace.map(|path| Trace::create(path, replay.room())).transpose()?;
    while let Some(events) = replay.next_tick()? {
        trace.as_mut().map(|trace| trace.add(&events)).transpose()?;
        summary.ticks += 1;
        summary.entered += events.entered().len();
        summary.exited += events.exited().len();
        summary.hits += events.hits().len();
    }
    trace.map(Trace::finish).transpose()?;
    Ok(Summary {
        hash: format!("{:016x}", replay.world().hash()),
        cut_short: replay.is_cut_short(),
        simulation: replay.simulation_version(),
        first_difference: replay.first_difference(),
        ..summary
    })
}

async fn view(file: &Path) -> anyhow::Result<ExitCode> {
    let progress = |line: &str| std::io::stderr().is_terminal().then(|| eprint!("\r\x1b[K{line}"));
    let viewer = Viewer::open(file, |ticks| _ = progress(&format!("{ticks} ticks read")));
    progress("");
    let viewer = viewer?;
    if let Some(problem) = viewer.problem() {
        eprintln!("carom: only the start of the recording is shown, since {problem}");
    }
    writeln!(std::io::stdout(), "Open {} to see the recording. Ctrl-C stops.", viewer.url())?;
    tokio::select! {
        () = viewer.serve() => {}
        _ = tokio::signal::ctrl_c() => {}
    }
    Ok(ExitCode::SUCCESS)
}
