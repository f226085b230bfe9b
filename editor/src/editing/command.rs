//! Everything that can be done to an [`Editor`], and the one place where it is done.

use std::hash::{DefaultHasher, Hash, Hasher};

use segue_format::{EntityId, FileName};

use super::history::{Direction, Place, Step};
use super::{Content, Edit, Editor, Marks, ProjectFile, Refusal};

/// Something to do.
#[derive(Clone, Debug)]
pub enum Command {
    /// Makes a scene or a prefab the current file, with a tab.
    Open(FileName),
    /// Closes a tab. Its edits stay, to be saved or undone.
    Close(FileName),
    /// Closes a tab, and has its file as the disk has it. That can be undone. It is refused for a file
    /// that [is tied](Editor::is_tied).
    Discard(FileName),
    /// Replaces the selection.
    Select(Vec<EntityId>),
    /// Says what is hidden and locked in a file.
    Mark(FileName, Marks),
    /// Changes the project, as one step of the history.
    Edit(Edit),
    /// Changes it in place of this gesture's earlier edit, so that a whole drag is one step.
    Gesture(Gesture, Edit),
    /// Keeps what the gesture has done.
    EndGesture,
    /// Takes back what the gesture has done, and leaves no trace of it.
    CancelGesture,
    /// Takes back the newest step, in whichever file.
    Undo,
    /// Does the step that was last taken back again.
    Redo,
    /// Undoes or redoes until this many steps are done.
    Travel(usize),
    /// Writes every file that has unsaved changes.
    Save,
    /// Writes the current document under another name, and goes on with that one.
    SaveAs(FileName),
    /// Settles a clash with the disk for the editor's version, which the next save then writes.
    KeepMine(ProjectFile),
    /// Settles a clash with the disk for the disk's version. It can be undone.
    TakeTheirs(ProjectFile),
    /// Looks for what other programs have changed.
    Rescan,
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

impl From<Edit> for Command {
    fn from(edit: Edit) -> Self {
        Self::Edit(edit)
    }
}

impl Editor {
    /// Carries out a command. Call [`refresh`](Self::refresh) before reading the view.
    pub fn apply(&mut self, command: impl Into<Command>) -> Result<(), Refusal> {
        let command = command.into();
        match &command {
            Command::Gesture(gesture, _) if self.history.gesture() == Some(*gesture) => {
                self.cancel_gesture()
            }
            Command::CancelGesture => self.cancel_gesture(),
            _ => self.history.end_gesture(),
        }
        match command {
            Command::Open(file) => self.open_tab(file)?,
            Command::Close(file) => self.close_tab(&file),
            Command::Discard(file) => {
                self.step(format!("discard {}", file.name()), None, |editor| {
                    editor.discard(file)
                })?
            }
            Command::Select(ids) => self.select(ids),
            Command::Mark(file, marks) => self.mark(file, marks),
            Command::Edit(edit) => {
                self.step(edit.label(self), None, |editor| editor.perform(edit))?
            }
            Command::Gesture(gesture, edit) => {
                self.step(edit.label(self), Some(gesture), |editor| {
                    editor.perform(edit)
                })?
            }
            Command::EndGesture | Command::CancelGesture => {}
            Command::Undo => self.travel(Direction::Back),
            Command::Redo => self.travel(Direction::Forward),
            Command::Travel(goal) => {
                (goal..self.history.done()).for_each(|_| self.travel(Direction::Back));
                (self.history.done()..goal).for_each(|_| self.travel(Direction::Forward));
            }
            Command::Save => self.save_all()?,
            Command::SaveAs(file) => self.save_as(file)?,
            Command::KeepMine(file) => self.keep_mine(&file)?,
            Command::TakeTheirs(file) => self.take_theirs(&file)?,
            Command::Rescan => self.rescan(),
        }
        Ok(())
    }

    /// Does `work` as one step of the history, or not at all.
    fn step(
        &mut self,
        label: String,
        gesture: Option<Gesture>,
        work: impl FnOnce(&mut Self) -> Result<(), Refusal>,
    ) -> Result<(), Refusal> {
        let before = self.place();
        let outcome = work(self);
        let mut swaps = Vec::from_iter(std::mem::take(&mut self.originals));
        swaps.retain(|(file, original)| self.files[file].content != *original);
        swaps
            .iter()
            .for_each(|(file, original)| self.touch(file, Some(original)));
        let outcome = outcome.and_then(|()| self.check_edit(&swaps));
        self.tidy_tabs();
        let mut step = Step {
            label,
            swaps,
            before,
            after: self.place(),
        };
        if outcome.is_err() {
            self.swap(&mut step, Direction::Back);
        } else if !step.swaps.is_empty() {
            self.tie(&step);
            self.history.record(step, gesture);
        }
        outcome
    }

    /// Has a file hold this, as part of the edit under way.
    pub(super) fn put(&mut self, file: ProjectFile, content: Content) -> Result<(), Refusal> {
        *self.content_mut(file)? = content;
        Ok(())
    }

    /// What a file holds, to change as part of the edit under way.
    pub(super) fn content_mut(&mut self, file: ProjectFile) -> Result<&mut Content, Refusal> {
        let original = self.track(&file)?.content.clone();
        self.originals.entry(file.clone()).or_insert(original);
        Ok(&mut self.track(&file)?.content)
    }

    fn tie(&mut self, step: &Step) {
        if step.swaps.len() > 1 {
            self.tied
                .extend(step.swaps.iter().map(|(file, _)| file.clone()));
        }
    }

    fn cancel_gesture(&mut self) {
        if let Some(mut step) = self.history.take_gesture() {
            self.swap(&mut step, Direction::Back);
        }
    }

    fn travel(&mut self, direction: Direction) {
        if let Some(mut step) = self.history.take(direction) {
            self.swap(&mut step, direction);
            self.tie(&step);
            self.history.put_back(direction, step);
        }
    }

    /// Swaps what a step holds with what its files hold, which both undoes and redoes it.
    fn swap(&mut self, step: &mut Step, direction: Direction) {
        for (file, content) in &mut step.swaps {
            self.files
                .get_mut(file)
                .into_iter()
                .for_each(|open| std::mem::swap(&mut open.content, content));
        }
        step.swaps
            .iter()
            .for_each(|(file, before)| self.touch(file, Some(before)));
        let (from, to): (&Place, &Place) = match direction {
            Direction::Back => (&step.after, &step.before),
            Direction::Forward => (&step.before, &step.after),
        };
        self.return_to(from, to);
    }
}
