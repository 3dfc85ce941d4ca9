//! Shares large jobs among threads.
//!
//! A job is cut into runs of items, and their outputs are joined in order. So no result depends on how many runs there
//! were, or on which finished first.

use alloc::vec::Vec;
use core::ops::Range;

use crate::buffer::reserve;

/// Each thread has buffers of its own, and a frame on the stack of the one before.
#[cfg(feature = "rayon")]
const MAX_THREADS: usize = 256;

/// What a run of items writes.
pub(crate) trait Output: Default + Send {
    /// Adds the output of the next run, and leaves that empty.
    fn join(&mut self, next: &mut Self);
}

impl<T: Send> Output for Vec<T> {
    fn join(&mut self, next: &mut Self) {
        reserve(self, next.len());
        self.append(next);
    }
}

/// Keeps what one thread writes off the cache lines that the others read.
#[repr(align(128))]
struct Apart<T>(T);

/// How many threads may share a job.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crew(usize);

impl Default for Crew {
    fn default() -> Self {
        Self::ALONE
    }
}

impl Crew {
    pub const ALONE: Self = Self(1);

    /// Zero means all the threads of rayon's current pool.
    #[cfg(feature = "rayon")]
    pub fn of(threads: usize) -> Self {
        Self(if threads == 0 { rayon::current_num_threads() } else { threads }.min(MAX_THREADS))
    }

    /// The part of this crew that is worth waking for `items`, if each thread should have at least `least`.
    #[inline]
    pub fn sized_for(self, items: usize, least: usize) -> Self {
        if self.is_alone() { self } else { Self((items / least).clamp(1, self.0)) }
    }

    #[inline]
    pub fn is_alone(self) -> bool {
        self.0 == 1
    }

    /// Cuts `0..count` into one run for each thread.
    pub fn runs(self, count: usize) -> impl ExactSizeIterator<Item = Range<usize>> + Send {
        let start = move |run: usize| (count as u64 * run as u64 / self.0 as u64) as usize;
        (0..self.0).map(move |run| start(run)..start(run + 1))
    }

    /// Runs a series of jobs from inside the pool, where handing work over needs no thread to sleep.
    #[inline]
    pub fn lead<T: Send>(self, jobs: impl FnOnce() -> T + Send) -> T {
        #[cfg(feature = "rayon")]
        if !self.is_alone() {
            return rayon::scope(|_| jobs());
        }
        jobs()
    }

    /// Does `work` on `0..count`, adding to `output`. `spares` keeps the other threads' outputs for the next time.
    #[inline]
    pub fn gather<T: Output>(
        self,
        count: usize,
        output: &mut T,
        spares: &mut Vec<T>,
        work: impl Fn(Range<usize>, &mut T) + Sync,
    ) {
        self.gather_parts(self.runs(count), output, spares, work);
    }

    /// [`gather`](Self::gather) for a job that has been cut into at most one part for each thread.
    #[inline]
    pub fn gather_parts<P: Send, T: Output>(
        self,
        parts: impl Iterator<Item = P> + Send,
        output: &mut T,
        spares: &mut Vec<T>,
        work: impl Fn(P, &mut T) + Sync,
    ) {
        if self.is_alone() {
            return parts.for_each(|part| work(part, output));
        }
        spares.resize_with(spares.len().max(self.0 - 1), T::default);
        let outputs = [&mut *output].into_iter().chain(spares.iter_mut());
        side_by_side(parts.zip(outputs), &|(part, output)| {
            let mut own = Apart(core::mem::take(output));
            work(part, &mut own.0);
            *output = own.0;
        });
        spares[..self.0 - 1].iter_mut().for_each(|spare| output.join(spare));
    }
}

/// Does each part on a thread of its own. A lone part never leaves this one.
#[inline]
pub(crate) fn side_by_side<T: Send>(parts: impl Iterator<Item = T> + Send, work: &(impl Fn(T) + Sync)) {
    #[cfg(feature = "rayon")]
    {
        let mut rest = parts.peekable();
        if let Some(first) = rest.next() {
            if rest.peek().is_some() { fork(first, rest, work) } else { work(first) }
        }
    }
    #[cfg(not(feature = "rayon"))]
    parts.for_each(work);
}

#[cfg(feature = "rayon")]
fn fork<T: Send>(first: T, mut rest: impl Iterator<Item = T> + Send, work: &(impl Fn(T) + Sync)) {
    match rest.next() {
        Some(next) => _ = rayon::join(|| work(first), || fork(next, rest, work)),
        None => work(first),
    }
}
