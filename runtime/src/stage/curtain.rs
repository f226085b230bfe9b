//! The clock of a running transition.

use segue_format::{Effect, SceneName, Transition};

use super::Handle;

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

impl Manner {
    pub fn of(transition: &Transition) -> Self {
        match transition.effect {
            _ if !(transition.seconds.is_finite() && transition.seconds > 0.0) => Self::Cut,
            Effect::Cut => Self::Cut,
            Effect::Fade { .. } => Self::Cover,
            Effect::Slide(_) => Self::Blend,
        }
    }
}

/// A transition that is under way.
#[derive(Debug)]
pub struct Curtain {
    transition: Transition,
    pub(super) scene: SceneName,
    pub(super) motion: Motion,
    /// Before easing: how much is covered, or how far the blend has come.
    level: f64,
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
    pub(super) fn new(transition: Transition, scene: SceneName, motion: Motion) -> Self {
        Self {
            transition,
            scene,
            motion,
            level: 0.0,
            moved: false,
        }
    }

    /// What it looks like.
    pub fn effect(&self) -> &Effect {
        &self.transition.effect
    }

    /// From 0 to 1, with easing: how much a covering effect covers, or how far a blend has come.
    pub fn progress(&self) -> f32 {
        self.transition.ease.at(self.level as f32)
    }

    /// Whether it blends two pictures, and does not cover one.
    pub fn blends(&self) -> bool {
        self.motion == Motion::Blending
    }

    pub(super) fn advance(&mut self, seconds: f32) {
        /// Frames of a sixtieth do not add up to whole seconds exactly.
        const SLACK: f64 = 1e-5;
        let share = f64::from(seconds) / f64::from(self.transition.seconds);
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
