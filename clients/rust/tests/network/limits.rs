//! Bad messages and limits: each gets a reason, changes nothing, and disturbs nobody else.

use carom_client::wire::{ClientMessage, Command, Filter, Hello, Input, Probe, Query, Request};
use carom_client::{Client, Code, Join, Recipient, Role};
use carom_core::Vec2;
use carom_proto::frame::framed;
use carom_server::Measure;
use tokio::time::Instant;

use crate::bed::{Bed, ROOM, TICK, ask, position, refusal, small_box, wait};
use crate::link::Weather;
use crate::raw::{Raw, hello};

#[tokio::test(start_paused = true)]
async fn a_bad_first_message_is_told_why() {
    let bed = Bed::new();
    let greeting = |hello| framed(&ClientMessage::Hello(hello)).to_vec();
    let cases = [
        (
            greeting(Hello { version: 9, oldest_version: 8, ..hello(Role::Player) }),
            Code::Version,
            "versions 8 to 9, and the server versions 1 to 2",
        ),
        (greeting(Hello { room: Some("../\n".into()), ..hello(Role::Player) }), Code::Malformed, "room's name"),
        (greeting(Hello { room: None, ..hello(Role::Player) }), Code::Forbidden, "private room"),
        (framed(&ClientMessage::Request { number: 1, request: Request::Ping }).to_vec(), Code::Malformed, "hello"),
        (b"GET / HTTP/1.1\r\n".to_vec(), Code::TooLarge, "limit of 8192"),
        (vec![9, 0], Code::Timeout, "in time"),
    ];
    for (bytes, code, words) in cases {
        let mut client = Raw::connect(&bed).await;
        client.write(&bytes).await;
        let fault = client.goodbye().await;
        assert!(fault.code == code && fault.message.contains(words), "{fault}");
    }
    let silent = Raw::connect(&bed).await;
    assert!(silent.connection.closed().await.to_string().contains("no hello came in time"));
    assert_eq!(bed.server.rooms(), []);
}

#[tokio::test(start_paused = true)]
async fn a_bad_message_closes_only_its_own_connection() {
    let bed = Bed::new();
    let mut bystander = bed.player(&small_box([1000.0, 0.0]), Weather::CLEAR).await;
    let vandalism = async {
        let skipped = framed(&ClientMessage::Request { number: 5, request: Request::Ping }).to_vec();
        let messages = [
            (vec![3, 0, 0, 0, 1, 2, 99], Code::Malformed),
            (skipped, Code::Malformed),
            (vec![1, 0, 1, 0], Code::TooLarge),
        ];
        for (bytes, code) in messages {
            let mut vandal = Raw::player(&bed).await;
            vandal.write(&bytes).await;
            assert_eq!(vandal.goodbye().await.code, code);
        }
        let false_ack = carom_proto::frame::encode(&(0u8, Input { ack: 999, first: 1, moves: Vec::new() })).to_vec();
        for (bytes, code) in [(vec![7], Code::Malformed), (vec![0; 1101], Code::TooLarge), (false_ack, Code::Malformed)]
        {
            let vandal = Raw::player(&bed).await;
            vandal.connection.send_datagram(bytes.into()).unwrap();
            assert_eq!(vandal.goodbye().await.code, code);
        }
    };
    tokio::join!(vandalism, bystander.play(480, |_| [1.0, 0.0]));
    bystander.rest(0.3).await;
    assert_eq!(position(&bystander.client, bystander.body).await.unwrap(), Vec2::new(1480.0, 0.0));
    assert!(bystander.heard.ticks.windows(2).all(|pair| pair[1].tick == pair[0].tick + 1));
}

#[tokio::test(start_paused = true)]
async fn a_batch_with_one_bad_item_changes_nothing() {
    let bed = Bed::new();
    let backend = bed.join(Join::private()).await;
    let (body, stale) = (backend.add(&small_box([0.0, 0.0])).await.unwrap().into(), Default::default());
    let before = ask(&backend, Query::Hash).await.unwrap();
    let commands = [
        (Command::Place(vec![(body, [1.0, 1.0]), (body, [f32::NAN, 0.0])]), Code::OutOfRange),
        (Command::Remove(vec![body, stale]), Code::StaleHandle),
        (Command::Load(vec![1, 2, 3].into()), Code::BadData),
    ];
    for (command, code) in commands {
        assert_eq!(refusal(backend.command(command)).await, code);
    }
    assert_eq!(ask(&backend, Query::Hash).await.unwrap(), before);
}

#[tokio::test(start_paused = true)]
async fn a_players_requests_are_rationed_by_the_tick() {
    let bed = Bed::new();
    let client = bed.player(&small_box([40.0, 30.0]), Weather::CLEAR).await.client;
    let probes = |count| Query::Probe(Filter::default(), vec![Probe::Point([40.0, 30.0]); count]);
    ask(&client, probes(64)).await.unwrap();
    assert_eq!(refusal(ask(&client, probes(65))).await, Code::TooLarge);
    assert_eq!(refusal(ask(&client, probes(8000))).await, Code::TooLarge);
    client.send(Recipient::Backends, vec![0; 1024]).await.unwrap();
    assert_eq!(refusal(client.send(Recipient::Backends, vec![0; 1025])).await, Code::TooLarge);

    let start = Instant::now();
    let pings: Vec<_> = (0..640).map(|_| client.request(Request::Ping)).collect();
    for ping in pings {
        ping.await.unwrap();
    }
    assert!((TICK * 8..TICK * 14).contains(&start.elapsed()), "{:?}", start.elapsed());

    client.request(Request::Describe).await.unwrap();
    assert_eq!(refusal(client.request(Request::Level)).await, Code::Forbidden);
}

#[tokio::test(start_paused = true)]
async fn rooms_members_and_bodies_are_capped() {
    let bed = Bed::with(1, |options| {
        (options.limits.max_rooms, options.room.max_members, options.room.max_bodies) = (2, 2, 1);
    });
    let (backend, _player, _other) =
        (bed.backend().await, bed.join(Join::player(ROOM)).await, bed.join(Join::player("b")).await);
    assert_eq!(refusal(bed.try_join(Join::player(ROOM))).await, Code::Full);
    assert_eq!(refusal(bed.try_join(Join::player("c"))).await, Code::Full);
    backend.add(&small_box([0.0, 0.0])).await.unwrap();
    assert_eq!(refusal(backend.add(&small_box([0.0, 0.0]))).await, Code::OutOfRange);
}

#[tokio::test(start_paused = true)]
async fn connections_are_capped_in_all_and_by_address() {
    for validate_above in [0, 64] {
        let bed = Bed::with(1, |options| {
            let limits = &mut options.limits;
            (limits.max_connections, limits.max_connections_per_address, limits.validate_above) =
                (3, 2, validate_above);
        });
        let from = async |host| {
            let socket = bed.network.socket(Weather::CLEAR);
            socket.move_to([203, 0, 113, host]);
            Client::connect(bed.options(Join::player(ROOM), socket)).await
        };
        let (first, _second) = (from(1).await.unwrap(), from(1).await.unwrap());
        assert_eq!(refusal(from(1)).await, Code::Full);
        let _third = from(2).await.unwrap();
        assert_eq!(refusal(from(3)).await, Code::Full);
        first.leave().await.unwrap();
        wait(0.1).await;
        from(1).await.unwrap();
        assert_eq!(bed.counted.count(Measure::Retry) > 0, validate_above == 0);
    }
}
