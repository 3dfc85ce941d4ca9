//! What the bots have seen between them.

use std::collections::BTreeMap;
use std::fmt;
use std::process::ExitCode;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use carom_client::Fault;
use serde::Serialize;

/// Latencies are kept to a tenth of a millisecond.
const BUCKETS_PER_MS: f64 = 10.0;

pub struct Tally(Mutex<Counts>);

#[derive(Clone, Default, Serialize)]
pub struct Counts {
    pub clients: usize,
    /// Bots whose session ended before their time.
    pub lost: usize,
    pub moves_sent: u64,
    pub moves_applied: u64,
    pub moves_refused: u64,
    pub hits: u64,
    pub entered: u64,
    pub exited: u64,
    pub unbalanced: u64,
    pub corrections: u64,
    pub resyncs: u64,
    pub reconnects: u64,
    #[serde(skip)]
    latencies: BTreeMap<u64, u64>,
    #[serde(skip)]
    started: Option<Instant>,
    #[serde(skip)]
    stopped: Option<Instant>,
}

#[derive(Serialize)]
pub struct Figures {
    #[serde(flatten)]
    pub counts: Counts,
    pub seconds: f64,
    /// From making a move to having the tick that answers it.
    pub latency_ms: Percentiles,
}

#[derive(Serialize)]
pub struct Percentiles {
    pub p50: f64,
    pub p90: f64,
    pub p95: f64,
    pub p99: f64,
    pub max: f64,
}

impl Tally {
    pub fn new(clients: usize) -> Self {
        Self(Mutex::new(Counts { clients, ..Counts::default() }))
    }

    pub fn counts(&self) -> MutexGuard<'_, Counts> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn start(&self) {
        self.counts().started = Some(Instant::now());
    }

    pub fn stop(&self) {
        self.counts().stopped = Some(Instant::now());
    }

    pub fn lose(&self, fault: &Fault) {
        let mut counts = self.counts();
        counts.lost += 1;
        if counts.lost == 1 {
            eprintln!("carom: a bot lost its place: {fault}");
        }
    }

    pub fn figures(&self) -> Figures {
        let counts = self.counts().clone();
        let played = counts.started.map(|started| counts.stopped.unwrap_or_else(Instant::now) - started);
        let [p50, p90, p95, p99, max] = [0.5, 0.9, 0.95, 0.99, 1.0].map(|share| counts.latency_ms(share));
        let seconds = played.unwrap_or_default().as_millis() as f64 / 1000.0;
        Figures { counts, seconds, latency_ms: Percentiles { p50, p90, p95, p99, max } }
    }
}

impl Counts {
    pub fn add_latency(&mut self, latency: Duration) {
        *self.latencies.entry((latency.as_secs_f64() * 1000.0 * BUCKETS_PER_MS).ceil() as u64).or_default() += 1;
    }

    /// The latency that this share of the moves were within.
    fn latency_ms(&self, share: f64) -> f64 {
        let (wanted, mut seen) = (self.latencies.values().sum::<u64>() as f64 * share, 0);
        let bucket = self.latencies.iter().find(|&(_, count)| {
            seen += count;
            seen as f64 >= wanted
        });
        bucket.map_or(0.0, |(&bucket, _)| bucket as f64 / BUCKETS_PER_MS)
    }
}

impl Figures {
    pub fn exit_code(&self) -> ExitCode {
        if self.counts.lost == 0 && self.counts.unbalanced == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}

impl fmt::Display for Figures {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Counts { clients, lost, moves_sent, moves_applied, moves_refused, corrections, .. } = self.counts;
        let Counts { hits, entered, exited, unbalanced, resyncs, reconnects, .. } = self.counts;
        let Percentiles { p50, p90, p99, max, .. } = self.latency_ms;
        let percent = 100.0 * moves_applied as f64 / moves_sent.max(1) as f64;
        writeln!(
            f,
            "bots     {clients} for {:.1} s: {lost} lost, {reconnects} reconnects, {resyncs} resyncs",
            self.seconds
        )?;
        writeln!(
            f,
            "moves    {moves_sent} sent, {moves_applied} applied ({percent:.2}%), {moves_refused} refused, {corrections} corrections"
        )?;
        writeln!(f, "events   {hits} hits, {entered} enters, {exited} exits, {unbalanced} unbalanced")?;
        write!(f, "latency  p50 {p50} ms, p90 {p90} ms, p99 {p99} ms, max {max} ms, from a move to its result")
    }
}
