//! Projects to test on, each in a folder of its own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use segue_editor::editing::{Command, Edit, Editor, View};
use segue_format::{EntityId, FileName};

pub struct Project {
    pub root: PathBuf,
    folder: tempfile::TempDir,
}

pub fn repository() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

/// Runs the program in a folder. Gives its exit status, and all that it printed.
pub fn segue(folder: &Path, arguments: &[&str]) -> (i32, String) {
    let mut program = std::process::Command::new(env!("CARGO_BIN_EXE_segue"));
    let output = program
        .current_dir(folder)
        .args(arguments)
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
    )
}

impl Project {
    /// A project whose scene "a" has this text.
    pub fn with(scene: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let project = Self {
            root: folder.path().canonicalize().unwrap(),
            folder,
        };
        project.write("project.ron", r#"(start: "a", screen: (64, 32))"#);
        project.write("a.scene.ron", scene);
        project
    }

    /// A copy of the sample.
    pub fn sample() -> Self {
        Self::copy_of(repository(), &["scenes", "assets"])
    }

    /// A copy of these folders, of which the first holds the project.
    pub fn copy_of(source: &Path, parts: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for part in parts {
            for entry in walkdir::WalkDir::new(source.join(part))
                .into_iter()
                .map(Result::unwrap)
            {
                let copy = folder
                    .path()
                    .join(entry.path().strip_prefix(source).unwrap());
                match entry.file_type().is_dir() {
                    true => std::fs::create_dir(copy).unwrap(),
                    false => _ = std::fs::copy(entry.path(), copy).unwrap(),
                }
            }
        }
        Self {
            root: folder.path().join(parts[0]).canonicalize().unwrap(),
            folder,
        }
    }

    pub fn write(&self, path: &str, text: &str) {
        let path = self.root.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.root.join(path)).unwrap()
    }

    /// Every file and folder, with what it holds.
    pub fn on_disk(&self) -> BTreeMap<PathBuf, String> {
        let entries = walkdir::WalkDir::new(self.folder.path())
            .into_iter()
            .map(|entry| entry.unwrap().into_path());
        entries
            .map(|path| {
                (
                    path.clone(),
                    std::fs::read(path)
                        .unwrap_or_default()
                        .escape_ascii()
                        .to_string(),
                )
            })
            .collect()
    }

    /// Runs the program, with the project after the first argument.
    pub fn segue(&self, arguments: &[&str]) -> (i32, String) {
        segue(
            &self.root,
            &[&[arguments[0], "."], &arguments[1..]].concat(),
        )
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
    pub fn run(&mut self, command: impl Into<Command>) {
        assert_eq!(self.refusal(command), None);
    }

    pub fn refusal(&mut self, command: impl Into<Command>) -> Option<String> {
        let refusal = self.0.apply(command).err();
        self.0.refresh();
        self.sweep();
        refusal.map(|refusal| refusal.to_string())
    }

    /// Checks that the view, which has only been mended, is as one made from the whole file.
    fn sweep(&mut self) {
        let whole = self
            .0
            .current()
            .cloned()
            .and_then(|file| self.0.view_of(&file))
            .unwrap_or_default();
        assert_eq!(described(self.0.view()), described(&whole));
    }

    /// What the current file writes about an entity, on one line.
    pub fn entry(&self, id: &str) -> String {
        self.0
            .document()
            .unwrap()
            .authored(&id.into())
            .unwrap()
            .as_value()
            .to_string()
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

fn described(view: &View) -> Vec<String> {
    let indexed: std::collections::HashSet<_> = view
        .touching(bevy_math::Rect::new(-1e9, -1e9, 1e9, 1e9))
        .collect();
    let nodes = view.all().map(|key| {
        let (node, parent) = (&view[key], view[key].parent.map(|parent| &view[parent].id));
        format!(
            "{} {} {parent:?} {} {:?} {}",
            node.id,
            node.label(),
            node.transform(),
            node.outlines,
            indexed.contains(&key)
        )
    });
    let items = view
        .sheets()
        .iter()
        .flat_map(|sheet| sheet.items())
        .map(|item| format!("{} {:?}", item.transform, item.rect()));
    nodes
        .chain(items)
        .chain([format!("{} {}", view.count(), indexed.len())])
        .collect()
}
