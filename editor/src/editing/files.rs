//! Lists, makes, copies and deletes the project's files.

use std::collections::BTreeSet;
use std::collections::btree_map::Entry;
use std::path::Path;

use segue_format::{Document, EntityId, FileName, Outline, SceneName};

use super::{Content, Editor, OpenFile, ProjectFile, Refusal, Standing};
use crate::disk;

impl Editor {
    /// Every file of the project, as it would be after a save.
    pub fn project_files(&self) -> BTreeSet<&ProjectFile> {
        let is_there = |file: &&ProjectFile| {
            self.files
                .get(*file)
                .is_none_or(|open| open.content != Content::Absent)
        };
        self.listing
            .keys()
            .chain(self.files.keys())
            .filter(is_there)
            .collect()
    }

    /// Those of them that are scenes, prefabs and assets.
    pub fn file_names(&self) -> impl Iterator<Item = &FileName> {
        self.project_files()
            .into_iter()
            .filter_map(ProjectFile::name)
            .filter(|name| **name != FileName::Project)
    }

    /// Whether there is such a file, on disk or unsaved.
    pub fn exists(&self, file: &FileName) -> bool {
        self.has(&file.clone().into())
    }

    pub(super) fn has(&self, file: &ProjectFile) -> bool {
        self.files.get(file).map_or_else(
            || file.place(&self.folder).is_file(),
            |open| open.content != Content::Absent,
        )
    }

    /// How a file stands to the disk. One that is not open is saved.
    pub fn standing(&self, file: &FileName) -> Standing {
        self.files
            .get(&file.clone().into())
            .map_or(Standing::Saved, OpenFile::standing)
    }

    /// The files whose edits have not been saved.
    pub fn unsaved_files(&self) -> impl Iterator<Item = &ProjectFile> {
        self.files
            .iter()
            .filter(|(_, open)| open.has_edits())
            .map(|(file, _)| file)
    }

    /// A file that has been edited both here and by another program.
    pub fn clash(&self) -> Option<&ProjectFile> {
        self.files
            .iter()
            .find_map(|(file, open)| open.clashes.then_some(file))
    }

    /// The id and the label of each entity that a scene's own text holds, if it can be read.
    pub fn entities_of(&self, scene: SceneName) -> Option<Vec<(EntityId, String)>> {
        let file = FileName::Scene(scene);
        file.validate().ok()?;
        let outline = Outline::read(self.unsaved.files().text(&file.into()).ok()?).ok()?;
        let entries = outline.entries.iter();
        Some(
            entries
                .map(|entry| {
                    (
                        entry.id.value.clone(),
                        entry.name.as_deref().unwrap_or(&entry.id.value).to_owned(),
                    )
                })
                .collect(),
        )
    }

