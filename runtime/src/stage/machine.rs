//! The stage's rules: a state machine from requests, load results and time to [`Step`]s.
//!
//! It touches no world and no file. Whoever drives it calls [`Machine::begin_frame`], then does
//! each step that [`Machine::next_step`] gives, reporting loads as they end.

use std::collections::VecDeque;

use indexmap::IndexMap;
use segue_format::{Cause, Noun, SceneName, Transition, TransitionName};

use super::curtain::{Curtain, Manner, Motion};
use super::stack::{Loaded, Stack, Step};
use super::{Action, EventKind, Failure, Handle, SceneEvent, Status};
use crate::directory::Asker;

#[derive(Debug, Default)]
pub(super) struct Machine {
    pub stack: Stack,
    pub curtain: Option<Curtain>,
    transitions: IndexMap<TransitionName, Transition>,
    /// The requests made since this frame began.
    inbox: Vec<Pending>,
    /// The requests that have not ended, oldest first.
    pending: VecDeque<Pending>,
    frame_seconds: f32,
}

#[derive(Debug)]
struct Pending {
    request: Handle,
    phase: Phase,
    /// The replacement that it was made after, and falls with.
    after: Option<Handle>,
    /// The scene that it is about, and the level that was on top when it was taken up.
    scene: SceneName,
    level: Option<usize>,
    transition: Option<Transition>,
}

#[derive(Debug)]
enum Phase {
    Waiting,
    Loading,
    Reported(Result<Loaded, Failure>),
    Ready(Loaded),
}

/// The status to end a request with, if that is still to be done.
type Outcome = Result<Option<Status>, Failure>;

impl Machine {
    pub fn new(transitions: IndexMap<TransitionName, Transition>) -> Self {
        Self {
            transitions,
            ..Self::default()
        }
    }

    pub fn submit(&mut self, action: Action, asker: Option<Asker>) -> Handle {
        let on_stack = |action: &Action| {
            action.swaps() || matches!(action, Action::Add { .. } | Action::Remove(_))
        };
        let earlier = || {
            let all = self
                .pending
                .iter()
                .chain(&self.inbox)
                .rev()
                .map(|pending| &pending.request);
            all.filter(|request| on_stack(request.action()) && !request.is_withdrawn())
        };
        let mut after = None;
        if on_stack(&action) {
            if let Some(same) = earlier().next().filter(|newest| *newest.action() == action) {
                return same.clone();
            }
            after = earlier()
                .find(|request| request.action().replaces())
                .filter(|_| action.builds())
                .cloned();
        }
        let scene = action
            .scene()
            .or(self.stack.top_scene())
            .cloned()
            .unwrap_or_default();
        let request = Handle::new(action, asker);
        let phase = Phase::Waiting;
        self.inbox.push(Pending {
            request: request.clone(),
            phase,
            after,
            scene,
            level: None,
            transition: None,
        });
        request
    }

    pub fn begin_frame(&mut self, seconds: f32) {
        self.frame_seconds = seconds;
        if let Some(curtain) = &mut self.curtain {
            curtain.moved = false;
        }
        for new in std::mem::take(&mut self.inbox) {
            if new.request.action().replaces() && !new.request.is_withdrawn() {
                self.cancel(|old| old.request.action().replaces() || old.request.action().builds());
            }
            self.pending.push_back(new);
        }
        self.cancel(|pending| pending.request.is_withdrawn());
    }

    /// Says how a [`Step::Load`] or a [`Step::Validate`] ended.
    pub fn report(&mut self, request: &Handle, result: Result<Loaded, Failure>) {
        if let Some(pending) = self
            .pending
            .iter_mut()
            .find(|pending| pending.request == *request)
        {
            pending.phase = Phase::Reported(result);
        }
    }

    /// The next thing to do in this frame.
    pub fn next_step(&mut self) -> Option<Step> {
        while self.stack.steps.is_empty() {
            if !((0..self.pending.len()).any(|index| self.progress(index)) || self.move_curtain()) {
                return None;
            }
        }
        self.stack.steps.pop_front()
    }

    /// Whether nothing more will happen unless a held request is allowed or a new one is made.
    pub fn is_settled(&self) -> bool {
        let at_rest = |(index, pending): (usize, &Pending)| match pending.phase {
            _ if pending.request.is_withdrawn() => false,
            Phase::Waiting => self.must_wait(index),
            Phase::Ready(_) => pending.request.is_held(),
            Phase::Loading | Phase::Reported(_) => false,
        };
        let still =
            |curtain: &Curtain| matches!(curtain.motion, Motion::Closing(_)) && curtain.is_closed();
        self.inbox.is_empty()
            && self.curtain.as_ref().is_none_or(still)
            && self.pending.iter().enumerate().all(at_rest)
    }

