//! A server on a simulated network, and what tests need around it.

use std::collections::HashSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use carom_client::wire::{self, Pair, Query, Reply, Request};
use carom_client::{Client, Code, Event, Fault, Join, Place, Stage, Tick, Trust};
use carom_core::{BodyDef, Contact, Handle, Level, Role, Shape, StaticDef, TileGrid, Vec2};
use carom_server::ops::Certificates;
use carom_server::{Levels, Measure, Observer, Options, Server, SpawnPlace};

use crate::link::{Network, Socket, Weather};

pub const ROOM: &str = "main";
pub const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// A walled yard with hazards and a slope, a trigger in the air, and open country outside.
pub fn yard() -> Level {
    let rows = [
        "####################",
        "#..................#",
        "#....^^.......==...#",
        "#..................#",
        "#.^....^^../#\\...^.#",
        "####################",
    ];
    let mut builder = Level::from(TileGrid::from_rows(&rows, [16.0, 16.0], [0.0, 0.0]).unwrap()).to_builder();
    builder.add_static(StaticDef::new(Shape::circle(14.0), [160.0, 36.0]).role(Role::Trigger)).unwrap();
    builder.build()
}

pub fn small_box(at: [f32; 2]) -> BodyDef {
    BodyDef::new(Shape::rect(10.0, 10.0), at)
}

pub async fn wait(seconds: f32) {
    tokio::time::sleep(Duration::from_secs_f32(seconds)).await;
}

/// The code that something was refused with.
pub async fn refusal<T: std::fmt::Debug>(answer: impl Future<Output = Result<T, Fault>>) -> Code {
    answer.await.unwrap_err().code
}

pub async fn ask(client: &Client, query: Query) -> Result<Reply, Fault> {
    client.request(Request::Query(query)).await
}

/// Where the server has a body.
pub async fn position(client: &Client, body: Handle) -> Result<Vec2, Fault> {
    let Reply::States(states) = ask(client, Query::States(vec![body.into()])).await? else { unreachable!() };
    Ok(states[0].pose.at.into())
}

/// The server's counters, without its timings.
#[derive(Default)]
pub struct Counted(Mutex<Vec<Measure>>);

impl Counted {
    pub fn count(&self, wanted: Measure) -> usize {
        self.0.lock().unwrap().iter().filter(|&&measure| measure == wanted).count()
    }

    /// The ticks in which a move missed the one that it was meant for.
    pub fn late_ticks(&self) -> u64 {
        self.0.lock().unwrap().iter().filter(|measure| matches!(measure, Measure::MovesLate(_))).count() as u64
    }
}

impl Observer for Counted {
    fn observe(&self, measure: Measure) {
        if matches!(
            measure,
            Measure::Resync | Measure::Retry | Measure::RoomPanicked | Measure::Closed(_) | Measure::MovesLate(1..)
        ) {
            self.0.lock().unwrap().push(measure);
        }
    }
}

pub struct Bed {
    pub network: Arc<Network>,
    pub server: Server,
    pub trust: Trust,
    pub counted: Arc<Counted>,
}

impl Bed {
    pub fn new() -> Self {
        Self::with(1, |_| {})
    }

    pub fn with(seed: u64, adjust: impl FnOnce(&mut Options)) -> Self {
        let (network, counted) = (Network::new(seed), Arc::new(Counted::default()));
        let (mut options, trust) = server_options();
        options.observer = counted.clone();
        adjust(&mut options);
        let server = Server::on_socket(network.socket(Weather::default()), options).unwrap();
        Self { network, server, trust, counted }
    }

    pub fn options(&self, join: Join, socket: Arc<Socket>) -> carom_client::Options {
        carom_client::Options::new(self.server.local_addr(), self.trust.clone(), join).with_endpoint(socket.endpoint())
    }

    pub async fn try_join(&self, join: Join) -> Result<Client, Fault> {
        Client::connect(self.options(join, self.network.socket(Weather::CLEAR))).await
    }

    pub async fn join(&self, join: Join) -> Client {
        self.try_join(join).await.unwrap()
    }

    /// A backend that is sent no ticks, and so need not take them.
    pub async fn backend(&self) -> Client {
        self.join(Join::backend(ROOM).watch(None)).await
    }

    pub async fn player(&self, def: &BodyDef, weather: Weather) -> Player {
        let socket = self.network.socket(weather);
        let client = Client::connect(self.options(Join::player(ROOM), socket.clone())).await.unwrap();
        let body = client.spawn(def, Place::At(def.pose.at.into())).await.unwrap();
        Player { client, body, socket, heard: Heard::default() }
    }
}

pub fn server_options() -> (Options, Trust) {
    let certificates = Arc::new(Certificates::generate().unwrap());
    let mut options = Options::new(certificates.clone(), Levels::new(Stage::from(yard())));
    options.room.players.spawn_at = vec![SpawnPlace::Anywhere];
    (options, Trust::pinned(&certificates.sha256()).unwrap())
}

pub struct Player {
    pub client: Client,
    pub body: Handle,
    pub socket: Arc<Socket>,
    pub heard: Heard,
}

impl Player {
    /// Plays some frames as a game loop does: takes the events, and makes the move that `choose` gives.
    pub async fn play(&mut self, frames: usize, mut choose: impl FnMut(usize) -> [f32; 2]) {
        let mut clock = tokio::time::interval(TICK);
        for frame in 0..frames {
            clock.tick().await;
            self.heard.take(&self.client);
            self.client.move_by(self.body, choose(frame).into()).unwrap();
        }
    }

    pub async fn rest(&mut self, seconds: f32) {
        self.heard.listen(&self.client, seconds).await;
    }

    pub fn predicted(&self) -> Vec2 {
        self.client.view(|mirror, _| mirror.body(self.body).unwrap().predicted().at).unwrap()
    }

    pub fn sees(&self, body: Handle) -> bool {
        self.client.view(|mirror, _| mirror.body(body).is_some()).unwrap()
    }
}

/// A client's events, which must balance as they come.
#[derive(Default)]
pub struct Heard {
    pub ticks: Vec<Tick>,
    pub others: Vec<Event>,
    pub touching: HashSet<Pair>,
}

impl Heard {
    pub fn take(&mut self, client: &Client) {
        let pair = |contact: &Contact| wire::Contact::from(*contact).pair();
        while let Some(event) = client.poll() {
            let Event::Tick(tick) = event else {
                self.others.push(event);
                continue;
            };
            assert!(
                tick.stayed.iter().all(|stay| self.touching.contains(&pair(stay))),
                "a stay with no enter: {tick:?}"
            );
            assert!(tick.entered.iter().all(|enter| self.touching.insert(pair(enter))), "a second enter: {tick:?}");
            assert!(
                tick.exited.iter().all(|exit| self.touching.remove(&pair(exit))),
                "an exit with no enter: {tick:?}"
            );
            self.ticks.push(tick);
        }
    }

    pub async fn listen(&mut self, client: &Client, seconds: f32) {
        for _ in 0..(seconds * 20.0).ceil() as u32 {
            wait(0.05).await;
            self.take(client);
        }
    }

    pub fn enters(&self) -> usize {
        self.ticks.iter().map(|tick| tick.entered.len()).sum()
    }
}
