//! `carom run`: a world driven by JSON lines.
//!
//! Each line becomes the protocol's own requests, whether a server or this process answers them, so both print the
//! same bytes.

mod answer;
mod chunks;
mod door;
mod failure;
mod level_names;
mod line;
mod names;
mod op;
mod options;
mod pipeline;
mod queries;
mod script;
mod setup;

use std::fs::File;
use std::io::{self, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Context;
use carom_client::Join;
use carom_levels::{Loader, Map, Rules};

use crate::connect::Credentials;
use crate::level::show_warnings;
use door::Door;
use failure::Failure;
use pipeline::Pipeline;
use script::Script;

/// At most this much of a script is sent ahead of its answers, which keeps within the limit on requests in flight.
const AHEAD_BYTES: usize = 64 << 10;

#[derive(clap::Args)]
#[command(after_help = r#"Example:
  echo '{"op":"ray","from":[0,0],"to":[500,500]}' | carom run --level town.tmx -

The exit status is 1 if a command failed, and 2 if the level or the connection did."#)]
pub struct Arguments {
    /// A file of JSON lines, or - for standard input
    script: PathBuf,
    /// The level to start from [default: an empty one]
    #[arg(long, value_name = "FILE")]
    level: Option<PathBuf>,
    /// A rules file, which says what in the level collides
    #[arg(long, value_name = "FILE", requires = "level")]
    rules: Option<PathBuf>,
    /// Run in a private stepped room on this server
    #[arg(long, value_name = "ADDR")]
    connect: Option<String>,
    /// Be the backend of this room instead
    #[arg(long, requires = "connect", conflicts_with = "level")]
    room: Option<String>,
    #[command(flatten)]
    credentials: Credentials,
}

pub fn main(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let unreadable = || format!("cannot read the script {}", arguments.script.display());
    let source: Box<dyn Read> = match arguments.script.to_str() {
        Some("-") => Box::new(io::stdin().lock()),
        _ => Box::new(File::open(&arguments.script).with_context(unreadable)?),
    };
    let mut input = BufReader::with_capacity(AHEAD_BYTES, source);
    let mut pipeline = Pipeline::new(open(arguments)?);
    let mut status = ExitCode::SUCCESS;
    while let Some(line) = line::read(&mut input).with_context(unreadable)? {
        let op = line.and_then(|line| {
            let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
            (!line.is_empty()).then(|| op::parse(line)).transpose()
        });
        if let Some(op) = op.transpose() {
            pipeline.push(op);
        }
        // Whoever writes the script may be waiting for these answers before it writes another line.
        if pipeline.is_settled() || !input.buffer().contains(&b'\n') {
            pipeline.take().try_for_each(|outcome| print(outcome, &mut status))?;
        }
    }
    Ok(status)
}

fn print(outcome: pipeline::Outcome, status: &mut ExitCode) -> anyhow::Result<()> {
    let mut text = match outcome {
        Ok(answer) => serde_json::to_vec(&answer)?,
        Err(Failure::Fatal(fault)) => return Err(fault.into()),
        Err(Failure::Refused(refusal)) => {
            *status = ExitCode::FAILURE;
            serde_json::to_vec(&refusal)?
        }
    };
    text.push(b'\n');
    let mut out = io::stdout().lock();
    out.write_all(&text).and_then(|()| out.flush()).context("cannot write the answer")
}

fn open(arguments: &Arguments) -> anyhow::Result<Script> {
    let loader = Loader::new().rules(arguments.rules.as_deref().map(Rules::from_path).transpose()?);
    let map = arguments.level.as_deref().map(|level| loader.load_path(level)).transpose()?;
    let stage = map.as_ref().map(carom_room::stage_of).unwrap_or_default();
    let settings = map.as_ref().map(Map::settings).unwrap_or_default().into();
    map.iter().for_each(|map| show_warnings(map.report().warnings()));
    let Some(address) = &arguments.connect else { return Ok(Script::new(Door::local()?, stage, settings)) };
    let join = arguments.room.as_ref().map_or_else(Join::private, Join::backend).watch(None).name("carom run");
    let door = Door::connect(arguments.credentials.options(address, join)?)?;
    Ok(match door.live_room() {
        Some((stage, settings)) => Script::in_live_room(door, stage, settings),
        None => Script::new(door, stage, settings),
    })
}
