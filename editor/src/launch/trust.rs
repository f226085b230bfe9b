//! The commands that the person at the editor has allowed. They are kept outside every project,
//! since a project may be anybody's.

use std::io;
use std::path::{Path, PathBuf};

use super::Launch;
use crate::disk;

/// Each is one exact command in one folder. By default they last as long as this value.
#[derive(Default)]
pub struct Trust {
    file: Option<PathBuf>,
    allowed: Vec<Launch>,
}

impl Trust {
    /// Those that are kept in this configuration folder.
    pub fn kept_in(folder: &Path) -> Self {
        Self {
            file: Some(folder.join("allowed-commands.ron")),
            allowed: Vec::new(),
        }
    }

    /// Whether a command has been allowed, here or in another window.
    pub fn allows(&self, launch: &Launch) -> bool {
        self.allowed.contains(launch) || self.stored().contains(launch)
    }

    /// Allows a command from now on. After an error it is allowed until the editor closes.
    pub fn allow(&mut self, launch: Launch) -> io::Result<()> {
        self.allowed.push(launch.clone());
        let Some(file) = &self.file else {
            return Ok(());
        };
        let mut stored = self.stored();
        stored.push(launch);
        let text = ron::ser::to_string_pretty(&stored, Default::default());
        disk::write(file, text.map_err(io::Error::other)?.as_bytes())
    }

    /// A file that cannot be read allows nothing.
    fn stored(&self) -> Vec<Launch> {
        let text = self
            .file
            .as_ref()
            .and_then(|file| std::fs::read_to_string(file).ok());
        text.and_then(|text| ron::from_str(&text).ok())
            .unwrap_or_default()
    }
}
