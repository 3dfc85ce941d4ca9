//! Clients that stall, drop out or change address cannot make the server hold more and more.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, Ordering};

use carom_client::wire::{Command, Input, Query, Request};
use carom_client::{Join, Place, Recipient};
use carom_core::Move;
use carom_server::Measure;

use crate::bed::{Bed, Heard, ROOM, server_options, small_box};
use crate::link::Weather;
use crate::raw::Raw;

thread_local! {
    /// Tests run beside each other, so each counts the live bytes of its own threads.
    static LIVE_BYTES: Cell<Option<&'static AtomicIsize>> = const { Cell::new(None) };
}

/// Adds to this test's live bytes, and gives what they were.
fn count(bytes: isize) -> isize {
    LIVE_BYTES.get().map_or(0, |live| live.fetch_add(bytes, Ordering::Relaxed))
}

fn live_bytes() -> isize {
    count(0)
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call is passed on to the system's allocator unchanged, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller's promises are the ones that the system's allocator needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn run_counted(test: impl Future<Output = ()>) {
    let live = Some(&*Box::leak(Box::default()));
    LIVE_BYTES.set(live);
    let mut builder = tokio::runtime::Builder::new_current_thread();
    builder.enable_time().start_paused(true).on_thread_start(move || LIVE_BYTES.set(live));
    builder.build().unwrap().block_on(test);
}

#[test]
fn readers_that_stall_cost_bounded_memory() {
    run_counted(stall());
}

#[test]
fn disconnects_and_new_addresses_cost_bounded_memory() {
    run_counted(churn());
}

async fn stall() {
    // With no closing for lag, nothing but the bounds on the queues holds memory down.
    let bed = Bed::with(1, |options| options.limits.lag_close_ms = 1_000_000);
    let backend = bed.backend().await;
    let mut crowd = Vec::new();
    for index in 0..10 {
        crowd.push(backend.add(&small_box([1000.0 + index as f32, 0.0])).await.unwrap());
    }
    // One takes no events; one reads nothing but keeps asking; one reads nothing and is sent messages.
    let _idle = bed.player(&small_box([1000.0, 0.0]), Weather::CLEAR).await;
    let mut asker = Raw::player(&bed).await;
    asker.spawn(&small_box([1000.0, 0.0])).await;
    let neighbour = crowd[0].into();
    tokio::spawn(async move {
        loop {
            let request = asker.next_request(Request::Query(Query::Definitions(vec![neighbour; 16])));
            asker.write(&request).await;
        }
    });
    let deaf = Raw::player(&bed).await;

    let mut samples = Vec::new();
    for tick in 0..2400 {
        let by = Move::new([if tick % 20 < 10 { 3.0 } else { -3.0 }, 0.0]);
        backend.command(Command::Move(crowd.iter().map(|&body| (body.into(), by.into())).collect()));
        backend.send(Recipient::Member(4), vec![0; 1000]);
        deaf.send_input(Input { ack: 1, first: 1, moves: Vec::new() });
        backend.step().await.unwrap();
        samples.push(live_bytes());
    }
    let peak = samples.iter().max().unwrap() - samples[0];
    assert!(peak < 3 << 20, "memory grew by {peak} bytes");
    let late_growth = samples[2399] - samples[1500];
    assert!(late_growth < 32 << 10, "memory grew by {late_growth} bytes in the last 15 seconds");
    assert_eq!((bed.counted.count(Measure::Resync), bed.counted.count(Measure::Closed("lagging"))), (3, 1));
}

async fn churn() {
    const ROUNDS: usize = 40;
    // The bed's own observer would keep a record of every disconnect.
    let bed = Bed::with(1, |options| (options.room.rate, options.observer) = (5, server_options().0.observer));
    let mut player = bed.player(&small_box([1000.0, 0.0]), Weather::CLEAR).await;
    let mut samples = Vec::with_capacity(ROUNDS);
    for round in 0..ROUNDS {
        // One player changes address, loses its connection and resumes. Another comes and goes.
        let visitor = bed.join(Join::player(ROOM)).await;
        visitor.spawn(&small_box([0.0, 0.0]), Place::At([1004.0, 0.0])).await.unwrap();
        player.socket.move_to([198, 51, 100, round as u8]);
        player.play(2, |_| [0.0, 0.0]).await;
        player.rest(1.0).await;
        drop(visitor);
        for (weather, seconds) in [(Weather::CUT, 12.0), (Weather::CLEAR, 8.0)] {
            player.socket.set_weather(weather);
            player.rest(seconds).await;
        }
        player.heard = Heard::default();
        samples.push(live_bytes());
    }
    let stats = player.client.stats();
    assert_eq!((stats.reconnects, stats.moves_applied), (ROUNDS as u64, 2 * ROUNDS as u64));
    // The simulated network remembers every address, and TLS its latest sessions. That is under 1 KiB a round.
    let late_growth = samples[ROUNDS - 1] - samples[ROUNDS / 2];
    assert!(late_growth < 20 << 10, "memory grew by {late_growth} bytes in the last 20 rounds");
}