    /// Moves one request on as far as one decision, and says whether it moved.
    fn progress(&mut self, index: usize) -> bool {
        let pending = &self.pending[index];
        let moved = match &pending.phase {
            Phase::Waiting if pending.has_lost_its_ground() => Ok(Some(Status::Cancelled)),
            Phase::Waiting if self.must_wait(index) => return false,
            Phase::Waiting => self.take_up(index),
            Phase::Reported(result) => result
                .clone()
                .and_then(|loaded| self.make_ready(index, loaded)),
            _ if pending.request.action().swaps() => return self.stage_swap(index),
            Phase::Ready(loaded) if !pending.request.is_held() => {
                self.stack
                    .add(&pending.request, pending.level.unwrap_or(0), loaded.clone());
                Ok(Some(Status::Active))
            }
            Phase::Loading | Phase::Ready(_) => return false,
        };
        match moved {
            Ok(None) => {}
            Ok(Some(status)) => self.end(index, status, None),
            Err(failure) => self.end(index, Status::Failed, Some(failure)),
        }
        true
    }

    fn must_wait(&self, index: usize) -> bool {
        let mut earlier = self.pending.range(..index);
        match self.pending[index].request.action() {
            Action::Push(_) | Action::Pop { .. } if self.curtain.is_some() => true,
            Action::Add { scene, .. } => earlier
                .any(|other| other.request.action().swaps() || other.adds(scene, self.stack.top())),
            action => action.swaps() && earlier.any(|other| other.request.action().swaps()),
        }
    }

    fn take_up(&mut self, index: usize) -> Outcome {
        let request = self.pending[index].request.clone();
        let action = request.action();
        let top = self.stack.levels.last();
        let place = action
            .scene()
            .and_then(|scene| top?.scenes.iter().position(|other| other == scene));
        let scene = match action {
            Action::Destroy(_) | Action::Emit(_) | Action::Quit => {
                self.pending.remove(index);
                self.stack.steps.push_back(Step::Act(request));
                return Ok(None);
            }
            Action::Remove(scene) if place == Some(0) => {
                return Err(Failure::MainScene(scene.clone()));
            }
            Action::Remove(scene) => {
                if let Some(place) = place {
                    self.stack.remove(place);
                }
                let level = self.stack.top();
                self.end(index, Status::Active, None);
                for earlier in (0..index).rev() {
                    if self.pending[earlier].adds(scene, level) {
                        self.end(earlier, Status::Cancelled, None);
                    }
                }
                return Ok(None);
            }
            Action::Add { .. } if place.is_some() => {
                return Ok(Some(Status::Active));
            }
            Action::Add { .. } | Action::Reload { .. } if top.is_none() => {
                return Err(Failure::EmptyStage);
            }
            Action::Pop { .. } => self
                .stack
                .levels
                .iter()
                .nth_back(1)
                .map(|below| &below.scenes[0])
                .ok_or(Failure::LastLevel)?,
            _ => action
                .scene()
                .or(self.stack.top_scene())
                .ok_or(Failure::EmptyStage)?,
        }
        .clone();
        let transition = self.transition(action.transition())?;
        let pending = &mut self.pending[index];
        (pending.scene, pending.level, pending.transition) =
            (scene.clone(), self.stack.top(), transition);
        pending.phase = Phase::Loading;
        if matches!(action, Action::Pop { .. }) {
            self.stack.steps.push_back(Step::Validate(request));
            return Ok(None);
        }
        request.advance(Status::Loading);
        self.stack.announce(EventKind::Loading, scene.clone());
        self.stack.steps.push_back(Step::Load(request, scene));
        Ok(None)
    }

    fn transition(&self, name: Option<&TransitionName>) -> Result<Option<Transition>, Failure> {
        let unknown = |name: &TransitionName| {
            Failure::Named(Cause::unknown(
                Noun::Transition,
                name,
                self.transitions.keys(),
            ))
        };
        name.map(|name| {
            self.transitions
                .get(name)
                .cloned()
                .ok_or_else(|| unknown(name))
        })
        .transpose()
    }

