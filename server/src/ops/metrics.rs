//! The server's measurements as Prometheus metrics.
//!
//! No label holds a name that a client chose, so clients cannot grow the set of series.

use std::sync::atomic::AtomicU64;

use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::Histogram;
use prometheus_client::registry::{Metric, Registry};

use super::kernel;
use crate::{Measure, Observer, RoomSummary, Server};

pub(super) const CONTENT_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// Bounds in seconds, with one at a tick of 60 Hz.
const TICK_BUCKETS: [f64; 10] = [0.0001, 0.00025, 0.0005, 0.001, 0.002, 0.004, 0.008, 0.0167, 0.0333, 0.1];
const DELAY_BUCKETS: [f64; 10] = [0.001, 0.005, 0.01, 0.02, 0.04, 0.08, 0.15, 0.3, 0.6, 1.2];

type Labelled<M> = Family<[(&'static str, &'static str); 1], M>;

/// What has been counted since the server started.
pub(super) struct Metrics {
    registry: Registry,
    tick: Histogram,
    phases: Labelled<Counter<f64, AtomicU64>>,
    overruns: Counter,
    moves_applied: Counter,
    moves_late: Counter,
    moves_refused: Counter,
    move_age: Histogram,
    requests_refused: Labelled<Counter>,
    resyncs: Counter,
    round_trip: Histogram,
    packets_sent: Counter,
    packets_lost: Counter,
    bytes_sent: Counter,
    bytes_received: Counter,
    joins: Counter,
    closes: Labelled<Counter>,
    retries: Counter,
    room_panics: Counter,
    saves_failed: Counter,
    saves_set_aside: Counter,
    logic_errors: Counter,
    recordings_failed: Counter,
}

impl Metrics {
    pub fn new() -> Self {
        let mut all = Listing::new();
        Self {
            tick: all.histogram("tick_seconds", "The time that one tick of one room took", TICK_BUCKETS),
            phases: all.add("tick_phase_seconds", "Tick time by phase"),
            overruns: all.add("tick_overruns", "Ticks skipped because a room ran late"),
            moves_applied: all.add("moves_applied", "Players' moves that were applied"),
            moves_late: all.add("moves_late", "Moves applied after the tick that they named"),
            moves_refused: all.add("moves_refused", "Moves that broke a rule and were dropped"),
            move_age: all.histogram("move_age_seconds", "The time from a move's arrival to its tick", DELAY_BUCKETS),
            requests_refused: all.add("requests_refused", "Requests answered with an error, by code"),
            resyncs: all.add("resyncs", "Resyncs sent to clients that had fallen behind"),
            round_trip: all.histogram("round_trip_seconds", "Each connection's round trip, each second", DELAY_BUCKETS),
            packets_sent: all.add("packets_sent", "QUIC packets sent"),
            packets_lost: all.add("packets_lost", "QUIC packets sent and lost"),
            bytes_sent: all.add("sent_bytes", "Bytes sent"),
            bytes_received: all.add("received_bytes", "Bytes received"),
            joins: all.add("joins", "Clients that joined a room"),
            closes: all.add("closes", "Connections refused or closed, by reason"),
            retries: all.add("address_validations", "New clients that were asked to prove their address"),
            room_panics: all.add("room_panics", "Rooms that ended in a panic"),
            logic_errors: all.add("logic_errors", "Errors of game logic that no client was waiting for"),
            saves_failed: all.add("saves_failed", "Saves of rooms that could not be written"),
            saves_set_aside: all.add("saves_set_aside", "Saves of rooms that could not be used"),
            recordings_failed: all.add("recordings_failed", "Recordings given up because of the disk"),
            registry: all.0,
        }
    }

    /// The counts and the present state of `server`, in the OpenMetrics text format.
    pub fn render(&self, server: &Server) -> String {
        use prometheus_client::encoding::text::{encode, encode_registry};
        let mut text = String::new();
        // Writing to a string cannot fail.
        let _ = encode_registry(&mut text, &self.registry).and_then(|()| encode(&mut text, &present_state(server)));
        text
    }
}

