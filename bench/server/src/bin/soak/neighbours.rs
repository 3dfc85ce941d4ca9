//! One small room plays for some seconds while another does its worst. The small room's ticks must be on time.

use std::convert::Infallible;
use std::time::Duration;

use carom_client::wire::{self, Command, Reply, Request, Step};
use carom_client::{Client, Join, Options, Place};
use carom_core::{BodyDef, Move, Shape};
use tokio::time::{interval, timeout};

use crate::server::{Server, latest_ticks};
use crate::{Outcome, costly, flood, median, runtime};

const PLAYERS: usize = 8;
const FRAMES: u32 = 360;
const PERIOD: Duration = Duration::from_nanos(1_000_000_000 / 60);

pub enum Neighbour {
    None,
    Flood,
    /// Plays in this room.
    Costly(String),
    Heap,
    /// Records in this folder.
    FullDisk(String),
}

pub fn run(neighbour: Neighbour) -> Outcome<bool> {
    let server = match &neighbour {
        Neighbour::FullDisk(folder) => Server::start(&["--record", folder])?,
        _ => Server::start(&[])?,
    };
    let backend = server.options(Join::backend("worst").watch(None));
    let disturb = async {
        match &neighbour {
            Neighbour::None => std::future::pending().await,
            Neighbour::Flood => flood::run(&server.address, &server.trust).await,
            Neighbour::Costly(room) => costly::run(server.options(Join::player(room))).await,
            Neighbour::Heap => keep_placing(backend, 100_000, 0.0).await,
            Neighbour::FullDisk(_) => keep_placing(backend, 2000, 20.0).await,
        }
    };
    let (is_on_time, disturbed) = std::thread::scope(|scope| {
        let length = PERIOD * (FRAMES + 30);
        let disturber =
            scope.spawn(move || runtime()?.block_on(async { timeout(length, disturb).await.ok().transpose() }));
        (runtime().map(|runtime| runtime.block_on(play(&server))), disturber.join())
    });
    disturbed.map_err(|_| "the neighbour panicked")??;

    // A neighbour that never got going would show nothing.
    let (evidence, least) = match neighbour {
        Neighbour::None => ("joins_total", 1.0),
        Neighbour::Flood => ("received_bytes_total", 1e7),
        Neighbour::Costly(_) => ("moves_applied_total", f64::from(FRAMES) * (PLAYERS as f64 + 6.0)),
        Neighbour::Heap => ("bodies", 1e5),
        Neighbour::FullDisk(_) => ("recordings_failed_total", 1.0),
    };
    let value = server.metric(evidence)?;
    println!("carom_{evidence} is {value}, and the server has {:.0} MiB", server.resident_mib()?);
    Ok(is_on_time?? && value >= least)
}

/// Places `count` bodies in a row at each tick, `spacing` apart.
async fn keep_placing(options: Options, count: usize, spacing: f32) -> Outcome<Infallible> {
    let backend = Client::connect(options).await?;
    let def = wire::BodyDef::from(&BodyDef::new(Shape::rect(12.0, 14.0), [-100.0, -100.0]));
    let Reply::Added(bodies) = backend.request(Request::Command(Command::Add(vec![def; count]))).await? else {
        return Err("no bodies were added".into());
    };
    loop {
        for y in [-100.0, -101.0] {
            let places = bodies.iter().enumerate().map(|(index, &body)| (body, [spacing * index as f32, y]));
            backend.command(Command::Place(places.collect()));
            backend.request(Request::Step(Step::default())).await?;
        }
    }
}

/// Says whether every tick began before the next was due, and every move was applied.
async fn play(server: &Server) -> Outcome<bool> {
    let (observer, mut players) =
        (Client::connect(server.options(Join::backend("main").watch(None))).await?, Vec::new());
    for _ in 0..PLAYERS {
        let client = Client::connect(server.options(Join::player("main"))).await?;
        let body = client.spawn(&BodyDef::new(Shape::rect(12.0, 14.0), [0.0, 0.0]), Place::Random).await?;
        players.push((client, body));
    }
    let mut frames = interval(PERIOD);
    for frame in 0..FRAMES {
        frames.tick().await;
        for (client, body) in &players {
            while client.poll().is_some() {}
            client.move_by(*body, Move::new([if frame % 60 < 30 { 2.0 } else { -2.0 }, 0.0]))?;
        }
    }
    tokio::time::sleep(PERIOD * 10).await;
    let applied: u64 = players.iter().map(|(client, _)| client.stats().moves_applied).sum();

    // Against the steady beat that the most punctual tick was on, a skipped tick makes all later ones late.
    let ticks = latest_ticks(&observer).await?;
    let offsets = ticks.iter().map(|tick| tick.start_us as f64 / 1e3 - tick.tick as f64 * PERIOD.as_secs_f64() * 1e3);
    let earliest = offsets.clone().fold(f64::INFINITY, f64::min);
    let lateness = offsets.map(|offset| offset - earliest);
    let (usual, worst) = (median(lateness.clone()), lateness.fold(0.0, f64::max));
    let sent = PLAYERS as u64 * u64::from(FRAMES);
    println!(
        "{} ticks, late by {usual:.1} ms at the median and {worst:.1} ms at worst; {applied} of {sent} moves applied",
        ticks.len()
    );
    Ok(worst < PERIOD.as_secs_f64() * 1e3 && applied == sent)
}
