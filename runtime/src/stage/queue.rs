//! The requests that have not ended, and how they bear on each other: which are the same, which
//! supersede which, and which wait for which.

use std::collections::VecDeque;
use std::ops::{Index, IndexMut};

use segue_format::SceneName;

use super::curtain::Plan;
use super::stack::Loaded;
use super::{Action, Failure, Handle, Status};
use crate::directory::Asker;

#[derive(Debug, Default)]
pub(super) struct Queue {
    /// Made since this frame began.
    inbox: Vec<Pending>,
    /// Made before that, oldest first. Indexes count these.
    admitted: VecDeque<Pending>,
}

#[derive(Debug)]
pub(super) struct Pending {
    pub request: Handle,
    pub phase: Phase,
    /// The scene that it is about.
    pub scene: Option<SceneName>,
    /// The level that was on top when it was taken up.
    pub level: Option<usize>,
    pub plan: Option<Plan>,
    pub screen: Option<Screen>,
    /// The replacement that it was made after, and falls with.
    after: Option<Handle>,
}

#[derive(Debug)]
pub(super) enum Phase {
    Waiting,
    /// A step has been handed out for it, and has not been reported on.
    Busy,
    Loaded(Loaded),
    Ready(Loaded),
    Over(Result<Status, Failure>),
}

/// A request's loading screen, which has a load of its own.
#[derive(Debug)]
pub(super) struct Screen {
    pub load: Handle,
    pub loaded: Option<Loaded>,
}

impl Queue {
    /// Adds a request, unless it equals the newest that changes the stack and means the same level.
    pub fn submit(&mut self, action: Action, asker: Option<Asker>, top: Option<usize>) -> Handle {
        let is_same = |newest: &&Pending| {
            *newest.action() == action
                && (action.swaps() || newest.level.is_none_or(|level| Some(level) == top))
        };
        let (newest, replacement) = match action.changes_stack() {
            true => (
                self.changes().next(),
                self.changes().find(|other| other.action().replaces()),
            ),
            false => (None, None),
        };
        if let Some(same) = newest.filter(is_same) {
            return same.request.clone();
        }
        let after = replacement
            .filter(|_| action.builds())
            .map(|other| other.request.clone());
        let scene = match &action {
            Action::Forget { scene, .. } => scene.clone(),
            other => other.scene().cloned(),
        };
        let request = Handle::new(action, asker);
        self.inbox.push(Pending {
            request: request.clone(),
            phase: Phase::Waiting,
            scene,
            level: None,
            plan: None,
            screen: None,
            after,
        });
        request
    }

    /// The standing requests to change the stack, newest first.
    fn changes(&self) -> impl Iterator<Item = &Pending> {
        let all = self.admitted.iter().chain(&self.inbox).rev();
        all.filter(|pending| pending.action().changes_stack() && !pending.is_doomed())
    }

    /// Lets in what has been asked since the last frame began.
    pub fn admit(&mut self) {
        for new in std::mem::take(&mut self.inbox) {
            if new.request.action().replaces() && !new.request.is_withdrawn() {
                self.withdraw(self.len(), |old| {
                    old.action().replaces() || old.action().builds()
                });
            }
            self.admitted.push_back(new);
        }
    }

    /// Dooms some of the requests before `index`. Each ends as cancelled in its turn.
    pub fn withdraw(&self, index: usize, doomed: impl Fn(&Pending) -> bool) {
        let earlier = self
            .admitted
            .range(..index)
            .filter(|pending| doomed(pending));
        earlier.for_each(|pending| pending.request.cancel());
    }

    /// Ends every request as cancelled, unannounced.
    pub fn abandon(&mut self) {
        for pending in self.admitted.drain(..).chain(self.inbox.drain(..)) {
            pending.finish(Status::Cancelled, None);
        }
    }

