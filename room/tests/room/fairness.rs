//! What a player or an unattended room can cost.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use carom_room::carom_core::{Ball, BodyDef, Level, Shape};
use carom_room::wire::{Command, Move, Place, Query, Request};
use carom_room::{Code, Join, Stopwatch};

use crate::support::{Bed, small_box};

#[test]
fn a_tried_move_is_held_to_the_limits_of_a_real_one() {
    let mut bed = Bed::open(Level::default(), |_| {}).unwrap();
    let (player, spectator) = (bed.player(""), bed.try_join(Join::spectator("main")).unwrap());
    let body = bed.spawn(player, &small_box(), Place::At([0.0, 0.0])).unwrap().into();
    for who in [player, spectator] {
        let mut code = |by, turn| {
            let tried = Query::TryMove(body, Move { by: [by, 0.0], turn, drop: false });
            bed.ask(who, Request::Query(tried)).err().map(|fault| fault.code)
        };
        assert_eq!(
            [code(300.0, 900.0), code(0.0, 1e5), code(301.0, 0.0)],
            [None, Some(Code::OutOfRange), Some(Code::OutOfRange)]
        );
    }
}

#[test]
fn a_player_whose_queries_take_long_gets_fewer() {
    let answered_in_a_second = |micros_a_reading: u64| {
        let time = AtomicU64::new(0);
        let read = move || Duration::from_micros(time.fetch_add(micros_a_reading, Ordering::Relaxed));
        let mut bed = Bed::open(Level::default(), |setup| setup.stopwatch = Stopwatch::new(read)).unwrap();
        let (player, now) = (bed.player(""), bed.now);
        (0..200).for_each(|_| bed.client(player).link.request(Request::Query(Query::Tiles(vec![[0, 0]])), now));
        bed.run(60);
        let now = bed.now;
        std::iter::from_fn(|| bed.client(player).link.poll_reply(now)).count()
    };
    assert_eq!(answered_in_a_second(1), 200);
    // A sixteenth of a second pays for six of these.
    assert!((6..=8).contains(&answered_in_a_second(10_000)));
}

#[test]
fn an_unattended_room_wakes_seldom_and_is_where_it_would_have_been() {
    let play = |is_watched: bool| {
        let mut bed = Bed::open(Level::default(), |_| {}).unwrap();
        let backend = bed.backend();
        let ball = BodyDef::new(Shape::circle(2.0), [0.0, 0.0]).ball(Ball::default().velocity([7.0, 0.0]));
        bed.command(backend, Command::add([&ball])).unwrap();
        if !is_watched {
            bed.leave(backend);
        }
        let (end, mut updates) = (bed.now + Duration::from_millis(20_508), 0);
        while bed.room.next_update() < end {
            bed.run(1);
            updates += 1;
        }
        bed.now = end;
        bed.player("late");
        let reached = (bed.room.world().tick(), bed.room.world().hash());
        bed.assert_replays();
        (updates, reached)
    };
    let ((_, watched), (updates, unattended)) = (play(true), play(false));
    assert_eq!((unattended, unattended.0), (watched, 1230));
    assert!(updates < 2 * 60 + 22, "{updates}");
}
