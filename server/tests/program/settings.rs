//! Flags, variables and the settings file, and the errors that they can give.

use std::net::{TcpListener, UdpSocket};

use crate::support::{Folder, Running, assert_refused, output, program, repository_file, wait_for};

#[test]
fn the_server_says_how_to_connect() {
    let server = Running::start(&mut program(&[]));
    let said = wait_for("the greeting", || Some(server.stdout()).filter(|said| said.contains("carom bots")));
    assert!(said.contains(&format!("--connect {} --cert-sha256 {}", server.quic, server.cert_sha256)), "{said}");
    assert!(said.contains(&format!("http://{}/", server.http)), "{said}");
}

#[test]
fn off_loopback_it_needs_keys_or_to_be_told_to_be_open() {
    let folder = Folder::new();
    let check = |more: &[&str]| program(&[&["--check", "--listen", "0.0.0.0:0"], more].concat());
    assert_refused(&mut check(&[]), "refusing to listen on 0.0.0.0:0 without tokens");
    assert_refused(check(&[]).env("CAROM_OPEN", "0"), "refusing to listen");
    assert_refused(&mut check(&["--open", "--token-keys", &folder.keys()]), "contradict");
    for allowed in [&mut check(&["--open"]), &mut check(&["--token-keys", &folder.keys()])] {
        assert_eq!(output(allowed), "The settings are valid.");
    }
}

#[test]
fn a_flag_beats_a_variable_and_a_variable_beats_the_file() {
    let folder = Folder::new();
    let check = || program(&["--check", "--config", &folder.write("carom.toml", "listen = '0.0.0.0:1'")]);
    assert_refused(&mut check(), "0.0.0.0:1");
    assert_refused(check().env("CAROM_LISTEN", "0.0.0.0:2"), "0.0.0.0:2");
    assert_refused(check().env("CAROM_LISTEN", "0.0.0.0:2").args(["--listen", "0.0.0.0:3"]), "0.0.0.0:3");

    assert_refused(program(&["--check"]).env("CAROM_ROOM__RATE", "0"), "rate");
    output(program(&["--check", "--set", "room.rate=30"]).env("CAROM_ROOM__RATE", "0"));
}

#[test]
fn slips_are_answered_with_the_right_name() {
    let folder = Folder::new();
    let file = folder.write("carom.toml", "[limits]\nmax_room = 3");
    let expected = "unknown key `max_room`; did you mean `max_rooms`?";
    assert_refused(&mut program(&["--check", "--config", &file]), &format!("{file}: line 2: {expected}"));
    assert_refused(&mut program(&["--check", "--set", "limits.max_room=3"]), expected);
    assert_refused(program(&["--check"]).env("CAROM_LIMITS__MAX_ROOM", "3"), expected);

    let warned = program(&["--check"]).env("CAROM_LISTN", "x").env("CAROM_SERVICE_HOST", "x").output().unwrap();
    let warnings = String::from_utf8(warned.stderr).unwrap();
    assert!(warnings.contains("did you mean CAROM_LISTEN?") && !warnings.contains("SERVICE_HOST"), "{warnings}");
}

#[test]
fn a_bad_file_or_value_is_named() {
    let folder = Folder::new();
    let (missing, broken) = (folder.path("missing.tmx"), folder.write("broken.tmx", "<map"));
    for flag in ["--config", "--level", "--levels", "--rules", "--token-keys"] {
        for file in [&missing, &broken] {
            assert_refused(&mut program(&["--check", flag, file]), file);
        }
    }
    assert_refused(&mut program(&["--check", "--cert", &broken, "--key", &broken]), "no PEM certificate");
    assert_refused(&mut program(&["--check", "--cert", &broken]), "go together");
    assert_refused(&mut program(&["--check", "--record", &broken]), "not a folder");
    assert_refused(&mut program(&["--check", "--origins", "https://game.example/"]), "as \"https://game.example\"");
    assert_refused(&mut program(&["--listen", "127.0.0.1:0", "--ready-file", &format!("{missing}/ready")]), &missing);
}

#[test]
fn a_port_in_use_is_named_but_a_check_binds_nothing() {
    let (udp, tcp) = (UdpSocket::bind("127.0.0.1:0").unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
    let (udp, tcp) = (udp.local_addr().unwrap().to_string(), tcp.local_addr().unwrap().to_string());
    assert_refused(&mut program(&["--listen", &udp, "--http", "127.0.0.1:0"]), &udp);
    assert_refused(&mut program(&["--listen", "127.0.0.1:0", "--http", &tcp]), &tcp);
    output(&mut program(&["--check", "--listen", &udp, "--http", &tcp]));
}

#[test]
fn the_example_settings_are_valid() {
    let folder = Folder::new();
    let example = repository_file("deploy/carom.toml");
    output(program(&["--check", "--token-keys", &folder.keys(), "--config"]).arg(example));
}

#[test]
fn help_has_examples_and_shells_get_completions() {
    assert!(output(&mut program(&["--help"])).contains("Examples:"));
    for shell in ["bash", "zsh", "fish"] {
        assert!(output(&mut program(&["completions", shell])).contains("token-keys"));
    }
}