    /// Whether an earlier request has to end before the one at `index` is taken up.
    pub fn is_behind_another(&self, index: usize, top: Option<usize>) -> bool {
        let mut earlier = self.admitted.range(..index);
        match self[index].action() {
            Action::Add { scene, .. } => {
                earlier.any(|other| other.action().swaps() || other.adds(scene, top))
            }
            action => action.swaps() && earlier.any(|other| other.action().swaps()),
        }
    }

    /// Whether an earlier `Spawn` of the same prefab has yet to land. Either may be loaded first.
    pub fn is_behind_its_like(&self, index: usize) -> bool {
        let prefab = |pending: &Pending| match pending.action() {
            Action::Spawn { prefab, .. } => Some(prefab.clone()),
            _ => None,
        };
        let own = prefab(&self[index]);
        self.admitted
            .range(..index)
            .any(|other| prefab(other) == own)
    }

    /// The request that has this handle, for itself or for its loading screen.
    pub fn find(&mut self, handle: &Handle) -> Option<&mut Pending> {
        match self
            .admitted
            .binary_search_by_key(&handle.serial(), |pending| pending.request.serial())
        {
            Ok(index) => self.admitted.get_mut(index),
            Err(_) => self
                .admitted
                .iter_mut()
                .find(|pending| pending.handles().any(|own| own == handle)),
        }
    }

    pub fn remove(&mut self, index: usize) -> Option<Pending> {
        self.admitted.remove(index)
    }

    pub fn requests(&self) -> impl Iterator<Item = &Handle> {
        self.admitted
            .iter()
            .chain(&self.inbox)
            .map(|pending| &pending.request)
    }

    pub fn len(&self) -> usize {
        self.admitted.len()
    }

    pub fn has_news(&self) -> bool {
        !self.inbox.is_empty()
    }
}

/// Nobody is left awaiting a request of a world that has gone.
impl Drop for Queue {
    fn drop(&mut self) {
        self.abandon();
    }
}

impl Index<usize> for Queue {
    type Output = Pending;

    fn index(&self, index: usize) -> &Pending {
        &self.admitted[index]
    }
}

impl IndexMut<usize> for Queue {
    fn index_mut(&mut self, index: usize) -> &mut Pending {
        &mut self.admitted[index]
    }
}

impl Pending {
    pub fn action(&self) -> &Action {
        self.request.action()
    }

    pub fn handles(&self) -> impl Iterator<Item = &Handle> {
        self.screen
            .iter()
            .map(|screen| &screen.load)
            .chain([&self.request])
    }

    pub fn finish(&self, status: Status, failure: Option<Failure>) {
        self.handles()
            .for_each(|handle| handle.finish(status, failure.clone()));
    }

    /// A broken loading screen fails its request whichever of the two loads first.
    pub fn lacks_its_screen(&self) -> bool {
        self.screen
            .as_ref()
            .is_some_and(|screen| screen.loaded.is_none())
    }

    /// What it has loaded, once nothing holds it back.
    pub fn ready(&self) -> Option<&Loaded> {
        match &self.phase {
            Phase::Ready(loaded) if !self.request.is_held() => Some(loaded),
            _ => None,
        }
    }

    /// Whether it has been cancelled, or was to land on a new scene that is not coming.
    pub fn is_doomed(&self) -> bool {
        let fell = |after: &Handle| matches!(after.status(), Status::Failed | Status::Cancelled);
        // A save that has been taken is written whatever happens.
        let is_past_recall = self.action().saves() && !matches!(self.phase, Phase::Waiting);
        self.request.is_withdrawn() && !is_past_recall || self.after.as_ref().is_some_and(fell)
    }

    /// Whether it adds this scene to `level`, or is still waiting to learn its level.
    pub fn adds(&self, name: &SceneName, level: Option<usize>) -> bool {
        matches!(self.action(), Action::Add { scene, .. } if scene == name)
            && self.level.is_none_or(|own| Some(own) == level)
    }
}
