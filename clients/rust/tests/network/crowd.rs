//! A seeded simulation: clients join, move, stall, vanish and return over faulty links, while a backend changes the world.
//!
//! Events must balance throughout, and once the links clear every mirror must be what the server has.
//! `CAROM_STORMS=0..1000` picks other seeds than the usual few. A seed fixes the dice of the clients, the backend and the
//! links, but not those of QUIC, TLS or tokio, so two runs of it differ.

use std::collections::HashSet;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use carom_client::wire::{self, Area, Command, Query, Reply, Request, Switch, TileEdit};
use carom_client::{Client, Code, Event, Join, Place};
use carom_core::{Handle, Move, Response, StaticId, TileKind};
use fastrand::Rng;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep};

use crate::bed::{Bed, Heard, ROOM, ask, small_box, wait};
use crate::link::{Socket, Weather};

const CLIENTS: u64 = 8;
const RATE: u32 = 20;
const FRAME: Duration = Duration::from_millis(1000 / RATE as u64);
const RANGE: f32 = 70.0;
const STORM: Duration = Duration::from_secs(25);
/// These run only while some kind of trouble has yet to occur. Many a storm has no refused move.
const SPARE_SEEDS: u64 = 30;
/// The cells of the yard that the backend edits.
const CELLS: [[i32; 2]; 4] = [[3, 1], [8, 3], [12, 2], [16, 3]];

#[test]
fn mirrors_converge_after_any_storm() {
    let (seeds, mut totals) = (seeds(), [0; 5]);
    for seed in seeds.start..seeds.end + SPARE_SEEDS {
        if seed >= seeds.end && !totals.contains(&0) {
            break;
        }
        // A failure shows the test's output, whose last line is then its seed.
        println!("seed {seed}");
        let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
        totals.iter_mut().zip(runtime.block_on(simulate(seed))).for_each(|(total, more)| *total += more);
    }
    println!("moves applied, moves refused, enters, resyncs and reconnects of those who stayed: {totals:?}");
    assert!(!totals.contains(&0), "the storms were too mild to show anything");
}

fn seeds() -> Range<u64> {
    let Ok(text) = std::env::var("CAROM_STORMS") else { return 0..2 };
    let parse = |(first, end): (&str, &str)| Some(first.parse().ok()?..end.parse().ok()?);
    text.split_once("..").and_then(parse).expect("CAROM_STORMS is a range, such as 0..1000")
}

async fn simulate(seed: u64) -> [u64; 5] {
    let mut random = Rng::with_seed(seed);
    let bed = Arc::new(Bed::with(seed, |options| {
        (options.room.rate, options.room.players.range, options.limits.lag_close_ms) = (RATE, RANGE, 7000);
        options.room.absent_seconds = if random.bool() { 2.0 } else { 8.0 };
    }));
    let (backend, calm) = (bed.backend().await, Instant::now() + STORM);
    let mut visits = JoinSet::new();
    for index in 0..CLIENTS {
        visits.spawn(visit(bed.clone(), index > 0, random.fork(), calm));
    }
    let props = meddle(&backend, &mut random, calm).await;
    let mut visitors = visits.join_all().await;

    // This is time for a connection that is dead to be found so, and for the places of the vanished to expire.
    for _ in 0..100 {
        wait(0.2).await;
        visitors.iter_mut().for_each(|visitor| visitor.heard.take(&visitor.client));
    }
    let (truth, mut totals) = (Truth::ask(&backend).await, [0; 5]);
    for visitor in &visitors {
        visitor.check(&truth);
        let (stats, enters) = (visitor.client.stats(), visitor.heard.enters() as u64);
        let counts = [stats.moves_applied, stats.moves_refused, enters, stats.resyncs, stats.reconnects];
        totals.iter_mut().zip(counts).for_each(|(total, more)| *total += more);
    }
    for visitor in visitors {
        visitor.client.leave().await.unwrap();
    }
    let left: HashSet<_> = bodies(&backend, None).await.into_iter().collect();
    assert_eq!(left, props.into_iter().collect(), "bodies outlived their players");
    totals
}

fn somewhere(random: &mut Rng) -> [f32; 2] {
    [24.0 + 272.0 * random.f32(), 24.0 + 30.0 * random.f32()]
}

