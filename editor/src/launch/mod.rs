//! Run game: starts the project's own program at a scene, and follows what it prints.

mod process;
mod trust;

use std::fmt;
use std::path::PathBuf;

use segue_format::SceneName;

pub use self::process::{Game, State};
pub use self::trust::Trust;
use crate::editing::Editor;

/// A project's `run` command, in the project's folder.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Launch {
    /// Where it runs.
    pub folder: PathBuf,
    program: String,
    arguments: Vec<String>,
}

impl Launch {
    /// The command of an open project, if it has one.
    pub fn of(editor: &Editor) -> Option<Self> {
        let (program, arguments) = editor.project().run.split_first()?;
        Some(Self {
            folder: editor.folder().root().to_owned(),
            program: program.clone(),
            arguments: arguments.to_vec(),
        })
    }

    fn command(&self, scene: Option<&SceneName>) -> std::process::Command {
        // Systems differ on which folder a relative path to the program starts from.
        let program = match self.program.contains('/') {
            true => self.folder.join(&self.program),
            false => PathBuf::from(&self.program),
        };
        let mut command = std::process::Command::new(program);
        command.args(&self.arguments).current_dir(&self.folder);
        command.env(
            segue_format::Project::START_VARIABLE,
            scene.map_or("", |scene| scene),
        );
        // An editor that was started by Cargo would hand on its own assets folder and compiler.
        command
            .env_remove("CARGO_MANIFEST_DIR")
            .env_remove("RUSTUP_TOOLCHAIN");
        command
    }
}

impl fmt::Display for Launch {
    /// Anything unusual is quoted and escaped, so that no part of a command can hide.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_./=:,+".contains(&byte);
        let shown = |word: &String| match !word.is_empty() && word.bytes().all(is_plain) {
            true => word.clone(),
            false => format!("{word:?}"),
        };
        let words: Vec<_> = [&self.program]
            .into_iter()
            .chain(&self.arguments)
            .map(shown)
            .collect();
        f.write_str(&words.join(" "))
    }
}
