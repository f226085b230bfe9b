//! The stage's rules: a state machine from requests, load results and time to [`Step`]s.
//!
//! It touches no world and no file. Whoever drives it calls [`Machine::begin_frame`], then does
//! each step that [`Machine::next_step`] gives, reporting loads as they end.

use indexmap::IndexMap;
use segue_format::{Cause, Noun, SceneName, Transition, TransitionName};

use super::curtain::{Curtain, Manner, Motion};
use super::queue::{Phase, Queue};
use super::stack::{Loaded, Stack, Step};
use super::{Action, EventKind, Failure, Handle, SceneEvent, Status};

#[derive(Debug, Default)]
pub(super) struct Machine {
    pub queue: Queue,
    pub stack: Stack,
    pub curtain: Option<Curtain>,
    transitions: IndexMap<TransitionName, Transition>,
    frame_seconds: f32,
}

/// What one look at a request came to.
enum Turn {
    /// Nothing can be done for it just now.
    Waits,
    MovesOn,
    Ends(Status),
}

impl Machine {
    pub fn new(transitions: IndexMap<TransitionName, Transition>) -> Self {
        Self {
            transitions,
            ..Self::default()
        }
    }

    pub fn begin_frame(&mut self, seconds: f32) {
        self.frame_seconds = seconds;
        self.queue.admit();
        if let Some(curtain) = &mut self.curtain {
            curtain.moved = false;
        }
    }

    /// Says how a [`Step::Load`] or a [`Step::Validate`] ended.
    pub fn report(&mut self, request: &Handle, result: Result<Loaded, Failure>) {
        if let Some(pending) = self.queue.find(request) {
            pending.phase = Phase::Reported(result);
        }
    }

    /// The next thing to do in this frame. The oldest request that can move does; when none can,
    /// the transition gets the frame's time.
    pub fn next_step(&mut self) -> Option<Step> {
        while self.stack.steps.is_empty() {
            let moved = (0..self.queue.len()).any(|index| self.move_request(index));
            if !moved && !self.move_curtain() {
                return None;
            }
        }
        self.stack.steps.pop_front()
    }

    /// Whether nothing more will happen unless a held request is allowed or a new one is made.
    pub fn is_settled(&self) -> bool {
        let at_rest = |index| match self.queue[index].phase {
            _ if self.queue[index].is_doomed() => false,
            Phase::Waiting => self.must_wait(index),
            Phase::Ready(_) => self.queue[index].request.is_held(),
            Phase::Loading | Phase::Reported(_) => false,
        };
        !self.queue.has_news()
            && self.curtain.as_ref().is_none_or(Curtain::is_closed)
            && (0..self.queue.len()).all(at_rest)
    }

    fn move_request(&mut self, index: usize) -> bool {
        match self.turn(index) {
            Ok(Turn::Waits) => return false,
            Ok(Turn::MovesOn) => {}
            Ok(Turn::Ends(status)) => self.end(index, status, None),
            Err(failure) => self.end(index, Status::Failed, Some(failure)),
        }
        true
    }

    fn turn(&mut self, index: usize) -> Result<Turn, Failure> {
        let pending = &self.queue[index];
        if pending.is_doomed() {
            return Ok(Turn::Ends(Status::Cancelled));
        }
        match &pending.phase {
            Phase::Waiting if self.must_wait(index) => Ok(Turn::Waits),
            Phase::Waiting => self.take_up(index),
            Phase::Reported(result) => self.make_ready(index, result.clone()?),
            Phase::Loading | Phase::Ready(_) if pending.action().swaps() => {
                Ok(self.approach_swap(index))
            }
            Phase::Loading | Phase::Ready(_) => Ok(self.land(index)),
        }
    }

    fn must_wait(&self, index: usize) -> bool {
        let stacks = matches!(
            self.queue[index].action(),
            Action::Push(_) | Action::Pop { .. }
        );
        stacks && self.curtain.is_some() || self.queue.is_behind_another(index, self.stack.top())
    }

    fn take_up(&mut self, index: usize) -> Result<Turn, Failure> {
        let request = self.queue[index].request.clone();
        let main = self.stack.top_scene().cloned().ok_or(Failure::EmptyStage);
        match request.action() {
            Action::Destroy(_) | Action::Emit(_) | Action::Quit => {
                self.stack.steps.push_back(Step::Act(request));
                Ok(Turn::Ends(Status::Active))
            }
            Action::Remove(scene) => {
                self.stack.remove(scene)?;
                self.queue
                    .withdraw(index, |other| other.adds(scene, self.stack.top()));
                Ok(Turn::Ends(Status::Active))
            }
            Action::Add { scene, .. } if self.stack.top_has(scene) => {
                Ok(Turn::Ends(Status::Active))
            }
            Action::Add { scene, .. } => main.and_then(|_| self.start(index, scene.clone())),
            Action::Go(entry) | Action::Push(entry) | Action::Reset(entry) => {
                self.start(index, entry.scene.clone())
            }
            Action::Preload(scene) => self.start(index, scene.clone()),
            Action::Reload { .. } => self.start(index, main?),
            Action::Pop { .. } => {
                let below = self
                    .stack
                    .levels
                    .iter()
                    .nth_back(1)
                    .ok_or(Failure::LastLevel)?;
                self.start(index, below.scenes[0].clone())
            }
        }
    }

