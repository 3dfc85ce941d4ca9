//! Clients and servers of other releases, as a relay that rewrites what today's send each other.

use std::sync::Arc;

use carom_client::wire::{BodyOption, Command, Query, Reply, Request, Section, ServerMessage};
use carom_client::{Client, Code, Congestion, Join, Options, Place, Trust};
use carom_core::Vec2;
use carom_proto::frame;
use quinn::crypto::rustls::QuicServerConfig;
use quinn::{Connection, RecvStream, SendStream};

use crate::bed::{Bed, Heard, Player, ROOM, position, refusal, small_box};
use crate::link::Weather;
use crate::raw::Raw;

/// A tag of 1,000, and two bytes of content.
const UNKNOWN: [u8; 4] = [0xe8, 0x07, 1, 2];

/// Gives the messages that are sent in place of one.
type Rewrite = fn(Vec<u8>) -> Vec<Vec<u8>>;

#[derive(Clone, Copy)]
struct Rewrites {
    to_server: Rewrite,
    to_client: Rewrite,
    datagrams: Rewrite,
}

fn unchanged(message: Vec<u8>) -> Vec<Vec<u8>> {
    vec![message]
}

fn with_section(message: &[u8], section: &[u8]) -> Vec<u8> {
    [message, &[section.len() as u8], section].concat()
}

fn with_unknowns(message: Vec<u8>) -> Vec<Vec<u8>> {
    vec![UNKNOWN.into(), with_section(&message, &UNKNOWN)]
}

async fn pass_stream(mut from: RecvStream, mut to: SendStream, rewrite: Rewrite) -> Option<()> {
    let mut splitter = frame::Splitter::new(carom_proto::MAX_SERVER_MESSAGE);
    loop {
        splitter.push(&from.read_chunk(usize::MAX, true).await.ok()??.bytes);
        while let Some(message) = splitter.pop().unwrap() {
            for message in rewrite(message.into()) {
                to.write_all(&[&(message.len() as u32).to_le_bytes()[..], &message].concat()).await.ok()?;
            }
        }
    }
}

async fn pass_datagrams(from: Connection, to: Connection, rewrite: Rewrite) {
    while let Ok(datagram) = from.read_datagram().await {
        rewrite(datagram.into()).into_iter().for_each(|datagram| drop(to.send_datagram(datagram.into())));
    }
}

/// Joins through a relay that has a QUIC connection to each end.
async fn join_through(bed: &Bed, join: Join, rewrites: Rewrites) -> Client {
    let rcgen::CertifiedKey { cert, signing_key } = rcgen::generate_simple_self_signed(["relay".to_owned()]).unwrap();
    let trust = Trust::pinned(&hex::encode(ring::digest::digest(&ring::digest::SHA256, cert.der()))).unwrap();
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but it builds with only a C compiler")]
    let builder = rustls::ServerConfig::builder_with_provider(Arc::new(rustls::crypto::ring::default_provider()));
    let builder = builder.with_protocol_versions(&[&rustls::version::TLS13]).unwrap().with_no_client_auth();
    let key = rustls::pki_types::PrivateKeyDer::Pkcs8(signing_key.serialize_der().into());
    let mut tls = builder.with_single_cert(vec![cert.der().clone()], key).unwrap();
    tls.alpn_protocols = vec![carom_proto::quic::ALPN.into()];
    let mut config = quinn::ServerConfig::with_crypto(Arc::new(QuicServerConfig::try_from(tls).unwrap()));
    let mut transport = carom_proto::quic::transport(Congestion::default());
    transport.max_concurrent_bidi_streams(1u32.into());
    config.transport_config(Arc::new(transport));
    let endpoint = bed.network.socket(Weather::CLEAR).endpoint();
    endpoint.set_server_config(Some(config));

    let options = Options::new(endpoint.local_addr().unwrap(), trust, join);
    let server = Raw::connect(bed).await;
    tokio::spawn(async move {
        let client = endpoint.accept().await.unwrap().await.unwrap();
        let (writer, reader) = client.accept_bi().await.unwrap();
        tokio::join!(
            pass_stream(reader, server.writer, rewrites.to_server),
            pass_stream(server.reader, writer, rewrites.to_client),
            pass_datagrams(client.clone(), server.connection.clone(), rewrites.datagrams),
            pass_datagrams(server.connection, client, rewrites.datagrams),
        )
    });
    Client::connect(options.with_endpoint(bed.network.socket(Weather::CLEAR).endpoint())).await.unwrap()
}

/// Walks through two hazards, on one connection, with every move predicted and every event heard.
async fn assert_plays(bed: &Bed, client: Client) {
    let body = client.spawn(&small_box([40.0, 40.0]), Place::At([40.0, 40.0])).await.unwrap();
    let mut player = Player { client, body, socket: bed.network.socket(Weather::CLEAR), heard: Heard::default() };
    player.play(45, |_| [2.0, 0.0]).await;
    player.rest(0.5).await;
    assert_eq!(position(&player.client, body).await.unwrap(), Vec2::new(130.0, 40.0));
    let stats = player.client.stats();
    assert_eq!((stats.moves_applied, stats.corrections, stats.reconnects), (45, 0, 0));
    assert!(player.heard.enters() == 1 && player.heard.touching.is_empty());
}