fn stride(random: &mut Rng) -> Move {
    Move::new([random.f32(), random.f32()].map(|part| 24.0 * (part - 0.5)))
}

async fn bodies(backend: &Client, area: Option<Area>) -> Vec<wire::Handle> {
    let Ok(Reply::Bodies(bodies)) = ask(backend, Query::Bodies(area)).await else { panic!("no bodies were listed") };
    bodies
}

/// Adds, moves and removes bodies, teleports anyone and edits the level. Gives the bodies that it leaves.
async fn meddle(backend: &Client, random: &mut Rng, calm: Instant) -> Vec<wire::Handle> {
    let mut props: Vec<wire::Handle> = Vec::new();
    while Instant::now() < calm {
        wait(0.15).await;
        let command = match random.u8(..8) {
            0 | 1 if props.len() < 12 => {
                let response = random.choice([Response::Pass, Response::Slide, Response::Solid]).unwrap();
                props.push(backend.add(&small_box(somewhere(random)).response(response)).await.unwrap().into());
                continue;
            }
            2 if !props.is_empty() => Command::Remove(vec![props.swap_remove(random.usize(..props.len()))]),
            3 => {
                let victim = random.choice(bodies(backend, None).await);
                Command::Place(victim.map(|body| (body, somewhere(random))).into_iter().collect())
            }
            4 => {
                let kind = random.choice([TileKind::EMPTY, TileKind::SOLID, TileKind::HAZARD]).unwrap();
                Command::SetTile(vec![TileEdit { cell: random.choice(CELLS).unwrap(), kind }])
            }
            5 => Command::Switch(vec![Switch { id: 0, on: random.bool() }]),
            _ => Command::Move(props.iter().map(|&body| (body, stride(random).into())).collect()),
        };
        // A player may have left since its body was listed.
        assert!(backend.command(command).await.err().is_none_or(|fault| fault.code == Code::StaleHandle));
    }
    props
}

struct Visitor {
    client: Client,
    is_player: bool,
    socket: Arc<Socket>,
    heard: Heard,
}

/// One client after another in the same seat, until the storm ends. Gives the last.
async fn visit(bed: Arc<Bed>, is_player: bool, mut random: Rng, calm: Instant) -> Visitor {
    wait(3.0 * random.f32()).await;
    let weather = random.choice([Weather::CLEAR, Weather::DISTANT, Weather::FOUL, Weather::FOUL]).unwrap();
    let mut visitor = Visitor::join(&bed, is_player, weather).await;
    while Instant::now() < calm {
        let seconds = (14.0 * random.f32()).min((calm - Instant::now()).as_secs_f32());
        match random.u8(..10) {
            0 => visitor.socket.move_to([198, 51, 100, random.u8(1..)]),
            1 => wait(seconds).await,
            2 => visitor.play(seconds, false, &mut random).await,
            3 | 4 => {
                visitor.socket.set_weather(Weather::CUT);
                visitor.play(seconds, true, &mut random).await;
                visitor.socket.set_weather(weather);
            }
            5 => {
                // It says goodbye, or vanishes.
                visitor.socket.set_weather(if random.bool() { weather } else { Weather::CUT });
                visitor = Visitor::join(&bed, is_player, weather).await;
            }
            _ => visitor.play(seconds / 4.0, true, &mut random).await,
        }
    }
    visitor.socket.set_weather(Weather::CLEAR);
    visitor
}

impl Visitor {
    async fn join(bed: &Bed, is_player: bool, weather: Weather) -> Self {
        loop {
            let socket = bed.network.socket(weather);
            let mut options =
                bed.options(if is_player { Join::player(ROOM) } else { Join::spectator(ROOM) }, socket.clone());
            options.reconnect_for = 4 * STORM;
            match Client::connect(options).await {
                Ok(client) => return Self { client, is_player, socket, heard: Heard::default() },
                Err(fault) => assert!(matches!(fault.code, Code::Disconnected | Code::Timeout), "{fault}"),
            }
        }
    }

    fn body(&self) -> Option<Handle> {
        self.client.view(|mirror, _| mirror.own_bodies().next().map(|body| body.handle())).unwrap()
    }

