//! Where a script's requests go: to a world in this process, or to a room on a server.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use carom_client::{Client, Event, Options, Pending};
use carom_core::Level;
use carom_proto::wire::{LevelSource, PhaseProfile, Reply, Report, Request, WorldSettings};
use carom_proto::{Fault, Stage};
use carom_room::{Simulation, Stopwatch};

use super::failure::Failure;

/// Beyond this much news that a script has not asked for, the oldest is dropped.
const KEPT_NEWS: usize = 1 << 16;
const NO_SERVER: &str = "this needs a server";

pub enum Door {
    Local { simulation: Box<Simulation>, phases: Vec<PhaseProfile> },
    Remote { client: Client, news: VecDeque<Event> },
}

impl Door {
    pub fn local() -> Result<Self, Fault> {
        let simulation = Box::new(simulation(Level::default(), &WorldSettings::default())?);
        Ok(Self::Local { simulation, phases: Vec::new() })
    }

    pub fn connect(mut options: Options) -> Result<Self, Fault> {
        // A script could not tell what it had missed, so it is told that the connection failed.
        options.reconnect_for = Duration::ZERO;
        let is_live = options.join.room.is_some();
        let client = Client::start(options);
        client.request(if is_live { Request::Collect } else { Request::Ping }).wait()?;
        Ok(Self::Remote { client, news: VecDeque::new() })
    }

    /// The level and settings of the room, if it is one that the script did not make.
    pub fn live_room(&self) -> Option<(Stage, WorldSettings)> {
        let Self::Remote { client, .. } = self else { return None };
        client.view(|mirror, _| mirror.stage().clone()).zip(client.welcome().map(|welcome| welcome.settings))
    }

    /// Whether it speaks a later protocol than release 1's.
    pub fn is_current(&self) -> bool {
        let Self::Remote { client, .. } = self else { return true };
        client.welcome().is_none_or(|welcome| welcome.version > 1)
    }

    /// Replaces the world.
    pub fn set_up(&mut self, stage: &Stage, settings: WorldSettings) -> Result<(), Failure> {
        if let Self::Local { simulation, .. } = self {
            **simulation = self::simulation(stage.level().clone(), &settings)?;
            return Ok(());
        }
        // Everything in it was checked here, so a server that refuses it cannot run this script.
        match self.ask(Request::Setup { settings, level: LevelSource::Package(stage.to_package()) }) {
            Err(Failure::Refused(refusal)) => Err(Failure::Fatal(refusal.into_fault("the server refused the level"))),
            result => result.map(drop),
        }
    }

    pub fn ask(&mut self, request: Request) -> Result<Reply, Failure> {
        match (self, request) {
            (Self::Local { simulation, .. }, Request::Command(command)) => Ok(simulation.apply(&command)?),
            (Self::Local { simulation, .. }, Request::Query(query)) => Ok(simulation.answer(&query)?),
            (Self::Local { simulation, phases }, Request::Step(step)) => {
                let events = simulation.step();
                *phases = carom_room::phases_of(&events).into();
                Ok(Reply::Report(Report::new(&events, step)))
            }
            (door, request) => door.send(request).and_then(|pending| door.receive(pending)),
        }
    }

    /// Sends a request to the server, and does not wait.
    pub fn send(&self, request: Request) -> Result<Pending<Reply>, Failure> {
        let Self::Remote { client, .. } = self else { return Err(Failure::bad_command(NO_SERVER)) };
        Ok(client.request(request))
    }

    pub fn receive(&mut self, pending: Pending<Reply>) -> Result<Reply, Failure> {
        let Self::Remote { client, news } = self else { return Err(Failure::bad_command(NO_SERVER)) };
        let reply = pending.wait();
        while let Some(event) = client.poll() {
            news.push_back(event);
            news.drain(..news.len().saturating_sub(KEPT_NEWS));
        }
        // A request that was answered has run, even if it closed the room.
        match (reply, news.back()) {
            (Err(_), Some(Event::Closed(fault))) => Err(Failure::Fatal(fault.clone())),
            (reply, _) => Ok(reply?),
        }
    }

    /// The last tick's phases, in the order of [`carom_room::phase_names`].
    pub fn last_profile(&mut self) -> Result<Vec<PhaseProfile>, Failure> {
        if let Self::Local { phases, .. } = self {
            return Ok(phases.clone());
        }
        let Reply::Stats(mut stats) = self.ask(Request::Stats { since: 0 })? else { return Err(Failure::unexpected()) };
        Ok(stats.ticks.pop().map(|tick| tick.phases).unwrap_or_default())
    }

    /// What the room has said unasked since the last call.
    pub fn take_news(&mut self) -> Result<Vec<Event>, Failure> {
        let Self::Remote { .. } = self else { return Ok(Vec::new()) };
        self.ask(Request::Ping)?;
        Ok(if let Self::Remote { news, .. } = self { news.drain(..).collect() } else { Vec::new() })
    }
}

fn simulation(level: Level, settings: &WorldSettings) -> Result<Simulation, Fault> {
    let start = Instant::now();
    Ok(Simulation::new(level, settings)?.timed(Stopwatch::new(move || start.elapsed())))
}

impl Drop for Door {
    fn drop(&mut self) {
        if let Self::Remote { client, .. } = self {
            // Every request has been answered, so this only spares the server from waiting.
            let _ = client.leave().wait();
        }
    }
}
