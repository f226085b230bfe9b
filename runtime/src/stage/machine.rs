//! The stage's rules: a state machine from requests, load results and time to [`Step`]s.
//!
//! It touches no world and no file. Whoever drives it calls [`Machine::begin_frame`], then does
//! each step that [`Machine::next_step`] gives, reporting loads as they end.

use segue_format::{FileName, SceneName};

use super::curtain::{Curtain, Motion};
use super::queue::{Phase, Queue, Screen};
use super::repertoire::Repertoire;
use super::stack::{Loaded, Stack};
use super::step::Step;
use super::{Action, EventKind, Failure, Handle, SceneEvent, Status};
use crate::directory::Asker;

#[derive(Debug, Default)]
pub(super) struct Machine {
    pub queue: Queue,
    pub stack: Stack,
    pub curtain: Option<Curtain>,
    pub repertoire: Repertoire,
    pub frame_seconds: f32,
    /// The requests before this one wait, and nothing has happened since that could free them.
    pub waiting: usize,
}

/// What one look at a request came to.
pub(super) enum Turn {
    /// Nothing can be done for it just now.
    Waits,
    MovesOn,
    Ends(Status),
}

impl Machine {
    pub fn submit(&mut self, action: Action, asker: Option<Asker>) -> Handle {
        self.queue.submit(action, asker, self.stack.top())
    }

    pub fn begin_frame(&mut self, seconds: f32) {
        self.frame_seconds = seconds;
        self.queue.admit();
        if let Some(curtain) = &mut self.curtain {
            curtain.moved = false;
        }
    }

    /// Says how a [`Step::Load`] or a [`Step::Validate`] ended.
    pub fn report(&mut self, load: &Handle, result: Result<Loaded, Failure>) {
        let Some(pending) = self.queue.find(load) else {
            return;
        };
        match (result, &mut pending.screen) {
            (Err(failure), _) => pending.phase = Phase::Over(Err(failure)),
            (Ok(loaded), Some(screen)) if screen.load == *load => screen.loaded = Some(loaded),
            (Ok(_), _) if matches!(pending.phase, Phase::Over(_)) => {}
            (Ok(loaded), _) => pending.phase = Phase::Loaded(loaded),
        }
    }

    /// Says how a [`Step::Act`] or a [`Step::Save`] ended.
    pub fn conclude(&mut self, request: &Handle, result: Result<Status, Failure>) {
        if let Some(pending) = self.queue.find(request) {
            pending.phase = Phase::Over(result);
        }
    }

    /// The next thing to do in this frame. The oldest request that can move does; when none can,
    /// the transition gets the frame's time.
    pub fn next_step(&mut self) -> Option<Step> {
        while self.stack.steps.is_empty() {
            let first = std::mem::take(&mut self.waiting);
            let moved = (first..self.queue.len()).any(|index| self.move_request(index));
            if !moved && first == 0 && !self.move_curtain() {
                return None;
            }
        }
        self.stack.steps.pop_front()
    }

    /// Cancels every request, ends the transition, and unloads everything.
    pub fn tear_down(&mut self) {
        self.queue.admit();
        while self.queue.len() > 0 {
            self.end(0, Status::Cancelled, None);
        }
        self.end_transition();
        self.stack.clear();
    }

    /// Whether nothing more will happen unless a held request is allowed or a new one is made.
    pub fn is_settled(&self) -> bool {
        let at_rest = |index| match self.queue[index].phase {
            _ if self.queue[index].is_doomed() => false,
            Phase::Waiting => self.must_wait(index),
            Phase::Ready(_) => self.queue[index].request.is_held(),
            Phase::Busy | Phase::Loaded(_) | Phase::Over(_) => false,
        };
        !self.queue.has_news()
            && self.curtain.as_ref().is_none_or(Curtain::is_closed)
            && (0..self.queue.len()).all(at_rest)
    }

    fn move_request(&mut self, index: usize) -> bool {
        let frees_none = !self.queue[index].action().changes_stack();
        match self.turn(index) {
            Ok(Turn::Waits) => return false,
            Ok(Turn::MovesOn) => {}
            Ok(Turn::Ends(status)) => self.end(index, status, None),
            Err(failure) => self.end(index, Status::Failed, Some(failure)),
        }
        self.waiting = if frees_none { index } else { 0 };
        true
    }

