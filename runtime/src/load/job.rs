//! Work that may finish in a later frame.

use std::pin::Pin;
use std::sync::{Mutex, mpsc};
use std::task::{Context, Poll, Waker};

/// Where loads run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Threads {
    /// On threads of their own, while frames go on.
    #[default]
    Background,
    /// Inside the frame that asks for them. A run is then the same every time.
    InFrame,
}

type Work<T> = Pin<Box<dyn Future<Output = T> + Send>>;

/// A result on its way. The mutex only makes it `Sync`, as a resource must be.
pub(crate) struct Job<T>(Mutex<State<T>>);

enum State<T> {
    Polled(Work<T>),
    Threaded(mpsc::Receiver<std::thread::Result<T>>),
    Over,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(threads: Threads, work: impl Future<Output = T> + Send + 'static) -> Self {
        Self(Mutex::new(match threads {
            Threads::InFrame => State::Polled(Box::pin(work)),
            Threads::Background => {
                let (sender, receiver) = mpsc::channel();
                let run = std::panic::AssertUnwindSafe(|| pollster::block_on(work));
                std::thread::spawn(move || sender.send(std::panic::catch_unwind(run)).ok());
                State::Threaded(receiver)
            }
        }))
    }

    /// The result, once, when it has come. A panic in the work, such as in a game's `Default`,
    /// goes on here.
    pub fn poll(&mut self) -> Option<T> {
        let state = self.0.get_mut().ok()?;
        let result = match state {
            State::Polled(work) => {
                match work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
                    Poll::Ready(result) => result,
                    Poll::Pending => return None,
                }
            }
            State::Threaded(receiver) => receiver
                .try_recv()
                .ok()?
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            State::Over => return None,
        };
        *state = State::Over;
        Some(result)
    }

    /// Whether the result has been taken.
    pub fn is_over(&mut self) -> bool {
        matches!(self.0.get_mut(), Ok(State::Over))
    }
}
