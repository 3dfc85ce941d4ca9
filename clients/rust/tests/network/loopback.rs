//! Real sockets and real time: the polling interface, which certificates are trusted, and threads.

use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use carom_client::wire::{Command, Request};
use carom_client::{Client, Code, Event, Join, Options, Place, SimulatedLink, Trust};
use carom_core::{Move, TileKind};
use carom_server::ops::Certificates;
use carom_server::{Error, Measure, Observer, Server};

use crate::bed::{ROOM, server_options, small_box};

fn serve(options: carom_server::Options) -> Server {
    Server::bind(([127, 0, 0, 1], 0).into(), options).unwrap()
}

/// Calls `poll` once a frame until it gives something.
fn frames<T>(mut poll: impl FnMut() -> Option<T>) -> T {
    let frame = |_| {
        std::thread::sleep(Duration::from_millis(5));
        poll()
    };
    (0..6000).find_map(frame).expect("nothing came in 30 seconds")
}

#[test]
fn a_game_loop_needs_no_async_code() {
    let (runtime, (options, trust)) = (tokio::runtime::Runtime::new().unwrap(), server_options());
    let server = runtime.block_on(async { serve(options) });
    let client = Client::start(Options::new(server.local_addr(), trust, Join::player(ROOM)));
    let mut spawned = client.spawn(&small_box([0.0, 0.0]), Place::At([40.0, 30.0]));
    let body = frames(|| spawned.try_take()).unwrap();
    assert!(matches!(client.poll(), Some(Event::Joined { resumed: false, .. })));

    let predicted = client.move_by(body, Move::new([0.0, 60.0])).unwrap();
    assert!(predicted.flags.grounded() && predicted.body == body);
    let tick = frames(|| match client.poll()? {
        Event::Tick(tick) if tick.applied == 1 => Some(tick),
        _ => None,
    });
    assert_eq!(
        (tick.entered[0].b.as_tile(), tick.hits[0].b.as_tile()),
        (Some(TileKind::HAZARD), Some(TileKind::SOLID))
    );
    assert_eq!(
        frames(|| client.view(|mirror, _| mirror.body(body).map(|body| body.confirmed().at))?.filter(|at| at.y > 30.0)),
        predicted.at
    );

    client.shut_down();
    frames(|| (server.rooms()[0].bodies == 0).then_some(()));
}

#[tokio::test]
async fn a_certificate_must_have_a_pinned_hash_or_a_known_authority() {
    let folder = tempfile::tempdir().unwrap();
    let (chain, key) = (folder.path().join("chain.pem"), folder.path().join("key.pem"));
    let issue = || rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
    let (ours, theirs) = (issue(), issue());
    std::fs::write(&chain, ours.cert.pem()).unwrap();
    std::fs::write(&key, ours.signing_key.serialize_pem()).unwrap();
    let (certificates, mut options) = (Arc::new(Certificates::from_pem(&chain, &key).unwrap()), server_options().0);
    options.certificates = certificates.clone();
    let port = serve(options).local_addr().port();
    let join =
        async |host, trust| Client::connect(Options::new(format!("{host}:{port}"), trust, Join::player(ROOM))).await;

    let (right, wrong) = (certificates.sha256(), "ab".repeat(32));
    join("127.0.0.1", Trust::pinned(&format!("{wrong},{right}")).unwrap()).await.unwrap();
    let fault = join("127.0.0.1", Trust::pinned(&wrong).unwrap()).await.unwrap_err();
    assert!(fault.code == Code::Unauthorized && fault.message.contains(&right), "{fault}");
    assert_eq!(Trust::pinned("abc").unwrap_err().code, Code::BadData);

    let authority = |pem: String| Trust::authorities(pem.as_bytes()).unwrap();
    join("localhost", authority(ours.cert.pem())).await.unwrap();
    assert_eq!(join("127.0.0.1", authority(ours.cert.pem())).await.unwrap_err().code, Code::Unauthorized);
    assert_eq!(join("localhost", authority(theirs.cert.pem())).await.unwrap_err().code, Code::Unauthorized);
}

#[tokio::test]
async fn a_port_in_use_or_a_bad_setting_is_a_clear_error() {
    let (mut options, _) = server_options();
    let taken = serve(options.clone()).local_addr();
    let Err(error @ Error::Listen(..)) = Server::bind(taken, options.clone()) else { panic!("it was bound twice") };
    assert!(error.to_string().contains(&taken.to_string()));

    // The port is taken, so nothing here ever listens beyond loopback.
    let everywhere = ([0, 0, 0, 0], taken.port()).into();
    assert!(matches!(Server::bind(everywhere, options.clone()), Err(Error::Setting(why)) if why.contains("`open`")));
    options.open = true;
    assert!(matches!(Server::bind(everywhere, options.clone()), Err(Error::Listen(..))));

    options.room.players.range = f32::NAN;
    assert_eq!(
        options.validate().unwrap_err().to_string(),
        "room: players.range is NaN, and must be from 0 to 1048576"
    );
}

#[tokio::test]
async fn large_rooms_tick_at_the_same_time() {
    /// Holds each room within its tick until the other is within its own.
    #[derive(Default)]
    struct Rendezvous(Mutex<u32>, Condvar);
    impl Observer for Rendezvous {
        fn observe(&self, measure: Measure) {
            if let Measure::Tick(_) = measure {
                let mut rooms = self.0.lock().unwrap();
                *rooms += 1;
                self.1.notify_all();
                let waited = self.1.wait_timeout_while(rooms, Duration::from_secs(30), |rooms| *rooms < 2).unwrap().1;
                assert!(!waited.timed_out(), "the other room could not tick meanwhile");
            }
        }
    }
    let (mut options, trust) = server_options();
    options.observer = Arc::new(Rendezvous::default());
    let options = Options::new(serve(options).local_addr(), trust, Join::private());
    let tick = async || {
        let backend = Client::connect(options.clone()).await?;
        backend.request(Request::Command(Command::Add(vec![(&small_box([0.0, 0.0]).mask(0)).into(); 300])));
        backend.step().await
    };
    tokio::try_join!(tick(), tick()).unwrap();
}

#[tokio::test]
async fn a_simulated_link_adds_its_lag_and_loss_to_a_real_one() {
    let (options, trust) = server_options();
    let address = serve(options).local_addr();
    let connect = |round_trip_ms, loss, timeout_ms| {
        let mut options = Options::new(address, trust.clone(), Join::player(ROOM));
        options.simulated_link = SimulatedLink::new(Duration::from_millis(round_trip_ms), Duration::ZERO, loss);
        options.connect_timeout = Duration::from_millis(timeout_ms);
        Client::connect(options)
    };
    let client = connect(120, 0.03, 30_000).await.unwrap();
    let asked = std::time::Instant::now();
    client.request(Request::Ping).await.unwrap();
    assert!(asked.elapsed().min(client.stats().round_trip) >= Duration::from_millis(120));

    assert!(connect(0, 1.0, 300).await.unwrap_err().message.contains("may block UDP"));
    for (round_trip_ms, loss) in [(0, 1.5), (0, f32::NAN), (u64::MAX, 0.0)] {
        assert_eq!(connect(round_trip_ms, loss, 300).await.unwrap_err().code, Code::OutOfRange);
    }
}
