//! The `carom` command.

#![forbid(unsafe_code)]

mod bots;
mod connect;
mod demo;
mod level;
mod progress;
mod replay;
mod run;

use std::io::Write;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

const EXAMPLES: &str = "\
Examples:
  carom demo
  carom level check town.tmx
  carom run --level town.tmx moves.jsonl

Each command's --help has examples of its own.";

/// Scripts, bots, a demo and tools for Carom, a 2D collision authority for games.
#[derive(Parser)]
#[command(name = "carom", version, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Start a server with bots on it, and show live figures
    Demo(demo::Arguments),
    /// Drive a world with JSON lines, here or on a server
    Run(run::Arguments),
    /// Put real clients on a server, and report what they saw
    Bots(bots::Arguments),
    /// Rerun a room's recording, and check every tick's hash
    Replay(replay::Arguments),
    /// Check, draw or bake a Tiled or LDtk map
    #[command(subcommand)]
    Level(level::Command),
    /// Print completions for a shell
    #[command(after_help = "Example:\n  carom completions bash > ~/.local/share/bash-completion/completions/carom")]
    Completions { shell: Shell },
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Demo(arguments) => demo::main(arguments),
        Command::Run(arguments) => run::main(&arguments),
        Command::Bots(arguments) => bots::main(&arguments),
        Command::Replay(arguments) => replay::main(&arguments),
        Command::Level(command) => command.run().map(|()| ExitCode::SUCCESS),
        Command::Completions { shell } => print_completions(shell),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("carom: {error:#}");
        ExitCode::from(2)
    })
}

fn print_completions(shell: Shell) -> anyhow::Result<ExitCode> {
    // Straight to a closed pipe, the generator would panic.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "carom", &mut script);
    std::io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}
