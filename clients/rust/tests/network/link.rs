//! An in-memory network that delays, loses, repeats and reorders packets, by a seed.

use std::collections::HashMap;
use std::io::{self, IoSliceMut};
use std::net::SocketAddr;
use std::pin::Pin;
use std::sync::{Arc, Mutex, Weak};
use std::task::{Context, Poll, ready};
use std::time::Duration;

use quinn::udp::{RecvMeta, Transmit};
use quinn::{AsyncUdpSocket, Endpoint, EndpointConfig, TokioRuntime, UdpPoller};
use tokio::sync::mpsc;

/// What happens to packets to and from one socket.
#[derive(Clone, Copy, Debug, Default)]
pub struct Weather {
    /// The mean one-way delay.
    pub delay_ms: u64,
    /// The most that a delay differs from the mean, which is what reorders packets.
    pub jitter_ms: u64,
    pub loss: f64,
    pub repeats: f64,
}

impl Weather {
    pub const CLEAR: Self = Self { delay_ms: 1, jitter_ms: 0, loss: 0.0, repeats: 0.0 };
    pub const DISTANT: Self = Self { delay_ms: 75, ..Self::CLEAR };
    pub const LOSSY: Self = Self { delay_ms: 60, loss: 0.03, ..Self::CLEAR };
    pub const FOUL: Self = Self { delay_ms: 75, jitter_ms: 25, loss: 0.1, repeats: 0.05 };
    pub const CUT: Self = Self { loss: 1.0, ..Self::CLEAR };
}

#[derive(Debug)]
pub struct Network {
    hosts: Mutex<HashMap<SocketAddr, Weak<Socket>>>,
    random: Mutex<fastrand::Rng>,
}

impl Network {
    pub fn new(seed: u64) -> Arc<Self> {
        Arc::new(Self { hosts: Mutex::default(), random: fastrand::Rng::with_seed(seed).into() })
    }

    pub fn socket(self: &Arc<Self>, weather: Weather) -> Arc<Socket> {
        let (mail, inbox) = mpsc::unbounded_channel();
        let address = SocketAddr::from(([0; 4], 0)).into();
        let socket =
            Arc::new(Socket { network: self.clone(), address, weather: weather.into(), mail, inbox: inbox.into() });
        socket.move_to([192, 0, 2, 1]);
        socket
    }
}

#[derive(Debug)]
pub struct Socket {
    network: Arc<Network>,
    address: Mutex<SocketAddr>,
    weather: Mutex<Weather>,
    mail: mpsc::UnboundedSender<(SocketAddr, Vec<u8>)>,
    inbox: Mutex<mpsc::UnboundedReceiver<(SocketAddr, Vec<u8>)>>,
}

impl Socket {
    pub fn endpoint(self: Arc<Self>) -> Endpoint {
        Endpoint::new_with_abstract_socket(EndpointConfig::default(), None, self, Arc::new(TokioRuntime)).unwrap()
    }

    pub fn set_weather(&self, weather: Weather) {
        *self.weather.lock().unwrap() = weather;
    }

    /// Takes a new address without telling its owner, as behind a router. The old one stops working.
    pub fn move_to(self: &Arc<Self>, host: [u8; 4]) {
        let mut hosts = self.network.hosts.lock().unwrap();
        let new = SocketAddr::from((host, 1000 + hosts.len() as u16));
        hosts.insert(std::mem::replace(&mut self.address.lock().unwrap(), new), Weak::new());
        hosts.insert(new, Arc::downgrade(self));
    }
}

impl AsyncUdpSocket for Socket {
    fn try_send(&self, transmit: &Transmit) -> io::Result<()> {
        let Some(to) = self.network.hosts.lock().unwrap().get(&transmit.destination).and_then(Weak::upgrade) else {
            return Ok(());
        };
        // One end is the server, whose own weather is none at all.
        let ends = [*self.weather.lock().unwrap(), *to.weather.lock().unwrap()];
        let Weather { delay_ms, jitter_ms, loss, repeats } = ends[usize::from(ends[0].delay_ms == 0)];
        let mut random = self.network.random.lock().unwrap();
        let copies = if random.f64() < loss { 0 } else { 1 + u8::from(random.f64() < repeats) };
        for _ in 0..copies {
            let delay = Duration::from_millis(random.u64(delay_ms - jitter_ms..=delay_ms + jitter_ms));
            let (mail, packet) = (to.mail.clone(), (self.local_addr()?, transmit.contents.to_vec()));
            tokio::spawn(async move {
                tokio::time::sleep(delay).await;
                let _ = mail.send(packet);
            });
        }
        Ok(())
    }

    fn poll_recv(
        &self,
        context: &mut Context,
        buffers: &mut [IoSliceMut],
        meta: &mut [RecvMeta],
    ) -> Poll<io::Result<usize>> {
        let (addr, bytes) = ready!(self.inbox.lock().unwrap().poll_recv(context)).expect("it holds a sender");
        buffers[0][..bytes.len()].copy_from_slice(&bytes);
        meta[0] = RecvMeta { addr, len: bytes.len(), stride: bytes.len(), ecn: None, dst_ip: None };
        Poll::Ready(Ok(1))
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        Ok(*self.address.lock().unwrap())
    }

    fn create_io_poller(self: Arc<Self>) -> Pin<Box<dyn UdpPoller>> {
        Box::pin(AlwaysWritable)
    }
}

#[derive(Debug)]
struct AlwaysWritable;

impl UdpPoller for AlwaysWritable {
    fn poll_writable(self: Pin<&mut Self>, _: &mut Context) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }
}
