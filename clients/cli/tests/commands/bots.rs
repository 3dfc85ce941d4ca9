//! `carom bots` and `carom demo`.

use crate::{Host, assert_fails, carom, json_lines};

#[test]
fn bots_have_every_move_applied_and_every_enter_matched() {
    let host = Host::start(|_| {});
    for gait in ["roam", "walk"] {
        let flags = format!("{} --clients 8 --seconds 2 --gait {gait} --shape mixed --json", host.flags());
        let output = carom(&format!("bots {flags}"), "");
        let figures = &json_lines(&output)[0];
        let count = |name: &str| figures[name].as_u64().unwrap();
        assert!(output.status.success() && count("moves_sent") > 0 && count("hits") > 0, "{figures}");
        let wanted = [count("moves_sent"), count("entered"), 0, 0];
        assert_eq!(["moves_applied", "exited", "unbalanced", "corrections"].map(count), wanted, "{figures}");
        assert!(figures["latency_ms"]["p50"].as_f64().unwrap() > 0.0);
    }
}

#[test]
fn bots_can_be_given_lag() {
    let host = Host::start(|_| {});
    let output =
        carom(&format!("bots {} --clients 2 --seconds 1 --round-trip 120 --jitter 5 --json", host.flags()), "");
    assert!(json_lines(&output)[0]["latency_ms"]["p50"].as_f64().unwrap() >= 110.0, "{output:?}");
    assert_fails(&carom("demo --loss 3", ""), 2, "from 0 to 1");
}

#[test]
fn bots_that_cannot_all_join_say_why() {
    let host = Host::start(|options| options.room.max_members = 2);
    assert_fails(&carom(&format!("bots {} --clients 3 --seconds 1", host.flags()), ""), 2, "limit of 2 members");
    assert_fails(&carom(&format!("bots {} --seconds NaN", host.flags()), ""), 2, "number of seconds");
}

#[test]
fn the_demo_runs_by_itself() {
    let output = carom("demo --seconds 1.5 --bots 4", "");
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success() && text.contains("applied (100.00%)") && text.contains(" 0 unbalanced"),
        "{output:?}"
    );
    assert_fails(&carom("demo --level missing.tmx", ""), 2, "missing.tmx");
}
