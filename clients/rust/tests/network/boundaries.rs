//! Each limit of the network, at its value and one past it. `limits` does the same for quotas and counts of things.

use carom_client::wire::{
    ClientDatagram, ClientMessage, Command, Filter, Hello, Input, PlayerMove, Request, ServerDatagram, ServerMessage,
};
use carom_client::{Code, Join, Place, Role};
use carom_core::{BodyDef, Move, Response, Shape};
use carom_proto::frame;

use crate::bed::{Bed, ROOM, position, refusal, small_box, wait};
use crate::link::Weather;
use crate::raw::{Raw, hello};

/// Whether the server welcomes this hello, when it comes so long after the handshake.
async fn greeting(bed: &Bed, hello: Hello, delay: f32) -> Result<Raw, Code> {
    let mut client = Raw::connect(bed).await;
    let bytes = frame::framed(&ClientMessage::Hello(hello));
    client.write(&bytes[..1]).await;
    wait(delay).await;
    // The server may have stopped reading.
    let _ = client.writer.write_all(&bytes[1..]).await;
    let answer = |message| Some(if let ServerMessage::Goodbye(fault) = message { Err(fault.code) } else { Ok(()) });
    client.until(answer).await.map(|()| client)
}

/// The message that `make` gives with as much padding as brings it to `size` bytes.
fn of_size(size: usize, make: impl Fn(usize) -> ClientMessage) -> ClientMessage {
    let message = make(size - (frame::size(&make(size)) - size));
    assert_eq!(frame::size(&message), size);
    message
}

#[tokio::test(start_paused = true)]
async fn a_hello_has_a_size_names_and_a_deadline() {
    let (bed, plain) = (Bed::new(), || hello(Role::Player));
    for over in [0, 1] {
        let padded = |bytes| ClientMessage::Hello(Hello { token: Some("x".repeat(bytes)), ..plain() });
        let ClientMessage::Hello(large) = of_size(8192 + over, padded) else { unreachable!() };
        let cases = [
            (large, 0.0, Code::TooLarge),
            (Hello { name: "x".repeat(128 + over), ..plain() }, 0.0, Code::Malformed),
            (Hello { room: Some("x".repeat(128 + over)), ..plain() }, 0.0, Code::Malformed),
            (plain(), 4.98 + 0.04 * over as f32, Code::Timeout),
        ];
        for (hello, delay, code) in cases {
            assert_eq!(greeting(&bed, hello, delay).await.err(), (over > 0).then_some(code));
        }
    }
}

#[tokio::test(start_paused = true)]
async fn a_message_has_a_size_by_role() {
    let bed = Bed::with(1, |options| options.limits.backend_message_bytes = 100_000);
    let load = |bytes| Request::Command(Command::Load(vec![0; bytes].into()));
    let message = |size| of_size(size, |bytes| ClientMessage::Request { number: 1, request: load(bytes) });
    for (role, limit, read) in [(Role::Player, 64 << 10, Code::Forbidden), (Role::Backend, 100_000, Code::BadData)] {
        // The library refuses what the server would close the connection for.
        let mut join = Join::backend(ROOM).watch(None);
        (join.role, join.mirror) = (role, false);
        let client = bed.join(join).await;
        for (size, code) in [(limit + 1, Code::TooLarge), (limit, read)] {
            let ClientMessage::Request { request, .. } = message(size) else { unreachable!() };
            assert_eq!(refusal(client.request(request)).await, code);
        }
        let mut raw = greeting(&bed, hello(role), 0.0).await.unwrap();
        raw.write(&frame::framed(&message(limit + 1))[..100]).await;
        assert_eq!(raw.goodbye().await.code, Code::TooLarge);
    }
}

#[tokio::test(start_paused = true)]
async fn a_backends_default_size_is_judged_from_the_length_alone() {
    let bed = Bed::new();
    for over in [0, 1] {
        let mut raw = greeting(&bed, hello(Role::Backend), 0.0).await.unwrap();
        raw.write(&u32::to_le_bytes((64 << 20) + over)).await;
        wait(2.0).await;
        assert_eq!(raw.connection.close_reason().is_some(), over > 0);
    }
}

