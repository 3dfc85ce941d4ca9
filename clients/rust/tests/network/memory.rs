//! Clients that do not read cannot make the server hold more and more.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, Ordering};

use carom_client::Recipient;
use carom_client::wire::{Command, Input, Query, Request};
use carom_core::Move;
use carom_server::Measure;

use crate::bed::{Bed, small_box};
use crate::link::Weather;
use crate::raw::Raw;

thread_local! {
    /// Other tests run beside this one, so only its own threads count.
    static IS_COUNTED: Cell<bool> = const { Cell::new(false) };
}
static LIVE_BYTES: AtomicIsize = AtomicIsize::new(0);

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call is passed on to the system's allocator unchanged, and counting allocates nothing.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE_BYTES.fetch_add(layout.size() as isize * isize::from(IS_COUNTED.get()), Ordering::Relaxed);
        // SAFETY: the caller's promises are the ones that the system's allocator needs.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        LIVE_BYTES.fetch_sub(layout.size() as isize * isize::from(IS_COUNTED.get()), Ordering::Relaxed);
        // SAFETY: as above.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[test]
fn readers_that_stall_cost_bounded_memory() {
    IS_COUNTED.set(true);
    let mut builder = tokio::runtime::Builder::new_current_thread();
    builder.enable_time().start_paused(true).on_thread_start(|| IS_COUNTED.set(true));
    builder.build().unwrap().block_on(stall());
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
        samples.push(LIVE_BYTES.load(Ordering::Relaxed));
    }
    let peak = samples.iter().max().unwrap() - samples[0];
    assert!(peak < 3 << 20, "memory grew by {peak} bytes");
    let late_growth = samples[2399] - samples[1500];
    assert!(late_growth < 32 << 10, "memory grew by {late_growth} bytes in the last 15 seconds");
    assert_eq!((bed.counted.count(Measure::Resync), bed.counted.count(Measure::Closed("lagging"))), (3, 1));
}
