//! The scenes and prefabs that are open, and the one of them that is being edited.

use segue_format::{Cause, FileName};

use super::history::Place;
use super::{Editor, Refusal};

impl Editor {
    /// The scenes and prefabs that have a tab.
    pub fn tabs(&self) -> &[FileName] {
        &self.tabs
    }

    /// The one that is being edited.
    pub fn current(&self) -> Option<&FileName> {
        self.current.as_ref()
    }

    pub(super) fn open_tab(&mut self, file: FileName) -> Result<(), Refusal> {
        file.validate()?;
        if !self.exists(&file) || !matches!(file, FileName::Scene(_) | FileName::Prefab(_)) {
            return Err(Cause::unknown_file(&file, self.file_names()).into());
        }
        self.track(&file.clone().into())?;
        if !self.tabs.contains(&file) {
            self.tabs.push(file.clone());
        }
        self.turn_to(Some(file));
        Ok(())
    }

    pub(super) fn close_tab(&mut self, file: &FileName) {
        let Some(index) = self.tabs.iter().position(|tab| tab == file) else {
            return;
        };
        self.tabs.remove(index);
        if self.current.as_ref() == Some(file) {
            self.turn_to(self.tabs.get(index).or(self.tabs.last()).cloned());
        }
    }

    pub(super) fn discard(&mut self, file: FileName) -> Result<(), Refusal> {
        if self.is_tied(&file) {
            return Err(Refusal::Tied(file.into()));
        }
        self.close_tab(&file);
        let file = file.into();
        self.keep_mine(&file)?;
        let on_disk = self.track(&file)?.saved.clone();
        self.put(file, on_disk)
    }

    /// Has a file's tab, and its marks, go with it to another name.
    pub(super) fn move_tab(&mut self, old: &FileName, new: &FileName) {
        self.tabs.retain(|tab| tab != new);
        let names = self.tabs.iter_mut().chain(&mut self.current);
        names
            .filter(|name| *name == old)
            .for_each(|name| name.clone_from(new));
        if let Some(marks) = self.marks().get(old).cloned() {
            self.mark(new.clone(), marks);
        }
    }

    /// Closes the tabs of files that are no more.
    pub(super) fn tidy_tabs(&mut self) {
        let gone = Vec::from_iter(self.tabs.iter().filter(|tab| !self.exists(tab)).cloned());
        gone.iter().for_each(|file| self.close_tab(file));
    }

    pub(super) fn place(&self) -> Place {
        Place {
            tabs: self.tabs.clone(),
            current: self.current.clone(),
            selection: self.selection.clone(),
        }
    }

    /// Looks at what was looked at on the other side of a step. Of the other tabs, only those that the
    /// step itself closed come back.
    pub(super) fn return_to(&mut self, from: &Place, to: &Place) {
        for (index, tab) in to.tabs.iter().enumerate() {
            if !from.tabs.contains(tab) && !self.tabs.contains(tab) {
                self.tabs.insert(index.min(self.tabs.len()), tab.clone());
            }
        }
        if to
            .current
            .clone()
            .is_some_and(|file| self.open_tab(file).is_ok())
        {
            self.selection = to.selection.clone();
        }
        self.tidy_tabs();
    }

    fn turn_to(&mut self, file: Option<FileName>) {
        if std::mem::replace(&mut self.current, file) != self.current {
            self.select([]);
        }
    }
}
