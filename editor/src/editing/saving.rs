//! Writes what has changed. A save never overwrites what the editor has not read.

use std::io;

use bytes::Bytes;
use segue_format::FileName;

use super::{Content, Editor, OpenFile, ProjectFile, Refusal};
use crate::disk;

impl Editor {
    /// One file that cannot be saved does not keep the others from it, unless an edit spans them.
    pub(super) fn save_all(&mut self) -> Result<(), Refusal> {
        let (tied, free): (Vec<_>, Vec<_>) = self
            .unsaved_files()
            .cloned()
            .partition(|file| self.tied.contains(file));
        let together = self.save_together(&tied).map(|()| self.tied.clear());
        free.chunks(1)
            .map(|file| self.save_together(file))
            .fold(together, Result::and)
    }

    /// Whether a step, such as a rename, has changed a file together with another that is still unsaved.
    pub fn is_tied(&self, file: &FileName) -> bool {
        let is_another =
            |other: &ProjectFile| other.name() != Some(file) && self.tied.contains(other);
        self.tied.contains(&file.clone().into()) && self.unsaved_files().any(is_another)
    }

    /// Saves all of these, or leaves the disk as it was.
    fn save_together(&mut self, files: &[ProjectFile]) -> Result<(), Refusal> {
        let mut writes = Vec::new();
        for file in files {
            self.follow_disk(file)
                .map_err(|error| Refusal::NotSaved(file.clone(), error))?;
            match self.files.get(file).filter(|open| open.has_edits()) {
                Some(open) if open.clashes => return Err(Refusal::ChangedOnDisk(file.clone())),
                Some(open) => writes.push((
                    file,
                    open.content.bytes(),
                    open.base.clone().filter(|_| !open.is_gone),
                )),
                None => {}
            }
        }
        // New files first and deletions last, so that nothing ever refers to what is not there.
        writes.sort_by_key(|(_, new, old)| (new.is_none(), old.is_some()));
        for (index, (file, new, _)) in writes.iter().enumerate() {
            if let Err(error) = self.write(file, new.as_ref()) {
                // What cannot be put back stays saved, and the next look at the disk finds that.
                writes[..index]
                    .iter()
                    .rev()
                    .for_each(|(file, _, old)| _ = self.write(file, old.as_ref()));
                return Err(Refusal::NotSaved((*file).clone(), error));
            }
        }
        for (file, new, _) in writes {
            self.settle(file, self.files[file].content.clone(), new);
        }
        Ok(())
    }

    fn write(&self, file: &ProjectFile, bytes: Option<&Bytes>) -> io::Result<()> {
        let (path, top) = (file.place(&self.folder), file.top(&self.folder));
        bytes.map_or_else(
            || disk::remove(&path, top),
            |bytes| disk::write(&path, bytes),
        )
    }

    /// Notes that `content` is now on disk, as `bytes`.
    pub(super) fn settle(&mut self, file: &ProjectFile, content: Content, bytes: Option<Bytes>) {
        match bytes {
            Some(_) => self
                .listing
                .insert(file.clone(), segue::watch::stamp(&file.place(&self.folder))),
            None => self.listing.remove(file),
        };
        self.files
            .insert(file.clone(), OpenFile::agreed(content, bytes));
        self.publish(file);
    }

    /// The edits and their history go with the new name. The old file is left as it is on disk.
    pub(super) fn save_as(&mut self, name: FileName) -> Result<(), Refusal> {
        let current = self.current.clone().ok_or(Refusal::NothingOpen)?;
        let (old, new) = (
            ProjectFile::from(current.clone()),
            ProjectFile::from(name.clone()),
        );
        name.validate()?;
        if old == new {
            return self.save_all();
        } else if self.is_tied(&current) {
            return Err(Refusal::Tied(old));
        } else if self.unsaved_files().any(|unsaved| *unsaved == new) {
            return Err(Refusal::HasEdits(new));
        } else if !self.exists(&name) {
            self.vacant(&name)?;
        }
        let content = Content::Text(self.document_of(&current)?);
        let bytes = content.bytes();
        self.write(&new, bytes.as_ref())
            .map_err(|error| Refusal::NotSaved(new.clone(), error))?;
        self.settle(&new, content, bytes);
        self.history.hand_over(&current, &name);
        self.files.remove(&old);
        self.move_tab(&current, &name);
        [old, new].iter().for_each(|file| self.touch(file, None));
        Ok(())
    }
}
