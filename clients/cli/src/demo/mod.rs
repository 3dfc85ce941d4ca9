//! `carom demo`: a server and bots in one process, with live figures and a page to play in.

mod pinball;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use carom_client::{Client, Join, Options, Trust};
use carom_levels::Map;
use carom_server::Server;
use carom_server::ops::{Config, Service, Setup};

use self::pinball::Table;
use crate::bots::{self, BotShape, Gait, Swarm};
use crate::connect::Lag;

const ROOM: &str = "main";

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  carom demo\n  carom demo --level town.tmx --bots 200 --seconds 30")]
pub struct Arguments {
    /// The level to play on [default: builtin:lifts]
    #[arg(long, value_name = "FILE")]
    level: Option<String>,
    /// A rules file, which says what in the level collides
    #[arg(long, value_name = "FILE", requires = "level")]
    rules: Option<PathBuf>,
    /// Stop after this long [default: at Ctrl-C]
    #[arg(long, value_name = "S", value_parser = bots::seconds)]
    seconds: Option<Duration>,
    /// How many bots
    #[arg(long, value_name = "N", default_value_t = 50)]
    bots: u16,
    /// How they move [default: walk on the built-in level, else roam]
    #[arg(long, value_enum)]
    gait: Option<Gait>,
    /// The shape of their bodies
    #[arg(long, value_enum, default_value_t = BotShape::Mixed)]
    shape: BotShape,
    #[command(flatten)]
    lag: Lag,
}

pub fn main(arguments: Arguments) -> anyhow::Result<ExitCode> {
    tokio::runtime::Runtime::new()?.block_on(play(&arguments))
}

/// Starts a server on free ports of loopback, with the level for the bots and the pinball table.
fn serve(arguments: &Arguments, table: &Map) -> anyhow::Result<Service> {
    let mut config = Config::default();
    config.listen.set_port(0);
    config.level = Some(arguments.level.as_deref().unwrap_or("builtin:lifts").into());
    config.rules = arguments.rules.clone();
    config.rooms.insert(pinball::ROOM.into(), pinball::room_settings());
    let mut setup = Setup::new(&config)?;
    let levels = setup.levels_mut();
    *levels = levels.clone().with(pinball::ROOM, carom_server::stage_of(table));
    Ok(setup.start()?)
}

async fn play(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let (table, link) = (carom_levels::builtin::pinball(), arguments.lag.link()?);
    let service = serve(arguments, &table)?;
    let (server, hash) = (service.server(), service.cert_sha256());
    let (address, trust) = (server.local_addr(), Trust::pinned(&hash)?);
    let backend = Options::new(address, trust.clone(), Join::backend(pinball::ROOM).name("table"));
    tokio::spawn(Table::set_up(Client::connect(backend).await?, table).await?.run());

    let mut out = std::io::stdout();
    writeln!(out, "Open {}?play to run and jump among the bots, or to play pinball.\n", service.inspector_url())?;
    writeln!(out, "A Carom server is running, with {} bots on it over QUIC. Add more with:", arguments.bots)?;
    writeln!(out, "  carom bots --connect {address} --cert-sha256 {hash}\n")?;

    let gait = arguments.gait.unwrap_or(if arguments.level.is_some() { Gait::Roam } else { Gait::Walk });
    let mut options = Options::new(address, trust, Join::player(ROOM));
    options.simulated_link = link;
    let swarm = Swarm::start(&options, arguments.bots.into(), gait, arguments.shape).await?;
    tokio::select! {
        failure = show_figures(server, &swarm) => failure?,
        () = tokio::time::sleep(arguments.seconds.unwrap_or(Duration::MAX)) => {}
        _ = tokio::signal::ctrl_c() => {}
    }
    let figures = swarm.stop().await.figures();
    server.drain(Duration::ZERO).await;
    writeln!(out, "\n{figures}")?;
    Ok(figures.exit_code())
}

/// Prints a line each second, until printing fails.
async fn show_figures(server: &Server, swarm: &Swarm) -> std::io::Result<()> {
    const HEADINGS: [&str; 9] =
        ["tick", "bodies", "moves", "hits", "enters", "exits", "corrections", "p50 ms", "p99 ms"];
    let print = |cells: &[String]| {
        writeln!(std::io::stdout(), "{}", cells.iter().map(|cell| format!("{cell:>12}")).collect::<String>())
    };
    print(&HEADINGS.map(Into::into))?;
    loop {
        tokio::time::sleep(Duration::from_secs(1)).await;
        let room = server.rooms().into_iter().find(|room| room.name == ROOM).unwrap_or_default();
        let figures = swarm.tally().figures();
        let (counts, latency) = (&figures.counts, &figures.latency_ms);
        let totals = [
            room.tick,
            room.bodies as u64,
            counts.moves_applied,
            counts.hits,
            counts.entered,
            counts.exited,
            counts.corrections,
        ];
        let times = [latency.p50, latency.p99].map(|ms| format!("{ms:.1}"));
        print(&[&totals.map(|total| total.to_string())[..], &times].concat())?;
    }
}
