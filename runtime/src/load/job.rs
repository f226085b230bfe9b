//! Work that may finish in a later frame.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Mutex;
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use bevy_platform::time::Instant;
use futures_util::future::{AbortHandle, abortable};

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

impl Threads {
    /// Frees something large, on another thread if there is one.
    pub(crate) fn discard(self, garbage: impl Send + 'static) {
        if self == Self::Background {
            blocking::unblock(|| drop(garbage)).detach();
        }
    }
}

type Work<T> = Pin<Box<dyn Future<Output = T> + Send>>;

/// A result on its way. Dropping it stops the work before its next file.
pub(crate) struct Job<T> {
    /// Absent once the result has been taken. The mutex only makes it `Sync`, as a resource must be.
    work: Mutex<Option<Work<T>>>,
    threads: Threads,
}

thread_local! {
    /// When the work that is being polled has to give way.
    static DEADLINE: Cell<Option<Instant>> = const { Cell::new(None) };
    /// Whether it has done so.
    static GAVE_WAY: Cell<bool> = const { Cell::new(false) };
}

/// Waits until the job may do something slow: until it is on its thread, or has time in the frame.
pub(crate) async fn turn() {
    poll_fn(|context| match DEADLINE.get() {
        Some(deadline) if Instant::now() >= deadline => {
            GAVE_WAY.set(true);
            context.waker().wake_by_ref();
            Poll::Pending
        }
        _ => Poll::Ready(()),
    })
    .await;
}

fn poll_for<T>(work: &mut Work<T>, time: Option<Duration>, context: &mut Context) -> Poll<T> {
    GAVE_WAY.set(false);
    DEADLINE.set(time.map(|time| Instant::now() + time));
    let polled = work.as_mut().poll(context);
    DEADLINE.set(None);
    polled
}

impl<T: Send + 'static> Job<T> {
    /// The work begins at the first [`poll`](Self::poll).
    pub fn new(threads: Threads, work: impl Future<Output = T> + Send + 'static) -> Self {
        let work = Mutex::new(Some(Box::pin(work) as Work<T>));
        Self { work, threads }
    }

    /// The result, once, when it has come. A panic in the work, such as in a game's `Default`,
    /// goes on here.
    ///
    /// Background work gets a thread only when it first needs a [`turn`]. Up to then it has found
    /// all in the caches, or waited for another job to put it there.
    pub fn poll(&mut self) -> Option<T> {
        let slot = self.work.get_mut().ok()?;
        let mut work = slot.take()?;
        let time = match self.threads {
            Threads::Background => Some(Duration::ZERO),
            Threads::Sliced => Some(SLICE),
            Threads::InFrame => None,
        };
        if let Poll::Ready(result) =
            poll_for(&mut work, time, &mut Context::from_waker(Waker::noop()))
        {
            return Some(result);
        }
        let needs_thread = self.threads == Threads::Background && GAVE_WAY.get();
        *slot = Some(if needs_thread {
            on_a_thread(work)
        } else {
            work
        });
        None
    }
}

fn on_a_thread<T: Send + 'static>(mut work: Work<T>) -> Work<T> {
    struct AbortOnDrop(AbortHandle);
    impl Drop for AbortOnDrop {
        fn drop(&mut self) {
            self.0.abort();
        }
    }
    let (sliced, abort) = abortable(poll_fn(move |context| {
        poll_for(&mut work, Some(SLICE), context)
    }));
    let (task, abort) = (
        blocking::unblock(|| pollster::block_on(sliced)),
        AbortOnDrop(abort),
    );
    Box::pin(async move {
        let _abort = abort;
        task.await.expect("only dropping this aborts it")
    })
}
