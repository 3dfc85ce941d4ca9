//! `carom run`.

use std::io::{BufRead, BufReader, Write};

use carom_client::{Client, Join, Place, Recipient, Trust};
use carom_core::{BodyDef, Shape};
use serde_json::{Value, json};

use crate::{Host, assert_fails, carom, command, json_lines};

/// Every command, each with part of its answer after `=>`.
const TOUR: &str = include_str!("tour.txt");

fn tour_script() -> String {
    TOUR.lines().map(|line| format!("{}\r\n\n", line.split_once(" => ").unwrap().0)).collect()
}

/// Whether `answer` has all that `wanted` does. An empty list within a list stands for anything.
fn has(answer: &Value, wanted: &Value) -> bool {
    match (answer, wanted) {
        (Value::Object(answer), Value::Object(wanted)) => {
            answer.contains_key("error") == wanted.contains_key("error")
                && wanted.iter().all(|(key, wanted)| answer.get(key).is_some_and(|answer| has(answer, wanted)))
        }
        (Value::Array(answer), Value::Array(wanted)) => {
            let is_like = |(answer, wanted): (_, &Value)| *wanted == json!([]) || has(answer, wanted);
            answer.len() == wanted.len() && answer.iter().zip(wanted).all(is_like)
        }
        (Value::Number(answer), Value::Number(wanted)) => {
            (answer.as_f64().unwrap() - wanted.as_f64().unwrap()).abs() <= 0.05
        }
        _ => answer == wanted,
    }
}

#[test]
fn every_command_does_its_job() {
    let output = carom("run -", tour_script());
    let answers = json_lines(&output);
    assert_eq!((answers.len(), output.status.code()), (TOUR.lines().count(), Some(1)));
    for (line, answer) in TOUR.lines().zip(&answers) {
        assert!(
            has(answer, &serde_json::from_str(line.split_once(" => ").unwrap().1).unwrap()),
            "{line}\ngave {answer}"
        );
    }
}

/// Many bodies of every response, knocking about a level.
fn melee() -> String {
    let mut random = fastrand::Rng::with_seed(5);
    let mut point = |scale: f32| [random.f32() * scale - 20.0, random.f32() * scale - 20.0];
    let mut lines = vec![json!({"op": "world", "gravity": [0, 300]})];
    for id in 0..36 {
        let response = ["pass", "stop", "slide", "walk", "ball", "solid"][id % 6];
        lines.push(json!({"op": "add", "id": id.to_string(), "shape": {"circle": 14}, "at": point(300.0), "response": response}));
    }
    for _ in 0..15 {
        lines.extend((0..36).map(|id| json!({"op": "move", "id": id.to_string(), "by": point(40.0)})));
        lines.extend([
            json!({"op": "step"}),
            json!({"op": "ray", "from": point(300.0), "to": point(900.0)}),
            json!({"op": "hash"}),
        ]);
    }
    lines.iter().map(|line| format!("{line}\n")).collect()
}

#[test]
fn a_script_prints_the_same_bytes_here_and_over_quic() {
    let host = Host::start(|_| {});
    for (level, script) in [("", tour_script()), ("--level builtin:caverns", melee())] {
        let here = carom(&format!("run {level} -"), &script);
        let there = carom(&format!("run {level} {} -", host.flags()), &script);
        assert!(here.stdout.len() > 4000);
        assert_eq!(String::from_utf8(here.stdout), String::from_utf8(there.stdout));
        assert_eq!(here.status, there.status);
    }
}

