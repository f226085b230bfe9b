//! The editor without its window: open documents, the selection and the history.
//!
//! The documents' text is the truth. The [`View`] that panels read is made from it, and is never
//! written back. Nothing reaches the disk before a save: not a new file, a rename or a deletion.

mod checks;
mod command;
mod components;
mod conform;
mod content;
mod copies;
mod declarations;
mod edit;
mod entities;
mod files;
mod handles;
mod history;
mod motion;
mod new_entity;
mod new_names;
mod open_file;
mod outside;
mod overrides;
mod prefabs;
mod redirect;
mod references;
mod refusal;
mod remap;
mod renames;
mod rooms;
mod saving;
mod scenery;
mod subject;
mod tabs;
mod unpack;
mod unsaved;
mod view;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use indexmap::IndexSet;
use segue::save::Scratch;
use segue::source::Folder;
use segue::{Segue, Types};
use segue_format::{Document, EntityId, FileName, Project, Schema, Value};

pub use self::checks::Checks;
pub use self::command::{Command, Gesture};
use self::content::Content;
pub use self::content::ProjectFile;
pub use self::declarations::Declaration;
pub use self::edit::Edit;
pub use self::handles::{Grip, Handle};
pub use self::history::History;
pub use self::motion::{Axis, Motion, Mover, Side};
pub use self::new_entity::NewEntity;
use self::open_file::OpenFile;
pub use self::open_file::Standing;
pub use self::overrides::Overrides;
pub use self::references::{Usage, Usages};
pub use self::refusal::Refusal;
use self::scenery::Scenery;
pub use self::subject::Subject;
pub(crate) use self::unsaved::Files;
use self::unsaved::Unsaved;
pub use self::view::{Key, Link, Marks, Node, Outline, OutlineKind, View};
use crate::disk;

/// Calls the window back from another thread.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// The selected entities, the newest last.
pub type Selection = IndexSet<EntityId, foldhash::fast::RandomState>;

/// A project that is open for editing.
pub struct Editor {
    folder: Folder,
    segue: Segue,
    settings: Value,
    schema: Schema,
    declared: Schema,
    unsaved: Arc<Unsaved>,
    listing: disk::Listing,
    /// Those that are in a tab or in the history. Any other is as the disk has it.
    files: BTreeMap<ProjectFile, OpenFile>,
    tabs: Vec<FileName>,
    current: Option<FileName>,
    selection: Arc<Selection>,
    history: History,
    /// What the edit under way has replaced so far.
    originals: BTreeMap<ProjectFile, Content>,
    /// The files that steps since the last save have changed together, which must be saved together.
    tied: BTreeSet<ProjectFile>,
    /// What was last cut, until it is pasted.
    cut: Option<String>,
    scenery: Scenery,
    changes: Vec<Change>,
    revision: u64,
    files_revision: u64,
}

/// A file that reads differently than at the last [`refresh`](Editor::refresh).
pub struct Change {
    /// Which.
    pub file: FileName,
    /// What it was then, if it was open.
    pub before: Option<Document>,
}

impl Editor {
    /// Opens the project whose `project.ron` is in `root`.
    pub fn open(root: &Path) -> Self {
        let (project, folder) = disk::open_project(root);
        let unsaved = Arc::new(Unsaved::new(folder.clone()));
        let mut segue = Segue::new(project, unsaved.clone());
        segue.effects.fades_for_unknown = true;
        segue.saves = Arc::new(Scratch::default());
        let mut editor = Self {
            settings: Value::default(),
            schema: segue.types().schema(),
            declared: Schema::default(),
            listing: disk::list(&folder),
            scenery: Scenery::new(&segue),
            files: BTreeMap::new(),
            tabs: Vec::new(),
            current: None,
            selection: Arc::default(),
            history: History::default(),
            originals: BTreeMap::new(),
            tied: BTreeSet::new(),
            cut: None,
            changes: Vec::new(),
            revision: 0,
            files_revision: 0,
            folder,
            segue,
            unsaved,
        };
        editor.follow_project();
        editor.follow_schema();
        editor
    }