#[tokio::test(start_paused = true)]
async fn each_end_skips_the_sections_messages_and_datagrams_that_it_does_not_know() {
    let bed = Bed::new();
    let to_server: Rewrite = |message| vec![with_section(&message, &UNKNOWN)];
    let rewrites = Rewrites { to_server, to_client: with_unknowns, datagrams: with_unknowns };
    let client = join_through(&bed, Join::player(ROOM), rewrites).await;
    assert_eq!(client.welcome().unwrap().version, 2);
    assert_plays(&bed, client).await;
}

#[tokio::test(start_paused = true)]
async fn an_unknown_request_gets_an_error_and_the_next_one_an_answer() {
    let bed = Bed::new();
    // After the tag and the number: `Ping` becomes an unknown request, and `Save` an unknown command.
    let to_server: Rewrite = |message| match message[..] {
        [1, number, 14] => vec![[&[1, number][..], &UNKNOWN].concat()],
        [1, number, 0, 15] => vec![[&[1, number, 0][..], &UNKNOWN].concat()],
        _ => vec![message],
    };
    let rewrites = Rewrites { to_server, to_client: unchanged, datagrams: unchanged };
    let client = join_through(&bed, Join::player(ROOM), rewrites).await;
    for request in [Request::Ping, Request::Command(Command::Save)] {
        let fault = client.request(request).await.unwrap_err();
        assert!(fault.code == Code::BadCommand && fault.message.contains("later release"), "{fault}");
    }
    assert_plays(&bed, client).await;
}

const VERSION_1: Rewrites = Rewrites {
    to_server: |mut message| {
        if let [0, newest, ..] = &mut message[..] {
            *newest = 1;
        }
        vec![message]
    },
    to_client: unchanged,
    datagrams: unchanged,
};

#[tokio::test(start_paused = true)]
async fn on_version_1_a_snapshot_comes_in_the_first_format() {
    let bed = Bed::new();
    let client = join_through(&bed, Join::backend(ROOM), VERSION_1).await;
    let Ok(Reply::Snapshot(bytes)) = client.request(Request::Query(Query::Snapshot)).await else { panic!() };
    assert!(bytes.starts_with(b"CAROMSNP\x01\0\0\0"));
}

#[tokio::test(start_paused = true)]
async fn on_version_1_a_later_request_fails_by_itself() {
    let bed = Bed::new();
    let client = join_through(&bed, Join::player(ROOM), VERSION_1).await;
    assert_eq!(client.welcome().unwrap().version, 1);
    assert_eq!(refusal(client.command(Command::AddWith(Vec::new()))).await, Code::Version);
    assert_plays(&bed, client).await;
}

#[tokio::test(start_paused = true)]
async fn the_options_in_sections_reach_the_mirror_and_the_definitions() {
    let bed = Bed::new();
    let to_client: Rewrite = |message| {
        let defines = match frame::decode(&message).unwrap() {
            ServerMessage::Reply { result, .. } => matches!(result, Ok(Reply::Spawned(_) | Reply::Definitions(_))),
            ServerMessage::Batch(batch) => !batch.appeared.is_empty(),
            _ => false,
        };
        let known = frame::encode(&Section::BodyOption { index: 0, option: BodyOption::Snap(3.0) });
        let unknown = [&[0, 0][..], &UNKNOWN].concat();
        vec![if defines { with_section(&with_section(&message, &unknown), &known) } else { message }]
    };
    let rewrites = Rewrites { to_server: unchanged, to_client, datagrams: unchanged };
    let client = join_through(&bed, Join::player(ROOM), rewrites).await;
    let body = client.spawn(&small_box([40.0, 40.0]), Place::At([40.0, 40.0])).await.unwrap();
    let mirrored = || client.view(|mirror, _| mirror.body(body).unwrap().def().snap).unwrap();
    assert_eq!(mirrored(), 3.0);
    let mut heard = Heard::default();
    heard.listen(&client, 0.2).await;
    assert!(heard.ticks.iter().any(|tick| tick.appeared == [body]));
    assert_eq!(mirrored(), 3.0);
    assert_eq!(client.definitions(&[body]).await.unwrap()[0].snap, 3.0);
}

#[tokio::test(start_paused = true)]
async fn on_version_1_a_removed_static_is_off_and_a_chunk_ends_the_connection() {
    let bed = Bed::new();
    let (client, backend) = (join_through(&bed, Join::player(ROOM), VERSION_1).await, bed.backend().await);
    let (mut heard, id) = (Heard::default(), carom_core::StaticId(0));
    backend.remove_static(id).await.unwrap();
    heard.listen(&client, 0.5).await;
    assert_eq!(client.view(|mirror, _| mirror.world().static_is_on(id)), Some(Ok(false)));

    backend.add_chunk(&crate::bed::yard().into(), [320.0, 0.0]).await.unwrap();
    heard.listen(&client, 0.5).await;
    let Some(carom_client::Event::Closed(fault)) = heard.others.last() else { panic!("{:?}", heard.others) };
    assert!(fault.code == Code::Version && fault.message.contains("chunks"), "{fault}");
}
