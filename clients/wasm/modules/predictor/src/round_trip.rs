//! The round trip, timed with pings, since browsers do not give their transport's estimate.

use std::collections::VecDeque;
use std::time::Duration;

use carom_proto::client::{Instant, RequestId, Session};
use carom_proto::wire::Request;

const PERIOD: Duration = Duration::from_millis(250);
const SAMPLES: usize = 7;

#[derive(Default)]
pub struct RoundTrip {
    samples: VecDeque<Duration>,
    last_sent: Option<Instant>,
    in_flight: Option<RequestId>,
}

impl RoundTrip {
    pub fn ping_if_due(&mut self, session: &mut Session, now: Instant) {
        if session.is_ready() && self.in_flight.is_none() && self.last_sent.is_none_or(|sent| now >= sent + PERIOD) {
            self.in_flight = Some(session.request(Request::Ping));
            self.last_sent = Some(now);
        }
    }

    /// Takes any answer, and gives a new estimate if it was to the ping.
    pub fn answered(&mut self, id: RequestId, now: Instant) -> Option<Duration> {
        self.in_flight.take_if(|ping| *ping == id)?;
        self.samples.push_front(now.duration_since(self.last_sent?));
        self.samples.truncate(SAMPLES);
        // The median, since a ping that was lost and sent again says nothing of the link's delay.
        let mut sorted = Vec::from(self.samples.clone());
        sorted.sort_unstable();
        Some(sorted[(sorted.len() - 1) / 2])
    }
}
