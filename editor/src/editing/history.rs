//! One history for the whole project. A step holds what its files held before, so undoing and
//! redoing are the same swap, and no command has an inverse of its own.

use std::sync::Arc;

use segue_format::FileName;

use super::{Content, Gesture, ProjectFile, Selection};

/// What one command did.
pub(super) struct Step {
    pub label: String,
    /// What each file holds on the other side of the step.
    pub swaps: Vec<(ProjectFile, Content)>,
    pub before: Place,
    pub after: Place,
}

/// What was being looked at.
#[derive(Clone)]
pub(super) struct Place {
    pub tabs: Vec<FileName>,
    pub current: Option<FileName>,
    pub selection: Arc<Selection>,
}

#[derive(Clone, Copy)]
pub(super) enum Direction {
    Back,
    Forward,
}

/// The steps that can be undone, and those that can be redone.
#[derive(Default)]
pub struct History {
    done: Vec<Step>,
    undone: Vec<Step>,
    /// The step of a gesture that is under way. Until that ends, what was undone can still be redone.
    open: Option<(Gesture, Step)>,
}

impl History {
    /// How many steps can be undone.
    pub fn done(&self) -> usize {
        self.done.len()
    }

    /// What each step did, and where, oldest first. Those that have been undone come last.
    pub fn steps(
        &self,
    ) -> impl Iterator<Item = (&str, impl ExactSizeIterator<Item = &ProjectFile>)> {
        let steps = self.done.iter().chain(self.undone.iter().rev());
        steps.map(|step| (&*step.label, step.swaps.iter().map(|(file, _)| file)))
    }

    /// What [`Undo`](super::Command::Undo) would take back.
    pub fn next_undo(&self) -> Option<&str> {
        self.open
            .as_ref()
            .map(|(_, step)| step)
            .or(self.done.last())
            .map(|step| &*step.label)
    }

    /// What [`Redo`](super::Command::Redo) would do again.
    pub fn next_redo(&self) -> Option<&str> {
        self.undone.last().map(|step| &*step.label)
    }

    pub(super) fn record(&mut self, step: Step, gesture: Option<Gesture>) {
        match gesture {
            Some(gesture) => self.open = Some((gesture, step)),
            None => {
                self.done.push(step);
                self.undone.clear();
            }
        }
    }

    pub(super) fn gesture(&self) -> Option<Gesture> {
        self.open.as_ref().map(|(gesture, _)| *gesture)
    }

    pub(super) fn take_gesture(&mut self) -> Option<Step> {
        self.open.take().map(|(_, step)| step)
    }

    pub(super) fn end_gesture(&mut self) {
        if let Some(step) = self.take_gesture() {
            self.record(step, None);
        }
    }

    pub(super) fn take(&mut self, direction: Direction) -> Option<Step> {
        match direction {
            Direction::Back => self.done.pop(),
            Direction::Forward => self.undone.pop(),
        }
    }

    /// Keeps a step that was [taken](Self::take) and has been swapped, for going the other way.
    pub(super) fn put_back(&mut self, direction: Direction, step: Step) {
        match direction {
            Direction::Back => self.undone.push(step),
            Direction::Forward => self.done.push(step),
        }
    }

    pub(super) fn concerns(&self, file: &ProjectFile) -> bool {
        self.steps()
            .any(|(_, mut files)| files.any(|other| other == file))
    }

    /// Gives the steps of one file to another, whose own are forgotten.
    pub(super) fn hand_over(&mut self, old: &FileName, new: &FileName) {
        for steps in [&mut self.done, &mut self.undone] {
            for step in steps.iter_mut() {
                step.swaps.retain(|(file, _)| file.name() != Some(new));
                let swapped = step
                    .swaps
                    .iter_mut()
                    .filter(|(file, _)| file.name() == Some(old));
                swapped.for_each(|(file, _)| *file = new.clone().into());
                let names = [&mut step.before, &mut step.after]
                    .into_iter()
                    .flat_map(|place| place.tabs.iter_mut().chain(&mut place.current));
                names
                    .filter(|name| *name == old)
                    .for_each(|name| name.clone_from(new));
            }
            steps.retain(|step| !step.swaps.is_empty());
        }
    }
}
