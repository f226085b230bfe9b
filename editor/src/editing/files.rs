//! Opening and saving. A save never overwrites what the editor has not read.

use segue_format::{Cause, FileName};

use super::open_file::{OpenFile, Standing};
use super::{Editor, Refusal};
use crate::disk;

impl Editor {
    /// How a file stands to the disk. One that is not open is saved.
    pub fn standing(&self, file: &FileName) -> &Standing {
        self.files
            .get(file)
            .map_or(&Standing::Saved, |open| &open.standing)
    }

    /// The files whose edits have not been saved.
    pub fn unsaved_files(&self) -> impl Iterator<Item = &FileName> {
        self.files
            .iter()
            .filter(|(_, open)| open.has_edits())
            .map(|(file, _)| file)
    }

    /// Whether there is such a file, on disk or unsaved.
    pub fn exists(&self, file: &FileName) -> bool {
        self.files.contains_key(file) || self.folder.path(file).exists()
    }

    pub(super) fn open_file(&mut self, file: FileName) -> Result<(), Refusal> {
        file.validate().map_err(Refusal::Wrong)?;
        if !self.exists(&file) {
            return Err(Refusal::Wrong(Cause::unknown_file(
                &file,
                self.file_names(),
            )));
        }
        self.files
            .entry(file.clone())
            .or_insert_with(|| OpenFile::read(&self.folder, &file));
        if self.current.replace(file.clone()) != Some(file) {
            self.selection.clear();
            self.view_is_stale = true;
        }
        Ok(())
    }

    pub(super) fn new_scene(&mut self, file: FileName) -> Result<(), Refusal> {
        file.validate().map_err(Refusal::Wrong)?;
        if self.exists(&file) {
            return Err(Refusal::Exists(file.path()));
        }
        self.files.insert(file.clone(), OpenFile::empty(&file));
        self.touch(&file);
        self.open_file(file)
    }

    /// One file that cannot be saved does not keep the others from it.
    pub(super) fn save_all(&mut self) -> Result<(), Refusal> {
        let files: Vec<_> = self.unsaved_files().cloned().collect();
        files
            .iter()
            .map(|file| self.save(file))
            .fold(Ok(()), Result::and)
    }

    fn save(&mut self, file: &FileName) -> Result<(), Refusal> {
        let failed = |error| Refusal::NotSaved(file.path(), error);
        self.follow_disk(file).map_err(failed)?;
        let Some(open) = self.files.get_mut(file).filter(|open| open.has_edits()) else {
            return Ok(());
        };
        if open.standing == Standing::Clash {
            return Err(Refusal::ChangedOnDisk(file.path()));
        }
        let text = open.document.text();
        disk::write(&self.folder.path(file), text.as_bytes()).map_err(failed)?;
        (open.base, open.standing, open.is_gone) = (Some(text.into()), Standing::Saved, false);
        self.unsaved.set(file, None);
        Ok(())
    }

    /// The edits and their history go with the new name. The old file is left as it is on disk.
    pub(super) fn save_as(&mut self, file: FileName) -> Result<(), Refusal> {
        file.validate().map_err(Refusal::Wrong)?;
        let old = self.current.clone().ok_or(Refusal::NothingOpen)?;
        if old == file {
            return self.save(&file);
        } else if self.unsaved_files().any(|unsaved| *unsaved == file) {
            return Err(Refusal::HasEdits(file.path()));
        }
        self.files[&old].readable()?;
        let text = self.files[&old].document.text();
        disk::write(&self.folder.path(&file), text.as_bytes())
            .map_err(|error| Refusal::NotSaved(file.path(), error))?;
        self.close(&file);
        self.history.rename(&old, &file);
        if let Some(open) = self.files.remove(&old) {
            let saved = OpenFile {
                base: Some(text.into()),
                standing: Standing::Saved,
                is_gone: false,
                ..open
            };
            self.files.insert(file.clone(), saved);
        }
        self.close(&old);
        self.listing = disk::list(&self.folder);
        self.open_file(file)
    }

    pub(super) fn close(&mut self, file: &FileName) {
        self.files.remove(file);
        self.history.forget(file);
        self.unsaved.set(file, None);
        self.touch(file);
    }
}
