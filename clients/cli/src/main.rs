//! The `carom` command.

#![forbid(unsafe_code)]

mod bots;
mod connect;
mod demo;
mod level;
mod replay;
mod run;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Scripts, bots, a demo and tools for Carom, a 2D collision authority for games.
#[derive(Parser)]
#[command(name = "carom", version)]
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
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Demo(arguments) => demo::main(arguments),
        Command::Run(arguments) => run::main(&arguments),
        Command::Bots(arguments) => bots::main(&arguments),
        Command::Replay(arguments) => replay::main(&arguments),
        Command::Level(command) => command.run().map(|()| ExitCode::SUCCESS),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("carom: {error:#}");
        ExitCode::from(2)
    })
}
