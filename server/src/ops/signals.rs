//! The signals that an operator or a supervisor sends.

use tokio::sync::mpsc;

use super::Error;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(unix), allow(dead_code))]
pub(super) enum Signal {
    /// SIGTERM: let the clients finish.
    Terminate,
    /// Ctrl-C: close them now.
    Interrupt,
    /// SIGHUP: reread certificates, keys and maps.
    Reload,
}

pub(super) struct Signals(mpsc::Receiver<Signal>);

impl Signals {
    /// Takes over the signals from here on.
    pub fn listen() -> Result<Self, Error> {
        let (sender, receiver) = mpsc::channel(1);
        for (signal, source) in sources() {
            let mut source = source.map_err(|cause| Error::new(format!("cannot listen for signals: {cause}")))?;
            let sender = sender.clone();
            tokio::spawn(async move { while source.recv().await.is_some() && sender.send(signal).await.is_ok() {} });
        }
        Ok(Self(receiver))
    }

    pub async fn next(&mut self) -> Signal {
        self.0.recv().await.unwrap_or(Signal::Interrupt)
    }
}

#[cfg(unix)]
fn sources() -> [(Signal, std::io::Result<tokio::signal::unix::Signal>); 3] {
    use tokio::signal::unix::{SignalKind, signal};
    [
        (Signal::Terminate, signal(SignalKind::terminate())),
        (Signal::Interrupt, signal(SignalKind::interrupt())),
        (Signal::Reload, signal(SignalKind::hangup())),
    ]
}

#[cfg(windows)]
fn sources() -> [(Signal, std::io::Result<tokio::signal::windows::CtrlC>); 1] {
    [(Signal::Interrupt, tokio::signal::windows::ctrl_c())]
}
