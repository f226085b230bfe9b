//! Following a request after it has been made.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::task::{Poll, Waker};

use bevy_ecs::entity::Entity;
use bevy_reflect::Reflect;

use super::{Action, Failure};
use crate::directory::Asker;
use crate::load::{Progress, Tally};

/// How far a request has come.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
pub enum Status {
    /// It waits for the next frame, or for earlier requests.
    #[default]
    Requested,
    /// Its files are being read.
    Loading,
    /// It is loaded, and waits for its transition or for permission. A `Preload` ends here.
    Ready,
    /// It has taken effect.
    Active,
    /// It could not be met, and changed nothing.
    Failed,
    /// It was cancelled or superseded, and changed nothing.
    Cancelled,
}

/// A request that has been made. Dropping it does not cancel the request.
///
/// It can be polled in a system, or sent to any thread and awaited there, for its final status.
/// Frames have to go on meanwhile.
///
/// ```
/// # use segue::{Handle, Status};
/// # async fn a_key_is_pressed() {}
/// // `request` was made with `hold: true`.
/// async fn enter_on_a_key(request: Handle) -> bool {
///     request.ready().await;
///     a_key_is_pressed().await;
///     request.allow();
///     request.await == Status::Active
/// }
/// ```
#[derive(Clone, Debug)]
pub struct Handle(Arc<Request>);

#[derive(Debug)]
struct Request {
    serial: u64,
    action: Action,
    asker: Option<Asker>,
    tally: Arc<Tally>,
    state: Mutex<State>,
}

#[derive(Debug, Default)]
struct State {
    status: Status,
    failure: Option<Failure>,
    spawned: Option<Entity>,
    finished: bool,
    allowed: bool,
    withdrawn: bool,
    waiting: Vec<Waker>,
}

impl PartialEq for Handle {
    /// Whether both follow the same request.
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl IntoFuture for Handle {
    type Output = Status;
    type IntoFuture = Pin<Box<dyn Future<Output = Status> + Send>>;

    fn into_future(self) -> Self::IntoFuture {
        Box::pin(async move { self.until(|_| false).await })
    }
}

impl Handle {
    pub(super) fn new(action: Action, asker: Option<Asker>) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        Self(Arc::new(Request {
            serial: MADE.fetch_add(1, Ordering::Relaxed),
            action,
            asker,
            tally: Arc::default(),
            state: Mutex::default(),
        }))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What was asked for.
    pub fn action(&self) -> &Action {
        &self.0.action
    }

    /// How far it has come.
    pub fn status(&self) -> Status {
        self.state().status
    }

    /// How much of it has been loaded. It is complete from `Ready` on.
    pub fn progress(&self) -> Progress {
        self.0.tally.progress()
    }

    /// Whether its status is final.
    pub fn is_finished(&self) -> bool {
        self.state().finished
    }

    /// Why it failed, if it did.
    pub fn failure(&self) -> Option<Failure> {
        self.state().failure.clone()
    }

    /// The root of what a `Spawn` has spawned.
    pub fn spawned(&self) -> Option<Entity> {
        self.state().spawned
    }

    /// Lets a request with `hold: true` go on once it is ready.
    pub fn allow(&self) {
        self.state().allowed = true;
    }

    /// Cancels the request at the start of the next frame, unless it has taken effect.
    pub fn cancel(&self) {
        self.state().withdrawn = true;
    }

    /// Waits until it is `Ready`, or has ended.
    pub async fn ready(&self) -> Status {
        self.until(|status| status == Status::Ready).await
    }

    /// Waits for a status that is `enough`, or final.
    async fn until(&self, enough: fn(Status) -> bool) -> Status {
        poll_fn(|context| {
            let mut state = self.state();
            if state.finished || enough(state.status) {
                return Poll::Ready(state.status);
            }
            state
                .waiting
                .retain(|waker| !waker.will_wake(context.waker()));
            state.waiting.push(context.waker().clone());
            Poll::Pending
        })
        .await
    }

    /// A later request has a higher one.
    pub(super) fn serial(&self) -> u64 {
        self.0.serial
    }

    pub(super) fn asker(&self) -> Option<&Asker> {
        self.0.asker.as_ref()
    }

    pub(crate) fn tally(&self) -> Arc<Tally> {
        self.0.tally.clone()
    }

    /// Whether it has `hold: true`, and has not been allowed to go on.
    pub fn is_held(&self) -> bool {
        self.action().holds() && !self.state().allowed
    }

    pub(crate) fn is_withdrawn(&self) -> bool {
        self.state().withdrawn
    }

    pub(super) fn set_spawned(&self, root: Entity) {
        self.state().spawned = Some(root);
    }

    pub(crate) fn advance(&self, status: Status) {
        self.set(status, |_| {});
    }

    pub(crate) fn finish(&self, status: Status, failure: Option<Failure>) {
        self.set(status, |state| {
            (state.failure, state.finished) = (failure, true)
        });
    }

    fn set(&self, status: Status, also: impl FnOnce(&mut State)) {
        if status != Status::Loading {
            self.0
                .tally
                .close(matches!(status, Status::Ready | Status::Active));
        }
        let mut state = self.state();
        state.status = status;
        also(&mut state);
        let waiting = std::mem::take(&mut state.waiting);
        drop(state);
        waiting.into_iter().for_each(Waker::wake);
    }
}
