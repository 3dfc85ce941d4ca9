//! Signals: draining, stopping and reloading.

use carom_client::Join;

use crate::support::{Folder, Running, program, wait_for};

#[test]
fn an_empty_server_exits_on_either_signal_and_logs_json() {
    for signal in ["TERM", "INT"] {
        let mut server = Running::start(&mut program(&["--log-format", "json", "--drain-seconds", "3600"]));
        server.signal(signal);
        server.assert_exits_cleanly();
        let message = |line| serde_json::from_str::<serde_json::Value>(line).unwrap()["message"].to_string();
        let messages = server.logs().lines().map(message).collect::<String>();
        assert!(messages.contains("listening") && messages.ends_with("\"stopped\""), "{messages}");
    }
}

#[test]
fn a_second_signal_cuts_the_drain_short() {
    let mut server = Running::start(&mut program(&["--drain-seconds", "3600"]));
    let _player = server.join(Join::player("main").watch(None));
    server.signal("TERM");
    wait_for("the drain", || (server.get("/readyz").0 == 503).then_some(()));
    assert_eq!(server.get("/healthz").0, 200);
    server.signal("TERM");
    server.assert_exits_cleanly();
}

#[test]
fn a_renewed_certificate_is_served_and_a_broken_one_is_not() {
    let folder = Folder::new();
    let renew = || {
        let pair = rcgen::generate_simple_self_signed(["localhost".into()]).unwrap();
        (folder.write("cert.pem", pair.cert.pem()), folder.write("key.pem", pair.signing_key.serialize_pem()))
    };
    let (cert, key) = renew();
    let server = Running::start(&mut program(&["--cert", &cert, "--key", &key]));
    let is_first = || server.get_json("/certificate")["cert_sha256"] == server.cert_sha256;

    folder.write("cert.pem", "");
    server.signal("HUP");
    wait_for("the warning", || server.logs().contains("what was loaded before still holds").then_some(()));
    assert!(is_first());

    renew();
    server.signal("HUP");
    wait_for("the new certificate", || (!is_first()).then_some(()));
}
