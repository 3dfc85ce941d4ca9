//! Both sides of the server scenes. The harness builds and runs it.
//!
//! Servers and clients talk over real QUIC on loopback. What is charged is the server's CPU time, kernel included.

#![forbid(unsafe_code)]

mod backend;
mod bare;
mod host;
mod players;

use std::cell::Cell;
use std::rc::Rc;

use workloads::Entry;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // Each client has a socket of its own.
    rlimit::increase_nofile_limit(4096)?;
    workloads::serve(|race| match race {
        "server-250" => Some(with_players(250)),
        "server-500" => Some(with_players(500)),
        "server-250-sparse" => Some(vec![
            Entry::new("Carom", || players::contender(250, 3, Rc::default())),
            Entry::new("Carom, sending in every tick", || players::contender(250, 1, Rc::default())),
        ]),
        "server-backend" => Some(with_backends(1, 100_000)),
        "server-rooms" => Some(with_backends(1000, 20)),
        _ => None,
    })
}

fn with_players(count: usize) -> Vec<Entry> {
    // Carom goes first in each round, and leaves the sizes of its packets for quinn to match.
    let measured = Rc::new(Cell::default());
    let matched = Rc::clone(&measured);
    vec![
        Entry::new("Carom", move || players::contender(count, 1, measured.clone())),
        Entry::new("bare quinn", move || bare::contender(count, matched.clone())),
    ]
}

fn with_backends(rooms: usize, bodies: usize) -> Vec<Entry> {
    vec![
        Entry::new("Carom", move || backend::served(rooms, bodies)),
        Entry::new("the same worlds in process", move || backend::in_process(rooms, bodies)),
    ]
}
