//! Orders over HTTP, and rooms that name no level.

use carom_client::{Client, Code, Event, Fault, Join, Options, Trust};

use crate::support::{Folder, Running, mint, output, program, wait_for};

fn refusal(server: &Running, join: Join) -> Fault {
    let options = Options::new(server.quic, Trust::pinned(&server.cert_sha256).unwrap(), join);
    Client::start(options).joined().wait().unwrap_err()
}

fn last_words(client: &Client) -> String {
    wait_for("the close", || {
        std::iter::from_fn(|| client.poll())
            .find_map(|event| if let Event::Closed(fault) = event { Some(fault.message) } else { None })
    })
}

#[test]
fn a_backends_token_kicks_bans_and_closes() {
    let folder = Folder::new();
    let keys = folder.keys();
    let server = Running::start(&mut program(&["--token-keys", &keys]));
    let post =
        |token: &str, path: &str| server.ask(&format!("POST {path} HTTP/1.1\r\nAuthorization: Bearer {token}\r\n")).0;
    let token = output(&mut program(&["token", "mint", "--keys", &keys, "--room", "a/1", "--player", "ada"]));
    let (ada, backend) = (Join::player("a/1").token(&token).watch(None), mint(&keys, "a/1", "backend"));

    let client = server.join(ada.clone());
    for weak in ["", &token, &mint(&keys, "*", "spectator"), &mint(&keys, "b", "backend")] {
        assert_eq!(post(weak, "/close?room=a/1"), 401);
    }
    assert_eq!(server.get("/close?room=a/1").0, 405);
    assert_eq!(post(&backend, "/ban?room=a/1&player=ada&seconds=soon"), 400);
    assert_eq!(post(&backend, "/kick?room=a/1&member=99"), 404);
    assert_eq!(post(&backend, "/kick?room=a%2F1&player=ada&reason=too+slow"), 200);
    assert_eq!(last_words(&client), "kicked: too slow");

    let (_again, other) = (server.join(ada.clone()), server.join(Join::backend("a/1").token(&backend).watch(None)));
    assert_eq!(post(&backend, "/ban?room=a/1&player=ada&seconds=600"), 200);
    assert_eq!(post(&backend, "/close?room=a/1&reason=done"), 200);
    assert_eq!(last_words(&other), "the room was closed: done");
    assert!(refusal(&server, ada).message.starts_with("banned"));
}

#[test]
fn with_no_keys_a_program_on_loopback_gives_orders_and_a_page_does_not() {
    let server = Running::start(&mut program(&[]));
    let _client = server.join(Join::player("main").watch(None));
    assert_eq!(server.ask("POST /close?room=main HTTP/1.1\r\nOrigin: https://game.example\r\n").0, 401);
    assert_eq!(server.ask("POST /close?room=other HTTP/1.1\r\n").0, 404);
    assert_eq!(server.ask("POST /close?room=main HTTP/1.1\r\n").0, 200);
}

#[test]
fn a_mistyped_room_can_be_refused() {
    let server = Running::start(&mut program(&["--require-level"]));
    let _clients = [Join::player("caverns/7"), Join::private()].map(|join| server.join(join));
    let fault = refusal(&server, Join::player("cavern/7"));
    assert!(fault.code == Code::Forbidden && fault.message.contains("\"cavern\""), "{fault}");
}
