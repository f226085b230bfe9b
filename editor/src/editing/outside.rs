//! What other programs do to the project's files. No reload drops an edit.

use std::io;

use super::history::Step;
use super::{Content, Editor, OpenFile, ProjectFile, Refusal};
use crate::disk;

impl Editor {
    pub(super) fn keep_mine(&mut self, file: &ProjectFile) -> Result<(), Refusal> {
        let theirs = OpenFile::read(&self.folder, file)?;
        let open = self.track(file)?;
        *open = OpenFile {
            content: open.content.clone(),
            ..theirs
        };
        self.publish(file);
        Ok(())
    }

    pub(super) fn take_theirs(&mut self, file: &ProjectFile) -> Result<(), Refusal> {
        self.reload(file, OpenFile::read(&self.folder, file)?);
        Ok(())
    }

    pub(super) fn rescan(&mut self) {
        let listing = disk::list(&self.folder);
        let old = std::mem::replace(&mut self.listing, listing);
        let differs = |file: &&ProjectFile| {
            old.get(*file) != self.listing.get(*file) && !self.files.contains_key(*file)
        };
        let changed: std::collections::BTreeSet<_> = old
            .keys()
            .chain(self.listing.keys())
            .filter(differs)
            .cloned()
            .collect();
        changed.iter().for_each(|file| self.touch(file, None));
        for file in Vec::from_iter(self.files.keys().cloned()) {
            // A file that cannot be read just now stays as it is. Saving it reports the error.
            self.follow_disk(&file).ok();
        }
    }

    /// Catches an open file up with the disk. Our own writes change nothing here.
    pub(super) fn follow_disk(&mut self, file: &ProjectFile) -> io::Result<()> {
        let now = file.on_disk(&self.folder)?;
        let is_current = file
            .name()
            .is_some_and(|name| self.current.as_ref() == Some(name));
        let Some(open) = self.files.get_mut(file) else {
            return Ok(());
        };
        let (was, is_edited) = (open.standing(), open.content != open.saved);
        (open.clashes, open.is_gone) = (false, false);
        if now == open.base {
        } else if is_edited && now == open.content.bytes() {
            *open = OpenFile::agreed(open.content.clone(), now);
        } else if now.is_none() && (is_edited || is_current) {
            open.is_gone = true;
        } else if is_edited {
            open.clashes = true;
        } else {
            self.reload(file, OpenFile::agreed(Content::of(file, now.clone()), now));
        }
        if self
            .files
            .get(file)
            .is_some_and(|open| open.standing() != was)
        {
            self.publish(file);
        }
        Ok(())
    }

    /// Takes over what was read from disk. It is a step that can be undone, if the file is being worked on.
    fn reload(&mut self, file: &ProjectFile, theirs: OpenFile) {
        let has_tab = file.name().is_some_and(|name| self.tabs.contains(name));
        let Some(ours) = self.files.remove(file) else {
            return;
        };
        let (before, differs) = (self.place(), ours.content != theirs.content);
        if has_tab || ours.has_edits() || self.history.concerns(file) {
            self.files.insert(file.clone(), theirs);
        }
        self.touch(file, Some(&ours.content));
        self.tidy_tabs();
        if differs
            && self.files.contains_key(file)
            && !matches!(ours.content, Content::Unreadable(..))
        {
            let (label, swaps) = (format!("reload {file}"), vec![(file.clone(), ours.content)]);
            self.history.record(
                Step {
                    label,
                    swaps,
                    before,
                    after: self.place(),
                },
                None,
            );
        }
    }
}
