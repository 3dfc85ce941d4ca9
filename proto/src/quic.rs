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
/// The least window under [`Congestion::Steady`]: QUIC's initial window, which any connection may use unasked.
const STEADY_WINDOW_BYTES: u64 = 14_720;

/// How a connection slows down when packets are lost.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Congestion {
    /// Cubic, but never below the initial window, so that random loss does not starve one small packet a tick.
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
        Box::new(Steady(Arc::new(CubicConfig::default()).build(now, mtu)))
    }
}

/// Another controller with a floor under its window.
struct Steady(Box<dyn Controller>);

impl Controller for Steady {
    fn window(&self) -> u64 {
        self.0.window().max(STEADY_WINDOW_BYTES)
    }

    fn on_sent(&mut self, now: Instant, bytes: u64, last_packet: u64) {
        self.0.on_sent(now, bytes, last_packet);
    }

    fn on_ack(&mut self, now: Instant, sent: Instant, bytes: u64, app_limited: bool, rtt: &RttEstimator) {
        self.0.on_ack(now, sent, bytes, app_limited, rtt);
    }

    fn on_end_acks(&mut self, now: Instant, in_flight: u64, app_limited: bool, largest_acked: Option<u64>) {
        self.0.on_end_acks(now, in_flight, app_limited, largest_acked);
    }

    fn on_congestion_event(&mut self, now: Instant, sent: Instant, persistent: bool, lost_bytes: u64) {
        self.0.on_congestion_event(now, sent, persistent, lost_bytes);
    }

    fn on_mtu_update(&mut self, mtu: u16) {
        self.0.on_mtu_update(mtu);
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(Self(self.0.clone_box()))
    }

    fn initial_window(&self) -> u64 {
        self.0.initial_window()
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
