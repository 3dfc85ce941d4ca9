//! What the game's calls and the connection's task share.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use bytes::Bytes;
use carom_proto::client::{Answer, RequestId, Session};
use tokio::sync::{Notify, mpsc, oneshot};

use crate::wire::Reply;
use crate::{Code, Join};

const DONE: Answer = Ok((Reply::Done, Vec::new()));

pub(crate) struct Shared {
    state: Mutex<State>,
    pub has_events: Notify,
    pub has_moves: Notify,
    pub is_leaving: Notify,
}

pub(crate) struct State {
    pub session: Session,
    /// Feeds the connection's stream. Dropping it finishes the stream.
    pub stream: Option<mpsc::UnboundedSender<Bytes>>,
    pub awaiting_reply: HashMap<RequestId, oneshot::Sender<Answer>>,
    pub awaiting_join: Vec<oneshot::Sender<Answer>>,
    pub awaiting_end: Vec<oneshot::Sender<Answer>>,
}

impl Shared {
    pub fn new(join: Join) -> Self {
        let state = State {
            session: Session::new(join),
            stream: None,
            awaiting_reply: HashMap::new(),
            awaiting_join: Vec::new(),
            awaiting_end: Vec::new(),
        };
        Self { state: state.into(), has_events: Notify::new(), has_moves: Notify::new(), is_leaving: Notify::new() }
    }

    pub fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Makes a change, and then wakes whoever it concerns.
    pub fn change<T>(&self, change: impl FnOnce(&mut State) -> T) -> T {
        let mut state = self.lock();
        let result = change(&mut state);
        state.deliver();
        if state.session.queued_events() > 0 {
            self.has_events.notify_waiters();
        }
        result
    }
}

impl State {
    /// Passes on what the session has produced. Nobody need be listening for any of it.
    fn deliver(&mut self) {
        if let (Some(bytes), Some(stream)) = (self.session.poll_stream(), &self.stream) {
            let _ = stream.send(bytes);
        }
        while let Some((id, answer)) = self.session.poll_reply() {
            if let Some(listener) = self.awaiting_reply.remove(&id) {
                let _ = listener.send(answer);
            }
        }
        if let Some(fault) = self.session.closed() {
            let failure = Err(fault.clone());
            tell(self.awaiting_join.drain(..), &failure);
            tell(self.awaiting_end.drain(..), &if fault.code == Code::Left { DONE } else { failure });
        } else if self.session.is_ready() {
            tell(self.awaiting_join.drain(..), &DONE);
        }
    }
}

fn tell(listeners: impl IntoIterator<Item = oneshot::Sender<Answer>>, answer: &Answer) {
    for listener in listeners {
        let _ = listener.send(answer.clone());
    }
}
