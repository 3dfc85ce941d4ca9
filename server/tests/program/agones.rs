//! `--agones`, against a mock sidecar written from `sdk.swagger.json` and `beta.swagger.json` of the Agones SDK.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex, MutexGuard};

use carom_client::Join;
use serde_json::{Value, json};

use crate::support::{Running, assert_refused, program, wait_for};

/// Of every counter.
const CAPACITY: i64 = 2;

/// The GameServer resource, as far as the sidecar shows it.
#[derive(Default)]
struct GameServer {
    /// While the sidecar is still starting, it hangs up on every call.
    started: bool,
    hung_up: u32,
    state: &'static str,
    health: u32,
    labels: BTreeMap<String, String>,
    annotations: BTreeMap<String, String>,
    annotations_when_ready: BTreeMap<String, String>,
    counters: BTreeMap<String, i64>,
    patches: u32,
}

impl GameServer {
    /// The answer to a call that the API defines.
    fn call(&mut self, method: &str, path: &str, body: &Value) -> Option<Value> {
        let entry = || Some((format!("agones.dev/sdk-{}", body["key"].as_str()?), body["value"].as_str()?.to_owned()));
        match (method, path) {
            ("GET", "/gameserver") => {
                let meta = json!({ "labels": self.labels, "annotations": self.annotations });
                let counter = |count: &i64| json!({ "count": count.to_string(), "capacity": CAPACITY.to_string() });
                let counters: BTreeMap<_, _> =
                    self.counters.iter().map(|(name, count)| (name, counter(count))).collect();
                return Some(json!({ "object_meta": meta, "status": { "state": self.state, "counters": counters } }));
            }
            _ if !body.is_object() => return None,
            ("POST", "/health") => self.health += 1,
            ("POST", "/ready") => (self.state, self.annotations_when_ready) = ("Ready", self.annotations.clone()),
            ("POST", "/shutdown") => self.state = "Shutdown",
            ("PUT", "/metadata/label") => self.labels.extend([entry()?]),
            ("PUT", "/metadata/annotation") => self.annotations.extend([entry()?]),
            ("PATCH", _) => {
                let counter = self.counters.get_mut(path.strip_prefix("/v1beta1/counters/")?)?;
                *counter = body["count"].as_str()?.parse().ok().filter(|&count| count <= CAPACITY)?;
                self.patches += 1;
            }
            _ => return None,
        }
        Some(json!({}))
    }
}

struct Sidecar {
    port: u16,
    game_server: Arc<Mutex<GameServer>>,
}

impl Sidecar {
    fn new(started: bool, counters: &[&str]) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let counters = counters.iter().map(|&name| (name.into(), -1)).collect();
        let game_server = Arc::new(Mutex::new(GameServer { started, counters, ..GameServer::default() }));
        let sidecar = Self { port: listener.local_addr().unwrap().port(), game_server: game_server.clone() };
        std::thread::spawn(move || listener.incoming().flatten().for_each(|stream| _ = answer(&stream, &game_server)));
        sidecar
    }

    fn server(&self, arguments: &[&str]) -> Running {
        Running::start(program(arguments).arg("--agones").env("AGONES_SDK_HTTP_PORT", self.port.to_string()))
    }

    fn game_server(&self) -> MutexGuard<'_, GameServer> {
        self.game_server.lock().unwrap()
    }

    #[track_caller]
    fn wait_until(&self, what: &str, holds: impl Fn(&GameServer) -> bool) {
        wait_for(what, || holds(&self.game_server()).then_some(()));
    }
}

fn answer(mut stream: &TcpStream, game_server: &Mutex<GameServer>) -> Option<()> {
    let mut reader = BufReader::new(stream);
    let head: Vec<_> = reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok());
    let body = serde_json::from_reader(reader.take(length.unwrap_or(0))).unwrap_or_default();
    let mut words = head.first()?.split(' ');

    let mut game_server = game_server.lock().unwrap();
    if !game_server.started {
        game_server.hung_up += 1;
        return None;
    }
    match game_server.call(words.next()?, words.next()?, &body) {
        Some(body) => write!(stream, "HTTP/1.1 200 OK\r\n\r\n{body}").ok(),
        None => write!(stream, "HTTP/1.1 404 Not Found\r\n\r\n").ok(),
    }
}

#[test]
fn it_waits_for_the_sidecar_then_reports_until_it_is_terminated() {
    let sidecar = Sidecar::new(false, &["rooms", "players"]);
    let mut server = sidecar.server(&["--drain-seconds", "3600"]);
    sidecar.wait_until("retries", |it| it.hung_up >= 3);
    sidecar.game_server().started = true;

    sidecar.wait_until("ready and healthy", |it| it.state == "Ready" && it.health >= 2);
    sidecar.wait_until("the counts", |it| it.counters.values().all(|&count| count == 0));
    assert!(
        sidecar.game_server().annotations_when_ready["agones.dev/sdk-cert-sha256"].starts_with(&server.cert_sha256)
    );
    assert_eq!(sidecar.game_server().labels["agones.dev/sdk-draining"], "false");

    let player = server.join(Join::player("main").watch(None));
    sidecar.wait_until("the player to be counted", |it| it.counters.values().all(|&count| count == 1));
    server.signal("TERM");
    sidecar.wait_until("the label", |it| it.labels["agones.dev/sdk-draining"] == "true");
    assert_eq!(sidecar.game_server().state, "Ready");

    drop(player);
    server.assert_exits_cleanly();
    assert_eq!(sidecar.game_server().state, "Shutdown");
}

#[test]
fn an_idle_server_leaves_only_once_it_has_been_allocated() {
    let sidecar = Sidecar::new(true, &["players"]);
    let mut server = sidecar.server(&["--agones-idle-seconds", "1"]);
    sidecar.wait_until("some time", |it| it.state == "Ready" && it.health >= 4 && it.counters["players"] == 0);
    assert_eq!(server.status(), None);
    assert!(server.logs().contains("/v1beta1/counters/rooms answered 404"), "{}", server.logs());

    sidecar.game_server().state = "Allocated";
    server.assert_exits_cleanly();
    assert_eq!(sidecar.game_server().state, "Shutdown");
}

#[test]
fn counts_stop_at_the_capacity_and_replace_what_an_allocation_added() {
    let sidecar = Sidecar::new(true, &["rooms", "players"]);
    let server = sidecar.server(&[]);
    sidecar.wait_until("the counts", |it| it.counters.values().all(|&count| count == 0));
    let _players = [(); CAPACITY as usize + 1].map(|()| server.join(Join::player("main").watch(None)));
    sidecar.wait_until("a full server", |it| it.counters["players"] == CAPACITY && it.counters["rooms"] == 1);

    sidecar.game_server().counters.insert("rooms".into(), 2);
    sidecar.wait_until("the true count", |it| it.counters["rooms"] == 1);
    let GameServer { patches, health, .. } = *sidecar.game_server();
    sidecar.wait_until("some time", |it| it.health >= health + 2);
    assert_eq!(sidecar.game_server().patches, patches);
}

#[test]
fn a_port_that_is_none_is_refused() {
    assert_refused(program(&["--agones", "--check"]).env("AGONES_SDK_HTTP_PORT", "high"), "AGONES_SDK_HTTP_PORT");
}
