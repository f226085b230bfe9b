//! `project.ron`.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::color::Color;
use crate::names::{InputName, SceneName, TransitionName};
use crate::problem::Problem;
use crate::ron_file;
use crate::text::TextFile;

/// The settings of a project.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default)]
pub struct Project {
    /// The game's name.
    pub name: String,
    /// The scene that the game opens with.
    pub start: Option<SceneName>,
    /// Where asset paths start, from the project's folder.
    pub assets: String,
    /// The size of the picture, in the pixels of the scenes.
    pub screen: (u32, u32),
    /// Named inputs, each with the keys that press it.
    pub inputs: IndexMap<InputName, Vec<InputName>>,
    /// The transitions that requests and scenes can name.
    pub transitions: IndexMap<TransitionName, Transition>,
    /// The program that starts the game, then its arguments. It runs in the project's folder.
    pub run: Vec<String>,
}

impl Default for Project {
    fn default() -> Self {
        Self {
            name: "Untitled".to_owned(),
            start: None,
            assets: ".".to_owned(),
            screen: (640, 360),
            inputs: IndexMap::new(),
            transitions: IndexMap::new(),
            run: Vec::new(),
        }
    }
}

impl Project {
    /// The environment variable that names a scene to open with, in place of `start`. The editor
    /// sets it for the `run` command.
    pub const START_VARIABLE: &str = "SEGUE_SCENE";

    /// Reads a project file.
    pub fn read(file: &TextFile) -> Result<Self, Problem> {
        ron_file::read(file)
    }
}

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
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub enum Effect {
    /// The new scene appears at once.
    Cut,
    /// Covers the screen with a colour, swaps, and uncovers it.
    Fade {
        /// The colour; black if left out.
        #[serde(default = "black")]
        color: Color,
    },
    /// The new picture pushes the old one out, both moving this way.
    Slide(Direction),
}

fn black() -> Color {
    Color::BLACK
}

/// A way across the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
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
        }
    }
}
