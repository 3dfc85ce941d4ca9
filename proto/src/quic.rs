//! The QUIC settings that both ends share.

use std::any::Any;
use std::sync::Arc;
use std::time::{Duration, Instant};

use quinn_proto::congestion::{BbrConfig, Controller, ControllerFactory, CubicConfig, NewRenoConfig};
use quinn_proto::{AckFrequencyConfig, RttEstimator, TransportConfig, VarInt};
use serde::{Deserialize, Serialize};

/// The protocol's name in the TLS handshake.
pub const ALPN: &[u8] = b"carom/1";

/// How long a silent peer is waited for.
const IDLE_TIMEOUT_MS: u32 = 10_000;
const KEEP_ALIVE: Duration = Duration::from_secs(2);
/// The most stream data in flight in either direction, which bounds a connection's buffers.
const WINDOW_BYTES: u32 = 4 << 20;
/// The floor under the window of [`Congestion::Steady`]: the cap that RFC 9002 puts on the initial window.
const STEADY_WINDOW_BYTES: u64 = 14_720;

/// How a connection slows down when packets are lost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Congestion {
    /// Cubic with a floor under its window, so that random loss does not starve one small packet a tick.
    ///
    /// Persistent congestion takes the floor away, as RFC 9002 requires, and it grows back as in slow start.
    #[default]
    Steady,
    /// Cubic as it is specified.
    Cubic,
    /// NewReno.
    NewReno,
    /// BBR, which quinn calls experimental.
    Bbr,
}

/// Transport settings for a connection that carries one stream and a few datagrams a tick.
///
/// The peer may open no stream; a server raises that.
#[doc(hidden)]
pub fn transport(congestion: Congestion) -> TransportConfig {
    // A packet goes each way every tick, so prompt acknowledgements would only add packets.
    let mut acks = AckFrequencyConfig::default();
    acks.ack_eliciting_threshold(VarInt::from_u32(10)).max_ack_delay(Some(Duration::from_millis(25)));

    let mut config = TransportConfig::default();
    config
        .max_idle_timeout(Some(VarInt::from_u32(IDLE_TIMEOUT_MS).into()))
        .keep_alive_interval(Some(KEEP_ALIVE))
        .max_concurrent_bidi_streams(VarInt::from_u32(0))
        .max_concurrent_uni_streams(VarInt::from_u32(0))
        .stream_receive_window(WINDOW_BYTES.into())
        .receive_window(WINDOW_BYTES.into())
        .send_window(WINDOW_BYTES.into())
        .datagram_receive_buffer_size(Some(64 << 10))
        .datagram_send_buffer_size(32 << 10)
        .ack_frequency_config(Some(acks))
        .congestion_controller_factory(match congestion {
            Congestion::Steady => Arc::new(SteadyConfig),
            Congestion::Cubic => Arc::new(CubicConfig::default()),
            Congestion::NewReno => Arc::new(NewRenoConfig::default()),
            Congestion::Bbr => Arc::new(BbrConfig::default()),
        });
    config
}

struct SteadyConfig;

impl ControllerFactory for SteadyConfig {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        Box::new(Steady { cubic: Arc::new(CubicConfig::default()).build(now, mtu), floor: STEADY_WINDOW_BYTES })
    }
}

struct Steady {
    cubic: Box<dyn Controller>,
    floor: u64,
}

impl Controller for Steady {
    fn window(&self) -> u64 {
        self.cubic.window().max(self.floor)
    }

    fn on_sent(&mut self, now: Instant, bytes: u64, last_packet: u64) {
        self.cubic.on_sent(now, bytes, last_packet);
    }

    fn on_ack(&mut self, now: Instant, sent: Instant, bytes: u64, app_limited: bool, rtt: &RttEstimator) {
        self.floor = (self.floor + bytes).min(STEADY_WINDOW_BYTES);
        self.cubic.on_ack(now, sent, bytes, app_limited, rtt);
    }

    fn on_end_acks(&mut self, now: Instant, in_flight: u64, app_limited: bool, largest_acked: Option<u64>) {
        self.cubic.on_end_acks(now, in_flight, app_limited, largest_acked);
    }

    fn on_congestion_event(&mut self, now: Instant, sent: Instant, persistent: bool, lost_bytes: u64) {
        if persistent {
            self.floor = 0;
        }
        // Cubic overlooks a loss from before its last one, and persistent congestion must not be overlooked.
        self.cubic.on_congestion_event(
            now,
            if persistent { now + Duration::from_nanos(1) } else { sent },
            persistent,
            lost_bytes,
        );
    }

    fn on_mtu_update(&mut self, mtu: u16) {
        self.cubic.on_mtu_update(mtu);
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Self { cubic: self.cubic.clone_box(), floor: self.floor })
    }

    fn initial_window(&self) -> u64 {
        self.cubic.initial_window()
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_persistent_congestion_takes_the_window_to_its_minimum() {
        let start = Instant::now();
        let mut steady = Arc::new(SteadyConfig).build(start, 1200);
        let at = |seconds| start + Duration::from_secs(seconds);
        (1..20).for_each(|second| steady.on_congestion_event(at(second), at(second), false, 1200));
        assert_eq!(steady.window(), STEADY_WINDOW_BYTES);
        steady.on_congestion_event(at(30), at(19), true, 1200);
        assert_eq!(steady.window(), 2 * 1200);
    }
}
