//! Projects to test on, each in a folder of its own.

use std::path::{Path, PathBuf};

use segue_editor::editing::{Command, Edit, Editor};
use segue_format::{EntityId, FileName};

pub struct Project {
    pub root: PathBuf,
    _folder: tempfile::TempDir,
}

pub fn repository() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

impl Project {
    /// A project whose scene "a" has this text.
    pub fn with(scene: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let project = Self {
            root: folder.path().canonicalize().unwrap(),
            _folder: folder,
        };
        project.write("project.ron", r#"(start: "a", screen: (64, 32))"#);
        project.write("a.scene.ron", scene);
        project
    }

    /// A copy of the sample.
    pub fn sample() -> Self {
        let folder = tempfile::tempdir().unwrap();
        for part in ["scenes", "assets"] {
            for entry in walkdir::WalkDir::new(repository().join(part))
                .into_iter()
                .map(Result::unwrap)
            {
                let copy = folder
                    .path()
                    .join(entry.path().strip_prefix(repository()).unwrap());
                match entry.file_type().is_dir() {
                    true => std::fs::create_dir(copy).unwrap(),
                    false => _ = std::fs::copy(entry.path(), copy).unwrap(),
                }
            }
        }
        Self {
            root: folder.path().join("scenes").canonicalize().unwrap(),
            _folder: folder,
        }
    }

    pub fn write(&self, path: &str, text: &str) {
        std::fs::write(self.root.join(path), text).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// An editor with no window, on one of its scenes.
    pub fn edit(&self, scene: &str) -> Session {
        let mut session = Session(Editor::open(&self.root));
        session.run(Command::Open(FileName::Scene(scene.into())));
        session
    }
}

/// An editor that is refreshed after each command, as the window does it.
pub struct Session(pub Editor);

impl Session {
    #[track_caller]
    pub fn run(&mut self, command: Command) {
        assert_eq!(self.refusal(command), None);
    }

    pub fn refusal(&mut self, command: Command) -> Option<String> {
        let refusal = self.0.apply(command).err();
        self.0.refresh();
        refusal.map(|refusal| refusal.to_string())
    }

    #[track_caller]
    pub fn merge(&mut self, id: &str, component: &str) {
        self.run(Command::Edit(Edit::Merge(
            id.into(),
            component.parse().unwrap(),
        )));
    }

    pub fn select(&mut self, ids: &[&str]) {
        self.run(Command::Select(
            ids.iter().copied().map(EntityId::from).collect(),
        ));
    }

    pub fn text(&self) -> String {
        self.0.document().unwrap().text()
    }

    pub fn is_saved(&self) -> bool {
        self.0.unsaved_files().next().is_none()
    }
}
