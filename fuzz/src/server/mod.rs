//! A whole server, over real QUIC on a network in memory, with clients of every role that send anything.
//!
//! All that it sends must make sense to a [`Seat`], and afterwards it must still serve a newcomer.

mod seat;

use std::path::Path;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use bytes::Bytes;
use carom_client::Trust;
use carom_core::{Level, Role as Blocking, Shape, StaticDef, TileGrid};
use carom_proto::wire::{self, ClientMessage, Command, Input, Request, Spawn, Watch};
use carom_proto::{Role, Stage, frame};
use carom_server::ops::Certificates;
use carom_server::{Levels, Options, Server, SpawnPlace};
use serde::Deserialize;
use tokio::time::sleep;

use crate::dice::Dice;
use crate::link::{Network, Weather};
use seat::{Dialler, Seat};

pub(crate) const TICK: Duration = Duration::from_millis(50);
/// The room and role of each client. The last has a private room.
const SEATS: [(Option<&str>, Role); 5] = [
    (Some("main"), Role::Player),
    (Some("main"), Role::Backend),
    (Some("main"), Role::Player),
    (Some("main"), Role::Spectator),
    (None, Role::Backend),
];

static CERTIFICATES: LazyLock<Arc<Certificates>> = LazyLock::new(|| Arc::new(Certificates::generate().unwrap()));

#[derive(Deserialize)]
enum Action {
    Request(Request),
    Command(Command),
    /// Spawns a body, or as a backend adds one.
    Spawn(Box<Spawn>),
    Watch(Watch),
    /// Moves its newest body, and acknowledges all that it has had.
    Move(Vec<wire::Move>),
    Tick,
    Rarely(Upset),
}

#[derive(Deserialize)]
enum Upset {
    Message(ClientMessage),
    Input(Input),
    StreamBytes(Bytes),
    DatagramBytes(Bytes),
    /// Acknowledges nothing for long enough to be given a resync.
    Stall,
    Leave,
    Resume,
}

pub fn check(bytes: &[u8]) {
    run(bytes, None);
}

/// Plays what the bytes say, and records the rooms in a folder if one is given.
pub fn run(bytes: &[u8], record: Option<&Path>) {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_time().start_paused(true).build().unwrap();
    runtime.block_on(async {
        let (mut dice, network) = (Dice::new(bytes), Network::new(1));
        let server = Server::on_socket(network.socket(Weather::default()), options(record)).unwrap();
        let trust = Trust::pinned(&CERTIFICATES.sha256()).unwrap();
        let dialler = Dialler::new(network.socket(Weather::CLEAR), server.local_addr(), &trust);
        let mut seats = [const { None }; SEATS.len()];
        while let Some(action) = dice.more() {
            let index = usize::from(dice.byte()) % SEATS.len();
            let (room, role) = SEATS[index];
            let seat = match seats[index].take().filter(Seat::is_open) {
                Some(seat) => seat,
                None => dialler.join(room, role, None).await,
            };
            seats[index] = act(seat, action, &dialler, SEATS[index]).await;
        }
        sleep(2 * TICK).await;
        // Any other role may have been banned by now.
        assert!(dialler.join(Some("main"), Role::Backend, None).await.is_served().await, "the server is stuck");
        if record.is_some() {
            server.drain(Duration::ZERO).await;
        }
    });
}

pub(crate) fn options(record: Option<&Path>) -> Options {
    let rows = ["#......#", "#.==...#", "#..^./##", "########"];
    let mut level = Level::from(TileGrid::from_rows(&rows, [16.0, 32.0], [0.0, 0.0]).unwrap()).to_builder();
    level.add_static(StaticDef::new(Shape::circle(20.0), [60.0, 30.0]).role(Blocking::Trigger)).unwrap();
    let mut options = Options::new(CERTIFICATES.clone(), Levels::new(Stage::from(level.build())));
    options.record = record.map(Into::into);
    // Every client has one address, and connections that are closing still count.
    options.limits.max_connections_per_address = options.limits.max_connections;
    // Slow ticks, short sight and little patience bring every state within a short input's reach.
    options.room.rate = 20;
    options.room.gravity = [0.0, 300.0];
    options.room.absent_seconds = 0.5;
    options.room.players.range = 48.0;
    options.room.players.respawn_ms = 100;
    options.room.players.spawn_at = vec![SpawnPlace::Anywhere];
    (options.limits.lag_thin_ms, options.limits.lag_resync_ms, options.limits.lag_close_ms) = (200, 400, 1500);
    options
}

async fn act(mut seat: Seat, action: Action, dialler: &Dialler, (room, role): (Option<&str>, Role)) -> Option<Seat> {
    match action {
        Action::Request(request) => seat.ask(request).await,
        Action::Command(command) => seat.ask(Request::Command(command)).await,
        Action::Spawn(spawn) if role == Role::Backend => {
            seat.ask(Request::Command(Command::Add(vec![spawn.def]))).await
        }
        Action::Spawn(mut spawn) => {
            (spawn.def.layer, spawn.def.mask) = (1, u32::MAX);
            seat.ask(Request::Spawn(*spawn)).await;
        }
        Action::Watch(watch) => seat.ask(Request::Watch(watch)).await,
        Action::Move(moves) => seat.send_moves(&moves),
        Action::Tick => sleep(TICK).await,
        Action::Rarely(Upset::Message(message)) => seat.write(&frame::framed(&message)).await,
        Action::Rarely(Upset::Input(input)) => seat.send_input(input),
        Action::Rarely(Upset::StreamBytes(bytes)) => seat.write(&bytes).await,
        Action::Rarely(Upset::DatagramBytes(bytes)) => seat.send_datagram(bytes),
        Action::Rarely(Upset::Stall) => sleep(10 * TICK).await,
        Action::Rarely(Upset::Leave) => return None,
        Action::Rarely(Upset::Resume) => return Some(dialler.join(room, role, seat.resume_key()).await),
    }
    Some(seat)
}
