//! `project.ron`.

use indexmap::IndexMap;
use serde::Deserialize;

use crate::keys::{KEYS, STANDARD_INPUTS};
use crate::names::{InputName, SceneName, TransitionName};
use crate::problem::Problem;
use crate::rename::Rename;
use crate::ron_file;
use crate::text::TextFile;
use crate::transition::Transition;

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
    /// The game's folder among the player's data, where its saves go. Its `name` if left out.
    pub save_folder: Option<String>,
    /// What has been renamed, oldest first, so that older saves still fit.
    pub renames: Vec<Rename>,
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
            save_folder: None,
            renames: Vec::new(),
        }
    }
}

impl Project {
    /// The environment variable that names a scene to open with, in place of `start`. The editor
    /// sets it for the `run` command.
    pub const START_VARIABLE: &str = "SEGUE_SCENE";

    /// All that a file can name as a key: its inputs, the standard ones, and the keys themselves.
    pub fn input_names(&self) -> impl Iterator<Item = &str> + Clone {
        let standard = STANDARD_INPUTS.iter().map(|&(name, _)| name);
        let own = self.inputs.keys().map(|name| &**name);
        own.chain(standard.filter(|name| !self.inputs.contains_key(*name)))
            .chain(KEYS.iter().copied())
    }

    /// Reads a project file.
    pub fn read(file: &TextFile) -> Result<Self, Problem> {
        ron_file::read(file)
    }
}
