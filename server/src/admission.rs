//! Counts connections, in all and by address, and decides which new ones to take.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv6Addr};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use carom_proto::{Code, Fault};

use crate::Limits;

pub(crate) struct Admission {
    limits: Limits,
    counts: Mutex<Counts>,
}

#[derive(Default)]
struct Counts {
    connections: usize,
    handshakes: usize,
    /// Only proven addresses count, or a forged packet could use up somebody else's share.
    by_address: HashMap<IpAddr, usize>,
}

/// What to do with a client's first packet.
pub(crate) enum Verdict {
    Accept(Ticket),
    /// Have it prove its address first.
    Retry,
    Refuse,
}

impl Admission {
    pub fn new(limits: Limits) -> Arc<Self> {
        Arc::new(Self { limits, counts: Mutex::default() })
    }

    fn counts(&self) -> MutexGuard<'_, Counts> {
        self.counts.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn connections(&self) -> usize {
        self.counts().connections
    }

    pub fn consider(self: &Arc<Self>, address: IpAddr, is_proven: bool) -> Verdict {
        let mut counts = self.counts();
        if counts.connections >= self.limits.max_connections {
            return Verdict::Refuse;
        }
        if !is_proven && counts.handshakes >= self.limits.validate_above {
            return Verdict::Retry;
        }
        let network = network_of(address);
        if is_proven && !self.count_address(&mut counts, network) {
            return Verdict::Refuse;
        }
        counts.connections += 1;
        counts.handshakes += 1;
        Verdict::Accept(Ticket { admission: self.clone(), network, is_counted: is_proven, is_established: false })
    }

    fn count_address(&self, counts: &mut Counts, network: IpAddr) -> bool {
        let count = counts.by_address.entry(network).or_default();
        let has_space = *count < self.limits.max_connections_per_address || network.is_loopback();
        *count += usize::from(has_space);
        has_space
    }
}

/// One IPv6 customer has a whole /64 to choose from.
fn network_of(address: IpAddr) -> IpAddr {
    match address.to_canonical() {
        IpAddr::V6(v6) if !v6.is_loopback() => Ipv6Addr::from_bits(v6.to_bits() >> 64 << 64).into(),
        other => other,
    }
}

/// One connection's place in the counts, until it is dropped.
pub(crate) struct Ticket {
    admission: Arc<Admission>,
    network: IpAddr,
    is_counted: bool,
    is_established: bool,
}

impl Ticket {
    /// Takes a proxy's word for the client's address, which counts from the end of the handshake.
    pub fn readdress(&mut self, address: IpAddr) {
        self.uncount_address(&mut self.admission.counts());
        self.is_counted = false;
        self.network = network_of(address);
    }

    fn uncount_address(&self, counts: &mut Counts) {
        if let Some(count) = counts.by_address.get_mut(&self.network) {
            *count -= usize::from(self.is_counted);
            if *count == 0 {
                counts.by_address.remove(&self.network);
            }
        }
    }

    /// Notes that the handshake is over, which proves the address.
    pub fn establish(&mut self) -> Result<(), Fault> {
        let mut counts = self.admission.counts();
        counts.handshakes -= 1;
        self.is_established = true;
        self.is_counted = self.is_counted || self.admission.count_address(&mut counts, self.network);
        if self.is_counted {
            return Ok(());
        }
        let limit = self.admission.limits.max_connections_per_address;
        Err(Fault::new(Code::Full, format!("one address may have at most {limit} connections")))
    }
}

impl Drop for Ticket {
    fn drop(&mut self) {
        let mut counts = self.admission.counts();
        counts.connections -= 1;
        counts.handshakes -= usize::from(!self.is_established);
        self.uncount_address(&mut counts);
    }
}