    /// Reads a file, unless it is open already, and keeps it open.
    pub(super) fn track(&mut self, file: &ProjectFile) -> Result<&mut OpenFile, Refusal> {
        Ok(match self.files.entry(file.clone()) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(slot) => slot.insert(OpenFile::read(&self.folder, file)?),
        })
    }

    /// What a file holds, without opening it.
    pub(super) fn content(&self, file: &ProjectFile) -> Result<Content, Refusal> {
        match self.files.get(file) {
            Some(open) => Ok(open.content.clone()),
            None => Ok(OpenFile::read(&self.folder, file)?.content),
        }
    }

    /// A file's document, without opening it.
    pub(super) fn document_of(&self, file: &FileName) -> Result<Document, Refusal> {
        file.validate()?;
        match self.content(&file.clone().into())? {
            Content::Text(document) => Ok(document),
            Content::Unreadable(_, problem) => Err(problem.into()),
            _ => Err(segue_format::Cause::unknown_file(file, self.file_names()).into()),
        }
    }

    /// A file's document, to change as part of the edit under way. One that is missing is made.
    pub(super) fn document_mut(
        &mut self,
        file: impl Into<ProjectFile>,
    ) -> Result<&mut Document, Refusal> {
        let file = file.into();
        let content = self.content_mut(file.clone())?;
        if *content == Content::Absent {
            *content = Content::blank(&file);
        }
        match content {
            Content::Text(document) => Ok(document),
            Content::Unreadable(_, problem) => Err(problem.clone().into()),
            _ => Err(Refusal::NothingOpen),
        }
    }

    /// That of the current file.
    pub(super) fn current_mut(&mut self) -> Result<&mut Document, Refusal> {
        self.document_mut(self.current.clone().ok_or(Refusal::NothingOpen)?)
    }

    /// Checks that a new file can have this name.
    pub(super) fn vacant(&self, file: &FileName) -> Result<(), Refusal> {
        file.validate()?;
        if !file.name().split('/').all(disk::is_portable) {
            return Err(Refusal::because(format!(
                "\"{}\" cannot be a file's name on every system",
                file.name()
            )));
        }
        let path = ProjectFile::from(file.clone());
        if file.is_asset() && !disk::is_asset(file.name()) {
            return Err(Refusal::because(format!(
                "an asset cannot be called {path}, as the project's own files are"
            )));
        }
        // Some systems take two names that differ only in case for one.
        let is_twin = |other: &&FileName| {
            other.is_asset() == file.is_asset()
                && other.path().to_lowercase() == file.path().to_lowercase()
        };
        match self.file_names().find(is_twin) {
            Some(twin) => Err(Refusal::Exists(twin.path())),
            None if self.has(&path) => Err(Refusal::Exists(file.path())),
            None => Ok(()),
        }
    }

    pub(super) fn create(&mut self, file: FileName) -> Result<(), Refusal> {
        self.vacant(&file)?;
        self.document_mut(file.clone())?;
        self.open_tab(file)
    }

    pub(super) fn copy_file(&mut self, from: &FileName, to: FileName) -> Result<(), Refusal> {
        from.validate()?;
        self.vacant(&to)?;
        self.put(to.clone().into(), self.content(&from.clone().into())?)?;
        if to.is_asset() {
            Ok(())
        } else {
            self.open_tab(to)
        }
    }

    pub(super) fn delete_file(&mut self, file: FileName) -> Result<(), Refusal> {
        file.validate()?;
        self.take_away(file.into()).map(drop)
    }

    /// Deletes a file as part of the edit under way. What a linked folder holds is not the project's to delete.
    pub(super) fn take_away(&mut self, file: ProjectFile) -> Result<Content, Refusal> {
        let path = file.place(&self.folder);
        if let Some(link) =
            disk::folders_of(&path, file.top(&self.folder)).find(|folder| folder.is_symlink())
        {
            return Err(Refusal::because(format!(
                "{} is a link to another folder, whose files are not moved or deleted from here",
                link.display()
            )));
        }
        Ok(std::mem::replace(self.content_mut(file)?, Content::Absent))
    }

    /// Copies a file from anywhere into a folder of the project. Under a name that is taken it gets a
    /// number, unless it is there already.
    pub(super) fn import(&mut self, path: &Path, folder: &str) -> Result<FileName, Refusal> {
        let failed =
            |error| Refusal::because(format!("{} cannot be read: {error}", path.display()));
        let bytes = bytes::Bytes::from(std::fs::read(path).map_err(failed)?);
        let leaf = path.file_name().unwrap_or_default().to_string_lossy();
        let name_of =
            |path: &str| FileName::from_path(path).unwrap_or_else(|| FileName::asset(path));
        let is_ours = |file: &FileName| {
            self.folder.path(file).canonicalize().ok() == path.canonicalize().ok()
        };
        if let Some(file) = self
            .file_names()
            .filter(|file| file.path().ends_with(&*leaf))
            .find(|file| is_ours(file))
        {
            return Ok(file.clone());
        }
        let mut file = name_of(format!("{folder}/{leaf}").trim_start_matches('/'));
        if self.exists(&file)
            && self.content(&file.clone().into())?.bytes().as_ref() == Some(&bytes)
        {
            return Ok(file);
        }
        file = self.free_name(&file);
        self.vacant(&file)?;
        self.put(
            file.clone().into(),
            Content::of(&file.clone().into(), Some(bytes)),
        )?;
        Ok(file)
    }

    /// This name if it is free, or else with the first number that makes it so.
    pub fn free_name(&self, file: &FileName) -> FileName {
        let name = file.name();
        let (stem, extension) = name.split_at(
            name.rfind('.')
                .filter(|_| file.is_asset())
                .unwrap_or(name.len()),
        );
        let stem = stem
            .rsplit_once('-')
            .filter(|(_, number)| number.parse::<u32>().is_ok())
            .map_or(stem, |(stem, _)| stem);
        let numbered = (2..).map(|number| file.renamed(&format!("{stem}-{number}{extension}")));
        let mut names = [file.clone()].into_iter().chain(numbered);
        names
            .find(|name| !self.exists(name))
            .expect("the numbers never end")
    }
}
