//! Keeps the parts of one task from polling each other.

use std::future::poll_fn;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};

struct Relay {
    is_woken: AtomicBool,
    task: Waker,
}

impl Wake for Relay {
    fn wake(self: Arc<Self>) {
        self.is_woken.store(true, Ordering::Release);
        self.task.wake_by_ref();
    }
}

/// Polls `future` only when it has itself been woken.
///
/// A connection's task wakes twice a tick, and each needless poll of an idle stream takes the connection's lock.
pub(crate) async fn when_woken<F: Future>(future: F) -> F::Output {
    let mut future = pin!(future);
    let mut current: Option<(Arc<Relay>, Waker)> = None;
    poll_fn(|context| {
        current.take_if(|(relay, _)| !relay.task.will_wake(context.waker()));
        let (relay, waker) = current.get_or_insert_with(|| {
            let relay = Arc::new(Relay { is_woken: true.into(), task: context.waker().clone() });
            (relay.clone(), relay.into())
        });
        let is_woken = relay.is_woken.swap(false, Ordering::Acquire);
        if is_woken { future.as_mut().poll(&mut Context::from_waker(waker)) } else { Poll::Pending }
    })
    .await
}
