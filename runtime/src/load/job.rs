//! Work that may finish in a later frame.

use std::cell::Cell;
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::pin::Pin;
use std::sync::{Mutex, mpsc};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use bevy_platform::time::Instant;
use futures_util::future::{AbortHandle, Aborted, abortable};

/// How long work goes on before a frame gets its turn, or a thread looks whether it is still wanted.
const SLICE: Duration = Duration::from_millis(4);

/// Where loads run. One that finds everything in the cache ends in its first frame in any case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Threads {
    /// On threads of their own, while frames go on.
    #[cfg_attr(not(target_family = "wasm"), default)]
    Background,
    /// Inside the frames, for a few milliseconds or one file in each. This needs no threads.
    #[cfg_attr(target_family = "wasm", default)]
    Sliced,
    /// Inside the frame that asks for them. A run is then the same every time.
    InFrame,
}

type Work<T> = Pin<Box<dyn Future<Output = T> + Send>>;

/// A result on its way. Dropping it stops the work before its next file. The mutex only makes it
/// `Sync`, as a resource must be.
pub(crate) struct Job<T>(Mutex<State<T>>);

enum State<T> {
    Unstarted(Work<T>, Threads),
    Polled(Work<T>, Option<Duration>),
    Threaded(Worker<T>),
    Over,
}

struct Worker<T> {
    result: mpsc::Receiver<std::thread::Result<Result<T, Aborted>>>,
    abort: AbortHandle,
}

thread_local! {
    /// When the work that is being polled has to give way.
    static DEADLINE: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// Waits until the job may do something slow: until it is on its thread, or has time in the frame.
pub(super) async fn turn() {
    poll_fn(|context| match DEADLINE.get() {
        Some(deadline) if Instant::now() >= deadline => {
            context.waker().wake_by_ref();
            Poll::Pending
        }
        _ => Poll::Ready(()),
    })
    .await;
}

fn poll_for<T>(work: &mut Work<T>, time: Option<Duration>, context: &mut Context) -> Poll<T> {
    DEADLINE.set(time.map(|time| Instant::now() + time));
    let polled = work.as_mut().poll(context);
    DEADLINE.set(None);
    polled
}

impl<T: Send + 'static> Job<T> {
    /// The work begins at the first [`poll`](Self::poll).
    pub fn new(threads: Threads, work: impl Future<Output = T> + Send + 'static) -> Self {
        Self(Mutex::new(State::Unstarted(Box::pin(work), threads)))
    }

    /// The result, once, when it has come. A panic in the work, such as in a game's `Default`,
    /// goes on here.
    pub fn poll(&mut self) -> Option<T> {
        let state = self.0.get_mut().ok()?;
        let here = |work: &mut _, time| match poll_for(
            work,
            time,
            &mut Context::from_waker(Waker::noop()),
        ) {
            Poll::Ready(result) => Some(result),
            Poll::Pending => None,
        };
        let (result, next) = match std::mem::replace(state, State::Over) {
            State::Unstarted(mut work, Threads::Background) => {
                match here(&mut work, Some(Duration::ZERO)) {
                    None => (None, State::Threaded(Worker::start(work))),
                    cached => return cached,
                }
            }
            State::Unstarted(mut work, threads) => {
                let time = (threads == Threads::Sliced).then_some(SLICE);
                (here(&mut work, time), State::Polled(work, time))
            }
            State::Polled(mut work, time) => (here(&mut work, time), State::Polled(work, time)),
            State::Threaded(worker) => (worker.result(), State::Threaded(worker)),
            State::Over => return None,
        };
        if result.is_none() {
            *state = next;
        }
        result
    }
}

impl<T: Send + 'static> Worker<T> {
    fn start(mut work: Work<T>) -> Self {
        let (sender, result) = mpsc::channel();
        let (sliced, abort) = abortable(poll_fn(move |context| {
            poll_for(&mut work, Some(SLICE), context)
        }));
        let run = AssertUnwindSafe(|| pollster::block_on(sliced));
        std::thread::spawn(move || sender.send(catch_unwind(run)).ok());
        Self { result, abort }
    }

    fn result(&self) -> Option<T> {
        let ended = self.result.try_recv().ok()?;
        ended.unwrap_or_else(|panic| resume_unwind(panic)).ok()
    }
}

impl<T> Drop for Worker<T> {
    fn drop(&mut self) {
        self.abort.abort();
    }
}