    fn turn(&mut self, index: usize) -> Result<Turn, Failure> {
        let pending = &self.queue[index];
        match &pending.phase {
            &Phase::Over(Ok(status)) => Ok(Turn::Ends(status)),
            _ if pending.is_doomed() => Ok(Turn::Ends(Status::Cancelled)),
            Phase::Over(Err(failure)) => Err(failure.clone()),
            Phase::Waiting if self.must_wait(index) => Ok(Turn::Waits),
            Phase::Waiting => self.take_up(index),
            Phase::Loaded(loaded) if !pending.lacks_its_screen() => {
                self.make_ready(index, loaded.clone())
            }
            _ if pending.action().swaps() => Ok(self.approach_swap(index)),
            _ => Ok(self.land(index)),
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
            Action::Save(_) | Action::SaveWith { .. } => {
                Ok(self.hand_out(index, Step::Save(request)))
            }
            Action::Load(_) | Action::LoadWith { .. } => {
                self.start(index, main.unwrap_or_default())
            }
            Action::Destroy(_) | Action::Forget { .. } | Action::Emit(_) | Action::Quit => {
                Ok(self.hand_out(index, Step::Act(request)))
            }
            Action::Spawn { prefab, .. } => {
                request.advance(Status::Loading);
                let file = FileName::Prefab(prefab.clone());
                Ok(self.hand_out(index, Step::Load(request, file)))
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

    /// Has a request wait for the report of a step.
    fn hand_out(&mut self, index: usize, step: Step) -> Turn {
        self.queue[index].phase = Phase::Busy;
        self.stack.steps.push_back(step);
        Turn::MovesOn
    }

    /// Sets a request on its way to `scene`.
    fn start(&mut self, index: usize, scene: SceneName) -> Result<Turn, Failure> {
        let pending = &mut self.queue[index];
        pending.plan = self.repertoire.plan(pending.action().transition())?;
        pending.scene = Some(scene.clone());
        pending.level = self.stack.top();
        let request = pending.request.clone();
        if matches!(request.action(), Action::Pop { .. }) {
            return Ok(self.hand_out(index, Step::Validate(request)));
        }
        request.advance(Status::Loading);
        self.stack
            .announce(SceneEvent::new(EventKind::Loading, scene.clone()).of(&request));
        if let Some(screen) = request.action().loading().cloned() {
            let load = Handle::new(Action::Preload(screen.clone()), None);
            self.stack
                .steps
                .push_back(Step::Load(load.clone(), FileName::Scene(screen)));
            pending.screen = Some(Screen { load, loaded: None });
        }
        let step = match request.action().slot_to_load() {
            Some(_) => Step::Open(request),
            None => Step::Load(request, FileName::Scene(scene)),
        };
        Ok(self.hand_out(index, step))
    }

    fn make_ready(&mut self, index: usize, loaded: Loaded) -> Result<Turn, Failure> {
        let pending = &mut self.queue[index];
        if matches!(pending.action(), Action::Preload(_)) {
            return Ok(Turn::Ends(Status::Ready));
        }
        // The first scene of a game has nothing to give way to it.
        let leaves_a_scene = pending.action().swaps() && self.stack.top().is_some();
        if leaves_a_scene && pending.plan.is_none() {
            pending.plan = self.repertoire.plan(loaded.transition.as_ref())?;
        }
        if pending.action().slot_to_load().is_some() {
            pending.scene = loaded.scenes.first().cloned();
        }
        pending.request.advance(Status::Ready);
        pending.phase = Phase::Ready(loaded);
        Ok(Turn::MovesOn)
    }

    /// Puts an `Add` into its level, or a `Spawn` into its scene, once it is ready.
    fn land(&mut self, index: usize) -> Turn {
        let pending = &self.queue[index];
        let Some(loaded) = pending.ready() else {
            return Turn::Waits;
        };
        match (pending.action(), pending.level) {
            (Action::Add { .. }, Some(level)) => {
                self.stack.add(&pending.request, level, loaded.clone());
                Turn::Ends(Status::Active)
            }
            _ if self.queue.is_behind_its_like(index) => Turn::Waits,
            _ => self.hand_out(index, Step::Act(pending.request.clone())),
        }
    }

    /// However a request ends, its loading screen goes, and a curtain that was closing for it opens.
    fn end(&mut self, index: usize, status: Status, failure: Option<Failure>) {
        let Some(pending) = self.queue.remove(index) else {
            return;
        };
        pending.finish(status, failure.clone());
        self.stack
            .steps
            .extend(pending.handles().cloned().map(Step::Release));
        self.stack.lower_screen(&pending.request);
        if let Some(curtain) = &mut self.curtain
            && curtain.motion == Motion::Closing(pending.request.clone())
        {
            curtain.motion = Motion::Opening;
        }
        let kind = match status {
            Status::Failed => EventKind::Failed,
            Status::Cancelled => EventKind::Cancelled,
            _ => return,
        };
        let scene = pending.scene.or_else(|| self.stack.top_scene().cloned());
        let event = SceneEvent::new(kind, scene.unwrap_or_default()).of(&pending.request);
        self.stack.announce(SceneEvent { failure, ..event });
    }
}
