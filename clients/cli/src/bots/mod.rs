//! `carom bots`: real clients that wander, one move a tick, and count what they see.

mod bot;
mod gait;
mod shape;
mod tally;

use std::io::Write;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use carom_client::{Join, Options};
use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;

pub use gait::Gait;
pub use shape::BotShape;
pub use tally::Tally;

use crate::connect::{Credentials, Lag};
use crate::progress;
use bot::{Bot, Phase};

/// How many bots shake hands at once.
const JOINING_AT_ONCE: usize = 16;
/// Bots share sockets, which spares their machine most of its system calls. The server's work is the same.
const BOTS_PER_SOCKET: usize = 32;

#[derive(clap::Args)]
#[command(after_help = "Example:\n  carom bots --connect 127.0.0.1:4747 --cert-sha256 HEX --clients 50 --seconds 10")]
pub struct Arguments {
    /// The server, as host:port
    #[arg(long, value_name = "ADDR")]
    connect: String,
    #[command(flatten)]
    credentials: Credentials,
    /// The room to play in
    #[arg(long, default_value = "main")]
    room: String,
    /// How many bots
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..))]
    clients: u16,
    /// How long they play, once all have joined
    #[arg(long, value_name = "S", default_value = "10", value_parser = seconds)]
    seconds: Duration,
    /// How they move
    #[arg(long, value_enum, default_value_t = Gait::Roam)]
    gait: Gait,
    /// The shape of their bodies
    #[arg(long, value_enum, default_value_t = BotShape::Box)]
    shape: BotShape,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    lag: Lag,
}

/// Reads a flag's count of seconds.
pub fn seconds(text: &str) -> Result<Duration, String> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=1e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or_else(|| "it must be a number of seconds, and not negative".into())
}

/// Exits with 1 if a bot lost its place, or saw unbalanced events.
pub fn main(arguments: &Arguments) -> anyhow::Result<ExitCode> {
    let mut options = arguments.credentials.options(&arguments.connect, Join::player(&arguments.room))?;
    options.simulated_link = arguments.lag.link()?;
    let runtime = tokio::runtime::Runtime::new()?;
    let play = async {
        let swarm = Swarm::start(&options, arguments.clients.into(), arguments.gait, arguments.shape).await?;
        tokio::select! {
            () = tokio::time::sleep(arguments.seconds) => {}
            _ = tokio::signal::ctrl_c() => {}
        }
        anyhow::Ok(swarm.stop().await.figures())
    };
    let figures = progress::show("playing", || runtime.block_on(play))?;
    let text = if arguments.json { serde_json::to_string(&figures)? } else { figures.to_string() };
    writeln!(std::io::stdout(), "{text}")?;
    Ok(figures.exit_code())
}

/// Bots at play.
pub struct Swarm {
    bots: JoinSet<()>,
    phase: watch::Sender<Phase>,
    tally: Arc<Tally>,
}

impl Swarm {
    /// Has `count` bots join and spawn, and then sets them all going.
    pub async fn start(options: &Options, count: usize, gait: Gait, shape: BotShape) -> anyhow::Result<Self> {
        let mut swarm = Self {
            bots: JoinSet::new(),
            phase: watch::Sender::new(Phase::Waiting),
            tally: Arc::new(Tally::new(count)),
        };
        let (arrivals, mut arrived) = mpsc::unbounded_channel();
        let (mut joining, mut options) = (0, options.clone());
        for index in 0..count {
            if index % BOTS_PER_SOCKET == 0 {
                options = options.with_shared_socket();
            }
            let mut options = options.clone();
            options.join.name = format!("bot {}", index + 1);
            let (arrivals, phase, tally) = (arrivals.clone(), swarm.phase.subscribe(), swarm.tally.clone());
            swarm.bots.spawn(async move {
                let bot = Bot::join(options, gait, shape, index, tally).await;
                let _ = arrivals.send(bot.as_ref().map(drop).map_err(Clone::clone));
                if let Ok(bot) = bot {
                    bot.play(phase).await;
                }
            });
            joining += 1;
            // The first goes alone, so that the rest find the level in the cache that they share.
            let allowed = if index == 0 || index + 1 == count { 0 } else { JOINING_AT_ONCE };
            while joining > allowed {
                if let Some(Err(fault)) = arrived.recv().await {
                    swarm.stop().await;
                    return Err(fault.into());
                }
                joining -= 1;
            }
        }
        swarm.tally.start();
        swarm.phase.send_replace(Phase::Playing);
        Ok(swarm)
    }

    pub fn tally(&self) -> &Tally {
        &self.tally
    }

    /// Has every bot wait for its last answers and leave.
    pub async fn stop(self) -> Arc<Tally> {
        self.tally.stop();
        self.phase.send_replace(Phase::Done);
        self.bots.join_all().await;
        self.tally
    }
}
