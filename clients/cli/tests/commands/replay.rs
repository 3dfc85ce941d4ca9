//! Recording a room, and `carom replay`.

use std::io::Cursor;
use std::process::Output;

use serde_json::Value;

use crate::{Host, assert_fails, carom, command, json_lines};

const SCRIPT: &str = r#####"{"op":"tiles","rows":["....","..^.","####"]}
{"op":"add","id":"hero","shape":{"box":[12,14]},"at":[8,25]}
{"op":"save"}
{"op":"step"}
{"op":"restore"}
{"op":"place","id":"hero","at":[1e9,0]}
{"op":"step"}
{"op":"hash"}
{"op":"move","id":"hero","by":[30,2]}
{"op":"step"}
{"op":"hash"}"#####;

/// Runs a command against a recording server. Gives what it printed, and the recording.
fn record(arguments: &str, input: &str) -> (Vec<Value>, Vec<u8>) {
    let folder = tempfile::tempdir().unwrap();
    let host = Host::start(|options| options.record = Some(folder.path().join("new")));
    let answers = json_lines(&carom(&format!("{arguments} {}", host.flags()), input));
    host.stop();
    let files: Vec<_> = folder.path().join("new").read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(files.len(), 1);
    (answers, std::fs::read(&files[0]).unwrap())
}

fn replay(bytes: &[u8]) -> Output {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    command("replay --json").arg(file.path()).output().unwrap()
}

#[test]
fn players_moves_replay_to_the_same_events() {
    let (figures, recording) = record("bots --room ../up --clients 4 --seconds 1 --gait walk --json", "");
    let summary = &json_lines(&replay(&recording))[0];
    assert!(figures[0]["hits"].as_u64().unwrap() > 0);
    assert_eq!((&summary["room"], &summary["cut_short"]), (&"../up".into(), &false.into()));
    assert!(summary["hits"].as_u64() >= figures[0]["hits"].as_u64(), "{summary} against {}", figures[0]);
}

#[test]
fn a_recording_is_checked_and_read_as_far_as_it_is_whole() {
    let (answers, mut recording) = record("run -", SCRIPT);
    let whole = recording.len();
    let zeros = [&recording[..], &[0; 100]].concat();
    for (bytes, ticks, hash, cut_short) in
        [(&recording[..], 3, 10, false), (&zeros, 3, 10, true), (&recording[..whole - 3], 2, 7, true)]
    {
        let summary = &json_lines(&replay(bytes))[0];
        let wanted = [&ticks.into(), &answers[hash]["hash"], &cut_short.into()];
        assert_eq!([&summary["ticks"], &summary["hash"], &summary["cut_short"]], wanted);
    }

    let thirty = recording.windows(4).rposition(|bytes| bytes == 30f32.to_le_bytes()).unwrap();
    recording[thirty..thirty + 4].copy_from_slice(&29f32.to_le_bytes());
    assert_fails(&replay(&recording), 1, "tick 2 does not have the recorded hash");
    // The simulation version follows the header, the first frame's length and its tag.
    recording[17] = 99;
    let summary = &json_lines(&replay(&recording))[0];
    assert_eq!(["ticks", "simulation", "first_difference"].map(|name| &summary[name]), [3, 99, 2]);
    recording[8] = 99;
    assert_fails(&replay(&recording), 2, "format 99");
    assert_fails(&replay(b"something else entirely"), 2, "not a Carom recording");
}

#[test]
fn a_recording_that_cannot_be_written_does_not_stop_its_room() {
    let folder = tempfile::tempdir().unwrap();
    let host = Host::start(|options| options.record = Some(folder.path().into()));
    folder.close().unwrap();
    assert_eq!(carom(&format!("run {} -", host.flags()), SCRIPT).stdout, carom("run -", SCRIPT).stdout);
    host.stop();
}

#[test]
fn damage_in_the_middle_does_not_pass_for_a_crash() {
    let (_, recording) = record("run -", SCRIPT);
    let next_frame = |&at: &usize| Some(at + 4 + u32::from_le_bytes(*recording[at..].first_chunk()?) as usize);
    let frames: Vec<_> = std::iter::successors(Some(12), next_frame).collect();
    for &at in &frames[2..frames.len() - 1] {
        for length in [0, 1 << 20, u32::MAX] {
            let mut damaged = recording.clone();
            damaged[at..at + 4].copy_from_slice(&length.to_le_bytes());
            assert_fails(&replay(&damaged), 2, "damaged");
        }
    }
    for end in frames[2]..recording.len() {
        let mut cut = carom_room::Replay::new(Cursor::new(&recording[..end]), Default::default()).unwrap();
        while cut.next_tick().unwrap().is_some() {}
        assert!(cut.is_cut_short() || frames.contains(&end));
    }
}