impl Observer for Metrics {
    fn observe(&self, measure: Measure) {
        let add = |counter: &Counter, count| _ = counter.inc_by(count);
        match measure {
            Measure::Tick(time) => self.tick.observe(time.as_secs_f64()),
            Measure::Phase(name, time) => _ = self.phases.get_or_create(&[("phase", name)]).inc_by(time.as_secs_f64()),
            Measure::Overruns(count) => add(&self.overruns, count),
            Measure::MovesApplied(count) => add(&self.moves_applied, count),
            Measure::MovesLate(count) => add(&self.moves_late, count),
            Measure::MovesRefused(count) => add(&self.moves_refused, count),
            Measure::MoveAge(age) => self.move_age.observe(age.as_secs_f64()),
            Measure::RequestRefused(code) => add(&self.requests_refused.get_or_create(&[("code", code)]), 1),
            Measure::Resync => add(&self.resyncs, 1),
            Measure::Link { round_trip, packets_sent, packets_lost, bytes_sent, bytes_received, .. } => {
                self.round_trip.observe(round_trip.as_secs_f64());
                add(&self.packets_sent, packets_sent);
                add(&self.packets_lost, packets_lost);
                add(&self.bytes_sent, bytes_sent);
                add(&self.bytes_received, bytes_received);
            }
            Measure::Joined => add(&self.joins, 1),
            Measure::Closed(reason) => add(&self.closes.get_or_create(&[("reason", reason)]), 1),
            Measure::Retry => add(&self.retries, 1),
            Measure::RoomPanicked => add(&self.room_panics, 1),
            Measure::LogicFailed => add(&self.logic_errors, 1),
            Measure::SaveFailed => add(&self.saves_failed, 1),
            Measure::SaveSetAside => add(&self.saves_set_aside, 1),
            Measure::RecordingFailed => add(&self.recordings_failed, 1),
            _ => {}
        }
    }
}

/// What is read afresh for each scrape.
fn present_state(server: &Server) -> Registry {
    let rooms = server.rooms();
    let total = |count: fn(&RoomSummary) -> usize| rooms.iter().map(count).sum::<usize>() as i64;
    let mut all = Listing::new();
    all.add::<Gauge>("rooms", "Rooms that are open").set(rooms.len() as i64);
    all.add::<Gauge>("bodies", "Bodies in all rooms").set(total(|room| room.bodies));
    all.add::<Gauge>("connections", "Connections that are open").set(server.connections() as i64);
    all.add::<Gauge>("draining", "1 once the server takes no new players").set(server.is_draining().into());
    let clients: Labelled<Gauge> = all.add("clients", "Clients in rooms, by role");
    clients.get_or_create(&[("role", "player")]).set(total(|room| room.players));
    clients.get_or_create(&[("role", "spectator")]).set(total(|room| room.spectators));
    clients.get_or_create(&[("role", "backend")]).set(total(|room| room.backends));
    if let Some(drops) = kernel::dropped_datagrams(server.local_addr()) {
        all.add::<Counter>("kernel_drops", "Datagrams that found the socket's buffer full").inc_by(drops);
    }
    all.0
}

/// A registry that hands back what is registered.
struct Listing(Registry);

impl Listing {
    fn new() -> Self {
        Self(Registry::with_prefix("carom"))
    }

    fn add<M: Metric + Clone + Default>(&mut self, name: &str, help: &str) -> M {
        let metric = M::default();
        self.0.register(name, help, metric.clone());
        metric
    }

    fn histogram(&mut self, name: &str, help: &str, buckets: [f64; 10]) -> Histogram {
        let histogram = Histogram::new(buckets);
        self.0.register(name, help, histogram.clone());
        histogram
    }
}