    async fn play(&mut self, seconds: f32, takes_events: bool, random: &mut Rng) {
        for frame in 0..=(seconds * RATE as f32) as u32 {
            sleep(FRAME).await;
            if takes_events {
                self.heard.take(&self.client);
            }
            match self.body() {
                Some(body) => {
                    let moved = self.client.move_by(body, stride(random));
                    assert!(moved.as_ref().err().is_none_or(|fault| fault.code == Code::Busy), "{moved:?}");
                }
                None if self.is_player && frame % RATE == 0 => {
                    self.client.spawn(&small_box([0.0, 0.0]), Place::At(somewhere(random)));
                }
                None => {}
            }
        }
    }

    fn check(&self, truth: &Truth) {
        let others = &self.heard.others;
        assert!(matches!(others.last(), Some(Event::Joined { .. })), "{others:?}");
        let own = self.body().map(wire::Handle::from);
        let eye = truth.states.iter().find(|&&(body, _)| Some(body) == own).map(|(_, state)| state.pose.at);
        let is_near = |at: [f32; 2], eye: [f32; 2], range| (0..2).all(|axis| (at[axis] - eye[axis]).abs() < range);
        let is_within = |at, range| !self.is_player || eye.is_some_and(|eye| is_near(at, eye, range));

        self.client.view(|mirror, time| {
            for &(body, state) in &truth.states {
                // A body is seen by its edge, which is 5 from its middle.
                let Some(copy) = mirror.body(body.into()) else {
                    assert!(!is_within(state.pose.at, RANGE + 4.9), "{body:?} is in range, and was never told of");
                    continue;
                };
                assert!(is_within(state.pose.at, RANGE + 5.1), "{body:?} is out of range");
                assert_eq!([copy.confirmed(), copy.predicted()].map(wire::BodyState::from), [state; 2]);
                assert_eq!(copy.pose(time), state.pose.into());
            }
            assert!(mirror.bodies().all(|copy| truth.states.iter().any(|&(body, _)| copy.handle() == body.into())));
            assert_eq!(CELLS.map(|cell| mirror.world().tile(cell))[..], truth.tiles);
            assert_eq!(mirror.world().static_is_on(StaticId(0)).unwrap(), truth.is_trigger_on);
        });

        let is_own = |contact: &&wire::Contact| {
            Some(contact.a) == own || matches!(contact.b, wire::Target::Body { body, .. } if Some(body) == own)
        };
        let contacts = truth.contacts.iter().filter(|contact| !self.is_player || is_own(contact));
        assert_eq!(self.heard.touching, contacts.map(wire::Contact::pair).collect());

        // Only the moves of a place that expired go unanswered.
        let stats = self.client.stats();
        let has_kept_its_place = !others[1..].iter().any(|event| matches!(event, Event::Joined { resumed: false, .. }));
        let unanswered = stats.moves_sent.checked_sub(stats.moves_applied + stats.moves_refused).unwrap();
        assert!(unanswered == 0 || !has_kept_its_place, "{stats:?}");
    }
}

/// The room as the server has it.
struct Truth {
    states: Vec<(wire::Handle, wire::BodyState)>,
    contacts: Vec<wire::Contact>,
    tiles: Vec<u8>,
    is_trigger_on: bool,
}

impl Truth {
    async fn ask(backend: &Client) -> Self {
        let bodies = bodies(backend, None).await;
        let Ok(Reply::States(states)) = ask(backend, Query::States(bodies.clone())).await else { panic!() };
        let Ok(Reply::Tiles(tiles)) = ask(backend, Query::Tiles(CELLS.into())).await else { panic!() };
        let everywhere = Request::Contacts(Area { min: [-1e6; 2], max: [1e6; 2] });
        let Ok(Reply::Contacts(contacts)) = backend.request(everywhere).await else { panic!() };
        let found = backend.overlap(&carom_core::Shape::Point, [160.0, 36.0], Default::default()).await.unwrap();
        let is_trigger_on = found.iter().any(|overlap| overlap.b.as_static().is_some());
        Self { states: bodies.into_iter().zip(states).collect(), contacts, tiles, is_trigger_on }
    }
}