    fn make_ready(&mut self, index: usize, loaded: Loaded) -> Outcome {
        let pending = &self.pending[index];
        if matches!(pending.request.action(), Action::Preload(_)) {
            return Ok(Some(Status::Ready));
        }
        // The first scene has nothing to give way to it.
        if pending.request.action().swaps()
            && pending.transition.is_none()
            && self.stack.top().is_some()
        {
            self.pending[index].transition = self.transition(loaded.transition.as_ref())?;
        }
        self.pending[index].request.advance(Status::Ready);
        self.pending[index].phase = Phase::Ready(loaded);
        Ok(None)
    }

    /// Starts, takes over or passes through the transition of a request that has been taken up.
    fn stage_swap(&mut self, index: usize) -> bool {
        let Pending {
            request,
            phase,
            scene,
            transition,
            ..
        } = &self.pending[index];
        let ready = matches!(phase, Phase::Ready(_)) && !request.is_held();
        let closing = Motion::Closing(request.clone());
        match (
            &mut self.curtain,
            transition
                .as_ref()
                .map(|transition| (Manner::of(transition), transition)),
        ) {
            (Some(curtain), _) if curtain.motion == Motion::Opening => {
                (curtain.motion, curtain.scene) = (closing, scene.clone());
            }
            (Some(curtain), _) if curtain.motion == closing && curtain.is_closed() && ready => {
                // The swap's frame stays fully covered, however long it is.
                (curtain.motion, curtain.moved) = (Motion::Opening, true);
                self.swap(index);
            }
            (Some(_), _) => return false,
            (None, Some((Manner::Cover, transition))) => {
                self.raise(Curtain::new(transition.clone(), scene.clone(), closing))
            }
            (None, _) if !ready => return false,
            (None, Some((Manner::Blend, transition))) => {
                self.raise(Curtain::new(
                    transition.clone(),
                    scene.clone(),
                    Motion::Blending,
                ));
                self.stack.steps.push_back(Step::Freeze);
                self.swap(index);
            }
            (None, _) => self.swap(index),
        }
        true
    }

    fn raise(&mut self, curtain: Curtain) {
        self.stack
            .announce(EventKind::TransitionStarted, curtain.scene.clone());
        self.curtain = Some(curtain);
    }

    fn swap(&mut self, index: usize) {
        let pending = &self.pending[index];
        if let Phase::Ready(loaded) = &pending.phase {
            self.stack.swap(&pending.request, loaded.clone());
        }
        if self.curtain.is_some() {
            self.stack
                .announce(EventKind::TransitionSwapped, pending.scene.clone());
        }
        self.end(index, Status::Active, None);
        let levels = self.stack.levels.len();
        let is_add = |other: &Pending| matches!(other.request.action(), Action::Add { .. });
        self.cancel(|other| is_add(other) && other.level.is_some_and(|level| level >= levels));
    }

    fn move_curtain(&mut self) -> bool {
        let Some(curtain) = self.curtain.as_mut().filter(|curtain| !curtain.moved) else {
            return false;
        };
        curtain.advance(self.frame_seconds);
        if let Some(curtain) = self.curtain.take_if(|curtain| curtain.is_over()) {
            self.stack
                .announce(EventKind::TransitionEnded, curtain.scene);
        }
        true
    }

    fn cancel(&mut self, doomed: impl Fn(&Pending) -> bool) {
        while let Some(index) = self.pending.iter().position(&doomed) {
            self.end(index, Status::Cancelled, None);
        }
    }

    fn end(&mut self, index: usize, status: Status, failure: Option<Failure>) {
        let Some(Pending { request, scene, .. }) = self.pending.remove(index) else {
            return;
        };
        request.finish(status, failure.clone());
        if let Some(curtain) = self
            .curtain
            .as_mut()
            .filter(|curtain| curtain.motion == Motion::Closing(request.clone()))
        {
            curtain.motion = Motion::Opening;
        }
        let kind = match status {
            Status::Failed => EventKind::Failed,
            Status::Cancelled => EventKind::Cancelled,
            _ => return,
        };
        self.stack.steps.push_back(Step::Announce(SceneEvent {
            kind,
            scene,
            failure,
        }));
    }
}

impl Pending {
    /// Whether it adds this scene to `level`, or is still waiting to learn its level.
    fn adds(&self, name: &SceneName, level: Option<usize>) -> bool {
        matches!(self.request.action(), Action::Add { scene, .. } if scene == name)
            && self.level.is_none_or(|own| Some(own) == level)
    }

    /// Whether it was to land on a new scene that is not coming.
    fn has_lost_its_ground(&self) -> bool {
        self.after
            .as_ref()
            .is_some_and(|after| matches!(after.status(), Status::Failed | Status::Cancelled))
    }
}
