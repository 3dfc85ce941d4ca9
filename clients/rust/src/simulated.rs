//! A worse link than the real one, made by holding back and dropping the client's UDP packets.

use std::collections::BTreeMap;
use std::future::poll_fn;
use std::io::{self, IoSliceMut};
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use quinn::udp::{RecvMeta, Transmit};
use quinn::{AsyncUdpSocket, UdpPoller};
use tokio::time::{Instant, Sleep, sleep_until};

use crate::{Code, Fault};

/// With a longer round trip or more jitter, the connection would time out.
const LONGEST: Duration = Duration::from_secs(5);
/// Packets beyond these are dropped, as by a router whose queue is full.
const MAX_HELD: usize = 1 << 14;

/// Lag and loss to add to the real link, so as to meet them before players do. The default adds none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct SimulatedLink {
    /// Added to the round trip, half each way.
    pub round_trip: Duration,
    /// The most that a packet is early or late, which also reorders packets.
    pub jitter: Duration,
    /// The share of packets that is lost each way, from 0 to 1.
    pub loss: f32,
}

impl SimulatedLink {
    /// A link with this round trip, jitter and share of lost packets.
    pub fn new(round_trip: Duration, jitter: Duration, loss: f32) -> Self {
        Self { round_trip, jitter, loss }
    }

    /// Checks the ranges.
    ///
    /// # Errors
    /// [`Code::OutOfRange`] if the loss is not from 0 to 1, or a time is over five seconds.
    pub fn check(&self) -> Result<(), Fault> {
        let problem = if !(0.0..=1.0).contains(&self.loss) {
            format!("a simulated link loses a share of packets from 0 to 1, not {}", self.loss)
        } else if self.round_trip.max(self.jitter) > LONGEST {
            format!("a simulated link's round trip and jitter are at most {LONGEST:?}")
        } else {
            return Ok(());
        };
        Err(Fault::new(Code::OutOfRange, problem))
    }

    pub(crate) fn around(self, socket: Arc<dyn AsyncUdpSocket>) -> Arc<dyn AsyncUdpSocket> {
        if self == Self::default() {
            return socket;
        }
        let timer = Box::pin(sleep_until(Instant::now()));
        let held = Held { random: fastrand::Rng::new(), arriving: BTreeMap::new(), count: 0, timer };
        Arc::new(SimulatedSocket { socket, link: self, held: held.into() })
    }

    /// When a packet that sets out now arrives, if it does.
    fn arrival(&self, random: &mut fastrand::Rng) -> Option<Instant> {
        let delay = (self.round_trip / 2 + self.jitter.mul_f32(2.0 * random.f32())).saturating_sub(self.jitter);
        (random.f32() >= self.loss).then(|| Instant::now() + delay)
    }
}

#[derive(Debug)]
struct SimulatedSocket {
    socket: Arc<dyn AsyncUdpSocket>,
    link: SimulatedLink,
    held: Mutex<Held>,
}

#[derive(Debug)]
struct Held {
    random: fastrand::Rng,
    /// Received packets by when they are due, and then by their count.
    arriving: BTreeMap<(Instant, u64), (RecvMeta, Vec<u8>)>,
    count: u64,
    timer: Pin<Box<Sleep>>,
}

impl SimulatedSocket {
    fn lock(&self) -> MutexGuard<'_, Held> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Held {
    /// Holds each of the packets that the system has handed over as one.
    fn receive(&mut self, link: &SimulatedLink, meta: RecvMeta, bytes: &[u8]) {
        for packet in bytes.chunks(meta.stride.max(1)) {
            let Some(due) = link.arrival(&mut self.random).filter(|_| self.arriving.len() < MAX_HELD) else { continue };
            self.count += 1;
            self.arriving.insert((due, self.count), (RecvMeta { len: packet.len(), ..meta }, packet.into()));
        }
    }
}

impl AsyncUdpSocket for SimulatedSocket {
    fn try_send(&self, transmit: &Transmit) -> io::Result<()> {
        let Some(due) = self.link.arrival(&mut self.lock().random) else { return Ok(()) };
        let (socket, contents) = (self.socket.clone(), transmit.contents.to_vec());
        let Transmit { destination, ecn, src_ip, segment_size, .. } = *transmit;
        tokio::spawn(async move {
            sleep_until(due).await;
            let mut poller = socket.clone().create_io_poller();
            poll_fn(|context| poller.as_mut().poll_writable(context)).await?;
            // One that cannot be sent counts as lost.
            socket.try_send(&Transmit { destination, ecn, contents: &contents, segment_size, src_ip })
        });
        Ok(())
    }

    fn poll_recv(
        &self,
        context: &mut Context,
        buffers: &mut [IoSliceMut],
        metas: &mut [RecvMeta],
    ) -> Poll<io::Result<usize>> {
        let held = &mut *self.lock();
        while let Poll::Ready(count) = self.socket.poll_recv(context, buffers, metas)? {
            for (buffer, &meta) in buffers.iter().zip(&metas[..count]) {
                held.receive(&self.link, meta, &buffer[..meta.len]);
            }
        }
        let Some(next) = held.arriving.first_entry() else { return Poll::Pending };
        held.timer.as_mut().reset(next.key().0);
        ready!(held.timer.as_mut().poll(context));
        let (meta, packet) = next.remove();
        buffers[0][..packet.len()].copy_from_slice(&packet);
        metas[0] = meta;
        Poll::Ready(Ok(1))
    }

    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        self.socket.clone().create_io_poller()
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    fn max_receive_segments(&self) -> usize {
        self.socket.max_receive_segments()
    }

    fn may_fragment(&self) -> bool {
        self.socket.may_fragment()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn packets_are_delayed_and_lost_as_asked() {
        let link = SimulatedLink::new(Duration::from_millis(120), Duration::from_millis(10), 0.25);
        let mut random = fastrand::Rng::with_seed(1);
        let delays = (0..4000).filter_map(|_| link.arrival(&mut random)).map(|due| (due - Instant::now()).as_millis());
        let delays: Vec<_> = delays.collect();
        assert!((2900..3100).contains(&delays.len()), "{} arrived", delays.len());
        assert_eq!((delays.iter().min(), delays.iter().max()), (Some(&50), Some(&69)));
    }
}
