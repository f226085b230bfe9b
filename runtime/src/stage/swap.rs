//! The machine's rules for a request that changes the top level: its transition, its loading
//! screen, and the moment of its swap.

use super::curtain::{Curtain, Manner, Motion};
use super::machine::{Machine, Turn};
use super::stack::Loaded;
use super::step::Step;
use super::{EventKind, SceneEvent, Status};

impl Machine {
    pub(super) fn approach_swap(&mut self, index: usize) -> Turn {
        match self.follow_curtain(index) {
            Turn::Waits => self.tend_screen(index),
            other => other,
        }
    }

    /// Takes over a running transition or starts the request's own, and swaps when it allows.
    fn follow_curtain(&mut self, index: usize) -> Turn {
        let pending = &self.queue[index];
        let scene = pending.scene.clone().unwrap_or_default();
        let ready = pending.ready().cloned();
        let ours = Motion::Closing(pending.request.clone());
        let plan = pending.plan.clone().unwrap_or_default();
        // A cut need not wait for a blend, as it is a jump anyway.
        if plan.manner() == Manner::Cut
            && ready.is_some()
            && self.curtain.as_ref().is_some_and(Curtain::blends)
        {
            self.end_transition();
        }
        if let Some(curtain) = &mut self.curtain {
            if curtain.motion == Motion::Opening {
                (curtain.motion, curtain.scene) = (ours, scene);
                return Turn::MovesOn;
            }
            let Some(loaded) = ready.filter(|_| curtain.motion == ours && curtain.is_closed())
            else {
                return Turn::Waits;
            };
            curtain.pass_midpoint();
            return self.swap(index, loaded);
        }
        match (plan.manner(), ready) {
            (Manner::Cover, _) => {
                self.begin_transition(Curtain::new(plan, scene, ours));
                Turn::MovesOn
            }
            (Manner::Blend, Some(loaded)) => {
                self.begin_transition(Curtain::new(plan, scene, Motion::Blending));
                self.stack.steps.push_back(Step::Freeze);
                self.swap(index, loaded)
            }
            (Manner::Cut, Some(loaded)) => self.swap(index, loaded),
            (Manner::Blend | Manner::Cut, None) => Turn::Waits,
        }
    }

    /// A loading screen is shown while its request is unfinished or held. One that hides the old
    /// scene stays until the swap, or that scene would show again for a moment.
    fn tend_screen(&mut self, index: usize) -> Turn {
        let pending = &self.queue[index];
        let is_needed = pending.ready().is_none();
        let is_opaque = self.stack.levels.last().is_some_and(|last| !last.overlay);
        if !is_needed && !is_opaque && self.stack.lower_screen(&pending.request) {
            Turn::MovesOn
        } else if is_needed
            && self.stack.screen_of.is_none()
            && let Some(screen) = &pending.screen
            && let Some(loaded) = screen.loaded.clone()
        {
            self.stack
                .raise_screen(&pending.request, &screen.load, loaded);
            Turn::MovesOn
        } else {
            Turn::Waits
        }
    }

    fn swap(&mut self, index: usize, loaded: Loaded) -> Turn {
        self.stack.swap(&self.queue[index].request, loaded);
        self.announce_transition(EventKind::TransitionSwapped);
        // What was still loading for a level that has been popped has nowhere to land.
        let top = self.stack.top();
        self.queue
            .withdraw(index, |other| other.action().builds() && other.level > top);
        Turn::Ends(Status::Active)
    }

    /// Gives the transition this frame's time, unless it has had it.
    pub(super) fn move_curtain(&mut self) -> bool {
        let Some(curtain) = self.curtain.as_mut().filter(|curtain| !curtain.moved) else {
            return false;
        };
        curtain.advance(self.frame_seconds);
        if curtain.is_over() {
            self.end_transition();
        }
        true
    }

    fn begin_transition(&mut self, curtain: Curtain) {
        self.curtain = Some(curtain);
        self.announce_transition(EventKind::TransitionStarted);
    }

    pub(super) fn end_transition(&mut self) {
        self.announce_transition(EventKind::TransitionEnded);
        self.curtain = None;
    }

    fn announce_transition(&mut self, kind: EventKind) {
        if let Some(curtain) = &self.curtain {
            self.stack
                .announce(SceneEvent::new(kind, curtain.scene.clone()));
        }
    }
}
