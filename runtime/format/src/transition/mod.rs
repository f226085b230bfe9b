//! The project's transitions.

mod read;

use std::f32::consts::{FRAC_PI_2, PI};

use serde::Deserialize;

use crate::color::Color;

/// How one scene gives way to another.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Transition {
    /// What is seen.
    pub effect: Effect,
    /// The whole length. Zero is a cut.
    pub seconds: f32,
    /// How progress follows time.
    pub ease: Ease,
}

impl Default for Transition {
    fn default() -> Self {
        Self {
            effect: Effect::Cut,
            seconds: 0.5,
            ease: Ease::Linear,
        }
    }
}

/// What a transition looks like.
///
/// A file may leave out an effect's fields, or just their names: `Wipe`, `Wipe(Up)` and
/// `Wipe(direction: Up)` all read.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// The new scene appears at once.
    Cut,
    /// Covers the screen with a colour, swaps, and uncovers it.
    Fade {
        /// The colour; black if left out.
        color: Color,
    },
    /// Draws a colour across the screen, swaps, and draws it off the far side.
    Wipe {
        /// The way its edge moves; right if left out.
        direction: Direction,
        /// The colour; black if left out.
        color: Color,
    },
    /// Closes a circle on a point, swaps, and opens it again.
    Iris {
        /// That point, in pixels from the middle of the screen.
        center: (f32, f32),
        /// The colour outside the circle; black if left out.
        color: Color,
    },
    /// The new picture pushes the old one out, both moving this way.
    Slide(Direction),
    /// The old picture fades into the new one.
    Dissolve,
    /// It does so while the view dives into the old picture, or draws back from it.
    Zoom(Zoom),
    /// The effect that the game has registered under this name.
    Custom(String),
}

/// The way that [`Effect::Zoom`] goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zoom {
    /// The old picture grows.
    In,
    /// The old picture shrinks.
    Out,
}

/// A way across the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Direction {
    Left,
    Right,
    Up,
    Down,
}

/// A curve from time to progress: `In` starts slowly, `Out` ends slowly, `InOut` does both.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[expect(missing_docs, reason = "these are the usual names of the curves")]
pub enum Ease {
    Linear,
    InQuad,
    OutQuad,
    InOutQuad,
    InCubic,
    OutCubic,
    InOutCubic,
    InSine,
    OutSine,
    InOutSine,
}

impl Ease {
    /// The progress at time `t`. Both run from 0 to 1.
    pub fn at(self, t: f32) -> f32 {
        let both = |power| match t < 0.5 {
            true => (2.0 * t).powi(power) / 2.0,
            false => 1.0 - (2.0 - 2.0 * t).powi(power) / 2.0,
        };
        match self {
            Self::Linear => t,
            Self::InQuad => t.powi(2),
            Self::OutQuad => 1.0 - (1.0 - t).powi(2),
            Self::InOutQuad => both(2),
            Self::InCubic => t.powi(3),
            Self::OutCubic => 1.0 - (1.0 - t).powi(3),
            Self::InOutCubic => both(3),
            Self::InSine => 1.0 - ((1.0 - t) * FRAC_PI_2).sin(),
            Self::OutSine => (t * FRAC_PI_2).sin(),
            Self::InOutSine => (1.0 - (t * PI).cos()) / 2.0,
        }
    }
}