    /// Brings the view up to date with the commands so far, and returns what they changed.
    pub fn refresh(&mut self) -> Vec<Change> {
        self.refresh_view();
        std::mem::take(&mut self.changes)
    }

    /// Notes that a file now reads differently than `before`.
    fn touch(&mut self, file: &ProjectFile, before: Option<&Content>) {
        self.publish(file);
        self.files_revision +=
            u64::from(before.is_none_or(|before| *before == Content::Absent) || !self.has(file));
        match file {
            ProjectFile::Named(FileName::Project) => self.follow_project(),
            ProjectFile::Other(_) if file.is_schema() => self.follow_schema(),
            _ => {}
        }
        if let ProjectFile::Named(file) = file {
            self.scenery.forget(file);
            if self
                .changes
                .iter()
                .rev()
                .take(8)
                .all(|change| change.file != *file)
            {
                let (file, before) = (file.clone(), before.and_then(Content::document).cloned());
                self.changes.push(Change { file, before });
            }
        }
    }

    /// Has those who read through the runtime's source see a file as it is here.
    fn publish(&mut self, file: &ProjectFile) {
        let edited = self.files.get(file).filter(|open| open.has_edits());
        self.unsaved
            .set(file, edited.map(|open| open.content.clone()));
        self.revision += 1;
    }

    /// While the project file is broken, the settings that it last had stand, and the checks say why.
    fn follow_project(&mut self) {
        let Ok(text) = self.unsaved.files().text(&FileName::Project.into()) else {
            return;
        };
        let (Ok(project), Ok(settings)) = (Project::read(&text), text.text.parse()) else {
            return;
        };
        if project.assets != self.segue.project.assets {
            self.folder = Folder::new(self.folder.root(), &project);
            self.unsaved.files().folder = self.folder.clone();
            self.listing = disk::list(&self.folder);
            self.files_revision += 1;
        }
        (self.segue.project, self.settings) = (project, settings);
        self.scenery.start_over(&self.segue);
    }

    /// The same goes for the schema.
    fn follow_schema(&mut self) {
        let files = self.unsaved.files().clone();
        let Ok(schema) = files.schema() else { return };
        let designers = files.text(&ProjectFile::DESIGNER_SCHEMA);
        let own = designers.and_then(|text| Types::default().schema().with_file(&text));
        self.declared = own.map(declarations::without_built_in).unwrap_or_default();
        self.segue.types_mut().assume_defaults(&schema);
        if std::mem::replace(&mut self.schema, schema) != self.schema {
            self.scenery.forget(&FileName::Project);
        }
    }

    /// A number that changes whenever a file, its standing or the view does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// One that changes whenever a file may have come or gone.
    pub fn files_revision(&self) -> u64 {
        self.files_revision
    }

    /// Where the project is.
    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    /// The project's settings.
    pub fn project(&self) -> &Project {
        &self.segue.project
    }

    /// The same, as its file writes them.
    pub fn settings(&self) -> &Value {
        &self.settings
    }

    /// The runtime, reading the documents as they are now, saved or not.
    pub fn segue(&self) -> &Segue {
        &self.segue
    }

    /// The components that can be edited by type.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// Those of them that were declared in the editor.
    pub fn declared(&self) -> &Schema {
        &self.declared
    }

    /// The document of the scene or prefab that is being edited, unless it cannot be read.
    pub fn document(&self) -> Option<&Document> {
        self.open_document(self.current.as_ref()?)
    }

    /// That of any file which is open.
    pub fn open_document(&self, file: &FileName) -> Option<&Document> {
        self.files.get(&file.clone().into())?.content.document()
    }

    /// The selected entities. A selection that has changed is another allocation.
    pub fn selection(&self) -> &Arc<Selection> {
        &self.selection
    }

    fn select(&mut self, ids: impl IntoIterator<Item = EntityId>) {
        self.selection = Arc::new(ids.into_iter().collect());
    }

    /// What can be undone and redone.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// Whether a drag or some typing is under way.
    pub fn in_gesture(&self) -> bool {
        self.history.gesture().is_some()
    }
}
