//! One history for the whole project. A step holds what its file held before, so undoing and
//! redoing are the same swap, and no command has an inverse of its own.

use segue_format::{Change, Document, EntityId, FileName};

use super::Gesture;

/// What one command did to one file.
pub(super) struct Step {
    label: String,
    pub file: FileName,
    /// The selection on the other side of the step.
    pub selection: Vec<EntityId>,
    /// To be swapped in from last to first.
    swaps: Vec<Swap>,
}

enum Swap {
    Records(Change),
    Whole(Box<Document>),
}

impl Step {
    pub fn new(label: String, file: FileName, selection: Vec<EntityId>) -> Self {
        Self {
            label,
            file,
            selection,
            swaps: Vec::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.swaps.is_empty()
    }

    /// Applies a change to `document` as part of this step.
    pub fn change(&mut self, document: &mut Document, change: impl Into<Option<Change>>) {
        self.swaps.extend(
            change
                .into()
                .map(|change| Swap::Records(document.apply(change))),
        );
    }

    /// Replaces `document` as part of this step.
    pub fn replace(&mut self, document: &mut Document, new: Document) {
        self.swaps
            .push(Swap::Whole(Box::new(std::mem::replace(document, new))));
    }

    /// Takes the step back, after which it holds what it takes to make it again.
    pub fn swap(&mut self, document: &mut Document) {
        for swap in std::mem::take(&mut self.swaps).into_iter().rev() {
            match swap {
                Swap::Records(change) => self.change(document, change),
                Swap::Whole(whole) => self.replace(document, *whole),
            }
        }
    }
}

#[derive(Clone, Copy)]
pub(super) enum Direction {
    Back,
    Forward,
}

#[derive(Default)]
pub(super) struct History {
    done: Vec<Step>,
    undone: Vec<Step>,
    /// The step of a gesture that is under way. Until that ends, what was undone can still be redone.
    open: Option<(Gesture, Step)>,
}

impl History {
    pub fn record(&mut self, step: Step, gesture: Option<Gesture>) {
        match gesture {
            Some(gesture) => self.open = Some((gesture, step)),
            None => {
                self.done.push(step);
                self.undone.clear();
            }
        }
    }

    pub fn gesture(&self) -> Option<Gesture> {
        self.open.as_ref().map(|(gesture, _)| *gesture)
    }

    pub fn take_gesture(&mut self) -> Option<Step> {
        self.open.take().map(|(_, step)| step)
    }

    pub fn end_gesture(&mut self) {
        if let Some(step) = self.take_gesture() {
            self.record(step, None);
        }
    }

    pub fn take(&mut self, direction: Direction) -> Option<Step> {
        match direction {
            Direction::Back => self.done.pop(),
            Direction::Forward => self.undone.pop(),
        }
    }

    /// Keeps a step that was [taken](Self::take) and has been swapped, for going the other way.
    pub fn put_back(&mut self, direction: Direction, step: Step) {
        match direction {
            Direction::Back => self.undone.push(step),
            Direction::Forward => self.done.push(step),
        }
    }

    /// Gives the steps of one file to another.
    pub fn rename(&mut self, old: &FileName, new: &FileName) {
        for step in self
            .done
            .iter_mut()
            .chain(&mut self.undone)
            .filter(|step| step.file == *old)
        {
            step.file = new.clone();
        }
    }

    /// Forgets the steps of one file.
    pub fn forget(&mut self, file: &FileName) {
        self.done.retain(|step| step.file != *file);
        self.undone.retain(|step| step.file != *file);
    }

    pub fn next_undo(&self) -> Option<&str> {
        self.open
            .as_ref()
            .map(|(_, step)| step)
            .or(self.done.last())
            .map(|step| &*step.label)
    }

    pub fn next_redo(&self) -> Option<&str> {
        self.undone.last().map(|step| &*step.label)
    }
}