#[test]
fn a_snapshot_carries_a_world_to_another_run() {
    let first = json_lines(&carom("run -", melee() + r#"{"op":"snapshot"}"#));
    let [.., hash, snapshot] = &first[..] else { panic!() };
    let load = json!({"op": "load", "snapshot": snapshot["snapshot"], "ids": snapshot["ids"]});
    let script =
        [json!({"op": "world", "gravity": [0, 300]}), load, json!({"op": "hash"}), json!({"op": "get", "id": "7"})];
    let second = carom("run -", script.map(|line| line.to_string()).join("\n"));
    assert_eq!((&json_lines(&second)[2], second.status.code()), (hash, Some(0)));
}

#[test]
fn a_level_or_connection_that_fails_is_status_2() {
    let (host, folder) = (Host::start(|_| {}), tempfile::tempdir().unwrap());
    let broken = folder.path().join("broken.tmx");
    std::fs::write(&broken, "<map").unwrap();
    let wrong_hash = format!("run --connect {} --cert-sha256 {} -", host.server.local_addr(), "00".repeat(32));
    assert_fails(&carom("run --level missing.tmx -", ""), 2, "missing.tmx");
    assert_fails(&command("run - --level").arg(broken).output().unwrap(), 2, "broken.tmx");
    assert_fails(&carom("run missing.jsonl", ""), 2, "missing.jsonl");
    assert_fails(&carom(&wrong_hash, ""), 2, "SHA-256");
    assert_eq!(json_lines(&carom("run -", b"{\"op\":\"\xff\"}"))[0]["error"], "bad_command");
}

#[test]
fn a_script_is_a_live_rooms_backend() {
    let host = Host::start(|options| options.limits.lag_close_ms = 600_000);
    let mut child = command(&format!("run {} --room arena -", host.flags())).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut say = |line: Value| -> Option<Value> {
        writeln!(input, "{line}").unwrap();
        Some(serde_json::from_str(&output.next()?.unwrap()).unwrap())
    };
    assert_eq!(say(json!({"op": "world"})).unwrap()["error"], "bad_command");

    let join = Join::player("arena").name("ada");
    let player =
        Client::start(carom_client::Options::new(host.server.local_addr(), Trust::pinned(&host.hash).unwrap(), join));
    player.spawn(&BodyDef::new(Shape::circle(4.0), [0.0, 0.0]), Place::Any).wait().unwrap();
    player.send(Recipient::Backends, "hello").wait().unwrap();
    let news = say(json!({"op": "news"})).unwrap();
    assert!(
        has(&news, &json!({"messages": [{"text": "hello"}], "members": [{"name": "ada", "presence": "here"}]})),
        "{news}"
    );

    // The enter comes in the next answer, however many ticks pass before it is asked for.
    let name = say(json!({"op": "bodies"})).unwrap()["bodies"][0].clone();
    let at = say(json!({"op": "get", "id": name})).unwrap()["at"].clone();
    say(json!({"op": "add", "id": "coin", "shape": {"circle": 1}, "at": at}));
    std::thread::sleep(std::time::Duration::from_millis(100));
    let step = say(json!({"op": "step"})).unwrap();
    assert!(
        step["entered"].as_array().unwrap().iter().any(|enter| enter["a"] == name && enter["b"] == "coin"),
        "{step}"
    );
    for line in [
        json!({"op": "give", "id": "coin", "to": news["members"][0]["member"]}),
        json!({"op": "send", "text": "yours"}),
        json!({"op": "see_from", "member": news["members"][0]["member"], "ids": ["coin"]}),
        json!({"op": "launch", "id": name, "speed": 500}),
        json!({"op": "exempt", "id": name, "exempt": true}),
    ] {
        assert_eq!(say(line), Some(json!({})));
    }
    assert_eq!(say(json!({"op": "get", "id": "coin"})).unwrap()["owner"], news["members"][0]["member"]);

    host.stop();
    assert_eq!(say(json!({"op": "step"})), None);
    assert_fails(&child.wait_with_output().unwrap(), 2, "shut down");
}

#[test]
fn a_script_takes_the_names_of_a_reloaded_level() {
    let folder = tempfile::tempdir().unwrap();
    let levels_with = |name: &str| {
        let file = folder.path().join("map.tmx");
        let map = format!(
            r#"<map orientation="orthogonal" width="9" height="9" tilewidth="16" tileheight="16">
            <objectgroup name="Collision"><object id="2" y="32" width="32" height="8"/></objectgroup>
            <objectgroup name="Markers"><object id="1" name="{name}" x="8" y="8"><point/></object></objectgroup></map>"#
        );
        std::fs::write(&file, map).unwrap();
        carom_server::Levels::new(carom_server::stage_of(&carom_levels::Loader::new().load_path(&file).unwrap()))
    };
    let host = Host::start(|options| options.levels = levels_with("before"));
    let mut child = command(&format!("run {} --room arena -", host.flags())).spawn().unwrap();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut marker = || {
        writeln!(input, "{}", json!({"op": "step"})).unwrap();
        writeln!(input, "{}", json!({"op": "markers"})).unwrap();
        serde_json::from_str::<Value>(&output.nth(1).unwrap().unwrap()).unwrap()["markers"][0]["name"].clone()
    };
    assert_eq!(marker(), "before");
    host.server.set_levels(levels_with("after"));
    assert!((0..300).any(|_| marker() == "after"));
    drop(input);
    assert!(child.wait().unwrap().success());
}

#[test]
fn a_line_past_a_limit_is_refused_and_the_script_goes_on() {
    let many_values = format!(r#"{{"op":"static","id":"a","shape":{{"chain":[{}[0,0]]}}}}"#, "[0,0],".repeat(1 << 20));
    let many_bytes = format!(r#"{{"op":"get","id":"{}"}}"#, "a".repeat(128 << 20));
    let commas_as_text = format!(r#"{{"op":"add","shape":"point","id":"\"{}"}}"#, ",".repeat(3 << 20));
    let answers = json_lines(&carom("run -", [many_values, many_bytes, commas_as_text].join("\n")));
    for (answer, limit) in answers.iter().zip(["2097152 values", "128 MiB"]) {
        assert!(answer["error"] == "out_of_range" && answer["message"].as_str().unwrap().contains(limit), "{limit}");
    }
    assert_eq!(answers[2..], [json!({})]);
}

#[test]
fn a_maps_lift_runs_in_scripts_and_in_rooms() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("lift.tmx");
    let map = r#"<map orientation="orthogonal" width="9" height="9" tilewidth="16" tileheight="16">
        <objectgroup name="Collision"><object id="2"><polyline points="0,0 60000,0"/></object>
        <object id="1" width="32" height="8"><properties><property name="path" value="2"/></properties></object>
        </objectgroup></map>"#;
    std::fs::write(&file, map).unwrap();
    let stage = carom_server::stage_of(&carom_levels::Loader::new().load_path(&file).unwrap());
    let host = Host::start(|options| options.levels = carom_server::Levels::new(stage));
    let offline = format!("--level {}", file.display());
    for flags in [offline.clone(), format!("{offline} {}", host.flags()), format!("{} --room main", host.flags())] {
        let step = &json_lines(&carom(&format!("run {flags} -"), r#"{"op":"step"}"#))[0];
        assert_eq!(
            step["moved"][0]["at"][0].as_f64(),
            step["tick"].as_f64().map(|tick| 16.0 + tick),
            "{flags}: {step}"
        );
    }
}
