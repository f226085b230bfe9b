//! Everything that can be done to an [`Editor`], and the one place where it is done.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use bevy_math::Vec2;
use segue_format::{EntityId, FileName, Problem, Value};
use smol_str::SmolStr;

use super::history::{Direction, Step};
use super::{Editor, Mover, NewEntity};

/// Something to do.
#[derive(Clone, Debug)]
pub enum Command {
    /// Makes a scene or a prefab the current file.
    Open(FileName),
    /// Makes an empty scene, which is unsaved until it is saved.
    NewScene(FileName),
    /// Replaces the selection.
    Select(Vec<EntityId>),
    /// Changes the current file, as one step of the history.
    Edit(Edit),
    /// Changes the current file in place of this gesture's earlier edit, so that a whole drag is
    /// one step.
    Gesture(Gesture, Edit),
    /// Keeps what the gesture has done.
    EndGesture,
    /// Takes back what the gesture has done, and leaves no trace of it.
    CancelGesture,
    /// Takes back the newest step, in whichever file.
    Undo,
    /// Does the step that was last taken back again.
    Redo,
    /// Writes every file that has unsaved changes.
    Save,
    /// Writes the current document under another name, and goes on with that one.
    SaveAs(FileName),
    /// Settles a clash with the disk for the editor's version, which the next save then writes.
    KeepMine,
    /// Settles a clash with the disk for the disk's version. It can be undone.
    TakeTheirs,
    /// Looks for what other programs have changed.
    Rescan,
}

/// A change to the current file.
#[derive(Clone, Debug)]
pub enum Edit {
    /// Adds an entity and selects it.
    Add(NewEntity),
    /// Deletes the selection, with all under it.
    Delete,
    /// Moves entities this far in the world from where they started.
    Move(Arc<[Mover]>, Vec2),
    /// Writes or clears one of an entity's own fields, such as `name` or `persist`.
    Entity(EntityId, &'static str, Option<Value>),
    /// Writes or clears one of the scene's settings, such as `background`.
    Setting(&'static str, Option<Value>),
    /// Lays a component over the entity's, or adds it. The empty id is the scene's own `state`.
    Merge(EntityId, Value),
    /// Sets one field of a component. It is left out of the file if it is then at its default.
    Field {
        /// The entity.
        id: EntityId,
        /// The component.
        component: SmolStr,
        /// The field.
        field: SmolStr,
        /// Its new value. With none, the prefab's or the default stands.
        value: Option<Value>,
    },
    /// Takes a component off an entity.
    RemoveComponent(EntityId, SmolStr),
    /// Stops leaving out a component that an entity's prefab supplies.
    RestoreComponent(EntityId, SmolStr),
}

/// Tells one gesture from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Gesture(u64);

impl Gesture {
    /// The gesture on this thing, such as one field of one entity.
    pub fn on(subject: impl Hash) -> Self {
        let mut hasher = DefaultHasher::new();
        subject.hash(&mut hasher);
        Self(hasher.finish())
    }
}

/// Why a command was not carried out. No document has changed.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    /// A file cannot be read.
    #[error(transparent)]
    File(#[from] Problem),
    /// The command names something wrong.
    #[error("{}", .0.message())]
    Wrong(segue_format::Cause),
    /// There is no current file.
    #[error("no scene is open")]
    NothingOpen,
    /// The name is taken.
    #[error("{0} exists already")]
    Exists(String),
    /// The file to be replaced is open, with edits.
    #[error("{0} has unsaved edits, which replacing it would lose; save or undo them first")]
    HasEdits(String),
    /// Another program has written the file since it was read.
    #[error("{0} has changed on disk, so it was not saved; choose which version to keep")]
    ChangedOnDisk(String),
    /// The system refused the write.
    #[error("{0} was not saved: {1}")]
    NotSaved(String, std::io::Error),
}

impl From<segue_format::Error> for Refusal {
    fn from(error: segue_format::Error) -> Self {
        Self::Wrong(error.cause().clone())
    }
}

impl Editor {
    /// Carries out a command. Call [`refresh`](Self::refresh) before reading the view.
    pub fn apply(&mut self, command: Command) -> Result<(), Refusal> {
        match &command {
            Command::Gesture(gesture, _) if self.history.gesture() == Some(*gesture) => {
                self.cancel_gesture()
            }
            Command::CancelGesture => self.cancel_gesture(),
            _ => self.history.end_gesture(),
        }
        match command {
            Command::Open(file) => self.open_file(file)?,
            Command::NewScene(file) => self.new_scene(file)?,
            Command::Select(ids) => self.selection = ids,
            Command::Edit(edit) => self.edit(edit, None)?,
            Command::Gesture(gesture, edit) => self.edit(edit, Some(gesture))?,
            Command::EndGesture | Command::CancelGesture => {}
            Command::Undo => self.travel(Direction::Back),
            Command::Redo => self.travel(Direction::Forward),
            Command::Save => self.save_all()?,
            Command::SaveAs(file) => self.save_as(file)?,
            Command::KeepMine => self.keep_mine(),
            Command::TakeTheirs => self.take_theirs()?,
            Command::Rescan => self.rescan(),
        }
        Ok(())
    }

    fn edit(&mut self, edit: Edit, gesture: Option<Gesture>) -> Result<(), Refusal> {
        let file = self.current.clone().ok_or(Refusal::NothingOpen)?;
        self.files[&file].readable()?;
        let mut step = Step::new(edit.label(), file, self.selection.clone());
        let outcome = self.perform(edit, &mut step);
        if outcome.is_err() {
            self.reverse(&mut step);
        } else if !step.is_empty() {
            self.touch(&step.file);
            self.history.record(step, gesture);
        }
        outcome
    }

    fn cancel_gesture(&mut self) {
        if let Some(mut step) = self.history.take_gesture() {
            self.reverse(&mut step);
        }
    }

    fn travel(&mut self, direction: Direction) {
        if let Some(mut step) = self.history.take(direction) {
            self.reverse(&mut step);
            self.history.put_back(direction, step);
        }
    }

    /// Swaps what a step holds with what its file holds, which both undoes and redoes it.
    fn reverse(&mut self, step: &mut Step) {
        if let Some(open) = self.files.get_mut(&step.file) {
            step.swap(&mut open.document);
        }
        self.current = Some(step.file.clone());
        std::mem::swap(&mut self.selection, &mut step.selection);
        self.touch(&step.file);
    }
}

impl Edit {
    /// What the Undo menu calls it.
    fn label(&self) -> String {
        match self {
            Self::Add(entity) => format!("add {}", entity.stem),
            Self::Delete => "delete".to_owned(),
            Self::Move(..) => "move".to_owned(),
            Self::Entity(_, field, _) | Self::Setting(field, _) => format!("set {field}"),
            Self::Merge(_, component) => format!("set {}", component.name().unwrap_or_default()),
            Self::Field {
                component, field, ..
            } => format!("set {component}.{field}"),
            Self::RemoveComponent(_, component) => format!("remove {component}"),
            Self::RestoreComponent(_, component) => format!("restore {component}"),
        }
    }
}
