//! The soak: a steady load in which no client, body or room lasts, but for one room whose ticks are timed.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::time::Duration;

use carom_client::wire::{Command, LevelSource, Reply, Request, WorldSettings};
use carom_client::{Client, Event, Join, Options, Place};
use carom_core::{BodyDef, Move, Shape};
use fastrand::Rng;
use tokio::task::JoinSet;
use tokio::time::{Instant, interval, sleep};

use crate::server::{Server, latest_ticks};
use crate::{Outcome, median, runtime};

const PLAYERS: u64 = 20;
const PROPS: usize = 300;
const SAMPLES: u32 = 40;
const FRAME: Duration = Duration::from_micros(16_667);
/// How much more the last quarter may take than the first, with an allowance for the allocator and a busy machine.
const MEMORY_GROWTH: f64 = 1.15;
const TICK_GROWTH: f64 = 1.5;

pub async fn run(length: Duration) -> Outcome<bool> {
    let server = Server::start(&["--set", "room.idle_seconds=2", "--set", "room.absent_seconds=3"])?;
    let keeper = server.options(Join::backend("main").watch(None));
    let observer = Client::connect(keeper.clone()).await?;
    let mut load = JoinSet::new();
    load.spawn(keep_props(keeper));
    load.spawn(use_private_rooms(server.options(Join::private())));
    for seed in 0..PLAYERS {
        load.spawn(keep_visiting(server.options(Join::player("main")), Rng::with_seed(seed)));
    }

    println!("minute   MiB  tick us  rooms  connections  bodies   joins     moves");
    let (start, mut samples) = (Instant::now(), Vec::new());
    for _ in 0..SAMPLES {
        tokio::select! {
            () = sleep(length / SAMPLES) => {}
            Some(ended) = load.join_next() => match ended?? {},
        }
        let ticks = latest_ticks(&observer).await?;
        let tick_us =
            median(ticks.iter().map(|tick| tick.phases.iter().map(|phase| f64::from(phase.nanos) / 1e3).sum()));
        let (minute, mib) = (start.elapsed().as_secs_f64() / 60.0, server.resident_mib()?);
        print!("{minute:6.1} {mib:5.1} {tick_us:8.0}");
        for (name, width) in
            [("rooms", 6), ("connections", 12), ("bodies", 7), ("joins_total", 7), ("moves_applied_total", 9)]
        {
            print!(" {:width$}", server.metric(name)?);
        }
        println!();
        samples.push([mib, tick_us]);
    }

    let quarters: Vec<_> = samples.chunks(samples.len() / 4).collect();
    let ends = |column: usize| [quarters[0], quarters[3]].map(|part| median(part.iter().map(|sample| sample[column])));
    let (memory, tick, panics) = (ends(0), ends(1), server.metric("room_panics_total")?);
    println!("medians of the first and last quarters: {memory:.1?} MiB, {tick:.0?} us a tick; {panics} panics");
    Ok(memory[1] <= memory[0] * MEMORY_GROWTH && tick[1] <= tick[0] * TICK_GROWTH && panics == 0.0)
}

fn small_box(at: [f32; 2]) -> BodyDef {
    BodyDef::new(Shape::rect(12.0, 14.0), at)
}

fn stride(random: &mut Rng) -> Move {
    Move::new([random.f32(), random.f32()].map(|part| 8.0 * (part - 0.5)))
}

/// Moves every prop at each tick, and replaces the oldest.
async fn keep_props(options: Options) -> Outcome<Infallible> {
    let (backend, mut random, mut props) = (Client::connect(options).await?, Rng::with_seed(1), VecDeque::new());
    loop {
        while props.len() < PROPS {
            props.push_back(backend.add(&small_box([1500.0 * random.f32(), 600.0 * random.f32()])).await?.into());
        }
        backend.command(Command::Remove(props.drain(..1).collect()));
        backend.command(Command::Move(props.iter().map(|&body| (body, stride(&mut random).into())).collect()));
        backend.step().await?;
        // Nothing is watched, but a backend hears of every member.
        while backend.poll().is_some() {}
    }
}

/// Makes a room each second, fills it, steps it and leaves.
async fn use_private_rooms(options: Options) -> Outcome<Infallible> {
    let mut random = Rng::with_seed(2);
    loop {
        let backend = Client::connect(options.clone()).await?;
        backend
            .request(Request::Setup { settings: WorldSettings::default(), level: LevelSource::Named(String::new()) });
        let defs = (0..random.usize(..2000)).map(|index| (&small_box([index as f32, 600.0 * random.f32()])).into());
        let Reply::Added(bodies) = backend.request(Request::Command(Command::Add(defs.collect()))).await? else {
            return Err("no bodies were added".into());
        };
        for _ in 0..3 {
            backend.command(Command::Move(bodies.iter().map(|&body| (body, stride(&mut random).into())).collect()));
            backend.step().await?;
        }
        backend.leave().await?;
        sleep(Duration::from_secs(1)).await;
    }
}

/// One player after another. Each has a runtime of its own, so that ending it leaves the server with no word.
async fn keep_visiting(options: Options, mut random: Rng) -> Outcome<Infallible> {
    loop {
        let (mut options, mut random) = (options.clone(), random.fork());
        if random.bool() {
            options.join.room = Some(format!("side/{}", random.u32(..)));
        }
        let visit = move || {
            let runtime = runtime()?;
            let client = runtime.block_on(play(options, &mut random))?;
            if random.u8(..3) > 0 {
                runtime.block_on(client.leave())?;
            }
            Outcome::Ok(())
        };
        tokio::task::spawn_blocking(visit).await??;
    }
}

async fn play(options: Options, random: &mut Rng) -> Outcome<Client> {
    let client = Client::connect(options).await?;
    let (body, mut frames) = (client.spawn(&small_box([0.0, 0.0]), Place::Random).await?, interval(FRAME));
    // One in four takes no events for long enough to need a resync.
    let stalled_frames = if random.u8(..4) == 0 { 240 } else { 0 };
    for frame in 0..random.u32(120..600) {
        frames.tick().await;
        while let Some(event) = (frame >= stalled_frames).then(|| client.poll()).flatten() {
            if let Event::Closed(fault) = event {
                return Err(fault.into());
            }
        }
        client.move_by(body, stride(random))?;
    }
    Ok(client)
}
