//! The editor without its window: open documents, the selection and the history.
//!
//! The documents' text is the truth. The [`View`] that panels read is made from it by the runtime,
//! and is never written back.

mod checks;
mod command;
mod entities;
mod files;
mod history;
mod new_entity;
mod open_file;
mod outside;
mod unsaved;
mod view;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use segue::Segue;
use segue::save::Scratch;
use segue::source::Folder;
use segue_format::outline::Entry;
use segue_format::{Document, EntityId, FileName, Project, SceneName, Schema};

pub use self::checks::Checks;
pub use self::command::{Command, Edit, Gesture, Refusal};
pub use self::entities::Mover;
use self::history::History;
pub use self::new_entity::NewEntity;
use self::open_file::OpenFile;
pub use self::open_file::Standing;
use self::unsaved::Unsaved;
pub use self::view::{Outline, OutlineKind, View};

use crate::disk;

/// Calls the window back from another thread.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// A project that is open for editing.
pub struct Editor {
    folder: Folder,
    segue: Segue,
    schema: Schema,
    schema_stamp: segue::watch::Stamp,
    unsaved: Arc<Unsaved>,
    listing: disk::Listing,
    files: BTreeMap<FileName, OpenFile>,
    current: Option<FileName>,
    selection: Vec<EntityId>,
    history: History,
    view: View,
    /// The files that have changed since [`refresh`](Self::refresh) last returned them.
    changed: Vec<FileName>,
    view_is_stale: bool,
    revision: u64,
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
            schema: segue.types().schema(),
            schema_stamp: None,
            listing: disk::list(&folder),
            view: View::new(&segue),
            files: BTreeMap::new(),
            current: None,
            selection: Vec::new(),
            history: History::default(),
            changed: Vec::new(),
            view_is_stale: false,
            revision: 0,
            folder,
            segue,
            unsaved,
        };
        editor.follow_schema();
        editor
    }

    /// Brings the view up to date with the commands so far, and returns the files that they changed.
    pub fn refresh(&mut self) -> Vec<FileName> {
        self.refresh_view();
        std::mem::take(&mut self.changed)
    }

    fn refresh_view(&mut self) {
        if !std::mem::take(&mut self.view_is_stale) {
            return;
        }
        self.view.show(self.current.as_ref(), &self.changed);
        if let Some(resolved) = self.view.resolved() {
            self.selection
                .retain(|id| resolved.nodes().contains_key(id));
        }
        self.revision += 1;
    }

    /// Notes that a file now reads differently.
    fn touch(&mut self, file: &FileName) {
        if let Some(open) = self.files.get_mut(file) {
            self.unsaved.set(file, open.unsaved_text(file));
        }
        if !self.changed.contains(file) {
            self.changed.push(file.clone());
        }
        self.view_is_stale = true;
    }

    /// A number that changes whenever the view does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Where the project is.
    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    /// The project's settings.
    pub fn project(&self) -> &Project {
        &self.segue.project
    }

    /// The runtime, reading the documents as they are now, saved or not.
    pub fn segue(&self) -> &Segue {
        &self.segue
    }

    /// The components that can be edited by type.
    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    /// Every scene, prefab and asset, those that have never been saved included.
    pub fn file_names(&self) -> impl Iterator<Item = &FileName> {
        let on_disk = self
            .listing
            .keys()
            .filter(|name| **name != FileName::Project);
        let names: std::collections::BTreeSet<_> = on_disk.chain(self.files.keys()).collect();
        names.into_iter()
    }

    /// The scene or prefab that is being edited.
    pub fn current(&self) -> Option<&FileName> {
        self.current.as_ref()
    }

    /// Its document, unless it cannot be read.
    pub fn document(&self) -> Option<&Document> {
        self.files.get(self.current.as_ref()?)?.editable()
    }

    /// The id and the label of each entity that a scene's own text holds, if it can be read.
    pub fn entities_of(&self, scene: SceneName) -> Option<Vec<(EntityId, String)>> {
        let file = FileName::Scene(scene);
        file.validate().ok()?;
        let unsaved = self.unsaved.files().texts.get(&file).cloned();
        let outline =
            segue_format::Outline::read(unsaved.or_else(|| self.folder.text(&file).ok())?).ok()?;
        let labelled = |entry: &Entry| {
            (
                entry.id.value.clone(),
                entry.name.as_deref().unwrap_or(&entry.id.value).to_owned(),
            )
        };
        Some(outline.entries.iter().map(labelled).collect())
    }

    /// The current file as the runtime spawns it.
    pub fn view(&self) -> &View {
        &self.view
    }

    /// The selected entities, the newest last.
    pub fn selection(&self) -> &[EntityId] {
        &self.selection
    }

    /// What [`Command::Undo`] would take back.
    pub fn next_undo(&self) -> Option<&str> {
        self.history.next_undo()
    }

    /// What [`Command::Redo`] would do again.
    pub fn next_redo(&self) -> Option<&str> {
        self.history.next_redo()
    }

    /// Whether a drag or some typing is under way.
    pub fn in_gesture(&self) -> bool {
        self.history.gesture().is_some()
    }
}
