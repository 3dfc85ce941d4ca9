//! An answer that has yet to come.

use std::pin::Pin;
use std::task::{Context, Poll};

use carom_proto::client::Answer;
use tokio::sync::oneshot::{self, error::TryRecvError};

use crate::wire::{Reply, Section};
use crate::{Code, Fault};

/// Takes what was asked for from a reply and its sections.
pub(crate) type Unpack<T> = fn(Reply, &[Section]) -> Option<T>;

/// An answer that has yet to come. Await it, [poll](Self::try_take) it, [wait](Self::wait) for it, or drop it: the
/// request has been made in any case.
#[derive(Debug)]
pub struct Pending<T> {
    answer: oneshot::Receiver<Answer>,
    unpack: Unpack<T>,
}

impl<T> Pending<T> {
    pub(crate) fn new(unpack: Unpack<T>) -> (oneshot::Sender<Answer>, Self) {
        let (sender, answer) = oneshot::channel();
        (sender, Self { answer, unpack })
    }

    /// The answer if it has come, without blocking. It is given only once.
    pub fn try_take(&mut self) -> Option<Result<T, Fault>> {
        match self.answer.try_recv() {
            Err(TryRecvError::Empty) => None,
            answer => Some(finish(answer.ok(), self.unpack)),
        }
    }

    /// Blocks the thread until the answer comes.
    ///
    /// # Errors
    /// If the request was refused, or the connection ended first.
    ///
    /// # Panics
    /// In async code, which should await it instead.
    pub fn wait(self) -> Result<T, Fault> {
        finish(self.answer.blocking_recv().ok(), self.unpack)
    }
}

impl<T> Future for Pending<T> {
    type Output = Result<T, Fault>;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Self::Output> {
        Pin::new(&mut self.answer).poll(context).map(|answer| finish(answer.ok(), self.unpack))
    }
}

fn finish<T>(answer: Option<Answer>, unpack: Unpack<T>) -> Result<T, Fault> {
    let (reply, sections) = answer.ok_or_else(|| Fault::new(Code::Disconnected, "there is no answer to take"))??;
    unpack(reply, &sections)
        .ok_or_else(|| Fault::new(Code::Malformed, "the reply is not of the sort that was asked for"))
}
