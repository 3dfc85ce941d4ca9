//! Trials of the `carom-server` program in real time: a long soak, and one room beside the worst of neighbours.
//!
//! `docs/operating.md` says how to run them. The server is a child process on loopback, and `/proc` needs Linux.

#![forbid(unsafe_code)]

mod churn;
mod costly;
mod flood;
mod neighbours;
mod server;

use std::process::ExitCode;
use std::time::Duration;

const USAGE: &str = "\
Usage: soak churn MINUTES   clients, bodies and rooms come and go; memory and tick time must stay flat
       soak quiet           a room's ticks must be on time: with no neighbour,
       soak flood           beside a client that floods,
       soak costly ROOM     beside a player that does the costliest things allowed, in `main` or another room,
       soak heap            beside 100,000 bodies on one spot,
       soak disk FOLDER     and while recordings fill the small file system that FOLDER is on";

type Outcome<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

fn main() -> Outcome<ExitCode> {
    if std::env::var_os(server::MARK).is_some() {
        return Ok(carom_server::ops::main());
    }
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let has_passed = match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["churn", minutes] => {
            runtime()?.block_on(churn::run(Duration::try_from_secs_f32(60.0 * minutes.parse::<f32>()?)?))?
        }
        ["quiet"] => neighbours::run(neighbours::Neighbour::None)?,
        ["flood"] => neighbours::run(neighbours::Neighbour::Flood)?,
        ["costly", room] => neighbours::run(neighbours::Neighbour::Costly(room.into()))?,
        ["heap"] => neighbours::run(neighbours::Neighbour::Heap)?,
        ["disk", folder] => neighbours::run(neighbours::Neighbour::FullDisk(folder.into()))?,
        _ => {
            eprintln!("{USAGE}");
            return Ok(ExitCode::from(2));
        }
    };
    println!("{}", if has_passed { "passed" } else { "FAILED" });
    Ok(if has_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn runtime() -> std::io::Result<tokio::runtime::Runtime> {
    tokio::runtime::Builder::new_current_thread().enable_all().build()
}

fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values = Vec::from_iter(values);
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied().unwrap_or(f64::NAN)
}
