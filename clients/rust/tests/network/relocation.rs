//! Going to another room on one connection, and to another server after a drain.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use carom_client::wire::{Control, Query, Reply};
use carom_client::{Client, Code, Event, Join, Options, Place, Role};
use carom_core::{Move, Vec2};
use carom_server::{Grant, Server, Verifier};

use crate::bed::{Bed, Heard, ROOM, ask, position, refusal, server_options, small_box, wait};
use crate::link::Weather;

/// A room's token is its name.
struct Doorman;

impl Verifier for Doorman {
    fn verify(&self, token: &str, room: &str) -> Result<Grant, String> {
        match token {
            "staff" => Ok(Grant::new(Role::Backend, None)),
            _ if token == room => Ok(Grant::new(Role::Player, Some("ada".into()))),
            _ => Err("the token is for another room".into()),
        }
    }
}

async fn body_count(backend: &Client) -> usize {
    let Ok(Reply::Bodies(bodies)) = ask(backend, Query::Bodies(None)).await else { panic!() };
    bodies.len()
}

#[tokio::test(start_paused = true)]
async fn a_player_moves_between_rooms_on_a_lossy_link_and_stays_if_it_is_refused() {
    let bed = Bed::with(3, |options| options.verifier = Some(Arc::new(Doorman)));
    let staff = |room| bed.join(Join::backend(room).token("staff").watch(None));
    let backends = [staff("north").await, staff("south").await];
    let closed = staff("closed").await;
    closed.control(Control::Ban { player: "ada".into(), seconds: 60, reason: "no".into() }).await.unwrap();
    let options = bed.options(Join::player("north").token("north"), bed.network.socket(Weather::DISTANT));
    let (player, mut heard) = (Client::connect(options).await.unwrap(), Heard::default());

    for (here, next) in [(0, "south"), (1, "north"), (0, "south")] {
        backends[here].add(&small_box([40.0, 30.0]).response(carom_core::Response::Pass)).await.unwrap();
        let body = player.spawn(&small_box([0.0, 0.0]), Place::At([24.0, 30.0])).await.unwrap();
        assert_eq!(refusal(player.move_to(next, Some("forged".into()))).await, Code::Unauthorized);
        heard.take(&player);
        assert_eq!(refusal(player.move_to("closed", Some("closed".into()))).await, Code::Forbidden);
        assert_eq!(refusal(player.move_to("a b", None)).await, Code::Malformed);
        heard.listen(&player, 0.5).await;
        player.move_by(body, Move::new([12.0, 0.0])).unwrap();
        heard.listen(&player, 1.0).await;
        assert_eq!(position(&backends[here], body).await.unwrap(), Vec2::new(36.0, 30.0));
        assert!(!heard.touching.is_empty());

        let before = body_count(&backends[here]).await;
        player.move_to(next, Some(next.into())).await.unwrap();
        heard.listen(&player, 1.5).await;
        assert!(matches!(heard.others.last(), Some(Event::Joined { resumed: false, .. })), "{:?}", heard.others);
        assert_eq!(body_count(&backends[here]).await, before - 1);
        assert_eq!((heard.touching.len(), player.view(|mirror, _| mirror.own_bodies().count())), (0, Some(0)));
    }
    assert_eq!((player.stats().reconnects, bed.server.connections()), (0, 4));
}

#[tokio::test(start_paused = true)]
async fn after_a_drain_a_client_asks_the_game_where_to_go() {
    let bed = Bed::new();
    let (options, trust) = server_options();
    let other = Server::on_socket(bed.network.socket(Weather::default()), options).unwrap();
    let (socket, asked) = (bed.network.socket(Weather::CLEAR), Arc::new(AtomicU32::new(0)));
    let stale = bed.options(Join::player(ROOM), socket.clone());
    let fresh = Options::new(other.local_addr(), trust, Join::player("next"))
        .with_endpoint(bed.network.socket(Weather::CLEAR).endpoint());
    let (first, count) = (stale.clone(), asked.clone());
    // The game's first answer is still the server that has gone.
    let ask = move || Some(if count.fetch_add(1, Ordering::Relaxed) == 0 { stale.clone() } else { fresh.clone() });
    let (player, mut heard) = (Client::connect(first.with_rejoin(ask)).await.unwrap(), Heard::default());

    bed.server.drain(Duration::ZERO).await;
    wait(0.1).await;
    heard.listen(&player, 12.0).await;
    assert!(
        matches!(heard.others[..], [.., Event::Reconnecting(_), Event::Joined { resumed: false, .. }]),
        "{:?}",
        heard.others
    );
    assert_eq!((asked.load(Ordering::Relaxed), &*other.rooms()[0].name), (2, "next"));
    player.spawn(&small_box([0.0, 0.0]), Place::At([24.0, 30.0])).await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_message_for_the_backends_says_whether_there_were_any() {
    let bed = Bed::new();
    let player = bed.join(Join::player(ROOM)).await;
    assert!(!player.tell_backends("fire").await.unwrap());
    let _backend = bed.backend().await;
    assert!(player.tell_backends("fire").await.unwrap());
}
