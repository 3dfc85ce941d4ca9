//! What the HTTP port shows, and to whom.

use std::collections::BTreeSet;

use carom_client::Join;
use serde_json::{Value, json};

use crate::support::{Folder, Running, mint, program, repository_file, wait_for};

/// Asks as a reverse proxy or a page on a rebound name would, which counts as coming from elsewhere.
fn from_elsewhere(server: &Running, path: &str, token: Option<&str>) -> (u16, String) {
    let authorization = token.map_or(String::new(), |token| format!("Authorization: Bearer {token}\r\n"));
    server.ask(&format!("GET {path} HTTP/1.1\r\nHost: game.example\r\n{authorization}"))
}

#[test]
fn loopback_sees_everything() {
    let server = Running::start(&mut program(&[]));
    assert_eq!(server.get("/healthz"), (200, "ok\n".into()));
    assert_eq!(server.get("/readyz"), (200, "ready\n".into()));
    assert_eq!(server.get_json("/certificate")["cert_sha256"], server.cert_sha256);
    assert_eq!(server.get_json("/rooms")["rooms"], json!([]));
    assert!(server.get("/").1.contains("<canvas"));
    assert_eq!(server.get("/nothing").0, 404);
    assert_eq!(server.ask("POST /healthz HTTP/1.1\r\n").0, 405);
}

#[test]
fn elsewhere_rooms_and_metrics_need_the_right_token() {
    let (folder, other) = (Folder::new(), Folder::new());
    let keys = folder.keys();
    let server = Running::start(&mut program(&["--token-keys", &keys, "--log", "debug"]));
    for path in ["/healthz", "/readyz", "/certificate"] {
        assert_eq!(from_elsewhere(&server, path, None).0, 200);
    }
    for (token, rooms, metrics) in [
        (None, 401, 401),
        (Some(mint(&keys, "*", "player")), 401, 401),
        (Some(mint(&other.keys(), "*", "backend")), 401, 401),
        (Some(mint(&keys, "main", "spectator")), 200, 401),
        (Some(mint(&keys, "*", "spectator")), 200, 200),
    ] {
        let status = |path| from_elsewhere(&server, path, token.as_deref()).0;
        assert_eq!((status("/rooms"), status("/metrics")), (rooms, metrics));
        assert!(token.is_none_or(|token| !server.logs().contains(&token)));
    }
    assert_eq!(server.ask("GET /rooms HTTP/1.1\r\nHost: localhost\r\nX-Forwarded-For: 192.0.2.1\r\n").0, 401);
}

#[test]
fn rooms_are_listed_to_whom_they_concern_and_counted() {
    let folder = Folder::new();
    let keys = folder.keys();
    let server = Running::start(&mut program(&["--token-keys", &keys, "--log", "debug"]));
    let token = mint(&keys, "*", "player");
    let _players = ["one", "two"].map(|room| server.join(Join::player(room).token(&token).watch(None)));

    let expected =
        ["carom_rooms 2\n", "carom_clients{role=\"player\"} 2\n", "carom_joins_total 2\n", "{phase=\"moves\"}"];
    wait_for("the counts", || expected.iter().all(|line| server.get("/metrics").1.contains(line)).then_some(()));
    let listed = from_elsewhere(&server, "/rooms", Some(&mint(&keys, "two", "spectator"))).1;
    let listed: Value = serde_json::from_str(&listed).unwrap();
    assert_eq!((&listed["rooms"][0]["name"], &listed["rooms"][1]), (&json!("two"), &Value::Null));
    assert!(!server.logs().contains(&token));
}

#[test]
fn without_keys_nobody_elsewhere_sees_rooms() {
    let server = Running::start(&mut program(&["--open"]));
    let (status, reason) = from_elsewhere(&server, "/rooms", None);
    assert_eq!(status, 401);
    assert!(reason.contains("--token-keys"), "{reason}");
}

#[test]
fn the_manual_lists_the_metrics_and_monitoring_uses_no_others() {
    let scraped = Running::start(&mut program(&[])).get("/metrics").1;
    let family = |name: &str| name.trim_end_matches("_total").trim_end_matches("_bucket").to_owned();
    let names_in = |text: &str| -> BTreeSet<_> {
        let words = text.split(|c: char| !c.is_ascii_lowercase() && c != '_');
        words.filter(|word| word.len() > "carom_".len() && word.starts_with("carom_")).map(family).collect()
    };
    let names_in_file = |path| names_in(&std::fs::read_to_string(repository_file(path)).unwrap());

    let mut served = names_in(&scraped.lines().filter(|line| line.starts_with("# TYPE")).collect::<Vec<_>>().join(" "));
    // A family with labels appears with its first member, and only Linux counts drops.
    served.extend(["carom_tick_phase_seconds", "carom_requests_refused", "carom_closes"].map(String::from));
    served.extend((!cfg!(target_os = "linux")).then(|| "carom_kernel_drops".into()));
    assert_eq!(names_in_file("docs/operating.md"), served);
    assert!(names_in_file("deploy/monitoring/alerts.yaml").is_subset(&served));
    assert!(names_in_file("deploy/monitoring/dashboard.json").is_subset(&served));
}
