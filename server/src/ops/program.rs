//! The `carom-server` program: from its arguments to its exit status.

use std::io::Write;
use std::process::ExitCode;
use std::time::Duration;

use clap::{CommandFactory, Parser};
use tracing::{info, warn};

use super::agones::Agones;
use super::arguments::{Arguments, Command, TokenCommand, misspelt_variables};
use super::logs::LogFormat;
use super::signals::{Signal, Signals};
use super::{Claims, Config, Error, Keys, Service, Setup, files, logs};

/// Runs `carom-server` with this process's arguments.
pub fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let outcome = match &arguments.command {
        None => serve(&arguments),
        Some(Command::Token(command)) => token(command),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "carom-server", &mut script);
            say(&String::from_utf8_lossy(&script));
            Ok(())
        }
    };
    outcome.map_or_else(
        |error| {
            eprintln!("error: {error}");
            ExitCode::from(2)
        },
        |()| ExitCode::SUCCESS,
    )
}

fn token(command: &TokenCommand) -> Result<(), Error> {
    match command {
        TokenCommand::Key { file } => {
            let id = Keys::add_to_file(file)?;
            say(&format!("Added the key {id} to {}. Whoever can read that file can mint tokens.", file.display()));
        }
        TokenCommand::Mint { keys, room, role, player, seconds } => {
            let mut claims = Claims::new(room, (*role).into(), Duration::from_secs((*seconds).into()));
            claims.player = player.clone();
            say(&Keys::open(keys)?.mint(&claims)?);
        }
    }
    Ok(())
}

fn serve(arguments: &Arguments) -> Result<(), Error> {
    let config = arguments.config()?;
    let _flush_logs = logs::start(config.log, config.log_format);
    misspelt_variables().iter().for_each(|slip| warn!("{slip}"));
    let agones = config.agones.then(Agones::from_environment).transpose()?;
    let setup = Setup::new(&config)?;
    if arguments.check {
        say("The settings are valid.");
        return Ok(());
    }
    let runtime = tokio::runtime::Runtime::new().map_err(|cause| Error::new(format!("cannot start: {cause}")))?;
    runtime.block_on(async {
        // Whoever reads the ready file may signal at once.
        let signals = Signals::listen()?;
        let service = setup.start()?;
        announce(&service, &config)?;
        run_until_drained(&service, signals, agones, &config).await;
        Ok(())
    })
}

fn announce(service: &Service, config: &Config) -> Result<(), Error> {
    let (quic, http, hash) = (service.server().local_addr(), service.http_addr(), service.cert_sha256());
    let websocket = service.websocket_addr();
    if let Some(path) = &config.ready_file {
        let ready = serde_json::json!({ "quic": quic, "http": http, "websocket": websocket, "cert_sha256": hash });
        files::replace(path, &format!("{ready}\n"), false)
            .map_err(|cause| Error::file("cannot write the ready file", path, cause))?;
    }
    info!(%quic, %http, websocket = websocket.map(tracing::field::display), cert_sha256 = hash, tokens = config.token_keys.is_some(), "listening");
    if config.log_format == LogFormat::Text {
        let level = config.level.as_deref().unwrap_or("the built-in level");
        let token = if config.token_keys.is_some() { " --token TOKEN" } else { "" };
        let also = websocket.map(|address| format!(" and TCP {address} (WebSocket)")).unwrap_or_default();
        say(&format!(
            "Carom is serving {level} on {quic} (QUIC and WebTransport){also}.\n  \
             Watch it:  {}\n  \
             Add bots:  carom bots --connect {} --cert-sha256 {hash}{token} --clients 20 --seconds 60",
            service.inspector_url(),
            super::http::reachable(quic),
        ));
    }
    Ok(())
}

async fn run_until_drained(service: &Service, mut signals: Signals, agones: Option<Agones>, config: &Config) {
    let idle = Duration::from_secs(config.agones_idle_seconds.into());
    let fleet = agones.map(|agones| agones.attend(service, idle));
    let dismissed = async {
        match &fleet {
            Some(fleet) => fleet.dismissed().await,
            None => std::future::pending().await,
        }
    };
    let grace = Duration::from_secs(config.drain_seconds.into());
    let grace = tokio::select! {
        () = dismissed => grace,
        signal = next_stop(&mut signals, service) => if signal == Signal::Terminate { grace } else { Duration::ZERO },
    };
    info!(seconds = grace.as_secs(), connections = service.server().connections(), "draining");
    tokio::select! {
        () = service.server().drain(grace) => {}
        _ = next_stop(&mut signals, service) => service.server().drain(Duration::ZERO).await,
    }
    if let Some(fleet) = fleet {
        fleet.shut_down().await;
    }
    info!("stopped");
}

/// Waits for a signal to stop, and reloads on those that ask for that.
async fn next_stop(signals: &mut Signals, service: &Service) -> Signal {
    loop {
        match signals.next().await {
            Signal::Reload => service.reload(),
            stop => return stop,
        }
    }
}

/// Prints a line. A reader that has gone away is no reason to stop serving.
fn say(line: &str) {
    let _ = writeln!(std::io::stdout(), "{line}");
}
