//! `carom run --connect` does not wait for each line's answer.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use tokio::net::UdpSocket;

use crate::{Host, carom, json_lines};

/// Relays one client's packets to the host, each way after this delay.
fn slow_link(host: &Host, delay: Duration) -> SocketAddr {
    let socket = Arc::new(host.runtime.block_on(UdpSocket::bind("127.0.0.1:0")).unwrap());
    let (address, server) = (socket.local_addr().unwrap(), host.server.local_addr());
    host.runtime.spawn(async move {
        let (mut client, mut buffer) = (None, [0; 2048]);
        while let Ok((length, from)) = socket.recv_from(&mut buffer).await {
            let client = *client.get_or_insert(from);
            let (socket, packet) = (socket.clone(), buffer[..length].to_vec());
            tokio::spawn(async move {
                tokio::time::sleep(delay).await;
                socket.send_to(&packet, if from == server { client } else { server }).await
            });
        }
    });
    address
}

#[test]
fn forty_bullets_cost_a_few_round_trips() {
    let host = Host::start(|_| {});
    let address = slow_link(&host, Duration::from_millis(50));
    let bullets = (0..40).map(|n| {
        let add = json!({"op": "add", "id": format!("b{n}"), "shape": "point", "at": [0, -100]});
        format!("{add}\n{}\n", json!({"op": "move", "id": format!("b{n}"), "by": [1, 0]}))
    });
    let script = format!("{0}\n{1}{0}\n", json!({"op": "step"}), bullets.collect::<String>());
    let output = carom(&format!("run --connect {address} --cert-sha256 {} --room main -", host.hash), script);
    let answers = json_lines(&output);
    assert!(output.status.success() && answers.len() == 82, "{answers:?}");
    let ticks = answers[81]["tick"].as_u64().unwrap() - answers[0]["tick"].as_u64().unwrap();
    println!("{ticks} ticks");
    // A round trip is 6 ticks, so one for each line would be 480.
    assert!(ticks < 160, "{ticks} ticks");
}

#[test]
fn lines_that_depend_on_each_other_give_the_same_bytes_as_offline() {
    let mut script = String::from("{\"op\":\"step\"}\n");
    let mut seed = 1u64;
    let mut pick = |choices: u64| {
        seed = seed * 48_271 % 2_147_483_647;
        seed % choices
    };
    for number in 0..3000 {
        // Each id is new for a while, and is then used, reused and misused.
        let [id, other] = [pick(4), pick(4)].map(|offset| format!("b{}", number / 8 + offset));
        let line = match pick(16) {
            0..4 => json!({"op": "add", "id": id, "shape": {"circle": pick(5) as i64 - 1}, "at": [pick(99), 0]}),
            4..7 => json!({"op": "move", "id": id, "by": [pick(9), 1]}),
            7 => json!({"op": "place", "id": id, "at": [pick(99), 5]}),
            8 => json!({"op": "remove", "id": id}),
            9 => json!({"op": "attach", "id": id, "to": other}),
            10 => json!({"op": "user", "id": id, "user": number}),
            11 => json!({"op": "velocity", "id": id, "spin": 1}),
            12 => json!({"op": "give", "id": id}),
            13 => json!({"op": "nonsense"}),
            14 => json!({"op": "get", "id": id}),
            _ => json!({"op": if pick(2) == 0 { "step" } else { "hash" }}),
        };
        script += &format!("{line}\n");
    }
    let host = Host::start(|_| {});
    let [offline, online] = [String::new(), host.flags()].map(|flags| carom(&format!("run {flags} -"), &script));
    assert_eq!(json_lines(&offline).len(), 3001);
    for (number, (offline, online)) in json_lines(&offline).iter().zip(json_lines(&online)).enumerate() {
        assert_eq!(*offline, online, "line {number}");
    }
    assert!(offline.stdout == online.stdout && offline.status == online.status);
}