#[tokio::test(start_paused = true)]
async fn a_datagram_has_a_size_either_way() {
    let bed = Bed::new();
    let (backend, mut raw) = (bed.backend().await, Raw::player(&bed).await);
    let state = raw.spawn(&small_box([1000.0, 0.0])).await.state;
    let mut crowd = Vec::new();
    for index in 0..120 {
        crowd.push(backend.add(&small_box([500.0 + 8.0 * index as f32, 200.0])).await.unwrap());
    }
    wait(0.1).await;
    backend.command(Command::Move(crowd.iter().map(|&body| (body.into(), Move::new([1.0, 0.0]).into())).collect()));
    let update = raw.connection.read_datagram().await.unwrap();
    assert!((1000..=1100).contains(&update.len()) && frame::decode::<ServerDatagram>(&update).is_ok());

    // Each move takes 18 bytes, and one more if it names a tick that needs two.
    let input = |longer| {
        let (body, warps, motion) = (state.body, state.warps, Move::new([1.0, 0.0]).into());
        let sent = |index| PlayerMove { tick: if index < longer { 128 } else { 0 }, after: 0, body, warps, motion };
        frame::encode(&ClientDatagram::Input(Input { ack: 0, first: 1, moves: (0..60).map(sent).collect() }))
    };
    assert_eq!([input(16).len(), input(17).len()], [1100, 1101]);
    raw.connection.send_datagram(input(16)).unwrap();
    wait(1.0).await;
    assert_eq!(position(&backend, state.body.into()).await.unwrap().x, 1060.0);
    raw.connection.send_datagram(input(17)).unwrap();
    assert_eq!(raw.goodbye().await.code, Code::TooLarge);
}

#[tokio::test(start_paused = true)]
async fn moves_have_a_length_and_a_number_in_flight() {
    let bed = Bed::new();
    let mut player = bed.player(&small_box([1000.0, 0.0]), Weather::CLEAR).await;
    let go = |x| player.client.move_by(player.body, Move::new([x, 0.0])).map(drop).map_err(|fault| fault.code);
    assert_eq!([go(300f32.next_up()), go(300.0)], [Err(Code::OutOfRange), Ok(())]);
    (1..512).for_each(|_| go(1.0).unwrap());
    assert_eq!(go(1.0), Err(Code::Busy));
    player.rest(2.0).await;
    assert_eq!(position(&player.client, player.body).await.unwrap().x, 1811.0);
}

#[tokio::test(start_paused = true)]
async fn requests_have_a_number_in_flight() {
    let bed = Bed::new();
    let backend = bed.join(Join::private()).await;
    let mut pings: Vec<_> = (0..=16_384).map(|_| backend.request(Request::Ping)).collect();
    assert_eq!(refusal(pings.pop().unwrap()).await, Code::Busy);
    pings.pop().unwrap().await.unwrap();
}

#[tokio::test(start_paused = true)]
async fn a_players_bodies_have_a_size_a_step_and_a_number() {
    let bed = Bed::new();
    let player = bed.player(&small_box([1000.0, 0.0]), Weather::CLEAR).await;
    let spawn = |def: BodyDef| player.client.spawn(&def, Place::From(player.body.into()));
    let round = |radius| BodyDef::new(Shape::circle(radius), [0.0, 0.0]);
    let climber = |step| round(1.0).response(Response::Walk).step_up(step);
    for (fits, too_much) in [(round(64.0), round(64.01)), (climber(16.0), climber(16f32.next_up()))] {
        spawn(fits).await.unwrap();
        assert_eq!(refusal(spawn(too_much)).await, Code::Forbidden);
    }
    for _ in 3..8 {
        spawn(round(1.0)).await.unwrap();
    }
    assert_eq!(refusal(spawn(round(1.0))).await, Code::Forbidden);
}

#[tokio::test(start_paused = true)]
async fn a_room_has_a_number_of_contacts_and_a_length_of_history() {
    let bed = Bed::with(1, |options| (options.room.stepped, options.room.max_contacts) = (true, 2));
    let backend = bed.backend().await;
    for (x, is_over) in [(1000.0, false), (2000.0, false), (3000.0, true)] {
        (0..2).for_each(|_| drop(backend.add(&small_box([x, 0.0]))));
        let report = backend.step().await.unwrap();
        assert_eq!((report.entered.len(), report.saturated), (usize::from(!is_over), is_over));
    }
    for _ in 3..40 {
        backend.step().await.unwrap();
    }
    // The cap is 30 ticks behind what a client can have seen, which is the tick before the last.
    let shoot = |time| backend.ray([0.0, 0.0], [1.0, 0.0], Filter { time: Some(time), ..Filter::default() });
    shoot(9.0).await.unwrap();
    assert_eq!(refusal(shoot(8.99)).await, Code::TooOld);
}

#[tokio::test(start_paused = true)]
async fn an_absent_players_place_is_kept_for_a_time() {
    let bed = Bed::with(1, |options| options.room.absent_seconds = 2.0);
    let backend = bed.backend().await;
    let mut raw = Raw::player(&bed).await;
    let body = raw.spawn(&small_box([1000.0, 0.0])).await.state.body.into();
    raw.connection.close(Code::Disconnected.number().into(), b"");
    wait(1.95).await;
    position(&backend, body).await.unwrap();
    wait(0.1).await;
    assert_eq!(refusal(position(&backend, body)).await, Code::StaleHandle);
}
