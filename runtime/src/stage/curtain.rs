//! The clock of a running transition.

use bevy_math::Vec2;
use segue_format::{Effect, SceneName, Transition};

use super::Handle;
use crate::draw::{self, CustomEffect, Moment, Triangle};

/// How a transition gets from one scene to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Manner {
    /// Swaps as soon as the load is ready.
    Cut,
    /// Covers the screen while the load goes on, swaps, and uncovers it.
    Cover,
    /// Swaps when the load is ready, and goes from the old picture to the new.
    Blend,
}

/// A transition, with the game's effect if it names one.
#[derive(Clone, Debug, Default)]
pub(super) struct Plan {
    pub transition: Transition,
    pub custom: Option<CustomEffect>,
}

impl Plan {
    pub fn manner(&self) -> Manner {
        let Transition {
            effect, seconds, ..
        } = &self.transition;
        match effect {
            _ if !(seconds.is_finite() && *seconds > 0.0) => Manner::Cut,
            Effect::Cut => Manner::Cut,
            Effect::Fade { .. } | Effect::Wipe { .. } | Effect::Iris { .. } => Manner::Cover,
            Effect::Custom(_) if self.custom.as_ref().is_some_and(|custom| custom.covers) => {
                Manner::Cover
            }
            Effect::Slide(_) | Effect::Dissolve | Effect::Zoom(_) | Effect::Custom(_) => {
                Manner::Blend
            }
        }
    }
}

/// A transition that is under way.
#[derive(Debug)]
pub struct Curtain {
    plan: Plan,
    pub(super) scene: SceneName,
    pub(super) motion: Motion,
    /// Before easing: how much is covered, or how far the blend has come.
    level: f64,
    is_past_swap: bool,
    /// Whether it has had this frame's time.
    pub(super) moved: bool,
}

#[derive(Debug, PartialEq)]
pub(super) enum Motion {
    /// Covering the screen for this request.
    Closing(Handle),
    Opening,
    Blending,
}

impl Curtain {
    pub(super) fn new(plan: Plan, scene: SceneName, motion: Motion) -> Self {
        Self {
            plan,
            scene,
            motion,
            level: 0.0,
            is_past_swap: false,
            moved: false,
        }
    }

    /// What it looks like.
    pub fn effect(&self) -> &Effect {
        &self.plan.transition.effect
    }

    /// From 0 to 1, with easing: how much a covering effect covers, or how far a blend has come.
    pub fn progress(&self) -> f32 {
        self.plan.transition.ease.at(self.level as f32)
    }

    /// Whether it blends two pictures, and does not cover one.
    pub fn blends(&self) -> bool {
        self.motion == Motion::Blending
    }

    pub(crate) fn triangles(&self, screen: Vec2) -> Vec<Triangle> {
        let moment = Moment {
            progress: self.progress(),
            is_past_swap: self.is_past_swap,
            screen,
        };
        match &self.plan.custom {
            Some(custom) => custom.triangles(moment),
            None => draw::triangles(self.effect(), moment),
        }
    }

    /// The swap's frame stays fully covered, however long it is.
    pub(super) fn pass_midpoint(&mut self) {
        self.moved = true;
        self.is_past_swap ^= true;
    }

    pub(super) fn advance(&mut self, seconds: f32) {
        /// Frames of a sixtieth do not add up to whole seconds exactly.
        const SLACK: f64 = 1e-5;
        let share = f64::from(seconds) / f64::from(self.plan.transition.seconds);
        self.level = match self.motion {
            Motion::Closing(_) => self.level + 2.0 * share,
            Motion::Opening => self.level - 2.0 * share,
            Motion::Blending => self.level + share,
        };
        if self.level > 1.0 - SLACK {
            self.level = 1.0;
        } else if self.level < SLACK {
            self.level = 0.0;
        }
        self.moved = true;
    }

    /// Whether it covers the screen and waits for its request.
    pub(super) fn is_closed(&self) -> bool {
        matches!(self.motion, Motion::Closing(_)) && self.level == 1.0
    }

    pub(super) fn is_over(&self) -> bool {
        match self.motion {
            Motion::Closing(_) => false,
            Motion::Opening => self.level == 0.0,
            Motion::Blending => self.level == 1.0,
        }
    }
}
