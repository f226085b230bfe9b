//! Open files and the disk: opening, saving, and what other programs change.
//!
//! A save never overwrites what the editor has not read, and no reload drops an edit.

use std::io;

use bytes::Bytes;
use segue::source::Folder;
use segue_format::{Cause, Document, FileName, Outline, Problem, TextFile};

use super::history::Step;
use super::{Editor, Refusal, View};
use crate::disk;

const EMPTY_SCENE: &str = "(\n    version: 1,\n    entities: {},\n)\n";

/// How an open file stands to the disk.
#[derive(Clone, Debug, PartialEq)]
pub enum Standing {
    /// They agree.
    Saved,
    /// It has been edited, or is not on disk.
    Unsaved,
    /// It has been edited here, and also by another program.
    Clash,
    /// What is on disk cannot be read, and there are no edits to lose.
    Broken(Problem),
}

pub(super) struct OpenFile {
    pub document: Document,
    /// What was on disk when the document was last read or written.
    base: Option<Bytes>,
    standing: Standing,
    /// False while the document is only a stand-in for a file that has been broken all along.
    was_read: bool,
    /// Whether the file was missing when it was last looked for.
    is_gone: bool,
}

impl OpenFile {
    fn read(folder: &Folder, file: &FileName) -> Self {
        // An edit assumes the structure of a scene, and would write over what has another.
        let read = |text: TextFile| {
            Outline::read(text.clone())?;
            Ok((Document::read(&text)?, text.text.into_bytes()))
        };
        match folder.text(file).and_then(read) {
            Ok((document, bytes)) => Self {
                document,
                base: Some(bytes),
                standing: Standing::Saved,
                was_read: true,
                is_gone: false,
            },
            Err(problem) => Self {
                base: on_disk(folder, file).unwrap_or_default(),
                standing: Standing::Broken(problem),
                was_read: false,
                ..Self::empty(file)
            },
        }
    }

    fn empty(file: &FileName) -> Self {
        let document = Document::read(&TextFile::new(&file.path(), EMPTY_SCENE))
            .expect("an empty scene reads");
        Self {
            document,
            base: None,
            standing: Standing::Unsaved,
            was_read: true,
            is_gone: false,
        }
    }

    pub fn readable(&self) -> Result<(), Problem> {
        match &self.standing {
            Standing::Broken(problem) => Err(problem.clone()),
            _ => Ok(()),
        }
    }

    pub fn editable(&self) -> Option<&Document> {
        self.readable().ok().map(|()| &self.document)
    }

    /// Works out its standing after a change, and returns its text if that is not the disk's.
    pub fn unsaved_text(&mut self, name: &FileName) -> Option<TextFile> {
        let file = TextFile::new(&name.path(), self.editable()?.text());
        if self.standing != Standing::Clash {
            let saved = !self.is_gone && self.base.as_ref() == Some(file.text.as_bytes());
            self.standing = if saved {
                Standing::Saved
            } else {
                Standing::Unsaved
            };
        }
        (self.standing != Standing::Saved).then_some(file)
    }

    fn has_edits(&self) -> bool {
        matches!(self.standing, Standing::Unsaved | Standing::Clash)
    }
}

/// A file's bytes, or none if there is no such file.
fn on_disk(folder: &Folder, file: &FileName) -> io::Result<Option<Bytes>> {
    match std::fs::read(folder.path(file)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => Ok(Some(read?.into())),
    }
}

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
        let (project, folder) = disk::open_project(self.folder.root());
        // While the project file is half typed, the settings that it last had stand.
        let readable = folder
            .text(&FileName::Project)
            .is_ok_and(|file| segue_format::Project::read(&file).is_ok());
        if readable && project != self.segue.project {
            self.unsaved.move_to(folder.clone());
            (self.folder, self.segue.project) = (folder, project);
            self.view = View::new(&self.segue);
        }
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

    /// Catches an open file up with the disk. Our own writes change nothing here.
    fn follow_disk(&mut self, file: &FileName) -> io::Result<()> {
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

    fn close(&mut self, file: &FileName) {
        self.files.remove(file);
        self.history.forget(file);
        self.unsaved.set(file, None);
        self.touch(file);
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
