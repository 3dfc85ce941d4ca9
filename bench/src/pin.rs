//! Keeps a race on one core. The cores of a shared machine differ in speed from one second to the next, and a contender
//! in another process would otherwise settle on a core of its own.

use std::io;
use std::process::Child;

#[cfg(target_os = "linux")]
use rustix::thread::{CpuSet, Pid, sched_getaffinity, sched_getcpu, sched_setaffinity};

/// Holds this thread to its core until it is dropped. It does nothing but on Linux.
pub struct Pin {
    #[cfg(target_os = "linux")]
    allowed: CpuSet,
}

#[cfg(target_os = "linux")]
impl Pin {
    /// Brings a child's main thread to the same core, for good.
    pub fn with(child: Option<&Child>) -> io::Result<Self> {
        let (pin, mut one) = (Self { allowed: sched_getaffinity(None)? }, CpuSet::new());
        one.set(sched_getcpu());
        sched_setaffinity(None, &one)?;
        if let Some(child) = child {
            sched_setaffinity(Some(Pid::from_child(child)), &one)?;
        }
        Ok(pin)
    }
}

#[cfg(target_os = "linux")]
impl Drop for Pin {
    fn drop(&mut self) {
        sched_setaffinity(None, &self.allowed).expect("these cores were allowed before");
    }
}

#[cfg(not(target_os = "linux"))]
impl Pin {
    pub fn with(_: Option<&Child>) -> io::Result<Self> {
        Ok(Self {})
    }
}
