//! What other programs do to the project's files. No reload drops an edit.

use std::io;

use bytes::Bytes;
use segue::source::Folder;
use segue_format::{FileName, Schema};

use super::history::Step;
use super::open_file::{OpenFile, Standing, on_disk};
use super::{Editor, Refusal, View};
use crate::disk;

impl Editor {
    pub(super) fn keep_mine(&mut self) {
        let Some(file) = self
            .current
            .clone()
            .filter(|file| *self.standing(file) == Standing::Clash)
        else {
            return;
        };
        if let Some(open) = self.files.get_mut(&file) {
            (open.base, open.standing) = (
                on_disk(&self.folder, &file).unwrap_or_default(),
                Standing::Unsaved,
            );
        }
        self.touch(&file);
    }

    pub(super) fn take_theirs(&mut self) -> Result<(), Refusal> {
        let file = self.current.clone().ok_or(Refusal::NothingOpen)?;
        let theirs = OpenFile::read(&self.folder, &file);
        theirs.readable()?;
        self.reload(&file, theirs);
        Ok(())
    }

    pub(super) fn rescan(&mut self) {
        // While the project file is half typed, the settings that it last had stand.
        if let Ok((project, folder)) = Folder::open(self.folder.root())
            && project != self.segue.project
        {
            self.unsaved.move_to(folder.clone());
            (self.folder, self.segue.project) = (folder, project);
            self.view = View::new(&self.segue);
        }
        self.follow_schema();
        let listing = disk::list(&self.folder);
        let old = std::mem::replace(&mut self.listing, listing);
        let differs = |file: &&FileName| {
            old.get(*file) != self.listing.get(*file) && !self.files.contains_key(*file)
        };
        let changed: Vec<_> = old
            .keys()
            .chain(self.listing.keys())
            .filter(differs)
            .cloned()
            .collect();
        changed.iter().for_each(|file| self.touch(file));
        for file in self.files.keys().cloned().collect::<Vec<_>>() {
            // A file that cannot be read just now stays as it is. Saving it reports the error.
            self.follow_disk(&file).ok();
        }
    }

    /// Takes up a changed schema file. While it is broken the last one stands, and the checks say why.
    pub(super) fn follow_schema(&mut self) {
        let stamp = segue::watch::stamp(&self.folder.root().join(Schema::FILE));
        if std::mem::replace(&mut self.schema_stamp, stamp) == stamp {
            return;
        }
        if let Ok(schema) = disk::schema(&self.folder) {
            self.segue.types_mut().assume_defaults(&schema);
            self.schema = schema;
        }
        self.view_is_stale = true;
    }

    /// Catches an open file up with the disk. Our own writes change nothing here.
    pub(super) fn follow_disk(&mut self, file: &FileName) -> io::Result<()> {
        let now = on_disk(&self.folder, file)?;
        let Some(open) = self.files.get_mut(file) else {
            return Ok(());
        };
        let before = open.standing.clone();
        let was_gone = std::mem::replace(&mut open.is_gone, now.is_none());
        if now == open.base && !was_gone && before != Standing::Clash {
            return Ok(());
        }
        let ours = open.editable().map(|document| Bytes::from(document.text()));
        let is_edited = ours.is_some() && ours != open.base;
        let agrees = now == ours || now == open.base;
        if open.is_gone && !is_edited && self.current.as_ref() != Some(file) {
            // Left open, it would come back with the next save.
            self.close(file);
        } else if !open.is_gone && !is_edited && now != ours {
            self.reload(file, OpenFile::read(&self.folder, file));
        } else if ours.is_some() {
            let clashes = !open.is_gone && !agrees;
            open.standing = if clashes {
                Standing::Clash
            } else {
                Standing::Unsaved
            };
            if !open.is_gone && agrees {
                open.base = now;
            }
            if open.standing != before || agrees {
                self.touch(file);
            }
        }
        Ok(())
    }

    /// Takes over what was read from disk, as a step that can be undone.
    fn reload(&mut self, file: &FileName, theirs: OpenFile) {
        let Some(open) = self.files.get_mut(file) else {
            return;
        };
        if theirs.readable().is_ok() {
            let mut step = Step::new(
                format!("reload {}", file.name()),
                file.clone(),
                self.selection.clone(),
            );
            step.replace(&mut open.document, theirs.document);
            if open.was_read {
                self.history.record(step, None);
            }
            open.was_read = true;
        }
        (open.base, open.standing) = (theirs.base, theirs.standing);
        self.touch(file);
    }
}
