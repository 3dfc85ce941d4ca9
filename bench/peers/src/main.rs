//! The peers' side of every scene, one family to a file in `scenes/`.
//!
//! The harness starts this program with the name of a race. It prints the names of that race's peers, and then answers
//! each peer's number on its input with the outcome of that peer's next turn.

mod engines;
mod overlaps;
mod scenes;

use std::error::Error;
use std::{env, io};

fn main() -> Result<(), Box<dyn Error>> {
    let race = env::args().nth(1).ok_or("this program is for carom-bench to run")?;
    let mut peers = scenes::peers(&race).ok_or(format!("{race} has no peers"))?;
    println!("{}", peers.iter().map(|peer| peer.name.as_str()).collect::<Vec<_>>().join("\t"));
    for line in io::stdin().lines() {
        let peer = peers.get_mut(line?.parse::<usize>()?).ok_or("there is no such peer")?;
        println!("{}", peer.take_turn());
    }
    Ok(())
}
