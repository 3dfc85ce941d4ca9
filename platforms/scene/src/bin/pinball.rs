//! Ten seconds of pinball on the Cortex-M7 alone, to measure the code and memory that a table needs.
#![no_std]
#![no_main]

use carom_scene::board;
use carom_scene::table::{RADIUS, add_balls, flip, table};
use cortex_m_semihosting::hprintln;
use fastrand::Rng;

fn play() {
    let (mut world, flippers) = table(&mut Rng::with_seed(1));
    let balls = add_balls(&mut world);
    let mut hits = 0;
    for step in 0..600 {
        flip(&mut world, flippers, step);
        hits += world.step().hits().len();
    }
    assert!(hits > 0);
    assert!(balls.iter().all(|&ball| world.pose(ball).unwrap().at.length() < RADIUS));
    hprintln!("{} hits, with {} bytes of heap in play", hits, board::heap_used());
}

#[cortex_m_rt::entry]
fn start() -> ! {
    board::run(play)
}
