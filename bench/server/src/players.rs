//! Players in one room, each of whom sends a move and gets an answer at every tick.

use std::cell::Cell;
use std::rc::Rc;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use carom_client::{Client, Event, Join, Place};
use carom_core::{BodyDef, Handle, Level, Move, Shape, TileGrid, TileKind};
use carom_server::{Measure, Observer};
use tokio::time::{MissedTickBehavior, interval};
use workloads::tiles::{Map, TILE};
use workloads::{Checksum, Contender, Meter};

use crate::host::{Host, client_runtime, server_time};

pub const PERIOD: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// Each client's moves before the measured ones, and then those.
const WARM_UP: u64 = 45;
const MEASURED: u64 = 75;

/// The mean bytes of UDP payload in a packet.
#[derive(Clone, Copy, Default)]
pub struct PacketSizes {
    pub up: usize,
    pub down: usize,
}

/// A client of either server.
pub trait Player {
    /// Sends the move with this number. They count from 1.
    fn send(&mut self, number: u64);

    /// Takes what has come. Gives how many ticks were answered, and the number of the last move that was applied.
    fn receive(&mut self) -> (usize, u64);

    /// Sends the last move again, unless the client sees to that itself.
    fn repeat(&mut self) {}
}

/// Charges the server's time to the ticks that it answers. The checksum is that every move is applied in the end.
pub async fn play(players: &mut [impl Player], meter: &mut Meter, checksum: &mut Checksum, warmed_up: impl Fn()) {
    let mut clock = interval(PERIOD);
    clock.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let (mut start, mut answers, last) = (Duration::ZERO, 0, WARM_UP + MEASURED);
    for number in 1..=last {
        clock.tick().await;
        for player in players.iter_mut() {
            answers += player.receive().0;
            player.send(number);
        }
        if number == WARM_UP {
            warmed_up();
            (start, answers) = (server_time(), 0);
        }
    }
    meter.charge(answers, (server_time() - start).as_nanos() as f64);
    for _ in 0..600 {
        clock.tick().await;
        if players.iter_mut().filter_map(|player| (player.receive().1 < last).then(|| player.repeat())).count() == 0 {
            break;
        }
    }
    players.iter_mut().for_each(|player| checksum.exact(player.receive().1));
}

pub fn contender(count: usize, send_every: u32, sizes: Rc<Cell<PacketSizes>>) -> Contender {
    let level = arena();
    // Each turn has a new server, since an idle one would go on ticking through its rival's turn.
    Box::new(move |meter, checksum| {
        let traffic = Arc::new(Traffic::default());
        let host = Host::start(level.clone(), |options| {
            options.observer = traffic.clone();
            options.room.players.send_every = send_every;
        });
        client_runtime().block_on(async {
            let (join, mut wanderers) = (Join::player("main"), Vec::new());
            for _ in 0..count {
                let client = host.connect(join.clone()).await;
                let body = client.spawn(&BodyDef::new(Shape::rect(12.0, 14.0), [0.0, 0.0]), Place::Random);
                wanderers.push((client, body));
            }
            let mut players = Vec::new();
            for (client, body) in wanderers {
                players.push(Wanderer { body: body.await.unwrap(), client });
            }
            play(&mut players, meter, checksum, || _ = traffic.take_sizes()).await;
        });
        sizes.set(traffic.take_sizes());
    })
}

/// 400 by 400 tiles, a fifth of them solid. Among 250 players each has about ten others in range.
fn arena() -> Level {
    let map = Map::new(400, 2560);
    let mut grid = TileGrid::new(400, 400, [TILE; 2], [0.0; 2], TileKind::defaults()).unwrap();
    map.solid_cells().for_each(|cell| grid.set(cell, TileKind::SOLID).unwrap());
    grid.into()
}

struct Wanderer {
    client: Client,
    body: Handle,
}

impl Player for Wanderer {
    fn send(&mut self, number: u64) {
        let heading = self.body.slot() as f32 + 0.02 * number as f32;
        self.client.move_by(self.body, Move::new([2.0 * heading.cos(), 2.0 * heading.sin()])).unwrap();
    }

    fn receive(&mut self) -> (usize, u64) {
        let ticks = std::iter::from_fn(|| self.client.poll()).filter(|event| matches!(event, Event::Tick(_))).count();
        (ticks, self.client.stats().moves_applied)
    }
}

/// Packets sent, bytes sent and bytes received.
#[derive(Default)]
struct Traffic(Mutex<[u64; 3]>);

impl Traffic {
    /// The sizes since the last call. A packet comes in for each that goes out.
    fn take_sizes(&self) -> PacketSizes {
        let [packets, sent, received] = std::mem::take(&mut *self.0.lock().unwrap());
        let mean = |bytes: u64| (bytes / packets.max(1)) as usize;
        PacketSizes { up: mean(received), down: mean(sent) }
    }
}

impl Observer for Traffic {
    fn observe(&self, measure: Measure) {
        if let Measure::Link { packets_sent, bytes_sent, bytes_received, .. } = measure {
            let mut totals = self.0.lock().unwrap();
            totals.iter_mut().zip([packets_sent, bytes_sent, bytes_received]).for_each(|(total, more)| *total += more);
        }
    }
}