    /// Sets a request on its way to `scene`.
    fn start(&mut self, index: usize, scene: SceneName) -> Result<Turn, Failure> {
        let transition = self.transition(self.queue[index].action().transition())?;
        let pending = &mut self.queue[index];
        pending.phase = Phase::Loading;
        pending.scene = Some(scene.clone());
        pending.level = self.stack.top();
        pending.transition = transition;
        let request = pending.request.clone();
        if matches!(request.action(), Action::Pop { .. }) {
            self.stack.steps.push_back(Step::Validate(request));
        } else {
            request.advance(Status::Loading);
            self.stack.announce(EventKind::Loading, scene.clone());
            self.stack.steps.push_back(Step::Load(request, scene));
        }
        Ok(Turn::MovesOn)
    }

    fn transition(&self, name: Option<&TransitionName>) -> Result<Option<Transition>, Failure> {
        let Some(name) = name else { return Ok(None) };
        let unknown = || Cause::unknown(Noun::Transition, name, self.transitions.keys());
        let transition = self.transitions.get(name).ok_or_else(unknown);
        Ok(Some(transition.map_err(Failure::Named)?.clone()))
    }

    fn make_ready(&mut self, index: usize, loaded: Loaded) -> Result<Turn, Failure> {
        let pending = &self.queue[index];
        if matches!(pending.action(), Action::Preload(_)) {
            return Ok(Turn::Ends(Status::Ready));
        }
        // The first scene of a game has nothing to give way to it.
        let leaves_a_scene = pending.action().swaps() && self.stack.top().is_some();
        if leaves_a_scene && pending.transition.is_none() {
            self.queue[index].transition = self.transition(loaded.transition.as_ref())?;
        }
        self.queue[index].request.advance(Status::Ready);
        self.queue[index].phase = Phase::Ready(loaded);
        Ok(Turn::MovesOn)
    }

    /// Puts an `Add` into its level once it is ready.
    fn land(&mut self, index: usize) -> Turn {
        let pending = &self.queue[index];
        let Some((loaded, level)) = pending.ready().zip(pending.level) else {
            return Turn::Waits;
        };
        self.stack.add(&pending.request, level, loaded.clone());
        Turn::Ends(Status::Active)
    }

    /// Takes over a running transition or starts the request's own, and swaps when it allows.
    fn approach_swap(&mut self, index: usize) -> Turn {
        let pending = &self.queue[index];
        let scene = pending.scene.clone().unwrap_or_default();
        let ready = pending.ready().cloned();
        let ours = Motion::Closing(pending.request.clone());
        if let Some(curtain) = &mut self.curtain {
            if curtain.motion == Motion::Opening {
                (curtain.motion, curtain.scene) = (ours, scene);
                return Turn::MovesOn;
            }
            let Some(loaded) = ready.filter(|_| curtain.motion == ours && curtain.is_closed())
            else {
                return Turn::Waits;
            };
            // The swap's frame stays fully covered, however long it is.
            curtain.moved = true;
            return self.swap(index, loaded);
        }
        let transition = pending.transition.clone().unwrap_or_default();
        match (Manner::of(&transition), ready) {
            (Manner::Cover, _) => {
                self.raise(Curtain::new(transition, scene, ours));
                Turn::MovesOn
            }
            (Manner::Blend, Some(loaded)) => {
                self.raise(Curtain::new(transition, scene, Motion::Blending));
                self.stack.steps.push_back(Step::Freeze);
                self.swap(index, loaded)
            }
            (Manner::Cut, Some(loaded)) => self.swap(index, loaded),
            (Manner::Blend | Manner::Cut, None) => Turn::Waits,
        }
    }

    fn raise(&mut self, curtain: Curtain) {
        self.stack
            .announce(EventKind::TransitionStarted, curtain.scene.clone());
        self.curtain = Some(curtain);
    }

    fn swap(&mut self, index: usize, loaded: Loaded) -> Turn {
        self.stack.swap(&self.queue[index].request, loaded);
        if let Some(curtain) = &self.curtain {
            self.stack
                .announce(EventKind::TransitionSwapped, curtain.scene.clone());
        }
        // What was still loading for a level that has been popped has nowhere to land.
        let top = self.stack.top();
        self.queue
            .withdraw(index, |other| other.action().builds() && other.level > top);
        Turn::Ends(Status::Active)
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

    /// However a request ends, a curtain that was closing for it opens.
    fn end(&mut self, index: usize, status: Status, failure: Option<Failure>) {
        let Some(pending) = self.queue.remove(index) else {
            return;
        };
        pending.request.finish(status, failure.clone());
        if let Some(curtain) = &mut self.curtain
            && curtain.motion == Motion::Closing(pending.request)
        {
            curtain.motion = Motion::Opening;
        }
        let kind = match status {
            Status::Failed => EventKind::Failed,
            Status::Cancelled => EventKind::Cancelled,
            _ => return,
        };
        let scene = pending
            .scene
            .or_else(|| self.stack.top_scene().cloned())
            .unwrap_or_default();
        self.stack.steps.push_back(Step::Announce(SceneEvent {
            kind,
            scene,
            failure,
        }));
    }
}
