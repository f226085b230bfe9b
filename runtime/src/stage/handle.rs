//! Following a request after it has been made.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy_reflect::Reflect;
use segue_format::{Cause, Problem, SceneName};

use super::Action;
use crate::directory::Asker;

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

/// Why a request could not be met.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Failure {
    /// Something that the request names is wrong.
    #[error("{}", .0.message())]
    Named(Cause),
    /// A file is broken, or names something that is missing.
    #[error(transparent)]
    File(#[from] Problem),
    /// `Pop` was asked for with nothing below.
    #[error("the last level cannot be popped")]
    LastLevel,
    /// `Remove` named a level's main scene.
    #[error("\"{0}\" is a main scene, and only added scenes can be removed")]
    MainScene(SceneName),
    /// The request acts on the top level, and there is none.
    #[error("no scene has been entered yet")]
    EmptyStage,
}

/// A request that has been made. Dropping it does not cancel the request.
#[derive(Clone, Debug)]
pub struct Handle(Arc<Request>);

#[derive(Debug)]
struct Request {
    action: Action,
    asker: Option<Asker>,
    progress: Mutex<Progress>,
}

#[derive(Debug, Default)]
struct Progress {
    status: Status,
    failure: Option<Failure>,
    finished: bool,
    allowed: bool,
    withdrawn: bool,
}

impl PartialEq for Handle {
    /// Whether both follow the same request.
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Handle {
    pub(super) fn new(action: Action, asker: Option<Asker>) -> Self {
        Self(Arc::new(Request {
            action,
            asker,
            progress: Mutex::default(),
        }))
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.0
            .progress
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    /// What was asked for.
    pub fn action(&self) -> &Action {
        &self.0.action
    }

    /// How far it has come.
    pub fn status(&self) -> Status {
        self.progress().status
    }

    /// Whether its status is final.
    pub fn is_finished(&self) -> bool {
        self.progress().finished
    }

    /// Why it failed, if it did.
    pub fn failure(&self) -> Option<Failure> {
        self.progress().failure.clone()
    }

    /// Lets a request with `hold: true` go on once it is ready.
    pub fn allow(&self) {
        self.progress().allowed = true;
    }

    /// Cancels the request at the start of the next frame, unless it has taken effect.
    pub fn cancel(&self) {
        self.progress().withdrawn = true;
    }

    pub(super) fn asker(&self) -> Option<&Asker> {
        self.0.asker.as_ref()
    }

    pub(super) fn is_held(&self) -> bool {
        self.action().holds() && !self.progress().allowed
    }

    pub(super) fn is_withdrawn(&self) -> bool {
        self.progress().withdrawn
    }

    pub(super) fn advance(&self, status: Status) {
        self.progress().status = status;
    }

    pub(super) fn finish(&self, status: Status, failure: Option<Failure>) {
        let mut progress = self.progress();
        (progress.status, progress.failure, progress.finished) = (status, failure, true);
    }
}
