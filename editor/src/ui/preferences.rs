//! What the window remembers from one run to the next. It is kept outside every project.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use bevy_math::Vec2;
use eframe::egui::ThemePreference;
use segue_format::FileName;
use serde::{Deserialize, Serialize};

use super::dock::Dock;
use super::scene::Tool;
use crate::disk;
use crate::editing::{Command, Editor, Marks};

const MOST_RECENT: usize = 8;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Preferences {
    pub options: Options,
    pub window: Option<[f32; 2]>,
    pub layout: Option<Dock>,
    /// The newest first.
    pub recent: Vec<Recent>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Options {
    pub theme: ThemePreference,
    #[serde(skip)]
    pub tool: Tool,
    pub snaps: bool,
    pub shows_grid: bool,
    /// In pixels.
    pub grid: u16,
}

/// A project as it was left. Its files are given by their paths.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Recent {
    pub name: String,
    pub root: PathBuf,
    tabs: Vec<String>,
    current: Option<String>,
    marks: BTreeMap<String, Marks>,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            theme: ThemePreference::Dark,
            tool: Tool::default(),
            snaps: false,
            shows_grid: true,
            grid: 16,
        }
    }
}

impl Options {
    /// The step that things move in: the grid's, or else a pixel. `inverted` has the other of the two.
    pub fn step(self, inverted: bool) -> f32 {
        if self.snaps != inverted {
            self.grid.max(1).into()
        } else {
            1.0
        }
    }
}

/// The nearest point of a grid.
pub(super) fn snapped(point: Vec2, step: f32) -> Vec2 {
    (point / step).round() * step + 0.0
}

impl Preferences {
    /// The name of their file in the configuration folder.
    pub const FILE: &str = "window.ron";

    /// A file that cannot be read gives the defaults: none of this is anybody's work.
    pub fn read(path: &Path) -> Self {
        std::fs::read_to_string(path)
            .ok()
            .and_then(|text| ron::from_str(&text).ok())
            .unwrap_or_default()
    }

    pub fn write(&self, path: &Path) -> anyhow::Result<()> {
        Ok(disk::write(path, ron::to_string(self)?.as_bytes())?)
    }

    pub fn note(&mut self, editor: &Editor) {
        let marks = editor
            .marks()
            .iter()
            .filter(|(_, marks)| **marks != Marks::default());
        let recent = Recent {
            name: editor.project().name.clone(),
            root: editor.folder().root().to_owned(),
            tabs: editor.tabs().iter().map(FileName::path).collect(),
            current: editor.current().map(FileName::path),
            marks: marks
                .map(|(file, marks)| (file.path(), marks.clone()))
                .collect(),
        };
        self.recent.retain(|other| other.root != recent.root);
        self.recent.insert(0, recent);
        self.recent.truncate(MOST_RECENT);
    }

    /// Opens what was open in this project. What has gone since is passed over.
    pub fn restore(&self, editor: &mut Editor) {
        let Some(recent) = self
            .recent
            .iter()
            .find(|recent| recent.root == editor.folder().root())
        else {
            return;
        };
        let marks = recent.marks.iter().filter_map(|(path, marks)| {
            Some(Command::Mark(FileName::from_path(path)?, marks.clone()))
        });
        let tabs = recent
            .tabs
            .iter()
            .chain(&recent.current)
            .filter_map(|path| FileName::from_path(path));
        marks
            .chain(tabs.map(Command::Open))
            .for_each(|command| _ = editor.apply(command));
    }
}
