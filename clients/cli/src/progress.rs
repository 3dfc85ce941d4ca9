//! Tells someone at a terminal that slow work is still going on.

use std::io::{IsTerminal, Write, stderr};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

/// Does `work`. Once that has taken a second, a line counts the seconds until it ends.
pub fn show<T>(what: &str, work: impl FnOnce() -> T) -> T {
    if !stderr().is_terminal() {
        return work();
    }
    thread::scope(|scope| {
        let (_working, ended) = mpsc::channel::<()>();
        scope.spawn(move || {
            let mut seconds = 0;
            while ended.recv_timeout(Duration::from_secs(1)) == Err(RecvTimeoutError::Timeout) {
                seconds += 1;
                let _ = write!(stderr(), "\r{what}: {seconds} s");
            }
            if seconds > 0 {
                let _ = write!(stderr(), "\r\x1b[K");
            }
        });
        work()
    })
}
